"""A stage of cards in two rows, and a `side` of controls and results, which the page places."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from playground.ui.context import Context
from playground.ui.widgets.basics import View, column, row
from playground.ui.widgets.cards import Card
from playground.ui.widgets.form import Form
from playground.ui.widgets.side import Side

GAP = 8
Row = Sequence[tuple[Card, int]]


class Lab(View):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.form = Form(ctx, margins=(12, 8, 12, 8))
        self._rows: dict[str, tuple[QWidget, list[Card]]] = {}
        self._shares: dict[str, int] = {}
        self._modes: Mapping[str, Callable[[], Row]] = {}
        self.stage = column(gap=GAP)

    def arrange(
        self,
        top: Row,
        bottom: Row,
        result: QWidget,
        modes: Mapping[str, Callable[[], Row]] = {},
        upright: Sequence[str] = (),
    ) -> None:
        """Cards come with their share of the width. A mode's cards take over the bottom row.

        A mode that needs height is `upright`: the two rows then stand side by side, as columns.
        """
        self._modes, self._upright = modes, upright
        self._add_row("top", top, 62)
        self._add_row("", bottom, 38)
        self.side = Side(self.ctx, self.form, result)
        row((self.stage, 1), on=self)
        self.ctx.bind(self._show_cards)

    def sentence(self) -> tuple[str, bool]:
        """What is happening, for the status line, and whether it is something that went wrong."""
        return "", False

    def wanted(self, card: Card) -> bool:
        """Whether a card has anything to show for the document as it is."""
        return True

    def walk(self, by: int) -> bool:
        """Take a step in a walk that is not in the document. False if there is none, or it ends here."""
        return False

    def _add_row(self, name: str, cards: Row, share: int) -> None:
        holder = QWidget()
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        row(*cards, on=holder, gap=GAP)
        self.stage.addWidget(holder, share)
        self._rows[name] = holder, [card for card, _ in cards]

    def _show_cards(self) -> None:
        mode = self.ctx.document.view.mode
        if mode not in self._modes:
            mode = ""
        if mode not in self._rows:
            self._add_row(mode, self._modes[mode](), 84 if mode in self._upright else 52)
        shown = [card for name in ("top", mode) for card in self._rows[name][1] if self.wanted(card)]
        pointer = self.ctx.pointer
        staged = [card for card in shown if card.name in pointer.staged]
        if staged and mode and not set(staged) & set(self._rows[mode][1]):
            # A mode that the step did not foresee must still be seen.
            staged = [card for card in shown if card in staged or card in self._rows[mode][1]]
        elif pointer.staged and not (staged or mode):
            staged = [card for card in shown if card in self._rows["top"][1]]
        shown = [card for card in shown if card.name == pointer.maximised] or staged or shown
        document = self.ctx.document
        # Above a chart, a map would be squashed flat.
        stacked = not mode and len(staged) == 2 and len(set(staged) & set(self._rows[mode][1])) == 1
        squashed = stacked and document.sheet.frame.is_map(document.data) and "Canvas" in pointer.staged
        upright = mode in self._upright or squashed
        ways = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.LeftToRight
        self.stage.setDirection(ways[upright])
        for name in ("top", mode):
            cast(QBoxLayout, self._rows[name][0].layout()).setDirection(ways[not upright])
        for name, (holder, _) in self._rows.items():
            share = self._shares.setdefault(name, self.stage.stretch(self.stage.indexOf(holder)))
            # A step's two panels are equals.
            self.stage.setStretchFactor(holder, 50 if staged and mode not in self._upright else share)
        for holder, cards in self._rows.values():
            for card in cards:
                card.setVisible(card in shown)
            holder.setVisible(any(card in shown for card in cards))
