"""The main window: it owns the session, and builds the page for the chosen theme and zoom."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow

from playground.core.resources import resource
from playground.scene.theme import THEMES, Theme
from playground.session.document import Document
from playground.session.session import Session
from playground.ui import style
from playground.ui.context import Context
from playground.ui.files.menu import Files
from playground.ui.lessons.authoring.controller import Authoring
from playground.ui.lessons.controller import Lessons
from playground.ui.lessons.hall import Hall
from playground.ui.page import Page
from playground.ui.shell import screen
from playground.ui.shell.menus import Menus, is_for_text
from playground.ui.widgets.unsent import LeaveOnClick

ZOOMS = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
# A laptop hides its function keys behind Fn, and a clicker sends nothing else.
_PRESENT = "Ctrl+Shift+P", "F5", "Shift+F5"


def _drop_unreadable(settings: QSettings) -> None:
    """Only text and bytes are ever stored, so anything else is damage."""
    for name in settings.allKeys():
        value = None
        # Decoding a garbled value can fail in any way.
        with suppress(Exception):
            value = settings.value(name)
        if not isinstance(value, str | QByteArray):
            settings.remove(name)


class Window(QMainWindow):
    def __init__(
        self,
        document: Document,
        settings: QSettings | None = None,
        theme: str = "",
        room: QSize = screen.AMPLE,
    ) -> None:
        """Without `settings`, nothing is remembered. `room` is the free part of the screen."""
        super().__init__()
        self.settings = settings
        if settings is not None:
            _drop_unreadable(settings)
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self._theme = theme or str(self._recall("theme", "dark" if dark else "light"))
        self._normal = screen.normal_zoom(room)
        self._zoom = next(
            (zoom for zoom in ZOOMS if str(zoom) == str(self._recall("zoom", ""))), self._normal
        )
        self.ctx = Context(Session(document), self._chosen_theme(), self)
        self.menus = Menus(self, self.ctx)
        self._add_actions()
        self.files = Files(
            self.menus, settings, lambda path: self.lessons.open(path), lambda: self.lessons.leave()
        )
        self.lessons: Lessons = Lessons(self.menus, self.files, settings)
        self.hall = Hall(self.menus, self.lessons, lambda: self.page.labs.current)
        self.authoring = Authoring(self.menus, self.files, self.lessons)
        self._closed, self._clicks = False, LeaveOnClick(self)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(resource("icons", "playground.svg"))))
        geometry = self._recall("geometry", "")
        screen.place(self, room, geometry if isinstance(geometry, QByteArray) else QByteArray())
        if settings is not None and settings.contains("geometry"):
            self.ctx.pointer.folds = frozenset(str(settings.value("folds", "")).split("|"))
            self.ctx.pointer.table_open = settings.value("table", "") == "open"
        elif settings is not None:
            self.ctx.welcoming = document.sheet.start is None
        self._build()

    def _recall(self, name: str, otherwise: str) -> object:
        return otherwise if self.settings is None else self.settings.value(name, otherwise)

    def _chosen_theme(self, presenting: bool = False) -> Theme:
        zoom = self._zoom
        if presenting:
            zoom *= screen.presenting_zoom(self.screen().size(), self._normal) / self._normal
        return replace(THEMES.get(self._theme, THEMES["light"]), zoom=zoom)

    def _add_actions(self) -> None:
        add = self.menus.add
        add("View", "present", "&Presentation mode", self._toggle_presenting, *_PRESENT)
        add("View", "theme", "&Dark or light theme", self._toggle_theme, "Ctrl+D")
        add("View", "larger", "&Larger text", partial(self._change_zoom, 1), "Ctrl++", "Ctrl+=")
        add("View", "smaller", "&Smaller text", partial(self._change_zoom, -1), "Ctrl+-")
        add("View", "normal", "&Normal text", partial(self._change_zoom, 0), "Ctrl+0")
        add(None, "back", "", self._back_out, "Esc")

    def _build(self) -> None:
        ctx = self.ctx
        ctx.forget_widgets()
        ctx.theme = self._chosen_theme(ctx.presenting)
        if old := self.takeCentralWidget():
            old.deleteLater()
        QApplication.setPalette(style.palette(ctx.theme))
        QApplication.setFont(style.font(ctx.theme, steady=False))
        self.setStyleSheet(style.style_sheet(ctx.theme))
        self.setFont(style.font(ctx.theme, steady=False))
        self.menuBar().setVisible(not ctx.presenting)
        self.page = Page(ctx, self.menus.trigger, self.lessons, self.authoring)
        self.setCentralWidget(self.page)
        ctx.bind(self.menus.refresh)
        ctx.bind(self.hall.refresh)
        self.lessons.attach()
        ctx.watch(self, self.files.projects.follow)
        self.files.projects.follow()
        ctx.frame()
        self.setFocus()

    def _toggle_theme(self) -> None:
        self._theme = "light" if self.ctx.theme.name == "dark" else "dark"
        self._remember("theme", self._theme)
        self._build()

    def _change_zoom(self, change: int) -> None:
        zooms = sorted({*ZOOMS, self._normal})
        place = min(max(zooms.index(self._zoom) + change, 0), len(zooms) - 1)
        self._zoom = zooms[place] if change else self._normal
        # Normal is another size on another screen.
        self._remember("zoom", "" if self._zoom == self._normal else str(self._zoom))
        self._build()

    def _toggle_presenting(self) -> None:
        self.hall.return_to_step(restore=False)
        self.ctx.presenting = not self.ctx.presenting
        state, full = self.windowState(), Qt.WindowState.WindowFullScreen
        self.setWindowState(state | full if self.ctx.presenting else state & ~full)
        self._build()

    def _back_out(self) -> None:
        if self.ctx.pointer.panel == "gallery":
            self.ctx.point(panel="")
        elif self.ctx.improvising:
            self.hall.return_to_step()
        elif self.ctx.pointer.maximised:
            self.ctx.point(maximised="")
        elif self.ctx.document.view.mode not in ("", self.lessons.mode):
            self.ctx.set("view.mode", "")
        elif self.ctx.presenting:
            self._toggle_presenting()
        self.setFocus()

    def _remember(self, name: str, value: object) -> None:
        if self.settings is not None:
            self.settings.setValue(name, value)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and is_for_text(event, self.focusWidget()):
            event.accept()
            return True
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._clicks)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.ctx.wake()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.setAccepted(self.files.exporting.offer_at(event.globalPos()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            # Never a move, after which the sender would delete its own copy.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)  # type: ignore[arg-type]
        self.files.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closed:
            self.files.projects.confirm(self._discard_and_close)
        event.setAccepted(self._closed)

    def _discard_and_close(self) -> None:
        self.shut_down(keep=False)
        self.close()

    def leave(self) -> None:
        """Close with no prompt, keeping unsaved work for the next start."""
        self.shut_down()
        self.close()

    def shut_down(self, keep: bool = True) -> None:
        """Stop the clock and the threads, asking nothing."""
        if not self._closed:
            self._closed = True
            self._remember("geometry", self.saveGeometry())
            self._remember("table", "open" if self.ctx.pointer.table_open else "closed")
            self._remember("folds", "|".join(self.ctx.pointer.folds))
            self.ctx.stop()
            self.files.shut_down(keep)
