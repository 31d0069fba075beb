"""Starts and ends the application round a window."""

import gc
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QEventLoop, QSize, QSocketNotifier, Qt
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.files.project import is_project
from playground.session import edits
from playground.session.document import Document
from playground.ui.files.drafts import data_folder, user_settings
from playground.ui.files.pictures import pixels, png
from playground.ui.startup import application, require_display
from playground.ui.window import Window

# A lesson's name or file, and a step counted from 0.
LessonStep = tuple[str, int]


def show(x: ArrayLike, y: ArrayLike, classify: bool = False) -> None:
    """Open the window on these points, and return when it is closed."""
    data, skipped = from_arrays(x, y, classify)
    note = f"Rows left out for a missing value: {skipped:,}." if skipped else ""
    run_window(edits.with_data(edits.first_document(), data), lambda window: window.ctx.say(note))


def start(document: Document, file: Path | None, lesson: LessonStep | None) -> int:
    """`file` is the project that the document came from, or something else that is still to be opened."""

    def begin(window: Window) -> None:
        projects = window.files.projects
        if file and is_project(file):
            projects.begin_with(file)
        elif file:
            window.files.open(file)
        if lesson:
            window.lessons.open(*lesson)
        if file or lesson:
            projects.mention_left_behind()
        else:
            projects.restore_latest()

    return run_window(document, begin)


def render(document: Document, size: tuple[int, int], theme: str, lesson: LessonStep | None = None) -> bytes:
    """The window as a PNG, once everything in it is drawn."""
    application()
    window = Window(document, theme=theme)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    # A picture smaller than the window can be is a scaled-down window.
    scale = min(1, size[0] / window.minimumWidth(), size[1] / window.minimumHeight())
    window.setFixedSize(QSize(*size) / scale)
    try:
        with calm_interpreter():
            window.show()
            if lesson:
                window.lessons.open(*lesson)
            # Several times, as laying out what the first answers bring asks for more.
            for _ in range(4):
                QApplication.processEvents()
                while not window.ctx.resting:
                    QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            if lesson and window.ctx.message_is_error:
                raise InputError(window.ctx.message)
            return png(pixels(window, window.ctx.theme.page, scale).copy(0, 0, *size))
    finally:
        window.shut_down()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def run_window(document: Document, begin: Callable[[Window], object]) -> int:
    require_display()
    room = application().primaryScreen().availableSize()
    # First, or the window's first frame would search all that has been imported for garbage.
    with calm_interpreter():
        window = Window(document, user_settings(), room=room)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        loop = QEventLoop()
        window.destroyed.connect(loop.quit)
        with errors_shown(window), _closing_on_interrupt(window):
            window.show()
            begin(window)
            return loop.exec()


@contextmanager
def calm_interpreter() -> Iterator[None]:
    collecting, interval = gc.isenabled(), sys.getswitchinterval()
    # The frame clock collects garbage; what is loaded by now need never be looked at again.
    gc.disable()
    gc.freeze()
    sys.setswitchinterval(0.001)
    try:
        # BLAS threads would spin on the core that paints.
        with threadpool_limits(1):
            yield
    finally:
        sys.setswitchinterval(interval)
        gc.unfreeze()
        if collecting:
            gc.enable()


@contextmanager
def errors_shown(window: Window) -> Iterator[None]:
    """An unexpected error is logged and named in the status line, and the work stays."""
    path = data_folder() / "errors.log"
    handler = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log = logging.getLogger("playground")
    log.addHandler(handler)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # No new frame is asked for: if drawing is what fails, it would fail for ever.
        window.ctx.message = f"Something went wrong, but your work is kept. The details are in {path}."
        window.ctx.message_is_error = True
        window.ctx.after_views()
        path.parent.mkdir(parents=True, exist_ok=True)
        log.error("Unexpected error", exc_info=(kind, error, trace))

    before, sys.excepthook = sys.excepthook, report
    try:
        yield
    finally:
        sys.excepthook = before
        log.removeHandler(handler)
        handler.close()


@contextmanager
def _closing_on_interrupt(window: Window) -> Iterator[None]:
    """Ctrl+C closes the window, asking nothing. It comes through a socket, so no timer polls for it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, window)
        notifier.activated.connect(lambda: window.leave() if signal.SIGINT in reader.recv(64) else None)
        before = signal.set_wakeup_fd(writer.fileno()), signal.signal(signal.SIGINT, lambda *_: None)
        try:
            yield
        finally:
            signal.set_wakeup_fd(before[0])
            signal.signal(signal.SIGINT, before[1])
