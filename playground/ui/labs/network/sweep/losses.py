"""The loss curves of all the runs."""

import numpy as np

from playground.labs.network.sweep_fits import coloured_by, value_inks
from playground.labs.network.sweep_losses import Curves, curves, seed_groups
from playground.session import edits
from playground.session.queries import Memo
from playground.session.variation import SETTINGS
from playground.ui.context import Context
from playground.ui.labs.network.loss import ghost_losses
from playground.ui.labs.network.sweep.picker import point_at, pointed, shows_test
from playground.ui.plot.plot import CACHED, Plot
from playground.ui.widgets.basics import Readout, button, tip
from playground.ui.widgets.cards import Card
from playground.ui.widgets.vary import Steadied, go_on_with


class LossesCard(Card):
    def __init__(self, ctx: Context) -> None:
        self.plot = Plot(ctx, "Losses against epoch", "epoch", "E/N")
        self._legend = Readout("note")
        self.test = button(
            ctx,
            "test",
            "",
            lambda: ctx.edit("", edits.with_overlay, "test losses", not shows_test(ctx)),
            role="quiet",
        )
        self.log = button(
            ctx,
            "log",
            "Show the loss on a logarithmic axis.",
            lambda: ctx.set("view.log_loss", not ctx.document.view.log_loss),
            role="quiet",
        )
        super().__init__(ctx, "Losses", self.plot, (self._legend, 1), self.test, self.log)
        self.test.setCheckable(True)
        self.log.setCheckable(True)
        self.curves: Curves | None = None
        self._steadied = Steadied(ctx, 15)
        self._query, self._keyed, self._ghosts = ctx.query(self._draw), Memo(), Memo()
        self.plot.hovered.connect(lambda x, y: point_at(ctx, self._nearest(x, y)))
        self.plot.left.connect(lambda: point_at(ctx, None))
        self.plot.pressed.connect(lambda x, y: go_on_with(ctx, self._nearest(x, y)))
        ctx.watch(self, self._refresh, minor=True)

    def _nearest(self, x: float, y: float) -> int | None:
        if self.curves is None or not len(self.curves.epochs):
            return None
        axis, epochs = self.plot.y_axis, self.curves.epochs
        heights = [np.interp(x, epochs, row, right=np.nan) for row in axis.pixels(self.curves.losses)]
        gaps = np.nan_to_num(abs(heights - axis.pixels(y)), nan=np.inf)
        return int(gaps.argmin()) if gaps.min() < self.ctx.theme.px(10) else None

    def _refresh(self) -> None:
        ctx, runs, view, test = self.ctx, self._steadied.runs(), self.ctx.document.view, shows_test(self.ctx)
        held = bool(ctx.document.data.test_count)
        self.log.setChecked(view.log_loss)
        self.test.setChecked(test)
        self.test.setEnabled(held)
        tip(self.test, "Show the loss on the test points." if held else "There are no test points.")
        if runs is None:
            return
        if not runs.each:
            self._query.cancel()
            self.curves = None
            self.plot.draw("curves", [])
            return
        self._query.ask(curves, runs, test, view.log_loss, pointed(ctx, runs), ctx.theme)
        if self._keyed.changed(runs.plan, test):
            setting = SETTINGS[runs.plan.settings[coloured_by(runs.plan) or 0]]
            self.plot.key = [
                (setting.name(value), ink) for value, ink in value_inks(runs.plan, ctx.theme).items()
            ][:12]
            seeds = seed_groups(runs).shape[1]
            words = f"Each line is the median of {seeds} seeds, and its band holds the middle half."
            self._legend.put(f" median of {seeds}, middle half" * (seeds > 1))
            tip(self._legend, words * (seeds > 1))
            self.plot.name_axes("epoch", "test E/N" if test else "train E/N")

    def _draw(self, found: Curves) -> None:
        self.curves, plot, document = found, self.plot, self.ctx.document
        plot.frame(found.x, found.y, y_log=found.log, whole_x=True)
        plot.draw("curves", found.marks)
        pins = (
            document.sheet.shown_pins if "pins" in document.view.overlays and not shows_test(self.ctx) else ()
        )
        if self._ghosts.changed(pins, plot.x_axis):
            plot.draw("ghosts", ghost_losses(pins, self.ctx.theme, plot.area.width()), CACHED)
