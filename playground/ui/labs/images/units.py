"""The network on pictures: the first layer's weights as tiles, and every unit lit by the picture in hand."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from playground.core.numbers import short
from playground.data.dataset import Array, Dataset
from playground.labs.images.tiles import weight_levels
from playground.network.model import Network
from playground.scene import shading
from playground.session import edits
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.images.easel import LEFT, Easel, grid
from playground.ui.plot.painting import fitted, image, pen


class Units(Easel):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, "Network diagram")
        self.network: Network | None = None
        self.tiles: Array = np.zeros((0, 1, 1), np.uint32)
        # Each computing layer's outputs for the picture in hand, if there is one.
        self.z: list[Array] = []
        self.boxes: list[QRectF] = []
        self._classes: tuple[str, ...] = ()
        self._pointed: int | None = None
        self._made, self._placed = Memo(), Memo()
        self.setMouseTracking(True)

    def put(self, network: Network, data: Dataset, z: list[Array]) -> None:
        assert data.raster is not None
        if self._made.changed(network, data.raster):
            self.tiles = shading.diverging(weight_levels(network, data.raster), self.theme)
        self.network, self.z, self._classes = network, z, data.classes
        self.update()

    @property
    def _has_hidden(self) -> bool:
        return self.network is not None and len(self.network.weights) > 1

    def _unit_at(self, at: QPointF) -> int | None:
        return next((j for j, box in enumerate(self.boxes) if box.adjusted(-2, -2, 2, 2).contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointed = self._unit_at(event.position()) if self._has_hidden else None
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        unit, layers = self._unit_at(event.position()), self.ctx.document.sheet.network.layers
        if (
            event.button() == Qt.MouseButton.LeftButton
            and unit is not None
            and layers
            and unit < layers[0].units
        ):
            self.ctx.edit("switch unit", edits.with_unit_toggled, 0, unit)

    def draw(self, painter: QPainter) -> None:
        network, px = self.network, self.theme.px
        if network is None:
            return
        later = network.sizes[2:]
        room = QRectF(self.rect()).adjusted(px(6), px(2), -px(6), -px(22))
        letters = min(max(map(len, self._classes)), 12)
        wanted = [px(8 + 9 * -(-units // 32)) for units in later[:-1]] + [px(19 + 7 * letters)] * bool(later)
        widths = [width * min(0.4 * room.width() / sum(wanted), 1) for width in wanted]
        first = room.adjusted(0, 0, -sum(widths), 0)
        self._draw_tiles(painter, network, first)
        left = first.right()
        top, bottom = self.boxes[0].top(), self.boxes[-1].bottom()
        for layer, width in enumerate(widths, 1):
            self._draw_layer(painter, network, layer, QRectF(left + px(7), top, width - px(7), bottom - top))
            left += width
        key = "each unit's weights" if self._has_hidden else "each class's template"
        words = f"{'–'.join(map(str, network.sizes))}. Tiles: {key}"
        box = QRectF(room.left(), room.bottom() + px(4), room.width(), px(18))
        self.write(painter, box.adjusted(0, 0, -px(70), 0), words, flags=LEFT)
        ramp = QRectF(box.right() - px(54), box.top() + px(5), px(42), px(8))
        painter.drawImage(ramp, image(shading.diverging(np.linspace(-1, 1, 42)[None], self.theme)))
        for sign, x in (("−", ramp.left() - px(12)), ("+", ramp.right())):
            self.write(painter, QRectF(x, box.top(), px(12), box.height()), sign)
        if self._pointed is not None and self._pointed < len(self.boxes) and self._has_hidden:
            self._draw_closeup(painter, network, self._pointed)

    def _shares(self, layer: int) -> Array:
        z = np.nan_to_num(self.z[layer], posinf=0, neginf=0)
        return z / max(float(np.abs(z).max()), 1e-12)

    def _draw_tiles(self, painter: QPainter, network: Network, room: QRectF) -> None:
        theme, px, (count, height, width) = self.theme, self.theme.px, self.tiles.shape
        head = 0 if self._has_hidden else px(22)
        if self._placed.changed(room, self.tiles.shape, head):
            self.boxes = grid(room, count, px(3 if count > 32 else 7), width / height, head)
        lit = np.abs(self._shares(0)).tolist() if self.z else [1.0] * count
        sheet = image(self.tiles.reshape(-1, width))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for j, box in enumerate(self.boxes):
            painter.setOpacity(min((0.7 if head else 0.4) + 2.5 * lit[j], 1))
            painter.drawImage(box, sheet, QRectF(0, j * height, width, height))
        painter.setOpacity(1)
        painter.setPen(QColor(theme.line))
        painter.drawRects(self.boxes)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for j, box in enumerate(self.boxes):
            if (0, j) in network.off:
                painter.setPen(pen(theme.danger, 2))
                painter.drawLine(box.bottomLeft(), box.topRight())
            elif self.z and lit[j] > 0.05:
                self.outline(painter, box, theme.accent, 1 + 1.5 * lit[j], min(0.15 + lit[j], 1))
            if head:
                above = QRectF(box.left(), box.top() - head, box.width(), head)
                self.write(painter, above, self._classes[j], theme.classes[j], 14, bold=True)

    def _draw_layer(self, painter: QPainter, network: Network, layer: int, box: QRectF) -> None:
        theme, count, last = self.theme, network.sizes[layer + 1], layer == len(network.weights) - 1
        shares = self._shares(layer) if self.z else np.zeros(count)
        if last and self.z:
            shares = np.nan_to_num(self.z[layer])
        columns = 1 if last else -(-count // 32)
        across, down = box.width() / columns, box.height() / -(-count // columns)
        radius = max(min(across, down) / 2 - 0.7, 1)
        for j, ink in enumerate(shading.diverging(shares, theme).tolist()):
            at = box.topLeft() + QPointF((j % columns + 0.5) * across, (j // columns + 0.5) * down)
            painter.setPen(QColor(theme.edge))
            painter.setBrush(QColor(ink))
            if last:
                # An output is as wide as its class's name.
                half = min(radius, theme.px(10))
                around = QRectF(box.left() + 0.7, at.y() - half, across - 1.4, 2 * half)
                painter.drawRoundedRect(around, half, half)
                self.write(painter, around, self._classes[j], theme.card if shares[j] > 0.6 else "", 11)
            else:
                painter.drawEllipse(at, radius, radius)

    def _draw_closeup(self, painter: QPainter, network: Network, unit: int) -> None:
        theme, px, tile = self.theme, self.theme.px, self.boxes[unit]
        box = QRectF(0, 0, px(150), px(186))
        box.moveCenter(tile.center())
        right = tile.right() + px(6) + box.width() < self.width()
        box.moveLeft(tile.right() + px(6) if right else tile.left() - px(6) - box.width())
        box.moveTop(max(min(box.top(), self.height() - box.height() - 1), 1))
        painter.setPen(pen(theme.edge))
        painter.setBrush(QColor(theme.raised))
        painter.drawRoundedRect(box, 6, 6)
        self.picture(
            painter,
            fitted(box.adjusted(px(6), px(6), -px(6), -px(42)), self.tiles.shape[1:]),
            self.tiles[unit],
        )
        line = partial(QRectF, box.left())
        value = f": z = {short(float(self.z[0][unit]), 3)}" if self.z else ""
        self.write(
            painter,
            line(box.bottom() - px(39), box.width(), px(18)),
            f"Unit {unit + 1}{value}",
            theme.ink,
            13,
        )
        words = f"Click to switch it {'on' if (0, unit) in network.off else 'off'}"
        self.write(painter, line(box.bottom() - px(21), box.width(), px(16)), words)
