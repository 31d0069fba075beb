"""Measures of the runs that stand in for one while a setting is varied."""

from typing import Any

import numpy as np

from playground.lessons.measures.state import Measure, State
from playground.session.sweeps import Runs
from playground.session.variation import SETTINGS


def runs_of(state: State) -> Runs | None:
    sheet = state.document.sheet
    return sheet.current(sheet.runs)


def _varied(state: State) -> str:
    plan = state.document.sheet.sweep
    return " and ".join(SETTINGS[name].title for name in plan.settings) if plan else "nothing"


def _losses(runs: Runs) -> list[float]:
    """A run that diverged counts as the worst."""
    losses = (each.checkpoint.train_loss for each in runs.each)
    return [np.inf if loss is None or runs.failed(k) else loss for k, loss in enumerate(losses)]


def _extreme(title: str, pick: Any) -> Measure:
    return Measure(title, lambda s: pick(_losses(runs), default=None) if (runs := runs_of(s)) else None)


def _lowest_at(state: State) -> Any:
    """The value of the first varied setting at which the median training loss is lowest."""
    if not ((runs := runs_of(state)) and runs.each):
        return None
    medians = np.median(np.reshape(_losses(runs), (-1, runs.plan.repeats)), axis=1)
    return runs.plan.cells[int(medians.argmin())][runs.plan.settings[0]]


SWEEPS = {
    "varied": Measure("Varied", _varied),
    "seeds": Measure("Seeds", lambda s: plan.repeats if (plan := s.document.sheet.sweep) else 1),
    "runs": Measure("Runs", lambda s: len(runs.each) if (runs := runs_of(s)) else 1),
    "lowest_run_loss": _extreme("Lowest loss of the runs", min),
    "highest_run_loss": _extreme("Highest loss of the runs", max),
    "lowest_loss_at": Measure("Value with the lowest loss", _lowest_at),
}
