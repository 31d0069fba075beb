"""Helpers for charts that grow as a run goes on."""

from math import ceil, floor, log10

import numpy as np

from playground.data.dataset import Array
from playground.data.frame import Span
from playground.scene.mapping import round_up
from playground.scene.marks import Line

# A log axis cannot show zero.
FLOOR = 1e-300


def growing(last: float, least: float = 10) -> Span:
    """From 0 to a little past `last`, in jumps, so that the axis holds still most of the time."""
    last = min(last, 1e307) if last > 0 else 1.0
    step = round_up(max(last, least, FLOOR) / 5)
    return 0.0, max(ceil(last / step) * step, least)


def decades(values: Array, most: int = 12, ends: Array | None = None) -> Span:
    """A log range round the values, in half decades. A spike is cut off, but never a curve's two `ends`."""
    values = values[np.isfinite(values) & (values > 0)].clip(FLOOR, 1e300)
    if not len(values):
        return 0.01, 1.0
    high = ceil(2 * log10(values.max()) + 0.05) / 2
    if ends is not None and len(logs := np.log10(ends[np.isfinite(ends) & (ends > 0)].clip(FLOOR, 1e300))):
        most = max(most, ceil(logs.max()) - floor(logs.min()) + 2)
        high = min(high, floor(logs.min()) + most - 1)
    low = min(max(floor(2 * log10(values.min()) - 0.05) / 2, high - most), high - 1.5)
    return 10.0**low, 10.0**high


def close_round(values: Array, most: int) -> Span:
    """As `decades`, but close round values that differ too little to be told apart on those."""
    known = values[np.isfinite(values) & (values > FLOOR)]
    if not len(known) or not 1.001 < (ratio := float(known.max() / known.min())) < 5:
        return decades(values, most)
    return float(known.min()) / ratio**0.1, float(known.max()) * ratio**0.1


def thinned(x: Array, y: Array, columns: float, log: bool = False) -> tuple[Array, Array]:
    """The two ends, and the lowest and highest value in each column, all at their own x."""
    along = np.log1p(x) if log else x
    cells = ((along - along[0]) / (along[-1] - along[0]) * columns).astype(np.intp)
    starts = np.flatnonzero(np.diff(cells, prepend=-1))
    counts, rows = np.diff(starts, append=len(x)), np.arange(len(x))
    kept = [rows[[0, -1]]]
    for extreme in (np.fmin, np.fmax):
        reached = y == extreme.reduceat(y, starts).repeat(counts)
        # A column with no value keeps its first row, which breaks the line.
        kept.append(np.maximum(np.maximum.reduceat(rows * reached, starts), starts))
    rows = np.unique(np.concatenate(kept))
    return x[rows], y[rows]


def trace(
    x: Array, y: Array, colour: str, width: float, pixels: float, alpha: float = 1.0, log: bool = False
) -> Line:
    """A noisy series, thinned to its lowest and highest value in every few pixels."""
    if len(x) > pixels / 2 and x[-1] > x[0]:
        x, y = thinned(x, y, pixels / 4, log)
    return Line(x, y, colour, width, alpha, jagged=True)
