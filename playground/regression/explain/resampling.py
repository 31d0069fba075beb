"""Judging a model on other points: cross-validation by degree, and fits to fresh samples."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data import presets
from playground.data.dataset import Array, Dataset, Recipe
from playground.regression.fit import Fit
from playground.regression.models.base import Points
from playground.regression.models.linear import Polynomial
from playground.regression.points import chosen_points
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.regression.solvers.basis import chunks
from playground.regression.solvers.floating import Projection, project, sample_of

# With a leverage this near 1, dividing by 1 − h would magnify rounding; the point is refitted instead.
_NEARLY_ONE = 1e-7
STRETCHES = 10
SAMPLES = 20
# With more points, the fits to fresh samples differ by less than a pixel.
MOST_POINTS = 20_000


@dataclass(frozen=True, eq=False)
class DegreeErrors:
    """Root-mean-square errors in y, with no test points. NaN where too few points are left to fit."""

    degrees: Array
    training: Array
    validation: Array
    # The validation error with one standard error of its mean square added.
    upper: Array
    # Whether whole stretches of x were left out, and not single points.
    serial: bool = False
    # Whether each square counts by 1/σ².
    weighted: bool = False

    @property
    def limit(self) -> float | None:
        """One standard error above the least validation error."""
        errors = np.nan_to_num(self.validation, nan=np.inf, posinf=np.inf)
        if not np.isfinite(errors).any():
            return None
        least = errors.argmin()
        # The last term keeps rounding from choosing among exact fits.
        return float(np.fmax(self.upper[least], errors[least]) + 1e-12 * self.training[0])

    @property
    def best(self) -> int | None:
        """The lowest degree that validation cannot tell from the one with the least error."""
        return None if self.limit is None else int(self.degrees[np.argmax(self.validation <= self.limit)])


def errors_by_degree(
    data: Dataset, settings: RegressionSettings, highest: int = 15, target: int = 0
) -> DegreeErrors:
    """Every degree up to `highest` whose fit is unique, with the settings' points, σ, intercept and ridge."""
    intercept, ridge = settings.intercept, settings.ridge
    points = chosen_points(data, settings, Polynomial(intercept, ridge, highest), target)[0]
    projection = project(points.x, points.y, highest, intercept, points.sigma)
    sizes = np.arange(1, 1 + (projection.basis.size if ridge else len(projection.basis.kept)))
    if not len(sizes):
        return DegreeErrors(sizes, np.empty(0), np.empty(0), np.empty(0))
    with np.errstate(all="ignore"):
        estimators = np.array([projection.estimator(ridge, size) for size in sizes.tolist()])
        weights = _weights(projection, estimators)
        training = _mean_squares(projection, weights, points)
        validation, error = _leave_one_out(projection, estimators, ridge, points)
        closest = np.nan_to_num(validation, nan=np.inf).argmin()
        if serial := _is_serial(projection, weights[closest], points):
            validation, error = _leave_stretches_out(projection, ridge, points, sizes)
        errors = np.sqrt([training, validation, validation + error]) * projection.unit
    return DegreeErrors(sizes - intercept, errors[0], errors[1], errors[2], serial, points.sigma is not None)


def _weights(projection: Projection, estimators: Array) -> Array:
    return estimators @ (projection.triangle @ projection.weights[projection.basis.kept])


def _roots(projection: Projection, points: Points, rows: Array | slice) -> Array | float:
    """Of the points' weights."""
    return 1.0 if points.sigma is None or projection.noise is None else projection.noise / points.sigma[rows]


def _residuals(projection: Projection, weights: Array, points: Points, rows: Array | slice) -> Array:
    """One row per degree."""
    misses = points.y[rows] / projection.unit - weights @ projection.basis.columns(points.x[rows])
    return misses * _roots(projection, points, rows)


def _mean_squares(projection: Projection, weights: Array, points: Points) -> Array:
    parts = [np.sum(_residuals(projection, weights, points, r) ** 2, axis=1) for r in chunks(len(points.y))]
    return np.sum(parts, axis=0) / len(points.y)


def _is_serial(projection: Projection, weights: Array, points: Points) -> bool:
    """Whether neighbours share their errors, as in a time series. They then give away a point left out."""
    rows = sample_of(len(points.y))
    residuals = _residuals(projection, weights, points, rows)[np.argsort(points.x[rows, 0], kind="stable")]
    correlation = residuals[1:] @ residuals[:-1] / (residuals @ residuals)
    # Independent errors give 0 ± 1/√N.
    return len(points.y) >= 2 * STRETCHES and bool(correlation > max(3 / np.sqrt(len(residuals)), 0.2))


def _leave_stretches_out(
    projection: Projection, ridge: float, points: Points, sizes: Array
) -> tuple[Array, Array]:
    """The mean square error over stretches of x, each predicted from the others, and its standard error."""
    stretches = np.array_split(np.argsort(points.x[:, 0], kind="stable"), STRETCHES)
    squares = np.array([_refitted(projection, ridge, points, rows, sizes) for rows in stretches])
    return squares.mean(axis=0), squares.std(axis=0, ddof=1) / np.sqrt(STRETCHES)


def _leave_one_out(
    projection: Projection, estimators: Array, ridge: float, points: Points
) -> tuple[Array, Array]:
    """The mean square of r/(1 − h), a point's residual from a fit without it, and its standard error."""
    basis, weights = projection.basis, _weights(projection, estimators)
    inverse, hats = np.linalg.inv(projection.triangle), projection.triangle @ estimators[:, basis.kept]
    total, fourths = np.zeros((2, len(weights)))
    for rows in chunks(len(points.y)):
        orthonormal = inverse.T @ basis.columns(points.x[rows])[basis.kept] * _roots(projection, points, rows)
        if ridge:
            slack = 1 - np.array([np.einsum("kn,kn->n", hat @ orthonormal, orthonormal) for hat in hats])
        else:
            slack = 1 - np.cumsum(orthonormal**2, axis=0)
        squares = (_residuals(projection, weights, points, rows) / slack) ** 2
        for i in np.flatnonzero(slack[-1] < _NEARLY_ONE):
            doubtful = np.flatnonzero(slack[:, i] < _NEARLY_ONE)
            squares[doubtful, i] = _refitted(projection, ridge, points, np.r_[rows.start + i], doubtful + 1)
        total += squares.sum(axis=1)
        fourths += np.vecdot(squares, squares)
    mean = total / len(points.y)
    return mean, np.sqrt(np.maximum(fourths / len(points.y) - mean * mean, 0) / (len(points.y) - 1))


def _refitted(projection: Projection, ridge: float, points: Points, rows: Array, sizes: Array) -> Array:
    """The mean square error at some points, of fits to all the others."""
    if len(points.y) == 1:
        return np.full(len(sizes), np.nan)
    intercept, inside = projection.basis.intercept, np.zeros(len(points.y), bool)
    inside[rows] = True
    others = points.rows(~inside)
    rest = project(others.x, others.y, sizes[-1] - intercept, intercept, others.sigma)
    weights = _weights(rest, np.array([rest.estimator(ridge, size) for size in sizes]))
    squares = _mean_squares(rest, weights, points.rows(inside)) * np.square(rest.unit / projection.unit)
    if rest.noise and projection.noise:
        squares *= np.square(projection.noise / rest.noise)
    return squares if ridge else np.where(sizes <= len(rest.basis.kept), squares, np.nan)


def can_resample(recipe: Recipe | None) -> bool:
    return recipe is not None and recipe.count <= MOST_POINTS and presets.truth(recipe) is not None


@lru_cache(maxsize=1)
def fresh_fits(recipe: Recipe, settings: RegressionSettings) -> tuple[Fit, ...]:
    """One for each of the seeds that follow the recipe's, unless the model cannot take that sample."""
    fits = []
    for later in range(1, SAMPLES + 1):
        with suppress(InputError):
            sample = presets.generate(replace(recipe, seed=(recipe.seed + later) % 2**32))
            fits.append(solve(sample, replace(settings, struck=()), quick=True))
    return tuple(fits)
