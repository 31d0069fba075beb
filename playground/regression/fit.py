"""A finished regression, and all that can be asked of it."""

import math
from dataclasses import dataclass
from decimal import localcontext
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from playground.core.errors import InputError
from playground.core.notation import LATEX, PYTHON, TEXT, Text, isolated
from playground.core.numbers import subscript
from playground.data.arrays import as_columns
from playground.data.dataset import Array
from playground.regression.equation import Written, curve_writer, linear_writer
from playground.regression.models import MODELS
from playground.regression.settings import RegressionSettings
from playground.regression.solvers.curves import Curve
from playground.regression.solvers.exact import Exact
from playground.regression.solvers.floating import PRECISE, Solution
from playground.regression.student import t95

if TYPE_CHECKING:
    from playground.network.model import Network

CeilingSource = Literal["given", "fitted", "margin"]


class Term(NamedTuple):
    label: str
    value: float
    error: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Everything is in the user's units. A value beyond the range of floats is 0 or infinite."""

    # With the settings that the model ignores at their defaults.
    settings: RegressionSettings
    x_names: tuple[str, ...]
    y_name: str
    # Which of the dataset's targets was fitted.
    target: int
    function: Solution | Curve
    # A few of the points used, the outermost among them: where the written equation is checked.
    probes: Array
    # F, R² and √(F/N), all in y. R² is None where y does not vary.
    sse: float
    r_squared: float | None
    rmse: float
    unique: bool
    remarks: tuple[str, ...]
    # Which training points lie outside the model's domain.
    left_out: Array
    # Those, and any rows that were missing a value.
    rows_skipped: int
    rows_used: int
    exact: Exact | None = None
    transformed_r_squared: float | None = None
    ceiling_source: CeilingSource | None = None

    def __repr__(self) -> str:
        return f"<Fit {self.equation}>"

    @property
    def title(self) -> str:
        """The model and, where there is a choice, which error it minimises."""
        model = MODELS[self.settings.model]
        kind = "direct fit" if self.settings.direct else "transformed fit" if model.transform else ""
        kind = f"ridge λ = {self.settings.ridge:g}" if self.settings.ridge else kind
        return f"{model.title}, {kind}" if kind else model.title

    @property
    def labels(self) -> tuple[str, ...]:
        """What each coefficient is called or, for several inputs, multiplies."""
        model = MODELS[self.settings.model]
        labels = ["constant", *map(isolated, self.x_names)] if model.many_inputs else ["a", "b"]
        if "degree" in model.options:
            labels = [f"a{subscript(k)}" for k in range(self.settings.degree + 1)]
        return tuple(labels[self.uncentred :])

    @property
    def uncentred(self) -> bool:
        """Whether R² compares the fit with y = 0 instead of with the mean."""
        return not self.settings.intercept

    @property
    def ceiling(self) -> float | None:
        return self.function.factor if isinstance(self.function, Curve) and self.ceiling_source else None

    @property
    def solution(self) -> Solution:
        """The part that is linear in its coefficients: the function itself, or its straightened line."""
        return self.function.line if isinstance(self.function, Curve) else self.function

    @cached_property
    def coefficients(self) -> tuple[float, ...]:
        """Constant first, and absent with no intercept; (a, b) for a power, exponential or logistic curve."""
        if self.exact:
            return tuple(to_float(value) for value in self.exact.coefficients[self.uncentred :])
        values = self.solution.expanded(self._origin)
        if isinstance(self.function, Curve) and not self.function.transform.bounded:
            return self.function.factor * float(values[0].exp(PRECISE)), float(values[1])
        # Adding 0 turns −0 into 0.
        return tuple(float(value) + 0 for value in values[self.uncentred :])

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Plain sentences on whatever a reader of this fit has to know."""
        precise = self.exact.coefficients if self.exact else self.solution.expanded(self._origin)
        pairs = zip(self.coefficients, precise[self.uncentred :], strict=True)
        if not any(math.isinf(value) or (true and not value) for value, true in pairs):
            return self.remarks
        beyond = "A coefficient is too large or too small for a floating-point number; use the equation."
        return (*self.remarks, beyond)

    @cached_property
    def standard_errors(self) -> tuple[float | None, ...]:
        """None for a coefficient that the points do not determine, or with no points to spare."""
        errors = self.solution.errors(self._origin)
        if errors is None:
            return (None,) * len(self.coefficients)
        if isinstance(self.function, Curve) and not self.function.transform.bounded:
            with localcontext(PRECISE):
                # The line's constant is ln a, and da = a·d(ln a).
                errors[0] *= self.solution.expanded(self._origin)[0].exp()
        return tuple(
            float(error) if self.settings.ridge or k in self.solution.basis.kept else None
            for k, error in enumerate(errors[self.uncentred :])
        )

    @property
    def ceiling_error(self) -> float | None:
        """The standard error of a fitted Y."""
        if isinstance(self.function, Curve) and self.function.factor_spread is not None:
            return self.function.factor * float(np.linalg.norm(self.function.factor_spread))
        return None

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """What was fitted, as the equation has it: about a centre if it is, and with a fitted Y last."""
        written = self.written
        terms = [*map(Term, self.labels, self.coefficients, self.standard_errors)]
        if written.labels:
            labels = written.labels(TEXT.names([*self.x_names, self.y_name]))
            # A term that the points leave open has an error of exactly 0.
            errors = (None if math.isnan(e) or not (e or self.unique) else e for e in written.errors)
            terms = [*map(Term, labels, written.values, errors)]
        if self.ceiling and self.ceiling_source != "given":
            terms.append(Term("Y", self.ceiling, self.ceiling_error))
        return tuple(terms)

    @property
    def equation(self) -> str:
        return self._written(TEXT)

    @property
    def latex(self) -> str:
        return self._written(LATEX)

    @property
    def python(self) -> str:
        return self._written(PYTHON)

    def predict(self, x: ArrayLike) -> Array:
        """One value per point; NaN where the curve is undefined."""
        with np.errstate(all="ignore"):
            return self.function.predict(self._points(x))

    def band(self, x: ArrayLike) -> tuple[Array, Array]:
        """The lower and upper edge of the curve's 95% confidence band; NaN with no points to spare."""
        points, solution = self._points(x), self.solution
        quantile = math.nan if solution.spread is None else t95(solution.freedom)
        with np.errstate(all="ignore"):
            if isinstance(self.function, Curve):
                return self.function.band(points, quantile)
            middle, reach = solution.predict(points), quantile * solution.deviation(points)
            return middle - reach, middle + reach

    def to_network(self) -> "Network":
        """The single neuron that computes this curve."""
        # Imported here so that `playground fit` does not wait for the network code.
        from playground.regression.neuron import to_network

        return to_network(self)

    @property
    def _origin(self) -> Array:
        return np.zeros(len(self.x_names))

    @cached_property
    def written(self) -> Written:
        with np.errstate(all="ignore"):
            if isinstance(self.function, Curve):
                return curve_writer(self.function, self.probes)
            raw = [0.0] * self.uncentred + list(self.coefficients)
            fractions = self.exact.coefficients if self.exact else None
            return linear_writer(self.function, raw, fractions, self.probes)

    def _written(self, notation: Text) -> str:
        names = notation.names([*self.x_names, self.y_name])
        return notation.equation(names, self.written.write(notation, names))

    def _points(self, x: ArrayLike) -> Array:
        points, inputs = as_columns(x, "x"), len(self.x_names)
        if np.ndim(x) == 1 and inputs > 1:
            points = points.T
        if points.shape[1] != inputs:
            raise InputError(f"Each point needs one value per input: {inputs}, not {points.shape[1]}.")
        return points


def to_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
