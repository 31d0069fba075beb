"""From the data's units to pixels. Done in NumPy, since Qt's transforms fail on extreme ranges."""

from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from playground.core.numbers import fixed, rounded, scientific
from playground.data.dataset import Array
from playground.data.frame import Frame, Span, positive

# Qt draws nothing, or very slowly, far outside a widget.
_FAR = 20.0
# The share of a log axis that is set aside for 0.
FOOT = 0.16


class Axis(NamedTuple):
    """`span` is shown from pixel `start` to pixel `end`."""

    span: Span
    start: float
    end: float
    log: bool = False
    # Whether a log axis has a row of its own for 0, below its span.
    zero: bool = False

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def _ends(self) -> Span:
        if not self.log:
            return self.span
        low, high = map(log10, self.span)
        return low - self.zero * (high - low) * FOOT / (1 - FOOT), high

    def share(self, values: ArrayLike) -> Array:
        low, high = self._ends
        with np.errstate(all="ignore"):
            places = np.log10(np.maximum(values, 1e-308)) if self.log else np.asarray(values, float)
            shares = np.minimum(np.maximum((places - low) / (high - low), -_FAR), _FAR)
        return np.where(np.equal(values, 0), 0.3 * FOOT, shares) if self.zero else shares

    def pixels(self, values: ArrayLike) -> Array:
        return self.start + self.share(values) * (self.end - self.start)

    def value(self, pixel: float) -> float:
        return float(self.values(pixel))

    def values(self, pixels: ArrayLike) -> Array:
        low, high = self._ends
        share = ((np.asarray(pixels, float) - self.start) / (self.end - self.start)).clip(-1, 2)
        values = low + share * (high - low)
        return 10.0 ** values.clip(-307, 307) if self.log else values

    def step(self, gap: float) -> float:
        """A round distance between ticks that are about `gap` pixels apart."""
        low, high = self._ends
        return round_up((high - low) / max(self.length / gap, 2.2))

    def tidy(self, pixel: float, snap: bool = False) -> float:
        """The value there as a short decimal: on the grid when snapping, else as fine as a pixel."""
        value = self.value(pixel)
        step = self.step(22 if snap else 0.5)
        if self.log:
            step = round_up(value * min(step, 0.1))
        step = step if snap else 10.0 ** floor(log10(step))
        return rounded(round(value / step) * step + 0.0, 15)

    def ticks(self, gap: float, whole: bool = False) -> list[tuple[float, str]]:
        low, high = self._ends
        step = max(self.step(gap), 1.0) if whole or self.log else self.step(gap)
        values = [k * step for k in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]
        if self.log and not (whole or self.zero):
            if high - low < 1:
                even = self._replace(log=False)
                # It takes two to give a scale.
                return wide if len(wide := even.ticks(1.4 * gap)) > 1 else even.ticks(gap / 2)
            if self.length / (high - low) > 3 * gap or high - low < 2:
                units = [10.0**power for power in range(floor(low), ceil(high) + 1)]
                steps = [(unit * k, unit) for unit in units for k in (1, 2, 5)]
                return [(v, _tick(v, unit)) for v, unit in steps if low - 1e-9 <= log10(v) <= high + 1e-9]
        if self.log:
            powers = [10.0**power for power in values if power >= log10(self.span[0]) - 1e-9]
            return [(value, _tick(value, value)) for value in [0.0] * self.zero + powers]
        return [(value, _tick(value, step)) for value in values]


def axis_of(frame: Frame, name: str, start: float, end: float) -> Axis:
    """A canvas's "x" or "y", between two pixels."""
    span, log = (frame.x, frame.x_log) if name == "x" else (frame.y, frame.y_log)
    return Axis(positive(span) if log else span, start, end, log)


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 and so on."""
    unit = 10.0 ** floor(log10(value))
    return next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= value * (1 - 1e-12))


def _tick(value: float, step: float) -> str:
    if value == 0:
        return "0"
    if step >= 1e-4 and abs(value) < 1e6:
        return fixed(value, max(-floor(log10(step)), 0))
    return scientific(value, max(floor(log10(abs(value))) - floor(log10(step)), 0))
