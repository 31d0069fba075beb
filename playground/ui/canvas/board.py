"""The plot that is drawn on: it turns mouse and keys into strokes, panning and zooming."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from playground.scene.marks import Boxes, Dots, Mark
from playground.ui.canvas.tools import BRUSH_RADIUS, REACH, TOOLS, Pan, Stroke, within
from playground.ui.context import Context
from playground.ui.plot.plot import TOP, Drag, Plot, arrow
from playground.ui.widgets.basics import turned

_ZOOMS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
_NOTCH_ZOOM = 0.887
# With this, the canvas keeps pace with the fingers on a trackpad.
_NOTCH_PIXELS = 60


class Board(Plot):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, "Canvas")
        # The tools that only one lab has.
        self.own_tools: dict[str, type[Stroke]] = {}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            "Arrow keys pan, plus and minus zoom, and Delete removes selected points."
        )

    @property
    def tool(self) -> str:
        """A lesson that offers no tools keeps its points as its text describes them."""
        tool = self.ctx.pointer.tool
        if tool in self.own_tools:
            return tool
        return "pan" if not self.ctx.offers("tools", essential=True) else tool if tool in TOOLS else "point"

    def take_hold(self, at: QPointF, event: QMouseEvent) -> Drag:
        if event.button() != Qt.MouseButton.LeftButton:
            return Pan(self, at)
        double = event.type() == QEvent.Type.MouseButtonDblClick
        return self.handle_at(at) or (self.own_tools.get(self.tool) or TOOLS[self.tool].stroke)(
            self, at, double
        )

    def drag_to(self, stroke: Drag, at: QPointF) -> None:
        stroke.drag(at if isinstance(stroke, Pan) else self.inside(at))
        self._draw_cursor(at)

    def hover(self, at: QPointF) -> None:
        """It asks the handles too, so they must do no more than answer."""
        tool = self.tool
        self.ctx.point(place=self.place(at))
        grabs = self.handle_at(at) or tool == "pan" or (tool in ("point", "move") and self._over_point(at))
        idle = Qt.CursorShape.ArrowCursor if tool == "move" else Qt.CursorShape.CrossCursor
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if grabs else idle)
        self._draw_cursor(at)

    def let_go(self) -> None:
        if self.stroke is not None:
            self.draw("cursor", [])
        super().let_go()

    def _draw_cursor(self, at: QPointF) -> None:
        marks: list[Mark] = []
        if self.tool in ("brush", "erase"):
            marks.append(Dots(*self.place(at), self.theme.muted, 2 * BRUSH_RADIUS / 0.82, look="ring"))
        if isinstance(self.stroke, Stroke) and self.stroke.box:
            marks.append(Boxes([self.stroke.box], self.theme.accent, 0.1))
        self.draw("cursor", marks, TOP)

    def leaveEvent(self, event: QEvent) -> None:
        self.draw("cursor", [])
        if self.ctx.pointer.place is not None:
            self.ctx.point(place=None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        sideways, upwards = turned(event)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            # A mouse's way to scroll sideways.
            sideways, upwards = sideways + upwards, 0
        if sideways:
            share = -sideways * _NOTCH_PIXELS / self.area.width()
            self.ctx.set("frame", self.ctx.document.sheet.frame.panned(share, 0))
        elif upwards:
            self._zoom(_NOTCH_ZOOM**upwards, self.inside(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        """A pinch. Windows sends its own as Ctrl and the wheel."""
        if not isinstance(event, QNativeGestureEvent):
            return super().viewportEvent(event)
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture and event.value():
            at = self.viewport().mapFromGlobal(event.globalPosition())
            self._zoom(1 / max(1 + event.value(), 0.1), self.inside(at))
        event.accept()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, ctx, (right, down) = event.key(), self.ctx, arrow(event)
        if right or down:
            ctx.set("frame", ctx.document.sheet.frame.panned(right / 10, -down / 10))
        elif key in _ZOOMS:
            self._zoom(_ZOOMS[Qt.Key(key)], self.area.center())
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and len(ctx.selected()):
            data = ctx.document.data
            ctx.set("data", data.rows(np.delete(np.arange(len(data)), ctx.selected())), "delete points")
        else:
            event.ignore()

    def _over_point(self, at: QPointF) -> bool:
        return len(self.ctx.document.data) < 100_000 and bool(len(within(self, at, REACH)))

    def _zoom(self, factor: float, about: QPointF) -> None:
        place, area = self.place(about), self.area
        frame = self.ctx.document.sheet.frame.zoomed(factor, *place)
        self.frame(frame.x, frame.y, frame.x_log, frame.y_log)
        if self.area != area:
            # Other labels on the axis have moved the plot, but the place must stay under the cursor.
            frame = frame.panned((self.pixel(*place).x() - about.x()) / self.area.width(), 0)
        self.ctx.set("frame", frame)
