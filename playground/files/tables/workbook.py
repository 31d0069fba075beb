"""Reading one sheet of an xlsx, xls or ods workbook."""

import io
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from playground.core.errors import InputError
from playground.files.tables.body import Body
from playground.files.tables.column import fold
from playground.files.tables.extent import DAMAGED, require_span, require_within_limits
from playground.files.tables.layout import HEAD_ROWS, Row, find_layout
from playground.files.tables.options import Progress, ReadOptions, Unreadable, quoted


def read_sheet(raw: bytes, options: ReadOptions, progress: Progress) -> tuple[Body, tuple[str, ...], str]:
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
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return " ".join(str(value).split())
