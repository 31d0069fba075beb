import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from playground.ui.files import autosave
from tests.ui.driver import Driver


class FileDriver(Driver):
    @property
    def files(self):
        return self.window.files

    @property
    def title(self):
        return self.window.windowTitle()

    def dialog(self, kind):
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)

    @property
    def question(self):
        box = self.dialog(QMessageBox)
        return box.text() if box else ""

    def save(self, path=None):
        self.press("Ctrl+S")
        self.name_file(path) if path else self.finish()

    def finish(self):
        """Wait for the disk."""
        self.until(lambda: not (self.files.projects.jobs.busy or self.files.exporting.jobs.busy))
        self.window.activateWindow()
        self.settle()

    def name_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.activateWindow()
        self.settle()
        entry = dialog.focusWidget()
        entry.selectAll()
        QTest.keyClicks(entry, str(path))
        entry.completer().popup().hide()
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.finish()

    def answer(self, button):
        box = self.dialog(QMessageBox)
        QTest.mouseClick(box.button(getattr(QMessageBox.StandardButton, button)), Qt.MouseButton.LeftButton)
        self.finish()

    def file_menu(self, *texts):
        """Go through the File menu's submenus, and click the last entry."""
        menu = self.window.menus.menus["File"]
        menu.popup(self.window.pos())
        menu.hide()
        for text in texts[:-1]:
            menu = next(each for each in menu.actions() if each.text() == text).menu()
        self.pick(menu, texts[-1])


@pytest.fixture
def start(launch, tmp_path, monkeypatch):
    """Opens windows that remember things, as the application's do."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    monkeypatch.setattr(autosave, "DELAY", 0.01)
    monkeypatch.setattr("playground.ui.files.drafts.data_folder", lambda: tmp_path / "data")

    def opened(document=None):
        settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
        return FileDriver(launch(document, settings=settings).window)

    return opened


@pytest.fixture
def ui(start):
    return start()
