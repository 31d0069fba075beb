"""The loss landscape: its map, the race across it, and what they put on the diagram and the canvas."""

from collections.abc import Callable
from functools import partial
from time import monotonic

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from playground.core.numbers import short
from playground.labs.network import landscape
from playground.labs.network.landscape import RACE_STEPS, Survey
from playground.labs.network.unit_names import Weight
from playground.network.explain.landscape import chosen_pair
from playground.network.explain.race import Trails
from playground.network.model import Network
from playground.scene.marks import Dots, Label, Mark
from playground.scene.pictures import ghost_marks
from playground.scene.series import close_round, decades, growing
from playground.scene.terrain import loss_marks
from playground.session.gradual import Gradual
from playground.session.queries import Memo
from playground.session.runs import RunHandle
from playground.ui.canvas.card import Canvas
from playground.ui.context import Context
from playground.ui.labs.network.live_diagram import LiveDiagram
from playground.ui.plot.plot import Layer, Plot
from playground.ui.widgets.basics import button, column, label, tip, tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import Segments
from playground.ui.widgets.landscape import LandscapeView, look_switch, racer_key
from playground.ui.widgets.legend import Legend, LegendEntry

_RATES = [float(f"{step}e{power}") for power in range(-3, 1) for step in (1, 1.5, 2, 3, 4, 5, 7)]
_PLANES = [
    ("run", "This run", "The plane that holds most of the path that the weights have taken."),
    ("weights", "Two weights", "Click any two weights or biases in the diagram."),
]
# Seconds between maps of a run in training, which leaves the worker time to train it.
_BEAT = 0.1


class Landscape(QObject):
    def __init__(
        self,
        ctx: Context,
        run: RunHandle,
        lab: QWidget,
        canvas: Canvas,
        diagram: LiveDiagram,
        show: Callable[[Network | None], None],
    ) -> None:
        """`show` puts another network in the place of the run's."""
        super().__init__(lab)
        self.ctx, self._run, self._diagram, self._show = ctx, run, diagram, show
        self.survey: Survey | None = None
        self.view = LandscapeView(ctx, "E/N", self._start_at)
        self.card, self.race_card = self._map_card(), self._race_card()
        self._mapping = Gradual(ctx.session.dispatcher, self._take_survey, self._refuse)
        self._racing = Gradual(ctx.session.dispatcher, self._take_trails, self._refuse)
        self._visiting, self._own_fit = ctx.query(self._take_visit), Layer(canvas.board, "own fit")
        self._charted, self._mapped_at = Memo(), 0.0
        for work in (self._mapping, self._racing):
            self.view.hidden.connect(work.cancel)
        self.view.moved.connect(ctx.wake)
        ctx.watch(lab, self._refresh)

    def _map_card(self) -> Card:
        ctx, body = self.ctx, QWidget()
        self._planes = Segments(ctx, _PLANES, lambda plane: self._change(plane=plane, launch=None))
        zooms = [
            tool(ctx, glyph, name, "", partial(self._zoom, factor), 14)
            for factor, glyph, name in ((0.5, "minus", "Zoom out"), (2.0, "plus", "Zoom in"))
        ]
        leave = tool(
            ctx, "close", "Leave the landscape", "Leave (Esc)", partial(ctx.set, "view.mode", ""), 14
        )
        self.caption = label("", "note", wrap=True)
        self.caption.setContentsMargins(6, 0, 6, 0)
        # Its words change as the run goes on, and must not move the map.
        self.caption.setMinimumHeight(2 * self.caption.fontMetrics().lineSpacing())
        column((self.view, 1), self.caption, on=body, gap=2)
        header = self._planes, look_switch(ctx), None, *zooms, leave
        return Card(ctx, "Landscape", body, *header, titled=False)

    def _race_card(self) -> Card:
        ctx, body = self.ctx, QWidget()
        self.chart = Plot(ctx, "Loss in the race")
        # Six racers with their rates need two lines.
        self._legends = Legend(ctx.theme), Legend(ctx.theme)
        form = Form(ctx, (8, 0, 0, 0), label_width=32, always=True)
        hint = "The rate of SGD, Momentum and Nesterov. It scales the others' rates, which the key gives."
        form.slider(Control("walk.race_rate", "Rate", hint), _RATES).setAccessibleName("Race rate")
        form.setMaximumWidth(ctx.theme.px(280))
        hint = "Set the optimisers off again or, with no start, from where the run began."
        race = button(ctx, "Race", hint, self._replay, "play", "quiet")
        self._clear = button(ctx, "Clear", "", lambda: self._change(launch=None), role="quiet")
        self._clear.setAccessibleName("Clear the race")
        column(*self._legends, (self.chart, 1), on=body, gap=0)
        return Card(ctx, "Optimisers", body, (form, 4), None, race, self._clear)

    def _change(self, **changes: object) -> None:
        self.ctx.set("walk", replace(self.ctx.document.walk, **changes))

    def _zoom(self, factor: float) -> None:
        self.ctx.set("walk.zoom", min(max(self.ctx.document.walk.zoom * factor, 1 / 64), 64))

    def _pick(self, weight: Weight) -> None:
        """The weight takes the place of the one that was picked longer ago."""
        if progress := self._run.progress:
            pair = chosen_pair(progress.checkpoint.network, self.ctx.document.walk.pair)
            kept = pair[0] if weight == pair[1] else pair[1]
            self._change(plane="weights", pair=(kept, tuple(weight)), launch=None)

    def _start_at(self, a: float, b: float) -> None:
        if self.survey:
            # Training would move the ground under the race.
            self.ctx.session.pause()
            self.ctx.set("walk.launch", (a, b))

    def _launch(self) -> tuple[float, float] | None:
        """The race's start, unless the run has since left it off the map. Zooming in does not lose it."""
        walk = self.ctx.document.walk
        if not (self.survey and walk.launch):
            return None
        spans = np.array(self.survey.plane.window(self.view.aspect, 1.1 * max(1 / walk.zoom, 1)))
        return walk.launch if np.array_equal(np.clip(walk.launch, *spans.T), walk.launch) else None

    def _replay(self) -> None:
        if self.survey and self._launch() is None:
            self._start_at(*self.survey.plane.path[0].tolist())
        self.view.set_off()

    def _refresh(self) -> None:
        ctx, view, progress = self.ctx, self.view, self._run.progress
        walk, active = ctx.document.walk, ctx.document.view.mode == "landscape"
        pair = walk.pair if walk.plane == "weights" else None
        picked = (
            chosen_pair(progress.checkpoint.network, pair) if active and progress and pair is not None else ()
        )
        names = {Weight(*weight): arrow for weight, arrow in zip(picked, ("across", "up"), strict=False)}
        self._diagram.offer_picks(self._pick if active else None, names)
        if not (self.card.isVisible() or self.race_card.isVisible()):
            self._refuse("")
            self._mapping.cancel()
            return
        self._planes.put(walk.plane)
        launch = self._launch()
        self._clear.setEnabled(launch is not None)
        tip(self._clear, "Take the race off the map." if launch else "There is no race to clear.")
        moving = self._run.playing and progress is not None and progress.status == "ready"
        if progress and not (moving and monotonic() < self._mapped_at + _BEAT):
            self._mapped_at, looks = monotonic(), (ctx.theme, view.aspect, 1 / walk.zoom)
            self._mapping.ask(landscape.survey, progress, self._run.data, pair, *looks, moving)
        if self.survey and launch:
            self._racing.ask(landscape.plane_race, self.survey.plane, launch, walk.race_rate)
        else:
            self._racing.cancel()
            view.trails = {}
        if self.survey and view.place:
            self._visiting.ask(landscape.visit, self.survey.plane, *view.place)
        else:
            self._end_visit()
        view.refresh()
        self._chart()

    def _take_survey(self, survey: Survey) -> None:
        view, settings = self.view, self.ctx.document.sheet.network
        self.survey, view.terrain, view.names = survey, survey.terrain, landscape.axis_names(survey.plane)
        view.marks = landscape.path_marks(survey.plane, self.ctx.theme)
        view.map.notice("")
        self.caption.setText(landscape.caption(survey.plane, bool(settings.l1 or settings.l2)))
        view.refresh()
        self.ctx.wake()

    def _take_trails(self, trails: Trails) -> None:
        self.view.trails = trails
        self.ctx.wake()

    def _refuse(self, reason: str) -> None:
        view = self.view
        self.survey, view.terrain, view.marks, view.trails = None, None, [], {}
        self._racing.cancel()
        self._end_visit()
        view.map.notice(reason)
        self.caption.setText("")
        if reason:
            self.ctx.wake()

    def _take_visit(self, found: tuple[Network, float, float, float]) -> None:
        (network, a, b, loss), theme, document = found, self.ctx.theme, self.ctx.document
        text = "".join(f"{name} = {short(at, 3)}\n" for name, at in zip(self.view.names, (a, b), strict=True))
        self.view.cursor_marks = [
            Dots(a, b, theme.ink, 12, look="ring"),
            Label(a, b, f"{text}E/N = {short(loss)}", theme.ink, boxed=True),
        ]
        self.view.refresh()
        self._show(network)
        if progress := self._run.progress:
            own = [("now", progress.checkpoint.network, theme.muted)]
            self._own_fit.ask(ghost_marks, own, document.data, document.sheet.frame)

    def _end_visit(self) -> None:
        self._visiting.cancel()
        self._own_fit.cancel()
        self.view.cursor_marks = []
        self._show(None)

    def _chart(self) -> None:
        """The racers' losses or, with no race, how the run's loss differs from that under its path."""
        view, chart, theme = self.view, self.chart, self.ctx.theme
        if not self._charted.changed(self.survey and self.survey.plane, [*view.trails.values()], view.step):
            return
        marks: list[Mark] = []
        key: list[LegendEntry] = []
        chart.bare = not (view.trails or (self.survey and self.survey.plane.share is not None))
        if chart.bare:
            chart.name_axes("", "")
        elif view.trails:
            losses = np.concatenate([trail[:, 2] for trail in view.trails.values()])
            chart.name_axes("step", "E/N")
            # One that blows up leaves by the top, and does not flatten the others.
            span = close_round(losses[losses <= 100 * losses[:1].sum()], most=30)
            chart.frame((0, RACE_STEPS), span, y_log=True, whole_x=True)
            marks, key = loss_marks(view.shown, theme, 4 * chart.area.width()), racer_key(view.trails, theme)
        elif self.survey:
            drawn = landscape.path_losses(self.survey, theme)
            losses, last = np.concatenate([each.y for each in drawn]), self.survey.plane.moments[-1].epoch
            chart.name_axes("epoch", "E/N")
            chart.frame(growing(last), decades(losses), y_log=True, whole_x=True)
            marks = [*drawn]
            key = [
                LegendEntry("on the map, under the path", theme.accent),
                LegendEntry("the run itself", theme.muted),
            ]
        chart.notice(
            "Click the map, and the optimisers set off from there." * bool(self.survey and not marks)
        )
        chart.draw("losses", marks)
        self._legends[0].put(key[:3])
        self._legends[1].put(key[3:])
        self._legends[1].setVisible(len(key) > 3)
