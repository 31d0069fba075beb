"""A figure with no window, for the command line."""

from PySide6.QtCore import QEvent, QEventLoop
from PySide6.QtWidgets import QApplication

from playground.scene.theme import THEMES
from playground.session.document import Document
from playground.ui.app import application, calm_interpreter
from playground.ui.files.figures.figure import Figure, Options


def render_figure(document: Document, panel: str, theme: str, options: Options, suffix: str) -> bytes:
    application()
    with calm_interpreter():
        figure = Figure(document, panel, THEMES[theme], options, lambda _: None)
        try:
            while figure.studio.busy:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            return figure.file(suffix)
        finally:
            figure.studio.stop()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
