"""The place where the open lab stands, or the reason why it cannot with this kind of data."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from playground.session.document import Document
from playground.session.labs import LABS
from playground.ui.context import Context
from playground.ui.widgets.basics import button, column, label, row
from playground.ui.widgets.lab import Lab


def stage_of(document: Document) -> str:
    """Pictures have a stage of their own in the network lab."""
    return "images" if document.data.raster else document.lab


def build(name: str, ctx: Context) -> Lab:
    view: Callable[[Context], Lab]
    match name:
        case "regression":
            from playground.ui.labs.regression.lab import RegressionLab as view
        case "network":
            from playground.ui.labs.network.lab import NetworkLab as view
        case "approximation":
            from playground.ui.labs.approximation.lab import ApproximationLab as view
        case "images":
            from playground.ui.labs.images.lab import ImagesLab as view
        case _:
            raise KeyError(name)
    return view(ctx)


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
        self.way_on = button(ctx, "Go on", "", self._go_on, role="primary")
        self._notice = QFrame()
        self._notice.setObjectName("card")
        column(
            None, row(None, self.reason, None), row(None, self.way_on, None), None, on=self._notice, gap=14
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._notice)
        ctx.bind(self._show_lab)

    def _go_on(self) -> None:
        if limit := LABS[self.ctx.document.lab].refusal(self.ctx.document.kind):
            self.ctx.edit("switch", limit.way_on)

    def _show_lab(self) -> None:
        name, before = self.ctx.document.lab, self.current
        if limit := LABS[name].refusal(self.ctx.document.kind):
            self.reason.setText(limit.reason)
            self.way_on.setText(limit.offer)
            self.current = None
        else:
            name = stage_of(self.ctx.document)
            if name not in self.built:
                self.built[name] = build(name, self.ctx)
                self._stack.addWidget(self.built[name])
            self.current = self.built[name]
        self._stack.setCurrentWidget(self.current or self._notice)
        if before not in (None, self.current):
            self.ctx.let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self.ctx.let_go()
