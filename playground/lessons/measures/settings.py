"""The settings that make sense as goals, and the values of what is no number, in the screen's words."""

from typing import Any

from playground.core.numbers import percent, short
from playground.network.activations import ACTIVATIONS
from playground.network.optimizers import OPTIMIZERS
from playground.regression.models import MODELS
from playground.session.labs import LABS

TITLES = {
    "network.optimizer": "Optimiser",
    "network.learning_rate": "Rate",
    "network.batch_size": "Batch",
    "network.l1": "L1 penalty",
    "network.l2": "L2 penalty",
    "network.dropout": "Dropout",
    "network.output": "Output",
    "network.scaling": "Standardise",
    "network.init": "Starting weights",
    "network.init_scale": "Scale of the starting weights",
    "network.seed": "Seed",
    "regression.model": "Model",
    "regression.degree": "Degree",
    "regression.ridge": "Ridge λ",
    "regression.intercept": "Intercept",
    "regression.direct": "Direct fit",
    "approximation.method": "Method",
    "approximation.pieces": "Pieces",
    "explore.centred": "Centre x",
    "explore.rate": "Rate of descent",
    "walk.stage": "Step of the pass",
    "walk.inspect": "Close-up",
}
# Where "TITLE is VALUE" would read badly.
STATEMENTS = {
    "lab": "The {} lab is open",
    "status": "The run is {}",
    "varied": "The varied setting is {}",
    "unique": "The fit is unique",
    "direct": "Direct fit is on",
    "racing": "The race is started",
    "walk.stage": "The pass is at {}",
    "walk.inspect": "The close-up is of {}",
}
_WORDS: dict[str, dict[str, str]] = {
    name: {key: record.title for key, record in records.items()}
    for name, records in (
        ("lab", LABS),
        ("activation", ACTIVATIONS),
        ("network.output", ACTIVATIONS),
        ("network.optimizer", OPTIMIZERS),
        ("regression.model", MODELS),
    )
} | {
    "status": {"ready": "able to go on", "empty": "without points", "reached_target": "at its target loss"},
    "walk.inspect": {"unit": "a unit", "weight": "a weight"},
    "walk.stage": {
        "scale": "the inputs",
        "sum": "the weighted sums",
        "activate": "the activations",
        "loss": "the loss",
        "delta": "the deltas",
        "gradient": "the gradients",
        "update": "the update",
    },
}


def written(value: Any, share: bool = False) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return percent(value, 1).replace(".0%", "%") if share else short(value, 4 if abs(value) > 1e-4 else 2)
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def worded(name: str, value: Any) -> str:
    """A value of this measure or setting, as the screen calls it."""
    if isinstance(value, str):
        return _WORDS.get(name, {}).get(value, value)
    return ("on" if value else "off") if isinstance(value, bool) else written(value)
