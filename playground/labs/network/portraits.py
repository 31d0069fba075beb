"""What the diagram shows of each unit and weight matrix. No Qt here: the worker calls this."""

from dataclasses import dataclass

import numpy as np

from playground.data.dataset import Array, Dataset
from playground.data.frame import Frame
from playground.network.activations import ACTIVATIONS
from playground.network.model import Network
from playground.scene import shading
from playground.scene.pictures import affordable
from playground.scene.theme import Theme

# A layer of up to this many units is never a mosaic.
ALWAYS_TILES = 10


@dataclass(frozen=True, eq=False)
class Portraits:
    """Lists by layer, the inputs first."""

    network: Network
    data: Dataset
    # units × rows × columns, top row first; a curve has one row.
    pixels: list[Array]
    # units × places, from −1 to 1; empty on a map.
    curves: list[Array]
    # For each unit "", "dead" or "saturated".
    ailments: list[Array]
    # Pictures of the wide weight matrices, with the biases as the last column.
    matrices: list[Array]


def levels(z: Array, activation: str) -> Array:
    """Outputs, a row per unit, on the colour scale. Unbounded ones are measured against their own largest."""
    if ACTIVATIONS[activation].bounds[1] == 1:
        return z
    largest = np.fmax.reduce(np.where(np.isfinite(z), abs(z), 0), axis=-1, keepdims=True)
    if activation != "identity":
        # A unit that a penalty has all but silenced must not look as strong as the others.
        largest = np.maximum(largest, largest.max() / 20)
    # An input that is held near its mean is no picture, and stays pale.
    return z / np.maximum(largest, np.where(np.ptp(z, axis=-1, keepdims=True) == 0, 1, 1e-9))


def ailments(u: Array, activation: str) -> Array:
    """A unit whose slope is next to nothing at (nearly) every point passes no gradient back."""
    found = np.full(len(u), "", "U9")
    low, high = ACTIVATIONS[activation].live
    flat = np.count_nonzero((u < low) | (u > high), axis=1)
    if u.size and low == 0:
        found[flat == u.shape[1]] = "dead"
    else:
        found[flat > 0.95 * u.shape[1]] = "saturated"
    return found


def portraits(
    network: Network, data: Dataset, frame: Frame, theme: Theme, room: tuple[int, int]
) -> Portraits:
    """`room` is the width and height in pixels that a weight matrix can have."""
    points = max(affordable(network, 1.5e6), 64)
    is_map = frame.is_map(data)
    count = min(int(points**0.5), max(room[0] // 2 + 4, 12), 26) if is_map else min(points, 36)
    grid = frame.grid(data, count)
    training = data.training.thinned(min(points, 400))
    us, zs = network.layer_outputs(np.concatenate([grid, training.x]))
    pixels, curves = [], []
    for z, name in zip(zs, ("identity", *network.activations), strict=True):
        level = levels(z[:, : len(grid)], name)
        if name == "softmax":
            which = np.arange(len(level))[:, None].repeat(len(grid), 1)
            picture = shading.tinted(which, level, theme.classes, theme, 0.9)
        else:
            picture = shading.diverging(level, theme, (0.9 if len(z) <= 16 else 0.65) if is_map else 0.38)
        pixels.append(picture.reshape(len(z), -1, count)[:, ::-1])
        if not is_map:
            one_sided = ACTIVATIONS[name].bounds[0] == 0
            curves.append(np.nan_to_num(2 * level - 1 if one_sided else level).clip(-1, 1))
    sick = [ailments(u[:, len(grid) :], name) for u, name in zip(us, network.activations, strict=True)]
    if len(training) < data.training_count:
        # A unit that fires for a few points that were not looked at is not dead.
        sick = _confirmed(network, data, sick)
    layers = zip(network.weights, network.biases, strict=True)
    matrices = [
        matrix_picture(w, b, theme, room) if max(w.shape) > ALWAYS_TILES else w[:0] for w, b in layers
    ]
    return Portraits(network, data, pixels, curves, [np.full(len(zs[0]), ""), *sick], matrices)


def _confirmed(network: Network, data: Dataset, sick: list[Array]) -> list[Array]:
    if not any((found == "dead").any() for found in sick):
        return sick
    us, _ = network.layer_outputs(data.training.thinned(max(affordable(network, 3e7), 256)).x)
    return [
        np.where((u < 0).all(axis=1) | (found != "dead"), found, "")
        for u, found in zip(us, sick, strict=True)
    ]


def matrix_picture(w: Array, b: Array, theme: Theme, room: tuple[int, int]) -> Array:
    down, across = -(-len(w) // max(room[1], 16)), -(-w.shape[1] // max(room[0], 16))
    shown = np.column_stack([w[::down, ::across], b[::down]])
    # Against the largest weight, so that the few which matter stand out. A bias can dwarf them all.
    return shading.diverging(shown / max(float(abs(shown[:, :-1]).max()), 1e-30), theme)
