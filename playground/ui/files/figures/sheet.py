"""The figure itself: a panel, and its captions laid out round it so that they cover nothing."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.data.formula.writing import letter_and_index
from playground.labs.regression.headline import Headline
from playground.scene.theme import Theme
from playground.ui.files.figures.captions import Captions
from playground.ui.style import font
from playground.ui.widgets.legend import LegendEntry, draw_sample, sample_width
from playground.ui.widgets.symbols import draw_symbol, symbol_width
from playground.ui.widgets.typeset import typeset


class Medium(NamedTuple):
    """Sizes are in the window's pixels, so the fewer there are to the inch, the larger the type."""

    width: int
    # That of a whole slide, or of the panel on a page.
    height: int
    inches: float
    # The width of a PNG.
    pixels: int
    title: float
    margin: int


MEDIA = {"page": Medium(570, 320, 16 / 2.54, 1890, 15, 6), "slide": Medium(720, 405, 40 / 3, 1920, 21, 16)}
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft
_TYPE, _LINE, _GAP = 12, 19, 16
# Lines of numbers or of a legend under a page's panel.
_MOST_LINES = 10
# The height that a slide's legend leaves its panel.
_LOWEST = 190


class Sheet(QWidget):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.theme = theme
        # Each piece of text, and where it stands.
        self.words: list[tuple[str, QRectF]] = []
        self._drawings: list[Callable[[QPainter], object]] = []
        self._type = font(theme, _TYPE, steady=False)

    def arrange(self, said: Captions, medium: Medium, size: QSize) -> QRect:
        """Returns the panel's place. `size` is the medium's own, or more for a panel that needs it."""
        self.words, self._drawings = [], []
        theme, margin, slide = self.theme, medium.margin, medium is MEDIA["slide"]
        room, top = size.width() - 2 * margin, float(margin)
        top += self._prose(said.title, font(theme, medium.title, True, False), theme.ink, margin, top, room)
        top += self._prose(said.about, font(theme, 11.5, steady=False), theme.muted, margin, top, room)
        if said.equation:
            top += self._equation(said.equation, margin, top, room)
        numbers = [LegendEntry(text) for text in said.numbers]
        if slide:
            height = size.height() - margin - top
            side = min(max(map(self._width, [*numbers, *said.legend]), default=0), 0.36 * room)
            if len(numbers) + len(said.legend) <= (height - 16) // _LINE and side < 0.36 * room:
                down = top + 8
                for entries in filter(None, (numbers, said.legend)):
                    down += self._flow(entries, margin + room - side, down, side, 99, column=True) + 8
                self.setFixedSize(size)
                return QRect(margin, round(top), round(room - side - 4 * bool(side)), round(height))
        most = 3 if slide else _MOST_LINES
        top += self._flow(numbers, margin, top, room, most)
        # A line that no legend names is worse than a lower plot.
        most = max(most, int((size.height() - margin - top - _LOWEST) // _LINE)) if slide else most
        below = _LINE * len(self._lines(said.legend, room, most)) + 6 * bool(said.legend)
        height = size.height() - margin - top - below if slide else size.height()
        self._flow(said.legend, margin, top + height + 6, room, most, centred=True)
        self.setFixedSize(size.width(), round(top + height + below + margin))
        return QRect(margin, round(top), room, round(height))

    def _prose(self, text: str, face: QFont, ink: str, left: float, top: float, room: float) -> float:
        """At most three lines. Returns their height."""
        if not text.strip():
            return 0
        metrics, flags = QFontMetricsF(face), _WRAPPED
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, 2.6 * room)
        if metrics.boundingRect(QRectF(0, 0, room, 0), flags, text).width() > room:
            flags = Qt.TextFlag.TextWrapAnywhere | Qt.AlignmentFlag.AlignLeft
        box = QRectF(left, top, room, metrics.boundingRect(QRectF(0, 0, room, 0), flags, text).height())
        self._write(text, face, ink, box, flags)
        return box.height() + 3

    def _write(self, text: str, face: QFont, ink: str, box: QRectF, flags: int) -> None:
        def draw(painter: QPainter) -> None:
            painter.setFont(face)
            painter.setPen(QColor(ink))
            painter.drawText(box, flags | Qt.TextFlag.TextDontClip, text)

        self.words.append((text, box))
        self._drawings.append(draw)

    def _symbol(self, name: str, box: QRectF) -> QRectF:
        """A parameter as its equation has it. Returns the rest of the box."""
        own = QRectF(box.left(), box.top(), symbol_width(self._type, name), box.height())

        def draw(painter: QPainter) -> None:
            painter.setPen(QColor(self.theme.ink))
            draw_symbol(painter, self._type, name, own)

        self.words.append((name, own))
        self._drawings.append(draw)
        return box.adjusted(own.width(), 0, 0, 0)

    def _equation(self, line: Headline, left: float, top: float, room: float) -> float:
        """Typeset or, where that would be too small to read, as text, which can wrap."""
        formula = typeset(line.latex, line.colour) if line.latex else None
        if formula is None or (em := min(18, room / formula.width)) < 11:
            text = re.sub(r" (?![+−] )", "\u00a0", line.text)
            return self._prose(text, self._type, line.colour, left, top + 3, room) + 6
        self.words.append((line.latex, QRectF(left, top + 4, formula.width * em, formula.height * em)))
        self._drawings.append(lambda painter: formula.draw(painter, left, top + 4 + formula.ascent * em, em))
        return formula.height * em + 9

    def _width(self, entry: LegendEntry) -> float:
        return sample_width(self.theme, entry) + QFontMetricsF(self._type).horizontalAdvance(entry.text) + 3

    def _lines(self, entries: Sequence[LegendEntry], room: float, most: int) -> list[list[LegendEntry]]:
        lines: list[list[LegendEntry]] = []
        used = room
        for entry in entries:
            if (used := used + _GAP + self._width(entry)) > room:
                lines.append([])
                used = self._width(entry)
            lines[-1].append(entry)
        if len(lines) > most:
            lines[most - 1 :] = [[LegendEntry(f"and {sum(map(len, lines[most - 1 :])):,} more")]]
        return lines

    def _flow(
        self,
        entries: Sequence[LegendEntry],
        left: float,
        top: float,
        room: float,
        most: int,
        column: bool = False,
        centred: bool = False,
    ) -> float:
        lines = [[entry] for entry in entries] if column else self._lines(entries, room, most)
        for k, line in enumerate(lines):
            spare = room - sum(self._width(entry) + _GAP for entry in line) + _GAP
            x, y = left + max(spare, 0) / 2 * centred, top + k * _LINE
            for entry in line:
                sample = sample_width(self.theme, entry) + 2 * bool(entry.colour)
                text = " ".join(entry.text.split())
                text = QFontMetricsF(self._type).elidedText(text, Qt.TextElideMode.ElideRight, room - sample)
                box = QRectF(x + sample, y, min(self._width(entry), room) - sample, _LINE)
                name, equals, _ = text.partition(" = ")
                if equals and not entry.colour and letter_and_index(name) != (name, ""):
                    box, text = self._symbol(name, box), text.removeprefix(name)
                self._write(text, self._type, self.theme.ink, box, Qt.AlignmentFlag.AlignVCenter)
                at = QPointF(x, y + _LINE / 2)
                self._drawings.append(partial(draw_sample, theme=self.theme, entry=entry, at=at))
                x += self._width(entry) + _GAP
        return len(lines) * _LINE

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for draw in self._drawings:
                draw(painter)
