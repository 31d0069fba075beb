"""Keeps a copy of unsaved work on disk, a moment behind the window."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

from playground.data.errors import InputError
from playground.experiment.document import Document
from playground.files.changes import substance
from playground.ui.context import Context
from playground.ui.files.drafts import Draft, Drafts
from playground.ui.files.jobs import Jobs

# Seconds from a change to its copy. Large work waits longer, so that copying takes a small share of the time.
DELAY, LONGEST_DELAY, SHARE = 1.0, 30.0, 0.03

# The work and the project that it came from, or None while nothing is unsaved.
Unsaved = tuple[Document, Path | None] | None


class Autosave(QObject):
    def __init__(self, ctx: Context, jobs: Jobs, unsaved: Callable[[], Unsaved]) -> None:
        super().__init__(ctx)
        self.drafts = Drafts()
        self._ctx, self._jobs, self._unsaved = ctx, jobs, unsaved
        self._draft: Draft | None = None
        self._kept: object = None
        self._writing = self._failing = False
        self._delay = DELAY
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    @property
    def resting(self) -> bool:
        return not (self._timer.isActive() or self._writing)

    def follow(self) -> None:
        """Call this whenever the work may have changed."""
        unsaved = self._unsaved()
        if unsaved is None:
            self.discard()
        elif self.resting and substance(unsaved[0]) != self._kept:
            self._timer.start(round(1000 * self._delay))

    def adopt(self, draft: Draft, document: Document) -> None:
        """Carry on with a draft that has just been restored."""
        self.discard()
        self._draft, self._kept = draft, substance(document)

    def discard(self) -> None:
        self._timer.stop()
        self._kept, self._delay = None, DELAY
        if draft := self._draft:
            self._draft = None
            self._jobs.start(draft.remove, lambda _: self.drafts.release(draft), self._fail)

    def shut_down(self, keep: bool) -> None:
        """Finish the jobs, leaving either the latest unsaved work on disk or nothing."""
        unsaved = self._unsaved() if keep else None
        if unsaved is None:
            self.discard()
        self._timer.stop()
        self._jobs.shut_down()
        if unsaved and (self._failing or substance(unsaved[0]) != self._kept):
            with suppress(InputError):
                (self._draft or self.drafts.new()).write(*unsaved)
        self.drafts.release_all()

    def _write(self) -> None:
        if unsaved := self._unsaved():
            self._draft = self._draft or self.drafts.new()
            self._kept, self._writing = substance(unsaved[0]), True
            self._jobs.start(
                partial(self._draft.write, *unsaved), partial(self._done, perf_counter()), self._fail
            )

    def _done(self, began: float, _: None) -> None:
        self._writing = self._failing = False
        self._delay = min(max((perf_counter() - began) / SHARE, DELAY), LONGEST_DELAY)
        self.follow()

    def _fail(self, reason: str) -> None:
        if not self._failing:
            self._ctx.say(f"Autosave is not working, so save your work yourself. {reason}", error=True)
        self._writing, self._failing = False, True
