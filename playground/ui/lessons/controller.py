"""Which lesson and step is open. It outlives the page, which a new theme replaces."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from playground.data.errors import InputError
from playground.experiment.document import Document
from playground.lessons.format import Lesson, Step
from playground.lessons.library import find, shipped

if TYPE_CHECKING:
    from playground.lessons.playing import Opening
    from playground.ui.window import Window


class Lessons:
    def __init__(self, window: "Window") -> None:
        self._window, self.ctx, self.dialogs = window, window.ctx, window.files.dialogs
        self.lesson: Lesson | None = None
        self.index = 0
        self.opening: Opening | None = None
        # What the step says once its goal is met.
        self.success: str | None = None
        self.draft = {"title": "", "text": "", "challenge": "", "goal": "", "path": ""}
        self._loading = self.ctx.query(self._show_step, partial(self.ctx.say, error=True))
        menus = window.menus
        menu = menus.menus["Lessons"] = QMenu("&Lessons", window.menuBar())
        window.menuBar().insertMenu(menus.menus["Help"].menuAction(), menu)
        menus.add(menu, "lessons", "&Gallery", partial(self.toggle, "gallery"), "Ctrl+L")
        menus.add(menu, "next step", "&Next step", partial(self.turn, 1), "PgDown")
        menus.add(menu, "previous step", "&Previous step", partial(self.turn, -1), "PgUp")
        menus.add(menu, "leave lesson", "&Leave the lesson", self.leave)
        menus.add(menu, "keep step", "Leave, and &keep this state", self.keep)
        menu.addSeparator()
        menus.add(menu, "author", "&Write your own lesson", partial(self.toggle, "author"))
        self._actions = [
            menus.actions[name] for name in ("next step", "previous step", "leave lesson", "keep step")
        ]

    @property
    def step(self) -> Step | None:
        return self.lesson.step[self.index] if self.lesson else None

    def open(self, name: str | Path, step: int = 0) -> None:
        try:
            self._go_to(find(name), step)
        except InputError as error:
            self.ctx.say(str(error), error=True)

    def toggle(self, panel: str) -> None:
        self.ctx.session.pause()
        if panel == "author":
            self.leave()
        self.ctx.point(panel="" if self.ctx.pointer.panel == panel else panel)

    def turn(self, by: int) -> None:
        if self.lesson and 0 <= self.index + by < len(self.lesson.step):
            self._go_to(self.lesson, self.index + by)
        elif self.lesson and by > 0:
            # A clicker goes on through the course.
            course = [each for each in shipped().values() if each.course == self.lesson.course]
            if self.lesson in course[:-1]:
                self._go_to(course[course.index(self.lesson) + 1], 0)
            else:
                self.ctx.point(panel="gallery")

    def leave(self) -> None:
        self._loading.cancel()
        self.ctx.command(self.ctx.session.give_back)

    def keep(self) -> None:
        """Carry the lesson's open sheet into the user's own work, as an edit that can be undone."""
        kept = self.ctx.session.recorded()
        self.leave()

        def adopted(own: Document) -> Document:
            sheet = {kept.kind: kept.restarted(kept.sheet.start).sheet}
            return replace(
                own.seen_as(kept), kind=kept.kind, lab=kept.lab, approximation=kept.approximation, **sheet
            )

        self.ctx.edit("state from the lesson", adopted)

    def follow_session(self) -> None:
        """Leaving, or opening a project, ends the lesson."""
        if self.ctx.session.aside is None and self.lesson is not None:
            self.lesson = self.opening = self.ctx.allowed = None
            self.ctx.pointer.maximised, self.ctx.pointer.tool = "", "point"
        for action in self._actions:
            action.setEnabled(self.lesson is not None)

    def _go_to(self, lesson: Lesson, index: int) -> None:
        # This brings in every lab's mathematics, which the launch can do without.
        from playground.lessons.playing import opening

        if not 0 <= index < len(lesson.step):
            raise InputError(f"The lesson has steps 1 to {len(lesson.step)}.")
        self._loading.cancel()
        self._loading.ask(opening, lesson, index)
        self.ctx.wake()

    def _show_step(self, opened: "Opening") -> None:
        self.lesson, self.index, self.opening = opened.lesson, opened.place, opened
        self.success, step = None, opened.lesson.step[opened.place]
        self.ctx.allowed = None if step.controls is None else frozenset(step.controls)
        self.ctx.session.borrow(opened.document)
        self.ctx.point(
            panel="",
            maximised=step.maximise,
            table_open=False,
            tool=step.tool or ("point" if step.controls is None else "move"),
            selection=self.ctx.pointer.selection[:0],
        )
        self.ctx.say("")
        self.ctx.rebind()
        self._window.setFocus()
