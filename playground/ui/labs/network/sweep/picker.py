"""What the wall and the heat map share: a box for each run, which can be pointed at and chosen."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from playground.labs.network.report import held_out_name
from playground.session.sweeps import Runs
from playground.ui.context import Context
from playground.ui.plot.painting import pen
from playground.ui.plot.plot import arrow
from playground.ui.style import font
from playground.ui.widgets.basics import View
from playground.ui.widgets.vary import go_on_with

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def losses_name(ctx: Context) -> str:
    """Of the points whose losses are on show."""
    return held_out_name(ctx.document) if shows_test(ctx) else "train"


def shows_test(ctx: Context) -> bool:
    """Whether the losses on show are those of the test points."""
    return "test losses" in ctx.document.view.overlays and bool(ctx.document.data.test_count)


def pointed(ctx: Context, runs: Runs) -> int | None:
    k = ctx.pointer.run
    return k if k is not None and k < len(runs.each) else None


def point_at(ctx: Context, k: int | None) -> None:
    if k != ctx.pointer.run:
        ctx.point(run=k)


class Picker(View):
    def __init__(self, ctx: Context, name: str) -> None:
        super().__init__(ctx)
        self.boxes: list[QRectF] = []
        self._cursor = 0
        self.setAccessibleName(name)
        self.setAccessibleDescription("Arrow keys choose a run, and Enter goes on with it.")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def run_in(self, box: int) -> int | None:
        return box

    def write(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        ink: str,
        size: float,
        flags: Qt.AlignmentFlag,
        bold: bool = False,
    ) -> None:
        painter.setFont(font(self.theme, size, bold, steady=False))
        painter.setPen(QColor(ink))
        painter.drawText(
            box,
            flags,
            painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 1),
        )

    def width_of(self, texts: list[str], size: float) -> float:
        metrics = QFontMetricsF(font(self.theme, size, True, steady=False))
        return max(map(metrics.horizontalAdvance, texts))

    def outline(self, painter: QPainter, box: QRectF, ink: str) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(ink, 2 * self.theme.zoom))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 3, 3)

    def _run_at(self, at: QPointF) -> int | None:
        box = next((k for k, box in enumerate(self.boxes) if box.contains(at)), None)
        return None if box is None else self.run_in(box)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        k = self._run_at(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if k is None else Qt.CursorShape.PointingHandCursor)
        point_at(self.ctx, k)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            go_on_with(self.ctx, self._run_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        point_at(self.ctx, None)

    def focusOutEvent(self, event: QEvent) -> None:
        point_at(self.ctx, None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.ctx.wake()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        right, down = arrow(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            go_on_with(self.ctx, self.ctx.pointer.run)
        elif (right or down) and self.boxes:
            self._cursor = min(self._cursor, len(self.boxes) - 1)
            ways = [box.center() - self.boxes[self._cursor].center() for box in self.boxes]
            ahead = [k for k, way in enumerate(ways) if way.x() * right + way.y() * down > 2]
            if ahead and self.ctx.pointer.run is not None:
                self._cursor = min(
                    ahead,
                    key=lambda k: (
                        abs(ways[k].x()) * (1 + 9 * abs(down)) + abs(ways[k].y()) * (1 + 9 * abs(right))
                    ),
                )
            point_at(self.ctx, self.run_in(self._cursor))
        else:
            event.ignore()
