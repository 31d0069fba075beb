"""In a tiny network there is room to write every weight and bias on the diagram."""

from math import inf

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from playground.core.numbers import short
from playground.labs.network.portraits import Portraits
from playground.labs.network.unit_names import Weight
from playground.network.model import Network
from playground.scene.theme import Theme
from playground.ui.diagram.diagram import Diagram
from playground.ui.diagram.layout import Layout
from playground.ui.style import colour, font


class NumberedDiagram(Diagram):
    def draw_over(self, painter: QPainter, shown: Portraits, plan: Layout) -> None:
        self.draw_numbers(painter, shown.network, plan)
        super().draw_over(painter, shown, plan)

    def draw_numbers(self, painter: QPainter, network: Network, plan: Layout) -> None:
        # Without the scaling beside them, the weights would not give the curve.
        if self.names.complete:
            draw_values(network, range(len(network.weights)), plan, self.theme, painter)


def draw_values(
    network: Network, layers: range, plan: Layout, theme: Theme, painter: QPainter, gradients: bool = False
) -> None:
    if max(w.size for w in network.weights) > 6 or max(network.sizes) > 3 or plan.pitch < theme.px(80):
        return
    painter.setFont(font(theme, 11))
    ink, bias = (theme.accent, "∂/∂b") if gradients else (theme.ink, "b")

    for layer in layers:
        weights, biases = network.weights[layer], network.biases[layer]
        for j, (row, tile) in enumerate(zip(weights.tolist(), plan.tiles[layer + 1], strict=True)):
            for i, weight in enumerate(row):
                draw_tag(painter, theme, short(weight, 3), plan.place(Weight(layer, j, i)), ink)
            under = QPointF(tile.center().x() + 3, tile.bottom() + theme.px(9))
            draw_tag(painter, theme, f"{bias} {short(biases[j], 3)}", under, ink)


def draw_tag(
    painter: QPainter,
    theme: Theme,
    text: str,
    at: QPointF,
    ink: str = "",
    before: float = 0.5,
    edge: float = inf,
) -> None:
    """Text on a veil that hides the edges. `before` is the share of it that is left of `at`."""
    box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 6, theme.px(14))
    box.moveCenter(at + QPointF((0.5 - before) * box.width(), 0))
    box.moveRight(min(box.right(), edge))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(theme.card, 0.88))
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor(ink or theme.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
