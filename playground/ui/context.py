"""What every widget shares: the session, the theme, what is being pointed at, and the frame clock."""

import gc
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from playground.data.dataset import Array
from playground.data.errors import InputError
from playground.experiment.document import Document
from playground.experiment.pace import FULL_PACE
from playground.experiment.queries import Memo, Query
from playground.experiment.session import Session
from playground.ui.theme import Theme

FRAME = 1 / 62
# Painting holds up the worker, so a run at full speed gets fewer frames.
BUSY_FRAME = 1 / 33
MINOR_FRAME = 1 / 8
# Waiting this long for the worker lets quick answers into the frame, where they would else lag by one.
PATIENCE = 0.008


@dataclass
class Pointer:
    """Passing state that several views share. It is neither saved nor undone."""

    tool: str = "point"
    draws_test: bool = False
    snaps: bool = False
    label: int = 0
    # The value brush, from −1 to 1 along the colour scale.
    level: float = 0.7
    # (layer, unit) in the diagram: layer 0 is the inputs.
    unit: tuple[int, int] | None = None
    # Where the cursor is over the canvas, in the data's units.
    place: tuple[float, float] | None = None
    # Rows of the open data.
    selection: Array = field(default_factory=lambda: np.empty(0, np.intp))
    dragging: bool = False
    maximised: str = ""
    table_open: bool = False
    # "gallery", "author" or nothing.
    panel: str = ""
    folds: frozenset[str] = frozenset()


class Context(QObject):
    """Widgets send edits here and redraw from the document; they never drive each other."""

    def __init__(self, session: Session, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.theme = session, theme
        self.pointer = Pointer()
        self.presenting = False
        # In a lesson, the names of the controls to show.
        self.allowed: frozenset[str] | None = None
        self.message, self.message_is_error = "", False
        # Until the first thing that a new user does.
        self.welcoming = False
        self.frames = 0
        # Called last in each frame, when the views have had their answers.
        self.after_views: Callable[[], None] = lambda: None
        self._bindings: list[Callable[[], object]] = []
        self._views: list[tuple[QWidget, Callable[[], None], bool]] = []
        self._bound = Memo()
        self._stale = True
        self._behind = False
        self._last_frame = self._minor_due = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.frame)

    @property
    def document(self) -> Document:
        return self.session.document

    @property
    def resting(self) -> bool:
        return not self._timer.isActive()

    def edit(
        self, label: str, change: Callable[..., Document], *arguments: Any, gesture: Hashable = None
    ) -> bool:
        """Apply `change(document, *arguments)` as one undo step. Bad input goes to the status line."""
        try:
            document = change(self.document, *arguments)
        except InputError as error:
            self.say(str(error), error=True)
            self.rebind()
            return False
        if len(document.data) < len(self.document.data) or document.kind != self.document.kind:
            self.pointer.selection = self.pointer.selection[:0]
        lost = len(getattr(self.document, document.kind).pins) if not document.sheet.pins else 0
        self.session.edit(document, label, gesture)
        self.say(
            "Pinned results go with the data that they were fitted to. Undo brings both back."
            if lost and label != "unpin"
            else ""
        )
        return True

    def set(self, path: str, value: Any, label: str = "", gesture: Hashable = None) -> bool:
        return self.edit(label, Document.set, path, value, gesture=gesture)

    def command(self, action: Callable[..., None], *arguments: Any) -> None:
        """Call a method of the session, such as play or undo, and show what follows."""
        action(*arguments)
        self.say("")

    def point(self, **changes: Any) -> None:
        for name, value in changes.items():
            setattr(self.pointer, name, value)
        self.wake()

    def selected(self) -> Array:
        rows = self.pointer.selection
        return rows if (rows < len(self.document.data)).all() else rows[:0]

    def say(self, message: str, error: bool = False) -> None:
        """Show a sentence in the status line until the next edit."""
        self.message, self.message_is_error, self.welcoming = message, error, False
        self.wake()

    def offers(self, name: str, essential: bool = False) -> bool:
        """Whether a control is on show: a lesson names its own, and a presentation keeps the essentials."""
        return name in self.allowed if self.allowed is not None else essential or not self.presenting

    def query(self, deliver: Callable[[Any], None], refused: Callable[[str], None] | None = None) -> Query:
        return Query(self.session.desk, deliver, refused)

    def bind(self, refresh: Callable[[], object]) -> None:
        """Call `refresh` when the document or the choice of controls changes, but not as training goes on."""
        self._bindings.append(refresh)
        self.rebind()

    def rebind(self) -> None:
        """Have the bindings called again, for a change that is not in the document."""
        self._bound = Memo()
        self.wake()

    def watch(self, widget: QWidget, refresh: Callable[[], None], minor: bool = False) -> None:
        """Call `refresh` in each frame in which anything changed, while `widget` is visible.

        During a drag, a `minor` view skips frames, so that the canvas keeps up with the mouse.
        """
        self._views.append((widget, refresh, minor))

    def forget_widgets(self) -> None:
        self._bindings.clear()
        self._views.clear()
        self.session.desk.queries.clear()

    def stop(self) -> None:
        self.forget_widgets()
        self._timer.blockSignals(True)
        self._timer.stop()
        self.session.close()

    def wake(self) -> None:
        """Ask for a frame soon. With nothing to show, the clock stands still."""
        self._stale = True
        self._schedule(FRAME if self.session.playing and not self.pointer.dragging else FRAME / 2)

    def frame(self) -> None:
        self._last_frame = start = perf_counter()
        session = self.session
        try:
            session.desk.hand_out(start + PATIENCE * self._stale)
            if session.poll() or self._stale or self._behind:
                self._stale = False
                self.frames += 1
                self._refresh()
                session.desk.hand_out(max(start + PATIENCE, perf_counter() + PATIENCE / 3))
            self.after_views()
        finally:
            _collect_garbage()
            if session.active:
                self._schedule(BUSY_FRAME if self.document.view.pace >= FULL_PACE - 1 else FRAME)
            elif self._behind:
                self._schedule(MINOR_FRAME)

    def _refresh(self) -> None:
        pointer = self.pointer
        shared = (
            pointer.tool,
            pointer.draws_test,
            pointer.snaps,
            pointer.label,
            pointer.level,
            pointer.folds,
        )
        if self._bound.changed(
            self.document, self.allowed, pointer.maximised, pointer.table_open, pointer.panel, shared
        ):
            # A binding may build a lab, whose own bindings join the list as it is walked.
            for refresh in self._bindings:
                refresh()
        self._behind = pointer.dragging and self._last_frame < self._minor_due
        if not self._behind:
            self._minor_due = self._last_frame + MINOR_FRAME
        for widget, refresh, minor in self._views:
            if widget.isVisible() and not (minor and self._behind):
                refresh()

    def _schedule(self, interval: float) -> None:
        wait = max(round((self._last_frame + interval - perf_counter()) * 1000), 0)
        if not self._timer.isActive() or wait < self._timer.remainingTime():
            self._timer.start(wait)


def _collect_garbage() -> None:
    """Automatic collection is off, since on the worker it could destroy Qt objects. This stands in for it."""
    counts, limits = gc.get_count(), gc.get_threshold()
    if counts[0] > limits[0]:
        gc.collect(0 if counts[1] <= limits[1] else 1 if counts[2] <= limits[2] else 2)
