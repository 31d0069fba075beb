"""Typing in the table of points: its keys, its editors and its share in the selection."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyleOptionViewItem,
    QWidget,
)

from playground.core import limits
from playground.core.keys import own_keys
from playground.core.numbers import counted
from playground.data.dataset import Array
from playground.files import cells
from playground.session.columns import with_empty_column, without_column
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.locale import has_decimal_comma
from playground.ui.style import font, icon
from playground.ui.tables.grid import RIGHT, Cells, Grid, Index
from playground.ui.tables.points_model import PointsModel
from playground.ui.widgets.basics import plain
from playground.ui.widgets.column_edits import change_columns
from playground.ui.widgets.inputs import Entry

Key, Standard = Qt.Key, QKeySequence.StandardKey
_ENTER = (Key.Key_Return, Key.Key_Enter)
_MOVES = (*_ENTER, Key.Key_Tab, Key.Key_Backtab, Key.Key_Up, Key.Key_Down)
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
# Measuring each of 2,000 columns would hold up the window.
_MEASURED = 24


class PointsGrid(Grid):
    def __init__(self, ctx: Context, paste_table: Callable[[], object]) -> None:
        self.ctx, self.rows, self._paste_table = ctx, PointsModel(ctx), paste_table
        self._selection = Memo()
        self._following = False
        super().__init__(ctx.theme, "Table of points", self.rows)
        self.setItemDelegate(_Typing(self))
        self.setIconSize(QSize(ctx.theme.px(12), ctx.theme.px(12)))
        # A sliver of a number beside the row's own would be read as part of that.
        self.setHorizontalScrollMode(Grid.ScrollMode.ScrollPerItem)
        trigger = Grid.EditTrigger
        self.setEditTriggers(trigger.AnyKeyPressed | trigger.DoubleClicked | trigger.EditKeyPressed)
        # Else headings run together, and a row's number into a column that is scrolled half away.
        edge = f"border-right: 1px solid {ctx.theme.edge}; padding: 3px"
        self.setStyleSheet(f"{self.styleSheet()} QHeaderView::section {{ {edge}; }}")
        header = self.horizontalHeader()
        # To learn whether a column is selected, a header would ask about each of a million rows.
        header.setSelectionModel(QItemSelectionModel(self.rows, self))
        header.sectionDoubleClicked.connect(self.rename)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_for_heading)
        self._renaming = 0
        self._name = Entry(
            ctx, "Column name", lambda name: self.rows.write("rename", cells.renamed, self._renaming, name)
        )
        self._name.setParent(self)
        self._name.hide()
        self._name.installEventFilter(self)
        self.menu = QMenu(self)
        self._place = self.currentIndex().row(), 0, 0
        self.rows.modelAboutToBeReset.connect(self._note_place)
        self.rows.modelReset.connect(self._size_columns)
        self.rows.modelReset.connect(self._return_to_place)
        self._size_columns()

    def follow(self) -> None:
        """Show the document and the canvas's selection as they are now."""
        rows, current = self.rows, self.currentIndex()
        waiting = not current.isValid() or current.row() == rows.rowCount() - 1
        self._following = True
        rows.follow()
        if (
            waiting
            and self.state() != Grid.State.EditingState
            and self.currentIndex().row() != rows.rowCount() - 1
        ):
            self.go_to_end()
        if self._selection.changed(self.ctx.pointer.selection):
            # Painted by the model, as Qt's own selection is slow with many scattered rows.
            rows.marked = rows.listing.point_rows[np.sort(self.ctx.selected())]
            self.clearSelection()
            if len(rows.marked):
                first = rows.index(int(rows.marked[0]), 0)
                self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
                self.scrollTo(first)
        rows.marked = rows.marked[rows.marked < len(rows.listing)]
        self._following = False
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def _note_place(self) -> None:
        # A name that is being typed was meant for the old columns.
        self._name.setModified(False)
        if self._name.hasFocus():
            self.setFocus()
        self._name.hide()
        self._place = self.currentIndex().row(), self.currentIndex().column(), self.rows.rowCount()

    def _return_to_place(self) -> None:
        """Other columns over the same rows leave the cursor where it was."""
        row, column, count = self._place
        if count == self.rows.rowCount():
            index = self.rows.index(row, min(column, self.rows.test_column - 1))
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)

    def go_to_end(self) -> None:
        end = self.rows.index(self.rows.rowCount() - 1, 0)
        self.selectionModel().setCurrentIndex(end, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.updateGeometries()
        self.scrollToBottom()

    def chosen(self) -> tuple[Array, range]:
        """The selected rows in order, and the columns that the selection spans."""
        selection = self.selectionModel().selection()
        parts = [selection.at(i) for i in range(selection.count())]
        if not parts:
            return self.rows.marked, range(self.rows.columnCount())
        rows = np.zeros(self.rows.rowCount(), bool)
        for part in parts:
            rows[part.top() : part.bottom() + 1] = True
        return np.flatnonzero(rows), range(min(p.left() for p in parts), max(p.right() for p in parts) + 1)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self.viewport().update()
        if not self._following:
            self.rows.marked = self.rows.marked[:0]
            self.ctx.point(selection=self.rows.listing.points_among(self.chosen()[0]))
            self._selection.changed(self.ctx.pointer.selection)

    def copy(self) -> None:
        """The selection or, with none, every row."""
        listing, (rows, columns) = self.rows.listing, self.chosen()
        if not len(rows := rows[rows < len(listing)]):
            rows, columns = np.arange(len(listing)), range(self.rows.columnCount())
        if len(columns) > 1 and not listing.test[rows].any():
            columns = range(columns.start, min(columns.stop, self.rows.test_column))
        if len(rows):
            QGuiApplication.clipboard().setText(cells.copied(listing, rows, columns, has_decimal_comma()))
            self.ctx.say(f"Copied {counted(len(rows), 'row')}.")

    def cut(self) -> None:
        if len(self.chosen()[0]):
            self.copy()
            self.empty()

    def paste(self) -> None:
        (rows, columns), current = self.chosen(), self.currentIndex()
        corner = (int(rows[0]), columns.start) if len(rows) else (current.row(), current.column())
        text = QGuiApplication.clipboard().text()
        if len(rows) > 1 and len(columns) == 1 and text.strip() and not re.search("[\t\n]", text.strip()):
            self.rows.type(rows, columns.start, text)
            return
        self.rows.paste(max(corner[0], 0), max(corner[1], 0), text)
        if self.ctx.message_is_error and self.rows.rowCount() == 1:
            # What does not fit an empty table is a table of its own, with more columns or a question.
            self.ctx.say("")
            self._paste_table()

    def delete(self) -> None:
        if len(rows := self.chosen()[0]):
            column = max(self.currentIndex().column(), 0)
            self.clearSelection()
            self.rows.delete(rows)
            after = self.rows.index(min(int(rows[0]), self.rows.rowCount() - 1), column)
            self.selectionModel().setCurrentIndex(after, QItemSelectionModel.SelectionFlag.NoUpdate)

    def empty(self) -> None:
        """As in a spreadsheet, but whole rows go."""
        selection, last = self.selectionModel().selection(), self.rows.test_column
        parts = [selection.at(i) for i in range(selection.count())]
        if all(part.left() == 0 and part.right() >= last - 1 for part in parts):
            return self.delete()
        spans = [(range(p.top(), p.bottom() + 1), range(p.left(), p.right() + 1)) for p in parts]
        self.rows.write("emptying of cells", cells.emptied, spans)

    def add_column(self) -> None:
        if self.rows.write("column", with_empty_column):
            self.setFocus()
            self._go_to(0, self.rows.test_column - 1)
            # Its heading has a place only once the panel has grown.
            self.ctx.frame()
            QTimer.singleShot(0, self, partial(self.rename, self.rows.test_column - 1))

    def rename(self, column: int) -> None:
        if 0 <= column < self.rows.test_column:
            header, self._renaming = self.horizontalHeader(), column
            # The first click of the two has selected the column, and with it every point.
            self.clearSelection()
            self.scrollTo(self.rows.index(max(self.rowAt(0), 0), column))
            left = header.x() + header.sectionViewportPosition(column)
            self._name.setGeometry(left, header.y(), header.sectionSize(column), header.height())
            self._name.put(cells.names(self.rows.points)[column])
            self._name.selectAll()
            self._name.show()
            self._name.raise_()
            self._name.setFocus()

    def move_on(self, key: int, row: int, column: int, was_new: bool) -> None:
        """Tab runs along the rows. Enter goes down a column of points, but on to the gaps in new rows."""
        rows, width = self.rows, self.rows.test_column
        if key in (Key.Key_Tab, Key.Key_Backtab):
            by = 1 if key == Key.Key_Tab else -1
            place = row * width + min(column + by, width)
            while rows.formula(place % width):
                place += by
            row, column = divmod(max(place, 0), width)
        elif key in _ENTER and was_new and column in rows.needed:
            row += rows.gap(row) is None
            column = column if (gap := rows.gap(row)) is None else gap
        else:
            row += -1 if key == Key.Key_Up else 1
            column *= key not in _ENTER or row < rows.rowCount() - 1
        self._go_to(min(max(row, 0), rows.rowCount() - 1), column)

    def go_to_gap(self) -> None:
        """The next after the current row, or else the first."""
        if len(gaps := np.flatnonzero(self.rows.listing.aside)):
            row = int(gaps[gaps.searchsorted(self.currentIndex().row(), "right") % len(gaps)])
            self.setFocus()
            self._go_to(
                row, next((j for j in range(self.rows.test_column) if self.rows.is_wanting(row, j)), 0)
            )

    def _go_to(self, row: int, column: int) -> None:
        index = self.rows.index(row, column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.updateGeometries()
        self.scrollTo(index.siblingAtRow(min(row + 1, self.rows.rowCount() - 1)))
        self.scrollTo(index)

    def offer_levels(self, menu: QMenu, column: int, choose: Callable[[str], object]) -> None:
        for k, name in enumerate(cells.levels(self.rows.points, column)[: limits.LEVELS]):
            action = menu.addAction(plain(name), partial(choose, name))
            if column == cells.class_column(self.rows.points):
                action.setIcon(self.rows.icons[k])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        rows, menu, chosen = self.rows, self.menu, self.chosen()[0]
        menu.clear()
        menu.addAction("&Copy", self.copy)
        menu.addAction("&Paste", self.paste)
        self._offer_for_column(self.currentIndex().column())
        if len(chosen):
            menu.addAction("&Delete rows", self.delete)
            for text, test in (("Make &test points", 1), ("Make trai&ning points", 0)):
                menu.addAction(text, partial(rows.fill, "test points", chosen, rows.test_column, test))
        if len(chosen) and (at := cells.class_column(rows.points)) is not None:
            menu.addSeparator()
            self.offer_levels(menu, at, partial(rows.fill, "class", chosen, at))
        menu.popup(event.globalPos())

    def _offer_for_heading(self, at: QPoint) -> None:
        self.menu.clear()
        self._offer_for_column(self.horizontalHeader().logicalIndexAt(at))
        self.menu.popup(self.horizontalHeader().mapToGlobal(at))

    def _offer_for_column(self, column: int) -> None:
        self.menu.addAction("&Rename column", partial(self.rename, column))
        self.menu.addAction("&Add a column", self.add_column)
        if (name := self.rows.name(column)) in self.rows.points.other_names:
            remove = partial(change_columns, self.ctx, "remove column", without_column, name)
            self.menu.addAction("Re&move column", remove)

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        commands = {
            Standard.Copy: self.copy,
            Standard.Cut: self.cut,
            Standard.Paste: self.paste,
            Standard.SelectAll: self.selectAll,
        }
        if event.key() in (Key.Key_Delete, Key.Key_Backspace) and not event.modifiers() & _COMMAND:
            return self.empty
        return next((command for keys, command in commands.items() if event.matches(keys)), None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            typing = event.text() and event.text().isprintable() and not event.modifiers() & _COMMAND
            if typing or self._command(event):
                event.accept()
                return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The header's editor goes when it loses the focus."""
        if not isinstance(watched, Entry):
            return super().eventFilter(watched, event)
        if isinstance(event, QKeyEvent) and event.key() in (*_ENTER, Key.Key_Escape):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                watched.setModified(watched.isModified() and event.key() in _ENTER)
                self.setFocus()
            return True
        if event.type() == QEvent.Type.FocusOut:
            watched.hide()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if self.state() == Grid.State.EditingState:
            return
        if command := self._command(event):
            command()
        elif event.key() in _MOVES[:4]:
            self.move_on(event.key(), current.row(), current.column(), self.rows.is_new(current.row()))
        else:
            super().keyPressEvent(event)

    def _size_columns(self) -> None:
        """Each is as wide as its first cells. A few narrow ones share what room there is."""
        header, px, last = self.horizontalHeader(), self.ctx.theme.px, self.rows.test_column
        widths = [self._width(column) if column < _MEASURED else px(80) for column in range(last)]
        digits = len(str(len(self.rows.listing)))
        self.wanted_width = sum(widths) + px(32 + 8 * digits + 44)
        header.setMinimumSectionSize(px(30))
        mode = QHeaderView.ResizeMode
        even = last * max(widths) <= px(216)
        header.setSectionResizeMode(mode.Stretch if even else mode.Interactive)
        for column, width in enumerate(widths):
            header.resizeSection(column, width)
        if not even and sum(widths) <= px(216):
            header.setSectionResizeMode(last - 1, mode.Stretch)
        header.setSectionResizeMode(last, mode.Fixed)
        header.resizeSection(last, px(32))
        self.ctx.rebind()

    def _width(self, column: int) -> int:
        rows, px, measure = self.rows, self.ctx.theme.px, QFontMetrics(font(self.ctx.theme)).horizontalAdvance
        texts = (rows.index(row, column).data() or "" for row in range(min(rows.rowCount(), 30)))
        marker = px(20) * (column == cells.class_column(rows.points))
        name = min(measure(cells.names(rows.points)[column]), px(84))
        return min(max(px(52), name, marker + max(map(measure, texts))), px(150)) + px(14)


class _Typing(Cells):
    """An editor that stays open on a bad number, and offers the classes in a class cell."""

    def __init__(self, grid: PointsGrid) -> None:
        super().__init__(grid.ctx.theme, grid)
        self.grid = grid

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAccessibleName("Cell")
        editor.setStyleSheet("border-radius: 0; padding: 0;")
        if cells.levels(self.grid.rows.points, index.column()):
            choose = editor.addAction(
                icon("down", self.theme.muted), QLineEdit.ActionPosition.TrailingPosition
            )
            choose.setToolTip(own_keys("Choose a class (Alt+Down)."))
            choose.triggered.connect(lambda: self._offer(editor))
        else:
            editor.setAlignment(RIGHT)
        return editor

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if not isinstance(editor, QLineEdit) or not isinstance(event, QKeyEvent):
            return super().eventFilter(editor, event)
        if event.type() != QEvent.Type.KeyPress or event.key() not in _MOVES:
            return super().eventFilter(editor, event)
        if event.key() == Key.Key_Down and event.modifiers() & _COMMAND and editor.actions():
            self._offer(editor)
        else:
            self._finish(editor, editor.text(), event.key())
        return True

    def _offer(self, editor: QLineEdit) -> None:
        menu = QMenu(editor)
        column = self.grid.currentIndex().column()
        self.grid.offer_levels(menu, column, lambda name: self._finish(editor, name, Key.Key_Return))
        menu.popup(editor.mapToGlobal(QPoint(0, editor.height())))

    def _finish(self, editor: QLineEdit, text: str, key: int) -> None:
        grid = self.grid
        row, column = grid.currentIndex().row(), grid.currentIndex().column()
        was_new = grid.rows.is_new(row)
        if grid.rows.type(np.array([row]), column, text):
            self.closeEditor.emit(editor, QAbstractItemDelegate.EndEditHint.NoHint)
            grid.move_on(key, row, column, was_new)
        else:
            editor.selectAll()
