"""All that one step shows. No Qt here: the worker calls this."""

from dataclasses import dataclass

import numpy as np

from playground.core.working import Formatter, Line, Words, is_cut
from playground.data.dataset import Dataset
from playground.network.explain import order
from playground.network.explain.exercise import working
from playground.network.explain.order import PassPosition
from playground.network.explain.reasons import reason
from playground.network.explain.traced import TracedPoint
from playground.network.model import Network


@dataclass(frozen=True, eq=False)
class WorkedStep:
    traced: TracedPoint
    walk: PassPosition
    step: order.PassStep
    lines: list[Line]
    why: list[Line]
    # Why the update cannot be applied.
    refusal: str

    @property
    def unit(self) -> int | None:
        return self.walk.unit if self.walk.form == "unit" and self.step.stage != "loss" else None


@np.errstate(all="ignore")
def worked_step(network: Network, data: Dataset, walk: PassPosition, most: int) -> WorkedStep:
    """`most` is how many rows and columns of a matrix there is room for."""
    traced, walk = TracedPoint.of(network, data, walk), order.settled(walk, network)
    step = order.PassStep(walk.stage, walk.layer)
    fmt = Formatter.fitting(walk.digits, max(network.sizes) if walk.form == "matrix" else 1, most)
    lines = working(traced, step, walk.unit if walk.form == "unit" else None, fmt)
    if walk.form == "matrix" and is_cut(lines):
        lines.append(
            [Words("Dots stand for entries with no room here. Choose One unit to see all of a sum.")]
        )
    if step.stage == "update" and traced.last > 1:
        lines.append([Words("Click a unit in the diagram to see another layer's changes.")])
    refusal = traced.refusal if step.stage == "update" else ""
    return WorkedStep(traced, walk, step, lines, reason(step, network) if walk.why else [], refusal)
