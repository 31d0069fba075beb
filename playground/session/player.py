"""Plays a run, or a sweep in its place, at a pace. It lives on the worker thread, which owns the weights."""

from dataclasses import replace
from math import inf
from time import perf_counter
from typing import NamedTuple

from playground.data.dataset import Dataset
from playground.network.settings import NetworkSettings
from playground.network.training.run import Checkpoint, Progress, Run
from playground.session.document import Sheet
from playground.session.fan import Fan
from playground.session.pace import DEFAULT_PACE, SINGLE_UPDATES, updates_per_second
from playground.session.phrases import change, points_mark
from playground.session.sweeps import Runs

# Commands wait for at most one slice of training.
SLICE = 0.002
PUBLISH_EVERY = 0.012


class Snapshot(NamedTuple):
    load: int
    progress: Progress
    playing: bool
    runs: Runs | None = None


class Player:
    def __init__(self) -> None:
        self.latest: Snapshot | None = None
        self._run: Run | None = None
        self._fan: Fan | None = None
        self._load = 0
        self._playing = False
        self._held = False
        self._pace = DEFAULT_PACE
        self._follows = False
        self._rushing = False
        self._working = False
        self._by_batch = False
        self._owed = 0
        self._credit = 0.0
        self._credited_at = 0.0
        self._publish_at = 0.0

    @property
    def active(self) -> bool:
        """Whether more snapshots are on their way. The last is published before this turns false."""
        return self._due or self._working

    @property
    def _played(self) -> Run | Fan | None:
        return self._run and (self._fan or self._run)

    @property
    def _due(self) -> bool:
        run, fan = self._played, self._fan
        # A sweep rests only where all its runs are at one epoch.
        asked = self._playing or self._owed > 0 or (fan is not None and fan.uneven)
        return run is not None and run.status == "ready" and not self._held and asked

    def load(self, load: int, sheet: Sheet) -> None:
        self._run, self._fan, self._load, self._rushing = None, None, load, False
        self._owed *= self._held
        self._follows = sheet.network.optimizer == "lm"
        self._run = Run(sheet.data, sheet.network, sheet.start)
        self.vary(load, sheet)

    def vary(self, load: int, sheet: Sheet) -> None:
        """Play the sheet's sweep, if it has one, while the run waits."""
        if load != self._load:
            return
        now, self._fan = self._fan.runs() if self._fan else None, None
        if sheet.sweep:
            goes_on = now and now.is_of(sheet.sweep, sheet.data, sheet.network)
            self._fan = Fan(sheet, sheet.sweep, now if goes_on else sheet.current(sheet.runs))
        self._restart_clock()
        self._publish()

    def update(self, load: int, data: Dataset, settings: NetworkSettings) -> None:
        if self._run is None or load != self._load:
            return
        mark, replaced = change(self._run.settings, settings)
        edited = "" if data is self._run.data else points_mark(data)
        self._run.update(data, settings, mark or edited, replaced)
        self._follows = settings.optimizer == "lm"
        # A re-fit after an edit should show in the next frame, unless the user has slowed the pace.
        self._rushing = self._follows and self._due and not self._fan and self._pace >= DEFAULT_PACE
        if self._rushing:
            self._run.advance(2 * SLICE)
        self._publish()

    def play(self, playing: bool) -> None:
        self._playing, self._owed = playing, 0
        if playing and self._played is not None:
            self._played.resume()
        self._restart_clock()
        self._publish()

    def step(self, whole_epoch: bool) -> None:
        if (run := self._played) is None:
            return
        self._playing, self._by_batch = False, not whole_epoch
        run.resume()
        if not whole_epoch:
            self._owed += 1
        else:
            self._owed += run.batches_per_epoch if self._owed else run.batches_left
        self.work()

    def rewind(self, load: int, checkpoint: Checkpoint) -> None:
        if self._run is not None and load == self._load:
            self._playing, self._owed = False, 0
            self._run.rewind(checkpoint)
            self._publish()

    def hold(self, held: bool) -> None:
        """Play and steps wait while the run's settings are being chosen."""
        self._held = held
        self._restart_clock()

    def set_pace(self, pace: int) -> None:
        self._pace, self._rushing = pace, False
        self._restart_clock()

    def stop(self) -> None:
        """Give up a run that raised an error, so that it is not raised again and again."""
        self._playing, self._owed = False, 0
        if self.latest is not None:
            self.latest = self.latest._replace(playing=False)

    def hold_back(self, seconds: float) -> None:
        """Each snapshot makes the views ask for new pictures. Let training have as long as those took."""
        self._publish_at = max(self._publish_at, perf_counter()) + min(seconds, 0.5) * (seconds > SLICE)

    def work(self) -> float | None:
        """Train for one slice. Returns the seconds until more is due, or None if nothing is."""
        run = self._played
        if run is None or not self._due:
            return None
        self._working = True
        try:
            return self._work(run)
        finally:
            self._working = False

    def _work(self, run: Run | Fan) -> float | None:
        wait = 0.0
        if not self._owed:
            self._by_batch = self._pace < len(SINGLE_UPDATES)
        if self._owed:
            self._owed -= run.advance(SLICE, self._owed)
        elif not self._playing:
            run.advance(SLICE, 1)
        elif (rate := self._rate(run)) == inf:
            run.advance(SLICE)
        else:
            now = perf_counter()
            self._credit = min(self._credit + (now - self._credited_at) * rate, max(1.0, rate / 10))
            self._credited_at = now
            if self._credit >= 1:
                self._credit -= run.advance(SLICE, int(self._credit))
            if self._credit < 1:
                wait = max((1 - self._credit) / rate, 0.005)
        if not self._due or wait > PUBLISH_EVERY or perf_counter() >= self._publish_at:
            self._publish()
        return wait if self._due else None

    def _rate(self, run: Run | Fan) -> float:
        if self._rushing and not self._fan:
            return inf
        return updates_per_second(self._pace, run.epoch, run.batches_per_epoch)

    def _restart_clock(self) -> None:
        self._credit, self._credited_at = 1.0, perf_counter()

    def _publish(self) -> None:
        if self._run is None:
            return
        began, status = perf_counter(), (self._fan or self._run).status
        # With no points yet, or converged under lm, the run sleeps until an edit wakes it.
        if status not in ("ready", "empty") and not (status == "converged" and self._follows):
            self._playing = False
        if status != "ready":
            self._owed = 0
        progress = self._run.progress()
        # At any other pace, a batch of one update is an accident of timing.
        progress = progress if self._by_batch else replace(progress, batch=None)
        self.latest = Snapshot(self._load, progress, self._playing, self._fan.runs() if self._fan else None)
        # A snapshot of many runs is slow to take, and most of the time belongs to training.
        now = perf_counter()
        self._publish_at = now + max(PUBLISH_EVERY, 2 * (now - began) * bool(self._fan))
