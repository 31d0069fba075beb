"""How a headline is written: with few digits, and with names as symbols."""

from collections.abc import Sequence

import numpy as np

from playground.core.notation import Latex
from playground.core.numbers import rounded
from playground.data.dataset import Array
from playground.data.formula.reader import without_unit
from playground.data.formula.writing import symbol

# Of the curve's rise and fall: about a pixel, within the width of its line.
TOLERANCE = 0.004


class Symbols(Latex):
    """Names as a formula has them: without their units, and tau as τ."""

    def names(self, names: Sequence[str]) -> list[str]:
        bare = [without_unit(name) for name in names]
        return super().names(bare if len(set(bare)) == len(bare) else names)

    def name(self, name: str) -> str:
        return symbol(name)


@np.errstate(all="ignore")
def fewest_digits(values: Sequence[float], terms: Array, most: int) -> list[float]:
    """The coefficients of a sum of terms, each rounded as far as lets them keep to the curve together."""
    curve, brief = values @ terms, [rounded(value, most) for value in values]
    tolerance = TOLERANCE * np.ptp(curve)
    for digits in range(most - 1, 1, -1):
        for k, value in enumerate(values):
            tried = [*brief[:k], rounded(value, digits), *brief[k + 1 :]]
            if abs(tried @ terms - curve).max() <= tolerance:
                brief = tried
    return brief
