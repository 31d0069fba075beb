"""The rows of data, kept as a few long strings per column: a million small ones would cost far more."""

from collections.abc import Iterable, Iterator

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.files.tables.layout import Layout, Row, is_comment


class Block:
    """A run of one column's cells."""

    # Set if the cells have been read as numbers already.
    values: Array | None = None

    def __init__(self, text: str, rows: int) -> None:
        self.rows, self._text = rows, text

    @property
    def text(self) -> str:
        """One cell to a line."""
        return self._text

    def cells(self, start: int) -> Iterator[str]:
        return iter(self._text.split("\n")[start:])

    @property
    def blank(self) -> bool:
        return not self.text.strip() if self.values is None else bool(np.isnan(self.values).all())


class Body:
    def __init__(self, layout: Layout, spaced: bool = False) -> None:
        self.layout, self.spaced = layout, spaced
        self.blocks: list[list[Block]] = [[] for _ in range(min(layout.width, limits.COLUMNS))]
        self.lines: list[Array] = []
        self.rows = 0
        # The decimal marks of the blocks that came as numbers.
        self.marks: set[str] = set()
        self.comments = 0
        self.misfits: list[int] = []

    def add_blocks(self, columns: Iterable[Block], lines: Array) -> None:
        self.rows += len(lines)
        if self.rows > limits.ROWS:
            raise InputError(f"There are more rows than the limit of {limits.ROWS:,}.")
        self.lines.append(lines)
        for blocks, block in zip(self.blocks, columns, strict=False):
            blocks.append(block)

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
        if lines:
            self.add_blocks(
                (Block("\n".join(flat[j::width]), len(lines)) for j in range(width)), np.array(lines)
            )
