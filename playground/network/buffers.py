"""The arrays that backpropagation fills, for a fixed number of points."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Any

import numpy as np

from playground.data.dataset import Array
from playground.network.activations import ACTIVATIONS


def matrices(flat: Array, sizes: Sequence[int]) -> list[Array]:
    """Each layer's [W | b], as a view of the last axis of the one array that holds them all."""
    return [flat[part].reshape(shape) for part, shape in _layout(flat.shape[:-1], *sizes)]


@lru_cache
def _layout(stack: tuple[int, ...], *sizes: int) -> list[tuple[Any, tuple[int, ...]]]:
    shapes = [(*stack, units, before + 1) for before, units in pairwise(sizes)]
    edges = pairwise(accumulate((shape[-2] * shape[-1] for shape in shapes), initial=0))
    return [(np.s_[..., start:end], shape) for (start, end), shape in zip(edges, shapes, strict=True)]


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
        self.w = dict(enumerate(matrices(parameters, sizes), 2))
        self.dw = dict(enumerate(matrices(self.gradient, sizes), 2))

        # Layers lie one above another, each over a row of ones. Units are the outer axis in memory, also in
        # a stack, so that any run of layers is one block.
        edges, rows, rows_and_1, runs = _rows(*sizes, names=(*activations,), slope_last=self.curved_output)
        shape, dtype = (*parameters.shape[:-1], points), parameters.dtype
        u, z, slope, delta = np.empty((4, edges[-1], *shape), dtype).swapaxes(1, -2)
        passed = np.empty_like(z) if off or dropout else z
        for edge in edges[1:-1]:
            u[..., edge - 1, :] = z[..., edge - 1, :] = passed[..., edge - 1, :] = 1
        self.u, self.z, self.slope, self.delta = [
            {l: a[r] for l, r in rows.items()} for a in (u, z, slope, delta)
        ]
        if activations[-1] == "identity":
            self.z[L] = self.u[L]
        # Runs of layers with the same f, whose slopes take one call.
        self.alike = [(ACTIVATIONS[name], u[block], z[block], slope[block]) for name, block in runs]

        # The caller fills `batch`: inputs, a row of ones, targets.
        self.batch = np.empty((sizes[0] + 1 + sizes[-1], *shape), dtype).swapaxes(0, -2)
        self.batch[..., sizes[0], :] = 1
        self.x, self.d = self.batch[..., : sizes[0], :], self.batch[..., sizes[0] + 1 :, :]
        self.z_and_1 = {l: passed[r] for l, r in rows_and_1.items()}
        self.z_and_1[1] = self.batch[..., : sizes[0] + 1, :]

        self.mask: dict[int, Array] = {}
        self.passed = self.z
        if off or dropout:
            self.masks = np.ones_like(z[..., : edges[-2], :])
            self.masks[..., [edges[layer] + unit for layer, unit in off], :] = 0
            self.mask = {l: self.masks[rows[l]] for l in range(2, L)}
            self.passed = self.z | {l: passed[rows[l]] for l in self.mask}


@lru_cache
def _rows(*sizes: int, names: tuple[str, ...], slope_last: bool) -> tuple[Any, ...]:
    """Where the layers start; their rows, without and with the ones; the rows of each run of one f."""
    edges = [0, *accumulate(units + 1 for units in sizes[1:])]
    rows = {l: np.s_[..., start : end - 1, :] for l, (start, end) in enumerate(pairwise(edges), 2)}
    rows_and_1 = {l: np.s_[..., start:end, :] for l, (start, end) in enumerate(pairwise(edges[:-1]), 2)}
    runs, first = [], 0
    for name, run in groupby(names if slope_last else names[:-1]):
        last = first + len(list(run))
        runs.append((name, np.s_[..., edges[first] : edges[last] - 1, :]))
        first = last
    return edges, rows, rows_and_1, runs
