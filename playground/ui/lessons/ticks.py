"""A bar with a piece for each step of a lesson, which shows those that are done."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from playground.scene.theme import Theme
from playground.ui.widgets.basics import tooltip


def draw_ticks(
    painter: QPainter, theme: Theme, box: QRectF, done: Sequence[bool], open_one: int = -1
) -> None:
    pitch = box.width() / len(done)
    gap = min(theme.px(3), pitch / 4)
    painter.setPen(Qt.PenStyle.NoPen)
    for place, ticked in enumerate(done):
        height = theme.px(7 if place == open_one else 3.5)
        piece = QRectF(box.left() + place * pitch, box.center().y() - height / 2, pitch - gap, height)
        painter.setBrush(
            QColor(theme.success if ticked else theme.accent if place == open_one else theme.edge)
        )
        painter.drawRoundedRect(piece, height / 2, height / 2)


class TickBar(QWidget):
    def __init__(self, theme: Theme, go_to: Callable[[int], object]) -> None:
        super().__init__()
        self.done: Sequence[bool] = ()
        self._titles: Sequence[str] = ()
        self._theme, self._go_to, self._open = theme, go_to, -1
        self.setAccessibleName("Steps of the lesson")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(theme.px(13))

    def put(self, titles: Sequence[str], done: Sequence[bool], open_one: int) -> None:
        self._titles, self.done, self._open = titles, done, open_one
        self.setAccessibleDescription(f"{sum(done)} of {len(done)} done")
        self.update()

    def _place(self, x: float) -> int:
        return min(max(int(x / self.width() * len(self.done)), 0), len(self.done) - 1)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.done:
            place = self._place(event.x())
            words = f"{place + 1}. {self._titles[place]}" + " ✓" * self.done[place]
            QToolTip.showText(event.globalPos(), tooltip(words), self)
            return True
        return super().event(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._go_to(self._place(event.position().x()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.done:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_ticks(painter, self._theme, QRectF(self.rect()), self.done, self._open)
