"""What a user can say about how a table is written, and the error that asks them to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from playground.core.errors import InputError

# Told the share of the work that is done. It may raise to cancel.
Progress = Callable[[float], None]

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "aligned": "  ", "space": " "}
MARKS = {"point": ".", "comma": ","}
TIMES = {"clock": "a time of day", "hours": "hours and minutes", "minutes": "minutes and seconds"}
CHOICES = {
    "separator": tuple(SEPARATORS),
    "decimal": tuple(MARKS),
    "date_order": ("dmy", "mdy", "ymd"),
    "times": tuple(TIMES),
    "bare_numbers": ("alike", "plain", "missing"),
}


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    # The line of the column names, counted from 1; 0 says that there are none.
    header_row: int | None = None
    # The cells that mean "missing", in place of the usual words and of any declared above the data.
    missing: Sequence[str] | None = None
    # Whether the table runs across, with a name at the start of each row.
    transpose: bool | None = None
    # Whether 12:30 is a time of day, or a duration that starts with hours or with minutes.
    times: str | None = None
    # Whether 28 among 24% and 30% is like them, is as it stands, or is left out.
    bare_numbers: str | None = None
    # Under which of several different headers to read, counted from 1; 0 reads them as one table.
    part: int | None = None

    def __post_init__(self) -> None:
        if self.missing is not None:
            codes = [self.missing] if isinstance(self.missing, str | int | float) else self.missing
            object.__setattr__(self, "missing", tuple(str(code).strip() for code in codes))
        for field, choices in CHOICES.items():
            if getattr(self, field) not in (None, *choices):
                raise InputError(f"The {field.replace('_', ' ')} must be one of {', '.join(choices)}.")
        try:
            b"    ".decode(self.encoding or "ascii", "replace")
        except (LookupError, ValueError):
            raise InputError(
                f"{quoted(self.encoding or '')} is not an encoding. Try utf-8 or cp1252."
            ) from None
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row is counted from 1, or is 0 for a table without one.")


AUTOMATIC = ReadOptions()


class Unreadable(InputError):
    """There is no table here, whatever the options."""


class Ambiguous(InputError):
    """The table can be read in two ways. `choices` maps each value for the option `field` to its meaning."""

    def __init__(self, message: str, field: str, choices: dict[Any, str]) -> None:
        super().__init__(message)
        self.field, self.choices = field, choices


def quoted(text: str) -> str:
    """A user's text, short and printable enough to stand in a message."""
    return repr(text if len(text) <= 40 else text[:39] + "…")
