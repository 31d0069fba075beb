"""A table that has been read, and its columns with their kinds and values."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Literal

import numpy as np

from playground.core.errors import InputError
from playground.data.columns import fold, label_key
from playground.data.dataset import Array
from playground.data.formula.names import split_loosely
from playground.data.origins import ZERO, from_heading
from playground.files.tables import dates, numbers
from playground.files.tables.names import with_unit
from playground.files.tables.options import Ambiguous, ReadOptions, quoted
from playground.files.tables.spelling import FLAGGED, Spelling, find_spelling, without_status

Kind = Literal["number", "date", "text", "empty"]
# Far more than can be classes, and few enough that a column of names stays cheap.
MOST_LABELS = 1000
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Z])[A-Z\d][\w./ -]*|[a-z]+[-/]?\d+")


@dataclass(eq=False)
class Column:
    name: str
    # Runs of cells, one to a line.
    blocks: list[str] = field(repr=False)
    # The row of the file that each cell came from, counted from 1.
    lines: Array = field(repr=False)
    # False if the table gave it no name.
    named: bool = True
    aliases: tuple[str, ...] = ()
    kind: Kind = "empty"
    # Numbers, microseconds since 1970, or indices into `labels`; NaN where a cell gives none.
    values: Array = field(default_factory=lambda: np.empty(0), repr=False)
    labels: tuple[str, ...] = ()
    # Raised only if the column is used.
    doubt: Ambiguous | None = None
    notes: list[str] = field(default_factory=list)
    # A calculated column has this in place of cells.
    formula: str = ""
    # The blocks in the forms that numbers and dates are read from.
    plain: list[str] = field(default_factory=list, repr=False)
    # The cells that mean "missing", or None for the usual words.
    missing: Sequence[str] | None = None
    # The unit that its cells carry.
    suffix: str = ""
    # What its days count from, if not from the earliest.
    origin: datetime | None = None

    def cells(self, start: int = 0) -> Iterator[str]:
        """The text of each cell, from row `start` on."""
        for block in self.blocks:
            rows = block.count("\n") + 1
            if start < rows:
                yield from block.split("\n")[start:]
            start = max(start - rows, 0)

    def cell(self, row: int) -> str:
        return next(self.cells(row))

    def place(self, row: int, cell: str) -> str:
        return f"In column {quoted(self.name)}, row {self.lines[row]}, {quoted(cell)}"

    def sample(self) -> list[str]:
        """Some filled cells from all through the column."""
        filled = [block for block in self.blocks if block.strip()]
        found: list[str] = []
        for block in filled[:: len(filled) // 4 + 1]:
            cells = list(filter(None, block.split("\n")))
            found += [cell for cell in cells[:: len(cells) // 40 | 1] if not numbers.is_missing(cell)]
        if found:
            return found
        spellings = (cell for block in filled for cell in dict.fromkeys(block.split("\n")))
        return list(islice((cell for cell in spellings if not numbers.is_missing(cell)), 40))

    def find_kind(self, options: ReadOptions) -> None:
        sample = self.sample()
        known = [
            cell for cell in sample if not numbers.is_no_number(cell) and cell not in (self.missing or ())
        ]
        spelling = find_spelling(self.name, known, options, self.blocks)
        known = [spelling.rewrite(cell) for cell in known]
        words = [cell for cell in known if not numbers.is_number(cell)]
        # Tickets and the like: whole numbers among cells such as "PC 17599".
        codes = len({cell for cell in words if _CODE.fullmatch(cell)})
        coded = codes > max(1, len(known) / 12) and all(cell.isdigit() for cell in set(known) - set(words))
        if 2 * len(words) <= len(known) > 0 and not coded:
            self.kind = "number"
        elif 2 * sum(map(dates.is_date, known)) >= len(known) > 0:
            self.kind = "date"
        elif sample or (self.missing is not None and any(set(self.cells()) - {"", *self.missing})):
            self.kind, spelling = "text", Spelling()
        self._respell(spelling)
        if spelling.choices:
            self._doubt_order(list(self.cells()).index(sample[0]), spelling.choices, spelling.option)

    def _respell(self, spelling: Spelling) -> None:
        self.plain = [spelling.rewrite(block) for block in self.blocks]
        if spelling.note:
            self.notes.append(f"In {quoted(self.name)}, {spelling.note}")
        if spelling.label and not self.named:
            self.name, self.named = spelling.label, True
        if spelling.duration:
            self.origin = ZERO
        if spelling.unit:
            # A heading with the unit speaks for the cells without it, and p or e only marks a status.
            stated = split_loosely(self.name)[1] or spelling.unit in tuple("eprEPR")
            self.suffix = "" if stated else spelling.unit
            self.name, self.aliases = with_unit(self.name, spelling.unit), (self.name, *self.aliases)

    def _doubt_order(self, row: int, choices: dict[str, str], option: str = "date_order") -> None:
        place = self.place(row, self.cell(row))
        self.doubt = Ambiguous(f"{place} could be {' or '.join(choices.values())}.", option, choices)

    def read(self, convert: Callable[[str], Array], tick: Callable[[], None]) -> Array:
        parts = []
        for block in self.blocks if self.kind == "text" else self.plain:
            tick()
            parts.append(convert(block))
        return np.concatenate(parts)

    def read_numbers(self, grouping: str, tick: Callable[[], None]) -> None:
        self.values = self.read(partial(numbers.read_numbers, grouping=grouping), tick)
        if self.plain == self.blocks and (flagged := self._first_flagged()):
            self._respell(without_status(flagged))
            self.values = self.read(partial(numbers.read_numbers, grouping=grouping), tick)
        self.values[np.isinf(self.values)] = np.nan
        if any("%" in block for block in self.blocks):
            self.notes.append(f"In {quoted(self.name)}, 50% is read as 0.5.")
            self.suffix = "%"

    def settle_bare(self, way: str | None) -> None:
        """A number without the unit or % of the other cells may have lost it, or be in another unit."""
        if not self.suffix or not any(re.search(r"(?m)\d$", block) for block in self.blocks):
            return
        cells = list(self.cells())
        bare = np.array([self.suffix not in cell for cell in cells]) & (abs(self.values) > 0)
        if not bare.any():
            return
        cell = cells[row := int(bare.argmax())]
        choices = {"alike": f"{cell} is {cell} {self.suffix}".replace(" %", "%")}
        choices |= {"plain": f"{cell} is just {cell}"} if self.suffix == "%" else {}
        choices["missing"] = "leave such cells out"
        if way is None:
            place = f"{self.place(row, cell)} lacks the {quoted(self.suffix)} of other cells."
            self.doubt = self.doubt or Ambiguous(place, "bare_numbers", choices)
        elif way == "missing":
            self.values[bare] = np.nan
        elif way == "alike" and self.suffix == "%":
            self.values[bare] /= 100

    def count_from_heading(self) -> None:
        """Exported days are dates again."""
        if self.kind == "number" and (found := from_heading(self.name)):
            self.aliases = (self.name, *self.aliases)
            self.kind, (self.name, self.origin) = "date", found
            self.values = np.round(self.values * dates.DAY) + dates.microseconds(found[1])

    def _first_flagged(self) -> re.Match[str] | None:
        """A status letter can be too rare for the sample to hold one."""
        unread = np.flatnonzero(np.isnan(self.values)).tolist()
        cells = list(self.cells()) if unread else []
        return next(filter(None, map(FLAGGED.fullmatch, dict.fromkeys(cells[row] for row in unread))), None)

    def run_on(self) -> None:
        """Times without a date, and days without a year, go round."""
        if self.origin:
            return
        clock = all(re.match(r"\d+[:.]\d+(:|[.]\d+$| ?[aApP]|$)", cell) for cell in self.sample()[:3])
        latest = np.nanmax(self.values, initial=0)
        if clock and latest <= dates.DAY and dates.running_on(self.values, dates.DAY):
            self.notes.append(f"In {quoted(self.name)}, the clock is taken to pass midnight.")
        elif self.plain != self.blocks and not clock and latest < 1096 * dates.DAY:
            dates.running_on(self.values, (365 + (latest > 365 * dates.DAY)) * dates.DAY)

    def read_dates(self, order: str | None, tick: Callable[[], None]) -> str | None:
        """Returns the order of day and month, if the column proves one."""
        sample = replace(self, blocks=self.plain).sample()
        if not self.origin and all(re.fullmatch(r"\d+:\d\d(:\d\d)?", cell) for cell in sample):
            parts = ", in hours and minutes" * (sample[0].count(":") == 1)
            self.notes.append(
                f"In {quoted(self.name)}, {sample[0]} is read as a time of day{parts} (--times)."
            )
        orders = () if order else max(map(dates.possible_orders, sample), key=len)
        if not orders:
            self.values = self.read(partial(dates.read_dates, order=order), tick)
            return None
        readings = {way: self.read(partial(dates.read_dates, order=way), tick) for way in orders}
        readable = np.isfinite(list(readings.values()))
        # An order stands if it reads every cell that any order reads.
        standing = [
            way for way, read in zip(orders, readable, strict=True) if (read == readable.any(0)).all()
        ]
        first, *others = standing or orders
        self.values = readings[first]
        if not others:
            return first
        differs = np.any([readings[way] != self.values for way in others], axis=0) & readable.any(0)
        if differs.any():
            row = int(differs.argmax())
            meanings = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
            self._doubt_order(row, {way: meanings[way] for way in (first, *others)})
        return None

    def read_labels(self, tick: Callable[[], None]) -> None:
        """Spellings that differ only in case, spacing, Unicode form or a full stop are one label."""
        indices: dict[str, float] = {}
        spellings: dict[str, list[str]] = {}
        order: dict[str, int] = {}
        signs = "+" in self.sample()

        def is_missing(label: str) -> bool:
            if self.missing is not None:
                return not label or label in self.missing
            # Sodium is a class, and so is a dash beside a class called +.
            named = label in ("Na", "Nan", "Nat") or (label in ("-", "−") and signs)
            return numbers.is_missing(label) and not named

        def convert(block: str) -> Array:
            cells = block.split("\n")
            for cell in dict.fromkeys(cells):
                if cell not in indices and len(order) < MOST_LABELS:
                    label = unicodedata.normalize("NFC", " ".join(cell.split()))
                    key = label_key(label)
                    missing = is_missing(label)
                    indices[cell] = math.nan if missing else float(order.setdefault(key, len(order)))
                    spellings.setdefault("" if missing else key, []).append(label)
            return np.array([indices.get(cell, MOST_LABELS - 1) for cell in cells], float)

        self.values = self.read(convert, tick)
        self.labels = tuple(self._usual(spellings[key]) for key in order)
        initials = self.labels and all(re.fullmatch("[A-Z]{2}", label) for label in self.labels)
        if initials and self.missing is None and "NA" in spellings.get("", ()):
            self.doubt = Ambiguous(
                f"In column {quoted(self.name)}, NA could be a class like {self.labels[0]}, or missing.",
                "missing",
                {("",): "NA is a class", ("NA",): "NA is missing"},
            )

    def as_labels(self) -> "Column":
        """The column as a target to classify: among classes 1, 2 and 3, "4+" or "other" is one too."""
        respelt = self.plain != self.blocks
        if self.kind != "number" or not (respelt or np.isnan(self.values).any()):
            return self
        labelled = replace(self, kind="text", notes=[])
        labelled.read_labels(lambda: None)
        has_words = not all(numbers.is_number(label) or label == self.name for label in labelled.labels)
        return labelled if has_words else self

    def _usual(self, spellings: list[str]) -> str:
        if len(set(spellings)) == 1:
            return spellings[0]
        usual = max(spellings, key=self.blocks[0].split("\n").count)
        other = next(spelling for spelling in spellings if spelling != usual)
        self.notes.append(f"In {quoted(self.name)}, {quoted(other)} is read as {quoted(usual)}.")
        return usual


@dataclass(frozen=True, eq=False)
class Table:
    # The file's name, or "Pasted table".
    title: str
    columns: tuple[Column, ...]
    sheets: tuple[str, ...]
    # The options that were given or found. None where the table did not raise the question.
    detected: ReadOptions
    notes: tuple[str, ...]
    # Rows of the file that have no values here, for a reason that the notes give.
    set_aside: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def lines(self) -> Array:
        return self.columns[0].lines

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def preview(self, rows: int = 100) -> list[tuple[str, ...]]:
        """The first rows as they are written."""
        return list(islice(zip(*(column.cells() for column in self.columns), strict=True), rows))

    def named(self, name: str) -> list[Column]:
        """The columns that answer to a name: exactly, or but for a unit, or but for case too."""
        key = fold(name)
        return (
            [column for column in self.columns if column.name == name]
            or [column for column in self.columns if split_loosely(column.name)[0] == name]
            or [column for column in self.columns if fold(column.name) == key]
            or [column for column in self.columns if name in column.aliases]
            or [column for column in self.columns if key in map(fold, column.aliases)]
            or [column for column in self.columns if key == fold(split_loosely(column.name)[0])]
        )

    def column(self, which: str | int) -> Column:
        """By name, or by position from 1."""
        found = self.named(which) if isinstance(which, str) else []
        position = str(which).strip()
        if (
            not found
            and position.isdecimal()
            and len(position) < 9
            and 1 <= int(position) <= len(self.columns)
        ):
            return self.columns[int(position) - 1]
        if not found:
            raise InputError(f"{self.title} has no column {quoted(position)}. {self.listing()}")
        if len(found) > 1:
            raise InputError(
                f"Several columns are called {quoted(position)}; give a position. {self.listing()}"
            )
        return found[0]

    def listing(self) -> str:
        shown = [
            f"{j} {quoted(column.name)} ({column.kind})" for j, column in enumerate(self.columns[:30], 1)
        ]
        return f"The columns are: {', '.join(shown)}{', …' if len(self.columns) > 30 else '.'}"
