"""Which lesson and step is open. It outlives the page, which a new theme replaces.

Lessons bring in every lab's mathematics, which the launch can do without, so they are imported on first use.
"""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from playground.core.errors import InputError
from playground.lessons.library import Lesson, find, shipped
from playground.lessons.locks import LOCKS, broken
from playground.session.document import Document, substance
from playground.ui.files.dialogs import Button
from playground.ui.files.drafts import data_folder
from playground.ui.files.menu import Files
from playground.ui.files.workspaces import Binder, Workspace
from playground.ui.shell.menus import Menus

if TYPE_CHECKING:
    from playground.files.replacing import ProjectFile
    from playground.lessons.answers import Answers
    from playground.lessons.playing import Opening
    from playground.lessons.progress import Ticks
    from playground.ui.lessons.study import Study, Visit
    from playground.ui.lessons.tutor import Tutor


class Lessons:
    def __init__(self, menus: Menus, files: Files, settings: QSettings | None) -> None:
        self._window, self.ctx, self._files, self._settings = menus.window, menus.ctx, files, settings
        self._projects, self._workspaces = files.projects, files.projects.workspaces
        self.studies: list[Study] = []
        self.study: Study | None = None
        self.visit: Visit | None = None
        # Whether the lesson's ending stands in the place of its last step's words.
        self.ended = False
        self._tutor: Tutor | None = None
        self._complain = partial(self.ctx.say, error=True)
        self._loading = self.ctx.query(self._take_opening, self._complain)
        menu = menus.menus["Lessons"] = QMenu("&Lessons", self._window.menuBar())
        self._window.menuBar().insertMenu(menus.menus["Help"].menuAction(), menu)
        menus.add(menu, "lessons", "&Gallery", partial(self.toggle, "gallery"), "Ctrl+L")
        self._actions = [
            menus.add(menu, "start over", "&Start the lesson over…", self._ask_to_start_over),
            menus.add(menu, "leave lesson", "&Leave the lesson", self.leave),
            menus.add(menu, "keep step", "Leave, and &keep this state", self.keep),
        ]

    @property
    def lesson(self) -> Lesson | None:
        return self.study.lesson if self.study else None

    @property
    def index(self) -> int:
        return self.visit.opening.place if self.visit else 0

    @property
    def mode(self) -> str:
        """The way of looking inside that the step opens with, and so needs."""
        return self.visit.opening.document.view.mode if self.visit else ""

    @property
    def success(self) -> str | None:
        """What the step says once its task is done."""
        return self.visit.standing.success if self.visit and self.visit.standing else None

    @property
    def latest(self) -> str:
        """The name of the shipped lesson that was open last, on any day."""
        return str(self._settings.value("lesson", "")) if self._settings else ""

    @cached_property
    def ticks(self) -> "Ticks":
        from playground.lessons.progress import Ticks

        later = partial(self._projects.jobs.start, done=lambda _: None, refused=self._complain)
        return Ticks(data_folder() / "lessons" if self._settings else None, later)

    @property
    def tutor(self) -> "Tutor":
        from playground.ui.lessons.tutor import Tutor

        self._tutor = self._tutor or Tutor(self.ctx, self._judged)
        return self._tutor

    def attach(self) -> None:
        """To a new page, which has cleared all that watched and waited."""
        self._tutor = None
        self._loading.cancel()
        self.ctx.watch(self._window, lambda: self.tutor.refresh() if self.visit else None)

    def open(self, name: str | Path, step: int | None = None) -> None:
        """A lesson, or a student's saved work on one. With no step, work opens where it stopped."""
        from playground.lessons.answers import SUFFIX
        from playground.ui.lessons.study import read

        if Path(name).suffix.lower() == SUFFIX:
            taken = partial(self._take_answers, step)
            self._projects.jobs.start(partial(read, Path(name)), taken, self._complain)
            return
        try:
            self.play(find(name), step or 0)
        except InputError as error:
            self._complain(str(error))

    def resume(self, name: str) -> None:
        """At the first step that is not done. A lecture begins at the beginning."""
        done = self.ticks.of(shipped()[name])
        self.open(name, 0 if all(done) or self.ctx.presenting else done.index(False))

    def play(self, lesson: Lesson, index: int, afresh: bool = False, author: Binder | None = None) -> None:
        """For its `author` it is a try-out, which keeps no progress."""
        from playground.ui.lessons.study import Study

        if not 0 <= index < len(lesson.step):
            raise InputError(f"The lesson has steps 1 to {len(lesson.step)}.")
        study = None if author or afresh else next((s for s in self.studies if s.is_of(lesson)), None)
        if study is None:
            study = Study(self.ctx, self._files, lesson, None if author else self.ticks)
            study.author = author
            self.studies[:0] = [] if author else [study]
        study.lesson = lesson
        self._go_to(study, index)

    def go_to(self, index: int) -> None:
        if self.study:
            self._go_to(self.study, index)

    def toggle(self, panel: str) -> None:
        self.ctx.session.pause()
        self.ctx.point(panel="" if self.ctx.pointer.panel == panel else panel)

    def neighbour(self, by: int) -> Lesson | None:
        """The lesson before or after this one in its course."""
        course = [each for each in shipped().values() if self.lesson and each.course == self.lesson.course]
        if self.lesson not in course or self.study not in self.studies:
            return None
        place = course.index(self.lesson) + by
        return course[place] if 0 <= place < len(course) else None

    def turn(self, by: int) -> None:
        if (lesson := self.lesson) is None:
            return
        if self.ctx.pointer.panel == "gallery":
            self.ctx.point(panel="gallery" * (by > 0))
        elif self.ended and by < 0:
            self.ended = False
        elif not self.ended and 0 <= self.index + by < len(lesson.step):
            self.go_to(self.index + by)
        elif not self.ended and by > 0:
            self.ctx.command(self.ctx.session.pause)
            self.ended = True
        elif other := self.neighbour(by):
            self.play(other, 0 if by > 0 else len(other.step) - 1)
        elif by > 0 and self.study in self.studies:
            self.ctx.point(panel="gallery")
        self.ctx.wake()

    def restart(self) -> None:
        """An edit like any other, so that undo brings the work back."""
        from playground.lessons.answers import Attempt
        from playground.lessons.playing import taken_up

        if (visit := self.visit) and self._projects.finish_typing():
            self.ctx.command(self.ctx.session.pause)
            self.ctx.edit("restart of the step", taken_up, visit.opening.document)
            ask, old = visit.opening.step.ask, visit.attempt
            # Undo cannot bring an answer back, and a sentence is too much to lose.
            sentence = old.answer if ask and not (ask.number or ask.choice) else ""
            visit.attempt, visit.standing = Attempt(answer=sentence, shown=old.shown, misses=old.misses), None
            visit.objection = visit.shown = visit.hinted = ""
            visit.clicked = frozenset()
            if self.study and self.study.file is None and not sentence:
                visit.workspace.saved = substance(self.ctx.session.recorded())
            self.set_stage()

    def leave(self) -> None:
        self._loading.cancel()
        if self.visit is None:
            return
        self._projects.finish_typing()
        worked = self._projects.modified
        self.ctx.command(self._workspaces.leave)
        self.follow_session()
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
        """Leaving, or opening other work, ends the lesson."""
        if self.visit and self._workspaces.shown is not self.visit.workspace:
            self.study = self.visit = None
            self.ctx.improvising = False
            self.set_stage()
        for action in self._actions:
            action.setEnabled(self.visit is not None)

    def set_stage(self) -> None:
        """The controls, locks and panels of the step, or all of them if there is none or it is set aside."""
        ctx, step = self.ctx, self.visit.opening.step if self.visit and not self.ctx.improvising else None
        ctx.allowed = None if step is None or step.controls is None else frozenset(step.controls)
        ctx.locked = frozenset(name for lock in (step.locks if step else ()) for name in LOCKS[lock].controls)
        ctx.refusal = self._refusal
        ctx.point(
            maximised=step.maximise if step else "",
            staged=step.panels if step else (),
            tool=(step.tool if step else "") or ("point" if ctx.allowed is None else "move"),
        )
        ctx.rebind()

    def _judged(self) -> "tuple[Study, Visit] | None":
        on_show = self.visit and self._workspaces.shown is self.visit.workspace and not self.ctx.improvising
        return (self.study, self.visit) if on_show and self.study and self.visit else None

    def _refusal(self, document: Document) -> str:
        if (found := self._judged()) is None:
            return ""
        locks, start = found[1].opening.step.locks, found[1].opening.document
        # What is broken already, as after an improvisation, may be mended.
        lock = broken(locks, start, document) and broken(locks, self.ctx.document, document)
        return lock and f"{lock}: locked in this step. Lessons > Leave, and keep this state frees everything."

    def _ask_to_start_over(self) -> None:
        def start_over() -> None:
            if study := self.study:
                self._forget(study)
                if study.ticks:
                    study.ticks.forget(study.lesson)
                self.play(study.lesson, 0, afresh=True, author=study.author)

        detail = "Its ticks and any unsaved work in its steps are discarded."
        self._files.dialogs.ask("Start the lesson over?", detail, {Button.Yes: ("&Start over", start_over)})

    def _forget(self, study: "Study") -> None:
        self.studies = [each for each in self.studies if each is not study]
        for visit in study.visits.values():
            self._workspaces.forget(visit.workspace)

    def _take_answers(self, step: int | None, found: "tuple[Answers, ProjectFile]") -> None:
        from playground.ui.lessons.study import Study

        (lesson, attempts, place), file = found
        unsaved = [workspace.binder for workspace in self._workspaces.unsaved()]
        for old in self.studies:
            # Whoever marks opens one file after another, and each has all of its work on disk.
            if old.file and (old.file.is_at(file.path) or not old.ticks) and old not in unsaved:
                self._forget(old)
        study = Study(self.ctx, self._files, lesson, None)
        study.file, study.stored = file, dict(enumerate(attempts))
        self.studies.insert(0, study)
        self._projects.note_recent(file.path)
        self._go_to(study, place if step is None else min(step, len(attempts) - 1))

    def _go_to(self, study: "Study", index: int) -> None:
        if not self._projects.finish_typing():
            return
        self._loading.cancel()
        if index in study.visits:
            self._show_step(study, study.visits[index])
        else:
            self._loading.ask(_opened, study, study.lesson, index)
            self.ctx.wake()

    def _take_opening(self, found: "tuple[Study, Opening]") -> None:
        from playground.lessons.answers import Attempt
        from playground.ui.lessons.study import Visit

        study, opened = found
        attempt, kept = study.stored.pop(opened.place, Attempt()), study in self.studies
        start = attempt.state or opened.document
        name = f"{opened.lesson.title}, step {opened.place + 1}"
        workspace = Workspace(substance(start), step=name, binder=study.author or study, passing=not kept)
        workspace.safe = "The ticks of the steps that you finished are kept." * bool(study.ticks)
        visit = Visit(opened, workspace, attempt._replace(state=None))
        study.visits |= {opened.place: visit} if kept else {}
        self._show_step(study, visit, start)

    def _show_step(self, study: "Study", visit: "Visit", start: Document | None = None) -> None:
        self.study, self.visit, self.ended, self.ctx.improvising = study, visit, False, False
        study.place = visit.opening.place
        if visit.workspace is not self._workspaces.shown:
            self._workspaces.visit(visit.workspace, start or visit.opening.document)
        name = next((name for name, each in shipped().items() if each is study.lesson), None)
        if name and self._settings is not None:
            self._settings.setValue("lesson", name)
        self.ctx.point(panel="", table_open=False, selection=self.ctx.pointer.selection[:0], wiped=())
        self.set_stage()
        self.ctx.say("")
        self._window.setFocus()


def _opened(study: "Study", lesson: Lesson, index: int) -> "tuple[Study, Opening]":
    from playground.lessons.playing import opening

    return study, opening(lesson, index)
