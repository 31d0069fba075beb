"""Lessons as data: their files, and those that are shipped. Nothing in one is ever run as code."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import tomli_w

from playground.core import limits
from playground.core.errors import InputError
from playground.core.resources import resource
from playground.files.atomic import write_atomically

VERSION = 1
# Levels of tables and lists, such as `then` within `then`.
MOST_DEPTH = 50
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+["']?[\w-]++["']?[ \t]*+){{{MOST_DEPTH}}}""")
Title = Annotated[str, msgspec.Meta(max_length=200)]
Prose = Annotated[str, msgspec.Meta(max_length=4000)]
Conditions = Annotated[tuple[Title, ...], msgspec.Meta(max_length=20)]


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    title: Title
    text: Prose = ""
    # The names of the controls to show; None shows them all.
    controls: tuple[str, ...] | None = None
    # The drawing tool to begin with. With a list of controls, the default only moves points.
    tool: Literal["", "point", "brush", "curve", "move", "erase", "pan"] = ""
    # The title of a panel that fills the stage.
    maximise: Title = ""
    # What the text asserts about the step as it opens.
    claim: Conditions = ()
    challenge: Prose = ""
    goal: Conditions = ()
    # Shown when the goal is met; `outcome` is what it asserts.
    success: Prose = ""
    outcome: Conditions = ()
    # A saved project to start from, in place of the first screen.
    project: str = ""
    setup: dict[str, Any] = {}
    solution: dict[str, Any] = {}


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    format: int
    title: Title
    step: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1, max_length=100)]
    course: Title = ""
    number: int = 0
    summary: Title = ""
    # The step, counted from 1, whose solved state is the lesson's picture in the gallery.
    cover: Annotated[int, msgspec.Meta(ge=1)] = 1
    # Done before each step's own setup.
    setup: dict[str, Any] = {}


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
        if _too_deep(fields):
            raise RecursionError
        return msgspec.convert(fields, Lesson)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as UTF-8, which TOML requires.") from None
    except RecursionError:
        raise InputError(f"{path.name} nests its tables or lists more than {MOST_DEPTH} deep.") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{path.name} is not a lesson: {error}.") from None


def _too_deep(value: object, depth: int = 0) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > MOST_DEPTH or any(_too_deep(each, depth + 1) for each in inner)


def append(path: Path, step: Step) -> int:
    """Add a step to a lesson file, or start one. Returns its number of steps."""
    try:
        step = msgspec.convert(msgspec.to_builtins(step), Step)
    except msgspec.ValidationError as error:
        raise InputError(f"The step cannot be added: {error}.") from None
    steps = read(path).step if path.exists() else ()
    limits.require_at_most(len(steps) + 1, 100, "steps")
    # Added as text, so that the author's comments and layout stay.
    before = (
        path.read_text(encoding="utf-8-sig")
        if steps
        else tomli_w.dumps({"format": VERSION, "title": path.stem})
    )
    text = f"{before.rstrip()}\n\n[[step]]\n{tomli_w.dumps(msgspec.to_builtins(step))}"
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise InputError(f"To add to {path.name}, write its steps as [[step]] tables.") from None
    limits.require_at_most(len(text.encode()), limits.FILE_BYTES, "bytes in the lesson")
    write_atomically(path, text.encode())
    return len(steps) + 1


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
