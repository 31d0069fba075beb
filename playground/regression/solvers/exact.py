"""The exact solver: the normal equations in whole numbers, on each value's shortest decimal."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import inf, lcm

import numpy as np

from playground.data.dataset import Array

# The most that the sums may cost, and then the elimination, in products of 30-bit words (about a
# nanosecond each). A larger job is left to the float solver.
BUDGET = 50_000_000
# What Python spends on an operation besides the arithmetic, and on reading one value.
_OPERATION, _READING = 100, 3_000


@dataclass(frozen=True)
class Sums:
    """Σ tⱼ·tₖ = whole[j][k] / (scales[j]·scales[k]), over the terms 1, t₁, t₂, … and, last, y."""

    whole: list[list[int]]
    scales: list[int]

    def value(self, j: int, k: int) -> Fraction:
        return Fraction(self.whole[j][k], self.scales[j] * self.scales[k])


@dataclass(frozen=True)
class Exact:
    # One per term, from the constant on; 0 for a term that was not solved for.
    coefficients: tuple[Fraction, ...]
    sse: Fraction
    total: Fraction


def to_float(value: float | Fraction | Decimal) -> float:
    try:
        # Adding 0 turns −0 into 0.
        return float(value) + 0
    except OverflowError:
        return inf if value > 0 else -inf


def exact_sums(x: Array, y: Array, degree: int | None) -> Sums | None:
    """The sums for the powers of one input or, with no degree, for several inputs."""
    count, inputs = x.shape
    products = (inputs + 2) * (inputs + 3) // 2 if degree is None else 3 * degree + 3
    if count * (products * _OPERATION + (inputs + 1) * _READING) > BUDGET:
        return None
    read = [_whole(column) for column in (*x.T, y)]
    values, scales = [pair[0] for pair in read], [pair[1] for pair in read]
    words = [_words(np.abs(column).max()) for column in values]
    work = max(words) ** 2 if degree is None else (degree * words[0] + 1) * (words[0] + words[-1])
    if count * products * (_OPERATION + work) > BUDGET:
        return None
    ones = np.ones(count, object)
    if degree is None:
        terms = [ones, *values]
        upper = [[a @ b for b in terms[j:]] for j, a in enumerate(terms)]
        whole = [[upper[min(j, k)][abs(j - k)] for k in range(len(terms))] for j in range(len(terms))]
        return Sums(whole, [1, *scales])
    power, moments, right = ones, [], []
    for k in range(2 * degree + 1):
        moments.append(power.sum())
        if k <= degree:
            right.append(power @ values[1])
        power = power * values[0]
    whole = [[*moments[j : j + degree + 1], right[j]] for j in range(degree + 1)]
    whole.append([*right, values[1] @ values[1]])
    return Sums(whole, [*(scales[0] ** j for j in range(degree + 1)), scales[1]])


def solve_exactly(sums: Sums, terms: list[int], intercept: bool, ridge: float) -> Exact | None:
    """Least squares on the chosen terms. None if that would cost too much."""
    whole, count = sums.whole, sums.whole[0][0]

    def scatter(j: int) -> int:
        """N times the sum of squares about the mean, or about 0 with no intercept."""
        return count * whole[j][j] - (whole[0][j] ** 2 if intercept else 0)

    system = [[whole[j][k] for k in (*terms, -1)] for j in terms]
    if ridge:
        top, bottom = Decimal(repr(float(ridge))).as_integer_ratio()
        system = [[entry * bottom * count**2 for entry in row] for row in system]
        for row, j in enumerate(terms):
            # The penalty on a standardised column is λ times the variance of the raw one.
            system[row][row] += top * (scatter(j) or 1) if j else 0
    solved = _eliminate(system)
    if solved is None:
        return None
    tops, determinant = solved
    found = dict(zip(terms, tops, strict=True))
    # Σ(y − g)² = Σy² − 2Σyg + Σg², over the common denominator.
    sse = whole[-1][-1] * determinant**2 + sum(
        top * (sum(whole[j][k] * found[k] for k in terms) - 2 * determinant * whole[j][-1])
        for j, top in found.items()
    )
    bottom = determinant * sums.scales[-1]
    return Exact(
        tuple(Fraction(found.get(j, 0) * scale, bottom) for j, scale in enumerate(sums.scales[:-1])),
        Fraction(sse, bottom**2),
        Fraction(scatter(-1), count * sums.scales[-1] ** 2),
    )


def _eliminate(system: list[list[int]]) -> tuple[list[int], int] | None:
    """Bareiss's fraction-free elimination of a symmetric system: numerators, and their denominator."""
    size = len(system)
    lengths = np.cumsum([_words(row[k]) for k, row in enumerate(system)])
    if sum(length**2 * ((size - k) ** 2 + 8) for k, length in enumerate(lengths.tolist())) > BUDGET:
        return None
    previous = 1
    for k, pivots in enumerate(system):
        if not pivots[k]:
            return None
        for j in range(k + 1, size):
            row = system[j]
            for i in range(j, size + 1):
                row[i] = (row[i] * pivots[k] - pivots[j] * pivots[i]) // previous
        previous = pivots[k]
    tops = [0] * size
    for k, row in reversed(list(enumerate(system))):
        tops[k] = (row[-1] * previous - sum(row[i] * tops[i] for i in range(k + 1, size))) // row[k]
    return tops, previous


def _whole(column: Array) -> tuple[Array, int]:
    """Python integers, and the number that divides them to give the column."""
    ratios = [Decimal(repr(value)).as_integer_ratio() for value in column.tolist()]
    scale = lcm(*{bottom for _, bottom in ratios})
    return np.array([top * (scale // bottom) for top, bottom in ratios], object), scale


def _words(number: int) -> float:
    return number.bit_length() / 30
