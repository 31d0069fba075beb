"""A network as tiles and edges. Each tile is a live picture of its unit's output."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.data.dataset import Dataset
from playground.data.frame import Frame
from playground.labs.network import unit_names
from playground.labs.network.portraits import Portraits, portraits
from playground.labs.network.unit_names import Unit, Weight
from playground.network.model import Network
from playground.scene.marks import Label
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.diagram import tiles
from playground.ui.diagram.edges import Edges
from playground.ui.diagram.layout import Lanes, Layout
from playground.ui.diagram.names import Names, draw_names, names_for
from playground.ui.diagram.tags import draw_values
from playground.ui.plot.painting import CachedPicture, draw_label, pen
from playground.ui.plot.plot import arrow


class Diagram(QWidget):
    """A lab calls `present` in its refresh. The hovered unit is shared as `pointer.unit`."""

    # A Unit or a Weight that was clicked, or chosen with Enter.
    activated = Signal(object)
    # The layout is new, so whatever sits on it must move.
    arranged = Signal()

    def __init__(self, ctx: Context, shares_unit: bool = True) -> None:
        super().__init__()
        self.ctx, self.theme = ctx, ctx.theme
        self.shown: Portraits | None = None
        self.plan: Layout | None = None
        self.names = Names([], [], 0, 0, True)
        self.target: Unit | Weight | None = None
        self._shares_unit = shares_unit
        self._edges: Edges | None = None
        self._query = ctx.query(self._take)
        self._named, self._planned, self._lasting = Memo(), Memo(), CachedPicture()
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
        return unit_names.describe(target, shown)

    def head_room(self, layer_width: float) -> int:
        """The room to keep above the layers, when each has this many pixels across."""
        return 0

    def box_width(self) -> int:
        """That of the boxes with numbers that are drawn over the tiles, if any are."""
        return 0

    def lanes(self) -> Lanes:
        return 0, 0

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
        network, boxes = self.shown.network, self.box_width()
        data, scalings = self.shown.data, (network.input_scaling, network.output_scaling)
        words = data.x_names, data.y_names, data.classes, data.is_table
        sizes = network.sizes
        if self._named.changed(network.features, *scalings, words, self.size(), sizes, boxes):
            names = names_for(self.shown, self.theme, self.size())
            if boxes and (taken := sum(self._overhangs(sizes, names, boxes))):
                names = names_for(self.shown, self.theme, self.size(), taken)
                left, right = self._overhangs(sizes, names, boxes)
                names = names._replace(left=names.left + left, right=names.right + right, boxes=boxes)
            self.names = names
        if self._planned.changed(sizes, self.size(), self.names.left, self.names.right, self.lanes()):
            self.plan = self._layout(sizes, self.names)
            self._edges = Edges(self.plan, self.theme)
            self.aim(None)
            self.arranged.emit()

    def _layout(self, sizes: tuple[int, ...], names: Names) -> Layout:
        top = self.head_room((self.width() - names.left - names.right) / (len(sizes) - 0.5)) + 4
        area = QRectF(self.rect()).adjusted(names.left, self.theme.px(top), -names.right, -self.theme.px(24))
        area.setSize(area.size().expandedTo(QRectF(0, 0, 4 * len(sizes), 20).size()))
        return Layout(sizes, area, self.theme.zoom, self.lanes())

    def _overhangs(self, sizes: tuple[int, ...], names: Names, boxes: int) -> list[int]:
        plan = self._layout(sizes, names)
        return [round(plan.overhang(layer, boxes)) for layer in (0, len(sizes) - 1)]

    def written_names(self) -> Names:
        return self.names

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            if self.shown is None or self.plan is None or self._edges is None:
                return
            network, view = self.shown.network, (self.plan, self.theme)
            if not self._edges.draw(painter, network) and not self.ctx.session.run.training:
                self.update()
            tiles.draw_pictures(self.shown, self.plan, painter)

            names = self.written_names()

            def lasting(painter: QPainter) -> None:
                tiles.draw_frames(*view, painter)
                draw_names(network, names, *view, self.size(), painter)

            self._lasting.draw(painter, self.size(), lasting, self.plan, names, network.activations)
            tiles.draw_details(self.shown, *view, painter)
            self.draw_numbers(painter, network, self.plan)
            self._draw_target(painter, self.shown, self.plan)

    def draw_numbers(self, painter: QPainter, network: Network, plan: Layout) -> None:
        # Without the scaling beside them, the weights would not give the curve.
        if self.names.complete:
            draw_values(network, range(len(network.weights)), plan, self.theme, painter)

    def _draw_target(self, painter: QPainter, shown: Portraits, plan: Layout) -> None:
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
            painter.strokePath(plan.path(target), pen(self.theme.card, 6 * self.theme.zoom))
            painter.setPen(pen(ink, 3 * self.theme.zoom))
            painter.drawPath(plan.path(target))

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
        right, down = arrow(event)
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
