"""What every widget shares: the session, the theme, what is being pointed at, and the frame clock."""

import gc
import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from playground.core.errors import InputError
from playground.core.keys import own_keys
from playground.core.numbers import counted
from playground.data.dataset import Array, Dataset
from playground.data.images.hand import Hand, Strokes
from playground.data.images.sets import own_gone
from playground.scene.theme import Theme
from playground.session.document import Document, pin_numbers
from playground.session.pace import FULL_PACE
from playground.session.queries import Memo, Query
from playground.session.session import Session

FRAME = 1 / 62
# Painting holds up the worker, so a run at full speed gets fewer frames.
BUSY_FRAME = 1 / 33
# A sweep's pictures all come from the worker, and some miss their frame.
SWEEP_FRAME = 1 / 45
MINOR_FRAME = 1 / 8
# Waiting this long for the worker lets quick answers into the frame, where they would else lag by one.
PATIENCE = 0.008
# Keys and the wheel have no release to end a gesture. This is longer than a held key waits to repeat.
GESTURE_IDLE_MS = 800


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
    # Which of a sweep's runs is pointed at.
    run: int | None = None
    # Rows of the open data.
    selection: Array = field(default_factory=lambda: np.empty(0, np.intp))
    dragging: bool = False
    # A drawing while its last stroke goes on, and what was wiped to leave the pad empty.
    drawing: Hand | None = None
    wiped: Strokes = ()
    # The latest undo step when the pad was last used, which tells when it is the pad's turn to be undone.
    pad_after: object = False
    maximised: str = ""
    # The panels that a lesson's step gives the stage to; all of them if there are none.
    staged: tuple[str, ...] = ()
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
        # The controls that a lesson's step has locked, and why it would refuse an edit, if it would.
        self.locked: frozenset[str] = frozenset()
        self.refusal: Callable[[Document], str] = lambda _: ""
        # While a lecturer has brought in every control.
        self.improvising = False
        self.message, self.message_is_error = "", False
        # Until the first thing that a new user does.
        self.welcoming = False
        self.frames = 0
        # Called last in each frame, when the views have had their answers.
        self.after_views: Callable[[], None] = lambda: None
        # Each tells of a mistake on screen, behind which the results are those of earlier text.
        self.mistakes: list[Callable[[], str]] = []
        self._bindings: list[Callable[[], object]] = []
        self._views: list[tuple[QWidget, Callable[[], None], bool]] = []
        self._bound = Memo()
        self._gesture: Hashable = None
        self._news = ""
        self._stale = True
        self._behind = False
        self._last_frame = self._minor_due = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.frame)
        self.gesture_timer = QTimer(self, singleShot=True, interval=GESTURE_IDLE_MS)
        self.gesture_timer.timeout.connect(self._end_idle_gesture)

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
            if reason := self.refusal(document):
                raise InputError(reason)
        except InputError as error:
            self.say(str(error), error=True)
            self.rebind()
            return False
        self._keep_selection(self.document, document)
        before = self.document.sheets[document.kind]
        news = [self.session.edit(document, label, gesture)]
        if count := own_gone(before.data, document.data):
            them = "it" if count == 1 else "them"
            news.append(f"That closed {counted(count, 'picture')} of your own. Undo brings {them} back.")
        if _replaces_own_points(before.data, document.data):
            news.append(f"That closed your own {counted(len(before.data), 'point')}. Undo brings them back.")
        asked = len(before.regression.derive) - len(document.sheet.regression.derive)
        if asked > 0 and before.opening == document.sheet.opening and document.data is not before.data:
            news.append("Quantities under Ask went with their coefficients. Undo brings them back.")
        kept = {pin.number for pin in document.sheet.pins}
        gone = [pin for pin in before.pins if pin.number not in kept]
        if gone and document.data is not before.data:
            news.append(f"That discarded {pin_numbers(gone)} with the old data. Undo brings both back.")
        if gesture is not None:
            # What a gesture's first edit caused is still true after its later ones.
            if gesture == self._gesture and self.gesture_timer.isActive() and not any(news):
                news = [self._news]
            self.gesture_timer.start()
        told = " ".join(filter(None, news))
        self.say(told)
        self._gesture, self._news = gesture, told
        return True

    @property
    def _last_step(self) -> object:
        return self.session.done[-1] if self.session.done else None

    @property
    def hand(self) -> Hand:
        return self.pointer.drawing or self.document.view.hand

    def hold(self, hand: Hand) -> None:
        """It is saved with the view. The status line is left alone."""
        self.session.edit(replace(self.document, view=replace(self.document.view, hand=hand)), "")
        self.point(drawing=None, wiped=())

    @property
    def pad_step(self) -> str:
        """What was done on the pad since the document's latest step, if anything."""
        if not self.document.data.raster or self.pointer.pad_after is not self._last_step:
            return ""
        return "wipe" if self.pointer.wiped else "stroke" if self.hand.strokes else ""

    def draw(self, strokes: Strokes) -> None:
        """Until the stroke ends, the controls are spared a new document for each move."""
        self.point(drawing=Hand(strokes, None, self.hand.centred), wiped=(), pad_after=self._last_step)

    def end_stroke(self) -> None:
        if self.pointer.drawing:
            self.hold(self.pointer.drawing)

    def wipe(self) -> None:
        if not (hand := self.hand).is_empty:
            self.hold(Hand(centred=hand.centred))
            self.point(wiped=hand.strokes, pad_after=self._last_step)

    def undo(self) -> None:
        """The pad has no undo steps, so its wipes and strokes are taken back here."""
        if self.pad_step:
            self.hold(Hand(self.pointer.wiped or self.hand.strokes[:-1], centred=self.hand.centred))
        else:
            self.command(self.session.undo)

    def let_go(self) -> None:
        """End a drag whose widget has gone, and so will never hear of the release."""
        self.session.end_gesture()
        self.end_stroke()
        self.point(dragging=False, place=None)

    def _end_idle_gesture(self) -> None:
        if self.pointer.dragging or QGuiApplication.mouseButtons():
            self.gesture_timer.start()
        else:
            self.session.end_gesture()

    def set(self, path: str, value: Any, label: str = "", gesture: Hashable = None) -> bool:
        return self.edit(label, Document.set, path, value, gesture=gesture)

    def command(self, action: Callable[..., None], *arguments: Any) -> None:
        """Call a method of the session, such as play or undo, and show what follows."""
        before = self.document
        action(*arguments)
        self._keep_selection(before, self.document)
        self.say("")

    def _keep_selection(self, old: Document, new: Document) -> None:
        """It goes by rows, and so ends when those rows hold other points."""
        rows, was, now = self.pointer.selection, old.data.ids, new.data.ids
        within = old.kind == new.kind and len(now) >= len(was) and (rows < len(was)).all()
        if not (within and (was is now or np.array_equal(was[rows], now[rows]))):
            self.pointer.selection = rows[:0]

    def point(self, **changes: Any) -> None:
        for name, value in changes.items():
            setattr(self.pointer, name, value)
        self.wake()

    def selected(self) -> Array:
        rows = self.pointer.selection
        return rows if (rows < len(self.document.data)).all() else rows[:0]

    def say(self, message: str, error: bool = False) -> None:
        """Show a sentence in the status line until the next edit."""
        self.message, self.message_is_error, self.welcoming, self._news = own_keys(message), error, False, ""
        self.wake()

    def is_sound(self) -> bool:
        """Whether results may leave the window. If not, it says why."""
        if mistake := next(filter(None, (each() for each in self.mistakes)), ""):
            self.say(mistake, error=True)
        return not mistake

    def offers(self, name: str, essential: bool = False) -> bool:
        return self.lists(name, essential) and name not in self.locked

    def lists(self, name: str, essential: bool = False) -> bool:
        """Whether a control is on show: a lesson names its own, and a presentation keeps the essentials."""
        return name in self.allowed if self.allowed is not None else essential or not self.pared

    @property
    def pared(self) -> bool:
        return self.presenting and not self.improvising

    def query(self, deliver: Callable[[Any], None], refused: Callable[[str], None] | None = None) -> Query:
        return Query(self.session.dispatcher, deliver, refused)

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
        self.let_go()
        self.mistakes.clear()
        self._bindings.clear()
        self._views.clear()
        self.session.dispatcher.queries.clear()

    def stop(self) -> None:
        self.forget_widgets()
        self._timer.blockSignals(True)
        self._timer.stop()
        self.gesture_timer.stop()
        self.session.close()

    def wake(self) -> None:
        """Ask for a frame soon. With nothing to show, the clock stands still."""
        self._stale = True
        self._schedule(FRAME if self.session.run.playing and not self.pointer.dragging else FRAME / 2)

    def frame(self) -> None:
        self._last_frame = start = perf_counter()
        session = self.session
        try:
            self._hand_out(start + PATIENCE * self._stale)
            if session.poll() or self._stale or self._behind:
                self._stale = False
                self.frames += 1
                self._refresh()
                self._hand_out(max(start + PATIENCE, perf_counter() + PATIENCE / 3))
            self.after_views()
        finally:
            _collect_garbage()
            if session.active:
                busy = SWEEP_FRAME if self.document.sheet.sweep else BUSY_FRAME
                self._schedule(busy if self.document.view.pace >= FULL_PACE - 1 else FRAME)
            elif self._behind:
                self._schedule(MINOR_FRAME)

    def _hand_out(self, deadline: float) -> None:
        while not _attempt(self.session.dispatcher.hand_out, deadline) and self.session.worker.answers:
            pass

    def _refresh(self) -> None:
        pointer = self.pointer
        shared = (
            pointer.tool,
            pointer.draws_test,
            pointer.snaps,
            pointer.label,
            pointer.level,
            pointer.folds,
            pointer.staged,
            self.pad_step,
        )
        if self._bound.changed(
            self.document, self.allowed, pointer.maximised, pointer.table_open, pointer.panel, shared
        ):
            # A binding may build a lab, whose own bindings join the list as it is walked.
            for refresh in self._bindings:
                self._refresh_one(refresh)
        self._behind = pointer.dragging and self._last_frame < self._minor_due
        if not self._behind:
            self._minor_due = self._last_frame + MINOR_FRAME
        for widget, refresh, minor in self._views:
            if isValid(widget) and widget.isVisible() and not (minor and self._behind):
                self._refresh_one(refresh)

    def _refresh_one(self, refresh: Callable[[], object]) -> None:
        count, bound, stale = len(self._bindings), self._bound, self._stale
        if not _attempt(refresh):
            # What it left half built has asked for another round, in which it would fail again, for ever.
            del self._bindings[count:]
            self._bound, self._stale = bound, stale

    def _schedule(self, interval: float) -> None:
        wait = max(round((self._last_frame + interval - perf_counter()) * 1000), 0)
        if not self._timer.isActive() or wait < self._timer.remainingTime():
            self._timer.start(wait)


def _replaces_own_points(old: Dataset, new: Dataset) -> bool:
    """Typed or drawn ones, which no file holds."""
    own = len(old) > 1 and not (old.recipe or old.source or old.raster)
    return bool(own and len(new) and not new.is_split_like(old) and not new.includes(old.ids))


def _attempt(action: Callable[..., object], *arguments: object) -> bool:
    """Report a failure as an uncaught error, so that one view cannot hold up the others."""
    try:
        action(*arguments)
    except Exception:
        sys.excepthook(*sys.exc_info())
        return False
    return True


def _collect_garbage() -> None:
    """Automatic collection is off, since on the worker it could destroy Qt objects. This stands in for it."""
    counts, limits = gc.get_count(), gc.get_threshold()
    if counts[0] > limits[0]:
        gc.collect(0 if counts[1] <= limits[1] else 1 if counts[2] <= limits[2] else 2)
