"""Checks each step of a draft beside the window, a moment after it has last changed."""

from functools import partial

from PySide6.QtCore import QTimer

from playground.lessons.authoring import review
from playground.lessons.authoring.draft import Draft
from playground.ui.context import Context
from playground.ui.jobs import Jobs

DELAY_MS = 350


def _subject(draft: Draft, key: int) -> tuple[object, ...]:
    return draft.slot(key), draft.starts.get(key)


class Faults:
    def __init__(self, ctx: Context, jobs: Jobs) -> None:
        self._ctx, self._jobs = ctx, jobs
        self._found: dict[int, tuple[tuple[object, ...], list[str]]] = {}
        self._next: tuple[Draft, int] | None = None
        self._running = False
        self._timer = QTimer(ctx, singleShot=True)
        self._timer.timeout.connect(self._check)

    def of(self, key: int) -> list[str] | None:
        """The latest that are known, so that they do not flicker with each key. None before the first."""
        return self._found[key][1] if key in self._found else None

    def is_current(self, draft: Draft, key: int) -> bool:
        return key in self._found and self._found[key][0] == _subject(draft, key)

    def follow(self, draft: Draft, first: int) -> None:
        keys = (first, *(slot.key for slot in draft.slots))
        stale = next(((draft, key) for key in keys if not self.is_current(draft, key)), None)
        # A check may train, and would slow the run on screen.
        if stale is None or self._running or self._ctx.session.run.playing:
            self._timer.stop()
        elif stale != self._next or not self._timer.isActive():
            self._next = stale
            self._timer.start(DELAY_MS if stale[1] in self._found else 0)

    def _check(self) -> None:
        if self._next:
            self._running, note = True, partial(self._note, *self._next)
            self._jobs.start(partial(review.faults, *self._next), note, lambda reason: note([reason]))

    def _note(self, draft: Draft, key: int, faults: list[str]) -> None:
        self._running, self._found[key] = False, (_subject(draft, key), faults)
        self._ctx.wake()
