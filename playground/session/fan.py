"""A sweep as a player drives it: like one run, whose every update is an epoch."""

from dataclasses import replace

from playground.core.errors import InputError
from playground.network.training.run import Status
from playground.network.training.sweep import Sweep
from playground.session.document import Sheet
from playground.session.sweeps import Plan, Runs, epoch_of
from playground.session.variation import members


class Fan:
    batches_per_epoch = batches_left = 1

    def __init__(self, sheet: Sheet, plan: Plan, start: Runs | None) -> None:
        self._runs, self._fresh = Runs(plan, sheet.data, sheet.network), False
        try:
            found = members(sheet, plan)
        except InputError as error:
            found, start, self._runs = (), None, replace(self._runs, refusal=str(error))
        starts = start.each if start else ()
        if start and starts:
            # Points that were generated for a run must stay the ones that its weights know.
            found = tuple((data, new[1]) for (data, _), new in zip(start.members, found, strict=True))
        # A run that diverged or converged stays as it ended, where loading it would set it going again.
        self._over = {k: each for k, each in enumerate(starts) if each.status not in ("ready", "finished")}
        self._live = live = [k for k in range(len(found)) if k not in self._over]
        going = [found[k] for k in live], [starts[k] for k in live if starts]
        self._sweep = Sweep(*going, timelines=True) if live else None
        self._runs = replace(self._runs, members=found)
        # Read on the window's thread, so it is noted and not worked out.
        self.uneven = False

    @property
    def status(self) -> Status:
        if not (self._runs.members and self._runs.data.training_count):
            return "empty"
        return "ready" if self._sweep and not self._sweep.ended else "finished"

    @property
    def epoch(self) -> int:
        return self._sweep.epoch if self._sweep else 0

    def advance(self, seconds: float, epochs: int | None = None) -> int:
        self._fresh = False
        if self._sweep is None:
            return 0
        done = self._sweep.advance(seconds, epochs)
        self.uneven = self._sweep.uneven
        return done

    def resume(self) -> None:
        """Runs that have ended stay so, until a setting changes."""

    def runs(self) -> Runs:
        if not self._fresh:
            sweep, self._fresh = self._sweep, True
            now = self._over | {k: sweep.progress(place) for place, k in enumerate(self._live) if sweep}
            each = tuple(now[k] for k in range(len(now)))
            self._runs = replace(
                self._runs, each=each, epoch=max(self.epoch, epoch_of(each)), status=self.status
            )
        return self._runs
