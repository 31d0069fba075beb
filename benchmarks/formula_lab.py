"""A typed formula in the window at 1366×768: the processor time of a key, and the delay of a drag."""

import os
from collections.abc import Callable, Iterator
from time import process_time

import numpy as np
from PySide6.QtTest import QTest

from benchmarks.report import Row, report
from benchmarks.window import circling, delays, opened
from playground.ui.app import application, calm_interpreter
from tests.ui.driver import Driver

FORMULA = "A*exp(-x/tau)*sin(w*x + phi) + B"


def costs(ui: Driver, act: Callable[[int], object], count: int) -> list[float]:
    """Milliseconds, of both threads, until every view has caught up."""
    found = []
    for number in range(count):
        start = process_time()
        act(number)
        ui.settle()
        found.append(1000 * (process_time() - start))
    return found


def rows(points: int) -> Iterator[Row]:
    with opened({"recipe.count": points, "lab": "regression"}) as (ui, paints):
        ui.choose("Model", "Formula")
        ui.type("Uncertainty", "0.2")
        entry, detail = ui.find("Model formula"), f"damped wave with error bars, {points:,} points"
        keys = costs(ui, lambda number: QTest.keyClicks(entry, FORMULA[number]), len(FORMULA))
        yield Row(
            "Formula: a key to every view, 90th percentile", detail, np.percentile(keys, 90), 200, " ms", True
        )
        place = ui.board.pixel(ui.data.training.x[7, 0], ui.data.training.y[7, 0])
        moves = delays(ui, paints, circling(ui, place, 25), "fit", 60)
        yield Row("Formula: drag to painted fit, median", detail, np.median(moves), 16.7, " ms", True)


def measure() -> Iterator[Row]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    with calm_interpreter():
        for points in (80, 5000):
            yield from rows(points)


if __name__ == "__main__":
    report(measure())
