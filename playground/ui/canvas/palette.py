"""What the tools draw with, doubling as the canvas's legend: classes, or a value on the colour scale."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QIcon, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from playground.core import limits
from playground.core.numbers import short
from playground.scene import shading
from playground.scene.theme import CLASS_SHAPES, Theme
from playground.session import edits
from playground.ui.context import Context
from playground.ui.plot.painting import image, pen, pixmap
from playground.ui.plot.plot import arrow
from playground.ui.plot.shapes import draw_marker
from playground.ui.style import font
from playground.ui.widgets.basics import plain, row, tip, tool


def _draws(ctx: Context) -> bool:
    """Where a lesson allows no drawing, a palette is only a legend."""
    return ctx.offers("tools", essential=True)


def class_icon(theme: Theme, label: int) -> QIcon:
    look = theme.classes[label], 35, CLASS_SHAPES[label], "solid"
    return QIcon(
        pixmap(QSize(48, 48), 1, lambda painter: draw_marker(painter, theme, QPointF(24, 25), *look))
    )


class ClassPalette(QWidget):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx = ctx
        self.buttons: list[QToolButton] = []
        self.more = tool(ctx, "plus", "Add a class", "", self._add, 14)
        self._row = row(self.more, None, on=self, gap=0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def put(self, classes: tuple[str, ...]) -> None:
        ctx, draws = self.ctx, _draws(self.ctx)
        for label in range(len(self.buttons), len(classes)):
            each = tool(ctx, "", "", "", partial(ctx.point, label=label), 14)
            each.setIcon(class_icon(ctx.theme, label))
            each.setCheckable(True)
            self.buttons.append(each)
            self._row.insertWidget(label, each)
        named = sum(len(name) + 5 for name in classes) <= 38
        style = (
            Qt.ToolButtonStyle.ToolButtonTextBesideIcon if named else Qt.ToolButtonStyle.ToolButtonIconOnly
        )
        for label, each in enumerate(self.buttons):
            each.setVisible(label < len(classes))
            if label < len(classes):
                each.setText(plain(classes[label]))
                each.setToolButtonStyle(style)
                each.setAccessibleName(f"Draw class {classes[label]}")
                each.setChecked(draws and label == min(ctx.pointer.label, len(classes) - 1))
                each.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not draws)
                tip(each, f"Draw points of class {classes[label]} (key {(label + 1) % 10}).")
        self.more.setVisible(len(classes) < limits.CLASSES and draws)

    def _add(self) -> None:
        if self.ctx.edit("add class", edits.with_new_class):
            self.ctx.point(label=len(self.ctx.document.data.classes) - 1)


class ColourBar(QWidget):
    """The colour scale. A click on it chooses the value that new points get."""

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx = ctx
        self.setAccessibleName("Value to paint")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(ctx.theme.px(24))
        ctx.bind(self._show_state)

    def _show_state(self) -> None:
        draws = _draws(self.ctx)
        self.setEnabled(draws)
        tip(self, "The colour scale." + " Click it to choose the value that new points get." * draws)
        self.update()

    def _bar(self) -> QRectF:
        px = self.ctx.theme.px
        metrics = QFontMetricsF(font(self.ctx.theme, 11.5))
        ends = (metrics.horizontalAdvance(short(end, 3)) for end in self.ctx.document.sheet.frame.colours)
        side = max(*ends, px(34)) + px(10)
        return QRectF(side, self.height() / 2 - px(5), max(min(self.width(), px(320)) - 2 * side, 10), px(10))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, bar, level = self.ctx.theme, self._bar(), self.ctx.pointer.level
        low, high = self.ctx.document.sheet.frame.colours
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.drawImage(bar, image(shading.diverging(np.linspace(-1, 1, 64)[None], theme)))
            painter.setPen(pen(theme.edge))
            painter.drawRect(bar)
            painter.setFont(font(theme, 11.5))
            painter.setPen(QColor(theme.muted))
            middle = Qt.AlignmentFlag.AlignVCenter
            left = QRectF(0, 0, bar.left() - theme.px(8), self.height())
            painter.drawText(left, middle | Qt.AlignmentFlag.AlignRight, short(low, 3))
            painter.drawText(left.translated(bar.right() + theme.px(8), 0), middle, short(high, 3))
            if self.isEnabled():
                painter.setPen(pen(theme.accent if self.hasFocus() else theme.ink, 1.6))
                painter.setBrush(QColor(shading.shade(level, theme)))
                knob = bar.center() + QPointF(level * bar.width() / 2, 0)
                painter.drawEllipse(knob, theme.px(7), theme.px(7))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        bar = self._bar()
        self._choose((event.position().x() - bar.center().x()) / bar.width() * 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if right := arrow(event)[0]:
            self._choose(self.ctx.pointer.level + right / 10)
        else:
            event.ignore()

    def _choose(self, level: float) -> None:
        self.ctx.point(level=round(min(max(level, -1), 1) * 20) / 20)
        value = self.ctx.document.sheet.frame.value_at(self.ctx.pointer.level)
        self.ctx.say(f"New points get the value {short(value)}.")
