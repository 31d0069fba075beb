"""Levenberg–Marquardt: the normal equations of a linearised model, damped until a step helps."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.data.dataset import Array, Dataset
from playground.network.settings import NetworkSettings

# The largest problems whose iteration still takes about a tenth of a second.
MOST_PARAMETERS = 1_500
MOST_JACOBIAN_ENTRIES = 4_000_000


class Iterate(NamedTuple):
    p: Array
    cost: float
    damping: float


class NormalEquations:
    """(JᵀJ + diag(ridge) + λ·diag(caution))·h = −g, through whichever of JᵀJ and JJᵀ is smaller."""

    def __init__(
        self, jacobian: Array, gradient: Array, ridge: Array | float = 0.0, caution: Array | float = 1.0
    ) -> None:
        self.jacobian, self.gradient, self.ridge, self.caution = jacobian, gradient, ridge, caution
        rows, columns = jacobian.shape
        self.square = jacobian.T.dot(jacobian) if 4 * rows >= 3 * columns else None

    def solve(self, damping: float) -> Array:
        diagonal = self.ridge + damping * self.caution
        if self.square is not None:
            return -_solve(self.square.copy(), diagonal, self.gradient)
        # Woodbury's identity.
        scaled = self.jacobian / diagonal
        inner = _solve(scaled.dot(self.jacobian.T), 1.0, scaled.dot(self.gradient))
        return inner.dot(scaled) - self.gradient / diagonal


def _solve(matrix: Array, diagonal: Array | float, right: Array) -> Array:
    matrix.ravel()[:: len(matrix) + 1] += diagonal
    try:
        return np.linalg.solve(matrix, right)
    except np.linalg.LinAlgError:
        # No cost accepts this step, so the damping rises.
        return np.full_like(right, np.nan)


def damped_step(equations: NormalEquations, cost: Callable[[Array], float], at: Iterate) -> Iterate | None:
    """The first step that lowers the cost as the damping rises, or None at a minimum."""
    damping, growth = at.damping, 2.0
    for _ in range(16):
        h = equations.solve(damping)
        promised = 0.5 * float(damping * h.dot(equations.caution * h) - h.dot(equations.gradient))
        if 0 <= promised <= 1e-16 * at.cost:
            break
        p = at.p + h
        reached = cost(p)
        if reached < at.cost and promised > 0:
            # Trust the linear model more, the better it kept its promise (Nielsen's rule).
            gain = min((at.cost - reached) / promised, 1.0)
            return Iterate(p, reached, max(damping * max(1 / 3, 1 - (2 * gain - 1) ** 3), 1e-15))
        damping *= growth
        growth *= 2
    return None


def minimise(
    residuals: Callable[[Array], Array],
    jacobian: Callable[[Array], Array],
    p0: Array,
    damping: float = 1e-3,
    steps: int = 500,
) -> Array:
    """The p near p0 with the least Σ residuals(p)². `jacobian(p)` has one row per residual."""
    with np.errstate(all="ignore"):
        p = np.array(p0, float)
        # Residuals and columns are brought to size 1, so that their units do not matter.
        size = float(np.abs(residuals(p)).max(initial=0.0))
        if not 0 < size < np.inf:
            return p

        def linearised(p: Array) -> tuple[NormalEquations, Array]:
            columns = np.array(jacobian(p).T, float, order="C")
            largest = np.abs(columns).max(axis=1)
            largest[largest == 0] = 1.0
            columns /= largest[:, None]
            return NormalEquations(columns.T, columns.dot(residuals(p) / size)), size / largest

        def cost(p: Array) -> float:
            r = residuals(p) / size
            return 0.5 * float(r.dot(r))

        at = Iterate(p, cost(p), damping)
        for _ in range(steps):
            equations, unit = linearised(p)
            origin = at._replace(p=np.zeros_like(p))
            step = damped_step(equations, lambda h: cost(p + h * unit), origin)  # noqa: B023
            if step is None:
                break
            p, at = p + step.p * unit, step

        # The cost is flat to rounding while p has half its digits; the gradient gives the rest.
        h = equations.solve(1e-15)
        for _ in range(min(steps, 50)):
            nearer = p + h * unit
            if (np.abs(nearer - p) < 8e-15 * np.abs(p)).all():
                break
            equations, unit = linearised(nearer)
            following = equations.solve(1e-15)
            if not (following.dot(following) < h.dot(h) and cost(nearer) <= at.cost * (1 + 1e-9) + 1e-28):
                break
            p, h = nearer, following
        return p


def lm_refusal(settings: NetworkSettings, data: Dataset) -> str | None:
    """Why Levenberg–Marquardt cannot train this network on these points, if it cannot."""
    parameters = settings.parameters(data)
    if parameters > MOST_PARAMETERS:
        return (
            f"Levenberg–Marquardt solves one equation per weight: this network has {parameters:,} "
            f"and the limit is {MOST_PARAMETERS:,}. Use Adam, or fewer units."
        )
    most = MOST_JACOBIAN_ENTRIES // (parameters * (data.outputs - bool(data.classes) or 1))
    if data.training_count > most:
        return (
            f"Levenberg–Marquardt uses every point in each step: there are {data.training_count:,} "
            f"and the limit for this network is {most:,}. Use Adam, or fewer points."
        )
    return None
