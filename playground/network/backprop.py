"""Backpropagation. Training, the step-through and Levenberg–Marquardt all run these calls.

Arrays have a row per unit and a column per point. A layer's matrix is [W | b], and its input has a last
row of ones, so that one product gives Wz + b and one gives the gradients of both. Lists start at the
first computing layer; only `z` starts at the input.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, groupby, pairwise

import numpy as np

from playground.data.dataset import Array
from playground.network.activations import ACTIVATIONS, softmax
from playground.network.training.recording import Calls, call


def matrices(flat: Array, sizes: Sequence[int]) -> list[Array]:
    """Each layer's [W | b], as a view of the one array that holds them all."""
    views, start, rest = [], 0, flat.shape[1:]
    for before, units in pairwise(sizes):
        end = start + units * (before + 1)
        views.append(flat[start:end].reshape((units, before + 1, *rest)))
        start = end
    return views


class Pass:
    """The arrays for a fixed number of points, and the calls that fill them from `parameters`."""

    def __init__(
        self,
        parameters: Array,
        sizes: Sequence[int],
        activations: Sequence[str],
        points: int,
        off: Sequence[tuple[int, int]] = (),
        dropout: bool = False,
        gradient: Array | None = None,
    ) -> None:
        self.activations = activations
        self.w = matrices(parameters, sizes)
        self.gradient = np.empty_like(parameters) if gradient is None else gradient
        self.dw = matrices(self.gradient, sizes)

        # The caller fills `batch`: inputs, a row of ones, targets.
        self.batch = np.empty((sizes[0] + 1 + sizes[-1], points), parameters.dtype)
        self.batch[sizes[0]] = 1
        self.x, self.d = self.batch[: sizes[0]], self.batch[sizes[0] + 1 :]

        # Layers lie one above another, so that a single call can find the slopes of many.
        self._edges = edges = [0, *accumulate(units + 1 for units in sizes[1:])]
        self._u, z, self._slope, delta, f = np.empty((5, edges[-1], points), parameters.dtype)
        self.mask = np.ones((edges[-2], points), parameters.dtype) if off or dropout else None
        self._f = z if self.mask is None else f
        for edge in edges[1:]:
            self._u[edge - 1] = z[edge - 1] = self._f[edge - 1] = 1
        if self.mask is not None:
            self.mask[[edges[layer] + unit for layer, unit in off]] = 0

        self._rows = rows = [slice(start, end - 1) for start, end in pairwise(edges)]
        self.u = [self._u[units] for units in rows]
        self.slope = [self._slope[units] for units in rows]
        self.delta = [delta[units] for units in rows]
        self.y = self.u[-1] if activations[-1] == "identity" else self._f[rows[-1]]
        self.z = [self.x, *(z[units] for units in rows[:-1]), self.y]
        self.z_and_1 = [self.batch[: sizes[0] + 1], *(z[a:b] for a, b in pairwise(edges[:-1]))]
        self._delta_and_spare = [delta[a:b] for a, b in pairwise(edges)]

    @cached_property
    def forward(self) -> Calls:
        calls: Calls = []
        for layer, (name, units) in enumerate(zip(self.activations, self._rows, strict=True)):
            u, f = self.u[layer], self._f[units]
            # u = Wz + b
            calls.append(call(self.w[layer].dot, self.z_and_1[layer], u))
            # z = f(u)
            if self.z[layer + 1] is not u:
                calls += softmax(u, f) if name == "softmax" else ACTIVATIONS[name].forward(u, f)
            if self.mask is not None and u is not self.u[-1]:
                calls.append(call(np.multiply, f, self.mask[units], self.z[layer + 1]))
        return calls

    @property
    def has_output_slope(self) -> bool:
        return self.activations[-1] not in ("identity", "softmax")

    @cached_property
    def slopes(self) -> Calls:
        """f′(u), for neighbouring layers with the same f at once."""
        calls: Calls = []
        first = 0
        for name, alike in groupby(self.activations if self.has_output_slope else self.activations[:-1]):
            last = first + len(list(alike))
            rows = slice(self._edges[first], self._edges[last] - 1)
            calls += ACTIVATIONS[name].derive(self._u[rows], self._f[rows], self._slope[rows])
            first = last
        if self.mask is not None:
            hidden = self._slope[: len(self.mask)][:-1]
            calls.append(call(np.multiply, hidden, self.mask[:-1], hidden))
        return calls

    @cached_property
    def output_delta(self) -> Calls:
        # δ = y − d, for an identity output with squared loss and for softmax with cross-entropy
        calls: Calls = [call(np.subtract, self.y, self.d, self.delta[-1])]
        if self.has_output_slope:
            # δ = (y − d)·f′(u)
            calls.append(call(np.multiply, self.delta[-1], self.slope[-1], self.delta[-1]))
        return calls

    @cached_property
    def hidden_deltas(self) -> Calls:
        calls: Calls = []
        for layer in reversed(range(len(self.w) - 1)):
            # δⱼ = f′(uⱼ) Σₖ w_kj δₖ; the biases' sum falls in a spare row
            calls.append(call(self.w[layer + 1].T.dot, self.delta[layer + 1], self._delta_and_spare[layer]))
            calls.append(call(np.multiply, self.delta[layer], self.slope[layer], self.delta[layer]))
        return calls

    @cached_property
    def backward(self) -> Calls:
        """After `forward`, leaves the sum of the points' gradients in `gradient`."""
        # ∂Eₙ/∂w_ji = δⱼzᵢ and ∂Eₙ/∂bⱼ = δⱼ·1
        sums = [
            call(delta.dot, z.T, dw) for delta, z, dw in zip(self.delta, self.z_and_1, self.dw, strict=True)
        ]
        return [*self.slopes, *self.output_delta, *self.hidden_deltas, *sums]

    def errors(self) -> Array:
        """After `forward`, each output unit's share of E = ΣEₙ."""
        if self.activations[-1] != "softmax":
            # Eₙ = ½‖y − d‖²
            difference = self.y - self.d
            return 0.5 * np.vecdot(difference, difference)
        # Eₙ = −Σ dₖ ln yₖ
        errors = -np.vecdot(self.d, np.log(self.y))
        if sum(errors.tolist()) < np.inf:
            return errors
        # A tiny yₖ has rounded to 0, but u still holds its logarithm.
        u = self.u[-1] - self.u[-1].max(axis=0)
        return np.vecdot(self.d, np.log(np.exp(u).sum(axis=0)) - u)
