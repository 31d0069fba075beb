"""Choosing a table's columns as inputs and targets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.data.dataset import Array, Dataset
from playground.data.origins import Origins, counting, written
from playground.files.tables import dates, gaps
from playground.files.tables.names import split_unit
from playground.files.tables.options import quoted
from playground.files.tables.table import Column, Table, fold

# Each column is a name, or a position from 1.
Columns = Sequence[str | int]
_TARGETS = ("target", "label", "class")


@dataclass(frozen=True)
class Selection:
    data: Dataset
    rows_skipped: int
    notes: tuple[str, ...]
    # What each date column counts from, by name.
    origins: Origins
    # For each row of the table, whether it became a point.
    kept: Array
    # Values that may be undeclared codes for "missing".
    suspects: tuple[str, ...] = ()


class Roles(NamedTuple):
    """Positions from 1, in the order of `select`'s arguments."""

    x: tuple[int, ...]
    y: tuple[int, ...]
    classify: bool


def select(
    table: Table,
    x: Columns = (),
    y: Columns = (),
    classify: bool = False,
    every_input: bool = False,
    origins: Origins | None = None,
) -> Selection:
    """The rows that have a value in each chosen column. `every_input` lets y alone choose all the others."""
    inputs, targets = _choose(table, x, y, classify, every_input)
    limits.require_at_most(len(inputs), limits.INPUTS, "inputs")
    limits.require_at_most(len(targets), limits.TARGETS, "targets")
    if classify and len(targets) > 1:
        raise InputError("To classify, choose one target column.")
    if classify:
        targets = [targets[0].as_labels()]
    for column in inputs:
        _require_usable(table, column, "An input needs numbers or dates.")
    for column in targets:
        _require_usable(
            table,
            column,
            "" if classify else "To learn its labels, train a network and classify (--classify).",
        )
    chosen = [*inputs, *targets]
    whole = np.logical_and.reduce([np.isfinite(column.values) for column in chosen])
    if not whole.any():
        raise InputError(f"No row of {table.title} has a value in each of the chosen columns.")
    skipped = len(table) - int(whole.sum())
    used = {
        column.name: (origins or {}).get(column.name) or dates.moment(np.nanmin(column.values))
        for column in chosen
        if column.kind == "date"
    }
    classes, y_values = _classes(targets[0], whole) if classify else ((), _matrix(targets, whole, used))
    data = Dataset(
        _matrix(inputs, whole, used),
        y_values,
        np.zeros(len(table) - skipped, bool),
        tuple(column.name for column in inputs),
        tuple(column.name for column in targets),
        classes,
        source=" ".join([f"From {table.title}.", *counting(used)]),
    )
    notes = [*table.notes, *(note for column in chosen for note in column.notes), *counting(used)]
    if skipped and (holes := ~whole & ~np.isin(table.lines, table.set_aside)).any():
        notes.append(_why_skipped(table, chosen, int(holes.argmax()), int(holes.sum())))
    measured = [column for column in (inputs if classify else chosen) if column.kind == "number"]
    suspects = {code: c.name for c in reversed(measured[:50]) if (code := gaps.suspect(c.values[whole]))}
    notes += [
        f"In {quoted(name)}, {code} lies far from the other values. It is used as a number, but may be a code"
        f" for a missing value (--missing={code})."
        for code, name in list(suspects.items())[-3:]
    ]
    return Selection(data, skipped, tuple(notes), used, whole, tuple(suspects)[-3:])


def read_inputs(table: Table, names: Sequence[str], origins: Origins) -> Array:
    """A model's inputs for every row, in order, with NaN where a cell has no value."""
    if (
        not any(map(table.named, names))
        and not table.detected.header_row
        and len(names) == len(table.columns)
    ):
        columns = list(table.columns)
    else:
        columns = [_same_quantity(table, name) for name in names]
    for name, column in zip(names, columns, strict=True):
        _require_usable(table, column, "An input needs numbers or dates.")
        if column.kind == "date" and name not in origins:
            raise InputError(f"Column {quoted(column.name)} holds dates, but the model was given numbers.")
        if column.kind != "date" and name in origins:
            raise InputError(f"Column {quoted(column.name)} holds numbers, but the model was given dates.")
    own = {column.name: origins[name] for name, column in zip(names, columns, strict=True) if name in origins}
    return _matrix(columns, slice(None), own)


def _same_quantity(table: Table, name: str) -> Column:
    """The column for a model's input. Its unit may be left off, but may not be another."""
    bare, unit = split_unit(name)
    column = table.column(name if table.named(name) or not table.named(bare) else bare)
    theirs = split_unit(column.name)[1]
    # Letter case tells milli from mega.
    if unit and theirs and (fold(unit) != fold(theirs) or (unit[1:] and {unit[0], theirs[0]} == {"m", "M"})):
        raise InputError(
            f"The model was given {quoted(name)}, but {table.title} has {quoted(column.name)}."
            " Convert the column and rename it."
        )
    return column


def suggest(table: Table) -> Roles:
    """A first choice for the window. A role is left empty if no column suits it."""

    def roles(x: Sequence[Column], y: Sequence[Column], classify: bool = False) -> Roles:
        x_at, y_at = (tuple(table.columns.index(column) + 1 for column in chosen) for chosen in (x, y))
        return Roles(x_at, y_at, classify)

    numeric = quantities(table)
    x, y, z = ([column for column in table.named(name)[:1] if column in numeric] for name in "xyz")
    for target in (c for name in _TARGETS for c in table.named(name) if c.kind in ("number", "text")):
        inputs = [column for column in numeric if column is not target]
        classify = target.kind == "text" or _looks_like_classes(target)
        # A label that differs in every row is a row's name.
        if inputs and (target.kind == "number" or len(target.labels) <= min(limits.CLASSES, len(table) - 1)):
            return roles(x + y if x and y else inputs[: limits.INPUTS], [target], classify)
    plane = x + y if x and y else numeric[:2]
    labels = [c for c in table.columns if c not in plane and _looks_like_classes(c)]
    if len(plane) == 2 and labels and all(column.kind == "number" for column in plane):
        return roles(plane, labels[:1], True)
    if x and y:
        return roles(x + y, z) if z else roles(x, y)
    others = [column for column in numeric if column not in y]
    if y and others:
        return roles(others[:2] if table.named("x1") else others[:1], y)
    numeric.sort(key=lambda column: column.kind != "date")
    return roles(numeric[:1], numeric[1:2])


def _looks_like_classes(column: Column) -> bool:
    if column.kind == "text":
        return 2 <= len(column.labels) <= min(limits.CLASSES, len(column.values) // 2)
    named = column.kind == "number" and column.name.lower() in (*_TARGETS, "group")
    found = np.unique(column.values[np.isfinite(column.values)][:10_000]) if named else np.empty(0)
    return 0 < len(found) <= min(limits.CLASSES, len(column.values) - 1) and not (found % 1).any()


def quantities(table: Table) -> list[Column]:
    """Columns of numbers or dates, but not the unnamed row numbers that R and pandas write."""
    numeric = [column for column in table.columns if column.kind in ("number", "date")]
    first = table.columns[0]
    unnamed = table.detected.header_row and (not first.named or first.name == "Unnamed: 0")
    if unnamed and first.kind == "number" and len(numeric) > 2:
        numbers = first.values[np.isfinite(first.values)]
        if (numbers % 1 == 0).all():
            return numeric[1:]
    return numeric


def _choose(
    table: Table, x: Columns, y: Columns, classify: bool, every_input: bool
) -> tuple[list[Column], list[Column]]:
    inputs, targets = ([table.column(which) for which in ([c] if isinstance(c, str) else c)] for c in (x, y))
    if inputs and targets:
        return inputs, targets
    free = [column for column in quantities(table) if column not in inputs + targets]
    named_x, named_y = ([c for c in table.named(name) if c not in inputs + targets] for name in "xy")
    if targets:
        inputs = free if every_input or len(free) == 1 else named_x[:1]
    elif inputs:
        targets = named_y if len(named_y) == 1 else free if len(free) == 1 else []
    elif classify and len(labels := [c for c in table.columns if _looks_like_classes(c)]) == 1:
        inputs, targets = [column for column in free if column not in labels], labels
    elif len(named_x) == len(named_y) == 1:
        inputs, targets = named_x, named_y
    elif len(free) == 2:
        inputs, targets = free[:1], free[1:]
    if not inputs or not targets:
        raise InputError(f"Choose the columns of {table.title} with --x and --y. {table.listing()}")
    return inputs, targets


def _require_usable(table: Table, column: Column, if_text: str) -> None:
    place = f"Column {quoted(column.name)} of {table.title}"
    if column.doubt:
        raise column.doubt.with_traceback(None)
    if column.kind == "empty":
        raise InputError(f"{place} has no values.")
    if column.kind == "text" and if_text:
        example = column.labels[0]
        way_on = "Give every cell the same unit. " if re.match(r"-?[\d.,]+ ?[^\d.,]", example) else ""
        raise InputError(f"{place} holds text, such as {quoted(example)}. {way_on}{if_text}")


def _matrix(columns: list[Column], rows: Array | slice, origins: Origins) -> Array:
    def values(column: Column) -> Array:
        if column.kind != "date":
            return column.values[rows]
        return (column.values[rows] - (origins[column.name] - dates.EPOCH) / dates.MICROSECOND) / dates.DAY

    return np.column_stack([values(column) for column in columns])


def _classes(column: Column, rows: Array) -> tuple[tuple[str, ...], Array]:
    """Class names in sorted order, and each row's index among them."""
    found, indices = np.unique(column.values[rows], return_inverse=True)
    if len(found) > limits.CLASSES:
        raise InputError(
            f"Column {quoted(column.name)} has more labels than the limit of {limits.CLASSES} classes."
        )
    if column.kind == "text":
        names = [column.labels[int(k)] for k in found]
        places = np.array([sorted(names).index(name) for name in names], float)
        return tuple(sorted(names)), places[indices, None]
    if column.kind == "date":
        return tuple(written(dates.moment(float(value))) for value in found), indices[:, None].astype(float)
    return tuple(str(value).removesuffix(".0") for value in found), indices[:, None].astype(float)


def _why_skipped(table: Table, chosen: list[Column], row: int, skipped: int) -> str:
    column = next(column for column in chosen if np.isnan(column.values[row]))
    cell = column.cell(row)
    return (
        f"Left out {counted(skipped, 'row')} without a usable value; {'it' if skipped == 1 else 'the first'}"
        f" is row {table.lines[row]}, where {quoted(column.name)} is {quoted(cell) if cell else 'empty'}."
    )
