"""An immutable set of points, and the edits that give a new one."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from playground.core import limits
from playground.core.errors import InputError
from playground.core.numbers import subscript
from playground.data.columns import Category, Column, WholeTable
from playground.data.raster import Raster

Array = NDArray[Any]
Seed = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How generated points were made, so that they can be made again with other settings."""

    preset: str
    count: Annotated[int, msgspec.Meta(ge=1, le=limits.ROWS)] = 100
    noise: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.1
    seed: Seed = 0
    test_share: Annotated[float, msgspec.Meta(ge=0, le=0.9)] = 0.25
    classes: Annotated[int, msgspec.Meta(ge=2, le=limits.CLASSES)] = 2
    # Only for the preset "formula".
    formula: str = ""
    span: tuple[float, float] = (-5.0, 5.0)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite points, one per row. For classes, `y` is one column of indices into `classes`."""

    x: Array
    y: Array
    test: Array
    x_names: tuple[str, ...]
    y_names: tuple[str, ...]
    classes: tuple[str, ...] = ()
    recipe: Recipe | None = None
    # One or two sentences: where the points come from, and what a date column counts from.
    source: str = ""
    # Which point each row is, however it is moved or its neighbours are deleted. Added points have
    # negative ones. Left out, the rows are numbered from 0.
    ids: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    categories: tuple[Category, ...] = ()
    table: WholeTable = field(default_factory=WholeTable)
    # Set if the points are pictures. `x` may then be bytes.
    raster: Raster | None = None

    def __post_init__(self) -> None:
        if not len(self.ids):
            object.__setattr__(self, "ids", np.arange(len(self.x)))
        # Documents and threads share these arrays.
        for array in (self.x, self.y, self.test, self.ids):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.x)

    @property
    def kind(self) -> str:
        if self.raster:
            return "images"
        return "classes" if self.classes else "curve" if self.inputs == 1 else "surface"

    @property
    def inputs(self) -> int:
        return len(self.x_names)

    @property
    def outputs(self) -> int:
        """The number of output units that a network needs."""
        return len(self.classes or self.y_names)

    @cached_property
    def drawn(self) -> Array:
        """Which points were added by hand."""
        return self.ids < 0

    @cached_property
    def is_table(self) -> bool:
        """Whether these are measurements, and not pictures or generated or drawn points."""
        return self.recipe is None and not self.raster and not self.drawn.all()

    @cached_property
    def labels(self) -> Array:
        return self.y[:, 0].astype(np.intp)

    @cached_property
    def d(self) -> Array:
        """The targets of a network: one-hot rows for classes."""
        return np.eye(self.outputs)[self.labels] if self.classes else self.y

    @cached_property
    def x_means(self) -> Array:
        # Dividing first cannot overflow, and gives 0 for no points.
        return (self.x / max(len(self), 1)).sum(axis=0)

    @cached_property
    def test_count(self) -> int:
        return int(np.count_nonzero(self.test))

    @property
    def training_count(self) -> int:
        return len(self) - self.test_count

    @cached_property
    def training(self) -> "Dataset":
        # A shallow copy, since caching `self` would be a cycle that keeps large arrays alive.
        return self.rows(~self.test) if self.test.any() else replace(self)

    @cached_property
    def held_out(self) -> "Dataset":
        return self.rows(self.test)

    @cached_property
    def input_columns(self) -> dict[str, int | Category]:
        """The inputs as a user chose them, each with its place in `x` or its indicators."""
        owners = {i: each for each in self.categories for i in range(self.inputs)[each.inputs]}
        return dict(
            (owners[i].name, owners[i]) if i in owners else (name, i) for i, name in enumerate(self.x_names)
        )

    @cached_property
    def first_number(self) -> int:
        """The place in `x` of the first input that is no category, to which a fitted range applies."""
        return next((i for i in self.input_columns.values() if isinstance(i, int)), 0)

    @cached_property
    def other_names(self) -> tuple[str, ...]:
        """Of the columns that are neither input nor target."""
        return tuple(n for n in self.table.named if n not in self.input_columns and n not in self.y_names)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of every column, in the table's order."""
        return tuple(dict.fromkeys((*self.table.named, *self.input_columns, *self.y_names)))

    @cached_property
    def table_rows(self) -> Array:
        return self.table.places(self.ids)

    def levels(self, name: str) -> tuple[str, ...]:
        """Those of a text column; none for numbers."""
        if (place := self.input_columns.get(name)) is not None:
            return place.levels if isinstance(place, Category) else ()
        return self.classes if name in self.y_names else self.table.named[name].levels

    def values(self, name: str) -> Array:
        """Any column of the whole table, row for row with `x`. Text is indices into its levels."""
        if (place := self.input_columns.get(name)) is not None:
            return place.codes(self.x) if isinstance(place, Category) else self.x[:, place]
        if name in self.y_names:
            return self.y[:, self.y_names.index(name)]
        stored, rows = self.table.named[name].values, self.table_rows
        if not len(stored):
            return np.full(len(self), np.nan)
        return np.where(rows < len(stored), stored.take(rows, mode="clip"), np.nan)

    def column(self, name: str) -> Column:
        stored, values = self.table.named.get(name), self.values(name)
        return replace(stored or Column(name, values), values=values, levels=self.levels(name))

    def numbers(self) -> dict[str, Array]:
        """Every numeric column of the whole table, row for row with `x`. NaN is a gap."""
        doubted = {column.name for column in self.table.columns if column.doubt}
        return {name: self.values(name) for name in self.names if not (self.levels(name) or name in doubted)}

    def with_values(self, name: str, values: Array) -> "Dataset":
        """With one column's values replaced. A new name makes a new column."""
        if (place := self.input_columns.get(name)) is not None:
            x = self.x.copy()
            if isinstance(place, Category):
                x[:, place.inputs] = place.indicators(values)
            else:
                x[:, place] = values
            return replace(self, x=x)
        if name in self.y_names:
            y = self.y.copy()
            y[:, self.y_names.index(name)] = values
            return replace(self, y=y)
        table = self.table.with_rows(self.ids[self.table_rows == len(self.table.ids)])
        gaps = np.full(len(table.ids), np.nan)
        table = replace(table, columns=tuple(table.named.get(n) or Column(n, gaps) for n in self.names))
        old = table.named.get(name) or Column(name, gaps)
        new = old.values.copy()
        new[table.places(self.ids)] = values
        return replace(self, table=table.with_column(replace(old, values=new)))

    def rows(self, chosen: Array | slice) -> "Dataset":
        columns = self.x, self.y, self.test, self.ids
        if isinstance(chosen, slice):
            x, y, test, ids = (column[chosen] for column in columns)
        else:
            # `take` is several times as fast as indexing with a mask.
            rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
            x, y, test, ids = (column.take(rows, 0) for column in columns)
        return replace(self, x=x, y=y, test=test, ids=ids)

    def is_split_like(self, other: "Dataset") -> bool:
        """Whether only values can differ, as in a drag. Among many points, a search would hold that up."""
        return self.test is other.test and self.ids is other.ids

    def includes(self, ids: Array) -> bool:
        """Whether any of those points is among these."""
        return bool(len(self) and len(ids) and np.isin(self.ids, ids).any())

    def joined(self, other: "Dataset") -> "Dataset":
        limits.require_at_most(len(self) + len(other), limits.ROWS, "points")
        pairs = (self.x, other.x), (self.y, other.y), (self.test, other.test), (self.ids, other.ids)
        x, y, test, ids = map(np.concatenate, pairs)
        return replace(self, x=x, y=y, test=test, ids=ids)

    def thinned(self, most: int) -> "Dataset":
        """At most this many points, spread over the rows, for pictures that need not show them all."""
        if len(self) <= most:
            return self
        # Not every nth row, which could fall in step with a pattern in the table.
        return self.rows(np.sort((np.arange(most) * 0.6180339887498949 % 1 * len(self)).astype(np.intp)))

    def added(self, x: Array, y: Array, test: bool = False) -> "Dataset":
        ids = drawn_ids(len(x))
        return self.joined(replace(self, x=np.array(x), y=np.array(y), test=np.full(len(x), test), ids=ids))

    def moved(self, row: int, x: ArrayLike, y: ArrayLike) -> "Dataset":
        new_x, new_y = self.x.copy(), self.y.copy()
        new_x[row], new_y[row] = x, y
        return replace(self, x=new_x, y=new_y)

    def split(self, share: float, seed: int, order: Array | None = None) -> "Dataset":
        """Hold out a share of the points, always leaving one to train on: at random, or first in `order`."""
        if not 0 <= share < 1:
            raise InputError(f"The test share must be at least 0 and below 1, not {share}.")
        test = np.zeros(len(self), bool)
        count = min(round(share * len(self)), max(len(self) - 1, 0))
        if order is None:
            order = np.random.default_rng([seed, 1]).permutation(len(self))
            if self.raster and len(self) < 500:
                # Among so few pictures, chance could leave a class with no test, so each gives its share.
                labels, places = self.labels[order], np.empty(len(self))
                for k, total in enumerate(np.bincount(labels)):
                    places[labels == k] = (np.arange(total) + 0.5) / max(total, 1)
                order = order[places.argsort(kind="stable")]
        test[order[:count]] = True
        return replace(self, test=test)


def drawn_ids(count: int) -> Array:
    """A random block, since deleted points live on in undo steps and saved runs. Floats hold it exactly."""
    return -1 - np.random.default_rng().integers(2**52) - np.arange(count)


def input_names(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{subscript(i + 1)}" for i in range(count))
