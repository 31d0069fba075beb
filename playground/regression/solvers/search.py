"""The best fit of a formula, with no starting values: score many draws, descend from the best, and repeat."""

import math
from collections.abc import Mapping
from itertools import combinations

import numpy as np

from playground.data.dataset import Array
from playground.data.formula.calculus import derivative
from playground.network.training.levenberg import minimise
from playground.regression.solvers.draws import Draws
from playground.regression.solvers.separable import Problem, Trials, joined
from playground.regression.statistics import is_patterned

# The search looks at this many points, and at more if its answer leaves a pattern.
_FEW, _MORE = 200, 1500
_DESCENTS, _ROUNDS = 24, 24


def linear_solution(problem: Problem) -> Array:
    """Of the normal equations, by way of the SVD, which keeps twice their digits."""
    p = np.zeros(len(problem.form.free))
    jacobian = problem.jacobian(p)
    sizes = abs(jacobian).max(axis=0, initial=1e-300)
    # The second round repairs the first's rounding.
    for _ in range(2):
        p -= np.linalg.lstsq(jacobian / sizes, problem.residuals(p), rcond=1e-14)[0] / sizes
    return p


def followed(problem: Problem, last: Mapping[str, float]) -> Array | None:
    """The minimum nearest to an earlier answer, or None if the formula is undefined there."""
    start = np.array([[last[name] for name in problem.form.others]])
    found = problem.thinned(_MORE).descended(start, 25, 1e-4)
    return _polished(problem, found, 8)


def searched(problem: Problem, hints: Mapping[str, float], last: Mapping[str, float]) -> Array | None:
    """Among equally good answers, that nearest to `last` or the hints. None if no draw is defined."""
    search = _Search(problem, hints, {**hints, **last})
    few, more = problem.thinned(_FEW), problem.thinned(_MORE)
    found = search.run(few, None)
    if more is not few:
        found = more.descended(found.others[:4], 30, 1e-4).best(4)
        if search.is_doubtful(found):
            found = search.run(more, found)
    found = joined([more.descended(found.others[:3], 300, 1e-6), found]).best(_DESCENTS)
    return _polished(problem, search.plainest(more, found), 60)


def _polished(problem: Problem, found: Trials, steps: int) -> Array | None:
    p = problem.parameters(found)[0]
    if not np.isfinite(found.cost[0] + problem.residuals(p).sum()):
        return None
    return minimise(problem.residuals, problem.jacobian, p, 1e-9, steps)


class _Search:
    def __init__(self, problem: Problem, hints: Mapping[str, float], near: Mapping[str, float]) -> None:
        self.problem, self.form, self.draws = problem, problem.form, Draws(problem)
        self.near = np.array([near.get(name, np.nan) for name in self.form.free])
        self.start = np.array([near.get(name, np.nan) for name in self.form.others])
        self.hinted = not hints.keys().isdisjoint(self.draws.periodic)
        self.order = np.argsort(problem.x[self.form.inputs[0]], kind="stable")

    def run(self, problem: Problem, found: Trials | None) -> Trials:
        """Rounds go on until several in a row find nothing better. The best trial comes first."""
        rng, size, calm = self.draws.rng, len(self.form.others), 0
        count = min(250 * size, 1000) // (1 if found is None else 3)
        for _ in range(_ROUNDS):
            others = self.draws(count, self._unexplained(found))
            if found is None:
                others[::2] = np.where(np.isnan(self.start), others[::2], self.start)
            elif size > 1:
                # Most of a good answer may be right, with one peak or one wave astray.
                kept = rng.random(others.shape) < rng.choice([0, 0.5, 0.75], (count, 1))
                kept[np.arange(count), rng.integers(size, size=count)] = False
                others = np.where(kept, found.others[0], others)
            scored = self._allowed(problem.scored(others)).best(count)
            # The very best draws tend to share a valley, so some are taken from further down.
            ranks = np.r_[: _DESCENTS // 2, np.geomspace(_DESCENTS // 2, count / 2, _DESCENTS // 2)]
            starts = np.vstack([scored.others[ranks.astype(int)], others[:1]])
            tried = self._allowed(problem.descended(starts, 8 + size)).best(_DESCENTS)
            tried = joined([self._allowed(problem.descended(tried.others[:4], 30, 1e-4)), tried])
            gained = found is None or tried.cost.min() < found.cost[0] * (1 - 1e-4) - self._rounding(problem)
            found = joined([tried, *([] if found is None else [found])]).best(_DESCENTS)
            calm = 0 if gained else calm + 1
            if calm >= (size + 1 if self.is_doubtful(found) else size - 1):
                break
        assert found is not None
        return found

    def _rounding(self, problem: Problem) -> float:
        return 1e-22 * float(np.sum((problem.y * problem.weight) ** 2))

    def _unexplained(self, found: Trials | None) -> Array:
        problem = self.problem
        if found is not None and np.isfinite(found.cost[0]):
            return np.nan_to_num(
                problem.residuals(problem.parameters(found.rows(slice(1)))[0]), posinf=0, neginf=0
            )
        y = problem.y / (abs(problem.y).max() or 1.0)
        if not self.form.angles:
            return y - np.median(y)
        # A trend would drown the waves in the spectrum.
        axis = self.draws.axes[self.form.inputs[0]]
        powers = np.vander((axis.x - axis.low) / axis.span, 3)
        return y - powers @ np.linalg.lstsq(powers, y)[0]

    def is_doubtful(self, found: Trials) -> bool:
        """Whether the best trial leaves a pattern or much of the variation, so that a better may exist."""
        problem, left = self.problem, self._unexplained(found)
        if not np.isfinite(found.cost[0]):
            return True
        poor = left @ left > 0.2 * np.sum(((problem.y - problem.y.mean()) * problem.weight) ** 2)
        return bool(left @ left > self._rounding(problem) and (poor or is_patterned(left[self.order], 1.0)))

    def _speeds(self, others: Array) -> Array:
        """For each trial, its highest frequency as a share of the highest that the points can show."""
        speeds = np.zeros(len(others))
        for name, axis in self.draws.axes.items():
            ends = {each: np.full(2, other.low) for each, other in self.draws.axes.items()}
            ends[name] = axis.low + np.array([0, axis.span])
            for angle in self.form.angles:
                turned = np.broadcast_to(angle(self.problem.values_for(others) | ends), (len(others), 2))
                speeds = np.fmax(speeds, abs(turned[:, 1] - turned[:, 0]) / axis.span / axis.fastest)
        return speeds

    def _allowed(self, trials: Trials) -> Trials:
        if self.form.angles and not self.hinted:
            trials.cost[self._speeds(trials.others) > 1.001] = np.inf
        return trials

    def plainest(self, problem: Problem, found: Trials) -> Trials:
        """Of answers with the same curve: slow waves, positive values, small phases, rising order."""
        limit = found.cost[0] * (1 + 1e-9) + self._rounding(problem)
        if not np.isfinite(limit):
            return found
        equal = found.rows(found.cost <= limit)
        for _ in range(2 * len(self.form.others) + 2):
            best = self._first(equal)
            variants = problem.scored(self._variants(best.others[0]))
            equal = joined([best, variants.rows(variants.cost <= limit)])
            if (self._first(equal).others == best.others).all():
                break
        return best

    def _half_turns(self, others: Array) -> dict[int, float]:
        """For each parameter that is a phase, the change that adds π to its angle."""
        values, turns = self.problem.thinned(_FEW).values_for(others[None]), {}
        for angle in self.form.angles:
            for k, name in enumerate(self.form.others):
                slope = derivative(angle, name)
                if name in angle.names and set(slope.names).isdisjoint([name, *self.form.inputs]):
                    turns[k] = math.pi / abs(slope(values).ravel()[0])
        return turns

    def _variants(self, others: Array) -> Array:
        """With signs changed, phases turned, or parameters swapped."""
        size, unit = len(others), np.eye(len(others))
        pairs = list(combinations(range(size), 2))
        flips = np.array([0 * unit[0], *unit, *(unit[i] + unit[j] for i, j in pairs)])
        rows = [others * (1 - 2 * flips)]
        for k, half in self._half_turns(others).items():
            for turn in (0, half):
                rows.append(rows[0].copy())
                centre = np.nan_to_num(self.start[k])
                rows[-1][:, k] = (rows[-1][:, k] + turn - centre + half) % (2 * half) - half + centre
        # Like terms have their parameters in the same order, so a term is swapped as one run.
        for i, j in pairs:
            for run in range(1, min(j - i, size - j) + 1):
                swapped = others.copy()
                swapped[i : i + run], swapped[j : j + run] = others[j : j + run], others[i : i + run]
                rows.append(swapped[None])
        return np.vstack(rows)

    def _first(self, equal: Trials) -> Trials:
        p = self.problem.parameters(equal)
        phases = [self.form.others[k] for k in self._half_turns(equal.others[0])]
        signed = [name not in phases for name in self.form.free]
        distance = np.nansum(abs(p - self.near) / (abs(p) + abs(self.near)), axis=1)
        speeds = np.log(self._speeds(equal.others) + 1e-300)
        sizes = np.log(abs(equal.others) + 1e-300).round(3)
        # A sign is better carried by an amplitude than by a width or a rate.
        negatives = (p < 0) @ (np.array(signed) * np.where(np.isin(self.form.free, self.form.others), 1.1, 1))
        keys = (distance.round(3), (speeds - speeds.min()).round(3), negatives, *sizes.T)
        return equal.rows(np.lexsort(keys[::-1])[:1])
