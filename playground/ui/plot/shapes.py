"""Point markers. Shape doubles colour, so that classes can be told apart without it."""

from functools import cache
from math import cos, pi, sin

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from playground.scene.theme import Theme


def _star(radii: tuple[float, ...], corners: int, turn: float = 0.0) -> list[tuple[float, float]]:
    angles = (2 * pi * (k / corners + turn) for k in range(corners))
    return [(radii[k % len(radii)] * sin(a), -radii[k % len(radii)] * cos(a)) for k, a in enumerate(angles)]


def _arms(half_width: float, turn: float = 0.0) -> list[tuple[float, float]]:
    arm = [complex(-half_width, -0.6), complex(half_width, -0.6), complex(half_width, -half_width)]
    corners = (corner * 1j ** (k + 4 * turn) for k in range(4) for corner in arm)
    return [(corner.real, corner.imag) for corner in corners]


_OUTLINES = {
    "square": _star((0.63,), 4, 1 / 8),
    "triangle": _star((0.68,), 3),
    "diamond": _star((0.64,), 4),
    "wedge": _star((0.68,), 3, 1 / 2),
    "plus": _arms(0.2),
    "cross": _arms(0.2, 1 / 8),
    "strike": _arms(0.04, 1 / 8),
    "pentagon": _star((0.58,), 5),
    "star": _star((0.72, 0.36), 10),
    "bar": [(-0.62, -0.3), (0.62, -0.3), (0.62, 0.3), (-0.62, 0.3)],
}


@cache
def _outline(shape: str) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), 0.5, 0.5)
    else:
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in _OUTLINES[shape]]))
        path.closeSubpath()
    return path


def draw_marker(
    painter: QPainter, theme: Theme, at: QPointF, fill: str, size: float, shape: str, look: str, rim: str = ""
) -> None:
    if look == "solid":
        outline = QPen(QColor(rim or theme.card), min(0.9 * theme.zoom, size / (6 if rim else 9)))
        painter.setBrush(QColor(fill))
    else:
        size *= 0.82
        outline = QPen(QColor(fill), min(1.6 * theme.zoom, size / 4))
        painter.setBrush(QColor(theme.card) if look == "hollow" else Qt.BrushStyle.NoBrush)
    outline.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(outline)
    painter.drawPath(QTransform(size, 0, 0, size, at.x(), at.y()).map(_outline(shape)))
