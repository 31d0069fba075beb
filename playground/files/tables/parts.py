"""Headers further down a table, which may put its columns in another order or change what they hold."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.data.formula.names import split_loosely
from playground.files.tables.layout import holds_value
from playground.files.tables.names import compose, is_units
from playground.files.tables.numbers import is_no_number
from playground.files.tables.options import Ambiguous, quoted
from playground.files.tables.table import Column, Table

_BLOCK = 5000


class Part(NamedTuple):
    """The rows under one header."""

    line: int
    rows: range
    # For each column of the table, its name here and its place here.
    names: tuple[str, ...]
    places: list[int]


def parts_of(table: Table) -> list[Part]:
    """None, unless a later header differs from the first."""
    numeric = [j for j, column in enumerate(table.columns) if column.kind in ("number", "date")]
    if not numeric or not table.detected.header_row:
        return []
    empty = np.logical_and.reduce([np.isnan(table.columns[j].values) for j in numeric])
    ends = np.flatnonzero(empty[:-1] & ~empty[1:]).tolist()
    cells = [list(column.cells()) for column in table.columns] if ends else []
    straight = list(range(len(table.columns)))
    parts = [Part(table.detected.header_row, range(len(table)), table.names, straight)]

    def is_words(row: int) -> bool:
        words = [cells[j][row] for j in numeric if not is_no_number(cells[j][row])]
        return len(words) >= min(len(numeric), 2) and not any(map(holds_value, words))

    def is_known(row: int) -> bool:
        return any(table.named(split_loosely(column[row])[0]) for column in cells if column[row])

    for end in filter(is_words, ends):
        last = [column[end] for column in cells]
        has_units = end and is_words(end - 1) and is_units(last) and not all(map(table.named, last))
        row = end - bool(has_units)
        names = [column[row] for column in cells]
        # Words such as "sensor,off" are a header only if they are set apart like one.
        apart = row and (empty[row - 1] or table.lines[row] - table.lines[row - 1] > 1) and len(numeric) > 1
        if row and (is_known(row) or (apart and len(set(names)) == len(names))):
            names = [name for name, *_ in compose([], names, last if has_units else [], len(names))]
            parts[-1] = parts[-1]._replace(rows=range(parts[-1].rows.start, row))
            parts.append(Part(int(table.lines[row]), range(end + 1, len(table)), *_matched(table, names)))
    return parts if any(part.names != table.names or part.places != straight for part in parts) else []


def _matched(table: Table, names: list[str]) -> tuple[tuple[str, ...], list[int]]:
    """A column is where its name is. Those that are not named again take the other places in turn."""
    places: dict[int, int] = {}
    for at, name in enumerate(names):
        found = [table.columns.index(column) for column in table.named(name)]
        if at in found or not (name or table.columns[at].named):
            found = [at]
        if len(found) == 1:
            places.setdefault(found[0], at)
    free = (at for at in range(len(names)) if at not in places.values())
    order = [places[j] if j in places else next(free) for j in range(len(names))]
    return tuple(table.names[j] if j in places else names[at] for j, at in enumerate(order)), order


def rearranged(columns: list[Column], parts: list[Part], part: int | None) -> list[Column]:
    """Unread columns with each part's cells in their places: of all parts, or of those with one header."""
    headers = {each.names: each.line for each in reversed(parts)}
    kinds = sorted(headers, key=headers.__getitem__)
    if part:
        if not 0 < part <= len(kinds):
            raise InputError(f"There is no part {part}: the table has {len(kinds)}.")
        parts = [each for each in parts if each.names == kinds[part - 1]]
    cells = [list(column.cells()) for column in columns]
    choices = {k: f"the rows under row {headers[names]}" for k, names in enumerate(kinds, 1)}
    choices = dict(list(choices.items())[:4]) | {0: "all as one table"}
    lines = np.concatenate([columns[0].lines[each.rows.start : each.rows.stop] for each in parts])
    result = []
    for j, column in enumerate(columns):
        own = [cell for each in parts for cell in cells[each.places[j]][each.rows.start : each.rows.stop]]
        blocks = ["\n".join(own[i : i + _BLOCK]) for i in range(0, len(own), _BLOCK)]
        column = replace(column, blocks=blocks, lines=lines)
        other = next((names for names in kinds if names[j] != kinds[0][j]), None)
        if other and part is None:
            change = (
                f"In row {headers[other]}, a new header has {quoted(other[j])} for {quoted(kinds[0][j])}."
            )
            column.doubt = Ambiguous(change, "part", choices)
        elif part and (name := parts[0].names[j]) != kinds[0][j]:
            column = replace(column, name=name or f"column {j + 1}", named=bool(name), aliases=())
        result.append(column)
    return result
