"""Keeps the validation of a table, or of a sweep, up to date with the session, in slices on the worker."""

from functools import partial
from typing import Generic, NamedTuple, TypeVar

from playground.core.errors import InputError
from playground.data.dataset import Dataset
from playground.network.training import defaults, restraint
from playground.network.training.restraint import Job, Validated, Validation
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.session.document import Sheet
from playground.session.queries import Memo
from playground.session.sweeps import COUNT, Runs
from playground.session.worker import Worker

T = TypeVar("T")


class _Sliced(Generic[T]):
    """One long job at a time, of which only the latest counts."""

    def __init__(self, worker: Worker) -> None:
        self._worker, self._asked = worker, Memo()
        self._job: Job[T | None] | None = None
        self._kind: object = None
        # Written by the worker: a job that has ended, and its result.
        self._ended: tuple[object, T | None] | None = None
        self.latest: T | None = None

    @property
    def active(self) -> bool:
        return self._job is not None

    def cancel(self) -> None:
        self._job, self._asked = None, Memo()

    def take(self) -> bool:
        """True once, when a job has ended."""
        ended = self._ended
        if ended is None or ended[0] is not self._job:
            return False
        self._job, self.latest = None, ended[1]
        return True

    def _start(self, make: "partial[Job[T | None]]") -> None:
        if self._asked.changed(make.func, *make.args):
            self._job, self._kind = make(), make.func
            self._worker.post(partial(self._work, self._job))

    def _work(self, job: Job[T | None]) -> None:
        if job is not self._job:
            return
        try:
            next(job)
        except StopIteration as end:
            self._ended = job, end.value
        except Exception:
            self._ended = job, None
            raise
        else:
            self._worker.post(partial(self._work, job))


class Validator(_Sliced[Validation]):
    @property
    def choosing(self) -> bool:
        return self.active and self._kind is restraint.chosen

    def follow(self, sheet: Sheet, epoch: int | None, choose: bool) -> None:
        """Choose the sheet's restraint, or else score it at this epoch. None stands for a moving one."""
        data, settings, known = sheet.data, sheet.network, self.latest
        current = known is not None and known.data is data
        if choose and not (known and current and known.chosen and known.settings == settings):
            candidates = defaults.candidates(data, settings) if sheet.automatic == "network" else [settings]
            self._start(partial(restraint.chosen, data, candidates))
        elif choose or epoch is None or (known and current and known.is_of(settings, epoch)):
            self.cancel()
        else:
            self._start(partial(restraint.estimated, data, settings, epoch))


def fit_validation(settings: RegressionSettings, data: Dataset, target: int, splits: bool) -> float | None:
    """On the `splits` that a network is scored on, or else by leaving one out."""
    if data.training_count < restraint.LEAST_ROWS:
        return None
    try:
        if not splits:
            left_out = solve(data, settings, target, quick=True).leave_one_out
            return left_out.r_squared if left_out else None
        if data.x.size * data.inputs > 2e5:
            return None
        return restraint.cross_validated(
            data, lambda split: solve(split, settings, target, quick=True), target
        )
    except InputError:
        return None


class Ranking(NamedTuple):
    runs: Runs
    each: list[Validated]
    # The runs that tie for the highest score. The first got there first.
    leaders: list[int]

    @property
    def best(self) -> int | None:
        return self.leaders[0] if self.leaders else None


def why_unranked(runs: Runs) -> str:
    if COUNT in runs.plan.settings:
        return "they have different points"
    if runs.data.training_count < restraint.LEAST_ROWS:
        return f"validation needs {restraint.LEAST_ROWS} training points"
    return ""


def _ranked(runs: Runs) -> Job[Ranking | None]:
    epochs = [None if runs.failed(k) else each.checkpoint.epoch for k, each in enumerate(runs.each)]
    members = [settings for _, settings in runs.members]
    found = yield from restraint.compared(runs.data, members, epochs)
    return Ranking(runs, found, restraint.best_of(found, [each.curve() for each in runs.each]))


class Ranker(_Sliced[Ranking]):
    def follow(self, runs: Runs | None) -> None:
        """Repeat runs that are at rest without a share of their training points, and score them on those."""
        if runs is None or not runs.epoch or why_unranked(runs) or (self.latest and self.latest.runs is runs):
            self.cancel()
        else:
            self._start(partial(_ranked, runs))
