"""Autosaved work. A window locks its own draft, so one without a living lock was left behind."""

import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QSettings, QStandardPaths

from playground.core.errors import InputError
from playground.files import project
from playground.files.atomic import write_atomically
from playground.files.replacing import ProjectFile
from playground.session.document import Document

# Names one folder for all that is remembered, in place of the user's profile.
HOME = "PLAYGROUND_HOME"


def data_folder() -> Path:
    """Where the log, autosaved work and progress in lessons go."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get(HOME) or usual).absolute()


def user_settings() -> QSettings:
    if os.environ.get(HOME):
        return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
    return QSettings()


class Draft:
    """The files of one autosave. It holds no Qt object, so any thread may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._origin = path.with_suffix(".origin")

    def write(self, document: Document, file: ProjectFile | None, step: str) -> None:
        project.save(document, self.path)
        # Second, so that a kill between the two cannot pass old work off as coming from a newer save.
        parts = os.fsencode(file.path if file else ""), file.digest if file else b"", step.encode()
        write_atomically(self._origin, b"\0".join(parts))

    def origin(self) -> tuple[ProjectFile | None, str]:
        """The project that the work came from, and the step of a lesson that it was done in."""
        stored = b""
        with suppress(OSError):
            stored = self._origin.read_bytes()
        name, digest, step, *_ = (stored + b"\0\0").split(b"\0")
        return ProjectFile(Path(os.fsdecode(name)), digest) if name else None, step.decode(errors="replace")

    def read(self) -> tuple[Document, ProjectFile | None]:
        try:
            document = project.load(self.path)
        except InputError as error:
            # Kept for its owner, but not offered at every start.
            kept = self.path.with_suffix(".unread")
            with suppress(OSError):
                self.path.replace(kept)
            raise InputError(f"Unsaved work could not be restored, and is kept as {kept}. {error}") from None
        return document, self.origin()[0]

    def remove(self) -> None:
        with suppress(OSError):
            for path in (self.path, self._origin, *self.path.parent.glob(f".{self.path.stem}.*.part")):
                path.unlink(missing_ok=True)


class Drafts:
    def __init__(self) -> None:
        self._folder = data_folder() / "unsaved"
        self._locks: dict[Path, QLockFile] = {}

    def new(self) -> Draft:
        return Draft(self._folder / f"{uuid4().hex[:16]}{project.SUFFIX}")

    def hold(self, draft: Draft) -> None:
        """Call this before each write, since the folder may have gone, or have been out of reach so far."""
        # With no folder there is nothing to lock, and the write will say why.
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not os.path.lexists(draft.path.with_suffix(".lock")):
                self.release(draft)
                self._lock(draft.path)

    def left_behind(self) -> list[tuple[float, Path, str]]:
        """When each was written, where, and in which step of a lesson, newest first."""
        found = []
        for path in self._folder.glob(f"*{project.SUFFIX}"):
            if draft := self.claim(path):
                with suppress(OSError):
                    found.append((path.stat().st_mtime, path, draft.origin()[1]))
                self.release(draft)
        return sorted(found, reverse=True)

    def claim(self, path: Path) -> Draft | None:
        """None if a window that is still open has it."""
        return Draft(path) if path not in self._locks and self._lock(path) else None

    def release(self, draft: Draft) -> None:
        if lock := self._locks.pop(draft.path, None):
            lock.unlock()

    def release_all(self) -> None:
        for path in list(self._locks):
            self.release(Draft(path))

    def _lock(self, path: Path) -> bool:
        lock = QLockFile(str(path.with_suffix(".lock")))
        # Only the end of its process makes a lock stale, never its age.
        lock.setStaleLockTime(0)
        if lock.tryLock(0):
            self._locks[path] = lock
        return path in self._locks
