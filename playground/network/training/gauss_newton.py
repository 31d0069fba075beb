"""Training by Levenberg–Marquardt, on the Jacobian that backpropagation gives."""

import numpy as np

from playground.data.dataset import Array
from playground.network.backprop import propagate
from playground.network.buffers import Buffers, matrices
from playground.network.settings import NetworkSettings
from playground.network.training.history import OptimizerState
from playground.network.training.levenberg import Iterate, NormalEquations, damped_step
from playground.network.training.problem import Evaluator, Problem
from playground.network.training.recording import Calls, Repeated, replay

# Per point. Random weights need short steps at first; trained ones, as after a drag, are near their goal.
FIRST_DAMPING, TRAINED_DAMPING = 0.1, 1e-4
# The last layer's share of the damping. Its u is linear in its weights, so they can take longer steps.
LAST_CAUTION = 0.1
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
        evaluator: Evaluator,
        epoch: int = 0,
    ) -> None:
        self._parameters, self._evaluator = parameters, evaluator
        self._count = problem.train.shape[1]
        self._ridge = problem.penalised() * (settings.l2 * self._count)
        sizes = problem.network.sizes
        self._caution = np.ones(len(parameters))
        self._caution[-sizes[-1] * (sizes[-2] + 1) :] = LAST_CAUTION
        transposed = np.empty((len(parameters), sizes[-1] - evaluator.done.classifies, self._count))
        self._jacobian = transposed.reshape(len(parameters), -1).T
        # For each output, the calls that make each point's δⱼzᵢ, not summed.
        net = evaluator.done
        self._products: list[Calls] = [
            [
                (np.multiply, (net.delta[l][:, None], net.z_and_1[l - 1], block.transpose(1, 2, 0)))
                for l, block in enumerate(matrices(output, sizes), 2)
            ]
            for output in transposed.transpose(1, 2, 0)
        ]
        self._propagate = Repeated(propagate, evaluator.done)
        resumed = state.name == "lm" and state.memory.shape == (1,)
        first = TRAINED_DAMPING if epoch else FIRST_DAMPING
        self._damping = float(state.memory[0]) if resumed else first * self._count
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
        at = Iterate(self._parameters.copy(), self._cost, self._damping)
        gradient = self._evaluator.gradient() + self._ridge * at.p
        equations = NormalEquations(self.jacobian(), gradient, self._ridge, self._caution)
        step = damped_step(equations, self._cost_at, at)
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
        self._evaluator.gradient()
        for k, products in enumerate(self._products):
            _output_alone(self._evaluator.done, k)
            self._propagate()
            replay(products)
        return self._jacobian

    def _cost_at(self, p: Array) -> float:
        self._parameters[:] = p
        self._evaluator.forget()
        return self._cost_now()

    def _cost_now(self) -> float:
        p = self._parameters
        return self._count * sum(self._evaluator.errors().tolist()) + 0.5 * float(p.dot(self._ridge * p))


def _output_alone(net: Buffers, k: int) -> None:
    """In place of the loss's delta, send back output k alone."""
    y, out = net.z[net.L], net.delta[net.L]
    out.fill(0)
    if not net.classifies:
        out[k] = net.slope[net.L][k] if net.curved_output else 1
        return
    # Column k of L, where LLᵀ = diag(y) − yyᵀ is the curvature of cross-entropy in u. It has K − 1.
    own, later = y[k], y[k + 1 :]
    rest = sum(later, 1e-300)
    out[k] = root = np.sqrt(own * rest / (own + rest))
    np.multiply(later, -root / rest, out[k + 1 :])
