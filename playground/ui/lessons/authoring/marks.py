"""The sheet on which students' saved work is marked: a row for each file, and a column for each step."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QFrame, QWidget

from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.files.atomic import write_atomically
from playground.files.replacing import require_room_for_export
from playground.files.spreadsheets import DECIMAL_COMMA, csv_file
from playground.lessons import answers
from playground.lessons.authoring.saving import SUFFIX
from playground.lessons.library import Lesson, find, shipped
from playground.lessons.marking import Marker, Marks
from playground.scene.theme import Theme
from playground.ui.context import Context
from playground.ui.files.dialogs import Dialogs, file_name
from playground.ui.files.menu import Files
from playground.ui.locale import has_decimal_comma
from playground.ui.tables.grid import LEFT, ROOT, Grid, Index, Role, heading
from playground.ui.widgets.basics import Readout, button, column, label, row, set_role, tip, tooltip
from playground.ui.widgets.inputs import Choice

Source = Callable[[], Lesson]


class Pile(NamedTuple):
    """What is being marked. It is kept while the lecturer looks at one student's work."""

    lesson: str
    sources: Mapping[str, Source]
    paths: tuple[Path, ...] = ()


class _Rows(QAbstractTableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self.folder = theme, ""
        self.marker: Marker | None = None
        self.rows: list[Marks] = []

    def begin(self, marker: Marker | None, paths: list[Path]) -> None:
        self.beginResetModel()
        self.marker, self.rows = marker, []
        # Students' files often have one name, in a folder each.
        shared = set.intersection(*(set(path.parents) for path in paths)) if paths else set()
        self.folder = max(map(str, shared), key=len, default="")
        self.endResetModel()

    def add(self, marks: Marks) -> None:
        self.beginInsertRows(ROOT, len(self.rows), len(self.rows))
        self.rows.append(marks)
        self.endInsertRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2 + len(self.marker.lesson.step) if self.marker else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self.marker is None or orientation != Qt.Orientation.Horizontal:
            return None
        titles = [
            "File",
            "Done",
            *(f"{k}. {step.title}" for k, step in enumerate(self.marker.lesson.step, 1)),
        ]
        return heading(role, titles[section], titles[section], LEFT)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        marks, theme, place = self.rows[index.row()], self._theme, index.column()
        tasks = sum(step.has_task for step in self.marker.lesson.step) if self.marker else 0
        name = marks.file.removeprefix(self.folder + os.sep).removesuffix(answers.SUFFIX)
        text = (name, marks.problem or f"{marks.done} of {tasks}", *marks.cells)[place]
        ink = theme.danger if marks.problem and place else theme.ink
        if place > 1:
            neutral = not text or text.startswith(("not", "shown", "to read"))
            ink = theme.success if text.startswith("done") else theme.muted if neutral else theme.danger
        answered: dict[int, Any] = {
            Role.DisplayRole: text or "–",
            Role.ToolTipRole: tooltip(text if place else marks.file),
            Role.ForegroundRole: QColor(ink),
        }
        return answered.get(role)


class MarkSheet(QDialog):
    def __init__(
        self,
        window: QWidget,
        ctx: Context,
        files: Files,
        pile: Pile,
        look: Callable[[Pile, Path, int | None], object],
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Mark saved work")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.resize(window.size() * 0.82)
        self._jobs, self._dialogs = files.exporting.jobs, Dialogs(self, getattr(window, "settings", None))
        self._sources: dict[str, Source] = dict(pile.sources)
        for name, each in shipped().items():
            self._sources.setdefault(each.title, partial(find, name))
        self._chosen, self._paths, self._look = pile.lesson, [*pile.paths], look
        # Answers that come for an earlier round are dropped.
        self._round: object = None
        self._lesson = Choice("Lesson to mark", self._choose)
        self._lesson.setMinimumWidth(ctx.theme.px(240))
        self.rows = _Rows(ctx.theme)
        self.table = Grid(ctx.theme, "Marks", self.rows)
        self.table.verticalHeader().hide()
        self.table.setWordWrap(True)
        self.table.horizontalHeader().setMinimumSectionSize(ctx.theme.px(64))
        self._widest = ctx.theme.px(280)
        self.status, self._empty, card = Readout("muted"), label("", "muted", wrap=True), QFrame()
        self.status.setAccessibleName("Marking status")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        card.setObjectName("card")
        column(self.table, self._empty, on=card, margins=(6,))
        ask = partial(self._dialogs.ask_to_open, [f"Lessons (*{SUFFIX})"], self._choose_file)
        own = button(ctx, "Lesson file…", "Your own copy of the lesson: its goals decide.", ask, "open")
        some = button(
            ctx, "Add files…", "What students saved with Ctrl+S in the lesson.", self._ask_for_files, "plus"
        )
        ask = partial(
            self._dialogs.ask_for_folder, "Folder of students' work", lambda path: self._add([path])
        )
        folder = button(ctx, "Add a folder…", "All the saved work in it, and in its folders.", ask, "plus")
        self._export = button(ctx, "Export CSV…", "", self._ask_to_export, role="primary")
        column(
            row(
                label("Lesson", "title"),
                self._lesson,
                own,
                None,
                label("Students' work", "title"),
                some,
                folder,
            ),
            (card, 1),
            row((self.status, 1), self._export, button(ctx, "Close", "", self.close)),
            on=self,
            gap=10,
            margins=(14,),
        )
        self.table.doubleClicked.connect(self._look_at)
        self.finished.connect(self._stop)
        self._begin()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)  # type: ignore[arg-type]
        self._add([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _look_at(self, index: Index) -> None:
        """The sheet gives way to the student's own screen."""
        marks = self.rows.rows[index.row()]
        step = dict(enumerate(marks.places, 2)).get(index.column())
        self._look(Pile(self._chosen, self._sources, (*self._paths,)), Path(marks.file), step)
        self.close()

    def _ask_for_files(self) -> None:
        dialog = QFileDialog(self, "Students' work", "", f"Work on a lesson (*{answers.SUFFIX})")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: self._add([*map(Path, dialog.selectedFiles())]))
        dialog.open()

    def _choose(self, title: str) -> None:
        self._chosen = title
        self._begin()

    def _choose_file(self, path: Path) -> None:
        self._sources[path.name] = partial(find, path)
        self._choose(path.name)

    def _add(self, paths: list[Path]) -> None:
        self._paths += paths
        self._begin()

    def _stop(self) -> None:
        self._round = None

    def _say(self, text: str, error: bool = False) -> None:
        self.status.put(text)
        tip(self.status, text)
        set_role(self.status, "error" if error else "muted")

    def _start(self, job: Callable[[], Any], done: Callable[[Any], object]) -> None:
        def unless_stale(now: object, deliver: Callable[[Any], object]) -> Callable[[Any], object]:
            return lambda result: self._round is now and deliver(result)

        refused = partial(self._say, error=True)
        self._jobs.start(job, unless_stale(self._round, done), unless_stale(self._round, refused))

    def _begin(self) -> None:
        self._round, source, chosen = object(), self._sources.get(self._chosen), [*self._paths]
        self._lesson.put([(title, title) for title in self._sources], self._chosen, "Choose the lesson")
        self.rows.begin(None, [])
        self._show_progress(0)
        lesson = "" if source else "Choose the lesson that you set. "
        work = f"Add the {answers.SUFFIX} files that students handed in, or drop them here."
        self._empty.setText(lesson + work * (not chosen))

        def prepare() -> tuple[Marker, list[Path]]:
            paths = [*dict.fromkeys(found for path in chosen for found in answers.files_in(path))]
            if source is None or not paths:
                raise InputError(f"There are no {answers.SUFFIX} files in {chosen[-1].name}.")
            return Marker(source()), paths

        if source and chosen:
            self._say("Opening the lesson…")
            self._start(prepare, lambda found: self._mark_all(*found))

    def _mark_all(self, marker: Marker, paths: list[Path]) -> None:
        def go_on(marks: Marks | None = None) -> None:
            place = len(self.rows.rows)
            if marks:
                self.rows.add(marks)
                if marks.problem:
                    self.table.setSpan(place, 1, 1, self.rows.columnCount() - 1)
                place += 1
            self._show_progress(len(paths))
            # One file at a time, so that rows appear as they are marked, and closing need not wait.
            if place < len(paths):
                self._start(partial(marker.marks, paths[place]), go_on)

        self.rows.begin(marker, paths)
        self.table.clearSpans()
        go_on()

    def _show_progress(self, total: int) -> None:
        rows = self.rows.rows
        finished, problems = 0 < total == len(rows), sum(bool(each.problem) for each in rows)
        self.table.setVisible(total > 0)
        self._empty.setVisible(not total)
        self._export.setEnabled(finished)
        tip(
            self._export,
            "Save this table for a spreadsheet." if finished else "There are no marks to export yet.",
        )
        if finished or len(rows) == 1:
            self._fit_columns()
        if finished:
            self._say(
                f"{counted(total - problems, 'file')} marked"
                + f"; {problems} could not be" * bool(problems)
                + ". Double-click a mark to see that work, and return by Lessons > Mark saved work."
            )
        else:
            self._say(f"Marking file {len(rows) + 1} of {total}…" * bool(total))

    def _fit_columns(self) -> None:
        """Long answers wrap, and any room that is left is shared."""
        table = self.table
        table.resizeColumnsToContents()
        widths = [min(table.columnWidth(place), self._widest) for place in range(self.rows.columnCount())]
        spare = max(table.viewport().width() - sum(widths), 0) // len(widths)
        for place, width in enumerate(widths):
            table.setColumnWidth(place, width + spare)
        table.resizeRowsToContents()

    def _ask_to_export(self) -> None:
        if (marker := self.rows.marker) is None:
            return
        columns, comma = marker.columns(self.rows.rows), has_decimal_comma()

        def write(path: Path) -> Path:
            DECIMAL_COMMA.set(comma)
            require_room_for_export(path, ".csv")
            write_atomically(path, csv_file(columns))
            return path

        def chosen(path: Path) -> None:
            self._start(partial(write, path), lambda _: self._say(f"Exported {path}."))

        name = file_name(f"{marker.lesson.title} marks")
        self._dialogs.ask_to_save("Export the marks", name, {".csv": "CSV table"}, chosen)
