"""The project in the window: which file it is, whether it is saved, and going from one to another."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow

from playground.core.numbers import counted
from playground.data.images.sets import own_gone
from playground.files import project
from playground.files.replacing import ChangedOnDisk, ProjectFile
from playground.session.document import Document, pictures_in, substance, tables_gone
from playground.session.edits import first_document
from playground.ui.context import Context
from playground.ui.files.autosave import Autosave
from playground.ui.files.dialogs import Answers, Button, Dialogs, file_name
from playground.ui.files.workspaces import Workspace, Workspaces
from playground.ui.jobs import Jobs
from playground.ui.widgets.basics import Readout, tip

MOST_RECENT = 8
Then = Callable[[], object]
_FOR_GOOD = "If you discard them, they cannot be brought back."


class Projects:
    def __init__(
        self, window: QMainWindow, ctx: Context, settings: QSettings | None, dialogs: Dialogs
    ) -> None:
        """Without `settings` there is no autosave and no list of recent files."""
        self._window, self._ctx, self._settings, self._dialogs = window, ctx, settings, dialogs
        self.workspaces = Workspaces(ctx.session)
        self.jobs = Jobs(window)
        self.autosave = Autosave(self.jobs, self.workspaces, self._warn) if settings is not None else None
        # Each gives a question and its detail, if closing would lose something that no project holds.
        self.at_stake: list[Callable[[], tuple[str, str] | None]] = []
        self.warning: Readout | None = None
        self._complain = partial(ctx.say, error=True)

    @property
    def modified(self) -> bool:
        return self._modified(self.workspaces.unsaved())

    def _modified(self, unsaved: dict[Workspace, Document]) -> bool:
        return any(each.is_with(self.workspaces.shown) for each in unsaved)

    def follow(self) -> None:
        """Bring the title and the autosave into line with the work."""
        # Qt takes [*] in a title for a mark of its own, unless it is doubled.
        name, unsaved = self.workspaces.shown.name.replace("[*]", "[*][*]"), self.workspaces.unsaved()
        self._window.setWindowTitle(f"{name}{'*' * self._modified(unsaved)} – Playground")
        if self.autosave:
            self.autosave.follow(unsaved)

    def finish_typing(self) -> bool:
        """Enter text that is still being typed, as a menu leaves the focus there. False if it is refused."""
        field, ctx = self._window.focusWidget(), self._ctx
        if not (isinstance(field, QLineEdit) and field.isModified() and field.isVisible()):
            return True
        ctx.say("")
        enter = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(field, enter)
        if ctx.message_is_error:
            self._complain(f"First mend what you are typing, or press Esc. {ctx.message}")
        return not ctx.message_is_error

    def confirm(self, go_on: Then) -> None:
        """Go on once all that the window holds is saved, or its owner has let it go."""

        def ask(stakes: list[tuple[str, str]]) -> None:
            if stakes:
                self._dialogs.ask(*stakes[0], {Button.Discard: ("&Discard", partial(ask, stakes[1:]))})
            else:
                go_on()

        documents = list(self.workspaces.documents())
        self._confirm(lambda: ask([stake for each in self.at_stake if (stake := each())]), documents)

    def new(self) -> None:
        self._confirm(lambda: self._show(first_document(), None), [self.workspaces.own])

    def open(self, path: Path) -> None:
        """The file is read first, so that a bad one neither prompts nor touches the open work."""
        file = ProjectFile(path.absolute())

        def opened(document: Document) -> None:
            self._show(document, file)
            self.note_recent(file.path)

        def read(document: Document) -> None:
            own, saved = self.workspaces.own, self.workspaces.own.saved
            self._ctx.say("")
            # Saving at the prompt may rewrite the very file that was read.
            self._confirm(lambda: opened(document) if own.saved is saved else self.open(path), [own])

        self._ctx.say(f"Opening {path.name}…")
        self.jobs.start(file.load, read, self._complain)

    def begin_with(self, path: Path) -> None:
        """The window was made with this project's document."""
        self.workspaces.shown.file = file = ProjectFile(path.absolute())
        self.jobs.start(file.note_contents, lambda _: None, self._complain)
        self.note_recent(file.path)
        self.follow()

    def save(self) -> None:
        if self.finish_typing():
            self._save(self.workspaces.shown, lambda: None)

    def save_as(self) -> None:
        if self.finish_typing():
            self._save_as(self.workspaces.shown, lambda: None)

    def recent(self) -> list[Path]:
        if self._settings is None:
            return []
        # Another window may have added to the list.
        self._settings.sync()
        names = (self._settings.value(f"recent/{place}") for place in range(MOST_RECENT))
        return [Path(name) for name in names if isinstance(name, str) and name]

    def left_behind(self) -> list[tuple[float, Path, str]]:
        return self.autosave.drafts.left_behind() if self.autosave else []

    def restore_latest(self) -> None:
        """Work from a lesson's step waits in the menu, as it makes little sense without its lesson."""
        if found := [path for _, path, step in self.left_behind() if not step]:
            self.restore(found[0])
        else:
            self.mention_left_behind()

    def mention_left_behind(self) -> None:
        if not self._ctx.message and self.left_behind():
            self._ctx.say("There is unsaved work from before, under File > Restore unsaved work.")

    def restore(self, path: Path) -> None:
        self._confirm(partial(self._restore, path), [self.workspaces.own])

    def discard_left_behind(self, paths: list[Path]) -> None:
        def discard() -> None:
            for path in paths:
                if self.autosave and (draft := self.autosave.drafts.claim(path)):
                    self.autosave.remove(draft)

        heading = f"Discard the unsaved changes of {counted(len(paths), 'piece')} of work?"
        self._dialogs.ask(heading, _FOR_GOOD, {Button.Discard: ("&Discard", discard)})

    def shut_down(self, keep: bool) -> None:
        if keep:
            self.finish_typing()
        self._ctx.session.poll()
        if self.autosave:
            self.autosave.shut_down(keep)
        self.jobs.shut_down()

    def _warn(self, sentence: str) -> None:
        """In a strip of its own, since the status line is cleared by every edit."""
        if sentence and self.warning is None:
            self.warning = Readout("error")
            self._window.statusBar().setSizeGripEnabled(False)
            self._window.statusBar().setContentsMargins(12, 0, 12, 4)
            self._window.statusBar().addWidget(self.warning, 1)
        if self.warning and sentence != self.warning.value:
            self.warning.put(sentence)
            tip(self.warning, sentence)
            self._window.statusBar().setVisible(bool(sentence))

    def _confirm(self, go_on: Then, workspaces: list[Workspace]) -> None:
        """Ask about each of these workspaces that holds something unsaved, and then go on."""
        if not self.finish_typing():
            return
        self._ctx.session.poll()
        unsaved = self.workspaces.unsaved()
        workspaces = [workspace for workspace in workspaces if workspace in unsaved]
        if not workspaces:
            go_on()
            return
        # Training on would make new changes behind the question.
        self._ctx.command(self._ctx.session.pause)
        workspace = workspaces[0]
        rest = [other for other in workspaces if not other.is_with(workspace)]
        answers: Answers = {
            Button.Discard: ("&Discard", partial(self._confirm, go_on, rest)),
            Button.Save: ("&Save", partial(self._save, workspace, partial(self._confirm, go_on, workspaces))),
        }
        heading, detail = f"Save the changes to {workspace.name}?", f"{_FOR_GOOD} {workspace.safe}".strip()
        if rest:
            names = [*dict.fromkeys(other.name for other in rest)]
            detail += "\n".join(["\n\nAlso unsaved:", *names[:8], *"…" * (len(names) > 8)])
            answers[Button.NoToAll] = "Discard &all", go_on
        self._dialogs.ask(heading, detail, answers)

    def _restore(self, path: Path) -> None:
        autosave, let_go = self.autosave, substance(self._ctx.session.own_work())
        draft = autosave.drafts.claim(path) if autosave else None
        if autosave is None or draft is None:
            self._complain("Another window has restored that work.")
            return

        def restored(found: tuple[Document, ProjectFile | None]) -> None:
            if substance(self._ctx.session.own_work()) not in (self.workspaces.own.saved, let_go):
                # New work was begun while the old was being read.
                autosave.drafts.release(draft)
                self.mention_left_behind()
                return
            self._show(*found)
            self.workspaces.own.saved = None
            autosave.adopt(self.workspaces.own, draft)
            self.follow()
            more = " There is more under File > Restore unsaved work." if self.left_behind() else ""
            self._ctx.say(f"Your unsaved work is restored. File > New starts afresh.{more}")

        self.jobs.start(draft.read, restored, self._complain)

    def _show(self, document: Document, file: ProjectFile | None) -> None:
        ctx = self._ctx
        ctx.command(self.workspaces.open, Workspace(substance(document), file), document)
        ctx.point(selection=ctx.pointer.selection[:0], unit=None, label=0, maximised="")
        self.follow()

    def _save(self, workspace: Workspace, then: Then) -> None:
        if workspace.binder:
            return workspace.binder.save(then, choose=False)
        if workspace.file is None:
            return self._save_as(workspace, then)
        write = partial(self._write, workspace, workspace.file, then)
        now = substance(self.workspaces.documents()[workspace])
        if workspace.saved is None:
            return write()
        # Opening other data begins another job more often than it corrects the old one.
        lost = {}
        if gone := tables_gone(workspace.saved, now):
            which = (old.source.partition(". ")[0].rstrip(".") or "Typed in" for old in gone)
            lost["a table"] = (
                f"{'. '.join(which)}. Replacing the file loses it, with its edits, fits and pins."
            )
        if count := own_gone(pictures_in(workspace.saved), pictures_in(now)):
            lost["pictures"] = f"Replacing the file loses {counted(count, 'picture')} of your own."
        if not lost:
            return write()
        verb = "are" if "pictures" in lost else "is"
        heading = f"{workspace.name} holds {' and '.join(lost)} that {verb} no longer open."
        answers: Answers = {
            Button.Save: ("Save &as…", partial(self._save_as, workspace, then)),
            Button.Discard: ("&Replace", write),
        }
        self._dialogs.ask(heading, "\n".join(lost.values()), answers)

    def _save_as(self, workspace: Workspace, then: Then) -> None:
        if workspace.binder:
            return workspace.binder.save(then, choose=True)

        def chosen(path: Path) -> None:
            if workspace.file and workspace.file.is_at(path):
                self._write(workspace, workspace.file, then)
            else:
                self._write(workspace, ProjectFile(path), then, replacing=True)

        name = str(workspace.file.path) if workspace.file else file_name(workspace.name)
        kinds = {project.SUFFIX: "Playground project"}
        self._dialogs.ask_to_save("Save as", name.removesuffix(project.SUFFIX), kinds, chosen)

    def _write(self, workspace: Workspace, file: ProjectFile, then: Then, replacing: bool = False) -> None:
        self._ctx.session.poll()
        document, name = self.workspaces.documents()[workspace], file.path.name

        def write() -> str | None:
            try:
                file.save(document, replacing)
            except ChangedOnDisk as change:
                return str(change)
            return None

        def written(change: str | None) -> None:
            # Other work may have been opened while a large file was being written.
            still_open = workspace in self.workspaces.documents()
            if change:
                self._complain(f"Not saved. {change}")
                if still_open:
                    self._keep_both(workspace, file, then, change)
                return
            self.note_recent(file.path)
            self._ctx.say(f"Saved {name}.")
            if still_open:
                workspace.file, workspace.saved = file, substance(document)
                self.follow()
                then()

        if self.workspaces.others_at(workspace, file):
            self.not_saved(f"{name} is the file of other work that is open in this window.")
        else:
            self._ctx.say(f"Saving {name}…")
            self.jobs.start(write, written, self.not_saved)

    def not_saved(self, reason: str) -> None:
        self._complain(reason)
        self._dialogs.ask("The work is not saved.", f"{reason} Choose another place with Save as.", {})

    def _keep_both(self, workspace: Workspace, file: ProjectFile, then: Then, change: str) -> None:
        copy = ProjectFile(file.free_name())
        detail = f"That version can stay as it is, with this one beside it as\n{copy.path.name}."
        keep = partial(self._write, workspace, copy, then)
        self._dialogs.ask(change, detail, {Button.Save: ("&Keep both", keep)})

    def note_recent(self, path: Path) -> None:
        if self._settings is not None:
            for place, each in enumerate(list(dict.fromkeys([path, *self.recent()]))[:MOST_RECENT]):
                self._settings.setValue(f"recent/{place}", str(each))
            self._settings.sync()
