"""Regression and neural networks, with the same code as the Playground window."""

from typing import Any

__version__ = "0.2.0"
__all__ = ["InputError", "Network", "approximate", "fit", "show", "sweep", "train"]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that a command pays only for what it needs and only `show` imports Qt."""
    found: Any
    match name:
        case "InputError":
            from playground.core.errors import InputError as found
        case "Network":
            from playground.network.model import Network as found
        case "approximate":
            from playground.approximation.api import approximate as found
        case "fit":
            from playground.regression.api import fit as found
        case "show":
            from playground.ui.app import show as found
        case "sweep":
            from playground.network.training.sweep_api import sweep as found
        case "train":
            from playground.network.training.api import train as found
        case _:
            raise AttributeError(f"module 'playground' has no attribute {name!r}")
    return found


def __dir__() -> list[str]:
    return __all__
