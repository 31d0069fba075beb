"""A network as tiles and edges. Each tile is a live picture of its unit's output."""

from itertools import groupby

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.data.dataset import Array, Dataset
from playground.experiment.frame import Frame
from playground.experiment.queries import Memo
from playground.network.model import Network
from playground.ui import shading
from playground.ui.context import Context
from playground.ui.diagram import wording
from playground.ui.diagram.edges import Edges, edge_path
from playground.ui.diagram.layout import Layout, Unit, Weight
from playground.ui.diagram.portraits import Portraits, portraits
from playground.ui.plot.marks import Label
from playground.ui.plot.painting import draw_label, image, pen
from playground.ui.style import font


def mosaic(pixels: Array, across: int) -> QImage:
    """Pictures, as units × rows × columns, laid `across` to a row."""
    units, rows, columns = pixels.shape
    cells = np.zeros((units + -units % across, rows, columns), np.uint32)
    cells[:units] = pixels
    return image(cells.reshape(-1, across, rows, columns).swapaxes(1, 2).reshape(-1, across * columns))


class Diagram(QWidget):
    """A lab calls `present` in its refresh. The hovered unit is shared as `pointer.unit`."""

    # A Unit or a Weight that was clicked, or chosen with Enter.
    activated = Signal(object)
    # The layout is new, so whatever sits on it must move.
    arranged = Signal()

    def __init__(self, ctx: Context, head_room: int = 0, shares_unit: bool = True) -> None:
        super().__init__()
        self.ctx, self.theme = ctx, ctx.theme
        self.shown: Portraits | None = None
        self.plan: Layout | None = None
        self.target: Unit | Weight | None = None
        self._head_room, self._shares_unit = head_room, shares_unit
        self._edges: Edges | None = None
        self._query = ctx.query(self._take)
        self._planned = Memo()
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Network diagram")
        self.setAccessibleDescription(
            "Arrow keys choose a unit, [ and ] its weights, and Enter acts as a click."
        )

    def present(self, network: Network, data: Dataset, frame: Frame) -> None:
        if self.isVisible():
            room = (self.width() // (2 * len(network.weights)), self.height())
            self._query.ask(portraits, network, data, frame, self.theme, room)

    def describe(self, target: Unit | Weight, shown: Portraits) -> str:
        return wording.describe(target, shown)

    def head_room(self, layer_width: float) -> int:
        """The room to keep above the layers, when each has this many pixels across."""
        return self._head_room

    def aim(self, target: Unit | Weight | None) -> None:
        if target != self.target or type(target) is not type(self.target):
            self.target = target
            if self._shares_unit:
                self.ctx.point(unit=target if isinstance(target, Unit) else None)
            self.update()

    def _take(self, shown: Portraits) -> None:
        self.shown = shown
        self._plan()
        self.update()

    def _plan(self) -> None:
        if self.shown is None:
            return
        sizes, px = self.shown.network.sizes, self.theme.px
        left = min(max(map(self.fontMetrics().horizontalAdvance, self._input_names())), px(44)) + px(10)
        right = px(28 if sizes[-1] > 9 else 22 if sizes[-1] > 1 else 18)
        if self._planned.changed(sizes, self.width(), self.height(), left):
            top = self.head_room((self.width() - left - right) / (len(sizes) - 0.5)) + 4
            area = QRectF(self.rect()).adjusted(left, px(top), -right, -px(24))
            area.setSize(area.size().expandedTo(QRectF(0, 0, 4 * len(sizes), 20).size()))
            self.plan = Layout(sizes, area, self.theme.zoom)
            self._edges = Edges(self.plan, self.theme)
            self.aim(None)
            self.arranged.emit()

    def _input_names(self) -> list[str]:
        assert self.shown is not None
        return wording.input_labels(self.shown.network)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            if self.shown is None or self.plan is None or self._edges is None:
                return
            if not self._edges.draw(painter, self.shown.network) and not self.ctx.session.playing:
                self.update()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for layer in range(len(self.plan.columns)):
                self._draw_layer(painter, self.shown, self.plan, layer)
            self._draw_names(painter, self.shown, self.plan)
            self.draw_over(painter, self.shown, self.plan)

    def _draw_layer(self, painter: QPainter, shown: Portraits, plan: Layout, layer: int) -> None:
        theme, column, pixels = self.theme, plan.columns[layer], shown.pixels[layer]
        if layer and (box := plan.matrix(layer - 1)):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(box, image(shown.matrices[layer - 1]))
            painter.setPen(pen(theme.edge))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if column.wide:
            painter.drawImage(column.box, mosaic(pixels, column.across))
            painter.setPen(pen(theme.faint))
            painter.drawRect(column.box)
        else:
            tiles = [column.tile(j) for j in range(column.units)]
            painter.setPen(pen(theme.faint))
            for tile, picture in zip(tiles, pixels, strict=True):
                painter.drawImage(tile, image(picture))
                painter.drawRoundedRect(tile.adjusted(-0.5, -0.5, 0.5, 0.5), 2, 2)
            if shown.curves:
                self._draw_curves(painter, tiles, shown.curves[layer])
            if layer:
                self._draw_biases(painter, plan, layer, shown.network)
        for j in np.flatnonzero(shown.ailments[layer]).tolist():
            tile = column.tile(j)
            painter.setPen(Qt.PenStyle.NoPen if column.wide else pen(theme.card, 1.2))
            painter.setBrush(QColor(theme.danger))
            radius = min(tile.width() / 4, 4.5 * theme.zoom)
            painter.drawEllipse(tile.center() if column.wide else tile.topRight(), radius, radius)
        for j in (j for hidden, j in shown.network.off if hidden == layer - 1):
            tile = column.tile(j)
            painter.fillRect(tile, QColor(theme.well))
            painter.setPen(pen(theme.muted, 1.4))
            painter.drawLine(tile.bottomLeft(), tile.topRight())

    def _draw_curves(self, painter: QPainter, tiles: list[QRectF], curves: np.ndarray) -> None:
        side, count = tiles[0].width(), curves.shape[1]
        x = np.tile(tiles[0].left() + np.linspace(1, side - 1, count), len(tiles))
        y = np.array([tile.center().y() for tile in tiles])[:, None] - curves * side * 0.38
        joined = np.arange(1, len(x) + 1) % count != 0
        painter.setPen(pen(self.theme.ink, 1.5 if side > 30 else 1.0))
        painter.drawPath(arrayToQPath(x, y.ravel(), connect=joined))

    def _draw_biases(self, painter: QPainter, plan: Layout, layer: int, network: Network) -> None:
        painter.setPen(pen(self.theme.faint))
        for j, pixel in enumerate(shading.diverging(np.tanh(network.biases[layer - 1]), self.theme).tolist()):
            painter.setBrush(QColor.fromRgb(pixel))
            painter.drawEllipse(plan.bias(Unit(layer, j)))

    def _draw_names(self, painter: QPainter, shown: Portraits, plan: Layout) -> None:
        theme, network = self.theme, shown.network
        painter.setFont(font(theme, 12.5, steady=False))
        painter.setPen(QColor(theme.ink))
        middle = Qt.AlignmentFlag.AlignVCenter
        first, last = plan.columns[0], plan.columns[-1]
        for j, name in enumerate(() if first.wide else self._input_names()):
            tile = first.tile(j)
            box = QRectF(0, tile.top() - 8, tile.left() - theme.px(5), tile.height() + 16)
            name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()))
            painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, name)
        for j, name in enumerate(() if last.wide else wording.output_labels(network)):
            painter.drawText(last.tile(j).adjusted(last.side + theme.px(4), -8, 60, 8), middle, name)
        self._draw_activations(painter, network, plan)

    def _draw_activations(self, painter: QPainter, network: Network, plan: Layout) -> None:
        """Each layer's activation. In a crowd, neighbours with the same one share a name under a rule."""
        theme, px = self.theme, self.theme.px
        painter.setFont(font(theme, 11.5, steady=False))
        metrics, titles = (
            painter.fontMetrics(),
            ["Input", *map(wording.activation_title, network.activations)],
        )
        crowded = max(map(metrics.horizontalAdvance, titles[1:-1]), default=0) + px(8) > plan.pitch
        last = len(titles) - 1
        # The first and last names have the margins to spread into.
        right, end = 0.0, self.width() - metrics.horizontalAdvance(titles[-1]) - 1.0
        groups = groupby(range(last + 1), lambda k: titles[k] if crowded and 0 < k < last else k)
        for layers in (list(members) for _, members in groups):
            span = plan.columns[layers[0]].box.united(plan.columns[layers[-1]].box)
            title, count = titles[layers[0]], len(layers)
            if 0 < layers[0] < last:
                room = int(count * plan.pitch) - px(3)
                title = metrics.elidedText(
                    f"{count} × {title}" if count > 1 else title, Qt.TextElideMode.ElideRight, room
                )
            if count > 1:
                painter.setPen(pen(theme.edge))
                painter.drawLine(
                    QLineF(span.left(), self.height() - px(19), span.right(), self.height() - px(19))
                )
            width = metrics.horizontalAdvance(title)
            left = span.center().x() - width / 2
            if layers[0] == 0:
                left = max(min(left, span.center().x() + plan.pitch / 2 - width - px(2)), 0)
            elif layers[0] == last:
                left = min(max(left, right), end)
            elif left + width > end - px(2):
                continue
            painter.setPen(QColor(theme.muted))
            painter.drawText(QPointF(left, self.height() - px(5)), title)
            right = left + width + px(4)

    def draw_over(self, painter: QPainter, shown: Portraits, plan: Layout) -> None:
        """Highlight and describe what is under the cursor."""
        if self.target is not None:
            self.outline(painter, plan, self.target, self.theme.accent)
            text = Label(0, 0, self.describe(self.target, shown), self.theme.ink, (1, 1), boxed=True)
            at = plan.place(self.target)
            if isinstance(self.target, Unit):
                at -= QPointF(0, plan.tile(self.target).height() / 2 - self.theme.px(6))
            draw_label(painter, self.theme, text, at, QRectF(self.rect()))

    def outline(self, painter: QPainter, plan: Layout, target: Unit | Weight, ink: str) -> None:
        painter.setPen(pen(ink, 2.4 * self.theme.zoom))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if isinstance(target, Unit):
            painter.drawRoundedRect(plan.tile(target).adjusted(-1.5, -1.5, 1.5, 1.5), 3, 3)
        elif target.i is None or plan.matrix(target.layer):
            painter.drawEllipse(plan.place(target), 6 * self.theme.zoom, 6 * self.theme.zoom)
        else:
            painter.strokePath(edge_path(plan, target), pen(self.theme.card, 6 * self.theme.zoom))
            painter.setPen(pen(ink, 3 * self.theme.zoom))
            painter.drawPath(edge_path(plan, target))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._plan()
        self.ctx.wake()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.aim(self.plan.target_at(event.position()) if self.plan else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self.target is not None and event.button() == Qt.MouseButton.LeftButton:
            self.activated.emit(self.target)

    def leaveEvent(self, event: QEvent) -> None:
        self.aim(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self.aim(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, target = event.key(), self.target or Unit(0, 0)
        unit = target if isinstance(target, Unit) else Unit(target.layer + 1, target.j)
        sizes = self.shown.network.sizes if self.shown else (1,)
        right = (key == Qt.Key.Key_Right) - (key == Qt.Key.Key_Left)
        down = (key == Qt.Key.Key_Down) - (key == Qt.Key.Key_Up)
        turn = (key == Qt.Key.Key_BracketRight) - (key == Qt.Key.Key_BracketLeft)
        if right or down:
            layer = (unit.layer + right) % len(sizes)
            self.aim(Unit(layer, (unit.j + down) % sizes[layer]))
        elif turn and unit.layer:
            into = [Weight(unit.layer - 1, unit.j, i) for i in (*range(sizes[unit.layer - 1]), None)]
            self.aim(into[(into.index(target) + turn) % len(into) if isinstance(target, Weight) else 0])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.target is not None:
            self.activated.emit(self.target)
        else:
            event.ignore()
