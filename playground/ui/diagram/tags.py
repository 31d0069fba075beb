"""Numbers written on a tiny network: each weight on its own edge, and each bias under its unit."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from playground.core.numbers import short
from playground.labs.network.unit_names import Weight
from playground.network.model import Network
from playground.scene.theme import Theme
from playground.ui.diagram.layout import Layout
from playground.ui.plot.painting import pen
from playground.ui.style import colour, font


def draw_values(
    network: Network, layers: range, plan: Layout, theme: Theme, painter: QPainter, gradients: bool = False
) -> None:
    ink, bias = (theme.accent, "∂/∂b ") if gradients else (theme.ink, "b ")
    for weight, slot in plan.slots.items():
        layer, j, i = weight
        if layer not in layers:
            continue
        value = network.biases[layer][j] if i is None else network.weights[layer][j, i]
        # A long number gets smaller type before it loses a digit.
        for digits, size in ((3, 11), (3, 10), (3, 9), (2, 9)):
            text = bias * (i is None) + short(value, digits)
            painter.setFont(font(theme, size * plan.growth))
            if (width := painter.fontMetrics().horizontalAdvance(text)) + 4 <= slot.width():
                break
        box = QRectF(0, 0, min(width + theme.px(9), slot.width()), slot.height())
        box.moveCenter(slot.center())
        _frame(painter, theme, weight, value)
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        painter.setPen(QColor(ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


def _frame(painter: QPainter, theme: Theme, weight: Weight, value: float) -> None:
    """A weight is a bead on its edge, in the edge's colour."""
    ink = theme.positive if value > 0 else theme.negative if value < 0 else theme.faint
    painter.setPen(Qt.PenStyle.NoPen if weight.i is None else pen(ink, theme.zoom, 0.8))
    painter.setBrush(colour(theme.card, 0.8 if weight.i is None else 1))
