"""The float solver: normal equations in a well-conditioned basis, summed in chunks and refined."""

import math
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.regression.solvers.basis import (
    Basis,
    NewtonBasis,
    OrthogonalBasis,
    chunks,
    expanded,
    peak_of,
    unit_of,
)
from playground.regression.statistics import t95

# Enough rows to estimate from, where all of them would hold up a drag.
SAMPLE = 2048
# No traps: an overflow or an undefined value travels on, as it does in floats.
PRECISE = Context(prec=50, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
_OUT_OF_RANGE = "The values are too large, or span too many orders of magnitude, to be fitted."


@dataclass(frozen=True, eq=False)
class Solution:
    """The function unit · Σ weightₖ · columnₖ(x)."""

    basis: Basis
    weights: Array
    unit: float
    # S with S·Sᵀ the covariance of the weights; None when no points are left over to estimate the noise.
    spread: Array | None
    # That of Student's t, and so infinite where σ is given.
    freedom: float
    # F, and the F of the mean (of 0 with no intercept), both divided by unit².
    sse: float
    total: float
    # How many weights the points had to settle.
    rank: float = 2

    def predict(self, x: Array) -> Array:
        values = np.empty(len(x))
        for rows in chunks(len(x)):
            values[rows] = self.weights @ self.basis.columns(x[rows])
        return values * self.unit

    def band(self, x: Array) -> tuple[Array, Array]:
        """The edges of the 95% confidence band; NaN with no points to spare."""
        middle, reach = self.predict(x), np.full(len(x), np.nan)
        if self.spread is not None:
            for rows in chunks(len(x)):
                reach[rows] = np.linalg.norm(self.spread.T @ self.basis.columns(x[rows]), axis=0) * self.unit
            reach *= t95(self.freedom)
        return middle - reach, middle + reach

    def expanded(self, centre: Array) -> list[Decimal]:
        """The coefficients in the user's units about a centre, constant first."""
        with localcontext(PRECISE):
            return list(expanded(self.basis, centre, self.weights[:, None])[:, 0] * Decimal(self.unit))

    def expanded_spread(self, centre: Array) -> Array | None:
        """The spread of those coefficients, as Decimals."""
        if self.spread is None:
            return None
        with localcontext(PRECISE):
            return expanded(self.basis, centre, self.spread) * Decimal(self.unit)

    def errors(self, centre: Array) -> list[Decimal] | None:
        """Their standard errors."""
        rows = self.expanded_spread(centre)
        with localcontext(PRECISE):
            return None if rows is None else [Decimal(row @ row).sqrt() for row in rows]


@dataclass(frozen=True, eq=False)
class Projection:
    """All that least squares needs of the points: XᵀX = RᵀR on the kept columns, and the best weights."""

    basis: Basis
    triangle: Array
    weights: Array
    unit: float
    sse: float
    count: int
    # The σ of a point with weight 1, if uncertainties are given.
    noise: float | None = None

    def estimator(self, ridge: float, size: int) -> Array:
        """The matrix that takes R·weights to the weights of a fit on the first `size` columns."""
        kept, free = self.basis.kept, int(self.basis.intercept)
        matrix = np.zeros((self.basis.size, len(kept)))
        if not ridge:
            rank = sum(k < size for k in kept)
            matrix[kept[:rank], :rank] = np.linalg.inv(self.triangle[:rank, :rank])
            return matrix
        terms = self.basis.terms()[:, free:size]
        centred = (self.triangle @ terms[kept])[free:]
        deviation = np.linalg.norm(centred, axis=0) / math.sqrt(self.count)
        if not np.isfinite(deviation).all():
            raise InputError(_OUT_OF_RANGE)
        deviation[deviation == 0] = np.inf
        u, s, vt = np.linalg.svd(centred / deviation, full_matrices=False)
        matrix[free:, free:] = (terms[free:] / deviation) @ (vt.T * (s / (s * s + ridge))) @ u.T
        if free:
            matrix[0] = -self.triangle[0, 1:] @ matrix[kept[1:]] / self.triangle[0, 0]
            matrix[0, 0] = 1 / self.triangle[0, 0]
        return matrix

    def solution(self, ridge: float, known_sse: float | None = None) -> Solution:
        kept, free = self.basis.kept, int(self.basis.intercept)
        estimator = self.estimator(ridge, self.basis.size)
        best = self.triangle @ self.weights[kept]
        weights, sse, used = self.weights, self.sse, float(len(kept))
        if ridge:
            weights = estimator @ best
            sse += float(np.sum((self.triangle @ weights[kept] - best) ** 2))
            used = float(np.trace(self.triangle @ estimator[kept]))
        sse = sse if known_sse is None else known_sse
        freedom = self.count - used
        spread = estimator * math.sqrt(sse / freedom) if freedom >= 1 else None
        if self.noise is not None:
            spread, freedom = estimator * (self.noise / self.unit), math.inf
        total = self.sse + float(best[free:] @ best[free:])
        return Solution(self.basis, weights, self.unit, spread, freedom, sse, total, used)


def relative(sigma: Array | None) -> tuple[Array | None, float | None]:
    """The roots of weights whose mean is 1, and the σ of a point with weight 1."""
    if sigma is None:
        return None, None
    root = sigma.min() / sigma
    size = math.sqrt(root @ root / len(root))
    return root / size, float(sigma.min()) / size


def sample_of(count: int) -> slice:
    # An odd stride does not fall in step with alternating rows.
    return slice(None, None, (count // SAMPLE) | 1)


def project(
    x: Array, y: Array, degree: int | None, intercept: bool, sigma: Array | None = None
) -> Projection:
    """Least squares on the powers of one input or, with no degree, on several inputs."""
    with np.errstate(all="ignore"):
        root, noise = relative(sigma)
        basis = (
            OrthogonalBasis.of(x, intercept, root)
            if degree is None
            else NewtonBasis.of(x, degree, intercept, root)
        )
        unit, weights, kept = unit_of(peak_of(y)), np.zeros(basis.size), basis.kept
        # Starting from one of the y values makes the slope of level data exactly 0.
        weights[:intercept] = y[0] / unit
        sums = _sums(x, y, basis, weights, unit, root, pairs=True)
        lengths = np.sqrt(sums[kept, kept])
        try:
            lower = np.linalg.cholesky(sums[np.ix_(kept, kept)] / np.outer(lengths, lengths))
        except np.linalg.LinAlgError:
            raise InputError(_OUT_OF_RANGE) from None
        weights[kept] += np.linalg.solve(lower.T, np.linalg.solve(lower, sums[kept, -1] / lengths)) / lengths
        # Solving again for what is still unexplained repairs the rounding.
        sums = _sums(x, y, basis, weights, unit, root, pairs=False)
        explained = np.linalg.solve(lower, sums[kept, -1] / lengths)
        weights[kept] += np.linalg.solve(lower.T, explained) / lengths
        sse = max(float(sums[-1, -1] - explained @ explained), 0.0)
        return Projection(basis, lower.T * lengths, weights, unit, sse, len(x), noise)


def _sums(
    x: Array, y: Array, basis: Basis, weights: Array, unit: float, root: Array | None, pairs: bool
) -> Array:
    """Summed products of the columns with the residual, which is last, and perhaps with each other."""
    sums = np.zeros((basis.size + 1, basis.size + 1))
    for rows in chunks(len(x)):
        columns = basis.columns(x[rows])
        left = y[rows] / unit - weights @ columns
        if root is not None:
            columns, left = columns * root[rows], left * root[rows]
        sums[:-1, -1] += np.vecdot(columns, left)
        sums[-1, -1] += left @ left
        if pairs:
            # The matrix product is slow to start on a handful of rows.
            sums[:-1, :-1] += np.vecdot(columns[:, None], columns) if basis.size < 6 else columns @ columns.T
    if not np.isfinite(sums).all():
        raise InputError(_OUT_OF_RANGE)
    return sums
