"""Mini-batch gradient descent: which points come next, and the calls that learn from them."""

from functools import partial

import numpy as np

from playground.data.dataset import Array
from playground.network.backprop import backward, forward
from playground.network.buffers import Buffers
from playground.network.optimizers import OPTIMIZERS
from playground.network.settings import NetworkSettings
from playground.network.training.history import OptimizerState
from playground.network.training.problem import Problem
from playground.network.training.recording import Calls, record, replay


class Descent:
    """Shuffles and dropout follow from the seed and the place in the run, so any place can be resumed."""

    def __init__(
        self,
        problem: Problem,
        settings: NetworkSettings,
        parameters: Array,
        state: OptimizerState,
        epoch: int,
        position: int,
    ) -> None:
        self._problem, self._settings, self._parameters = problem, settings, parameters
        self._optimizer = OPTIMIZERS[settings.optimizer]
        self._gradient, self._rate = np.zeros_like(parameters), np.zeros((), parameters.dtype)
        self._sums, self._updates = np.zeros((self._optimizer.sums, *parameters.shape), parameters.dtype), 0
        if state.name == settings.optimizer and state.memory.size == self._sums.size:
            self._sums.flat[:], self._updates = state.memory, state.updates
        self._count = problem.train.shape[1]
        self._size = min(settings.batch_size, self._count)
        network = problem.network
        # A larger batch is summed in pieces, to bound memory and the wait for a pause.
        self._widest = 2 * network.chunk
        # About a millisecond's work.
        work = self._size * (network.parameters + 100 * sum(network.sizes)) + 50 * network.parameters
        self._stride = max(min(8_000_000 // work, 64), 1)
        self._lanes: dict[tuple[int, bool], tuple[Array, Calls]] = {}
        self._summed, self._sum = 0, np.zeros_like(parameters)
        self._block, self._orders = -1, np.zeros((0, 0), np.intp)
        self._dropout = settings.dropout if len(network.sizes) > 2 else 0.0
        if self._dropout:
            per_point = sum(units + 1 for units in network.sizes[1:-1])
            stream = np.random.PCG64([settings.seed, 2]).advance((epoch * self._count + position) * per_point)
            self._random = np.random.Generator(stream).random

    def state(self) -> OptimizerState:
        return OptimizerState(self._settings.optimizer, self._updates, self._sums.flatten())

    def advance(self, epoch: int, position: int, most: int) -> tuple[int, int]:
        """Go a short way on from `position` points into the epoch. Returns the updates and points done."""
        order = self.order(epoch)[position:]
        size = min(self._size, len(order))
        if size > self._widest:
            return (1, size) if self._add_piece(order[:size]) else (0, 0)
        updates = min(len(order) // size, most, self._stride)
        batch, calls = self._lane(size, True)
        take = self._problem.train.take
        for columns in order[: updates * size].reshape(updates, size):
            # "clip" lets NumPy write straight into the batch.
            take(columns, 1, batch, "clip")
            replay(calls)
        return updates, updates * size

    def order(self, epoch: int) -> Array:
        """The epoch's shuffle. Seeding is slow beside a small epoch, so several are drawn together."""
        together = max(min(8192 // self._count, 64), 1)
        block, within = divmod(epoch, together)
        if block != self._block:
            self._block, self._orders = block, np.tile(np.arange(self._count), (together, 1))
            if self._size < self._count:
                rng = np.random.default_rng([self._settings.seed, 3, block])
                rng.permuted(self._orders, axis=1, out=self._orders)
        return self._orders[within]

    def _add_piece(self, columns: Array) -> bool:
        piece = columns[self._summed : self._summed + self._widest]
        batch, calls = self._lane(len(piece), False)
        self._problem.train.take(piece, 1, batch, "clip")
        replay(calls)
        self._sum += self._gradient
        self._summed += len(piece)
        if self._summed < len(columns):
            return False
        self._gradient[:] = self._sum
        replay(self._update(len(columns)))
        self._summed = self._sum[:] = 0
        return True

    def _lane(self, points: int, update: bool) -> tuple[Array, Calls]:
        """The array to put this many points in, and the calls to run on them."""
        if (points, update) not in self._lanes:
            network = self._problem.network
            shape = network.sizes, network.activations, points
            net = Buffers(self._parameters, *shape, network.off, bool(self._dropout), self._gradient)
            calls = self._drop(net.masks) if self._dropout else []
            calls += [
                *record(forward, net),
                *record(backward, net),
                *(self._update(points) if update else []),
            ]
            self._lanes[points, update] = net.batch, calls
        return self._lanes[points, update]

    def _drop(self, mask: Array) -> Calls:
        """Silence units at random and enlarge the rest, so that predictions need no correction."""
        chance, enlarged = np.empty(mask.shape), mask / (1 - self._dropout)

        def drop(mask: Array, chance: Array) -> None:
            mask[:] = chance >= self._dropout
            mask *= enlarged

        return [partial(self._random, None, np.float64, chance), *record(drop, mask, chance)]

    def _update(self, points: int) -> Calls:
        """One update, when the gradient holds the sum over this many points."""
        settings, optimizer, penalised = self._settings, self._optimizer, self._problem.penalised()

        def update(w: Array, g: Array, sums: Array) -> None:
            # The gradients of l1·Σ|w| and ½·l2·Σw², which are added to the mean loss.
            if settings.l1:
                g += np.sign(w) * (penalised * (settings.l1 * points))
            if settings.l2:
                g += w * (penalised * (settings.l2 * points))
            assert optimizer.update is not None
            if not optimizer.sums:
                # With nothing to remember, the mean's 1/N can go into the rate.
                return optimizer.update(w, g, settings.learning_rate / points)
            g *= 1 / points
            optimizer.update(w, g, self._rate, *sums)

        self._rate[...] = settings.learning_rate
        return [self._count_update, *record(update, self._parameters, self._gradient, [*self._sums])]

    def _count_update(self) -> None:
        self._updates = t = self._updates + 1
        if correction := self._optimizer.correction:
            self._rate[()] = self._settings.learning_rate * correction(t)
        if not t % 256:
            # A dead unit's numbers decay into denormals, on which some processors are 100 times slower.
            for array in (self._sums, self._parameters):
                array[np.abs(array) < 1e13 * np.finfo(array.dtype).tiny] = 0
