"""The panel that gives a lesson's step: its words, its task, help with that, and the lesson's ending."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from playground.session.queries import Memo
from playground.ui.lessons.controller import Lessons
from playground.ui.lessons.prose import Prose
from playground.ui.lessons.study import Study, Visit
from playground.ui.lessons.task import Asking, Box, Gauges
from playground.ui.lessons.ticks import TickBar
from playground.ui.widgets.basics import button, column, label, plain, row, scrolling, set_role, tool

# Sizes of type: the largest in which the whole step fits is taken.
_SIZES, _PRESENTING = (15, 14, 13), (18, 17, 16, 15, 14, 13)


class Guide(QFrame):
    def __init__(self, lessons: Lessons, trigger: Callable[[str], object]) -> None:
        super().__init__()
        self.lessons, self.ctx = lessons, lessons.ctx
        ctx, px = self.ctx, self.ctx.theme.px
        self.setObjectName("side")
        self._lesson, self._title = label("", "note", wrap=True), label("", "lead", wrap=True)
        self.text = Prose(ctx.theme, "Lesson text", marks=True)
        self.challenge, self.hint, self.success = (
            Prose(ctx.theme, n) for n in ("Challenge", "Hint", "Success")
        )
        self.gauges, self._breach = Gauges(ctx.theme), label("", "error", wrap=True)
        self.asking = Asking(
            ctx, lambda text: lessons.tutor.answer(text), lambda text: lessons.tutor.note(text)
        )
        self._task = Box("TRY IT", "task", self.challenge, self.gauges, self._breach)
        self._hint, self.done = Box("HINT", "task", self.hint), Box("", "success", self.success)
        self._help = button(ctx, "Hint", "", self._give_help, role="quiet")
        again = "Back to the beginning of this step. Undo brings your work back."
        self._again = button(ctx, "Restart the step", again, lessons.restart, role="quiet")
        self._onward = button(ctx, "Go on", "", partial(lessons.turn, 1), role="primary")
        saving = "Write one file with your answers and the state of each step."
        self._save = button(ctx, "Save my work…", saving, partial(trigger, "save"))
        self._content = QWidget()
        parts = self._title, self.text, self._task, self.asking, self._hint, self.done
        column(*parts, None, on=self._content, gap=px(6), margins=(13, 0))
        # Below what scrolls, so that the ways on are always in sight.
        foot = column(
            row(self._help, None, self._again, gap=0), self._onward, self._save, gap=4, margins=(10, 0)
        )
        self._area = scrolling(self._content)
        back = "The previous step (Page Up)."
        self._back = tool(ctx, "left", "Previous step", back, partial(lessons.turn, -1), 14)
        self._next = button(ctx, "Next", "The next step (Page Down).", partial(lessons.turn, 1))
        leave = tool(
            ctx, "close", "Leave the lesson", "Go back to your own work, as you left it.", lessons.leave, 14
        )
        self.ticks = TickBar(ctx.theme, lessons.go_to)
        head = row((self._lesson, 1), self._back, self._next, leave, gap=1, margins=(13, 0, 6, 0))
        column(
            head,
            row(self.ticks, margins=(13, 0, 10, 0)),
            (self._area, 1),
            foot,
            on=self,
            gap=2,
            margins=(1, 6),
        )
        self._step, self._state, self._answer, self._stage = Memo(), Memo(), Memo(), Memo()
        # The step whose met challenge has made room for what follows it.
        self._crowded: Visit | None = None
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit)
        ctx.watch(self, self._refresh)

    def _refresh(self) -> None:
        study, visit, ended = self.lessons.study, self.lessons.visit, self.lessons.ended
        if study is None or visit is None:
            return
        now, attempt = visit.standing, visit.attempt
        self.gauges.put(now.gauges if now else ())
        if self._step.changed(visit, ended):
            self._area.verticalScrollBar().setValue(0)
        if self._answer.changed(visit, attempt.answer) and attempt.answer != self.asking.entry.text():
            self.asking.entry.setPlainText(attempt.answer)
        said = visit.hinted, visit.objection, visit.shown, attempt.answer, bool(attempt.answered)
        if self._state.changed(visit, ended, now and now[3:], said):
            done = study.done()
            self.ticks.put(
                [step.title for step in study.lesson.step], done, -1 if ended else self.lessons.index
            )
            self._back.setEnabled(ended or self.lessons.index > 0 or bool(self.lessons.neighbour(-1)))
            self._show_ending(study, done) if ended else self._show_step(study, visit)
            for each in (self._onward, self._save):
                each.setVisible(ended and study in self.lessons.studies)
            # Only when a box comes or goes, so that the type keeps its size while numbers change.
            boxes = [each.isHidden() for each in (self.asking, self._hint, self.done)]
            if self._stage.changed(visit, ended, boxes, visit.objection):
                self._fitting.start()

    def _show_step(self, study: Study, visit: Visit) -> None:
        opened, step, now, attempt = visit.opening, visit.opening.step, visit.standing, visit.attempt
        success, asked = self.lessons.success, now.asked if now else ()
        finished = success is not None
        self._lesson.setText(f"{opened.place + 1}/{len(study.lesson.step)}  {study.lesson.title}")
        self._title.setText(step.title)
        self.text.put(opened.text)
        self.challenge.put(opened.challenge)
        self._task.setVisible(
            bool(opened.challenge and visit is not self._crowded) or bool(step.goal and not attempt.met)
        )
        self._task.heading.setText("✓ TRY IT" if step.goal and asked else "TRY IT")
        self._breach.setText(
            f"{now.breach}: not as the step gave them. Restart it." if now and now.breach else ""
        )
        self._breach.setVisible(bool(self._breach.text()))
        self.asking.setVisible(bool(asked))
        if step.ask and asked:
            self.asking.pose(step.ask, asked)
            self.asking.put(attempt.answer, visit.objection, bool(attempt.answered))
        self.hint.put(visit.hinted)
        self._hint.setVisible(bool(visit.hinted) and visit.hinted == visit.hint and not finished)
        shown = f"\n\nWhat changed: {visit.shown}." if visit.shown else ""
        self.success.put((success or "") + shown)
        self.done.setVisible(finished and step.has_task)
        when = f" AT EPOCH {now.epoch:,}" if now and now.epoch else ""
        self.done.heading.setText(("✓ SHOWN" if attempt.shown else "✓ DONE") + when)
        solution = "Show me" * (visit.can_be_shown and study.lesson.reveals)
        offer = "" if finished else "Hint" if visit.hint != visit.hinted else solution
        self._help.setText(offer)
        self._help.setAccessibleName(offer)
        self._help.setVisible(bool(offer))
        self._again.show()
        set_role(self._next, "primary" if finished or not step.has_task else "")

    def _give_help(self) -> None:
        if visit := self.lessons.visit:
            if visit.hint != visit.hinted:
                visit.hinted = visit.hint
            else:
                self.lessons.tutor.show()
            self.ctx.wake()

    def _show_ending(self, study: Study, done: list[bool]) -> None:
        lesson, after = study.lesson, self.lessons.neighbour(1)
        self._lesson.setText(lesson.title)
        self._title.setText("What you have seen" if lesson.ending else "The end of the lesson")
        self.text.put(lesson.ending)
        left = ", ".join(f"step {place}" for place, ticked in enumerate(done, 1) if not ticked)
        self.done.heading.setText(f"{'' if left else '✓ '}{sum(done)} OF {len(done)} STEPS DONE")
        self.success.put(f"Still open: {left}. A click on the bar above goes back to one." if left else "")
        self.done.show()
        self._onward.setText(plain(f"Next: {after.title}") if after else "All lessons")
        for each in (self._task, self.asking, self._hint, self._help, self._again):
            each.hide()
        set_role(self._next, "")

    def _fits(self, size: int) -> bool:
        for prose in (self.text, self.challenge, self.hint, self.success, *self.asking.proses):
            prose.resize_text(size)
        self._title.setStyleSheet(f"font-size: {self.ctx.theme.px(size + 3)}px")
        # Qt would tell the boxes of their new heights only in later turns of the event loop.
        for each in self._content.findChildren(QWidget):
            each.updateGeometry()
        room = self._area.viewport().size()
        return self._content.heightForWidth(room.width()) <= room.height()

    def _fit(self) -> None:
        visit, roomy = self.lessons.visit, self.width() > self.ctx.theme.px(340)
        sizes = _PRESENTING if self.ctx.presenting else _SIZES[0 if roomy else -1 :]
        met = visit and visit.opening.step.goal and visit.attempt.met
        # What is done already gives way first: in a hall, before the type shrinks at all.
        if met and not self._fits(sizes[0 if self.ctx.presenting else -1]):
            self._crowded = visit
            self._task.hide()
        if any(map(self._fits, sizes)):
            return
        newest = [each for each in (self.asking, self._hint, self.done) if not each.isHidden()]
        if newest and visit and (visit.opening.step.goal or newest[-1] is not self.asking or visit.objection):
            # Once the layout has made room for it.
            QTimer.singleShot(50, self, lambda: self._area.ensureWidgetVisible(newest[-1], 0, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fitting.start()

    def hasHeightForWidth(self) -> bool:
        # Through wrapped text, Qt would demand the height of all of it, and squeeze the lab's controls.
        return False
