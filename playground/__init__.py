"""Regression and neural networks, with the same code as the Playground window."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that a command pays only for what it needs and only `show` imports Qt.
_HOMES = {
    "InputError": "core.errors",
    "Network": "network.model",
    "approximate": "approximation.api",
    "fit": "regression.api",
    "show": "ui.app",
    "train": "network.training.api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'playground' has no attribute {name!r}")
    return getattr(import_module(f"playground.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
