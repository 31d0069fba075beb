"""Keys, as this system's keyboards name them."""

import re
import sys

# Qt binds Ctrl to the Command key. A laptop of Apple's has no page keys.
_MAC = {
    "Ctrl+Shift+": "⇧⌘",
    "Ctrl+": "⌘",
    "Alt+": "⌥",
    "Page Up": "⌘←",
    "Page Down": "⌘→",
    "Left": "←",
    "Right": "→",
    "Up": "↑",
    "Down": "↓",
}
# What is quoted, or is part of a longer word, is a user's own text.
_KEY = re.compile(
    r"(?<![^\s(*])(Ctrl\+(Shift\+)?(Left|Right|Up|Down|[A-Z0-9+=/-])|Alt\+(Up|Down)|Page (Up|Down))(?!\.?\w)"
)
_PART = re.compile("|".join(map(re.escape, _MAC)))
SYSTEM = sys.platform


def own_keys(text: str) -> str:
    """A sentence that names keys as Windows and Linux do, such as Ctrl+S, in the words of this system."""
    if SYSTEM != "darwin":
        return text
    return _KEY.sub(lambda key: _PART.sub(lambda part: _MAC[part[0]], key[0]), text)
