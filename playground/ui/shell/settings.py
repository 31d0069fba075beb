"""What the window remembers between launches, from a file that may be damaged."""

from contextlib import suppress

from PySide6.QtCore import QByteArray, QSettings


def drop_unreadable(settings: QSettings) -> None:
    """Only text and bytes are ever stored, so anything else is damage."""
    for name in settings.allKeys():
        value = None
        # Decoding a garbled value can fail in any way.
        with suppress(Exception):
            value = settings.value(name)
        if not isinstance(value, str | QByteArray):
            settings.remove(name)
