"""A small table of live results."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from playground.core.glossary import explained
from playground.scene.theme import Theme
from playground.ui.style import font
from playground.ui.widgets.basics import tooltip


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

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            place = (event.y() - self._theme.px(6)) // self._theme.px(22)
            cells = self.rows[place] if 0 <= place < len(self.rows) else ()
            words = explained(cells[0]) if place and cells else ""
            if not place:
                words = " ".join(
                    f"{each.capitalize()}: {explained(each)}" for each in cells[1:] if explained(each)
                )
            QToolTip.showText(event.globalPos(), tooltip(words.strip()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line, margin = self._theme, self._theme.px(22), 12
        with QPainter(self) as painter:
            for place, (name, *values) in enumerate(self.rows):
                title, _, gloss = name.partition(": ")
                box = QRectF(margin, theme.px(6) + place * line, self.width() - 2 * margin, line)
                painter.setPen(QColor(theme.muted))
                painter.setFont(font(theme, 13, steady=False) if place else font(theme, 11.5, bold=True))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title if place else name.upper())
                left = box.left() + painter.fontMetrics().horizontalAdvance(title + " ")
                painter.setPen(QColor(theme.ink if place else theme.muted))
                painter.setFont(font(theme, 13, bold=True) if place else font(theme, 11.5))
                right = box.right()
                for value in reversed(values):
                    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, value)
                    right = box.right() - painter.fontMetrics().horizontalAdvance(f" {value}")
                    box.setRight(box.right() - theme.px(78))
                if gloss:
                    self._gloss(painter, gloss, QRectF(left, box.top() - 2, right - left, line + 5))

    def _gloss(self, painter: QPainter, text: str, room: QRectF) -> None:
        """On two lines, if it must be."""
        painter.setPen(QColor(self._theme.muted))
        painter.setFont(font(self._theme, 11, steady=False))
        if painter.fontMetrics().horizontalAdvance(text) > room.width():
            painter.setFont(font(self._theme, 9.5, steady=False))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, text)
