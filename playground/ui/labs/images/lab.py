"""The network lab on pictures: puts its cards together and keeps them in step with the run."""

from functools import partial
from time import monotonic

from PySide6.QtCore import QTimer

from playground.data.dataset import Array
from playground.labs.images.held import Held, first_picture, held, passes, push
from playground.labs.images.survey import Survey, survey
from playground.labs.network import status
from playground.network.model import Network
from playground.network.training.history import Checkpoint
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.images.gallery import Gallery
from playground.ui.labs.images.hidden_space import HiddenSpace
from playground.ui.labs.images.pad import PadCard, take
from playground.ui.labs.images.push import PushCard
from playground.ui.labs.images.steps import StepsCard
from playground.ui.labs.images.units import Units
from playground.ui.labs.network import controls
from playground.ui.labs.network.gradients import gradients_tab
from playground.ui.labs.network.training_lab import TrainingLab
from playground.ui.widgets.cards import Card, Inspector, Tab
from playground.ui.widgets.compare import compare_tab
from playground.ui.widgets.lab import Row

# During training, the views that read many pictures follow at this interval, in seconds.
_SLOW = 0.2


class ImagesLab(TrainingLab):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.units, self.pad_card = Units(ctx), PadCard(ctx)
        self.network_card = Card(ctx, "Network", self.units)
        tabs = [
            Tab("score", "Gallery", "The pictures and their readings, worst first.", partial(Gallery, ctx)),
            Tab(
                "hidden",
                "Hidden",
                "The classes as a hidden layer sees them.",
                partial(HiddenSpace, ctx, self._slow_network),
            ),
            gradients_tab(ctx, self.run),
            compare_tab(ctx, self.pin),
        ]
        self.inspector = Inspector(ctx, tabs)
        controls.fill_for_pictures(self.form)
        self.arrange(
            [(self.network_card, 47), (self.pad_card, 53)],
            [(self.loss, 30), (self.inspector, 70)],
            self.figures,
            {"steps": self._step_cards},
        )
        self.stage.setStretch(1, 46)
        self.held: Held | None = None
        self.survey: Survey | None = None
        self.steps: StepsCard | None = None
        self._slow: Checkpoint | None = None
        self._slow_due = self._units_due = 0.0
        # Each computing layer's outputs for the picture in hand.
        self._z: list[Array] = []
        self._units_lit = Memo()
        self._holding, self._lit, self._listed, self._stepping = Memo(), Memo(), Memo(), Memo()
        self._surveying, self._marked = ctx.query(self._take_survey), Memo()
        self._question: tuple[object, ...] = ()
        self._after_frame = QTimer(self, singleShot=True)
        self._after_frame.timeout.connect(self._ask_survey)

    def _step_cards(self) -> Row:
        self.steps, self.push = StepsCard(self.ctx), PushCard(self.ctx)
        self._tracing, self._pushing = self.ctx.query(self.steps.put), self.ctx.query(self.push.put)
        return [(self.steps, 60), (self.push, 40)]

    def walk(self, by: int) -> bool:
        """Through the pass or, with only Fool it on show, from one end of the push to the other."""
        if self.steps is None:
            return False
        if self.steps.isVisible():
            before = self.steps.flow.step
            self.steps.go_to(before + by)
            return self.steps.flow.step != before
        return self.push.isVisible() and self.push.go_to_end(by > 0)

    def _slow_network(self) -> Network | None:
        return self._slow.network if self._slow and self.run.progress else None

    def refresh(self) -> None:
        ctx, progress, data = self.ctx, self.run.progress, self.ctx.document.data
        if progress is None or ctx.document.sheet.sweep or data.raster is None:
            return
        now, stepping = progress.checkpoint, ctx.document.view.mode == "steps"
        if self._stepping.changed(stepping) and stepping and held(ctx.hand, data) is None:
            take(ctx, first_picture(data))
        if self._holding.changed(ctx.hand, data):
            self.held = held(ctx.hand, data)
        if self._marked.changed(ctx.hand.picture):
            self.inspector.update()
        if self._lit.changed(now.network, data, self.held, ctx.hand, ctx.pointer.label):
            # One picture is quicker to read than to send to the worker, and so shows in this frame.
            x = None if self.held is None else data.raster.inputs(self.held.levels)[None]
            self._z = [] if x is None else [each[:, 0] for each in now.network.layer_outputs(x)[1][1:]]
            self.pad_card.put(self.held, self._z[-1] if self._z else None)
        moving, slow = self.run.playing and progress.status == "ready", self._slow
        # Painting every unit at the pace of a stroke would leave training a third of its time.
        hurried = moving and self.pad_card.pad.drawing and monotonic() < self._units_due
        if not hurried and self._units_lit.changed(now.network, data, self._z):
            self.units.put(now.network, data, self._z)
            self._units_due = monotonic() + _SLOW / 2
        if not (moving and slow and slow.network.sizes == now.network.sizes and monotonic() < self._slow_due):
            self._slow, self._slow_due = now, monotonic() + _SLOW
        self._question = self._slow, data, not moving
        if moving:
            # A frame waits for what is asked in it, and a stroke's reading would wait too.
            self._after_frame.start()
        else:
            self._ask_survey()
        self._show_survey()
        if stepping:
            self._follow_picture()

    def _follow_picture(self) -> None:
        data, network = self.ctx.document.data, self._slow_network()
        if self.steps is None:
            return
        if self.held is None:
            self._tracing.cancel()
            self._pushing.cancel()
            self.steps.put(None)
            self.push.put(None)
            return
        self._tracing.ask(passes, network, data, self.held)
        if self.push.isVisible():
            self._pushing.ask(push, network, data, self.held, self.ctx.document.walk.towards)

    def _ask_survey(self) -> None:
        self._surveying.ask(survey, *self._question)

    def _take_survey(self, found: Survey) -> None:
        self.survey = found
        self.figures.put(found.figures)
        self._show_survey()

    def _show_survey(self) -> None:
        page = self.inspector.pages.get("score")
        if (
            isinstance(page, Gallery)
            and page.isVisible()
            and self.survey
            and self._listed.changed(self.survey)
        ):
            page.put(self.survey)

    def run_sentence(self) -> str:
        document, progress = self.ctx.document, self.run.progress
        assert progress is not None
        if not len(document.data):
            return "Draw a picture on the pad, choose its label and add it. A few of each class are enough."
        if document.view.mode == "steps" and progress.status == "ready":
            return "← and → walk through the pass. Drag the slider to push the picture along its gradient."
        verdict = self.survey.verdict if self.survey else ""
        return status.picture_sentence(document, progress, self.run.playing, verdict)
