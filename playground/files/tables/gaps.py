"""Numbers that stand for "missing", such as -999."""

import re
from collections.abc import Iterable

import numpy as np

from playground.data.dataset import Array
from playground.files.tables.numbers import read_number
from playground.files.tables.options import quoted

_NINES = re.compile(r"-9\.9+|-?99+(\.(0+|9+0*))?")
_NUMBER = re.compile(r"(?<![\w.\-/:])[-−]?\d+(?:\.\d+|,9+\b)?(?:[eE][-+]?\d+)?(?![\w/]|[-:]\d)")
_ABSENT = re.compile(
    r"miss|fill|absent|invalid|unavail|unknown|\bgaps?\b|\bbad\b|\bnull\b|\bn/?an?\b|sentinel|fail|fehl|manqu"
    r"|falta|\bno[ _-]?(data|val|read|meas|obs|rec|samp|resp|ans)"
    r"|\bnot (avail|meas|obs|rec|rep|samp|known|taken)",
    re.I,
)
_DEFINED = re.compile(
    r"(\b(as|by|coded?|flag|marker|value) ?[:=]? ?\W?§|§\W? ?(=|means|marks|indicates|denotes|stands))"
)


def declared(lines: Iterable[str]) -> list[str]:
    """The codes in the words above the data. A number such as the 3 of "3 days missing" is none."""
    codes = []
    for line in lines:
        absent = _ABSENT.search(line)
        line = re.sub(r":(?=[-\d])(?<!\d:)", ": ", line)
        for found in _NUMBER.finditer(line):
            code = found[0].replace("−", "-").replace(",", ".")
            signs = (code[0] == "-") + bool(_NINES.fullmatch(code) or abs(float(code)) >= 1e20)
            defined = _DEFINED.search(f"{line[: found.start()][-20:]}§{line[found.end() :][:20]}".lower())
            if signs == 2 or (absent and (signs or defined)):
                codes.append(code)
    return list(dict.fromkeys(codes))


def blank(values: Array, codes: Iterable[str]) -> list[str]:
    """Returns the codes that were there."""
    found = []
    for code in codes:
        if (where := values == read_number(code)).any():
            values[where] = np.nan
            found.append(code)
    return found


def warning(name: str, code: str) -> str:
    return (
        f"In {quoted(name)}, {code} lies far from the other values. It is used as a number, but may be a code"
        f" for a missing value (--missing={code})."
    )


def suspect(values: Array) -> str | None:
    """The least or the greatest value, if it stands so far from the rest that it may be a code."""
    values = values[np.isfinite(values)]
    for end in (float(values.min()), float(values.max())) if len(values) > 3 else ():
        rest, code = values[values != end], repr(end).removesuffix(".0")
        if not end or len(np.unique(rest[:: len(rest) // 1000 + 1])) < 3:
            continue
        low, high = float(rest.min()), float(rest.max())
        gap, nines = max(low - end, end - high) / (high - low), _NINES.fullmatch(code)
        if len(rest) < len(values) - 1:
            far = 0.05 if end < 0 <= low and (nines or end <= -100) else 0.3 if nines else 3
        else:
            far = 3 if nines else np.inf
        if gap > far:
            return code
    return None
