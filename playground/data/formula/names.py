"""Which part of a column's name is its unit. In doubt there is none, since a whole name is never false."""

import re
from collections import Counter
from collections.abc import Iterable

from playground.core.notation import outside_brackets
from playground.data.formula.functions import FUNCTIONS, SYNONYMS

_UNIT = (
    r"[GMkdcmµμunp]?(?:[mgslLVAWJNKCFM]|Hz|Pa|mol|[ΩΩ]|eV|Wh|Bq|bar|rad)|[mµμn][THS]|[°º] ?[CF]?|[%$€£Åh]"
    r"|ppm|ppb|dB|rpm|atm|mmHg|psi|ft|lbs?|mph|k?cal|AU|USD|EUR|GBP|deg\.?|celsius|kelvin|percent"
    r"|(?:min|minute|sec|second|hr|hour|day|week|month|yr|year|degree|radian|count|ohm)s?"
    r"|(?:milli|kilo|centi)?(?:metre|meter|litre|liter|volt|amp|ampere|gram|newton|watt|joule)s?"
)
_FACTOR = rf"(?:{_UNIT})(?:\^?[-−]?\d|⁻?[¹²³⁴])?"
_UNITS = re.compile(rf"{_FACTOR}(?:[ ./·]{_FACTOR})*")
# One letter over another is a ratio, as m/V is, unless the first is a usual symbol for that unit.
_MEASURED = {"s": "tTτ", "h": "t", "m": "xyzdDhHlLrRsλ", "g": "mM", "K": "Tθ", "C": "QqTθ", "V": "VUEε"}
_MEASURED |= {"A": "Ii", "N": "FWT", "J": "EWQU", "W": "P", "F": "C", "L": "V", "l": "V", "M": "cC"}
_OPEN_ENDED = re.compile(
    r"(?:[/^·×÷√]| [-+−*]|(?<![^\W\d])(?i:ln|lg|log\d*|sqrt|sin|cos|tan)) ?$"
    rf"|(?:[-+−*]|\b(?:{'|'.join([*FUNCTIONS, *SYNONYMS])}))$"
)


def split_unit(name: str) -> tuple[str, str]:
    """Time and s for "Time (s)", "Time [s]" or "Time/s". 1/T, V/I and ln(Rate) are whole."""
    if " = " in name:
        return name, ""
    name = name.rstrip()
    flat = outside_brackets(name)
    if (last := re.search(r"[(\[]_*[)\]]$", flat)) and last.start():
        head = name[: last.start()]
        if not _OPEN_ENDED.search(head):
            return head.strip(), name[last.start() + 1 : -1].strip()
    for slash in re.finditer("/", flat):
        head, unit = name[: slash.start()].strip(), name[slash.end() :].strip()
        unit = unit[1:-1] if unit.startswith("(") and unit.endswith(")") else unit
        ratio = len(head) == 1 and unit in _MEASURED and head not in _MEASURED[unit]
        if re.search(r"[^\W\d]", head) and _UNITS.fullmatch(unit) and not ratio:
            return head, unit
    return name, ""


def split_loosely(name: str) -> tuple[str, str]:
    """For finding a column by less than its name: any word after a slash may be a unit."""
    bare, unit = split_unit(name)
    if re.fullmatch(r"\(_+\)", outside_brackets(name)):
        return name[1:-1], ""
    found = bare == name and re.fullmatch(r"([^\W\d][\w ]*?) ?/ ?([a-z]{3}[^=]*)", name)
    return (found[1], found[2]) if found else (bare, unit)


def without_unit(name: str) -> str:
    return split_unit(name)[0] or name


def without_units(names: Iterable[str]) -> list[str]:
    """Those that differ only in their units keep them."""
    names = list(names)
    counts = Counter(map(without_unit, set(names)))
    return [bare if counts[bare := without_unit(name)] == 1 else name for name in names]


def in_degrees(name: str) -> bool:
    return split_unit(name)[1].lower() in ("°", "º", "deg", "deg.", "degree", "degrees")


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Each way to type these columns: whole, without the unit, or with _ for a space. The closest wins."""
    names, known = list(names), dict[str, str]()
    loose, bare = [split_loosely(name)[0] for name in names], [*map(without_unit, names)]
    joined = [[re.sub(r"\W+", "_", way).strip("_") for way in ways] for ways in (loose, bare)]
    for ways in (joined[0], loose, joined[1], [name.replace(" = ", "=") for name in names], bare):
        meant: dict[str, set[str]] = {}
        for way, name in zip(ways, names, strict=True):
            meant.setdefault(way, set()).add(name)
        # Two columns that differ only in their units have to be named whole.
        known = {way: name for way, name in known.items() if way not in meant}
        known |= {way: min(each) for way, each in meant.items() if way and len(each) == 1}
    return known | {name: name for name in names}
