"""Opening or pasting a table: read on a thread, shown in a preview, and taken as one edit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from playground.core.numbers import counted
from playground.files.tables import ReadOptions, Roles, Unreadable
from playground.files.tables.draft import Draft, Reading, tally, with_roles, without_options
from playground.labs.images.edits import with_table
from playground.session.labs import LABS
from playground.ui.context import Context
from playground.ui.jobs import Jobs
from playground.ui.tables.preview import Preview

# Work that ends sooner shows no progress bar.
_QUICK_MS = 150


class Importer(QObject):
    """`preview` is the dialog, or None when no table is being opened."""

    def __init__(self, ctx: Context, parent_window: QWidget) -> None:
        super().__init__(parent_window)
        self.ctx, self._window = ctx, parent_window
        self.preview: Preview | None = None
        self._jobs = Jobs(self)
        self._reading = Reading("")
        self._draft = Draft(ReadOptions())
        self._awaited: object = None
        self._rereading = False
        self._progress = QTimer(self, interval=_QUICK_MS)
        self._progress.timeout.connect(self._show_progress)

    @property
    def busy(self) -> bool:
        return self._jobs.busy

    def open(self, path: str | Path) -> None:
        self._begin(Path(path))

    def paste(self, text: str) -> None:
        self._begin(text)

    def shut_down(self) -> None:
        self._end()
        self._jobs.shut_down()

    def _begin(self, source: Path | str) -> None:
        self._end()
        name = source.name if isinstance(source, Path) else None
        self.preview = Preview(self.ctx, self._window, name, self._set_option, self._set_roles)
        self.preview.finished.connect(self._finished)
        self._read(source)

    def _set_option(self, field: str, value: Any) -> None:
        self._draft = replace(self._draft, options=replace(self._draft.options, **{field: value}))
        self._read(self._reading.source)

    def _set_roles(self, roles: Roles) -> None:
        assert self.preview is not None
        if not self._rereading:
            # The tick shows at once, so that a quick second one builds on it.
            self._draft = replace(self._draft, roles=roles)
            self.preview.roles.put(self._draft)
            self._start(partial(with_roles, self._draft, roles))

    def _read(self, source: Path | str) -> None:
        self._reading.cancelled = True
        classes = not LABS[self.ctx.document.lab].refusal("classes")
        self._reading, self._rereading = Reading(source, classes), True
        self._start(partial(self._reading.read, self._draft.options, self._draft))

    def _start(self, job: Callable[[], Draft]) -> None:
        assert self.preview is not None
        self.preview.use.setEnabled(False)
        self._awaited = job
        self._jobs.start(job, partial(self._show, job), partial(self._fail, job))
        self._progress.start()

    def _show_progress(self) -> None:
        assert self.preview is not None
        self.preview.wait(self._reading.share)
        self.preview.open()

    def _show(self, job: object, draft: Draft) -> None:
        if isinstance(draft.problem, Unreadable):
            self._fail(job, draft.complaint)
        elif job is self._awaited and self.preview is not None:
            self._progress.stop()
            self._draft, self._rereading = draft, False
            self.preview.put(draft)
            self.preview.open()

    def _fail(self, job: object, complaint: str) -> None:
        if job is self._awaited:
            self._end()
            self.ctx.say(complaint, error=True)

    def _finished(self, accepted: int) -> None:
        draft = self._draft
        self._end()
        if not draft.table:
            self.ctx.say(draft.complaint, error=True)
        elif accepted and (chosen := draft.selection):
            self.ctx.edit("open table", with_table, chosen.data)
            self.ctx.point(selection=self.ctx.selected()[:0])
            if (data := self.ctx.document.data).raster:
                news = f"{counted(len(data), 'picture')} opened. {self.ctx.message}"
            else:
                notes = without_options(" ".join(chosen.notes))
                news = " ".join(filter(None, [tally(chosen), self.ctx.message, notes]))
            self.ctx.say(f"{draft.table.title}: {news}".strip())

    def _end(self) -> None:
        """Let go of the table."""
        self._awaited = None
        self._progress.stop()
        self._reading.cancelled = True
        self._reading, self._draft = Reading(""), Draft(ReadOptions())
        if self.preview is not None:
            preview, self.preview = self.preview, None
            preview.finished.disconnect(self._finished)
            preview.hide()
            preview.deleteLater()
