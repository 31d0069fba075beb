"""The approximation lab at 1366×768: the time from a drag to the repainted window."""

import os
from collections.abc import Callable, Iterator
from statistics import median
from time import perf_counter

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from benchmarks.report import Row, report
from playground.labs.approximation import edits as approximating
from playground.session import edits
from playground.ui.app import application
from playground.ui.window import Window
from tests.ui.driver import LEFT, Driver


def milliseconds(ui: Driver, act: Callable[[int], object]) -> float:
    """`act` is given 1 and −1 in turn."""
    times = []
    for turn in range(40):
        start = perf_counter()
        act(1 if turn % 2 else -1)
        ui.ctx.frame()
        while ui.session.worker.busy or ui.session.worker.answers:
            ui.session.dispatcher.hand_out(perf_counter() + 1)
        QApplication.processEvents()
        times.append(1000 * (perf_counter() - start))
    return median(times)


def dragging(example: str, pieces: int) -> Iterator[Row]:
    document = approximating.with_example(edits.first_document().set("lab", "approximation"), example)
    window = Window(approximating.with_pieces(document, pieces))
    window.resize(1366, 768)
    window.show()
    ui, detail = Driver(window), f"{document.approximation.formula}, {pieces} pieces"
    ui.settle()
    slider, grip = ui.find("Pieces"), QPointF(ui.board.area.center().x(), ui.board.area.bottom() - 8)
    taken = milliseconds(ui, lambda way: slider.setValue(slider.value() + way))
    yield Row("Slider to painted network, median", detail, taken, 33, " ms", True)
    ui.send(ui.board, QEvent.Type.MouseButtonPress, grip, LEFT, LEFT)
    taken = milliseconds(
        ui, lambda way: ui.send(ui.board, QEvent.Type.MouseMove, grip + QPointF(6 * way, 0), held=LEFT)
    )
    yield Row("Border to painted network, median", detail, taken, 33, " ms", True)
    window.shut_down()
    window.close()


def measure() -> Iterator[Row]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    with threadpool_limits(1):
        for example, pieces in (("square", 8), ("square", 255), ("wild", 255)):
            yield from dragging(example, pieces)


if __name__ == "__main__":
    report(measure())
