"""The panel in which the open points are read and typed as a table."""

from collections.abc import Callable

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from playground.core.numbers import counted
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.tables.points_grid import PointsGrid
from playground.ui.widgets.basics import Readout, button, column, label, row, tip, tool


class PointsTable(QFrame):
    def __init__(self, ctx: Context, paste_table: Callable[[], object]) -> None:
        super().__init__()
        self.ctx = ctx
        self.setObjectName("side")
        self.setAccessibleName("Points panel")
        self.grid = grid = PointsGrid(ctx, paste_table)
        self.count, self.note = Readout("note"), label(role="note", wrap=True)
        close = tool(ctx, "close", "Close the table", "Close the table (Ctrl+T).", self._close, 14)
        add = button(
            ctx, "Add a column", "An empty one, for measurements or groups.", grid.add_column, role="quiet"
        )
        self._delete = button(ctx, "Delete rows", "", grid.delete, role="quiet")
        self._next_gap = button(ctx, "Next gap", "Go to the next cell to fill.", grid.go_to_gap, role="quiet")
        actions = (
            button(ctx, "Copy", "Copy the selected cells, or all (Ctrl+C).", grid.copy, role="quiet"),
            button(
                ctx, "Paste", "Paste cells, starting at the current one (Ctrl+V).", grid.paste, role="quiet"
            ),
            self._delete,
            button(ctx, "Clear", "Remove every row, to type new ones.", self._clear, role="quiet"),
        )
        column(
            row(label("Points", "heading"), (self.count, 1), add, close, gap=8, margins=(5, 0, 0, 0)),
            (grid, 1),
            row((self.note, 1), self._next_gap, margins=(5, 0, 0, 0)),
            row(*actions, gap=0),
            on=self,
            gap=4,
            margins=(6,),
        )
        self._shown = Memo()
        self._refresh()
        ctx.watch(self, self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(self.grid.wanted_width, super().sizeHint().height())

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.grid.setFocus()
            # Only once it is laid out does the table know where its end is.
            QTimer.singleShot(0, self, self._arrive)

    def _arrive(self) -> None:
        self._refresh()
        if not len(self.ctx.selected()):
            self.grid.go_to_end()

    def _close(self) -> None:
        self.window().setFocus()
        self.ctx.point(table_open=False)

    def _clear(self) -> None:
        self.grid.setFocus()
        self.grid.rows.clear()

    def _refresh(self) -> None:
        ctx, rows, data = self.ctx, self.grid.rows, self.ctx.document.data
        struck = ctx.document.sheet.regression.struck, ctx.document.lab
        if not self._shown.changed(data, ctx.pointer.selection, *struck):
            return
        self.grid.follow()
        selected = len(ctx.selected())
        self.count.put(f"{selected:,} of {len(data):,} selected" if selected else f"{len(data):,}")
        gaps = len(rows.listing) - len(data)
        hint = "Type in the last row. Tab moves on."
        self.note.setText(f"{counted(gaps, 'row')} with a gap, not plotted." if gaps else hint)
        self._next_gap.setVisible(bool(gaps))
        deletable = bool(len(self.grid.chosen()[0]))
        self._delete.setEnabled(deletable)
        tip(self._delete, "Remove the selected rows." if deletable else "Select some rows first.")
