"""Draws the units and the weight matrices, in three coats: pictures, frames, and details."""

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from playground.data.dataset import Array
from playground.labs.network.portraits import Portraits
from playground.labs.network.unit_names import Unit
from playground.scene import shading
from playground.scene.theme import Theme
from playground.ui.diagram.layout import Column, Layout
from playground.ui.plot.painting import image, pen
from playground.ui.style import font

# A cell of a mosaic that is smaller has no room for its curve.
_LEAST_CURVE = 9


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
        # Smoothing would run a mosaic's units into each other.
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not column.wide)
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
            _draw_bundle(plan.columns[layer - 1], column, box, theme, painter)
        if column.wide:
            draw_gutters(column, theme, painter)
        painter.setPen(pen(theme.faint))
        for tile in plan.tiles[layer]:
            painter.drawRoundedRect(tile.adjusted(-0.5, -0.5, 0.5, 0.5), 2, 2)


def _draw_bundle(before: Column, after: Column, matrix: QRectF, theme: Theme, painter: QPainter) -> None:
    """A band in place of all the edges, round the picture of their weights and its shape."""
    left, right = before.box.right() + 1, after.box.left() - 1
    middle, band = (left + right) / 2, QPainterPath(QPointF(left, before.box.top()))
    band.cubicTo(middle, before.box.top(), middle, after.box.top(), right, after.box.top())
    band.lineTo(right, after.box.bottom())
    band.cubicTo(middle, after.box.bottom(), middle, before.box.bottom(), left, before.box.bottom())
    hole = QPainterPath()
    hole.addRect(matrix)
    painter.fillPath(band.subtracted(hole), QColor(theme.well))
    painter.setPen(pen(theme.faint))
    painter.drawRect(matrix)
    painter.setFont(font(theme, 10.5, steady=False))
    shape = f"{after.units}×{before.units}"
    if painter.fontMetrics().horizontalAdvance(shape) < right - left:
        painter.setPen(QColor(theme.muted))
        under = QRectF(left, matrix.bottom(), right - left, theme.px(18))
        painter.drawText(under, Qt.AlignmentFlag.AlignCenter, shape)


def draw_gutters(column: Column, theme: Theme, painter: QPainter) -> None:
    """They part a mosaic into its units."""
    box, side = column.box, column.side
    painter.setPen(pen(theme.card, min(side / 6, 2.4 * theme.zoom)))
    for x in box.left() + side * np.arange(column.across + 1):
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
    for y in box.top() + side * np.arange(round(box.height() / side) + 1):
        painter.drawLine(QLineF(box.left(), y, box.right(), y))


def draw_details(shown: Portraits, plan: Layout, theme: Theme, painter: QPainter) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for column, curves in zip(plan.columns, shown.curves, strict=False):
        if not column.wide or column.side >= _LEAST_CURVE:
            _draw_curves(column, curves, theme, painter)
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


def _draw_curves(column: Column, curves: Array, theme: Theme, painter: QPainter) -> None:
    side, inset = column.side, column.side / 7 if column.wide else 1
    curves = curves[:, :: 3 if column.wide and side < 20 else 1]
    count, (down, right) = curves.shape[1], np.divmod(np.arange(column.units)[:, None], column.across)
    x = (column.box.left() + right * side + np.linspace(inset, side - inset, count)).ravel()
    y = column.box.top() + down * column.pitch + side / 2 - curves * side * (0.3 if column.wide else 0.38)
    joined = np.arange(1, len(x) + 1) % count != 0
    painter.setPen(pen(theme.ink, 1.5 if side > 30 else 1.0))
    painter.drawPath(arrayToQPath(x, y.ravel(), connect=joined))
