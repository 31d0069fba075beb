"""Numbers as people write them. A block is a run of one column's cells, one to a line."""

import math
import re
import unicodedata
from contextlib import suppress
from functools import cache

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.files.tables.options import quoted

_MISSING = re.compile(
    r"[-–—−*?._:=]*|n[/.]?a\.?|[-+]?nan|nat|<na>|null|missing|\\n|#[^\s]+[!?]|#n/a|#nv|#+|err:\d+",
    re.IGNORECASE,
)
# No value in a column of numbers, but a fair name for a class.
_NO_NUMBER = re.compile(r"none|nil|unknown\*?|error|n\.?d\.?|[-+−]?(inf|infinity|∞)", re.IGNORECASE)
_FLOAT = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_CURRENCY = "$€£¥₹"
_PLAIN = str.maketrans("−–‐‑’Dd", "----'ee", _CURRENCY)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:([,. '])\d{3}(?:\1\d{3})*|(?:,\d\d)+(,)\d{3})([.,]\d*)?")
_POWER_OF_TEN = re.compile(r" ?[×x*·] ?10\^")
_LONGEST = 400


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def is_no_number(cell: str) -> bool:
    return is_missing(cell) or _NO_NUMBER.fullmatch(cell) is not None


def read_number(cell: str, grouping: str = "") -> float:
    """NaN if the cell is no number. In 1,234 and 1.234 the mark is decimal unless it is in `grouping`."""
    if len(cell) > _LONGEST:
        return math.nan
    if "." not in grouping and _FLOAT.fullmatch(cell):
        return float(cell)
    # Compatibility forms would turn 10³ into 103.
    if not cell.isascii() and any(unicodedata.category(letter) == "No" for letter in cell):
        return math.nan
    text = unicodedata.normalize("NFKC", cell).translate(_PLAIN).strip().removeprefix("'")
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    elif text.endswith("-"):
        text = "-" + text[:-1]
    text = _POWER_OF_TEN.sub("e", text.replace("- ", "-", 1))
    exponent = "e-2" if text.endswith("%") else ""
    text = text.removesuffix("%").rstrip()
    if grouped := _GROUPED.fullmatch(text):
        mark, fraction = grouped[1] or grouped[2], grouped[3] or ""
        if mark in fraction:
            return math.nan
        if fraction or text.count(mark) > 1 or mark in grouping + " '":
            text = text.replace(mark, "")
    text = text.replace(",", ".") + exponent
    return float(text) if _FLOAT.fullmatch(text) and not cell.endswith(",") else math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(read_number(cell))


def number(text: str) -> float:
    """One typed cell, with a decimal point or comma."""
    text = text.strip()
    value = read_number(text)
    if not math.isfinite(value):
        raise InputError(f"{quoted(text)} is {'not a' if math.isnan(value) else 'too large a'} number.")
    if value != read_number(text, ","):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise InputError(f"{quoted(text)} could be {whole} or {decimal}. Type one of those.")
    return value


@cache
def _pattern(mark: str, doubtful: bool) -> re.Pattern[str]:
    """A line like 1,234, or else one that only a decimal `mark` explains."""
    this, other = ("[.]", ",") if mark == "." else (",", "[.]")
    either = rf"[1-9]\d{{0,2}}{this}\d{{3}}"
    before, after = rf"^[-+−–( \xa0{_CURRENCY}]{{0,9}}", rf"[-)% \xa0{_CURRENCY}]{{0,9}}$"
    groups = rf"\d{{1,3}}(?:{other}\d{{3}})"
    sure = rf"(?:{groups}+|\d[\d '’\xa0\u202f]{{0,30}})?{this}\d+(?:[eE][-+]?\d+)?|{groups}{{2,}}"
    body = either if doubtful else f"(?!{either}{after})(?:{sure})"
    return re.compile(f"{before}(?:{body}){after}", re.MULTILINE)


def decimal_marks(block: str, among: str) -> str:
    """Those marks that the block proves to be decimal."""
    if "." not in block and "," not in block:
        return ""
    twice = {".": r",\d\d\d,", ",": r"\.\d\d\d\."}
    return "".join(
        mark
        for mark in among
        if (mark in block or re.search(twice[mark], block)) and _pattern(mark, False).search(block)
    )


def first_doubtful(block: str, mark: str) -> tuple[int, str] | None:
    """The row and text of the first cell in which `mark` could be decimal or stand between thousands."""
    found = _pattern(mark, True).search(block) if mark in block else None
    return (block.count("\n", 0, found.start()), found[0].strip()) if found else None


def read_numbers(block: str, grouping: str) -> Array:
    """One value per line."""
    # NumPy would take 1_0 for ten, and "5," for five.
    if any(mark in f"{block}\n" for mark in (*grouping, "_", ",\n")):
        return np.array([read_number(cell, grouping) for cell in block.split("\n")])
    cells = block.replace(",", ".").split("\n")
    with suppress(ValueError):
        return np.array(cells, float)
    return np.array(list(map(_quickly, cells, block.split("\n") if "," in block else cells)))


def _quickly(pointed: str, cell: str) -> float:
    try:
        return float(pointed)
    except ValueError:
        return read_number(cell)
