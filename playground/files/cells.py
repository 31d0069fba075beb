"""The open points as cells to type, paste and copy: inputs, targets, other columns, and the test mark."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.data.calculating import made_from, settled
from playground.data.columns import Category, fold
from playground.data.dataset import Array, Dataset
from playground.data.origins import ZERO, days_since, origin_of
from playground.files.spreadsheets import LIKE_A_FORMULA
from playground.files.tables import Column, ReadOptions, dates, number, read_text
from playground.files.tables.numbers import is_missing, is_number
from playground.files.tables.options import quoted
from playground.session.columns import without_empty_levels
from playground.session.document import Document
from playground.session.renaming import with_column_renamed, with_name

_PREVIEW = "Edit > Paste table opens the cells as a new table, in place of this one."


class Block(NamedTuple):
    """Cells to write, with NaN for those to leave alone. Text is indices into its column's `labels`."""

    values: Array
    labels: Mapping[int, tuple[str, ...]] = {}
    names: tuple[str, ...] = ()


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


def values(data: Dataset, rows: Array | slice) -> Array:
    part = data.rows(rows)
    return np.column_stack([*map(part.values, names(data)), part.test])


def exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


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


def written(
    document: Document, unfinished: Array, row: int, column: int, block: Block
) -> tuple[Document, Array]:
    """The block written from one cell on. Below the points come `unfinished` rows, each a point once full."""
    old = document.data
    height, width = block.values.shape
    room = unfinished.shape[1] - column
    if width > room or (width == room and not np.isin(np.nan_to_num(block.values[:, -1]), (0, 1)).all()):
        wide = f"The cells have {counted(width, 'column')}, and there is room for {room - 1}."
        raise InputError(f"{wide} {_PREVIEW}")
    if row < len(old) < row + height and (hidden := int(old.table.aside.sum())):
        raise InputError(
            "The cells run past the last point, and may not line up: the table has "
            f"{counted(hidden, 'more row')} with a gap. {_PREVIEW}"
        )
    limits.require_at_most(row + height, limits.ROWS, "rows")
    new = np.full((height, unfinished.shape[1]), np.nan)
    new[:, column : column + width] = block.values
    data = old
    for j, labels in block.labels.items():
        data = _with_labels(data, column + j, unfinished, new, labels)
    if block.names and not len(old) and not set(block.names) <= set(names(old)):
        for j, name in enumerate(block.names[: room - 1], column):
            data = with_name(data, names(data)[j], f"{j} {name}")
        for j, name in enumerate(block.names[: room - 1], column):
            data = with_name(data, names(data)[j], name + "′" * (name in names(data)))
    if width == 1 and (name := (*names(old), "")[column]) in old.table.formulas:
        raise InputError(f"{quoted(name)} is calculated as {old.table.formulas[name]}. Edit those columns.")

    inside = min(max(len(old) - row, 0), height)
    before = values(old, slice(row, row + inside))
    after = np.where(np.isnan(new[:inside]), before, new[:inside])
    changed = (after != before) & ~np.isnan(after)
    data = _with_rows(data, slice(row, row + inside), after, changed.any(axis=0))

    start = max(row - len(old), 0)
    below = np.full((max(len(unfinished), start + height - inside), new.shape[1]), np.nan)
    below[: len(unfinished)] = unfinished
    np.copyto(below[start : start + height - inside], new[inside:], where=~np.isnan(new[inside:]))
    full = ~np.isnan(below[:, needed(old)]).any(axis=1)
    if count := int(full.sum()):
        data = data.added(np.zeros((count, data.inputs)), np.zeros((count, len(data.y_names))))
        data = _with_rows(data, slice(len(old), None), below[full], ~np.isnan(below[full]).all(axis=0))

    if not len(old) and len(data) > 1 and not data.other_names:
        # A block pasted into an empty table is measurements, as a file's rows are.
        data = replace(data, ids=np.arange(len(data)))
        document = document.with_sheet(automatic="network")
    if len(data.classes) > len(old.classes):
        document = document.restarted(data=settled(data), pins=())
    else:
        document = document.set("data", data)
    touched = np.r_[row + np.flatnonzero(changed[:, :-1].any(axis=1)), len(old) : len(data)]
    if any(len(each.in_use(data.x)) < len(each.in_use(old.x)) for each in old.categories):
        # A misspelt label has been put right, and must not stay in the model.
        with suppress(InputError):
            return without_empty_levels(document), trimmed(below[~full])
    return _in_view(document, old, touched), trimmed(below[~full])


def trimmed(unfinished: Array) -> Array:
    """Without the empty rows at the end."""
    filled = np.flatnonzero(~np.isnan(unfinished[:, :-1]).all(axis=1) | (unfinished[:, -1] == 1))
    return unfinished[: filled[-1] + 1 if len(filled) else 0]


def _with_rows(data: Dataset, rows: slice, cells: Array, columns: Any) -> Dataset:
    """With these cells, in the columns that are marked."""
    x, y, test = data.x.copy(), data.y.copy(), data.test.copy()
    for name, new, marked in zip(names(data), cells.T, columns, strict=False):
        if not marked:
            continue
        if isinstance(place := data.input_columns.get(name), Category):
            x[rows, place.inputs] = place.indicators(new)
        elif place is not None:
            x[rows, place] = new
        elif name in data.y_names:
            y[rows, data.y_names.index(name)] = new
        else:
            column = data.values(name)
            column[rows] = new
            data = data.with_values(name, column)
    test[rows] = cells[:, -1] == 1
    return replace(data, x=x, y=y, test=test) if columns.any() else data


def _with_labels(data: Dataset, j: int, unfinished: Array, new: Array, labels: tuple[str, ...]) -> Dataset:
    """Turns the labels in column j of `new` into levels. A new class replaces one that has no points."""
    name, keys = names(data)[j], [fold(label) for label in labels]
    found = list(data.levels(name))
    known = {fold(level): k for k, level in enumerate(found)}
    used = np.bincount(data.labels, minlength=len(found)) if j == class_column(data) else np.ones(len(found))
    spare = [k for key, k in known.items() if not (used[k] or key in keys or k in unfinished[:, j])]
    for key, label in zip(keys, labels, strict=True):
        if key not in known:
            if isinstance(category := data.input_columns.get(name), Category):
                raise InputError(category.refusal(label))
            known[key] = k = spare.pop(0) if spare else len(found)
            found[k : k + 1] = [label]
    cells = new[:, j]
    given = ~np.isnan(cells)
    # AA and Aa may both be levels.
    places = [found.index(each) if each in found else known[fold(each)] for each in labels]
    cells[given] = np.array(places)[cells[given].astype(np.intp)]
    if tuple(found) == data.levels(name):
        return data
    if j != class_column(data):
        return replace(
            data, table=data.table.with_column(replace(data.table.named[name], levels=tuple(found)))
        )
    limits.require_at_most(len(found), limits.CLASSES, "classes")
    return replace(data, classes=tuple(found))


def _in_view(document: Document, old: Dataset, touched: Array) -> Document:
    """A view that fitted the points goes on fitting them; any other moves only to show the new ones."""
    data, frame = document.data, document.sheet.frame
    if not len(touched):
        return document
    points = data.rows(touched)
    shown = [*zip(frame.places(points), (frame.x, frame.y), strict=True)]
    if frame.up is not None and not data.classes:
        shown.append((points.y[:, frame.target], frame.colours))
    outside = any(places.min() < low or places.max() > high for places, (low, high) in shown)
    return (
        document.set("frame", frame.around(data))
        if outside or (len(old) and frame == frame.around(old))
        else document
    )


def typed(data: Dataset, column: int, text: str, comma: bool = False) -> Block:
    """With `comma`, the system writes 1,234 for a little over one."""
    if levels(data, column):
        return Block(np.zeros((1, 1)), {0: (" ".join(text.split()),)})
    days = days_since(_origin(data, column), text.strip())
    return Block(np.array([[number(_pointed(text) if comma else text) if days is None else days]]))


def _origin(data: Dataset, column: int) -> datetime:
    return origin_of(data, names(data)[column]) if column < len(names(data)) else ZERO


def _pointed(text: str) -> str:
    """Cells that are one number with a decimal comma get a point."""
    return re.sub(r"(?m)(^|\t)( *[-+−]?\d+),(\d+(?:[eE][-+]?\d+)? *)(?=\t|\r?$)", r"\1\2.\3", text)


def pasted(data: Dataset, column: int, text: str, comma: bool = False) -> Block:
    """The block that `text` gives when its first column goes to `column`."""
    lines = text.rstrip().split("\n", 1)
    if not lines[0] and len(lines) == 1:
        raise InputError("There is no text to paste. Copy some cells first.")
    if "\t" not in text and levels(data, column):
        indices, words = _labelled(text.rstrip().splitlines())
        return Block(indices[:, None], {0: words})
    if len(lines) == 1 and is_number(lines[0].strip()):
        return typed(data, column, text, comma)
    # With room for only one column of numbers, a comma cannot be what separates them.
    last = column == len(names(data)) - 1 or (comma and _pointed(lines[0]) != lines[0])
    table = read_text(text, ReadOptions(separator="tab" if last or "\t" in lines[0] else None))
    if comma and any(each.doubt for each in table.columns):
        table = read_text(text, replace(table.detected, decimal="comma"))
    # A gap in a lone column keeps its row, so that the column still lines up with its neighbours.
    lone = len(table.columns) == 1
    rows = table.lines - 1 - (table.detected.header_row or 0) if lone else np.arange(len(table))
    values, labels = np.full((rows[-1] + 1, len(table.columns)), np.nan), {}
    for j, each in enumerate(table.columns):
        if levels(data, column + j):
            values[rows, j], labels[j] = _labelled(list(each.cells()))
        else:
            values[rows, j] = _numbers(each, _origin(data, column + j))
    return Block(values, labels, table.names if all(each.named for each in table.columns) else ())


def _numbers(column: Column, origin: datetime) -> Array:
    if column.doubt:
        raise InputError(f"{column.doubt} {_PREVIEW}")
    if column.kind == "date" and ZERO not in (origin, column.origin):
        return (column.values - dates.microseconds(origin)) / dates.DAY
    if column.kind in ("text", "date"):
        raise InputError(f"{quoted(column.sample()[0])} is not a number. {_PREVIEW}")
    return column.values


def _labelled(texts: list[str]) -> tuple[Array, tuple[str, ...]]:
    found = {text: re.sub(f"^'{LIKE_A_FORMULA}", "", " ".join(text.split())) for text in dict.fromkeys(texts)}
    labels = {text: label for text, label in found.items() if label in ("-", "−") or not is_missing(label)}
    indices = {text: k for k, text in enumerate(labels)}
    return np.array([indices.get(text, np.nan) for text in texts], float), tuple(labels.values())


def copied(data: Dataset, rows: Array, columns: range, comma: bool = False) -> str:
    """Rows of cells, with tabs between and every digit kept."""

    def texts(j: int) -> list[str]:
        # The apostrophe keeps a spreadsheet from running a label such as =1+1.
        if labels := [re.sub(f"^{LIKE_A_FORMULA}", "'", name) for name in levels(data, j)]:
            labels = ['"' + name.replace('"', '""') + '"' if '"' in name else name for name in labels]
            return np.array([*labels, ""], object)[np.nan_to_num(rows[:, j], nan=-1).astype(np.intp)].tolist()
        mark = "," if comma else "."
        return [exact(value).replace(".", mark) if value == value else "" for value in rows[:, j].tolist()]

    return "\n".join(map("\t".join, zip(*map(texts, columns), strict=True))) + "\n"
