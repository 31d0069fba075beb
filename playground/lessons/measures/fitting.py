"""Measures of a regression, and of a network that is built by hand."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np

from playground.core.numbers import signed, subscript
from playground.data.dataset import Array
from playground.labs.regression.derivation import number
from playground.labs.regression.held_out import on_test_points
from playground.lessons.measures.state import Measure, State
from playground.regression.explain.derivation import normal_equations
from playground.regression.explain.manual import ManualFit
from playground.regression.explain.resampling import errors_by_degree
from playground.regression.models.linear import LinearModel

_ROLES = {("linear", "a"): "Intercept", ("linear", "b"): "Slope", ("power", "b"): "Exponent"}


def _nth(part: str, place: int) -> Callable[[State], Any]:
    """The one coefficient of a line through the origin is the first, and is called b."""

    def get(state: State) -> Any:
        values = getattr(state.fit, part) * (1 + (_lacks_constant(state) and state.fit.parameters == ("b",)))
        return values[place] if place < len(values) else None

    return get


def _lacks_constant(state: State) -> bool:
    return state.fit.uncentred and isinstance(state.fit.model, LinearModel)


def _coefficient(place: int) -> Measure:
    def name(state: State) -> str:
        settings = state.document.sheet.regression
        model, letter = settings.model, "abcd"[place]
        if model == "formula":
            return f"Parameter {place + 1} of the formula"
        if model == "polynomial":
            letter = f"a{subscript(place + (not settings.intercept))}"
        elif model == "linear" and not settings.intercept:
            letter = "b"
        return f"{_ROLES.get((model, letter), 'Coefficient')} {letter}"

    return Measure(name, _nth("coefficients", place), error=_nth("standard_errors", place))


def _latest(question: Callable[[State], Iterable[Any]], part: Callable[[Any], Any]) -> Callable[[State], Any]:
    """Of the answer that heads its column in the Ask tab."""
    return lambda s: next(map(part, reversed([*question(s)])), None)


def _sigma(pick: Callable[[Array], Any]) -> Callable[[State], float | None]:
    return lambda s: None if s.fit.points.sigma is None else float(pick(s.fit.points.sigma))


def _system(state: State) -> str | None:
    """The normal equations with the points' sums, one to a line."""
    fit = state.fit
    if len(fit.coefficients) > 3:
        return None
    equations, lines = normal_equations(fit, state.data), []
    line = fit.parameters in (("a", "b"), ("b",)) and not fit.model.transform
    names = ("ab" if line else ("a_0", "a_1", "a_2", "a_3"))[_lacks_constant(state) :]
    for j, (row, right) in enumerate(zip(equations.matrix, equations.right, strict=True)):
        sums = [cell + equations.penalty[j] * (j == k) for k, cell in enumerate(row)]
        terms = (rf"{number(cell)}\,{name}" for cell, name in zip(sums, names, strict=False))
        lines.append(signed(f"{' + '.join(terms)} = {number(right)}"))
    return r"\begin{array}{r}" + r" \\ ".join(lines) + r"\end{array}"


def _descent_steps(state: State) -> int | None:
    """Until gradient descent on the map of F is within 1% of the floor."""
    explore, land = state.document.explore, state.landscape
    if explore.start is None:
        return None
    a, b = explore.start
    path = land.descend(a + b * land.centre, b, explore.rate or land.critical_rate / 2)
    return next((k for k, step in enumerate(islice(path, 20_000)) if step.loss <= 1.01 * land.floor), None)


def _start_sse(state: State) -> float | None:
    if (start := state.document.explore.start) is None:
        return None
    (a, b), land = start, state.landscape
    return float(land.sse(a + b * land.centre, b))


_B_ERROR = _nth("standard_errors", 1)
_DERIVED = _latest(lambda s: s.fit.derived.values(), lambda found: found.value)
_DERIVED_ERROR = _latest(lambda s: s.fit.derived.values(), lambda found: found.standard_error)
REGRESSION = {
    "equation": Measure("Equation", lambda s: s.fit.equation, quoted=True),
    **{letter: _coefficient(place) for place, letter in enumerate("abcd")},
    "b_error": Measure("Standard error of b", _B_ERROR, error=_B_ERROR),
    "coefficients": Measure("Coefficients", lambda s: len(s.fit.coefficients)),
    "direct": Measure("Direct fit", lambda s: s.fit.settings.direct),
    "fit_inputs": Measure(
        "Inputs", lambda s: ", ".join(n for n in s.data.names if n in s.data.input_columns)
    ),
    "fit_input_count": Measure("Inputs ticked", lambda s: len(s.data.input_columns)),
    "normal_equations": Measure("Normal equations", _system, quoted=True),
    "F": Measure("F", lambda s: s.fit.sse),
    "r_squared": Measure("R²", lambda s: s.fit.r_squared),
    "straight_r_squared": Measure("R², straight", lambda s: s.fit.transformed_r_squared),
    "chi_ratio": Measure("χ²/ν", lambda state: state.fit.chi_ratio),
    "least_sigma": Measure("Smallest σ", _sigma(np.min)),
    "largest_sigma": Measure("Largest σ", _sigma(np.max)),
    "unique": Measure("Unique fit", lambda s: s.fit.unique),
    "left_out": Measure("Points left out", lambda s: int(s.fit.left_out.sum())),
    "ceiling": Measure("Ceiling Y", lambda s: s.fit.ceiling),
    "rmse": Measure("RMSE", lambda s: s.fit.rmse),
    "test_rmse": Measure("Test RMSE", lambda s: on_test_points(s.fit, s.data).rmse),
    "validation_rmse": Measure("Validation RMSE", lambda s: s.fit.leave_one_out and s.fit.leave_one_out.rmse),
    "predicted_at": Measure(
        "Prediction at x", lambda s: at[-1][s.data.first_number] if (at := s.fit.settings.at) else None
    ),
    "predicted": Measure("Prediction", _latest(lambda s: s.fit.predictions, lambda found: found.y)),
    "curve_high": Measure(
        "Top of the 95% for the curve",
        _latest(lambda s: s.fit.predictions, lambda found: found.confidence[1]),
    ),
    "new_point_high": Measure(
        "Top of the 95% for a new point",
        _latest(lambda s: s.fit.predictions, lambda found: found.prediction[1]),
    ),
    "derived": Measure("Your quantity", _DERIVED, error=_DERIVED_ERROR),
    "derived_error": Measure("Standard error of your quantity", _DERIVED_ERROR, error=_DERIVED_ERROR),
    "regression_loss": Measure("The regression's loss", lambda s: s.fit.sse / (2 * s.fit.rows_used)),
    "best_degree": Measure(
        "Best degree",
        lambda s: (
            errors_by_degree(s.data, s.document.sheet.regression, target=s.document.sheet.frame.target).best
        ),
    ),
    "hand_F": Measure("Your F", lambda s: ManualFit.of(s.fit, s.document.explore.hand).sse(s.data)),
    "critical_rate": Measure("Rate at which descent diverges", lambda s: s.landscape.critical_rate),
    "start_F": Measure("F at the start", _start_sse),
    "descent_steps": Measure("Steps of descent", _descent_steps),
}
BY_PLACE = (*"abcd", "b_error")
APPROXIMATION = {
    "area_error": Measure("Area between the curves", lambda s: s.built.area_error),
    "max_error": Measure("Largest difference", lambda s: s.built.max_error),
    "built_depth": Measure("Hidden layers", lambda s: len(s.built.network.sizes) - 2),
    "built_units": Measure("Hidden units", lambda s: sum(s.built.network.sizes[1:-1])),
}
