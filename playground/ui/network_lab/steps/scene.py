"""All that one step shows. No Qt here: the worker calls this."""

from dataclasses import dataclass

import numpy as np

from playground.data.dataset import Dataset
from playground.experiment.inside import order
from playground.experiment.inside.exercise import working
from playground.experiment.inside.reasons import reason
from playground.experiment.inside.tour import Tour
from playground.experiment.inside.working import Line, Pen, Words, is_cut
from playground.experiment.walk import Walk
from playground.network.model import Network


@dataclass(frozen=True, eq=False)
class Scene:
    tour: Tour
    walk: Walk
    step: order.Step
    lines: list[Line]
    why: list[Line]
    # Why the update cannot be applied.
    refusal: str

    @property
    def unit(self) -> int | None:
        return self.walk.unit if self.walk.form == "unit" and self.step.stage != "loss" else None


@np.errstate(all="ignore")
def scene(network: Network, data: Dataset, walk: Walk, most: int) -> Scene:
    """`most` is how many rows and columns of a matrix there is room for."""
    tour, walk = Tour.of(network, data, walk), order.settled(walk, network)
    step = order.Step(walk.stage, walk.layer)
    pen = Pen.fitting(walk.digits, max(network.sizes) if walk.form == "matrix" else 1, most)
    lines = working(tour, step, walk.unit if walk.form == "unit" else None, pen)
    if walk.form == "matrix" and is_cut(lines):
        lines.append(
            [Words("Dots stand for entries with no room here. Choose One unit to see all of a sum.")]
        )
    if step.stage == "update" and tour.last > 1:
        lines.append([Words("Click a unit in the diagram to see another layer's changes.")])
    refusal = tour.refusal if step.stage == "update" else ""
    return Scene(tour, walk, step, lines, reason(step, network) if walk.why else [], refusal)
