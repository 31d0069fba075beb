"""Least squares for a formula. At every trial, the parameters that enter linearly are solved for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playground.data.dataset import Array
from playground.data.formula.calculus import ZERO, degree, derivative, nodes, substituted
from playground.data.formula.tree import Node, Program

_PERIODIC = ("sin", "cos", "tan", "cot", "sec", "csc")
_KINKED = ("abs", "min", "max", "relu", "step", "sign", "floor", "ceil", "round", "mod")
# Values worked out at once: few enough to stay in the processor's cache.
_AT_ONCE = 30_000


class Separated:
    """g = offset + Σ linearₖ·columnₖ, where the offset and the columns hold only the other parameters."""

    def __init__(self, tree: Node, inputs: Sequence[str]) -> None:
        self.tree, self.inputs = tree, tuple(inputs)
        self.free = [name for name in tree.names if name not in inputs]
        self.linear = max(self._linear(self.free), self._linear(self.free[::-1]), key=len)
        self.others = [name for name in self.free if name not in self.linear]
        self.slopes = {name: derivative(tree, name) for name in self.free}
        self.offset = substituted(tree, dict.fromkeys(self.linear, ZERO))
        self.value, self.jacobian = Program([tree]), Program(list(self.slopes.values()))
        self.columns = Program([self.offset, *(self.slopes[name] for name in self.linear)])
        self.other_slopes = Program([self.slopes[name] for name in self.others])
        unknown = [node for node in nodes(tree) if set(node.names) & set(self.free)]
        # What stands inside each sine or cosine.
        self.angles = [node.arguments[0] for node in unknown if node.kind in _PERIODIC]
        self.smooth = not any(node.kind in _KINKED for node in unknown)

    def _linear(self, names: list[str]) -> list[str]:
        found: list[str] = []
        for name in names:
            found += [name] * (degree(self.tree, [*found, name]) <= 1)
        return found


class Trials(NamedTuple):
    """One row for each trial."""

    others: Array
    linear: Array
    cost: Array

    def rows(self, chosen: Array | slice) -> "Trials":
        return Trials(*(part[chosen] for part in self))

    def best(self, count: int) -> "Trials":
        return self.rows(np.argsort(self.cost, kind="stable")[:count])


def joined(parts: Sequence[Trials]) -> Trials:
    return Trials(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Problem:
    form: Separated
    # By name.
    x: Mapping[str, Array]
    y: Array
    # What each residual is multiplied by: 1/σ, in a unit that keeps squares within range.
    weight: Array

    def thinned(self, most: int) -> "Problem":
        if len(self.y) <= most:
            return self
        # Evenly spaced rows could fall in step with an oscillation.
        rows = np.sort(np.random.default_rng(0).choice(len(self.y), most, replace=False))
        x = {name: column[rows] for name, column in self.x.items()}
        return replace(self, x=x, y=self.y[rows], weight=self.weight[rows])

    def residuals(self, p: Array) -> Array:
        """`p` has a value for each free parameter."""
        return (self.form.value(self._values(p))[0] - self.y) * self.weight

    def jacobian(self, p: Array) -> Array:
        return _finite(self._stacked(self.form.jacobian(self._values(p)), 1)[0]).T

    def _values(self, p: Array) -> dict[str, Array]:
        return {**self.x, **dict(zip(self.form.free, p, strict=True))}

    def parameters(self, trials: Trials) -> Array:
        """For each trial, a row like `p`."""
        names = self.form.others + self.form.linear
        return np.hstack([trials.others, trials.linear])[:, [names.index(name) for name in self.form.free]]

    def values_for(self, others: Array) -> dict[str, Array]:
        return {**self.x, **dict(zip(self.form.others, others.T[:, :, None], strict=True))}

    def scored(self, others: Array) -> Trials:
        step = max(_AT_ONCE // len(self.y), 1)
        return joined([self._solved(others[k : k + step])[0] for k in range(0, len(others), step)])

    def _stacked(self, columns: Sequence[Array], count: int) -> Array:
        stack = np.empty((count, len(columns), len(self.y)))
        for k, column in enumerate(columns):
            np.multiply(column, self.weight, out=stack[:, k])
        return stack

    def _solved(self, others: Array) -> tuple[Trials, Array, Array, Array]:
        """The trials, what each leaves of y, and its columns at length 1 with their products."""
        offset, *rest = self.form.columns(self.values_for(others))
        columns = self._stacked(rest, len(others))
        left = np.broadcast_to((self.y - offset) * self.weight, (len(others), len(self.y)))
        lengths, square = _normalised(columns)
        linear = _solve(square, columns @ left[:, :, None], 1e-14)
        left = left - (linear.mT @ columns)[:, 0]
        linear, cost = linear[:, :, 0] / lengths, np.vecdot(left, left)
        cost[~np.isfinite(cost + linear.sum(axis=1))] = np.inf
        return Trials(others, linear, cost), left, columns, square

    def _linearised(self, others: Array) -> tuple[Trials, Array, Array, Array]:
        """The trials and the normal equations of a step, by variable projection with Kaufman's Jacobian."""
        trials, left, columns, square = self._solved(others)
        linear = dict(zip(self.form.linear, trials.linear.T[:, :, None], strict=True))
        slopes = _finite(self._stacked(self.form.other_slopes(self.values_for(others) | linear), len(others)))
        slopes -= _solve(square, columns @ slopes.mT, 1e-14).mT @ columns
        lengths, square = _normalised(slopes)
        return trials, square, slopes @ left[:, :, None], lengths

    def descended(self, others: Array, steps: int, damping: float = 1e-2) -> Trials:
        """Levenberg–Marquardt from every row at once."""
        trials, *system = self._linearised(others.copy())
        dampings, moving = np.full(len(others), damping), np.flatnonzero(np.isfinite(trials.cost))
        for _ in range(steps):
            square, pull, lengths = (part[moving] for part in system)
            step = _solve(square, pull, dampings[moving, None, None])[:, :, 0]
            worthwhile = np.vecdot(step, pull[:, :, 0]) > 1e-12 * trials.cost[moving]
            moving, step = moving[worthwhile], (step / lengths)[worthwhile]
            if not len(moving):
                break
            tried, *its_system = self._linearised(trials.others[moving] + step)
            better = tried.cost < trials.cost[moving]
            for old, new in zip((*trials, *system), (*tried, *its_system), strict=True):
                old[moving[better]] = new[better]
            dampings[moving] = np.maximum(dampings[moving] * np.where(better, 0.15, 12), 1e-14)
        return trials


def _finite(values: Array) -> Array:
    """Where a slope is 0·∞, as that of xᵇ is at 0, the curve does not move."""
    values[~np.isfinite(values)] = 0
    return values


def _normalised(columns: Array) -> tuple[Array, Array]:
    """Bring the columns to length 1, in place. Gives their lengths, and the matrix of their products."""
    lengths = np.sqrt(np.vecdot(columns, columns))
    lengths[lengths == 0] = np.inf
    columns /= lengths[:, :, None]
    return lengths, _finite(columns @ columns.mT)


def _solve(square: Array, right: Array, damping: Array | float) -> Array:
    if square.shape[1] == 1:
        return right / (square + damping)
    return np.linalg.solve(square + damping * np.eye(square.shape[1]), right)
