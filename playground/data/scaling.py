"""The affine map between the user's units and the numbers that a network works with."""

from dataclasses import dataclass

import numpy as np

from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Scaling:
    """value = shift + scale·scaled, with one entry per column."""

    shift: Array
    scale: Array

    @classmethod
    def identity(cls, columns: int) -> "Scaling":
        return cls(np.zeros(columns), np.ones(columns))

    @classmethod
    def standard(cls, values: Array) -> "Scaling":
        """Mean 0 and standard deviation 1. A column with no spread is scaled by 1."""
        if not len(values):
            return cls.identity(values.shape[1])
        columns = np.array(values.T, order="C")
        low, high = columns.min(axis=1), columns.max(axis=1)
        size = magnitude(np.maximum(-low, high))
        columns /= size[:, None]
        mean = columns.sum(axis=1) / len(values)
        columns -= mean[:, None]
        spread = np.sqrt(np.vecdot(columns, columns) / len(values)) * size
        varies = (low < high) & (spread > 0)
        return cls(np.where(varies, mean * size, low), np.where(varies, spread, 1.0))

    @classmethod
    def onto(cls, values: Array, low: float, high: float) -> "Scaling":
        """The smallest value goes to `low` and the largest to `high`."""
        if not len(values):
            return cls.identity(values.shape[1])
        least, most = values.min(axis=0) / 2, values.max(axis=0) / 2
        scale = np.where(least < most, (most - least) / ((high - low) / 2), 1.0)
        return cls(least + most - scale * ((low + high) / 2), scale)

    @property
    def changes_values(self) -> bool:
        return bool(self.shift.any() or (self.scale != 1).any())

    def apply(self, values: Array) -> Array:
        with np.errstate(all="ignore"):
            return (values - self.shift) / self.scale

    def restore(self, scaled: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.shift + self.scale * scaled


def magnitude(largest: Array | float) -> Array:
    """A power of two near `largest`. Dividing by it is exact, and keeps squares from overflowing."""
    return np.ldexp(0.5, np.frexp(largest)[1])
