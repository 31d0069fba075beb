"""Validation: how a network will do on new rows, and the penalty and stop with which it does best.

Each job is a generator that yields after a few milliseconds of work, so that a window can run it in slices.
"""

from collections.abc import Generator
from dataclasses import dataclass
from dataclasses import replace as replace_data
from functools import cached_property
from math import ceil, inf, sqrt
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace

from playground.core.numbers import counted, percent, short
from playground.data.dataset import Array, Dataset
from playground.data.metrics import score
from playground.data.scaling import Scaling
from playground.network.model import LARGE, usable
from playground.network.settings import NetworkSettings
from playground.network.training.levenberg import lm_refusal
from playground.network.training.run import Run

T = TypeVar("T")
Job = Generator[None, None, T]

LEAST_ROWS, MOST_ROWS = 30, 50_000
LEAST_TEST_ROWS = 10
PENALTIES = (0.0, 1e-5, 1e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 0.3)
# How long each candidate trains, and the winner while it still gains.
TRIAL_EPOCHS, TRIAL_UPDATES, WINNER_UPDATES = 600, 2_500, 12_000
# A longer run is not repeated for an estimate.
MOST_UPDATES = 200_000
# A larger network, or a longer run, must lower the validation loss by this share.
MARGIN = 0.02
SLICE = 0.003


class Baseline(NamedTuple):
    """The scores of a network with no hidden layer: a linear or a softmax regression."""

    train: float | None
    validation: float | None
    test: float | None


@dataclass(frozen=True, eq=False)
class Validation:
    """What these settings score after this many epochs, on training rows that they were not fitted to."""

    data: Dataset
    settings: NetworkSettings
    epochs: int
    score: float | None
    linear: Baseline
    # Whether validation chose the settings too.
    chosen: bool = False

    @cached_property
    def unscored(self) -> "Validation":
        """Only the baseline, which holds for any settings."""
        return replace_data(self, score=None)

    def is_of(self, settings: NetworkSettings, epochs: int) -> bool:
        return (replace(self.settings, epochs=settings.epochs), self.epochs) == (settings, epochs)


class _Result(NamedTuple):
    loss: float
    epochs: int
    score: float | None
    # Each validation row's share of the loss.
    errors: Array

    def beats(self, other: "_Result") -> bool:
        """By more than one standard error of their difference, row by row, or else by a wide margin."""
        if inf in (self.loss, other.loss):
            return self.loss < other.loss
        difference = other.errors - self.errors
        return bool(
            other.loss - self.loss > min(difference.std() / sqrt(len(difference)), 2 * MARGIN * other.loss)
        )


def finished(job: Job[T]) -> T:
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


class _Trial:
    """One choice of settings, trained on every split side by side."""

    def __init__(self, data: Dataset, settings: NetworkSettings, deal: int = 0) -> None:
        self.settings = replace(settings, epochs=None, target_loss=None, stop_on_convergence=False)
        self.results: list[_Result] = []
        self._splits = _splits(data, [settings.seed, 4, deal], several=settings.parameters(data) < 20 * LARGE)
        self._runs: list[Run] = []
        # Epochs are those of the whole table, of which the splits may hold only a sample.
        self._stretch = max(data.training_count / MOST_ROWS, 1)
        rows = self._splits[0].training_count * self._stretch
        # A step of Levenberg–Marquardt does as much as dozens of updates, and takes as long.
        self.updates_per_epoch = 50 if settings.optimizer == "lm" else ceil(rows / settings.batch_size)

    def train_to(self, epochs: int) -> Job[_Result]:
        predicted, observed = [], []
        for k, split in enumerate(self._splits):
            if k == len(self._runs):
                self._runs.append(Run(split.training, self.settings))
            run, goal = self._runs[k], round(epochs * self._stretch)
            while run.status == "ready" and run.epoch < goal:
                run.advance(SLICE, (goal - run.epoch - 1) * run.batches_per_epoch + run.batches_left)
                yield
            if run.status in ("diverged", "empty"):
                return _Result(inf, epochs, None, np.zeros(0))
            network = run.network()
            rows = split.held_out.rows(usable(network.features, split.held_out))
            predicted.append(network.predict(rows.x))
            observed.append(rows.d)
        d, y = np.concatenate(observed), np.concatenate(predicted)
        classes = bool(self._splits[0].classes)
        # Squared errors, in units of each target's spread. Among classes, no one confident mistake decides.
        with np.errstate(all="ignore"):
            errors = np.mean(((y - d) / (1 if classes else Scaling.standard(d).scale)) ** 2, axis=1)
        loss = float(errors.mean()) if len(errors) else inf
        return _Result(loss if loss < inf else inf, epochs, score(d, y, classes), errors)

    def explore(self, updates: int) -> Job[None]:
        """Train on, a quarter further each time, until the best lies far behind."""
        epochs = self.results[-1].epochs if self.results else 0
        while not epochs or epochs * self.updates_per_epoch < updates:
            epochs = max(ceil(1.25 * epochs), ceil(80 / self.updates_per_epoch))
            self.results.append(result := (yield from self.train_to(epochs)))
            if result.loss == inf:
                # A stop just short of blowing up is no good choice.
                self.results = [result]
                return
            if epochs > 4 * self.best.epochs and result.loss > (1 + 5 * MARGIN) * self.best.loss:
                return

    @property
    def best(self) -> _Result:
        """Judged with its neighbours, since batches make a single loss a matter of luck."""
        losses = np.pad([result.loss for result in self.results], 2, "edge")
        smooth = np.convolve(losses, np.array([1, 2, 3, 2, 1]) / 9, "valid")
        return self.results[smooth.argmin()]._replace(loss=float(smooth.min()))


def _splits(data: Dataset, seed: list[int], several: bool) -> list[Dataset]:
    """The training rows, with another fifth of them held out each time. Test rows take no part."""
    rows = data.training.thinned(MOST_ROWS)
    # Copies of a row stay together, or one would give away the answer to another.
    distinct, copies = np.unique(np.hstack([rows.y, rows.x]), axis=0, return_inverse=True)
    order = np.random.default_rng(seed).permutation(len(distinct))
    if rows.classes:
        order = order[np.argsort(distinct[order, 0], kind="stable")]
    # So few distinct rows are all the cases that there are, and new rows will repeat them too.
    fold = (np.argsort(order)[copies] if len(distinct) >= LEAST_ROWS else copies.argsort().argsort()) % 5
    count = min(max(round(1200 / len(rows)), 1 + (len(rows) < 3000)), 5) if several else 1
    return [replace_data(rows, test=fold == k) for k in range(count)]


def chosen(data: Dataset, candidates: list[NetworkSettings]) -> Job[Validation | None]:
    """The candidate, L2 and last epoch with the least validation loss. None if all of them diverge."""
    winner: _Trial | None = None
    for candidate in candidates:
        trial = yield from _best_penalty(data, candidate, winner.settings.l2 if winner else 3e-3)
        if winner is None or (
            trial.best.beats(winner.best) and trial.best.loss < (1 - MARGIN) * winner.best.loss
        ):
            winner = trial
    if winner is None or winner.best.loss == inf:
        return None
    if winner.best.epochs > winner.results[-1].epochs / 2:
        yield from winner.explore(WINNER_UPDATES)
    epochs = winner.best.epochs
    found = yield from _validation(data, replace(winner.settings, epochs=epochs), epochs, scored=True)
    if (found.score or 0) < 0 and found.settings.l2 < PENALTIES[-1]:
        # What it seemed to have learnt was luck.
        found = yield from _validation(data, replace(found.settings, l2=PENALTIES[-1]), epochs, scored=True)
    return replace_data(found, chosen=True)


def _best_penalty(data: Dataset, settings: NetworkSettings, first: float) -> Job[_Trial]:
    """Walk down the penalties while that clearly helps, or else up until that clearly harms."""

    def tried(place: int) -> Job[_Trial]:
        trial = _Trial(data, replace(settings, l2=PENALTIES[place]))
        yield from trial.explore(min(TRIAL_UPDATES, TRIAL_EPOCHS * trial.updates_per_epoch))
        return trial

    start = min(max(PENALTIES.index(first), 2), len(PENALTIES) - 3)
    taken = started = yield from tried(start)
    for place in reversed(range(start)):
        if not (trial := (yield from tried(place))).best.beats(taken.best):
            break
        taken = trial
    if taken is not started:
        return taken
    least = taken.best
    for place in range(start + 1, len(PENALTIES)):
        trial = yield from tried(place)
        # An R² near 0 is no pattern to protect, however it compares.
        if least.beats(trial.best) and (least.score or 0) > 0.05:
            break
        taken, least = trial, min(least, trial.best, key=lambda result: result.loss)
    return taken


def estimated(data: Dataset, settings: NetworkSettings, epochs: int) -> Job[Validation | None]:
    """For settings as they are. With test rows, or after a very long run, only the baseline is found."""
    updates = epochs * _Trial(data, settings).updates_per_epoch
    return (
        yield from _validation(data, settings, epochs, 0 < updates <= MOST_UPDATES and not data.test_count)
    )


def _validation(data: Dataset, settings: NetworkSettings, epochs: int, scored: bool) -> Job[Validation]:
    # The rows are dealt anew, since the best of many trials has had luck with its splits.
    found = (yield from _Trial(data, settings, deal=1).train_to(epochs)).score if scored else None
    return Validation(data, settings, epochs, found, (yield from _baseline(data, settings.seed)))


def _baseline(data: Dataset, seed: int) -> Job[Baseline]:
    sample = data.thinned(MOST_ROWS)
    # Classes that a border can part would else drive the weights to infinity.
    l2 = bool(data.classes) / sample.training_count
    settings = NetworkSettings(layers=(), optimizer="lm", l2=l2, seed=seed, epochs=30)
    if lm_refusal(settings, sample):
        epochs = ceil(TRIAL_UPDATES * 256 / sample.training_count)
        settings = replace(settings, optimizer="adam", batch_size=256, epochs=epochs)
    validation = yield from _Trial(sample, settings, deal=1).train_to(settings.epochs or 0)
    run = Run(sample, settings)
    while run.status == "ready":
        run.advance(SLICE)
        yield
    train, test = (
        score(rows.d, run.network().predict(rows.x), bool(data.classes))
        for rows in (sample.training, sample.held_out)
    )
    return Baseline(train, validation.score, test)


def choice_sentence(settings: NetworkSettings) -> str:
    network, stop = f"{settings.shape} {settings.activation_titles}", counted(settings.epochs or 0, "epoch")
    return f"Chosen on validation rows: L2 {settings.l2:g} and {stop}, for the network ({network.strip()})."


def verdict(train: float | None, unseen: float | None, data: Dataset) -> str:
    """A plain sentence if the network does much worse on new rows than on its own."""
    classes, too_few = bool(data.classes), 0 < data.test_count < LEAST_TEST_ROWS
    if train is None or unseen is None or too_few or train - unseen < (0.1 if classes else 0.15):
        return ""
    own, new = (percent(value, 0) if classes else short(round(value, 2)) for value in (train, unseen))
    name = "accuracy" if classes else "R²"
    return f"The network overfits: {name} is {own} on the rows that it was fitted to, but {new} on new ones."
