"""All that the collapse shows. No Qt here: the worker calls this."""

from typing import NamedTuple

from playground.core.working import Formatter, Line, Words, is_cut
from playground.data.dataset import Dataset
from playground.data.frame import Frame
from playground.labs.network.edits import explored
from playground.network.explain import affine
from playground.network.explain.affine import FactorName
from playground.network.explain.merging import (
    general_working,
    in_user_units,
    largest_difference,
    merge_reason,
    merge_working,
)
from playground.network.explain.order import PassPosition
from playground.network.model import Network
from playground.scene.pictures import resolution


class Collapse(NamedTuple):
    network: Network
    smaller: Network
    data: Dataset
    difference: float
    lines: list[Line]
    # The linear hidden layers, and the index among them of the one whose merge is shown.
    middles: list[int]
    merge: int
    # The layer and unit whose factors are being edited, and their values.
    layer: int
    unit: int
    factors: dict[FactorName, float]


def collapse(network: Network, data: Dataset, frame: Frame, walk: PassPosition, most: int) -> Collapse:
    linear = affine.linear_layers(network)
    middles = [layer for layer in linear if layer < len(network.weights)]
    deep, fmt = explored(network, walk), Formatter.fitting(walk.digits, max(network.sizes), most)
    smaller, merge = affine.collapsed(deep), min(walk.merge, len(middles) - 1)
    layer = min(linear, key=lambda each: abs(each - walk.layer))
    unit = min(walk.unit, network.sizes[layer] - 1)
    if walk.general:
        lines = general_working(network, layer, unit, walk.factors, fmt)
        if layer in middles or layer - 1 in middles:
            lines += merge_working(deep, layer if layer in middles else layer - 1, fmt)
    else:
        lines = merge_reason(deep, middles[merge]) + merge_working(deep, middles[merge], fmt)
    lines += in_user_units(smaller, fmt)
    if is_cut(lines):
        lines.append([Words("Dots stand for entries with no room here. Maximise this card to see more.")])
    grid = frame.grid(data, resolution(deep, data, frame, fine=False))
    factors = {name: float(v[unit]) for name, v in affine.factors_of(network, layer, walk.factors).items()}
    difference = largest_difference(deep, smaller, grid)
    return Collapse(network, smaller, data, difference, lines, middles, merge, layer, unit, factors)
