"""The plot that is drawn on: it turns mouse and keys into strokes, panning and zooming."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from playground.scene.marks import Boxes, Dots, Mark
from playground.ui.canvas.tools import BRUSH_RADIUS, REACH, STROKES, Move, Pan, within
from playground.ui.context import Context
from playground.ui.plot.plot import TOP, Plot

_PANS = {
    Qt.Key.Key_Left: (-0.1, 0.0),
    Qt.Key.Key_Right: (0.1, 0.0),
    Qt.Key.Key_Up: (0.0, 0.1),
    Qt.Key.Key_Down: (0.0, -0.1),
}
_ZOOMS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}


class Drag(Protocol):
    def drag(self, at: QPointF) -> None: ...


class Board(Plot):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, "Canvas")
        # Things of a lab's own that can be dragged. Each gives a Drag if a pixel is on it, and does no more.
        self.handles: list[Callable[[QPointF], Drag | None]] = []
        self._stroke: Drag | None = None
        self._stroke_of: object = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            "Arrow keys pan, plus and minus zoom, and Delete removes selected points."
        )

    @property
    def _tool(self) -> str:
        """A lesson that offers no tools keeps its points as its text describes them."""
        return self.ctx.pointer.tool if self.ctx.offers("tools", essential=True) else "pan"

    def _handle_at(self, at: QPointF) -> Drag | None:
        return next(filter(None, (handle(at) for handle in self.handles)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._stroke is not None or not self.area.contains(at):
            return
        self.ctx.session.end_gesture()
        self.ctx.point(dragging=True, place=None)
        self._stroke_of = self.ctx.document.kind
        if event.button() != Qt.MouseButton.LeftButton:
            self._stroke = Pan(self, at)
        else:
            double = event.type() == QEvent.Type.MouseButtonDblClick
            self._stroke = self._handle_at(at) or STROKES[self._tool](self, at, double)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, tool = event.position(), self._tool
        if self._stroke is not None and (not event.buttons() or self._stroke_of != self.ctx.document.kind):
            self._finish()
        if self._stroke is not None:
            self._stroke.drag(at if isinstance(self._stroke, Pan) else self._inside(at))
        elif self.area.contains(at):
            self.ctx.point(place=self.place(at))
            grabs = (
                self._handle_at(at) or tool == "pan" or (tool in ("point", "move") and self._over_point(at))
            )
            idle = Qt.CursorShape.ArrowCursor if tool == "move" else Qt.CursorShape.CrossCursor
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if grabs else idle)
        else:
            self.leaveEvent(event)
            return
        marks: list[Mark] = []
        if tool in ("brush", "erase"):
            marks.append(Dots(*self.place(at), self.theme.muted, 2 * BRUSH_RADIUS / 0.82, look="ring"))
        if isinstance(self._stroke, Move) and self._stroke.box:
            marks.append(Boxes([self._stroke.box], self.theme.accent, 0.1))
        self.draw("cursor", marks, TOP)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._finish()

    def leaveEvent(self, event: QEvent) -> None:
        self.draw("cursor", [])
        if self.ctx.pointer.place is not None:
            self.ctx.point(place=None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(0.999 ** event.angleDelta().y(), self._inside(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, ctx = event.key(), self.ctx
        if key in _PANS:
            ctx.set("frame", ctx.document.sheet.frame.panned(*_PANS[Qt.Key(key)]))
        elif key in _ZOOMS:
            self._zoom(_ZOOMS[Qt.Key(key)], self.area.center())
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and len(ctx.selected()):
            data = ctx.document.data
            ctx.set("data", data.rows(np.delete(np.arange(len(data)), ctx.selected())), "delete points")
        else:
            event.ignore()

    def _over_point(self, at: QPointF) -> bool:
        return len(self.ctx.document.data) < 100_000 and bool(len(within(self, at, REACH)))

    def _inside(self, at: QPointF) -> QPointF:
        area = self.area
        return QPointF(
            min(max(at.x(), area.left()), area.right()), min(max(at.y(), area.top()), area.bottom())
        )

    def _zoom(self, factor: float, about: QPointF) -> None:
        self.ctx.set("frame", self.ctx.document.sheet.frame.zoomed(factor, *self.place(about)))

    def _finish(self) -> None:
        if self._stroke is not None:
            self._stroke = None
            self.draw("cursor", [])
            self.ctx.session.end_gesture()
            self.ctx.point(dragging=False)
