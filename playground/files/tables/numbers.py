"""Numbers as people write them. A block is a run of one column's cells, one to a line."""

import math
import re
import struct
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import msgspec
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
_TO_JSON = bytes.maketrans(b",\n", b".,")
_FLOATS = msgspec.json.Decoder(list[float | None])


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


def read_json(array: bytes | bytearray, gaps: Sequence[bytes] = ()) -> Array | None:
    """A JSON array of numbers, in which `gaps` are NaN. This rounds as float() does, several times faster."""
    if gaps:
        array = b"," + array[1:-1] + b","
        for gap in gaps:
            # Twice, because neighbouring gaps share a comma.
            if b",%b," % gap in array:
                array = array.replace(b",%b," % gap, b",null,").replace(b",%b," % gap, b",null,")
        array = b"[" + array[1:-1] + b"]"
    try:
        values = _FLOATS.decode(array)
    except msgspec.DecodeError:
        return None
    try:
        return np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values)) if values else None
    except struct.error:
        return np.fromiter(values, float, len(values))


def read_numbers(block: str, grouping: str, gaps: set[str]) -> Array:
    """One value per line. `gaps` gathers the column's ways to say "missing", which speeds later blocks."""
    if not any(mark in block for mark in grouping):
        values = read_json(b"[%b]" % block.encode().translate(_TO_JSON), [gap.encode() for gap in gaps])
        if values is not None:
            return values
    cells = block.split("\n")
    # Instruments write +1.5E+00 and .5, which JSON does not allow.
    if "." not in grouping and not block.encode().translate(None, b"0123456789+-.eE \n"):
        with suppress(ValueError):
            return np.fromiter(map(float, cells), float, len(cells))
    known = {cell: read_number(cell.strip(), grouping) for cell in set(cells)}
    if len(gaps) < 4:
        gaps.update(
            [cell for cell, value in known.items() if value != value and is_no_number(cell.strip())][:4]
        )
    return np.fromiter(map(known.__getitem__, cells), float, len(cells))
