"""The pad to draw on, beside what the network receives and what it reads."""

from itertools import pairwise

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from playground.data.dataset import Array
from playground.data.images.hand import Hand, Strokes
from playground.data.images.preparing import PEN, Stroke
from playground.labs.images import edits
from playground.labs.images.held import Held
from playground.labs.images.tiles import inked
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.images.easel import Easel
from playground.ui.plot.painting import density, draws_pixels, fitted, pen, pixmap
from playground.ui.widgets.basics import button, column, row, tip
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Choice, Switch


def take(ctx: Context, picture: int | None = None) -> None:
    """Put one of the data's pictures in hand, or nothing."""
    ctx.hold(Hand(picture=picture, centred=ctx.hand.centred))


class Pad(Easel):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, "Drawing pad")
        self.held: Held | None = None
        self.chances: Array | None = None
        self.classes: tuple[str, ...] = ()
        self.drawing = False
        # The strokes as a picture, with the lines that it holds.
        self._ink, self._sized = QPixmap(), Memo()
        self._inked: list[Stroke] = []
        self.setMouseTracking(True)

    @property
    def paper(self) -> QRectF:
        margin = self.theme.px(5)
        side = min(self.height() - margin, self.width() * 0.61)
        return QRectF(margin, (self.height() - side) / 2, side, side)

    def put(self, held: Held | None, chances: Array | None, classes: tuple[str, ...]) -> None:
        self.held, self.chances, self.classes = held, chances, classes
        self.setAccessibleDescription("" if chances is None else f"Reads {classes[chances.argmax()]}")
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.paper.contains(event.position()):
            return
        if event.button() == Qt.MouseButton.RightButton:
            self.ctx.wipe()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.drawing = True
            self.ctx.say("")
            self._add(event, (*self.ctx.hand.strokes, ()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self.paper.contains(event.position())
        self.setCursor(Qt.CursorShape.CrossCursor if over else Qt.CursorShape.ArrowCursor)
        if self.drawing and event.buttons() & Qt.MouseButton.LeftButton:
            self._add(event, self.ctx.hand.strokes or ((),))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.drawing = False
        self.ctx.end_stroke()

    def hideEvent(self, event: QHideEvent) -> None:
        self.drawing = False
        self.ctx.end_stroke()

    def _add(self, event: QMouseEvent, strokes: Strokes) -> None:
        at = (event.position() - self.paper.topLeft()) / self.paper.width()
        x, y = np.clip([at.x(), at.y()], PEN / 2, 1 - PEN / 2).tolist()
        self.ctx.draw((*strokes[:-1], (*strokes[-1], (x, y))))

    def _draw_lines(self, painter: QPainter, lines: list[Stroke]) -> None:
        paper = self.paper
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(self.theme.ink, PEN * paper.width()))
        for line in lines:
            start, end = (paper.topLeft() + QPointF(*place) * paper.width() for place in line)
            painter.drawLine(start, end + QPointF(0.01, 0))

    def _draw_strokes(self, painter: QPainter) -> None:
        """On screen only new lines are drawn, since a wide pen is slow."""
        strokes, scale = self.ctx.hand.strokes, density(painter)
        lines: list[Stroke] = [line for each in strokes for line in pairwise((each[0], *each))]
        if not draws_pixels(painter):
            return self._draw_lines(painter, lines)
        if self._sized.changed(self.size(), scale) or lines[: len(self._inked)] != self._inked:
            self._ink, self._inked = pixmap(self.size(), scale, lambda _: None), []
        with QPainter(self._ink) as inker:
            self._draw_lines(inker, lines[len(self._inked) :])
        self._inked = lines
        painter.drawPixmap(0, 0, self._ink)

    def draw(self, painter: QPainter) -> None:
        theme, px, paper, held = self.theme, self.theme.px, self.paper, self.held
        painter.setPen(pen(theme.edge))
        painter.setBrush(QColor(theme.well))
        painter.drawRoundedRect(paper, px(8), px(8))
        if held is None:
            self.notice(painter, "Draw here with the mouse.\nRight-click to wipe.", paper)
        elif held.label is not None:
            self.picture(painter, paper.adjusted(px(8), px(8), -px(8), -px(8)), inked(held.levels, theme))
            box = QRectF(paper.left(), paper.bottom() - px(32), paper.width(), px(22))
            self.write(painter, box, f"labelled {self.classes[held.label]}", size=13)
        self._draw_strokes(painter)

        side = QRectF(self.rect()).adjusted(paper.right() + px(14), 0, -px(6), -px(2))
        half = side.width() / 2
        size = min(half - px(4), side.height() * 0.3)
        first = QRectF(side.left(), side.top() + px(18), half, size)
        second = first.translated(half, 0)
        for box, text in ((first, "receives"), (second, "reads")):
            self.write(painter, QRectF(box.left(), side.top(), half, px(16)), text)
        if held is None:
            self.outline(painter, fitted(first, (1, 1)), theme.line)
        else:
            self.picture(painter, first, inked(held.levels, theme))
        if self.chances is not None and np.isfinite(self.chances).all():
            best = int(self.chances.argmax())
            name = self.classes[best]
            large = max(int(min(size * 0.9, 1.6 * half / len(name)) / theme.zoom), 11)
            self.write(painter, second, name, theme.classes[best], large, bold=True)
        if self.classes:
            self.bars(painter, side.adjusted(0, size + px(26), 0, 0), self.classes, self.chances)


class PadCard(Card):
    def __init__(self, ctx: Context) -> None:
        self.pad = Pad(ctx)
        self.centring = Switch(ctx, "Crop and centre", lambda on: ctx.hold(replace(ctx.hand, centred=on)))
        self.label = Choice("Label", lambda label: ctx.point(label=label))
        self.label.setMinimumWidth(ctx.theme.px(76))
        self.add = button(ctx, "Add as", "", self._add, "plus")
        self.remove = button(ctx, "Remove", "Take this picture out of the data.", self._remove, "minus")
        self.wipe = button(ctx, "Wipe", "", ctx.wipe, "erase", "quiet")
        self._classes = ctx.document.data.classes
        body = QWidget()
        tools = row(self.centring, None, self.remove, self.add, self.label, margins=(6, 0, 4, 0), gap=4)
        column((self.pad, 1), tools, on=body, gap=4)
        super().__init__(ctx, "Pad", body, None, self.wipe)
        self.picture = self.pad
        ctx.bind(self._show_tools)

    def put(self, held: Held | None, chances: Array | None) -> None:
        ctx, classes = self.ctx, self.ctx.document.data.classes
        self.pad.put(held, chances, classes)
        taken = held is not None and held.label is not None
        self.label.put(list(enumerate(classes)), self._label())
        self.centring.setChecked(ctx.hand.centred)
        for widget, usable, hint, reason in (
            (self.add, held, "Add the drawing to the training pictures, with this label.", "Draw first."),
            (self.wipe, held, "Empty the pad. A right-click on it does so too.", "The pad is empty."),
            (
                self.centring,
                not taken,
                "The digits were cropped, scaled and centred. Without that, draw a small one in a corner.",
                "The data's pictures are taken as they are. This applies to drawings.",
            ),
        ):
            widget.setEnabled(bool(usable))
            tip(widget, hint if usable else reason)
        self._show_tools()

    def _show_tools(self) -> None:
        held, free = self.pad.held, "tools" not in self.ctx.locked
        taken = held is not None and held.label is not None
        self.remove.setVisible(free and taken)
        self.add.setVisible(free and not taken)
        self.label.setVisible(free and not taken)

    def _label(self) -> int:
        """The choice follows its name when the classes change places."""
        pointer, old, classes = self.ctx.pointer, self._classes, self.ctx.document.data.classes
        if old and old != classes and (name := old[min(pointer.label, len(old) - 1)]) in classes:
            self.ctx.point(label=classes.index(name))
        self._classes = classes
        return min(pointer.label, len(classes) - 1)

    def _add(self) -> None:
        if (held := self.pad.held) and self.ctx.edit(
            "add picture", edits.with_picture, held.levels, self._label()
        ):
            take(self.ctx)
            data, label = self.ctx.document.data, self._label()
            if data.test_count and label not in data.held_out.labels:
                untested = f"The test score leaves out '{data.classes[label]}', which has no test picture."
                self.ctx.say(f"{untested} Move the Test slider to hold some out.")

    def _remove(self) -> None:
        self.ctx.edit("remove picture", edits.without_picture, self.ctx.hand.picture)
