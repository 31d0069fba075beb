"""The Hidden tab: the points, and a grid of inputs, as two units of a layer see them."""

from functools import partial
from typing import NamedTuple

import numpy as np

from playground.core.numbers import subscript
from playground.data.dataset import Dataset
from playground.data.frame import Frame, Span
from playground.labs.network.unit_names import layer_mark
from playground.network.model import Network
from playground.scene.mapping import round_up
from playground.scene.marks import Line, Mark
from playground.scene.pictures import affordable, point_marks
from playground.scene.theme import Theme
from playground.ui.context import Context
from playground.ui.plot.plot import Plot
from playground.ui.widgets.basics import View, column, label, row
from playground.ui.widgets.inputs import Choice

_LINES, _ALONG = 9, 24


class Warp(NamedTuple):
    marks: list[Mark]
    x: Span
    y: Span


def _steady_span(values: np.ndarray) -> Span:
    """Round ends, so that the axes do not move in every frame."""
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (-1.0, 1.0)
    step = round_up(min(max(high - low, 1e-3), 1e300) / 4)
    return (np.floor(low / step + 1e-6) - 0.2) * step, (np.ceil(high / step - 1e-6) + 0.2) * step


def warp(
    network: Network, data: Dataset, frame: Frame, theme: Theme, layer: int, units: tuple[int, int]
) -> Warp:
    """`layer` counts from 1, the first hidden one."""
    if frame.up is None:
        lines = frame.inputs_at(data, np.linspace(*frame.x, 120))[None]
    else:
        across, up = np.meshgrid(np.linspace(*frame.x, _ALONG), np.linspace(*frame.y, _LINES))
        up_too, across_too = np.meshgrid(np.linspace(*frame.y, _ALONG), np.linspace(*frame.x, _LINES))
        places = np.r_[across, across_too].ravel(), np.r_[up, up_too].ravel()
        lines = frame.inputs_at(data, *places).reshape(2 * _LINES, _ALONG, -1)
    points = data.thinned(min(max(affordable(network, 1e7), 200), 1000))
    grid = lines.reshape(-1, data.inputs)
    z = network.layer_outputs(np.concatenate([grid, points.x]))[1][layer][list(units)]
    # A gap after each line lifts the pen.
    x, y = np.pad(
        z[:, : len(grid)].reshape(2, len(lines), -1), ((0, 0), (0, 0), (0, 1)), constant_values=np.nan
    )
    dots = point_marks(points, frame, theme, (z[0, len(grid) :], z[1, len(grid) :]))
    marks = [Line(x.ravel(), y.ravel(), theme.faint, 1 / theme.zoom), *dots]
    return Warp(marks, _steady_span(z[0]), _steady_span(z[1]))


class HiddenSpace(View):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, minor=True)
        self.plot = Plot(ctx, "Hidden space")
        self._chosen = {"Layer": 0, "Across": 0, "Upwards": 1}
        self.choices = {name: Choice(name, partial(self._choose, name)) for name in self._chosen}
        self._query = ctx.query(self._draw)
        side = column(gap=1)
        for name, choice in self.choices.items():
            choice.setFixedWidth(ctx.theme.px(94))
            side.addWidget(label(name, "note"))
            side.addWidget(choice)
        side.addStretch()
        row((self.plot, 1), side, on=self, margins=(0, 0, 4, 0))

    def _choose(self, name: str, value: int) -> None:
        self._chosen[name] = value
        self.ctx.wake()

    def refresh(self) -> None:
        progress, document = self.ctx.session.progress, self.ctx.document
        if progress is None:
            return
        network = progress.checkpoint.network
        hidden = len(network.sizes) - 2
        self.plot.notice("" if hidden else "Add a hidden layer to see how it reshapes the points.")
        for choice in self.choices.values():
            choice.setEnabled(hidden > 0)
        if not hidden:
            self._query.cancel()
            self.plot.draw("warp", [])
            return
        layer = min(self._chosen["Layer"] or hidden, hidden)
        self.choices["Layer"].put([(k, f"hidden {k}") for k in range(1, hidden + 1)], layer)
        options = [(j, f"unit {j + 1}") for j in range(network.sizes[layer])]
        across, up = (min(self._chosen[name], len(options) - 1) for name in ("Across", "Upwards"))
        self.choices["Across"].put(options, across)
        self.choices["Upwards"].put(options, up)
        self.plot.name_axes(*(f"z{subscript(j + 1)}{layer_mark(layer)}" for j in (across, up)))
        self._query.ask(warp, network, document.data, document.sheet.frame, self.theme, layer, (across, up))

    def _draw(self, result: Warp) -> None:
        self.plot.frame(result.x, result.y)
        self.plot.draw("warp", result.marks)
