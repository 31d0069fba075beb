"""Which steps a student has done, kept from one day to the next with the states that prove it."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.files.atomic import write_atomically
from playground.lessons import answers
from playground.lessons.answers import Answers, Attempt
from playground.lessons.library import Lesson


def _name(lesson: Lesson, index: int) -> str:
    """Rewording a step keeps its tick. Another task loses it."""
    step = lesson.step[index]
    task = lesson.title, step.title, step.goal, step.ask and step.ask.question, step.project
    return hashlib.sha256(msgspec.json.encode(task)).hexdigest()[:24] + answers.SUFFIX


class Ticks:
    """A file for each step that is done, so that two windows cannot undo each other's."""

    def __init__(self, folder: Path | None, later: Callable[[Callable[[], None]], object]) -> None:
        """Without a `folder` they last as long as this object. `later` runs what waits for the disk."""
        self._folder, self._later = folder, later

    @cached_property
    def _names(self) -> set[str]:
        return {path.name for path in self._folder.glob(f"*{answers.SUFFIX}")} if self._folder else set()

    def of(self, lesson: Lesson) -> tuple[bool, ...]:
        return tuple(_name(lesson, index) in self._names for index in range(len(lesson.step)))

    def add(self, lesson: Lesson, index: int, attempt: Attempt) -> Callable[[], None]:
        """Returns what takes it back, and leaves the tick and the proof that were there before."""
        ticked = (name := _name(lesson, index)) in self._names
        before: list[bytes] = []
        self._names.add(name)
        if self._folder:
            alone = Answers(replace(lesson, step=(lesson.step[index],)), (attempt._replace(state=None),))
            self._later(partial(_write, self._folder / name, alone, before))

        def take_back() -> None:
            if not ticked:
                self._remove(name)
            elif self._folder:
                self._later(partial(write_atomically, self._folder / name, before))

        return take_back

    def attempt(self, lesson: Lesson, index: int) -> Attempt:
        """What was done in the step on an earlier day. It reads the disk."""
        if self._folder:
            with suppress(InputError):
                return answers.load(self._folder / _name(lesson, index)).attempts[0]
        return Attempt()

    def forget(self, lesson: Lesson) -> None:
        for name in {_name(lesson, index) for index in range(len(lesson.step))} & self._names:
            self._remove(name)

    def _remove(self, name: str) -> None:
        self._names.discard(name)
        if self._folder:
            self._later(partial((self._folder / name).unlink, missing_ok=True))


def _write(path: Path, work: Answers, before: list[bytes]) -> None:
    """`before` receives what is overwritten."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        before.append(path.read_bytes())
    write_atomically(path, answers.encode(work))
