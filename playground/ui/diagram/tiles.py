"""Draws the units and the weight matrices, in three coats: pictures, frames, and details."""

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from playground.data.dataset import Array
from playground.labs.network.portraits import Portraits
from playground.labs.network.unit_names import Unit
from playground.scene import shading
from playground.scene.theme import Theme
from playground.ui.diagram.layout import Layout
from playground.ui.plot.painting import image, pen


def mosaic(pixels: Array, across: int) -> QImage:
    """Pictures, as units × rows × columns, laid `across` to a row."""
    units, rows, columns = pixels.shape
    cells = np.zeros((units + -units % across, rows, columns), np.uint32)
    cells[:units] = pixels
    return image(cells.reshape(-1, across, rows, columns).swapaxes(1, 2).reshape(-1, across * columns))


def draw_pictures(shown: Portraits, plan: Layout, painter: QPainter) -> None:
    for layer, (column, pixels) in enumerate(zip(plan.columns, shown.pixels, strict=True)):
        if layer and (box := plan.matrix(layer - 1)):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(box, image(shown.matrices[layer - 1]))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if column.wide:
            painter.drawImage(column.box, mosaic(pixels, column.across))
            continue
        _, rows, columns = pixels.shape
        strip = image(pixels.reshape(-1, columns))
        for j, tile in enumerate(plan.tiles[layer]):
            painter.drawImage(tile, strip.copy(0, j * rows, columns, rows))


def draw_frames(plan: Layout, theme: Theme, painter: QPainter) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for layer, column in enumerate(plan.columns):
        if layer and (box := plan.matrix(layer - 1)):
            painter.setPen(pen(theme.edge))
            painter.drawRect(box)
        painter.setPen(pen(theme.faint))
        for tile in plan.tiles[layer] or [column.box]:
            painter.drawRoundedRect(tile.adjusted(-0.5, -0.5, 0.5, 0.5), 2, 2)


def draw_details(shown: Portraits, plan: Layout, theme: Theme, painter: QPainter) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for tiles, curves in zip(plan.tiles, shown.curves, strict=False):
        if tiles:
            _draw_curves(tiles, curves, theme, painter)
    for layer, biases in enumerate(shown.network.biases, 1):
        draw_biases(plan, layer, np.tanh(biases), theme, painter)
    painter.setBrush(QColor(theme.danger))
    for column, ailments in zip(plan.columns, shown.ailments, strict=True):
        for j in ailments.nonzero()[0].tolist():
            tile = column.tile(j)
            painter.setPen(Qt.PenStyle.NoPen if column.wide else pen(theme.card, 1.2))
            radius = min(tile.width() / 4, 4.5 * theme.zoom)
            painter.drawEllipse(tile.center() if column.wide else tile.topRight(), radius, radius)
    painter.setPen(pen(theme.muted, 1.4))
    for hidden, j in shown.network.off:
        tile = plan.columns[hidden + 1].tile(j)
        painter.fillRect(tile, QColor(theme.well))
        painter.drawLine(tile.bottomLeft(), tile.topRight())


def draw_biases(plan: Layout, layer: int, levels: Array, theme: Theme, painter: QPainter) -> None:
    painter.setPen(pen(theme.faint))
    for j, pixel in enumerate(shading.diverging(levels[: len(plan.tiles[layer])], theme).tolist()):
        painter.setBrush(QColor.fromRgb(pixel))
        painter.drawEllipse(plan.bias(Unit(layer, j)))


def _draw_curves(tiles: list[QRectF], curves: Array, theme: Theme, painter: QPainter) -> None:
    side, count = tiles[0].width(), curves.shape[1]
    x = np.tile(tiles[0].left() + np.linspace(1, side - 1, count), len(tiles))
    y = np.array([tile.center().y() for tile in tiles])[:, None] - curves * side * 0.38
    joined = np.arange(1, len(x) + 1) % count != 0
    painter.setPen(pen(theme.ink, 1.5 if side > 30 else 1.0))
    painter.drawPath(arrayToQPath(x, y.ravel(), connect=joined))
