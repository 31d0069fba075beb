"""Keeps a table's validation up to date with the session, in slices on the worker."""

from functools import partial

from playground.network.training import defaults, restraint
from playground.network.training.restraint import Job, Validation
from playground.session.document import Sheet
from playground.session.queries import Memo
from playground.session.worker import Worker


class Validator:
    def __init__(self, worker: Worker) -> None:
        self._worker, self._asked = worker, Memo()
        self._job: Job[Validation | None] | None = None
        # Written by the worker: a job that has ended, and its result.
        self._ended: tuple[object, Validation | None] | None = None
        self.choosing = False
        self.latest: Validation | None = None

    @property
    def active(self) -> bool:
        return self._job is not None

    def follow(self, sheet: Sheet, epoch: int | None, choose: bool) -> None:
        """Choose the sheet's restraint, or else score it at this epoch. None stands for a moving one."""
        data, settings, known = sheet.data, sheet.network, self.latest
        current = known is not None and known.data is data
        if choose and not (known and current and known.chosen and known.settings == settings):
            candidates = defaults.candidates(data, settings) if sheet.automatic == "network" else [settings]
            self._start(partial(restraint.chosen, data, candidates), choosing=True)
        elif choose or epoch is None or (known and current and known.is_of(settings, epoch)):
            self.cancel()
        else:
            self._start(partial(restraint.estimated, data, settings, epoch), choosing=False)

    def cancel(self) -> None:
        self._job, self.choosing, self._asked = None, False, Memo()

    def take(self) -> bool:
        """True once, when a job has ended."""
        ended = self._ended
        if ended is None or ended[0] is not self._job:
            return False
        self._job, self.choosing, self.latest = None, False, ended[1]
        return True

    def _start(self, make: "partial[Job[Validation | None]]", choosing: bool) -> None:
        if self._asked.changed(make.func, *make.args):
            self._job, self.choosing = make(), choosing
            self._worker.post(partial(self._work, self._job))

    def _work(self, job: Job[Validation | None]) -> None:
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
