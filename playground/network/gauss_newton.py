"""Training by Levenberg–Marquardt, on the Jacobian that backpropagation gives."""

import numpy as np

from playground.data.dataset import Array
from playground.network.backprop import matrices
from playground.network.calls import run
from playground.network.levenberg import NormalEquations, Step, damped_step
from playground.network.optimizers import OptimizerState
from playground.network.problem import Gauge, Problem
from playground.network.settings import NetworkSettings

FIRST_DAMPING = 1e-2
# Converged after this many steps in a row that each gain less than this share of the cost.
STALLS, SMALL_GAIN = 4, 1e-5


class GaussNewton:
    """Minimises E + ½·N·l2·Σw². One step uses every point, and counts as an epoch."""

    def __init__(
        self,
        problem: Problem,
        settings: NetworkSettings,
        parameters: Array,
        state: OptimizerState,
        gauge: Gauge,
    ) -> None:
        self._parameters, self._gauge = parameters, gauge
        self._count = problem.train.shape[1]
        self._ridge = problem.penalised() * (settings.l2 * self._count)
        sizes = problem.network.sizes
        self._softmax = problem.network.activations[-1] == "softmax"
        self._transposed = np.empty((len(parameters), sizes[-1] - self._softmax, self._count))
        self._blocks = matrices(self._transposed, sizes)
        resumed = state.name == "lm" and state.memory.shape == (1,)
        self._damping = float(state.memory[0]) if resumed else FIRST_DAMPING * self._count
        self._stalls = state.updates if resumed else 0
        self._cost = self._cost_now()

    @property
    def converged(self) -> bool:
        return self._stalls >= STALLS

    def state(self) -> OptimizerState:
        """A converged run that is taken up again starts with new damping."""
        return (
            OptimizerState()
            if self.converged
            else OptimizerState("lm", self._stalls, np.array([self._damping]))
        )

    def advance(self) -> bool:
        """Take one step, if any step lowers the cost."""
        at = Step(self._parameters.copy(), self._cost, self._damping)
        gradient = self._gauge.gradient() + self._ridge * at.p
        step = damped_step(NormalEquations(self.jacobian(), gradient, self._ridge), self._cost_at, at)
        if step is None:
            self._cost_at(at.p)
            self._stalls = STALLS
            return False
        small = at.cost - step.cost < SMALL_GAIN * at.cost or step.cost < 1e-24
        self._stalls = self._stalls + 1 if small else 0
        self._cost, self._damping = step.cost, step.damping
        return True

    def jacobian(self) -> Array:
        """A J such that JᵀJ is the Gauss–Newton matrix: a row per point and output."""
        done = self._gauge.done
        self._gauge.gradient()
        for k in range(self._transposed.shape[1]):
            # In place of the loss's delta, send back output k alone.
            done.delta[-1][:] = 0
            if self._softmax:
                _cholesky_column(done.y, k, done.delta[-1])
            else:
                done.delta[-1][k] = done.slope[-1][k] if done.has_output_slope else 1
            run(done.hidden_deltas)
            for block, delta, z in zip(self._blocks, done.delta, done.z_and_1, strict=True):
                np.multiply(delta[:, None], z, block[:, :, k])
        return self._transposed.reshape(len(self._transposed), -1).T

    def _cost_at(self, p: Array) -> float:
        self._parameters[:] = p
        self._gauge.forget()
        return self._cost_now()

    def _cost_now(self) -> float:
        p = self._parameters
        return self._count * sum(self._gauge.errors().tolist()) + 0.5 * float(p.dot(self._ridge * p))


def _cholesky_column(y: Array, k: int, out: Array) -> None:
    """Column k of L, where LLᵀ = diag(y) − yyᵀ is the curvature of cross-entropy in u. It has K − 1."""
    rest = y[k + 1 :].sum(axis=0) + 1e-300
    out[k] = np.sqrt(y[k] * rest / (y[k] + rest))
    out[k + 1 :] = y[k + 1 :] * (-out[k] / rest)
