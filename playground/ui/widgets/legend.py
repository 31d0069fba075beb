"""Names for the lines of a chart."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.ui.plot.painting import pen
from playground.ui.style import font
from playground.ui.theme import Theme


class Legend(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._entries: Sequence[tuple[str, str]] = ()
        self.setMinimumHeight(theme.px(18))

    def put(self, entries: Sequence[tuple[str, str]]) -> None:
        """Each entry is (text, colour); with no colour it is only text. What does not fit is left off."""
        if entries != self._entries:
            self._entries = entries
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        px, y = self._theme.px, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(self._theme, 11.5, steady=False))
            left = px(8)
            for text, ink in self._entries:
                start, width = left + px(16) * bool(ink), painter.fontMetrics().horizontalAdvance(text)
                if start + width > self.width():
                    break
                if ink:
                    painter.setPen(pen(ink, 2.5 * self._theme.zoom))
                    painter.drawLine(QPointF(left, y), QPointF(left + px(10), y))
                painter.setPen(QColor(self._theme.muted))
                painter.drawText(
                    QRectF(start, 0, width + 2, self.height()), Qt.AlignmentFlag.AlignVCenter, text
                )
                left = start + width + px(10)
