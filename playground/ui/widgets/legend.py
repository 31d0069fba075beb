"""The legend of a chart or the canvas: each entry is a sample of a mark, and what it means."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.scene.theme import Theme
from playground.ui.plot.painting import pen
from playground.ui.plot.shapes import draw_marker
from playground.ui.style import font
from playground.ui.widgets.basics import tip


class LegendEntry(NamedTuple):
    text: str
    # With none, the entry is only text.
    colour: str = ""
    # That of a marker, "line" or "dashes".
    look: str = "line"
    shape: str = "circle"


class Legend(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._font = theme, font(theme, 11.5, steady=False)
        self.entries: list[LegendEntry] = []
        self.setAccessibleName("Legend")
        self.setMinimumHeight(theme.px(18))

    def put(self, entries: Sequence[LegendEntry | tuple[str, str]]) -> None:
        """The tooltip has what does not fit."""
        if (full := [LegendEntry(*entry) for entry in entries]) != self.entries:
            self.entries = full
            tip(self, ", ".join(entry.text for entry in full))
            self.update()

    def _sample_width(self, entry: LegendEntry) -> int:
        return self._theme.px(22 if entry.look == "dashes" else 16) if entry.colour else 0

    def _width(self, entry: LegendEntry) -> int:
        return self._sample_width(entry) + QFontMetrics(self._font).horizontalAdvance(entry.text)

    def needed(self) -> int:
        return sum(self._theme.px(8) + self._width(entry) for entry in self.entries)

    def paintEvent(self, event: QPaintEvent) -> None:
        px = self._theme.px
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            left, room = px(8), self.width() - px(20) * (self.needed() > self.width())
            for entry in self.entries:
                if left + self._width(entry) > room:
                    self._draw(painter, LegendEntry("…"), left)
                    break
                self._draw(painter, entry, left)
                left += self._width(entry) + px(8)

    def _draw(self, painter: QPainter, entry: LegendEntry, left: int) -> None:
        theme, px, y = self._theme, self._theme.px, self.height() / 2
        text, ink, look, shape = entry
        if look == "dashes":
            painter.setPen(pen(ink, 2 * theme.zoom, 0.5, dashed=True))
            painter.drawLine(QLineF(left, y, left + px(19), y))
        elif look != "line":
            size = px(13 if look == "ring" else 9)
            draw_marker(painter, theme, QPointF(left + px(6), y), ink, size, shape, look)
        elif ink:
            painter.setPen(pen(ink, 2.5 * theme.zoom))
            painter.drawLine(QLineF(left, y, left + px(10), y))
        painter.setPen(QColor(theme.muted))
        box = QRectF(left + self._sample_width(entry), 0, self.width(), self.height())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
