"""The canvas's legend: each entry is a sample of a mark, and what it means."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.scene.theme import Theme
from playground.ui.plot.painting import pen
from playground.ui.plot.shapes import draw_marker
from playground.ui.style import font
from playground.ui.widgets.basics import tip


class Entry(NamedTuple):
    text: str
    colour: str
    # That of a marker, "dashes" for a line, or nothing.
    look: str = ""
    shape: str = "circle"


class Key(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.entries: list[Entry] = []
        self.setAccessibleName("Legend")
        self.setMinimumHeight(theme.px(18))

    def put(self, entries: list[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            tip(self, ", ".join(entry.text for entry in entries))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, px, y = self.theme, self.theme.px, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(theme, 11.5, steady=False))
            left, metrics = px(4), painter.fontMetrics()
            for place, (text, ink, look, shape) in enumerate(self.entries, 1):
                start = left + px({"": 0, "dashes": 22}.get(look, 15))
                end = start + metrics.horizontalAdvance(text)
                cut = end + px(22) * (place < len(self.entries)) > self.width()
                if cut:
                    start, text = left, "…"
                elif look == "dashes":
                    painter.setPen(pen(ink, 2 * theme.zoom, 0.5, dashed=True))
                    painter.drawLine(QLineF(left, y, left + px(19), y))
                elif look:
                    size = px(13 if look == "ring" else 9)
                    draw_marker(painter, theme, QPointF(left + px(6), y), ink, size, shape, look)
                painter.setPen(QColor(theme.muted))
                painter.drawText(QRectF(start, 0, end, self.height()), Qt.AlignmentFlag.AlignVCenter, text)
                if cut:
                    break
                left = end + px(10)
