"""The panel that gives a lesson's step, and notices when its goal is met."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from playground.experiment.queries import Memo
from playground.lessons.playing import verdict
from playground.ui.lessons.controller import Lessons
from playground.ui.lessons.prose import Prose
from playground.ui.widgets.basics import Readout, button, column, label, row, scrolling, set_role, tool


class Guide(QFrame):
    """Beside the lab or, where there is no room for that, `across` the top."""

    def __init__(self, lessons: Lessons, across: bool) -> None:
        super().__init__()
        self.lessons, self.ctx = lessons, lessons.ctx
        ctx, px = self.ctx, self.ctx.theme.px
        self.setObjectName("side")
        self._course, self._title = Readout("note"), label("", "lead", wrap=True)
        self.text, self.challenge = Prose(ctx.theme, "Lesson text"), Prose(ctx.theme, "Challenge")
        self._verdict = label("", "heading")
        self._task = QFrame()
        self._task.setObjectName("task")
        column(self._verdict, self.challenge, on=self._task, gap=4, margins=(10, 8, 10, 9))
        self._back = tool(
            ctx, "left", "Previous step", "The previous step (Page Up).", partial(lessons.turn, -1)
        )
        self._next = button(ctx, "Next", "The next step (Page Down).", partial(lessons.turn, 1))
        self._count = label("", "muted")
        leave = tool(
            ctx, "close", "Leave the lesson", "Go back to your own work, as you left it.", lessons.leave, 14
        )
        content = QWidget()
        if across:
            row(
                (column(self.text, None), 3),
                (column(self._task, None), 2),
                on=content,
                gap=14,
                margins=(12, 0),
            )
            self._title.setWordWrap(False)
            self._title.setMinimumWidth(1)
            head = row((self._title, 1), self._back, self._count, self._next, leave, margins=(12, 0, 6, 0))
            column(head, (scrolling(content), 1), on=self, gap=2, margins=(1, 5, 1, 5))
            self.setFixedHeight(px(168))
            self._course.setParent(self)
            self._course.hide()
        else:
            column(self._title, self.text, self._task, None, on=content, gap=px(10), margins=(13, 0))
            head = row((self._course, 1), leave, margins=(13, 0, 6, 0))
            foot = row(self._back, self._count, None, self._next, margins=(6, 4, 10, 4))
            column(head, (scrolling(content), 1), foot, on=self, gap=0, margins=(1, 6, 1, 4))
        self._judging = ctx.query(self._take_verdict, lambda _: None)
        self._step, self._state = Memo(), Memo()
        ctx.watch(self, self._refresh)

    def _refresh(self) -> None:
        lessons, session = self.lessons, self.ctx.session
        step, opened = lessons.step, lessons.opening
        if step is None or opened is None:
            return
        if self._step.changed(id(opened), lessons.success):
            self._judging.cancel()
            steps, done = len(opened.lesson.step), lessons.success is not None
            self._course.put(opened.lesson.title)
            self._title.setText(step.title)
            self.text.put(opened.text)
            self.challenge.put(lessons.success or opened.challenge)
            self._verdict.setText("✓ DONE" if done else "TRY IT")
            set_role(self._verdict, "success" if done else "task")
            self._task.setVisible(bool(opened.challenge))
            set_role(self._task, "success" if done else "")
            self._count.setText(f"{opened.place + 1} of {steps}")
            self._back.setEnabled(opened.place > 0)
            self._next.setText("Next" if opened.place + 1 < steps else "More lessons")
            set_role(self._next, "primary" if done or not step.goal else "")
        if step.goal and lessons.success is None and self._state.changed(session.document, session.progress):
            self._judging.ask(verdict, step, session.recorded())

    def _take_verdict(self, success: str | None) -> None:
        if success is not None and self.lessons.success is None:
            self.lessons.success = success
            self.ctx.wake()
