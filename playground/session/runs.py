"""A handle on a run that lives on the worker. Any number of them can train at once."""

from collections.abc import Callable, Hashable
from functools import partial

from playground.data.dataset import Dataset
from playground.network.settings import NetworkSettings
from playground.network.training.run import Checkpoint, Progress
from playground.session.document import Sheet
from playground.session.player import Player
from playground.session.sweeps import Plan, Runs
from playground.session.worker import Worker

PATIENCE = 0.25


class RunHandle:
    """Sends commands to its player, and keeps the latest snapshot for the views that show it."""

    data: Dataset
    settings: NetworkSettings

    def __init__(self, worker: Worker) -> None:
        # None until the worker has loaded the run.
        self.progress: Progress | None = None
        # The sweep that is played in the run's place.
        self.runs: Runs | None = None
        self._plan: Plan | None = None
        self.playing = self.loaded = self.held = False
        self._worker, self._player = worker, Player()
        self._pace: int | None = None
        self._loads = self._commands = self._obeyed = 0
        worker.players += (self._player,)

    @property
    def training(self) -> bool:
        return self._player.active

    @property
    def ahead(self) -> bool:
        """Whether the worker has, or will have, more than `progress` tells."""
        return self.training or self._has_news()

    def unload(self) -> None:
        """What the worker still publishes is of a run since left."""
        self.progress, self.runs, self.loaded = None, None, False
        self._loads += 1

    def follow(self, sheet: Sheet) -> None:
        """Begin at the sheet's start or, once loaded, go on with its points, settings and plan."""
        data, settings, plan = sheet.data, sheet.network, sheet.sweep
        if not self.loaded:
            self._command(partial(self._player.load, self._loads, sheet), "load")
        else:
            if changed := data is not self.data or settings != self.settings:
                self._command(partial(self._player.update, self._loads, data, settings), "update")
            if plan != self._plan or (plan and changed):
                self._command(partial(self._player.vary, self._loads, sheet), "vary")
        self.data, self.settings, self._plan, self.loaded = data, settings, plan, True

    def set_pace(self, pace: int) -> None:
        if pace != self._pace:
            self._pace = pace
            self._command(partial(self._player.set_pace, pace))

    def hold(self, held: bool) -> None:
        if held != self.held:
            self.held = held
            self._command(partial(self._player.hold, held))

    def play(self, playing: bool = True) -> None:
        self.playing = playing
        self._command(partial(self._player.play, playing))

    def step(self, whole_epoch: bool = True) -> None:
        self.playing = False
        self._command(partial(self._player.step, whole_epoch))

    def rewind(self, checkpoint: Checkpoint) -> None:
        self.playing = False
        self._command(partial(self._player.rewind, self._loads, checkpoint), "rewind")

    def poll(self, wait: bool = False) -> bool:
        """Take the latest snapshot, if need be after a short wait for the commands. True if there was one."""
        if wait:
            self._worker.wait_for(lambda: self._obeyed == self._commands, PATIENCE)
        obeyed, latest = self._obeyed == self._commands, self._player.latest
        if latest is None or latest.load != self._loads or not self._has_news():
            return False
        self.progress, self.runs = latest.progress, latest.runs
        if obeyed:
            self.playing = latest.playing
        return True

    def close(self) -> None:
        self._worker.players = tuple(each for each in self._worker.players if each is not self._player)

    def _has_news(self) -> bool:
        latest = self._player.latest
        if latest is None or latest.load != self._loads:
            return False
        return latest.progress is not self.progress or latest.playing != self.playing

    def _command(self, action: Callable[[], None], key: Hashable = None) -> None:
        self._commands += 1
        number = self._commands

        def obey() -> None:
            try:
                action()
            finally:
                self._obeyed = number

        self._worker.post(obey, key and (self, key), first=True)
