"""Guesses at a formula's parameters, from the sizes that the points and the formula itself imply."""

import math

import numpy as np

from playground.data.dataset import Array
from playground.data.formula.tree import Node
from playground.regression.solvers.separable import Problem, Separated

_SAME_SIZE = ("negative", "abs", "relu")
_ALIKE = ("+", "-", "min", "max", "mod")


class _Sizes:
    """Dimensional analysis: terms of a sum are alike in size, and what a function takes is about 1.

    The logarithm of a size is a row of factors, for the logarithms of the parameters, the inputs, y and e.
    """

    def __init__(self, form: Separated) -> None:
        self.names, self.count = [*form.free, *form.inputs], len(form.free)
        self.units = np.eye(len(self.names) + 2)
        self.rules = self.units[:0]
        self.require(form.tree, self.units[-2])
        factors = -np.linalg.pinv(self.rules[:, : self.count]) @ self.rules[:, self.count :]
        # For each parameter, its size from those of the inputs, y and e.
        self.of = dict(zip(form.free, factors.round(9), strict=True))

    def equate(self, one: Array, other: Array) -> None:
        """A rule that says nothing new of the parameters could only contradict the earlier ones."""
        rules = np.vstack([self.rules, one - other])
        if rules[-1, : self.count].any() and np.linalg.matrix_rank(rules[:, : self.count]) == len(rules):
            self.rules = rules

    def require(self, node: Node, size: Array) -> None:
        if node.kind in _ALIKE + _SAME_SIZE:
            for argument in node.arguments:
                self.require(argument, size)
        else:
            self.equate(self.size(node), size)

    def size(self, node: Node) -> Array:
        one, (u, v) = 0 * self.units[0], (node.arguments * 2 or (node, node))[:2]
        if not node.names:
            return self.units[-1] * math.log(abs(float(np.nan_to_num(node({})))) or 1)
        if node.kind == "name":
            return self.units[self.names.index(node.name)]
        if node.kind in _SAME_SIZE:
            return self.size(u)
        if node.kind in _ALIKE:
            left, right = self.size(u), self.size(v)
            self.equate(left, right)
            return left if u.names else right
        if node.kind in ("*", "/"):
            return self.size(u) + self.size(v) * (1 if node.kind == "*" else -1)
        if node.kind in ("sqrt", "cbrt"):
            return self.size(u) / (2 if node.kind == "sqrt" else 3)
        if node.kind == "^" and not v.names:
            return self.size(u) * float(np.nan_to_num(v({})).clip(-99, 99))
        self.require(v, one)
        return self.size(u) if node.kind == "^" and u.names else one


class Axis:
    """What the points say of one input."""

    def __init__(self, x: Array) -> None:
        self.x, self.low, self.peak = x, float(x.min()), float(abs(x).max()) or 1.0
        distinct = np.unique(x)
        self.span = float(np.ptp(x)) or self.peak
        gaps = np.sort(np.diff(distinct)) if len(distinct) > 1 else np.array([self.span])
        # Above this angular frequency, evenly spaced points see only an alias of a slower wave.
        self.fastest = math.pi / max(float(gaps[len(gaps) // 10]), self.span / 2**17)
        self.finest = min(self.span / 30, 3 / self.fastest)

    def lengths(self, rng: np.random.Generator, count: int) -> Array:
        """Mostly some part of the span; also the distance from 0, and the gap between neighbours."""
        ends = [(self.span / 40, self.span * 2), (self.finest, self.span), (self.peak / 10, self.peak * 10)]
        low, high = np.log(ends)[rng.choice(3, count, p=(0.55, 0.2, 0.25))].T
        return np.exp(rng.uniform(low, high))

    def places(self, rng: np.random.Generator, count: int, unexplained: Array) -> Array:
        """More often where much is left to explain."""
        return self.x[_drawn(rng, count, unexplained**2, 0.4)] + self.finest * rng.normal(0, 0.3, count)

    def frequencies(self, rng: np.random.Generator, count: int, unexplained: Array) -> Array:
        """Mostly the peaks of the spectrum, and their halves and doubles."""
        bins = 2 ** math.ceil(math.log2(self.fastest * self.span + 8))
        cells = np.rint((self.x - self.low) / self.span * bins).astype(np.intp)
        power = abs(np.fft.rfft(np.bincount(cells, unexplained), 8 * bins)) ** 2
        each = 2 * math.pi / (8 * self.span)
        power = power[1 : int(self.fastest / each) + 1]
        found = each * (
            1 + _drawn(rng, count, (power / power.max()) ** 3, 0.1) + rng.uniform(-0.5, 0.5, count)
        )
        found *= rng.choice([1, 0.5, 2], count, p=(0.86, 0.1, 0.04))
        return np.where(rng.random(count) < 0.15, 1 / self.lengths(rng, count), found)


def _drawn(rng: np.random.Generator, count: int, weights: Array, evenly: float) -> Array:
    shares = np.cumsum(np.nan_to_num(weights / weights.sum()) * (1 - evenly) + evenly / len(weights))
    return np.searchsorted(shares, rng.random(count) * shares[-1])


class Draws:
    """Seeded, so that the same points always give the same fit."""

    def __init__(self, problem: Problem) -> None:
        self.form, self.rng = problem.form, np.random.default_rng(0)
        self.axes = {name: Axis(problem.x[name]) for name in self.form.inputs}
        self.sizes = _Sizes(self.form).of
        self.heights = np.log([float(abs(problem.y).max()) or 1.0, float(np.ptp(problem.y)) or 1.0])
        self.periodic = {name for angle in self.form.angles for name in angle.names}

    def __call__(self, count: int, unexplained: Array) -> Array:
        """A row for each draw. `unexplained` has a value for each point."""
        return np.column_stack([self._parameter(name, count, unexplained) for name in self.form.others])

    def _parameter(self, name: str, count: int, unexplained: Array) -> Array:
        rng, (*powers, height, factor) = self.rng, self.sizes[name]
        axes = [(axis, power) for axis, power in zip(self.axes.values(), powers, strict=True) if power]
        values = np.exp(factor + height * rng.choice(self.heights, count))
        # Now and then far from the expected size, which a power such as xⁿ can upset.
        wild = np.exp(rng.normal(0, 6, count) * (rng.random(count) < 0.08))
        signs = np.where(rng.random(count) < 0.3, -1, 1)
        if not axes and name in self.periodic:
            return values * rng.uniform(-math.pi, math.pi, count)
        if height or not axes:
            values *= np.exp(rng.normal(0, 1.2, count))
        for axis, power in axes:
            lengths = axis.lengths(rng, count)
            if name in self.periodic:
                waves = 1 / axis.frequencies(rng, count, unexplained)
                lengths = np.where(rng.random(count) < 0.85, waves, lengths)
            if power == 1:
                placed = rng.random(count) < (0.15 if name in self.periodic else 0.5)
                lengths = np.where(placed, axis.places(rng, count, unexplained), lengths)
            values *= lengths**power
        return values * wild * signs
