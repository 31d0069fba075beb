"""What the tables on screen share: their look, headings and ticks."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from playground.scene.theme import Theme
from playground.ui.plot.painting import pen
from playground.ui.style import font, icon
from playground.ui.widgets.basics import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# A cell with True or False in this role is drawn as a tick.
TICK = Role.UserRole
# One with True in this role is crossed out.
STRUCK = Role.UserRole + 1


def heading(role: int, text: str, hint: str, align: Qt.AlignmentFlag | None = None) -> Any:
    """What a column's header answers for this role."""
    answers: dict[int, Any] = {
        Role.DisplayRole: text,
        Role.ToolTipRole: tooltip(hint),
        Role.TextAlignmentRole: align,
    }
    return answers.get(role)


class Grid(QTableView):
    def __init__(self, theme: Theme, name: str, model: QAbstractItemModel) -> None:
        super().__init__()
        model.setParent(self)
        self.setModel(model)
        self.setItemDelegate(Cells(theme, self))
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setStyleSheet("QAbstractScrollArea::corner { border: none; }")
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        rows = self.verticalHeader()
        rows.setHighlightSections(False)
        rows.setDefaultAlignment(RIGHT)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(theme.px(25))


class Cells(QStyledItemDelegate):
    """Draws digits of one width and ticks, which a click anywhere in the cell or Space changes."""

    def __init__(self, theme: Theme, parent: QTableView) -> None:
        super().__init__(parent)
        self.theme = theme

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        face = QFont(font(self.theme, steady=option.displayAlignment == RIGHT))
        face.setStrikeOut(bool(index.data(STRUCK)))
        option.font = face

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(self.theme.px(12), 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        ticked, theme = index.data(TICK), self.theme
        current = option.state & QStyle.StateFlag.State_HasFocus
        option.state &= ~(QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver)
        super().paint(painter, option, index)
        if current:
            painter.setPen(pen(theme.accent))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))
        if ticked is None:
            return
        box = QRect(0, 0, theme.px(15), theme.px(15))
        box.moveCenter(option.rect.center())
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(pen(theme.accent if ticked else theme.faint))
        painter.setBrush(QColor(theme.accent if ticked else theme.card))
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        if ticked:
            icon("check", theme.on_accent).paint(painter, box.adjusted(1, 1, -1, -1))
        painter.restore()

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        ticked = index.data(TICK)
        clicked = (
            isinstance(event, QMouseEvent)
            and event.type() == QEvent.Type.MouseButtonRelease
            and event.button() == Qt.MouseButton.LeftButton
        )
        pressed = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        return ticked is not None and (clicked or pressed) and model.setData(index, not ticked, TICK)
