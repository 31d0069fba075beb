"""The panels that a lab is made of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedLayout, QWidget

from playground.ui.context import Context
from playground.ui.style import icon
from playground.ui.widgets.basics import Item, Readout, column, row, tool
from playground.ui.widgets.inputs import Segments


def _title(name: str) -> Readout:
    """In a narrow card it gives way to the buttons."""
    title = Readout("title")
    title.setText(name)
    title.put(name)
    title.setMinimumWidth(1)
    return title


class Card(QFrame):
    """A panel with a header, which can be maximised. `picture` is what an export of it shows."""

    def __init__(self, ctx: Context, name: str, body: QWidget, *header: Item, titled: bool = True) -> None:
        super().__init__()
        self.ctx, self.name, self.picture = ctx, name, body
        self.setObjectName("card")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._maximise = tool(
            ctx, "maximise", f"Maximise {name}", "Fill the stage, or go back", self._toggle, 14
        )
        bar = QWidget()
        bar.setFixedHeight(ctx.theme.px(28))
        titles = [_title(name)] if titled else []
        self.header = row(*titles, *(header or [None]), self._maximise, on=bar, gap=4, margins=(6, 0, 0, 0))
        column(bar, (body, 1), on=self, gap=0, margins=(5, 3, 5, 5))
        ctx.bind(self._show_state)

    @property
    def known_as(self) -> str:
        return self.name

    def hasHeightForWidth(self) -> bool:
        # Through wrapped text, Qt would demand the height of all that the card holds, whatever its policy.
        return False

    def _toggle(self) -> None:
        self.ctx.point(maximised="" if self.ctx.pointer.maximised == self.name else self.name)

    def _show_state(self) -> None:
        glyph = "restore" if self.ctx.pointer.maximised == self.name else "maximise"
        self._maximise.setIcon(icon(glyph, self.ctx.theme.muted))


class Tab(NamedTuple):
    name: str
    title: str
    hint: str
    build: Callable[[], QWidget]


class Inspector(Card):
    """A card with tabs, each built when it is first opened. The open one is `view.tab`."""

    def __init__(self, ctx: Context, tabs: Sequence[Tab]) -> None:
        body = QWidget()
        options = [(tab.name, tab.title, tab.hint) for tab in tabs]
        self.tabs = Segments(ctx, options, lambda name: ctx.set("view.tab", name), role="tab")
        super().__init__(ctx, "Inspector", body, self.tabs, None, titled=False)
        self.pages: dict[str, QWidget] = {}
        self._tabs = {tab.name: tab for tab in tabs}
        self._stack = QStackedLayout(body)
        self.header.setAlignment(self.tabs, Qt.AlignmentFlag.AlignVCenter)
        ctx.bind(self._show_tab)

    @property
    def known_as(self) -> str:
        return self._open.title

    @property
    def _open(self) -> Tab:
        return self._tabs.get(self.ctx.document.view.tab) or next(iter(self._tabs.values()))

    def _show_tab(self) -> None:
        name = self._open.name
        if name not in self.pages:
            self.pages[name] = self._tabs[name].build()
            self._stack.addWidget(self.pages[name])
        self._stack.setCurrentWidget(self.pages[name])
        self.tabs.put(name)
