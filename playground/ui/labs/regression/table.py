"""A read-only table whose cells are written only when they come into view."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from playground.scene.theme import Theme
from playground.ui.widgets.symbols import draw_symbol, symbol_width

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _pasted(cell: str) -> str:
    """A spreadsheet takes a plain minus for a number's sign, and must take no name for a formula."""
    # Slow to load, and most launches never need it.
    from playground.files.spreadsheets import LIKE_A_FORMULA

    cell = " ".join(cell.replace("−", "-").split())
    return "'" * bool(re.match(LIKE_A_FORMULA, cell) and not re.fullmatch(r"[-\d.e]+", cell)) + cell


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.titles: Sequence[str] = ()
        self.count = 0
        self.row: Callable[[int], Sequence[str]] = lambda _: ()

    def rowCount(self, parent: Index = _TOP) -> int:
        return self.count

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.row(index.row())[index.column()]
        return _RIGHT if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.titles[section] if wanted else None


class Symbols(QStyledItemDelegate):
    """For a column of a formula's parameters."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = QRectF(option.rect).adjusted(3, 0, -4, 0)
        if symbol_width(option.font, index.data()) > box.width():
            return super().paint(painter, option, index)
        super().paint(painter, option, _TOP)
        painter.save()
        painter.setPen(option.palette.text().color())
        draw_symbol(painter, option.font, index.data(), box)
        painter.restore()


class Table(QTableView):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.cells = _Cells(self)
        self._widths: list[int] = []
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setMinimumSize(1, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme.px(21))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(_RIGHT)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setHighlightSections(False)

    def put(self, titles: Sequence[str], count: int, row: Callable[[int], Sequence[str]]) -> None:
        """The scroll position stays while only the values change."""
        cells = self.cells
        cells.row = row
        if (titles, count) != (cells.titles, cells.count):
            cells.beginResetModel()
            cells.titles, cells.count = titles, count
            cells.endResetModel()
        self.viewport().update()

    def make_room(self, rows: Sequence[Sequence[str]], most_first: int, most: int) -> None:
        """Each column as wide as its texts. Beyond `most` pixels in all, the table scrolls sideways."""
        measure, header = self.fontMetrics().horizontalAdvance, self.horizontalHeader()
        widths = [max(map(measure, texts)) + 14 for texts in zip(*rows, strict=True)]
        widths[0] = min(widths[0], most_first)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(1)
        self._widths = widths
        self.setMinimumWidth(min(sum(widths) + 10, most))
        self._share_width()

    def _share_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width + (place and spare // (len(self._widths) - 1)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            return super().keyPressEvent(event)
        chosen = self.selectionModel().selection()
        spans = [chosen.at(k) for k in range(chosen.count())]
        rows = sorted(k for span in spans for k in range(span.top(), span.bottom() + 1))
        lines = [self.cells.titles, *map(self.cells.row, rows or range(self.cells.count))]
        QGuiApplication.clipboard().setText("".join("\t".join(map(_pasted, line)) + "\n" for line in lines))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()
