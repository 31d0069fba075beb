"""The network lab: puts its cards together and keeps the canvas in step with the run."""

from functools import partial

import numpy as np

from playground.experiment import edits
from playground.experiment.document import Document
from playground.experiment.queries import Memo
from playground.experiment.run import Progress
from playground.experiment.scores import Scores, scores
from playground.ui.canvas.card import Canvas, Overlay
from playground.ui.canvas.pictures import affordable
from playground.ui.context import Context
from playground.ui.diagram.unit_marks import unit_marks
from playground.ui.network_lab import controls, overlays
from playground.ui.network_lab.gradients import GradientsView
from playground.ui.network_lab.hidden_space import HiddenSpace
from playground.ui.network_lab.live_diagram import DiagramCard
from playground.ui.network_lab.loss import LossCard
from playground.ui.network_lab.score import ScoreView
from playground.ui.numbers import counted, percent, short
from playground.ui.plot.marks import Mark
from playground.ui.plot.plot import FRONT, MIDDLE, TOP
from playground.ui.widgets.cards import Inspector, Tab
from playground.ui.widgets.compare import compare_tab
from playground.ui.widgets.figures import Figures
from playground.ui.widgets.lab import Lab, Row


def _has_classes(document: Document) -> bool:
    return bool(document.data.classes)


_CAUSES = {
    "converged": "the loss has stopped falling",
    "finished": "that is the epoch set under Start and stop",
    "reached_target": "the loss has reached its target",
}
_MODES = {
    "steps": "← and → walk through the pass. Click a point to follow it, or a unit or weight to inspect it.",
    "collapse": "Linear layers add parameters but no new shapes. Press Play: the two networks stay equal.",
}
OVERLAYS = (
    Overlay("probe", "The prediction under the cursor"),
    Overlay("boundary", "Borders between classes", _has_classes),
    Overlay("hard", "Hard class regions", _has_classes),
    Overlay("mistakes", "Rings on misclassified points", _has_classes),
    Overlay(
        "contributions", "Each last-layer unit's contribution", lambda d: not d.sheet.frame.is_map(d.data)
    ),
)


class NetworkLab(Lab):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.canvas, self.network_card, self.loss = Canvas(ctx, OVERLAYS), DiagramCard(ctx), LossCard(ctx)
        self.diagram = self.network_card.diagram
        self.inspector = Inspector(
            ctx,
            [
                Tab("score", "Score", "Predictions against the truth.", partial(ScoreView, ctx)),
                Tab(
                    "gradients",
                    "Gradients",
                    "The size of each layer's gradient.",
                    partial(GradientsView, ctx),
                ),
                Tab(
                    "hidden",
                    "Hidden space",
                    "The points as two hidden units see them.",
                    partial(HiddenSpace, ctx),
                ),
                compare_tab(ctx, self.pin),
            ],
        )
        self.figures = Figures(ctx.theme)
        controls.fill(self.form)
        self.arrange(
            [(self.network_card, 44), (self.canvas, 56)],
            [(self.loss, 44), (self.inspector, 56)],
            self.figures,
            {"steps": self._step_cards, "collapse": self._collapse_cards},
        )
        board = self.canvas.board
        self._scores: Scores | None = None
        self._shown = Memo()
        self._scoring = ctx.query(self._take_scores)
        self._layers = {
            name: ctx.query(partial(board.draw, name, depth=depth))
            for name, depth in (("contributions", MIDDLE), ("probe", TOP))
        }
        self._unit = ctx.query(self._draw_unit)

    def _step_cards(self) -> Row:
        # The modes are imported when first opened, which keeps the launch short.
        from playground.ui.network_lab.steps.guide import Guide

        self.guide = Guide(self.ctx, self, self.canvas, self.diagram)
        return [(self.guide.card, 68), (self.guide.closeup, 32)]

    def _collapse_cards(self) -> Row:
        from playground.ui.network_lab.collapse.cards import MatricesCard, SmallerCard

        self.matrices = MatricesCard(self.ctx)
        self.smaller = SmallerCard(self.ctx, self, self.canvas, self.matrices)
        return [(self.matrices, 68), (self.smaller, 32)]

    def pin(self) -> None:
        if progress := self.ctx.session.progress:
            self.ctx.edit("pin", edits.pinned, self.ctx.document.sheet.network, progress)

    def refresh(self) -> None:
        ctx, progress = self.ctx, self.ctx.session.progress
        if progress is None:
            return
        data, frame, network = ctx.document.data, ctx.document.sheet.frame, progress.checkpoint.network
        resting = not ctx.session.worker.player.active
        unit, place = ctx.pointer.unit, ctx.pointer.place
        view = (network, data, frame, self.theme)
        self.diagram.present(network, data, frame)
        self.canvas.show_model(network if unit is None else None, fine=resting)
        self.canvas.ring(
            "batch", np.empty(0, np.intp) if progress.batch is None else progress.batch, self.theme.ink
        )
        if unit is None:
            self._unit.cancel()
            self._draw_unit([])
        else:
            self._unit.ask(unit_marks, network, unit, data, frame, self.theme)
        for name, function, extra in (
            ("contributions", overlays.contributions, ()),
            ("probe", overlays.probe, (place,)),
        ):
            if (
                self.canvas.isVisible()
                and self.canvas.shows(name)
                and self.canvas.shows("fit")
                and None not in extra
            ):
                self._layers[name].ask(function, *view, *extra)
            else:
                self._layers[name].cancel()
                self.canvas.board.draw(name, [])
        self._scoring.ask(scores, network, data, max(affordable(network, 4e8 if resting else 2e7), 400))
        self._show_scores(progress)

    def _draw_unit(self, marks: list[Mark]) -> None:
        self.canvas.board.draw("unit", marks, MIDDLE)

    def _take_scores(self, result: Scores) -> None:
        self._scores = result
        if progress := self.ctx.session.progress:
            self._show_scores(progress)

    def _show_scores(self, progress: Progress) -> None:
        result, document, now = self._scores, self.ctx.document, progress.checkpoint
        frame = document.sheet.frame
        if result is None or (result.data.x_names, result.data.classes) != (
            document.data.x_names,
            document.data.classes,
        ):
            return
        page = self.inspector.pages.get("score")
        if not self._shown.changed(result, document.view, frame, page, self.inspector.isVisible()):
            return
        steady = partial(short, digits=3, steady=True)
        rows: list[tuple[str, ...]] = [("Result ≈" if result.sampled else "Result", "train", "test")]
        rows.append(("Loss", steady(now.train_loss), steady(now.test_loss)))
        if result.data.classes:
            rows.append(("Accuracy", percent(result.score[0]), percent(result.score[1])))
        else:
            rows.append(
                ("R²", *(short(None if v is None else round(v, 3), 3, steady=True) for v in result.score))
            )
            rows.append(("RMSE", steady(result.rmse[0]), steady(result.rmse[1])))
        self.figures.put(rows)
        if isinstance(page, ScoreView) and page.isVisible():
            page.put(result, frame.target)
        marked = self.canvas.shows("mistakes") and self.canvas.shows("fit") and now.epoch > 0
        self.canvas.board.draw(
            "mistakes", overlays.mistakes(result, frame, self.theme) if marked else [], FRONT
        )

    def sentence(self) -> tuple[str, bool]:
        session, settings = self.ctx.session, self.ctx.document.sheet.network
        progress, data = session.progress, self.ctx.document.data
        if progress is None:
            return "Setting up the network…", False
        if progress.message:
            return progress.message, progress.status == "diverged"
        now, shown = progress.checkpoint, self.diagram.shown
        if not session.playing and self.ctx.document.view.mode in _MODES:
            return _MODES[self.ctx.document.view.mode], False
        if progress.status == "converged" and session.playing:
            return "Converged. Drag a point, and the network follows.", False
        if progress.status in _CAUSES:
            cause = _CAUSES[progress.status]
            return f"Stopped at epoch {now.epoch:,}: {cause}.", False
        if progress.batch is not None:
            return (
                f"That update used the mean gradient of the {counted(len(progress.batch), 'ringed point')}.",
                False,
            )
        if now.epoch < progress.history.epochs.max(initial=0):
            return (
                f"Back at epoch {now.epoch:,}. Play trains on from here, and forgets what came after.",
                False,
            )
        if not session.playing and not now.epoch:
            return (
                f"Press Play or Space to train {counted(now.network.parameters, 'weight')} and biases.",
                False,
            )
        sick = np.concatenate(shown.ailments).tolist() if shown else []
        notes = [
            f"{counted(sick.count(kind), f'{kind} unit')}" for kind in ("dead", "saturated") if kind in sick
        ]
        flagged = f" Red dots mark {' and '.join(notes)}." if notes else ""
        if not session.playing:
            return (
                f"Paused. Drag the timeline to look back, or hover over a unit to see what it does.{flagged}",
                False,
            )
        points = len(data.training)
        if settings.optimizer == "lm":
            return (
                f"Training: each step solves the damped normal equations for all {points:,} points.{flagged}",
                False,
            )
        batch = counted(min(settings.batch_size, points), "point")
        return (
            f"Training: each update follows the mean gradient of {batch}. The loss shown is E/N.{flagged}",
            False,
        )
