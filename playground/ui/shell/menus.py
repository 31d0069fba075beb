"""Menus and their shortcuts. The sheet of shortcuts is read from the same actions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QMainWindow, QMenu, QPlainTextEdit, QWidget

from playground.session import edits
from playground.session.document import Document
from playground.session.labs import LABS
from playground.session.pace import FULL_PACE, PACE_NAMES
from playground.session.variation import SETTINGS
from playground.ui.canvas.card import fit_to_data
from playground.ui.canvas.tools import TOOLS
from playground.ui.context import Context
from playground.ui.shell.about import show_about
from playground.ui.widgets.basics import button, label
from playground.ui.widgets.unsent import enter_typed
from playground.ui.widgets.vary import vary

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
    ("Choose a run (wall)", "Arrows, Enter"),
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


def is_for_text(event: QEvent, focus: QWidget | None) -> bool:
    """Whether a text field edits with this key. Qt's fields claim only some of theirs from the shortcuts."""
    if not isinstance(event, QKeyEvent) or not isinstance(focus, QLineEdit | QPlainTextEdit):
        return False
    if isinstance(focus, QLineEdit) and not focus.text():
        return False
    kinds = ("Delete", "Backspace", "MoveTo", "Select")
    keys = [key for key in QKeySequence.StandardKey if key.name.startswith(kinds)]
    # A short text has no pages, so those keys still turn a lesson's.
    paged = isinstance(focus, QPlainTextEdit) and focus.verticalScrollBar().maximum() > 0
    return any(event.matches(key) for key in keys if "Page" not in key.name or paged)


class Menus:
    def __init__(self, window: QMainWindow, ctx: Context) -> None:
        self.window, self.ctx = window, ctx
        self.actions: dict[str, QAction] = {}
        self.menus = {
            title: window.menuBar().addMenu(f"&{title}") for title in ("File", "Edit", "View", "Run", "Help")
        }
        self._edit_menu()
        self._view_menu()
        self._run_menu()
        self.add("Help", "shortcuts", "&Keyboard shortcuts", self._show_shortcuts, "Ctrl+/", "F1")
        self.add("Help", "about", "&About Playground", partial(show_about, window, ctx))

    def add(
        self, menu: str | QMenu | None, name: str, text: str, run: Callable[[], object], *keys: str
    ) -> QAction:
        self.actions[name] = action = QAction(text, self.window)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: self._run(run, menu))
        # On the window too, since a presentation hides the menu bar.
        self.window.addAction(action)
        if menu is not None:
            (self.menus[menu] if isinstance(menu, str) else menu).addAction(action)
        return action

    def _run(self, run: Callable[[], object], menu: str | QMenu | None) -> None:
        # Files are saved and closed only once a mistake in what is being typed has been mended.
        if menu not in ("File", self.menus["File"]):
            enter_typed(self.window)
        run()

    def trigger(self, name: str) -> None:
        self.actions[name].trigger()

    def refresh(self) -> None:
        session = self.ctx.session
        for name, steps in (("undo", session.done), ("redo", session.undone)):
            self.actions[name].setEnabled(bool(steps))
            self.actions[name].setText(f"&{name.title()} {steps[-1].label if steps else ''}".strip())
        if step := self.ctx.pad_step:
            self.actions["undo"].setEnabled(True)
            self.actions["undo"].setText(f"&Undo {step}")
        for name in ("table", "fit", "hide"):
            self.actions[name].setEnabled(not self.ctx.document.data.raster)
        for action in self.menus["Run"].actions():
            action.setEnabled(LABS[self.ctx.document.lab].trains)

    def _edit_menu(self) -> None:
        ctx, edit = self.ctx, self.menus["Edit"]
        self.add(edit, "undo", "&Undo", ctx.undo, "Ctrl+Z")
        self.add(edit, "redo", "&Redo", partial(ctx.command, ctx.session.redo), "Ctrl+Shift+Z", "Ctrl+Y")
        edit.addSeparator()
        self.add(edit, "clear", "C&lear points", partial(ctx.edit, "clear", edits.cleared))
        tools = edit.addMenu("&Tool")
        for name, tool in TOOLS.items():
            self.add(tools, name, tool.title, partial(ctx.point, tool=name), tool.key)
        tools.addSeparator()
        self.add(
            tools, "test", "Draw test points", lambda: ctx.point(draws_test=not ctx.pointer.draws_test), "T"
        )
        self.add(tools, "snap", "Snap to grid", lambda: ctx.point(snaps=not ctx.pointer.snaps), "G")
        for number in range(10):
            self.add(None, f"class {number}", "", partial(ctx.point, label=number), str((number + 1) % 10))

    def _view_menu(self) -> None:
        ctx, view = self.ctx, self.menus["View"]
        for number, (name, lab) in enumerate(LABS.items(), 1):
            self.add(view, name, f"{lab.title} lab", partial(ctx.set, "lab", name), f"Ctrl+{number}")
        view.addSeparator()
        self.add(view, "fit", "&Fit view to data", partial(fit_to_data, ctx), "F")
        self.add(view, "hide", "&Hide or reveal the fit", self._toggle_fit, "H")
        self.add(
            view,
            "table",
            "&Table of points",
            lambda: ctx.point(table_open=not ctx.pointer.table_open),
            "Ctrl+T",
        )
        view.addSeparator()

    def _run_menu(self) -> None:
        ctx = self.ctx
        self.add("Run", "play", "&Play or pause", self._toggle_play, "Space")
        self.add("Run", "step", "Step one &epoch", partial(ctx.command, ctx.session.step), "S")
        self.add("Run", "batch", "Step one &batch", partial(ctx.command, ctx.session.step, False), "Shift+S")
        self.add("Run", "reset", "&Reset", self._reset, "R")
        self.add("Run", "seed", "&New seed", partial(ctx.edit, "seed", edits.reseeded), "N")
        self.add("Run", "faster", "&Faster", partial(self._change_pace, 1), "Ctrl+Up")
        self.add("Run", "slower", "&Slower", partial(self._change_pace, -1), "Ctrl+Down")
        self.menus["Run"].addSeparator()
        self.vary = self.menus["Run"].addMenu("&Vary")
        self.vary.setToolTipsVisible(True)
        self.vary.aboutToShow.connect(self._refresh_vary)
        for name, setting in SETTINGS.items():
            self.vary.addAction(setting.title, partial(vary, ctx, name)).setCheckable(True)

    def _refresh_vary(self) -> None:
        sheet = self.ctx.document.sheet
        for action, (name, setting) in zip(self.vary.actions(), SETTINGS.items(), strict=True):
            varied = sheet.sweep is not None and name in sheet.sweep.settings
            reason = setting.barred(sheet) if self.ctx.offers("vary", True) else "Leave the lesson first."
            action.setChecked(varied)
            action.setEnabled(varied or not reason)
            action.setToolTip(
                "Stop varying this." if varied else reason or "Train with several values at once."
            )

    def _toggle_play(self) -> None:
        session = self.ctx.session
        self.ctx.command(session.pause if session.run.playing else session.play)

    def _reset(self) -> None:
        self.ctx.session.pause()
        self.ctx.edit("reset", Document.restarted)

    def _change_pace(self, change: int) -> None:
        pace = min(max(self.ctx.document.view.pace + change, 0), FULL_PACE)
        self.ctx.set("view.pace", pace)
        self.ctx.say(f"Pace: {PACE_NAMES[pace]}.")

    def _toggle_fit(self) -> None:
        shown = "fit" not in self.ctx.document.view.overlays
        self.ctx.edit("", edits.with_overlay, "fit", shown)
        if not shown:
            self.ctx.say("The fit is hidden. Press H to reveal it.")

    def _show_shortcuts(self) -> None:
        sheet = QDialog(self.window)
        sheet.setWindowTitle("Keyboard shortcuts")
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grid = QGridLayout(sheet)
        grid.setContentsMargins(22, 12, 22, 20)
        grid.setHorizontalSpacing(18)
        groups = {title: _shortcuts(menu) for title, menu in self.menus.items()} | {"Elsewhere": _ELSEWHERE}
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
            grid.setRowMinimumHeight(line, self.ctx.theme.px(21))
        grid.setVerticalSpacing(0)
        grid.addWidget(button(self.ctx, "Close", "", sheet.accept), max(lines), 5)
        sheet.show()
