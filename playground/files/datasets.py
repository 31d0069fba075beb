"""The real datasets that ship with the playground."""

import tomllib
from dataclasses import replace
from pathlib import Path

import msgspec

from playground.core.errors import InputError
from playground.core.resources import resource
from playground.data.dataset import Dataset
from playground.data.images import sets
from playground.session import edits
from playground.session.document import Document


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    title: str
    kind: str
    x: tuple[str, ...]
    y: str
    credit: str
    licence: str
    package: str
    # The regression model that suits the points; None for classes.
    model: str | None = None
    degree: int | None = None
    # The table of another entry, and the lab that its columns were chosen for.
    table: str = ""
    lab: str = ""


def catalogue() -> list[Entry]:
    index = tomllib.loads(resource("datasets", "index.toml").read_text(encoding="utf-8"))
    return [msgspec.convert({"name": name, **fields}, Entry) for name, fields in index.items()]


def opened(document: Document, name: str) -> Document:
    """With a dataset's points, and the regression that suits them."""
    if name in sets.SETS:
        return edits.with_data(document, sets.shipped_with_tests(name))
    document = edits.with_data(document, load(name))
    entry = _entry(name)
    for setting in ("model", "degree"):
        if (value := getattr(entry, setting)) is not None:
            document = document.set(f"regression.{setting}", value)
    return document.set("lab", entry.lab) if entry.lab else document


def _entry(name: str) -> Entry:
    entries = {entry.name: entry for entry in catalogue()}
    if name not in entries:
        raise InputError(
            f"There is no dataset called {name!r}. The datasets are {', '.join([*entries, *sets.SETS])}."
        )
    return entries[name]


def path(name: str) -> Path:
    return resource("datasets", f"{_entry(name).table or name}.csv")


def load(name: str) -> Dataset:
    # The window lists the datasets at launch, and need not wait for the reader to load.
    from playground.files.tables import ReadOptions, read_table, select

    entry = _entry(name)
    table = read_table(path(name), ReadOptions(encoding="utf-8", separator="comma"))
    chosen = select(table, entry.x, [entry.y], classify=entry.kind == "classes")
    return replace(chosen.data, source=f"{entry.title}. {entry.credit} Licence: {entry.licence}.")
