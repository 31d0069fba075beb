"""The rows below a table's header, gathered column by column."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice, zip_longest

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.files.tables.layout import (
    HEAD_ROWS,
    Layout,
    Row,
    filled_width,
    find_layout,
    holds_value,
    is_comment,
)
from playground.files.tables.numbers import is_no_number
from playground.files.tables.options import ReadOptions

# What a comma inside a number leaves behind in a comma-separated row.
_SPLIT_NUMBER = re.compile(r"(^|,)-?\d{1,3},\d{3}(\.\d+)?(,|$)|^[^.]*$")


class Body:
    """The rows of data, as a few long strings per column: a million small ones would cost far more."""

    def __init__(self, layout: Layout, separator: str = "") -> None:
        self.layout, self.separator = layout, separator
        # For each column, runs of its cells with one to a line.
        self.blocks: list[list[str]] = [[] for _ in range(min(layout.width, limits.COLUMNS))]
        self.lines: list[Array] = []
        self.rows = 0
        self.comments = self.uneven = 0
        self.across = False
        self.misfits: list[int] = []

    def _lines_up(self, cells: list[str], neighbours: list[Row]) -> bool:
        """Whether a row with too many cells, or too few between spaces, still starts as the others do."""
        width, filled = self.layout.width, filled_width(cells)
        if not all(
            holds_value(cells[j]) or is_no_number(cells[j]) for j in self.layout.numeric if j < filled
        ):
            return False
        if filled > width and not any(map(holds_value, cells[width:])):
            return all(cells[:width])
        # A column that starts late or ends early does so for several rows.
        in_run = sum(filled_width(other) == filled for _, other in neighbours) > 1
        return in_run and not (self.separator == "," and _SPLIT_NUMBER.search(",".join(cells)))

    def add_rows(self, rows: list[Row]) -> None:
        usual, spaced = self.layout.width, self.separator.startswith(" ")
        lines, kept = [], []
        width = len(self.blocks)
        for i, (line, cells) in enumerate(rows):
            if line < self.layout.first_line or not any(cells):
                continue
            if cells[0].startswith(("#", "/", "%", "`")) and is_comment(cells):
                self.comments += 1
                continue
            if len(cells) != usual and (spaced or any(cells[usual:])):
                if len(cells) <= limits.COLUMNS and self._lines_up(cells, rows[max(i - 1, 0) : i + 2]):
                    self.uneven += 1
                    width = max(width, filled_width(cells))
                else:
                    self.misfits.append(line)
                    # Words alone may be a later header, with more columns than the first.
                    cells = [] if spaced or any(map(holds_value, cells)) else cells[:usual]
            lines.append(line)
            kept.append(cells)
        self.blocks += [["\n" * (len(run) - 1) for run in self.lines] for _ in range(len(self.blocks), width)]
        self.rows += len(lines)
        if self.rows > limits.ROWS:
            raise InputError(f"There are more rows than the limit of {limits.ROWS:,}.")
        if lines:
            self.lines.append(np.array(lines))
            if set(map(len, kept)) != {width}:
                kept = [cells[:width] + [""] * (width - len(cells)) for cells in kept]
            flat = list(chain.from_iterable(kept))
            for j, blocks in enumerate(self.blocks):
                blocks.append("\n".join(flat[j::width]))


def turned(rows: Iterable[Row], options: ReadOptions) -> Body:
    """The body of a table that runs across. Titles stay above it."""
    kept = list(islice(rows, limits.COLUMNS + HEAD_ROWS))
    width = max((filled_width(cells) for _, cells in kept if not is_comment(cells)), default=0)
    series = [row for row in kept if not is_comment(row[1]) and 2 * filled_width(row[1]) > width]
    limits.require_at_most(len(series), limits.COLUMNS, "columns")
    columns = enumerate(map(list, zip_longest(*(cells for _, cells in series), fillvalue="")), 1)
    down = [row for row in columns if any(row[1])]
    layout = find_layout(down[:HEAD_ROWS], options.header_row)
    body = Body(replace(layout, above=[*(row for row in kept if row[0] < series[0][0]), *layout.above]))
    body.add_rows(down)
    body.across = True
    return body
