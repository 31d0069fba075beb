"""The numbers that a lesson can quote and test, all computed from the state on screen."""

from contextlib import suppress
from typing import Any

import numpy as np

from playground.core.errors import InputError
from playground.lessons.actions import SETTINGS
from playground.lessons.measures.fitting import APPROXIMATION, REGRESSION
from playground.lessons.measures.network import NETWORK
from playground.lessons.measures.settings import TITLES
from playground.lessons.measures.state import Measure, State
from playground.lessons.measures.terms import OF_TERM

COMMON = {
    "lab": Measure("Lab", lambda s: s.document.lab),
    "points": Measure("Training points", lambda s: s.data.training_count),
    "classes": Measure("Classes", lambda s: len(s.data.classes)),
    "distinct_x": Measure("Distinct values of x", lambda s: len(np.unique(s.data.training.x[:, 0]))),
    "pins": Measure("Pinned results", lambda s: len(s.document.sheet.pins)),
}
BY_LAB = {"regression": REGRESSION, "network": NETWORK, "approximation": APPROXIMATION}
MEASURES = COMMON | REGRESSION | NETWORK | APPROXIMATION


def named(name: str, state: State) -> Measure:
    """A listed measure, that of a term, or the one that reads a setting by its path."""
    if name in MEASURES:
        return MEASURES[name]
    part, _, field = name.partition(".")
    if part in OF_TERM and field:
        return OF_TERM[part](field)
    if part not in SETTINGS or field not in state.document.get(part).__struct_fields__:
        raise InputError(f"There is no measure or setting called '{name}'.")
    return Measure(TITLES.get(name, field.replace("_", " ").capitalize()), lambda s: s.document.get(name))


def measured(name: str, state: State) -> Any:
    """None where it is undefined just now."""
    if name not in state.known:
        measure, state.known[name] = named(name, state), None
        with suppress(InputError):
            state.known[name] = measure.get(state)
    return state.known[name]
