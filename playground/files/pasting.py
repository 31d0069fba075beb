"""Cells from the clipboard into the open table: where each column goes, and what its text means there."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from playground.core.errors import InputError
from playground.core.numbers import counted, listed
from playground.data.columns import Column, fold
from playground.data.dataset import Dataset, input_names
from playground.data.formula.names import split_unit
from playground.data.listing import Listing
from playground.data.origins import ZERO, days_since, origin_of
from playground.files import cells, tables
from playground.files.spreadsheets import LIKE_A_FORMULA
from playground.files.tables import ReadOptions, dates, read_text
from playground.files.tables.numbers import decimal_marks, first_doubtful, is_missing, is_number, read_number
from playground.files.tables.options import quoted
from playground.session.columns import with_empty_column
from playground.session.document import Document
from playground.session.renaming import with_name
from playground.session.writing import written

_PREVIEW = "Edit > Paste table opens the cells as a new table, in place of this one."
_ADVICE = "Cells that are copied with their headings find their own columns."


def pasted(document: Document, row: int, column: int, text: str, comma: bool = False) -> tuple[Document, str]:
    """From one cell on, or under the columns that its headings name. With a sentence on what was done."""
    data, words = document.data, text.rstrip().splitlines()
    if not words:
        raise InputError("There is no text to paste. Copy some cells first.")
    here, first = (*cells.names(data), "")[column], words[0].strip()
    if (
        len(words) == 1
        and here
        and (is_number(first) or days_since(origin_of(data, here), first) is not None)
    ):
        return cells.typed(document, row, here, first, comma), "Pasted 1 cell."
    if "\t" not in text and (labels := _lone_labels(data, here, words)):
        document, (name,) = _placed(document, column, 1, [labels.name] * bool(labels.name))
        block = {name: labels}
    else:
        table = _read(text, comma, alone=column == len(cells.names(data)) - 1)
        headings = table.names if all(each.named for each in table.columns) else ()
        document, names = _placed(document, column, len(table.columns), headings)
        block = {
            name: _cells(document.data, name, table, each)
            for name, each in zip(names, table.columns, strict=True)
        }
    height, added = len(next(iter(block.values())).values), document.data.names[len(data.names) :]
    gaps = sum(int(np.isnan(each.values).sum()) for each in block.values())
    news = f"Pasted {counted(height, 'row')} of {counted(len(block), 'column')}"
    news += f", with {counted(gaps, 'empty cell')}." if gaps else "."
    if added:
        news += f" New, at the right: {listed([*map(quoted, added[:5])])}{' and more' * (len(added) > 5)}."
    # New columns alone have nothing to line up with but the first row.
    rows = np.arange(height) + row * (len(added) < len(block))
    test = block.pop("", None)
    return written(document, rows, block, test.values if test else None), news


def _called(data: Dataset, heading: str) -> str:
    """The column that a heading names, with or without its unit. Another unit is another column."""
    same = [name for name in data.names if fold(name) == fold(heading)]
    bare = same or [name for name in data.names if fold(split_unit(name)[0]) == fold(heading)]
    return heading if heading in same else bare[0] if len(bare) == 1 else ""


def _lone_labels(data: Dataset, here: str, words: list[str]) -> Column | None:
    """One column of text, under its heading if it has one. None leaves the words to the table reader."""
    first, rest = words[0].strip(), words[1:]
    numbers = all(is_number(word.strip()) or is_missing(word.strip()) for word in rest[:100])
    if rest and (name := _called(data, first)):
        return (
            _labelled(first, rest)
            if data.levels(name) or (cells.is_empty(data, name) and not numbers)
            else None
        )
    levels = data.levels(here) if here else ()
    if rest and not is_number(first) and fold(first) not in map(fold, (*levels, *rest)):
        if numbers:
            return None
        if len(rest) == len(Listing(data)) > 1 and not re.search(r"[,;]|^\d", first):
            return _labelled(first, rest)
    is_text = levels or (here and cells.is_empty(data, here) and not (numbers and is_number(first)))
    return _labelled("", words) if is_text else None


def _read(text: str, comma: bool, alone: bool) -> tables.Table:
    """With room for one column `alone`, a comma cannot be what separates numbers."""
    line = text.split("\n", 1)[0]
    tabs = alone or "\t" in line or (comma and cells.pointed(line) != line)
    table = read_text(text, ReadOptions(separator="tab" if tabs else None))
    if comma and any(each.doubt for each in table.columns):
        return read_text(text, replace(table.detected, decimal="comma"))
    return table


def _placed(
    document: Document, column: int, width: int, headings: Sequence[str]
) -> tuple[Document, list[str]]:
    """With any new columns and names, and the column for each that is pasted. The test marks have no name."""
    data = document.data
    known, here = [_called(data, heading) for heading in headings], [*cells.names(data), ""][column:][:width]
    plain = width > 1 and not any(known) and set(here) <= {*input_names(data.inputs), "y", "class"}
    if headings and (all(known) or (len(data) and not (plain and len(here) == width))):
        names = [name or " ".join(heading.split()) for name, heading in zip(known, headings, strict=True)]
        if len(set(names)) < width:
            raise InputError("Two of the headings name the same column.")
        for name in (name for name in names if name not in data.names):
            document = with_empty_column(document, name)
        return document, names
    if len(here) < width:
        raise _too_wide(width, len(here) - 1)
    if headings and not len(data) and not data.table.formulas:
        for name in filter(None, here):
            data = with_name(data, name, f"{here.index(name)} {name}")
        for j, heading in enumerate(headings[: len([*filter(None, here)])], column):
            data = with_name(data, cells.names(data)[j], heading + "′" * (heading in data.names))
        return document.set("data", data), [*cells.names(data), ""][column:][:width]
    return document, here


def _too_wide(width: int, room: int) -> InputError:
    return InputError(
        f"The cells have {counted(width, 'column')}, and there is room for {room}. {_ADVICE} {_PREVIEW}"
    )


def _cells(data: Dataset, name: str, table: tables.Table, column: tables.Column) -> Column:
    if not name and (column.kind != "number" or not np.isin(np.nan_to_num(column.values), (0, 1)).all()):
        raise _too_wide(len(table.columns), len(table.columns) - 1)
    if name and (data.levels(name) or (column.kind in ("text", "date") and cells.is_empty(data, name))):
        found = _labelled(name, [*column.cells()])
    else:
        found = Column(name, _numbers(column, origin_of(data, name) if name else ZERO))
        if name and column.suffix == "%":
            first = next(cell for cell in column.cells() if "%" in cell and is_number(cell))
            found = replace(found, values=cells.from_percent(data, name, first, found.values))
        elif name and column.kind == "number":
            block = "\n".join(column.blocks)
            cell = first_doubtful(block, ".")
            if cell and found.values[cell[0]] == read_number(cell[1]) and not decimal_marks(block, "."):
                cells.require_decimal(data, name, cell[1])
    if len(table.columns) > 1:
        return found
    # A gap in a lone column keeps its row, so that the column still lines up with its neighbours.
    rows = table.lines - 1 - (table.detected.header_row or 0)
    values = np.full(rows[-1] + 1, np.nan)
    values[rows] = found.values
    return replace(found, values=values)


def _numbers(column: tables.Column, origin: datetime) -> np.ndarray:
    if column.doubt:
        raise InputError(f"{column.doubt} {_PREVIEW}")
    if column.kind == "date" and ZERO not in (origin, column.origin):
        return (column.values - dates.microseconds(origin)) / dates.DAY
    if column.kind != "empty" and (origin != ZERO or column.kind != "number"):
        wanted = "number" if origin == ZERO else "date"
        raise InputError(f"{quoted(column.sample()[0])} is not a {wanted}. {_ADVICE} {_PREVIEW}")
    return column.values


def _labelled(name: str, texts: list[str]) -> Column:
    found = {text: re.sub(f"^'{LIKE_A_FORMULA}", "", " ".join(text.split())) for text in dict.fromkeys(texts)}
    labels = {text: label for text, label in found.items() if label in ("-", "−") or not is_missing(label)}
    indices = {text: k for k, text in enumerate(labels)}
    return Column(name, np.array([indices.get(text, np.nan) for text in texts], float), (*labels.values(),))
