"""The step-through's two cards: the working, and a unit or weight from close by."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from playground.data.errors import InputError
from playground.experiment.inside import edits, order
from playground.experiment.inside.exercise import Markup, exercise
from playground.experiment.inside.tour import chosen_row
from playground.experiment.inside.working import Words
from playground.experiment.queries import Memo
from playground.ui.context import Context
from playground.ui.network_lab.steps.closeups import Closeup
from playground.ui.network_lab.steps.scene import Scene
from playground.ui.network_lab.steps.track import Track
from playground.ui.network_lab.worked import Worked
from playground.ui.numbers import short
from playground.ui.plot.plot import Plot
from playground.ui.widgets.basics import Readout, button, column, label, row, tip, tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Entry, Segments, typed_number
from playground.ui.widgets.legend import Legend

_FORMS = (
    ("unit", "One unit", "One unit's numbers. Click a unit in the diagram, or use the up and down keys."),
    ("matrix", "Matrix", "The whole layer at once."),
)
_SUBJECTS = (
    ("unit", "Unit", "The unit's activation and its slope. Click a unit in the diagram to choose it."),
    ("weight", "Weight", "A gradient, checked by nudging the weight. Click an edge or a bias to choose it."),
)


class StepCard(Card):
    def __init__(self, ctx: Context, go_to: Callable[[int], None]) -> None:
        px = ctx.theme.px
        self.scene: Scene | None = None
        self.title, self.track = Readout("title"), Track(ctx.theme, go_to)
        self.working = Worked(ctx.theme, "Working")
        self.back = tool(
            ctx, "left", "Previous step", "Previous step (←)", lambda: go_to(self.track.index - 1)
        )
        self.on = tool(ctx, "right", "Next step", "Next step (→)", lambda: go_to(self.track.index + 1))
        self.forms = Segments(ctx, _FORMS, partial(ctx.set, "walk.form"), role="tab")
        self.why = button(
            ctx,
            "Why?",
            "Unfold this step's derivation.",
            lambda: ctx.set("walk.why", not ctx.document.walk.why),
            role="quiet",
        )
        self.why.setCheckable(True)
        self.point = Entry(ctx, "Point to follow", self._pick)
        self.point.setFixedWidth(px(54))
        tip(self.point, "The point's row. Click one on the canvas, or use Page Up and Page Down.")
        self.rate = Entry(
            ctx,
            "Rate of this update",
            lambda text: ctx.set("walk.rate", typed_number(text) if text else None),
        )
        self.rate.setFixedWidth(px(54))
        tip(
            self.rate,
            "The rate η. Left empty, it is the largest power of ten, up to 0.1, that lowers the loss.",
        )
        self.apply = button(ctx, "Apply update", "", self._apply, role="primary")
        self._updating = QWidget()
        row(label("η", "muted"), self.rate, self.apply, on=self._updating, gap=4)
        self.example = button(
            ctx,
            "Worked example",
            "Load a tiny network with round weights and one point, to do on paper. Undo brings yours back.",
            lambda: ctx.edit("worked example", edits.worked_example),
            role="quiet",
        )
        copy = button(ctx, "Copy", "Copy the whole pass as a worked exercise.", None, role="quiet")
        digits = button(
            ctx, "Digits", "How many significant digits are shown and copied.", None, role="quiet"
        )
        self.copy_menu, self.digits_menu = QMenu(copy), QMenu(digits)
        copy.setMenu(self.copy_menu)
        digits.setMenu(self.digits_menu)
        self.copy_menu.addAction("As Markdown", lambda: self._copy("markdown"))
        self.copy_menu.addAction("As LaTeX", lambda: self._copy("latex"))
        self.digits_menu.addAction("As many as fit", partial(ctx.set, "walk.digits", None))
        for count in (3, 4, 6, 10):
            self.digits_menu.addAction(f"{count} digits", partial(ctx.set, "walk.digits", count))
        body = QFrame()
        footer = row(
            label("Point", "muted"),
            self.point,
            digits,
            copy,
            self.example,
            None,
            self._updating,
            gap=4,
            margins=(8, 2, 2, 0),
        )
        column(self.track, (self.working, 1), footer, on=body, gap=4)
        leave = tool(
            ctx,
            "close",
            "Leave the step-through",
            "Leave the step-through (Esc)",
            partial(ctx.set, "view.mode", ""),
            14,
        )
        super().__init__(
            ctx, "Steps", body, self.back, self.on, (self.title, 1), self.forms, self.why, leave, titled=False
        )
        self._copying = ctx.query(self._to_clipboard)
        self._place = Memo()
        ctx.bind(self._show_controls)

    def put(self, scene: Scene) -> None:
        self.scene, network = scene, scene.tour.network
        steps, index = order.steps(network), order.position(scene.walk, network)
        self.title.put(f"{index + 1}/{len(steps)}  {order.title(scene.step, network)}")
        self.track.put(steps, [order.title(step, network) for step in steps], index)
        self.back.setEnabled(index > 0)
        self.on.setEnabled(index < len(steps) - 1)
        # The derivation comes first, or opening it could seem to do nothing.
        self.working.put([*scene.why, *scene.lines])
        if self._place.changed(scene.step, scene.walk.why, scene.walk.form):
            self.working.area.ensureVisible(0, 0)
        self._updating.setVisible(scene.step.stage == "update")
        self.copy_menu.setEnabled(True)
        if scene.step.stage == "update":
            self.rate.setPlaceholderText(short(scene.tour.rate))
            self.apply.setEnabled(not scene.refusal)
            tip(self.apply, scene.refusal or "Change the weights by this one step. Undo takes it back.")

    def refuse(self, reason: str) -> None:
        self.scene = None
        self.title.put("Backpropagation, step by step")
        self.track.put([], [], 0)
        self.working.put([[Words(reason)]])
        self._updating.hide()
        for each in (self.back, self.on, self.copy_menu):
            each.setEnabled(False)

    def _show_controls(self) -> None:
        walk, data = self.ctx.document.walk, self.ctx.document.data
        self.forms.put(walk.form)
        self.why.setChecked(walk.why)
        self.point.put(str(chosen_row(walk, data) + 1) if len(data) else "")
        self.rate.put("" if walk.rate is None else short(walk.rate))
        self.example.setVisible(self.ctx.offers("worked_example", essential=True))

    def _pick(self, text: str) -> None:
        number, count = typed_number(text), len(self.ctx.document.data)
        if number != int(number) or not 1 <= number <= count:
            raise InputError(
                f"There is no point {text}: the points are numbered from 1, and there are {count:,}."
            )
        self.ctx.set("walk.point", int(number) - 1)

    def _apply(self) -> None:
        ctx, progress = self.ctx, self.ctx.session.progress
        if progress and self.scene and ctx.edit("update", edits.with_update, progress):
            before, after = (
                short(loss, 6) for loss in (self.scene.tour.trace.loss, self.scene.tour.loss_after)
            )
            ctx.say(f"Updated. This point's loss went from {before} to {after}.")

    def _copy(self, markup: Markup) -> None:
        if self.scene:
            self._copying.cancel()
            self._copying.ask(exercise, self.scene.tour, markup, self.scene.walk.digits)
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
