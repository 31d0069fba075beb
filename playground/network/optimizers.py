"""Rules that turn a batch's gradient into a change of the parameters."""

from dataclasses import dataclass, field
from math import sqrt

import numpy as np

from playground.data.dataset import Array
from playground.network.settings import NetworkSettings
from playground.network.training.recording import Calls, call, constant

EPSILON = 1e-8
# How much of its past each running sum keeps at an update.
DECAYS = {"sgd": (), "momentum": (0.9,), "rmsprop": (0.9,), "adam": (0.9, 0.999)}


@dataclass(frozen=True, eq=False)
class OptimizerState:
    """What an optimiser remembers. One with another name, or for another shape, starts afresh."""

    name: str = ""
    updates: int = 0
    memory: Array = field(default_factory=lambda: np.zeros(0))


class Optimizer:
    def __init__(
        self, settings: NetworkSettings, parameters: Array, penalised: Array, state: OptimizerState
    ) -> None:
        self.settings, self.parameters, self._penalised = settings, parameters, penalised
        decays = DECAYS[settings.optimizer]
        self._decay = np.repeat(np.array(decays, parameters.dtype), len(parameters))
        self.memory, self.updates = np.zeros_like(self._decay), 0
        if state.name == settings.optimizer and state.memory.shape == self.memory.shape:
            self.memory[:], self.updates = state.memory, state.updates
        # The gradient and its square lie together, as Adam's two sums do, so one call serves both.
        self._both = np.zeros(2 * len(parameters), parameters.dtype)
        self.gradient, self._spare = self._both.reshape(2, -1)
        self._rate = constant(settings.learning_rate, parameters)
        self._adam = settings.optimizer == "adam"

    def state(self) -> OptimizerState:
        return OptimizerState(self.settings.optimizer, self.updates, self.memory.copy())

    def update(self, points: int) -> Calls:
        """One update, when `gradient` holds the sum over this many points."""
        p, g, spare, memory = self.parameters, self.gradient, self._spare, self.memory
        name, rate = self.settings.optimizer, self._rate
        calls: Calls = [self._count, *self._penalties(points)]
        descend = call(np.subtract, p, g, p)
        if name == "sgd":
            return [
                *calls,
                call(np.multiply, g, constant(self.settings.learning_rate / points, p), g),
                descend,
            ]
        calls += [
            call(np.multiply, g, constant(1 / points, p), g),
            call(np.multiply, memory, self._decay, memory),
        ]
        if name == "momentum":
            # m = βm + g and p = p − rate·m
            return [*calls, call(np.add, memory, g, memory), call(np.multiply, memory, rate, g), descend]
        # v = βv + g² and p = p − rate·m/(√v + ε). The usual factors 1 − β are folded into rate and ε.
        root = sqrt(1 - DECAYS[name][-1])
        calls.append(call(np.square, g, spare))
        if name == "adam":
            m, v = memory.reshape(2, -1)
            calls.append(call(np.add, memory, self._both, memory))
        else:
            m, v, rate = g, memory, constant(self.settings.learning_rate / root, p)
            calls.append(call(np.add, v, spare, v))
        return [
            *calls,
            call(np.sqrt, v, spare),
            call(np.add, spare, constant(EPSILON / root, p), spare),
            call(np.divide, m, spare, g),
            call(np.multiply, g, rate, g),
            descend,
        ]

    def _penalties(self, points: int) -> Calls:
        """The gradients of l1·Σ|w| and ½·l2·Σw², which are added to the mean loss."""
        p, g, spare = self.parameters, self.gradient, self._spare
        calls: Calls = []
        add = call(np.add, g, spare, g)
        if self.settings.l1:
            weight = self._penalised * (self.settings.l1 * points)
            calls += [call(np.sign, p, spare), call(np.multiply, spare, weight, spare), add]
        if self.settings.l2:
            calls += [call(np.multiply, p, self._penalised * (self.settings.l2 * points), spare), add]
        return calls

    def _count(self) -> None:
        self.updates = t = self.updates + 1
        if self._adam:
            # The sums start at 0, so early on they stand for more than their size.
            first, second = DECAYS["adam"]
            correction = (1 - first) / (1 - first**t) * sqrt((1 - second**t) / (1 - second))
            self._rate[()] = self.settings.learning_rate * correction
        if not t % 256:
            # A dead unit's numbers decay into denormals, on which some processors are 100 times slower.
            for array in (self.memory, self.parameters):
                array[np.abs(array) < 1e13 * np.finfo(array.dtype).tiny] = 0
