"""Mini-batch gradient descent: which points come next, and the calls that learn from them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice, repeat
from operator import setitem
from typing import Any

import numpy as np

from playground.data.dataset import Array
from playground.network.backprop import backward, forward
from playground.network.buffers import Buffers
from playground.network.optimizers import OPTIMIZERS
from playground.network.settings import NetworkSettings
from playground.network.training.history import OptimizerState
from playground.network.training.problem import Problem
from playground.network.training.recording import Calls, record, replay
from playground.network.training.shifts import Feed, Shifts

# Updates in a round. Corrections of the rate are worked out, and denormals cleared, once in each.
ROUND = 256


def _corrections(correction: Callable[[Array], Any], updates: int) -> Iterator[float]:
    """The factor on the rate for each update after this many."""
    first, done = divmod(updates, ROUND)
    rounds = (k * ROUND + np.arange(1.0, ROUND + 1) for k in count(first))
    return islice(chain.from_iterable(np.full_like(t, correction(t)).tolist() for t in rounds), done, None)


class Descent:
    """Trains one network, or a stack with a row of `parameters` for each of `members`.

    Shuffles, shifts and dropout follow from the seed and the place in the run, so any place can be resumed.
    """

    def __init__(
        self,
        problem: Problem,
        members: Sequence[NetworkSettings],
        parameters: Array,
        states: Sequence[OptimizerState],
        epoch: int,
        position: int,
    ) -> None:
        self._problem, self._members, self._parameters = problem, members, parameters
        self._name, settings = members[0].optimizer, members[0]
        self._optimizer, self._rates = OPTIMIZERS[self._name], self._each("learning_rate")
        self._gradient, self._rate = np.zeros_like(parameters), np.array(self._rates, parameters.dtype)
        self._sums, self._updates = np.zeros((self._optimizer.sums, *parameters.shape), parameters.dtype), 0
        self._memories = self._sums.reshape(len(self._sums), len(members), parameters.shape[-1]).swapaxes(
            0, 1
        )
        for memory, state in zip(self._memories, states, strict=False):
            if state.name == self._name and state.memory.size == memory.size:
                memory.flat[:], self._updates = state.memory, state.updates
        self._count = problem.train.shape[1]
        self._size = min(settings.batch_size, self._count)
        network = problem.network
        # A larger batch is summed in pieces, to bound memory and the wait for a pause.
        self._widest = 2 * network.chunk
        # About a millisecond's work.
        work = self._size * (network.parameters + 100 * sum(network.sizes)) + 50 * network.parameters
        self._stride = max(min(8_000_000 // (work * -(-len(members) // 8)), 64), 1)
        self._lanes: dict[tuple[int, bool], tuple[Feed, Calls]] = {}
        self._summed, self._sum = 0, np.zeros_like(parameters)
        self._epoch, self._block, self._together = -1, -1, max(min(8192 // self._count, 64), 1)
        self._shifts = Shifts(problem.data.training, network, members) if problem.raster else None
        self._decays = any(member.decay for member in members)
        correction = self._optimizer.correction
        self._corrections = _corrections(correction, self._updates) if correction else None
        self._dropout = len(network.sizes) > 2 and any(member.dropout for member in members)
        if self._dropout:
            drawn = (epoch * self._count + position) * sum(units + 1 for units in network.sizes[1:-1])
            streams = (np.random.PCG64([member.seed, 2]).advance(drawn) for member in members)
            self._randoms = [np.random.Generator(stream).random for stream in streams]

    def _each(self, setting: str) -> Any:
        """A number or, in a stack, a column with one for each network."""
        values = [getattr(member, setting) for member in self._members]
        return values[0] if self._parameters.ndim == 1 else np.array(values)[:, None]

    def state(self, member: int = 0) -> OptimizerState:
        return OptimizerState(self._name, self._updates, self._memories[member].flatten())

    def advance(self, epoch: int, position: int, most: int) -> tuple[int, int]:
        """Go a short way on from `position` points into the epoch. Returns the updates and points done."""
        if epoch != self._epoch:
            self._begin(epoch)
        left = self._count - position
        size = min(self._size, left)
        if size > self._widest:
            return (1, size) if self._add_piece(self.order[..., position : position + size]) else (0, 0)
        updates = min(left // size, most, self._stride, ROUND - self._updates % ROUND)
        feed, calls = self._lane(size, True)
        self._step(feed(self.order[..., position : position + updates * size], updates), calls, updates, size)
        return updates, updates * size

    def _step(self, batches: Iterable[object], calls: Calls, updates: int, points: int) -> None:
        """Make the calls on each batch, at that update's rate."""
        rate, corrections = self._rate, self._corrections
        # With nothing to remember, the mean's 1/N can go into the rate.
        rate[()] = rates = self._rates if self._optimizer.sums else self._rates / points
        for _ in batches:
            if corrections:
                rate[()] = rates * next(corrections)
            for call, arguments in calls:
                call(*arguments)
        self._updates += updates
        if not self._updates % ROUND:
            # A dead unit's numbers decay into denormals, on which some processors are 100 times slower.
            for array in (self._sums, self._parameters):
                array[np.abs(array) < 1e13 * np.finfo(array.dtype).tiny] = 0

    def _begin(self, epoch: int) -> None:
        # Seeding is slow beside a small epoch, so several shuffles are drawn together.
        block, within = divmod(epoch, self._together)
        if block != self._block:
            seeds = {member.seed for member in self._members}
            orders = {seed: np.tile(np.arange(self._count), (self._together, 1)) for seed in seeds}
            for seed, order in orders.items() if self._size < self._count else ():
                np.random.default_rng([seed, 3, block]).permuted(order, axis=1, out=order)
            each = [orders[member.seed] for member in self._members]
            self._block, self._orders = block, each[0] if self._parameters.ndim == 1 else np.stack(each, 1)
        self._epoch, self.order = epoch, self._orders[within]
        if self._decays:
            self._rates = self._each("learning_rate") / (1 + self._each("decay") * epoch)
        if self._shifts:
            self._shifts.begin(epoch)

    def _add_piece(self, columns: Array) -> bool:
        piece = columns[..., self._summed : self._summed + self._widest]
        feed, calls = self._lane(piece.shape[-1], False)
        for _ in feed(piece, 1):
            replay(calls)
        self._sum += self._gradient
        self._summed += piece.shape[-1]
        if self._summed < columns.shape[-1]:
            return False
        self._gradient[:] = self._sum
        self._step([None], self._update(columns.shape[-1]), 1, columns.shape[-1])
        self._summed = self._sum[:] = 0
        return True

    def _lane(self, points: int, update: bool) -> tuple[Feed, Calls]:
        """What loads batches of this many points, and the calls to run on each."""
        if (points, update) not in self._lanes:
            network = self._problem.network
            shape = network.sizes, network.activations, points
            net = Buffers(self._parameters, *shape, network.off, self._dropout, self._gradient)
            feed = self._shifts.feeding(net) if self._shifts else self._taking(net)
            calls = self._drop(net.masks) if self._dropout else []
            calls += [
                *record(forward, net),
                *record(backward, net),
                *(self._update(points) if update else []),
            ]
            self._lanes[points, update] = feed, calls
        return self._lanes[points, update]

    def _taking(self, net: Buffers) -> Feed:
        take, batch = self._problem.train.take, net.batch.swapaxes(0, -2)
        if batch.shape[-1] == self._count:
            # A batch of every point is never shuffled, so it is loaded once.
            net.batch[:] = self._problem.train
            return lambda columns, batches: [None]
        shape, axes = (*batch.shape[:-1], -1, batch.shape[-1]), (1, 0, 2) if batch.ndim == 2 else (2, 0, 1, 3)

        def feed(columns: Array, batches: int) -> Iterable[object]:
            if batches == 1:
                # "clip" lets NumPy write straight into the batch.
                return [take(columns, 1, batch, "clip")]
            # Many at once, so that the waits for a large table's memory overlap.
            taken = take(columns, 1, None, "clip").reshape(shape).transpose(axes)
            return map(setitem, repeat(batch), repeat(...), taken)  # type: ignore[arg-type]

        return feed

    def _drop(self, mask: Array) -> Calls:
        """Silence units at random and enlarge the rest, so that predictions need no correction."""
        chance, share = np.empty(mask.shape), np.expand_dims(self._each("dropout"), -1)
        enlarged = mask / (1 - share).astype(mask.dtype)

        def drop(mask: Array, chance: Array) -> None:
            mask[:] = chance >= share
            mask *= enlarged

        rows = chance.reshape(len(self._members), -1)
        draws = [(random, (None, float, row)) for random, row in zip(self._randoms, rows, strict=True)]
        return [*draws, *record(drop, mask, chance)]

    def _update(self, points: int) -> Calls:
        """One update, when the gradient holds the sum over this many points."""
        optimizer, dtype = self._optimizer, self._parameters.dtype
        l1, l2 = (
            self._problem.penalised() * np.array(self._each(name) * points, dtype) for name in ("l1", "l2")
        )

        def update(w: Array, g: Array, sums: Array) -> None:
            # The gradients of l1·Σ|w| and ½·l2·Σw², which are added to the mean loss.
            if l1.any():
                g += np.sign(w) * l1
            if l2.any():
                g += w * l2
            if optimizer.sums:
                g *= 1 / points
            assert optimizer.update is not None
            optimizer.update(w, g, self._rate, *sums)

        return record(update, self._parameters, self._gradient, [*self._sums])
