"""The numbers that a lesson can quote and test, all computed from the state on screen."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from playground.data.errors import InputError
from playground.experiment.document import Document
from playground.experiment.run import Progress
from playground.experiment.scores import Scores, scores
from playground.lessons.actions import SETTINGS, progress_of
from playground.network.model import Network, gradient_sizes
from playground.regression.fit import Fit
from playground.regression.solve import solve


class State:
    """A document, and whatever has had to be worked out from it."""

    def __init__(self, document: Document) -> None:
        self.document, self.data, self.settings = document, document.data, document.sheet.network

    @cached_property
    def fit(self) -> Fit:
        return solve(self.data, self.document.sheet.regression, self.document.sheet.frame.target)

    @cached_property
    def progress(self) -> Progress:
        return progress_of(self.document)

    @property
    def network(self) -> Network:
        return self.progress.checkpoint.network

    @cached_property
    def scores(self) -> Scores:
        return scores(self.network, self.data, 20_000)

    def measure(self, name: str) -> Any:
        """A measure or a setting by name; None where it is undefined just now."""
        part, _, field = name.partition(".")
        if name in MEASURES:
            try:
                return MEASURES[name](self)
            except InputError:
                return None
        settings = self.document.get(part) if part in SETTINGS else None
        if field not in getattr(settings, "__struct_fields__", ()):
            raise InputError(f"There is no measure or setting called '{name}'.")
        return getattr(settings, field)


def _coefficient(place: int) -> Callable[[State], Any]:
    return lambda s: s.fit.coefficients[place] if place < len(s.fit.coefficients) else None


def _gradient_ratio(state: State) -> float | None:
    sizes = gradient_sizes(state.network, state.data)
    return float(sizes[0] / sizes[-1]) if sizes[-1] else None


def _activation(state: State) -> str:
    return "/".join(dict.fromkeys(layer.activation for layer in state.settings.layers))


def _best_test_loss(state: State) -> float | None:
    best = state.progress.history.best
    return best.test_loss if best else None


MEASURES: dict[str, Callable[[State], Any]] = {
    "lab": lambda s: s.document.lab,
    "points": lambda s: len(s.data.training),
    "classes": lambda s: len(s.data.classes),
    "distinct_x": lambda s: len(np.unique(s.data.training.x[:, 0])),
    "pins": lambda s: len(s.document.sheet.pins),
    "equation": lambda s: s.fit.equation,
    "a": _coefficient(0),
    "b": _coefficient(1),
    "c": _coefficient(2),
    "F": lambda s: s.fit.sse,
    "r_squared": lambda s: s.fit.r_squared,
    "unique": lambda s: s.fit.unique,
    "left_out": lambda s: int(s.fit.left_out.sum()),
    "ceiling": lambda s: s.fit.ceiling,
    "depth": lambda s: len(s.settings.layers),
    "units": lambda s: sum(layer.units for layer in s.settings.layers),
    "activation": _activation,
    "features": lambda s: len(s.network.features),
    "parameters": lambda s: s.network.parameters,
    "epoch": lambda s: s.progress.checkpoint.epoch,
    "status": lambda s: s.progress.status,
    "train_loss": lambda s: s.progress.checkpoint.train_loss,
    "test_loss": lambda s: s.progress.checkpoint.test_loss,
    "best_test_loss": _best_test_loss,
    "train_score": lambda s: s.scores.score[0],
    "test_score": lambda s: s.scores.score[1],
    "gradient_ratio": _gradient_ratio,
}
