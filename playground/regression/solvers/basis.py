"""Well-conditioned columns that span the same functions as 1, x, x², … or 1, x₁, x₂, …

Terms are numbered from 0 for the constant, whether or not the model has one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from playground.core.numbers import counted, listed
from playground.data.dataset import Array

# Rows handled at once, so that memory does not grow with the degree.
_AT_ONCE = 10_000
# What rounding to 15 digits, as a spreadsheet does on saving, can leave of a dependent input.
_ROUNDING = 2e-14


def chunks(count: int) -> list[slice]:
    return [slice(start, start + _AT_ONCE) for start in range(0, count, _AT_ONCE)]


def outermost(x: Array) -> Array:
    """The points with the least, and then the greatest, value of each input."""
    found = [x[:0]]
    for rows in chunks(len(x)):
        # NumPy searches along rows many times as fast as down columns.
        columns = x[rows].T.copy()
        found.append(x[rows][np.r_[columns.argmin(axis=1), columns.argmax(axis=1)]])
    few = np.concatenate(found)
    return few[np.r_[few.argmin(axis=0), few.argmax(axis=0)]]


def unit_of(peak: float) -> float:
    """A power of two to divide by, which is exact; 1 where values are moderate and need no division."""
    exponent = math.frexp(peak)[1]
    return 1.0 if abs(exponent) <= 16 else math.ldexp(1.0, max(min(exponent, 1023), -1022))


def peak_of(values: Array) -> float:
    return float(max(values.max(initial=0), -values.min(initial=0)))


def _largest(values: Array) -> int:
    """The first place of the largest size, found without an array of sizes."""
    return int(max(sorted([values.argmin(), values.argmax()]), key=lambda place: abs(values[place])))


def decimals(values: Array) -> Array:
    """The same array as Decimals, whose range holds any power of any float."""
    return np.array([Decimal(value) for value in values.ravel().tolist()], object).reshape(values.shape)


@dataclass(frozen=True, eq=False)
class NewtonBasis:
    """The products 1, (x − x₀), (x − x₀)(x − x₁), …, each centred on the point where the last was largest.

    Differences of floats lose nothing, so this stays accurate for years, clusters and far outliers alike.
    """

    nodes: tuple[float, ...]
    units: tuple[float, ...]
    intercept: bool
    # The columns that do not vanish on the points: one per distinct x.
    kept: list[int]

    @classmethod
    def of(cls, points: Array, degree: int, intercept: bool, root: Array | None) -> "NewtonBasis":
        x = points[:, 0]
        column = np.ones(len(x)) if root is None else root.copy()
        node = float(x[_largest(x if root is None else root)]) if intercept else 0.0
        nodes, units, rank = [], [], int(intercept)
        for _ in range(degree):
            for rows in chunks(len(x)):
                column[rows] *= x[rows] - node
            pivot = _largest(column)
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

    def columns(self, x: Array) -> Array:
        """Their values at the points, one column of the basis in each row."""
        values = np.empty((len(self.nodes) + 1, len(x)))
        values[0] = 1
        for k, (node, unit) in enumerate(zip(self.nodes, self.units, strict=True)):
            np.multiply(values[k], x[:, 0] - node, out=values[k + 1])
            if unit != 1:
                values[k + 1] /= unit
        return values[not self.intercept :]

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
class OrthogonalBasis:
    """The inputs centred, scaled and made orthogonal to those before them."""

    centre: Array
    scale: Array
    # Upper triangular: the basis is (1, scaled inputs) @ mixing.
    mixing: Array
    intercept: bool
    kept: list[int]
    # For each input that adds nothing, the earlier inputs that it is made of.
    dependent: dict[int, list[int]]

    @classmethod
    def of(cls, x: Array, intercept: bool, root: Array | None) -> "OrthogonalBasis":
        ends = outermost(x)
        low, high = ends.min(axis=0), ends.max(axis=0)
        centre = low / 2 + high / 2 if intercept else np.zeros(len(low))
        scale = np.array([unit_of(reach) for reach in np.maximum(high - centre, centre - low).tolist()])
        size = len(centre) + intercept
        triangle = np.zeros((size, size))
        for rows in chunks(len(x)):
            columns = _scaled(x[rows], centre, scale, intercept)
            block = np.hstack([triangle.T, columns if root is None else columns * root[rows]])
            triangle = np.asarray(np.linalg.qr(block.T, mode="r"))
        triangle /= math.sqrt(len(x))
        noise = np.r_[np.zeros(int(intercept)), _ROUNDING * np.maximum(-low, high) / scale]
        mixing, kept, dependent = _orthogonalise(triangle, noise, intercept)
        return cls(centre, scale, mixing, intercept, kept, dependent)

    @property
    def size(self) -> int:
        return len(self.mixing)

    def columns(self, x: Array) -> Array:
        return self.mixing.T @ _scaled(x, self.centre, self.scale, self.intercept)

    def expansion(self, centre: Array, mixing: Array | None = None) -> Array:
        mixing = decimals(self.mixing if mixing is None else mixing)
        slopes = mixing[self.intercept :] / decimals(self.scale)[:, None]
        constant = (decimals(centre) - decimals(self.centre)) @ slopes
        return np.vstack([constant + mixing[0] if self.intercept else constant, slopes])

    def terms(self) -> Array:
        return np.linalg.inv(self.mixing)


Basis = NewtonBasis | OrthogonalBasis


def expanded(basis: Basis, centre: Array, weights: Array) -> Array:
    """Columns of weights as coefficients about a centre, in Decimals."""
    if isinstance(basis, OrthogonalBasis) and basis.size > 64:
        # In Decimals, this product would take minutes.
        return basis.expansion(centre, basis.mixing @ weights)
    return basis.expansion(centre) @ decimals(weights)


def _scaled(x: Array, centre: Array, scale: Array, intercept: bool) -> Array:
    """A row of ones if there is an intercept, and a row for each input."""
    values = np.empty((intercept + len(centre), len(x)))
    values[:intercept], values[intercept:] = 1, x.T
    values[intercept:] -= centre[:, None]
    values[intercept:] /= scale[:, None]
    return values


def _orthogonalise(
    triangle: Array, noise: Array, intercept: bool
) -> tuple[Array, list[int], dict[int, list[int]]]:
    """Gram–Schmidt. An input is dependent when what is left of it is no more than its rounding."""
    mixing = np.eye(len(triangle))
    lengths = np.linalg.norm(triangle, axis=0)
    kept, dependent = list(range(intercept)), {}
    for j in range(intercept, len(triangle)):
        recipe, earlier = mixing[:, j], mixing[:, :j] if len(kept) == j else mixing[:, kept]
        before, left = np.inf, lengths[j]
        # A round that removes most of a column leaves rounding, which the next removes.
        while left < before / 2:
            recipe -= earlier @ (triangle @ recipe @ triangle @ earlier)
            before, left = left, np.linalg.norm(triangle @ recipe)
        if left > min(np.abs(recipe) @ noise, 1e-6 * lengths[j]):
            recipe /= left
            kept.append(j)
        else:
            parts = [i for i in kept[intercept:] if abs(recipe[i]) * lengths[i] > 1e-6 * lengths[j]]
            dependent[j - intercept] = [i - intercept for i in parts]
    return mixing, kept, dependent


def not_unique(basis: Basis, names: Sequence[str]) -> tuple[str, ...]:
    """Why the points do not settle every coefficient, and which solution is shown."""
    rank = len(basis.kept)
    if rank == basis.size:
        return ()
    if isinstance(basis, NewtonBasis):
        kind = "distinct" if basis.intercept else "distinct non-zero"
        degree = rank - basis.intercept
        shown = f"the fit of degree {degree}, the lowest that is enough" if degree else "the level line"
        return (
            f"The fit is not unique: it needs {counted(basis.size, f'{kind} value')} of {names[0]}, "
            f"and the points have {rank}. Shown is {shown}.",
        )
    causes = [
        f"{names[i]} depends on {listed([names[k] for k in parts])}"
        if parts
        else f"{names[i]} is {'constant' if basis.intercept else 'always 0'}"
        for i, parts in basis.dependent.items()
    ]
    dropped = listed([names[i] for i in basis.dependent])
    return (f"The fit is not unique: {'; '.join(causes)}. Shown is the fit that leaves out {dropped}.",)
