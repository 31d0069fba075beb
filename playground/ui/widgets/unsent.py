"""Text that is still being typed: it is entered before anything else happens, unless Esc takes it back."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMainWindow, QWidget


class Line(QLineEdit):
    # Its owner then shows the value that is in use.
    escaped = Signal()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self.isModified():
            if event.type() == QEvent.Type.KeyPress:
                self.escaped.emit()
                self.clearFocus()
            event.accept()
            return True
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys, typed = QKeySequence.StandardKey, self.isUndoAvailable() or self.isRedoAvailable()
            # With no typing to undo or redo, those keys are the document's.
            if not typed and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)


def enter_typed(window: QWidget) -> None:
    """A field enters its text when it is left."""
    if isinstance(field := window.focusWidget(), QLineEdit) and field.isModified():
        field.clearFocus()


class LeaveOnClick(QObject):
    """Buttons take no focus, so that Space stays Play. A click on one must still leave a field."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            field, at = self._window.focusWidget(), event.globalPosition().toPoint()
            if isinstance(field, QAbstractButton):
                # Its ring is for the keyboard, and beside a chosen tab would look like a second choice.
                field.clearFocus()
            elif isinstance(field, QLineEdit) and not QApplication.activePopupWidget():
                # A menu's actions see to it themselves, since Save would rather have a mistake mended.
                own = field, self._window.menuBar()
                if not any(each.isVisible() and each.rect().contains(each.mapFromGlobal(at)) for each in own):
                    field.clearFocus()
        return False
