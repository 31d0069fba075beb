"""An immutable set of points, and the edits that give a new one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from playground.data import limits
from playground.data.errors import InputError

Array = NDArray[Any]
Kind = Literal["curve", "surface", "classes"]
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

    def __post_init__(self) -> None:
        # Documents and threads share these arrays.
        for array in (self.x, self.y, self.test):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.x)

    @property
    def kind(self) -> Kind:
        return "classes" if self.classes else "curve" if self.inputs == 1 else "surface"

    @property
    def inputs(self) -> int:
        return len(self.x_names)

    @property
    def outputs(self) -> int:
        """The number of output units that a network needs."""
        return len(self.classes or self.y_names)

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

    def rows(self, chosen: Array | slice) -> "Dataset":
        if isinstance(chosen, slice):
            return replace(self, x=self.x[chosen], y=self.y[chosen], test=self.test[chosen])
        # `take` is several times as fast as indexing with a mask.
        rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return replace(self, x=self.x.take(rows, 0), y=self.y.take(rows, 0), test=self.test.take(rows))

    def thinned(self, most: int) -> "Dataset":
        """At most this many points, spread over the rows, for pictures that need not show them all."""
        if len(self) <= most:
            return self
        # Not every nth row, which could fall in step with a pattern in the table.
        return self.rows(np.sort((np.arange(most) * 0.6180339887498949 % 1 * len(self)).astype(np.intp)))

    def added(self, x: Array, y: Array, test: bool = False) -> "Dataset":
        limits.require_at_most(len(self) + len(x), limits.ROWS, "points")
        return replace(
            self,
            x=np.concatenate([self.x, x]),
            y=np.concatenate([self.y, y]),
            test=np.concatenate([self.test, np.full(len(x), test)]),
        )

    def moved(self, row: int, x: ArrayLike, y: ArrayLike) -> "Dataset":
        new_x, new_y = self.x.copy(), self.y.copy()
        new_x[row], new_y[row] = x, y
        return replace(self, x=new_x, y=new_y)

    def split(self, share: float, seed: int) -> "Dataset":
        """Hold out a random share of the points, always leaving one to train on."""
        if not 0 <= share < 1:
            raise InputError(f"The test share must be at least 0 and below 1, not {share}.")
        test = np.zeros(len(self), bool)
        count = min(round(share * len(self)), max(len(self) - 1, 0))
        test[np.random.default_rng([seed, 1]).permutation(len(self))[:count]] = True
        return replace(self, test=test)


def input_names(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{subscript(i + 1)}" for i in range(count))


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def as_columns(values: ArrayLike, name: str) -> Array:
    """A view of a caller's numbers with one row per point; a flat list is one column."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold numbers, with the same count in every row.") from None
    if array.ndim > 2:
        raise InputError(f"{name} must have one row per point, but it has {array.ndim} dimensions.")
    return array.view() if array.ndim == 2 else array.reshape(-1, 1)


def from_arrays(x: ArrayLike, y: ArrayLike, classify: bool = False) -> tuple[Dataset, int]:
    """The points that a caller passed, and how many rows were left out for a missing value."""
    inputs = as_columns(x, "x")
    classes: tuple[str, ...] = ()
    if classify:
        classes, targets = _numbered(y)
    else:
        targets = as_columns(y, "y")
    if len(inputs) != len(targets):
        raise InputError(f"x has {len(inputs):,} rows but y has {len(targets):,}.")
    if not inputs.shape[1] or not targets.shape[1]:
        raise InputError("x and y each need at least one column.")
    limits.require_at_most(len(inputs), limits.ROWS, "rows")
    limits.require_at_most(inputs.shape[1], limits.INPUTS, "inputs")
    limits.require_at_most(targets.shape[1], limits.TARGETS, "targets")
    count = targets.shape[1]
    y_names = ("y",) if count == 1 else tuple(f"y{subscript(k + 1)}" for k in range(count))
    data = Dataset(
        inputs,
        targets,
        np.zeros(len(inputs), bool),
        input_names(inputs.shape[1]),
        ("class",) if classify else y_names,
        classes,
    )
    if np.isfinite(inputs).all() and np.isfinite(targets).all():
        return data, 0
    whole = np.flatnonzero(np.isfinite(inputs).all(axis=1) & np.isfinite(targets).all(axis=1))
    return data.rows(whole), len(data) - len(whole)


def _numbered(labels: ArrayLike) -> tuple[tuple[str, ...], Array]:
    """Class names in sorted order, and each label's index among them (NaN where it is missing)."""
    values = np.asarray(labels)
    if values.ndim > 1 and values.size != len(values):
        raise InputError("To classify, y must be one label per point.")
    values = values.ravel()
    text = values.astype(str)
    known = ~np.isin(text, ("nan", "None", "<NA>", ""))
    numeric = values.dtype.kind in "iuf"
    names, indices = np.unique((values if numeric else text)[known], return_inverse=True)
    limits.require_at_most(len(names), limits.CLASSES, "classes")
    numbers = np.full((len(values), 1), np.nan)
    numbers[known, 0] = indices
    return tuple(str(name).removesuffix(".0") if numeric else str(name) for name in names), numbers
