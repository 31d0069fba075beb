"""Choosing a table's columns as inputs and targets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.data import choosing
from playground.data import columns as kept
from playground.data.calculating import made_from, sources
from playground.data.columns import fold, is_identifier
from playground.data.dataset import Array, Dataset
from playground.data.formula import calculated
from playground.data.formula.names import split_loosely
from playground.data.origins import Origins, counting, date_origins
from playground.files.tables import gaps
from playground.files.tables.keeping import calculating, kept_column, named_apart, origins_of
from playground.files.tables.options import quoted
from playground.files.tables.table import MOST_LABELS, Column, Table

# Each column is a name, or a position from 1.
Columns = Sequence[str | int]
_TARGETS = ("target", "label", "class")


@dataclass(frozen=True)
class Selection:
    data: Dataset
    rows_skipped: int
    notes: tuple[str, ...]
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
    columns: Sequence[str] = (),
    long_text: bool = True,
) -> Selection:
    """The rows that have a value in each chosen column. `every_input` lets y alone choose all the others.

    `columns` are calculated ones, each "NAME=FORMULA". The points keep the table's other columns too:
    without `long_text`, all but those with a thousand different words, which are slow to keep.
    """
    apart = named_apart(table)
    since = origins_of(apart.columns)
    apart = calculating(apart, columns, since)
    table = replace(table, columns=table.columns + apart.columns[len(table.columns) :])
    own = dict(zip(table.columns, apart.columns, strict=True))
    inputs, targets = ([own[c] for c in each] for each in _choose(table, x, y, classify, every_input))
    limits.require_at_most(len(inputs), limits.INPUTS, "inputs")
    limits.require_at_most(len(targets), limits.TARGETS, "targets")
    if classify and len(targets) > 1:
        raise InputError("To classify, choose one target column.")
    if classify:
        targets = [targets[0].as_labels()]
    for column in inputs:
        _require_usable(table, column, "An input needs numbers or dates." * _holds_quantities(column))
    for column in targets:
        _require_usable(
            table,
            column,
            "" if classify else "To learn its labels, train a network and classify (--classify).",
        )
    chosen = [*inputs, *targets]
    whole = np.logical_and.reduce([np.isfinite(column.values) for column in chosen])
    whole &= (present := ~np.isin(table.lines, table.set_aside))
    if not whole.any():
        raise InputError(f"No row of {table.title} has a value in each of the chosen columns.")
    skipped = len(table) - int(whole.sum())
    used = {column.name: since[column.name] for column in chosen if column.name in since}
    stored = {
        column.name: kept_column(column, since)
        for column in apart.columns
        if long_text or len(column.labels) < MOST_LABELS or column in chosen
    }
    if classify:
        stored[targets[0].name] = kept_column(targets[0], since, as_labels=True)
    every = [each if present.all() else each.rows(present) for each in stored.values()]
    data = choosing.chosen(
        kept.WholeTable.of(every, int(present.sum())),
        [column.name for column in inputs],
        [column.name for column in targets],
        classify,
        " ".join([f"From {table.title}.", *counting(since)]),
    )
    notes = [*table.notes, *(note for column in chosen for note in column.notes), *counting(used)]
    if skipped and (holes := ~whole & present).any():
        notes.append(_why_skipped(table, chosen, int(holes.argmax()), int(holes.sum())))
    measured = [column for column in (inputs if classify else chosen) if column.kind == "number"]
    suspects = {code: c.name for c in reversed(measured[:50]) if (code := gaps.suspect(c.values[whole]))}
    notes += [gaps.warning(name, code) for code, name in list(suspects.items())[-3:]]
    return Selection(data, skipped, tuple(notes), whole, tuple(suspects)[-3:])


def _holds_quantities(column: Column) -> bool:
    """Text such as 3 kg and 500 g is numbers that could not be read, and no category."""
    # Nor are dates in an unknown form, with a value for each row.
    if 4 < len(column.labels) == np.isfinite(column.values).sum() and all(
        re.search(r"\d", each) for each in column.labels
    ):
        return True
    measures = [label for label in column.labels[:100] if re.fullmatch(r"-?[\d.,]+ ?[^\d.,]+", label)]
    return len(measures) > limits.CLASSES or (
        len(measures) > 1 and len(column.labels) > len(column.values) / 2
    )


def columns_needed(data: Dataset, table: Table | None = None) -> list[str]:
    """A model's input columns, or what they are calculated from, unless the table has only the result."""

    def has(name: str) -> bool:
        return table is None or bool(table.named(name) or table.named(split_loosely(name)[0]))

    @cache
    def needed(name: str) -> tuple[str, ...]:
        if name not in data.table.formulas:
            return (name,)
        parts = tuple(dict.fromkeys(each for source in made_from(data, name) for each in needed(source)))
        return parts if all(map(has, parts)) or not has(name) else (name,)

    return list(dict.fromkeys(each for name in data.input_columns for each in needed(name)))


def model_inputs(table: Table, data: Dataset, notes: list[str]) -> Array:
    """Every row of the table as inputs like those of `data`, with NaN where a cell has no known value."""
    names = columns_needed(data, table)
    texts = [name for name in names if name in data.input_columns and data.levels(name)]
    found = dict(zip(names, _matched(table, names, date_origins(data, names), texts), strict=True))
    for name, formula in data.table.formulas.items():
        if name not in found and set(made_from(data, name)) <= found.keys():
            values = calculated(formula, {each: found[each].values for each in made_from(data, name)})
            found[name] = kept.Column(name, np.broadcast_to(values, len(table)))
    return choosing.encoded_like(data, [found[name] for name in data.input_columns], notes)


def _matched(table: Table, names: Sequence[str], origins: Origins, texts: Sequence[str]) -> list[kept.Column]:
    if (
        not any(map(table.named, names))
        and not table.detected.header_row
        and len(names) == len(table.columns)
    ):
        columns = list(table.columns)
    else:
        columns = [_same_quantity(table, name) for name in names]
    columns = [c.as_labels() if name in texts else c for name, c in zip(names, columns, strict=True)]
    for name, column in zip(names, columns, strict=True):
        _require_usable(table, column, "The model was given numbers or dates there." * (name not in texts))
        if column.kind == "date" and name not in origins and not column.origin:
            raise InputError(f"Column {quoted(column.name)} holds dates, but the model was given numbers.")
        if column.kind != "date" and name in origins:
            raise InputError(f"Column {quoted(column.name)} holds numbers, but the model was given dates.")
    own = {
        c.name: since
        for name, c in zip(names, columns, strict=True)
        if (since := origins.get(name, c.origin))
    }
    return [kept_column(column, own) for column in columns]


def _same_quantity(table: Table, name: str) -> Column:
    """The column for a model's input. Its unit may be left off, but may not be another."""
    bare, unit = split_loosely(name)
    column = table.column(name if table.named(name) or not table.named(bare) else bare)
    theirs = "" if name in column.aliases and column.origin else split_loosely(column.name)[1]
    # Letter case tells milli from mega.
    if unit and theirs and (fold(unit) != fold(theirs) or (unit[1:] and {unit[0], theirs[0]} == {"m", "M"})):
        raise InputError(
            f"The model was given {quoted(name)}, but {table.title} has {quoted(column.name)}."
            " Convert the column and rename it."
        )
    return column


def suggest(table: Table, classes: bool = True) -> Roles:
    """A first choice for the window. A role is left empty if no column suits it.

    Without `classes`, labels are the target only where their column's name says so.
    """

    def roles(x: Sequence[Column], y: Sequence[Column], classify: bool = False) -> Roles:
        x_at, y_at = (tuple(table.columns.index(column) + 1 for column in chosen) for chosen in (x, y))
        return Roles(x_at, y_at, classify)

    numeric = measurements(table)
    x, y, z = ([column for column in table.named(name)[:1] if column in numeric] for name in "xyz")
    for target in (c for name in _TARGETS for c in table.named(name) if c.kind in ("number", "text")):
        inputs = [column for column in numeric if column is not target]
        classify = target.kind == "text" or _looks_like_classes(target)
        # A label that differs in every row is a row's name.
        if inputs and (target.kind == "number" or len(target.labels) <= min(limits.CLASSES, len(table) - 1)):
            return roles(x + y if x and y else inputs[: limits.INPUTS], [target], classify)
    plane = x + y if x and y else numeric[:2]
    labels = [c for c in table.columns if c not in plane and _looks_like_classes(c)]
    if classes and len(plane) == 2 and labels and all(column.kind == "number" for column in plane):
        # A class is usually the first column, or else the last.
        return roles(plane, labels[:1] if labels[0] is table.columns[0] else labels[-1:], True)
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


def measurements(table: Table) -> list[Column]:
    """The quantities without identifiers, unless those are needed to make a pair."""
    numeric = _quantities(table)
    measured = [each for each in numeric if not is_identifier(each.name, each.values)]
    return measured if len(measured) > 1 else numeric


def _quantities(table: Table) -> list[Column]:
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
    free = [column for column in _quantities(table) if column not in inputs + targets]
    # A calculated target would be given away by the columns that it is made from.
    given_away = {n for c in targets if c.formula for n in sources(c.formula, table.names)}
    free = [column for column in free if column.name not in given_away]
    named_x, named_y = ([c for c in table.named(name) if c not in inputs + targets] for name in "xy")
    if targets:
        inputs = free if every_input or len(free) == 1 else named_x[:1]
        if not free:
            groups = [c for c in table.columns if c not in targets and 1 < len(c.labels) < len(table)]
            inputs = [column for column in groups if len(column.labels) <= limits.LEVELS]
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


def _why_skipped(table: Table, chosen: list[Column], row: int, skipped: int) -> str:
    column = next(column for column in chosen if np.isnan(column.values[row]))
    cell = "undefined" if column.formula else quoted(text) if (text := column.cell(row)) else "empty"
    return (
        f"Left out {counted(skipped, 'row')} without a usable value; {'it' if skipped == 1 else 'the first'}"
        f" is row {table.lines[row]}, where {quoted(column.name)} is {cell}."
    )
