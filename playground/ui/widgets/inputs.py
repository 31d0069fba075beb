"""Small inputs that Qt lacks. Each reports only what the user does, never a value that was set."""

import re
from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
)

from playground.core.errors import InputError
from playground.core.notation import isolated
from playground.data.formula.reader import read
from playground.ui.context import Context
from playground.ui.widgets.basics import button, row, tooltip
from playground.ui.widgets.unsent import Line

Options = Sequence[tuple[Any, str]]


class Segments(QFrame):
    """A few choices side by side. Each option is (value, text, tooltip)."""

    def __init__(
        self,
        ctx: Context,
        options: Sequence[tuple[Any, str, str]],
        choose: Callable[[Any], object],
        role: str = "",
    ) -> None:
        super().__init__()
        self.setObjectName("" if role else "segments")
        self.buttons: dict[Any, QPushButton] = {}
        self._choose = choose
        self._value: Any = None
        layout = row(on=self, gap=0, margins=(0 if role else 2,))
        for value, text, hint in options:
            self.buttons[value] = each = button(ctx, text, hint, None, role=role)
            each.setCheckable(True)
            each.clicked.connect(lambda _=False, value=value: self._clicked(value))
            layout.addWidget(each)

    def put(self, value: Any) -> None:
        self._value = value
        for key, each in self.buttons.items():
            each.setChecked(key == value)

    def _clicked(self, value: Any) -> None:
        self.put(self._value)
        self._choose(value)


class Choice(QComboBox):
    def __init__(self, name: str, choose: Callable[[Any], object]) -> None:
        super().__init__()
        self._options: Options = ()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.activated.connect(lambda index: choose(self._options[index][0]))

    def put(self, options: Options, value: Any, otherwise: str = "") -> None:
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _, text in options])
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 420))
        self.setPlaceholderText(otherwise)
        self.setCurrentIndex(next((i for i, (key, _) in enumerate(options) if key == value), -1))

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        room = self.width() - 26
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )

    def bar(self, value: Any, reason: str | None) -> None:
        """Disable one option and say why or, with no reason, enable it."""
        model = cast(QStandardItemModel, self.model())
        for index, (key, text) in enumerate(self._options):
            if key == value:
                model.item(index).setEnabled(not reason)
                model.item(index).setToolTip(tooltip(reason))
                model.item(index).setText(f"{text} (too large)" if reason else text)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change what passes under the cursor.
        event.ignore()


class Slider(QSlider):
    """A slider whose knob jumps to a click."""

    def __init__(
        self, name: str, steps: int, move: Callable[[int], object], done: Callable[[], object]
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, steps - 1)
        self.setPageStep(max(steps // 10, 1))
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(36)
        self._done = done
        self.valueChanged.connect(move)

    def put(self, position: int) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(position)
            self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along = round(event.position().x()) - 7
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, self.width() - 14))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
        self._done()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Entry(Line):
    """Text that takes effect on Enter or on leaving it. Bad input goes to the status line."""

    left = Signal()
    # Else Enter hands the keys back, so that Space is Play again.
    keeps_focus = False

    def __init__(self, ctx: Context, name: str, enter: Callable[[str], object]) -> None:
        super().__init__()
        self._ctx, self._enter, self._shown = ctx, enter, ""
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.escaped.connect(self._take_back)
        self._typed_for = ctx.document.kind
        self.textEdited.connect(self._note_sheet)

    def _note_sheet(self) -> None:
        self._typed_for = self._ctx.document.kind

    def put(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _take_back(self) -> None:
        self.setText(self._shown)
        self._ctx.say("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        typed = self.text()
        if not self._finish():
            # The mistake stays to be mended, and the next keys do not fall through to the shortcuts.
            self.setText(typed)
            self.setModified(True)
        elif not (self.keeps_focus and typed):
            self.clearFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._finish()
        self.left.emit()

    def _finish(self) -> bool:
        """Returns False if what was typed is refused."""
        if not self.isModified():
            return True
        typed = self.text().strip()
        self._take_back()
        if self._typed_for != self._ctx.document.kind and not self.isVisible():
            # A file that was dropped or has finished loading has taken away what this was typed for.
            return True
        try:
            self._enter(typed)
        except InputError as error:
            self._ctx.say(str(error), error=True)
        return not self._ctx.message_is_error


def typed_number(text: str) -> float:
    """As in a table's cell, or a formula with no unknowns, such as 2pi or 1/300."""
    # The table reader is slow to load, and most launches never need it.
    from playground.files.tables import number

    if "," in text or not re.search(r"pi|[π/*^√]|\w\(", text):
        return number(text)
    with np.errstate(all="ignore"):
        value = float(read(text, {}, what="a number", strict=True)({}))
    if not isfinite(value):
        raise InputError(f"{isolated(text)} has no finite value.")
    return value


class Switch(QCheckBox):
    def __init__(self, ctx: Context, text: str, flip: Callable[[bool], object]) -> None:
        super().__init__(text)
        self._theme = ctx.theme
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: flip(self.isChecked()))

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance(self.text()) + self._theme.px(36), self._theme.px(22)
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, on, live = self._theme, self.isChecked(), self.isEnabled()
        width, height = theme.px(28), theme.px(16)
        track = QRectF(self.width() - width - 1, (self.height() - height) / 2, width, height)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.ink if live else theme.faint))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.text())
            painter.setPen(QColor(theme.ink) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent if on and live else theme.edge))
            painter.drawRoundedRect(track, height / 2, height / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.card))
            knob = QPointF(
                track.right() - height / 2 if on else track.left() + height / 2, track.center().y()
            )
            painter.drawEllipse(knob, height / 2 - 2, height / 2 - 2)
