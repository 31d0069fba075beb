"""Column names, from the rows of a header: groups above, units below."""

import re
import unicodedata
from itertools import accumulate

from playground.data.formula.names import split_loosely
from playground.files.tables.numbers import is_missing, is_number

_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/°%²³].*|[kMGcmµμun]?(m|g|s|l|L|V|A|W|J|N|Hz|Pa|mol|Ω)|[KCFh-]|min|sec|ppm|[dD]eg.*"
    r"|(?i:(minute|hour|day|year|unit|count)s|seconds?)"
    r"|(?i:(milli|kilo|centi)?(metre|meter|volt|amp|ampere|gram|newton|watt)s?"
    r"|celsius|kelvin|percent|ohms?)|USD|EUR|GBP|[$€£]|PSU|ppb|dB|rpm|bar|ft|lbs?|mph|kWh|rad|yr"
)
# What loggers put among the units: a column's type, or its width and type.
_FORMAT = re.compile(r"TS|RN|\d+[sdn]")


def with_unit(name: str, unit: str) -> str:
    unit = unit[1:-1] if unit[:1] in ("(", "[") and unit[-1] in ")]" else unit
    return name if is_missing(unit) or is_number(unit) or split_loosely(name)[1] else f"{name} ({unit})"


def is_units(cells: list[str]) -> bool:
    """Or else so repetitive that the names must be in another row."""
    words = [cell for cell in cells if cell]
    units = sum(
        bool(
            _FORMAT.fullmatch(word) or (_UNIT.fullmatch(word) and re.fullmatch(r"\S+|[(\[].*|.eg\w* .", word))
        )
        for word in words
    )
    return 2 * units > len(words) or 2 * len(set(words)) <= len(words) + (len(words) > 2)


def _spread(cells: list[str]) -> list[str]:
    """A merged cell leaves its text in the first of its columns."""
    return list(accumulate(cells, lambda last, cell: cell or last, initial=""))[1:]


def compose(above: list[str], names: list[str], below: list[str], width: int) -> list[tuple[str, ...]]:
    """Each column's name, and then the other words that it answers to."""
    above, names, below = (
        [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row] + [""] * (width - len(row))
        for row in (above, names, below)
    )
    groups, spread = _spread(above), _spread(names)
    names = [wide if sub else name for name, wide, sub in zip(names, spread, below, strict=False)]
    composed: list[tuple[str, ...]] = []
    for top, group, name, sub in zip(above, groups, names, below, strict=False):
        full = name or top or sub
        if name and names.count(name) > 1:
            full = f"{name} {sub}" if sub and not _UNIT.fullmatch(sub) else f"{group} {name}".strip()
        if name and sub and not full.endswith(f" {sub}") and not _FORMAT.fullmatch(sub):
            full = with_unit(full, sub)
        composed.append((full, name, top, sub, f"{group} {name}".strip()))
    return composed
