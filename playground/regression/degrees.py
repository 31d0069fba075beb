"""Training and validation error against a polynomial's degree, from one factorisation."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from playground.data.dataset import Array, Dataset
from playground.regression.basis import chunks, columns
from playground.regression.floating import Projection, project
from playground.regression.settings import RegressionSettings
from playground.regression.solve import training_points

# With a leverage this near 1, dividing by 1 − h would magnify rounding; the point is refitted instead.
_NEARLY_ONE = 1e-7


@dataclass(frozen=True, eq=False)
class DegreeErrors:
    """Root-mean-square errors in y. NaN where leaving a point out leaves too few to fit."""

    degrees: Array
    training: Array
    validation: Array
    # Whether validation is on the test points; with none it is leave-one-out.
    held_out: bool

    @property
    def best(self) -> int | None:
        """The lowest degree whose validation error is the least, to within rounding."""
        errors = np.nan_to_num(self.validation, nan=np.inf, posinf=np.inf)
        if not np.isfinite(errors).any():
            return None
        return int(self.degrees[np.argmax(errors <= errors.min() + 1e-12 * self.training[0])])


def errors_by_degree(
    data: Dataset, settings: RegressionSettings, highest: int = 15, target: int = 0
) -> DegreeErrors:
    """Every degree up to `highest` whose fit is unique, with the settings' intercept and ridge."""
    x, y = training_points(data, replace(settings, model="polynomial", degree=highest), target)
    intercept, ridge, test = settings.intercept, settings.ridge, data.held_out
    projection = project(x, y, highest, intercept)
    sizes = np.arange(1, 1 + (projection.basis.size if ridge else len(projection.basis.kept)))
    if not len(sizes):
        return DegreeErrors(sizes, np.empty(0), np.empty(0), bool(len(test)))
    with np.errstate(all="ignore"):
        estimators = np.array([projection.estimator(ridge, size) for size in sizes.tolist()])
        weights = _weights(projection, estimators)
        training = _mean_squares(projection, weights, x, y)
        if len(test):
            validation = _mean_squares(projection, weights, test.x, test.y[:, target])
        else:
            validation = _leave_one_out(projection, estimators, ridge, x, y)
        errors = np.sqrt([training, validation]) * projection.unit
    return DegreeErrors(sizes - intercept, errors[0], errors[1], bool(len(test)))


def _weights(projection: Projection, estimators: Array) -> Array:
    return estimators @ (projection.triangle @ projection.weights[projection.basis.kept])


def _residuals(projection: Projection, weights: Array, x: Array, y: Array) -> Array:
    """One row per degree."""
    return y / projection.unit - weights @ columns(projection.basis, x)


def _mean_squares(projection: Projection, weights: Array, x: Array, y: Array) -> Array:
    parts = [np.sum(_residuals(projection, weights, x[r], y[r]) ** 2, axis=1) for r in chunks(len(y))]
    return np.sum(parts, axis=0) / len(y)


def _leave_one_out(projection: Projection, estimators: Array, ridge: float, x: Array, y: Array) -> Array:
    """Without a point, its residual would be r/(1 − h), where h is its leverage."""
    basis, weights = projection.basis, _weights(projection, estimators)
    inverse, hats = np.linalg.inv(projection.triangle), projection.triangle @ estimators[:, basis.kept]
    total = np.zeros(len(weights))
    for rows in chunks(len(y)):
        orthonormal = inverse.T @ columns(basis, x[rows])[basis.kept]
        if ridge:
            slack = 1 - np.array([np.einsum("kn,kn->n", hat @ orthonormal, orthonormal) for hat in hats])
        else:
            slack = 1 - np.cumsum(orthonormal**2, axis=0)
        residuals = _residuals(projection, weights, x[rows], y[rows]) / slack
        for i in np.flatnonzero(slack[-1] < _NEARLY_ONE):
            doubtful = np.flatnonzero(slack[:, i] < _NEARLY_ONE)
            residuals[doubtful, i] = _refitted(projection, ridge, x, y, rows.start + i, doubtful + 1)
        total += np.sum(residuals**2, axis=1)
    return total / len(y)


def _refitted(projection: Projection, ridge: float, x: Array, y: Array, row: int, sizes: Array) -> Array:
    """One point's residuals from fits to all the others."""
    if len(y) == 1:
        return np.full(len(sizes), np.nan)
    intercept = projection.basis.intercept
    rest = project(np.delete(x, row, 0), np.delete(y, row), sizes[-1] - intercept, intercept)
    weights = _weights(rest, np.array([rest.estimator(ridge, size) for size in sizes]))
    residuals = _residuals(rest, weights, x[row, None], y[row, None])[:, 0] * (rest.unit / projection.unit)
    return residuals if ridge else np.where(sizes <= len(rest.basis.kept), residuals, np.nan)
