"""The map of F(a, b) and a descent across it, as marks and numbers. The worker makes them."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from playground.core.numbers import rounded
from playground.data.dataset import Array, Dataset
from playground.data.frame import Span, usable
from playground.regression.explain.landscape import Landscape, landscape
from playground.regression.fit import Fit
from playground.scene import shading
from playground.scene.marks import Line, Mark, Picture
from playground.scene.theme import Theme

MOST_STEPS = 3000
# The map is larger than the contour of a poor fit, since a first step often overshoots.
_ROOM = 1.3
# Of the loss above the floor at the start: below the first it has arrived, and past the second it is gone.
_ARRIVED, _GONE = 1e-8, 1e9


class DescentMap(NamedTuple):
    land: Landscape
    fit: Fit
    a: Span
    b: Span
    marks: list[Mark]
    rate: float
    # One row (a, b, loss) for each step; none without a start.
    path: Array


def descent_map(
    fit: Fit,
    data: Dataset,
    theme: Theme,
    aspect: float,
    centred: bool,
    start: tuple[float, float] | None,
    rate: float | None,
) -> DescentMap:
    """`aspect` is the map's width over its height."""
    land = landscape(fit, data, centred)
    (low, high), (bottom, top) = land.window()
    # The same number of pixels for the same rise in F, so that a round valley looks round.
    wider, taller = (high - low) * (_ROOM * aspect - 1) / 2, (top - bottom) * (_ROOM - 1) / 2
    a, b = usable(low - wider, high + wider), usable(bottom - taller, top + taller)
    rate = rate or rounded(land.critical_rate / 2, 1)
    path = _path(land, start[0] + start[1] * land.centre, start[1], rate) if start else np.empty((0, 3))
    return DescentMap(land, fit, a, b, _contours(land, a, b, theme), rate, path)


def _path(land: Landscape, a: float, b: float, rate: float) -> Array:
    path = []
    for step in islice(land.descend(a, b, rate), MOST_STEPS + 1):
        path.append(step)
        if not _ARRIVED * (first := path[0].loss - land.floor) < step.loss - land.floor < _GONE * first:
            break
    return np.array(path).reshape(-1, 3)


def _contours(land: Landscape, a: Span, b: Span, theme: Theme) -> list[Mark]:
    """Ellipses at equal steps of √(F − least F), over a shade that deepens towards the bottom."""
    reach = (b[1] - b[0]) / 2 * (land.deviation or 1.0)
    rise = np.sqrt((land.grid(np.linspace(*a, 120), np.linspace(*b, 120)) - land.least) / land.count) / reach
    pixels = shading.tinted(np.zeros(rise.shape, np.intp), np.exp(-1.2 * rise), (theme.accent,), theme, 0.4)
    marks: list[Mark] = [Picture(pixels, a, b)]
    turn = np.linspace(0, 2 * np.pi, 73)
    for radius in reach * np.array([0.2, 0.4, 0.6, 0.8, 1, 1.3, 1.6, 2, 2.5]) if land.deviation else ():
        db = radius * np.sin(turn) / land.deviation
        da = radius * np.cos(turn) - land.mean * db
        marks.append(Line(land.optimum[0] + da, land.optimum[1] + db, theme.accent, 1, 0.4, jagged=True))
    return marks
