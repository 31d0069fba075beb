"""The one kind of error that users are meant to see, and the words for a file that will not open."""

import errno
import sys
from pathlib import Path


class InputError(ValueError):
    """Bad input. The message is a plain sentence that names the cause and, if it can, the way on."""


def cause(error: OSError, path: str | Path) -> str:
    """Why a file could not be read or written, to end a sentence."""
    if error.errno == errno.EBUSY or (isinstance(error, PermissionError) and _is_held(path)):
        return "another program has it open. Close it there, and try again"
    return str(error.strerror or error)


def _is_held(path: str | Path) -> bool:
    """On Windows, Python reports a file in use as a lack of permission. Asking for it alone tells which."""
    if sys.platform != "win32":
        return False
    import ctypes

    read, unshared, existing, sharing_violation = 1, 0, 3, 32
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    handle = kernel.CreateFileW(str(path), read, unshared, None, existing, 0, None)
    if handle != -1:
        kernel.CloseHandle(handle)
    return handle == -1 and ctypes.get_last_error() == sharing_violation
