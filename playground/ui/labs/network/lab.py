"""The network lab: puts its cards together and keeps the canvas in step with the run."""

from functools import partial

import numpy as np

from playground.data.frame import Frame
from playground.labs.network import overlays, status
from playground.labs.network.report import Report, held_out_name, report
from playground.network.model import Network
from playground.network.training.run import Progress
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.canvas.card import Canvas, Overlay
from playground.ui.context import Context
from playground.ui.labs.network import controls
from playground.ui.labs.network.gradients import gradients_tab
from playground.ui.labs.network.hidden_space import HiddenSpace
from playground.ui.labs.network.live_diagram import LiveDiagram
from playground.ui.labs.network.score import ScoreView
from playground.ui.labs.network.training_lab import TrainingLab
from playground.ui.plot.plot import MIDDLE, TOP, Layer
from playground.ui.widgets.cards import Card, Inspector, Tab
from playground.ui.widgets.compare import compare_tab
from playground.ui.widgets.lab import Row

_LANDSCAPE = "Hover to see the network at any place, and click to start a race. Pick weights in the diagram."


def _has_classes(document: Document) -> bool:
    return bool(document.data.classes)


OVERLAYS = (
    Overlay("probe", "The prediction under the cursor"),
    Overlay("boundary", "Borders between classes", _has_classes),
    Overlay("hard", "Hard class regions", _has_classes),
    Overlay("mistakes", "Rings on misclassified points", _has_classes),
    Overlay("validation", "Held-out points named as validation", lambda d: d.data.test_count),
    Overlay(
        "contributions", "Each last-layer unit's contribution", lambda d: not d.sheet.frame.is_map(d.data)
    ),
)


class NetworkLab(TrainingLab):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        run = self.run
        self._visited: Network | None = None
        self.canvas, self.diagram = Canvas(ctx, OVERLAYS), LiveDiagram(ctx)
        self.network_card = Card(ctx, "Network", self.diagram)
        self.inspector = Inspector(
            ctx,
            [
                Tab(
                    "score", "Score", "Where the network is wrong, and by how much.", partial(ScoreView, ctx)
                ),
                gradients_tab(ctx, run),
                Tab(
                    "hidden",
                    "Hidden",
                    "The points as two hidden units see them.",
                    partial(HiddenSpace, ctx, run),
                ),
                compare_tab(ctx, self.pin),
            ],
        )
        controls.fill(self.form)
        self.arrange(
            [(self.network_card, 44), (self.canvas, 56)],
            [(self.loss, 44), (self.inspector, 56)],
            self.figures,
            {
                "steps": self._step_cards,
                "collapse": self._collapse_cards,
                "landscape": self._landscape_cards,
                "activations": self._activation_cards,
            },
            upright=["landscape"],
        )
        board = self.canvas.board
        self._report: Report | None = None
        self._shown = Memo()
        self._scoring = ctx.query(self._take_report)
        self._unit, self._parts = Layer(board, "unit"), Layer(board, "contributions")
        self._probe = Layer(board, "probe", TOP)
        ctx.watch(self, self._refresh_around_canvas, minor=True)

    def _step_cards(self) -> Row:
        # The modes are imported when first opened, which keeps the launch short.
        from playground.ui.labs.network.steps.step_through import StepThrough

        self.steps = StepThrough(self.ctx, self.run, self, self.canvas, self.diagram)
        return [(self.steps.card, 68), (self.steps.closeup, 32)]

    def _collapse_cards(self) -> Row:
        from playground.ui.labs.network.collapse import MatricesCard, SmallerCard

        self.matrices = MatricesCard(self.ctx)
        self.smaller = SmallerCard(self.ctx, self.run, self, self.canvas, self.matrices)
        return [(self.matrices, 68), (self.smaller, 32)]

    def _landscape_cards(self) -> Row:
        from playground.ui.labs.network.landscape import Landscape

        self.landscape = Landscape(self.ctx, self.run, self, self.canvas, self.diagram, self._visit)
        return [(self.landscape.card, 70), (self.landscape.race_card, 30)]

    def _activation_cards(self) -> Row:
        from playground.ui.labs.network.activations import Activations

        self.activations = Activations(self.ctx)
        return [(card, 50) for card in self.activations.cards]

    def _visit(self, network: Network | None) -> None:
        if network is not self._visited:
            self._visited = network
            self.ctx.wake()

    def _network(self, progress: Progress) -> Network:
        """The one on show: the run's or, while the cursor is on its landscape, the one there."""
        own, visited = progress.checkpoint.network, self._visited
        return visited if visited and (visited.inputs, visited.sizes) == (own.inputs, own.sizes) else own

    def refresh(self) -> None:
        ctx, progress = self.ctx, self.run.progress
        if progress is None or ctx.document.sheet.sweep:
            return
        data, frame, network = ctx.document.data, ctx.document.sheet.frame, self._network(progress)
        unit, place = ctx.pointer.unit, ctx.pointer.place
        view = (network, data, frame, self.theme)
        fine = self._is_still(progress) and not self._visited
        self.canvas.show_model(network if unit is None and len(data) else None, fine)
        self.canvas.ring(
            "batch", np.empty(0, np.intp) if progress.batch is None else progress.batch, self.theme.ink
        )
        if unit is None:
            self._unit.cancel()
        else:
            self._unit.ask(overlays.unit_marks, network, unit, data, frame, self.theme)
        fitted = self.canvas.isVisible() and self.canvas.shows("fit") and len(data)
        if fitted and self.canvas.shows("contributions"):
            self._parts.ask(overlays.contributions, *view)
        else:
            self._parts.cancel()
        if fitted and self.canvas.shows("probe") and place:
            self._probe.ask(overlays.probe, *view, place)
        else:
            self._probe.cancel()

    def _refresh_around_canvas(self) -> None:
        document, progress = self.ctx.document, self.run.progress
        if progress is not None and not document.sheet.sweep:
            data, frame, now = document.data, document.sheet.frame, progress.checkpoint
            self.diagram.present(self._network(progress), data, frame)
            axes = Frame(frame.across, frame.up, frame.target)
            still, validation = self._is_still(progress), self.ctx.session.validation
            held = held_out_name(document)
            self._scoring.ask(report, now, data, axes, self.theme, still, validation, held, progress.sampled)
            self._show_report()

    def _is_still(self, progress: Progress) -> bool:
        return not self.ctx.pointer.dragging and not (self.run.playing and progress.status == "ready")

    def _take_report(self, result: Report) -> None:
        self._report = result
        self._show_report()

    def _show_report(self) -> None:
        result, page = self._report, self.inspector.pages.get("score")
        ringed = self.canvas.shows("mistakes") and self.canvas.shows("fit") and not self._visited
        scored = page and page.isVisible()
        if result is not None and self._shown.changed(result, ringed, scored):
            self.figures.put(result.figures)
            self.canvas.board.draw("mistakes", result.mistakes if ringed else [], MIDDLE)
            if scored and isinstance(page, ScoreView):
                page.put(result)

    def run_sentence(self) -> str:
        session, progress = self.ctx.session, self.run.progress
        assert progress is not None
        if session.document.view.mode == "landscape" and not (self.run.playing or progress.message):
            return _LANDSCAPE
        verdict = self._report.verdict if self._report else ""
        if session.document.sheet.can_validate and not (self.run.data.test_count or self.run.playing):
            known, epoch = session.validation, progress.checkpoint.epoch
            if epoch and not session.repeatable:
                verdict = status.CHANGED
            elif epoch and known and known.epochs == epoch and known.too_long:
                verdict = status.TOO_LONG
        # A hidden diagram still holds the network that it last drew.
        drawn = self.diagram.shown if self.diagram.isVisible() else None
        movable = "tools" not in self.ctx.locked
        text = status.sentence(session.document, progress, self.run.playing, drawn, verdict, movable)
        return text + status.caveat(session.document)
