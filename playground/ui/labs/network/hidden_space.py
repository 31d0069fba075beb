"""The Hidden tab: the points, and a grid of inputs, as two units of a layer see them."""

from functools import partial

from playground.core.numbers import subscript
from playground.labs.network.hidden_space import Warp, heard_units, warp
from playground.labs.network.unit_names import layer_mark
from playground.session.queries import Memo
from playground.session.runs import RunHandle
from playground.ui.context import Context
from playground.ui.plot.plot import Plot
from playground.ui.widgets.basics import View, column, label, row
from playground.ui.widgets.inputs import Choice

_AXES = "Across", "Upwards"


class HiddenSpace(View):
    def __init__(self, ctx: Context, run: RunHandle) -> None:
        super().__init__(ctx, minor=True)
        self._run = run
        self.plot = Plot(ctx, "Hidden space")
        self._chosen: dict[str, int] = {}
        self._usual, self._looked = [0, 1], Memo()
        self.choices = {name: Choice(name, partial(self._choose, name)) for name in ("Layer", *_AXES)}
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
        progress, document = self._run.progress, self.ctx.document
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
        layer = min(self._chosen.get("Layer", hidden), hidden)
        self.choices["Layer"].put([(k, f"hidden {k}") for k in range(1, hidden + 1)], layer)
        options = [(j, f"unit {j + 1}") for j in range(network.sizes[layer])]
        if self._looked.changed(layer, network.sizes, self._run.playing):
            self._usual = heard_units(network, layer)
        chosen = map(self._chosen.get, _AXES, self._usual)
        across, up = (min(unit, len(options) - 1) for unit in chosen)
        self.choices["Across"].put(options, across)
        self.choices["Upwards"].put(options, up)
        self.plot.name_axes(*(f"z{subscript(j + 1)}{layer_mark(layer)}" for j in (across, up)))
        self._query.ask(warp, network, document.data, document.sheet.frame, self.theme, layer, (across, up))

    def _draw(self, result: Warp) -> None:
        self.plot.frame(result.x, result.y)
        self.plot.draw("warp", result.marks)
