"""The open points as a Qt model. Below them come any unfinished rows, and then one empty row."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from playground.core.errors import InputError
from playground.core.numbers import as_measured, counted
from playground.data.dataset import Array, Dataset
from playground.files import cells
from playground.files.cells import Block
from playground.files.tables.options import quoted
from playground.session import edits
from playground.ui.canvas.palette import class_icon
from playground.ui.context import Context
from playground.ui.locale import has_decimal_comma
from playground.ui.style import colour
from playground.ui.tables.grid import LEFT, RIGHT, ROOT, TICK, Index, Role, heading
from playground.ui.tables.unfinished import Unfinished
from playground.ui.widgets.basics import tooltip

_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable


class PointsModel(QAbstractTableModel):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx, self.theme = ctx, ctx.theme
        self.points = ctx.document.data
        # The rows that are selected on the canvas, in order.
        self.marked: Array = np.empty(0, np.intp)
        self.icons = [class_icon(ctx.theme, label) for label in range(len(ctx.theme.classes))]
        self._kept = Unfinished.of(ctx)
        self._kept.follow()
        self._columns: dict[int, Array] = {}
        self.needed = cells.needed(self.points)
        self._earlier: list[Array] = []
        self._count = len(self.points) + len(self.unfinished) + 1

    @property
    def test_column(self) -> int:
        return len(cells.names(self.points))

    @property
    def unfinished(self) -> Array:
        return self._kept.below(self.points).cells

    def follow(self) -> None:
        """Catch up with the document. No cell is reported as changed, which would reset an open editor."""
        self._kept.follow()
        data = self.ctx.document.data
        reshaped = _shape(data) != _shape(self.points)
        if data is not self.points:
            self._earlier.clear()
            self._columns.clear()
            self.needed = cells.needed(data)
        if reshaped:
            self.beginResetModel()
        self.points = data
        if data.classes:
            # Undo may have taken a class away.
            labels = self.unfinished[:, cells.class_column(data)]
            labels[labels >= len(data.classes)] = np.nan
        old, new = self._count, len(data) + len(self.unfinished) + 1
        if reshaped:
            self._count = new
            self.endResetModel()
        elif new > old:
            self.beginInsertRows(ROOT, old, new - 1)
            self._count = new
            self.endInsertRows()
        elif new < old:
            self.beginRemoveRows(ROOT, new, old - 1)
            self._count = new
            self.endRemoveRows()

    def values(self, rows: Array) -> Array:
        """For rows in order, without the empty one."""
        rows, count = rows[rows < self._count - 1], len(self.points)
        below = self.unfinished[rows[rows >= count] - count]
        return np.concatenate([cells.values(self.points, rows[rows < count]), below])

    def value(self, row: int, column: int) -> float:
        data = self.points
        if row >= len(data):
            below = self.unfinished
            return float(below[row - len(data), column]) if row - len(data) < len(below) else np.nan
        if column == self.test_column:
            return float(data.test[row])
        if column not in self._columns:
            self._columns[column] = data.values(cells.names(data)[column])
        return float(self._columns[column][row])

    def write(self, step: str, row: int, column: int, make: Callable[[Dataset], Block]) -> Block | None:
        """Write a block as one undo step. If it is refused, the status line says why."""
        self.follow()
        try:
            block = make(self.points)
            document, unfinished = cells.written(self.ctx.document, self.unfinished, row, column, block)
        except InputError as error:
            self.ctx.say(str(error), error=True)
            return None
        added = [quoted(name) for name in document.data.classes if name not in self.points.classes]
        fewer = document.data.inputs < self.points.inputs
        if self.ctx.edit(step, lambda _: document) and fewer:
            news = "A label is no longer in use, and has left the model. The network starts again."
            self.ctx.say(f"{news} {self.ctx.message}".strip())
        if added:
            self.ctx.say(f"New class: {', '.join(added)}. If that is a slip, undo it.")
        self._keep(unfinished)
        return block

    def type(self, row: int, column: int, text: str) -> bool:
        below = row - len(self.points)
        if text.strip():
            typed = partial(cells.typed, column=column, text=text, comma=has_decimal_comma())
            return self.write("typing", row, column, typed) is not None
        if below < 0 and (name := cells.names(self.points)[column]) in self.points.other_names:
            return self.ctx.edit("typing", edits.with_cell, name, row, np.nan)
        if below < 0:
            self.ctx.say("A point needs every cell. To remove it, press Esc and then Delete.", error=True)
        elif below < len(self.unfinished):
            unfinished = self.unfinished.copy()
            unfinished[below, column] = np.nan
            self._keep(unfinished)
        return below >= 0

    def paste(self, row: int, column: int, text: str) -> None:
        pasted = partial(cells.pasted, column=column, text=text, comma=has_decimal_comma())
        if block := self.write("paste", row, column, pasted):
            height, width = block.values.shape
            gaps = int(np.isnan(block.values).sum())
            skipped = f" Passed over {counted(gaps, 'cell')} with no value." if gaps else ""
            self.ctx.say(f"Pasted {counted(height, 'row')} of {counted(width, 'column')}.{skipped}")

    def fill(self, step: str, rows: Array, column: int, value: float, labels: tuple[str, ...] = ()) -> None:
        """One value into a column, for rows in order."""
        values = np.full((rows[-1] - rows[0] + 1, 1), np.nan)
        values[rows - rows[0]] = value
        self.write(step, int(rows[0]), column, lambda _: Block(values, {0: labels} if labels else {}))

    def delete(self, rows: Array) -> None:
        data, rows = self.points, rows[rows < self._count - 1]
        gone = np.zeros(self._count - 1, bool)
        gone[rows] = True
        if gone[: len(data)].any():
            self.ctx.set("data", data.rows(~gone[: len(data)]), "delete points")
        self._keep(self.unfinished[~gone[len(data) :]])

    def clear(self) -> None:
        if len(self.points):
            self.ctx.edit("clear", edits.cleared)
        self._keep(self.unfinished[:0])

    def undo(self) -> None:
        """Unfinished rows are no part of the document, so their latest steps are taken back here."""
        self.follow()
        if self._earlier:
            self._kept.below(self.points).cells = self._earlier.pop()
            self.ctx.say("")
        else:
            self.ctx.command(self.ctx.session.undo)
        self.follow()

    def _keep(self, unfinished: Array) -> None:
        unfinished = cells.trimmed(unfinished)
        if not np.array_equal(unfinished, self.unfinished, equal_nan=True):
            self._earlier = [*self._earlier[-19:], self.unfinished]
        self._kept.follow()
        below = self._kept.below(self.ctx.document.data)
        # Clearing takes a table's other columns too, and so changes the width.
        below.cells = unfinished if len(unfinished) else below.cells[:0]
        self.follow()
        self.ctx.wake()

    def formula(self, column: int) -> str:
        return self.points.table.formulas.get((*cells.names(self.points), "")[column], "")

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.test_column + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _PLAIN if index.column() == self.test_column else _EDITABLE

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        value, labelled = self.value(row, column), cells.levels(self.points, column)
        if role == Role.BackgroundRole:
            at = np.searchsorted(self.marked, row)
            if at < len(self.marked) and self.marked[at] == row:
                return QColor(self.theme.tint)
            if self.formula(column):
                return QColor(self.theme.well)
            wanting = value != value and len(self.points) <= row < self._count - 1 and column in self.needed
            return colour(self.theme.danger, 0.09) if wanting else None
        if column == self.test_column:
            if role == Role.AccessibleTextRole:
                return "test point" if value == 1 else "training point"
            return value == 1 if role == TICK else None
        if role == Role.TextAlignmentRole:
            return LEFT if labelled else RIGHT
        if value != value:
            return None
        if role == Role.DecorationRole and column == cells.class_column(self.points):
            return self.icons[int(value)]
        # Undo may have taken away the level of an unfinished row.
        text = "".join(labelled[int(value) :][:1]) if labelled else cells.exact(value)
        if role == Role.DisplayRole:
            # Three columns share the room of two. More than that scroll.
            return text if labelled else as_measured(value, 3 if self.test_column == 3 else 5)
        return text if role == Role.EditRole else tooltip(text) if role == Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != TICK:
            return self.type(index.row(), index.column(), value)
        self.fill("test point", np.array([index.row()]), self.test_column, value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role != Role.DisplayRole:
                return None
            return "+" if section == self._count - 1 else str(section + 1)
        if section >= self.test_column:
            return heading(role, "test", "Test points judge the fit without taking part in it.")
        name, labelled = cells.names(self.points)[section], cells.levels(self.points, section)
        whole = f"{name} = {formula}" if (formula := self.formula(section)) else name
        return heading(role, name, f"{whole}. Double-click to rename.", LEFT if labelled else RIGHT)


def _shape(data: Dataset) -> tuple[str, int]:
    return data.kind, len(cells.names(data))
