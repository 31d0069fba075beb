"""The bar with the labs, the controls that play a run, and the way to the lessons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from playground.session.labs import LABS
from playground.session.pace import PACE_NAMES
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.style import icon
from playground.ui.widgets.basics import Readout, Term, button, label, row, tip, tool
from playground.ui.widgets.inputs import Segments, Slider


class TopBar(QFrame):
    def __init__(self, ctx: Context, trigger: Callable[[str], object]) -> None:
        super().__init__()
        self.ctx, px = ctx, ctx.theme.px
        self.setObjectName("bar")
        labs = [(name, lab.title, lab.hint) for name, lab in LABS.items()]
        self.labs = Segments(ctx, labs, self._open_lab)
        self.reset = tool(
            ctx, "reset", "Reset", "Back to the starting weights (R).", partial(trigger, "reset"), 20
        )
        self.play = button(
            ctx, "Play", "Train, or pause (Space).", partial(trigger, "play"), "play", "primary"
        )
        self.play.setFixedSize(px(86), px(32))
        self.step = tool(
            ctx, "step", "Step one epoch", "One epoch (S). With Shift, one batch.", self._step, 20
        )
        self.epoch = Readout("large")
        self.epoch.setFixedWidth(px(70 if ctx.presenting else 104))
        self.pace = Slider("Pace", len(PACE_NAMES), lambda pace: ctx.set("view.pace", pace), lambda: None)
        self.pace.setFixedWidth(px(110))
        tip(
            self.pace,
            "How fast training is shown. It starts slowly and gathers speed. Pace never changes results.",
        )
        self._pace_name = Readout("muted")
        self._pace_name.setFixedWidth(px(104))
        self._pace, self._transport = QWidget(), QWidget()
        row(label("Pace", "muted"), self.pace, self._pace_name, on=self._pace, gap=8)
        parts = (self.reset, self.play, self.step, Term("  Epoch", "muted"), self.epoch, self._pace)
        row(*parts, on=self._transport, gap=6)
        self.lessons = button(
            ctx, "Lessons", "Guided lessons for two courses.", partial(trigger, "lessons"), "lessons"
        )
        hint = "Leave presentation mode" if ctx.presenting else "Full screen, with large type"
        self.present = tool(
            ctx,
            "close" if ctx.presenting else "present",
            "Presentation mode",
            f"{hint} (Ctrl+Shift+P).",
            partial(trigger, "present"),
            20,
        )
        row(self.labs, None, self._transport, None, self.lessons, self.present, on=self, margins=(8, 5, 8, 6))
        self.setFixedHeight(px(34) + 12)
        self._playing = Memo()
        ctx.watch(self, self._refresh)

    def _open_lab(self, name: str) -> None:
        self.ctx.point(panel=self.ctx.pointer.panel.replace("gallery", ""))
        self.ctx.set("lab", name)

    def _step(self) -> None:
        shifted = QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        self.ctx.command(self.ctx.session.step, not shifted)

    def _refresh(self) -> None:
        ctx, session, document = self.ctx, self.ctx.session, self.ctx.document
        roomy = self.window().width() >= ctx.theme.px(1080)
        lab = None if ctx.pointer.panel == "gallery" else document.lab
        if self._playing.changed(session.run.playing, lab, document.view.pace, roomy):
            self.labs.put(lab)
            self._transport.setVisible(lab is not None and LABS[lab].trains)
            self._pace.setVisible(roomy)
            self.lessons.setText("Lessons" * roomy)
            self.play.setText("Pause" if session.run.playing else "Play")
            self.play.setAccessibleName(self.play.text())
            self.play.setIcon(icon("pause" if session.run.playing else "play", ctx.theme.on_accent))
            self.pace.put(document.view.pace)
            self._pace_name.put(PACE_NAMES[document.view.pace])
        if document.sheet.sweep:
            self.epoch.put(f"{session.runs.epoch if session.runs else 0:,}")
        elif session.run.progress is not None:
            self.epoch.put(f"{session.run.progress.checkpoint.epoch:,}")
