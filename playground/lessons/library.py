"""The lessons that come with the playground."""

from functools import cache
from pathlib import Path

from playground.core.errors import InputError
from playground.core.resources import resource
from playground.lessons.format import Lesson, read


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
