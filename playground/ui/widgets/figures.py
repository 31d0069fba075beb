"""A small table of live results."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.scene.theme import Theme
from playground.ui.style import font


class Figures(QWidget):
    """Rows of a name and values. The first row is the heading. What follows a colon is in small type."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.rows: Sequence[Sequence[str]] = ()
        self._theme = theme
        self.setAccessibleName("Result")

    def put(self, rows: Sequence[Sequence[str]]) -> None:
        if rows != self.rows:
            if len(rows) != len(self.rows):
                self.setFixedHeight(self._theme.px(22) * len(rows) + self._theme.px(8))
            self.rows = rows
            self.setAccessibleDescription("; ".join(map(" ".join, rows)))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line, margin = self._theme, self._theme.px(22), 12
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.line))
            painter.drawLine(0, 0, self.width(), 0)
            for place, (name, *values) in enumerate(self.rows):
                title, _, gloss = name.partition(": ")
                box = QRectF(margin, theme.px(6) + place * line, self.width() - 2 * margin, line)
                painter.setPen(QColor(theme.muted))
                painter.setFont(font(theme, 13, steady=False) if place else font(theme, 11.5, bold=True))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title if place else name.upper())
                if place and gloss:
                    after = box.adjusted(painter.fontMetrics().horizontalAdvance(title + " "), 1, 0, 1)
                    painter.setFont(font(theme, 11, steady=False))
                    painter.drawText(after, Qt.AlignmentFlag.AlignVCenter, gloss)
                painter.setPen(QColor(theme.ink if place else theme.muted))
                painter.setFont(font(theme, 13, bold=True) if place else font(theme, 11.5))
                for value in reversed(values):
                    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, value)
                    box.setRight(box.right() - theme.px(78))
