"""The open table as a Qt model: its points and rows with a gap, and then one empty row."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from playground.core.errors import InputError
from playground.core.numbers import as_measured, counted
from playground.data import origins
from playground.data.dataset import Array, Dataset
from playground.data.listing import Listing, without_rows
from playground.files import cells
from playground.files.cells import Block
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

    def value(self, row: int, column: int) -> float:
        if row >= len(self.listing):
            return np.nan
        if column == self.test_column:
            return float(self.listing.test[row])
        return float(self.listing.column(cells.names(self.points)[column]).values[row])

    def gap(self, row: int) -> int | None:
        """The first column in which a row wants a value."""
        return next((column for column in self.needed if np.isnan(self.value(row, column))), None)

    def write(self, step: str, change: Callable[[Document], Document]) -> bool:
        """One undo step. If it is refused, the status line says why."""
        old = self.ctx.document.data
        if not self.ctx.edit(step, change):
            return False
        self.follow()
        self.ctx.say(f"{_news(old, self.points)} {self.ctx.message}".strip())
        return True

    def type(self, row: int, column: int, text: str) -> bool:
        def typed(document: Document) -> Document:
            block = cells.typed(document.data, column, text, has_decimal_comma())
            return cells.written(document, np.array([row]), block)

        return self.write("typing", typed)

    def paste(self, row: int, column: int, text: str) -> None:
        try:
            block = cells.pasted(self.ctx.document.data, column, text, has_decimal_comma())
        except InputError as error:
            return self.ctx.say(str(error), error=True)
        rows = row + np.arange(len(block[min(block)].values))
        if self.write("paste", partial(cells.written, rows=rows, block=block)):
            self.ctx.say(f"{_pasted(block)} {self.ctx.message}".strip())

    def fill(self, step: str, rows: Array, column: int, value: float | str) -> None:
        """One value into a column, for rows in order."""
        self.write(step, partial(cells.written, rows=rows, block=cells.repeated(column, value, len(rows))))

    def delete(self, rows: Array) -> None:
        self.follow()
        self.ctx.set("data", without_rows(self.points, rows[rows < len(self.listing)]), "delete points")
        self.follow()

    def clear(self) -> None:
        if len(self.listing):
            self.ctx.edit("clear", edits.cleared)
        self.follow()

    def formula(self, column: int) -> str:
        return self.points.table.formulas.get((*cells.names(self.points), "")[column], "")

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
            return self._background(row, column, value)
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
            return None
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

    def _background(self, row: int, column: int, value: float) -> QColor | None:
        at = np.searchsorted(self.marked, row)
        if at < len(self.marked) and self.marked[at] == row:
            return QColor(self.theme.tint)
        if value != value and row < len(self.listing) and not self.is_point(row):
            # With nothing left to type, it is a formula that has no value.
            chosen = column < len(self.points.input_columns) + len(self.points.y_names)
            if column in self.needed or (chosen and self.gap(row) is None):
                return colour(self.theme.danger, 0.14)
        return QColor(self.theme.well) if self.formula(column) else None

    def _number(self, row: int) -> str:
        """Points are numbered as everywhere else, so a row with a gap has no number."""
        if self.is_point(row):
            return str(self.listing.point_rows.searchsorted(row) + 1)
        return "+" if row == len(self.listing) else "–"

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != TICK:
            return self.type(index.row(), index.column(), value)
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
    return data.kind, len(cells.names(data)), data.source


def _news(old: Dataset, new: Dataset) -> str:
    """What a typed label has done to the model."""
    if added := [name for name in new.classes if name not in old.classes]:
        return f"New class: {', '.join(map(quoted, added))}. If that is a slip, undo it."
    before, after = ({name for each in data.categories for name in each.names} for data in (old, new))
    if after - before and len(old):
        return f"New group: {min(after - before)}. The network starts again. If that is a slip, undo it."
    if before - after and len(old):
        return "A label is no longer in use, and has left the model. The network starts again."
    return ""


def _pasted(block: Block) -> str:
    height = len(block[min(block)].values)
    gaps = sum(int(np.isnan(each.values).sum()) for each in block.values())
    empty = f", with {counted(gaps, 'empty cell')}" * bool(gaps)
    return f"Pasted {counted(height, 'row')} of {counted(len(block), 'column')}{empty}."
