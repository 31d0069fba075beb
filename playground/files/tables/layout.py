"""Finding the column names and the rows of data among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from playground.core import limits
from playground.core.errors import InputError
from playground.data.columns import fold
from playground.data.formula.names import split_loosely
from playground.files.tables.dates import is_date
from playground.files.tables.names import compose, is_units
from playground.files.tables.numbers import is_missing, is_no_number, is_number, read_number
from playground.files.tables.options import Ambiguous, ReadOptions
from playground.files.tables.spelling import DRESSED, FLAGGED

# A line number, counted from 1, and the line's cells without outer spaces.
Row = tuple[int, list[str]]
HEAD_ROWS = 1000

_YEAR = re.compile(r"(1[6-9]|20)\d\d(\.0)?|2100")


@dataclass(frozen=True)
class Layout:
    width: int
    first_line: int
    header_line: int
    # For each column, its name and the other words that it answers to.
    names: list[tuple[str, ...]]
    above: list[Row]
    # The columns that hold numbers or dates.
    numeric: Sequence[int] = ()
    doubt: Ambiguous | None = None


@lru_cache(maxsize=4096)
def is_value(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and (is_number(cell) or is_date(cell))


def holds_value(cell: str) -> bool:
    """Perhaps with a label or a unit."""
    return is_value(cell) or DRESSED.fullmatch(cell) is not None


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


def _undressed(rows: list[Row]) -> list[Row]:
    """Without status letters, and without the label or unit that a column repeats."""
    seen = Counter(
        (j, found[1], found[3])
        for _, cells in sampled(rows)
        for j, cell in enumerate(cells[: limits.COLUMNS])
        if not is_value(cell) and (found := DRESSED.fullmatch(cell))
    )

    def bare(j: int, cell: str) -> str:
        if (found := DRESSED.fullmatch(cell)) and seen[j, found[1], found[3]] > 1:
            return found[2]
        return found[1] if (found := FLAGGED.fullmatch(cell)) else cell

    return [(line, [bare(*each) for each in enumerate(cells)]) for line, cells in rows] if seen else rows


def runs_across(head: list[Row], options: ReadOptions, wanted: Sequence[str]) -> bool:
    """Whether the first column holds, once each, the wanted names or else x and y, and no row does."""
    if options.transpose is not None:
        return options.transpose

    def keys(cells: Iterable[str]) -> list[str]:
        return [fold(split_loosely(cell)[0]).rstrip(":=") for cell in cells]

    first = keys(next(filter(None, cells)) for _, cells in head if sum(map(holds_value, cells[:9])) > 1)
    names = keys(name for name in wanted if not name.isdecimal()) or ["x", "y"]
    if not all(first.count(name) == 1 for name in names):
        return False
    return not any(names[0] in keys(cells[1:]) for _, cells in head[:50])


def layout_of_words(head: list[Row], header_row: int | None) -> Layout | None:
    """For a table that has no numbers, but is too regular to be prose."""
    rows = [row for row in head if not is_comment(row[1]) and row[0] >= (header_row or 0)]
    if len(rows) < 3 or any(holds_value(cell) for _, cells in rows for cell in cells):
        return None
    width = commonest([len(cells) for _, cells in rows])
    full = [row for row in rows if len(row[1]) == width]
    if width < 2 or len(full) < max(0.8 * len(rows), 3):
        return None
    limits.require_at_most(width, limits.COLUMNS, "columns")
    above, (line, names) = [row for row in head if row[0] < full[0][0]], full[0]
    if header_row == 0:
        return Layout(width, line, 0, [], above)
    return Layout(width, full[1][0], line, compose([], names, [], width), above)


def find_layout(head: list[Row], header_row: int | None, separator: str = "") -> Layout:
    """`head` holds the first rows that are not empty."""
    rows = _undressed([row for row in head if not is_comment(row[1]) and row[0] > (header_row or 0)])
    sample = [cells for _, cells in sampled(rows) if any(map(is_value, cells))]
    sample = sample or [cells for _, cells in rows if any(map(is_value, cells))][:24]
    values = [cell for cell in rows[0][1] if is_value(cell)] if len(rows) == 1 and header_row is None else []
    only_years = 1 < len(values) < len(rows[0][1]) and all(map(_YEAR.fullmatch, values)) if values else False
    if not sample or only_years:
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
    doubt = None
    if header_row is None and start < len(rows) - 1:
        line, _ = rows[start]
        numbered = shape.is_numbered_header(rows[start], header, [cells for _, cells in rows[start + 1 :]])
        if numbered:
            header, block, start = rows[start], [*block, rows[start]], start + 1
        elif numbered is None:
            choices = {line: f"row {line} names the columns", 0: f"row {line} is a point"}
            doubt = Ambiguous(f"The numbers in row {line} could be names or a point.", "header_row", choices)
    first_line = rows[start][0]
    above = [row for row in head if row[0] < first_line]
    written = dict(above)
    widths = {filled_width(cells) for _, cells in rows[start:] if shape.tally(cells)[0]} | {shape.filled}
    if header is None and header_row is None and above and is_comment(above[-1][1]):
        block = shape.headings_in_comments(above[-3:], widths | {width})
        header = shape.names_among(block)
    elif header:
        header = header[0], written.get(header[0], header[1])
    unnamed = Layout(width, first_line, 0, [], above, shape.numeric, doubt)
    if header is None:
        return unnamed
    line, names = header
    if len(names) == shape.filled - 1 and shape.has_row_names(separator):
        names = ["", *names]
    elif len(names) < shape.filled and separator == ",":
        raise InputError(
            f"The header in row {line} has {len(names)} names, but the rows below have {shape.filled} cells."
            " If the numbers hold commas, put them in quotes or separate the columns with semicolons."
        )
    elif shape.spaced and len(names) not in widths | {width}:
        return unnamed
    limits.require_at_most(filled_width(names), limits.COLUMNS, "columns")
    # A lone cell above the names is a title, unless it stands over later columns.
    groups = next((cells for at, cells in block if at == line - 1 and any(cells[1:])), [])
    units = next(
        (cells for at, cells in block if at > line and (len(cells) == width or not shape.spaced)), []
    )
    width = width if shape.spaced else max(width, len(names))
    composed = compose(groups, names, units, max(width, len(names)))
    if is_comment(raw := written.get(line, names)) and not shape.spaced:
        composed[0] = (*composed[0], raw[0])
    return Layout(width, first_line, line, composed, [row for row in above if row[0] != line], shape.numeric)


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
        # Rows with gaps above the first full one are data too, unless that one is a header of years.
        numbered = headed and self.is_numbered_header(
            rows[start], None, [row[1] for row in rows[start + 1 :]]
        )
        while start and not numbered and not self.is_heading(rows[start - 1][1]):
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
            if self.tally(cells)[1] and not self.is_spoilt(cells):
                return start + 1, [rows[start]]
        return start, block

    def is_numbered_header(self, row: Row, header: Row | None, later: list[list[str]]) -> bool | None:
        """Whether a first row of numbers, such as "country,2019,2020", holds names. None if it may."""
        line, cells = row
        places = [j for j in self.numeric if j < len(cells) and is_value(cells[j])]
        names = [cells[j] for j in places]
        if not names or len(set(names)) < len(names):
            return False
        later = later[:: len(later) // 50 + 1]
        below = [[other[j] for other in later if j < len(other) and is_number(other[j])] for j in places]
        flat = [cell for column in below for cell in column]
        values = [read_number(name) for name in names]
        labels = [j for j in range(min(self.filled, len(cells))) if j not in self.numeric]
        if not flat or any(cells[j] and other[j : j + 1] == [cells[j]] for j in labels for other in later):
            return False
        corner = not cells[0] and all(other[0] for other in later)
        far = all(map(_is_far, values, below))
        years = all(map(_YEAR.fullmatch, names)) and 2 * sum(bool(_YEAR.fullmatch(c)) for c in flat) < len(
            flat
        )
        periods = all(below) and not any(map(is_number, names))
        if header:
            # Only a header with merged cells, or one set apart like a title, yields to the row below it.
            words = header[1][: self.filled]
            weak = corner or len(set(words) - {""}) < self.filled - 1 or not words[-1] or header[0] < line - 1
            return weak and len(names) > 1 and (periods or (years and far))
        if periods or (years and (far or (bool(labels) and len(names) > 1))):
            return True
        if len(names) < 2:
            return False
        steps = {round(b - a, 9) for a, b in pairwise(values)}
        counts = names == [str(k) for k in range(len(names))]
        if corner:
            return far or counts or (len(names) > 2 and len(steps) == 1) or None
        even = len(names) > 2 and len(steps) == 1
        if far and len(later) > 2 and (counts or all(map(str.isdigit, names)) or even):
            return counts or (even and bool(labels)) or None
        rising = sorted(map(read_number, below[0])) == list(map(read_number, below[0]))
        unlike = all(map(str.isdigit, names)) and not any(map(str.isdigit, flat))
        # Such as "dose" above A1, A2 and A3.
        forms = [{_form(other[j]) for other in later if j < len(other)} for j in labels]
        apart = any(
            len(form) == 1 and _form(cells[j]) not in form for j, form in zip(labels, forms, strict=True)
        )
        if labels:
            may_be = unlike or (apart and all(map(str.isdigit, names)) and values == sorted(values))
        else:
            may_be = unlike and (even or counts) and not rising
        return None if may_be and len(later) > 2 else False

    def names_among(self, block: list[Row]) -> Row | None:
        """The lowest full row that is not units, nor a remark on some columns below the names and units."""
        if len(block) > 2 and not block[-1][1][0] and block[-1][0] - block[-3][0] == 2:
            names, units = (cells[: self.filled] for _, cells in block[-3:-1])
            if all(names) and len(names) == self.filled and is_units(units) and not is_units(names):
                return block[-3]
        full = [
            (line, cells)
            for line, cells in block
            if 2 * sum(map(bool, cells)) > self.used
            or (filled_width(cells) >= self.filled and not cells[0])
            or (self.spaced and len(cells) == self.filled - 1)
        ]
        if self.spaced:
            full = [row for row in full if len(row[1]) == self.filled] or full[-1:]
        return next(
            (row for row in reversed(full) if not is_units(row[1][: self.filled])), full[0] if full else None
        )

    def headings_in_comments(self, rows: list[Row], widths: set[int]) -> list[Row]:
        """Such as "# x y", which numpy.savetxt writes, perhaps with units or a rule below."""
        found: list[Row] = []
        for line, (first, *rest) in reversed(rows):
            bare = first if re.match(r"#$|# of ", first) and not self.spaced else first.lstrip("#%/` ")
            names = [bare, *rest] if bare or not self.spaced else rest
            if not "".join(names).strip("-=#"):
                continue
            if not is_comment([first]) or filled_width(names) not in widths or self.tally(names)[0]:
                break
            found.insert(0, (line, names))
            if not is_units(names):
                break
        return found

    def has_row_names(self, separator: str) -> bool:
        """R and pandas write no name above the row names."""
        first = [cells[0] for cells in self.sample]
        counts = all(cell.isdigit() for cell in first) and separator != ","
        return len(set(first)) == len(first) and (counts or 0 not in self.numeric)


def _form(label: str) -> str:
    return re.sub(r"\d+", "9", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", label)))


def _is_far(value: float, cells: list[str]) -> bool:
    """Whether the value lies well outside those of the cells."""
    values = [read_number(cell) for cell in cells] or [0.0]
    low, high = min(values), max(values)
    return max(low - value, value - high) > 2 * (high - low)
