"""Refusing an oversized workbook before it is opened.

The workbook library lays each sheet out as a full grid, so two cells far apart can exhaust the memory.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers import expat

from playground.core import limits
from playground.core.errors import InputError
from playground.files.tables.options import Progress, Unreadable

DAMAGED = "This is not a readable xlsx, xls or ods workbook; it may be damaged."
# More than a full sheet within the size limit holds.
CELLS = 10_000_000
# Rows of titles and totals, beyond the limit on rows of data.
_MARGIN = 1000
_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>/]*>(?!</)""")


def require_within_limits(raw: bytes, progress: Progress) -> None:
    # An xls sheet has at most 65,536 rows of 256 columns.
    if not raw.startswith(b"PK"):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            size = sum(part.file_size for part in archive.infolist())
            limits.require_at_most(size, limits.FILE_BYTES, "bytes in the unpacked workbook")
            done = 0

            def pieces(name: str) -> Iterator[bytes]:
                nonlocal done
                with archive.open(name) as part:
                    while piece := part.read(1 << 17):
                        done += len(piece)
                        progress(min(done / size, 1))
                        yield piece

            for name in archive.namelist():
                if name == "content.xml":
                    _OpenDocument().check(pieces(name))
                elif name.endswith("workbook.bin"):
                    raise Unreadable("This is an xlsb workbook. Save it as xlsx.")
                elif "sheets/" in name.lower() and name.lower().endswith(".xml"):
                    _check_xlsx(pieces(name))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, ValueError, NotImplementedError):
        raise Unreadable(DAMAGED) from None


def require_span(rows: int, columns: int) -> None:
    if rows > limits.ROWS + _MARGIN or columns > limits.COLUMNS or rows * columns > CELLS:
        raise InputError(
            f"A sheet spans {rows:,} rows and {columns:,} columns, or more; the limit is"
            f" {limits.ROWS:,} rows, {limits.COLUMNS:,} columns and {CELLS:,} cells."
            " Clear any stray cells far from the table."
        )


def _check_xlsx(pieces: Iterator[bytes]) -> None:
    rows = columns = 0
    tail = b""
    for piece in pieces:
        if cells := _FILLED_CELL.findall(tail + piece):
            rows = max(rows, *(int(row) for _, row in cells))
            for letters in {letters.upper() for letters, _ in cells}:
                columns = max(columns, sum((code - 64) * 26**i for i, code in enumerate(reversed(letters))))
            require_span(rows, columns)
        tail = piece[-256:]


class _OpenDocument:
    """Follows the position through an ods file, in which a row or a cell can stand for many."""

    def __init__(self) -> None:
        self.row = self.column = self.widest = self.earlier = self.cells = 0

    def check(self, pieces: Iterator[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self.element
        for piece in pieces:
            parser.Parse(piece)

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            # All the sheets are laid out at once.
            self.earlier += self.cells
            self.row = self.widest = self.cells = 0
        elif tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self.widest = max(self.widest, self.column)
                self.cells = self.row * self.widest
                require_span(self.row, self.widest)
                limits.require_at_most(self.earlier + self.cells, CELLS, "cells in the workbook")
