"""The workspaces that a window holds: the user's own, and one for each step of a lesson."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from playground.files.replacing import ProjectFile
from playground.session.budget import Shelf
from playground.session.document import Document, substance
from playground.session.session import Session


def setup(document: Document) -> object:
    """Its substance, but for how far the open sheet has been trained."""
    return substance(document.with_sheet(start=None, runs=None))


class Binder(Protocol):
    """Workspaces that are saved together in one file, as the steps of a lesson are."""

    @property
    def name(self) -> str: ...

    def save(self, then: Callable[[], object], choose: bool) -> None:
        """With `choose`, ask where even if there is a file already."""


@dataclass(eq=False)
class Workspace:
    # The substance of the work as it was last opened or saved.
    saved: object
    file: ProjectFile | None = None
    # Which step of which lesson this is; empty for the user's own work.
    step: str = ""
    binder: Binder | None = None
    # Whether it is only a try-out, which nobody would want to save.
    passing: bool = False
    # What survives even if the work is discarded.
    safe: str = ""
    # The setup that a clicker brought about. That, however far it is trained, is no work of the user's.
    clicked: object = None

    @property
    def name(self) -> str:
        if self.binder:
            return self.binder.name
        return self.file.path.name if self.file else self.step or "Untitled"

    def is_saved(self, now: Document) -> bool:
        return substance(now) == self.saved or (self.clicked is not None and setup(now) == self.clicked)

    def is_with(self, other: "Workspace") -> bool:
        """Whether one file takes both."""
        return (self.binder or self) is (other.binder or other)


class Workspaces:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.own = self.shown = Workspace(substance(session.own_work()))
        # The steps that are not on screen.
        self._shelf: Shelf[Workspace] = Shelf()

    def documents(self) -> dict[Workspace, Document]:
        """What is on screen first, and then the user's own."""
        shelved = {workspace: work.document for workspace, work in self._shelf.items()}
        return {self.shown: self._session.recorded(), self.own: self._session.own_work(), **shelved}

    def unsaved(self) -> dict[Workspace, Document]:
        kept = (each for each in self.documents().items() if not each[0].passing)
        return {workspace: now for workspace, now in kept if not workspace.is_saved(now)}

    def others_at(self, workspace: Workspace, file: ProjectFile) -> list[Workspace]:
        others = (other for other in self.documents() if other is not workspace)
        return [other for other in others if other.file and other.file.is_at(file.path)]

    def open(self, workspace: Workspace, document: Document) -> None:
        """In place of the user's own work."""
        self._shelve()
        self._session.open(document)
        self.own = self.shown = workspace
        for other in self.others_at(workspace, workspace.file) if workspace.file else ():
            other.file = None

    def visit(self, workspace: Workspace, start: Document) -> None:
        """Show a step as it was left or, the first time, as it starts."""
        self._shelve()
        self._session.borrow(start)
        if workspace in self._shelf:
            self._session.take_up(self._shelf.pop(workspace))
        self.shown = workspace

    def leave(self) -> None:
        self._shelve()
        self._session.give_back()
        self.shown = self.own

    def forget(self, workspace: Workspace) -> None:
        """Let its work go: now or, if it is on screen, when it is left."""
        workspace.passing = True
        self._shelf.pop(workspace, None)

    def _shelve(self) -> None:
        if self.shown is not self.own and not self.shown.passing:
            self._shelf.put(self.shown, self._session.work())
