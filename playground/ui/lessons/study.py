"""The work on one lesson: the steps that have been opened, and the one file that saves them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from playground.core.errors import InputError
from playground.files.atomic import write_atomically
from playground.files.replacing import ProjectFile
from playground.lessons import answers
from playground.lessons.answers import Answers, Attempt
from playground.lessons.library import Lesson
from playground.lessons.playing import Opening
from playground.lessons.progress import Ticks
from playground.lessons.standing import Standing, is_done
from playground.session.document import substance
from playground.ui.context import Context
from playground.ui.files.dialogs import file_name
from playground.ui.files.menu import Files
from playground.ui.files.workspaces import Binder, Workspace


@dataclass(eq=False)
class Visit:
    """A step that has been opened. It keeps its work for as long as the window is open."""

    opening: Opening
    workspace: Workspace
    attempt: Attempt = field(default_factory=Attempt)
    # None until it has been judged.
    standing: Standing | None = None
    # The hint that was last asked for.
    hinted: str = ""
    # What is wrong with the last answer, and what "Show me" changed.
    objection: str = ""
    shown: str = ""
    # Takes back the tick that this visit gave.
    untick: Callable[[], None] | None = None
    # What the clicker has set off: "train", "goal" and "answer".
    clicked: frozenset[str] = frozenset()
    # Whether what is being shown was asked for by the clicker, in a step with no work of the user's.
    hands_off: bool = False

    @property
    def hint(self) -> str:
        return (self.standing and self.standing.hint) or self.opening.hint

    @property
    def can_be_shown(self) -> bool:
        """Whether the lesson knows the way through what is still open."""
        step, ask = self.opening.step, self.opening.step.ask
        if self.attempt.met:
            return bool(ask and (ask.number or ask.choice or ask.example) and not self.attempt.answered)
        return bool(step.goal and (step.solution or step.solved))


class Study:
    def __init__(self, ctx: Context, files: Files, lesson: Lesson, ticks: Ticks | None) -> None:
        """`ticks` has the student's earlier days, which a file's work and a try-out leave alone."""
        self.lesson, self.ticks, self.place = lesson, ticks, 0
        # What Save means during a try-out: the lesson that is being written.
        self.author: Binder | None = None
        self.visits: dict[int, Visit] = {}
        self.file: ProjectFile | None = None
        # From that file, for the steps that have not been opened since.
        self.stored: dict[int, Attempt] = {}
        self._ctx, self._projects, self._dialogs = ctx, files.projects, files.dialogs

    @property
    def name(self) -> str:
        return self.file.path.name if self.file else self.lesson.title

    def is_of(self, lesson: Lesson) -> bool:
        """A lesson's file may have gained steps since."""
        own = self.lesson
        return (own.title, own.setup, own.step) == (lesson.title, lesson.setup, lesson.step[: len(own.step)])

    def done(self) -> list[bool]:
        attempts = self.stored | {place: visit.attempt for place, visit in self.visits.items()}
        earlier = self.ticks.of(self.lesson) if self.ticks else (False,) * len(self.lesson.step)
        return [
            earlier[place] or (place in attempts and is_done(step, attempts[place]))
            for place, step in enumerate(self.lesson.step)
        ]

    def save(self, then: Callable[[], object], choose: bool) -> None:
        if self.file and not choose:
            self._write(self.file, then)
            return
        name = self.file.path.with_suffix("") if self.file else file_name(self.lesson.title)
        kinds = {answers.SUFFIX: "Work on a lesson"}
        self._dialogs.ask_to_save(
            "Save your work on the lesson", name, kinds, lambda path: self._write(ProjectFile(path), then)
        )

    def _write(self, file: ProjectFile, then: Callable[[], object]) -> None:
        self._ctx.session.poll()
        lesson, ticks, place, own = self.lesson, self.ticks, self.place, file is self.file
        states = self._projects.workspaces.documents()
        attempts = self.stored | {
            index: visit.attempt._replace(state=states[visit.workspace])
            for index, visit in self.visits.items()
        }

        def best(index: int) -> Attempt:
            step, attempt = lesson.step[index], attempts.get(index, Attempt())
            if (
                ticks
                and not is_done(step, attempt)
                and is_done(step, earlier := ticks.attempt(lesson, index))
            ):
                return earlier._replace(state=attempt.state)
            return attempt

        def write() -> list[bool]:
            (there := ProjectFile(file.path)).note_contents()
            if own and there.digest not in (file.digest, b""):
                raise InputError(f"{file.path.name} has changed on disk since this work came from it.")
            work = Answers(lesson, tuple(map(best, range(len(lesson.step)))), place)
            write_atomically(file.path, answers.encode(work))
            file.note_contents()
            pairs = zip(lesson.step, work.attempts, strict=True)
            return [each.shown for step, each in pairs if step.has_task and is_done(step, each)]

        def written(shown: list[bool]) -> None:
            self.file = file
            for index, attempt in attempts.items():
                if (visit := self.visits.get(index)) and attempt.state:
                    visit.workspace.saved = substance(attempt.state)
            tasks = sum(step.has_task for step in lesson.step)
            done = f", with {shown.count(False)} of {tasks} tasks done"
            self._ctx.say(
                f"Saved {self.name}" + done * bool(tasks) + f" and {sum(shown)} shown" * any(shown) + "."
            )
            self._projects.note_recent(file.path)
            self._projects.follow()
            then()

        self._projects.jobs.start(write, written, self._projects.not_saved)


def read(path: Path) -> tuple[Answers, ProjectFile]:
    (file := ProjectFile(path.absolute())).note_contents()
    return answers.load(path), file
