"""The map of F(a, b) and a descent or a race across it, as marks and numbers. The worker makes them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.core.numbers import rounded, short
from playground.data.dataset import Array, Dataset
from playground.data.frame import Span, usable
from playground.network.explain.race import RACERS, Trails, race
from playground.regression.explain.landscape import Landscape, landscape
from playground.regression.fit import Fit
from playground.scene.marks import Line, Mark, Picture
from playground.scene.terrain import Terrain, shade
from playground.scene.theme import Theme

MOST_STEPS = 3000
# The map is larger than the contour of a poor fit, since a first step often overshoots.
_ROOM = 1.3


class DescentMap(NamedTuple):
    land: Landscape
    fit: Fit
    terrain: Terrain
    rate: float
    trails: Trails

    @property
    def path(self) -> Array:
        """That of plain gradient descent; empty without a start."""
        return self.trails.get("sgd", np.empty((0, 3)))


def descent_map(
    fit: Fit,
    data: Dataset,
    theme: Theme,
    aspect: float,
    centred: bool,
    start: tuple[float, float] | None,
    rate: float | None,
    racing: bool,
) -> Iterator[DescentMap | None]:
    """With ever longer trails. `aspect` is the map's width over its height."""
    land = landscape(fit, data, centred)
    (low, high), (bottom, top) = land.window()
    # The same number of pixels for the same rise in F, so that a round valley looks round.
    wider, taller = (high - low) * (_ROOM * aspect - 1) / 2, (top - bottom) * (_ROOM - 1) / 2
    a, b = usable(low - wider, high + wider), usable(bottom - taller, top + taller)
    found = DescentMap(land, fit, _terrain(land, a, b, theme), rate or rounded(land.critical_rate / 2, 1), {})
    if start is None:
        yield found
        return
    place, names = (start[0] + start[1] * land.centre, start[1]), RACERS if racing else ["sgd"]
    for trails in race(land.slope, place, found.rate, names, MOST_STEPS, land.floor):
        yield None if trails is None else found._replace(trails=trails)


def _terrain(land: Landscape, a: Span, b: Span, theme: Theme) -> Terrain:
    """Heights go as √(F − least F). The contours are exact ellipses, which no narrow valley can break up."""
    rise = np.sqrt((land.grid(np.linspace(*a, 120), np.linspace(*b, 120)) - land.least) / land.count)
    top = float(rise[np.isfinite(rise)].max(initial=0)) or 1.0
    heights, shares = np.fmin(rise / top, 1), np.linspace(0.05, 0.95, 10)
    contours: list[Mark] = []
    turn = np.linspace(0, 2 * np.pi, 145)
    for radius in top * shares if land.deviation else ():
        db = radius * np.sin(turn) / land.deviation
        da = radius * np.cos(turn) - land.mean * db
        contours.append(Line(land.optimum[0] + da, land.optimum[1] + db, theme.accent, 1, 0.55, jagged=True))
    levels = [(float(share), short(land.least + land.count * np.square(top * share), 3)) for share in shares]
    return Terrain(a, b, heights, Picture(shade(heights, theme), a, b), contours, levels)
