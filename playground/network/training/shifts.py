"""Batches of pictures, each moved by a few pixels at random."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playground.data.dataset import Array
from playground.network.settings import NetworkSettings
from playground.network.training.problem import Problem


class Shifts:
    """A picture's shift follows from the seed and the epoch alone, so any place in a run can be resumed."""

    def __init__(self, problem: Problem, members: Sequence[NetworkSettings]) -> None:
        assert problem.raster is not None
        self._members, self._shape, self._pixels = members, problem.raster.shape, problem.network.inputs
        self._margin = margin = max(member.shift for member in members)
        pictures = problem.train[: self._pixels].T.reshape(-1, *self._shape)
        # Paper comes in at the edge.
        paper = problem.network.input_scaling.apply(np.array(problem.raster.paper))[0]
        padded = np.pad(pictures, ((0, 0), (margin, margin), (margin, margin)), constant_values=paper)
        self._windows = sliding_window_view(padded, self._shape, axis=(1, 2))  # type: ignore[call-overload]
        self._targets = np.ascontiguousarray(problem.train[self._pixels + 1 :])
        self._epoch, self._corners = -1, np.zeros(0, np.intp)

    def begin(self, epoch: int) -> None:
        if epoch != self._epoch:
            shape = 2, len(self._windows)
            moves = [
                np.random.default_rng([each.seed, 5, epoch]).integers(-each.shift, each.shift + 1, shape)
                for each in self._members
            ]
            self._epoch, self._corners = epoch, self._margin + np.stack(moves, 1)

    def fill(self, columns: Array, batch: Array) -> None:
        """In a stack, `columns` has a row for each network. `batch` has the inputs as its first axis."""
        member = np.arange(len(columns))[:, None] if columns.ndim == 2 else 0
        down, across = self._corners[:, member, columns]
        pictures = self._windows[columns, down, across].reshape(*columns.shape, self._pixels)
        batch[: self._pixels] = np.moveaxis(pictures, -1, 0)
        batch[self._pixels + 1 :] = self._targets[:, columns]
