"""The lecturer's keys: a clicker's, and those that leave a step to improvise and come back to it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.network.explain import order
from playground.session.document import Document, substance
from playground.ui.lessons.controller import Lessons
from playground.ui.shell.menus import Menus
from playground.ui.widgets.lab import Lab

_FORWARD = {"scale", "sum", "activate", "loss"}


class Blank(QWidget):
    """Covers the window in black, until any key or click. That key does nothing else."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName("Blank screen")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setGeometry(window.rect().united(window.screen().geometry().translated(-window.pos())))
        self.show()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress):
            self.window().setFocus()
            self.close()
        elif event.type() != QEvent.Type.ShortcutOverride:
            return super().event(event)
        event.accept()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)


class Hall:
    def __init__(self, menus: Menus, lessons: Lessons, lab: Callable[[], Lab | None]) -> None:
        self._menus, self.ctx, self._lessons, self._lab = menus, menus.ctx, lessons, lab
        # The step as it was left, and its maximised panel.
        self._left: tuple[Document, str] | None = None
        add, menu = menus.add, menus.menus["Lessons"]
        menu.insertActions(
            menus.actions["start over"],
            [
                add(None, "next step", "&Next step", partial(self.click, 1), "Ctrl+Right", "PgDown"),
                add(None, "previous step", "&Previous step", partial(self.click, -1), "Ctrl+Left", "PgUp"),
                add(None, "improvise", "Bring in &all controls", self.improvise, "A"),
            ],
        )
        add("View", "blank", "&Blank the screen", lambda: Blank(menus.window), ".")
        self._brush = menus.actions["brush"].shortcuts()

    def refresh(self) -> None:
        ctx, actions, guided = self.ctx, self._menus.actions, self._lessons.lesson is not None
        for name in ("next step", "previous step"):
            actions[name].setEnabled(guided or ctx.document.view.mode == "steps")
        actions["improvise"].setEnabled(guided or ctx.presenting)
        # A clicker's blank key sends a full stop or a B.
        actions["blank"].setEnabled(ctx.presenting)
        actions["blank"].setShortcuts([QKeySequence("."), *self._brush * ctx.presenting])
        actions["brush"].setShortcuts(self._brush * (not ctx.presenting))

    def click(self, by: int) -> None:
        """A clicker does a step's task, and walks through a pass, before it turns the page."""
        if self.ctx.improvising and self._lessons.lesson:
            if not self._walk(by):
                self.return_to_step()
        elif self._lessons.ended or self.ctx.pointer.panel:
            self._lessons.turn(by)
        else:
            ways = (
                lambda: by > 0 and self.ctx.presenting and self._lessons.tutor.advance(),
                lambda: not self._pass_is_over(by) and self._walk(by),
            )
            # Where the walk is the task, it comes before the answer.
            if not any(
                way() for way in (ways[::-1] if self._walk_is_goal or self.ctx.document.data.raster else ways)
            ):
                self._lessons.turn(by)

    def improvise(self) -> None:
        ctx = self.ctx
        if ctx.improvising:
            self.return_to_step()
            return
        ctx.session.poll()
        self._left = (ctx.session.recorded(), ctx.pointer.maximised) if self._lessons.lesson else None
        ctx.improvising = True
        self._lessons.set_stage()
        ctx.say("")

    def return_to_step(self, restore: bool = True) -> None:
        """To the state in which it was left. Undo brings the improvisation back."""
        ctx, left = self.ctx, self._left
        if not ctx.improvising or (left and not restore):
            return
        if left:
            from playground.lessons.playing import taken_up

            ctx.command(ctx.session.pause)
            ctx.session.run.poll(wait=True)
            if substance(ctx.session.recorded()) == substance(left[0]):
                ctx.edit("return to the step", lambda _: left[0])
            else:
                ctx.edit("return to the step", taken_up, left[0])
        ctx.improvising, self._left = False, None
        self._lessons.set_stage()
        if left:
            ctx.point(maximised=left[1], table_open=False, panel="")

    @property
    def _walk_is_goal(self) -> bool:
        visit = self._lessons.visit
        goal = visit.opening.step.goal if visit else ()
        return any(condition.lstrip().startswith("walk.stage") for condition in goal)

    def _pass_is_over(self, by: int) -> bool:
        """A step's share of it runs from where it opens to its goal, or else to the end of that phase."""
        visit, now = self._lessons.visit, self.ctx.session.recorded()
        if visit is None or now.sheet.start is None or now.data.raster:
            return False
        step, network, start = (
            visit.opening.step,
            now.sheet.start.checkpoint.network,
            visit.opening.document.walk,
        )
        place = order.position(now.walk, network)
        if by < 0:
            return place <= order.position(start, network)
        if self._walk_is_goal:
            from playground.lessons.judging import meets
            from playground.lessons.measures.state import State

            return meets(visit.opening, State(now))
        following = order.at_position(now.walk, network, place + 1).stage
        return step.has_task and following != start.stage and not {following, start.stage} <= _FORWARD

    def _walk(self, by: int) -> bool:
        """False if there is no pass on show, or it ends here."""
        now = self.ctx.session.recorded()
        if now.lab != "network" or now.view.mode != "steps" or now.sheet.start is None:
            return False
        if now.data.raster:
            return (lab := self._lab()) is not None and lab.walk(by)
        network = now.sheet.start.checkpoint.network
        place = order.position(now.walk, network) + by
        if not 0 <= place < len(order.steps(network)):
            return False
        return self.ctx.set("walk", order.at_position(now.walk, network, place))
