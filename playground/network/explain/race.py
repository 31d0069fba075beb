"""The optimisers, set off together from one place on a loss with two parameters."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from math import isfinite, sqrt
from time import perf_counter

import numpy as np

from playground.data.dataset import Array
from playground.network.optimizers import OPTIMIZERS

RACERS = tuple(name for name, optimizer in OPTIMIZERS.items() if optimizer.update)
# From places, one to a row, to their losses and gradients.
Slope = Callable[[Array], tuple[Array, Array]]
# By optimiser, one row (a, b, loss) for each step.
Trails = dict[str, Array]
# Of the loss above the floor at the start: below the first it has arrived, and past the second it is gone.
_ARRIVED, _GONE = 1e-8, 1e9
# Seconds between reports of a slow race.
_REPORT = 0.08


class Raced(Trails):
    """Trails, with the rate at which each was made."""

    def __init__(self, trails: Trails, rates: dict[str, float]) -> None:
        super().__init__(trails)
        self.rates = rates


def own_rate(name: str, rate: float, steepness: float) -> float:
    """From the rate of plain descent, whose steps are `rate` times `steepness` long."""
    stride = OPTIMIZERS[name].stride
    return rate if stride is None else stride * rate * steepness


@np.errstate(all="ignore")
def _steepness(slope: Slope, start: Sequence[float], floor: float) -> float:
    """The largest gradient on the start's contour of a bowl. Its own is tiny on a valley's floor."""
    reach = max(*map(abs, start), 1.0)
    losses, gradients = slope(np.array(start) + reach * np.eye(3, 2, -1))
    curvature = np.hypot.reduce((gradients[1:] - gradients[0]).ravel()) / reach
    return sqrt(2 * curvature) * sqrt(max(losses[0] - floor, 0))


def steps(
    slope: Slope, start: Sequence[float], rate: float, names: Sequence[str], steepness: float = 1.0
) -> Iterator[list[list[float]]]:
    """Every optimiser's (a, b, loss), step after step without end."""
    places = np.tile(np.array(start, float), (len(names), 1))
    optimizers = [OPTIMIZERS[name] for name in names]
    racers = [(each, w, list(np.zeros((each.sums, 2)))) for each, w in zip(optimizers, places, strict=True)]
    rates = [own_rate(name, rate, steepness) for name in names]
    for t in count(1):
        with np.errstate(all="ignore"):
            losses, gradients = slope(places)
            now = [[*place, loss] for place, loss in zip(places.tolist(), losses.tolist(), strict=True)]
            for k, (optimizer, w, sums) in enumerate(racers):
                assert optimizer.update is not None
                factor = optimizer.correction(t) if optimizer.correction else 1
                optimizer.update(w, gradients[k], rates[k] * factor, *sums)
        yield now


def race(
    slope: Slope,
    start: Sequence[float],
    rate: float,
    names: Sequence[str],
    most: int,
    floor: float = 0.0,
    steepness: float | None = None,
) -> Iterator[Raced | None]:
    """Pauses after each step, now and then with the trails so far. The last are whole.

    Without the `steepness` of a typical slope, the loss is taken for a bowl and measured.
    """
    steepness = _steepness(slope, start, floor) if steepness is None else steepness
    rates = {name: own_rate(name, rate, steepness) for name in names}
    rows: list[list[list[float]]] = [[] for _ in names]
    running, due = set(range(len(names))), perf_counter() + _REPORT

    def trails() -> Raced:
        return Raced({n: np.array(each).reshape(-1, 3) for n, each in zip(names, rows, strict=True)}, rates)

    for now in islice(steps(slope, start, rate, names, steepness), most + 1):
        for k in tuple(running):
            if isfinite(loss := now[k][2]):
                rows[k].append(now[k])
            if not rows[k] or not _ARRIVED * (first := rows[k][0][2] - floor) < loss - floor < _GONE * first:
                running.remove(k)
        if not running:
            break
        if late := perf_counter() > due:
            due = perf_counter() + _REPORT
        yield trails() if late else None
    yield trails()
