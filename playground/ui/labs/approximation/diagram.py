"""The constructed network, with its weights and thresholds written on it and its firing units lit."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from playground.approximation.api import Approximation
from playground.core.numbers import short
from playground.data.arrays import from_arrays
from playground.data.dataset import Array
from playground.data.frame import Frame
from playground.labs.approximation.construction import Probe, without_rounding
from playground.labs.network import unit_names
from playground.labs.network.portraits import Portraits
from playground.labs.network.unit_names import Unit, Weight
from playground.network.model import Network
from playground.ui.context import Context
from playground.ui.diagram.diagram import Diagram
from playground.ui.diagram.layout import Layout
from playground.ui.diagram.tags import draw_tag
from playground.ui.plot.painting import pen
from playground.ui.style import colour, font

# A construction needs no points, and with none no unit is taken for dead.
_NO_POINTS = from_arrays([], [])[0]


def threshold(network: Network, unit: Unit, digits: int = 3) -> str:
    """θ = −b. A raised plus marks the one that lies just above the right end."""
    above = len(network.weights) == 3 and unit == (1, network.sizes[1] - 1)
    theta = -network.biases[unit.layer - 1][unit.j]
    if above and abs(theta) <= np.spacing(abs(network.biases[0]).max()):
        theta = 0.0
    return short(theta, digits) + "⁺" * above


class ConstructionDiagram(Diagram):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self._empty = False
        self._probe: Probe | None = None

    def head_room(self, layer_width: float) -> int:
        return 14

    def show_construction(self, built: Approximation | None, probe: Probe | None) -> None:
        if built is not None:
            self.present(built.network, _NO_POINTS, Frame(x=built.target.span))
        if probe is not self._probe or self._empty != (built is None):
            self._probe, self._empty = probe, built is None
            self.update()

    def firing(self) -> list[Array]:
        """For each hidden layer, which units are on at the cursor's x."""
        hidden = self._probe.hidden if self._probe else []
        # The picture may still be of the network before.
        current = self.shown is not None and tuple(map(len, hidden)) == self.shown.network.sizes[1:-1]
        return [z > 0 for z in hidden] if current else []

    def describe(self, target: Unit | Weight, shown: Portraits) -> str:
        network = shown.network
        if isinstance(target, Weight) and target.i is None:
            target = Unit(target.layer + 1, target.j)
        if isinstance(target, Weight) or not target.layer:
            return super().describe(target, shown)
        theta = threshold(network, target, 4)
        if target.layer == len(network.weights):
            return f"Output: the weighted sum, θ = {theta}"
        if target.layer == 2:
            left, right = (threshold(network, Unit(1, target.j + k), 4) for k in (0, 1))
            text = f"θ = {theta}: on for {left} ≤ x < {right}"
        else:
            text = f"{'Rises from' if network.activations[0] == 'relu' else 'On for'} x ≥ θ = {theta}"
        if target.layer == len(network.weights) - 1:
            name = unit_names.weight_name(Weight(target.layer, 0, target.j))
            text += f"\n{name} = {short(without_rounding(network.weights[-1][0])[target.j])}"
        return text

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._empty:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            painter.setPen(QColor(self.theme.muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No network yet.")

    def _light(self, painter: QPainter, network: Network, plan: Layout) -> None:
        if not (firing := self.firing()):
            return
        theme, on = self.theme, [np.ones(1, bool), *firing]
        for layer, weights in enumerate(network.weights):
            if plan.matrix(layer) is None:
                painter.fillRect(plan.gap(layer), colour(theme.card, 0.65))
                # Edges into the first units that fire, and edges out of any that do.
                carrying = (without_rounding(weights) != 0) & (on[layer] if layer else on[1][:, None])
                for j, i in np.argwhere(carrying).tolist():
                    ink = theme.negative if weights[j, i] < 0 else theme.positive
                    painter.strokePath(plan.path(Weight(layer, j, i)), pen(ink, 2.2 * theme.zoom))
        for layer, lit in enumerate(firing, 1):
            column = plan.columns[layer]
            for j, fires in enumerate(lit.tolist()):
                if not fires:
                    painter.fillRect(column.tile(j), colour(theme.card, 0.7))
                elif column.wide:
                    painter.fillRect(column.tile(j), colour(theme.accent, 0.75))
                else:
                    self.outline(painter, plan, Unit(layer, j), theme.accent)

    def draw_numbers(self, painter: QPainter, network: Network, plan: Layout) -> None:
        """Thresholds stand before their units and output weights after them, where there is room."""
        self._light(painter, network, plan)
        px, last = self.theme.px, len(network.weights) - 1
        painter.setFont(font(self.theme, 11.5, steady=False))
        weights = without_rounding(network.weights[-1][0])
        first, hidden, output = plan.columns[1], plan.columns[last], plan.columns[-1]
        if not first.wide and first.pitch >= px(13):
            right = first.box.left() - px(6)
            roomy = painter.fontMetrics().horizontalAdvance("θ=0.00") + px(6) < plan.gap(0).width()
            for j in range(first.units):
                theta = threshold(network, Unit(1, j))
                self._write(painter, "θ=" * (roomy or not j) + theta, right, first.tile(j).center().y(), 1)
        for j in range(0 if hidden.wide or hidden.pitch < px(13) else hidden.units):
            tile = hidden.tile(j)
            self._write(painter, short(weights[j], 3), tile.right() + px(5), tile.center().y(), 0)
        names = ["1", "±1", "h"] if last == 2 else ["1", "Δm" if network.activations[0] == "relu" else "Δh"]
        for layer, name in enumerate(names):
            self._write(painter, f"w = {name}", plan.gap(layer).center().x(), px(8), 0.5, self.theme.muted)
        if last == 2 and hidden.box.top() > px(30):
            self._write(painter, "θ = 0.5", hidden.box.center().x(), hidden.box.top() - px(11), 0.5)
        if network.biases[-1][0]:
            text = f"θ = {threshold(network, Unit(last + 1, 0))}"
            self._write(painter, text, output.box.center().x(), output.box.bottom() + px(14), 0.5)

    def _write(self, painter: QPainter, text: str, x: float, y: float, before: float, ink: str = "") -> None:
        draw_tag(painter, self.theme, text, QPointF(x, y), ink, before, self.width())
