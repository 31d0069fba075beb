"""The loss against what is varied: where training crawls, works and blows up."""

from math import ceil

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent

from playground.core.numbers import scientific, short
from playground.data.dataset import Array
from playground.labs.network.report import held_out_name
from playground.labs.network.sweep_losses import cell_losses, median_run
from playground.session.queries import Memo
from playground.session.sweeps import Runs
from playground.session.variation import SETTINGS
from playground.ui.context import Context
from playground.ui.labs.network.sweep.picker import (
    CENTRE,
    LEFT,
    RIGHT,
    Picker,
    losses_name,
    pointed,
    shows_test,
)
from playground.ui.labs.network.sweep.wall import Wall
from playground.ui.style import colour
from playground.ui.widgets.vary import Steadied


def _brief(loss: float, digits: int) -> str:
    if 1e4 <= loss < np.inf:
        return scientific(loss, digits - 1)
    return short(loss, max(digits, 2), steady=digits > 1)


class HeatMap(Picker):
    """The first setting runs across. Down runs the second or, with none, the training and the test loss."""

    def __init__(self, ctx: Context, wall: Wall) -> None:
        super().__init__(ctx, "Heat map")
        self._wall = wall
        wall.moved.connect(self._follow_wall)
        self.runs: Runs | None = None
        self.losses: Array = np.zeros((0, 0))
        self._steadied = Steadied(ctx, 6)
        self._shown, self._tests = Memo(), [False]

    def _follow_wall(self) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        ctx, runs = self.ctx, self._wall.quoted or self._steadied.runs()
        if runs is None or not self._shown.changed(
            runs, ctx.pointer.run, ctx.session.ranking, shows_test(ctx), self.size()
        ):
            return
        self.runs, self.boxes = runs if runs.each else None, []
        if runs.each:
            if len(runs.plan.varied) == 2:
                self.losses = cell_losses(runs, shows_test(ctx))
            else:
                self._tests = [False] + [True] * bool(runs.data.test_count)
                self.losses = np.column_stack([cell_losses(runs, test) for test in self._tests])
            px, (columns, rows) = self.theme.px, self.losses.shape
            left, top = self.width_of(self._rows(runs), 11) + px(12), px(18)
            width = (self.width() - left - px(6)) / columns
            height = min((self.height() - top - px(22)) / rows, px(64))
            top += (self.height() - top - px(22) - rows * height) / 2
            self.boxes = [
                QRectF(
                    int(left + i * width),
                    int(top + j * height),
                    max(int(left + (i + 1) * width) - int(left + i * width) - 1, 1),
                    max(int(top + (j + 1) * height) - int(top + j * height) - 1, 1),
                )
                for i in range(columns)
                for j in range(rows)
            ]
        self.update()

    def _rows(self, runs: Runs) -> list[str]:
        if len(runs.plan.varied) == 1:
            return ["train", held_out_name(self.ctx.document)][: len(self._tests)]
        second = runs.plan.varied[1]
        return [*map(SETTINGS[second.setting].name, second.values)]

    def _cell(self, box: int) -> int:
        return box if self.runs is None or len(self.runs.plan.varied) == 2 else box // len(self._tests)

    def run_in(self, box: int) -> int | None:
        # By the training loss, so that no choice is made on test points.
        return median_run(self.runs, self._cell(box), False) if self.runs else None

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, runs = self.theme, self.runs
        if runs is None:
            return
        losses = self.losses.ravel()
        # The scale ends at an untrained network's loss, so that one explosion does not flatten the rest.
        start = max((each.history.train[0] for each in runs.each if len(each.history.train)), default=np.inf)
        known = losses[np.isfinite(losses) & (losses > 0)]
        low = float(known.min(initial=start))
        high = max(min(float(known.max(initial=0)), start), 2 * low)
        with np.errstate(all="ignore"):
            depths = np.nan_to_num(np.log(high / losses) / np.log(np.divide(high, low))).clip(0, 1).tolist()
        first = self.boxes[0]
        size = min(int(min(first.height() * 0.8, first.width() / 3.4) / theme.zoom), 13)
        digits, size = self._type(known.tolist(), size)
        with QPainter(self) as painter:
            for box, loss, depth in zip(self.boxes, losses.tolist(), depths, strict=True):
                # Worse than it began, by far.
                wild = loss > 2 * start or loss == np.inf
                painter.fillRect(
                    box,
                    colour(theme.danger, 0.3 if loss == np.inf else 0.14)
                    if wild
                    else colour(theme.accent, 0.06 + 0.94 * depth),
                )
                if size >= 8 or loss == np.inf:
                    ink = theme.danger if wild else theme.on_accent if depth > 0.6 else theme.ink
                    text = "×" if loss == np.inf else _brief(loss, digits)
                    self.write(painter, box, text, ink, max(size, 8), CENTRE)
            self._draw_names(painter, runs)
            self._draw_key(painter, runs, low, high, bool((losses > 2 * start).any()))
            ranking, chosen = self.ctx.session.ranking, pointed(self.ctx, runs)
            if ranking and ranking.runs is runs and ranking.best is not None:
                self.outline(painter, self._box_of(runs, ranking.best), theme.success)
            if chosen is not None:
                self.outline(painter, self._box_of(runs, chosen), theme.ink)

    def _type(self, losses: list[float], size: int) -> tuple[int, int]:
        """The digits and the size that fit a cell. The type shrinks before a second digit goes."""
        room = self.boxes[0].width() - self.theme.px(2)
        for digits, each in [(3, size)] * (size >= 8) + [(2, smaller) for smaller in range(size, 7, -1)]:
            longest = max((_brief(loss, digits) for loss in losses), key=len, default="")
            # A third digit is not worth a crowded look.
            if self.width_of([longest], each) + self.theme.px(10) * (digits > 2) <= room:
                return digits, each
        return 1, size

    def _box_of(self, runs: Runs, k: int) -> QRectF:
        own = [box for place, box in enumerate(self.boxes) if self._cell(place) == k // runs.plan.repeats]
        return own[0].united(own[-1])

    def _draw_names(self, painter: QPainter, runs: Runs) -> None:
        theme, px, first, rows = self.theme, self.theme.px, self.boxes[0], self._rows(runs)
        varied = runs.plan.varied[0]
        setting = SETTINGS[varied.setting]
        names = [*map(setting.text, varied.values)]
        corner = QRectF(0, first.top() - px(18), first.left() - px(5), px(18))
        self.write(painter, corner, setting.phrase.format("").strip(), theme.faint, 11, RIGHT)
        size = 11 if self.width_of(names, 10) < first.width() else 9
        step = 1 if setting.titles else ceil(self.width_of(names, size - 1) / first.width())
        for k in range(0, len(names), step):
            box = QRectF(self.boxes[k * len(rows)].left(), corner.top(), (first.width() + 1) * step, px(18))
            self.write(painter, box, names[k], theme.muted, size, CENTRE if step == 1 else LEFT)
        for k in range(0, len(rows), ceil(px(11) / (first.height() + 1))):
            box = QRectF(0, self.boxes[k].center().y() - px(9), corner.width(), px(18))
            self.write(painter, box, rows[k], theme.muted, 11, RIGHT)

    def _draw_key(self, painter: QPainter, runs: Runs, low: float, high: float, wild: bool) -> None:
        theme, px, plan = self.theme, self.theme.px, runs.plan
        top, left = self.boxes[-1].bottom() + px(4), self.boxes[0].left()
        which = "" if len(plan.varied) == 1 else f"{losses_name(self.ctx)} "
        words = f"{'median ' * (plan.repeats > 1)}{which}loss  {_brief(high, 2)}"
        width = self.width_of([words], 11)
        self.write(painter, QRectF(left, top, width, px(18)), words, theme.muted, 11, LEFT)
        bar = QRectF(left + width + px(2), top + px(5), px(60), px(8))
        ramp = QLinearGradient(bar.topLeft(), bar.topRight())
        # Opaque, since a PDF loses a gradient's transparency.
        ramp.setStops([(0.0, QColor(theme.card)), (1.0, QColor(theme.accent))])
        painter.fillRect(bar, ramp)
        rest = QRectF(bar.right() + px(5), top, self.width() - bar.right() - px(11), px(18))
        self.write(painter, rest, _brief(low, 2), theme.muted, 11, LEFT)
        self.write(painter, rest.adjusted(px(50), 0, 0, 0), "red: blows up" * wild, theme.danger, 11, RIGHT)
