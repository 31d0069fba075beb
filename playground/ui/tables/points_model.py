"""The open table as a Qt model: its points and rows with a gap, and then one empty row."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from playground.core.errors import InputError
from playground.core.numbers import as_measured
from playground.data import origins
from playground.data.dataset import Array, Dataset
from playground.data.listing import Listing, without_rows
from playground.files import cells
from playground.files.pasting import pasted
from playground.files.tables.options import quoted
from playground.session import edits
from playground.session.document import Document
from playground.ui.canvas.palette import class_icon
from playground.ui.context import Context
from playground.ui.locale import has_decimal_comma
from playground.ui.style import colour
from playground.ui.tables.grid import LEFT, RIGHT, ROOT, STRUCK, TICK, Index, Role, heading
from playground.ui.widgets.basics import tooltip

_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable


class PointsModel(QAbstractTableModel):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx, self.theme = ctx, ctx.theme
        # The rows that are selected on the canvas, in order.
        self.marked: Array = np.empty(0, np.intp)
        self.icons = [class_icon(ctx.theme, label) for label in range(len(ctx.theme.classes))]
        self._take(Listing(ctx.document.data))

    @property
    def points(self) -> Dataset:
        return self.listing.data

    @property
    def test_column(self) -> int:
        return len(cells.names(self.points))

    def follow(self) -> None:
        """Catch up with the document. No cell is reported as changed, which would reset an open editor."""
        if (data := self.ctx.document.data) is self.points:
            return
        listing = Listing(data)
        old, new = len(self.listing) + 1, len(listing) + 1
        if _shape(data) != _shape(self.points):
            self.beginResetModel()
            self._take(listing)
            self.endResetModel()
        elif new > old:
            self.beginInsertRows(ROOT, old, new - 1)
            self._take(listing)
            self.endInsertRows()
        elif new < old:
            self.beginRemoveRows(ROOT, new, old - 1)
            self._take(listing)
            self.endRemoveRows()
        else:
            self._take(listing)

    def _take(self, listing: Listing) -> None:
        self.listing, self.needed = listing, cells.needed(listing.data)
        self._origins = origins.date_origins(listing.data, listing.data.names)

    def is_point(self, row: int) -> bool:
        return 0 <= row < len(self.listing) and not self.listing.aside[row]

    def is_new(self, row: int) -> bool:
        """Whether it lies below every point."""
        return not len(self.points) or bool(row > self.listing.point_rows[-1])

    def value(self, row: int, column: int) -> float:
        if row >= len(self.listing):
            return np.nan
        if column == self.test_column:
            return float(self.listing.test[row])
        return float(self.listing.column(cells.names(self.points)[column]).values[row])

    def gap(self, row: int) -> int | None:
        """The first column in which a row wants a value."""
        return next((column for column in self.needed if np.isnan(self.value(row, column))), None)

    def is_wanting(self, row: int, column: int) -> bool:
        """With nothing left to type, it is a formula that has no value."""
        if row >= len(self.listing) or self.is_point(row) or not np.isnan(self.value(row, column)):
            return False
        chosen = column < len(self.points.input_columns) + len(self.points.y_names)
        return column in self.needed or (chosen and self.gap(row) is None)

    def write(self, step: str, change: Callable[..., Document], *arguments: Any, news: str = "") -> bool:
        """One undo step. If it is refused, the status line says why."""
        old = self.ctx.document.data
        # A cell that was being typed when another table arrived is not meant for that one.
        if _shape(old) != _shape(self.points) or not self.ctx.edit(step, change, *arguments):
            return False
        self.follow()
        self.ctx.say(" ".join(filter(None, [news, _news(old, self.points), self.ctx.message])))
        return True

    def type(self, rows: Array, column: int, text: str) -> bool:
        return self.write("typing", cells.typed, rows, self.name(column), text, has_decimal_comma())

    def paste(self, row: int, column: int, text: str) -> None:
        try:
            document, news = pasted(self.ctx.document, row, column, text, has_decimal_comma())
        except InputError as error:
            return self.ctx.say(str(error), error=True)
        self.write("paste", lambda _: document, news=news)

    def fill(self, step: str, rows: Array, column: int, value: float | str) -> None:
        """One value into a column, for rows in order."""
        self.write(step, cells.filled, rows, self.name(column), value)

    def delete(self, rows: Array) -> None:
        self.follow()
        self.ctx.set("data", without_rows(self.points, rows[rows < len(self.listing)]), "delete points")
        self.follow()

    def clear(self) -> None:
        if len(self.listing):
            self.ctx.edit("clear", edits.cleared)
        self.follow()

    def name(self, column: int) -> str:
        """Empty for the test marks."""
        return (*cells.names(self.points), "")[column]

    def formula(self, column: int) -> str:
        return self.points.table.formulas.get(self.name(column), "")

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.listing) + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.test_column + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _PLAIN if index.column() == self.test_column else _EDITABLE

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        value = self.value(row, column)
        if role == Role.BackgroundRole:
            return self._background(row, column)
        if role == STRUCK:
            document = self.ctx.document
            struck = document.sheet.regression.struck if document.lab == "regression" else ()
            return self.is_point(row) and int(self.listing.ids[row]) in struck
        if column == self.test_column:
            if role == Role.AccessibleTextRole:
                return "test point" if value == 1 else "training point"
            return value == 1 if role == TICK else None
        name = cells.names(self.points)[column]
        labels = self.listing.column(name).levels
        if role == Role.TextAlignmentRole:
            return LEFT if labels else RIGHT
        if value != value:
            explained = role == Role.ToolTipRole and self.formula(column) and self.is_wanting(row, column)
            return tooltip(f"{self.formula(column)} has no value here.") if explained else None
        if role == Role.DecorationRole:
            is_class = column == cells.class_column(self.points) and value < len(self.points.classes)
            return self.icons[int(value)] if is_class else None
        since = self._origins.get(name, origins.ZERO)
        text = labels[int(value)] if labels else cells.exact(value, since)
        if role == Role.DisplayRole and not labels:
            # A date is shown to the minute.
            return text[:16] if origins.date_of(since, value) else as_measured(value, 5)
        if role == Role.ToolTipRole:
            return tooltip(text)
        return text if role in (Role.DisplayRole, Role.EditRole) else None

    def _background(self, row: int, column: int) -> QColor | None:
        at = np.searchsorted(self.marked, row)
        if at < len(self.marked) and self.marked[at] == row:
            return QColor(self.theme.tint)
        if self.is_wanting(row, column):
            return colour(self.theme.danger, 0.14)
        return QColor(self.theme.well) if self.formula(column) else None

    def _number(self, row: int) -> str:
        """Points are numbered as everywhere else, so a row with a gap has no number."""
        if self.is_point(row):
            return str(self.listing.point_rows.searchsorted(row) + 1)
        return "+" if row == len(self.listing) else "–"

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != TICK:
            return self.type(np.array([index.row()]), index.column(), value)
        self.fill("test point", np.array([index.row()]), self.test_column, float(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return self._number(section) if role == Role.DisplayRole else None
        if section >= self.test_column:
            return heading(role, "test", "Test points judge the fit without taking part in it.")
        name, labelled = cells.names(self.points)[section], cells.levels(self.points, section)
        whole = f"{name} = {formula}" if (formula := self.formula(section)) else name
        return heading(role, name, f"{whole}. Double-click to rename.", LEFT if labelled else RIGHT)


def _shape(data: Dataset) -> tuple[object, ...]:
    return data.kind, cells.names(data), data.source


def _news(old: Dataset, new: Dataset) -> str:
    """What a typed label has done to the model."""
    if added := [name for name in new.classes if name not in old.classes]:
        return f"New class: {', '.join(map(quoted, added))}. If that is a slip, undo it."
    before, after = ({name for each in data.categories for name in each.names} for data in (old, new))
    if after - before and len(old):
        return f"New group: {min(after - before)}. The network starts again. If that is a slip, undo it."
    if (before - after and len(old)) or len(new.classes) < len(old.classes):
        return "A label is no longer in use, and has left the model. The network starts again."
    return ""
