"""Batches of pictures, each moved by a few pixels at random."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from playground.data.dataset import Array, Dataset
from playground.network.buffers import Buffers
from playground.network.model import Network
from playground.network.settings import NetworkSettings

# Cuts these training points into so many batches, and loads each in turn. A stack has a row for each network.
Feed = Callable[[Array, int], Iterable[object]]


class Shifts:
    """A picture's shift follows from the seed and the epoch alone, so any place in a run can be resumed."""

    def __init__(self, pictures: Dataset, network: Network, members: Sequence[NetworkSettings]) -> None:
        assert pictures.raster is not None
        self._members, self._scaling, self._targets = members, network.input_scaling, pictures.d
        self._margin = margin = max(member.shift for member in members)
        # Bytes stay bytes until they are in a batch, since they are four times as quick to gather.
        shape, edges = pictures.raster.shape, ((0, 0), (margin, margin), (margin, margin))
        pixels = np.ascontiguousarray(pictures.x).reshape(-1, *shape)
        padded = np.pad(pixels, edges, constant_values=pictures.raster.paper)
        # A line of pixels is one item, which is copied whole. Picture, shift down, shift across, line:
        line = f"V{shape[1] * padded.itemsize}"
        places = len(padded), 2 * margin + 1, 2 * margin + 1, shape[0]
        self._windows = np.ndarray(places, line, padded, strides=(*padded.strides, padded.strides[1]))
        self._dtype = padded.dtype

    def begin(self, epoch: int) -> None:
        shape = 2, len(self._windows)
        moves = [
            np.random.default_rng([each.seed, 5, epoch]).integers(-each.shift, each.shift + 1, shape)
            for each in self._members
        ]
        self._corners = self._margin + np.stack(moves, 1)

    def feeding(self, net: Buffers) -> Feed:
        """Gives the buffers an input layer with each picture's pixels together, which saves transposing."""
        rows = np.ones(net.z_and_1[1].mT.shape, net.x.dtype)
        net.z_and_1[1], pixels = rows.mT, rows[..., :-1]
        shift, factor = float(self._scaling.shift[0]), 1 / float(self._scaling.scale[0])
        member = np.arange(len(rows))[:, None] if rows.ndim == 3 else 0

        def feed(order: Array, batches: int) -> Iterator[None]:
            for chosen in order.reshape(*order.shape[:-1], batches, -1).swapaxes(0, -2):
                down, across = self._corners[:, member, chosen]
                pixels[:] = self._windows[chosen, down, across].view(self._dtype).reshape(pixels.shape)
                # Whole rows are quicker than the pixels alone.
                if shift:
                    np.subtract(rows, shift, rows)
                np.multiply(rows, factor, rows)
                rows[..., -1] = 1
                net.d[:] = self._targets.take(chosen, 0).mT
                yield

        return feed
