"""A curve fitted directly: the least error in y itself, by Levenberg–Marquardt."""

import math
from dataclasses import dataclass, replace

import numpy as np

from playground.data.dataset import Array
from playground.network.training.levenberg import minimise
from playground.regression.solvers.basis import NewtonBasis, peak_of
from playground.regression.solvers.floating import SAMPLE, Solution, project, relative, sample_of
from playground.regression.transforms import Transform

# The Y that is taken when none can be fitted, as a multiple of the largest y.
MARGIN = 1.05


def fit_directly(
    transform: Transform, t: Array, y: Array, ceiling: float | None, sigma: Array | None
) -> tuple[Solution, float, Array | None]:
    """The line u(t), the factor and, for a bounded curve with no ceiling, the spread of the fitted ln Y.

    That Y is infinite, and the rest of the curve meaningless, if the points do not level off.
    """
    low, high = float(t.min()), float(t.max())
    basis = NewtonBasis(
        (low / 2 + high / 2,), (high / 2 - low / 2 or 1.0,), True, [0, 1] if low < high else [0]
    )
    # In these units the parameters and the residuals are all of order 1.
    unit = peak_of(y) or 1.0
    scaled = y / unit
    sign = 1.0 if transform.bounded or scaled.sum() >= 0 else -1.0
    start = (ceiling or MARGIN * float(y.max())) / unit if transform.bounded else 1.0
    s = basis.columns(t[:, None])[1]
    root, noise = relative(sigma)
    root = np.broadcast_to(1.0, len(y)) if root is None else root
    problem = _Problem(transform, s, sign * scaled, root, start, transform.bounded and ceiling is None)
    rows = sample_of(len(y))
    few = replace(problem, s=s[rows], y=problem.y[rows], root=root[rows])
    p = few.solved()
    if len(y) >= 2 * SAMPLE:
        # The sample's answer is so near that damping would only hold it back.
        p = minimise(problem.residuals, problem.jacobian, p, damping=1e-9)

    jacobian = problem.jacobian(p)
    values, vectors = np.linalg.eigh(np.nan_to_num(jacobian.T @ jacobian, posinf=0, neginf=0))
    freedom = len(y) - len(p) if noise is None else math.inf
    known = freedom > 0 and values[0] > 1e-14 * values[-1]
    variance = problem.sse(p) / max(freedom, 1) if noise is None else np.square(noise / unit)
    spread = vectors * np.sqrt(variance / values) if known else None
    factor, factor_spread = ceiling or sign, None
    if problem.free:
        # From q to Y, where ln Y and a each hold −ln q.
        factor = float(start * unit / p[2]) if p[2] > 0 else math.inf
        p[0] -= np.log(p[2])
        if spread is not None:
            factor_spread = -spread[2] / p[2]
            spread = spread[:2] + np.outer([1, 0], factor_spread)
    elif not transform.bounded:
        p[0] += math.log(unit)
    return (
        Solution(basis, p[:2], 1.0, spread, freedom, math.nan, math.nan, len(basis.kept) + problem.free),
        factor,
        factor_spread,
    )


@dataclass(frozen=True)
class _Problem:
    """The parameters of u = p₀ + p₁·s and, if Y is free, the q of y = start/(q + eᵘ).

    Points that never level off then have their best fit at some q ≤ 0, not at the end of an endless valley.
    """

    transform: Transform
    s: Array
    y: Array
    # Of each point's weight.
    root: Array
    start: float
    free: bool

    def values(self, p: Array) -> Array:
        u = p[0] + p[1] * self.s
        return self.start / (p[2] + np.exp(u)) if self.free else self.transform.y(u, self.start)

    def residuals(self, p: Array) -> Array:
        return (self.values(p) - self.y) * self.root

    def sse(self, p: Array) -> float:
        residuals = self.residuals(p)
        return float(np.nan_to_num(residuals @ residuals, nan=np.inf))

    def jacobian(self, p: Array) -> Array:
        values = self.values(p)
        slope = self.transform.slope(values, self.start / p[2] if self.free else self.start)
        return (np.array([slope, slope * self.s, values * values / -self.start][: len(p)]) * self.root).T

    def solved(self) -> Array:
        found = []
        for start in self.starts():
            found.append(minimise(self.residuals, self.jacobian, start))
            # With 95% of the variation explained, this is the right valley.
            if self.sse(found[-1]) <= 0.05 * np.sum(
                (self.root * (self.y - np.average(self.y, weights=self.root**2))) ** 2
            ):
                break
        return min(found, key=self.sse)

    def starts(self) -> list[Array]:
        """The straightened fit, and a level curve. Either can lie in the wrong valley."""
        level = np.clip(self.y.mean(), 0.01 * self.start, 0.99 * self.start)
        lines = [[float(self.transform.u(level, self.start)), 0.0]]
        u = self.transform.u(self.y, self.start)
        inside = np.isfinite(u)
        if inside.any():
            line = project(self.s[inside, None], u[inside], 1, True).solution(0)
            lines.insert(0, [float(value) for value in line.expanded(np.zeros(1))])
        starts = [np.array(line + [1.0] * self.free) for line in lines]
        return [p for p in starts if self.sse(p) < 1e100] or starts[-1:]
