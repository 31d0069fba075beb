"""The data panel's choice among a table's columns."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QWidget

from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.data.dataset import Dataset
from playground.session import columns
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.tables.grid import ROOT, TICK, Grid, Index, Role
from playground.ui.widgets.basics import Readout, button, column, label, tooltip
from playground.ui.widgets.column_edits import change_columns
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import Choice, Entry, Options, Switch

_MOST_ROWS = 7


class _Candidates(QAbstractTableModel):
    """A tick and a name for each column that is not a target."""

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx, self.points = ctx, ctx.document.data
        self.names: list[str] = []

    def put(self, data: Dataset) -> None:
        self.points = data
        if (names := [name for name in data.names if name not in data.y_names]) != self.names:
            self.beginResetModel()
            self.names = names
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, points = self.names[index.row()], self.points
        if role == Role.ToolTipRole:
            return tooltip(_described(points, name))
        if not index.column():
            return name in points.input_columns if role == TICK else None
        if role == Role.ForegroundRole:
            return QColor(self.ctx.theme.ink if name in points.input_columns else self.ctx.theme.muted)
        return name if role == Role.DisplayRole else None


def _described(data: Dataset, name: str) -> str:
    own = data.column(name)
    if own.formula:
        return f"{name} = {own.formula}. Right-click to change or remove it."
    kind = f"a category with {counted(len(own.levels), 'value')}" if own.levels else "numbers"
    return f"{name}: {kind}. {own.doubt or own.note}"


class Inputs(Grid):
    """A click anywhere on a row, or Space, makes its column an input or not."""

    def __init__(self, ctx: Context, formula: Entry) -> None:
        self.ctx, self.rows, self._formula = ctx, _Candidates(ctx), formula
        super().__init__(ctx.theme, "Inputs", self.rows)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ctx.theme.px(21))
        header = self.horizontalHeader()
        header.hide()
        header.setMinimumSectionSize(1)
        header.setDefaultSectionSize(ctx.theme.px(20))
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.menu = QMenu(self)
        self.clicked.connect(self._toggle)
        self.doubleClicked.connect(self._toggle)

    def put(self, document: Document) -> None:
        before = self.rows.names
        self.rows.put(document.data)
        self.setFixedHeight(min(len(self.rows.names), _MOST_ROWS) * self.ctx.theme.px(21))
        if self.rows.names[:-1] == before:
            self.scrollToBottom()
        self.viewport().update()

    def _toggle(self, index: Index) -> None:
        change_columns(self.ctx, "inputs", columns.with_input_toggled, self.rows.names[index.row()])

    def event(self, event: Any) -> bool:
        if not isinstance(event, QKeyEvent) or event.key() != Qt.Key.Key_Space:
            return super().event(event)
        if event.type() == QKeyEvent.Type.KeyPress and self.currentIndex().isValid():
            self._toggle(self.currentIndex())
        event.accept()
        return True

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not (index := self.indexAt(event.pos())).isValid():
            return
        name, edit = self.rows.names[index.row()], partial(change_columns, self.ctx)
        self.menu.clear()
        self.menu.addAction("Make it the only &input", partial(edit, "inputs", columns.with_inputs, [name]))
        self.menu.addAction("Make it the &target", partial(edit, "target", columns.with_target, name))
        if formula := self.rows.points.table.formulas.get(name):
            self.menu.addAction("&Change its formula", partial(self._reword, f"{name} = {formula}"))
        self.menu.addAction("&Remove column", partial(edit, "remove column", columns.without_column, name))
        self.menu.popup(event.globalPos())

    def _reword(self, text: str) -> None:
        self._formula.setText(text)
        self._formula.setModified(True)
        self._formula.setFocus()


class _NewColumn(QWidget):
    """A formula's mistake shows right under it."""

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx, self.entry = ctx, Entry(ctx, "New column", self._enter)
        self.entry.setPlaceholderText("New column, such as T^2")
        self.entry.keeps_focus = True
        self.mistake = label("", "error", wrap=True)
        self.mistake.hide()
        self.entry.textEdited.connect(self.mistake.hide)
        self.entry.left.connect(self.mistake.hide)
        column(self.entry, self.mistake, on=self, gap=2)

    def _enter(self, text: str) -> None:
        if text and not change_columns(self.ctx, "column", columns.with_column, text):
            self.mistake.setText(self.ctx.message)
            self.mistake.show()
            raise InputError(self.ctx.message)


def _is_table(document: Document) -> bool:
    """Also one that was typed in or drawn."""
    return document.data.recipe is None and not document.data.raster and len(document.data) > 0


def has_choice(document: Document) -> bool:
    return _is_table(document) and len(document.data.names) > 2


def _can_be_classes(document: Document) -> bool:
    data = document.data
    if not data.is_table or len(data.y_names) > 1:
        return False
    stored = data.table.named.get(data.y_names[0]) or data.column(data.y_names[0])
    return not stored.levels and len(data) > 20 and data.column(stored.name).is_few


def _colours(document: Document) -> Options:
    data = document.data
    # An input's own values count too, since a project leaves them out of its table.
    named = {n: each for n, each in data.table.named.items() if n not in data.y_names and each.is_few}
    few = [n for n in named if n not in data.input_columns or data.column(n).is_few]
    own = [each.name for each in data.categories if each.name not in data.table.named]
    return [("", "None"), *((name, name) for name in few + own)]


def _uncertainties(document: Document) -> Options:
    numbers = set(columns.number_columns(document.data))
    return [("", "None"), *((name, name) for name in document.data.other_names if name in numbers)]


def fill(form: Form) -> None:
    ctx = form.ctx
    target = Choice("Target", partial(change_columns, ctx, "target", columns.with_target))

    def show_target(document: Document) -> None:
        names, chosen = document.data.names, document.data.y_names
        target.put([(name, name) for name in names], chosen[0] if len(chosen) == 1 else None, "several")

    hint = "The column to predict. Text gives classes."
    form.line(Control("target", "Target", hint, shown=_is_table), (target, 1), refresh=show_target)
    hint = "Take the target's few numbers as the names of classes."
    classes = Switch(ctx, "As classes", partial(change_columns, ctx, "as classes", columns.with_classes))
    form.add(
        Control("target", "As classes", hint, shown=_can_be_classes),
        classes,
        lambda document: classes.setChecked(bool(document.data.classes)),
    )
    count, counted_for = Readout("note"), Memo()
    hint = "Make every column of numbers an input or, if they all are, only the first."
    every = button(
        ctx, "Tick all", hint, partial(change_columns, ctx, "inputs", columns.with_every_number), role="quiet"
    )

    def show_count(document: Document) -> None:
        data = document.data
        if counted_for.changed(data.table, data.x_names):
            numbers = columns.measurements(data)
            count.put(f"{len(data.input_columns):,}")
            every.setVisible(len(data.names) > _MOST_ROWS + 1)
            every.setText("Only one" if set(numbers) <= set(data.input_columns) else "Tick all")

    form.line(Control("inputs", "Inputs", shown=has_choice), (count, 1), every, refresh=show_count)
    new = _NewColumn(ctx)
    inputs = Inputs(ctx, new.entry)
    form.add(Control("inputs", shown=has_choice), inputs, inputs.put)
    hint = "A calculated column, such as 1/S or net = counts - 40. It follows your edits."
    form.add(Control("column", hint=hint, shown=_is_table), new)
    form.choice(
        Control(
            "frame.colour",
            "Colour",
            "Colours the points by their group. Make it an input too, and each group gets its own line.",
            lambda d: d.sheet.frame.colour if d.sheet.frame.colour in d.data.names else "",
            shown=lambda d: _is_table(d) and not d.sheet.frame.is_map(d.data) and len(_colours(d)) > 1,
        ),
        _colours,
    )
    uncertainty = Choice(
        "Uncertainty column", partial(change_columns, ctx, "± target", Document.set, "regression.sigma")
    )
    form.line(
        Control(
            "regression.sigma",
            "± Target",
            "Uncertainty: the column with each target's standard deviation. Surer points count for more.",
            shown=lambda d: (
                _is_table(d) and d.lab == "regression" and not d.data.classes and len(_uncertainties(d)) > 1
            ),
        ),
        (uncertainty, 1),
        refresh=lambda d: uncertainty.put(_uncertainties(d), sigma := d.sheet.regression.sigma, sigma),
    )
