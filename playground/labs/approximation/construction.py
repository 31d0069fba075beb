"""What the lab shows of a document, worked out on the worker. No Qt here."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from playground.approximation.api import Approximation, ApproximationSettings, built
from playground.approximation.targets import Target
from playground.core.errors import InputError
from playground.core.numbers import short
from playground.data.dataset import Array
from playground.data.frame import Span, span_of
from playground.labs.approximation.edits import target_of
from playground.scene.marks import Band, Boxes, Dots, Label, Line, Mark, Segments, vertical
from playground.scene.series import thinned
from playground.scene.theme import Theme
from playground.session.document import Document

SAMPLES = 700


@dataclass(frozen=True, eq=False)
class ConstructionScene:
    """Either `built`, or the `problem` that stands in its way."""

    settings: ApproximationSettings
    target: Target | None = None
    built: Approximation | None = None
    problem: str = ""
    # The ranges that frame the target well.
    x: Span | None = None
    y: Span | None = None
    target_marks: list[Mark] = field(default_factory=list)
    # The shaded area goes under the target's curve, and the network's curve over it.
    area_marks: list[Mark] = field(default_factory=list)
    network_marks: list[Mark] = field(default_factory=list)


class Probe(NamedTuple):
    """The network at the cursor's x."""

    x: float
    target: float
    output: float
    # The outputs of each hidden layer.
    hidden: list[Array]


def probe_at(result: Approximation | None, place: tuple[float, float] | None) -> Probe | None:
    if result is None or place is None or not result.borders[0] <= place[0] <= result.borders[-1]:
        return None
    x = np.array(place[:1])
    _, *hidden, y = (z[:, 0] for z in result.network.layer_outputs(x)[1])
    return Probe(place[0], result.target(x)[0], y[0], hidden)


def scene_of(document: Document, theme: Theme) -> ConstructionScene:
    settings = document.approximation
    try:
        target = target_of(document)
    except InputError as error:
        return ConstructionScene(settings, problem=str(error))
    x, y, marks = _target_picture(target, theme)
    across = span_of(np.array(target.span), 0.03)
    # Near a pole the values would flatten all the rest.
    known = y[np.isfinite(y)]
    up = span_of(
        np.quantile(known, [0.04, 0.96], method="nearest") if target.fault and len(known) else y, 0.14
    )
    try:
        result = built(target, settings)
    except InputError as error:
        return ConstructionScene(settings, target, None, str(error), across, up, marks)
    return ConstructionScene(
        settings, target, result, "", across, up, marks, *_network_marks(result, x, y, theme)
    )


@lru_cache(maxsize=1)
@np.errstate(all="ignore")
def _target_picture(target: Target, theme: Theme) -> tuple[Array, Array, list[Mark]]:
    even = np.linspace(*target.span, SAMPLES)
    if target.fault:
        poles = [start for start, end in target.faulty if start == end]
        x = np.union1d(even, np.ravel(target.faulty))
        y = np.where(np.isin(x, poles), np.nan, target.function(x))
        faults: list[Mark] = [vertical(pole, theme.danger, 1.5, dashed=True) for pole in poles]
        boxes = [[start, -np.inf, end, np.inf] for start, end in target.faulty if start < end]
        return x, y, [Boxes(boxes, theme.danger, 0.1), *faults, Line(x, y, theme.point, jagged=True)]
    x = np.union1d(even, target.mesh)
    y = target(x)
    if len(x) > 4 * SAMPLES:
        x, y = thinned(x, y, SAMPLES)
    turns = int(np.count_nonzero(np.diff(np.sign(np.diff(y)))))
    return x, y, [Line(x, y, theme.point, 1.8 if turns < 200 else 1.2, jagged=turns > 20)]


@np.errstate(all="ignore")
def _network_marks(result: Approximation, x: Array, y: Array, theme: Theme) -> tuple[list[Mark], list[Mark]]:
    """The network is straight between borders, so its output at the pieces' ends is its whole curve."""
    borders = result.borders
    ends = np.column_stack([borders[:-1], np.nextafter(borders[1:], -np.inf)]).ravel()
    output, both = result.predict(ends)[:, 0], np.union1d(x, ends)
    area = Band(both, np.interp(both, x, y), np.interp(both, ends, output), theme.accent, 0.2)
    return [area], [Line(ends, output, theme.accent, 2.6 if len(borders) < 50 else 1.8, jagged=True)]


def without_rounding(values: Array) -> Array:
    """For display: a weight of 2e−15 beside one of 12 is 0."""
    return np.where(abs(values) < 1e-11 * abs(values).max(), 0.0, values)


@np.errstate(all="ignore")
def largest_marks(result: Approximation, theme: Theme) -> list[Mark]:
    _, largest, x, y = result.differences
    if not largest:
        return []
    borders = result.borders
    # At a jump or a border the target's side of the gap lies a hair to the left.
    beside = result.target(np.array([x, max(x - 4 * np.spacing(abs(borders).max()), borders[0])])) - y
    reach = y + np.copysign(largest, beside[abs(abs(beside) - largest).argmin()])
    side = 1 if x < borders[0] / 2 + borders[-1] / 2 else -1
    return [
        Segments([[x, y, x, reach]], theme.danger, 2.4),
        Dots([x, x], [y, reach], theme.danger, 6),
        Label(x, y / 2 + reach / 2, short(largest, 3), theme.danger, (side, 0)),
    ]


@np.errstate(all="ignore")
def piece_marks(result: Approximation, unit: tuple[int, int], theme: Theme) -> list[Mark]:
    """Where a hidden unit fires and, if it feeds the output, what it adds there."""
    (layer, j), network, borders = unit, result.network, result.borders
    if not 0 < layer < len(network.weights) or j >= network.sizes[layer]:
        return []
    start, end = borders[j], borders[j + 1 if layer == 2 else -1]
    marks: list[Mark] = [Boxes([[start, -np.inf, end, np.inf]], theme.positive, 0.1)]
    if layer == len(network.weights) - 1:
        x = np.array([start, np.nextafter(end, -np.inf)])
        shares = network.weights[-1][0][:, None] * network.layer_outputs(x)[1][layer]
        # It is drawn on top of the units before it, where it is seen to make the difference.
        before = network.biases[-1][0] + shares[:j].sum(axis=0)
        ink = theme.negative if network.weights[-1][0, j] < 0 else theme.positive
        marks += [
            Band(x, before, before + shares[j], ink, 0.3),
            Line(x, before, theme.muted, 1.2, dashed=True),
            Line(x, before + shares[j], ink, 3),
        ]
    return marks
