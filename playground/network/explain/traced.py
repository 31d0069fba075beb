"""One point on its way through one network: the numbers that the steps write out, and their checks."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, log10
from typing import NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.data.features import evaluate
from playground.network.activations import ACTIVATIONS, value_and_slope
from playground.network.explain.order import PassPosition
from playground.network.model import Network, Trace


def chosen_row(walk: PassPosition, data: Dataset) -> int:
    """With no points, −1."""
    if walk.point is None and len(data):
        return int(data.test.argmin())
    return min(walk.point or 0, len(data) - 1)


@dataclass(frozen=True, eq=False)
class TracedPoint:
    """Layer 0 is the inputs."""

    network: Network
    data: Dataset
    row: int
    chosen_rate: float | None = None

    @classmethod
    def of(cls, network: Network, data: Dataset, walk: PassPosition) -> "TracedPoint":
        if not len(data):
            raise InputError("There is no point to follow. Place one on the canvas, or choose a preset.")
        traced = cls(network, data, chosen_row(walk, data), walk.rate)
        if not np.isfinite(traced.trace.inputs).all():
            raise InputError("An input feature has no value at this point. Choose another point.")
        return traced

    @property
    def x(self) -> Array:
        return self.data.x[self.row]

    @cached_property
    def d(self) -> Array:
        """In the user's units; one-hot for classes."""
        return self.data.rows(slice(self.row, self.row + 1)).d[0]

    @cached_property
    def features(self) -> Array:
        return evaluate(self.network.features, self.x[None])[0]

    @cached_property
    def trace(self) -> Trace:
        return self.network.trace(self.x, self.d)

    @cached_property
    def gradients(self) -> Network:
        """The network's shape, with ∂Eₙ/∂w in the place of each weight and bias."""
        trace = self.trace
        return replace(
            self.network, weights=tuple(trace.weight_gradients), biases=tuple(trace.bias_gradients)
        )

    @property
    def last(self) -> int:
        return len(self.network.weights)

    def activation(self, layer: int) -> str:
        return self.network.activations[layer - 1] if layer else "identity"

    def u(self, layer: int) -> Array:
        return self.trace.u[layer - 1] if layer else self.trace.inputs

    def z(self, layer: int) -> Array:
        return self.trace.z[layer - 1] if layer else self.trace.inputs

    def delta(self, layer: int) -> Array:
        return self.trace.deltas[layer - 1]

    def off(self, layer: int) -> list[int]:
        return [j for hidden, j in self.network.off if hidden == layer - 1]

    def slope(self, layer: int) -> Array:
        _, slope = value_and_slope(self.activation(layer), self.u(layer))
        slope[self.off(layer)] = 0
        return slope

    @cached_property
    def rate(self) -> float:
        return self.chosen_rate or safe_rate(self.network, self.x, self.d)

    @cached_property
    def updated(self) -> Network:
        return sgd_step(self.network, self.trace, self.rate)

    @cached_property
    def loss_after(self) -> float:
        return self.updated.trace(self.x, self.d).loss

    @property
    def refusal(self) -> str:
        """Why the update cannot be applied, if it cannot."""
        if self.data.test[self.row]:
            return "This is a test point, which the network must not learn from. Choose a training point."
        if not (np.isfinite(self.loss_after) and np.isfinite(self.updated.flat()).all()):
            return "This update is too large to compute. Lower the rate, or turn scaling on."
        return ""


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
