"""The Qt application. This needs Qt alone, so it can say why the rest would not start."""

import builtins
import os
import sys

from PySide6.QtCore import Qt, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QMessageBox

from playground.core.errors import InputError


def plain_imports() -> None:
    """PySide reads and keeps the source of each later import, in search of options that we never use."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["playground"])
    assert isinstance(app, QApplication)
    app.setOrganizationName("backprop-playground")
    app.setApplicationName("Playground")
    app.setStyle("Fusion")
    return app


def require_display() -> None:
    """Qt aborts the process if no platform starts, so it gets one to fall back on, and is asked if it did."""
    if sys.platform != "linux" or QApplication.instance():
        return
    usual = "wayland;xcb" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    wanted = os.environ.get("QT_QPA_PLATFORM") or usual
    said: list[str] = []
    before = qInstallMessageHandler(lambda kind, context, text: said.append(text))
    app = QApplication(["playground", "-platform", f"{wanted};minimal"])
    qInstallMessageHandler(before)
    if app.platformName() == "minimal":
        app.shutdown()
        named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
        cause = f" (Qt says: {said[0].strip()})" if named and said else ""
        raise InputError(f"There is no display to open the window on{cause}. `playground render` needs none.")


def show_failure(message: str, details: str) -> None:
    require_display()
    application()
    box = QMessageBox(QMessageBox.Icon.Warning, "Playground", "Playground could not start.")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(message)
    box.setDetailedText(details)
    box.exec()
