"""A finished regression, and all that can be asked of it."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from playground.core.errors import InputError
from playground.core.notation import PYTHON, TEXT, Text, isolated
from playground.core.numbers import listed, plus_minus, short
from playground.data.arrays import as_columns, inputs_like
from playground.data.asking import as_typed
from playground.data.columns import Category
from playground.data.dataset import Array, Dataset
from playground.data.formula.tree import Node, number
from playground.data.origins import ZERO, Origins, date_of, written
from playground.data.scaling import Scaling
from playground.network.model import Network
from playground.regression.equation import TOLERANCE, Equation
from playground.regression.headline import PastedSymbols, Symbols, enough_digits, headline
from playground.regression.inference import Inference
from playground.regression.questions import (
    Calibration,
    Curve,
    Derived,
    Prediction,
    UnreachedError,
    calibrated,
    derived,
    level_band,
    quantity,
)
from playground.regression.solvers.basis import peak_of
from playground.regression.statistics import t95


class Term(NamedTuple):
    label: str
    value: float
    error: float | None

    def __str__(self) -> str:
        return plus_minus(self.value, self.error)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Inference):
    x_names: tuple[str, ...]
    y_name: str
    # Which of the dataset's targets was fitted.
    target: int
    # The points left out, and any rows that were missing a value.
    rows_skipped: int
    # If the points came from a Python caller, their columns with no rows: new inputs are read alike.
    columns: Dataset | None = None
    categories: tuple[Category, ...] = ()
    origins: Origins = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Fit {self.equation}>"

    @property
    def title(self) -> str:
        """The model and, where there is a choice, which error it minimises."""
        kind = "direct fit" if self.settings.direct else "transformed fit" if self.transformed else ""
        kind = f"ridge λ = {short(self.settings.ridge, 6)}" if self.settings.ridge else kind
        return ", ".join(filter(None, [self.model.title, kind, "weighted" * self.weighted]))

    @property
    def labels(self) -> tuple[str, ...]:
        """What each coefficient is called or, for several inputs, multiplies."""
        return tuple(map(isolated, self.parameters))

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(self.function.names() or self.model.labels(self.x_names)[self.uncentred :])

    @property
    def values(self) -> dict[str, float]:
        """The coefficients by name and, last, any Y."""
        names = self.parameters
        if len(set(names)) < len(names):
            names = tuple(f"a{k}" for k in range(len(names)))
        return dict(zip(names, self.coefficients, strict=True)) | (
            {"Y": self.ceiling} if self.ceiling else {}
        )

    @property
    def transformed(self) -> bool:
        """Whether the least error is that of the straightened points, and not that in y."""
        return bool(self.model.transform) and not self.settings.direct

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Plain sentences on whatever a reader of this fit has to know."""
        pairs = zip(self.coefficients, self.function.coefficients(), strict=True)
        if not any(math.isinf(value) or (true and not value) for value, true in pairs):
            return self.remarks
        beyond = "A coefficient is too large or too small for a floating-point number; use the equation."
        return (*self.remarks, beyond)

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

    @cached_property
    def derived(self) -> dict[str, Derived]:
        """The quantities that the settings ask for, with their propagated errors."""
        return self.derive(*self.settings.derive)

    @np.errstate(all="ignore")
    def derive(self, *lines: str) -> dict[str, Derived]:
        """Each line is NAME = FORMULA, of the parameters and of the lines before it."""
        return derived(lines, self.values, self.function, self._aliases)

    @property
    def handles(self) -> list[str]:
        """What to type for each parameter in a formula."""
        plain = all(name.isidentifier() for name in self.values)
        return list(self.values if plain else self._aliases or self.values)

    @property
    def _aliases(self) -> dict[str, str]:
        return {f"a{k}": name for k, name in enumerate(self.values, self.uncentred) if self.solution}

    @cached_property
    def predictions(self) -> list[Prediction]:
        """Those that the settings ask for."""
        return [found for x in self.settings.at for found in self._predicted(self._plain([x]))]

    def place(self, x: ArrayLike) -> dict[str, float | str]:
        """One point by its columns, with a category's level by name, and days as a date."""
        return as_typed(x, self.x_names, self.categories, self.origins)

    @cached_property
    def curves(self) -> list[Curve]:
        """One, or one for each level of a category. With several numeric inputs there is none."""
        x = self.points.x
        if x.shape[1] == 1:
            return [Curve(x[0].astype(float), 0, (float(x.min()), float(x.max())))]
        if len(self.categories) != 1 or len((category := self.categories[0]).levels) != x.shape[1]:
            return []
        along, codes, found = 0 if category.start else x.shape[1] - 1, category.codes(x), []
        for k in category.in_use(x):
            own, point = x[codes == k, along], x[(codes == k).argmax()].astype(float)
            found.append(Curve(point, along, (float(own.min()), float(own.max())), category.levels[k]))
        return found

    def at(self, x: ArrayLike) -> list[Prediction]:
        """For each point, y with both of its intervals."""
        return self._predicted(self._points(x))

    @np.errstate(all="ignore")
    def _predicted(self, x: Array) -> list[Prediction]:
        beyond = ((x < self.probes.min(axis=0)) | (x > self.probes.max(axis=0))).any(axis=1)
        for curve in self.curves:
            beyond |= curve.is_beyond(x)
        rows = np.column_stack([self.function.predict(x), *self.function.band(x), *self._scatter_band(x)])
        return [
            Prediction(place[0] if len(place) == 1 else tuple(place), y, (a, b), (c, d), far)
            for place, (y, a, b, c, d), far in zip(x.tolist(), rows.tolist(), beyond.tolist(), strict=True)
        ]

    def prediction_band(self, x: ArrayLike) -> tuple[Array, Array]:
        """Where 95% of new measurements fall."""
        with np.errstate(all="ignore"):
            return self._scatter_band(self._points(x))

    def _scatter_band(self, x: Array) -> tuple[Array, Array]:
        y, (low, high), k = self.function.predict(x), self.function.band(x), t95(self._freedom)
        transform, line, factor = self.model.transform, self.solution, self.ceiling or 1.0
        if transform and line and self.transformed and not self.weighted:
            # Such a fit takes the scatter to be even in the straightened values.
            u, edge = line.predict(transform.t(x)), line.band(transform.t(x))[1]
            reach = np.hypot(edge - u, k * line.unit * np.sqrt(np.divide(line.sse, line.freedom)))
            one, other = transform.y(u - reach, factor), transform.y(u + reach, factor)
            return np.minimum(one, other), np.maximum(one, other)
        noise = k * self._noise(x, y)
        return y - np.hypot(y - low, noise), y + np.hypot(high - y, noise)

    def _noise(self, x: Array, y: Array) -> Array | float:
        """The σ of a new measurement: by its formula if that needs only x and y, or else its neighbours'."""
        known, sigma = self.points.x, self.points.sigma
        if sigma is None:
            return self.residual_sd or 0.0
        if (rule := self.points.sigma_rule) and set(rule.names) <= {*self.x_names, self.y_name}:
            return abs(rule(dict(zip((*self.x_names, self.y_name), (*x.T, y), strict=True))))
        if x.shape[1] == 1:
            order = np.argsort(known[:, 0])
            return np.interp(x[:, 0], known[order, 0], sigma[order])
        scale = np.where(np.ptp(known, axis=0) > 0, np.ptp(known, axis=0), 1)
        from scipy.spatial import KDTree

        nearest = KDTree(known / scale).query(np.nan_to_num(x / scale).clip(-1e150, 1e150))[1]
        return sigma[nearest]

    @cached_property
    def calibrations(self) -> list[Calibration]:
        """Those that the settings ask for, and that the curve reaches."""
        found = []
        for y in self.settings.x_for:
            with suppress(UnreachedError):
                found += self.x_for(y)
        return found

    def level(self, y: float | str) -> Node:
        """A number, or a formula of the parameters such as I0/sqrt(2)."""
        return quantity(y, self.values, self._aliases) if isinstance(y, str) else number(y)

    @np.errstate(all="ignore")
    def x_for(self, y: float | str) -> list[Calibration]:
        """Each x among the points at which the curve is y or, with none, the nearest beyond them.

        Its interval is the stretch over which the 95% band holds y. Each level of a category has its own.
        """
        if not self.curves:
            raise InputError("Finding x for a y needs a fit with one input, or with one and a category.")
        level, k = self.level(y), t95(self._freedom)
        if level.names and not self.unique and self.derive(str(y))[str(y).strip()].standard_error is None:
            raise UnreachedError(f"{y} is not settled by these points.")
        band = partial(level_band, self, self.values, level, k) if level.names else self._scatter_band
        height, logarithmic = float(level(self.values)), bool(self.model.transform)
        found = [x for curve in self.curves for x in calibrated(self, curve, height, band, k, logarithmic)]
        if not found:
            raise UnreachedError(self.unreached(y, found))
        return found

    def unreached(self, y: float | str, found: list[Calibration]) -> str:
        """A sentence on the groups that have no answer among those found, or nothing."""
        missed = [isolated(each.group) for each in self.curves if all(each.group != x.group for x in found)]
        if not missed:
            return ""
        where = f" for {listed(missed)}" * bool(found)
        name, level = isolated(self.x_names[self.curves[0].along]), y if isinstance(y, str) else short(y, 6)
        return f"There is no one {name} at which the curve{where} is {level}."

    def calibration_text(self, found: Calibration) -> str:
        """Such as "dose = 3.2 ± 0.4" or, for a date in one group, "day = 3.2 ± 0.4 (2030-01-04, north)"."""
        name = self.x_names[self.curves[0].along]
        when = date_of(self.origins.get(name, ZERO), found.x)
        length = 16 if found.interval[1] - found.interval[0] < 1 else 10
        more = ", ".join(
            filter(None, [written(when)[:length] if when else "", found.group and isolated(found.group)])
        )
        return f"{isolated(name)} = {found.text}" + f" ({more})" * bool(more)

    @property
    def headline(self) -> str:
        """LaTeX, with the few digits that give the curve to within a line's width."""
        return self._headline(Symbols)

    @property
    def headline_text(self) -> str:
        return self._headline(Text)

    def _headline(self, notation: type[Text]) -> str:
        written, long = self.written, (self.model.degree or 0) > 3
        curve_of = partial(self.function.evaluate, x=self.probes)
        # About a centre, the terms do not cancel.
        digits = (
            max(written.digits - 3, 4)
            if written.labels
            else enough_digits(curve_of, self.coefficients, written.digits)
        )
        return headline(notation(digits), written.write, [*self.x_names, self.y_name], long)

    @property
    def equation(self) -> str:
        return self._written(TEXT)

    @property
    def latex(self) -> str:
        return self._written(PastedSymbols())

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
        return self._plain(x)

    def _plain(self, x: ArrayLike) -> Array:
        points, inputs = as_columns(x, "x"), len(self.x_names)
        if np.ndim(x) == 1 and inputs > 1:
            points = points.T
        if points.shape[1] != inputs:
            raise InputError(f"Each point needs one value per input: {inputs}, not {points.shape[1]}.")
        return points
