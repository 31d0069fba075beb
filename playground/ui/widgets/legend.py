"""Names for the lines of a chart."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.scene.theme import Theme
from playground.ui.plot.painting import pen
from playground.ui.style import font
from playground.ui.widgets.basics import tip


class Legend(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._font = theme, font(theme, 11.5, steady=False)
        self._entries: Sequence[tuple[str, str]] = ()
        self.setMinimumHeight(theme.px(18))

    def put(self, entries: Sequence[tuple[str, str]]) -> None:
        """Each entry is (text, colour); with no colour it is only text. The tooltip has what does not fit."""
        if entries != self._entries:
            self._entries = entries
            tip(self, ", ".join(text for text, _ in entries))
            self.update()

    def _width(self, text: str, ink: str) -> int:
        return self._theme.px(16) * bool(ink) + QFontMetrics(self._font).horizontalAdvance(text)

    def needed(self) -> int:
        return sum(self._theme.px(8) + self._width(*entry) for entry in self._entries)

    def paintEvent(self, event: QPaintEvent) -> None:
        px, y = self._theme.px, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            left, room = px(8), self.width() - px(20) * (self.needed() > self.width())
            for text, ink in self._entries:
                end = left + self._width(text, ink)
                if end > room:
                    text, ink = "…", ""
                if ink:
                    painter.setPen(pen(ink, 2.5 * self._theme.zoom))
                    painter.drawLine(QPointF(left, y), QPointF(left + px(10), y))
                painter.setPen(QColor(self._theme.muted))
                box = QRectF(left + px(16) * bool(ink), 0, self.width(), self.height())
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
                if end > room:
                    break
                left = end + px(8)
