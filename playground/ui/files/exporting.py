"""The Export menu, and the menu on a card's header."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QMenu, QWidget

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
    from playground.ui.files.figures.figure import Figure, Options
    from playground.ui.files.figures.preview import FigurePreview
    from playground.ui.files.recording import Recording

_KINDS = {".csv": "CSV table", ".py": "Python file", ".txt": "Text file"}


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class Exporting:
    def __init__(self, window: QWidget, ctx: Context, dialogs: Dialogs, projects: Projects) -> None:
        self._window, self._ctx, self._dialogs, self._projects = window, ctx, dialogs, projects
        self.jobs = Jobs(window)
        self.recording: Recording | None = None
        self.preview: FigurePreview | None = None
        # The one on its way to the clipboard.
        self.copying: Figure | None = None
        # A set of figures is likely to be wanted alike.
        self._options: Options | None = None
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
            menu.addAction(f"{pictures.shown_name(card)} as a figure…", partial(self._preview, card))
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
            action.setVisible(LABS[self._ctx.document.lab].trains)
            action.setEnabled(False)
            action.setToolTip("Train the network first.")

    def offer_at(self, place: QPoint) -> bool:
        """Open a card's menu, if this place on the screen is in its header."""
        for card in self.cards():
            bar = card.header.parentWidget()
            if bar is not None and bar.rect().contains(bar.mapFromGlobal(place)):
                menu = QMenu(card)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                menu.addAction("Export figure…", partial(self._preview, card))
                menu.addAction("Copy figure", partial(self._copy, card))
                menu.popup(place)
                return True
        return False

    def shut_down(self) -> None:
        if self.recording:
            self.recording.stop()
        if self.preview:
            self.preview.reject()
        self._stop_copying()
        self.jobs.shut_down()

    def cards(self) -> list[Card]:
        return [card for card in self._window.findChildren(Card) if card.picture.isVisible()]

    def _preview(self, card: Card) -> None:
        from playground.ui.files.figures.figure import Options
        from playground.ui.files.figures.preview import FigurePreview

        def closed() -> None:
            self.preview, self._options = None, preview.options._replace(title=None)

        if not self._ctx.is_sound():
            return
        # A run that went on behind the preview would no longer be the one in it.
        self._ctx.command(self._ctx.session.pause)
        self.preview = preview = FigurePreview(self._window, card, self._options or Options(), self._keep)
        preview.finished.connect(closed)
        _open(preview)

    def _copy(self, card: Card) -> None:
        from playground.ui.files.figures.figure import Figure, Options

        if not self._ctx.is_sound():
            return
        ctx, options = self._ctx, self._options or Options()
        self._stop_copying()
        ctx.say("Drawing the figure…")
        self.copying = Figure(ctx.session.recorded(), card.name, ctx.theme, options, self._keep, card)

    def _stop_copying(self) -> None:
        if self.copying:
            self.copying.studio.stop()
            self.copying = None

    def _keep(self, figure: "Figure", suffix: str = "") -> None:
        def finish() -> None:
            self._stop_copying()
            if self.preview:
                self.preview.accept()

        def chosen(path: Path) -> None:
            content = figure.file(path.suffix.lower())
            finish()
            self._write(path, lambda: [content])

        if suffix:
            kinds = {suffix: pictures.KINDS[suffix], **pictures.KINDS}
            dialogs = Dialogs(self.preview or self._window, getattr(self._window, "settings", None))
            dialogs.ask_to_save("Export figure", pictures.shown_name(figure.card).lower(), kinds, chosen)
        else:
            QGuiApplication.clipboard().setImage(figure.image())
            finish()
            self._ctx.say("The figure is on the clipboard.")

    def _ask_for_export(self, export: "Export") -> None:
        if not (self._projects.finish_typing() and self._ctx.is_sound()):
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
        from playground.ui.files.recording import Recording, SweepRecording, choose_panels

        document = self._ctx.session.recorded()
        if (progress := document.sheet.start) is None:
            return

        def chosen(panels: tuple[str, ...], path: Path) -> None:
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
                panels,
            )

        def ask_for_file(panels: tuple[str, ...]) -> None:
            self._dialogs.ask_to_save(
                "Export the run", "run", {".gif": "Animated GIF"}, partial(chosen, panels)
            )

        _open(choose_panels(self._window, self.cards(), ask_for_file))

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
