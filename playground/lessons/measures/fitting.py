"""Measures of a regression, and of a network that is built by hand."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from playground.data import metrics
from playground.lessons.measures.state import Measure, State
from playground.regression.explain.manual import ManualFit
from playground.regression.explain.resampling import errors_by_degree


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


REGRESSION = {
    "equation": Measure("Equation", lambda s: s.fit.equation, quoted=True),
    "a": Measure("First coefficient, a", _coefficient(0)),
    "b": Measure("Second coefficient, b", _coefficient(1)),
    "c": Measure("Third coefficient, c", _coefficient(2)),
    "F": Measure("F", lambda s: s.fit.sse),
    "r_squared": Measure("R²", lambda s: s.fit.r_squared),
    "unique": Measure("Unique fit", lambda s: s.fit.unique),
    "left_out": Measure("Points left out", lambda s: int(s.fit.left_out.sum())),
    "ceiling": Measure("Ceiling Y", lambda s: s.fit.ceiling),
    "rmse": Measure("RMSE", lambda s: s.fit.rmse),
    "test_rmse": Measure("Test RMSE", _regression_test_error),
    "regression_loss": Measure("The regression's loss", lambda s: s.fit.sse / (2 * s.fit.rows_used)),
    "best_degree": Measure(
        "Best degree",
        lambda s: (
            errors_by_degree(s.data, s.document.sheet.regression, target=s.document.sheet.frame.target).best
        ),
    ),
    "hand_F": Measure("Your F", lambda s: ManualFit.of(s.fit, s.document.explore.hand).sse(s.data)),
    "critical_rate": Measure("Rate at which descent diverges", lambda s: s.landscape.critical_rate),
    "descent_steps": Measure("Steps of descent", _descent_steps),
}
APPROXIMATION = {
    "area_error": Measure("Area between the curves", lambda s: s.built.area_error),
    "max_error": Measure("Largest difference", lambda s: s.built.max_error),
    "built_units": Measure("Hidden units", lambda s: sum(s.built.network.sizes[1:-1])),
}
