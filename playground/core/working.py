"""Worked mathematics as plain values, which the window draws and an exercise prints."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import floor, inf, isfinite, log10

import numpy as np
from numpy.typing import ArrayLike

from playground.core.numbers import short


@dataclass(frozen=True)
class Algebra:
    """LaTeX with no live numbers in it."""

    latex: str


@dataclass(frozen=True)
class Result:
    text: str
    size: float = 14
    # A symbol that stands before it, on the same line.
    latex: str = ""


@dataclass(frozen=True)
class Heading:
    """The title of a numbered step."""

    number: int
    text: str


@dataclass(frozen=True)
class Words:
    """Prose, with LaTeX between dollar signs."""

    text: str


@dataclass(frozen=True)
class Name:
    """Text that holds the user's own words, and so is never read as LaTeX."""

    text: str
    # As for a result.
    latex: str = ""


@dataclass(frozen=True)
class Matrix:
    """With a `key`, hovering over a cell is reported; `lit` cells are highlighted."""

    cells: Sequence[Sequence[str | Algebra]]
    lit: frozenset[tuple[int, int]] = frozenset()
    key: Hashable = None
    brackets: bool = True

    @property
    def cut(self) -> bool:
        return any(cell in ("⋯", "⋮") for cells in self.cells for cell in cells)


# A plain string is arithmetic, such as "+ 0.5·(−2)".
Part = str | Algebra | Result | Heading | Words | Name | Matrix
Line = list[Part]
# A matrix's key, and a row and column in it.
Cell = tuple[Hashable, int, int]
# The rows or columns that there is room for, with None for a gap.
Shown = Sequence[int | None]


def shortened(name: str, most: int = 30) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def cancelled(terms: ArrayLike, result: float) -> int:
    """How many leading digits of the terms cancel in a result. They need that many more to be shown."""
    ratio = float(np.abs(terms).max()) / abs(float(result)) if result else 0.0
    return floor(log10(ratio)) if 1 < ratio < inf else 0


def room_for(count: int, most: int, chosen: int | None = None, spare: int = 0) -> Shown:
    """All, or else the first few and the chosen or last one, leaving `spare` of the `most` places free."""
    if count <= most:
        return list(range(count))
    head = max(most - 2 - spare, 2)
    if chosen is None or not head <= chosen < count - 1:
        return [*range(head), None, count - 1]
    return [*range(head), *[None] * (chosen > head), chosen, None]


def elided(
    entry: Callable[[int, int], str | Algebra], rows: Shown, columns: Shown
) -> list[list[str | Algebra]]:
    """A matrix's cells, with dots in the gaps."""

    def cell(r: int | None, c: int | None) -> str | Algebra:
        if r is None:
            return "⋱" if c is None else "⋮"
        return "⋯" if c is None else entry(r, c)

    return [[cell(r, c) for c in columns] for r in rows]


@dataclass(frozen=True)
class Formatter:
    """Writes numbers to some significant digits, and at most `most` rows or columns of a matrix."""

    digits: int = 4
    most: int = 8

    @classmethod
    def fitting(cls, digits: int | None, columns: int = 1, most: int = 8) -> "Formatter":
        """With the digits asked for, or else as many as suit a matrix this wide."""
        return cls(digits or (4 if columns <= 4 else 3), most)

    def finer(self, extra: int) -> "Formatter":
        return Formatter(min(self.digits + extra, 16), self.most)

    def number(self, value: float) -> str:
        if not isfinite(value):
            return "?" if value != value else "∞" if value > 0 else "−∞"
        return short(value, self.digits)

    def factor(self, value: float) -> str:
        """A number that can stand after a sign or under a power."""
        text = self.number(value)
        return f"({text})" if value < 0 or "e" in text else text

    def equals(self, value: float) -> Result:
        return Result(f"= {self.number(value)}")

    def products(self, left: Iterable[float], right: Iterable[float]) -> list[str]:
        return [f"{self.factor(a)}·{self.factor(b)}" for a, b in zip(left, right, strict=True)]

    def shown(self, count: int, chosen: int | None = None) -> Shown:
        return room_for(count, self.most, chosen, spare=2)

    def matrix(self, values: ArrayLike, row: int | None = None, column: int | None = None) -> Matrix:
        """The given row or column is kept in view, and lit."""
        array = np.asarray(values)
        rows, columns = self.shown(len(array), row), self.shown(array.shape[1], column)
        lit = frozenset(
            (down, right)
            for down, r in enumerate(rows)
            for right, c in enumerate(columns)
            if (r == row is not None and len(rows) > 1) or (c == column is not None and len(columns) > 1)
        )
        return Matrix(elided(lambda r, c: self.number(array[r, c]), rows, columns), lit)

    def column(self, values: ArrayLike, chosen: int | None = None) -> Matrix:
        return self.matrix(np.reshape(values, (-1, 1)), row=chosen)

    def row(self, values: ArrayLike, chosen: int | None = None) -> Matrix:
        return self.matrix(np.reshape(values, (1, -1)), column=chosen)


def added(terms: Sequence[str]) -> list[str]:
    """A sum, in parts between which a line may break."""
    return [terms[0], *(f"+ {term}" for term in terms[1:])]


def equation(symbol: str, terms: Sequence[str], result: Result) -> Line:
    """A long sum gives its result first, where it is seen without scrolling."""
    if len(terms) > 17:
        return [Algebra(symbol), result, "=", *added(terms)]
    return [Algebra(symbol), "=", *added(terms), result]


def is_cut(lines: Iterable[Line]) -> bool:
    return any(isinstance(part, Matrix) and part.cut for line in lines for part in line)
