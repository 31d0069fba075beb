"""The wall of 64 training runs, in the window at 1366×768."""

import os
import sys
from collections.abc import Iterator
from time import perf_counter

from benchmarks.report import Row, report
from benchmarks.window import opened, spin
from playground.session import edits, variation
from playground.session.pace import FULL_PACE
from playground.session.sweeps import SEED, Plan, Varied
from playground.ui.app import application, calm_interpreter

_RATES = Varied("network.learning_rate", tuple(variation.SETTINGS["network.learning_rate"].values))
_SEEDS = Plan((Varied(SEED, tuple(range(64))),))
_GRID = Plan((_RATES, Varied("units", tuple(variation.SETTINGS["units"].values))))
WALLS = {
    "first screen, 64 seeds": ({}, _SEEDS, False),
    "first screen, 8 rates × 8 widths": ({}, _GRID, False),
    "first screen, 64 seeds, overlaid": ({}, _SEEDS, True),
    "spirals, 8 rates × 8 seeds": ({"preset": "spirals"}, Plan((_RATES,), repeats=8), False),
}


def wall(name: str, setup: dict, plan: Plan, overlaid: bool) -> Iterator[Row]:
    with opened(setup | {"view.pace": FULL_PACE}) as (ui, paints):
        ui.ctx.edit("vary", variation.with_plan, plan)
        ui.ctx.edit("", edits.with_overlay, "runs", overlaid)
        ui.ctx.command(ui.session.play)
        spin(1)
        shown: set[object] = set()
        paints.after = lambda: shown.add(ui.lab.sweep.wall.fits.runs)
        epoch, start = ui.session.runs.epoch, perf_counter()
        spin(4)
        seconds = perf_counter() - start
        detail = f"{name}; {(ui.session.runs.epoch - epoch) / seconds:.0f} epochs a second"
        yield Row("The wall, frames a second", detail, len(shown) / seconds, 30, "")


def measure() -> Iterator[Row]:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    with calm_interpreter():
        for name, case in WALLS.items():
            yield from wall(name, *case)


if __name__ == "__main__":
    report(measure())
