"""A themed chart: pyqtgraph's view and axes around named layers of marks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QSizePolicy

from playground.data.dataset import Array
from playground.data.frame import Span, positive, usable
from playground.scene.mapping import Axis
from playground.scene.marks import Label, Mark, horizontal
from playground.session.queries import Memo, Query
from playground.ui.context import Context
from playground.ui.plot.painting import CachedPicture, Painter, draw_segments, pen
from playground.ui.style import font

# Depths: pictures lie under the grid, which lies under everything else.
UNDER, CACHED, MIDDLE, POINTS, FRONT, TOP = range(6)


def arrow(event: QKeyEvent) -> tuple[int, int]:
    """The way that a key points, to the right and down: each −1, 0 or 1."""
    key, keys = event.key(), Qt.Key
    return (key == keys.Key_Right) - (key == keys.Key_Left), (key == keys.Key_Down) - (key == keys.Key_Up)


class Layer(Query):
    """A layer whose marks the worker makes. Cancelling it also wipes them."""

    def __init__(self, plot: "Plot", name: str, depth: int = MIDDLE) -> None:
        super().__init__(plot.ctx.session.dispatcher, partial(plot.draw, name, depth=depth))

    def cancel(self) -> None:
        super().cancel()
        self.deliver([])


class Drag(Protocol):
    """What a press takes hold of. Its edits until the release are one undo step."""

    def drag(self, at: QPointF) -> None: ...


class _Scrub:
    """A press on no handle, which the plot's signals tell of."""

    def __init__(self, plot: "Plot", at: QPointF) -> None:
        self.plot = plot
        plot.pressed.emit(*plot.place(at))
        self.drag(at)

    def drag(self, at: QPointF) -> None:
        self.plot.dragged.emit(*self.plot.place(at))


class Plot(pg.GraphicsView):
    """Call `frame` for the axes and `draw` for each layer. Mouse signals carry the data's units."""

    pressed = Signal(float, float)
    # At the press too.
    dragged = Signal(float, float)
    hovered = Signal(float, float)
    left = Signal()

    def __init__(self, ctx: Context, name: str, x_name: str = "", y_name: str = "") -> None:
        self._ready = False
        super().__init__(background=ctx.theme.card)
        self.ctx, self.theme = ctx, ctx.theme
        self.x_axis = self.y_axis = Axis((0.0, 1.0), 0, 1)
        self.area = QRectF(0, 0, 1, 1)
        self.layers: dict[str, tuple[int, Sequence[Mark]]] = {}
        self._spans = self.x_axis, self.y_axis, False
        self.names = (x_name, y_name)
        self._notice = ""
        # The texts of labels that are not drawn, since a figure's legend has them.
        self.keyed: set[str] = set()
        # The least room left of the area, and whether a plot below has the x axis for both.
        self._margin, self._stacked = 0.0, False
        # (value, text) in place of the usual ticks of y. Set it before `frame`.
        self.y_ticks: list[tuple[float, str]] = []
        # No ticks, grid or border. Set it before `frame` or `name_axes`.
        self.bare = False
        # What can be dragged. Each gives a Drag if a pixel is on it.
        self.handles: list[Callable[[QPointF], Drag | None]] = []
        self.stroke: Drag | None = None
        self._kind_pressed = ""
        self._grid = np.empty((0, 4))
        self._cached, self._laid_out = {CACHED: CachedPicture(), POINTS: CachedPicture()}, Memo()
        self._axes = (self._axis("bottom"), self._axis("left"))
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(60, 60)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self._ready = True

    def frame(
        self,
        x: Span,
        y: Span,
        x_log: bool = False,
        y_log: bool = False,
        whole_x: bool = False,
        y_zero: bool = False,
        x_zero: bool = False,
    ) -> None:
        """The ranges of the axes, in the data's units also on a log axis, which can add a place for 0."""
        across = Axis(positive(x) if x_log else usable(*x), 0, 1, x_log, x_log and x_zero)
        up = Axis(positive(y) if y_log else usable(*y), 0, 1, y_log, y_log and y_zero)
        self._spans = across, up, whole_x
        self._lay_out()

    def name_axes(self, x_name: str, y_name: str) -> None:
        self.names = (x_name, y_name)
        self._lay_out()

    def draw(self, layer: str, marks: Sequence[Mark], depth: int = MIDDLE) -> None:
        """Replace a layer. Those at depths CACHED and POINTS stay as pictures until one of them changes."""
        if marks or self.layers.get(layer, (0, ()))[1]:
            self.layers[layer] = depth, marks
            self._repaint_area()

    def marks(self, *layers: str) -> list[Mark]:
        return [mark for name in layers for mark in self.layers.get(name, (0, ()))[1]]

    def stand_on(self, below: "Plot | None") -> None:
        """Line up with a plot that has the same x axis, and leave the labels of that axis to it."""
        plots = [self, below] if below else [self]
        self._stacked = bool(below)
        for shared in (False, True):
            margin = max(plot.area.left() for plot in plots) * shared
            for plot in plots:
                plot._margin = margin
                plot._lay_out()

    def notice(self, text: str) -> None:
        """A sentence across the plot, for when there is nothing to draw."""
        if text != self._notice:
            self._notice = text
            self._repaint_area()

    def place(self, pixel: QPointF) -> tuple[float, float]:
        return self.x_axis.value(pixel.x()), self.y_axis.value(pixel.y())

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(float(self.x_axis.pixels(x)), float(self.y_axis.pixels(y)))

    def near(self, x: Array, y: Array, at: QPointF, radius: float) -> Array:
        """Which of these places are within `radius` pixels of `at`, nearest first."""
        radius *= self.theme.zoom
        left, right = self.x_axis.values([at.x() - radius, at.x() + radius])
        rows = np.flatnonzero((x >= left) & (x <= right))
        distances = np.hypot(self.x_axis.pixels(x[rows]) - at.x(), self.y_axis.pixels(y[rows]) - at.y())
        near = distances <= radius
        return rows[near][np.argsort(distances[near])]

    def _repaint_area(self) -> None:
        self.viewport().update(self.area.toAlignedRect())

    def _axis(self, side: str) -> pg.AxisItem:
        axis = pg.AxisItem(side, pen=pg.mkPen(None), textPen=self.theme.muted, maxTickLength=0)
        axis.setStyle(
            tickFont=font(self.theme, 11.5),
            tickTextOffset=5,
            hideOverlappingLabels=False,
            autoExpandTextSpace=False,
            textFillLimits=[(0, 1.0)],
        )
        axis.setRange(0, 1)
        axis.setCacheMode(axis.CacheMode.NoCache)
        self.addItem(axis)
        return axis

    def _lay_out(self) -> None:
        stack = self._margin, self._stacked
        if not self._laid_out.changed(self._spans, self.names, self.bare, stack, self.width(), self.height()):
            return
        px, (x, y, whole_x) = self.theme.px, self._spans
        for item in self._axes:
            item.setVisible(not self.bare)
        if self.bare:
            self.x_axis, self.y_axis = x._replace(end=self.width()), y._replace(start=self.height(), end=0)
            self.area, self._grid = QRectF(self.rect()), np.empty((0, 4))
            return self.viewport().update()
        below = px(6) if self._stacked else px(20) + px(15) * bool(self.names[0])
        self.y_axis = y._replace(start=max(self.height() - below, px(8) + 1), end=px(8))
        y_ticks = self.y_ticks or self.y_axis.ticks(px(26 if self.height() < px(220) else 42))
        metrics = QFontMetricsF(font(self.theme, 11.5))
        widest = max((metrics.horizontalAdvance(text) for _, text in y_ticks), default=0)
        # In coarse steps, so that the plot does not shift with every new label.
        start = px(14) * (int(widest / px(14)) + 1) + px(6) + px(16) * bool(self.names[1])
        start = max(start, round(self._margin))
        self.x_axis = x._replace(start=start, end=max(self.width() - px(12), start + 1))
        x_ticks = self.x_axis.ticks(px(52), whole_x)
        widest = max((metrics.horizontalAdvance(text) for _, text in x_ticks), default=0)
        x_ticks = self.x_axis.ticks(max(px(52), widest + px(14)), whole_x)
        self.area = area = QRectF(start, px(8), self.x_axis.length, self.y_axis.length)
        self._grid = np.array(
            [(p, area.top(), p, area.bottom()) for p in self.x_axis.pixels([v for v, _ in x_ticks]).round()]
            + [(area.left(), p, area.right(), p) for p in self.y_axis.pixels([v for v, _ in y_ticks]).round()]
        ).reshape(-1, 4)
        half = widest / 2
        x_ticks = [tick for tick in x_ticks if self.x_axis.pixels(tick[0]) + half < self.width() + 1]
        x_ticks *= not self._stacked
        places = (QRectF(start, area.bottom(), area.width(), below), QRectF(0, px(8), start, area.height()))
        for item, axis, ticks, place in zip(
            self._axes, (self.x_axis, self.y_axis), (x_ticks, y_ticks), places, strict=True
        ):
            item.setHeight(below) if axis is self.x_axis else item.setWidth(start)
            item.setGeometry(place)
            item.setTicks([[(float(axis.share(value)), text) for value, text in ticks]])
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if not self.area.toAlignedRect().contains(exposed.toAlignedRect().adjusted(3, 3, -3, -3)):
            self._draw_names(painter)
        painter.save()
        painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
        marks = Painter(painter, self.theme, self.x_axis, self.y_axis)
        marks.draw(self._at(UNDER))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(self.theme.ink, 1, 0.07))
        draw_segments(painter, self._grid)
        painter.setPen(Qt.PenStyle.NoPen if self.bare else pen(self.theme.edge))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self.area.adjusted(0, 0, -1, -1))
        if self.y_axis.zero:
            marks.draw([horizontal(self.y_axis.span[0], self.theme.faint, dashed=True)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_cached(painter, CACHED)
        middle = self._at(MIDDLE)
        marks.draw(mark for mark in middle if not isinstance(mark, Label))
        self._draw_cached(painter, POINTS)
        # Points would make a label unreadable.
        marks.draw(self._at(FRONT) + [mark for mark in middle if isinstance(mark, Label)] + self._at(TOP))
        if self._notice:
            painter.setFont(font(self.theme, steady=False))
            painter.setPen(QColor(self.theme.muted))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.area.adjusted(16, 0, -16, 0), flags, self._notice)
        painter.restore()

    def _at(self, depth: int) -> list[Mark]:
        found = (mark for level, marks in self.layers.values() if level == depth for mark in marks)
        return [mark for mark in found if not (isinstance(mark, Label) and mark.text in self.keyed)]

    def _draw_cached(self, painter: QPainter, depth: int) -> None:
        def paint(inner: QPainter) -> None:
            Painter(inner, self.theme, self.x_axis, self.y_axis).draw(marks)

        if marks := self._at(depth):
            self._cached[depth].draw(painter, self.size(), paint, self.x_axis, self.y_axis, marks)

    def _draw_names(self, painter: QPainter) -> None:
        painter.save()
        painter.setFont(font(self.theme, 12, steady=False))
        painter.setPen(QColor(self.theme.muted))
        metrics, line, area = QFontMetricsF(painter.font()), self.theme.px(17), self.area
        x_name, y_name = self.names

        def write(place: QRectF, name: str) -> None:
            text = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideRight, place.width())
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)

        write(QRectF(area.left(), self.height() - line, area.width(), line), x_name * (not self._stacked))
        if len(y_name) <= 2 and metrics.horizontalAdvance(y_name) <= line + 2:
            write(QRectF(0, area.top(), line + 2, area.height()), y_name)
        else:
            painter.rotate(-90)
            # Beside the middle of the area, if it fits there.
            length = area.height() + 2 * area.top()
            length = length if metrics.horizontalAdvance(y_name) < length else self.height()
            write(QRectF(-length, 0, length, line), y_name)
        painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._ready:
            self._lay_out()
            self.ctx.wake()

    def handle_at(self, at: QPointF) -> Drag | None:
        return next(filter(None, (handle(at) for handle in self.handles)), None)

    def take_hold(self, at: QPointF, event: QMouseEvent) -> Drag | None:
        left = event.button() == Qt.MouseButton.LeftButton
        return self.handle_at(at) or _Scrub(self, at) if left else None

    def drag_to(self, stroke: Drag, at: QPointF) -> None:
        stroke.drag(at)

    def hover(self, at: QPointF) -> None:
        self.hovered.emit(*self.place(at))

    def let_go(self) -> None:
        if self.stroke is not None:
            self.stroke = None
            self.ctx.session.end_gesture()
            self.ctx.point(dragging=False)

    def inside(self, at: QPointF) -> QPointF:
        area = self.area
        return QPointF(
            min(max(at.x(), area.left()), area.right()), min(max(at.y(), area.top()), area.bottom())
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.stroke is None and self.area.contains(event.position()):
            self.ctx.session.end_gesture()
            self._kind_pressed = self.ctx.document.kind
            self.stroke = self.take_hold(event.position(), event)
            if self.stroke is not None and not isinstance(self.stroke, _Scrub):
                self.ctx.point(dragging=True, place=None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        # The release may have gone elsewhere, or an undo have brought other data.
        if not event.buttons() or self._kind_pressed != self.ctx.document.kind:
            self.let_go()
        if self.stroke is not None:
            self.drag_to(self.stroke, event.position())
        elif self.area.contains(event.position()):
            self.hover(event.position())
        else:
            self.leaveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        """A plot that is hidden or built again in mid-drag never hears of the release."""
        self.let_go()

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
