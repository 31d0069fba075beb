"""Finding the column names and the rows of data among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.files.tables.dates import is_date
from playground.files.tables.numbers import is_missing, is_no_number, is_number

# A line number, counted from 1, and the line's cells without outer spaces.
Row = tuple[int, list[str]]
HEAD_ROWS = 1000

_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/°%²³].*|[kMGcmµμun]?(m|g|s|l|L|V|A|W|J|N|Hz|Pa|mol|Ω)|[KCFh-]|min|sec|ppm|deg.*"
    r"|(second|minute|hour|day|year|metre|meter|unit|volt)s|USD|EUR|GBP|[$€£]"
)


@dataclass(frozen=True)
class Layout:
    width: int
    first_line: int
    header_line: int
    names: list[str]
    # The other heading rows, such as units: a column answers to these words too.
    headings: list[list[str]]
    above: list[Row]


@lru_cache(maxsize=4096)
def is_value(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and (is_number(cell) or is_date(cell))


def is_comment(cells: Sequence[str]) -> bool:
    """Errors such as #N/A, ranks such as #1 and colours such as #ff8800 are cells."""
    first = cells[0]
    if first.startswith("#"):
        return not re.match(r"#(\d+|[0-9a-fA-F]{6}|##+)($|[,;\t|])", first) and (
            first == "#" or not is_missing(first)
        )
    return first.startswith(("//", "% ", "```"))


def filled_width(cells: Sequence[str]) -> int:
    return next((j + 1 for j in reversed(range(len(cells))) if cells[j]), 0)


def commonest(counts: Sequence[int]) -> int:
    tally = Counter(counts)
    return max(tally, key=lambda count: (tally[count], count))


def sampled(rows: list[Row]) -> list[Row]:
    """A few rows from the later half, which lies below any preamble."""
    rows = rows[len(rows) // 2 :] if len(rows) > 8 else rows
    return rows[:: len(rows) // 24 + 1]


def find_layout(head: list[Row], header_row: int | None, separator: str = "") -> Layout:
    """`head` holds the first rows that are not empty."""
    rows = [row for row in head if not is_comment(row[1]) and row[0] > (header_row or 0)]
    sample = [cells for _, cells in sampled(rows) if any(map(is_value, cells))]
    sample = sample or [cells for _, cells in rows if any(map(is_value, cells))][:24]
    if not sample:
        far = f" in the first {HEAD_ROWS:,} lines" if len(head) > HEAD_ROWS // 2 else ""
        raise InputError(f"There are no rows of numbers{far}." if head else "The table is empty.")
    width = commonest([len(cells) for cells in sample])
    limits.require_at_most(max(map(filled_width, sample)), limits.COLUMNS, "columns")
    shape = _Shape([cells for cells in sample if len(cells) == width], separator.startswith(" "))
    if header_row:
        start, block = 0, [row for row in head if row[0] == header_row]
        if not block:
            raise InputError(f"Row {header_row} is empty, so it cannot be the header.")
        header: Row | None = block[0]
    else:
        start, block = shape.start(rows, header_row is None)
        header = shape.names_among(block) if header_row is None else None
    first_line = rows[start][0]
    above = [row for row in head if row[0] < first_line]
    if header is None and header_row is None and above and is_comment(above[-1][1]):
        header = shape.names_in_comment(above[-1])
    if header is None:
        return Layout(width, first_line, 0, [], [], above)
    line, names = header
    if len(names) == shape.filled - 1 and shape.has_row_names(separator):
        names = ["", *names]
    elif len(names) < shape.filled and separator == ",":
        raise InputError(
            f"The header in row {line} has {len(names)} names, but the rows below have {shape.filled} cells."
            " If the numbers hold commas, put them in quotes or separate the columns with semicolons."
        )
    elif shape.spaced and len(names) != width:
        return Layout(width, first_line, 0, [], [], above)
    limits.require_at_most(filled_width(names), limits.COLUMNS, "columns")
    headings = [cells for at, cells in block if at != line]
    above = [row for row in above if row[0] != line]
    return Layout(max(width, len(names)), first_line, line, names, headings, above)


class _Shape:
    """What a row of data looks like in this table."""

    def __init__(self, sample: list[list[str]], spaced: bool) -> None:
        self.sample, self.spaced = sample, spaced
        self.filled = commonest([filled_width(cells) for cells in sample])
        known = [[cell for cell in column if not is_no_number(cell)] for column in zip(*sample, strict=True)]
        self.used = sum(map(bool, known))
        self.numeric = [j for j, cells in enumerate(known) if 2 * sum(map(is_value, cells)) >= len(cells) > 0]

    def tally(self, cells: list[str]) -> tuple[int, int]:
        """How many values, and how many words, stand where numbers belong."""
        known = [cells[j] for j in self.numeric if j < len(cells) and not is_no_number(cells[j])]
        values = sum(map(is_value, known))
        return values, len(known) - values

    def is_data(self, cells: list[str]) -> bool:
        values, words = self.tally(cells)
        wide = len(cells) == self.filled if self.spaced else filled_width(cells) >= self.filled
        return bool(values) and not words and wide

    def is_heading(self, cells: list[str]) -> bool:
        values, words = self.tally(cells)
        if self.spaced and len(cells) != self.filled:
            return 2 * sum(map(is_value, cells)) < len(cells)
        is_title = filled_width(cells) == 1 and not is_no_number(cells[0])
        return words > values or (not values and (is_title or not "".join(cells).strip("-=:")))

    def is_spoilt(self, cells: list[str]) -> bool:
        """A row of data with a word, such as "about 3", in place of one number."""
        if self.tally(cells)[1] != 1 or len(cells) < self.filled:
            return False
        words = [cells[j] for j in self.numeric if j < len(cells) and not is_value(cells[j])]
        labels = [j for j in range(self.filled) if j not in self.numeric and cells[j]]
        return any(is_number(part) for word in words for part in re.split("[ <>~≈]", word)) or any(
            row[j] == cells[j] for row in self.sample if row is not cells for j in labels
        )

    def is_header(self, cells: list[str]) -> bool:
        named = {cell for cell in cells if cell}
        return len(named) >= self.used and self.tally(cells) == (0, len(self.numeric))

    def start(self, rows: list[Row], headed: bool) -> tuple[int, list[Row]]:
        """The index of the first row of data, and the heading rows just above it."""
        start = next((i for i, (_, cells) in enumerate(rows) if self.is_data(cells)), 0)
        bare = len(rows) > start + 1 and all(
            is_value(cell) for _, cells in rows[start : start + 2] for cell in cells
        )
        if headed and not bare and not any(self.is_header(cells) for _, cells in rows[:start]):
            # Settings such as "Gain,2" can pass for data, until the real header turns up below them.
            later = range(start, min(start + 30, len(rows) // 2 + 1, len(rows) - 1))
            start = next((i + 1 for i in later if self.is_header(rows[i][1])), start)
            while start < len(rows) - 1 and self.is_heading(rows[start][1]):
                start += 1
        while start and not self.is_heading(rows[start - 1][1]):
            start -= 1
        if start > 1 and self.is_spoilt(rows[start - 1][1]) and self.is_header(rows[start - 2][1]):
            start -= 1
        top = max(start - 1, 0)
        while top and self.is_heading(rows[top - 1][1]) and start - top < 4:
            if rows[top][0] - rows[top - 1][0] > 1 and self.names_among(rows[top:start]):
                break
            top -= 1
        block = rows[top:start]
        if headed and start < len(rows) - 1 and not self.names_among(block):
            cells = rows[start][1]
            if (self.tally(cells)[1] and not self.is_spoilt(cells)) or self.is_years(cells):
                return start + 1, [rows[start]]
        return start, block

    def is_years(self, cells: list[str]) -> bool:
        """Such as "country,2019,2020"."""
        years = [int(cell) for cell in cells[1:] if re.fullmatch("(19|20)[0-9][0-9]", cell)]
        rising = len(cells) - 1 == len(years) > 1 and all(a < b for a, b in pairwise(years))
        return rising and not any(
            re.fullmatch(r"(19|20)\d\d", row[-1]) for row in self.sample if row != cells
        )

    def names_among(self, block: list[Row]) -> Row | None:
        """The lowest full row that is not units."""
        full = [
            (line, cells)
            for line, cells in block
            if 2 * sum(map(bool, cells)) > self.used
            or (filled_width(cells) >= self.filled and not cells[0])
            or (self.spaced and len(cells) == self.filled - 1)
        ]
        if self.spaced:
            full = [row for row in full if len(row[1]) == self.filled] or full[-1:]
        return next((row for row in reversed(full) if not _is_units(row[1])), full[0] if full else None)

    def names_in_comment(self, row: Row) -> Row | None:
        """Such as "# x y", which numpy.savetxt writes."""
        line, (first, *rest) = row
        first = first.lstrip("#%/` ")
        names = [first, *rest] if first or not self.spaced else rest
        return (line, names) if filled_width(names) == self.filled and not self.tally(names)[0] else None

    def has_row_names(self, separator: str) -> bool:
        """R and pandas write no name above the row names."""
        first = [cells[0] for cells in self.sample]
        counts = all(cell.isdigit() for cell in first) and separator != ","
        return len(set(first)) == len(first) and (counts or 0 not in self.numeric)


def _is_units(cells: list[str]) -> bool:
    words = [cell for cell in cells if cell]
    units = sum(_UNIT.fullmatch(word) is not None and (" " not in word or word[0] in "([") for word in words)
    return 2 * units > len(words) or 2 * len(set(words)) <= len(words) + (len(words) > 2)


class Body:
    """The rows of data, as a few long strings per column: a million small ones would cost far more."""

    def __init__(self, layout: Layout, spaced: bool = False) -> None:
        self.layout, self.spaced = layout, spaced
        # For each column, runs of its cells with one to a line.
        self.blocks: list[list[str]] = [[] for _ in range(min(layout.width, limits.COLUMNS))]
        self.lines: list[Array] = []
        self.rows = 0
        self.comments = 0
        self.misfits: list[int] = []

    def add_rows(self, rows: Iterable[Row]) -> None:
        width = len(self.blocks)
        lines, flat = [], []
        for line, cells in rows:
            if line < self.layout.first_line or not any(cells):
                continue
            if cells[0].startswith(("#", "/", "%", "`")) and is_comment(cells):
                self.comments += 1
                continue
            if len(cells) != width:
                # With a cell too many, or one too few between spaces, no cell's column is certain.
                if self.spaced or any(cells[width:]):
                    self.misfits.append(line)
                    cells = []
                cells = cells[:width] + [""] * (width - len(cells))
            lines.append(line)
            flat += cells
        self.rows += len(lines)
        if self.rows > limits.ROWS:
            raise InputError(f"There are more rows than the limit of {limits.ROWS:,}.")
        if lines:
            self.lines.append(np.array(lines))
            for j, blocks in enumerate(self.blocks):
                blocks.append("\n".join(flat[j::width]))
