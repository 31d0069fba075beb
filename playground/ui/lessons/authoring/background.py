"""What is done for a draft beside the window, a moment after it has changed: its checks, and a spare copy."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QTimer

from playground.files.atomic import write_atomically
from playground.lessons.authoring import review, saving
from playground.lessons.authoring.draft import Draft
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.files.drafts import data_folder
from playground.ui.jobs import Jobs


class _Lull(QTimer):
    """It only asks for a frame, so nothing is started once the window has stopped."""

    def __init__(self, ctx: Context, milliseconds: int) -> None:
        super().__init__(ctx, singleShot=True, interval=milliseconds)
        self.timeout.connect(ctx.rebind)
        self._last = Memo()

    def has_come(self, draft: Draft) -> bool:
        if self._last.changed(draft):
            self.start()
        return not self.isActive()


def _subject(draft: Draft, key: int) -> tuple[object, ...]:
    return draft.slot(key), draft.starts.get(key)


class Faults:
    def __init__(self, ctx: Context, jobs: Jobs) -> None:
        self._ctx, self._jobs, self._lull = ctx, jobs, _Lull(ctx, 300)
        self._found: dict[int, tuple[tuple[object, ...], list[str]]] = {}
        self._running = False

    def of(self, key: int) -> list[str] | None:
        """The latest that are known, so that they do not flicker with each key. None before the first."""
        return self._found[key][1] if key in self._found else None

    def is_current(self, draft: Draft, key: int) -> bool:
        return key in self._found and self._found[key][0] == _subject(draft, key)

    def follow(self, draft: Draft, first: int) -> None:
        keys = (first, *draft.keys)
        # What is known of a step that has gone would hold on to its points and weights.
        self._found = {key: self._found[key] for key in keys if key in self._found}
        key = next((key for key in keys if not self.is_current(draft, key)), None)
        # A check may train, and would slow the run on screen.
        if key is None or self._ctx.session.run.playing or not self._lull.has_come(draft) or self._running:
            return
        self._running, note = True, partial(self._note, draft, key)
        self._jobs.start(partial(review.faults, draft, key), note, lambda reason: note([reason]))

    def _note(self, draft: Draft, key: int, faults: list[str]) -> None:
        self._running, self._found[key] = False, (_subject(draft, key), faults)
        self._ctx.wake()


class Spare:
    """A copy of an unsaved lesson, which outlasts a crash or a logout."""

    def __init__(self, ctx: Context, jobs: Jobs) -> None:
        self._ctx, self._jobs, self._lull = ctx, jobs, _Lull(ctx, 1000)
        self.path = data_folder() / "unsaved lessons" / f"{uuid4().hex[:16]}{saving.SUFFIX}"
        self._kept: Draft | None = None

    def left_behind(self) -> list[tuple[float, Path]]:
        """When each was written, and where, newest first."""
        found = []
        for path in set(self.path.parent.glob(f"*{saving.SUFFIX}")) - {self.path}:
            with suppress(OSError):
                found.append((path.stat().st_mtime, path))
        return sorted(found, reverse=True)

    def follow(self, unsaved: Draft | None) -> None:
        if unsaved is None:
            self.remove()
        elif unsaved is not self._kept and self._lull.has_come(unsaved):
            self._kept = unsaved
            self._jobs.start(partial(_write, unsaved, self.path), lambda _: None, self._warn)

    def adopt(self, path: Path, draft: Draft) -> None:
        self.remove()
        self.path, self._kept = path, draft

    def remove(self) -> None:
        if self._kept is not None:
            self._kept = None
            self._jobs.start(partial(self.path.unlink, missing_ok=True), lambda _: None, lambda _: None)

    def _warn(self, reason: str) -> None:
        self._ctx.say(f"No spare copy of the lesson could be kept. {reason}", error=True)


def _write(draft: Draft, path: Path) -> None:
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, saving.dumps(draft.lesson()).encode())
