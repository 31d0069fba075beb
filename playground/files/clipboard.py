"""Cells as the text that is typed, pasted and copied. No Qt here."""

import re

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.files import cells
from playground.files.cells import Block
from playground.files.spreadsheets import LIKE_A_FORMULA
from playground.files.tables import Column, ReadOptions, number, read_text
from playground.files.tables.numbers import is_missing, is_number
from playground.files.tables.options import quoted

_PREVIEW = "Paste it onto the canvas instead, to choose how it is read."


def typed(data: Dataset, column: int, text: str) -> Block:
    if column == cells.class_column(data):
        return Block(np.zeros((1, 1)), (" ".join(text.split()),))
    return Block(np.array([[number(text)]]))


def pasted(data: Dataset, column: int, text: str) -> Block:
    """The block that `text` gives when its first column goes to `column`."""
    lines = text.rstrip().split("\n", 1)
    if not lines[0] and len(lines) == 1:
        raise InputError("There is no text to paste. Copy some cells first.")
    labels_at = cells.class_column(data)
    if "\t" not in text and column == labels_at:
        indices, labels = _labelled(text.rstrip().splitlines())
        return Block(indices[:, None], labels)
    if len(lines) == 1 and is_number(lines[0].strip()):
        return typed(data, column, text)
    # With room for only one column of numbers, a comma cannot be what separates them.
    last = column == len(cells.names(data)) - 1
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
        if j == cells.class_column(data):
            return np.array([*labels, ""], object)[np.nan_to_num(rows[:, j], nan=-1).astype(np.intp)].tolist()
        return [cells.exact(value) if value == value else "" for value in rows[:, j].tolist()]

    return "\n".join(map("\t".join, zip(*map(texts, columns), strict=True))) + "\n"
