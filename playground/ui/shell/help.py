"""The sheet of shortcuts."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QMenu

from playground.ui.shell.menus import Menus
from playground.ui.widgets.basics import button, label

_ELSEWHERE = [
    ("Choose the class to draw", "1 … 0"),
    ("Pan, zoom (canvas)", "Arrows, + −"),
    ("Delete selected points", "Delete"),
    ("Choose a unit (diagram)", "Arrows"),
    ("Choose its weights", "[ ]"),
    ("Edit or switch off", "Enter"),
    ("Step-through: steps", "← → Home End"),
    ("Step-through: units", "↑ ↓"),
    ("Step-through: points", "< >"),
    ("Go between controls", "Tab"),
]


def _shortcuts(menu: QMenu) -> list[tuple[str, str]]:
    found = []
    for action in menu.actions():
        if not action.shortcut().isEmpty():
            text = action.text().replace("&", "").removesuffix("…")
            text = text.split()[0] if text.startswith(("Undo", "Redo")) else text
            found.append((text, action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)))
    for inner in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        found += _shortcuts(inner)
    return found


def show_shortcuts(menus: Menus) -> None:
    sheet = QDialog(menus.window)
    sheet.setWindowTitle("Keyboard shortcuts")
    sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    grid = QGridLayout(sheet)
    grid.setContentsMargins(22, 12, 22, 20)
    grid.setHorizontalSpacing(18)
    groups = {title: _shortcuts(menu) for title, menu in menus.menus.items()} | {"Elsewhere": _ELSEWHERE}
    lines = [0, 0, 0]
    for title, entries in groups.items():
        side = lines.index(min(lines))
        heading = label(title, "heading")
        grid.addWidget(heading, lines[side], 2 * side)
        for line, (text, keys) in enumerate(entries, lines[side] + 1):
            grid.addWidget(label(text), line, 2 * side)
            grid.addWidget(label(keys + "    ", "title"), line, 2 * side + 1)
        lines[side] += len(entries) + 2
    for line in range(max(lines)):
        grid.setRowMinimumHeight(line, menus.ctx.theme.px(21))
    grid.setVerticalSpacing(0)
    grid.addWidget(button(menus.ctx, "Close", "", sheet.accept), max(lines), 5)
    sheet.show()
