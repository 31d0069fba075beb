"""The panel that gives a lesson's step, and notices when its goal is met."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QWidget

from playground.lessons.library import Step
from playground.lessons.playing import Opening, verdict
from playground.session.queries import Memo
from playground.ui.lessons.controller import Lessons
from playground.ui.lessons.prose import Prose
from playground.ui.widgets.basics import button, column, label, row, scrolling, set_role, tool


class Guide(QFrame):
    def __init__(self, lessons: Lessons) -> None:
        super().__init__()
        self.lessons, self.ctx = lessons, lessons.ctx
        ctx, px = self.ctx, self.ctx.theme.px
        self.setObjectName("side")
        self._lesson, self._title = label("", "note", wrap=True), label("", "lead", wrap=True)
        self.text, self.challenge, self.success = (
            Prose(ctx.theme, name) for name in ("Lesson text", "Challenge", "Success")
        )
        self._task, self._done, content = QFrame(), QFrame(), QWidget()
        for box, heading, role, prose in (
            (self._task, "TRY IT", "task", self.challenge),
            (self._done, "✓ DONE", "success", self.success),
        ):
            box.setObjectName("task")
            box.setProperty("role", role)
            column(label(heading, role), prose, on=box, gap=2, margins=(10, 6, 10, 7))
        column(self._title, self.text, self._task, self._done, None, on=content, gap=px(7), margins=(13, 0))
        self._area = scrolling(content)
        self._back = tool(
            ctx, "left", "Previous step", "The previous step (Page Up).", partial(lessons.turn, -1), 14
        )
        again = tool(
            ctx,
            "reset",
            "Restart the step",
            "Restart the step. Undo brings your work back.",
            lessons.restart,
            14,
        )
        self._next = button(ctx, "Next", "The next step (Page Down).", partial(lessons.turn, 1))
        leave = tool(
            ctx, "close", "Leave the lesson", "Go back to your own work, as you left it.", lessons.leave, 14
        )
        head = row((self._lesson, 1), again, self._back, self._next, leave, gap=1, margins=(13, 0, 6, 0))
        column(head, (self._area, 1), on=self, gap=3, margins=(1, 6, 1, 6))
        self._judging = ctx.query(self._take_verdict, lambda _: None)
        self._step, self._state, self._met = Memo(), Memo(), Memo()
        ctx.watch(self, self._refresh)

    def _refresh(self) -> None:
        visit, session = self.lessons.visit, self.ctx.session
        if visit is None:
            return
        opened = visit.opening
        step = opened.lesson.step[opened.place]
        if self._step.changed(opened):
            self._judging.cancel()
            self._show_step(opened)
        for prose in (self.text, self.challenge, self.success):
            prose.resize_text(15 if self.width() > self.ctx.theme.px(340) else 13)
        self._show_success(visit.success, step)
        if step.goal and self._state.changed(session.document, session.run.progress):
            self._judging.ask(verdict, step, session.recorded())

    def _show_step(self, opened: Opening) -> None:
        steps = opened.lesson.step
        self._lesson.setText(f"{opened.place + 1}/{len(steps)}  {opened.lesson.title}")
        self._title.setText(steps[opened.place].title)
        self.text.put(opened.text)
        self.challenge.put(opened.challenge)
        self._task.setVisible(bool(opened.challenge))
        self._back.setEnabled(opened.place > 0)
        self._area.verticalScrollBar().setValue(0)

    def _show_success(self, success: str | None, step: Step) -> None:
        self.success.put(success or "")
        if self._met.changed(success is not None, step):
            self._done.setVisible(success is not None)
            set_role(self._next, "primary" if success is not None or not step.goal else "")
            if success is not None:
                # Once the layout has made room for it.
                QTimer.singleShot(50, self, lambda: self._area.ensureWidgetVisible(self._done, 0, 0))

    def _take_verdict(self, success: str | None) -> None:
        """A goal stays met, and its numbers follow the screen for as long as it holds."""
        if success is not None and (visit := self.lessons.visit) and visit.success != success:
            visit.success = success
            self.ctx.wake()

    def hasHeightForWidth(self) -> bool:
        # Through wrapped text, Qt would demand the height of all of it, and squeeze the lab's controls.
        return False
