"""Keeps an error in one of our overrides of a Qt method from ending the process.

Python 3.11 makes an exception's object only when a handler first needs it. PySide takes that for granted, and
crashes on an IndexError or the like that has met no handler. So each override gets one.
"""

from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject


def _handled(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def override(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except BaseException:
            raise

    return override


def _guard(kind: type) -> None:
    if kind.__module__.startswith("playground."):
        libraries = [base for base in kind.__mro__ if base.__module__.startswith(("PySide6", "pyqtgraph"))]
        for name, method in list(vars(kind).items()):
            if isfunction(method) and name[0] != "_" and any(name in vars(base) for base in libraries):
                setattr(kind, name, _handled(method))


def guard_overrides() -> None:
    """Of the classes that are defined from now on."""
    QObject.__init_subclass__ = classmethod(_guard)  # type: ignore[assignment]
