"""The boxes of a step's task: how far its goal is, and the question that it asks."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QPushButton, QWidget

from playground.lessons.conditions import Gauge
from playground.lessons.library import Question
from playground.scene.theme import Theme
from playground.ui.context import Context
from playground.ui.lessons.prose import Prose
from playground.ui.style import font
from playground.ui.widgets.basics import Item, button, column, label, row

MOST_CHARACTERS = 2000


class Box(QFrame):
    def __init__(self, heading: str, role: str, *items: Item) -> None:
        super().__init__()
        self.setObjectName("task")
        self.setProperty("role", role)
        self.heading = label(heading, role)
        column(self.heading, *items, on=self, gap=3, margins=(10, 6, 10, 7))


class Gauges(QWidget):
    """A line for each condition: its value now, and what is wanted. It changes in every frame of training."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.gauges: Sequence[Gauge] = ()
        self._theme = theme
        self.setAccessibleName("Distance to the goal")
        self.setFixedHeight(0)

    def put(self, gauges: Sequence[Gauge]) -> None:
        if gauges != self.gauges:
            self.gauges = gauges
            self.setFixedHeight(sum(map(self._height, gauges)))
            lines = (g.title + f" {g.now}, wanted {g.wanted}" * bool(g.now) for g in gauges)
            self.setAccessibleDescription("; ".join(lines))
            self.update()

    def _height(self, gauge: Gauge) -> int:
        return self._theme.px(33 if gauge.now else 19)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, px = self._theme, self._theme.px
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def write(text: str, left: float, top: float, ink: str, bold: bool = False) -> float:
                painter.setFont(face := font(theme, 12, bold, steady=bold))
                painter.setPen(QColor(ink))
                room = QRectF(left, top, self.width() - left, px(16))
                text = QFontMetrics(face).elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
                return left + QFontMetrics(face).horizontalAdvance(text)

            top = px(2)
            for each in self.gauges:
                ink = theme.success if each.met else theme.ink
                write("✓" if each.met else "○", 0, top, ink if each.met else theme.muted, True)
                write(each.title, px(17), top, theme.muted if each.now else ink)
                left = write(each.now, px(17), top + px(15), ink, True)
                if each.now != each.wanted or (each.now and not each.met):
                    write(f"   wanted: {each.wanted}", left, top + px(15), theme.muted)
                top += self._height(each)


class ChoiceButton(QPushButton):
    """Its text wraps, and may hold formulas."""

    def __init__(self, theme: Theme, text: str) -> None:
        super().__init__()
        self.prose = Prose(theme, "")
        self.prose.put(text)
        self.prose.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName(text)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(self.prose.sizePolicy())
        column(self.prose, on=self, margins=(8, 4))


class AnswerField(QPlainTextEdit):
    """Its text wraps. Enter sends it."""

    def __init__(self, send: Callable[[], object]) -> None:
        super().__init__()
        self._send = send
        self.setAccessibleName("Your answer")
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(1)

    def text(self) -> str:
        return " ".join(self.toPlainText().split())[:MOST_CHARACTERS]

    def set_lines(self, lines: int) -> None:
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 13)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._send()
        else:
            super().keyPressEvent(event)


class Asking(Box):
    def __init__(self, ctx: Context, answer: Callable[[str], object], typed: Callable[[str], object]) -> None:
        self.question, self.objection = (
            Prose(ctx.theme, "Question"),
            Prose(ctx.theme, "Reply", ctx.theme.danger),
        )
        self.entry, self._typing, self._choosing = AnswerField(self._send), QWidget(), QWidget()
        super().__init__("QUESTION", "task", self.question, self._typing, self._choosing, self.objection)
        self._theme, self._answer = ctx.theme, answer
        self._choices: dict[ChoiceButton, str] = {}
        self._list = column(on=self._choosing, gap=4, margins=(0, 2, 0, 0))
        self.entry.textChanged.connect(lambda: typed(self.entry.text()))
        self._check = button(ctx, "Check", "Check your answer (Enter).", self._send)
        line = row((self.entry, 1), self._check, on=self._typing, gap=4, margins=(0, 2, 0, 0))
        line.setAlignment(self._check, Qt.AlignmentFlag.AlignBottom)

    @property
    def proses(self) -> list[Prose]:
        return [self.question, self.objection, *(each.prose for each in self._choices)]

    def pose(self, ask: Question, texts: Sequence[str]) -> None:
        """`texts` are the question and its choices, with their numbers filled in."""
        self.question.put(texts[0])
        if [*self._choices.values()] != [choice.text for choice in ask.choice]:
            for old in self._choices:
                old.hide()
                old.deleteLater()
            self._choices = {ChoiceButton(self._theme, choice.text): choice.text for choice in ask.choice}
            for each, text in self._choices.items():
                each.clicked.connect(partial(lambda text, _=False: self._answer(text), text))
                self._list.addWidget(each)
        for each, text in zip(self._choices, texts[1:], strict=True):
            each.prose.put(text)
        self._typing.setVisible(not ask.choice)
        self._choosing.setVisible(bool(ask.choice))
        self.entry.set_lines(1 if ask.number else 3)
        self.entry.setPlaceholderText("A number" if ask.number else "A sentence")

    def put(self, answer: str, objection: str, right: bool) -> None:
        self.objection.put(objection)
        self.objection.setVisible(bool(objection))
        self.entry.setReadOnly(right)
        self._check.setVisible(not right)
        for each, text in self._choices.items():
            each.setChecked(text == answer)
            each.setVisible(not right or text == answer)
        if right and self.entry.hasFocus():
            # So that Space is Play again.
            self.window().setFocus()

    def _send(self) -> None:
        if self.entry.text() and not self.entry.isReadOnly():
            self._answer(self.entry.text())
