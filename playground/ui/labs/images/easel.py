"""A widget that paints small pictures, bars and words."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.core.numbers import percent
from playground.data.dataset import Array
from playground.ui.context import Context
from playground.ui.plot.painting import fitted, image, pen
from playground.ui.style import colour, font

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def grid(box: QRectF, count: int, gap: float, aspect: float = 1, head: float = 0) -> list[QRectF]:
    """The largest equal boxes that fit, row after row. Each has `head` free above it."""

    def width(columns: int) -> float:
        rows = -(-count // columns)
        return min((box.width() + gap) / columns - gap, ((box.height() + gap) / rows - gap - head) * aspect)

    columns = max(range(1, count + 1), key=width)
    side = max(width(columns), 1)
    across, down = side + gap, side / aspect + gap + head
    left = box.center().x() - (columns * across - gap) / 2
    top = box.center().y() - (-(-count // columns) * down - gap) / 2 + head
    return [
        QRectF(left + k % columns * across, top + k // columns * down, side, side / aspect)
        for k in range(count)
    ]


class Easel(QWidget):
    def __init__(self, ctx: Context, name: str) -> None:
        super().__init__()
        self.ctx, self.theme = ctx, ctx.theme
        self.setAccessibleName(name)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def write(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        ink: str = "",
        size: float = 11.5,
        flags: Qt.AlignmentFlag = CENTRE,
        bold: bool = False,
    ) -> None:
        painter.setFont(font(self.theme, size, bold, steady=False))
        painter.setPen(QColor(ink or self.theme.muted))
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 1)
        painter.drawText(box, flags | Qt.TextFlag.TextDontClip, text)

    def notice(self, painter: QPainter, text: str, box: QRectF | None = None) -> None:
        painter.setFont(font(self.theme, 13, steady=False))
        painter.setPen(QColor(self.theme.muted))
        box = (box or QRectF(self.rect())).adjusted(12, 0, -12, 0)
        painter.drawText(box, CENTRE | Qt.TextFlag.TextWordWrap, text)

    def outline(self, painter: QPainter, box: QRectF, ink: str, width: float = 1, alpha: float = 1) -> None:
        painter.setPen(pen(ink, width * self.theme.zoom, alpha))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 2, 2)

    def picture(self, painter: QPainter, box: QRectF, pixels: Array, edge: str = "") -> QRectF:
        """Enlarged a lot, its pixels stay square, since they are what the network receives."""
        box = fitted(box, pixels.shape)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, box.height() < 2.5 * len(pixels))
        painter.drawImage(box, image(pixels))
        self.outline(painter, box, edge or self.theme.edge)
        return box

    def bars(self, painter: QPainter, box: QRectF, names: Sequence[str], chances: Array | None) -> None:
        theme, px = self.theme, self.theme.px
        line = min(box.height() / len(names), px(30))
        size = min(max(int(0.72 * line / theme.zoom), 7), 13)
        painter.setFont(font(theme, size, True, steady=False))
        head = min(max(map(painter.fontMetrics().horizontalAdvance, names)) + 2, box.width() * 0.35)
        tail = painter.fontMetrics().horizontalAdvance("100%") + px(6)
        for k, name in enumerate(names):
            row = QRectF(box.left(), box.top() + k * line, box.width(), line)
            best = chances is not None and k == chances.argmax()
            ink = theme.ink if best else theme.muted
            self.write(painter, QRectF(row.left(), row.top(), head, line), name, ink, size, RIGHT, best)
            track = row.adjusted(head + px(6), line * 0.18, -tail, -line * 0.18)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.well))
            painter.drawRoundedRect(track, 3, 3)
            if chances is not None and np.isfinite(chances[k]):
                track.setWidth(track.width() * float(chances[k]))
                painter.setBrush(colour(theme.classes[k]))
                painter.drawRoundedRect(track, 3, 3)
                self.write(painter, row, percent(float(chances[k]), 0), ink, size, RIGHT, best)
