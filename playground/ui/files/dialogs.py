"""The dialogs for files. None of them blocks: each calls back with its answer."""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QPushButton, QToolButton, QWidget

from playground.core.keys import own_keys
from playground.ui.style import icon
from playground.ui.widgets.basics import set_role

Button = QMessageBox.StandardButton
# The text of each button, and what it does.
Answers = dict[Button, tuple[str, Callable[[], object]]]


def file_name(title: str) -> str:
    """A title may hold what a file's name cannot."""
    return re.sub(r'[\\/:*?"<>|]', "", title)


class Dialogs:
    def __init__(self, window: QWidget, settings: QSettings | None) -> None:
        self._window, self._settings = window, settings
        self._folder = str(settings.value("folder", "")) if settings else ""

    def ask_to_open(self, kinds: list[str], chosen: Callable[[Path], object]) -> None:
        dialog = self._file_dialog("Open", kinds, chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        _show(dialog)

    def ask_for_folder(self, title: str, chosen: Callable[[Path], object]) -> None:
        dialog = self._file_dialog(title, [], chosen)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        _show(dialog)

    def ask_to_save(
        self,
        title: str,
        name: str | Path,
        kinds: Mapping[str, str],
        chosen: Callable[[Path], object],
        adding: bool = False,
    ) -> None:
        """`kinds` describes each suffix, the default first. When `adding`, no file gets replaced."""
        suffixes = {f"{words} (*{suffix})": suffix for suffix, words in kinds.items()}

        def named(path: Path) -> None:
            if path.suffix.lower() in kinds:
                chosen(path)
                return
            # Qt takes the ".1" of "Lecture 3.1" for a suffix, so it adds none and checks the wrong name.
            path = Path(f"{path}{suffixes.get(dialog.selectedNameFilter(), next(iter(kinds)))}")
            if os.path.lexists(path) and not adding:
                replace: Answers = {Button.Yes: ("&Replace", partial(chosen, path))}
                self.ask(f"{path.name} exists already.", "Replace it?", replace)
            else:
                chosen(path)

        dialog = self._file_dialog(title, list(suffixes), named)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, adding)
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes.get(kind, "")))
        dialog.selectFile(f"{name}{next(iter(kinds))}")
        _show(dialog)

    def ask(self, heading: str, detail: str, answers: Answers) -> None:
        """Cancel is offered too, or OK if there are no answers. Enter never loses anything."""
        box = QMessageBox(self._window)
        box.setWindowTitle("Playground")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(heading)
        box.setInformativeText(own_keys(detail))
        for button, (text, _) in answers.items():
            box.addButton(button).setText(text)
        way_out = Button.Cancel if answers else Button.Ok
        box.addButton(way_out)
        default = Button.Save if Button.Save in answers else way_out
        box.setDefaultButton(default)
        set_role(box.button(default), "primary")
        box.finished.connect(lambda result: result in answers and answers[result][1]())
        _show(box)

    def _file_dialog(self, title: str, kinds: list[str], chosen: Callable[[Path], object]) -> QFileDialog:
        dialog = QFileDialog(self._window, title, self._folder)
        dialog.setNameFilters(kinds)
        # Where the system has no dialog of its own, Qt's has black arrows in any theme.
        ink = dialog.palette().windowText().color().name()
        for name, glyph in (("backButton", "left"), ("forwardButton", "right"), ("toParentButton", "up")):
            if button := dialog.findChild(QToolButton, name):
                button.setIcon(icon(glyph, ink))

        def accepted() -> None:
            path = Path(dialog.selectedFiles()[0])
            self._folder = str(path.parent)
            if self._settings is not None:
                self._settings.setValue("folder", self._folder)
            chosen(path)

        dialog.accepted.connect(accepted)
        return dialog


def _show(dialog: QDialog) -> None:
    # Fusion's coloured icons would clash with the theme.
    for button in dialog.findChildren(QPushButton):
        button.setIcon(QIcon())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
