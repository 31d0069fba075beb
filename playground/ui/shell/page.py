"""Everything inside the window. It holds no state of its own, so a new theme can simply replace it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from playground.ui.context import Context
from playground.ui.shell.data_panel import DataPanel
from playground.ui.shell.labs import Labs
from playground.ui.shell.top_bar import TopBar
from playground.ui.widgets.basics import Readout, column, row, set_role, tip
from playground.ui.widgets.lab import GAP


class Page(QWidget):
    def __init__(self, ctx: Context, trigger: Callable[[str], object]) -> None:
        """`trigger` runs a menu action by its name."""
        super().__init__()
        self.ctx = ctx
        self.setObjectName("page")
        self.bar = TopBar(ctx, lambda: trigger("lessons"), lambda: trigger("present"))
        self.data_panel = DataPanel(ctx, lambda: trigger("open"))
        self.labs = Labs(ctx)
        self.status = Readout("muted")
        self.status.setAccessibleName("Status")
        self.status.setFixedHeight(ctx.theme.px(28))
        self.body = row(self.data_panel, (self.labs, 1), gap=GAP, margins=(GAP, GAP, GAP, 0))
        column(self.bar, (self.body, 1), row(self.status, margins=(14, 0)), on=self, gap=0)
        ctx.bind(self._show_panels)
        ctx.after_views = self._show_status

    def _show_panels(self) -> None:
        self.data_panel.setVisible(not self.ctx.presenting and self.ctx.allowed is None)

    def _show_status(self) -> None:
        ctx, lab = self.ctx, self.labs.current
        text, error = (ctx.message, ctx.message_is_error) if ctx.message or not lab else lab.sentence()
        if text != self.status.value:
            self.status.put(text)
            tip(self.status, text)
        set_role(self.status, "error" if error else "muted")
