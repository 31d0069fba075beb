"""The fitted plane among its points, in a box that can be turned. Plain projection, with no OpenGL."""

from itertools import product
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from playground.core.notation import isolated
from playground.core.numbers import short
from playground.data.dataset import Array, Dataset
from playground.data.frame import Frame, span_of
from playground.labs.regression.fit_marks import left_out_rows
from playground.regression.fit import Fit
from playground.scene.mapping import Axis
from playground.scene.marks import Band, Dots, Label, Mark, Segments
from playground.scene.pictures import Model, marker_size
from playground.scene.theme import Theme
from playground.ui.context import Context
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.plot.painting import Painter
from playground.ui.plot.plot import arrow
from playground.ui.widgets.basics import Readout, View, tip
from playground.ui.widgets.cards import Card

_MOST_POINTS = 600
_HEIGHT, _MESH = 0.8, 25


def _surface(mesh: Array, camera: Array, ink: str) -> list[Mark]:
    """A flat one is a sheet. A curved one, as with T^2 beside T, is a net that ends at the box."""
    heights = mesh[..., 2]
    shares = np.linspace(0, 1, _MESH)
    flat = heights[0, 0] + np.add.outer(
        *(shares * (end - heights[0, 0]) for end in heights[[-1, 0], [0, -1]])
    )
    if not np.allclose(heights, flat, atol=1e-3):
        lines = np.concatenate([mesh[::2], mesh.swapaxes(0, 1)[::2]])
        ends = np.stack([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 2, 3)
        ends = ends[(abs(ends[..., 2]) < 1.15).all(axis=1)]
        return [Segments((ends @ camera).reshape(-1, 4), ink, 1, 0.7)]
    # A parallelogram is the band between the two ways from its leftmost corner to its rightmost.
    seen = mesh[::4, ::4] @ camera
    outline = seen[[0, 0, -1, -1], [0, -1, -1, 0]]
    outline = np.roll(outline, -outline[:, 0].argmin(), axis=0)
    stops = np.sort(outline[:, 0])
    sheet = Band(stops, np.interp(stops, *outline[:3].T), np.interp(stops, *outline[[0, 3, 2]].T), ink, 0.22)
    ends = np.hstack([np.vstack([seen[0], seen[:, 0]]), np.vstack([seen[-1], seen[:, -1]])])
    return [sheet, Segments(ends, ink, 1, 0.55)]


def plane_marks(
    model: Model | None, ink: str, data: Dataset, frame: Frame, theme: Theme, turn: float, tilt: float
) -> list[Mark]:
    """On axes that run from −1 to 1 at the box's faces. Inputs that are not shown are held at their means."""
    few = data.thinned(_MOST_POINTS)
    (x, y), z = frame.places(few), few.y[:, frame.target]
    if model:
        fitted = model.predict(frame.inputs_at(data, x, y))
        z = z - model.predict(few.x) + fitted
    spans = span_of(x), span_of(y), span_of(z, 0.05)
    (c, s), (level, lift) = ((np.cos(angle), np.sin(angle)) for angle in np.radians([turn, tilt]))
    camera = np.array([[c, s * lift], [-s, c * lift], [0, level * _HEIGHT]])

    def boxed(*values: Array) -> Array:
        return np.column_stack(
            [2 * Axis(span, 0, 1).share(v) - 1 for span, v in zip(spans, values, strict=True)]
        )

    def strokes(starts: Array, ends: Array, colour: str, alpha: float) -> Segments:
        return Segments(np.hstack([starts @ camera, ends @ camera]), colour, 1, alpha)

    def dots(places: Array, colour: str) -> Dots:
        return Dots(places @ camera[:, 0], places @ camera[:, 1], colour, min(marker_size(len(few)), 7))

    corners = np.array(list(product((-1, 1), repeat=3)))
    first, second = np.nonzero(np.triu(abs(corners[:, None] - corners).sum(axis=2) == 2))
    marks: list[Mark] = [strokes(corners[first], corners[second], theme.edge, 1)]
    points = boxed(x, y, z)
    if model:
        across, up = map(np.ravel, np.meshgrid(*(np.linspace(*span, _MESH) for span in spans[:2])))
        mesh = boxed(across, up, model.predict(frame.inputs_at(data, across, up))).reshape(_MESH, _MESH, 3)
        feet, above = boxed(x, y, fitted), z >= fitted
        # Whichever side of the plane faces the eye is drawn last.
        one, other = (mesh[[0, -1], [-1, 0]] - mesh[0, 0]) @ camera
        near = above == (one[0] * other[1] > one[1] * other[0])

        def side(rows: Array) -> list[Mark]:
            return [
                mark
                for chosen, colour in ((rows & above, theme.positive), (rows & ~above, theme.negative))
                for mark in (
                    strokes(points[chosen], feet[chosen], colour, 0.45),
                    dots(points[chosen], colour),
                )
            ]

        marks += [*side(~near), *_surface(mesh, camera, ink), *side(near)]
    else:
        marks.append(dots(points, theme.point))
    names = (*frame.names(data), data.y_names[frame.target])
    # Along the two nearest edges of the floor, and on top of the leftmost upright.
    front, left = (-1 if c > 0 else 1), (-1 if s > 0 else 1)
    places = np.array([[0, 1.3 * front, -1], [1.3 * left, 0, -1], [front, -left, 1.2]]) @ camera
    for name, (low, high), place in zip(names, spans, places, strict=True):
        brief = isolated(name if len(name) <= 16 else f"{name[:15]}…")
        marks.append(
            Label(place[0], place[1], f"{brief}: {short(low, 2)} to {short(high, 2)}", theme.muted, (0, 0))
        )
    return marks


def _with_used_points(
    fit: Fit | None, model: Model | None, ink: str, data: Dataset, *view: Any
) -> list[Mark]:
    return plane_marks(model, ink, data.rows(~left_out_rows(fit, data)) if fit else data, *view)


class Plane(View):
    def __init__(self, ctx: Context, results: Results, caption: Readout) -> None:
        super().__init__(ctx)
        self.marks: list[Mark] = []
        self._results, self._caption, self._last = results, caption, QPointF()
        self._query = ctx.query(self._take)
        self.setAccessibleName("Plane in three dimensions")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        tip(
            self,
            "Drag, or use the arrow keys, to turn it. Blue points lie above the plane, orange ones below.",
        )

    def refresh(self) -> None:
        scene, explore, theme = self._results.scene, self.ctx.document.explore, self.theme
        if scene is None or scene.frame.up is None:
            return
        data, model = scene.solved.data, scene.hand or (scene.solved.fit if revealed(self.ctx) else None)
        ink = theme.negative if scene.hand else theme.accent
        view = scene.frame, theme, explore.turn, explore.tilt
        self._query.ask(_with_used_points, scene.solved.fit, model, ink, data, *view)
        caption = "blue above, orange below" if model else "drag to turn"
        caption = f"{_MOST_POINTS} of the points" if len(data) > _MOST_POINTS else caption
        if scene.solved.fit and (out := scene.solved.fit.rows_skipped):
            caption = f"without the {out:,} left out"
        moved = model and scene.frame.held_inputs(data)
        self._caption.put("points moved to the other inputs' means" if moved else caption)

    def _take(self, marks: list[Mark]) -> None:
        self.marks = marks
        self.update()

    def _turn(self, right: float, down: float) -> None:
        explore = self.ctx.document.explore
        self.ctx.set("explore.turn", (explore.turn + right) % 360)
        self.ctx.set("explore.tilt", min(max(explore.tilt + down, -90), 90))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        way, self._last = event.position() - self._last, event.position()
        self._turn(way.x() / 2, way.y() / 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        right, down = arrow(event)
        if right or down:
            self._turn(10 * right, 10 * down)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = min(self.width() / 3.1, self.height() / 3.0)
        across, up = self.width() / scale / 2, self.height() / scale / 2
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            axes = Axis((-across, across), 0, self.width()), Axis((-up, up), self.height(), 0)
            Painter(painter, self.theme, *axes).draw(self.marks)


class PlaneCard(Card):
    def __init__(self, ctx: Context, results: Results) -> None:
        caption = Readout("note", Qt.AlignmentFlag.AlignRight)
        self.view = Plane(ctx, results, caption)
        super().__init__(ctx, "Plane", self.view, (caption, 1))
