"""Many runs at once. Those of one shape are a stack, which goes through the same formulas as one network."""

from collections.abc import Sequence
from operator import attrgetter
from time import perf_counter

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.network.initial import initial_network, initial_weights
from playground.network.model import Network, usable
from playground.network.optimizers import OPTIMIZERS
from playground.network.settings import NetworkSettings
from playground.network.training.descent import Descent
from playground.network.training.history import (
    MOST_MOMENT_BYTES,
    MOST_MOMENTS,
    Checkpoint,
    History,
    fewer,
    is_due,
)
from playground.network.training.problem import Evaluator, Problem, gains_from_float32
from playground.network.training.run import RUNAWAY, Progress, Run, Status

# One run's points and settings.
Member = tuple[Dataset, NetworkSettings]
_SHARED = attrgetter("features", "layers", "output", "output_factor", "scaling", "off")
_SCHEDULE = attrgetter("optimizer", "batch_size", "epochs")
# Losses recorded while a stack's run doubles in length.
LOSSES = 8
# The numbers in a stack's pass. A larger one leaves the processor's cache, and gains nothing.
STACK_NUMBERS = 120_000
# On the timelines of all the runs together.
SWEEP_MOMENTS = 4_096


def require_room(members: Sequence[Member]) -> None:
    limits.require_at_most(len(members), limits.RUNS, "runs")
    parameters = sum(settings.parameters(data) for data, settings in members)
    limits.require_at_most(parameters, limits.SWEEP_PARAMETERS, "weights in all the runs together")
    # Each run has scaled tables of its own, unless it is in a stack.
    cells = sum(len(data) * (settings.sizes(data)[0] + data.outputs) for data, settings in members)
    if len(members) > 1 and cells > limits.SWEEP_CELLS:
        raise InputError(
            f"The runs would hold {cells:,} values of points together, and the limit is "
            f"{limits.SWEEP_CELLS:,}. Use fewer runs or fewer points."
        )


def _moments_each(members: Sequence[Member]) -> int:
    """The runs share the memory that one run's timeline may take. 0 if that is too little to be of use."""
    size = sum(8 * own.parameters(data) * (1 + OPTIMIZERS[own.optimizer].sums) for data, own in members)
    most = min(MOST_MOMENT_BYTES // size, SWEEP_MOMENTS // len(members), MOST_MOMENTS)
    return most * (most >= 3)


class Stack:
    """Networks that differ only in seed, starting weights, rate, penalties and dropout."""

    def __init__(
        self, data: Dataset, members: Sequence[NetworkSettings], starts: Sequence[Progress], most: int
    ) -> None:
        """Each keeps at `most` this many moments."""
        self._data, self._members, self._most = data, members, most
        self._network = starts[0].checkpoint.network if starts else initial_network(members[0], data)
        self._problem = problem = Problem(self._network, data, gains_from_float32(self._network))
        nows = [start.checkpoint for start in starts]
        flats = [now.network.flat() for now in nows] or [initial_weights(each, data) for each in members]
        self.parameters = np.array(flats, problem.dtype)
        self.epoch, self._position = (nows[0].epoch, nows[0].position) if nows else (0, 0)
        states = [now.optimizer for now in nows]
        self._descent = Descent(problem, members, self.parameters, states, self.epoch, self._position)
        tables = (problem.train, problem.test) if problem.test.size else (problem.train,)
        self._evaluators = [Evaluator(problem, self.parameters, table) for table in tables]
        self.sampled = any(each.sampled for each in self._evaluators) or problem.dtype != float
        self.runaway = np.zeros(len(members), bool)
        self._losses: Array | None = None
        # The epochs recorded, and at each the training and test loss of every member.
        self._epochs = starts[0].history.epochs if starts else np.zeros(0)
        pasts = [(start.history.train, start.history.test) for start in starts]
        self._past = np.array(pasts) if starts else np.zeros((len(members), 2, 0))
        self._moments = [start.history.moments for start in starts] or [() for _ in members]
        self._best = [start.history.best for start in starts] or [None for _ in members]
        if not starts:
            self._record()

    @property
    def ended(self) -> bool:
        last = self._members[0].epochs
        return bool(self.runaway.all()) or (last is not None and self.epoch >= last)

    def advance(self) -> None:
        """Go a short way on, at most to the end of the epoch."""
        self._position += self._descent.advance(self.epoch, self._position, len(self._data))[1]
        self._losses = None
        if self._position == len(self._problem.rows):
            self.epoch, self._position = self.epoch + 1, 0
            if self.ended or is_due(self.epoch, LOSSES):
                self._record()

    def network(self, k: int) -> Network:
        return self._network.with_flat(self.parameters[k])

    def progress(self, k: int) -> Progress:
        fitted = self._data.training.ids[: None if self.epoch or self._position else 0]
        status: Status = "finished" if self.ended else "ready"
        train, test = self._past[k]
        history = History(self._epochs, train, test, moments=self._moments[k], best=self._best[k])
        sampled = any(each.sampled for each in self._evaluators)
        return Progress(self._checkpoint(k), history, status, data=self._data, fitted=fitted, sampled=sampled)

    def _checkpoint(self, k: int) -> Checkpoint:
        train, test = self._measure()[k].tolist()
        place = self.epoch, self._position, self._descent.state(k)
        return Checkpoint(self.network(k), *place, train, test if len(self._evaluators) > 1 else None)

    def _measure(self) -> Array:
        if self._losses is None:
            self._losses = np.full((len(self._members), 2), np.nan)
            with np.errstate(all="ignore"):
                for column, evaluator in enumerate(self._evaluators):
                    evaluator.forget()
                    self._losses[:, column] = evaluator.errors() @ self._network.output_scaling.scale**2
        return self._losses

    def _record(self) -> None:
        self._epochs = np.append(self._epochs, self.epoch)
        self._past = np.dstack([self._past, self._measure()])
        self.runaway |= ~(self._evaluators[0].errors().sum(axis=1) < RUNAWAY * self._problem.target_size)
        if self._most:
            self._keep()

    def _keep(self) -> None:
        # With room for few moments, few are made.
        due = is_due(self.epoch, LOSSES if self._most > 64 else 4 if self._most > 32 else 2)
        tests = self._past[:, 1]
        lowest = tests[:, -1] < np.fmin.reduce(tests[:, :-1], axis=1, initial=np.inf)
        for k in np.flatnonzero((due | lowest) & ~self.runaway).tolist():
            now = self._checkpoint(k)
            if due:
                self._moments[k] = fewer((*self._moments[k], now), self._most)
            if lowest[k]:
                self._best[k] = now


class Sweep:
    """Runs that keep in step, epoch by epoch. Each equals, to rounding, the same run alone."""

    def __init__(
        self, members: Sequence[Member], starts: Sequence[Progress] = (), timelines: bool = False
    ) -> None:
        """`starts` are from `progress`, to go on where an earlier sweep of these members was."""
        require_room(members)
        self.members, self._most = members, _moments_each(members) if timelines else 0
        self._alone: dict[int, Run] = {}
        self._places: dict[int, tuple[Stack, int]] = {}
        self._stacks: list[Stack] = []
        alike: dict[object, list[int]] = {}
        for k, (data, settings) in enumerate(members):
            alike.setdefault(_stack_key(data, settings, starts[k] if starts else None) or k, []).append(k)
        for group in alike.values():
            data, settings = members[group[0]]
            batch = min(settings.batch_size, data.training_count)
            most = max(STACK_NUMBERS // (batch * sum(settings.sizes(data)) + settings.parameters(data)), 1)
            for some in np.array_split(group, -(-len(group) // most)):
                self._add(some.tolist(), [starts[k] for k in some] if starts else [])
        furthest = max([each.epoch for each in self._stacks] + [each.epoch for each in self._alone.values()])
        self.epoch = min((each.epoch for each in self._going()), default=furthest)

    @property
    def ended(self) -> bool:
        return not self._going()

    @property
    def uneven(self) -> bool:
        """Whether some runs have done an epoch that others have not."""
        return len({each.epoch for each in self._going()}) > 1

    def advance(self, seconds: float, epochs: int | None = None) -> int:
        """Train for about this long, and for at most this many epochs. Returns how many all completed."""
        deadline, first = perf_counter() + seconds, self.epoch
        with np.errstate(all="ignore"):
            while (going := self._going()) and (epochs is None or self.epoch < first + epochs):
                behind = [each for each in going if each.epoch <= self.epoch]
                for each in behind:
                    self._advance(each, deadline)
                    if perf_counter() >= deadline:
                        break
                if all(each.epoch > self.epoch for each in self._going()):
                    self.epoch += 1
                if perf_counter() >= deadline:
                    break
        return self.epoch - first

    def network(self, k: int) -> Network:
        return self._alone[k].network() if k in self._alone else Stack.network(*self._places[k])

    def failed(self, k: int) -> bool:
        return k in self._alone and self._alone[k].status in ("diverged", "empty")

    def progress(self, k: int, exact: bool = False) -> Progress:
        """A stack may measure its losses on a sample. `exact` has those of an ended run from every point."""
        if k in self._alone:
            return self._alone[k].progress()
        stack, place = self._places[k]
        if not (exact and stack.sampled and stack.ended):
            return stack.progress(place)
        run = Run(*self.members[k], stack.progress(place))
        run.advance(np.inf)
        return run.progress()

    def _add(self, group: list[int], starts: list[Progress]) -> None:
        data, settings = self.members[group[0]]
        if len(group) == 1:
            self._alone[group[0]] = Run(data, settings, *starts)
            return
        stack = Stack(data, [self.members[k][1] for k in group], starts, self._most)
        self._stacks.append(stack)
        self._places |= {k: (stack, place) for place, k in enumerate(group)}
        self._release(stack)

    def _going(self) -> list[Stack | Run]:
        stacks = (stack for stack in self._stacks if not stack.ended)
        return [*stacks, *(run for run in self._alone.values() if run.status == "ready")]

    def _advance(self, each: Stack | Run, deadline: float) -> None:
        if isinstance(each, Run):
            each.advance(deadline - perf_counter(), each.batches_left)
            each.thin_timeline(self._most)
        else:
            each.advance()
            self._release(each)

    def _release(self, stack: Stack) -> None:
        """A run that blows up is repeated alone, so that it ends exactly as it would there."""
        if stack.runaway.any():
            for k, (own, place) in list(self._places.items()):
                if own is stack and stack.runaway[place]:
                    del self._places[k]
                    self._alone[k] = Run(*self.members[k])


def _stack_key(data: Dataset, settings: NetworkSettings, start: Progress | None) -> object:
    """The same for runs that can share a stack. None for one that must go alone."""
    watched = settings.target_loss is not None or settings.stop_on_convergence
    if watched or settings.optimizer == "lm" or not data.training_count:
        return None
    if settings.features and not usable(settings.features, data.training).any():
        return None
    # A run that has gone alone has recorded its gradients, and may be anywhere.
    if start and len(start.history.gradient_epochs):
        return None
    place = start and (start.checkpoint.epoch, start.checkpoint.position, len(start.history.epochs))
    return id(data), _SHARED(settings), _SCHEDULE(settings), place
