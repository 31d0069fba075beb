"""What a run remembers of its past, in bounded memory."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from time import monotonic

import numpy as np

from playground.data.dataset import Array
from playground.network.model import Network

MOST_SAMPLES = 2_000
MOST_MARKS = 100
MOST_MOMENTS = 160
MOST_MOMENT_BYTES = 64_000_000
# Marks of one kind that follow each other within this many seconds belong to one gesture.
GESTURE = 0.5
# The mark of an update that was made in the step-through.
ONE_POINT = "one point"
_EPOCH = attrgetter("epoch")
# A change of a setting: its epoch, its key, and in words what it was until then.
Replaced = tuple[int, str, str]


@dataclass(frozen=True, eq=False)
class OptimizerState:
    """What an optimiser remembers. One with another name, or for another shape, starts afresh."""

    name: str = ""
    updates: int = 0
    memory: Array = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A place to train on from. Losses are E/N in the user's units, without penalties."""

    network: Network
    epoch: int = 0
    # How many points of the next epoch have been used.
    position: int = 0
    optimizer: OptimizerState = OptimizerState()
    train_loss: float | None = None
    test_loss: float | None = None


def _nothing() -> Array:
    return np.zeros(0)


@dataclass(frozen=True, eq=False)
class History:
    epochs: Array = field(default_factory=_nothing)
    train: Array = field(default_factory=_nothing)
    # NaN where there were no test points.
    test: Array = field(default_factory=_nothing)
    gradient_epochs: Array = field(default_factory=_nothing)
    # A row for each of `gradient_epochs`, a column per layer.
    gradients: Array = field(default_factory=lambda: np.zeros((0, 0)))
    marks: tuple[tuple[int, str], ...] = ()
    moments: tuple[Checkpoint, ...] = ()
    # The lowest held-out loss since the held-out points last changed.
    best: Checkpoint | None = None
    # The epoch of the last change, after which samples are dense again.
    since: int = 0
    replaced: tuple[Replaced, ...] = ()


NO_HISTORY = History()


def is_due(age: int, per_doubling: int) -> bool:
    """True at every epoch at first, then this many times (a power of 2) as the run doubles in length."""
    return not age % (1 << (age // (2 * per_doubling)).bit_length())


def _thinned(epochs: Array) -> Array:
    """Which samples to keep: all but a quarter, taken where they crowd. The ends always stay."""
    place = np.sqrt(epochs)
    candidates = np.arange(1, len(epochs) - 1, 2)
    crowded = np.argsort(place[candidates + 1] - place[candidates - 1], kind="stable")
    return np.delete(np.arange(len(epochs)), candidates[crowded[: len(epochs) // 4]])


def fewer(moments: tuple[Checkpoint, ...], most: int) -> tuple[Checkpoint, ...]:
    """At most this many, or only the first where there is no room for a timeline."""
    while len(moments) > most >= 3:
        moments = tuple(moments[i] for i in _thinned(np.array([past.epoch for past in moments])))
    return moments if most >= 3 else moments[:1]


def _earliest(changes: Iterable[Replaced]) -> tuple[Replaced, ...]:
    """Of several values that a setting had within one epoch, only the first has trained anything."""
    first: dict[tuple[int, str], Replaced] = {}
    for each in changes:
        first.setdefault(each[:2], each)
    return tuple(first.values())


class _Series:
    """Rows that start with an epoch. A row is never overwritten, so snapshots can be views."""

    def __init__(self, rows: Array) -> None:
        self._keep(rows)

    def _keep(self, rows: Array) -> None:
        # A snapshot holds on to all of the store, and most runs are short.
        room = max(min(2 * len(rows) + 32, MOST_SAMPLES), len(rows) + 1)
        self._store, self._length = np.empty((room, rows.shape[1])), len(rows)
        self._store[: len(rows)] = rows
        self.last: float = rows.item(-1, 0) if len(rows) else -1

    def __len__(self) -> int:
        return self._length

    @property
    def rows(self) -> Array:
        rows = self._store[: self._length]
        rows.flags.writeable = False
        return rows

    def add(self, epoch: int, *values: float) -> None:
        if self.last >= epoch:
            self.cut(epoch - 1)
        self._store[self._length], self.last = (epoch, *values), epoch
        self._length += 1
        if self._length == len(self._store):
            self._keep(self.rows if self._length < MOST_SAMPLES else self.rows[_thinned(self.rows[:, 0])])

    def cut(self, epoch: int) -> None:
        if self.last > epoch:
            self._keep(self.rows[self.rows[:, 0] <= epoch])


class Recorder:
    """Collects a History. What it asks for depends on the epoch alone, never on the pace."""

    def __init__(self, past: History, layers: int) -> None:
        self.losses = _Series(np.array([past.epochs, past.train, past.test]).T)
        fits = past.gradients.shape[1:] == (layers,)
        rows = np.column_stack([past.gradient_epochs, past.gradients]) if fits else np.zeros((0, layers + 1))
        self.gradients = _Series(rows)
        self.marks, self.moments, self.best, self.since = past.marks, past.moments, past.best, past.since
        self.replaced, self._marked_at = past.replaced, -np.inf

    def due(self, epoch: int, per_doubling: int) -> bool:
        return is_due(max(epoch - self.since, 0), per_doubling)

    def keep(self, moment: Checkpoint) -> None:
        moments = (*self.moments[: bisect_left(self.moments, moment.epoch, key=_EPOCH)], moment)
        size = 8 * moment.network.parameters + moment.optimizer.memory.nbytes
        self.moments = fewer(moments, max(min(MOST_MOMENT_BYTES // size, MOST_MOMENTS), 3))

    def beats_best(self, test_loss: float | None) -> bool:
        if test_loss is None:
            return False
        return self.best is None or self.best.test_loss is None or test_loss < self.best.test_loss

    def mark(self, epoch: int, text: str, replaced: Iterable[tuple[str, str]] = ()) -> None:
        now, marks = monotonic(), self.marks
        if marks:
            last, before = marks[-1]
            alike = re.split(r"\d", before)[0] == re.split(r"\d", text)[0]
            if alike and (last == epoch or (last < epoch and now - self._marked_at < GESTURE)):
                epoch, marks = last, marks[:-1]
        self.marks, self._marked_at = (*marks, (epoch, text))[-MOST_MARKS:], now
        self.replaced = _earliest((*self.replaced, *((epoch, *each) for each in replaced)))[-MOST_MARKS:]

    def cut(self, epoch: int) -> None:
        """Forget what came after this epoch."""
        self.losses.cut(epoch)
        self.gradients.cut(epoch)
        # A later change of the settings or points stays in force, and so now begins here.
        kept = ((at, text) for at, text in self.marks if at <= epoch or (epoch and text != ONE_POINT))
        self.marks = tuple(dict.fromkeys((min(at, epoch), text) for at, text in kept))
        self.replaced = _earliest((min(at, epoch), key, old) for at, key, old in self.replaced if epoch)
        self.moments = tuple(moment for moment in self.moments if moment.epoch <= epoch)
        self.since = min(self.since, epoch)
        if self.best and self.best.epoch > epoch:
            self.best = None
            for moment in self.moments:
                if moment.epoch > self.since and self.beats_best(moment.test_loss):
                    self.best = moment

    def has_levelled(self, epoch: int) -> bool:
        """Whether the last third of the time since the last change gained under 0.1%."""
        if epoch - self.since < 60:
            return False
        epochs, train, _ = self.losses.rows.T
        late = epochs > epoch - (epoch - self.since) / 3
        early = train[~late & (epochs > self.since)]
        return bool(len(early) and train[late].min() >= 0.999 * early.min())

    def snapshot(self) -> History:
        losses, sizes = self.losses.rows, self.gradients.rows
        columns = losses[:, 0], losses[:, 1], losses[:, 2], sizes[:, 0], sizes[:, 1:]
        return History(*columns, self.marks, self.moments, self.best, self.since, self.replaced)
