"""The constructed network, with its weights and thresholds written on it and its firing units lit."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent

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
from playground.ui.diagram.layout import Lanes, Layout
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


def _numbers(network: Network) -> tuple[list[str], list[str]]:
    """The first layer's thresholds, and the output's weights."""
    thresholds = [f"θ={threshold(network, Unit(1, j))}" for j in range(network.sizes[1])]
    return thresholds, [short(weight, 3) for weight in without_rounding(network.weights[-1][0])]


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

    def lanes(self) -> Lanes:
        assert self.shown is not None
        px, advance = self.theme.px, QFontMetrics(font(self.theme, 11, steady=False)).horizontalAdvance
        # A least width, so that the layers keep still while a border is dragged.
        before, after = (max(px(42), *map(advance, texts)) + px(11) for texts in _numbers(self.shown.network))
        return before, after

    def tags(self, network: Network, plan: Layout) -> list[tuple[QRectF, str]]:
        """Thresholds stand before their units and output weights after them, where there is room."""
        px, tags = self.theme.px, []
        lefts = plan.gap(0).right(), plan.columns[-2].box.right() + px(4)
        columns = plan.columns[1], plan.columns[-2]
        for left, width, column, texts in zip(lefts, plan.lanes, columns, _numbers(network), strict=True):
            for j, text in enumerate(texts if width else ()):
                tags.append((QRectF(left, column.tile(j).center().y() - px(7), width - px(4), px(14)), text))
        return tags

    def draw_numbers(self, painter: QPainter, network: Network, plan: Layout) -> None:
        self._light(painter, network, plan)
        theme, px, last = self.theme, self.theme.px, len(network.weights) - 1
        hidden, output = plan.columns[-2].box, plan.columns[-1].box
        painter.setFont(font(theme, 11, steady=False))
        painter.setBrush(QColor(theme.well))
        for box, text in self.tags(network, plan):
            painter.setPen(pen(theme.edge))
            painter.drawRoundedRect(box, px(7), px(7))
            self._write(painter, text, box.center().x(), box.center().y(), theme.ink)
        names = ["1", "±1", "h"] if last == 2 else ["1", "Δm" if network.activations[0] == "relu" else "Δh"]
        places = [plan.gap(layer).center().x() for layer in range(last + 1)]
        if plan.lanes[1]:
            places[-1] = hidden.right() + plan.lanes[1] / 2
        for x, name in zip(places, names, strict=True):
            self._write(painter, f"w = {name}", x, px(8), theme.muted)
        if last == 2 and hidden.top() > px(30):
            self._write(painter, "θ = 0.5", hidden.center().x(), hidden.top() - px(9), theme.ink)
        if network.biases[-1][0]:
            text = f"θ = {threshold(network, Unit(last + 1, 0))}"
            half = painter.fontMetrics().horizontalAdvance(text) / 2
            x = min(max(output.center().x(), output.left() + half), self.width() - half)
            self._write(painter, text, x, output.bottom() + px(14), theme.ink)

    def _write(self, painter: QPainter, text: str, x: float, y: float, ink: str) -> None:
        painter.setPen(QColor(ink))
        painter.drawText(QRectF(x, y, 0, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
