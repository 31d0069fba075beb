"""Uses the window as a person would: through mouse and key events."""

from functools import partial
from math import inf
from time import monotonic

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QWidget

LEFT, NONE, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


class Driver:
    # After this many seconds, it acts on while the worker is still busy.
    patience = inf

    def __init__(self, window):
        self.window, self.ctx, self.session = window, window.ctx, window.ctx.session

    @property
    def document(self):
        return self.session.document

    @property
    def data(self):
        return self.document.data

    @property
    def lab(self):
        return self.window.page.labs.current

    @property
    def board(self):
        return self.lab.canvas.board

    @property
    def now(self):
        return self.session.run.progress.checkpoint

    @property
    def status(self):
        return self.window.page.status.value

    def until(self, condition, seconds=30):
        deadline = monotonic() + seconds
        while not condition():
            assert monotonic() < deadline, "waited in vain"
            QApplication.processEvents()
            self.session.worker.settle(0.002)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        """Wait until everything asked for is on screen or, during training, for a frame."""
        # A second round takes in what the first one's layout asked for; in training the next frame does.
        for _ in range(1 if self.session.run.playing else 2):
            QApplication.processEvents()
            self.until(partial(self._settled, self.ctx.frames, monotonic() + self.patience))

    def _settled(self, frames, deadline):
        return (
            self.ctx.resting
            or (self.session.run.playing and self.ctx.frames > frames)
            or monotonic() > deadline
        )

    def find(self, name, within=None):
        """The visible widget with this accessible name."""
        widgets = (within or self.window).findChildren(QWidget)
        found = [each for each in widgets if each.accessibleName() == name and each.isVisible()]
        assert found, f"nothing called {name!r} is on show"
        return found[-1]

    def send(self, widget, kind, at, button=NONE, held=NONE):
        widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        at = QPointF(at)
        QApplication.sendEvent(widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, held, PLAIN))

    def drag(self, widget, *places, button=LEFT):
        """Press at the first pixel, move through the others, and release."""
        self.send(widget, QEvent.Type.MouseButtonPress, places[0], button, button)
        for place in places[1:]:
            self.send(widget, QEvent.Type.MouseMove, place, held=button)
        self.send(widget, QEvent.Type.MouseButtonRelease, places[-1], button)
        self.settle()

    def click(self, widget, at=None):
        widget = self.find(widget) if isinstance(widget, str) else widget
        self.drag(widget, widget.rect().center() if at is None else at)

    def hover(self, widget, at):
        self.send(widget, QEvent.Type.MouseMove, at)
        self.settle()

    def wheel(self, widget, at, notches):
        widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        at, phase = QPointF(at), Qt.ScrollPhase.NoScrollPhase
        turn = QPoint(0, 120 * notches)
        QApplication.sendEvent(
            widget, QWheelEvent(at, widget.mapToGlobal(at), QPoint(), turn, NONE, PLAIN, phase, False)
        )
        self.settle()

    def draw(self, *places):
        """Drag on the canvas, through places in the data's units."""
        self.drag(self.board, *(self.board.pixel(*place) for place in places))

    def press(self, keys, widget=None):
        combination = QKeySequence(keys)[0]
        target = widget or QApplication.focusWidget() or self.window
        QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        self.settle()

    def type(self, entry, text):
        entry = self.find(entry) if isinstance(entry, str) else entry
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, text) if text else QTest.keyClick(entry, Qt.Key.Key_Delete)
        self.press("Return", entry)

    def choose(self, box, text):
        box = self.find(box) if isinstance(box, str) else box
        assert box.findText(text) >= 0, f"{text!r} is not offered"
        box.showPopup()
        view, index = box.view(), box.model().index(box.findText(text), 0)
        view.scrollTo(index)
        view.setCurrentIndex(index)
        QTest.keyClick(view, Qt.Key.Key_Return)
        box.hidePopup()
        self.window.activateWindow()
        self.settle()

    def pick(self, menu, text):
        """Click an entry of a menu."""
        action = next(each for each in menu.actions() if each.text() == text and each.isVisible())
        menu.popup(self.window.mapToGlobal(QPoint(50, 50)))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.window.activateWindow()
        self.settle()

    def train(self, epochs):
        """Play at full speed for at least this many more epochs, and pause."""
        goal = self.now.epoch + epochs
        self.press("End", self.find("Pace"))
        self.click("Play")
        self.until(lambda: self.now.epoch >= goal or not self.session.active)
        if self.session.run.playing:
            self.click("Pause")
        self.settle()
