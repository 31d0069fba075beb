"""How a headline is written: with few digits, and with names as symbols."""

from collections.abc import Callable, Sequence

import numpy as np

from playground.core.notation import Latex, Pasted, Text, latex_name
from playground.core.numbers import rounded
from playground.data.dataset import Array
from playground.data.formula.names import split_unit, without_units
from playground.data.formula.writing import letter_and_index, symbol

# Of the curve's rise and fall: about a pixel, within the width of its line.
TOLERANCE = 0.004


class Symbols(Latex):
    """Names as a formula has them, with tau as τ."""

    def name(self, name: str) -> str:
        return symbol(name)


class PastedSymbols(Pasted):
    """The same for a report, with any unit after the symbol."""

    def name(self, name: str) -> str:
        bare = split_unit(name)[0]
        if symbol(bare).startswith(r"\text") or not latex_name(bare).startswith(r"\text"):
            return latex_name(name)
        rest = name.removeprefix(bare)
        return symbol(bare) + (rf"\,{latex_name(rest)}" if rest else "")


def headline(
    notation: Text, write: Callable[[Text, list[str]], str], names: Sequence[str], long: bool
) -> str:
    """Names lose their units. A `long` polynomial is in one letter, and says once what that stands for."""
    bare = without_units(names)
    spelled = notation.names(bare)
    if not long or len("".join(letter_and_index(bare[0]))) < 3:
        return notation.equation(spelled, write(notation, spelled))
    x, gap = "t" if bare[-1] == "x" else "x", r"\quad " if isinstance(notation, Latex) else " "
    return f"{notation.equation(spelled, write(notation, [x]))},{gap}{x} = {spelled[0]}"


@np.errstate(all="ignore")
def enough_digits(curve_of: Callable[[list[float]], Array], values: Sequence[float], full: int) -> int:
    """Three fewer than in `full`, but at least four, and more if the curve would visibly move."""
    curve = curve_of(list(values))
    for digits in range(max(full - 3, 4), full):
        miss = abs(curve_of([rounded(rounded(value, full), digits) for value in values]) - curve).max()
        if not miss > TOLERANCE * (np.ptp(curve) or abs(curve[0])):
            return digits
    return full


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
