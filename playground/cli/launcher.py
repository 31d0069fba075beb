"""`playground-window`: the start from an icon, where no console would show an error."""

import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from playground import cli
from playground.core.errors import InputError


def main() -> int:
    if sys.stderr and sys.argv[1:] and sys.argv[1] in cli.COMMANDS:
        return cli.main()
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    try:
        return cli.run(sys.argv[1:])
    except InputError as error:
        _complain(str(error))
        return 2
    except Exception as error:
        _complain(f"{type(error).__name__}: {error}", traceback.format_exc())
        return 1


def _complain(message: str, details: str = "") -> None:
    print(details or f"playground: {message}", file=sys.stderr)
    try:
        from playground.ui.startup import show_failure
    except ImportError:
        # Qt itself is what fails.
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.user32.MessageBoxW(None, message, "Playground could not start", 0)
    else:
        # There may be no display.
        with suppress(InputError):
            show_failure(message, details)
