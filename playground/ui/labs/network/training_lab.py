"""What the stages for points and for pictures share: the run, its losses, pins, and the wall of a sweep."""

from typing import TYPE_CHECKING

from playground.labs.network import status
from playground.labs.network.report import held_out_name
from playground.session import edits
from playground.ui.context import Context
from playground.ui.labs.network.loss import LossCard
from playground.ui.widgets.cards import Card, Inspector
from playground.ui.widgets.figures import Figures
from playground.ui.widgets.lab import Lab

if TYPE_CHECKING:
    from playground.ui.labs.network.sweep.stage import SweepStage


class TrainingLab(Lab):
    inspector: Inspector

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.run = ctx.session.run
        self.loss, self.figures = LossCard(ctx, self.run), Figures(ctx.theme)
        self.sweep: SweepStage | None = None
        ctx.bind(self._show_sweep)

    def wanted(self, card: Card) -> bool:
        return self.ctx.document.sheet.sweep is None

    def _show_sweep(self) -> None:
        varying = self.ctx.document.sheet.sweep is not None
        if varying and self.sweep is None:
            from playground.ui.labs.network.sweep.stage import SweepStage

            self.sweep = SweepStage(self.ctx)
            self.stage.addWidget(self.sweep, 100)
        if self.sweep is not None:
            self.sweep.setVisible(varying)
        self.figures.setVisible(not varying)

    def pin(self) -> None:
        if progress := self.run.progress:
            self.ctx.edit("pin", edits.pinned, self.run.settings, progress, self.ctx.session.validation_score)

    def sentence(self) -> tuple[str, bool]:
        session, progress = self.ctx.session, self.run.progress
        if progress is None:
            return "Setting up the network…", False
        if session.validator.choosing:
            return status.CHOOSING, False
        if runs := session.runs:
            text = status.sweep_sentence(
                runs, self.run.playing, session.ranking, self.ctx.pointer.run, held_out_name(session.document)
            )
            return text, bool(runs.refusal)
        if session.document.sheet.sweep:
            return "Setting up the runs…", False
        return self.run_sentence(), progress.status == "diverged"

    def run_sentence(self) -> str:
        """For the one run, once it is loaded."""
        raise NotImplementedError
