"""A network's loss over a plane through its weights."""

from collections.abc import Generator, Sequence

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.data.frame import Span, usable
from playground.network import backprop
from playground.network.buffers import Buffers, matrices
from playground.network.model import Network
from playground.network.training.problem import Problem
from playground.network.training.run import Progress

# (layer, j, i) of a weight; a bias has None for i.
Address = tuple[int, int, int | None]
MOST_POINTS = 2_000
# The map is this much larger than the path, and at least this far from its middle to its edge.
_ROOM, _LEAST = 1.7, 2.0
# Moments further apart than this share of the run, by the roots of their epochs, do not tell the way between.
_GAP = 0.3


def chosen_pair(network: Network, pair: Sequence[Address]) -> tuple[Address, Address]:
    """The two picked if the network has them; else the weights into and out of its first unit."""
    sizes = network.sizes
    known = [
        w for w in pair if w[0] < len(sizes) - 1 and w[1] < sizes[w[0] + 1] and (w[2] or 0) < sizes[w[0]]
    ]
    usual = [(0, 0, 0), (1, 0, 0) if len(sizes) > 2 else (0, 0, None)]
    first, second, *_ = dict.fromkeys([*known, *usual])
    return first, second


class Slice:
    """The networks `origin + a·axes[0] + b·axes[1]`. The plane always holds the run's present weights.

    With a `pair`, a and b are those two weights. Without, the axes are the two perpendicular directions
    that hold most of the run's path, and the present is at (0, 0).
    """

    def __init__(self, progress: Progress, data: Dataset, pair: Sequence[Address] | None = None) -> None:
        now = progress.checkpoint
        self.network = network = now.network
        self._problem = Problem(network, data, allow_float32=False)
        self._table, self._nets = self._problem.train, dict[int, tuple[Array, Buffers]]()
        self.count, weights = self._table.shape[1], network.flat()
        if not self.count:
            raise InputError("The loss has no landscape until there are training points.")
        if not np.abs(weights).max() < 1e100:
            raise InputError("The weights have diverged. Reset the run to see its landscape.")
        each = network.parameters + 25 * sum(network.sizes)
        self.points = min(self.count, max(10_000_000 // each, 64), MOST_POINTS)
        if self.points < self.count:
            self._table = self._table[:, np.random.default_rng(0).choice(self.count, self.points, False)]
        # About how many multiplications one loss takes.
        self.cost = self.points * each

        kept = {each.epoch: each for each in progress.history.moments if each.network.sizes == network.sizes}
        # The present follows any moment of its own epoch: an edit or a few batches may lie between.
        moments = sorted([*kept.values(), now], key=lambda moment: moment.epoch)
        away = np.array([moment.network.flat() for moment in moments]) - weights
        sound = np.abs(away).max(axis=1) < 1e100
        self.moments, away = [each for each, ok in zip(moments, sound, strict=True) if ok], away[sound]
        epochs = np.array([each.epoch for each in self.moments])
        # For each moment but the first, whether the way to it from the one before is known.
        self.known = (np.diff(epochs) <= 1) | (np.diff(np.sqrt(epochs)) <= _GAP * np.sqrt(epochs[-1]))
        self.pair = None if pair is None else chosen_pair(network, pair)
        self.axes = self._weight_axes(self.pair) if self.pair else self._path_axes(away, weights)
        self.here = self.axes @ weights if self.pair else np.zeros(2)
        self.origin = weights - self.here @ self.axes
        shadow, spread = away @ self.axes.T, np.square(away).sum()
        self.path = self.here + shadow
        # Of the path's squared distances from the present. None until it has moved.
        self.share = float(np.square(shadow).sum() / spread) if spread else None

    def network_at(self, a: float, b: float) -> Network:
        return self.network.with_flat(self.origin + np.array([a, b]) @ self.axes)

    def window(self, aspect: float, reach: float = 1.0) -> tuple[Span, Span]:
        """Ranges round the path, to one scale on a map that is `aspect` times as wide as high."""
        low, high = self.path.min(axis=0), self.path.max(axis=0)
        (a, b), shape = (low + high) / 2, np.array([aspect, 1]) / min(aspect, 1)
        across, up = shape * reach * max(((high - low) / 2 * _ROOM / shape).max(), _LEAST)
        return usable(a - across, a + across), usable(b - up, b + up)

    def losses(self, places: Array) -> Generator[None, None, Array]:
        """E/N in the user's units at each row (a, b), pausing after each stack of networks."""
        size = sum(self.network.sizes) * self.points + self.network.parameters
        stack, parts = min(max(60_000 // size, 1), len(places)), []
        for start in range(0, len(places), stack):
            parts.append(self._loss(self._forward(places[start : start + stack] @ self.axes + self.origin)))
            yield
        return np.concatenate(parts)

    def grid(self, a: Span, b: Span, size: int) -> Generator[None, None, Array]:
        """The loss with a row for each b and a column for each a."""
        places = np.stack(np.meshgrid(np.linspace(*a, size), np.linspace(*b, size)), axis=-1)
        return (yield from self.losses(places.reshape(-1, 2))).reshape(size, size)

    def slope(self, places: Array) -> tuple[Array, Array]:
        """The losses, and the part in the plane of the mean gradient that training would follow."""
        net = self._forward(places @ self.axes + self.origin)
        backprop.backward(net)
        return self._loss(net), net.gradient @ self.axes.T / self.points

    def _forward(self, weights: Array) -> Buffers:
        if len(weights) not in self._nets:
            parameters = np.empty_like(weights)
            self._nets[len(weights)] = parameters, self._problem.buffers(parameters, self.points)
            self._nets[len(weights)][1].batch[:] = self._table
        parameters, net = self._nets[len(weights)]
        parameters[:] = weights
        backprop.forward(net)
        return net

    def _loss(self, net: Buffers) -> Array:
        scale = self.network.output_scaling.scale
        return (backprop.errors(net) / self.points * scale) @ scale

    def _weight_axes(self, pair: Sequence[Address]) -> Array:
        axes = np.zeros((2, self.network.parameters))
        for axis, (layer, j, i) in zip(axes, pair, strict=True):
            matrices(axis, self.network.sizes)[layer][j, -1 if i is None else i] = 1
        return axes

    def _path_axes(self, away: Array, weights: Array) -> Array:
        """Where the path gives fewer than two directions, the way downhill and a random one fill in."""
        # The leading singular vectors, from the small side of the matrix.
        sizes, mixes = np.linalg.eigh(away @ away.T)
        found = [mixes[:, k] @ away for k in np.flatnonzero(sizes > 1e-12 * sizes[-1])[::-1][:2]]
        if not found:
            net = self._forward(weights[None])
            backprop.backward(net)
            found = [-net.gradient[0]] if 0 < np.abs(net.gradient).max() < 1e100 else []
        spare = np.random.default_rng(0).normal(size=(2, len(weights)))
        axes, stretch = np.linalg.qr(np.array([*found, *spare])[:2].T)
        axes = axes.T * np.sign(stretch.diagonal())[:, None]
        # The run starts at the upper left, so the map does not flip as it goes on.
        return axes * np.where(axes @ away[0] * (1, -1) > 0, -1, 1)[:, None]
