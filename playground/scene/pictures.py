"""Points and models as marks. No Qt here: the worker calls these."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from playground.data.columns import Column
from playground.data.dataset import Array, Dataset
from playground.data.frame import Frame, Span
from playground.network.model import Network
from playground.regression.solve import Rebuilt
from playground.scene import shading
from playground.scene.marks import Dots, Label, Line, Mark, Picture, Segments, contour
from playground.scene.theme import CLASS_SHAPES, Theme
from playground.session.document import Document, Pin

# Beyond this, points are counted into pixels.
MOST_MARKERS = 12_000
_VALUE_STEPS = 8


class Model(Protocol):
    def predict(self, x: Array, /) -> Array: ...


def marker_size(count: int) -> float:
    return 11 if count <= 30 else 8.5 if count <= 400 else 6.5 if count <= 2000 else 4.5


def point_marks(
    data: Dataset, frame: Frame, theme: Theme, at: tuple[Array, Array] | None = None
) -> list[Mark]:
    """One mark for each look; test points are hollow. `at` puts them somewhere else than on the canvas."""
    x, y = at or frame.places(data)
    coloured = frame.groups(data)
    if data.classes or coloured:
        groups = _group_numbers(coloured) if coloured else data.labels
    elif frame.up is not None:
        groups = (frame.levels(data.y[:, frame.target]).clip(-1, 1) * _VALUE_STEPS).round().astype(np.intp)
    else:
        groups = np.zeros(len(data), np.intp)
    marks: list[Mark] = []
    size = marker_size(len(data))
    if not (data.classes or frame.up is None):
        # A point that fits has the colour of the surface under it, and so needs a clearing to show in.
        marks.append(Dots(x, y, theme.card, 1.5 * size))
    for test in (False, True):
        for group in sorted(set(groups[data.test == test].tolist())):
            rows = (groups == group) & (data.test == test)
            look = "hollow" if test else "solid"
            if (data.classes or coloured) and group >= 0:
                marks.append(Dots(x[rows], y[rows], theme.classes[group], size, CLASS_SHAPES[group], look))
            elif frame.up is None:
                marks.append(Dots(x[rows], y[rows], theme.point, size, look=look))
            else:
                # Here the fill is the value, so a test point is told by its shape. A middling fill is the
                # card's own colour, so the rim alone must show the point.
                fill, shape = shading.shade(group / _VALUE_STEPS, theme), "diamond" if test else "circle"
                marks.append(Dots(x[rows], y[rows], fill, size, shape, rim=theme.ink))
    return marks + _added_marks(data, x, y, theme)


def _group_numbers(column: Column) -> Array:
    """−1 for a point that has no group."""
    return np.nan_to_num(column.values, nan=-1).astype(np.intp)


def added_rows(data: Dataset) -> Array:
    """The points that were drawn among a table's measurements."""
    return np.flatnonzero(data.drawn) if data.is_table else np.empty(0, np.intp)


def _added_marks(data: Dataset, x: Array, y: Array, theme: Theme) -> list[Mark]:
    """A frame round each, since colour and shape already stand for its class or value."""
    rows, size = added_rows(data), marker_size(len(data)) + 12
    return [Dots(x[rows], y[rows], theme.success, size, "square", "ring")] if len(rows) else []


def crowd_marks(data: Dataset, frame: Frame, theme: Theme, width: int, height: int) -> list[Mark]:
    """Very many points as a picture, stronger where more of them share a cell."""
    x, y = frame.places(data)
    counts = np.zeros((height + 2) * (width + 2))
    last, coloured = np.zeros(len(counts)), frame.groups(data)
    shown = _group_numbers(coloured) + 1 if coloured else data.y[:, frame.target]
    for start in range(0, len(data), 65_536):
        rows = slice(start, start + 65_536)
        # Points outside land in a border that is then cut off.
        column = (frame.shares("x", x[rows]) * (width - 1) + 1.5).clip(0, width + 1).astype(np.intp)
        line = (frame.shares("y", y[rows]) * (height - 1) + 1.5).clip(0, height + 1).astype(np.intp)
        cells = (line * (width + 2) + column).clip(0, len(counts) - 1)
        counts += np.bincount(cells, minlength=len(counts))
        last[cells] = shown[rows]
    counts, last = (each.reshape(height + 2, width + 2)[1:-1, 1:-1] for each in (counts, last))
    amount = 0.45 + 0.55 * np.log1p(counts) / np.log1p(max(counts.max(), 1))
    if data.classes:
        pixels = shading.tinted(last.astype(np.intp), amount, theme.classes, theme, 1.0)
    elif frame.up is None:
        which = last.astype(np.intp) if coloured else np.zeros(counts.shape, np.intp)
        pixels = shading.tinted(which, amount, (theme.point, *theme.classes), theme, 0.85)
    else:
        pixels = shading.diverging(frame.levels(last), theme)
    picture = Picture(pixels * (counts > 0), frame.x, frame.y, smooth=False, linear=False)
    return [picture, *_added_marks(data, x, y, theme)]


def affordable(model: Model, work: float) -> int:
    """How many points a model can predict for about `work` multiplications."""
    return int(work / (model.parameters + 25 * sum(model.sizes) if isinstance(model, Network) else 300))


def resolution(model: Model, data: Dataset, frame: Frame, fine: bool) -> int:
    points = min(affordable(model, 2e8 if fine else 9e6), 2_000_000 // data.inputs)
    if frame.is_map(data):
        return min(max(int(points**0.5), 36 if fine else 24), 180 if fine else 64)
    return min(max(points, 160), 900 if fine else 360)


def _target(y: Array, frame: Frame) -> Array:
    y = y.reshape(len(y), -1)
    return y[:, frame.target if y.shape[1] > 1 else 0]


def curve_of(
    model: Model, data: Dataset, frame: Frame, count: int, level: int | None = None
) -> tuple[Array, Array]:
    """The shown target across the canvas, and exactly where its extrapolation begins."""
    x = np.union1d(frame.along(count), np.clip(fitted_span(data, frame, level), *frame.x))
    y = _target(model.predict(frame.inputs_at(data, x, level=level)), frame)
    with np.errstate(all="ignore"):
        # At a pole the curve leaves by one edge and comes back by the other, with no stroke between.
        rise, side = np.sign(np.diff(y)), (y > frame.y[1]) * 1 - (y < frame.y[0])
    across = side[1:-2] * side[2:-1] < 0
    poles = np.flatnonzero(across & (rise[:-2] == -rise[1:-1]) & (rise[2:] == -rise[1:-1])) + 2
    return np.insert(x, poles, x[poles]), np.insert(y, poles, np.nan)


def shown_levels(data: Dataset, frame: Frame) -> Sequence[int | None]:
    """The groups that have points, if each group has a curve."""
    category = frame.lines(data)
    return category.in_use(data.x) if category and len(data) else [None]


def line_levels(model: Model, data: Dataset, frame: Frame) -> Sequence[int | None]:
    """For each curve of a model, its group. A model that ignores the groups has one curve for all."""
    levels, x = shown_levels(data, frame), np.linspace(*fitted_span(data, frame), 7)
    if len(levels) == 1:
        return levels
    first, *others = (model.predict(frame.inputs_at(data, x, level=level)) for level in levels)
    return [None] if all(np.array_equal(first, other, equal_nan=True) for other in others) else levels


def sample(model: Model, data: Dataset, frame: Frame, count: int) -> Array:
    """The shown target over a map; for classes, a map of probabilities for each."""
    y = model.predict(frame.grid(data, count))
    if data.classes:
        return np.ascontiguousarray(y.T).reshape(-1, count, count)
    return _target(y, frame).reshape(count, count)


def borders(probabilities: Array, frame: Frame) -> Array:
    """Segments along which the likeliest class changes."""
    logs = np.log(np.fmax(probabilities, 1e-300))
    leads = (logs[k] - np.delete(logs, k, 0).max(axis=0) for k in range(len(logs) - 1))
    return np.concatenate([np.empty((0, 4)), *(contour(lead, frame.x, frame.y) for lead in leads)])


def model_marks(
    model: Model, data: Dataset, frame: Frame, theme: Theme, overlays: frozenset[str], fine: bool
) -> tuple[list[Mark], list[Mark]]:
    """What goes under the grid, and what goes over it."""
    count = resolution(model, data, frame, fine)
    if not frame.is_map(data):
        curves: list[Mark] = []
        for level in line_levels(model, data, frame):
            x, y = curve_of(model, data, frame, count, level)
            line = Line(
                x, y, theme.accent if level is None else theme.classes[level], 3, jagged=_is_jagged(y)
            )
            curves += extrapolated(line, fitted_span(data, frame, level))
        return [], curves
    values = sample(model, data, frame, count)
    if data.classes:
        picture = Picture(shading.regions(values, theme, "hard" in overlays), frame.x, frame.y)
        return [picture], [
            Segments(borders(values, frame), theme.muted, 1.4)
        ] if "boundary" in overlays else []
    return [Picture(shading.diverging(frame.levels(values), theme, 0.8), frame.x, frame.y)], []


def fitted_span(data: Dataset, frame: Frame, level: int | None = None) -> Span:
    """From the leftmost training point, of one group or all, to the rightmost; with none, the canvas."""
    # Not `data.training`, which would copy every column on the window's thread at each step of a drag.
    rows = ~data.test if level is None else ~data.test & (data.values(frame.colour) == level)
    x = data.x[:, frame.across].compress(rows)
    return (float(x.min()), float(x.max())) if len(x) else frame.x


@np.errstate(all="ignore")
def extrapolated(curve: Line, span: Span) -> list[Mark]:
    """A model's curve in two parts: as it is within `span`, and then faint and dashed beyond it."""
    x, y = np.asarray(curve.x), np.asarray(curve.y)
    ends = [end for end in span if x[0] < end < x[-1] and end not in x]
    places = x.searchsorted(ends)
    x, y = np.insert(x, places, ends), np.insert(y, places, np.interp(ends, x, y))
    inside = (span[0] <= x) & (x <= span[1])
    if inside.all():
        return [curve]
    beyond = np.where((span[0] < x) & (x < span[1]), np.nan, y)
    faint = Line(
        x, beyond, curve.colour, 0.7 * curve.width, 0.5 * curve.alpha, not curve.jagged, curve.jagged
    )
    return [replace(curve, x=x[inside], y=y[inside]), faint] if inside.any() else [faint]


def _is_jagged(values: Array) -> bool:
    return bool(np.count_nonzero(np.diff(np.diff(values) > 0)) > 30)


def ghost_marks(ghosts: Sequence[tuple[str, Model, str]], data: Dataset, frame: Frame) -> list[Mark]:
    """Dashed outlines of other models, each (label, model, colour): a curve, class borders or level lines."""
    marks: list[Mark] = []
    few = data.thinned(600)
    # What a name must not cover, in shares of the canvas.
    taken = _shares(frame, *frame.places(few))
    for text, model, ink in ghosts:
        count = min(resolution(model, data, frame, fine=True), 90 if frame.is_map(data) else 400)
        if not frame.is_map(data):
            for level in line_levels(model, data, frame):
                x, y = curve_of(model, data, frame, count, level)
                # A true function is as good beyond the points as among them.
                span = fitted_span(data, frame, level) if isinstance(model, Network | Rebuilt) else frame.x
                if not _is_jagged(y):
                    # A halo, which shows when the fit lies on the ghost. Any wider, it looks like a band.
                    marks.append(Line(x, np.where(x.clip(*span) == x, y, np.nan), ink, 5, 0.22))
                marks += extrapolated(Line(x, y, ink, 1.8, 0.9, not _is_jagged(y), _is_jagged(y)), span)
        else:
            values = sample(model, data, frame, count)
            if data.classes:
                ends = borders(values, frame)
            else:
                levels = frame.levels(values)
                ends = np.concatenate([contour(levels - level, frame.x, frame.y) for level in (-0.5, 0, 0.5)])
            marks.append(Segments(ends[::2], ink, 1.8))
            x, y = ends[:, 0], ends[:, 1]
        seen = np.flatnonzero((y > frame.y[0]) & (y < frame.y[1]))
        if len(seen):
            seen = seen[:: len(seen) // 60 + 1]
            name, covered = _name(text, ink, x[seen], y[seen], frame, taken)
            marks.append(name)
            taken = np.vstack([taken, covered])
    return marks


def _shares(frame: Frame, x: Array, y: Array) -> Array:
    return np.column_stack([frame.shares("x", x), frame.shares("y", y)])


@np.errstate(all="ignore")
def _name(text: str, ink: str, x: Array, y: Array, frame: Frame, taken: Array) -> tuple[Label, Array]:
    """A label at the emptiest place beside an outline, and places that it covers on a small canvas."""
    half, outline = np.array([min(0.009 * len(text) + 0.02, 0.45), 0.045]), _shares(frame, x, y)
    sides = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1)])
    wanted = (outline[:, None] + sides * half).reshape(-1, 2)
    centres = wanted.clip(half, 1 - half)

    def within(places: Array, reach: float) -> Array:
        across, up = (abs(centres[:, None, k] - places[:, k]) < reach * half[k] for k in (0, 1))
        return (across & up).sum(axis=1)

    pushed = abs(centres - wanted).sum(axis=1)
    cost = 10 * within(taken, 1.1) + 0.3 * within(taken, 1.8) + within(outline, 0.85) + 30 * pushed
    best = int(np.argmin(cost - 0.1 * centres[:, 0]))
    at, side = divmod(best, len(sides))
    covered = centres[best] + half * np.mgrid[-1:1:7j, -1:1:3j].reshape(2, -1).T
    return Label(x[at], y[at], text, ink, tuple(sides[side].tolist())), covered


def among_runs(document: Document) -> bool:
    """The colours then tell the runs apart, so pins are grey and go by their numbers."""
    return document.lab == "network" and document.sheet.sweep is not None


def point_theme(document: Document, theme: Theme) -> Theme:
    """Among runs, groups go by their shapes alone."""
    plain = among_runs(document) and not document.data.classes
    return replace(theme, classes=(theme.point,) * len(theme.classes)) if plain else theme


def are_numbered(pins: Sequence[Pin]) -> bool:
    """Whether their names together would bury the points, so that the canvas shows only their numbers."""
    return sum(len(pin.label) for pin in pins) > 100


def pin_colour(pin: Pin, document: Document, theme: Theme) -> str:
    """By its number, so that a pin keeps its colour when another is removed."""
    if among_runs(document):
        return theme.muted
    data, grouping = document.data, document.sheet.frame.colour
    # The first colours are those of the classes or groups, whose curves a ghost would be taken for.
    groups = data.classes or (data.levels(grouping) if grouping in data.names else ())
    taken = 0 if data.raster else len(groups)
    free = [k for k in (2, 4, 3, 0, 7, 5, 8, 6) if k >= taken]
    return theme.classes[free[pin.number - 1]] if pin.number <= len(free) else theme.muted
