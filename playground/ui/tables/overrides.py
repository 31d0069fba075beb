"""The preview's say in how a file is written. Each choice shows what the reader found."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from playground.files.tables import CHOICES
from playground.files.tables.draft import Draft
from playground.ui.context import Context
from playground.ui.widgets.basics import label, tip
from playground.ui.widgets.inputs import Choice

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
    "encoding": ("Encoding", "Try another if accented letters look wrong."),
}


def _worded(field: str, value: object) -> str:
    if field == "header_row":
        return f"row {value}" if value else "none"
    return str(value) if field == "sheet" else _WORDS.get(str(value), str(value))


class Overrides(QWidget):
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
        values = {"sheet": self._sheets, "header_row": range(self._last_row + 1), "encoding": _ENCODINGS}
        hidden = {"separator", "encoding"} if self._sheets else {"sheet", "encoding" * self._pasted}
        for field, choice in self._choices.items():
            given = getattr(draft.options, field)
            found = getattr(draft.table.detected, field) if draft.table and given is None else None
            automatic = "Automatic" if found is None else f"Found: {_worded(field, found)}"
            options = [(value, _worded(field, value)) for value in CHOICES.get(field) or values[field]]
            choice.put([(None, automatic), *options], given)
            self._form.setRowVisible(choice, field not in hidden)
