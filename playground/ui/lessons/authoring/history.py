"""Undo for a lesson's words and steps. It shares Ctrl+Z with the playground's: the later edit goes first."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction

from playground.lessons.authoring.draft import Draft
from playground.session.budget import UndoStep, trim
from playground.session.document import Document
from playground.session.session import UNDO_STEPS
from playground.ui.shell.menus import Menus

# For the points and weights that only earlier drafts hold.
_BYTES = 100_000_000


class Moment(NamedTuple):
    label: str
    draft: Draft
    # The step that was open.
    key: int
    # The playground's latest undo step in each take, which tells whose turn it is.
    marks: dict[Hashable, UndoStep | None]


def _documents(moment: Moment) -> list[Document]:
    return [each.document for each in (*moment.draft.snapshots, *moment.marks.values()) if each]


class History:
    def __init__(self, menus: Menus, travel: Callable[[bool], object]) -> None:
        self._session = menus.ctx.session
        self._done: deque[Moment] = deque(maxlen=UNDO_STEPS)
        self._undone: deque[Moment] = deque()
        self._marks: dict[Hashable, UndoStep | None] = {}
        self._gesture: Hashable = None
        # Each stands in the menu for the playground's own, while it is its turn.
        self._actions: list[tuple[str, QAction, QAction, deque[Moment]]] = []
        for name, moments in (("undo", self._done), ("redo", self._undone)):
            usual = menus.actions[name]
            own = menus.add(None, f"{name} in the lesson", "", partial(travel, name == "undo"))
            own.setVisible(False)
            menus.menus["Edit"].insertAction(usual, own)
            self._actions.append((name.title(), own, usual, moments))

    def clear(self) -> None:
        for each in (self._done, self._undone, self._marks):
            each.clear()

    def note(self, label: str, before: Draft, key: int, gesture: Hashable) -> None:
        if gesture is None or gesture != self._gesture:
            self._done.append(Moment(label, before, key, dict(self._marks)))
            trim(self._done, _documents, _BYTES, free=_documents(self._done[-1]))
            for past in {each for moment in self._done for each in moment.draft.snapshots} - before.snapshots:
                past.forget_project()
        self._gesture = gesture
        self._undone.clear()

    def keys(self) -> set[int]:
        """Of every step that undo or redo can bring back."""
        return {key for moment in (*self._done, *self._undone) for key in moment.draft.keys}

    def forget(self, take: Hashable) -> None:
        self._marks.pop(take, None)

    def travel(self, back: bool, now: Draft, key: int) -> tuple[Draft, int]:
        source, sink = (self._done, self._undone) if back else (self._undone, self._done)
        moment, self._gesture = source.pop(), None
        sink.append(Moment(moment.label, now, key, dict(self._marks)))
        return moment.draft, moment.key

    def follow(self, take: Hashable) -> None:
        """`take` names what is on the playground, and is None while no lesson is being written."""
        latest = self._session.done[-1] if self._session.done else None
        if take is not None and self._marks.get(take) is not latest:
            self._marks[take], self._gesture = latest, None
        for verb, own, usual, moments in self._actions:
            # The playground may have lost the step that a moment waits for.
            alone = moments is self._done and latest is None
            turn = take is not None and bool(moments) and (alone or moments[-1].marks.get(take) is latest)
            if turn:
                own.setText(f"&{verb} {moments[-1].label}")
            if turn != own.isVisible():
                own.setShortcuts(usual.shortcuts() * turn)
                own.setVisible(turn)
                usual.setVisible(not turn)
