"""Well-conditioned columns that span the same functions as 1, x, x², … or 1, x₁, x₂, …

Terms are numbered from 0 for the constant, whether or not the model has one.
"""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from playground.data.dataset import Array

# Values handled at once: few enough to stay in the processor's cache, whatever the degree.
_AT_ONCE = 400_000
# What rounding to 15 digits, as a spreadsheet does on saving, can leave of a dependent input.
_ROUNDING = 2e-14


def chunks(count: int, width: int = 20) -> list[slice]:
    """Runs of rows, for work that holds `width` values per row."""
    step = _AT_ONCE // width // 8 * 8
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def unit_of(peak: float) -> float:
    """A power of two to divide by, which is exact; 1 where values are moderate and need no division."""
    exponent = math.frexp(peak)[1]
    return 1.0 if abs(exponent) <= 16 else math.ldexp(1.0, max(min(exponent, 1023), -1022))


def peak_of(values: Array) -> float:
    return float(max(values.max(initial=0), -values.min(initial=0)))


def extent(x: Array) -> tuple[Array, Array]:
    """Each column's least and greatest value. NumPy is slow at finding them all at once."""
    return np.array([column.min() for column in x.T]), np.array([column.max() for column in x.T])


def condition(triangle: Array) -> float:
    """The condition number, with every column scaled to length 1."""
    return float(np.linalg.cond(triangle / np.linalg.norm(triangle, axis=0)))


def products(block: Array, ones_first: bool = False) -> Array:
    """block·blockᵀ. BLAS does a very thin product faster as separate dot products."""
    if len(block) > 7:
        return block @ block.T
    sums = np.empty((len(block), len(block)))
    sums[0, 0] = block.shape[1]
    for k in range(ones_first, len(block)):
        sums[k, : k + 1] = sums[: k + 1, k] = np.vecdot(block[: k + 1], block[k])
    return sums


def decimals(values: Array) -> Array:
    """The same array as Decimals, whose range holds any power of any float."""
    return np.array([Decimal(value) for value in values.ravel().tolist()], object).reshape(values.shape)


@dataclass(frozen=True, eq=False)
class Newton:
    """The products 1, (x − x₀), (x − x₀)(x − x₁), …, each centred on the point where the last was largest.

    Differences of floats lose nothing, so this stays accurate for years, clusters and far outliers alike.
    """

    nodes: tuple[float, ...]
    units: tuple[float, ...]
    intercept: bool
    # The columns that do not vanish on the points: one per distinct x.
    kept: list[int]

    @classmethod
    def of(cls, points: Array, degree: int, intercept: bool) -> "Newton":
        x = points[:, 0]
        column = np.ones(len(x))
        node = float(x[np.abs(x).argmax()]) if intercept else 0.0
        nodes, units, rank = [], [], int(intercept)
        for _ in range(degree):
            column *= x - node
            pivot = np.abs(column).argmax()
            unit = unit_of(float(column[pivot] or peak_of(x)))
            nodes.append(node)
            units.append(unit)
            if column[pivot]:
                column /= unit
                node = float(x[pivot])
                rank += 1
        return cls(tuple(nodes), tuple(units), intercept, list(range(rank)))

    @property
    def size(self) -> int:
        return len(self.nodes) + self.intercept

    def fill(self, x: Array, out: Array) -> None:
        """Write the columns into the rows of `out`, whose constant row is already there."""
        previous = None
        for row, node, unit in zip(out[self.intercept :], self.nodes, self.units, strict=True):
            np.subtract(x[:, 0], node, out=row)
            if previous is not None:
                row *= previous
            if unit != 1:
                row *= 1 / unit
            previous = row

    def expansion(self, centre: Array) -> Array:
        """Column k holds basis column k as Decimal coefficients of the powers of x − centre."""
        count = len(self.nodes) + 1
        matrix = np.full((count, count), Decimal(0))
        matrix[0, 0] = Decimal(1)
        for k, (node, unit) in enumerate(zip(self.nodes, self.units, strict=True)):
            scaled = matrix[: k + 1, k] / Decimal(unit)
            matrix[1 : k + 2, k + 1] = scaled
            matrix[: k + 1, k + 1] += scaled * (Decimal(centre[0]) - Decimal(node))
        return matrix[:, 0 if self.intercept else 1 :]

    def terms(self) -> Array:
        """Column j holds the j-th power of the model, up to a factor, as weights on the basis."""
        nodes, units = np.array([*self.nodes, 0.0]), np.array(self.units)
        reach = peak_of(nodes) or 1.0
        matrix = np.eye(len(nodes))
        for j in range(len(units)):
            matrix[:, j + 1] = matrix[:, j] * (nodes / reach)
            matrix[1:, j + 1] += matrix[:-1, j] * (units / reach)
        return matrix if self.intercept else matrix[1:, 1:]


@dataclass(frozen=True, eq=False)
class Whitened:
    """The inputs centred, scaled and, unless they are nearly so, made orthogonal to those before them."""

    centre: Array
    scale: Array
    # Upper triangular: the basis is (1, scaled inputs) @ mixing.
    mixing: Array
    intercept: bool
    kept: list[int]
    # For each input that adds nothing, the earlier inputs that it is made of.
    dependent: dict[int, list[int]]

    @classmethod
    def of(cls, x: Array, intercept: bool) -> "Whitened":
        low, high = extent(x)
        centre = low / 2 + high / 2 if intercept else np.zeros(len(low))
        scale = np.array([unit_of(reach) for reach in np.maximum(high - centre, centre - low).tolist()])
        size = len(centre) + intercept
        triangle = np.zeros((size, size))
        for rows in chunks(len(x)):
            block = np.ones((len(x[rows]), size))
            block[:, intercept:] = (x[rows] - centre) / scale
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
        triangle /= math.sqrt(len(x))
        noise = np.r_[np.zeros(int(intercept)), _ROUNDING * np.maximum(-low, high) / scale]
        mixing, kept, dependent = _orthogonalise(triangle, noise, intercept)
        if not dependent and condition(triangle) < 30:
            mixing = np.eye(size)
        return cls(centre, scale, mixing, intercept, kept, dependent)

    @property
    def size(self) -> int:
        return len(self.mixing)

    def fill(self, x: Array, out: Array) -> None:
        inputs = out[self.intercept :]
        # Turning rows into columns is fastest on pieces that fit the smallest cache.
        for rows in chunks(len(x), 6 * len(out)):
            np.subtract(x[rows].T, self.centre[:, None], out=inputs[:, rows])
        if (self.scale != 1).any():
            inputs *= 1 / self.scale[:, None]
        if (self.mixing != np.eye(len(out))).any():
            inputs[:] = self.mixing.T[self.intercept :] @ out

    def expansion(self, centre: Array) -> Array:
        mixing = decimals(self.mixing)
        slopes = mixing[self.intercept :] / decimals(self.scale)[:, None]
        constant = (decimals(centre) - decimals(self.centre)) @ slopes
        return np.vstack([constant + mixing[0] if self.intercept else constant, slopes])

    def terms(self) -> Array:
        return np.linalg.inv(self.mixing)


Basis = Newton | Whitened


def blank(basis: Basis, count: int, spare: int = 0) -> Array:
    """Room for the columns at `count` points, one per row, with the constant filled in."""
    size = basis.size + spare
    room = np.empty(size * count + 8)
    # Vector instructions are faster on rows that start at a cache line.
    out = room[-room.ctypes.data % 64 // 8 :][: size * count].reshape(size, count)
    out[: basis.intercept] = 1
    return out


def columns(basis: Basis, x: Array) -> Array:
    out = blank(basis, len(x))
    basis.fill(x, out)
    return out


def _orthogonalise(
    triangle: Array, noise: Array, intercept: bool
) -> tuple[Array, list[int], dict[int, list[int]]]:
    """Gram–Schmidt. An input is dependent when what is left of it is no more than its rounding."""
    mixing = np.eye(len(triangle))
    lengths = np.linalg.norm(triangle, axis=0)
    kept, dependent = list(range(intercept)), {}
    for j in range(intercept, len(triangle)):
        recipe, earlier = mixing[:, j], mixing[:, kept]
        for _ in range(2):
            recipe -= earlier @ ((triangle @ earlier).T @ (triangle @ recipe))
        left = np.linalg.norm(triangle @ recipe)
        if left > min(np.abs(recipe) @ noise, 1e-6 * lengths[j]):
            recipe /= left
            kept.append(j)
        else:
            parts = [i for i in kept[intercept:] if abs(recipe[i]) * lengths[i] > 1e-6 * lengths[j]]
            dependent[j - intercept] = [i - intercept for i in parts]
    return mixing, kept, dependent
