"""Batches of pictures, each moved by a few pixels at random."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playground.data.dataset import Array, Dataset
from playground.network.buffers import Buffers
from playground.network.model import Network
from playground.network.settings import NetworkSettings

# Puts these training points into a batch. In a stack, there is a row of them for each network.
Fill = Callable[[Array], object]


class Shifts:
    """A picture's shift follows from the seed and the epoch alone, so any place in a run can be resumed."""

    def __init__(self, pictures: Dataset, network: Network, members: Sequence[NetworkSettings]) -> None:
        assert pictures.raster is not None
        self._members, self._scaling, self._targets = members, network.input_scaling, pictures.d
        self._margin = margin = max(member.shift for member in members)
        # Bytes stay bytes until they are in a batch, since they are four times as quick to gather.
        shape, edges = pictures.raster.shape, ((0, 0), (margin, margin), (margin, margin))
        padded = np.pad(pictures.x.reshape(-1, *shape), edges, constant_values=pictures.raster.paper)
        self._windows = sliding_window_view(padded, shape, axis=(1, 2))
        self._epoch, self._corners = -1, np.zeros(0, np.intp)

    def begin(self, epoch: int) -> None:
        if epoch != self._epoch:
            shape = 2, len(self._windows)
            moves = [
                np.random.default_rng([each.seed, 5, epoch]).integers(-each.shift, each.shift + 1, shape)
                for each in self._members
            ]
            self._epoch, self._corners = epoch, self._margin + np.stack(moves, 1)

    def feeding(self, net: Buffers) -> Fill:
        """Gives the buffers an input layer with each picture's pixels together, which saves transposing."""
        rows = np.ones(net.z_and_1[1].mT.shape, net.x.dtype)
        net.z_and_1[1], pixels = rows.mT, rows[..., :-1]
        shift, factor = float(self._scaling.shift[0]), 1 / float(self._scaling.scale[0])
        member = np.arange(len(rows))[:, None] if rows.ndim == 3 else 0

        def fill(chosen: Array) -> None:
            down, across = self._corners[:, member, chosen]
            pixels[:] = self._windows[chosen, down, across].reshape(pixels.shape)
            # Whole rows are quicker than the pixels alone.
            if shift:
                np.subtract(rows, shift, rows)
            np.multiply(rows, factor, rows)
            rows[..., -1] = 1
            net.d[:] = self._targets[chosen].mT

        return fill
