"""The one long-lived thread that trains, solves and evaluates. It holds no Qt objects."""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from playground.session.player import SLICE, Player


class Answer(NamedTuple):
    key: Hashable
    value: Any
    error: Exception | None


class Worker:
    def __init__(self) -> None:
        self.players: tuple[Player, ...] = ()
        self.answers: deque[Answer] = deque()
        self._jobs: dict[Hashable, Callable[[], Any]] = {}
        self._in_job = False
        self._began = inf
        self._closed = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._serve, name="playground worker", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        """Whether a job is waiting or running. Training is not a job."""
        with self._changed:
            return bool(self._jobs) or self._in_job

    def post(self, job: Callable[[], Any], key: Hashable = None, first: bool = False) -> None:
        """Queue a job. It takes the place of a waiting one with the same key, and may go `first`."""
        key = object() if key is None else key
        with self._changed:
            self._jobs.pop(key, None)
            self._jobs[key] = job
            if first:
                # Commands keep their order among themselves, and overtake questions, whose keys are numbers.
                self._jobs = dict(sorted(self._jobs.items(), key=lambda item: isinstance(item[0], int)))
            self._changed.notify_all()

    def settle(self, seconds: float) -> bool:
        """Wait for the queue to empty, but no longer than `seconds`."""
        return self.wait_for(lambda: not self.busy, seconds)

    def wait_for(self, condition: Callable[[], bool], seconds: float) -> bool:
        """The condition is looked at again after each job."""
        with self._changed:
            return self._changed.wait_for(condition, seconds)

    @property
    def held_up(self) -> bool:
        """Whether the present piece of work has already proved slow."""
        return perf_counter() - self._began > 4 * SLICE

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._jobs.clear()
            self._changed.notify_all()
        self._thread.join(1.0)

    def _serve(self) -> None:
        due: float | None = None
        with np.errstate(all="ignore"):
            while not self._closed:
                with self._changed:
                    if not self._jobs and not self._closed and due != 0:
                        self._began = inf
                        self._changed.wait(due)
                    waiting = len(self._jobs)
                # Only those that wait now, so that a stream of jobs cannot starve training.
                for _ in range(waiting):
                    self._do_next_job()
                waits = [wait for player in self.players if (wait := self._train(player)) is not None]
                due = min(waits, default=None)

    def _do_next_job(self) -> None:
        with self._changed:
            if not self._jobs:
                return
            key = next(iter(self._jobs))
            job, self._in_job = self._jobs.pop(key), True
        self._began = start = perf_counter()
        try:
            self.answers.append(Answer(key, job(), None))
        except Exception as error:
            self.answers.append(Answer(key, None, error))
        for player in self.players:
            player.hold_back(perf_counter() - start)
        with self._changed:
            self._in_job = False
            self._changed.notify_all()

    def _train(self, player: Player) -> float | None:
        self._began = perf_counter()
        try:
            return player.work()
        except Exception as error:
            self.answers.append(Answer(None, None, error))
            player.stop()
            return None
