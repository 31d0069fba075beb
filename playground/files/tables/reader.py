"""Opening a file or a paste, whatever its name says that it is."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from playground.core import limits
from playground.core.errors import InputError, cause
from playground.files.tables.interpret import interpret
from playground.files.tables.options import AUTOMATIC, Progress, ReadOptions, Unreadable
from playground.files.tables.table import Table
from playground.files.tables.text import read_body

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    path: str | Path,
    options: ReadOptions = AUTOMATIC,
    progress: Progress | None = None,
    wanted: Sequence[str] = (),
) -> Table:
    """The names of the `wanted` columns help to tell whether the table runs across."""
    path = Path(path)
    report = progress or (lambda _: None)
    try:
        size = path.stat().st_size
        limits.require_at_most(size, limits.FILE_BYTES, "bytes in the file")
        with path.open("rb") as file:
            # A pipe has no size to check beforehand.
            return _read_file(
                path.name,
                file.read(size if path.is_file() else limits.FILE_BYTES + 1),
                options,
                report,
                wanted,
            )
    except InputError as error:
        error.args = (f"{path.name}: {error}",)
        raise
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {cause(error, path)}.") from None


def _read_file(
    title: str, raw: bytes, options: ReadOptions, progress: Progress, wanted: Sequence[str]
) -> Table:
    limits.require_at_most(len(raw), limits.FILE_BYTES, "bytes in the file")
    if not raw:
        raise Unreadable("The file is empty.")
    if raw.startswith(_WORKBOOKS):
        from playground.files.tables.workbook import read_sheet

        body, sheets, sheet = read_sheet(raw, options, lambda share: progress(0.8 * share), wanted)
        options = replace(options, sheet=sheet, separator=None, encoding=None)
        return interpret(title, body, sheets, options, lambda share: progress(0.8 + 0.2 * share))
    import chardet

    encoding = options.encoding or chardet.detect(raw, max_bytes=len(raw))["encoding"]
    if encoding is None:
        raise Unreadable("This is not a table. Open CSV, TSV, aligned text, xlsx, xls or ods.")
    source, options = io.BytesIO(raw), replace(options, encoding=encoding)
    try:
        with io.TextIOWrapper(source, options.encoding) as stream:
            return _read(title, stream, lambda: source.tell() / len(raw), options, progress, wanted)
    except UnicodeError:
        raise InputError(f"This is not {options.encoding} text. Choose its encoding (--encoding).") from None


def read_text(text: str, options: ReadOptions = AUTOMATIC, progress: Progress | None = None) -> Table:
    """A pasted table."""
    limits.require_at_most(len(text), limits.FILE_BYTES, "characters")
    stream = io.StringIO(text.encode(errors="replace").decode(), newline=None)
    options, report = replace(options, encoding=None), progress or (lambda _: None)
    return _read("Pasted table", stream, lambda: stream.tell() / max(len(text), 1), options, report)


def _read(
    title: str,
    stream: TextIO,
    share_read: Callable[[], float],
    options: ReadOptions,
    progress: Progress,
    wanted: Sequence[str] = (),
) -> Table:
    body, separator = read_body(stream, options, lambda: progress(0.5 * share_read()), wanted)
    options = replace(options, separator=separator, sheet=None)
    return interpret(title, body, (), options, lambda share: progress(0.5 + 0.5 * share))
