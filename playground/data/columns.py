"""Named columns of numbers or text, and the whole table that points are chosen from."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from playground.core import limits

_COUNTERS = {"index", "number", "reading", "row", "run", "sample", "trial"}


def fold(text: str) -> str:
    """What is left of a name once letter case, spacing and Unicode form are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def label_key(label: str) -> str:
    """Equal for spellings of one label. Letter case is all that tells genotypes such as Aa and aa apart."""
    key = fold(label).removesuffix(".")
    return label if re.fullmatch(r"(?:([a-z])/?\1 ?)+", key) else key


def is_identifier(name: str, values: NDArray[Any]) -> bool:
    """Numbers that only name or count the rows. In a sorted table, they would give the target away."""
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    if "id" in words[:1] + words[-1:]:
        return np.array_equal(values, values.round(), equal_nan=True)
    if words[:1] in (["replicate"], ["rep"], ["repeat"]) and set(words[1:]) <= {"#", "no", "nr", "number"}:
        return bool(np.isin(values[values == values], range(100)).all())
    counter = bool(words) and (set(words) <= _COUNTERS or words[-1] in ("#", "no", "nr"))
    return counter and bool((np.diff(values) == 1).all())


def in_order(levels: Sequence[str], exactly: bool = False) -> list[str]:
    """Without regard to case, unless `exactly`. If they are all numbers, 2 comes before 10."""
    try:
        return sorted(levels, key=float)
    except ValueError:
        return sorted(sorted(levels), key=None if exactly else str.casefold)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    # Numbers, or indices into `levels`. NaN is a gap.
    values: NDArray[Any]
    levels: tuple[str, ...] = ()
    formula: str = ""
    # What its reader had to say about it, and why it cannot be used as it was read.
    note: str = ""
    doubt: str = ""

    @cached_property
    def is_few(self) -> bool:
        """Whether it has few enough different values to be classes, or to colour the points."""
        parts = self.values[:100], self.values
        return all(len(np.unique(part[part == part])) <= limits.CLASSES for part in parts)

    def rows(self, chosen: NDArray[Any]) -> "Column":
        return replace(self, values=self.values[chosen])

    def labelled(self, exactly: bool = False) -> "Column":
        """As text, with only the levels that occur, in sorted order. Classes are sorted `exactly`."""
        found = np.unique(self.values[self.values == self.values])
        if self.levels:
            return self.among(in_order([self.levels[int(k)] for k in found], exactly))
        values = np.where(self.values == self.values, found.searchsorted(self.values), np.nan)
        return replace(self, values=values, levels=tuple(str(value).removesuffix(".0") for value in found))

    def numbered(self) -> "Column":
        """As numbers, if all of its labels are."""
        try:
            numbers = [*map(float, self.levels)]
        except ValueError:
            return self
        finite = numbers and np.isfinite(numbers).all()
        return replace(self, values=self.looked_up(numbers), levels=()) if finite else self

    def among(self, levels: Sequence[str]) -> "Column":
        """Text as indices into other levels. One that is not among them becomes a gap."""
        places = {level: k for k, level in enumerate(levels)}
        values = self.looked_up([places.get(level, np.nan) for level in self.levels])
        return replace(self, values=values, levels=tuple(levels))

    def looked_up(self, entries: Sequence[Any], gap: Any = np.nan) -> NDArray[Any]:
        """For each row, its level's entry."""
        table = np.array([*entries, gap], object if isinstance(gap, str) else float)
        return table[np.nan_to_num(self.values, nan=-1).astype(np.intp)]


class Category(Struct, frozen=True, forbid_unknown_fields=True):
    """A text input. From input `start` on, each level but the first has a column of 0 and 1."""

    name: str
    levels: tuple[str, ...]
    start: int

    @property
    def inputs(self) -> slice:
        return slice(self.start, self.start + len(self.levels) - 1)

    @property
    def names(self) -> list[str]:
        """Of every level's indicator, the first too."""
        return [f"{self.name} = {level}" for level in self.levels]

    def spelt(self, label: str) -> str | None:
        """The level that a label stands for, if any."""
        if label in self.levels:
            return label
        alike = [level for level in self.levels if label_key(level) == label_key(label)]
        return alike[0] if len(alike) == 1 else None

    def refusal(self, level: str) -> str:
        known = ", ".join(self.levels[:12]) + ", …" * (len(self.levels) > 12)
        return f"'{level[:40]}' is not among the values of the category '{self.name}': {known}."

    def indicators(self, codes: NDArray[Any]) -> NDArray[Any]:
        return np.where(np.isnan(codes)[:, None], np.nan, codes[:, None] == np.arange(1, len(self.levels)))

    def codes(self, x: NDArray[Any]) -> NDArray[Any]:
        """Each point's nearest level."""
        own = x[:, self.inputs]
        nearest = np.column_stack([1 - own.sum(axis=1), own]).argmax(axis=1)
        return np.where(np.isnan(own[:, 0]), np.nan, nearest)

    def in_use(self, x: NDArray[Any]) -> list[int]:
        """The levels that these points have."""
        return [*map(int, np.flatnonzero(np.bincount(self.codes(x).astype(np.intp))))]


@dataclass(frozen=True, eq=False)
class WholeTable:
    """Rows are found by their points' ids. A point's own inputs, targets and test mark override these."""

    columns: tuple[Column, ...] = ()
    ids: NDArray[Any] = field(default_factory=lambda: np.zeros(0, np.int64))
    test: NDArray[Any] = field(default_factory=lambda: np.zeros(0, bool))
    # The rows that are no points for now, since a chosen column has a gap there.
    aside: NDArray[Any] = field(default_factory=lambda: np.zeros(0, bool))

    @classmethod
    def of(cls, columns: Sequence[Column], count: int) -> "WholeTable":
        return cls(tuple(columns), np.arange(count), np.zeros(count, bool), np.zeros(count, bool))

    @cached_property
    def named(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def formulas(self) -> dict[str, str]:
        return {column.name: column.formula for column in self.columns if column.formula}

    def places(self, ids: NDArray[Any]) -> NDArray[Any]:
        """The row of each id, or one past the last."""
        if not len(self.ids):
            return np.zeros(len(ids), np.intp)
        order = self.ids.argsort(kind="stable")
        rows = order[self.ids[order].searchsorted(ids).clip(max=len(order) - 1)]
        return np.where(self.ids[rows] == ids, rows, len(order))

    def filled(self, names: Iterable[str]) -> NDArray[Any]:
        """Which rows have a value in each of these columns."""
        full = np.ones(len(self.ids), bool)
        for name in names:
            full &= np.isfinite(self.named[name].values)
        return full

    def first(self, count: int) -> "WholeTable":
        columns = tuple(replace(column, values=column.values[:count]) for column in self.columns)
        return WholeTable(columns, self.ids[:count], self.test[:count], self.aside[:count])

    def with_column(self, column: Column) -> "WholeTable":
        """In place of the one of that name, or else last."""
        return replace(self, columns=tuple((self.named | {column.name: column}).values()))

    def with_rows(self, ids: NDArray[Any]) -> "WholeTable":
        """With an empty row for each of these ids."""
        if not len(ids):
            return self
        gaps, no = np.full(len(ids), np.nan), np.zeros(len(ids), bool)
        columns = tuple(replace(column, values=np.r_[column.values, gaps]) for column in self.columns)
        return WholeTable(columns, np.r_[self.ids, ids], np.r_[self.test, no], np.r_[self.aside, no])
