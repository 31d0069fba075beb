"""A fit made by hand: the same model, with coefficients that the user chooses."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.core.numbers import rounded
from playground.data.arrays import from_arrays
from playground.data.dataset import Array, Dataset
from playground.regression.fit import Fit
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.regression.solvers.basis import peak_of


@np.errstate(all="ignore")
def spans(fit: Fit) -> list[tuple[float, float]]:
    """For each of a formula's parameters, round ends between which the curve moves visibly but not wildly."""
    x, y = fit.points.x, fit.points.y
    scales = fit.function.scales(x[:: len(x) // 2000 + 1], float(np.ptp(y)) or peak_of(y) or 1.0)
    found = []
    for (_, value, error), scale in zip(fit.terms, np.broadcast_to(scales, len(fit.terms)), strict=True):
        doubt, scale = 4 * (error or 0), float(scale) if 0 < scale < 1e300 else abs(value) or 1.0
        size = min(max(1.6 * abs(value), doubt, 1e-300), 1e300)
        # The ends must differ as floats, even if the value is held far beyond the size of the data.
        near = rounded(max(3 * scale, 1e-13 * abs(value)), 1)
        if near < abs(value) / 2:
            # As with a peak's position, 0 is far out of sight.
            middle = round(value / near * 10) * near / 10
            found.append((middle - near, middle + near))
        else:
            weak = size < scale / 4
            reach = rounded(scale / 2 if weak else 1.25 * size, 1)
            both = weak or abs(value) <= doubt
            found.append((-reach * (both or value < 0), reach * (both or value > 0)))
    return found


@dataclass(frozen=True)
class ManualFit:
    fit: Fit
    coefficients: tuple[float, ...]

    @classmethod
    def of(cls, fit: Fit, coefficients: Sequence[float]) -> "ManualFit":
        """With the wrong number of coefficients, a level line."""
        size = len(fit.coefficients)
        held = dict(fit.settings.fix)
        if len(coefficients) == size:
            return cls(fit, tuple(map(held.get, fit.parameters, coefficients)))
        if fit.function.names():
            # A formula need not have a level line, so it starts well off its best instead.
            starts = (
                rounded(0.7 * value, 1) if low <= 0 <= high else rounded(0.6 * low + 0.4 * high, 14)
                for value, (low, high) in zip(fit.coefficients, spans(fit), strict=True)
            )
            return cls(fit, tuple(map(held.get, fit.parameters, starts)))
        values = np.nan_to_num(fit.predict(fit.probes))
        level = 0.0 if fit.uncentred or fit.ceiling else rounded((values / len(values)).sum(), 2)
        return cls(fit, (level, *[0.0] * (size - 1)))

    def predict(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.fit.function.evaluate(self.coefficients, x)

    def sse(self, data: Dataset) -> float:
        """F on the points that the fit used."""
        used, points = ~self.fit.left_out, data.training
        with np.errstate(all="ignore"):
            errors = self.predict(points.x[used]) - points.y[used, self.fit.target]
            return float(errors @ errors)

    @property
    @np.errstate(all="ignore")
    def chi_squared(self) -> float | None:
        x, y, _, sigma, *_ = self.fit.points
        return None if sigma is None else float(np.sum(((self.predict(x) - y) / sigma) ** 2))

    def reaches(self) -> list[float]:
        """For each coefficient, a size that takes the curve well past the points, and past the best fit."""
        fit = self.fit
        with np.errstate(all="ignore"):
            sizes = fit.function.scales(fit.probes, peak_of(fit.predict(fit.probes)) or 1.0)
            sizes = np.fmax(np.nan_to_num(sizes, posinf=1), 1.5 * np.abs(fit.coefficients))
        return sizes.clip(1e-300, 1e300).tolist()

    def knots(self, low: float, high: float) -> Array:
        """One x for each coefficient, closer together towards the ends, where a polynomial swings most."""
        transform = self.fit.model.transform
        if transform and transform.log_x:
            low = max(low, 0.0)
        count = len(self.coefficients) + self.fit.uncentred - len(self.fit.settings.fix)
        shares = (1 - np.cos(np.pi * (np.arange(count) + 0.5) / count)) / 2
        x = low + (high - low) * (0.04 + 0.92 * shares)
        # With no intercept, the origin is a knot already.
        return np.delete(x, abs(x).argmin()) if self.fit.uncentred else x

    def through(self, x: Array, y: Array) -> "ManualFit":
        """The model's curve through one place per coefficient; this one if there is no such curve."""
        fit = self.fit
        plain = RegressionSettings(model=fit.settings.model, **vars(fit.model))
        settings = replace(plain, ridge=0.0, direct=False, ceiling=fit.ceiling)
        try:
            places = dataclasses.replace(from_arrays(x, y)[0], x_names=fit.x_names)
            last = dict(zip(fit.parameters, self.coefficients, strict=True))
            found = solve(places, settings, quick=True, last=last)
        except InputError:
            return self
        sound = found.unique and (np.abs(found.coefficients) < 1e308).all()
        return ManualFit(self.fit, found.coefficients) if sound else self
