"""Backpropagation carried one step further, to the pixels, and a push along that gradient."""

import numpy as np

from playground.data.dataset import Array
from playground.data.raster import Raster
from playground.network.model import Network, Trace

# One step of a push has the length of this much ink in one pixel.
STEP = 0.08
MOST_STEPS = 200


def pixel_gradient(network: Network, raster: Raster, trace: Trace) -> Array:
    """∂E/∂xᵢ = Σⱼ w_ji δⱼ as a picture, where a pixel x runs from 0 for paper to 1 for ink."""
    per_input = network.weights[0].T @ trace.deltas[0] / network.input_scaling.scale
    return (per_input * (raster.ink - raster.paper)).reshape(raster.shape)


def pushed(network: Network, raster: Raster, levels: Array, target: int | None = None) -> tuple[Array, Array]:
    """Pictures along the push and their probabilities, until a little after the reading has changed.

    It climbs the loss of the first reading or, with a `target`, descends the loss of that class.
    """
    first = int(network.predict(raster.inputs(levels)[None]).argmax())
    pictures, chances, last = [], [], MOST_STEPS
    for step in range(MOST_STEPS + 1):
        trace = network.trace(raster.inputs(levels), first if target is None else target)
        pictures.append(levels)
        chances.append(trace.z[-1])
        reading = trace.z[-1].argmax()
        if reading != first and target in (None, reading):
            last = min(last, step + max(step // 2, 4))
        way = pixel_gradient(network, raster, trace) * (1 if target is None else -1)
        # There is nothing lighter than paper, or darker than ink.
        way[((levels <= 0) & (way < 0)) | ((levels >= 1) & (way > 0))] = 0
        if step >= last or not 0 < (length := np.linalg.norm(way)) < np.inf:
            break
        levels = np.clip(levels + STEP * way / length, 0, 1)
    return np.array(pictures), np.array(chances)
