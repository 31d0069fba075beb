"""The weights between two layers as curved edges, kept as pictures because they are slow to stroke."""

from functools import partial
from time import perf_counter

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen, QPixmap

from playground.data.dataset import Array
from playground.labs.network.unit_names import Weight
from playground.network.model import Network
from playground.scene.theme import Theme
from playground.ui.diagram.layout import Layout
from playground.ui.plot.painting import density, draws_pixels, pixmap
from playground.ui.style import colour

_STEPS = 14
# Seconds a frame; layers that do not get their turn are brought up to date in the next frames.
_BUDGET = 0.002


class Edges:
    def __init__(self, layout: Layout, theme: Theme) -> None:
        self._layout, self._theme = layout, theme
        self._layers = [layer for layer in range(len(layout.columns) - 1) if layout.matrix(layer) is None]
        self._paths = {
            layer: [
                layout.path(Weight(layer, j, i))
                for j in range(layout.columns[layer + 1].units)
                for i in range(layout.columns[layer].units)
            ]
            for layer in self._layers
        }
        self._pictures: dict[int, tuple[Array, QPixmap]] = {}

    def draw(self, painter: QPainter, network: Network) -> bool:
        """Returns whether every layer is up to date."""
        deadline, current = perf_counter() + _BUDGET, True
        scale = density(painter)
        for layer in list(self._layers):
            steps = _steps(network, layer)
            if not draws_pixels(painter) or scale != painter.device().devicePixelRatioF():
                self._stroke(painter, layer, steps)
                continue
            gap = self._layout.gap(layer).toAlignedRect()
            drawn = self._pictures.get(layer)
            outdated = drawn is not None and not np.array_equal(drawn[0], steps)
            if not drawn or drawn[1].devicePixelRatio() != scale or (outdated and perf_counter() < deadline):
                picture = pixmap(gap.size(), scale, partial(self._fill_gap, layer, steps))
                drawn = self._pictures[layer] = steps, picture
                self._layers.remove(layer)
                self._layers.append(layer)
            elif outdated:
                current = False
            painter.drawPixmap(gap.topLeft(), drawn[1])
        return current

    def _fill_gap(self, layer: int, steps: Array, painter: QPainter) -> None:
        painter.translate(-self._layout.gap(layer).toAlignedRect().topLeft())
        self._stroke(painter, layer, steps)

    def _stroke(self, painter: QPainter, layer: int, steps: Array) -> None:
        theme, paths = self._theme, self._paths[layer]
        boldest = min(4.6, 1.6 + 14 / len(paths) ** 0.5, self._layout.columns[layer].side / 5) * theme.zoom
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for step in sorted(set(steps.tolist()), key=abs):
            size = abs(step) / _STEPS
            ink = theme.faint if step == 0 else theme.positive if step > 0 else theme.negative
            # Qt has a much quicker way to draw lines of one pixel.
            width = boldest * size if boldest * size > 1.25 else 1.0
            # However weak, an edge that carries a number must be there to follow.
            stroke = QPen(colour(ink, max(0.16 + 0.72 * size**0.8, 0.6 * self._layout.numbered)), width)
            stroke.setCapStyle(Qt.PenCapStyle.FlatCap)
            painter.setPen(stroke)
            for index in np.flatnonzero(steps == step).tolist():
                painter.drawPath(paths[index])


def _steps(network: Network, layer: int) -> Array:
    """Each weight's look as a whole number, so that a change too small to see needs no new picture."""
    steps = (np.tanh(network.weights[layer] / 2.2) * _STEPS).round().astype(np.intp)
    steps[:, [j for hidden, j in network.off if hidden == layer - 1]] = 0
    return steps.ravel()
