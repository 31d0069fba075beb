"""The loss curves of all the runs."""

import numpy as np
from PySide6.QtWidgets import QWidget

from playground.labs.network.report import held_out_name
from playground.labs.network.sweep_losses import Curves, curves, seed_groups
from playground.scene.marks import Label
from playground.session import edits
from playground.session.document import Pin, Sheet
from playground.session.phrases import pin_names
from playground.session.queries import Memo
from playground.session.sweeps import Runs
from playground.ui.context import Context
from playground.ui.labs.network.loss import ghost_losses, log_button, pin_key, with_losses
from playground.ui.labs.network.sweep.picker import losses_name, point_at, pointed, shows_test
from playground.ui.plot.plot import CACHED, FRONT, Plot
from playground.ui.widgets.basics import Readout, button, column, tip
from playground.ui.widgets.cards import Card
from playground.ui.widgets.legend import Key
from playground.ui.widgets.vary import Steadied, go_on_with


def _named(pins: tuple[Pin, ...], sheet: Sheet, runs: Runs) -> tuple[Pin, ...]:
    """By what tells each from the runs too."""
    every = [*(pin.result for pin in pins), *((settings, None) for _, settings in runs.members if pins)]
    names = pin_names(every, sheet.network, sheet.regression)
    return tuple(pin.named(name, sheet.data) for pin, name in zip(pins, names, strict=False))


def _number(pin: Pin, last: float, ink: str) -> Label:
    """Where its curve ends, or leaves the chart."""
    epochs, train, _ = pin.progress.curve().T
    end = min(pin.progress.checkpoint.epoch or last, last)
    return Label(end, float(np.interp(end, epochs, train)), str(pin.number), ink, (1, 0))


class LossesCard(Card):
    def __init__(self, ctx: Context) -> None:
        self.plot = Plot(ctx, "Losses against epoch", "epoch", "E/N")
        self._legend, self.pin_key = Readout("note"), Key(ctx.theme)
        self._pins: tuple[Pin, ...] = ()
        self._pinned, body = Memo(), QWidget()
        column(self.pin_key, (self.plot, 1), on=body, gap=0)
        self.test = button(
            ctx,
            "test",
            "Show the loss on the held-out points.",
            lambda: ctx.edit("", edits.with_overlay, "test losses", not shows_test(ctx)),
            role="quiet",
        )
        self.log = log_button(ctx, "log_loss")
        super().__init__(ctx, "Losses", body, (self._legend, 1), self.test, self.log)
        self.picture = self.plot
        self.test.setCheckable(True)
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
        self.test.setVisible(held)
        self.test.setText(held_out_name(ctx.document))
        if runs is None:
            return
        if not runs.each:
            self._query.cancel()
            self.curves = None
            self.plot.draw("curves", [])
            return
        self._query.ask(curves, runs, test, view.log_loss, pointed(ctx, runs), ctx.theme)
        sheet = ctx.document.sheet
        pins = with_losses(sheet.shown_pins) if "pins" in view.overlays and not test else ()
        if self._pinned.changed(pins, runs.members):
            self._pins = _named(pins, sheet, runs)
        if self._keyed.changed(runs.plan, losses_name(ctx), self._pins):
            self.pin_key.put(pin_key(self._pins, ctx.document, ctx.theme))
            self._draw_ghosts()
            seeds = seed_groups(runs).shape[1]
            words = f"Each line is the median of {seeds} seeds, and its band holds the middle half."
            self._legend.put(f" median of {seeds}, middle half" * (seeds > 1))
            tip(self._legend, words * (seeds > 1))
        sample = " on a sample" * any(each.sampled for each in runs.each)
        self.plot.name_axes("epoch", f"{losses_name(self.ctx)} E/N{sample}")

    def _draw(self, found: Curves) -> None:
        self.curves, plot = found, self.plot
        plot.frame(found.x, found.y, y_log=found.log, whole_x=True, y_zero=bool((found.losses == 0).any()))
        plot.draw("curves", found.marks)
        self._draw_ghosts()

    def _draw_ghosts(self) -> None:
        if self._ghosts.changed(self._pins, self.plot.x_axis):
            ctx, plot = self.ctx, self.plot
            numbers = [_number(pin, plot.x_axis.span[1], ctx.theme.muted) for pin in self._pins]
            plot.draw("ghosts", ghost_losses(self._pins, ctx.document, ctx.theme, plot.area.width()), CACHED)
            plot.draw("numbers", numbers, FRONT)
