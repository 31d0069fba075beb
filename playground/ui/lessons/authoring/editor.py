"""The lesson that is being written, and which of its steps has the playground. It outlives the page."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from playground.core.errors import InputError
from playground.lessons.authoring import review, saving
from playground.lessons.authoring.draft import Draft, Slot
from playground.lessons.library import Lesson, read
from playground.lessons.measures.state import State
from playground.session.budget import Shelf, Work
from playground.session.document import Document, substance
from playground.session.edits import first_document
from playground.ui.files.dialogs import Answers, Button, file_name
from playground.ui.files.menu import Files
from playground.ui.files.workspaces import Workspace
from playground.ui.lessons.authoring.background import Faults, Spare
from playground.ui.lessons.authoring.history import History
from playground.ui.lessons.controller import Lessons
from playground.ui.shell.menus import Menus

Recording = Literal["", "solution", "wrong route"]


class Take(NamedTuple):
    """What the playground holds: the start of a step, or a recording that began there."""

    key: int
    recording: Recording = ""


def _look(document: Document) -> tuple[object, ...]:
    """All of a start that students would notice."""
    seen = document.lab, document.kind, document.sheet.frame, document.view, document.explore, document.walk
    return substance(document), *seen


class Editor:
    def __init__(self, menus: Menus, files: Files, lessons: Lessons) -> None:
        self.ctx, self.lessons, self.dialogs = menus.ctx, lessons, files.dialogs
        self._session, self._projects = menus.ctx.session, files.projects
        self._workspaces = files.projects.workspaces
        self._workspace = Workspace(
            None,
            step="One step's playground (its lesson is under Lessons > Write your own lesson > Open)",
            binder=self,
        )
        self._complain = partial(self.ctx.say, error=True)
        self.history = History(menus, self._travel)
        self.faults = Faults(self.ctx, files.exporting.jobs)
        self.spare = Spare(self.ctx, self._projects.jobs) if self._projects.autosave else None
        self.tab, self.objection = "Text", ""
        # It counts the changes that the fields on screen did not make themselves.
        self.revision = 0
        # Where the recording began.
        self.origin = self._session.document
        self._rehearsed: Lesson | None = None
        self.previewing = False
        # The user's own work and maximised panel, as they were when writing began.
        self._own, self._maximised = self._workspaces.own, ""
        self._projects.at_stake.append(self._at_stake)
        self._begin(self._new_draft())

    def _new_draft(self) -> Draft:
        self._blank = Draft.new(self.own_sheet())
        return self._blank

    def _begin(self, draft: Draft, path: Path | None = None, known: Lesson | None = None) -> None:
        self.draft = draft
        self._saved: Draft | None = draft
        # The lesson's file, and what that held when it was last read or written here.
        self.path, self._known = path, known
        self.key, self.ending = draft.slots[0].key, False
        self._take: Take | None = None
        self._look: tuple[object, ...] = ()
        # The takes that are off the playground, each with its own undo.
        self._works: Shelf[Take] = Shelf()
        self.history.clear()

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.draft.title

    @property
    def is_open(self) -> bool:
        return self._workspaces.shown is self._workspace

    @property
    def modified(self) -> bool:
        return self.draft != self._saved

    @property
    def slot(self) -> Slot:
        return self.draft.slot(self.key)

    @property
    def recording(self) -> Recording:
        return self._take.recording if self._take else ""

    def own_sheet(self) -> Document:
        """The user's other sheets are none of the students' business."""
        own = self._session.own_work()
        return replace(own, sheets={**first_document().sheets, own.kind: own.sheet})

    def captured(self) -> Draft:
        """The draft, with any change that the playground has made to a start."""
        if self._take and not self.recording:
            now = self._workspaces.documents()[self._workspace]
            if (look := _look(now)) != self._look:
                self.draft, self._look = self.draft.started(self._take.key, now, self._look[0]), look
        return self.draft

    def follow(self) -> None:
        """Keep up with the playground, and with whatever else takes the window."""
        ctx, rehearsing = self.ctx, self._rehearsed is not None and self.lessons.lesson is self._rehearsed
        self.captured()
        if self.previewing and not rehearsing:
            self._rehearsed = None
            if self._workspaces.shown is self._own and not ctx.pointer.panel:
                self.open()
        self.previewing = rehearsing
        if self.is_open and ctx.pointer.panel != "author":
            self.close()
        elif not self.is_open and ctx.pointer.panel == "author":
            ctx.point(panel="")
        if (now := self._workspaces.documents().get(self._workspace)) is not None:
            self._workspace.saved = None if self.modified else substance(now)
        if self.spare:
            self.spare.follow(self.draft if self.modified else None)
        self.history.follow(self._take if self.is_open else None)

    def open(self) -> None:
        if self._workspaces.shown is self._workspaces.own:
            self._own, self._maximised = self._workspaces.own, self.ctx.pointer.maximised
            if self.captured() is self._blank and not self.path:
                # Nothing has been written, and the user's own work may have moved on.
                self._begin(self._new_draft())
        if not self.is_open:
            self._workspaces.visit(self._workspace, self._session.recorded())
            self.lessons.follow_session()
        self.ctx.point(panel="author")
        waiting = self.spare and not self.modified and self.spare.left_behind()
        self.ctx.say("There is an unsaved lesson from before, under Open." if waiting else "")
        self._show(self._take if self._take and self._take.key == self.key else Take(self.key))

    def close(self) -> None:
        self._projects.finish_typing()
        self._workspaces.leave()
        self._point(panel=self.ctx.pointer.panel.replace("author", ""), maximised=self._maximised)
        waits = "Your lesson is not saved yet. It waits under Lessons > Write your own lesson."
        self.ctx.say(waits * self.modified)

    def change(self, label: str, edit: Callable[[Draft], Draft], gesture: Hashable = None) -> bool:
        """One step to undo. Only typing gives a `gesture`, and its field shows the change already."""
        try:
            draft = edit(self.captured())
        except InputError as error:
            self._complain(str(error))
            return False
        if draft != self.draft:
            self.history.note(label, self.draft, self.key, gesture and (self.key, gesture))
            self.draft, self.objection = draft, ""
            self._forget_lost_steps()
            self.revision += gesture is None
            self.ctx.say("")
            self.follow()
        return True

    def edit(self, label: str, gesture: Hashable = None, **changes: Any) -> None:
        """Fields of the open step."""
        self.change(label, lambda draft: draft.edited(self.key, **changes), gesture)

    def go_to(self, key: int, ending: bool = False) -> None:
        if self._projects.finish_typing():
            self.key, self.ending = key, ending
            self._show(Take(key))

    def add(self) -> None:
        if not self._projects.finish_typing():
            return
        start = self._session.recorded()
        if self.change("new step", lambda draft: draft.added(self.key, start)):
            self.tab = "Text"
            self.go_to(self.draft.slots[self.draft.place(self.key) + 1].key)
            self.ctx.say("The new step starts from the playground as it stands. Change it as you like.")

    def move(self, place: int, gesture: Hashable = None) -> None:
        self.change("moving of the step", lambda draft: draft.moved(self.key, place), gesture)

    def delete(self) -> None:
        # Else the step would go, and the editor could not leave it.
        if not self._projects.finish_typing():
            return
        place = self.draft.place(self.key)
        self.change("deleting of the step", lambda draft: draft.without(self.key))
        self.go_to(self.draft.slots[min(place, len(self.draft.slots) - 1)].key)
        self.ctx.say(f"Step {place + 1} is deleted. Undo (Ctrl+Z) brings it back.")

    def record(self, what: Recording) -> None:
        if self._projects.finish_typing() and self._take == Take(self.key):
            self.captured()
            take, self.origin = Take(self.key, what), self._session.recorded()
            self._works[take] = Work(self.origin, [], [])
            self._show(take)

    def keep_recording(self) -> None:
        if not self._projects.finish_typing():
            return
        self._session.pause()
        self._session.run.poll(wait=True)
        draft, take, key, end = self.draft, self._take, self.key, self._session.recorded()
        origin = self.origin

        def judge() -> dict[str, Any] | None:
            if take and take.recording == "wrong route":
                return review.wrong_route(draft, key, end)
            if reason := review.shortfall(draft.slot(key).step, origin, State(end)):
                raise InputError(reason)
            return review.fitting_route(origin, end)

        def kept(route: dict[str, Any] | None) -> None:
            if self._take is take and self.is_open:
                if take and take.recording == "wrong route":
                    self.edit("wrong route", wrong=(*self.slot.step.wrong, route))
                else:
                    self.change("recording", lambda draft: draft.solved(key, origin, end, route))
                self._show(Take(key))
                self.ctx.say("Recorded. The playground is back at the start of the step.")

        def refused(reason: str) -> None:
            self.objection = reason if self._take is take else ""
            self.ctx.wake()

        self._projects.jobs.start(judge, kept, refused)

    def preview(self) -> None:
        def play(lesson: Lesson) -> None:
            if self.is_open and place < len(lesson.step):
                self._rehearsed = lesson
                self.lessons.play(lesson, place, author=self)

        if self._projects.finish_typing():
            place = len(self.draft.slots) - 1 if self.ending else self.draft.place(self.key)
            self._projects.jobs.start(self.captured().lesson, play, self._complain)

    def new(self) -> None:
        self._replace(self._new_draft())

    def copy(self, lesson: Lesson) -> None:
        self._replace(Draft.copy_of(lesson))

    def load(self, path: Path, unsaved: bool = False) -> None:
        """A lesson's own file, or the spare copy of an `unsaved` one."""

        def found(lesson: Lesson) -> None:
            saved = self._saved
            # Saving at the prompt may rewrite the very file that was read.
            self._confirm(lambda: take_up(lesson) if self._saved is saved else self.load(path, unsaved))

        def take_up(lesson: Lesson) -> None:
            self._begin(Draft.of(lesson), path.absolute(), lesson)
            if unsaved and self.spare:
                self.path = self._known = self._saved = None
                self.spare.adopt(path, self.draft)
            self.open()

        self._projects.jobs.start(partial(read, path), found, self._complain)

    def save(self, then: Callable[[], object] = lambda: None, choose: bool = False) -> None:
        if self.path and not choose:
            self._write(self.path, then)
        else:
            name = self.path.with_suffix("") if self.path else file_name(self.draft.title)
            write = partial(self._write, then=then)
            self.dialogs.ask_to_save("Save the lesson", name, {saving.SUFFIX: "Lesson"}, write)

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        self._session.poll()
        draft, known, works = self.captured(), self._known, self._works

        def write() -> tuple[Lesson, Path | None]:
            lesson = draft.lesson()
            return lesson, saving.save(lesson, path, known)

        def written(result: tuple[Lesson, Path | None]) -> None:
            # Another lesson may have been begun while a large one was being written.
            if works is self._works:
                self.path, self._saved, self._known = path, draft, result[0]
            kept = (
                f" The file as it was, with any comments, is kept as {result[1].name}." if result[1] else ""
            )
            faulty = [number for number, key in enumerate(draft.keys, 1) if self.faults.of(key)]
            then_what = (
                f" Step {faulty[0]} has a fault to mend." if faulty else " Students open it with File > Open."
            )
            self.ctx.say(f"Saved {path.name}.{kept or then_what}")
            self._projects.note_recent(path)
            self.follow()
            then()

        self._projects.jobs.start(write, written, self._projects.not_saved)

    def _replace(self, draft: Draft) -> None:
        def go_on() -> None:
            self._begin(draft)
            self.open()

        self._confirm(go_on)

    def _confirm(self, go_on: Callable[[], object]) -> None:
        if self.captured() == self._saved:
            go_on()
            return
        answers: Answers = {
            Button.Save: ("&Save", partial(self.save, go_on)),
            Button.Discard: ("&Discard", go_on),
        }
        detail = "If you discard them, they cannot be brought back."
        self.dialogs.ask(f"Save the changes to {self.name}?", detail, answers)

    def _at_stake(self) -> tuple[str, str] | None:
        """Asked on quitting, when the lesson itself has been saved or let go already."""
        if self.spare:
            self.spare.remove()
        question = f"Discard the {self.recording} that you are recording?"
        return (question, "It joins the lesson when you press Keep.") if self.recording else None

    def _forget_lost_steps(self) -> None:
        """The work on a deleted step is kept for as long as undo can bring the step back."""
        keys = {*self.draft.keys, *self.history.keys()}
        for take in [take for take in self._works if take.key not in keys]:
            del self._works[take]
            self.history.forget(take)

    def _travel(self, back: bool) -> None:
        draft, key = self.history.travel(back, self.captured(), self.key)
        ending = self.ending and draft.slots == self.draft.slots
        self.draft = draft.with_starts(self.draft.starts)
        self.key, self.ending = key, ending
        self._show(self._take if self._take and self._take.key == key else Take(key))
        self.ctx.say("")

    def _show(self, take: Take) -> None:
        self.revision, self.objection = self.revision + 1, ""
        draft = self.captured()
        if take in self._works or take == self._take:
            self._put(take, None)
        elif take.key in draft.starts:
            self._put(take, draft.start(take.key))
        else:

            def opened(start: Document, reason: str = "") -> None:
                if self.is_open and take.key == self.key:
                    self._put(take, start)
                    self.ctx.say(reason, error=bool(reason))

            # A step from a file may train before it opens.
            self._projects.jobs.start(
                partial(draft.start, take.key), opened, lambda reason: opened(first_document(), reason)
            )
        self.ctx.rebind()

    def _put(self, take: Take, start: Document | None) -> None:
        if take != self._take:
            self.captured()
            if self._take:
                self._works.put(self._take, self._session.work())
            if take in self._works:
                self._session.take_up(self._works.pop(take))
            elif start:
                self._session.borrow(start)
            self._take, self._look = take, _look(self._session.recorded())
        self._point(maximised="")

    def _point(self, **changes: Any) -> None:
        self.ctx.point(selection=self.ctx.pointer.selection[:0], unit=None, label=0, **changes)
        self.ctx.rebind()
