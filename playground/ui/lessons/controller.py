"""Which lesson and step is open. It outlives the page, which a new theme replaces."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from playground.core.errors import InputError
from playground.lessons.library import Lesson, find, shipped
from playground.session.document import Document, substance
from playground.ui.files.menu import Files
from playground.ui.files.workspaces import Workspace
from playground.ui.shell.menus import Menus

if TYPE_CHECKING:
    from playground.lessons.playing import Opening


@dataclass
class Visit:
    """A step that has been opened. It keeps its work for as long as the window is open."""

    opening: "Opening"
    workspace: Workspace
    success: str | None = None

    def is_of(self, lesson: Lesson, index: int) -> bool:
        """A lesson's file may have gained steps since, or had this one rewritten."""
        before, place = self.opening.lesson, self.opening.place
        same = (place, before.title, before.setup) == (index, lesson.title, lesson.setup)
        return same and before.step[place] == lesson.step[place]


class Lessons:
    def __init__(self, menus: Menus, files: Files) -> None:
        self._window, self.ctx, self.dialogs = menus.window, menus.ctx, files.dialogs
        self.lesson: Lesson | None = None
        self.index = 0
        self.draft = {"title": "", "text": "", "challenge": "", "goal": "", "path": ""}
        self._projects, self._workspaces = files.projects, files.projects.workspaces
        self._projects.at_stake.append(self._draft_at_stake)
        self._visits: list[Visit] = []
        self.visit: Visit | None = None
        self._loading = self.ctx.query(self._take_opening, partial(self.ctx.say, error=True))
        menu = menus.menus["Lessons"] = QMenu("&Lessons", self._window.menuBar())
        self._window.menuBar().insertMenu(menus.menus["Help"].menuAction(), menu)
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

    def _draft_at_stake(self) -> tuple[str, str] | None:
        if not any(self.draft[name].strip() for name in self.draft.keys() - {"path"}):
            return None
        detail = "Add this state, in the panel for writing a lesson, puts it into the lesson's file."
        return "Discard the text of the step that you are writing?", detail

    @property
    def success(self) -> str | None:
        """What the step says once its goal is met."""
        return self.visit.success if self.visit else None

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

    def restart(self) -> None:
        if self.lesson:
            self._go_to(self.lesson, self.index, afresh=True)

    def leave(self) -> None:
        self._loading.cancel()
        self._projects.finish_typing()
        worked = self._workspaces.shown is not self._workspaces.own and self._projects.modified
        self.ctx.command(self._workspaces.leave)
        if worked:
            self.ctx.say("The lesson's steps keep your work while this window is open.")

    def keep(self) -> None:
        """Carry the lesson's open sheet into the user's own work, as an edit that can be undone."""
        self._projects.finish_typing()
        kept = self.ctx.session.recorded()
        self.leave()

        def adopted(own: Document) -> Document:
            own = own.seen_as(kept).holding(kept.restarted(kept.sheet.start).sheet)
            return replace(own, kind=kept.kind, lab=kept.lab, approximation=kept.approximation)

        self.ctx.edit("state from the lesson", adopted)

    def follow_session(self) -> None:
        """Leaving, or opening a project, ends the lesson."""
        if self.ctx.session.aside is None and self.lesson is not None:
            self.lesson = self.visit = self.ctx.allowed = None
            self.ctx.pointer.maximised, self.ctx.pointer.tool = "", "point"
        for action in self._actions:
            action.setEnabled(self.lesson is not None)

    def _go_to(self, lesson: Lesson, index: int, afresh: bool = False) -> None:
        # This brings in every lab's mathematics, which the launch can do without.
        from playground.lessons.playing import opening

        if not 0 <= index < len(lesson.step):
            raise InputError(f"The lesson has steps 1 to {len(lesson.step)}.")
        if not self._projects.finish_typing():
            return
        self._loading.cancel()
        if (visit := self._visit_of(lesson, index)) and not afresh:
            self._show_step(visit, visit.opening._replace(lesson=lesson))
        else:
            self._loading.ask(opening, lesson, index)
            self.ctx.wake()

    def _visit_of(self, lesson: Lesson, index: int) -> Visit | None:
        return next((visit for visit in self._visits if visit.is_of(lesson, index)), None)

    def _take_opening(self, opened: "Opening") -> None:
        if visit := self._visit_of(opened.lesson, opened.place):
            if visit is not self.visit:
                return
            # A restart is an edit like any other, so that undo brings the work back.
            self.ctx.command(self.ctx.session.pause)
            self.ctx.edit("restart of the step", lambda _: opened.document)
            visit.success = None
            if visit.workspace.file is None:
                visit.workspace.saved = substance(self.ctx.session.recorded())
        else:
            name = f"{opened.lesson.title}, step {opened.place + 1}"
            visit = Visit(opened, Workspace(substance(opened.document), step=name))
            self._visits.append(visit)
        self._show_step(visit, opened)

    def _show_step(self, visit: Visit, opened: "Opening") -> None:
        self.visit, visit.opening = visit, opened
        self.lesson, self.index = opened.lesson, opened.place
        step = self.lesson.step[self.index]
        self.ctx.allowed = None if step.controls is None else frozenset(step.controls)
        if visit.workspace is not self._workspaces.shown:
            self._workspaces.visit(visit.workspace, opened.document)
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
