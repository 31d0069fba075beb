"""The project in the window: which file it is, whether it is saved, and going from one to another."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from playground.experiment.document import Document
from playground.experiment.edits import first_document
from playground.files import project
from playground.files.changes import substance
from playground.ui.context import Context
from playground.ui.files.autosave import Autosave, Unsaved
from playground.ui.files.dialogs import Dialogs
from playground.ui.files.jobs import Jobs

MOST_RECENT = 8


class Projects:
    def __init__(self, window: QWidget, ctx: Context, settings: QSettings | None, dialogs: Dialogs) -> None:
        """Without `settings` there is no autosave and no list of recent files."""
        self._window, self._ctx, self._settings, self._dialogs = window, ctx, settings, dialogs
        self.path: Path | None = None
        self.jobs = Jobs(window)
        self.autosave = Autosave(ctx, self.jobs, self._unsaved) if settings is not None else None
        self._saved: object = substance(ctx.session.own_work())
        self._opened = 0
        self._complain = partial(ctx.say, error=True)

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Untitled"

    @property
    def modified(self) -> bool:
        return substance(self._ctx.session.own_work()) != self._saved

    def follow(self) -> None:
        """Bring the title and the autosave into line with the work."""
        # Qt takes [*] in a title for a mark of its own, unless it is doubled.
        title = f"{self.name.replace('[*]', '[*][*]')}{'*' * self.modified} – Playground"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)
        if self.autosave:
            self.autosave.follow()

    def confirm(self, go_on: Callable[[], object]) -> None:
        """Go on once the work is saved, or its owner has let it go."""
        session = self._ctx.session
        session.poll()
        if not self.modified:
            go_on()
            return
        # Training on would make new changes behind the question.
        self._ctx.command(session.pause)
        self._dialogs.ask_about_changes(self.name, partial(self.save, partial(self.confirm, go_on)), go_on)

    def new(self) -> None:
        self.confirm(lambda: self._show(first_document(), None))

    def open(self, path: Path) -> None:
        """The file is read first, so that a bad one neither prompts nor touches the open work."""

        def opened(document: Document) -> None:
            self._show(document, path.absolute())
            self._note_recent(path.absolute())

        def read(document: Document) -> None:
            saved = self._saved
            self._ctx.say("")
            # Saving at the prompt may rewrite the very file that was read.
            self.confirm(lambda: opened(document) if self._saved is saved else self.open(path))

        self._ctx.say(f"Opening {path.name}…")
        self.jobs.start(partial(project.load, path), read, self._complain)

    def begin_with(self, path: Path) -> None:
        """The window was made with this project's document."""
        self.path = path.absolute()
        self._note_recent(self.path)
        self.follow()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._write(then, self.path)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        name = self.path.with_suffix("") if self.path else self.name
        kinds = {project.SUFFIX: "Playground project"}
        self._dialogs.ask_to_save("Save as", name, kinds, partial(self._write, then))

    def recent(self) -> list[Path]:
        if self._settings is None:
            return []
        # Another window may have added to the list.
        self._settings.sync()
        names = (self._settings.value(f"recent/{place}") for place in range(MOST_RECENT))
        return [Path(name) for name in names if isinstance(name, str) and name]

    def left_behind(self) -> list[tuple[float, Path]]:
        return self.autosave.drafts.left_behind() if self.autosave else []

    def restore_latest(self) -> None:
        if found := self.left_behind():
            self.restore(found[0][1])

    def mention_left_behind(self) -> None:
        if not self._ctx.message and self.left_behind():
            self._ctx.say("There is unsaved work from before, under File > Restore unsaved work.")

    def restore(self, path: Path) -> None:
        self.confirm(partial(self._restore, path))

    def shut_down(self, keep: bool) -> None:
        self._ctx.session.poll()
        if self.autosave:
            self.autosave.shut_down(keep)
        self.jobs.shut_down()

    def _restore(self, path: Path) -> None:
        autosave, let_go = self.autosave, substance(self._ctx.session.own_work())
        draft = autosave.drafts.claim(path) if autosave else None
        if autosave is None or draft is None:
            self._complain("Another window has restored that work.")
            return

        def restored(found: tuple[Document, Path | None]) -> None:
            if self.modified and substance(self._ctx.session.own_work()) != let_go:
                # New work was begun while the old was being read.
                autosave.drafts.release(draft)
                self.mention_left_behind()
                return
            self._show(*found)
            self._saved = None
            autosave.adopt(draft, found[0])
            self.follow()
            more = " There is more under File > Restore unsaved work." if self.left_behind() else ""
            self._ctx.say(f"Your unsaved work is restored. File > New starts afresh.{more}")

        self.jobs.start(draft.read, restored, self._complain)

    def _unsaved(self) -> Unsaved:
        return (self._ctx.session.own_work(), self.path) if self.modified else None

    def _show(self, document: Document, path: Path | None) -> None:
        ctx = self._ctx
        self._opened += 1
        ctx.command(ctx.session.open, document)
        ctx.point(selection=ctx.pointer.selection[:0], unit=None, label=0, maximised="")
        self.path, self._saved = path, substance(document)
        self.follow()

    def _write(self, then: Callable[[], object], path: Path) -> None:
        session, opened = self._ctx.session, self._opened
        session.poll()
        document = session.own_work()
        aside = " That is your own work; the lesson is not part of it." if session.aside else ""

        def written(_: None) -> None:
            self._note_recent(path)
            self._ctx.say(f"Saved {path.name}.{aside}")
            # Other work may have been opened while a large file was being written.
            if opened == self._opened:
                self.path, self._saved = path, substance(document)
                self.follow()
                then()

        def refused(reason: str) -> None:
            self._complain(reason)
            self._dialogs.warn("The work is not saved.", f"{reason} Choose another place with Save as.")

        self._ctx.say(f"Saving {path.name}…")
        self.jobs.start(partial(project.save, document, path), written, refused)

    def _note_recent(self, path: Path) -> None:
        if self._settings is not None:
            for place, each in enumerate(list(dict.fromkeys([path, *self.recent()]))[:MOST_RECENT]):
                self._settings.setValue(f"recent/{place}", str(each))
            self._settings.sync()
