"""The long monkey run: `python -m benchmarks.endurance [ACTIONS] [SEED]`. Any fault ends it with status 1."""

import ctypes
import faulthandler
import gc
import os
import sys
import threading
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from PySide6.QtCore import QSettings, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from playground.experiment.edits import first_document
from playground.ui.app import application, calm_interpreter
from playground.ui.window import Window
from tests.ui.driver import Driver
from tests.ui.monkey import Monkey


def megabytes() -> float:
    """Resident memory, once the allocator has given back what is free."""
    ctypes.CDLL(None).malloc_trim(0)
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def endure(actions: int, seed: int, folder: Path) -> None:
    faults: list[object] = []

    def record(kind: type[BaseException], error: BaseException, trace: object) -> None:
        sys.__excepthook__(kind, error, error.__traceback__)
        faults.append(error)

    sys.excepthook = record
    warnings.simplefilter("error", RuntimeWarning)
    qInstallMessageHandler(lambda _, __, text: "This plugin does not support" in text or faults.append(text))
    window = Window(first_document(), QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
    window.resize(1366, 768)
    window.show()
    monkey = Monkey(Driver(window), seed, folder)
    start, training = perf_counter(), 0.0
    for done in range(1, actions + 1):
        faulthandler.dump_traceback_later(60, exit=True)
        before, playing = perf_counter(), window.ctx.session.worker.player.active
        try:
            monkey.act()
            assert not faults, faults
        except BaseException:
            print(f"Action {done} failed, after:", *monkey.log[-12:], sep="\n  ")
            raise
        training += (perf_counter() - before) * playing
        if done % max(actions // 20, 1) == 0:
            gc.collect()
            print(
                f"{done:,} actions, {perf_counter() - start:.0f} s ({training:.0f} s training):",
                f"{megabytes():.0f} MB,",
                f"{len(QApplication.allWidgets())} widgets, {threading.active_count()} threads",
                flush=True,
            )
    window.shut_down(keep=False)
    assert threading.active_count() == 1, threading.enumerate()


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["XDG_DATA_HOME"] = home
        application()
        with calm_interpreter():
            count, seed = (*map(int, sys.argv[1:]), *(100_000, 0)[len(sys.argv) - 1 :])
            endure(count, seed, Path(home))
