"""The strip of residuals under a curve. The worker calls this."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.core.numbers import rounded, short
from playground.data.dataset import Dataset
from playground.data.frame import Frame
from playground.regression.fit import Fit
from playground.regression.points import used_rows
from playground.scene import pictures
from playground.scene.marks import Bars, Dots, Mark, horizontal
from playground.scene.theme import Theme

_MOST_BARS = 400


class Residuals(NamedTuple):
    marks: list[Mark]
    # The axis goes this far to either side of 0.
    reach: float
    ticks: list[tuple[float, str]]
    sampled: bool


def finer(marks: list[Mark]) -> list[Mark]:
    """Points in the window are large enough to grab, and in a crowd their pale rims would wash them out."""
    dots = [mark for mark in marks if isinstance(mark, Dots)]
    crowded = sum(np.size(mark.x) for mark in dots) > 1000
    return [
        replace(mark, size=0.72 * mark.size, rim=mark.rim or mark.colour * crowded)
        if isinstance(mark, Dots)
        else mark
        for mark in marks
    ]


@np.errstate(all="ignore")
def residuals(model: pictures.Model, data: Dataset, frame: Frame, theme: Theme) -> Residuals:
    if isinstance(model, Fit):
        data = data.rows(used_rows(data, model.settings))
    few = data.thinned(pictures.MOST_MARKERS)
    predicted = model.predict(few.x).reshape(len(few), -1)
    misses = few.y[:, frame.target] - predicted[:, min(frame.target, predicted.shape[1] - 1)]
    marks: list[Mark] = []
    sizes = abs(misses)
    if isinstance(model, Fit) and model.points.sigma is not None and len(data) <= _MOST_BARS:
        marks.append(Bars(model.points.x[:, frame.across], model.residuals, model.points.sigma, theme.point))
        sizes = np.r_[sizes, abs(model.residuals) + model.points.sigma]
    marks += pictures.point_marks(few, frame, theme, (frame.places(few)[0], misses))
    marks.insert(len(marks) * (len(few) > 100), horizontal(0, theme.accent, 1.6))
    # The rounding errors of an exact fit are no pattern to magnify.
    least = 1e-9 * (frame.y[1] - frame.y[0])
    largest = float(sizes[np.isfinite(sizes)].max(initial=least))
    tick = rounded(0.85 * largest, 1)
    ticks = [(value, short(value)) for value in (-tick, 0.0, tick)]
    return Residuals(finer(marks), 1.35 * largest, ticks, len(few) < len(data))
