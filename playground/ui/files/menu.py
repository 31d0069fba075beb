"""The File menu, and the other ways in for a file: dropping and pasting."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSettings
from PySide6.QtGui import QGuiApplication

from playground.core.numbers import counted
from playground.files import project
from playground.session import edits
from playground.ui.files.dialogs import Dialogs
from playground.ui.files.exporting import Exporting
from playground.ui.files.projects import Projects
from playground.ui.shell.menus import Menus
from playground.ui.widgets.basics import plain

if TYPE_CHECKING:
    from playground.ui.tables.importer import Importer

_TABLES = "*.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods"
KINDS = [
    f"Tables, projects and lessons (*{project.SUFFIX} {_TABLES} *.toml *.answers)",
    f"Projects (*{project.SUFFIX})",
    f"Tables ({_TABLES})",
    "All files (*)",
]


class Files:
    def __init__(
        self,
        menus: Menus,
        settings: QSettings | None,
        open_lesson: Callable[[Path], object],
        leave_lesson: Callable[[], object],
    ) -> None:
        self._window, self._ctx = window, ctx = menus.window, menus.ctx
        self._open_lesson, self._leave_lesson = open_lesson, leave_lesson
        self.dialogs = dialogs = Dialogs(window, settings)
        self.projects = projects = Projects(window, ctx, settings, dialogs)
        self.exporting = Exporting(window, ctx, dialogs, projects)
        self._importer: Importer | None = None
        add, menu = menus.add, menus.menus["File"]
        add(menu, "new", "&New", projects.new, "Ctrl+N")
        add(menu, "open", "&Open…", partial(dialogs.ask_to_open, KINDS, self.open), "Ctrl+O")
        ask = partial(dialogs.ask_for_folder, "Open a folder of pictures", self.open)
        add(menu, "folder", "Open a &folder of pictures…", ask)
        self.recent_menu = menu.addMenu("Open &recent")
        self.restore_menu = menu.addMenu("Restore &unsaved work")
        menu.addSeparator()
        add(menu, "save", "&Save", projects.save, "Ctrl+S")
        add(menu, "save as", "Save &as…", projects.save_as, "Ctrl+Shift+S")
        self.export_menu = menu.addMenu("&Export")
        menu.addSeparator()
        add(menu, "quit", "&Quit", window.close, "Ctrl+Q")
        menu.aboutToShow.connect(self._fill_menus)
        edit = menus.menus["Edit"]
        edit.insertAction(menus.actions["clear"], add(None, "paste", "&Paste table", self._paste, "Ctrl+V"))

    @property
    def importer(self) -> "Importer":
        if self._importer is None:
            from playground.ui.tables.importer import Importer

            self._importer = Importer(self._ctx, self._window)
        return self._importer

    def open(self, path: Path) -> None:
        if path.is_dir():
            self._open_folder(path)
        elif project.is_project(path):
            self.projects.open(path)
        elif path.suffix.lower() in (".toml", ".answers"):
            self._open_lesson(path)
        else:
            self._return_to_own_work()
            self.importer.open(path)

    def _open_folder(self, path: Path) -> None:
        # Imported here, as Pillow would slow every launch.
        from playground.data.images.reading import Found, read_folder

        def opened(found: Found) -> None:
            self._return_to_own_work()
            self._ctx.edit("open folder", edits.with_pictures, found.data)
            news = f"{counted(len(found.data), 'picture')} opened.", self._ctx.message, *found.notes
            self._ctx.say(" ".join(filter(None, news)))

        self._ctx.say(f"Reading the pictures in {path.name}…")
        self.projects.jobs.start(partial(read_folder, path), opened, partial(self._ctx.say, error=True))

    def take(self, offered: QMimeData) -> None:
        """Open what was dropped or pasted: a file, or the text of a table."""
        files = [Path(url.toLocalFile()) for url in offered.urls() if url.isLocalFile()]
        if len(files) > 1:
            self._ctx.say("Open one file at a time.", error=True)
        elif files:
            self.open(files[0])
        elif offered.text().strip():
            self._return_to_own_work()
            self.importer.paste(offered.text())
        else:
            self._ctx.say("There is no table to paste. Copy some cells in a spreadsheet first.", error=True)

    def shut_down(self, keep: bool) -> None:
        """With `keep`, unsaved work stays on disk for the next start."""
        self.projects.shut_down(keep)
        self.exporting.shut_down()
        if self._importer:
            self._importer.shut_down()

    def _return_to_own_work(self) -> None:
        """A table goes into the user's own work."""
        if self._ctx.session.aside is not None:
            self._leave_lesson()

    def _paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData() or QMimeData())

    def _fill_menus(self) -> None:
        self.exporting.fill(self.export_menu)
        recent, restore = self.recent_menu, self.restore_menu
        recent.clear()
        restore.clear()
        for path in self.projects.recent():
            recent.addAction(plain(f"{path.name}  ({path.parent})"), partial(self.open, path))
        recent.setEnabled(not recent.isEmpty())
        found = self.projects.left_behind()
        for written, path, step in found:
            when = datetime.fromtimestamp(written)
            words = f"From {when.day} {when:%B, %H:%M:%S}  {plain(step)}".strip()
            restore.addAction(words, partial(self.projects.restore, path))
        restore.addSeparator()
        restore.addAction(
            "Discard all…", partial(self.projects.discard_left_behind, [at for _, at, _ in found])
        )
        restore.menuAction().setVisible(bool(found))
