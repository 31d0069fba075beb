"""The legend of a chart or the canvas: each entry is a sample of a mark, and what it means."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.scene.shading import diverging
from playground.scene.theme import Theme
from playground.ui.plot.painting import image, pen
from playground.ui.plot.shapes import draw_marker
from playground.ui.style import colour, font
from playground.ui.widgets.basics import tip


class LegendEntry(NamedTuple):
    text: str
    # With none, the entry is only text.
    colour: str = ""
    # That of a marker, "line", "dashes", "bar" for an error bar, "band", the fainter "wash", or "scale".
    look: str = "line"
    shape: str = "circle"


def sample_width(theme: Theme, entry: LegendEntry) -> int:
    return theme.px({"dashes": 22, "scale": 46}.get(entry.look, 16)) if entry.colour else 0


def draw_sample(painter: QPainter, theme: Theme, entry: LegendEntry, at: QPointF) -> None:
    """`at` is the middle of its left end."""
    px, (_, ink, look, shape), left, y = theme.px, entry, at.x(), at.y()
    box = QRectF(left, y - px(5), sample_width(theme, entry) - px(4), px(10))
    if look == "dashes":
        painter.setPen(pen(ink, 2 * theme.zoom, 0.8, dashed=True))
        painter.drawLine(QLineF(left, y, left + px(19), y))
    elif look in ("band", "wash"):
        painter.fillRect(box, colour(ink, 0.24 if look == "band" else 0.1))
    elif look == "scale":
        painter.drawImage(box, image(diverging(np.linspace(-1, 1, 42)[None], theme)))
    elif look == "bar":
        painter.setPen(pen(ink, 1.2 * theme.zoom))
        painter.drawLine(QLineF(left + px(6), box.top(), left + px(6), box.bottom()))
        painter.drawLines([QLineF(left + px(3), end, left + px(9), end) for end in (box.top(), box.bottom())])
    elif look != "line":
        draw_marker(
            painter, theme, QPointF(left + px(6), y), ink, px(13 if look == "ring" else 9), shape, look
        )
    elif ink:
        painter.setPen(pen(ink, 2.5 * theme.zoom))
        painter.drawLine(QLineF(left, y, left + px(10), y))


class Legend(QWidget):
    def __init__(self, theme: Theme, most_lines: int = 1) -> None:
        super().__init__()
        self._most_lines = most_lines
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

    def _width(self, entry: LegendEntry) -> int:
        return sample_width(self._theme, entry) + QFontMetrics(self._font).horizontalAdvance(entry.text)

    def needed(self, entries: Sequence[LegendEntry | tuple[str, str]]) -> int:
        return sum(self._theme.px(8) + self._width(LegendEntry(*entry)) for entry in entries)

    def lines(self) -> list[list[LegendEntry]]:
        """What is painted on each. The last ends in "…" if some entries have no room."""
        px, left = self._theme.px, 0
        lines: list[list[LegendEntry]] = [[]]
        for k, entry in enumerate(self.entries):
            width = px(8) + self._width(entry)
            if left and left + width > self.width() and len(lines) < self._most_lines:
                lines.append([])
                left = 0
            rest = self.needed(self.entries[k:])
            cut = len(lines) == self._most_lines and left + rest > self.width()
            if cut and left + width > self.width() - px(20):
                lines[-1].append(LegendEntry("…"))
                break
            lines[-1].append(entry if width <= self.width() else self._elided(entry))
            left += width
        return lines

    def _elided(self, entry: LegendEntry) -> LegendEntry:
        room = self.width() - self._theme.px(8) - sample_width(self._theme, entry)
        return entry._replace(
            text=QFontMetrics(self._font).elidedText(entry.text, Qt.TextElideMode.ElideRight, room)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        px, lines = self._theme.px, self.lines()
        height = self.height() / len(lines)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            for k, line in enumerate(lines):
                left = px(8)
                for entry in line:
                    self._draw(painter, entry, QRectF(left, k * height, self.width(), height))
                    left += self._width(entry) + px(8)

    def _draw(self, painter: QPainter, entry: LegendEntry, box: QRectF) -> None:
        draw_sample(painter, self._theme, entry, QPointF(box.left(), box.center().y()))
        painter.setPen(QColor(self._theme.muted))
        words = box.translated(sample_width(self._theme, entry), 0)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, entry.text)


class Key(Legend):
    """A legend over a chart. It takes the lines that it needs, and no room while it is empty."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, most_lines=3)
        self.hide()

    def put(self, entries: Sequence[LegendEntry | tuple[str, str]]) -> None:
        super().put(entries)
        self.setVisible(bool(entries))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(self._theme.px(16) * len(self.lines()))
