"""Reading one sheet of an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain, islice
from xml.parsers import expat

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from playground.core import limits
from playground.core.errors import InputError
from playground.data.columns import fold
from playground.files.tables.body import Body, turned
from playground.files.tables.layout import HEAD_ROWS, Row, find_layout, runs_across
from playground.files.tables.options import Progress, ReadOptions, Unreadable, quoted

DAMAGED = "This is not a readable xlsx, xls or ods workbook; it may be damaged."
# More than a full sheet within the size limit holds.
CELLS = 10_000_000
# Rows of titles and totals, beyond the limit on rows of data.
_MARGIN = 1000
_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>/]*>(?!</)""")


def read_sheet(
    raw: bytes, options: ReadOptions, progress: Progress, wanted: Sequence[str]
) -> tuple[Body, tuple[str, ...], str]:
    """The rows of the chosen sheet, or of the first that holds a table; the sheets' names; and its name."""
    require_within_limits(raw, lambda share: progress(0.3 * share))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        grids = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in grids)
        visible = [sheet.name for sheet in grids if sheet.visible == SheetVisibleEnum.Visible]
        errors = []
        for name in visible if options.sheet is None else [_named(names, options.sheet)]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            require_span(sheet.height, sheet.width)
            rows = _rows(sheet, progress)
            head = list(islice(rows, HEAD_ROWS))
            try:
                if head and runs_across(head, options, wanted):
                    return turned(chain(head, rows), options), names, name
                body = Body(find_layout(head, options.header_row))
            except InputError as error:
                errors.append(error)
                continue
            rows = chain(head, rows)
            while batch := list(islice(rows, 10_000 // sheet.width + 1)):
                body.add_rows(batch)
            return body, names, name
        raise errors[0] if errors else Unreadable("The workbook has no sheet to read.")
    except PasswordError:
        raise Unreadable("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:
        # A panic in the Rust library is not an Exception, and its class cannot be imported.
        if isinstance(error, CalamineError | OSError) or type(error).__name__ == "PanicException":
            raise Unreadable(DAMAGED) from None
        raise


def _named(names: tuple[str, ...], wanted: str) -> str:
    for name in (*names, *map(str, range(1, len(names) + 1))):
        if fold(name) == fold(wanted):
            return name if name in names else names[int(name) - 1]
    raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are {', '.join(map(quoted, names))}.")


def _rows(sheet: CalamineSheet, progress: Progress) -> Iterator[Row]:
    if sheet.start is None:
        return
    for line, values in enumerate(sheet.iter_rows(), 1):
        if line % (10_000 // sheet.width + 1) == 0:
            progress(0.3 + 0.7 * min(line / (sheet.start[0] + sheet.height), 1))
        if values.count("") < len(values) and any(cells := [_text(value) for value in values]):
            yield line, cells


def _text(value: object) -> str:
    """A cell as a text file would hold it. Python prints a float so that it reads back exactly."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal keeps 1.234 from being taken for thousands.
        return f"{text}0" if text[-4:-3] == "." and "e" not in text and 1 <= abs(value) < 1000 else text
    if isinstance(value, timedelta):
        # The days tell a duration from a time of day.
        return f"{value.days} days {value - timedelta(value.days)}"
    return " ".join(str(value).split())


def require_within_limits(raw: bytes, progress: Progress) -> None:
    """The library lays each sheet out as a full grid, so two cells far apart can exhaust the memory."""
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
