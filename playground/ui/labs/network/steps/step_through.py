"""Runs the step-through: takes its keys and clicks, and keeps cards, diagram and canvas on the same step."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QVariantAnimation
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from playground.core.numbers import short
from playground.labs.network.closeups import closeup
from playground.labs.network.step import WorkedStep, worked_step
from playground.labs.network.unit_names import Unit, Weight, weight_name
from playground.network.explain import order
from playground.network.explain.traced import chosen_row, parameter
from playground.network.model import Network
from playground.scene.marks import Dots, Mark
from playground.scene.pictures import ghost_marks
from playground.session.queries import Memo
from playground.session.runs import RunHandle
from playground.ui.canvas.card import Canvas
from playground.ui.canvas.tools import within
from playground.ui.context import Context
from playground.ui.labs.network.live_diagram import LiveDiagram
from playground.ui.labs.network.steps.flow import draw_flow, gradient_layers, known_values
from playground.ui.labs.network.steps.working_cards import CloseupCard, StepCard
from playground.ui.plot.plot import FRONT, Layer, arrow


class StepThrough(QObject):
    def __init__(
        self, ctx: Context, run: RunHandle, lab: QWidget, canvas: Canvas, diagram: LiveDiagram
    ) -> None:
        super().__init__(lab)
        self._run = run
        self.ctx, self._lab, self._canvas, self._diagram = ctx, lab, canvas, diagram
        self.card, self.closeup = StepCard(ctx, run, self.go_to), CloseupCard(ctx)
        self._scene = ctx.query(self._show, self._refuse)
        self._closeup = ctx.query(self.closeup.put, self.closeup.refuse)
        self._preview = Layer(canvas.board, "update")
        self._entered, self._ringed, self._moved = Memo(), Memo(), Memo()
        self._travel = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=500)
        self._travel.valueChanged.connect(diagram.update)
        canvas.board.handles.append(self._handle)
        ctx.watch(lab, self._refresh)

    @property
    def _active(self) -> bool:
        return self.ctx.document.view.mode == "steps" and self._lab.isVisible()

    @property
    def _network(self) -> Network | None:
        progress = self.ctx.session.recorded().sheet.start
        return progress.checkpoint.network if progress else None

    def go_to(self, index: int) -> None:
        if network := self._network:
            self.ctx.set("walk", order.at_position(self.ctx.document.walk, network, index))

    def _handle(self, at: QPointF) -> "StepThrough | None":
        picks = self._active and len(self.ctx.document.data) and self.ctx.pointer.tool != "pan"
        return self if picks else None

    def drag(self, at: QPointF) -> None:
        if len(rows := within(self._canvas.board, at, 60)):
            self.ctx.set("walk.point", int(rows[0]))
        else:
            self.ctx.say("Click a point to follow it. To edit the points, leave the step-through with Esc.")

    def inspect(self, target: Unit | Weight) -> None:
        walk = self.ctx.document.walk
        if isinstance(target, Unit):
            walk = replace(order.at_unit(walk, *target), inspect="unit")
        else:
            walk = replace(order.at_unit(walk, target.layer + 1, target.j), inspect="weight", source=target.i)
        self.ctx.set("walk", walk)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes the canvas's keys, and those that no other widget wanted. A click picks as a drag does."""
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            if self._canvas.board.stroke is self:
                self.drag(event.position())
            return False
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent) or not self._active:
            return False
        if (network := self._network) is None:
            return False
        key, keys, data = event.key(), Qt.Key, self.ctx.document.data
        walk = order.settled(self.ctx.document.walk, network)
        right, down = arrow(event)
        if right:
            self.go_to(order.position(walk, network) + right)
        elif key in (keys.Key_Home, keys.Key_End):
            self.go_to(0 if key == keys.Key_Home else len(order.steps(network)))
        elif down:
            self.ctx.set("walk.unit", (walk.unit + down) % network.sizes[walk.layer])
        elif key in (keys.Key_Less, keys.Key_Greater) and len(data):
            self.ctx.set(
                "walk.point", (chosen_row(walk, data) + (1 if key == keys.Key_Greater else -1)) % len(data)
            )
        else:
            return False
        return True

    def _refresh(self) -> None:
        ctx, active, progress = self.ctx, self._active, self._run.progress
        document = ctx.document
        data, walk = document.data, document.walk
        if self._entered.changed(active):
            self._enter() if active else self._leave()
        if self._ringed.changed(active, data, walk.point, document.sheet.frame):
            self._ring(chosen_row(walk, data) if active else -1)
        if not active or progress is None:
            return
        network = progress.checkpoint.network
        self.card.unsettled.setVisible(ctx.session.validator.choosing)
        self._scene.ask(worked_step, network, data, walk, self.card.working.columns)
        if self.closeup.isVisible():
            self._closeup.ask(closeup, network, data, walk, ctx.theme)
        self._show_preview()

    def _ring(self, row: int) -> None:
        document, ink = self.ctx.document, self.ctx.theme.accent
        marks: list[Mark] = []
        if row >= 0:
            x, y = (float(values[row]) for values in document.sheet.frame.places(document.data))
            marks += [Dots(x, y, ink, size, look="ring") for size in (21, 24)]
        self._canvas.board.draw("followed", marks, FRONT)

    def _enter(self) -> None:
        self.ctx.session.pause()
        for widget in (self._lab.window(), self._canvas.board, self._canvas.board.viewport()):
            widget.installEventFilter(self)
        self._diagram.lend(self)
        self._lab.window().setFocus()

    def _leave(self) -> None:
        for widget in (self._lab.window(), self._canvas.board, self._canvas.board.viewport()):
            widget.removeEventFilter(self)
        self._diagram.lend(None)
        self._scene.cancel()
        self._refuse("")

    def _show(self, shown: WorkedStep) -> None:
        self.card.put(shown)
        if self._moved.changed(shown.step, shown.unit, shown.traced.row):
            self._travel.stop()
            self._travel.start()
        self._diagram.update()
        self._show_preview()

    def _refuse(self, reason: str) -> None:
        self.card.refuse(reason)
        self._diagram.update()
        self._show_preview()

    def _show_preview(self) -> None:
        shown, data = self.card.scene, self.ctx.document.data
        if shown and shown.step.stage == "update" and not shown.refusal and shown.traced.data is data:
            ghosts = [("after the update", shown.traced.updated, self.ctx.theme.success)]
            self._preview.ask(ghost_marks, ghosts, data, self.ctx.document.sheet.frame)
        else:
            self._preview.cancel()

    @property
    def _drawn(self) -> WorkedStep | None:
        """The step, once the diagram has its network's shape."""
        shown, drawn = self.card.scene, self._diagram.shown
        return shown if shown and drawn and drawn.network.sizes == shown.traced.network.sizes else None

    def draw(self, painter: QPainter) -> None:
        if shown := self._drawn:
            draw_flow(painter, self._diagram, shown, self._travel.currentValue())

    def output_letter(self) -> str:
        held = known_values(shown).get(shown.traced.last) if (shown := self._drawn) else None
        return held[0] if held else ""

    def note(self, weight: Weight) -> str:
        if (shown := self._drawn) and weight.layer in gradient_layers(shown):
            return f"∂Eₙ/∂{weight_name(weight)} = {short(parameter(shown.traced.gradients, *weight))}"
        return ""
