"""Curves that a logarithm straightens: a power, an exponential and the logistic curve."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import ClassVar

import numpy as np

from playground.core.errors import InputError
from playground.core.numbers import counted, short
from playground.data.dataset import Array
from playground.data.features import Feature
from playground.regression.equation import Equation, centre_of, curve_writer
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
from playground.regression.solvers.basis import not_unique, peak_of
from playground.regression.solvers.direct import MARGIN, fit_directly
from playground.regression.solvers.floating import PRECISE, Solution, project
from playground.regression.statistics import t95
from playground.regression.transforms import Transform, excluded

# With Y this many times the largest y, a logistic curve is all but an exponential.
_FAR = 1000


@dataclass(frozen=True, eq=False)
class Curve(Function):
    """A transform of the line u(t). Unless it is bounded, the line's constant is ln a."""

    transform: Transform
    line: Solution
    # Y for a logistic curve; otherwise 1, or −1 for a direct fit below the axis.
    factor: float
    # Where Y was fitted too, the row that ln Y adds to the line's spread.
    factor_spread: Array | None = None

    def coefficients(self) -> tuple[Decimal, Decimal]:
        a, b = self.line.expanded(np.zeros(1))
        return a if self.transform.bounded else a.exp(PRECISE).copy_sign(Decimal(self.factor)), b

    def settles(self, gradient: Array) -> bool:
        return not np.delete(gradient[:2], self.line.basis.kept).any()

    def evaluate(self, coefficients: Sequence[float], x: Array) -> Array:
        return self.transform.curve(coefficients, self.factor, x)

    def spread(self) -> Array | None:
        rows = self.line.expanded_spread(np.zeros(1))
        if rows is None:
            return None
        if not self.transform.bounded:
            # da = a·d(ln a).
            rows[0] = [PRECISE.multiply(entry, self.coefficients()[0]) for entry in rows[0]]
            return rows.astype(float)
        ceiling = np.zeros(rows.shape[1]) if self.factor_spread is None else self.factor * self.factor_spread
        return np.vstack([rows.astype(float), ceiling])

    def predict(self, x: Array) -> Array:
        u = self.line.predict(self.transform.t(x))
        if self.transform.log_x and not self.line.weights[1]:
            # x⁰ is 1 even where ln x is not finite.
            u[x[:, 0] == 0] = self.line.weights[0] * self.line.unit
        return self.transform.y(u, self.factor)

    def band(self, x: Array) -> tuple[Array, Array]:
        t = self.transform.t(x)
        if self.factor_spread is None or self.line.spread is None:
            one, other = (self.transform.y(u, self.factor) for u in self.line.band(t))
            return np.minimum(one, other), np.maximum(one, other)
        share = self.predict(x) / self.factor
        change = self.transform.slope(share, 1) * (self.line.spread.T @ self.line.basis.columns(t))
        reach = t95(self.line.freedom) * np.linalg.norm(change + np.outer(self.factor_spread, share), axis=0)
        return self.factor * (share - reach), self.factor * (share + reach)

    def written(self, probes: Array) -> Equation:
        return curve_writer(self.transform, self.line, self.factor, probes)

    def scales(self, probes: Array, height: float) -> Array:
        return np.r_[
            4 if self.transform.bounded else height / 2, np.divide(4, peak_of(self.transform.t(probes)))
        ]

    def neurons(self, probes: Array) -> Iterator[Neuron]:
        """A logistic unit has w = −b and θ = a."""
        log_x, middle = self.transform.log_x, float(centre_of(probes)[0])
        # The unit has yet to be trained, and on raw years its weight and bias could only move in lockstep.
        for centre in [0.0] if log_x else [middle] if abs(middle) > 10 * np.ptp(probes) else [0.0, middle]:
            features = [Feature("ln") if log_x else Feature(centre=centre)]
            weights = self.line.expanded(np.array([centre]))
            if self.transform.bounded:
                yield Neuron(features, [weight.copy_negate() for weight in weights], "logistic", self.factor)
            else:
                yield Neuron(features, weights, "exp", self.factor)


@dataclass
class CurveModel(Model):
    transform: ClassVar[Transform]
    letters, degree = ("a", "b"), 1
    direct: bool

    def fit(self, points: Points, quick: bool) -> Estimate:
        return self._estimate(points, None)

    def evaluate(self, values: Sequence[float], x: Array, x_names: tuple[str, ...]) -> Array:
        return self.transform.curve(values[:2], values[-1], x)

    def _estimate(self, points: Points, ceiling: float | None, curve: Curve | None = None) -> Estimate:
        transform, names = self.transform, points.names
        # A direct fit takes no logarithm of y, so only x can exclude a point.
        outside, reasons = excluded(
            transform, points.x[:, 0], None if self.direct else points.y, names, ceiling
        )
        if outside.all():
            raise InputError(f"No point can be used for this model: {' or '.join(reasons)}.")
        used = points.rows(~outside)
        x, y, sigma = used.x, used.y, used.sigma
        factor = ceiling or 1.0
        t = transform.t(x)
        if not self.direct:
            line = project(t, transform.u(y, factor), 1, True, transform.sigma(sigma, y, factor))
            curve = Curve(transform, line.solution(0), factor)
        curve = curve or Curve(transform, *fit_directly(transform, t[:, 0], y, ceiling, sigma))
        doubts = not_unique(curve.line.basis, names)
        return Estimate(
            function=curve,
            probes=probes_of(x),
            **scores(y, curve.predict(x)),
            left_out=outside,
            unique=not doubts,
            remarks=(*doubts, *(_left_out(reason, int(mask.sum())) for reason, mask in reasons.items())),
            rank=curve.line.rank,
            solution=curve.line,
            transformed_r_squared=None if self.direct else r_squared(curve.line.sse, curve.line.total),
            ceiling=ceiling,
        )


class Power(CurveModel):
    title, form, transform = "Power", r"y = a\,x^b", Transform(log_x=True)


class Exponential(CurveModel):
    title, form, transform = "Exponential", r"y = a\,e^{bx}", Transform()


@dataclass
class Logistic(CurveModel):
    title, form, transform = "Logistic curve", r"y = \frac{Y}{1 + e^{a + bx}}", Transform(bounded=True)
    ceiling: float | None = None

    def __post_init__(self) -> None:
        # Near a guessed Y the logit magnifies noise without bound, which biases the line.
        self.direct |= self.ceiling is None

    def fit(self, points: Points, quick: bool) -> Estimate:
        if self.ceiling:
            return replace(self._estimate(points, self.ceiling), ceiling_source="given")
        x, y, top = points.x[:, 0], points.y, float(points.y.max())
        if top <= 0:
            raise InputError(f"No point can be used for this model: {points.names[1]} is not above 0.")
        if y.min() == top or not ((x > x.min()) & (x < x.max())).any():
            return self._with_margin(points, MARGIN, "these points are too few or too level to fit it")
        curve = Curve(self.transform, *fit_directly(self.transform, x, y, None, points.sigma))
        if not 0 < curve.factor / top < _FAR:
            return self._with_margin(points, _FAR, "the points do not level off, so no Y fits best")
        spread = curve.factor_spread
        return replace(
            self._estimate(points, curve.factor, curve),
            remarks=(f"Y = {short(curve.factor, 6)} is fitted along with a and b.",),
            ceiling_error=None if spread is None else curve.factor * float(np.linalg.norm(spread)),
            ceiling_source="fitted",
        )

    def _with_margin(self, points: Points, margin: float, cause: str) -> Estimate:
        ceiling = min(margin * float(points.y.max()), sys.float_info.max)
        line = fit_directly(self.transform, points.x[:, 0], points.y, ceiling, points.sigma)[0]
        # Standard errors that took this Y as known would be far too small.
        found = self._estimate(points, ceiling, Curve(self.transform, replace(line, spread=None), ceiling))
        doubts = found.remarks or ("The fit is not unique: these points do not settle Y.",)
        remark = f"Y = {short(ceiling, 6)} is {margin:,} times the largest {points.names[1]}: {cause}."
        return replace(found, unique=False, remarks=(*doubts, remark), ceiling_source="margin")


def _left_out(reason: str, count: int) -> str:
    verb = "is" if count == 1 else "are"
    return f"{counted(count, 'point')} {verb} left out: {reason}, so the logarithm is undefined."
