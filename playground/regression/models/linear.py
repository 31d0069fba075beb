"""Models that are linear in their coefficients: a line, a polynomial and a plane."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from playground.core.errors import InputError
from playground.core.numbers import subscript
from playground.data.dataset import Array
from playground.data.features import Feature
from playground.regression.equation import Equation, centre_of, linear_writer
from playground.regression.models.base import (
    Estimate,
    Function,
    Model,
    Neuron,
    Points,
    probes_of,
    r_squared,
    scores,
)
from playground.regression.solvers.basis import NewtonBasis, not_unique, peak_of
from playground.regression.solvers.exact import Exact, exact_sums, solve_exactly, to_float
from playground.regression.solvers.floating import Solution, project


@dataclass
class LinearModel(Model):
    intercept: bool
    ridge: float
    direct = False

    @property
    def leaves_one_out(self) -> bool:
        return not self.ridge

    def fit(self, points: Points, quick: bool) -> Estimate:
        x, y, degree, intercept, ridge = points.x, points.y, self.degree, self.intercept, self.ridge
        if degree == 0 and not intercept:
            raise InputError("A polynomial of degree 0 with no intercept has nothing to fit.")
        projection = project(x, y, degree, intercept, points.sigma)
        basis, unit = projection.basis, projection.unit
        sums = None if quick or points.sigma is not None else exact_sums(x, y, degree)
        terms = [k + (not intercept) for k in (range(basis.size) if ridge else basis.kept)]
        exact = solve_exactly(sums, terms, intercept, ridge) if sums else None
        solution = projection.solution(ridge, float(exact.sse / Fraction(unit) ** 2) if exact else None)
        if exact:
            sse, explained = to_float(exact.sse), float(1 - exact.sse / exact.total) if exact.total else None
        else:
            sse, explained = solution.sse * unit * unit, r_squared(solution.sse, solution.total)
        figures: dict[str, Any] = {
            "sse": sse,
            "r_squared": explained,
            "rmse": math.sqrt(solution.sse / len(y)) * unit,
        }
        if points.sigma is not None:
            figures = scores(y, solution.predict(x), intercept)
        # Ridge prefers one among equally good fits.
        doubts = () if ridge else not_unique(basis, points.names)
        nodes = basis.nodes[not intercept :] if isinstance(basis, NewtonBasis) else ()
        return Estimate(
            function=LinearFunction(self, x.shape[1], solution, exact),
            probes=np.r_[probes_of(x), np.reshape(nodes, (-1, x.shape[1]))],
            **figures,
            rank=solution.rank,
            left_out=np.zeros(len(y), bool),
            unique=not doubts,
            remarks=doubts,
            solution=solution,
            exact=exact,
        )

    def evaluate(self, values: Sequence[float], x: Array, x_names: tuple[str, ...] = ()) -> Array:
        values = [0.0] * (not self.intercept) + list(values)
        return values[0] + x @ values[1:] if self.degree is None else np.polyval(values[::-1], x[:, 0])


class Line(LinearModel):
    title, form, letters = "Linear", "y = a + bx", ("a", "b")
    degree = 1


@dataclass
class Polynomial(LinearModel):
    title, form = "Polynomial", r"y = a_0 + a_1 x + \dots + a_m x^m"
    degree: int = 3

    def labels(self, inputs: Sequence[str]) -> list[str]:
        return [f"a{subscript(k)}" for k in range(self.degree + 1)]

    def phrase(self) -> str:
        return f"degree {self.degree}"


class Multilinear(LinearModel):
    title, form = "Multilinear", r"y = a_0 + a_1 x_1 + \dots + a_m x_m"
    many_inputs = True

    def labels(self, inputs: Sequence[str]) -> list[str]:
        return ["constant", *inputs]


@dataclass(frozen=True, eq=False)
class LinearFunction(Function):
    """The constant comes first among the coefficients, and is absent with no intercept."""

    model: LinearModel
    inputs: int
    solution: Solution
    exact: Exact | None

    def coefficients(self) -> Sequence[Fraction | Decimal]:
        values = self.exact.coefficients if self.exact else self.solution.expanded(np.zeros(self.inputs))
        return values[not self.model.intercept :]

    def settles(self, gradient: Array) -> bool:
        return bool(self.model.ridge) or not np.delete(gradient, self.solution.basis.kept).any()

    def evaluate(self, coefficients: Sequence[float], x: Array) -> Array:
        return self.model.evaluate(coefficients, x)

    def spread(self) -> Array | None:
        rows = self.solution.expanded_spread(np.zeros(self.inputs))
        return None if rows is None else rows[not self.model.intercept :].astype(float)

    def predict(self, x: Array) -> Array:
        return self.solution.predict(x)

    def band(self, x: Array) -> tuple[Array, Array]:
        return self.solution.band(x)

    def written(self, probes: Array) -> Equation:
        return linear_writer(self.solution, self.exact.coefficients if self.exact else None, probes)

    def scales(self, probes: Array, height: float) -> Array:
        if self.model.degree is None:
            sizes = np.r_[1, abs(probes).max(axis=0)]
        else:
            sizes = peak_of(probes) ** np.arange(self.model.degree + 1.0)
        return height / sizes[not self.model.intercept :]

    def neurons(self, probes: Array) -> Iterator[Neuron]:
        """On the plain features and then, should they lose digits, on those about a centre."""
        # A polynomial of degree 0 still has its input, with weight 0.
        powers, spare = range(1, (self.model.degree or 1) + 1), [Decimal(0)] * (self.model.degree == 0)
        for centre in (np.zeros(self.inputs), centre_of(probes)):
            features = [
                Feature(i=i, power=k, centre=c) for i, c in enumerate(centre.tolist()) for k in powers
            ]
            yield Neuron(features, self.solution.expanded(centre) + spare)
