"""The canvas of the approximation lab: the target and the network, with borders to drag."""

from math import hypot

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from playground.approximation.api import Approximation
from playground.approximation.targets import tidy
from playground.core.numbers import short
from playground.data.frame import Span, span_of
from playground.labs.approximation import edits as approximating
from playground.labs.approximation.construction import ConstructionScene, Probe, largest_marks, piece_marks
from playground.scene.marks import Dots, Label, Mark, Segments, vertical
from playground.scene.pictures import MOST_MARKERS, added_rows, point_marks
from playground.session.queries import Memo
from playground.ui.canvas.tools import Grip, Place, within
from playground.ui.context import Context
from playground.ui.plot.plot import FRONT, POINTS, TOP, Drag, Plot, arrow
from playground.ui.widgets.cards import Card
from playground.ui.widgets.legend import Legend

# In pixels: the height of the strip of grips, and how near a border the cursor must be above it.
STRIP, REACH = 18, 4


class BorderDrag:
    def __init__(self, board: "TargetBoard", at: QPointF, index: int, built: Approximation) -> None:
        self.board, self.index, self.span = board, index, built.target.span
        self.grip = Grip(at, board.pixel(built.borders[index], 0))

    def drag(self, at: QPointF) -> None:
        (pixel, _), (moved, _) = self.grip.follow(at)
        if not moved:
            return
        # Round places, so that a border can be put exactly on a corner at 0.3.
        step, (low, high) = self.board.x_axis.step(1), self.span
        x = tidy(round(self.board.x_axis.value(pixel) / step) * step, self.span)
        share = (x - low) / (high - low)
        self.board.ctx.edit("move border", approximating.with_border, self.index, share, gesture=self)


class Pencil:
    def __init__(self, board: "TargetBoard", at: QPointF) -> None:
        self.board, self.last, self.begun = board, at, False

    def drag(self, at: QPointF) -> None:
        # A click that slips a little must not turn a formula into a drawing.
        self.begun |= hypot(at.x() - self.last.x(), at.y() - self.last.y()) > 5
        if self.begun:
            ends = self.board.place(self.last), self.board.place(at)
            self.board.ctx.edit("draw target", approximating.with_stroke, *ends, gesture=self)
            self.last = at


class TargetBoard(Plot):
    """The cursor's place is shared as `pointer.place`, from which the diagram lights its units."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, "Canvas", "x", "y")
        self.shown: ConstructionScene | None = None
        self._grip: int | None = None
        self._dots: list[Mark] = []
        self._ranges: tuple[Span, Span] | None = None
        self._pictures, self._points_shown, self._framed, self._over = Memo(), Memo(), Memo(), Memo()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            "Left and Right go from piece to piece. With Shift they move that piece's right border."
        )

    @property
    def built(self) -> Approximation | None:
        """The construction, unless it is hidden."""
        return self.shown.built if self.shown and "fit" in self.ctx.document.view.overlays else None

    def present(self, scene: ConstructionScene, probe: Probe | None) -> None:
        self.shown, pointer = scene, self.ctx.pointer
        built = self.built
        self._frame(scene)
        if self._pictures.changed(scene, built, self._dots, self.x_axis, self.y_axis):
            self.notice("" if scene.target else scene.problem)
            self.draw("borders", self._border_marks(built) if built else [], POINTS)
            curves = [*self._dots, *scene.target_marks]
            self.draw(
                "curves", [*scene.area_marks, *curves, *scene.network_marks] if built else curves, POINTS
            )
            self.draw("largest", largest_marks(built, self.theme) if built else [], FRONT)
        if self._over.changed(scene, built, pointer.unit, probe, self._grip):
            self.draw(
                "piece", piece_marks(built, pointer.unit, self.theme) if built and pointer.unit else [], FRONT
            )
            self.draw("probe", self._probe_marks(built, probe) if built else [], TOP)

    def _frame(self, scene: ConstructionScene) -> None:
        """Points keep the frame that they have in every lab. Other targets have one of their own."""
        curve = self.ctx.document.sheets["curve"]
        data, frame, points = curve.data, curve.frame, scene.settings.target == "points"
        if self._points_shown.changed(points, data, frame):
            self._dots = point_marks(data, frame, self.theme) if points and len(data) <= MOST_MARKERS else []
        self.name_axes(*(frame.names(data) if points else ("x", "y")))
        reframed = self._framed.changed(points, frame)
        if points:
            if reframed:
                # These axes are even, and the margins of logarithmic ones would cut the points.
                even = replace(frame, x_log=False, y_log=False)
                even = frame if even == frame else even.around(data)
                self._ranges = even.x, even.y
        elif self._ranges is None or not (self.stroke or self._fits(scene, *self._ranges)):
            self._ranges = scene.x or span_of(np.array(scene.settings.span), 0.03), scene.y or (-1.0, 1.0)
        assert self._ranges
        self.frame(*self._ranges)

    def _fits(self, scene: ConstructionScene, x: Span, y: Span) -> bool:
        """Whether a drawing can keep its frame, so that it does not jump after each stroke."""
        heights = scene.settings.drawn
        if scene.settings.target != "drawn" or scene.x != x:
            return False
        return y[0] <= min(heights) and max(heights) <= y[1]

    def _border_marks(self, built: Approximation) -> list[Mark]:
        inner, theme = built.borders[1:-1], self.theme
        pitch = self.area.width() / len(built.pieces) / theme.zoom
        level = np.full(len(inner), self.y_axis.value(self.area.bottom() - theme.px(STRIP / 2)))
        top = np.full(len(inner), np.inf) if pitch > 8 else level
        lines = Segments(
            np.column_stack([inner, np.full(len(inner), -np.inf), inner, top]), theme.accent, 1, 0.3
        )
        grips = Dots(inner, level, theme.accent, min(pitch * 0.7, 11), "triangle")
        return [lines, grips] if pitch > 8 else [lines]

    def _probe_marks(self, built: Approximation, probe: Probe | None) -> list[Mark]:
        theme = self.theme
        if self._grip is not None and self._grip < len(built.pieces):
            x = built.borders[self._grip]
            text = f"θ = {short(x)}"
            return [
                vertical(x, theme.accent, 2),
                Label(x, self.y_axis.span[1], text, theme.ink, (1, -1), True),
            ]
        if probe is None:
            return []
        return [
            vertical(probe.x, theme.muted, dashed=True),
            Dots(probe.x, probe.target, theme.point, 8),
            Dots(probe.x, probe.output, theme.accent, 9),
            Label(probe.x, self.y_axis.span[1], f"x = {short(probe.x, 3)}", theme.ink, (0, -1)),
        ]

    def _border_at(self, at: QPointF) -> int | None:
        if (built := self.built) is None or len(built.pieces) < 2:
            return None
        distances = abs(self.x_axis.pixels(built.borders[1:-1]) - at.x()) / self.theme.zoom
        if at.y() > self.area.bottom() - self.theme.px(STRIP):
            reach = STRIP
        elif len(built.pieces) > 16 or self._over_point(at):
            # Crowded borders would leave no room to draw or to follow the curve.
            return None
        else:
            reach = REACH
        return int(distances.argmin()) + 1 if distances.min() <= reach else None

    def _over_point(self, at: QPointF) -> bool:
        document = self.ctx.document
        shown = document.approximation.target == "points" and len(document.data) <= MOST_MARKERS
        return shown and bool(len(within(self, at, 2 * REACH)))

    def take_hold(self, at: QPointF, event: QMouseEvent) -> Drag | None:
        if event.button() != Qt.MouseButton.LeftButton:
            return None
        self._grip = self._border_at(at)
        if self._grip is not None and self.built:
            return BorderDrag(self, at, self._grip, self.built)
        if self.ctx.document.approximation.target == "points":
            return Place(self, at, event.type() == QEvent.Type.MouseButtonDblClick)
        return Pencil(self, at)

    def drag_to(self, stroke: Drag, at: QPointF) -> None:
        stroke.drag(QPointF(at.x(), self.inside(at).y()))

    def hover(self, at: QPointF) -> None:
        self._grip = self._border_at(at)
        self.viewport().setCursor(Qt.CursorShape.SplitHCursor if self._grip else Qt.CursorShape.CrossCursor)
        self.ctx.point(place=self.place(at))

    def leaveEvent(self, event: QEvent) -> None:
        if self.stroke is None:
            self._grip = None
            self.ctx.point(place=None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.leaveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        built, way, ctx = self.built, arrow(event)[0], self.ctx
        if built is None or not way:
            event.ignore()
            return
        place, last = ctx.pointer.place, len(built.pieces) - 1
        piece = int(built.pieces.containing(place[0])) if place else -1
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            piece, self._grip = min(max(piece + way, 0), last), None
            ctx.point(place=(float(built.borders[piece] / 2 + built.borders[piece + 1] / 2), 0.0))
        elif shares := ctx.document.approximation.shares.tolist():
            self._grip = index = min(self._grip or max(piece + 1, 1), len(shares))
            share = shares[index - 1] + way * min(0.01, 0.1 / len(shares))
            ctx.edit("move border", approximating.with_border, index, share, gesture=("border", index))


class TargetCanvas(Card):
    def __init__(self, ctx: Context) -> None:
        self.board, self.legend = TargetBoard(ctx), Legend(ctx.theme)
        super().__init__(ctx, "Canvas", self.board, (self.legend, 1), titled=False)

    def present(self, scene: ConstructionScene, probe: Probe | None) -> None:
        if not self.isVisible():
            return
        self.board.present(scene, probe)
        theme = self.ctx.theme
        f, y = (f" {short(v, 3, steady=True)}" for v in (probe.target, probe.output)) if probe else ("", "")
        entries = [
            (f"target{f}", theme.point),
            (f"network{y}", theme.accent),
            ("largest difference", theme.danger),
        ]
        added = scene.settings.target == "points" and bool(len(added_rows(self.ctx.document.data)))
        self.legend.put(entries[: 3 if self.board.built else 1] + [("framed: added by hand", "")] * added)
