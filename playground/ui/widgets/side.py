"""The card beside a lab's stage: its controls and, straight under them, its result."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QFrame, QWidget

from playground.ui.context import Context
from playground.ui.widgets.basics import column, scrolling
from playground.ui.widgets.form import Form


class _Controls(QWidget):
    def sizeHint(self) -> QSize:
        """With its notes wrapped as they really are."""
        hint = super().sizeHint()
        return QSize(hint.width(), self.heightForWidth(self.width())) if self.hasHeightForWidth() else hint


class Side(QFrame):
    """A part that has nothing to show takes no room, and with neither the card is gone."""

    def __init__(self, ctx: Context, form: Form, result: QWidget) -> None:
        super().__init__()
        self.setObjectName("side")
        self._form, self._result, self._wanted = form, result, False
        controls, self._rule = _Controls(), QWidget()
        column(form, None, on=controls)
        self._area = scrolling(controls)
        self._rule.setFixedHeight(1)
        self._rule.setStyleSheet(f"background: {ctx.theme.line}")
        column(self._area, self._rule, result, None, on=self, gap=0, margins=(1, 5, 1, 5))
        result.installEventFilter(self)
        ctx.bind(self._show_parts)

    def setVisible(self, visible: bool) -> None:
        self._wanted = visible
        self._show_parts()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._show_parts()
        return False

    def _show_parts(self) -> None:
        controls, result = self._form.filled, self._result.isVisibleTo(self)
        self._area.setVisible(controls)
        self._rule.setVisible(controls and result)
        super().setVisible(self._wanted and (controls or result))
