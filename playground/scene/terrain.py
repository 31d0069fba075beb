"""A loss over two parameters as a shaded map with contours, and the trails of a race across it."""

from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

from playground.core.numbers import rounded, short
from playground.data.dataset import Array
from playground.data.frame import Span
from playground.network.explain.race import Trails
from playground.network.optimizers import OPTIMIZERS
from playground.scene import shading
from playground.scene.mapping import Axis
from playground.scene.marks import Dots, Line, Mark, Picture, Segments, contour
from playground.scene.series import FLOOR, trace
from playground.scene.theme import CLASS_SHAPES, Theme

# A step across more than this share of the map is a leap, and a racer has so many drawn as lines.
_LEAP, _MOST_LEAPS = 0.06, 6


class Terrain(NamedTuple):
    a: Span
    b: Span
    # From 0 at the lowest to 1 at the highest, with a row for each b.
    heights: Array
    picture: Picture
    contours: list[Mark]
    # The contours' heights, and their losses in words.
    levels: list[tuple[float, str]]


def shade(heights: Array, theme: Theme) -> Array:
    """The accent, deepest at the bottom."""
    return shading.tinted(
        np.zeros(heights.shape, np.intp), (1 - heights) ** 1.5, (theme.accent,), theme, 0.62
    )


def log_terrain(losses: Array, a: Span, b: Span, theme: Theme) -> Terrain:
    """Contours at round losses. Where the loss overflows, the ground is at its highest."""
    logs = np.log10(np.maximum(losses, FLOOR))
    known = logs[np.isfinite(logs)]
    high = float(known.max()) if len(known) else 0.0
    # A perfect fit has no logarithm, so the scale ends at the next best.
    low = float(known[known > log10(FLOOR)].min(initial=high))
    heights = np.nan_to_num((logs - low) / max(high - low, 1e-9), nan=1).clip(0, 1)
    levels = [((log10(level) - low) / (high - low), level) for level in _round_levels(low, high)]
    ends = np.concatenate([np.empty((0, 4)), *(contour(heights - height, a, b) for height, _ in levels)])
    named = [(height, _named(level)) for height, level in levels] or [(0.0, short(10**low))]
    lines: list[Mark] = [Segments(ends, theme.accent, 1, 0.55)]
    return Terrain(a, b, heights, Picture(shade(heights, theme), a, b), lines, named)


def _named(level: float) -> str:
    """With no more digits than it has, so that 2e8 is not written out."""
    return short(level, next(digits for digits in range(4, 18) if rounded(level, digits) == level))


def _round_levels(low: float, high: float) -> list[float]:
    """About a dozen numbers between these two powers of ten, at roughly equal ratios."""
    if high - low < 1e-9:
        return []
    if high - low < 0.7:
        values = [float(tick) for tick, _ in Axis((10**low, 10**high), 0, 14).ticks(1)]
    else:
        ladders = (
            (1.2, (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)),
            (2.6, (1, 1.5, 2, 3, 5, 7)),
            (5, (1, 2, 5)),
            (8, (1, 3)),
        )
        rungs = next((rungs for most, rungs in ladders if high - low < most), (1,))
        powers = range(floor(low), min(ceil(high), 308), ceil((high - low) / 16))
        values = [rung * 10.0**power for power in powers for rung in rungs]
    return [rounded(value, 12) for value in values if low < log10(value) < high]


def racer_look(name: str, theme: Theme) -> tuple[str, str]:
    """A colour and a marker. Plain descent is in ink, and none is near the colour of the ground."""
    place = list(OPTIMIZERS).index(name)
    colours = (theme.ink, *(theme.classes[k] for k in (1, 3, 5, 2, 4, 0)))
    return colours[place % len(colours)], CLASS_SHAPES[place % len(CLASS_SHAPES)]


@np.errstate(all="ignore")
def _larger(paths: dict[str, Array], near: float) -> dict[str, float]:
    """For each, the factor that lets it show round those before it which take the same way."""
    found: dict[str, float] = {}
    for name, path in paths.items():
        gaps = (np.hypot(*(path[: len(paths[each])] - paths[each][: len(path)]).T) for each in found)
        found[name] = 1 + 0.7 * sum(float(np.mean(gap < near) > 0.9) for gap in gaps) ** 0.5
    return found


def trail_marks(trails: Trails, theme: Theme, size: Array) -> list[Mark]:
    """On a map of this width and height."""
    lines: list[Mark] = []
    heads: list[Mark] = []
    larger = _larger({name: trail[:, :2] / size for name, trail in trails.items() if len(trail)}, 0.012)
    for name, trail in reversed(trails.items()):
        if len(trail):
            (ink, shape), (a, b, _), last = racer_look(name, theme), trail.T, len(trail) - 1
            # Later steps are short. An odd stride keeps both sides of a zigzag.
            drawn = np.r_[: min(last, 300), 300:last:15, last]
            # A racer that keeps leaping would scribble over the others, so only its landings are marked.
            leaps = np.hypot(*(np.diff(trail[:, :2], axis=0) / size).T)[drawn[1:] - 1] > _LEAP
            dotted = leaps & (leaps.cumsum() > _MOST_LEAPS) & (len(trails) > 1)
            width = 2 * larger[name] ** 2
            if dotted.any():
                ends = np.c_[trail[drawn[:-1], :2], trail[drawn[1:], :2]]
                lines += [Dots(ends[dotted, 2], ends[dotted, 3], ink, 3), Segments(ends[~dotted], ink, width)]
            else:
                lines += [Line(a[drawn], b[drawn], ink, width, jagged=True)]
            lines += [Dots(a[:40], b[:40], ink, 5.5)] * (len(trails) == 1)
            heads += [Dots(a[0], b[0], theme.ink, 12, look="hollow")] * (not heads)
            heads.append(Dots(a[-1], b[-1], ink, 12 * larger[name], shape))
    return lines + heads


def loss_marks(trails: Trails, theme: Theme, pixels: float) -> list[Mark]:
    """Each trail's loss against its steps."""
    marks: list[Mark] = []
    logs = {name: np.log10(np.maximum(trail[:, 2], FLOOR)) for name, trail in trails.items() if len(trail)}
    every = np.concatenate([[], *logs.values()])
    # The chart closes in on losses that differ little, so nearness is a share of their range.
    near = min(0.03, 0.015 * np.ptp(known)) if len(known := every[np.isfinite(every)]) else 0
    larger = _larger({name: np.c_[np.arange(len(own)), own] for name, own in logs.items()}, near or 0.03)
    for name, trail in reversed(trails.items()):
        if len(trail):
            (ink, shape), steps = racer_look(name, theme), np.arange(len(trail))
            marks.append(trace(steps, trail[:, 2], ink, 2 * larger[name] ** 2, pixels))
            marks.append(Dots(steps[-1], trail[-1, 2], ink, 9 * larger[name], shape))
    return marks
