import gc
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from playground.session.edits import first_document
from playground.ui.startup import application
from playground.ui.window import Window
from tests.ui.driver import Driver


@pytest.fixture
def launch(qtbot):
    """Opens windows, and fails the test if one leaves a thread behind."""
    application()
    threads, windows = set(threading.enumerate()), []

    def opened(document=None, size=(1366, 768), **options):
        window = Window(document or first_document(), **options)
        windows.append(window)
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(*size)
        window.show()
        window.activateWindow()
        driver = Driver(window)
        driver.settle()
        return driver

    # As in the application: the worker must never be the one to collect Qt objects.
    gc.disable()
    with threadpool_limits(1):
        yield opened
    for window in windows:
        window.shut_down()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def ui(launch):
    return launch()
