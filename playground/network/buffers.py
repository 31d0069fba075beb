"""The arrays that backpropagation fills, for a fixed number of points."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

import numpy as np

from playground.data.dataset import Array
from playground.network.activations import ACTIVATIONS


def matrices(flat: Array, sizes: Sequence[int]) -> list[Array]:
    """Each layer's [W | b], as a view of the last axis of the one array that holds them all."""
    views, start = [], 0
    for before, units in pairwise(sizes):
        end = start + units * (before + 1)
        views.append(flat[..., start:end].reshape((*flat.shape[:-1], units, before + 1)))
        start = end
    return views


class Buffers:
    """Dictionaries by layer, from 1 for the input. `parameters` has a row per network of a stack."""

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
        self.L = L = len(sizes)
        self.f = {l: ACTIVATIONS[name] for l, name in enumerate(activations, 2)}
        self.classifies = activations[-1] == "softmax"
        self.curved_output = activations[-1] not in ("identity", "softmax")
        self.gradient = np.empty_like(parameters) if gradient is None else gradient
        self.w, self.dw = (dict(enumerate(matrices(flat, sizes), 2)) for flat in (parameters, self.gradient))

        # Layers lie one above another, each over a row of ones. Units are the outer axis in memory, also in
        # a stack, so that any run of layers is one block.
        edges = [0, *accumulate(units + 1 for units in sizes[1:])]
        shape, dtype = (*parameters.shape[:-1], points), parameters.dtype
        u, z, slope, delta = (np.empty((edges[-1], *shape), dtype).swapaxes(0, -2) for _ in range(4))
        passed = np.empty_like(z) if off or dropout else z
        for edge in edges[1:]:
            u[..., edge - 1, :] = z[..., edge - 1, :] = passed[..., edge - 1, :] = 1
        rows = {l: np.s_[..., start : end - 1, :] for l, (start, end) in enumerate(pairwise(edges), 2)}
        self.u, self.z, self.slope, self.delta = ({l: a[rows[l]] for l in rows} for a in (u, z, slope, delta))
        if activations[-1] == "identity":
            self.z[L] = self.u[L]

        # The caller fills `batch`: inputs, a row of ones, targets.
        self.batch = np.empty((sizes[0] + 1 + sizes[-1], *shape), dtype).swapaxes(0, -2)
        self.batch[..., sizes[0], :] = 1
        self.x, self.d = self.batch[..., : sizes[0], :], self.batch[..., sizes[0] + 1 :, :]
        self.z_and_1 = {l: passed[..., a:b, :] for l, (a, b) in enumerate(pairwise(edges[:-1]), 2)}
        self.z_and_1[1] = self.batch[..., : sizes[0] + 1, :]

        self.mask: dict[int, Array] = {}
        self.passed = self.z
        if off or dropout:
            self.masks = np.ones_like(z[..., : edges[-2], :])
            self.masks[..., [edges[layer] + unit for layer, unit in off], :] = 0
            self.mask = {l: self.masks[rows[l]] for l in range(2, L)}
            self.passed = self.z | {l: passed[rows[l]] for l in self.mask}

        # Runs of layers with the same f, whose slopes take one call.
        self.alike, first = [], 0
        for name, run in groupby(activations if self.curved_output else activations[:-1]):
            last = first + len(list(run))
            block = np.s_[..., edges[first] : edges[last] - 1, :]
            self.alike.append((ACTIVATIONS[name], u[block], z[block], slope[block]))
            first = last
