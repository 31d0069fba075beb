"""The step-through for a picture: forwards to its reading, and backwards to its pixels."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeySequence, QMouseEvent, QPainter, QShortcut
from PySide6.QtWidgets import QWidget

from playground.core.numbers import percent, short
from playground.data.dataset import Array
from playground.labs.images.held import Passes
from playground.labs.images.tiles import inked, signed
from playground.scene import shading
from playground.ui.context import Context
from playground.ui.labs.images.easel import Easel, grid
from playground.ui.plot.painting import fitted
from playground.ui.widgets.basics import column, label, tool
from playground.ui.widgets.cards import Card


class Stage(NamedTuple):
    title: str
    words: str
    values: Array
    # From 0 for the pixels.
    layer: int
    backwards: bool


def stages(found: Passes) -> list[Stage]:
    trace, names, last = found.trace, found.data.classes, len(found.trace.z)
    y, name = trace.z[-1], names[found.label]
    source = "the drawing's reading" if found.picture.label is None else "the label"
    words = f"The picture is {found.picture.levels.size:,} numbers x, from 0 for paper to 1 for ink."
    result = [Stage("pixels x", words, found.picture.levels, 0, False)]
    for layer, z in enumerate(trace.z[:-1], 1):
        j = int(np.abs(z).argmax())
        words = (
            f"Each unit of hidden layer {layer} computes z = f(u), with u = Σ w·z + b over the layer before. "
            f"Unit {j + 1} answers most: u = {short(trace.u[layer - 1][j], 3)} and z = {short(z[j], 3)}."
        )
        result.append(Stage(f"z, hidden {layer}", words, z, layer, False))
    words = (
        f"Softmax turns the last sums into probabilities y. With {name} as {source}, y = "
        f"{percent(float(y[found.label]))} and the loss is E = −ln y = {short(trace.loss, 3)}."
    )
    result.append(Stage("outputs y", words, y, last, False))
    words = (
        f"Each output's δ = y − d, where d is 1 for {name} and 0 for the others. "
        f"For {name}, δ = {short(trace.deltas[-1][found.label], 3)}."
    )
    result.append(Stage("δ = y − d", words, trace.deltas[-1], last, True))
    for layer in range(last - 1, 0, -1):
        delta = trace.deltas[layer - 1]
        j = int(np.abs(delta).argmax())
        words = (
            f"Back through the same weights, δ = f′(u)·Σ w·δ over the layer after. "
            f"In hidden layer {layer}, unit {j + 1} has the largest: δ = {short(delta[j], 3)}."
        )
        result.append(Stage(f"δ, hidden {layer}", words, delta, layer, True))
    words = (
        f"One step further, ∂E/∂x = Σ w·δ tells which pixels matter. Ink on orange makes it more like "
        f"{name}, and ink on blue less. The largest size is {short(float(np.abs(found.gradient).max()), 3)}."
    )
    return [*result, Stage("∂E/∂x", words, found.gradient, 0, True)]


class Flow(Easel):
    """The forward pass runs right along the top, and the backward pass left underneath."""

    def __init__(self, ctx: Context, card: "StepsCard") -> None:
        super().__init__(ctx, "Passes")
        self.stages: list[Stage] = []
        self.names: tuple[str, ...] = ()
        self._card = card

    @property
    def step(self) -> int:
        return min(self.ctx.document.walk.picture_step, max(len(self.stages) - 1, 0))

    def box(self, stage: Stage) -> QRectF:
        width, height = self.width() / (len(self.stages) // 2), self.height() / 2
        box = QRectF(stage.layer * width, stage.backwards * height, width, height)
        return box.adjusted(min(self.theme.px(8), width / 8), 2, -min(self.theme.px(8), width / 8), -2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for k, stage in enumerate(self.stages):
            if self.box(stage).contains(event.position()):
                self._card.go_to(k)

    def draw(self, painter: QPainter) -> None:
        theme, px = self.theme, self.theme.px
        if not self.stages:
            return self.notice(painter, "Draw on the pad, to follow your picture through the network.")
        for k, stage in enumerate(self.stages):
            box, now = self.box(stage), k == self.step
            painter.setPen(QColor(theme.accent if now else theme.line))
            painter.setBrush(QColor(theme.tint if now else theme.card))
            painter.drawRoundedRect(box, 6, 6)
            head = QRectF(box.left(), box.top() + 1, box.width(), px(18))
            self.write(painter, head, stage.title, theme.accent if now else "", 12, bold=True)
            if stage.layer:
                gap = QRectF(box.left() - px(16), box.top(), px(16), box.height())
                self.write(painter, gap, "←" if stage.backwards else "→", theme.faint, 12)
            if k <= self.step:
                self._draw_values(painter, stage, box.adjusted(px(5), px(20), -px(5), -px(5)))

    def _draw_values(self, painter: QPainter, stage: Stage, box: QRectF) -> None:
        theme, values = self.theme, np.nan_to_num(stage.values, posinf=0, neginf=0)
        if not stage.layer:
            pixels = shading.diverging(signed(values), theme) if stage.backwards else inked(values, theme)
            self.picture(painter, fitted(box, values.shape), pixels)
            return
        shares, last = values / (np.abs(values).max() or 1), stage.layer == len(self.stages) // 2 - 1
        cells, inks = grid(box, len(values), 2 if last else 1), shading.diverging(shares, theme).tolist()
        for j, cell in enumerate(cells):
            painter.setPen(QColor(theme.line))
            painter.setBrush(QColor(inks[j]))
            painter.drawEllipse(cell)
            if last:
                self.write(painter, cell, self.names[j], theme.card if abs(shares[j]) > 0.6 else theme.ink)


class StepsCard(Card):
    def __init__(self, ctx: Context) -> None:
        self.flow, self.words, self._count = Flow(ctx, self), label(wrap=True), label("", "muted")
        self.words.setFixedHeight(ctx.theme.px(52))
        self.words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.words.setContentsMargins(ctx.theme.px(8), 0, ctx.theme.px(8), 0)
        self.back = tool(ctx, "left", "Previous step", "", lambda: self.go_to(self.flow.step - 1), 16)
        self.on = tool(ctx, "right", "Next step", "", lambda: self.go_to(self.flow.step + 1), 16)
        leave = tool(ctx, "close", "Leave the step-through", "", lambda: ctx.set("view.mode", ""), 14)
        body = QWidget()
        column((self.flow, 1), self.words, on=body, gap=0)
        super().__init__(ctx, "Step through", body, None, self.back, self._count, self.on, None, leave)
        for key, by in (("Left", -1), ("Right", 1), ("Home", -99), ("End", 99)):
            QShortcut(QKeySequence(key), self, lambda by=by: self.go_to(self.flow.step + by))
        ctx.bind(self._show_place)

    def put(self, found: Passes | None) -> None:
        self.flow.stages = stages(found) if found else []
        self.flow.names = found.data.classes if found else ()
        self._show_place()

    def go_to(self, step: int) -> None:
        if count := len(self.flow.stages):
            self.ctx.set("walk.picture_step", min(max(step, 0), count - 1))

    def _show_place(self) -> None:
        flow, count = self.flow, len(self.flow.stages)
        self.words.setText(flow.stages[flow.step].words if count else "")
        self._count.setText(f"{flow.step + 1} of {count}" if count else "")
        self.back.setEnabled(count > 0 and flow.step > 0)
        self.on.setEnabled(flow.step < count - 1)
        flow.update()
