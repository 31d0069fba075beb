"""The confusion matrix, beside the pictures that it counts."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from playground.core.numbers import counted
from playground.data.dataset import Array
from playground.labs.images.survey import Read, Survey
from playground.labs.images.tiles import inked
from playground.ui.context import Context
from playground.ui.labs.images.easel import RIGHT, Easel
from playground.ui.labs.images.pad import take
from playground.ui.style import colour, font
from playground.ui.widgets.basics import Readout, column, row, tip, tool, turned
from playground.ui.widgets.inputs import Segments

Cell = tuple[int, int]


class Matrix(Easel):
    def __init__(self, ctx: Context, choose: Callable[[Cell], None]) -> None:
        super().__init__(ctx, "Confusion matrix")
        self.counts: Array = np.zeros((0, 0), int)
        self.names: tuple[str, ...] = ()
        self.chosen: Cell | None = None
        self._choose = choose
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        tip(self, "A row for each label, and a column for each reading. Click a cell to see its pictures.")

    def cell(self, true: int, read: int) -> QRectF:
        """Row or column −1 holds the names."""
        px, count = self.theme.px, len(self.names)
        left, top = px(16) + px(min(7 * max(map(len, self.names)) + 6, 52)), px(30)
        width, height = (self.width() - left) / count, min((self.height() - top) / count, px(56))
        x, width = (px(16), left - px(20)) if read < 0 else (left + read * width, width - 1)
        y, height = (px(14), px(16)) if true < 0 else (top + true * height, height - 1)
        return QRectF(x, y, width, height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for true, read in np.ndindex(self.counts.shape):
            if self.cell(true, read).adjusted(0, 0, 1, 1).contains(event.position()):
                return self._choose((true, read))

    def draw(self, painter: QPainter) -> None:
        if not self.names:
            return
        theme, px, first = self.theme, self.theme.px, self.cell(0, 0)
        digits = len(str(self.counts.max()))
        size = max(min(int(min(first.height() * 0.75, 1.5 * first.width() / digits) / theme.zoom), 14), 6)
        whole = first.united(self.cell(len(self.names) - 1, len(self.names) - 1))
        self.write(painter, QRectF(whole.left(), 0, whole.width(), px(14)), "read as", size=11)
        painter.save()
        painter.rotate(-90)
        self.write(painter, QRectF(-whole.bottom(), 0, whole.height(), px(14)), "labelled", size=11)
        painter.restore()
        for true, counts in enumerate(self.counts.tolist()):
            name, ink = self.names[true], theme.classes[true]
            self.write(painter, self.cell(true, -1), name, ink, 11.5, RIGHT, True)
            self.write(painter, self.cell(-1, true), name, ink, 11.5, bold=True)
            for read, count in enumerate(counts):
                box = first.translated(read * (first.width() + 1), true * (first.height() + 1))
                share = (count / sum(counts)) ** 0.5 if count else 0
                fill = colour(ink if read == true else theme.danger, 0.1 + 0.35 * share)
                painter.fillRect(box, fill if count else QColor(theme.well))
                if count:
                    self.write(painter, box, str(count), theme.ink, size)
        if self.chosen:
            self.outline(painter, self.cell(*self.chosen), theme.accent, 2)


class Pictures(Easel):
    """A page of pictures, each over its reading."""

    def __init__(self, ctx: Context, turn: Callable[[int], None], resized: Callable[[], None]) -> None:
        super().__init__(ctx, "Pictures")
        self.read: Read | None = None
        self.rows: Array = np.zeros(0, np.intp)
        self.empty = ""
        self._turn, self._resized = turn, resized
        self._scrolled = 0.0
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        tip(self, "Under each picture is its reading, after its label if that differs. Click one to take it.")

    def _caption(self) -> tuple[int, int]:
        """Its width and its lines. Words need a line each, for the label and for the reading."""
        px, names = self.theme.px, self.read.data.classes if self.read else ()
        width = QFontMetrics(font(self.theme, 11, True, steady=False)).horizontalAdvance
        longest = max(names, key=width, default="")
        if width(f"{longest} → {longest}") <= px(44):
            return px(44), 1
        return min(width(f"→ {longest}") + 2, px(110)), 2

    @property
    def boxes(self) -> list[QRectF]:
        px, (words, lines) = self.theme.px, self._caption()
        side, under = max(px(44), self.height() // 9), px(4 + 13 * lines)
        columns = max(self.width() // (max(side, words) + px(4)), 1)
        rows = max(round(self.height() / (side + under)), 1)
        across, down = self.width() / columns, self.height() / rows
        side = int(min(across - px(4), down - under))
        return [
            QRectF(
                round(k % columns * across + (across - side) / 2), round(k // columns * down) + 2, side, side
            )
            for k in range(columns * rows)
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A trackpad sends many small turns, which must add up to a notch.
        self._scrolled -= sum(turned(event))
        if pages := int(self._scrolled):
            self._scrolled -= pages
            self._turn(pages)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for box, at in zip(self.boxes, self.rows, strict=False):
            if self.read and box.contains(event.position()):
                take(self.ctx, int(self.read.data.ids[at]))

    def draw(self, painter: QPainter) -> None:
        if self.read is None or not len(self.rows):
            return self.notice(painter, self.empty)
        theme, data = self.theme, self.read.data
        assert data.raster is not None
        pixels = inked(data.raster.levels(data.x[self.rows]), theme)
        words, lines = self._caption()
        for box, at, own in zip(self.boxes, self.rows, pixels, strict=False):
            true, read = data.labels[at], self.read.chances[at].argmax()
            shown = self.picture(painter, box, own, theme.line if true == read else theme.danger)
            if data.ids[at] == self.ctx.hand.picture:
                self.outline(painter, shown, theme.accent, 2.5)
            parts = [data.classes[true]] + [f"→ {data.classes[read]}"] * int(true != read)
            width, ink = max(box.width() + 4, words), theme.muted if true == read else theme.danger
            for line, text in enumerate(parts if lines > 1 else [" ".join(parts)]):
                top = box.bottom() + line * theme.px(13)
                under = QRectF(box.center().x() - width / 2, top, width, theme.px(15))
                self.write(painter, under, text, ink, 11, bold=True)


class Gallery(QWidget):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.survey: Survey | None = None
        self._test, self._page = True, 0
        self.matrix, self.pictures = Matrix(ctx, self._choose), Pictures(ctx, self._turn, self._show)
        sets = [(False, "Training", "The pictures that the network is fitted to."), (True, "Test", "")]
        self.sets, self.caption = Segments(ctx, sets, self._choose_set), Readout("note")
        self.back = tool(ctx, "left", "Previous pictures", "", lambda: self._turn(-1), 14)
        self.on = tool(ctx, "right", "Next pictures", "", lambda: self._turn(1), 14)
        right = column(
            row(self.sets, (self.caption, 1), self.back, self.on, gap=4), (self.pictures, 1), gap=2
        )
        row((self.matrix, 44), (right, 56), on=self, gap=10, margins=(2, 0, 2, 2))

    def put(self, survey: Survey) -> None:
        if self.survey is None or survey.data.classes != self.survey.data.classes:
            self.matrix.chosen, self._page = None, 0
        self.survey = survey
        self._show()

    def _choose(self, cell: Cell) -> None:
        self.matrix.chosen, self._page = None if cell == self.matrix.chosen else cell, 0
        self._show()

    def _choose_set(self, test: bool) -> None:
        self._test, self._page = test, 0
        self._show()

    def _turn(self, pages: int) -> None:
        self._page += pages
        self._show()

    def _show(self) -> None:
        if self.survey is None:
            return
        tested, cell, pictures = bool(self.survey.test.total), self.matrix.chosen, self.pictures
        read = self.survey.test if self._test and tested else self.survey.train
        self.sets.put(read is self.survey.test)
        self.sets.buttons[True].setEnabled(tested)
        tip(self.sets.buttons[True], "The pictures that are held out." if tested else "None are held out.")
        pictures.read = read
        rows, names, room = read.worst_first(cell), read.data.classes, len(pictures.boxes)
        last = max(len(rows) - 1, 0) // room
        self._page = min(max(self._page, 0), last)
        self.back.setEnabled(self._page > 0)
        self.on.setEnabled(self._page < last)
        self.matrix.counts, self.matrix.names = counts, _ = read.confusion, names
        if cell:
            which = f"labelled {names[cell[0]]} and read as {names[cell[1]]}"
            text = counted(len(rows), "picture") if len(rows) else "No pictures"
            pictures.empty, hint = f"No picture is {which}.", f" {which}"
        else:
            pictures.empty, hint = "Draw on the pad, choose a label, and add it.", ""
            text = counted(len(rows) - int(counts.trace()), "mistake")
        sample = f" in a sample of {len(read.data):,}" * (len(read.data) < read.total)
        self.caption.put(text + sample)
        tip(self.caption, f"{text}{hint}{sample}. The worst come first.")
        pictures.rows = rows[self._page * room :][:room]
        self.update()
