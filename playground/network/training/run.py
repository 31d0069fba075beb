"""A training run. The window, the command line, lessons and tests all drive this one class."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Literal

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.network.initial import initial_network, is_initial, rescaled, same_scaling
from playground.network.model import Network
from playground.network.settings import NetworkSettings
from playground.network.training.descent import Descent
from playground.network.training.gauss_newton import GaussNewton
from playground.network.training.history import (
    NO_HISTORY,
    Checkpoint,
    History,
    OptimizerState,
    Recorder,
    fewer,
)
from playground.network.training.levenberg import lm_refusal
from playground.network.training.problem import Evaluator, Problem, gains_from_float32

Status = Literal["ready", "empty", "finished", "reached_target", "converged", "diverged"]
Losses = tuple[float | None, float | None]
# A loss that is this many times the targets' mean square, and rising, will not come back.
RUNAWAY = 1e9
_STILL_DIVERGED = (
    "The loss has grown without bound. Reset, or go back on the timeline, to leave these weights."
)
# How many of each are recorded while a run doubles in length.
LOSSES, MOMENTS, GRADIENTS = 32, 8, 4


@dataclass(frozen=True, eq=False)
class Progress:
    checkpoint: Checkpoint
    history: History = NO_HISTORY
    status: Status = "ready"
    message: str = ""
    # The dataset's rows in the last update, if that was a single step.
    batch: Array | None = None
    # The points that its scaling was made for, and the ids of all that it has ever been fitted to.
    data: Dataset | None = None
    fitted: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    # Whether the losses along the way are measured on a sample of the points. Not saved.
    sampled: bool = False

    @classmethod
    def of(cls, network: Network) -> "Progress":
        return cls(Checkpoint(network))

    def on(self, data: Dataset) -> "Progress":
        """Weights that came from no run are taken to have been made from these training points."""
        return self if self.data is not None else replace(self, data=data, fitted=data.training.ids)

    def has_seen(self, points: Dataset) -> bool:
        return points.includes(self.fitted)

    def follows_from(self, settings: NetworkSettings, data: Dataset) -> bool:
        """Whether the seed and these settings alone lead to its weights."""
        first = (*self.history.moments, self.checkpoint)[0]
        return not self.history.marks and is_initial(first.network, settings, data)

    def curve(self) -> Array:
        """Rows of epoch, training loss and test loss. The present is the last, even between two samples."""
        past, now = self.history, self.checkpoint
        rows = np.column_stack([past.epochs, past.train, past.test])
        if now.train_loss is None or (past.epochs >= now.epoch).any():
            return rows
        return np.vstack([rows, np.array([now.epoch, now.train_loss, now.test_loss], float)])


def _tested_alike(one: Dataset, other: Dataset) -> bool:
    a, b = one.held_out, other.held_out
    return np.array_equal(a.x, b.x) and np.array_equal(a.y, b.y)


class Run:
    """Trains in slices of time. The result never depends on how it was sliced."""

    status: Status
    _problem: Problem
    _scaled_loss: float
    _just_loaded: bool

    def __init__(self, data: Dataset, settings: NetworkSettings, start: Progress | None = None) -> None:
        self.data, self.settings = data, settings
        if start is None or start.has_seen(data.held_out):
            start = Progress(Checkpoint(initial_network(settings, data)), data=data)
        start = start.on(data)
        network, self._fitted = start.checkpoint.network, start.fitted
        if (network.inputs, network.sizes[-1]) != (data.inputs, data.outputs):
            raise InputError("The network was made for points with other inputs or outputs.")
        self._recorder = Recorder(start.history, len(network.weights))
        self._load(start.checkpoint if start.data is data else self._carried(start.checkpoint))
        self._check_best()

    @property
    def batches_per_epoch(self) -> int:
        return self._batches(len(self._problem.rows))

    @property
    def batches_left(self) -> int:
        return self._batches(len(self._problem.rows) - self._position)

    def advance(self, seconds: float, batches: int | None = None) -> int:
        """Train for about this long, and for at most this many updates. Returns how many were made."""
        deadline, most, done = perf_counter() + seconds, sys.maxsize if batches is None else batches, 0
        if self.status != "ready" or most <= 0:
            return 0
        with np.errstate(all="ignore"):
            if self._just_loaded:
                self._recorder.cut(self.epoch)
                self._just_loaded = False
                ids = self.data.training.ids
                if not len(self._fitted):
                    self._fitted = ids
                elif ids is not self._fitted and not np.array_equal(ids, self._fitted):
                    self._fitted = np.concatenate([self._fitted[~np.isin(self._fitted, ids)], ids])
            while self.status == "ready" and (done < most or self._stopping):
                if self._stopping:
                    next(self._stopping, None)
                else:
                    done += self._train(most - done, single=batches == 1)
                if perf_counter() >= deadline:
                    break
            if self._position and not self._is_finite():
                self._diverge()
        return done

    def network(self) -> Network:
        return self._network.with_flat(self._parameters)

    def progress(self) -> Progress:
        with np.errstate(all="ignore"):
            checkpoint = self._checkpoint()
        notes = [self._reason]
        if self._problem.left_out:
            notes.append(f"Points left out because a feature is undefined there: {self._problem.left_out:,}.")
        if self.status == "ready" and self._sampled:
            notes.append("The loss curves are measured on a sample.")
        history, message = self._recorder.snapshot(), " ".join(notes).strip()
        return Progress(
            checkpoint, history, self.status, message, self._batch, self.data, self._fitted, self._sampled
        )

    def update(
        self,
        data: Dataset,
        settings: NetworkSettings,
        mark: str = "",
        replaced: Iterable[tuple[str, str]] = (),
    ) -> None:
        """Change the points or the live settings, keeping the function that has been learnt."""
        changed = data is not self.data
        if not data.is_split_like(self.data) and data.held_out.includes(self._fitted):
            return Run.__init__(self, data, settings)
        if settings.off != self.settings.off or (changed and not _tested_alike(data, self.data)):
            self._recorder.best = None
        if mark and (self.epoch or self._position):
            self._recorder.mark(self.epoch, mark, replaced)
        self._recorder.since = self.epoch
        self.data, self.settings = data, settings
        # Levenberg–Marquardt's damping and stalls belong to the problem that it was solving.
        state = OptimizerState() if settings.optimizer == "lm" else self._state()
        now = Checkpoint(self.network(), self.epoch, self._position, state)
        self._load(self._carried(now) if changed else now, same_points=not changed)

    def rewind(self, checkpoint: Checkpoint) -> None:
        """Go back to a moment. Later history stays until training goes on, and so do the latest weights."""
        moments = self._recorder.moments
        if moments and self.epoch > moments[-1].epoch:
            with np.errstate(all="ignore"):
                self._record()
                self._recorder.keep(self._checkpoint())
        # A moment from before the points changed has their old scaling.
        outdated = not same_scaling(checkpoint.network, self._network)
        self._load(self._carried(checkpoint) if outdated else checkpoint, same_points=True)

    def _carried(self, checkpoint: Checkpoint) -> Checkpoint:
        """From other points to these: the same function, or the seed's weights on their new scaling."""
        network = checkpoint.network
        if self.settings.optimizer == "lm":
            checkpoint = replace(checkpoint, optimizer=OptimizerState())
        if not checkpoint.epoch and not checkpoint.position and is_initial(network, self.settings, self.data):
            return replace(checkpoint, network=initial_network(self.settings, self.data))
        return replace(checkpoint, network=rescaled(network, self.settings, self.data))

    def thin_timeline(self, most: int) -> None:
        """Keep at most this many moments, where many runs share the room for them."""
        self._recorder.moments = fewer(self._recorder.moments, most)
        if not most:
            self._recorder.best = None

    def resume(self) -> None:
        """Clear a stopped status, unless a stop rule still holds."""
        if self.status != "ready":
            self.update(self.data, self.settings)
        if self.status == "diverged":
            self.status, self._reason = "ready", ""
            self._apply_stop_rules()

    @np.errstate(all="ignore")
    def _load(self, checkpoint: Checkpoint, same_points: bool = False) -> None:
        settings, lm = self.settings, self.settings.optimizer == "lm"
        self._network = network = checkpoint.network.with_off(settings.off)
        float32 = not lm and gains_from_float32(network)
        if not (same_points and self._problem.suits(network, float32)):
            self._problem = Problem(network, self.data, float32)
        problem = self._problem
        self._parameters = network.flat(problem.dtype)
        self.epoch = checkpoint.epoch
        self._position = 0 if lm or checkpoint.position >= len(problem.rows) else checkpoint.position
        self.status, self._reason = "ready", self._obstacle()
        # Levenberg–Marquardt works on the training evaluator, which then needs every point.
        self._train_evaluator = Evaluator(
            problem, self._parameters, problem.train, whole=lm and not self._reason
        )
        self._test_evaluator = (
            Evaluator(problem, self._parameters, problem.test) if problem.test.size else None
        )
        self._sampled = self._train_evaluator.sampled or bool(
            self._test_evaluator and self._test_evaluator.sampled
        )
        self._batch: Array | None = None
        self._losses: Losses | None = None
        self._stopping: Iterator[None] | None = None
        self._trainer: Descent | GaussNewton | None = None
        self._just_loaded, self._loaded_state = True, checkpoint.optimizer
        self._safe = self._parameters.copy(), self.epoch, self._position
        self._measure()
        self._judged_loss: float = self._scaled_loss
        if not self.epoch and not self._position and len(self._recorder.losses) == 1:
            self._recorder = Recorder(NO_HISTORY, len(network.weights))
        if self._reason:
            self.status = "empty"
            return
        if not len(self._recorder.losses):
            self._record()
        if self.epoch and self._has_run_away():
            # Other settings do not mend these weights.
            self.status, self._reason = "diverged", _STILL_DIVERGED
        else:
            self._apply_stop_rules()

    def _has_run_away(self) -> bool:
        return self._scaled_loss > RUNAWAY * self._problem.target_size

    def _obstacle(self) -> str:
        if not len(self._problem.rows):
            return "There are no training points to learn from."
        if not self._network.trainable:
            return "Step units have no slope, so this network cannot be trained."
        return (self.settings.optimizer == "lm" and lm_refusal(self.settings, self.data)) or ""

    def _train(self, most: int, single: bool) -> int:
        problem, position = self._problem, self._position
        if self._trainer is None:
            settings, parameters, state = self.settings, self._parameters, self._loaded_state
            self._trainer = (
                GaussNewton(problem, settings, parameters, state, self._train_evaluator, self.epoch)
                if settings.optimizer == "lm"
                else Descent(problem, [settings], parameters, [state], self.epoch, position)
            )
        if isinstance(self._trainer, Descent):
            updates, points = self._trainer.advance(self.epoch, position, most)
            if not updates:
                return 0
            self._train_evaluator.forget()
            self._batch = problem.rows[self._trainer.order[position:][:points]] if single else None
        elif self._trainer.advance():
            updates, points = 1, len(problem.rows)
            self._batch = problem.rows if single else None
        else:
            if self._scaled_loss < np.inf:
                self._stop("converged")
            else:
                self._diverge()
            return 0
        self._losses = None
        self._position += points
        if self._position == len(problem.rows):
            self.epoch, self._position = self.epoch + 1, 0
            self._end_epoch()
        return updates

    def _end_epoch(self) -> None:
        if not self._is_finite():
            return self._diverge()
        settled = isinstance(self._trainer, GaussNewton) and self._trainer.converged
        if self._recorder.due(self.epoch, LOSSES):
            self._measure()
            if not self._scaled_loss < np.inf:
                return self._diverge()
            before, self._judged_loss = self._judged_loss, self._scaled_loss
            self._record()
            if self._scaled_loss > before and self._has_run_away():
                return self._diverge(go_back=False)
            settled |= self.settings.stop_on_convergence and self._recorder.has_levelled(self.epoch)
        self._safe = self._parameters.copy(), self.epoch, 0
        self._apply_stop_rules(settled)

    def _apply_stop_rules(self, settled: bool = False) -> None:
        last = self.settings.epochs is not None and self.epoch >= self.settings.epochs
        otherwise: Status = "converged" if settled else "finished" if last else "ready"
        if otherwise != "ready" or self._on_target():
            self._stop(otherwise)

    def _on_target(self) -> bool:
        target = self.settings.target_loss
        return target is not None and (self._measure()[0] or 0.0) <= target

    def _stop(self, otherwise: Status) -> None:
        """Stop at the target, or else with this status, once the losses are known exactly."""
        self._stopping = self._conclude(otherwise)
        if not self._sampled:
            for _ in self._stopping:
                pass

    def _conclude(self, otherwise: Status) -> Iterator[None]:
        problem = self._problem
        self._measure()
        if self._sampled or problem.dtype != float:
            train = yield from problem.exact_loss(self._parameters, problem.train)
            self._losses = train, (yield from problem.exact_loss(self._parameters, problem.test))
        self.status, self._stopping = "reached_target" if self._on_target() else otherwise, None
        if self.status != "ready" and not self._just_loaded:
            if self._recorder.losses.last < self.epoch or self._sampled or problem.dtype != float:
                self._record()
            if not self._recorder.due(self.epoch, MOMENTS):
                self._recorder.keep(self._checkpoint())

    def _is_finite(self) -> bool:
        return bool(self._parameters.dot(self._parameters) < np.inf)

    def _diverge(self, go_back: bool = True) -> None:
        grew = self._judged_loss < np.inf
        if go_back:
            parameters, epoch, position = self._safe
            self._load(Checkpoint(self._network.with_flat(parameters), epoch, position), same_points=True)
            if grew and not self._scaled_loss < np.inf and self._recorder.moments:
                self._load(self._recorder.moments[-1], same_points=True)
        advice = "lower the learning rate" if grew else "remove extreme values"
        advice = advice.capitalize() if self.settings.scaling else f"Standardise the data, or {advice}"
        cause = "grew without bound" if grew else "is too large to compute"
        self.status, self._stopping = "diverged", None
        self._reason = f"The loss {cause}, so training stopped at epoch {self.epoch:,}. {advice}, then reset."

    def _measure(self) -> Losses:
        if self._losses is None:
            self._scaled_loss, train, test = 0.0, None, None
            if self._train_evaluator.points:
                errors = self._train_evaluator.errors()
                self._scaled_loss, train = sum(errors.tolist()), self._problem.loss(errors)
            if self._test_evaluator:
                self._test_evaluator.forget()
                test = self._problem.loss(self._test_evaluator.errors())
            self._losses = train, test
        return self._losses

    def _record(self) -> None:
        recorder, (train, test) = self._recorder, self._measure()
        recorder.losses.add(self.epoch, train or 0.0, np.nan if test is None else test)
        if recorder.due(self.epoch, GRADIENTS):
            recorder.gradients.add(self.epoch, *self._train_evaluator.gradient_sizes())
        moment, best = recorder.due(self.epoch, MOMENTS), recorder.beats_best(test)
        if moment or best:
            checkpoint = self._checkpoint()
            if moment:
                recorder.keep(checkpoint)
            if best:
                recorder.best = checkpoint

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self.network(), self.epoch, self._position, self._state(), *self._measure())

    def _state(self) -> OptimizerState:
        return self._trainer.state() if self._trainer else self._loaded_state

    def _batches(self, points: int) -> int:
        return 1 if self.settings.optimizer == "lm" else max(-(-points // self.settings.batch_size), 1)

    @np.errstate(all="ignore")
    def _check_best(self) -> None:
        """A history may come from other points, on which its best moment means nothing."""
        best = self._recorder.best
        if best and best.epoch:
            problem = Problem(best.network, self.data.held_out, False)
            evaluator = Evaluator(problem, best.network.flat(), problem.test)
            if not evaluator.points or not np.isclose(
                problem.loss(evaluator.errors()), best.test_loss or 0, 1e-3, 0
            ):
                self._recorder.best = None
