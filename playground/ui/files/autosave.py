"""Keeps a copy of unsaved work on disk, a moment behind the window."""

from collections.abc import Callable
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

from playground.session.document import Document, substance
from playground.ui.files.drafts import Draft, Drafts
from playground.ui.files.workspaces import Workspace, Workspaces
from playground.ui.jobs import Jobs

# Seconds from a change to its copy. Large work waits longer, so that copying takes a small share of the time.
DELAY, LONGEST_DELAY, SHARE = 1.0, 30.0, 0.03


class Autosave(QObject):
    def __init__(self, jobs: Jobs, workspaces: Workspaces, warn: Callable[[str], object]) -> None:
        """`warn` is given a sentence while some work has no copy through a failure, and then an empty one."""
        super().__init__(jobs)
        self.drafts = Drafts()
        self._jobs, self._workspaces, self._warn = jobs, workspaces, warn
        self._drafts: dict[Workspace, Draft] = {}
        # The substance of each copy that is on disk.
        self._kept: dict[Draft, object] = {}
        self._writing = False
        self._delay = DELAY
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    @property
    def resting(self) -> bool:
        return not (self._timer.isActive() or self._writing)

    def follow(self, unsaved: dict[Workspace, Document]) -> None:
        """Call this whenever the work may have changed."""
        self._keep_only(unsaved)
        if not self._behind(unsaved):
            self._timer.stop()
            self._warn("")
        elif self.resting:
            self._timer.start(round(1000 * self._delay))
        if not unsaved:
            self._delay = DELAY

    def adopt(self, workspace: Workspace, draft: Draft) -> None:
        """Carry on with a draft that has just been restored."""
        self._drafts[workspace] = draft

    def remove(self, draft: Draft) -> None:
        self._kept.pop(draft, None)
        self._jobs.start(draft.remove, lambda _: self.drafts.release(draft), self._warn)

    def shut_down(self, keep: bool) -> None:
        """Finish the jobs, leaving either the latest unsaved work on disk or nothing."""
        self._keep_only(self._workspaces.unsaved() if keep else {})
        self._timer.stop()
        if keep:
            self._write()
        self._jobs.shut_down()
        self.drafts.release_all()

    def _keep_only(self, unsaved: dict[Workspace, Document]) -> None:
        for workspace in self._drafts.keys() - unsaved.keys():
            self.remove(self._drafts.pop(workspace))

    def _behind(self, unsaved: dict[Workspace, Document]) -> dict[Workspace, Document]:
        kept = {workspace: self._kept.get(draft) for workspace, draft in self._drafts.items()}
        return {workspace: now for workspace, now in unsaved.items() if substance(now) != kept.get(workspace)}

    def _draft(self, workspace: Workspace) -> Draft:
        draft = self._drafts.setdefault(workspace, self.drafts.new())
        self.drafts.hold(draft)
        return draft

    def _write(self) -> None:
        behind = self._behind(self._workspaces.unsaved())
        copies = [
            (self._draft(workspace), now, workspace.file, workspace.step) for workspace, now in behind.items()
        ]

        def write() -> dict[Draft, object]:
            for draft, now, file, step in copies:
                draft.write(now, file, step)
            return {draft: substance(now) for draft, now, _, _ in copies}

        self._writing = True
        self._jobs.start(write, partial(self._done, perf_counter()), self._fail)

    def _done(self, began: float, written: dict[Draft, object]) -> None:
        self._kept |= {draft: kept for draft, kept in written.items() if draft in self._drafts.values()}
        self._warn("")
        self._wait((perf_counter() - began) / SHARE)

    def _fail(self, reason: str) -> None:
        self._warn(f"Autosave is not working, so save your work yourself. {reason}")
        self._wait(2 * self._delay)

    def _wait(self, delay: float) -> None:
        self._writing, self._delay = False, min(max(delay, DELAY), LONGEST_DELAY)
        self.follow(self._workspaces.unsaved())
