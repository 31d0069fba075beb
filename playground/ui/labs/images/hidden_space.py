"""The Hidden tab for pictures: the classes drawing apart, layer by layer."""

from collections.abc import Callable

from playground.labs.images.survey import hidden_space
from playground.network.model import Network
from playground.scene.marks import Mark
from playground.ui.context import Context
from playground.ui.plot.plot import Plot
from playground.ui.widgets.basics import View, column, label, row
from playground.ui.widgets.inputs import Choice


class HiddenSpace(View):
    def __init__(self, ctx: Context, network: Callable[[], Network | None]) -> None:
        super().__init__(ctx, minor=True)
        self._network = network
        self._chosen: int | None = None
        self.plot, self.layer = Plot(ctx, "Hidden space"), Choice("Layer", self._choose)
        self._query = ctx.query(self._draw)
        note = label(
            "Each picture is pulled to the classes that it resembles in this layer.", "note", wrap=True
        )
        for each in (self.layer, note):
            each.setFixedWidth(ctx.theme.px(104))
        side = column(label("Layer", "note"), self.layer, note, None, gap=3)
        row((self.plot, 1), side, on=self, margins=(0, 0, 4, 0))

    def _choose(self, layer: int) -> None:
        self._chosen = layer
        self.ctx.wake()

    def refresh(self) -> None:
        if network := self._network():
            last = len(network.weights) - 1
            layer = last if self._chosen is None else min(self._chosen, last)
            self.layer.put([(k, f"hidden {k}" if k else "pixels") for k in range(last + 1)], layer)
            self._query.ask(hidden_space, network, self.ctx.document.data, layer, self.theme)

    def _draw(self, found: tuple[list[Mark], float]) -> None:
        marks, reach = found
        self.plot.frame((-reach, reach), (-reach, reach))
        self.plot.draw("pictures", marks)
