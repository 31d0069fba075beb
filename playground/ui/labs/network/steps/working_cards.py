"""The step-through's two cards: the working, and a unit or weight from close by."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from playground.core.errors import InputError
from playground.core.numbers import short
from playground.core.working import Words
from playground.labs.network import edits
from playground.labs.network.closeups import Closeup
from playground.labs.network.step import WorkedStep
from playground.network.explain import order
from playground.network.explain.exercise import Markup, exercise
from playground.network.explain.traced import chosen_row
from playground.session.queries import Memo
from playground.session.runs import RunHandle
from playground.ui.context import Context
from playground.ui.labs.network.steps.track import Track
from playground.ui.plot.plot import Plot
from playground.ui.widgets.basics import Readout, button, column, label, row, tip, tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Entry, Segments, typed_number
from playground.ui.widgets.legend import Legend
from playground.ui.widgets.maths import Worked

_FORMS = (
    ("unit", "One unit", "One unit's numbers. Click a unit in the diagram, or use the up and down keys."),
    ("matrix", "Matrix", "The whole layer at once."),
)
_SUBJECTS = (
    ("unit", "Unit", "The unit's activation and its slope. Click a unit in the diagram to choose it."),
    ("weight", "Weight", "A gradient, checked by nudging the weight. Click an edge or a bias to choose it."),
)


class StepCard(Card):
    def __init__(self, ctx: Context, run: RunHandle, go_to: Callable[[int], None]) -> None:
        self._run = run
        self.scene: WorkedStep | None = None
        self.title, self.track = Readout("title"), Track(ctx.theme, go_to)
        self.working = Worked(ctx.theme, "Working")
        self.back = tool(
            ctx, "left", "Previous step", "Previous step (←)", lambda: go_to(self.track.index - 1)
        )
        self.on = tool(ctx, "right", "Next step", "Next step (→)", lambda: go_to(self.track.index + 1))
        self.why = button(ctx, "Why?", "Unfold this step's derivation.", self._toggle_why, role="quiet")
        self.why.setCheckable(True)
        copy = button(ctx, "Copy", "Copy the whole pass as a worked exercise.", None, role="quiet")
        self.copy_menu = QMenu(copy)
        self.copy_menu.addAction("As Markdown", lambda: self._copy("markdown"))
        self.copy_menu.addAction("As LaTeX", lambda: self._copy("latex"))
        copy.setMenu(self.copy_menu)
        leave = tool(
            ctx, "close", "Leave the step-through", "Leave (Esc)", partial(ctx.set, "view.mode", ""), 14
        )
        body = QWidget()
        self.unsettled = label(
            "Validation is still choosing this network, so its numbers may change.", "error"
        )
        self.unsettled.setWordWrap(True)
        self.unsettled.hide()
        self.footer = QWidget()
        self.footer.setLayout(self._footer(ctx))
        self.footer.setProperty("controls", True)
        column(self.track, self.unsettled, (self.working, 1), self.footer, on=body, gap=4)
        header = self.back, self.on, (self.title, 1), self.why, copy, leave
        super().__init__(ctx, "Steps", body, *header, titled=False)
        self._copying = ctx.query(self._to_clipboard)
        self._place = Memo()
        ctx.bind(self._show_controls)

    def _footer(self, ctx: Context) -> QBoxLayout:
        self.forms = Segments(ctx, _FORMS, partial(ctx.set, "walk.form"), role="tab")
        self.point = Entry(ctx, "Point to follow", self._pick)
        tip(self.point, "The point's row. Click one on the canvas, or use the keys < and >.")
        self.rate = Entry(ctx, "Rate of this update", self._set_rate)
        tip(self.rate, "Left empty, the rate is the largest power of ten, up to 0.1, that lowers the loss.")
        for entry in (self.point, self.rate):
            entry.setFixedWidth(ctx.theme.px(54))
        self.apply = button(ctx, "Apply update", "", self._apply, role="primary")
        self._pointing, self._updating = QWidget(), QWidget()
        row(label("Point", "muted"), self.point, on=self._pointing, gap=4, margins=(6, 0, 0, 0))
        row(label("η", "muted"), self.rate, self.apply, on=self._updating, gap=4)
        hint = "Load a tiny network with round weights and one point, to do on paper. Undo brings yours back."
        load = partial(ctx.edit, "worked example", edits.worked_example)
        self.example = button(ctx, "Worked example", hint, load, role="quiet")
        self._digits = button(ctx, "Digits", "How many digits are shown and copied.", None, role="quiet")
        self.digits_menu = QMenu(self._digits)
        self._digits.setMenu(self.digits_menu)
        for count in (None, 3, 4, 6, 10):
            text = f"{count} digits" if count else "As many as fit"
            self.digits_menu.addAction(text, partial(ctx.set, "walk.digits", count))
        return row(self.forms, self._pointing, self._digits, self.example, None, self._updating, gap=2)

    def _fit_footer(self) -> None:
        """Where it is narrow, what is least needed gives way."""
        updating = self.scene is not None and self.scene.step.stage == "update"
        room = self.width() / self.ctx.theme.zoom - 180 * updating
        self._updating.setVisible(updating)
        self._pointing.setVisible(room > 240)
        self._digits.setVisible(room > 405)
        self.example.setVisible(room > 345 and self.ctx.offers("worked_example", essential=True))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_footer()

    def put(self, scene: WorkedStep) -> None:
        self.scene, network = scene, scene.traced.network
        steps, index = order.steps(network), order.position(scene.walk, network)
        self.title.put(f"{order.title(scene.step, network)}  ({index + 1}/{len(steps)})")
        self.track.put(steps, [order.title(step, network) for step in steps], index)
        self.back.setEnabled(index > 0)
        self.on.setEnabled(index < len(steps) - 1)
        # The derivation comes first, or opening it could seem to do nothing.
        self.working.put([*scene.why, *scene.lines])
        if self._place.changed(scene.step, scene.walk.why, scene.walk.form):
            self.working.area.ensureVisible(0, 0)
        self._fit_footer()
        self.copy_menu.setEnabled(True)
        if scene.step.stage == "update":
            self.rate.setPlaceholderText(short(scene.traced.rate))
            self.apply.setEnabled(not scene.refusal)
            tip(self.apply, scene.refusal or "Change the weights by this one step. Undo takes it back.")

    def refuse(self, reason: str) -> None:
        self.scene = None
        self.title.put("Backpropagation, step by step")
        self.track.put([], [], 0)
        self.working.put([[Words(reason)]])
        self._fit_footer()
        for each in (self.back, self.on, self.copy_menu):
            each.setEnabled(False)

    def _show_controls(self) -> None:
        walk, data = self.ctx.document.walk, self.ctx.document.data
        self.forms.put(walk.form)
        self.why.setChecked(walk.why)
        self.point.put(str(chosen_row(walk, data) + 1) if len(data) else "")
        self.rate.put("" if walk.rate is None else short(walk.rate))
        self._fit_footer()

    def _toggle_why(self) -> None:
        self.ctx.set("walk.why", not self.ctx.document.walk.why)

    def _set_rate(self, text: str) -> None:
        self.ctx.set("walk.rate", typed_number(text) if text else None)

    def _pick(self, text: str) -> None:
        number, count = typed_number(text), len(self.ctx.document.data)
        if number != int(number) or not 1 <= number <= count:
            raise InputError(
                f"There is no point {text}: the points are numbered from 1, and there are {count:,}."
            )
        self.ctx.set("walk.point", int(number) - 1)

    def _apply(self) -> None:
        ctx, progress = self.ctx, self._run.progress
        if progress and (scene := self.scene) and ctx.edit("update", edits.with_update, progress):
            before, after = (short(loss, 6) for loss in (scene.traced.trace.loss, scene.traced.loss_after))
            # A rate or point that was entered by this very click has not been worked through yet.
            known = (scene.walk.rate, scene.walk.point) == (ctx.document.walk.rate, ctx.document.walk.point)
            ctx.say("Updated." + f" This point's loss went from {before} to {after}." * known)

    def _copy(self, markup: Markup) -> None:
        if self.scene:
            self._copying.cancel()
            self._copying.ask(exercise, self.scene.traced, markup, self.scene.walk.digits)
            self.ctx.wake()

    def _to_clipboard(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.ctx.say("Copied the whole pass, as a worked exercise.")


class CloseupCard(Card):
    def __init__(self, ctx: Context) -> None:
        self.subjects = Segments(ctx, _SUBJECTS, partial(ctx.set, "walk.inspect"), role="tab")
        self.working, self.plot = Worked(ctx.theme, "Close-up numbers", 15), Plot(ctx, "Close-up chart")
        self._legend = Legend(ctx.theme)
        body = QWidget()
        column(self.working, (self.plot, 10), self._legend, on=body, gap=0)
        super().__init__(ctx, "Close-up", body, self.subjects, None, titled=False)
        ctx.bind(lambda: self.subjects.put(ctx.document.walk.inspect))

    def put(self, closeup: Closeup) -> None:
        self.working.put(closeup.lines)
        self.working.setFixedHeight(min(self.working.maths.minimumHeight() + 2, round(self.height() * 0.5)))
        self.plot.frame(closeup.x, closeup.y)
        self.plot.draw("closeup", closeup.marks)
        self._legend.put(closeup.legend)

    def refuse(self, reason: str) -> None:
        self.working.put([])
        self.plot.draw("closeup", [])
        self._legend.put([])
