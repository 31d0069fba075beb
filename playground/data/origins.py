"""Dates are days since an origin. A dataset's source says which, and so a saved project keeps it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from playground.core.errors import InputError
from playground.data.dataset import Dataset

Origins = Mapping[str, datetime]
COUNTS = "counts days since"
# The origin of durations, which no column of dates has.
ZERO = datetime(1, 1, 1, microsecond=1)
_WHEN = r"(zero|[-\d]+(?: [\d:]+(?:\.\d+)?)?)"


def written(when: datetime) -> str:
    return "zero" if when == ZERO else when.isoformat(" ").removesuffix(" 00:00:00")


def _read(text: str) -> datetime:
    return ZERO if text == "zero" else datetime.fromisoformat(text)


def days_since(origin: datetime, text: str) -> float | None:
    """For a date that is typed as 2030-12-31. A plain number, even one such as 20220101, is none."""
    if origin != ZERO and text.count("-") == 2:
        with suppress(ValueError, TypeError):
            return (datetime.fromisoformat(text) - origin) / timedelta(1)
    return None


def date_of(origin: datetime, days: float) -> datetime | None:
    """None for a column that holds no dates, and for a day outside the calendar."""
    with suppress(OverflowError):
        return None if origin == ZERO else origin + timedelta(days)
    return None


def heading(name: str, origin: datetime) -> str:
    """Of an exported column of days."""
    return f"{name} (days since {written(origin)})"


def origin_of(data: Dataset, name: str) -> datetime:
    """ZERO for a column that holds no dates."""
    return date_origins(data, [name]).get(name, ZERO)


def titled(data: Dataset, name: str) -> str:
    """A column's name for an axis, where a count of days would be read as a day of the month."""
    with suppress(InputError):
        if (origin := origin_of(data, name)) != ZERO:
            return heading(name, origin)
    return name


def from_heading(text: str) -> tuple[str, datetime] | None:
    found = re.fullmatch(rf"(.+) \(days since {_WHEN}\)", text)
    try:
        return (found[1], _read(found[2])) if found else None
    except ValueError:
        return None


def counting(origins: Origins) -> list[str]:
    """Sentences for a source, to follow its first."""
    return [f"{name} {COUNTS} {written(origin)}." for name, origin in origins.items()]


def date_origins(data: Dataset, names: Iterable[str] = ()) -> Origins:
    """Of the inputs and targets, unless other columns are named."""
    origins = {}
    for name in names or (*data.x_names, *data.y_names):
        if f". {name} {COUNTS} " not in data.source:
            continue
        if found := re.search(rf"\. {re.escape(name)} {COUNTS} {_WHEN}\.", data.source):
            try:
                origins[name] = _read(found[1])
            except ValueError:
                raise InputError(f"{name} counts from '{found[1]}', which is not a date.") from None
    return origins
