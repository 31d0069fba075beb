"""A student's work on a lesson, as one file: the lesson, and each step's answer and states."""

from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from playground.core.errors import InputError, cause
from playground.files import project
from playground.lessons.library import MOST_STEPS, Lesson, Prose, too_deep
from playground.session.document import Document

SUFFIX = ".answers"
FORMAT, VERSION = "playground-answers", 1


class Attempt(NamedTuple):
    """What has been done in one step."""

    # The step as it was left, as it met the goal, and as it was when the question was answered rightly.
    state: Document | None = None
    met: Document | None = None
    answered: Document | None = None
    answer: str = ""
    # Whether "Show me" was used.
    shown: bool = False
    # How many answers were refused.
    misses: int = 0


class Answers(NamedTuple):
    lesson: Lesson
    attempts: tuple[Attempt, ...]
    # The step that was open.
    place: int = 0


class _Heading(msgspec.Struct):
    format: str
    version: int


class _Attempt(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    # Places among the file's projects, since one state often serves twice.
    states: tuple[int | None, int | None, int | None] = (None, None, None)
    answer: Prose = ""
    shown: bool = False
    misses: Annotated[int, msgspec.Meta(ge=0)] = 0


class _File(_Heading, forbid_unknown_fields=True):
    place: int
    attempts: Annotated[list[_Attempt], msgspec.Meta(max_length=MOST_STEPS)]
    # So that the work opens whole on any machine, however the lesson changes later.
    lesson: Lesson
    projects: Annotated[list[msgspec.Raw], msgspec.Meta(max_length=3 * MOST_STEPS)]


def encode(answers: Answers) -> bytes:
    projects: dict[bytes, int] = {}

    def place(state: Document | None) -> int | None:
        return None if state is None else projects.setdefault(project.encode(state), len(projects))

    attempts = [
        _Attempt((place(each.state), place(each.met), place(each.answered)), *each[3:])
        for each in answers.attempts
    ]
    stored = [*map(msgspec.Raw, projects)]
    return msgspec.json.encode(_File(FORMAT, VERSION, answers.place, attempts, answers.lesson, stored))


def load(path: Path) -> Answers:
    try:
        if path.stat().st_size > project.MOST_BYTES:
            raise InputError(f"{path.name} is larger than the limit of {project.MOST_BYTES // 10**9} GB.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {cause(error, path)}.") from None
    if FORMAT.encode() not in data[:100]:
        raise InputError(f"{path.name} is not work saved in a lesson.")
    try:
        if msgspec.json.decode(data, type=_Heading).version > VERSION:
            raise InputError(f"{path.name} was saved by a newer version of Playground. Upgrade to open it.")
        file = msgspec.json.decode(data, type=_File)
        if too_deep(msgspec.to_builtins(file.lesson)):
            raise RecursionError
        states = {place: project.decode(bytes(raw), path.name) for place, raw in enumerate(file.projects)}
        attempts = []
        for _, each in zip(file.lesson.step, file.attempts, strict=True):
            state, met, answered = (None if place is None else states[place] for place in each.states)
            attempts.append(Attempt(state, met, answered, each.answer, each.shown, each.misses))
        return Answers(file.lesson, tuple(attempts), range(len(attempts)).index(file.place))
    except InputError:
        raise
    except (ValueError, KeyError, RecursionError):
        raise InputError(f"{path.name} is damaged: it is cut short, or has been edited.") from None


def files_in(path: Path) -> list[Path]:
    """A file itself, or the saved work anywhere in a folder."""
    return sorted(path.rglob(f"*{SUFFIX}")) if path.is_dir() else [path]
