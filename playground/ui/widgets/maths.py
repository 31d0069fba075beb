"""Lines of mathematics: typeset formulas mixed with live numbers and matrices."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.core.working import Algebra, Cell, Heading, Line, Matrix, Name, Part, Result, Words
from playground.scene.theme import Theme
from playground.session.queries import Memo
from playground.ui.plot.painting import pen
from playground.ui.style import font
from playground.ui.widgets.basics import column, scrolling
from playground.ui.widgets.typeset import typeset


class _Box(NamedTuple):
    """Something measured, to be drawn with its left end on the line's middle."""

    width: float
    above: float
    below: float
    draw: Callable[[QPainter, QPointF], None]
    # What follows a word of prose, in place of the gap between parts.
    space: float = 0


class Maths(QWidget):
    """Each line is a sequence of parts, which wraps between them. Put it in a scroll area."""

    # (key, row, column) of the cell under the cursor, or None.
    hovered = Signal(object)

    def __init__(self, theme: Theme, name: str, em: float = 16, grows: bool = False) -> None:
        """If it `grows`, the type is as large as lets all of it show, up to twice the usual size."""
        super().__init__()
        self._usual, self._grows = (theme, em), grows
        self._growth, self._grown_for = 1.0, Memo()
        self.lines: Sequence[Line] = ()
        # Where each cell of a keyed matrix was last drawn.
        self.cells: dict[Cell, QRectF] = {}
        self._theme, self._em = theme, em * theme.zoom
        self._size = min(em, 14)
        self._placed: list[tuple[_Box, QPointF]] = []
        self._hovered: Cell | None = None
        self.setAccessibleName(name)
        self.setMouseTracking(True)

    def put(self, lines: Sequence[Line]) -> None:
        if lines != self.lines:
            self.lines = lines
            self._lay_out()

    def _lay_out(self) -> None:
        (theme, em), room = self._usual, (self.parentWidget() or self).size()
        # Under the same first line the type does not grow again, or it would flicker as the rest changes.
        if self._grows and self._grown_for.changed(room, self.lines[:1]):
            self._growth = min(room.width() / theme.px(440), room.height() / theme.px(150), 2)
        for growth in (*(each for each in (2, 1.75, 1.5, 1.3, 1.15) if each <= self._growth), 1):
            self._theme, self._em = replace(theme, zoom=theme.zoom * growth), em * theme.zoom * growth
            width, height = self._place()
            if width <= room.width() and height <= room.height():
                break
        self._growth = growth
        self.setMinimumSize(width, height)
        self.update()

    def _place(self) -> tuple[int, int]:
        px = self._theme.px
        margin, gap = px(8), px(5)
        # The scroll area's width, since this widget's own grows to hold the widest part.
        room = (self.parentWidget() or self).width() - margin
        self._placed, top, widest = [], float(px(4)), 0.0
        for line in self.lines:
            pieces: list[list[tuple[_Box, float]]] = [[]]
            left = float(margin)
            for box in (box for part in line for box in self._boxes(part)):
                if pieces[-1] and left + box.width > room:
                    pieces.append([])
                    left = margin + max(min(px(16), room - margin - box.width), 0)
                pieces[-1].append((box, left))
                widest = max(widest, left + box.width)
                left += box.width + (box.space or gap)
            for piece in filter(None, pieces):
                middle = top + max(box.above for box, _ in piece)
                self._placed += [(box, QPointF(left, middle)) for box, left in piece]
                top = middle + max(box.below for box, _ in piece) + px(3)
            top += px(4)
        return round(widest) + 2, round(top)

    def _boxes(self, part: Part) -> Iterator[_Box]:
        theme = self._theme
        match part:
            case Algebra(latex):
                # A sum's limits go beside it, which saves a third of the line's height.
                yield self._formula(latex.replace(r"\sum_", r"{\textstyle\sum}_"))
            case Matrix():
                yield self._matrix(part)
            case Result(text, size, latex):
                yield self._named(latex, self._text(text, size, theme.accent, bold=True), theme.accent)
            case Heading(number, text):
                yield self._text(str(number), 12.5, theme.accent, bold=True)
                yield from self._prose(text, 12.5)
            case Words(text):
                for index, piece in enumerate(text.split("$")):
                    yield from [self._formula(piece, theme.muted)] if index % 2 else self._prose(piece, 13)
            case Name(text, latex):
                yield self._named(latex, self._text(" ".join(text.split()), self._size))
            case _:
                yield self._text(part, self._size)

    def _named(self, latex: str, rest: _Box, ink: str = "") -> _Box:
        if not latex:
            return rest
        name = self._formula(latex, ink, inline=True)
        left = name.width + self._theme.px(4)

        def draw(painter: QPainter, at: QPointF) -> None:
            name.draw(painter, at)
            rest.draw(painter, at + QPointF(left, 0))

        return _Box(left + rest.width, max(name.above, rest.above), max(name.below, rest.below), draw)

    def _prose(self, text: str, size: float) -> list[_Box]:
        """Word by word, so that it wraps."""
        space, *words = (self._text(word, size, self._theme.muted) for word in (" ", *text.split()))
        return [word._replace(space=space.width) for word in words[:-1]] + words[-1:]

    def _formula(self, latex: str, ink: str = "", inline: bool = False) -> _Box:
        formula, em = typeset(latex, ink or self._theme.ink, inline), self._em
        # An equals sign sits this far above the baseline.
        axis = 0.27 * em
        return _Box(
            formula.width * em,
            formula.ascent * em - axis,
            (formula.height - formula.ascent) * em + axis,
            lambda painter, at: formula.draw(painter, at.x(), at.y() + axis, em),
        )

    def _text(self, text: str, size: float, ink: str = "", bold: bool = False) -> _Box:
        face = font(self._theme, size, bold)
        metrics = QFontMetricsF(face)

        def draw(painter: QPainter, at: QPointF) -> None:
            painter.setFont(face)
            painter.setPen(QColor(ink or self._theme.ink))
            painter.drawText(at + QPointF(0, metrics.xHeight() * 0.56), text)

        return _Box(metrics.horizontalAdvance(text), metrics.height() / 2, metrics.height() / 2, draw)

    def _matrix(self, part: Matrix) -> _Box:
        theme, pad = self._theme, self._theme.px(5)
        boxes = [
            [
                self._formula(c.latex, inline=True) if isinstance(c, Algebra) else self._text(c, 13)
                for c in cells
            ]
            for cells in part.cells
        ]
        widths = [max(box.width for box in cells) + 2 * pad for cells in zip(*boxes, strict=True)]
        line = max((2 * max(box.above, box.below) for cells in boxes for box in cells), default=0) + 2
        width, half = sum(widths) + pad, line * len(boxes) / 2

        def draw(painter: QPainter, at: QPointF) -> None:
            for r, cells in enumerate(boxes):
                left = at.x() + pad / 2
                for c, box in enumerate(cells):
                    cell = QRectF(left, at.y() - half + r * line, widths[c], line)
                    if part.key is not None:
                        self.cells[part.key, r, c] = cell
                    if (r, c) in part.lit or (part.key, r, c) == self._hovered:
                        painter.setPen(Qt.PenStyle.NoPen)
                        painter.setBrush(QColor(theme.tint))
                        painter.drawRoundedRect(cell, 4, 4)
                    box.draw(painter, QPointF(cell.right() - pad - box.width, cell.center().y()))
                    left += widths[c]
            painter.setPen(pen(theme.ink, 1.1 * theme.zoom))
            for x, serif in ((at.x() + 0.5, pad), (at.x() + width - 0.5, -pad)) if part.brackets else ():
                corners = ((serif, -half), (0, -half), (0, half), (serif, half))
                painter.drawPolyline([QPointF(x + dx, at.y() + dy) for dx, dy in corners])

        return _Box(width, half + 1, half + 1, draw)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.cells = {}
        seen = self.visibleRegion().boundingRect().united(event.rect())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, at in self._placed:
                if at.y() + box.below >= seen.top() and at.y() - box.above <= seen.bottom():
                    box.draw(painter, at)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._grows or event.size().width() != event.oldSize().width():
            self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(next((key for key, cell in self.cells.items() if cell.contains(event.position())), None))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.hovered.emit(cell)
            self.update()


class Worked(QWidget):
    """Maths in its scroll area."""

    def __init__(self, theme: Theme, name: str, em: float = 17) -> None:
        super().__init__()
        self._theme = theme
        self.maths = Maths(theme, name, em, grows=True)
        self.put = self.maths.put
        self.area = scrolling(self.maths, sideways=True)
        column(self.area, on=self)

    @property
    def columns(self) -> int:
        """How many columns of a matrix there is room for."""
        return min(max(self.width() // self._theme.px(68), 6), 16)
