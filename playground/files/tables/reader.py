"""Opening a file or a paste, whatever its name says that it is."""

import io
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TextIO

from playground.core import limits
from playground.core.errors import InputError
from playground.files.tables.interpret import interpret
from playground.files.tables.options import AUTOMATIC, Progress, ReadOptions, Unreadable
from playground.files.tables.table import Table
from playground.files.tables.text import read_body

_SAMPLE = 1 << 15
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
            # A pipe has no size to check beforehand, and can be read only once.
            source = file if file.seekable() else io.BytesIO(file.read(limits.FILE_BYTES + 1))
            return _read_file(path.name, source, options, report)
    except InputError as error:
        error.args = (f"{path.name}: {error}",)
        raise
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}.") from None


def _read_file(title: str, source: BinaryIO, options: ReadOptions, progress: Progress) -> Table:
    size = source.seek(0, io.SEEK_END)
    limits.require_at_most(size, limits.FILE_BYTES, "bytes in the file")
    if not size:
        raise Unreadable("The file is empty.")
    source.seek(0)
    if (magic := source.read(4)) in _WORKBOOKS:
        from playground.files.tables.workbook import read_sheet

        body, sheets, sheet = read_sheet(magic + source.read(), options, lambda share: progress(0.8 * share))
        options = replace(options, sheet=sheet, separator=None, encoding=None)
        return interpret(title, body, sheets, options, lambda share: progress(0.8 + 0.2 * share))
    options = replace(options, encoding=options.encoding or _encoding(source))
    source.seek(0)
    try:
        with io.TextIOWrapper(source, options.encoding) as stream:
            return _read(title, stream, lambda: source.tell() / size, options, progress)
    except UnicodeError:
        raise InputError(f"This is not {options.encoding} text. Choose its encoding (--encoding).") from None


def read_text(text: str, options: ReadOptions = AUTOMATIC, progress: Progress | None = None) -> Table:
    """A pasted table."""
    limits.require_at_most(len(text), limits.FILE_BYTES, "characters")
    stream = io.StringIO(text.encode(errors="replace").decode(), newline=None)
    options, report = replace(options, encoding=None), progress or (lambda _: None)
    return _read("Pasted table", stream, lambda: stream.tell() / max(len(text), 1), options, report)


def _read(
    title: str, stream: TextIO, share_read: Callable[[], float], options: ReadOptions, progress: Progress
) -> Table:
    body, separator = read_body(stream, options, lambda: progress(0.5 * share_read()))
    options = replace(options, separator=separator, sheet=None)
    return interpret(title, body, (), options, lambda share: progress(0.5 + 0.5 * share))


def _encoding(source: BinaryIO) -> str:
    import chardet

    # The sample is the first stretch with a letter beyond ASCII, which may come late in a file.
    source.seek(0)
    opening = source.read(_SAMPLE)
    stretches = chain([opening], iter(lambda: source.read(_SAMPLE), b""))
    sample = next((stretch + source.read(256) for stretch in stretches if not stretch.isascii()), b"")
    # Rows of digits would drown the few words that tell one code page from another.
    sample = b"".join(line for line in sample.splitlines(True) if 0 in line or not line.isascii()) or opening
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Unreadable("This is not a table. Open CSV, TSV, aligned text, xlsx, xls or ods.")
    return encoding
