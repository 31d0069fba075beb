"""What can be done with one point's gradient: check it by finite differences, or take a step along it."""

from dataclasses import replace
from math import ceil, log10
from typing import NamedTuple

import numpy as np

from playground.data.dataset import Array
from playground.network.activations import ACTIVATIONS
from playground.network.model import Network, Trace


class Difference(NamedTuple):
    """The loss with one weight raised and lowered by h."""

    h: float
    above: float
    below: float
    # A unit's u crosses 0 between the two, where its activation has no single slope.
    kink: bool

    @property
    def estimate(self) -> float:
        return (self.above - self.below) / (2 * self.h)


def parameter(network: Network, layer: int, j: int, i: int | None) -> float:
    """w_ji of a computing layer, or bⱼ if i is None."""
    return float(network.biases[layer][j] if i is None else network.weights[layer][j, i])


def finite_difference(network: Network, x: Array, d: Array, layer: int, j: int, i: int | None) -> Difference:
    trace, w = network.trace(x, d), parameter(network, layer, j, i)
    # It is u that must move only a little, and an unscaled input can be large.
    z = 1.0 if i is None else abs(float([trace.inputs, *trace.z][layer][i]))
    h = 10.0 ** (-5 - ceil(log10(min(max(z / 10, 1.0), 1e300))))
    above, below = (network.with_weight(layer, j, i, w + step).trace(x, d) for step in (h, -h))
    kink = any(
        (k, unit) not in network.off
        for k, name in enumerate(network.activations)
        if ACTIVATIONS[name].kinked
        for unit in np.flatnonzero((above.u[k] >= 0) != (below.u[k] >= 0)).tolist()
    )
    return Difference(h, above.loss, below.loss, kink)


@np.errstate(all="ignore")
def sgd_step(network: Network, trace: Trace, rate: float) -> Network:
    """w ← w − η·∂Eₙ/∂w for every weight and bias, and nothing else."""
    return replace(
        network,
        weights=tuple(w - rate * g for w, g in zip(network.weights, trace.weight_gradients, strict=True)),
        biases=tuple(b - rate * g for b, g in zip(network.biases, trace.bias_gradients, strict=True)),
    )


def safe_rate(network: Network, x: Array, d: Array) -> float:
    """The largest power of ten, up to 0.1, with which a step lowers this point's loss."""
    trace = network.trace(x, d)
    rates = (float(f"1e-{power}") for power in range(1, 21))
    return next((r for r in rates if sgd_step(network, trace, r).trace(x, d).loss <= trace.loss), 0.1)
