"""The numbers that a lesson can quote and test, all computed from the state on screen."""

from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from playground.approximation.api import Approximation
from playground.core.errors import InputError
from playground.data import metrics
from playground.labs.approximation.edits import approximation_of
from playground.labs.regression.edits import fit_of
from playground.lessons.actions import SETTINGS, progress_of
from playground.network.explain.traced import TracedPoint
from playground.network.model import Network, gradient_sizes
from playground.network.training.run import Progress
from playground.network.training.scores import Scores, scores
from playground.regression.explain.landscape import Landscape, landscape
from playground.regression.explain.manual import ManualFit
from playground.regression.explain.resampling import errors_by_degree
from playground.regression.fit import Fit
from playground.session.document import Document


class State:
    """A document, and whatever has had to be worked out from it."""

    def __init__(self, document: Document) -> None:
        self.document, self.data, self.settings = document, document.data, document.sheet.network

    @cached_property
    def fit(self) -> Fit:
        return fit_of(self.document)

    @cached_property
    def progress(self) -> Progress:
        return progress_of(self.document)

    @property
    def network(self) -> Network:
        return self.progress.checkpoint.network

    @cached_property
    def scores(self) -> Scores:
        return scores(self.network, self.data, 20_000)

    @cached_property
    def landscape(self) -> Landscape:
        return landscape(self.fit, self.data, self.document.explore.centred)

    @cached_property
    def built(self) -> Approximation:
        return approximation_of(self.document)

    @cached_property
    def traced(self) -> TracedPoint:
        return TracedPoint.of(self.network, self.data, self.document.walk)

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


def _descent_steps(state: State) -> int | None:
    """Until gradient descent on the map of F is within 1% of the floor."""
    explore, land = state.document.explore, state.landscape
    if explore.start is None:
        return None
    a, b = explore.start
    path = land.descend(a + b * land.centre, b, explore.rate or land.critical_rate / 2)
    return next((k for k, step in enumerate(islice(path, 20_000)) if step.loss <= 1.01 * land.floor), None)


def _regression_test_error(state: State) -> float | None:
    test = state.data.held_out
    return metrics.rmse(test.y[:, state.fit.target], state.fit.predict(test.x))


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
    "points": lambda s: s.data.training_count,
    "classes": lambda s: len(s.data.classes),
    "distinct_x": lambda s: len(np.unique(s.data.training.x[:, 0])),
    "pins": lambda s: len(s.document.sheet.pins),
    "best_pin_loss": lambda s: min(
        (loss for pin in s.document.sheet.pins if (loss := pin.progress.checkpoint.train_loss) is not None),
        default=None,
    ),
    "equation": lambda s: s.fit.equation,
    "a": _coefficient(0),
    "b": _coefficient(1),
    "c": _coefficient(2),
    "F": lambda s: s.fit.sse,
    "r_squared": lambda s: s.fit.r_squared,
    "unique": lambda s: s.fit.unique,
    "left_out": lambda s: int(s.fit.left_out.sum()),
    "ceiling": lambda s: s.fit.ceiling,
    "rmse": lambda s: s.fit.rmse,
    "test_rmse": _regression_test_error,
    "regression_loss": lambda s: s.fit.sse / (2 * s.fit.rows_used),
    "best_degree": lambda s: (
        errors_by_degree(s.data, s.document.sheet.regression, target=s.document.sheet.frame.target).best
    ),
    "hand_F": lambda s: ManualFit.of(s.fit, s.document.explore.hand).sse(s.data),
    "critical_rate": lambda s: s.landscape.critical_rate,
    "descent_steps": _descent_steps,
    "area_error": lambda s: s.built.area_error,
    "max_error": lambda s: s.built.max_error,
    "built_units": lambda s: sum(s.built.network.sizes[1:-1]),
    "point_loss": lambda s: s.traced.trace.loss,
    "point_output": lambda s: float(s.traced.trace.z[-1][0]),
    "point_delta": lambda s: float(s.traced.trace.deltas[-1][0]),
    "first_weight": lambda s: float(s.network.weights[0][0, 0]),
    "first_threshold": lambda s: -float(s.network.biases[0][0]),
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
