"""Validation: how a network will do on new rows, and the penalty and stop with which it does best.

Each job is a generator that yields after a few milliseconds of work, so that a window can run it in slices.
"""

from collections.abc import Callable, Generator, Sequence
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
from playground.network.training.scores import Predictor
from playground.network.training.sweep import Sweep

T = TypeVar("T")
Job = Generator[None, None, T]

LEAST_ROWS, MOST_ROWS = 30, 50_000
LEAST_TEST_ROWS = 10
PENALTIES: Sequence[float] = (0.0, 1e-5, 1e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 0.3)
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
    too_long: bool = False

    @cached_property
    def unscored(self) -> "Validation":
        """Only the baseline, which holds for any settings."""
        return replace_data(self, score=None)

    def is_of(self, settings: NetworkSettings, epochs: int) -> bool:
        return (replace(self.settings, epochs=settings.epochs), self.epochs) == (settings, epochs)


class Validated(NamedTuple):
    # 1 − R², or the mean squared error of the probabilities. Infinite for a run that diverged.
    loss: float
    score: float | None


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
        # A larger network is tried on fewer splits, which are the first of the other's.
        shared = min(len(self.errors), len(other.errors))
        difference = other.errors[:shared] - self.errors[:shared]
        return bool(
            other.loss - self.loss > min(difference.std() / sqrt(len(difference)), 2 * MARGIN * other.loss)
        )


def finished(job: Job[T]) -> T:
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


class _Trials:
    """Several choices of settings, trained side by side on every split."""

    def __init__(
        self, data: Dataset, members: Sequence[NetworkSettings], choosing: int | None = None
    ) -> None:
        self.members = [
            replace(each, epochs=None, target_loss=None, stop_on_convergence=False) for each in members
        ]
        # For each member, its result at each stop on the way.
        self.results: list[list[_Result]] = [[] for _ in members]
        several = members[0].parameters(data) < 20 * LARGE
        self._splits = _splits(data, choosing, several)
        self._sweeps: list[Sweep] = []
        # Epochs are those of the whole table, of which the splits may hold only a sample.
        self._stretch = max(data.training_count / MOST_ROWS, 1)
        rows = self._splits[0].training_count * self._stretch
        # A step of Levenberg–Marquardt does as much as dozens of updates, and takes as long.
        self.updates_per_epoch = 50 if members[0].optimizer == "lm" else ceil(rows / members[0].batch_size)

    def train_to(self, epochs: int) -> Job[list[_Result]]:
        goal = round(epochs * self._stretch)
        for k, split in enumerate(self._splits):
            if k == len(self._sweeps):
                self._sweeps.append(Sweep([(split.training, each) for each in self.members]))
            while (sweep := self._sweeps[k]).epoch < goal and not sweep.ended:
                sweep.advance(SLICE, goal - sweep.epoch)
                yield
        for k, results in enumerate(self.results):
            results.append(self._result(k, epochs))
            yield
        return [results[-1] for results in self.results]

    def _result(self, k: int, epochs: int) -> _Result:
        if any(sweep.failed(k) for sweep in self._sweeps):
            return _Result(inf, epochs, None, np.zeros(0))
        networks = [sweep.network(k) for sweep in self._sweeps]
        held = [split.held_out.rows(usable(networks[0].features, split.held_out)) for split in self._splits]
        y = np.concatenate([network.predict(rows.x) for network, rows in zip(networks, held, strict=True)])
        d, classes = np.concatenate([rows.d for rows in held]), bool(held[0].classes)
        # Squared errors, in units of each target's spread. Among classes, no one confident mistake decides.
        with np.errstate(all="ignore"):
            errors = np.mean(((y - d) / (1 if classes else Scaling.standard(d).scale)) ** 2, axis=1)
        loss = float(errors.mean()) if len(errors) else inf
        return _Result(loss if loss < inf else inf, epochs, score(d, y, classes), errors)

    def explore(self, updates: int) -> Job[list[_Result]]:
        """Train on, a quarter further each time, until every best lies far behind. Returns those."""
        epochs = 0
        while True:
            epochs = max(ceil(1.25 * epochs), ceil(80 / self.updates_per_epoch))
            latest = yield from self.train_to(epochs)
            bests = [*map(_best, self.results)]
            past = all(
                now.loss == inf or (epochs > 4 * best.epochs and now.loss > (1 + 5 * MARGIN) * best.loss)
                for now, best in zip(latest, bests, strict=True)
            )
            if past or epochs * self.updates_per_epoch >= updates:
                return bests


def _best(results: list[_Result]) -> _Result:
    """Judged with its neighbours, since batches make a single loss a matter of luck."""
    if results[-1].loss == inf:
        # A stop just short of blowing up is no good choice.
        return results[-1]
    losses = np.pad([result.loss for result in results], 2, "edge")
    smooth = np.convolve(losses, np.array([1, 2, 3, 2, 1]) / 9, "valid")
    return results[smooth.argmin()]._replace(loss=float(smooth.min()))


def _splits(data: Dataset, choosing: int | None, several: bool) -> list[Dataset]:
    """The training rows, with another fifth of them held out each time. Test rows take no part.

    Every score on show comes from the same splits. Settings are chosen on others, from the seed `choosing`.
    """
    seed = [0, 4, 1] if choosing is None else [choosing, 4, 0]
    rows = data.training.thinned(MOST_ROWS)
    # Copies of a row stay together, or one would give away the answer to another.
    distinct, first, copies = np.unique(np.hstack([rows.y, rows.x]), True, True, axis=0)
    # By target and then by row, so that the same rows with other inputs are split alike.
    order = np.lexsort([first, *rows.y[first].T[::-1]])[np.random.default_rng(seed).permutation(len(first))]
    if rows.classes:
        order = order[np.argsort(distinct[order, 0], kind="stable")]
    # So few distinct rows are all the cases that there are, and new rows will repeat them too.
    fold = (np.argsort(order)[copies] if len(distinct) >= LEAST_ROWS else copies.argsort().argsort()) % 5
    # A score on show is worth more splits, since each fifth that is passed over leaves it more to chance.
    budget = 3000 if choosing is None else 1200
    count = min(max(round(budget / len(rows)), 1 + (len(rows) < 3000)), 5) if several else 1
    return [replace_data(rows, test=fold == k) for k in range(count)]


def chosen(data: Dataset, candidates: list[NetworkSettings]) -> Job[Validation | None]:
    """The candidate, L2 and last epoch with the least validation loss. None if all of them diverge."""
    winner: tuple[NetworkSettings, _Result, int] | None = None
    for candidate in candidates:
        # A larger network gains less from a stack, so it tries fewer penalties: those near a good winner's.
        penalties = PENALTIES[::2] if winner or candidate.parameters(data) > 5 * LARGE else PENALTIES
        if winner and (winner[1].score or 0) > 0.4 and candidate.init_scale == 1:
            place = max(PENALTIES.index(winner[0].l2), 3)
            penalties = PENALTIES[place - 2 : place + 2]
        trials = _Trials(data, [replace(candidate, l2=l2) for l2 in penalties], choosing=candidate.seed)
        bests = yield from trials.explore(min(TRIAL_UPDATES, TRIAL_EPOCHS * trials.updates_per_epoch))
        least = min(bests, key=lambda result: result.loss)
        # The strongest that is not clearly worse. An R² near 0 is no pattern to protect.
        k = max(k for k, best in enumerate(bests) if not least.beats(best) or (least.score or 1) < 0.05)
        if winner is None or (least.beats(winner[1]) and bests[k].loss < (1 - MARGIN) * winner[1].loss):
            winner = trials.members[k], bests[k], trials.results[k][-1].epochs
    if winner is None or winner[1].loss == inf:
        return None
    settings, best, last = winner
    if best.epochs > last / 2:
        (further,) = yield from _Trials(data, [settings], choosing=settings.seed).explore(WINNER_UPDATES)
        best = min(best, further, key=lambda result: result.loss)
    epochs = best.epochs
    found = yield from _validation(data, replace(settings, epochs=epochs), epochs, scored=True)
    if (found.score or 0) < 0 and found.settings.l2 < PENALTIES[-1]:
        # What it seemed to have learnt was luck.
        found = yield from _validation(data, replace(found.settings, l2=PENALTIES[-1]), epochs, scored=True)
    return replace_data(found, chosen=True)


def compared(
    data: Dataset, members: Sequence[NetworkSettings], epochs: Sequence[int | None]
) -> Job[list[Validated]]:
    """How each of a sweep's runs does on the same validation rows. One with no epochs has failed."""
    found = [Validated(inf, None)] * len(members)
    for epoch in {epoch for epoch in epochs if epoch is not None}:
        alike = [k for k, own in enumerate(epochs) if own == epoch]
        results = yield from _Trials(data, [members[k] for k in alike]).train_to(epoch)
        for k, result in zip(alike, results, strict=True):
            found[k] = Validated(result.loss, result.score)
    return found


def best_of(runs: Sequence[Validated], curves: Sequence[Array]) -> list[int]:
    """The places that share the highest score, to the three decimals on show, in their order of arrival.

    A curve's rows begin (epoch, training loss). A run arrives at the lowest loss that all of them reach.
    """
    shown = {k: round(run.score or 0, 3) for k, run in enumerate(runs) if run.loss < inf}
    tied = [k for k in shown if shown[k] == max(shown.values())]
    level = max((np.fmin.reduce(curves[k][:, 1], initial=inf) for k in tied), default=inf)
    return sorted(tied, key=lambda k: (curves[k][curves[k][:, 1] <= level, 0].min(initial=inf), runs[k].loss))


def cross_validated(data: Dataset, fit: Callable[[Dataset], Predictor], target: int) -> float | None:
    """The R² of any other way to fit one target, on the splits that a network is scored on."""
    splits = _splits(data, None, several=True)
    predicted = np.concatenate([fit(split).predict(split.held_out.x).ravel() for split in splits])
    return score(np.concatenate([split.held_out.y[:, target] for split in splits]), predicted, classes=False)


def estimated(data: Dataset, settings: NetworkSettings, epochs: int) -> Job[Validation | None]:
    """For settings as they are. With test rows, or after a very long run, only the baseline is found."""
    too_long = epochs * _Trials(data, [settings]).updates_per_epoch > MOST_UPDATES
    found = yield from _validation(data, settings, epochs, bool(epochs) and not (too_long or data.test_count))
    return replace_data(found, too_long=too_long)


def _validation(data: Dataset, settings: NetworkSettings, epochs: int, scored: bool) -> Job[Validation]:
    # The rows are dealt anew, since the best of many trials has had luck with its splits.
    found = (yield from _Trials(data, [settings]).train_to(epochs))[0].score if scored else None
    return Validation(data, settings, epochs, found, (yield from _baseline(data, settings.seed)))


def _baseline(data: Dataset, seed: int) -> Job[Baseline]:
    sample = data.thinned(MOST_ROWS)
    # Classes that a border can part would else drive the weights to infinity.
    l2 = bool(data.classes) / sample.training_count
    settings = NetworkSettings(layers=(), optimizer="lm", l2=l2, seed=seed, epochs=30)
    if lm_refusal(settings, sample):
        epochs = ceil(TRIAL_UPDATES * 256 / sample.training_count)
        settings = replace(settings, optimizer="adam", batch_size=256, epochs=epochs)
    (validation,) = yield from _Trials(sample, [settings]).train_to(settings.epochs or 0)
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


def verdict(train: float | None, unseen: float | None, data: Dataset, epoch: int) -> str:
    """A plain sentence if the network does much worse on new rows than on its own."""
    if not epoch or (train or 0) <= 0:
        # It has fitted nothing, so any gap is chance.
        return ""
    classes, too_few = bool(data.classes), 0 < data.test_count < LEAST_TEST_ROWS
    gap = 0.1 if classes else 0.15
    if train is None or unseen is None or too_few or train - unseen < gap:
        return ""
    if data.test_count and not classes:
        # Test points that hardly vary, as in the tail of a decay, have a low R² even with small errors.
        with np.errstate(all="ignore"):
            spread = np.mean(data.held_out.y.var(axis=0) / data.training.y.var(axis=0))
        if (1 - unseen) * spread - (1 - train) < gap:
            return ""
    own, new = (percent(value, 0) if classes else short(round(value, 2)) for value in (train, unseen))
    name, rows = "accuracy" if classes else "R²", "pictures" if data.raster else "rows"
    return (
        f"The network overfits: {name} is {own} on the {rows} that it was fitted to, but {new} on new ones."
    )
