"""Text that is still being typed."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from playground.ui.context import Context


def finish_typing(window: QWidget, ctx: Context) -> bool:
    """Enter it, as a shortcut or a menu leaves the focus where it is. False if it is refused."""
    field = window.focusWidget()
    if not (isinstance(field, QLineEdit) and field.isModified() and field.isVisible()):
        return True
    ctx.say("")
    enter = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(field, enter)
    if ctx.message_is_error:
        ctx.say(f"First mend what you are typing, or press Esc. {ctx.message}", error=True)
    return not ctx.message_is_error
