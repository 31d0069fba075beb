"""Every row of a table as it now is, and the points that an edited table gives."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from playground.core import limits
from playground.data.columns import Category, Column, WholeTable
from playground.data.dataset import Array, Dataset


class Listing:
    """The points with every edit, and in their places the rows set aside. Columns are made on demand."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._stored = np.flatnonzero(data.table.aside)
        self._columns: dict[str, Column] = {}

    def __len__(self) -> int:
        return len(self.data) + len(self._stored)

    @cached_property
    def aside(self) -> Array:
        return self._joined(np.zeros(len(self.data), bool), self.data.table.aside)

    @cached_property
    def ids(self) -> Array:
        return self._joined(self.data.ids, self.data.table.ids)

    @cached_property
    def test(self) -> Array:
        return self._joined(self.data.test, self.data.table.test)

    @cached_property
    def point_rows(self) -> Array:
        return np.flatnonzero(~self.aside)

    def points_among(self, rows: Array) -> Array:
        """Their places among the points."""
        rows = rows[rows < len(self)]
        return self.point_rows.searchsorted(rows[~self.aside[rows]])

    def column(self, name: str) -> Column:
        """Text has the points' levels first, and then any that only rows set aside have."""
        if name not in self._columns:
            self._columns[name] = self._column(name)
        return self._columns[name]

    def _column(self, name: str) -> Column:
        data, stored = self.data, self.data.table.named.get(name)
        if stored and name in data.other_names and self._is_as_stored:
            # Undo steps then share it.
            return stored
        own = data.column(name)
        rest = stored.rows(self._stored) if stored else Column(name, np.full(len(self._stored), np.nan))
        if own.levels and own.levels != rest.levels:
            rest = rest.labelled().among(tuple(dict.fromkeys(own.levels + rest.labelled().levels)))
        values = np.insert(own.values.astype(float, copy=False), self._places, rest.values)
        return replace(own, values=values, levels=own.levels and rest.levels)

    @cached_property
    def _is_as_stored(self) -> bool:
        return np.array_equal(self.ids, self.data.table.ids)

    @cached_property
    def _places(self) -> Array:
        """How many points come before each row that is set aside."""
        if not len(self._stored):
            return self._stored
        return np.maximum.accumulate(self.data.table_rows).searchsorted(self._stored)

    def _joined(self, own: Array, stored: Array) -> Array:
        return np.insert(own, self._places, stored[self._stored])


def whole(data: Dataset) -> WholeTable:
    """Numbers that serve as classes are numbers again, unless a class has been given a word."""
    rows, numeric = Listing(data), {each.name for each in data.table.columns if not each.levels}
    columns = (each.numbered() if each.name in numeric else each for each in map(rows.column, data.names))
    return WholeTable(tuple(columns), rows.ids, rows.test, rows.aside)


def with_table(old: Dataset, table: WholeTable) -> Dataset:
    """The same inputs and targets from an edited table. A row with an unknown level is set aside too."""
    x = np.column_stack([_encoded(table.named[name], place) for name, place in old.input_columns.items()])
    targets = [table.named[name] for name in old.y_names]
    full = np.isfinite(x).all(axis=1) & table.filled(old.y_names)
    classes = old.classes and _classes(old, targets[0], full)
    y = np.column_stack([(each.labelled().among(classes) if classes else each).values for each in targets])
    pairs = (old.x, x), (old.y, y), (old.test, table.test), (old.ids, table.ids)
    # Pins and scores know unchanged points by their arrays.
    x, y, test, ids = (_kept(before, after.compress(full, axis=0)) for before, after in pairs)
    data = replace(old, x=x, y=y, test=test, ids=ids, classes=classes, table=replace(table, aside=~full))
    needs_table = data.is_table or data.other_names or table.formulas or not full.all()
    return data if needs_table else replace(data, table=WholeTable())


def _kept(old: Array, new: Array) -> Array:
    return old if np.array_equal(old, new) else new


def _encoded(column: Column, place: int | Category) -> Array:
    if isinstance(place, Category):
        return place.indicators(column.among(place.levels).values)
    return column.values


def _classes(old: Dataset, target: Column, full: Array) -> tuple[str, ...]:
    """A new class takes the place of one that no row has. A slip that has been put right leaves no class."""
    used, anywhere = target.rows(full).labelled(exactly=True).levels, target.labelled().levels
    spare = [name for name in old.classes if name not in anywhere]
    new = [name for name in used if name not in old.classes]
    classes = [dict(zip(spare, new, strict=False)).get(name, name) for name in old.classes] + new[
        len(spare) :
    ]
    for name in spare[len(new) :]:
        if len(classes) > 2 and not old.recipe and old.classes.index(name) in old.labels:
            classes.remove(name)
    limits.require_at_most(len(classes), limits.CLASSES, "classes")
    return tuple(classes)


def without_rows(data: Dataset, rows: Array) -> Dataset:
    """Less these rows of its listing, whether they are points or set aside."""
    listing, table = Listing(data), data.table
    gone = np.zeros(len(listing), bool)
    gone[rows] = True
    if (gone & listing.aside).any():
        aside = table.aside.copy()
        aside[table.aside] = ~gone[listing.aside]
        data = replace(data, table=replace(table, aside=aside))
    return data.rows(~gone[~listing.aside]) if (gone & ~listing.aside).any() else data
