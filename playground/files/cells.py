"""The open table as cells to type and copy: inputs, targets, other columns, and the test mark."""

import re
from collections.abc import Iterable
from datetime import datetime

import numpy as np
from numpy.typing import ArrayLike

from playground.core.errors import InputError
from playground.data import origins
from playground.data.calculating import made_from
from playground.data.columns import Column, fold
from playground.data.dataset import Array, Dataset
from playground.data.listing import Listing
from playground.data.origins import ZERO
from playground.files.spreadsheets import LIKE_A_FORMULA
from playground.files.tables import number
from playground.files.tables.numbers import is_number, read_number
from playground.files.tables.options import quoted
from playground.session.document import Document
from playground.session.renaming import with_column_renamed
from playground.session.writing import written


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


def is_empty(data: Dataset, name: str) -> bool:
    """Such a column takes numbers or text, whichever comes first."""
    return name in data.other_names and bool(np.isnan(data.table.named[name].values).all())


def filled(document: Document, rows: Array, name: str, value: float | str) -> Document:
    """One number or label into several rows of the listing. The test marks have no name."""
    if isinstance(value, str):
        return written(document, rows, {name: Column(name, np.zeros(len(rows)), (value,))})
    values = np.full(len(rows), value, float)
    return (
        written(document, rows, {name: Column(name, values)}) if name else written(document, rows, {}, values)
    )


def emptied(document: Document, parts: Iterable[tuple[range, range]]) -> Document:
    """Each part is some rows and columns. What is calculated follows by itself."""
    for rows, columns in parts:
        gaps, data = np.full(len(rows), np.nan), document.data
        chosen = (
            name for name in names(data)[columns.start : columns.stop] if name not in data.table.formulas
        )
        document = written(document, np.array(rows), {name: Column(name, gaps) for name in chosen})
    return document


def typed(document: Document, rows: ArrayLike, name: str, text: str, comma: bool = False) -> Document:
    """With `comma`, the system writes 1,234 for a little over one."""
    return filled(
        document, np.atleast_1d(rows), name, _meant(document.data, name, " ".join(text.split()), comma)
    )


def _meant(data: Dataset, name: str, text: str, comma: bool) -> float | str:
    if not text:
        return np.nan
    if data.levels(name) or (is_empty(data, name) and not is_number(text)):
        return text
    if (since := origins.origin_of(data, name)) == ZERO:
        return measured(data, name, text, comma)
    if (days := origins.days_since(since, text)) is None:
        raise InputError(f"{quoted(text)} is not a date. Type it as 2030-12-31, or as 2030-12-31 14:30.")
    return days


def measured(data: Dataset, name: str, text: str, comma: bool = False) -> float:
    """A typed number, as it is meant for this column."""
    value = number(pointed(text) if comma else text)
    require_decimal(data, name, text)
    return float(from_percent(data, name, text, np.array(value))) if "%" in text else value


def require_decimal(data: Dataset, name: str, text: str) -> None:
    """Among 12000 and 90000, a cell such as 36.000 may well have a point between its thousands."""
    small, large = read_number(text), read_number(text, ".")
    if small == large:
        return
    held = abs(data.values(name))
    held = held[held > 0]
    if not len(held) or np.median(held) ** 2 < small * large:
        return
    if abs(small) < held.min() or (held == held.round()).all():
        decimal = exact(small) + "0" * (exact(small) in text)
        raise InputError(
            f"In {quoted(name)}, {quoted(text)} could be {exact(large)} or {decimal}. Write one of those."
        )


def from_percent(data: Dataset, name: str, example: str, shares: Array) -> Array:
    """A cell such as 44% has been read as 0.44, but the column may count in per cent."""
    held = abs(data.values(name))
    in_percent, large = "%" in name, bool((held > 1).any())
    if large != in_percent and (held > 0).any():
        share = read_number(example)
        readings = f"{exact(round(100 * share, 12))} or {exact(share)}"
        raise InputError(f"In {quoted(name)}, {quoted(example)} could be {readings}. Leave out the % sign.")
    return (100 * shares).round(12) if in_percent else shares


def pointed(text: str) -> str:
    """Cells that are one number with a decimal comma get a point."""
    return re.sub(r"(?m)(^|\t)( *[-+−]?\d+),(\d+(?:[eE][-+]?\d+)? *)(?=\t|\r?$)", r"\1\2.\3", text)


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
