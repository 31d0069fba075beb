"""Numbers as they are shown on screen."""

from decimal import Decimal
from math import isfinite


def signed(text: str) -> str:
    """With true minus signs, and "− 2" for "+ −2"."""
    return text.replace("-", "−").replace("+ −", "− ")


def rounded(value: float, digits: int) -> float:
    """To this many significant digits."""
    return float(f"{value:.{digits}g}")


def short(value: float | None, digits: int = 4, steady: bool = False) -> str:
    """`steady` keeps trailing zeros, so that a changing read-out keeps its width."""
    if value is None or not isfinite(value):
        return "–"
    if digits > 15 and rounded(value, 15) == value:
        # Or 9.95 would be 9.949999999999999.
        digits = 15
    if 10**digits - 1 < abs(value) < 1e7:
        return fixed(value, 0)
    return _tidy(f"{value + 0.0:{'#' if steady else ''}.{digits}g}")


def as_measured(value: float, digits: int = 4) -> str:
    """A measurement whole, as also a sum that only rounding has lengthened; anything else to these digits."""
    return short(value, 7 if rounded(value, 7) == rounded(value, 12) else digits)


def _place(error: float) -> int:
    return Decimal(f"{error:.1e}").adjusted() - 1


def beside_error(value: float, error: float | None) -> float:
    """As `plus_minus` rounds it."""
    return round(value, -_place(error)) if error and isfinite(error) else value


def plus_minus(value: float, error: float | None) -> str:
    """To the place of the error's second significant digit: 9.787 ± 0.023, or (1.602 ± 0.015)e−19."""
    if not error or not isfinite(value + error):
        return short(value, 6)
    if error < 1e-14 * abs(value):
        return f"{short(value, 15)} ± {short(error, 2)}"
    place = _place(error)
    pair = [Decimal(number).quantize(Decimal(1).scaleb(place)) for number in (value, error)]
    power = max(map(abs, pair)).adjusted()
    power *= not (power >= -4 and place <= 2)
    text = " ± ".join(f"{number.scaleb(-power):zf}" for number in pair)
    return signed(f"({text})e{power}" if power else text)


def p_text(p: float) -> str:
    return "p < 1e−12" if p < 1e-12 else f"p = {short(p, 2)}"


def scientific(value: float, decimals: int) -> str:
    return _tidy(f"{value:.{decimals}e}")


def _tidy(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return signed(mantissa.removesuffix(".") + (f"e{int(exponent)}" if exponent else ""))


def fixed(value: float, decimals: int) -> str:
    return signed(f"{value:z.{decimals}f}")


def percent(share: float | None, decimals: int = 1) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str]) -> str:
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else names[0]


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(number: int) -> str:
    return str(number).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
