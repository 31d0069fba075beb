"""The dialogs for files. None of them blocks: each calls back with its answer."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QPushButton, QWidget

from playground.ui.widgets.basics import set_role

Button = QMessageBox.StandardButton


class Dialogs:
    def __init__(self, window: QWidget, settings: QSettings | None) -> None:
        self._window, self._settings = window, settings
        self._folder = str(settings.value("folder", "")) if settings else ""

    def ask_to_open(self, kinds: list[str], chosen: Callable[[Path], object]) -> None:
        dialog = self._file_dialog("Open", kinds, chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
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
        dialog = self._file_dialog(title, list(suffixes), chosen)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, adding)
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes.get(kind, "")))
        dialog.selectFile(f"{name}{next(iter(kinds))}")
        _show(dialog)

    def ask_about_changes(self, name: str, save: Callable[[], object], discard: Callable[[], object]) -> None:
        box = self._box(f"Save the changes to {name}?", "If you discard them, they cannot be brought back.")
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        set_role(box.button(Button.Save), "primary")
        box.button(Button.Discard).setText("&Discard")

        def answered(result: int) -> None:
            if result == Button.Save:
                save()
            elif result == Button.Discard:
                discard()

        box.finished.connect(answered)
        _show(box)

    def warn(self, heading: str, reason: str) -> None:
        box = self._box(heading, reason)
        box.addButton(Button.Ok)
        _show(box)

    def _box(self, heading: str, detail: str) -> QMessageBox:
        box = QMessageBox(self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("Playground")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(heading)
        box.setInformativeText(detail)
        return box

    def _file_dialog(self, title: str, kinds: list[str], chosen: Callable[[Path], object]) -> QFileDialog:
        dialog = QFileDialog(self._window, title, self._folder)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setNameFilters(kinds)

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
    dialog.open()
