"""The window at 1366×768: frames, training rate, and the time from an input to its picture."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer

from benchmarks.report import Row, best_seconds, report
from playground.lessons.actions import perform
from playground.network.training.run import Run
from playground.session import edits
from playground.session.document import Document
from playground.session.pace import FULL_PACE
from playground.ui.app import application, calm_interpreter
from playground.ui.window import Window
from tests.ui.driver import LEFT, Driver

DEEP = {"preset": "spirals", "recipe.count": 250, "test_share": 0.0, "layers": [8] * 6, "optimizer": "sgd"}
DEEP |= {"network.batch_size": 10, "network.learning_rate": 0.03, "view.pace": FULL_PACE}
LOADS = {
    "deep network": DEEP,
    "12 × 256 units": {"preset": "spirals", "layers": [256] * 12, "view.pace": FULL_PACE},
    "1,000,000 points": {"preset": "wave", "recipe.count": 999_000, "view.pace": FULL_PACE},
}
DRAGS = {
    "degree 15, 1,000 points": {"recipe.count": 1000, "lab": "regression", "regression.degree": 15},
    "16-unit lm, 20 points": {"recipe.count": 20, "layers": [16], "optimizer": "lm", "train": 300},
}


class Paints(QObject):
    """Notes when each repaint of the window has finished."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.times: list[float] = []
        self.after: Callable[[], None] = lambda: None
        window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        window.event(event)
        self.times.append(perf_counter())
        self.after()
        return True


def spin(seconds: float) -> None:
    loop = QEventLoop()
    timer = QTimer(loop, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(seconds * 1000))
    loop.exec()


@contextmanager
def opened(setup: dict) -> Iterator[tuple[Driver, Paints]]:
    window = Window(perform(edits.first_document(), setup))
    window.resize(1366, 768)
    window.show()
    ui = Driver(window)
    ui.settle()
    spin(0.3)
    yield ui, Paints(window)
    window.shut_down()
    window.deleteLater()
    spin(0.05)


def headless_rate(document: Document) -> float:
    run = Run(document.data, document.sheet.network)
    run.advance(0.3)
    epoch, start = run.epoch, perf_counter()
    run.advance(1.5)
    return (run.epoch - epoch) / (perf_counter() - start)


def training(name: str, setup: dict) -> Iterator[Row]:
    with opened(setup) as (ui, paints):
        headless = headless_rate(ui.document)
        ui.ctx.command(ui.session.play)
        spin(0.5)
        shown: set[tuple[int, int]] = set()
        paints.after = lambda: shown.add((ui.now.epoch, ui.now.position))
        epoch, start = ui.now.epoch, perf_counter()
        spin(4)
        seconds = perf_counter() - start
        yield Row("Window, frames a second", name, len(shown) / seconds, 30, "")
        yield Row(
            "Window, share of headless rate", name, 100 * (ui.now.epoch - epoch) / seconds / headless, 40, "%"
        )


def delays(ui: Driver, paints: Paints, act: Callable[[int], None], layer: str, inputs: int) -> np.ndarray:
    """Milliseconds from when each input is due until a repaint shows a change in a layer of the canvas."""
    found, random = [], np.random.default_rng(0)
    for number in range(inputs):
        wait = random.uniform(0.012, 0.03)
        due = perf_counter() + round(wait, 3)
        spin(wait)
        before, loop = ui.board.layers.get(layer), QEventLoop()
        paints.after = lambda before=before, loop=loop: ui.board.layers.get(layer) is before or loop.quit()
        act(number)
        QTimer.singleShot(2000, loop, loop.quit)
        loop.exec()
        found.append(1000 * (perf_counter() - due))
    paints.after = lambda: None
    return np.array(found)


def circling(ui: Driver, centre: QPointF, radius: float, pace: float = 0.3) -> Callable[[int], None]:
    """Presses at the centre; each call of the result then drags a little further round it."""
    ui.send(ui.board, QEvent.Type.MouseButtonPress, centre, LEFT, LEFT)

    def act(number: int) -> None:
        offset = QPointF(np.cos(number * pace), np.sin(number * pace)) * radius
        ui.send(ui.board, QEvent.Type.MouseMove, centre + offset, held=LEFT)

    return act


def inputs(name: str, setup: dict) -> Iterator[Row]:
    with opened(setup) as (ui, paints):
        ui.ctx.command(ui.session.play)
        found = delays(ui, paints, circling(ui, ui.board.area.center(), 60), "selection", 200)
        yield Row(
            "Window, 99th percentile of input to paint", name, np.percentile(found, 99), 50, " ms", True
        )


def spraying() -> Iterator[Row]:
    with opened(DEEP) as (ui, paints):
        ui.ctx.command(ui.session.play)
        ui.ctx.point(tool="brush")
        found = delays(ui, paints, circling(ui, ui.board.area.center(), 120, 1.2), "points", 190)
        detail = f"spraying {len(ui.data) - 250:,} points in training"
        yield Row(
            "Window, 99th percentile of input to paint", detail, np.percentile(found, 99), 50, " ms", True
        )


def dragging(name: str, setup: dict) -> Iterator[Row]:
    with opened(setup) as (ui, paints):
        ui.ctx.command(ui.session.play)
        spin(0.5)
        x, y = ui.data.training.x[7, 0], ui.data.training.y[7, 0]
        found = delays(ui, paints, circling(ui, ui.board.pixel(x, y), 25), "fit", 100)
        yield Row("Drag to painted fit, median", name, np.median(found), 16.7, " ms", True)


def idling() -> Iterator[Row]:
    with opened({}) as (ui, _):
        ui.train(100)
        spin(0.5)
        start = process_time()
        spin(5)
        yield Row("Idle processor use", "after training", (process_time() - start) * 20, 0.1, "%", True)


_BARE = """
import os, pyqtgraph as pg
app = pg.mkQApp(); plot = pg.plot([1, 3, 2]); plot.resize(1366, 768)
paint = pg.PlotCurveItem.paint
def painted(*arguments): paint(*arguments); os._exit(0)
pg.PlotCurveItem.paint = painted
plot.plot([2, 1, 3]); app.exec()
"""
# The canvas is watched from when the window is ready, so that modules load as they do for a user.
_OURS = """
import gc, os
from playground.cli import main
def watch(freeze=gc.freeze):
    freeze()
    from playground.ui.canvas.board import Board
    paint = Board.drawForeground
    def painted(board, *arguments):
        paint(board, *arguments)
        if board.layers.get("fit", (0, []))[1]: os._exit(0)
    Board.drawForeground = painted
gc.freeze = watch
main([])
"""


def launching() -> Iterator[Row]:
    with TemporaryDirectory() as home:
        environment = os.environ | {"PLAYGROUND_HOME": home}
        ours, bare = (
            best_seconds(
                lambda code=code: subprocess.run([sys.executable, "-c", code], env=environment, check=True), 7
            )
            for code in (_OURS, _BARE)
        )
    yield Row(
        "Launch to first painted fit",
        f"{ours:.2f} s, against a bare pyqtgraph window",
        ours / bare,
        1.5,
        "×",
        True,
    )


def measure() -> Iterator[Row]:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    with calm_interpreter():
        yield from training("deep network", DEEP)
        yield from training("deep network, hidden space open", DEEP | {"view.tab": "hidden"})
        yield from training("first screen", {"view.pace": FULL_PACE})
        yield from training(
            "surface, 5-11-7 ReLU",
            {"preset": "saddle", "layers": [5, 11, 7], "activation": "relu", "view.pace": FULL_PACE},
        )
        for name, setup in LOADS.items():
            yield from inputs(name, setup)
        yield from spraying()
        for name, setup in DRAGS.items():
            yield from dragging(name, setup)
        yield from idling()
    yield from launching()


if __name__ == "__main__":
    report(measure())
