"""A parameter's name in the window's own type, with its subscript set as one."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from playground.data.formula.writing import letter_and_index


def _small(face: QFont) -> QFont:
    small = QFont(face)
    small.setPixelSize(round(0.78 * face.pixelSize()))
    return small


def symbol_width(face: QFont, name: str) -> float:
    pieces = zip((face, _small(face)), letter_and_index(name), strict=True)
    return sum(QFontMetricsF(each).horizontalAdvance(text) for each, text in pieces)


def draw_symbol(painter: QPainter, face: QFont, name: str, box: QRectF) -> None:
    """Against the right of the box, on the line of text that is centred in it."""
    (letter, index), metrics = letter_and_index(name), QFontMetricsF(face)
    baseline = box.center().y() + (metrics.ascent() - metrics.descent()) / 2
    at = QPointF(box.right() - symbol_width(face, name), baseline)
    painter.setFont(face)
    painter.drawText(at, letter)
    painter.setFont(_small(face))
    painter.drawText(at + QPointF(metrics.horizontalAdvance(letter), 0.22 * face.pixelSize()), index)
