"""Lessons as data: their files, and those that are shipped. Nothing in one is ever run as code."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from playground.core import limits
from playground.core.errors import InputError, cause
from playground.core.resources import resource
from playground.lessons.locks import DEFAULT_LOCKS, LOCKS

VERSION = 2
MOST_STEPS = 100
# A question's `number` until its author gives one.
UNSET = "?"
# Levels of tables and lists, such as `then` within `then`.
MOST_DEPTH = 50
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+["']?[\w-]++["']?[ \t]*+){{{MOST_DEPTH}}}""")
Title = Annotated[str, msgspec.Meta(max_length=200)]
Prose = Annotated[str, msgspec.Meta(max_length=4000)]
Conditions = Annotated[tuple[Title, ...], msgspec.Meta(max_length=20)]
# Each is a table of actions.
Routes = Annotated[tuple[dict[str, Any], ...], msgspec.Meta(max_length=20)]


class Choice(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    text: Prose
    # It is right always, or `when` these conditions hold of the screen.
    right: bool = False
    when: Conditions = ()
    # Said to whoever picks it while it is wrong.
    reply: Prose = ""


class Question(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """It asks for a `number`, for a `choice` or, with neither, for a sentence."""

    question: Prose
    # As the right side of a condition: a measure, a number, or a multiple of a measure.
    number: Title = ""
    within: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.01
    # Whether `number` is read from the step's solution, and so is the same for every student.
    of_solution: bool = False
    choice: Annotated[tuple[Choice, ...], msgspec.Meta(max_length=8)] = ()
    # A sentence needs a word, or the beginning of one, from each of these groups.
    words: Annotated[tuple[Conditions, ...], msgspec.Meta(max_length=20)] = ()
    # In place of the step's, once the question is asked.
    hint: Prose = ""
    # A sentence that would do.
    example: Prose = ""
    # Plausible answers that must be refused.
    wrong: Conditions = ()

    def __post_init__(self) -> None:
        if bool(self.number) + bool(self.choice) + bool(self.words or self.example) > 1:
            raise ValueError("A question asks for just one of a number, a choice and a sentence")


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    title: Title
    text: Prose = ""
    # The names of the controls to show; None shows them all.
    controls: tuple[str, ...] | None = None
    # What must stay as it is; None is the points and their uncertainties, if there is a task.
    locked: tuple[Literal[*LOCKS], ...] | None = None  # type: ignore[valid-type]
    # The drawing tool to begin with. With a list of controls, the default only moves points.
    tool: Literal["", "point", "brush", "curve", "move", "erase", "pan"] = ""
    # The titles of the panels that share the stage, and of one that fills it at first.
    panels: Annotated[tuple[Title, ...], msgspec.Meta(max_length=4)] = ()
    maximise: Title = ""
    # What the text asserts about the step as it opens.
    claim: Conditions = ()
    challenge: Prose = ""
    goal: Conditions = ()
    # Asked once the goal, if there is one, is met.
    ask: Question | None = None
    hint: Prose = ""
    # Shown when the task is done; `outcome` is what it asserts.
    success: Prose = ""
    outcome: Conditions = ()
    # A saved project to start from, in place of the first screen.
    project: str = ""
    setup: dict[str, Any] = {}
    # The way to the goal, as actions or as the project that it ends in.
    solution: dict[str, Any] = {}
    solved: str = ""
    # Whether the start has changed since `solved` was recorded.
    outdated: bool = False
    # Other ways that must meet the goal, and plausible ones that must not.
    also: Routes = ()
    wrong: Routes = ()

    @property
    def has_task(self) -> bool:
        return bool(self.goal or self.ask)

    @property
    def answer_is_outdated(self) -> bool:
        return bool(self.outdated and self.ask and self.ask.number and self.ask.of_solution)

    @property
    def locks(self) -> tuple[str, ...]:
        return DEFAULT_LOCKS * self.has_task if self.locked is None else self.locked


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    format: int
    title: Title
    step: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1, max_length=MOST_STEPS)]
    course: Title = ""
    number: int = 0
    summary: Title = ""
    # The step, counted from 1, whose solved state is the lesson's picture in the gallery.
    cover: Annotated[int, msgspec.Meta(ge=1)] = 1
    # Done before each step's own setup.
    setup: dict[str, Any] = {}
    # Shown once the last step is done.
    ending: Prose = ""
    # Whether students are offered "Show me".
    reveals: bool = True


def _upgraded(lesson: Lesson) -> Lesson:
    """Version 1 locked nothing."""
    if lesson.format > 1:
        return lesson
    return replace(lesson, step=tuple(replace(step, locked=step.locked or ()) for step in lesson.step))


def read(path: Path) -> Lesson:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{path.name} is larger than the limit of {limits.FILE_BYTES // 10**6} MB.")
        text = path.read_text(encoding="utf-8-sig")
        # The parser's time and memory grow with the square of a dotted key's length.
        if _LONG_KEY.search(text):
            raise RecursionError
        fields = tomllib.loads(text)
        if isinstance(version := fields.get("format"), int) and version > VERSION:
            raise InputError(f"{path.name} was made by a newer Playground. Update to open it.")
        if too_deep(fields):
            raise RecursionError
        return _upgraded(msgspec.convert(fields, Lesson))
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {cause(error, path)}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as UTF-8, which TOML requires.") from None
    except RecursionError:
        raise InputError(f"{path.name} nests its tables or lists more than {MOST_DEPTH} deep.") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{path.name} is not a lesson: {error}.") from None


def too_deep(value: object, depth: int = 0) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return depth > MOST_DEPTH or any(too_deep(each, depth + 1) for each in inner)


@cache
def shipped() -> dict[str, Lesson]:
    """By name, in the order of the courses."""
    lessons = {path.stem: read(path) for path in resource("lessons").glob("*.toml")}
    return dict(sorted(lessons.items(), key=lambda item: item[1].number))


def find(name: str | Path) -> Lesson:
    """A shipped lesson by its name, or any lesson by the path of its file."""
    if str(name) in shipped():
        return shipped()[str(name)]
    if Path(name).suffix.lower() == ".toml":
        return read(Path(name))
    raise InputError(f"There is no lesson called '{name}'. `playground lessons` lists them.")
