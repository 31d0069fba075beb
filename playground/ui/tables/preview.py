"""The dialog that shows how a table will be read, and asks where it could be read in two ways."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QFrame, QHeaderView, QProgressBar, QPushButton, QWidget

from playground.core.numbers import counted
from playground.files.tables import CHOICES, Ambiguous, ReadOptions, Roles
from playground.files.tables.draft import Draft, tally, with_all_inputs, without_options
from playground.files.tables.options import TIMES
from playground.scene.pictures import point_marks
from playground.scene.theme import CLASS_SHAPES
from playground.ui.context import Context
from playground.ui.plot.plot import POINTS, Plot
from playground.ui.style import font
from playground.ui.tables.draft_models import ColumnRoles, FirstRows
from playground.ui.tables.grid import Grid
from playground.ui.widgets.basics import Item, button, column, label, row, set_role, tip
from playground.ui.widgets.inputs import Choice
from playground.ui.widgets.legend import Legend, LegendEntry

_PLOTTED = 3000
# With more columns than this, ticking each is a chore.
_WIDE = 5
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac-roman": "Old Mac",
    "cp850": "DOS",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
_WORDS = _ENCODINGS | {"dmy": "day first", "mdy": "month first", "ymd": "year first", "ascii": "ASCII"}
_FIELDS = {
    "sheet": ("Sheet", "The sheet of the workbook to read."),
    "header_row": ("Header row", "The row of the file that names the columns."),
    "separator": ("Separator", "What stands between one cell and the next."),
    "decimal": ("Decimal mark", "Whether one and a half is written 1.5 or 1,5."),
    "date_order": ("Date order", "Whether 03/04/2020 is in April or in March."),
    "missing": ("Missing values", "Which cells mean that there is no value."),
    "transpose": ("Table runs", "Whether each quantity has a column, or a row."),
    "times": ("12:30 is", "A time of day, or a duration that starts with hours or with minutes."),
    "bare_numbers": ("Bare numbers", "How to read a number that lacks the unit or % of the other cells."),
    "part": ("Part", "Under which of the table's different headers to read."),
    "encoding": ("Encoding", "Try another if accented letters look wrong."),
}


def _worded(field: str, value: object) -> str:
    if field == "transpose":
        return "across" if value else "down"
    if isinstance(value, tuple):
        return ", ".join(filter(None, value)) or "only empty cells"
    if field == "times":
        return TIMES[str(value)]
    if field == "part":
        return str(value or "all")
    if field == "header_row":
        return f"row {value}" if value else "none"
    return str(value) if field == "sheet" else _WORDS.get(str(value), str(value))


class Overrides(QWidget):
    """A say in how the file is written. Each choice shows what the reader found."""

    def __init__(self, ctx: Context, pasted: bool, choose: Callable[[str, object], object]) -> None:
        super().__init__()
        self._pasted = pasted
        self._sheets: tuple[str, ...] = ()
        self._last_row = 30
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(ctx.theme.px(5))
        self._choices = {field: Choice(name, partial(choose, field)) for field, (name, _) in _FIELDS.items()}
        for field, (name, hint) in _FIELDS.items():
            tip(self._choices[field], hint)
            self._form.addRow(label(name, "muted"), self._choices[field])

    def put(self, draft: Draft) -> None:
        if draft.table:
            # Remembered, so that a choice which makes the table unreadable can be taken back.
            self._sheets = draft.table.sheets
            self._last_row = max(self._last_row, int(draft.table.lines[0]) + 10)
        values: dict[str, Iterable[object]] = {
            "sheet": self._sheets,
            "header_row": range(self._last_row + 1),
            "encoding": _ENCODINGS,
            "missing": dict.fromkeys([("",), draft.options.missing or ("",)]),
            "transpose": (False, True),
            "part": range(max(draft.options.part or 0, 9) + 1),
        }
        hidden = {"separator", "encoding"} if self._sheets else {"sheet", "encoding" * self._pasted}
        # These show only in a table that raises them.
        hidden |= {
            field for field in ("times", "bare_numbers", "part") if getattr(draft.options, field) is None
        }
        if draft.table and any(
            c.kind == "date" and re.fullmatch(r"\d+:[\d:]+", c.cell(0)) for c in draft.table.columns
        ):
            hidden.discard("times")
        for field, choice in self._choices.items():
            given = getattr(draft.options, field)
            found = getattr(draft.table.detected, field) if draft.table and given is None else None
            automatic = "Automatic" if found is None else f"Found: {_worded(field, found)}"
            options = [(value, _worded(field, value)) for value in CHOICES.get(field) or values[field]]
            choice.put([(None, automatic), *options], given)
            self._form.setRowVisible(choice, field not in hidden)


def _card(*items: Item) -> QFrame:
    card = QFrame()
    card.setObjectName("card")
    column(*items, on=card, margins=(10, 8, 10, 10))
    return card


class Preview(QDialog):
    def __init__(
        self,
        ctx: Context,
        parent: QWidget,
        name: str | None,
        set_option: Callable[[str, object], object],
        set_roles: Callable[[Roles], object],
    ) -> None:
        """`name` is the file's, or None for pasted text."""
        super().__init__(parent)
        self.ctx, self._set_option, theme = ctx, set_option, ctx.theme
        self.setWindowTitle(f"Open {name}" if name else "Paste a table")
        self.setAccessibleName("Table preview")
        self.setFont(font(theme, steady=False))
        self.roles, self.rows = ColumnRoles(theme, set_roles), FirstRows(theme)
        self.role_grid = self._role_grid()
        self.row_grid = Grid(theme, "First rows", self.rows)
        self.row_grid.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.row_grid.setTabKeyNavigation(False)
        self.row_grid.horizontalHeader().setResizeContentsPrecision(20)
        self.row_grid.horizontalHeader().setMinimumSectionSize(theme.px(64))
        self.row_grid.horizontalHeader().setMaximumSectionSize(theme.px(220))
        self.overrides = Overrides(ctx, name is None, set_option)
        self.plot, self.legend = Plot(ctx, "Scatter plot"), Legend(theme)
        self.extent = label(role="note")
        self.verdict, self.notes = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.answers = row()
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Progress")
        self.use = button(ctx, "Use these points", "", self.accept, role="primary")
        cancel = button(ctx, "Cancel", "Leave the open work as it is (Esc).", self.reject)

        self.tick_all = button(
            ctx,
            "Tick all",
            "Make every other column of numbers an input, or none.",
            lambda: set_roles(self._all()),
        )
        side = _card(
            row(label("Columns", "heading"), None, self.tick_all),
            (self.role_grid, 1),
            label("Format", "heading"),
            self.overrides,
        )
        side.setFixedWidth(theme.px(330))
        stage = column(
            (_card(row(label("Points", "heading"), (self.legend, 1)), (self.plot, 1)), 5),
            (_card(row(label("Table", "heading"), None, self.extent), (self.row_grid, 1)), 4),
            gap=8,
        )
        outcome = column(self.verdict, self.notes, self.progress, gap=3, margins=(4, 0, 12, 0))
        foot = row((outcome, 1), self.answers, cancel, self.use)
        foot.addStrut(theme.px(56))
        outcome.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        column((row(side, (stage, 1), gap=8), 1), foot, on=self, gap=8, margins=(10,))
        self.resize(QSize(theme.px(1040), theme.px(660)).boundedTo(parent.size() - QSize(40, 50)))
        self.put(Draft(ReadOptions()))
        self.role_grid.setFocus()

    def _role_grid(self) -> Grid:
        grid = Grid(self.ctx.theme, "Column roles", self.roles)
        grid.verticalHeader().hide()
        grid.setShowGrid(False)
        grid.setTabKeyNavigation(False)
        grid.setSelectionMode(Grid.SelectionMode.NoSelection)
        grid.horizontalHeader().setDefaultSectionSize(self.ctx.theme.px(54))
        grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        grid.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        return grid

    def _all(self) -> Roles:
        draft = self.roles.draft
        return with_all_inputs(draft.table, draft.roles) if draft.table else draft.roles

    def wait(self, share: float) -> None:
        """Show that the reader is at work, and how far it has got."""
        self._say("Reading…", "")
        self.progress.show()
        self.progress.setValue(max(round(share * 1000), self.progress.value()))

    def put(self, draft: Draft) -> None:
        table, selection = draft.table, draft.selection
        fresh = table is not self.rows.draft.table
        self.roles.put(draft)
        self.rows.put(draft)
        if fresh:
            self.role_grid.setCurrentIndex(self.roles.index(0, 1))
            self.row_grid.resizeColumnsToContents()
        self.overrides.put(draft)
        self.tick_all.setVisible(table is not None and len(table.columns) > _WIDE)
        self.tick_all.setText("Tick all" if self._all().x else "Clear inputs")
        part = f"The first {len(draft.cells)} of " if table and len(table) > len(draft.cells) else ""
        self.extent.setText(part + counted(len(table), "row") if table else "")
        self.progress.hide()
        self.progress.reset()
        self.use.setEnabled(selection is not None)
        tip(self.use, draft.complaint or "Put the points on the canvas (Enter).")
        if selection:
            self._say(tally(selection), without_options(" ".join(selection.notes)))
        elif isinstance(draft.problem, Ambiguous):
            self._say(draft.complaint, "Nothing in the table settles it. Which is meant?")
        else:
            self._say(draft.complaint, " ".join(table.notes) if table else "", error=True)
        self._offer(draft)
        self._draw(draft)

    def _say(self, verdict: str, notes: str, error: bool = False) -> None:
        self.verdict.setText(verdict)
        set_role(self.verdict, "error" if error else "title")
        self.notes.setText(notes)
        self.notes.setVisible(bool(notes))

    def _offer(self, draft: Draft) -> None:
        while (item := self.answers.takeAt(0)) and (old := item.widget()):
            # Else the focus would pass to Cancel, and Enter with it.
            self.role_grid.setFocus()
            old.hide()
            old.deleteLater()
        asking = isinstance(draft.problem, Ambiguous)
        self.use.setVisible(not asking)
        for meaning, field, value in draft.offers:
            choose, text = partial(self._set_option, field, value), meaning[0].upper() + meaning[1:]
            role = "primary" if asking else ""
            self.answers.addWidget(button(self.ctx, text, "Read the table so.", choose, role=role))

    def _draw(self, draft: Draft) -> None:
        theme, frame = self.ctx.theme, draft.frame
        data = draft.selection.data if draft.selection else None
        self.plot.frame(frame.x, frame.y)
        self.plot.name_axes(*(("", "") if data is None else frame.names(data)))
        self.plot.notice("No points yet." if data is None else "")
        marks = [] if data is None else point_marks(data.thinned(_PLOTTED), frame, theme)
        self.plot.draw("points", marks, POINTS)
        entries = []
        if data is not None:
            entries += [LegendEntry(f"a sample of {_PLOTTED:,}")] * (len(data) > _PLOTTED)
            groups = frame.groups(data)
            for k, name in enumerate(groups.levels if groups else data.classes):
                entries.append(LegendEntry(name, theme.classes[k], "solid", CLASS_SHAPES[k]))
            entries += [LegendEntry(f"coloured by {data.y_names[0]}")] * (
                frame.is_map(data) and not data.classes
            )
        self.legend.put(entries)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focused = self.focusWidget()
            (focused if isinstance(focused, QPushButton) else self.use).click()
        else:
            super().keyPressEvent(event)
