"""The fields that a lesson is typed into. Each reports every key at once, so there is nothing to apply."""

import re
from collections.abc import Callable
from math import ceil

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QLineEdit, QPlainTextEdit, QSizePolicy

from playground.core.errors import InputError
from playground.lessons.formulas import FORMULA
from playground.lessons.playing import SLOT
from playground.scene.theme import Theme
from playground.ui.plot.painting import pen
from playground.ui.style import icon
from playground.ui.widgets.basics import plain, tip
from playground.ui.widgets.inputs import typed_number

TITLE_LENGTH = 200
# What students will not read as it is typed.
MARKUP = re.compile(rf"{SLOT.pattern}|{FORMULA.pattern}|\*\*.+?\*\*", re.DOTALL)


def line(name: str, text: str, example: str, typed: Callable[[str], object]) -> QLineEdit:
    field = QLineEdit(text)
    field.setAccessibleName(name)
    field.setPlaceholderText(example)
    field.setCursorPosition(0)
    field.textEdited.connect(typed)
    return field


def percentage(number: float) -> float:
    """The share that a number with no % sign stands for."""
    if 0 < number < 1:
        raise InputError(f"Write {number:g}% or {100 * number:g}%.")
    return number / 100


def number(
    name: str,
    value: str,
    share: Callable[[float], float] | None,
    mistake: QLabel,
    typed: Callable[[str], object],
) -> QLineEdit:
    """`value` and what is reported are as a lesson writes numbers. A `share` is shown as a percentage."""
    latest = value

    def read(text: str) -> None:
        nonlocal latest
        try:
            found = typed_number(text)
            found = share(found) if share and "%" not in text else found
            typed(f"{found:.15g}")
            latest = str(found)
            mistake.hide()
        except InputError as error:
            if share:
                # Not the 0 that was typed on the way to 0.2.
                typed(value)
            mistake.setText(str(error))
            mistake.show()

    def show_share() -> None:
        nonlocal value
        if mistake.isHidden():
            value = latest
            field.setText(f"{100 * float(value):.6g}%")

    mistake.hide()
    field = line(name, value, "A number", read)
    if share:
        show_share()
        field.editingFinished.connect(show_share)
    return field


class _Markup(QSyntaxHighlighter):
    def __init__(self, field: QPlainTextEdit, theme: Theme) -> None:
        super().__init__(field.document())
        self._style = QTextCharFormat()
        self._style.setForeground(QColor(theme.accent))

    def highlightBlock(self, text: str) -> None:
        for found in MARKUP.finditer(text):
            self.setFormat(found.start(), len(found[0]), self._style)


class Text(QPlainTextEdit):
    """It grows with its text, so that only the panel scrolls."""

    def __init__(
        self, theme: Theme, name: str, text: str, example: str, lines: int, typed: Callable[[str], object]
    ) -> None:
        super().__init__(text)
        self._lines = lines
        self.setAccessibleName(name)
        self.setPlaceholderText(example)
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.moveCursor(self.textCursor().MoveOperation.End)
        # At once, since highlighting later would pass for typing.
        _Markup(self, theme).rehighlight()
        self.textChanged.connect(lambda: typed(self.toPlainText()))

    def sizeHint(self) -> QSize:
        lines = max(self.document().size().height(), self._lines)
        return QSize(1, ceil(lines * (self.fontMetrics().lineSpacing() + 0.5)) + 14)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class Tick(QCheckBox):
    def __init__(
        self, theme: Theme, text: str, ticked: bool, flip: Callable[[bool], object], hint: str = ""
    ) -> None:
        super().__init__(plain(text))
        self._theme, self._words = theme, text
        self.setAccessibleName(text)
        self.setChecked(ticked)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tip(self, hint)
        self.clicked.connect(lambda: flip(self.isChecked()))

    def sizeHint(self) -> QSize:
        px = self._theme.px
        return QSize(
            px(24 if self._words else 17) + self.fontMetrics().horizontalAdvance(self._words), px(20)
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, on, side = self._theme, self.isChecked(), self._theme.px(15)
        box = QRectF(0.5, (self.height() - side) // 2 + 0.5, side, side)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            painter.setPen(pen(theme.ink if self.hasFocus() else theme.accent if on else theme.faint))
            painter.setBrush(QColor(theme.accent if on else theme.card))
            painter.drawRoundedRect(box, 4, 4)
            if on:
                icon("check", theme.on_accent).paint(painter, box.toRect().adjusted(1, 1, -1, -1))
            painter.setPen(QColor(theme.ink))
            painter.drawText(
                self.rect().adjusted(theme.px(23), 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._words
            )


def well() -> QFrame:
    box = QFrame()
    box.setObjectName("well")
    return box
