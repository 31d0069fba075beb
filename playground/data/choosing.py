"""From a whole table to the points of its chosen columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from playground.core import limits
from playground.core.errors import InputError
from playground.data.columns import Category, Column, WholeTable
from playground.data.dataset import Array, Dataset
from playground.data.origins import date_origins


class Inputs(Struct, frozen=True, forbid_unknown_fields=True):
    """A choice of input columns, as a model has them."""

    x_names: tuple[str, ...]
    categories: tuple[Category, ...] = ()

    @classmethod
    def of(cls, data: Dataset) -> "Inputs":
        return cls(data.x_names, data.categories)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.columns_of(self.x_names)

    def columns_of(self, x_names: Sequence[str]) -> tuple[str, ...]:
        owners = {name: each.name for each in self.categories for name in each.names}
        return tuple(dict.fromkeys(owners.get(name, name) for name in x_names))


def chosen(
    table: WholeTable, inputs: Sequence[str], targets: Sequence[str], classify: bool, source: str = ""
) -> Dataset:
    """The rows that have a value in each chosen column. The others are set aside."""
    limits.require_at_most(len(inputs), limits.INPUTS, "inputs")
    x, y = ([table.named[name] for name in names] for names in (inputs, targets))
    if doubts := [column.doubt for column in x + y if column.doubt]:
        raise InputError(doubts[0])
    full = table.filled([*inputs, *targets])
    if len(full) and not full.any():
        raise InputError("No row has a value in each of the chosen columns.")
    if not full.all():
        x, y = ([column.rows(full) for column in columns] for columns in (x, y))
    if classify:
        if not y[0].is_few:
            raise InputError(
                f"Column '{y[0].name}' has more labels than the limit of {limits.CLASSES} classes."
            )
        y = [y[0].labelled(exactly=True) if len(full) else y[0]]
    points, x_names, categories = encoded(x)
    return Dataset(
        points,
        np.column_stack([column.values for column in y]),
        table.test[full],
        x_names,
        tuple(targets),
        y[0].levels,
        source=source,
        ids=table.ids[full],
        categories=categories,
        table=replace(table, aside=~full),
    )


def encoded(columns: Sequence[Column]) -> tuple[Array, tuple[str, ...], tuple[Category, ...]]:
    """Inputs as numbers, with their names. Text becomes a category of the levels that occur."""
    parts: list[Array] = []
    names: list[str] = []
    categories = []
    for column in columns:
        if not column.levels:
            parts.append(column.values)
            names.append(column.name)
            continue
        if not 2 <= (count := len(np.unique(column.values))) <= limits.LEVELS:
            raise InputError(
                f"Column '{column.name}' holds text, such as '{column.levels[0][:40]}'. As a category it "
                f"needs 2 to {limits.LEVELS} different values, and it has {count:,}."
            )
        column = column.labelled()
        categories.append(category := Category(column.name, column.levels, len(names)))
        names += category.names[1:]
        limits.require_at_most(len(names), limits.INPUTS, "inputs, counting each level of a category")
        limits.require_at_most(len(names) * len(column.values), limits.CELLS, "numbers in the inputs")
        parts.append(category.indicators(column.values))
    limits.require_at_most(len(names), limits.INPUTS, "inputs")
    return np.column_stack(parts), tuple(names), tuple(categories)


def encoded_like(data: Dataset, columns: Sequence[Column], notes: list[str] | None = None) -> Array:
    """Other rows of the same input columns. An unknown level is refused or, given `notes`, a noted gap."""
    parts = []
    for place, column in zip(data.input_columns.values(), columns, strict=True):
        if not isinstance(place, Category):
            parts.append(column.values)
            continue
        column = column.labelled()
        known = [place.spelt(level) for level in column.levels]
        if None in known:
            refusal = place.refusal(column.levels[known.index(None)])
            if notes is None:
                raise InputError(refusal)
            notes.append(refusal)
        codes = [np.nan if level is None else place.levels.index(level) for level in known]
        parts.append(place.indicators(column.looked_up(codes)))
    return np.column_stack(parts)


def with_other_inputs(data: Dataset, inputs: Inputs) -> Dataset:
    """The same rows, with NaN where those columns have a gap or an unknown level."""
    like = replace(data, x_names=inputs.x_names, categories=inputs.categories)
    return replace(like, x=encoded_like(like, [*map(data.column, like.input_columns)], []))


def latest_first(data: Dataset) -> Array:
    """The rows from last to first: by date if there is one, and backwards if the first input only falls."""
    if dated := list(date_origins(data, data.names)):
        return np.nan_to_num(data.values(dated[0]), nan=-np.inf).argsort(kind="stable")[::-1]
    rows = np.arange(len(data))
    return rows if (np.diff(data.x[:, 0]) < 0).all() else rows[::-1]


def tests_last(data: Dataset) -> bool:
    return bool(data.test_count and data.test[latest_first(data)[: data.test_count]].all())
