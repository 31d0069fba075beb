"""What a save or an export may replace."""

import hashlib
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from playground.core.errors import InputError, cause
from playground.files import project
from playground.session.document import Document

_TABLES = (".csv", ".tsv", ".txt", ".dat", ".xls", ".xlsx", ".ods")
_KNOWN = (".csv", ".xls", ".xlsx", ".ods", ".toml", ".py")


class ChangedOnDisk(InputError):
    """Saving would replace a version that the work does not come from."""


@dataclass(eq=False)
class ProjectFile:
    """A project's file, and the digest of what it held when it was last read or written here."""

    path: Path
    digest: bytes = b""

    def note_contents(self) -> None:
        self.digest = _digest(self.path)

    def load(self) -> Document:
        self.note_contents()
        return project.load(self.path)

    def save(self, document: Document, replacing: bool = False) -> None:
        """Unless `replacing`, contents that came from elsewhere are left alone."""
        if not replacing and _digest(self.path) not in (self.digest, b""):
            raise ChangedOnDisk(f"{self.path.name} has changed on disk since this work came from it.")
        project.save(document, self.path)
        self.note_contents()

    def is_at(self, path: Path) -> bool:
        return self.path.resolve() == path.resolve()

    def free_name(self) -> Path:
        stem = re.sub(r" \(\d+\)$", "", self.path.name.removesuffix(project.SUFFIX))
        names = (self.path.with_name(f"{stem} ({number}){project.SUFFIX}") for number in count(2))
        return next(name for name in names if not name.exists())


def require_room_for_project(path: Path) -> None:
    if path.suffix.lower() in (*_TABLES, *_KNOWN):
        raise InputError(
            f"A project is not a table, a lesson or a script. Call it {path.stem}{project.SUFFIX}."
        )
    if path.is_file() and path.stat().st_size and not project.is_project(path):
        raise InputError(f"Saving would replace {path}, which is not a project. Give another name.")


def require_room_for_export(path: Path, suffix: str, *documents: Document) -> None:
    """An export keeps less than what it is made from, so it replaces neither projects nor their tables."""
    if project.is_project(path):
        raise InputError(f"{path} names a project, which an export must not replace. Give another name.")
    if not path.is_file():
        return
    # Points know their table by its name alone, since projects travel between machines.
    beginnings = tuple(f"From {name}. ".casefold() for name in (path.name, path.resolve().name))
    sheets = [sheet for each in documents for sheet in each.sheets.values()]
    if any(f"{sheet.data.source} ".casefold().startswith(beginnings) for sheet in sheets):
        raise InputError(f"The export would replace {path}, which the points came from. Give another name.")
    if path.suffix.lower() in set(_KNOWN) - {suffix}:
        raise InputError(
            f"The export would replace {path}, which is another kind of file. End it in {suffix}."
        )


def _digest(path: Path) -> bytes:
    """Empty if there is no file. Times would not do: copying and syncing change them, and they are coarse."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode()
    except OSError as error:
        raise InputError(f"{path} could not be read: {cause(error, path)}.") from None
