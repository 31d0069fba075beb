"""Gradient descent on a two-parameter model: its path, its loss, and its line on the canvas."""

from math import floor, log10

import numpy as np
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from playground.core.numbers import counted, short
from playground.data.dataset import Array
from playground.labs.regression import edits as fitting
from playground.labs.regression.answers import score_name
from playground.labs.regression.descent_map import DescentMap, descent_map
from playground.labs.regression.fit_marks import name_on
from playground.regression.explain.landscape import Landscape
from playground.scene.marks import Dots, Label, Line, Mark, horizontal
from playground.scene.series import decades, growing
from playground.scene.terrain import loss_marks
from playground.session.document import Document
from playground.session.gradual import Gradual
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.regression.number_slider import NumberSlider
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.plot.plot import FRONT, Plot
from playground.ui.widgets.basics import View, button, column, label, row, scrolling, set_role
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import typed_number
from playground.ui.widgets.landscape import LandscapeView, look_switch, racer_key
from playground.ui.widgets.legend import Legend


def _rates(critical: float) -> list[float]:
    """Round rates from a crawl to well past divergence."""
    middle = floor(log10(max(critical, 1e-300)))
    return [
        float(f"{step}e{power}")
        for power in range(middle - 2, middle + 2)
        for step in (1, 1.5, 2, 3, 4, 5, 6, 7, 8)
    ]


def _with_line(document: Document) -> Document:
    return fitting.with_model(document, "linear").set("regression.intercept", True)


class Descent(View):
    def __init__(self, ctx: Context, results: Results, board: Plot) -> None:
        super().__init__(ctx)
        self._results, self._board = results, board
        self.valley: DescentMap | None = None
        self.view = LandscapeView(ctx, "F", self._start_at)
        self.map, self.loss = self.view.map, Plot(ctx, "Descent loss", "step", "loss F/2N")
        self._legend, self._charts = Legend(ctx.theme), QWidget()
        column(self._legend, (row((self.view, 12), (self.loss, 9)), 1), on=self._charts, gap=0)
        hint = "The size of each step. Empty the number to get half the rate at which descent diverges."
        self.rate = NumberSlider(
            ctx, hint, self._set_rate, lambda text: self._set_rate(typed_number(text) if text else None)
        )
        self._form = form = Form(ctx)
        form.add(Control("walk.surface", essential=True), look_switch(ctx))
        form.add(Control("explore.rate", hint=hint, essential=True), self.rate)
        hint = (
            "Measure x from its mean. Then a and b no longer make up for each other, and the valley is round."
        )
        form.switch(Control("explore.centred", "Centre x", hint, essential=True))
        hint = "Set off every optimiser from the same place. The adaptive ones get rates that suit the map."
        form.switch(Control("walk.racing", "Race the optimisers", hint, essential=True))
        hint = "Play the descent again from its start or, with none, from a corner of the map."
        form.button(Control("descend", "Descend", hint, essential=True), self._replay, "play")
        self.note = label("", "note", wrap=True)
        self.way_on = button(
            ctx, "Fit a straight line", "It has two parameters.", lambda: ctx.edit("model", _with_line)
        )
        side = QWidget()
        self._side = column(None, form, self.note, self.way_on, None, on=side, margins=(6, 4, 6, 0))
        # A long note scrolls, and so takes no room from the controls.
        area = scrolling(side)
        area.setFixedWidth(self.theme.px(224))
        row((self._charts, 1), area, on=self)
        self._query = Gradual(ctx.session.dispatcher, self._take, self._refuse)
        self._run, self._drawn = Memo(), Memo()
        self._restart = True
        self.view.moved.connect(self._draw)

    @property
    def step(self) -> int:
        return self.view.step

    def refresh(self) -> None:
        solved, explore = self._results.solved, self.ctx.document.explore
        racing = self.ctx.document.walk.racing
        # A lesson can move the start too. A new rate, or a start that is being dragged, only redraws.
        self._restart |= self._run.changed(explore.centred, explore.start, racing) and not self.map.stroke
        if solved and solved.fit:
            run = explore.centred, explore.start, explore.rate, racing
            self._query.ask(descent_map, solved.fit, solved.data, self.theme, self.view.aspect, *run)
            self._draw()
        else:
            self._refuse("Once there is a fit, its F is mapped here.")
            self._query.cancel()

    def hideEvent(self, event: QHideEvent) -> None:
        self._query.cancel()
        self._board.draw("descent", [])
        self._drawn = Memo()

    def _set_rate(self, rate: float | None) -> None:
        self.ctx.set("explore.rate", rate)

    def _start_at(self, a: float, b: float) -> None:
        if self.valley:
            self.ctx.set("explore.start", (a - b * self.valley.land.centre, b))

    def _replay(self) -> None:
        if self.valley and self.ctx.document.explore.start is None:
            (left, right), (bottom, top) = self.valley.terrain.a, self.valley.terrain.b
            self._start_at(0.95 * left + 0.05 * right, 0.9 * bottom + 0.1 * top)
        else:
            self.view.set_off()

    def _refuse(self, reason: str) -> None:
        self.valley, document = None, self.ctx.document
        self._charts.hide()
        self._form.hide()
        self._board.draw("descent", [])
        self._side.setStretch(0, 1)
        self.note.setText(reason)
        set_role(self.note, "note")
        self.way_on.setVisible(document.kind == "curve" and _with_line(document) != document)

    def _take(self, found: DescentMap) -> None:
        self.valley, self._drawn, explore = found, Memo(), self.ctx.document.explore
        self._charts.show()
        self._form.show()
        self.way_on.hide()
        self._side.setStretch(0, 0)
        self.rate.put("Rate", _rates(found.land.critical_rate), found.rate)
        land = found.land
        name = "ln a" if land.transform and not land.transform.bounded else "a"
        t = "ln x" if land.transform and land.transform.log_x else "x"
        self.view.names = f"{name} + b·(mean of {t})" if explore.centred else name, "b"
        self.loss.name_axes("step", "loss χ²/2Σw" if found.fit.weighted else "loss F/2N")
        self.view.scale.name = score_name(found.fit)
        self.view.terrain, self.view.trails = found.terrain, found.trails
        if self._restart and len(found.path):
            self._restart = False
            self.view.set_off()
        self._draw()

    def _draw(self) -> None:
        found, view, theme, frame = self.valley, self.view, self.theme, self.ctx.document.sheet.frame
        hand = self._results.scene and self._results.scene.hand
        state = (self.step, view.place, frame, revealed(self.ctx), hand)
        if found is None or not self.isVisible() or not self._drawn.changed(*state):
            return
        land, trails, path, ink = found.land, view.shown, found.path[: self.step + 1], theme.ink
        score = score_name(found.fit)
        view.marks = [Dots(*land.optimum, theme.ink, 17, "star")] if revealed(self.ctx) else []
        if hand and len(hand.coefficients) == 2:
            view.marks.append(Dots(*land.place(*hand.coefficients), theme.negative, 12, look="hollow"))
        lines = [(path[-1, 0], path[-1, 1], f"step {len(path) - 1:,}", ink, 0.9)] if len(path) else []
        view.cursor_marks = []
        if view.place:
            lines.append((*view.place, "under the cursor", theme.muted, 0.6))
            there = f"{score} = {short(float(land.sse(*view.place)))}"
            view.cursor_marks = [Label(*view.place, there, ink, boxed=True)]
        view.refresh()
        x, marks = frame.along(120), list[Mark]()
        for a, b, text, colour, along in lines:
            y = land.line(a, b, x, found.fit.ceiling)
            marks += [Line(x, y, colour, 2, 0.85), *name_on(x, y, frame, along, text, colour, 1)]
        self._board.draw("descent", marks, FRONT)
        losses = np.concatenate([[land.floor], *(trail[:, 2] for trail in trails.values())])
        last = max(map(len, trails.values()), default=0) - 1
        # One optimiser can take a hundred times as many steps as another.
        racing = len(trails) > 1
        steps = (1, growing(last)[1]) if racing else growing(last)
        self.loss.frame(steps, decades(losses), x_log=racing, y_log=True, whole_x=True)
        least = Label(np.inf, land.floor, f"least squares {short(land.floor)}", theme.accent, (-1, 1))
        curves = loss_marks(trails, theme, 4 * self.loss.area.width())
        self.loss.draw("loss", [horizontal(land.floor, theme.accent, 1.5, dashed=True), *curves, least])
        self._legend.put(racer_key(trails, theme))
        self._legend.setVisible(racing)
        diverges = bool(len(path)) and found.rate >= land.critical_rate
        aside = f"\n{score} is that of the straightened points." if land.transform else ""
        aside += "\nThe map leaves ridge out." if found.fit.settings.ridge else ""
        self.note.setText(_sentence(land, path, diverges) + aside)
        set_role(self.note, "error" if diverges else "note")


def _sentence(land: Landscape, path: Array, diverges: bool) -> str:
    limit = f"Rates above {short(land.critical_rate)} diverge."
    if not len(path):
        return f"Click the map to start gradient descent there. {limit}"
    if diverges:
        return f"Each step overshoots by more than the last. {limit} Lower the rate, or centre x."
    a, b = (short(value, steady=True) for value in land.coefficients(*path[-1, :2]))
    return f"After {counted(len(path) - 1, 'step')}:\na = {a}, b = {b}\n{limit}"
