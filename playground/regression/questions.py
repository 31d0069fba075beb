"""What can be asked of a fit: y for an x, x for a y, and quantities made from the parameters."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.core.numbers import plus_minus, short
from playground.core.working import cancelled
from playground.data.dataset import Array
from playground.data.formula.calculus import derivative, substituted
from playground.data.formula.names import spellings
from playground.data.formula.reader import among, read
from playground.data.formula.tree import Node
from playground.regression.models.base import Estimate, Function

# Low and high, at 95%. NaN if nothing says how large the noise is; infinite at an end that is open.
Interval = tuple[float, float]
_MOST_CROSSINGS = 12


class UnreachedError(InputError):
    """A sound question, to which this curve has no answer."""


def interval_text(ends: Interval, steady: bool = True) -> str:
    low, high = ends
    if math.isnan(low) or math.isnan(high):
        return "unknown"
    if math.isinf(low) and math.isinf(high):
        return "any value"
    if math.isinf(low + high):
        return f"{short(low)} or more" if math.isinf(high) else f"{short(high)} or less"
    digits = min(3 + cancelled(ends, high - low), 15)
    return f"{short(low, digits, steady)} to {short(high, digits, steady)}"


class Prediction(NamedTuple):
    x: float | tuple[float, ...]
    y: float
    # For the curve, and for one new measurement.
    confidence: Interval
    prediction: Interval
    extrapolated: bool


class Calibration(NamedTuple):
    """The x at which a measured y was taken. Its error holds the curve's, and that of the measurement."""

    y: float
    x: float
    # None also where the interval is too lopsided for one number to describe.
    standard_error: float | None
    interval: Interval
    extrapolated: bool
    # The level of a category on whose curve it lies.
    group: str = ""

    @property
    def text(self) -> str:
        near = min(abs(end - self.x) for end in self.interval)
        if self.standard_error is None and near > 0:
            return f"about {short(self.x, min(2 + cancelled(self.x, near), 15))}"
        return plus_minus(self.x, self.standard_error)


class Curve(NamedTuple):
    """A fit along its one numeric input, for all points or for one level of a category."""

    # The inputs of one of its points, and the place among them of the one that varies.
    point: Array
    along: int
    span: tuple[float, float]
    group: str = ""

    def inputs(self, x: Array) -> Array:
        inputs = np.tile(self.point, (len(x), 1))
        inputs[:, self.along] = x
        return inputs

    def is_beyond(self, x: Array) -> Array:
        """Which of these inputs lie on it, and outside its points."""
        along = x[:, self.along]
        return (x == self.inputs(along)).all(axis=1) & (along.clip(*self.span) != along)


class Derived(NamedTuple):
    value: float
    standard_error: float | None

    def __str__(self) -> str:
        return plus_minus(self.value, self.standard_error)


def quantity(text: str, values: Mapping[str, float], aliases: Mapping[str, str]) -> Node:
    return read(text, {**aliases, **spellings(values)}, what=among("parameter", values), strict=True)


def derived(
    lines: Sequence[str], values: Mapping[str, float], function: Function, aliases: Mapping[str, str]
) -> dict[str, Derived]:
    """Each line is NAME = FORMULA, of the parameters and of the lines before it."""
    trees: dict[str, Node] = {}
    spread, found = function.spread(), {}
    for line in lines:
        name, _, text = (part.strip() for part in line.partition("="))
        name, text = (name, text) if "=" in line else (name, name)
        if name in values and "=" in line:
            raise InputError(f"{name} is a parameter of the fit, so '{line}' needs a name of its own.")
        if not name or name in trees:
            raise InputError(f"'{line}' needs a name of its own, as in half = tau*ln(2).")
        try:
            tree = trees[name] = substituted(quantity(text, values, {**aliases, **spellings(trees)}), trees)
        except InputError as error:
            raise InputError(f"{name} cannot be worked out. {error}") from None
        point = {key: np.float64(value) for key, value in values.items()}
        gradient = np.array([derivative(tree, key)(point) for key in values])
        value, size = float(tree(point)), math.nan
        if spread is not None and function.settles(gradient):
            size = math.hypot(*(gradient[: len(spread)] @ spread))
        found[name] = Derived(value, size if math.isfinite(size + value) else None)
    return found


def calibrated(
    fit: Estimate,
    line: Curve,
    y: float,
    band: Callable[[Array], tuple[Array, Array]],
    k: float,
    logarithmic: bool,
) -> list[Calibration]:
    """Each x at which the curve is y. The `band` reaches k standard errors to either side."""

    def curve(x: Array) -> Array:
        return fit.function.predict(line.inputs(x))

    span, x = line.span[1] - line.span[0], np.array(crossings(curve, y, np.array(line.span)))
    if not len(x):
        return []

    def outside(places: Array) -> Array:
        low, high = band(line.inputs(places))
        return (y < low) | (y > high) | np.isnan(curve(places))

    answers, widths = [], np.ptp(band(line.inputs(x)), axis=0)
    intervals = np.where(np.isnan(widths)[:, None], np.nan, stretches(outside, x, span or 1.0))
    for place, width, (low, high) in zip(x.tolist(), widths, intervals.tolist(), strict=True):
        step = 1e-6 * (min(span, abs(place) if logarithmic else math.inf) or 1.0)
        slope = np.ptp(curve(np.array([place - step, place + step]))) / (2 * step)
        reach = float(width / 2 / slope)
        even = all(side / 2 - step <= reach <= 2 * side + step for side in (place - low, high - place))
        error = reach / k if even and math.isfinite(reach) else None
        beyond = not line.span[0] <= place <= line.span[1]
        answers.append(Calibration(y, place, error, (low, high), beyond, line.group))
    return answers


def level_band(
    fit: Estimate, values: Mapping[str, float], level: Node, k: float, x: Array
) -> tuple[Array, Array]:
    """The band of the curve less a level that moves with the parameters. No measurement adds to it."""
    y, spread, step = fit.function.predict(x), fit.function.spread(), 1e-4
    if spread is None:
        return y * np.nan, y * np.nan

    def gap(shift: Array) -> Array:
        moved = np.array([*values.values()])
        moved[: len(shift)] += shift
        curve = fit.function.evaluate((moved[:-1] if fit.ceiling else moved).tolist(), x)
        curve = curve * (moved[-1] / fit.ceiling if fit.ceiling else 1)
        return curve - level(dict(zip(values, moved, strict=True)))

    moves = [(gap(step * shift) - gap(-step * shift)) / (2 * step) for shift in spread.T]
    reach = k * np.hypot.reduce(moves, axis=0, initial=0)
    return y - reach, y + reach


def stretches(outside: Callable[[Array], Array], x: Array, span: float) -> Array:
    """For each x, the nearest places below and above that are `outside`. With none, that end is infinite."""

    def first_exit(grid: Array) -> tuple[Array, Array, Array]:
        out = outside(grid.ravel()).reshape(grid.shape)
        out[:, 0] = False
        rows, k = np.arange(len(grid)), out.argmax(axis=1)
        return grid[rows, np.maximum(k - 1, 0)], grid[rows, k], out[rows, k]

    reach = np.r_[0, np.geomspace(1e-6, 1e6, 1000)] * span
    sides = np.tile([-1, 1], len(x))
    near, far, closed = first_exit(np.repeat(x, 2)[:, None] + np.outer(sides, reach))
    for _ in range(5):
        near, far, _ = first_exit(np.linspace(near, far, 101, axis=1))
    return np.where(closed, near, sides * np.inf).reshape(-1, 2)


def crossings(curve: Callable[[Array], Array], y: float, x: Array) -> list[float]:
    """Where the curve has this value: within the range of x or, failing that, at the nearest place beyond."""
    from scipy.optimize import brentq

    low, high = float(x.min()), float(x.max())
    span = high - low or abs(high) or 1.0

    def miss(place: float) -> float:
        return float(np.nan_to_num(curve(np.array([place]))[0] - y))

    def within(grid: Array) -> list[float]:
        misses = curve(grid) - y
        # A curve that runs level at y has no one x for it.
        touches = (misses == 0) & (np.r_[1, misses[:-1]] != 0) & (np.r_[misses[1:], 1] != 0)
        found = grid[touches].tolist()
        for k in np.flatnonzero(np.sign(misses[:-1]) * np.sign(misses[1:]) < 0)[: 4 * _MOST_CROSSINGS]:
            root = brentq(miss, *sorted(grid[k : k + 2]), xtol=1e-15 * span, disp=False)
            # The sign changes at a pole or a jump too.
            found += [root] * bool(abs(miss(root)) <= 1e-4 * abs(misses[k : k + 2]).max())
        return sorted(found)

    if inside := within(np.linspace(low, high, 4001)):
        return inside[:_MOST_CROSSINGS]
    reach = np.r_[0, np.geomspace(1e-4, 1e6, 2000)] * span
    # A power or a logarithm does all its changing just above 0.
    below = np.sort(np.r_[low - reach, low * np.geomspace(1e-30, 0.5, 200)[: 200 * (low > 0)]])[::-1]
    beyond = within(below) + within(high + reach)
    return sorted(beyond, key=lambda place: max(low - place, place - high))[:1]
