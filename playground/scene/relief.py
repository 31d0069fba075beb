"""A terrain as a lit surface, seen from any side. Plain projection, with no OpenGL.

Each column of pixels is a line across the ground, walked from front to back: ground is in sight where it
rises above all that came before. That one horizon gives the picture, hidden lines and what the cursor is on.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from playground.core.numbers import short
from playground.data.dataset import Array
from playground.scene import shading
from playground.scene.marks import Dots, Label, Line, Mark, Picture, Segments
from playground.scene.terrain import Terrain, shade
from playground.scene.theme import Theme

# The ground runs from −1 to 1 both ways. It stands on a plinth, and rises by this much.
_PLINTH, _HEIGHT = 0.06, 0.85
_DEPTHS, _FAR = 320, 2**0.5


def _sampled(u: Array, v: Array, *grids: Array) -> list[Array]:
    """Bilinear, from square grids whose corners are at ±1."""
    size = len(grids[0])
    x, y = ((np.fmin(np.fmax(each, -1), 0.9999) + 1) * ((size - 1) / 2) for each in (u, v))
    left, below = np.floor(x), np.floor(y)
    x, y, at = x - left, y - below, (below * size + left).astype(np.intp)
    found = []
    for grid in grids:
        low, right, high, far = (grid.ravel()[k:].take(at) for k in (0, 1, size, size + 1))
        low, high = low + (right - low) * x, high + (far - high) * x
        found.append(low + (high - low) * y)
    return found


class Relief:
    """`marks` are drawn on axes that run over `x` and `y`."""

    def __init__(
        self,
        terrain: Terrain,
        names: tuple[str, str],
        theme: Theme,
        turn: float,
        tilt: float,
        size: tuple[int, int],
    ) -> None:
        self.terrain = terrain
        self._cos, self._sin, self._level, self._lift = (
            float(f(np.radians(angle))) for angle in (turn, tilt) for f in (np.cos, np.sin)
        )
        self._z = (_PLINTH + _HEIGHT * terrain.heights).astype(np.float32)
        self.y = -_FAR * self._lift - 0.12, _FAR * self._lift + (_PLINTH + _HEIGHT) * self._level + 0.03
        # A wide plot stretches it, but only so far.
        half = max(1.5, (self.y[1] - self.y[0]) * size[0] / size[1] / 3.2)
        self.x = -half, half
        width, height = min(round(size[0] * _FAR / half), 900), min(size[1], 700)
        self._across = across = np.linspace(-_FAR, _FAR, max(width, 2), dtype=np.float32)

        # Where each column's line enters and leaves the ground.
        with np.errstate(all="ignore"):
            sides = np.array([[-1], [1]], np.float32)
            by_u = (sides - self._cos * across) / (self._sin or 1e-9)
            by_v = (sides + self._sin * across) / (self._cos or 1e-9)
        near, far = np.maximum(by_u.min(0), by_v.min(0)), np.minimum(by_u.max(0), by_v.max(0))
        crosses = near < far
        self._near, self._run = near * crosses, np.where(crosses, far - near, 1e-6)
        depth = self._near + self._run * np.linspace(0, 1, _DEPTHS, dtype=np.float32)[:, None]
        rise = depth * self._lift + _sampled(*self._ground(across, depth), self._z)[0] * self._level
        self._horizon = np.where(crosses, np.maximum.accumulate(rise), -9)
        self.marks = [
            self._picture(theme, max(height, 2)),
            *self.draped(terrain.contours, hidden=0),
            *self._names(names, theme),
        ]

    def place(self, x: float, y: float) -> tuple[float, float] | None:
        """The (a, b) that is seen at a place in the picture."""
        column = self._column(np.array(x))
        horizon = self._horizon[:, column]
        if abs(x) > _FAR or not horizon[0] <= y <= horizon[-1]:
            return None
        depth = self._near[column] + self._run[column] * horizon.searchsorted(y) / (_DEPTHS - 1)
        u, v = self._ground(x, depth)
        return float(np.interp(u, (-1, 1), self.terrain.a)), float(np.interp(v, (-1, 1), self.terrain.b))

    def draped(self, marks: list[Mark], hidden: float = 0.25) -> list[Mark]:
        """Marks of the flat map, laid on the surface. Lines behind a hill keep `hidden` of their strength."""
        result: list[Mark] = []
        for mark in marks:
            if isinstance(mark, Line):
                # In short pieces, so that a long step follows the ground.
                count = np.size(mark.x)
                along = np.linspace(0, count - 1, (count - 1) * max(400 // count, 1) + 1)
                a, b = (np.interp(along, np.arange(count), np.asarray(each)) for each in (mark.x, mark.y))
                mark = Segments(
                    np.column_stack([a[:-1], b[:-1], a[1:], b[1:]]), mark.colour, mark.width, mark.alpha
                )
            if isinstance(mark, Segments):
                ends = np.asarray(mark.ends)
                x, y, seen = self.project(ends[:, 0::2], ends[:, 1::2])
                ends, seen = np.stack([x, y], axis=-1).reshape(-1, 4), seen[:, 0] & seen[:, 1]
                result += [replace(mark, ends=ends[~seen], alpha=mark.alpha * hidden)] * bool(hidden)
                result.append(replace(mark, ends=ends[seen]))
            elif isinstance(mark, Dots | Label):
                x, y, _ = self.project(mark.x, mark.y)
                result.append(replace(mark, x=x[()], y=y[()]))  # type: ignore[arg-type]
        return result

    @np.errstate(all="ignore")
    def project(self, a: ArrayLike, b: ArrayLike) -> tuple[Array, Array, Array]:
        """Where places on the map lie in the picture, NaN if off the map, and which are in sight."""
        u, v = (
            2 * (np.asarray(values, float) - low) / (high - low) - 1
            for values, (low, high) in ((a, self.terrain.a), (b, self.terrain.b))
        )
        u = np.where(np.maximum(abs(u), abs(v)) <= 1 + 1e-9, u, np.nan)
        x, depth = self._cos * u - self._sin * v, self._sin * u + self._cos * v
        y, column = depth * self._lift + _sampled(u, v, self._z)[0] * self._level, self._column(x)
        before = np.nan_to_num((depth - self._near[column]) / self._run[column]).clip(0, 1) * (_DEPTHS - 1)
        return x, y, y >= self._horizon[np.maximum(before.astype(np.intp) - 2, 0), column] - 0.008

    def _ground(self, x: Array | float, depth: Array) -> tuple[Array, Array]:
        return self._cos * x + self._sin * depth, self._cos * depth - self._sin * x

    def _column(self, x: Array) -> Array:
        return (
            ((np.nan_to_num(x) / _FAR + 1).clip(0, 2) / 2 * (len(self._across) - 1)).round().astype(np.intp)
        )

    def _picture(self, theme: Theme, height: int) -> Picture:
        width, per_unit = len(self._across), (height - 1) / (self.y[1] - self.y[0])
        horizon, rows = (self._horizon - self.y[0]) * per_unit, np.arange(height, dtype=np.float32)[:, None]
        # A pixel shows the first ground to reach it, so count the steps of the horizon that lie below it.
        cells = np.ceil(horizon).clip(0, height).astype(np.intp) * width + np.arange(width)
        passed = np.bincount(cells.ravel(), minlength=(height + 1) * width).reshape(-1, width)[:-1].cumsum(0)
        depth = self._near + self._run * ((passed.astype(np.float32) - 0.5) / (_DEPTHS - 1)).clip(0, 1)
        u, v = self._ground(self._across, depth)

        # Lit from the viewer's upper left.
        slope_v, slope_u = np.gradient(self._z, *(2 / (count - 1) for count in self._z.shape))
        light_u, light_v = self._ground(-0.55, np.array(-0.25))
        facing = (0.8 - slope_u * light_u - slope_v * light_v) / np.sqrt(1 + slope_u**2 + slope_v**2)
        light, z = _sampled(u, v, facing.clip(0, 1).astype(np.float32), self._z)
        # The walls of the block.
        light = np.where(passed > 0, light, np.where(abs(u[0]) > abs(v[0]), 0.6, 0.3).astype(np.float32))
        heights = np.where(passed > 0, (z - _PLINTH) / _HEIGHT, 0.85)
        foot = (self._near * self._lift - self.y[0]) * per_unit
        cover = (np.minimum(horizon[-1] - rows, rows - foot) + 0.5).clip(0, 1)
        return Picture(shading.lit(shade(heights, theme), light, cover, theme), (-_FAR, _FAR), self.y)

    def _names(self, names: tuple[str, str], theme: Theme) -> list[Mark]:
        """The axes' names and ends, along the two nearest edges."""
        marks: list[Mark] = []
        front, left = (-1 if self._cos > 0 else 1), (-1 if self._sin > 0 else 1)
        for axis, (name, span) in enumerate(zip(names, (self.terrain.a, self.terrain.b), strict=True)):
            ends = [(at, short(float(np.interp(at, (-1, 1), span)), 2), theme.muted) for at in (-0.8, 0.8)]
            for at, text, ink in (*ends, (0, name, theme.ink)):
                u, v = (left, at) if axis else (at, front)
                x, y = self._cos * u - self._sin * v, (self._sin * u + self._cos * v) * self._lift
                outwards = self._cos * left if axis else -self._sin * front
                marks.append(Label(x, y, text, ink, (round(1.4 * outwards), -1)))
        return marks
