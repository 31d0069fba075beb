"""Typed formulas: of x, to make points, or of a table's columns."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from playground.core.errors import InputError
from playground.data.arrays import as_columns
from playground.data.dataset import Array
from playground.data.formula.names import spellings, without_units
from playground.data.formula.reader import among, read
from playground.data.formula.tree import Node

_INPUTS = {"x": "x", "x1": "x1", "x_1": "x1", "x2": "x2", "x_2": "x2", "y": "x2"}


@dataclass(frozen=True)
class Formula:
    text: str
    inputs: int
    tree: Node = field(repr=False, compare=False)

    def __call__(self, x: ArrayLike) -> Array:
        """One value per row of `x`, and NaN where the formula is undefined."""
        points = as_columns(x, "x")
        if points.shape[1] < self.inputs:
            raise InputError(f"The formula {self.text} has two inputs; here it can use only x.")
        values = {"x": points[:, 0], "x1": points[:, 0], "x2": points[:, self.inputs - 1]}
        return np.full(len(points), self.tree(values))


def parse(text: str) -> Formula:
    if not text.strip():
        raise InputError("The formula is empty. Try 3x + 1 or sin(x).")
    tree = read(text, _INPUTS, what="x, pi, e")
    return Formula(text.strip(), 1 if set(tree.names) <= {"x"} else 2, tree)


def of_columns(text: str, names: Collection[str]) -> Node:
    """A formula of columns, named with or without their units."""
    return read(text, spellings(names), what=among("numeric column", without_units(names)))


def calculated(text: str, columns: Mapping[str, Array]) -> Array:
    """NaN where the formula is undefined."""
    tree = of_columns(text, columns)
    rows = max(map(len, columns.values()), default=1)
    return np.full(rows, tree({name: np.asarray(columns[name], float) for name in tree.names}))
