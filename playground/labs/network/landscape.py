"""All that the loss landscape shows. No Qt here: the worker calls this."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from playground.core.numbers import counted, percent
from playground.data.dataset import Array, Dataset
from playground.labs.network.unit_names import Weight, weight_name
from playground.network.explain.landscape import Address, Slice
from playground.network.explain.race import RACERS, Trails, race
from playground.network.model import Network
from playground.network.training.run import Progress
from playground.scene.marks import Dots, Label, Line, Mark
from playground.scene.terrain import Terrain, log_terrain
from playground.scene.theme import Theme

RACE_STEPS = 300
# Multiplications for a picture that comes at once, and for the sharpest that is worth waiting for.
_QUICK, _PATIENT = 1.5e8, 5e10


class Survey(NamedTuple):
    plane: Slice
    terrain: Terrain
    losses: Array
    # The loss in the plane under each of the run's moments.
    shadow: Array
    # Rows of epoch and training loss, from the run's own record.
    curve: Array


def survey(
    progress: Progress,
    data: Dataset,
    pair: Sequence[Address] | None,
    theme: Theme,
    aspect: float,
    reach: float,
    moving: bool,
) -> Iterator[Survey | None]:
    """Ever sharper maps. A `moving` run gets just one, or its map would flicker between them."""
    plane = Slice(progress, data, pair)
    a, b = plane.window(aspect, reach)
    first = next((size for size in (64, 32, 16) if plane.cost * size**2 <= _QUICK), 8)
    sizes = [size for size in (8, 16, 32, 64, 128) if size >= first and plane.cost * size**2 <= _PATIENT]
    shadow = yield from plane.losses(plane.path)
    for size in [max(first, 32)] if moving else sizes or [first]:
        losses = yield from plane.grid(a, b, size)
        yield Survey(plane, log_terrain(losses, a, b, theme), losses, shadow, progress.curve()[:, :2])


def plane_race(plane: Slice, start: tuple[float, float], rate: float) -> Iterator[Trails | None]:
    # A network works on scaled points, where weights and slopes are near 1.
    return race(plane.slope, start, rate, RACERS, RACE_STEPS, steepness=1.0)


def visit(plane: Slice, a: float, b: float) -> tuple[Network, float, float, float]:
    """The network at a place, that place, and its loss."""
    return plane.network_at(a, b), a, b, float(plane.slope(np.array([[a, b]]))[0][0])


def axis_names(plane: Slice) -> tuple[str, str]:
    if plane.pair:
        return weight_name(Weight(*plane.pair[0])), weight_name(Weight(*plane.pair[1]))
    return ("downhill", "a random direction") if plane.share is None else ("direction 1", "direction 2")


def _joined(plane: Slice, values: Array) -> Array:
    """A value for each moment, with a break wherever the way between two is not known."""
    return np.insert(values, np.flatnonzero(~plane.known) + 1, np.nan)


def path_losses(survey: Survey, theme: Theme) -> list[Line | Dots]:
    """The run's own loss, and that on the map under its path."""
    plane = survey.plane
    epochs, own = np.array([(each.epoch, each.train_loss) for each in plane.moments], float).T
    under = Line(_joined(plane, epochs), _joined(plane, survey.shadow), theme.accent)
    if plane.known.all():
        return [Line(epochs, own, theme.muted, 1.5), under]
    recorded = Line(survey.curve[:, 0], survey.curve[:, 1], theme.muted, 1.5)
    return [recorded, under, Dots(epochs, survey.shadow, theme.accent, 6)]


def path_marks(plane: Slice, theme: Theme) -> list[Mark]:
    (a, b), here = plane.path.T, plane.here
    now: list[Mark] = [
        Dots(here[0], here[1], theme.ink, 19, "star"),
        Label(here[0], here[1], "now", theme.ink, (1, 1)),
    ]
    if plane.share is None:
        return now
    first = Label(a[0], b[0], f"epoch {plane.moments[0].epoch:,}", theme.ink, (-1, 1))
    marks: list[Mark] = [
        Line(_joined(plane, a), _joined(plane, b), theme.card, 5.5, 0.9),
        Line(_joined(plane, a), _joined(plane, b), theme.accent, 2.5),
        Dots(a, b, theme.accent, 6),
    ]
    # On a short path the two names would cover it.
    return marks + [first] * bool(np.hypot(*(plane.path[0] - here)) > 0.4) + now


def caption(plane: Slice, penalised: bool) -> str:
    """What the slice holds fixed, how much of the path it holds, and which loss it shows."""
    count = plane.network.parameters
    if count == 2:
        held = "The network has only two parameters, so this is its whole landscape."
    elif plane.pair:
        others = counted(count - 2, "other parameter")
        held = f"Only {' and '.join(axis_names(plane))} change, with {others} held as now."
    else:
        others = counted(count - 2, "other direction")
        held = f"Both directions mix all {count:,} parameters, with {others} held as now."
    if plane.share is None:
        path = "Press Play to draw the run's path."
    elif not plane.known.all():
        path = f"Only {len(plane.moments)} moments of the run were kept, too few to tell its whole path."
    else:
        share = percent(plane.share, 0 if 0.01 < plane.share < 0.99 else 1)
        path = f"{share} of the run's path lies in this plane."
    points = counted(plane.count, "training point")
    points = f"{plane.points:,} of the {points}" if plane.points < plane.count else f"the {points}"
    return f"{held} {path} Loss on {points}{', without penalties' * penalised}."
