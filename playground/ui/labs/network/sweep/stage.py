"""The stage while settings are varied: the plan, over the wall and the canvas, over the losses."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from playground.labs.network.sweep_fits import overlaid
from playground.scene.marks import Band, Mark, Picture
from playground.session.queries import Memo
from playground.session.sweeps import COUNT
from playground.ui.canvas.card import Canvas
from playground.ui.context import Context
from playground.ui.labs.network.sweep.heat_map import HeatMap
from playground.ui.labs.network.sweep.losses import LossesCard
from playground.ui.labs.network.sweep.picker import losses_name, pointed
from playground.ui.labs.network.sweep.plan_bar import PlanBar
from playground.ui.labs.network.sweep.wall import Wall
from playground.ui.plot.plot import UNDER
from playground.ui.widgets.basics import Readout
from playground.ui.widgets.cards import Card, Inspector, Tab
from playground.ui.widgets.compare import compare_tab
from playground.ui.widgets.lab import Lab


class SweepStage(Lab):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.bar, self.wall, self._legend = PlanBar(ctx), Wall(ctx), Readout("note")
        self.canvas, self.losses = Canvas(ctx), LossesCard(ctx)
        heat = Tab(
            "heat", "Heat map", "The loss now, against what is varied.", partial(HeatMap, ctx, self.wall)
        )
        self.inspector = Inspector(ctx, [heat, compare_tab(ctx, None)])
        self.stage.addWidget(self.bar)
        self.arrange(
            [(Card(ctx, "Runs", self.wall, (self._legend, 1)), 50), (self.canvas, 50)],
            [(self.losses, 50), (self.inspector, 50)],
            QWidget(),
        )
        # The controls are the network lab's.
        self.side.setParent(self)
        self.side.hide()
        self._overlay, self._axes = ctx.query(self._draw_overlay), Memo()

    def wanted(self, card: Card) -> bool:
        document = self.ctx.document
        return card is not self.canvas or ("runs" in document.view.overlays and not document.data.raster)

    def hideEvent(self, event: QHideEvent) -> None:
        self.ctx.pointer.run = None

    def refresh(self) -> None:
        ctx, runs, frame = self.ctx, self.ctx.session.runs, self.ctx.document.sheet.frame
        if runs is None:
            return
        figures = f"{'median ' * (runs.plan.repeats > 1)}{losses_name(ctx)} loss"
        varied = set(runs.plan.settings)
        notes = [f" {len(runs.each)}", *[f"with the {figures} at the right"] * bool(self.wall.figures)]
        if runs.plan.own_rates:
            notes.insert(1, "each at a rate that suits its optimiser")
        if COUNT in varied and runs.members and (shared := runs.members[0][0].test_count):
            notes.insert(1, f"all tested on the same {shared:,} new points")
        notes += ["over a sample of the points"] * self.wall.thinned
        notes += ["showing their first units' weights"] * bool(runs.data.raster)
        self._legend.put(", ".join(notes) * bool(runs.each))
        shown = self.canvas.isVisible() and self.canvas.shows("fit") and len(runs.data)
        if self._axes.changed(ctx.document.kind, frame.across, frame.up, frame.target) or not shown:
            self._overlay.cancel()
            self._draw_overlay([])
        if shown:
            fine = not (ctx.session.run.playing or ctx.pointer.dragging)
            self._overlay.ask(overlaid, runs, frame, self.theme, pointed(ctx, runs), fine)

    def _draw_overlay(self, marks: list[Mark]) -> None:
        self.canvas.board.draw("discord", [mark for mark in marks if isinstance(mark, Picture | Band)], UNDER)
        self.canvas.board.draw("runs", [mark for mark in marks if not isinstance(mark, Picture | Band)])
