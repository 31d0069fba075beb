"""The place where the open lab stands, or the reason why it cannot with this kind of data."""

from importlib import import_module

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from playground.session import edits
from playground.session.document import Document
from playground.ui.context import Context
from playground.ui.widgets.basics import button, column, label, row
from playground.ui.widgets.lab import Lab


def mismatch(document: Document) -> tuple[str, str] | None:
    """Why the open lab cannot take the open data, and the words for the way on."""
    if document.lab == "regression" and document.kind == "classes":
        reason = "A regression predicts a number, and these points have classes. Its counterpart for classes "
        return reason + "is a network with no hidden layer, which draws straight borders.", "Use that network"
    if document.lab == "approximation" and document.kind != "curve":
        return "These networks are built from the pieces of a curve with one input.", "Go to the curve"
    return None


def _way_on(document: Document) -> Document:
    if document.lab == "regression":
        return replace(edits.with_depth(document, 0), lab="network")
    return replace(document, kind="curve")


class Labs(QWidget):
    """Each lab is loaded and built when it is first opened, which keeps the launch short."""

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx = ctx
        self.built: dict[str, Lab] = {}
        self.current: Lab | None = None
        self.reason = label("", "muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reason.setFixedWidth(ctx.theme.px(440))
        self.way_on = button(ctx, "Go on", "", lambda: ctx.edit("switch", _way_on), role="primary")
        self._notice = QFrame()
        self._notice.setObjectName("card")
        column(
            None, row(None, self.reason, None), row(None, self.way_on, None), None, on=self._notice, gap=14
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._notice)
        ctx.bind(self._show_lab)

    def _show_lab(self) -> None:
        name, before = self.ctx.document.lab, self.current
        if words := mismatch(self.ctx.document):
            self.reason.setText(words[0])
            self.way_on.setText(words[1])
            self.current = None
        else:
            if name not in self.built:
                module = import_module(f"playground.ui.labs.{name}.lab")
                self.built[name] = getattr(module, f"{name.title()}Lab")(self.ctx)
                self._stack.addWidget(self.built[name])
            self.current = self.built[name]
        self._stack.setCurrentWidget(self.current or self._notice)
        if before not in (None, self.current):
            self.ctx.let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self.ctx.let_go()
