"""Opening a file or a paste, whatever its name says that it is."""

import io
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from playground.data import limits
from playground.data.errors import InputError
from playground.files.tables.interpret import interpret
from playground.files.tables.options import AUTOMATIC, Progress, ReadOptions
from playground.files.tables.table import Table
from playground.files.tables.text import read_body

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# What spreadsheets and instruments write. With every code page on offer, a short header fits too many.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949"),
)


def read_table(path: str | Path, options: ReadOptions = AUTOMATIC, progress: Progress | None = None) -> Table:
    path = Path(path)
    report = progress or (lambda _: None)
    try:
        with path.open("rb") as file:
            limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, "bytes in the file")
            # A pipe has no size to check beforehand.
            raw = file.read() if path.is_file() else file.read(limits.FILE_BYTES + 1)
        limits.require_at_most(len(raw), limits.FILE_BYTES, "bytes or more in the file")
        if raw.startswith(_WORKBOOKS):
            from playground.files.tables.workbook import read_sheet

            body, sheets, sheet = read_sheet(raw, options, lambda share: report(0.8 * share))
            options = replace(options, sheet=sheet, separator=None, encoding=None)
            return interpret(path.name, body, sheets, options, lambda share: report(0.8 + 0.2 * share))
        options = replace(options, encoding=options.encoding or _encoding(raw))
        source = io.BytesIO(raw)
        try:
            return _read(
                path.name, io.TextIOWrapper(source, options.encoding), source, len(raw), options, report
            )
        except UnicodeError:
            raise InputError(f"This is not {options.encoding} text. Choose its encoding.") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(text: str, options: ReadOptions = AUTOMATIC) -> Table:
    """A pasted table."""
    limits.require_at_most(len(text), limits.FILE_BYTES, "characters")
    stream = io.StringIO(text.encode(errors="replace").decode(), newline=None)
    return _read("Pasted table", stream, stream, len(text), replace(options, encoding=None), lambda _: None)


def _read(
    title: str, stream: TextIO, source: io.IOBase, size: int, options: ReadOptions, progress: Progress
) -> Table:
    body, separator = read_body(stream, options, lambda: progress(0.5 * source.tell() / size))
    options = replace(options, separator=separator, sheet=None)
    return interpret(title, body, (), options, lambda share: progress(0.5 + 0.5 * share))


def _encoding(raw: bytes) -> str:
    import chardet

    # The sample begins at the first stretch with a letter beyond ASCII, which may come late in a file.
    starts = range(0, len(raw), 4096)
    start = next((at for at in starts if not raw[at : at + 4096].isascii()), 0)
    encoding = chardet.detect(raw[start : start + 16384], include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("This is not a table. Open CSV, TSV, aligned text, xlsx, xls or ods.")
    return encoding
