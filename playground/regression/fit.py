"""A finished regression, and all that can be asked of it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from playground.core.errors import InputError
from playground.core.notation import LATEX, PYTHON, TEXT, Text, isolated
from playground.core.numbers import short
from playground.data.arrays import as_columns, inputs_like
from playground.data.dataset import Array, Dataset
from playground.data.scaling import Scaling
from playground.network.model import Network
from playground.regression.equation import TOLERANCE, Equation
from playground.regression.models.base import Estimate, Model
from playground.regression.settings import RegressionSettings, model_of
from playground.regression.solvers.basis import peak_of
from playground.regression.solvers.exact import to_float


class Term(NamedTuple):
    label: str
    value: float
    error: float | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Estimate):
    # With the settings that the model ignores at their defaults.
    settings: RegressionSettings
    x_names: tuple[str, ...]
    y_name: str
    # Which of the dataset's targets was fitted.
    target: int
    # The points left out, and any rows that were missing a value.
    rows_skipped: int
    # If the points came from a Python caller, their columns with no rows: new inputs are read alike.
    columns: Dataset | None = None

    def __repr__(self) -> str:
        return f"<Fit {self.equation}>"

    @property
    def model(self) -> Model:
        return model_of(self.settings)

    @property
    def rows_used(self) -> int:
        return int((~self.left_out).sum())

    @property
    def title(self) -> str:
        """The model and, where there is a choice, which error it minimises."""
        kind = "direct fit" if self.settings.direct else "transformed fit" if self.transformed else ""
        kind = f"ridge λ = {short(self.settings.ridge, 6)}" if self.settings.ridge else kind
        return f"{self.model.title}, {kind}" if kind else self.model.title

    @property
    def labels(self) -> tuple[str, ...]:
        """What each coefficient is called or, for several inputs, multiplies."""
        return tuple(self.model.labels([*map(isolated, self.x_names)])[self.uncentred :])

    @property
    def transformed(self) -> bool:
        """Whether the least error is that of the straightened points, and not that in y."""
        return bool(self.model.transform) and not self.settings.direct

    @property
    def uncentred(self) -> bool:
        """Whether R² compares the fit with y = 0 instead of with the mean."""
        return not self.settings.intercept

    @cached_property
    def coefficients(self) -> tuple[float, ...]:
        """Constant first, and absent with no intercept; (a, b) for a power, exponential or logistic curve."""
        return tuple(map(to_float, self.function.coefficients()))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Plain sentences on whatever a reader of this fit has to know."""
        pairs = zip(self.coefficients, self.function.coefficients(), strict=True)
        if not any(math.isinf(value) or (true and not value) for value, true in pairs):
            return self.remarks
        beyond = "A coefficient is too large or too small for a floating-point number; use the equation."
        return (*self.remarks, beyond)

    @cached_property
    def standard_errors(self) -> tuple[float | None, ...]:
        """None for a coefficient that the points do not determine, or with no points to spare."""
        return tuple(self.function.standard_errors())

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
        with np.errstate(all="ignore"):
            return self.function.band(self._points(x))

    @np.errstate(all="ignore")
    def to_network(self) -> Network:
        """The single neuron that computes this curve. Nothing is scaled: its weights are the coefficients."""
        curve, found = self.predict(self.probes), None
        tolerance = TOLERANCE * float(np.ptp(curve / 2)) + 1e-13 * peak_of(curve)
        reason = f"it cannot compute the {self.model.title.lower()} model"
        for features, values, output, factor in self.function.neurons(self.probes):
            reason = "its weights would need more digits than it has"
            bias, *weights = map(float, values)
            if np.isfinite([bias, *weights]).all():
                inputs, scaling = len(self.x_names), Scaling(np.zeros(1), np.full(1, factor))
                network = Network.from_weights(
                    [[weights]], [[bias]], [output], features=features, inputs=inputs, output_scaling=scaling
                )
                miss = peak_of(network.predict(self.probes)[:, 0] - curve)
                if miss <= 1e-3 * tolerance:
                    return network
                found = network if miss <= tolerance else found
        if found is None:
            raise InputError(f"One neuron cannot hold this fit: {reason}.")
        return found

    @cached_property
    def written(self) -> Equation:
        with np.errstate(all="ignore"):
            return self.function.written(self.probes)

    def _written(self, notation: Text) -> str:
        names = notation.names([*self.x_names, self.y_name])
        return notation.equation(names, self.written.write(notation, names))

    def _points(self, x: ArrayLike) -> Array:
        if self.columns is not None:
            return inputs_like(self.columns, x)
        points, inputs = as_columns(x, "x"), len(self.x_names)
        if np.ndim(x) == 1 and inputs > 1:
            points = points.T
        if points.shape[1] != inputs:
            raise InputError(f"Each point needs one value per input: {inputs}, not {points.shape[1]}.")
        return points
