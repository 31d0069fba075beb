"""The open points as cells to type, paste and copy: inputs, then targets, then the test mark."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.data.dataset import Array, Dataset
from playground.data.origins import COUNTS
from playground.files.spreadsheets import LIKE_A_FORMULA
from playground.files.tables import Column, ReadOptions, number, read_text
from playground.files.tables.numbers import is_missing, is_number
from playground.files.tables.options import quoted
from playground.files.tables.table import fold
from playground.session.document import Document

_PREVIEW = "Paste it onto the canvas instead, to choose how it is read."


class Block(NamedTuple):
    """Cells to write, with NaN for those to leave alone. In a class column they are indices into `labels`."""

    values: Array
    labels: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


def names(data: Dataset) -> tuple[str, ...]:
    return (*data.x_names, *data.y_names)


def class_column(data: Dataset) -> int | None:
    return data.inputs if data.classes else None


def values(data: Dataset, rows: Array | slice) -> Array:
    return np.column_stack([data.x[rows], data.y[rows], data.test[rows]])


def exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def renamed(document: Document, column: int, name: str) -> Document:
    data, name = document.data, " ".join(name.split())
    if not name:
        raise InputError("A column needs a name.")
    if any(fold(name) == fold(other) for j, other in enumerate(names(data)) if j != column):
        raise InputError(f"Another column is called {quoted(name)}.")
    return document.set("data", _with_name(data, column, name))


def _with_name(data: Dataset, column: int, name: str) -> Dataset:
    """A date column keeps its origin."""
    old = names(data)
    new = (*old[:column], name, *old[column + 1 :])
    source = data.source.replace(f". {old[column]} {COUNTS} ", f". {name} {COUNTS} ")
    return replace(data, x_names=new[: data.inputs], y_names=new[data.inputs :], source=source)


def written(
    document: Document, unfinished: Array, row: int, column: int, block: Block
) -> tuple[Document, Array]:
    """The block written from one cell on. Below the points come `unfinished` rows, each a point once full."""
    old = document.data
    height, width = block.values.shape
    room = unfinished.shape[1] - column
    if width > room or (width == room and not np.isin(np.nan_to_num(block.values[:, -1]), (0, 1)).all()):
        raise InputError(f"The cells have {counted(width, 'column')}, and there is room for {room - 1}.")
    limits.require_at_most(row + height, limits.ROWS, "rows")
    new = np.full((height, unfinished.shape[1]), np.nan)
    new[:, column : column + width] = block.values
    data = _with_labels(old, unfinished, new, block.labels) if block.labels else old
    if block.names and not len(old):
        for j, name in enumerate(block.names[: room - 1], column):
            data = _with_name(data, j, name)

    inside = min(max(len(old) - row, 0), height)
    before = values(old, slice(row, row + inside))
    after = np.where(np.isnan(new[:inside]), before, new[:inside])
    if not np.array_equal(before, after):
        x, y, test = old.x.copy(), old.y.copy(), old.test.copy()
        x[row : row + inside], y[row : row + inside], test[row : row + inside] = _parts(old, after)
        data = replace(data, x=x, y=y, test=test)

    start = max(row - len(old), 0)
    below = np.full((max(len(unfinished), start + height - inside), new.shape[1]), np.nan)
    below[: len(unfinished)] = unfinished
    np.copyto(below[start : start + height - inside], new[inside:], where=~np.isnan(new[inside:]))
    full = ~np.isnan(below[:, :-1]).any(axis=1)
    if full.any():
        x, y, test = _parts(old, below[full])
        data = replace(data.added(x, y), test=np.concatenate([data.test, test]))

    if not len(old) and len(data) > 1:
        # A block pasted into an empty table is measurements, as a file's rows are.
        data = replace(data, ids=np.arange(len(data)))
        document = document.with_sheet(automatic="network")
    if len(data.classes) > len(old.classes):
        document = document.restarted(data=data, pins=())
    else:
        document = document.set("data", data)
    touched = np.concatenate([after[(after != before)[:, :-1].any(axis=1)], below[full]])
    return _in_view(document, old, touched), trimmed(below[~full])


def trimmed(unfinished: Array) -> Array:
    """Without the empty rows at the end."""
    filled = np.flatnonzero(~np.isnan(unfinished[:, :-1]).all(axis=1) | (unfinished[:, -1] == 1))
    return unfinished[: filled[-1] + 1 if len(filled) else 0]


def _parts(data: Dataset, rows: Array) -> tuple[Array, Array, Array]:
    return rows[:, : data.inputs], rows[:, data.inputs : -1], rows[:, -1] == 1


def _with_labels(data: Dataset, unfinished: Array, new: Array, labels: tuple[str, ...]) -> Dataset:
    """Turns the labels in `new` into classes. A new name goes to a class with no points, if there is one."""
    classes, keys = list(data.classes), [fold(label) for label in labels]
    known = {fold(name): k for k, name in enumerate(classes)}
    used = np.bincount(data.labels, minlength=len(classes))
    spare = [k for key, k in known.items() if not (used[k] or key in keys or k in unfinished[:, data.inputs])]
    for key, label in zip(keys, labels, strict=True):
        if key not in known:
            known[key] = k = spare.pop(0) if spare else len(classes)
            classes[k : k + 1] = [label]
    limits.require_at_most(len(classes), limits.CLASSES, "classes")
    cells = new[:, data.inputs]
    given = ~np.isnan(cells)
    cells[given] = np.array([known[key] for key in keys])[cells[given].astype(np.intp)]
    return data if tuple(classes) == data.classes else replace(data, classes=tuple(classes))


def _in_view(document: Document, old: Dataset, touched: Array) -> Document:
    """A view that fitted the points goes on fitting them; any other moves only to show the new ones."""
    data, frame = document.data, document.sheet.frame
    if not len(touched):
        return document
    x, y, test = _parts(data, touched)
    shown = [
        *zip(frame.places(replace(data.rows(slice(0)), x=x, y=y, test=test)), (frame.x, frame.y), strict=True)
    ]
    if data.kind == "surface":
        shown.append((y[:, frame.target], frame.colours))
    outside = any(places.min() < low or places.max() > high for places, (low, high) in shown)
    return (
        document.set("frame", frame.around(data))
        if outside or (len(old) and frame == frame.around(old))
        else document
    )


def typed(data: Dataset, column: int, text: str) -> Block:
    if column == class_column(data):
        return Block(np.zeros((1, 1)), (" ".join(text.split()),))
    return Block(np.array([[number(text)]]))


def pasted(data: Dataset, column: int, text: str) -> Block:
    """The block that `text` gives when its first column goes to `column`."""
    lines = text.rstrip().split("\n", 1)
    if not lines[0] and len(lines) == 1:
        raise InputError("There is no text to paste. Copy some cells first.")
    labels_at = class_column(data)
    if "\t" not in text and column == labels_at:
        indices, labels = _labelled(text.rstrip().splitlines())
        return Block(indices[:, None], labels)
    if len(lines) == 1 and is_number(lines[0].strip()):
        return typed(data, column, text)
    # With room for only one column of numbers, a comma cannot be what separates them.
    last = column == len(names(data)) - 1
    table = read_text(text, ReadOptions(separator="tab" if last or "\t" in lines[0] else None))
    # A gap in a lone column keeps its row, so that the column still lines up with its neighbours.
    lone = len(table.columns) == 1
    rows = table.lines - 1 - (table.detected.header_row or 0) if lone else np.arange(len(table))
    values, labels = np.full((rows[-1] + 1, len(table.columns)), np.nan), ()
    for j, each in enumerate(table.columns):
        if column + j == labels_at:
            values[rows, j], labels = _labelled(list(each.cells()))
        else:
            values[rows, j] = _numbers(each)
    return Block(values, labels, table.names if all(each.named for each in table.columns) else ())


def _numbers(column: Column) -> Array:
    if column.doubt:
        raise InputError(f"{column.doubt} {_PREVIEW}")
    if column.kind in ("text", "date"):
        raise InputError(f"{quoted(column.sample()[0])} is not a number. {_PREVIEW}")
    return column.values


def _labelled(texts: list[str]) -> tuple[Array, tuple[str, ...]]:
    found = {text: re.sub(f"^'{LIKE_A_FORMULA}", "", " ".join(text.split())) for text in dict.fromkeys(texts)}
    labels = {text: label for text, label in found.items() if label in ("-", "−") or not is_missing(label)}
    indices = {text: k for k, text in enumerate(labels)}
    return np.array([indices.get(text, np.nan) for text in texts], float), tuple(labels.values())


def copied(data: Dataset, rows: Array, columns: range) -> str:
    """Rows of cells, with tabs between and every digit kept."""
    # The apostrophe keeps a spreadsheet from running a label such as =1+1.
    labels = [re.sub(f"^{LIKE_A_FORMULA}", "'", name) for name in data.classes]
    labels = ['"' + name.replace('"', '""') + '"' if '"' in name else name for name in labels]

    def texts(j: int) -> list[str]:
        if j == class_column(data):
            return np.array([*labels, ""], object)[np.nan_to_num(rows[:, j], nan=-1).astype(np.intp)].tolist()
        return [exact(value) if value == value else "" for value in rows[:, j].tolist()]

    return "\n".join(map("\t".join, zip(*map(texts, columns), strict=True))) + "\n"
