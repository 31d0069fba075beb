"""The open table as cells to type, paste and copy: inputs, targets, other columns, and the test mark."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

import numpy as np

from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.data import origins
from playground.data.calculating import made_from
from playground.data.columns import Column, fold
from playground.data.dataset import Array, Dataset
from playground.data.listing import Listing
from playground.data.origins import ZERO
from playground.files import tables
from playground.files.spreadsheets import LIKE_A_FORMULA
from playground.files.tables import ReadOptions, dates, number, read_text
from playground.files.tables.numbers import is_missing, is_number
from playground.files.tables.options import quoted
from playground.session import writing
from playground.session.document import Document
from playground.session.renaming import with_column_renamed, with_name

_PREVIEW = "Edit > Paste table opens the cells as a new table, in place of this one."
# Cells to write, by their column's place. Those that came under a heading have a name.
Block = Mapping[int, Column]


def names(data: Dataset) -> tuple[str, ...]:
    return (*data.input_columns, *data.y_names, *data.other_names)


def levels(data: Dataset, column: int) -> tuple[str, ...]:
    """None for numbers and for the test mark."""
    return next((data.levels(name) for name in names(data)[column : column + 1]), ())


def class_column(data: Dataset) -> int | None:
    return len(data.input_columns) if data.classes else None


def needed(data: Dataset) -> list[int]:
    """The columns to type in a new row: inputs and targets, or what those are calculated from."""
    wanted = {*data.input_columns, *data.y_names}
    for name in reversed(data.table.formulas):
        if name in wanted:
            wanted = wanted - {name} | set(made_from(data, name))
    return [j for j, name in enumerate(names(data)) if name in wanted]


def origin(data: Dataset, column: int) -> datetime:
    return origins.origin_of(data, names(data)[column]) if column < len(names(data)) else ZERO


def exact(value: float, since: datetime = ZERO) -> str:
    when = origins.date_of(since, value)
    return origins.written(when) if when else repr(float(value)).removesuffix(".0")


def renamed(document: Document, column: int, name: str) -> Document:
    data, name = document.data, " ".join(name.split())
    if not name:
        raise InputError("A column needs a name.")
    if any(fold(name) == fold(other) for j, other in enumerate(names(data)) if j != column):
        raise InputError(f"Another column is called {quoted(name)}.")
    old = names(data)[column]
    if users := [other for other in data.table.formulas if old in made_from(data, other)]:
        raise InputError(f"{quoted(users[0])} is calculated from {quoted(old)}, so that name must stay.")
    return with_column_renamed(document, old, name)


def written(document: Document, rows: Array, block: Block) -> Document:
    """Into these rows of the listing. An empty table takes the block's headings."""
    data = document.data
    test = block.get(len(names(data)))
    block = {j: cells for j, cells in block.items() if cells is not test}
    if len(block) == 1 and (formula := data.table.formulas.get(name := names(data)[min(block)])):
        raise InputError(f"{quoted(name)} is calculated as {formula}. Edit those columns.")
    headings = {j: cells.name for j, cells in block.items() if cells.name not in ("", names(data)[j])}
    if headings and not len(data) and not data.table.formulas:
        for j, name in headings.items():
            data = with_name(data, names(data)[j], f"{j} {name}")
        for j, name in headings.items():
            data = with_name(data, names(data)[j], name + "′" * (name in names(data)))
        document = document.set("data", data)
    named = {names(data)[j]: cells for j, cells in block.items()}
    return writing.written(document, rows, named, test.values if test else None)


def repeated(column: int, value: float | str, count: int = 1) -> Block:
    """One number or label, for several rows."""
    if isinstance(value, str):
        return {column: Column("", np.zeros(count), (value,))}
    return {column: Column("", np.full(count, value, float))}


def typed(data: Dataset, column: int, text: str, comma: bool = False) -> Block:
    """With `comma`, the system writes 1,234 for a little over one."""
    if not text.strip():
        return repeated(column, np.nan)
    if levels(data, column):
        return repeated(column, " ".join(text.split()))
    days = origins.days_since(origin(data, column), text.strip())
    return repeated(column, number(_pointed(text) if comma else text) if days is None else days)


def _pointed(text: str) -> str:
    """Cells that are one number with a decimal comma get a point."""
    return re.sub(r"(?m)(^|\t)( *[-+−]?\d+),(\d+(?:[eE][-+]?\d+)? *)(?=\t|\r?$)", r"\1\2.\3", text)


def pasted(data: Dataset, column: int, text: str, comma: bool = False) -> Block:
    """Cells go to `column` and those after it, unless their headings are the names of columns."""
    lines = text.rstrip().split("\n", 1)
    if not lines[0] and len(lines) == 1:
        raise InputError("There is no text to paste. Copy some cells first.")
    if "\t" not in text and levels(data, column):
        words = text.rstrip().splitlines()
        headed = len(words) > 1 and fold(words[0]) == fold(names(data)[column])
        return {column: _labelled("", words[headed:])}
    is_date = origins.days_since(origin(data, column), lines[0].strip()) is not None
    if len(lines) == 1 and (is_date or is_number(lines[0].strip())):
        return typed(data, column, text, comma)
    # With room for only one column of numbers, a comma cannot be what separates them.
    last = column == len(names(data)) - 1 or (comma and _pointed(lines[0]) != lines[0])
    table = read_text(text, ReadOptions(separator="tab" if last or "\t" in lines[0] else None))
    if comma and any(each.doubt for each in table.columns):
        table = read_text(text, replace(table.detected, decimal="comma"))
    # A gap in a lone column keeps its row, so that the column still lines up with its neighbours.
    lone = len(table.columns) == 1
    rows = table.lines - 1 - (table.detected.header_row or 0) if lone else np.arange(len(table))
    headed, block = all(each.named for each in table.columns), {}
    for j, each in zip(_places(data, column, table), table.columns, strict=True):
        name, values = each.name * headed, np.full(rows[-1] + 1, np.nan)
        cells = _labelled(name, [*each.cells()]) if levels(data, j) else _numbers(name, each, origin(data, j))
        values[rows] = cells.values
        block[j] = replace(cells, values=values)
    return block


def _places(data: Dataset, column: int, table: tables.Table) -> list[int]:
    """A last column of 0 and 1 may be the test marks."""
    known = {fold(name): j for j, name in enumerate(names(data))}
    found = [known.get(fold(each.name)) for each in table.columns if each.named]
    width, room = len(table.columns), len(names(data)) - column
    if len(places := [*dict.fromkeys(j for j in found if j is not None)]) == width > 1:
        return places
    marks = table.columns[-1]
    if width > room + (marks.kind == "number" and bool(np.isin(np.nan_to_num(marks.values), (0, 1)).all())):
        raise InputError(
            f"The cells have {counted(width, 'column')}, and there is room for {room}. {_PREVIEW}"
        )
    return [*range(column, column + width)]


def _numbers(name: str, column: tables.Column, since: datetime) -> Column:
    if column.doubt:
        raise InputError(f"{column.doubt} {_PREVIEW}")
    if column.kind == "date" and ZERO not in (since, column.origin):
        return Column(name, (column.values - dates.microseconds(since)) / dates.DAY)
    if column.kind in ("text", "date"):
        raise InputError(f"{quoted(column.sample()[0])} is not a number. {_PREVIEW}")
    return Column(name, column.values)


def _labelled(name: str, texts: list[str]) -> Column:
    found = {text: re.sub(f"^'{LIKE_A_FORMULA}", "", " ".join(text.split())) for text in dict.fromkeys(texts)}
    labels = {text: label for text, label in found.items() if label in ("-", "−") or not is_missing(label)}
    indices = {text: k for k, text in enumerate(labels)}
    return Column(name, np.array([indices.get(text, np.nan) for text in texts], float), (*labels.values(),))


def copied(listing: Listing, rows: Array, columns: range, comma: bool = False) -> str:
    """Rows of cells, with tabs between and every digit kept."""
    data = listing.data

    def texts(j: int) -> list[str]:
        cells = listing.column(names(data)[j]) if j < len(names(data)) else Column("", listing.test)
        # The apostrophe keeps a spreadsheet from running a label such as =1+1.
        if labels := [re.sub(f"^{LIKE_A_FORMULA}", "'", name) for name in cells.levels]:
            labels = ['"' + name.replace('"', '""') + '"' if '"' in name else name for name in labels]
            return cells.rows(rows).looked_up(labels, "").tolist()
        mark, since = "," if comma else ".", origin(data, j)
        return [exact(v, since).replace(".", mark) if v == v else "" for v in cells.values[rows].tolist()]

    return "\n".join(map("\t".join, zip(*map(texts, columns), strict=True))) + "\n"
