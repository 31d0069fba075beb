"""What a whole column shows and no single cell can: a unit, status letters, a short form of date.

Each is a `Spelling`, which rewrites the cells into the plain forms that `numbers` and `dates` read.
"""

import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from playground.data.formula.names import split_loosely
from playground.files.tables import dates, numbers
from playground.files.tables.options import TIMES, ReadOptions, quoted

_NUMBER = r"[-+−]?(?:\d(?:[\d.,]*\d)?|\.\d+)(?:[eE][-+]?\d+)?"
_STATUS = r"(?: ?(?:[*†‡]+|[(\[][A-Za-z]{1,2}[)\]]|[eprEPR])| [a-fnprsuzAF]{1,3})"
FLAGGED = re.compile(rf"({_NUMBER}){_STATUS}")
# A label, a number and a unit, as in "t: 5 s".
DRESSED = re.compile(
    rf"(?:([^\W\d][\w ()/]{{0,30}}?) ?[:=] ?)?({_NUMBER})"
    r" ?((?:deg(?:rees)?|°) [CFK]|(?:[^\W\d_]|[°℃‰])(?:[^\s\d]|(?<=[m^-])\d){0,11})?"
)
_COMPACT = r"((?:1[89]|20)\d\d)(0[1-9]|1[0-2])"
_DAY = r"(0[1-9]|[12]\d|3[01])"
_POWERS = {"k": 3, "K": 3, "M": 6, "mn": 6, "B": 9, "bn": 9, "G": 9}
_HOUR = r"([01]?\d|2[0-4])"


class Spelling(NamedTuple):
    pattern: str = ""
    plain: str | Callable[[re.Match[str]], str] = ""
    # Follows "In 'column', ".
    note: str = ""
    label: str = ""
    unit: str = ""
    # The meaning of each value of `option`, if the cells leave a choice.
    choices: dict[str, str] | None = None
    option: str = "date_order"
    duration: bool = False

    def rewrite(self, block: str) -> str:
        return re.sub(f"(?m)^(?:{self.pattern})$", self.plain, block) if self.pattern else block


def find_spelling(name: str, cells: list[str], options: ReadOptions, whole: list[str]) -> Spelling:
    """`cells` is a sample of the column, and `whole` its blocks."""
    if not cells:
        return Spelling()
    return (
        _duration(name, cells, options.times, whole)
        or _short_date(name, cells)
        or _two_part_date(name, cells, options.date_order, whole)
        or _multiples(cells)
        or _dress(name, cells)
    )


def _duration(name: str, cells: list[str], times: str | None, whole: list[str]) -> Spelling | None:
    """Lengths of time keep their zero. What no clock would show tells them from times of day."""
    short = r"(\d{1,3}):([0-5]\d(?:[.,]\d+)?)"
    if times == "clock" or not _all(rf"{short}|(-?\d+ days?,? )?\d+:\d\d:\d\d([.,]\d+)?", cells):
        return None
    text = "\n".join(whole)
    pairs, triples = (re.search(rf"(?m)^{form}$", text) for form in (short, r".*:.*:.*"))
    beyond = re.search(r"(?m)^(2[5-9]|[3-9]\d|\d{3}|24(?!:00$|:00:00$)):\d\d(:)?", text)
    says_minutes = re.search(r"(?i)\bm+:s|\bmin(ute)?s?\b", name) and not re.search(r"(?i)\bh+:m", name)
    if not times and pairs:
        if says_minutes or re.search(r"(?m)^\d+:\d\d[.,]", text) or (triples and beyond and not beyond[2]):
            times = "minutes"
        elif beyond and re.search(r"(?i)\bh(h?:m+|ours?|rs?)?\b", name):
            times = "hours"
    says_so = re.search("(?i)durat|dauer|durée|elapsed|stopwatch", name)
    early = "0:" in text and not re.search(r"(?m)^(0?[4-9]|[12]\d):", text) and re.search("(?m)^0:", text)
    if not (times or beyond or says_so or early or "day" in text or (pairs and triples)):
        return None
    if not pairs:
        return Spelling(note=f"{cells[0]} is read as a duration.", duration=True)
    if not times:
        return Spelling(
            choices={k: v for k, v in TIMES.items() if k != "clock" or not beyond}, option="times"
        )
    note = f"{pairs[0]} is read as a duration in {TIMES[times]}."
    if times == "hours":
        return Spelling(note=note, duration=True)
    return Spelling(r"(\d{1,3}:[0-5]\d)", r"\1.0", note, duration=True)


def _multiples(cells: list[str]) -> Spelling | None:
    """970, 1.06k and 2M are one scale. Where the plain numbers are no larger, M or K may be a unit."""
    pattern = rf"([-+]?\d+(?:\.\d+)?) ?({'|'.join(_POWERS)})"
    found = [match for cell in cells if (match := re.fullmatch(pattern, cell))]
    plain = [value for cell in cells if (value := abs(numbers.read_number(cell, ","))) > 0] if found else []
    letters = {match[2] for match in found}
    # Seats and flats are 12B and 14G.
    if not found or 10 * (len(found) + len(plain)) < 7 * len(cells) or letters <= {"B", "G"}:
        return None
    larger = plain and max(plain) > 10 * min(abs(float(match[1])) for match in found)
    if (plain and "k" in letters) or larger or len({_POWERS[letter] for letter in letters}) > 1:
        note = f"{found[0][0]} is read as {float(found[0][1]) * 10 ** _POWERS[found[0][2]]:.12g}."
        return Spelling(pattern, lambda match: f"{match[1]}e{_POWERS[match[2]]}", note)
    return None


def _dress(name: str, cells: list[str]) -> Spelling:
    dressed = [found for cell in cells if (found := DRESSED.fullmatch(cell)) and not dates.is_date(cell)]
    for (label, unit), count in Counter((found[1], found[3]) for found in dressed).most_common(1):
        if unit and split_loosely(name)[1] not in ("", unit) and any(map(numbers.is_number, cells)):
            # The plain numbers are in the heading's unit, and these are not.
            break
        if (label or unit) and count > max(len(cells) / 2, 1) and unit not in ("st", "nd", "rd", "th"):
            before = f"{re.escape(label)} ?[:=] ?" if label else ""
            after = f" ?{re.escape(unit)}" if unit else ""
            return Spelling(f"{before}({_NUMBER}){after}", r"\1", label=label or "", unit=unit or "")
    flagged = [found for cell in cells if (found := FLAGGED.fullmatch(cell))]
    if flagged and (any(map(numbers.is_number, cells)) or not all(found[1].isdigit() for found in flagged)):
        return without_status(flagged[0])
    return Spelling()


def without_status(example: re.Match[str]) -> Spelling:
    return Spelling(
        FLAGGED.pattern, r"\1", f"{quoted(example[0])} is read as {example[1]}, without its mark."
    )


def _all(pattern: str, cells: list[str]) -> bool:
    """But for the odd note or total in a long column."""
    return sum(re.fullmatch(pattern, cell) is None for cell in cells) <= len(cells) // 10


def _says_date(name: str) -> bool:
    return re.search("dat[eu]|day|month|monat|period|fecha|yyyy", name, re.I) is not None


def _serial_day(found: re.Match[str]) -> str:
    return (datetime(1899, 12, 30) + timedelta(float(found[1]))).isoformat()


def _is_season(cell: str) -> bool:
    """Such as 2019/20."""
    found = re.fullmatch(r"(\d{4})[-/–](\d\d){1,2}", cell)
    return found is not None and (int(found[1]) + 1) % 100 == int(found[2])


def _ticks_in_minutes(cells: list[str]) -> bool:
    """9.30, 9.45, 10.00, 10.15 goes in even steps only as a clock."""
    if len(cells) < 4 or not all(re.fullmatch(_HOUR + r"\.[0-5]\d", cell) for cell in cells):
        return False
    times = [(int(cell[:-3]), int(cell[-2:])) for cell in cells]
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(times)]
    return len({(60 * h + m) % 1440 for h, m in steps}) == 1 < len({m for _, m in steps})


def _short_date(name: str, cells: list[str]) -> Spelling | None:
    says_clock = re.search(r"clock|uhr|klo\b|hh\.mm", name, re.I)
    says_time = says_clock or (re.search("time|zeit|hora|heure|tid", name, re.I) and not _says_date(name))
    no_dates = not all(map(dates.is_calendar_date, cells[:40]))
    years = {cell[:4] for cell in cells}
    forms: list[tuple[str, str | Callable[[re.Match[str]], str], str, object]] = [
        (r"([34]\d{4}(?:\.\d+)?)", _serial_day, "a spreadsheet's date", name.lower() in ("date", "datum")),
        (r"(\d{4})[-/–](?:\d\d){1,2}", r"\1", "its first year", all(map(_is_season, cells))),
        (
            r"(\d\d?)\.(\d\d?)\.",
            r"\1.\2.1972" if "29.02." in cells else r"\1.\2.1970",
            "a day and month",
            True,
        ),
        (
            _HOUR + r":([0-5]?\d)",
            r"\1:\2:00",
            "a time",
            says_time and any(cell[-2:-1] == ":" for cell in cells),
        ),
        (_COMPACT + _DAY, r"\1-\2-\3", "a date", True),
        (_COMPACT + _DAY + r"[T _]?([01]\d|2[0-3])([0-5]\d)", r"\1-\2-\3 \4:\5", "a date and time", True),
        (
            _COMPACT + _DAY + r"[T _]?(\d\d)([0-5]\d)([0-5]\d)Z?",
            r"\1-\2-\3 \4:\5:\6",
            "a date and time",
            True,
        ),
        (_COMPACT, r"\1-\2", "a month", _says_date(name) or 1 < len(years) <= len(set(cells)) / 4),
        (r"(0?[1-9]|1[0-2])\.((?:19|20)\d\d)", r"\1/\2", "a month", _says_date(name)),
        (_HOUR + r"\.([0-5]?\d)\.([0-5]?\d(?:[.,]\d+)?)", r"\1:\2:\3", "a time", says_time or no_dates),
        (_HOUR + r"\.([0-5]\d)", r"\1:\2", "a time", says_clock or _ticks_in_minutes(cells)),
    ]
    for pattern, plain, meaning, likely in forms:
        if likely and _all(pattern, cells):
            return Spelling(pattern, plain, f"{cells[0]} is read as {meaning}.")
    return None


def _two_part_date(name: str, cells: list[str], order: str | None, whole: list[str]) -> Spelling | None:
    """In Nov-21, 21-Nov and 11/21, the 21 is a day or a year."""
    word, number = r"(?P<m>[A-Za-z]{3,9})\.?", r"(?P<n>\d\d?)(?:st|nd|rd|th|\.)?"
    digits = r"\d\d?" if _says_date(name) or _all(r"\d\d?/(1[3-9]|[23]\d)", cells) else r"\d\d"
    forms = (f"{word}[-/ ']{{1,2}}{number}", f"{number}[-/ ]{word}", f"(?P<m>{digits})[-/](?P<n>{digits})")
    pattern = next((form for form in forms if _all(form, cells)), None)
    if pattern is None:
        return None
    found = [match for cell in cells if (match := re.fullmatch(pattern, cell))]
    pairs = [(dates.month_number(match["m"]), int(match["n"])) for match in found]
    steps = [(a, b) for a, b in pairwise(pairs) if a != b]
    leap = any(re.search(r"(?i)29\W*(feb|0?2\b)|(feb\w*|\b0?2)\W+29", block) for block in whole)
    year = 1972 if leap else 1970
    months = all(1 <= month <= 12 for month, _ in pairs)
    monthly = all(abs(12 * (b[1] - a[1]) + b[0] - a[0]) < 12 and a[0] != b[0] for a, b in steps)
    can_be_year = months and all(len(match["n"]) == 2 for match in found)
    can_be_day = all(1 <= n <= 31 for _, n in pairs)
    by_year = Spelling(pattern, r"1-\g<m>-\g<n>", f"{cells[0]} is read as a month and year.")
    by_day = Spelling(
        pattern, rf"\g<n>-\g<m>-{year}", f"{cells[0]} is read as a day of {year}, for want of a year."
    )
    if pattern == forms[2]:
        if can_be_year and not order and monthly and len({n for _, n in pairs}) > 1:
            return by_year._replace(plain=r"20\g<n>-\g<m>-1")
        by_day = by_day._replace(plain=rf"\g<m>/\g<n>/{year}")
        dated = all(dates.is_date(by_day.rewrite(match[0])) for match in found)
        return by_day if dated else by_year._replace(plain=r"19\g<n>-\g<m>-1") if can_be_year else None
    if not months:
        return None
    if not (can_be_year and can_be_day):
        return by_day if can_be_day else by_year
    as_day, as_year = ("mdy", "dmy") if pattern == forms[0] else ("dmy", "ymd")
    if order:
        return by_day if order == as_day else by_year
    if monthly:
        return by_year
    # Days start again with each month; years do not.
    if " " in cells[0] or pattern == forms[1] or any(b[0] == a[0] % 12 + 1 and b[1] < a[1] for a, b in steps):
        return by_day
    return by_day._replace(choices={as_day: "month and day", as_year: "month and year"})
