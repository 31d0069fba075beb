"""A long monkey run, and then unbroken training. Any exception, Qt warning or hang gives status 1."""

import ctypes
import faulthandler
import gc
import os
import sys
import threading
import traceback
import warnings
from argparse import ArgumentParser
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from PySide6.QtCore import QSettings, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from benchmarks.window import spin
from playground.lessons.actions import perform
from playground.session.edits import first_document
from playground.session.pace import FULL_PACE
from playground.ui.app import application, calm_interpreter
from playground.ui.window import Window
from tests.ui.driver import Driver
from tests.ui.monkey import Monkey


def megabytes() -> float:
    """Resident memory, once the allocator has given back what is free."""
    ctypes.CDLL(None).malloc_trim(0)
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def endure(actions: int, minutes: int, seed: int, folder: Path) -> None:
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
    ui = Driver(window)
    monkey, start, training = Monkey(ui, seed, folder), perf_counter(), 0.0

    def note(text: str) -> None:
        gc.collect()
        widgets = len(QApplication.allWidgets())
        held = f"{megabytes():.0f} MB, {widgets} widgets, {threading.active_count()} threads"
        print(f"{perf_counter() - start:.0f} s: {text}: {held}", flush=True)

    failed = 0
    for done in range(1, actions + 1):
        faulthandler.dump_traceback_later(60, exit=True)
        # Users do not wait for a validation to end. Now and then the monkey does, to see that it will.
        ui.patience = 0.05 if done % 100 else inf
        before, playing = perf_counter(), window.ctx.session.run.training
        try:
            monkey.act()
            assert not faults, faults
        except Exception:
            # The run takes an hour, so it goes on to find the other faults too.
            print(f"Action {done} failed, after:", *monkey.log[-12:], traceback.format_exc(), sep="\n  ")
            faults.clear()
            failed += 1
        training += (perf_counter() - before) * playing
        if done % max(actions // 40, 1) == 0:
            note(f"{done:,} actions, {training:.0f} s in training, {monkey.checks_at_rest:,} at rest")
    window.lessons.leave()
    ui.session.open(perform(first_document(), {"preset": "spirals", "view.pace": FULL_PACE}))
    ui.ctx.point(panel="", maximised="")
    ui.ctx.command(ui.session.play)
    for minute in range(1, minutes + 1):
        faulthandler.dump_traceback_later(120, exit=True)
        spin(60)
        assert ui.session.run.playing and not faults, faults
        if minute % 5 == 0:
            note(f"{minute} minutes of training, epoch {ui.now.epoch:,}")
    window.shut_down(keep=False)
    assert threading.active_count() == 1, threading.enumerate()
    assert not failed, f"{failed} actions failed"


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    for name, default in (("--actions", 100_000), ("--minutes", 30), ("--seed", 0)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    with TemporaryDirectory() as home:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["PLAYGROUND_HOME"] = home
        application()
        with calm_interpreter():
            endure(options.actions, options.minutes, options.seed, Path(home))
