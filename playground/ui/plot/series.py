"""Helpers for charts that grow as a run goes on."""

from math import ceil, floor, log10

import numpy as np

from playground.data.dataset import Array
from playground.experiment.frame import Span
from playground.ui.plot.mapping import round_up
from playground.ui.plot.marks import Line

# A log axis cannot show zero.
FLOOR = 1e-300


def growing(last: float, least: float = 10) -> Span:
    """From 0 to a little past `last`, in jumps, so that the axis holds still most of the time."""
    last = min(last, 1e307) if last > 0 else 1.0
    step = round_up(max(last, least, FLOOR) / 5)
    return 0.0, max(ceil(last / step) * step, least)


def decades(values: Array, most: int = 12, latest: float | None = None) -> Span:
    """A log range round the values, in half decades. A spike is cut off sooner than the `latest` value."""
    values = values[np.isfinite(values) & (values > 0)].clip(FLOOR, 1e300)
    if not len(values):
        return 0.01, 1.0
    high = ceil(2 * log10(values.max()) + 0.05) / 2
    if latest and latest > 0:
        high = min(high, floor(log10(min(latest, 1e300))) + most - 1)
    low = min(max(floor(2 * log10(values.min()) - 0.05) / 2, high - most), high - 1.5)
    return 10.0**low, 10.0**high


def trace(x: Array, y: Array, colour: str, width: float, pixels: float, alpha: float = 1.0) -> Line:
    """A noisy series, thinned to its lowest and highest value in every few pixels."""
    if len(x) > pixels / 2 and x[-1] > x[0]:
        cells = ((x - x[0]) * (pixels / 4 / (x[-1] - x[0]))).astype(np.intp)
        starts = np.flatnonzero(np.diff(cells, prepend=-1))
        low, high = np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)
        ends = np.append(starts[1:], len(x)) - 1
        x, y = np.column_stack([x[starts], x[ends]]).ravel(), np.column_stack([high, low]).ravel()
    return Line(x, y, colour, width, alpha, jagged=True)
