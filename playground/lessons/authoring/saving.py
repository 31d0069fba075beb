"""A lesson as TOML, and saving it without losing what a file held."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from playground.core import limits
from playground.core.errors import InputError, cause
from playground.files.atomic import write_atomically
from playground.lessons.library import Lesson, Step

SUFFIX = ".toml"


def require_valid(lesson: Lesson) -> None:
    """Building a Struct skips its limits, and a file past them could not be read again."""
    try:
        msgspec.convert(msgspec.to_builtins(lesson), Lesson)
    except msgspec.ValidationError as error:
        most = re.search(r"length <= (\d+) - at `\$\.(?:step\[(\d+)\])?", str(error))
        if most is None:
            raise InputError(f"{error}.") from None
        where = f" in step {int(most[2]) + 1}" if most[2] and len(lesson.step) > 1 else ""
        what, unit = ("text", "characters") if "`str`" in str(error) else ("list", "entries")
        raise InputError(f"A {what}{where} is longer than the limit of {int(most[1]):,} {unit}.") from None


def dumps(lesson: Lesson) -> str:
    require_valid(lesson)
    heading = {name: value for name, value in msgspec.to_builtins(lesson).items() if name != "step"}
    return "\n[[step]]\n".join(["".join(_lines(heading)), *map(_step, lesson.step)])


def save(lesson: Lesson, path: Path, known: Lesson | None = None) -> Path | None:
    """A file that holds more than `known` does, be it only a comment, is first copied. Returns the copy."""
    data, copy = dumps(lesson).encode(), None
    limits.require_at_most(len(data), limits.FILE_BYTES, "bytes in the lesson")
    try:
        old = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {cause(error, path)}.") from None
    if old not in (b"", data, known and dumps(known).encode()):
        names = (f"{path.stem} (original{f' {number}' * (number > 1)}){path.suffix}" for number in count(1))
        copy = next(each for each in map(path.with_name, names) if not each.exists())
        write_atomically(copy, old)
    write_atomically(path, data)
    return copy


def _step(step: Step) -> str:
    # Whole projects go last, below all that a person might read.
    fields = sorted(msgspec.to_builtins(step).items(), key=lambda item: item[0] in ("project", "solved"))
    return "".join(_lines(dict(fields)))


def _lines(table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        # A multi-line string would not keep a carriage return.
        prose = isinstance(value, str) and "\r" not in value
        yield tomli_w.dumps({key: value}, multiline_strings=True) if prose else f"{_pair(key, value)}\n"


def _pair(key: str, value: Any) -> str:
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + _inline(value)


def _inline(value: Any) -> str:
    """Actions are done in the order of their keys, which tomli_w would change by putting tables last."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(*item) for item in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"": value}).partition(" = ")[2].removesuffix("\n")
