"""The losses of a sweep's runs, as curves and as a heat map. No Qt here: the worker calls these."""

from typing import NamedTuple

import numpy as np

from playground.data.dataset import Array
from playground.data.frame import Span
from playground.labs.network.sweep_fits import merged, run_inks
from playground.scene.mapping import Axis
from playground.scene.marks import Band, Dots, Label, Line, Mark
from playground.scene.series import decades, growing
from playground.scene.theme import Theme
from playground.session.sweeps import SEED, Runs
from playground.session.variation import SETTINGS, run_name

# The band holds the middle half of the seeds.
QUARTILES = (0.25, 0.5, 0.75)
_MOST_SAMPLES = 64


class Curves(NamedTuple):
    marks: list[Mark]
    x: Span
    y: Span
    log: bool
    epochs: Array
    # Runs × epochs. Infinite once a run has diverged.
    losses: Array


def seed_groups(runs: Runs) -> Array:
    """A row for each combination of the other settings, with the runs that differ only in their seed."""
    plan = runs.plan
    numbers = np.arange(len(runs.each)).reshape(*(len(each.values) for each in plan.varied), plan.repeats)
    numbers = numbers.swapaxes(plan.settings.index(SEED), -1) if SEED in plan.settings else numbers
    return numbers.reshape(-1, numbers.shape[-1])


def quartiles(losses: Array) -> Array:
    """Over the first axis. A run that diverged counts as the worst, where leaving it out would flatter."""
    ranked, places = np.sort(losses, axis=0), np.multiply(QUARTILES, len(losses) - 1)
    low, high = ranked[np.floor(places).astype(int)], ranked[np.ceil(places).astype(int)]
    share = (places % 1).reshape(-1, *[1] * (losses.ndim - 1))
    with np.errstate(invalid="ignore"):
        return np.where(np.isinf(high), np.inf, low + share * (high - low))


def latest(runs: Runs, test: bool) -> Array:
    """Each run's loss now: infinite if it diverged, and NaN if it has none."""
    nows = [each.checkpoint for each in runs.each]
    losses = np.array([now.test_loss if test else now.train_loss for now in nows], float)
    return np.where([each.status == "diverged" for each in runs.each], np.inf, losses)


def _on_one_axis(runs: Runs, test: bool) -> tuple[Array, Array]:
    """At epochs that the furthest run recorded. One that has stopped keeps its last loss."""
    pasts = [each.curve() for each in runs.each]
    epochs = max(pasts, key=lambda past: (past[-1, 0] if len(past) else -1, -len(past)))[:, 0]
    if len(epochs) > _MOST_SAMPLES:
        wanted = np.linspace(0, 1, _MOST_SAMPLES) ** 2 * epochs[-1]
        epochs = epochs[np.unique(epochs.searchsorted(wanted))]
    losses = np.full((len(pasts), len(epochs)), np.nan)
    for row, past, each in zip(losses, pasts, runs.each, strict=True):
        if len(past):
            row[:] = np.interp(epochs, past[:, 0], past[:, 1 + test])
        if each.status == "diverged":
            row[epochs > each.checkpoint.epoch] = np.inf
    return epochs, losses


def _second_value(runs: Runs, k: int, epochs: Array, losses: Array, ink: str) -> list[Mark]:
    """Colour tells only the first setting. Each value of a second has its place along the curves."""
    varied = [each for each in runs.plan.varied if each.setting != SEED]
    if len(varied) < 2 or len(varied[1].values) > 4 or not runs.epoch:
        return []
    name, values = varied[1].setting, varied[1].values
    value = runs.plan.cells[k // runs.plan.repeats][name]
    at = runs.epoch * (0.2 + 0.8 * (values.index(value) + 0.5) / len(values))
    loss = float(np.interp(at, epochs, losses))
    return [Label(at, loss, SETTINGS[name].name(value), ink, (0, 0))] if np.isfinite(loss) else []


@np.errstate(all="ignore")
def curves(runs: Runs, test: bool, log: bool, pointed: int | None, theme: Theme) -> Curves:
    epochs, losses = _on_one_axis(runs, test)
    inks, groups = run_inks(runs.plan, theme), seed_groups(runs)
    # Runs that blow up leave by the top, so that the others stay readable.
    known = losses[np.isfinite(losses)]
    ceiling = 10 * np.fmax.reduce(losses[:, :1].ravel(), initial=0) or np.inf
    known = np.minimum(known, ceiling if log else ceiling / 8)
    y = decades(known) if log else growing(known.max(initial=0), 0)
    shown = np.where(np.isinf(losses), np.nan, losses)
    width, alpha = 2.2 if len(groups) <= 16 else 1.0, 1.0 if pointed is None else 0.3
    marks: list[Mark] = []
    names: list[Mark] = []
    for group in groups:
        ink, middle = inks[group[0]], shown[group[0]]
        if len(group) > 1:
            low, middle, high = quartiles(losses[group])
            marks.append(Band(epochs, np.minimum(low, y[1]), np.minimum(high, y[1]), ink, 0.18 * alpha))
            middle = np.where(np.isinf(middle), np.nan, middle)
        if len(groups) == 1 and 1 < len(group) <= 24:
            marks += [Line(epochs, shown[k], ink, 1.0, 0.3 * alpha, jagged=True) for k in group]
        marks.append(Line(epochs, middle, ink, width, alpha, jagged=True))
        names += _second_value(runs, int(group[0]), epochs, middle, ink) if len(groups) <= 16 else []
    marks += names
    if ends := sorted({each.checkpoint.epoch for each in runs.each if each.status == "diverged"}):
        top = Axis(y, 0, 1, log).value(0.95)
        marks.append(Dots(ends, [top] * len(ends), theme.danger, 10, "cross"))
    if pointed is not None and len(epochs):
        marks.append(Line(epochs, shown[pointed], inks[pointed], 3, jagged=True))
        end = np.fmin(losses[pointed, -1], y[1])
        marks.append(Label(epochs[-1], end, run_name(runs, pointed), inks[pointed], (-1, 1)))
    return Curves(merged(marks), growing(runs.epoch), y, log, epochs, losses)


def cell_losses(runs: Runs, test: bool) -> Array:
    """The median over the repeats, with an axis for each setting."""
    plan = runs.plan
    medians = quartiles(latest(runs, test).reshape(-1, plan.repeats).T)[1]
    return medians.reshape([len(each.values) for each in plan.varied])


def median_run(runs: Runs, cell: int, test: bool) -> int:
    """The run that stands for a combination."""
    repeats = runs.plan.repeats
    own = latest(runs, test)[cell * repeats :][:repeats]
    return cell * repeats + int(own.argsort()[(repeats - 1) // 2])
