"""A table that has been read, and its columns with their kinds and values."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Literal

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.files.tables import dates, numbers
from playground.files.tables.options import Ambiguous, ReadOptions, quoted

Kind = Literal["number", "date", "text", "empty"]
# Far more than can be classes, and few enough that a column of names stays cheap.
_MOST_LABELS = 1000


@dataclass(eq=False)
class Column:
    name: str
    # Runs of cells, one to a line.
    blocks: list[str] = field(repr=False)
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

    def cells(self, start: int = 0) -> Iterator[str]:
        """The text of each cell, from row `start` on."""
        for block in self.blocks:
            rows = block.count("\n") + 1
            if start < rows:
                yield from block.split("\n")[start:]
            start = max(start - rows, 0)

    def cell(self, row: int) -> str:
        return next(self.cells(row))

    def place(self, line: int, cell: str) -> str:
        return f"In column {quoted(self.name)}, row {line}, {quoted(cell)}"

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

    def find_kind(self) -> None:
        sample = self.sample()
        known = [cell for cell in sample if not numbers.is_no_number(cell)]
        if 2 * sum(map(numbers.is_number, known)) >= len(known) > 0:
            self.kind = "number"
        elif 2 * sum(map(dates.is_date, known)) >= len(known) > 0:
            self.kind = "date"
        elif sample:
            self.kind = "text"

    def read(self, convert: Callable[[str], Array], tick: Callable[[], None]) -> Array:
        parts = []
        for block in self.blocks:
            tick()
            parts.append(convert(block))
        return np.concatenate(parts)

    def read_numbers(self, grouping: str, tick: Callable[[], None]) -> None:
        self.values = self.read(partial(numbers.read_numbers, grouping=grouping), tick)
        self.values[np.isinf(self.values)] = np.nan
        if any("%" in block for block in self.blocks):
            self.notes.append(f"In {quoted(self.name)}, 50% is read as 0.5.")

    def read_dates(self, order: str | None, lines: Array, tick: Callable[[], None]) -> str | None:
        """Returns the order of day and month, if the column proves one."""
        sample = self.sample()
        if all(re.fullmatch(r"\d+:\d\d", cell) for cell in sample):
            self.notes.append(f"In {quoted(self.name)}, {sample[0]} is read as hours and minutes.")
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
            choices = {way: meanings[way] for way in (first, *others)}
            place = self.place(lines[row], self.cell(row))
            self.doubt = Ambiguous(
                f"{place} could be {' or '.join(choices.values())}.", "date_order", choices
            )
        return None

    def read_labels(self, tick: Callable[[], None]) -> None:
        """Spellings that differ only in case, spacing, Unicode form or a full stop are one label."""
        indices: dict[str, float] = {}
        spellings: dict[str, list[str]] = {}
        order: dict[str, int] = {}
        signs = "+" in self.sample()

        def convert(block: str) -> Array:
            cells = block.split("\n")
            for cell in dict.fromkeys(cells):
                if cell not in indices and len(order) < _MOST_LABELS:
                    label = unicodedata.normalize("NFC", " ".join(cell.split()))
                    key = fold(label).removesuffix(".")
                    # Beside a class called +, a dash is a class too.
                    missing = numbers.is_missing(label) and not (label in ("-", "−") and signs)
                    indices[cell] = math.nan if missing else float(order.setdefault(key, len(order)))
                    spellings.setdefault(key, []).append(label)
            return np.array([indices.get(cell, _MOST_LABELS - 1) for cell in cells], float)

        self.values = self.read(convert, tick)
        self.labels = tuple(self._usual(spellings[key]) for key in order)

    def as_labels(self) -> "Column":
        """The column as a target to classify: among classes 1, 2 and 3, "4+" or "other" is one too."""
        if self.kind != "number" or not np.isnan(self.values).any():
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


def fold(text: str) -> str:
    """What is left of a name once letter case, spacing and Unicode form are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@dataclass(frozen=True, eq=False)
class Table:
    # The file's name, or "Pasted table".
    title: str
    columns: tuple[Column, ...]
    # The row of the file that each row of the table came from, counted from 1.
    lines: Array
    sheets: tuple[str, ...]
    # The options that were given or found. None where the table did not raise the question.
    detected: ReadOptions
    notes: tuple[str, ...]
    # Rows of the file that have no values here, for a reason that the notes give.
    set_aside: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def preview(self, rows: int = 100) -> list[tuple[str, ...]]:
        """The first rows as they are written."""
        return list(islice(zip(*(column.cells() for column in self.columns), strict=True), rows))

    def named(self, name: str) -> list[Column]:
        """The columns that answer to a name: exactly, or but for case, or but for a unit."""
        key = fold(name)
        return (
            [column for column in self.columns if column.name == name]
            or [column for column in self.columns if fold(column.name) == key]
            or [column for column in self.columns if key in map(fold, column.aliases)]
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
