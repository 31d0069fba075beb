"""Worked mathematics as plain values, which the window draws and an exercise prints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import floor, inf, isfinite, log10

import numpy as np
from numpy.typing import ArrayLike

from playground.core.notation import TEXT


@dataclass(frozen=True)
class Formula:
    """LaTeX with no live numbers in it."""

    latex: str


@dataclass(frozen=True)
class Result:
    text: str


@dataclass(frozen=True)
class Words:
    """Prose, with LaTeX between dollar signs."""

    text: str


@dataclass(frozen=True)
class Name:
    """The user's own text."""

    text: str


@dataclass(frozen=True)
class Grid:
    cells: tuple[tuple[str, ...], ...]
    lit: frozenset[tuple[int, int]] = frozenset()
    # Whether rows or columns are left out.
    cut: bool = False


# A plain string is arithmetic, such as "+ 0.5·(−2)".
Part = str | Formula | Result | Words | Name | Grid
Line = list[Part]


def shortened(name: str, most: int = 30) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def cancelled(terms: ArrayLike, result: float) -> int:
    """How many leading digits of the terms cancel in a result. They need that many more to be shown."""
    ratio = float(np.abs(terms).max()) / abs(float(result)) if result else 0.0
    return floor(log10(ratio)) if 1 < ratio < inf else 0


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
        return TEXT.number(float(f"{value:.{self.digits}g}")).replace("-", "−")

    def factor(self, value: float) -> str:
        """A number that can stand after a sign or under a power."""
        text = self.number(value)
        return f"({text})" if value < 0 or "e" in text else text

    def equals(self, value: float) -> Result:
        return Result(f"= {self.number(value)}")

    def products(self, left: Iterable[float], right: Iterable[float]) -> list[str]:
        return [f"{self.factor(a)}·{self.factor(b)}" for a, b in zip(left, right, strict=True)]

    def shown(self, count: int, chosen: int | None = None) -> list[int | None]:
        """The indices that there is room for, with None for a gap. The chosen one is among them."""
        if count <= self.most:
            return list(range(count))
        head = max(self.most - 4, 2)
        if chosen is None or not head <= chosen < count - 1:
            return [*range(head), None, count - 1]
        return [*range(head), *[None] * (chosen > head), chosen, None]

    def matrix(self, values: ArrayLike, row: int | None = None, column: int | None = None) -> Grid:
        """The given row or column is kept in view, and lit."""
        array = np.asarray(values)
        rows, columns = self.shown(len(array), row), self.shown(array.shape[1], column)

        def cell(r: int | None, c: int | None) -> str:
            if r is None or c is None:
                return "⋯" if r is not None else "⋮" if c is not None else "⋱"
            return self.number(array[r, c])

        lit = frozenset(
            (down, right)
            for down, r in enumerate(rows)
            for right, c in enumerate(columns)
            if (r == row is not None and len(rows) > 1) or (c == column is not None and len(columns) > 1)
        )
        return Grid(tuple(tuple(cell(r, c) for c in columns) for r in rows), lit, None in rows + columns)

    def column(self, values: ArrayLike, chosen: int | None = None) -> Grid:
        return self.matrix(np.reshape(values, (-1, 1)), row=chosen)

    def row(self, values: ArrayLike, chosen: int | None = None) -> Grid:
        return self.matrix(np.reshape(values, (1, -1)), column=chosen)


def added(terms: Sequence[str]) -> list[str]:
    """A sum, in parts between which a line may break."""
    return [terms[0], *(f"+ {term}" for term in terms[1:])]


def equation(symbol: str, terms: Sequence[str], result: Result) -> Line:
    """A long sum gives its result first, where it is seen without scrolling."""
    if len(terms) > 17:
        return [Formula(symbol), result, "=", *added(terms)]
    return [Formula(symbol), "=", *added(terms), result]


def is_cut(lines: Iterable[Line]) -> bool:
    return any(isinstance(part, Grid) and part.cut for line in lines for part in line)
