"""Two cards that compare activations: f beside f′, with one cursor for both."""

from functools import partial

from PySide6.QtWidgets import QWidget

from playground.labs.network.activations import U, chart
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.plot.plot import Plot
from playground.ui.widgets.basics import tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.legend import Legend


class _ChartCard(Card):
    def __init__(self, ctx: Context, name: str, axis: str, *tools: QWidget) -> None:
        self.plot, self.legend = Plot(ctx, f"{axis} against u", "u", axis), Legend(ctx.theme)
        super().__init__(ctx, name, self.plot, (self.legend, 1), *tools)


class Activations:
    def __init__(self, ctx: Context) -> None:
        self.ctx, self._drawn = ctx, Memo()
        self._at: float | None = None
        leave = tool(
            ctx, "close", "Leave the activations", "Leave (Esc)", partial(ctx.set, "view.mode", ""), 14
        )
        self.cards = _ChartCard(ctx, "Activations", "f(u)"), _ChartCard(ctx, "Slopes", "f′(u)", leave)
        for card in self.cards:
            card.plot.hovered.connect(self._hover_at)
            card.plot.left.connect(self._hover_at)
            ctx.watch(card, self._refresh)

    def _hover_at(self, u: float | None = None, _: float = 0) -> None:
        # Round values can be redone by hand.
        self._at = round(u, 1) + 0.0 if u is not None and U[0] <= u <= U[1] else None
        self.ctx.wake()

    def _refresh(self) -> None:
        settings = self.ctx.document.sheet.network
        if self._drawn.changed(settings.layers, self._at):
            for card, slopes in zip(self.cards, (False, True), strict=True):
                shown = chart(settings, slopes, self._at, self.ctx.theme)
                card.plot.frame(U, shown.y)
                card.plot.draw("curves", shown.marks)
                card.legend.put(shown.legend)
