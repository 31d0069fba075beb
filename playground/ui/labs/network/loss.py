"""The loss curves, with the timeline that goes back to earlier weights."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, log10

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from playground.core.numbers import short
from playground.data.dataset import Array
from playground.labs.network.report import held_out_name
from playground.network.training.history import NO_HISTORY, Checkpoint
from playground.network.training.run import Progress
from playground.scene.marks import Boxes, Dots, Label, Mark, horizontal, vertical
from playground.scene.pictures import among_runs, pin_colour
from playground.scene.series import decades, growing, trace
from playground.scene.theme import Theme
from playground.session.document import Document, Pin
from playground.session.queries import Memo
from playground.session.runs import RunHandle
from playground.ui.context import Context
from playground.ui.plot.painting import pen
from playground.ui.plot.plot import CACHED, TOP, Plot, arrow
from playground.ui.widgets.basics import button, column, tip, tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.legend import Key, Legend, LegendEntry

# Past this many epochs, the early ones are too crowded to read on an even axis.
LONG_RUN = 1000
MOST_LINES = 4
_LOGS = {
    "log_loss": ("log", "Show the loss on a logarithmic axis."),
    "log_epochs": ("log epochs", "Spread out the early epochs, on a logarithmic axis."),
}


def with_losses(pins: tuple[Pin, ...]) -> tuple[Pin, ...]:
    """Those that have something to draw on a chart of the loss."""
    return tuple(pin for pin in pins if pin.progress.checkpoint.train_loss is not None)


def ghost_losses(pins: tuple[Pin, ...], document: Document, theme: Theme, width: float) -> list[Mark]:
    """Their names are in a key, since a label would lie across the other curves."""
    marks: list[Mark] = []
    grey = among_runs(document)
    log = document.view.log_epochs and not grey
    for pin in pins:
        ink, loss = pin_colour(pin, document, theme), pin.progress.checkpoint.train_loss or 0.0
        curve = pin.progress.curve()
        epochs, train, _ = curve[curve[:, 0] <= pin.progress.checkpoint.epoch].T
        if len(epochs) > 1:
            marks.append(
                replace(trace(epochs, train, ink, 1.2, width, 0.8, log), dashed=grey, jagged=not grey)
            )
        else:
            marks.append(horizontal(loss, ink, 1.2, dashed=True))
    return marks


def pin_key(pins: tuple[Pin, ...], document: Document, theme: Theme) -> list[LegendEntry]:
    look = "dashes" if among_runs(document) else "line"
    return [LegendEntry(f"pin {pin.label}", pin_colour(pin, document, theme), look) for pin in pins]


def log_button(ctx: Context, axis: str) -> QPushButton:
    made = button(
        ctx, *_LOGS[axis], lambda: ctx.set(f"view.{axis}", not getattr(ctx.document.view, axis)), role="quiet"
    )
    made.setCheckable(True)
    return made


def _lines(crowd: list[tuple[int, str]]) -> list[str]:
    """For the latest marks under one label, each with its epoch if those differ."""
    dated = crowd[0][0] != crowd[-1][0]
    return [f"{epoch:,}: " * dated + text for epoch, text in crowd[-MOST_LINES:]]


class Timeline(QWidget):
    """A slider under the chart, on the chart's own axis. It stops at the moments that the run has kept."""

    def __init__(self, ctx: Context, run: RunHandle, plot: Plot) -> None:
        super().__init__()
        self._run = run
        self.ctx, self._plot = ctx, plot
        self._knob = self._end = 0
        self.setFixedHeight(ctx.theme.px(18))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Timeline")
        tip(self, "Drag back to earlier weights. Play trains on from there.")

    def put(self, epoch: int, last: int) -> None:
        self._knob, self._end = (round(float(self._plot.x_axis.pixels(each))) for each in (epoch, last))
        self.update()

    def go_to(self, epoch: float) -> None:
        progress, axis = self._run.progress, self._plot.x_axis
        best = progress and progress.history.best
        if best and epoch >= 0 and abs(axis.pixels(best.epoch) - axis.pixels(epoch)) < 3:
            self.ctx.command(self._run.rewind, best)
        elif moments := self._moments():
            self.ctx.command(self._run.rewind, min(moments, key=lambda moment: abs(moment.epoch - epoch)))

    def _moments(self) -> list[Checkpoint]:
        progress = self._run.progress
        return [*progress.history.moments, progress.checkpoint] if progress else []

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, y, area = self.ctx.theme, self.height() / 2, self._plot.area
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for ink, end in ((theme.well, area.right()), (theme.edge, self._end), (theme.accent, self._knob)):
                painter.setPen(pen(ink, 4))
                painter.drawLine(QPointF(area.left(), y), QPointF(end, y))
            painter.setPen(pen(theme.accent, 2))
            painter.setBrush(QColor(theme.accent if self.hasFocus() else theme.card))
            painter.drawEllipse(QPointF(self._knob, y), theme.px(6), theme.px(6))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.go_to(self._plot.x_axis.value(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moments = self._moments()
        way = arrow(event)[0]
        if not way or not moments:
            event.ignore()
        elif beyond := [moment for moment in moments if (moment.epoch - moments[-1].epoch) * way > 0]:
            self.ctx.command(self._run.rewind, min(beyond, key=lambda moment: moment.epoch * way))


class LossCard(Card):
    # The name and colour of each line.
    key: Sequence[tuple[str, str]] = ()

    def __init__(self, ctx: Context, run: RunHandle) -> None:
        self._run = run
        self.plot = Plot(ctx, "Loss against epoch", "epoch", "E/N")
        self.timeline = Timeline(ctx, run, self.plot)
        self._legend, self.pin_key = Legend(ctx.theme), Key(ctx.theme)
        self.best = tool(ctx, "best", "Go to the lowest held-out loss", "", self._go_to_best, 16)
        self.log, self.log_epochs = log_button(ctx, "log_loss"), log_button(ctx, "log_epochs")
        body = QWidget()
        column(self.pin_key, (self.plot, 1), self.timeline, on=body, gap=0)
        super().__init__(ctx, "Loss", body, (self._legend, 1), self.best, self.log_epochs, self.log)
        self.picture = self.plot
        self.log_epochs.hide()
        tip(self._legend, "The loss is E/N: the mean over the points, in your units, without penalties.")
        self._hover: float | None = None
        self._pinned: list[LegendEntry] = []
        self._drawn, self._ghosts = Memo(), Memo()
        self.plot.hovered.connect(self._hover_at)
        self.plot.left.connect(self._hover_at)
        self.plot.dragged.connect(self._scrub)
        ctx.watch(self, self._refresh, minor=True)

    def _scrub(self, epoch: float, _: float) -> None:
        self._hover = None
        self.timeline.go_to(epoch)

    def _hover_at(self, epoch: float | None = None, _: float = 0) -> None:
        self._hover = epoch
        self.ctx.wake()

    @property
    def since(self) -> str:
        """What qualifies "the lowest", where the curve was lower before a change."""
        history = self._run.progress.history if self._run.progress else NO_HISTORY
        if not history.best or not (history.test < 0.999 * (history.best.test_loss or 0)).any():
            return ""
        start = max((at for at, _ in history.marks if at <= history.best.epoch), default=0)
        return f" since epoch {start:,}" * bool(start)

    def _go_to_best(self) -> None:
        progress = self._run.progress
        if progress and (best := progress.history.best):
            self._run.rewind(best)
            self.ctx.say(
                f"Epoch {best.epoch:,} has the lowest held-out loss{self.since}. "
                "Points used to choose like this are validation points: their loss now flatters the network."
            )

    def _refresh(self) -> None:
        document, progress = self.ctx.document, self._run.progress
        plot, theme = self.plot, self.ctx.theme
        self.log.setChecked(document.view.log_loss)
        pins = with_losses(document.sheet.shown_pins) if "pins" in document.view.overlays else ()
        log, x_log, held_out = document.view.log_loss, document.view.log_epochs, held_out_name(document)
        looks = log, x_log, held_out, plot.area, self._hover
        if progress is None or not self._drawn.changed(progress, pins, *looks):
            return
        history, now = progress.history, progress.checkpoint
        drawn = progress.curve()
        epochs, train, test = drawn.T
        pasts = [pin.progress.history for pin in pins]
        # Within an epoch the dot stands between two, and the curves go on to it.
        place = now.epoch + now.position / max(document.data.training_count, 1)
        if now.position and now.epoch >= epochs.max(initial=0):
            present = np.array([place, now.train_loss, now.test_loss], float)
            drawn = np.vstack([drawn[: len(history.epochs)], present])
        last = max(ceil(place), *(past.epochs.max(initial=0) for past in (history, *pasts)))
        losses = np.concatenate([train, test, *(past.train for past in pasts)])
        highest = losses[np.isfinite(losses)].max(initial=0)
        plot.name_axes("epoch", "E/N on a sample" if progress.sampled else "E/N")
        self.log_epochs.setChecked(x_log)
        self.log_epochs.setVisible(bool(x_log or last > LONG_RUN))
        plot.frame(
            (1, 10 ** (ceil(2 * log10(max(last, 10))) / 2)) if x_log else growing(last),
            decades(losses, ends=np.r_[train[:1], now.train_loss or 0]) if log else growing(highest, 0),
            x_log=x_log,
            y_log=log,
            y_zero=bool((losses == 0).any()),
            whole_x=True,
            x_zero=True,
        )
        width = plot.area.width()
        marks: list[Mark] = [
            trace(drawn[:, 0], drawn[:, 2], theme.muted, 1.3, width, log=x_log),
            trace(drawn[:, 0], drawn[:, 1], theme.accent, 2, width, log=x_log),
        ]
        if now.train_loss is not None:
            marks.append(Dots(place, now.train_loss, theme.accent))
        plot.draw("curves", marks)
        plot.draw("events", self._events(progress))
        plot.draw("hover", self._read_out(epochs, train, test), TOP)
        if self._ghosts.changed(pins, width, plot.x_axis):
            plot.draw("ghosts", ghost_losses(pins, document, theme, width), CACHED)
            self._pinned = pin_key(pins, document, theme)
        self.timeline.put(now.epoch, int(epochs.max(initial=0)))
        self.key = [("train", theme.accent)] + [(held_out, theme.muted)] * (bool(np.isfinite(test).any()))
        self._show_key()
        self.best.setEnabled(history.best is not None)
        why_not = "" if history.best else " It needs test points and some training."
        tip(self.best, f"Go back to the epoch with the lowest held-out loss.{why_not}")

    def _show_key(self) -> None:
        """In a narrow card, the curves' names go under the header."""
        fits = self._legend.needed(self.key) <= self._legend.width()
        above, below = (self.key, ()) if fits else ((), self.key)
        self._legend.put(above)
        self.pin_key.put([*below, *self._pinned])

    def _events(self, progress: Progress) -> list[Mark]:
        history = progress.history
        theme, plot = self.ctx.theme, self.plot
        marks: list[Mark] = []
        crowds: list[list[tuple[int, str]]] = []
        free_until = np.inf
        # Newest first. A mark with no room for its own label joins the next one's.
        for epoch, text in reversed(history.marks[-20:]):
            marks.append(vertical(epoch, theme.faint, dashed=True))
            at, width = float(plot.x_axis.pixels(epoch)), theme.px(7.5 * len(text) + 10)
            if at + width < free_until:
                crowds.append([])
            crowds[-1].insert(0, (epoch, text))
            width = theme.px(7.5 * max(map(len, _lines(crowds[-1]))) + 10)
            free_until = min(at, plot.area.right() - width)
        for crowd in crowds:
            marks.append(
                Label(crowd[-MOST_LINES:][0][0], np.inf, "\n".join(_lines(crowd)), theme.muted, (1, -1))
            )
        if (best := history.best) and best.epoch and best.test_loss is not None:
            marks.append(Dots(best.epoch, best.test_loss, theme.muted, 9, look="hollow"))
        if progress.checkpoint.epoch < history.epochs.max(initial=0):
            marks.append(Boxes([[progress.checkpoint.epoch, -np.inf, np.inf, np.inf]], theme.card, 0.6))
        return marks

    def _read_out(self, epochs: Array, train: Array, test: Array) -> list[Mark]:
        if self._hover is None or not len(epochs):
            return []
        theme, at = self.ctx.theme, int(abs(epochs - self._hover).argmin())
        text = f"epoch {epochs[at]:,.0f}\ntrain {short(train[at])}"
        if np.isfinite(test[at]):
            text += f"\n{held_out_name(self.ctx.document)} {short(test[at])}"
        return [vertical(epochs[at], theme.muted), Label(epochs[at], train[at], text, theme.ink, boxed=True)]
