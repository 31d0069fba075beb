"""The rows of data, kept as a few long strings per column: a million small ones would cost far more."""

from collections.abc import Iterable

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.files.tables.layout import Layout, Row, is_comment


class Body:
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
