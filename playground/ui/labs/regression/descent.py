"""Gradient descent on a two-parameter model: its path, its loss, and its line on the canvas."""

from math import floor, log10

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from playground.core.numbers import counted, short
from playground.data.dataset import Array
from playground.labs.regression import edits as fitting
from playground.labs.regression.descent_map import MOST_STEPS, DescentMap, descent_map
from playground.labs.regression.fit_marks import name_on
from playground.regression.explain.landscape import Landscape
from playground.scene.marks import Dots, Label, Line, Mark, horizontal
from playground.scene.series import decades, growing, trace
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.regression.number_slider import NumberSlider
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.plot.plot import FRONT, POINTS, UNDER, Plot
from playground.ui.widgets.basics import View, button, column, label, row, set_role
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import typed_number

_FRAME_MS = 25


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
        self.step = 0
        self.map = Plot(ctx, "Contour map", "a", "b")
        self.loss = Plot(ctx, "Descent loss", "step", "loss F/2N")
        self.map.pressed.connect(self._start_at)
        self.map.viewport().setCursor(Qt.CursorShape.CrossCursor)
        hint = "The size of each step. Empty the number to get half the rate at which descent diverges."
        self.rate = NumberSlider(
            ctx, hint, self._set_rate, lambda text: self._set_rate(typed_number(text) if text else None)
        )
        self._form = form = Form(ctx)
        form.add(Control("explore.rate", hint=hint, essential=True), self.rate)
        hint = (
            "Measure x from its mean. Then a and b no longer make up for each other, and the valley is round."
        )
        form.switch(Control("explore.centred", "Centre x", hint, essential=True))
        hint = "Play the descent again from its start or, with none, from a corner of the map."
        form.button(Control("descend", "Descend", hint, essential=True), self._replay, "play")
        self.note = label("", "note", wrap=True)
        self.way_on = button(
            ctx, "Fit a straight line", "It has two parameters.", lambda: ctx.edit("model", _with_line)
        )
        side = QWidget()
        side.setFixedWidth(self.theme.px(212))
        self._side = column(None, form, self.note, self.way_on, None, on=side, margins=(6, 4, 6, 0))
        row((self.map, 10), (self.loss, 9), side, on=self)
        self._query = ctx.query(self._take, self._refuse)
        self._run, self._drawn = Memo(), Memo()
        self._clock, self._timer = QElapsedTimer(), QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._play)
        self._restart = True

    def refresh(self) -> None:
        solved, explore = self._results.solved, self.ctx.document.explore
        run = explore.centred, explore.start, explore.rate
        self._restart |= self._run.changed(*run)
        if solved and solved.fit:
            # In coarse steps, since the map's own labels change its width.
            aspect = round(self.map.width() / self.map.height(), 1)
            self._query.ask(descent_map, solved.fit, solved.data, self.theme, aspect, *run)
            self._draw()
        else:
            self._refuse("Once there is a fit, its F is mapped here.")
            self._query.cancel()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self._board.draw("descent", [])
        self.step, self._drawn = MOST_STEPS, Memo()

    def _set_rate(self, rate: float | None) -> None:
        self.ctx.set("explore.rate", rate)

    def _start_at(self, a: float, b: float) -> None:
        if self.valley:
            self.ctx.set("explore.start", (a - b * self.valley.land.centre, b))

    def _replay(self) -> None:
        if self.valley and self.ctx.document.explore.start is None:
            self._start_at(
                self.map.x_axis.value(self.map.area.left() + 20),
                self.map.y_axis.value(self.map.area.bottom() - 20),
            )
        else:
            self._begin()

    def _begin(self) -> None:
        self.step, self._restart = 0, False
        self._clock.start()
        self._timer.start()

    def _play(self) -> None:
        # Single steps at first, then ever faster, since the floor of the valley takes thousands.
        seconds = min(self._clock.elapsed() / 1000, 60)
        self.step = int(4 * 2.3**seconds) - 4
        if self.valley is None or self.step >= len(self.valley.path) - 1:
            self.step = MOST_STEPS
            self._timer.stop()
        self._draw()

    def _refuse(self, reason: str) -> None:
        self.valley, document = None, self.ctx.document
        for plot in (self.map, self.loss, self._form):
            plot.hide()
        self._board.draw("descent", [])
        self._side.setStretch(0, 1)
        self.note.setText(reason)
        set_role(self.note, "note")
        self.way_on.setVisible(document.kind == "curve" and _with_line(document) != document)

    def _take(self, found: DescentMap) -> None:
        self.valley, explore = found, self.ctx.document.explore
        for widget in (self.map, self.loss, self._form):
            widget.show()
        self.way_on.hide()
        self._side.setStretch(0, 0)
        self.rate.put("Rate", _rates(found.land.critical_rate), found.rate)
        land = found.land
        name = "ln a" if land.transform and not land.transform.bounded else "a"
        t = "ln x" if land.transform and land.transform.log_x else "x"
        self.map.name_axes(f"{name} + b·(mean of {t})" if explore.centred else name, "b")
        self.map.frame(found.a, found.b)
        self.map.draw("valley", found.marks[:1], UNDER)
        self.map.draw("contours", found.marks[1:], POINTS)
        if self._restart and len(found.path):
            self._begin()
        self._draw()

    def _draw(self) -> None:
        found, theme, document = self.valley, self.theme, self.ctx.document
        hand = self._results.scene and self._results.scene.hand
        state = (found, self.step, document.sheet.frame, revealed(self.ctx), hand)
        if found is None or not self.isVisible() or not self._drawn.changed(*state):
            return
        land, (a, b, loss), ink = found.land, found.path[: self.step + 1].T, theme.ink
        marks: list[Mark] = [Dots(*land.optimum, theme.accent, 13, "star")] if revealed(self.ctx) else []
        if hand and len(hand.coefficients) == 2:
            marks.append(Dots(*land.place(*hand.coefficients), theme.negative, 12, look="hollow"))
        line: list[Mark] = []
        curve: list[Mark] = []
        if len(a):
            early = np.unique(np.r_[np.arange(min(len(a), 150)), np.arange(0, len(a), 20), len(a) - 1])
            marks += [
                Line(a[early], b[early], ink, 1.2, 0.8, jagged=True),
                Dots(a[:40], b[:40], ink, 4.5),
                Dots(a[-1], b[-1], ink, 9),
            ]
            x, steps = np.linspace(*document.sheet.frame.x, 120), np.arange(len(a))
            y = land.line(a[-1], b[-1], x, found.fit.ceiling)
            name = name_on(x, y, document.sheet.frame, 0.9, f"step {len(a) - 1:,}", ink, 1)
            line = [Line(x, y, ink, 2, 0.85), *name]
            curve = [trace(steps, loss, ink, 2, 4 * self.loss.area.width()), Dots(steps[-1], loss[-1], ink)]
        self.map.draw("path", marks, FRONT)
        self._board.draw("descent", line, FRONT)
        self.loss.frame(growing(len(a) - 1), decades(np.r_[loss, land.floor]), y_log=True, whole_x=True)
        least = Label(np.inf, land.floor, f"least squares {short(land.floor)}", theme.accent, (-1, 1))
        self.loss.draw("loss", [horizontal(land.floor, theme.accent, 1.5, dashed=True), *curve, least])
        diverges = bool(len(a)) and found.rate >= land.critical_rate
        aside = "\nF is that of the straightened points." if land.transform else ""
        aside += "\nThe map leaves ridge out." if found.fit.settings.ridge else ""
        self.note.setText(_sentence(land, found.path[: self.step + 1], diverges) + aside)
        set_role(self.note, "error" if diverges else "note")


def _sentence(land: Landscape, path: Array, diverges: bool) -> str:
    limit = f"Rates above {short(land.critical_rate)} diverge."
    if not len(path):
        return f"Click the map to start gradient descent there. {limit}"
    if diverges:
        return f"Each step overshoots by more than the last. {limit} Lower the rate, or centre x."
    a, b = (short(value, steady=True) for value in land.coefficients(*path[-1, :2]))
    return f"After {counted(len(path) - 1, 'step')}:\na = {a}, b = {b}\n{limit}"
