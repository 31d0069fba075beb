"""Saving and opening `.playground` files."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from playground.core.errors import InputError, cause
from playground.files import schema
from playground.files.atomic import write_atomically
from playground.files.migrations import upgraded
from playground.files.restoring import document_from
from playground.files.storing import chunks
from playground.session.document import Document

SUFFIX = ".playground"
# Above a table's limit, since a project holds three tables and the histories of its runs.
MOST_BYTES = 2_000_000_000


def encode(document: Document) -> bytes:
    return b"".join(_within_limit(document))


def save(document: Document, path: str | Path) -> None:
    write_atomically(path, _within_limit(document))


def decode(data: bytes, name: str = "This file") -> Document:
    try:
        heading = msgspec.json.decode(data, type=schema.Heading)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        heading = None
    if heading and heading.format == schema.FORMAT and heading.version > schema.VERSION:
        raise InputError(f"{name} was saved by a newer version of Playground. Upgrade to open it.")
    if heading is None or heading.format != schema.FORMAT:
        if _begins_as_project(data):
            raise InputError(f"{name} is damaged: it is cut short or is no longer valid JSON.")
        raise InputError(f"{name} is not a Playground project.")
    try:
        project = msgspec.json.decode(data, type=schema.Project)
        return upgraded(document_from(project), project)
    except (msgspec.DecodeError, UnicodeError, InputError) as error:
        fault = str(error).replace("`", "").replace(" - at $.", ", at ").rstrip(".")
        raise InputError(f"{name} is damaged. {fault[:300]}.") from None


def load(path: str | Path) -> Document:
    try:
        with Path(path).open("rb") as file:
            # Looking first saves reading all of a large file of another kind.
            if not file.peek(1).removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
                raise InputError(f"{path} is not a Playground project.")
            _check_size(Path(path).stat().st_size, str(path))
            data = file.read()
    except OSError as error:
        raise InputError(f"{path} could not be read: {cause(error, path)}.") from None
    return decode(data.removeprefix(BOM_UTF8), str(path))


def is_project(path: Path) -> bool:
    """By its name or, if it was given another, by how it begins."""
    if path.suffix.lower() == SUFFIX:
        return True
    with suppress(OSError):
        # Looking into a pipe would use up its first bytes.
        if path.is_file():
            with path.open("rb") as file:
                return _begins_as_project(file.read(100))
    return False


def _begins_as_project(data: bytes) -> bool:
    return bool(re.match(rb'\s*\{\s*"format"\s*:\s*"%s"' % schema.FORMAT.encode(), data[:100]))


def _within_limit(document: Document) -> Iterator[bytes]:
    """What could not be opened again is not saved."""
    size = 0
    for chunk in chunks(document):
        size += len(chunk)
        _check_size(size, "This work")
        yield chunk


def _check_size(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} is larger than the limit for a project, {MOST_BYTES // 10**9} GB.")
