import os
import sys
from itertools import count

import pytest
from hypothesis import settings
from PySide6.QtCore import QSettings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

_homes = count()


@pytest.fixture(autouse=True)
def home(tmp_path_factory):
    """What a test's windows and processes remember stays out of the user's profile, on every system."""
    folder = tmp_path_factory.getbasetemp() / "homes" / str(next(_homes))
    # Not through monkeypatch, which would then outlast the other fixtures, and which a test may undo.
    os.environ["PLAYGROUND_HOME"] = str(folder)
    return folder


@pytest.fixture(autouse=True, scope="session")
def _qt_settings(tmp_path_factory):
    """Qt's own file dialog remembers folders too. Only on Linux can it be told to do so elsewhere."""
    QSettings.setPath(
        QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path_factory.mktemp("qt"))
    )


def pytest_configure(config):
    """On Windows and macOS, put back what that dialog remembered."""
    if sys.platform == "linux" or hasattr(config, "workerinput"):
        return
    store = QSettings(QSettings.Scope.UserScope, "QtProject")
    store.setFallbacksEnabled(False)
    store.beginGroup("FileDialog")
    before = {key: store.value(key) for key in store.allKeys()}

    def restore():
        store.remove("")
        for key, value in before.items():
            store.setValue(key, value)
        store.sync()

    config.add_cleanup(restore)
