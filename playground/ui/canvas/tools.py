"""The drawing tools. A stroke lasts from press to release and is one undo step."""

from math import hypot
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.numbers import rounded
from playground.data.dataset import Array
from playground.session.document import Document
from playground.ui.plot.plot import Plot

REACH = 9
BRUSH_RADIUS = 24
# A hand slips by up to this many pixels without meaning to move.
SLIP = 3


def within(plot: Plot, at: QPointF, radius: float) -> Array:
    """The rows whose points are within `radius` pixels, nearest first."""
    document = plot.ctx.document
    return plot.near(*document.sheet.frame.places(document.data), at, radius)


class Grip:
    """Something held near its place. It follows along an axis only once the cursor has moved along that."""

    def __init__(self, start: QPointF, place: QPointF) -> None:
        self.start, self.place = np.array(_pair(start)), np.array(_pair(place))
        self._loose = np.zeros(2, bool)

    def follow(self, at: QPointF) -> tuple[Array, Array]:
        """Its pixel now, and whether that differs from its place across and upwards."""
        way = _pair(at) - self.start
        self._loose |= abs(way) > SLIP
        return self.place + way, self._loose & (abs(way) >= 0.5)


class Stroke:
    label = ""
    box: tuple[float, float, float, float] | None = None

    def __init__(self, plot: Plot, at: QPointF, double_click: bool = False) -> None:
        self.plot, self.ctx, self.start, self.last = plot, plot.ctx, at, at
        self.double_click = double_click
        self.begin(at)

    def begin(self, at: QPointF) -> None:
        self.drag(at)

    def drag(self, at: QPointF) -> None:
        raise NotImplementedError

    def _is_stray(self) -> bool:
        """A single click must not pass for one more measurement."""
        data = self.ctx.document.data
        if data.is_table and len(data.y_names) > 1:
            # The canvas gives only one of them, and the others would have to be made up.
            self.ctx.say(
                "A new point needs a value for each target. Type it in the table of points (Ctrl+T)."
            )
            return True
        if stray := data.is_table and not self.double_click:
            self.ctx.say("These points are measurements. Double-click to add one of your own.")
        return stray

    def _points(self, x_pixels: Array, y_pixels: Array) -> tuple[Array, Array]:
        """Inputs and targets for new points at these pixels."""
        document, pointer = self.ctx.document, self.ctx.pointer
        data, frame = document.data, document.sheet.frame
        across, up = self._tidy(x_pixels, y_pixels)
        y = np.tile(
            (data.y / max(len(data), 1)).sum(axis=0) if data.y.shape[1] > 1 else 0.0, (len(across), 1)
        )
        if data.classes:
            y[:, 0] = min(pointer.label, len(data.classes) - 1)
        else:
            y[:, frame.target] = up if frame.up is None else rounded(frame.value_at(pointer.level), 4)
        x = frame.inputs_at(data, across, up)
        if frame.lines(data) and len(data):
            # A new point joins the group of its nearest neighbour.
            nearest = within(self.plot, QPointF(x_pixels[0], y_pixels[0]), 1e5)[:1]
            x = frame.inputs_at(data, across, up, int(data.values(frame.colour)[nearest].sum()))
        return x, y

    def _tidy(self, x_pixels: Array, y_pixels: Array) -> list[Array]:
        pairs = (self.plot.x_axis, x_pixels), (self.plot.y_axis, y_pixels)
        return [
            np.array([axis.tidy(each, self.ctx.pointer.snaps) for each in pixels]) for axis, pixels in pairs
        ]

    def _places(self) -> tuple[Array, Array]:
        return self.ctx.document.sheet.frame.places(self.ctx.document.data)

    def _boxed(self, at: QPointF) -> Array:
        """The rows in the box from the press to here."""
        x, y = self._places()
        (left, right), (bottom, top) = map(
            sorted, zip(self.plot.place(self.start), self.plot.place(at), strict=True)
        )
        self.box = left, bottom, right, top
        return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))

    def _add(self, x_pixels: Array, y_pixels: Array) -> bool:
        def added(document: Document) -> Document:
            x, y = self._points(x_pixels, y_pixels)
            if self.ctx.pointer.snaps and len(document.data):
                # A stroke passes the same crossing of the grid many times.
                rows = np.unique(np.column_stack([x, y]), axis=0, return_index=True)[1]
                recent = np.column_stack([document.data.x[-50:], document.data.y[-50:]])
                rows = rows[[not (recent == np.r_[x[r], y[r]]).all(axis=1).any() for r in rows]]
                x, y = x[rows], y[rows]
            if not len(x):
                return document
            return document.set("data", document.data.added(x, y, self.ctx.pointer.draws_test))

        return self.ctx.edit(self.label, added, gesture=self)


class Move(Stroke):
    label = "move point"

    def begin(self, at: QPointF) -> None:
        self.rows = within(self.plot, at, REACH)[:1]
        self._hold(at)

    def _hold(self, at: QPointF) -> None:
        self.before = data = self.ctx.document.data
        places = self.ctx.document.sheet.frame.places(data)
        self.grip = Grip(at, self.plot.pixel(*(v[self.rows[0]] for v in places)) if len(self.rows) else at)
        self.ctx.point(selection=self.rows)

    def drag(self, at: QPointF) -> None:
        document = self.ctx.document
        data, frame = document.data, document.sheet.frame
        pixel, (sideways, upwards) = self.grip.follow(at)
        # A click selects without nudging; and an undo in mid-drag may have taken the point away.
        if len(data) != len(self.before) or (self.last is self.start and not (sideways or upwards)):
            return
        self.last = at
        if not len(self.rows):
            self._select_box(at)
            return
        row = int(self.rows[0])
        x, y = self.before.x[row].copy(), self.before.y[row].copy()
        (across,), (up,) = self._tidy(*pixel[:, None])
        if sideways:
            x[frame.across] = across
        if upwards and frame.up is not None:
            x[frame.up] = up
        elif upwards and not data.classes:
            y[frame.target] = up
        self.ctx.set("data", data.moved(row, x, y), self.label, gesture=self)
        for name, moved in zip(frame.names(data), (sideways, upwards), strict=True):
            if moved and name in data.table.formulas and not data.drawn[row]:
                self.ctx.say(f"'{name}' is calculated. To change it, edit its columns in the table.")

    def _select_box(self, at: QPointF) -> None:
        self.ctx.point(selection=self._boxed(at))


class Place(Move):
    def begin(self, at: QPointF) -> None:
        super().begin(at)
        if not len(self.rows) and not self._is_stray():
            self.label = "add point"
            self._add(np.array([at.x()]), np.array([at.y()]))
            self.rows = np.arange(len(self.before), len(self.ctx.document.data))
            self._hold(at)

    def _select_box(self, at: QPointF) -> None:
        """This tool draws no box."""


class Brush(Stroke):
    label = "spray points"

    def begin(self, at: QPointF) -> None:
        self.random = np.random.default_rng(len(self.ctx.document.data))
        if not self._is_stray():
            self._spray(at, 4)

    def drag(self, at: QPointF) -> None:
        count = int(hypot(*_pair(at - self.last)) / 5)
        if count:
            self._spray(at, count)

    def _spray(self, at: QPointF, count: int) -> None:
        along = np.linspace(_pair(self.last), _pair(at), count + 1)[1:]
        radius = BRUSH_RADIUS * self.plot.theme.zoom
        self._add(*(along + self.random.normal(0, radius / 2.2, along.shape).clip(-radius, radius)).T)
        self.last = at


class Curve(Stroke):
    label = "draw curve"
    spacing = 9

    def begin(self, at: QPointF) -> None:
        if not self._is_stray():
            self._add(np.array([at.x()]), np.array([at.y()]))

    def drag(self, at: QPointF) -> None:
        way = at - self.last
        length = hypot(*_pair(way)) / (self.spacing * self.plot.theme.zoom)
        if length >= 1:
            along = np.add(_pair(self.last), np.outer(np.arange(1, int(length) + 1) / length, _pair(way)))
            self._add(*along.T)
            self.last = QPointF(*along[-1])


class Erase(Stroke):
    label = "erase points"

    def drag(self, at: QPointF) -> None:
        data = self.ctx.document.data
        kept = np.ones(len(data), bool)
        # A quick sweep reports few places, so fill in those between.
        for place in np.linspace(_pair(at), _pair(self.last), int(hypot(*_pair(at - self.last)) / 12) + 1):
            kept[within(self.plot, QPointF(*place), BRUSH_RADIUS)] = False
        self.last = at
        if not kept.all():
            self.ctx.set("data", data.rows(kept), self.label, gesture=self)


class Pan(Stroke):
    def drag(self, at: QPointF) -> None:
        way, area = at - self.last, self.plot.area
        self.last = at
        self.ctx.set(
            "frame", self.ctx.document.sheet.frame.panned(-way.x() / area.width(), way.y() / area.height())
        )


def _pair(point: QPointF) -> tuple[float, float]:
    return point.x(), point.y()


class Tool(NamedTuple):
    stroke: type[Stroke]
    title: str
    key: str
    hint: str


TOOLS = {
    "point": Tool(Place, "Point", "P", "Click to place a point, or drag one that is there."),
    "brush": Tool(Brush, "Brush", "B", "Spray many points."),
    "curve": Tool(Curve, "Freehand", "C", "Draw a line of points freehand."),
    "move": Tool(Move, "Select and move", "V", "Drag a point, or drag a box round several to select them."),
    "erase": Tool(Erase, "Erase", "E", "Rub points out."),
    "pan": Tool(Pan, "Pan", "M", "Drag the view. The right button pans with any tool, and the wheel zooms."),
}
