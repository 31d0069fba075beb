"""Everything inside the window. It holds no state of its own, so a new theme can simply replace it."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from playground.ui.context import Context
from playground.ui.lessons.controller import Lessons
from playground.ui.shell.data_panel import DataPanel
from playground.ui.shell.labs import Labs
from playground.ui.shell.top_bar import TopBar
from playground.ui.widgets.basics import Readout, column, row, set_role, tip
from playground.ui.widgets.lab import GAP

WELCOME = "New here?  Press Play to train this network, click the canvas to add points, or open Lessons."


class Page(QWidget):
    def __init__(self, ctx: Context, trigger: Callable[[str], object], lessons: Lessons) -> None:
        """`trigger` runs a menu action by its name."""
        super().__init__()
        self.ctx, self._lessons = ctx, lessons
        self.setObjectName("page")
        # Panels that are loaded and built when they are first needed.
        self.panels: dict[str, QWidget] = {}
        ctx.bind(lessons.follow_session)
        self.bar = TopBar(ctx, lambda: trigger("lessons"), lambda: trigger("present"))
        self.data_panel = DataPanel(ctx, lambda: trigger("open"))
        self.labs = Labs(ctx)
        self.status = Readout("muted")
        self.status.setAccessibleName("Status")
        self.status.setFixedHeight(ctx.theme.px(28))
        self._side, self._work = QWidget(), QWidget()
        self._left = column((self.data_panel, 1), on=self._side, gap=GAP)
        row(self._side, (self.labs, 1), on=self._work, gap=GAP)
        self._body = column((self._work, 1), gap=GAP, margins=(GAP, GAP, GAP, 0))
        column(self.bar, (self._body, 1), row(self.status, margins=(14, 0)), on=self, gap=0)
        ctx.bind(self._show_panels)
        ctx.after_views = self._show_status

    def _show_panels(self) -> None:
        ctx, lessons, px = self.ctx, self._lessons, self.ctx.theme.px
        gallery, authoring, table = (
            ctx.pointer.panel == "gallery",
            ctx.pointer.panel == "author",
            ctx.pointer.table_open,
        )
        guiding = lessons.lesson is not None and not gallery
        across = table or authoring or self.window().width() < px(1100)
        beside = guiding and not across
        self._panel("gallery", gallery, "lessons.gallery.Gallery", self._body, 1, lessons)
        self._panel("banner", guiding and across, "lessons.guide.Guide", self._body, 0, lessons, True)
        self._panel("guide", beside, "lessons.guide.Guide", self._left, 3, lessons, False)
        self._panel("table", table, "tables.points.PointsTable", self._left, 1, ctx)
        self._panel("author", authoring, "lessons.author.Author", self._left, 0, lessons)
        data = not table and self.data_panel.form.filled
        self.data_panel.setVisible(data)
        self.data_panel.hug(beside and ctx.allowed is not None)
        self._side.setFixedWidth(px(296 if beside or table else 226))
        self._side.setVisible(data or beside or table or authoring)
        self._work.setVisible(not gallery)

    def _panel(
        self, name: str, shown: bool, home: str, place: QBoxLayout, stretch: int, *arguments: object
    ) -> None:
        if shown and name not in self.panels:
            module, _, kind = home.rpartition(".")
            self.panels[name] = getattr(import_module(f"playground.ui.{module}"), kind)(*arguments)
            place.insertWidget(-1 if name == "author" else 0, self.panels[name], stretch)
        if name in self.panels:
            self.panels[name].setVisible(shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.ctx.rebind()

    def _show_status(self) -> None:
        ctx, lab = self.ctx, self.labs.current
        text, error = ctx.message, ctx.message_is_error
        if ctx.welcoming and not ctx.pointer.panel:
            text = WELCOME
        elif not text and lab is not None and lab.isVisible():
            text, error = lab.sentence()
        if text != self.status.value:
            self.status.put(text)
            tip(self.status, text)
        set_role(self.status, "error" if error else "welcome" if text == WELCOME else "muted")
