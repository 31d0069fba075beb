"""Everything inside the window. It holds no state of its own, so a new theme can simply replace it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from playground.session.labs import LABS
from playground.ui.context import Context
from playground.ui.lessons.authoring.controller import Authoring
from playground.ui.lessons.controller import Lessons
from playground.ui.shell.data_panel import DataPanel
from playground.ui.shell.labs import Labs
from playground.ui.shell.top_bar import TopBar
from playground.ui.widgets.basics import Readout, column, row, set_role, tip
from playground.ui.widgets.lab import GAP

WELCOME = "New here?  Press Play to train this network, click the canvas to add points, or open Lessons."


class Page(QWidget):
    def __init__(
        self, ctx: Context, trigger: Callable[[str], object], lessons: Lessons, authoring: Authoring
    ) -> None:
        """`trigger` runs a menu action by its name."""
        super().__init__()
        self.ctx, self._lessons, self._authoring, self._trigger = ctx, lessons, authoring, trigger
        self.setObjectName("page")
        # Panels that are loaded and built when they are first needed.
        self.panels: dict[str, QWidget] = {}
        ctx.bind(lessons.follow_session)
        self.bar = TopBar(ctx, trigger)
        self.data_panel = DataPanel(ctx, trigger)
        self.labs = Labs(ctx)
        self.status = Readout("muted")
        self.status.setAccessibleName("Status")
        self.status.setFixedHeight(ctx.theme.px(28))
        self._left, self._right, self._work = QWidget(), QWidget(), QWidget()
        self._lefts, self._rights = column(self.data_panel, on=self._left, gap=GAP), column(on=self._right)
        self._right.setFixedWidth(ctx.theme.px(244))
        row(self._left, (self.labs, 1), self._right, on=self._work, gap=GAP)
        self._body = column((self._work, 1), gap=GAP, margins=(GAP, GAP, GAP, 0))
        column(self.bar, (self._body, 1), row(self.status, margins=(14, 0)), on=self, gap=0)
        ctx.bind(self._show_panels)
        ctx.after_views = self._show_status

    def _show_panels(self) -> None:
        ctx, lessons, px = self.ctx, self._lessons, self.ctx.theme.px
        gallery, writing = ctx.pointer.panel == "gallery", self._authoring.shown()
        guiding, authoring = lessons.lesson is not None and not ctx.improvising, writing["author"]
        table = ctx.pointer.table_open and not ctx.document.data.raster
        data = not table and self.data_panel.form.filled and writing.get("data", not authoring)
        # A step's words come first, and locked points have nothing to set.
        data &= not (guiding and ctx.allowed is None and "inputs" in ctx.locked)
        self._panel("gallery", gallery, self._body, 1)
        self._panel("table", table, self._lefts, 1)
        self._panel("guide", guiding, self._lefts, 3)
        self._panel("author", authoring, self._lefts, 4)
        self._panel("strip", writing["strip"] and not gallery, self._body, 0)
        self.data_panel.setVisible(data)
        # Beside a step, the points get as much room as its words, and the lab's controls less.
        share = 3 if guiding else 1
        self._lefts.setStretchFactor(self.data_panel, share * (not guiding or ctx.allowed is None))
        if table:
            self._lefts.setStretchFactor(self.panels["table"], share)
        width = self.window().width()
        wordy = guiding or table or authoring
        left = data or wordy
        # The lab's controls join the left column if a lesson keeps only a few, or there is no room for two.
        joined = ctx.allowed is not None or (left and width < px(1220 if wordy else 1100))
        wide = 360 if guiding and width >= px(1100 if ctx.presenting and joined else 1600) else 296
        # A table of many columns may have half of the room that the lab can spare.
        wanted = self.panels["table"].sizeHint().width() if table else 0
        roomy = min(wanted, px(296) + (width - px(1220)) // 2, px(600))
        self._left.setFixedWidth(max(px(wide if wordy else 244 if joined else 226), roomy))
        for lab in self.labs.built.values():
            home = self._lefts if joined else self._rights
            if home.indexOf(lab.side) < 0:
                home.addWidget(lab.side)
            # A lesson's few controls take only what they need; all of them would crowd out the rest.
            home.setStretchFactor(lab.side, 2 if ctx.allowed is None else 0)
            lab.side.setVisible(lab is self.labs.current)
        self._left.setVisible(left)
        self._right.setVisible(not joined and self.labs.current is not None)
        self._work.setVisible(not gallery)

    def _build_panel(self, name: str) -> QWidget:
        if name == "table":
            from playground.ui.tables.points import PointsTable

            return PointsTable(self.ctx, partial(self._trigger, "paste"))
        if name == "gallery":
            from playground.ui.lessons.gallery import Gallery

            return Gallery(self._lessons, self._trigger)
        if name == "guide":
            from playground.ui.lessons.guide import Guide

            return Guide(self._lessons, self._trigger)
        return self._authoring.build(name)

    def _panel(self, name: str, shown: bool, place: QBoxLayout, stretch: int) -> None:
        if shown and name not in self.panels:
            self.panels[name] = self._build_panel(name)
            place.insertWidget(-1 if name == "author" else 0, self.panels[name], stretch)
        if name in self.panels:
            self.panels[name].setVisible(shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.ctx.rebind()

    def _show_status(self) -> None:
        ctx, lab = self.ctx, self.labs.current
        text, error = ctx.message, ctx.message_is_error
        if ctx.welcoming and not ctx.pointer.panel and LABS[ctx.document.lab].trains:
            text = WELCOME
        elif not text and ctx.improvising and not ctx.session.run.playing:
            text = "Every control is on show. Esc " + (
                "returns to the step." if self._lessons.lesson else "hides them."
            )
        elif not text and lab is not None and lab.isVisible():
            text, error = lab.sentence()
            # A lesson gives its own advice, and may have hidden the controls that the lab's would name.
            text = text if error or ctx.allowed is None or ctx.session.run.playing else ""
        if text != self.status.value:
            self.status.put(text)
            tip(self.status, text)
        set_role(self.status, "error" if error else "welcome" if text == WELCOME else "muted")
