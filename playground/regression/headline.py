"""The notations of a headline: an equation with few digits."""

from collections.abc import Mapping, Sequence

from playground.core.notation import Latex, Number, Text
from playground.core.numbers import rounded
from playground.data.formula.reader import without_unit
from playground.data.formula.writing import symbol
from playground.regression.digits import fewest_digits
from playground.regression.equation import Equation
from playground.regression.models.base import Estimate


class Brief(Text):
    def __init__(self, digits: int, shorter: Mapping[float, float]) -> None:
        super().__init__(digits)
        self._shorter = shorter

    def size(self, value: Number) -> str:
        return super().size(self._shorter.get(value, value) if isinstance(value, float) else value)


class Symbols(Brief, Latex):
    """Names as a formula has them: without their units, and tau as τ."""

    def names(self, names: Sequence[str]) -> list[str]:
        bare = [without_unit(name) for name in names]
        return super().names(bare if len(set(bare)) == len(bare) else names)

    def name(self, name: str) -> str:
        return symbol(name)


def brevity(
    found: Estimate, written: Equation, coefficients: Sequence[float], degree: int | None
) -> tuple[int, dict[float, float]]:
    """The digits of a headline's numbers, and those of a long polynomial that can do with fewer."""
    digits = max(written.digits - 3, 4)
    if (degree or 0) < 4 or written.labels:
        return digits, {}
    values = [rounded(value, written.digits) for value in coefficients]
    return digits, fewest_digits(found.function, values, found.probes, digits)
