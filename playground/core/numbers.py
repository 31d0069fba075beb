"""Numbers as they are shown on screen."""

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
    return _tidy(f"{value + 0.0:{'#' * steady}.{digits}g}")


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
