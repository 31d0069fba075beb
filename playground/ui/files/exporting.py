"""The Export menu, and the menu on a card's header."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from playground.files.atomic import write_atomically
from playground.files.replacing import require_room_for_export
from playground.session.labs import LABS
from playground.ui.context import Context
from playground.ui.files import pictures
from playground.ui.files.dialogs import Dialogs
from playground.ui.files.projects import Projects
from playground.ui.jobs import Jobs
from playground.ui.locale import has_decimal_comma
from playground.ui.widgets.cards import Card

if TYPE_CHECKING:
    from playground.files.exports import Export
    from playground.ui.files.recording import Recording

_KINDS = {".csv": "CSV table", ".py": "Python file", ".txt": "Text file"}


class Exporting:
    def __init__(self, window: QWidget, ctx: Context, dialogs: Dialogs, projects: Projects) -> None:
        self._window, self._ctx, self._dialogs, self._projects = window, ctx, dialogs, projects
        self.jobs = Jobs(window)
        self.recording: Recording | None = None
        unfinished = "Discard the GIF that is being recorded?", "It is written once its last frame is made."
        projects.at_stake.append(lambda: unfinished if self.recording and self.recording.running else None)

    def fill(self, menu: QMenu) -> None:
        """With what there is to export now."""
        # Loaded when the menu is first opened, which keeps the launch short.
        from playground.files.exports import EXPORTS
        from playground.files.sweeps import sweep_exports

        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        for card in self.cards():
            self._offer_picture(menu.addMenu(card.name), card)
        progress = self._ctx.session.run.progress if LABS[self._ctx.document.lab].trains else None
        runs = self._ctx.session.runs if progress else None
        trained = bool(runs.epoch if runs else progress and progress.checkpoint.epoch)
        exports_of_lab = {name: e for name, e in EXPORTS.items() if e.lab in (None, self._ctx.document.lab)}
        offered, of_one = list(exports_of_lab.values()), []
        if runs and runs.each:
            of_one = [
                each for name, each in exports_of_lab.items() if name != "points" and not each.needs_run
            ]
            offered = [EXPORTS["points"], *sweep_exports(runs, self._ctx.session.ranking), *of_one]
        menu.addSeparator()
        film = menu.addAction("Run as animated GIF…", self._ask_for_gif)
        needing_a_run = [film]
        for _, exports in groupby(offered, attrgetter("suffix")):
            menu.addSeparator()
            for export in exports:
                action = menu.addAction(f"{export.title}…", partial(self._ask_for_export, export))
                needing_a_run += [action] * export.needs_run
                if export in of_one:
                    action.setEnabled(False)
                    action.setToolTip("Click one of the runs first.")
        menu.setToolTipsVisible(True)
        for action in () if trained else needing_a_run:
            action.setEnabled(False)
            action.setToolTip("Train a network in the network lab first.")

    def offer_at(self, place: QPoint) -> bool:
        """Open a card's menu, if this place on the screen is in its header."""
        for card in self.cards():
            bar = card.header.parentWidget()
            if bar is not None and bar.rect().contains(bar.mapFromGlobal(place)):
                menu = QMenu(card)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                self._offer_picture(menu, card)
                menu.popup(place)
                return True
        return False

    def shut_down(self) -> None:
        if self.recording:
            self.recording.stop()
        self.jobs.shut_down()

    def cards(self) -> list[Card]:
        return [card for card in self._window.findChildren(Card) if card.picture.isVisible()]

    def _offer_picture(self, menu: QMenu, card: Card) -> None:
        menu.addAction("Copy picture", partial(self._copy, card))
        for suffix in pictures.KINDS:
            menu.addAction(f"Save as {suffix[1:].upper()}…", partial(self._ask_for_picture, card, suffix))

    def _copy(self, card: Card) -> None:
        QGuiApplication.clipboard().setImage(pictures.card_pixels(card))
        self._ctx.say("The picture is on the clipboard.")

    def _ask_for_picture(self, card: Card, suffix: str) -> None:
        def chosen(path: Path) -> None:
            content = pictures.card_file(card, path.suffix.lower())
            self._write(path, lambda: [content])

        # A run that went on behind the dialog would no longer be the picture that was chosen.
        self._ctx.command(self._ctx.session.pause)
        kinds = {suffix: pictures.KINDS[suffix], **pictures.KINDS}
        self._dialogs.ask_to_save("Export picture", card.name.lower(), kinds, chosen)

    def _ask_for_export(self, export: "Export") -> None:
        if not self._projects.finish_typing():
            return
        from playground.files.spreadsheets import DECIMAL_COMMA

        document, comma = self._ctx.session.recorded(), has_decimal_comma()

        def content() -> Iterable[bytes]:
            DECIMAL_COMMA.set(comma)
            return export.content(document)

        write = partial(self._write, content=content)
        self._dialogs.ask_to_save(export.title, export.stem, {export.suffix: _KINDS[export.suffix]}, write)

    def _ask_for_gif(self) -> None:
        # Imported here, as Pillow would slow every launch.
        from playground.files.animation import chosen_moments, gif
        from playground.ui.files.recording import Recording, SweepRecording

        document = self._ctx.session.recorded()
        if (progress := document.sheet.start) is None:
            return

        def chosen(path: Path) -> None:
            if self.recording:
                self.recording.stop()
                self.recording.deleteLater()
            runs = document.sheet.runs
            self.recording = (SweepRecording if runs else Recording)(
                self._window,
                self._ctx.theme,
                document,
                SweepRecording.epochs(runs.epoch) if runs else chosen_moments(progress),
                lambda frames: self._write(path, lambda: [gif(frames)]),
            )

        self._dialogs.ask_to_save("Export the run", "run", {".gif": "Animated GIF"}, chosen)

    def _write(self, path: Path, content: Callable[[], Iterable[bytes]]) -> None:
        """`content` is called off the window's thread."""
        documents = self._projects.workspaces.documents().values()

        def write() -> None:
            require_room_for_export(path, path.suffix.lower(), *documents)
            write_atomically(path, content())

        self._ctx.say(f"Writing {path.name}…")
        self.jobs.start(
            write, lambda _: self._ctx.say(f"Exported {path}."), partial(self._ctx.say, error=True)
        )
