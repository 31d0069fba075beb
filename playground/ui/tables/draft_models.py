"""A table being opened, as Qt's models: its first rows, and the role of each column."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from playground.files.tables import Column, ReadOptions, Roles
from playground.files.tables.draft import Draft, role_of, toggled
from playground.scene.theme import Theme
from playground.ui.style import colour
from playground.ui.tables.grid import LEFT, RIGHT, ROOT, TICK, Index, Role, heading
from playground.ui.widgets.basics import tooltip

_ROLES = {
    "Input": "What the model is given. One input makes a curve; two or more, a surface or a plane.",
    "Target": "A number for the model to predict.",
    "Class": "A label for the model to predict, such as a species.",
}
_KINDS = {"number": "numbers", "date": "dates or times", "text": "text", "empty": "no values"}


class _DraftModel(QAbstractTableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.draft = theme, Draft(ReadOptions())

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.draft.table.columns if self.draft.table else ()

    def put(self, draft: Draft) -> None:
        if draft.table is self.draft.table and self.rowCount() and self.columnCount():
            self.draft = draft
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        else:
            self.beginResetModel()
            self.draft = draft
            self.endResetModel()


class FirstRows(_DraftModel):
    """The cells as they are written. Chosen columns are tinted, and rows left out are red."""

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.draft.cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        draft, row, column = self.draft, index.row(), index.column()
        if role == Role.DisplayRole:
            return draft.cells[row][column][:200]
        if role == Role.TextAlignmentRole:
            return self.headerData(column, Qt.Orientation.Horizontal, role)
        used = role_of(draft.roles, column + 1)
        left_out = draft.selection is not None and not draft.selection.kept[row]
        if role == Role.ForegroundRole:
            return QColor(self.theme.danger if left_out else self.theme.ink if used else self.theme.muted)
        if role == Role.BackgroundRole and used:
            return colour(self.theme.danger if left_out else self.theme.accent, 0.08)
        return "This row is left out." if role == Role.ToolTipRole and left_out else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            table = self.draft.table
            return str(table.lines[section]) if table and role == Role.DisplayRole else None
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        return heading(role, column.name, column.name, LEFT if column.kind == "text" else RIGHT)


class ColumnRoles(_DraftModel):
    """A row for each of the table's columns, with a tick for each role."""

    def __init__(self, theme: Theme, choose: Callable[[Roles], object]) -> None:
        super().__init__(theme)
        self._choose = choose

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1 + len(_ROLES)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, name = self.columns[index.row()], ("", *_ROLES)[index.column()]
        if role == Role.ToolTipRole:
            return tooltip(f"{column.name} holds {_KINDS[column.kind]}.")
        if not name:
            return column.name if role == Role.DisplayRole else None
        ticked = role_of(self.draft.roles, index.row() + 1) == name
        if role == Role.AccessibleTextRole:
            return f"{column.name} is {'' if ticked else 'not '}{name.lower()}"
        return ticked if role == TICK else None

    def setData(self, index: Index, value: Any, role: int = TICK) -> bool:
        self._choose(toggled(self.draft.roles, index.row() + 1, list(_ROLES)[index.column() - 1]))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        name = ("Column", *_ROLES)[section]
        return heading(role, name, _ROLES.get(name, ""), Qt.AlignmentFlag.AlignCenter if section else LEFT)
