"""F(a, b) for a two-parameter model, and gradient descent on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.data.scaling import Scaling
from playground.network.explain.race import steps
from playground.regression.explain.derivation import linear_points
from playground.regression.fit import Fit
from playground.regression.solvers.floating import project
from playground.regression.transforms import Transform


class DescentStep(NamedTuple):
    # On the landscape's own axes.
    a: float
    b: float
    # E/N = F/2N.
    loss: float


@dataclass(frozen=True)
class Landscape:
    """F for the line a + b·(x − centre), through the straightened points if the model has a transform."""

    # With uncertainties, F is χ², the count is the sum of the weights, and means are weighted.
    count: float
    centre: float
    # The mean of x − centre, and the standard deviation of x.
    mean: float
    deviation: float
    optimum: tuple[float, float]
    least: float
    transform: Transform | None

    @property
    def floor(self) -> float:
        """The least-squares loss, below which descent cannot go."""
        return self.least / (2 * self.count)

    @property
    def critical_rate(self) -> float:
        """Descent converges below this rate and diverges above: 2 over the greatest curvature."""
        square = self.mean * self.mean + self.deviation * self.deviation
        return 4 / (1 + square + math.hypot(1 - square, 2 * self.mean))

    def sse(self, a: Array | float, b: Array | float) -> Array:
        """F, for arrays that broadcast. Taken from its minimum, it needs no pass over the points."""
        with np.errstate(all="ignore"):
            da, db = np.subtract(a, self.optimum[0]), np.subtract(b, self.optimum[1])
            return self.least + self.count * ((da + self.mean * db) ** 2 + (self.deviation * db) ** 2)

    def grid(self, a: Array, b: Array) -> Array:
        """F with a row for each b and a column for each a."""
        return self.sse(a[None, :], b[:, None])

    def window(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """Ranges of a and b that hold the contour of a clearly poor fit."""
        a, b = self.optimum
        reach = 2 * math.hypot(b * self.deviation, math.sqrt(self.least / self.count)) or abs(a) or 1.0
        across = reach / (self.deviation or 1.0)
        along = math.hypot(reach, self.mean * across)
        return (a - along, a + along), (b - across, b + across)

    def slope(self, places: Array) -> tuple[Array, Array]:
        """E/N and its gradient at each row (a, b). On so few numbers, plain floats are the quicker."""
        rows = []
        for a, b in places.tolist():
            db = b - self.optimum[1]
            mean_error, tilt = a - self.optimum[0] + self.mean * db, self.deviation * db
            loss = self.floor + (mean_error * mean_error + tilt * tilt) / 2
            rows.append((loss, mean_error, self.mean * mean_error + tilt * self.deviation))
        table = np.array(rows)
        return table[:, 0], table[:, 1:]

    def descend(self, a: float, b: float, rate: float) -> Iterator[DescentStep]:
        """Full-batch gradient descent on E/N from (a, b). It ends only if the loss stops being finite."""
        path = (DescentStep(*now[0]) for now in steps(self.slope, (a, b), rate, ["sgd"]))
        return takewhile(lambda step: math.isfinite(step.loss), path)

    def coefficients(self, a: float, b: float) -> tuple[float, float]:
        """A place on the landscape as the model's (a, b), in the user's units."""
        a -= b * self.centre
        with np.errstate(over="ignore"):
            return float(np.exp(a)) if self.transform and not self.transform.bounded else a, b

    def place(self, a: float, b: float) -> tuple[float, float]:
        """Where the model's (a, b) lies on the landscape."""
        with np.errstate(all="ignore"):
            a = float(np.log(a)) if self.transform and not self.transform.bounded else a
        return a + b * self.centre, b

    def line(self, a: float, b: float, x: Array, ceiling: float | None = None) -> Array:
        """The model's curve at a place on the landscape, for a flat array of x."""
        with np.errstate(all="ignore"):
            if self.transform is None:
                return a + b * (x - self.centre)
            return self.transform.y(a + b * (self.transform.t(x) - self.centre), ceiling or 1.0)


@np.errstate(all="ignore")
def landscape(fit: Fit, data: Dataset, centred: bool = False) -> Landscape:
    """Plain least squares on the points that the fit was made from, whatever its ridge or `direct`."""
    if len(fit.coefficients) != 2 or fit.uncentred or fit.solution is None:
        raise InputError(
            "The map of F needs a line or straightened curve, with two parameters: an intercept and a slope."
        )
    x, y, sigma = linear_points(fit, data)
    if not len(y):
        raise InputError("No point can be straightened, so there is no map of F.")
    scaling, line = Scaling.standard(x), project(x, y, 1, True, sigma).solution(0)
    mean, deviation, count, unit = float(scaling.shift[0]), float(scaling.scale[0]), float(len(y)), line.unit
    if sigma is not None:
        weights, z = (sigma.min() / sigma) ** 2, (x[:, 0] - mean) / deviation
        middle = float(np.average(z, weights=weights))
        mean += deviation * middle
        deviation *= math.sqrt(np.average((z - middle) ** 2, weights=weights))
        count = float(np.sum(sigma**-2.0))
        # The solver's weights have a mean of 1.
        unit *= math.sqrt(count / len(y))
    deviation *= len(line.basis.kept) == 2
    centre = mean if centred else 0.0
    a, b = (float(value) for value in line.expanded(np.array([centre])))
    least = line.sse * unit * unit
    land = Landscape(count, centre, mean - centre, deviation, (a, b), least, fit.model.transform)
    if (
        not count
        or not np.isfinite(
            [*np.ravel(land.window()), least, count, deviation * deviation + mean * mean]
        ).all()
    ):
        raise InputError("These values are too large for a map of F.")
    return land
