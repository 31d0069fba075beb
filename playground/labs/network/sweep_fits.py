"""The fits of a sweep's runs, for the wall and for the canvas. No Qt here: the worker calls these."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from playground.data.dataset import Array
from playground.data.frame import Frame
from playground.labs.images.tiles import mosaic
from playground.network.backprop import forward
from playground.network.buffers import Buffers
from playground.network.model import Network
from playground.scene import shading
from playground.scene.marks import Band, Line, Mark, Picture, Segments, contour
from playground.scene.pictures import affordable, borders, fitted_span, shown_levels
from playground.scene.terrain import racer_look
from playground.scene.theme import Theme
from playground.session.sweeps import OPTIMIZER, SEED, Plan, Runs
from playground.session.variation import SETTINGS

# The numbers in one pass, which should stay in the processor's cache.
_PASS_NUMBERS = 100_000


class Fits(NamedTuple):
    runs: Runs
    frame: Frame
    # For each run, each group's curve across the canvas or, on a map, its pixels with the top row first.
    each: Array


def coloured_by(plan: Plan) -> int | None:
    """Which of the varied settings the colours tell. Seeds have none, since they are all alike."""
    return next((place for place, name in enumerate(plan.settings) if name != SEED), None)


def value_inks(plan: Plan, theme: Theme) -> dict[object, str]:
    """Choices get the class palette, and numbers a ramp through it."""
    if (place := coloured_by(plan)) is None:
        return {}
    varied = plan.varied[place]
    if varied.setting == OPTIMIZER:
        return {value: racer_look(str(value), theme)[0] for value in varied.values}
    if SETTINGS[varied.setting].titles:
        return {value: theme.classes[k % len(theme.classes)] for k, value in enumerate(varied.values)}
    names = theme.classes[2], theme.classes[0], theme.accent, theme.classes[3], theme.classes[1]
    stops, places = np.array([*map(shading.rgb, names)]), np.linspace(0, len(names) - 1, len(varied.values))
    ramp = np.column_stack([np.interp(places, range(len(names)), channel) for channel in stops.T])
    return {value: f"#{bytes(map(round, ink)).hex()}" for value, ink in zip(varied.values, ramp, strict=True)}


def run_inks(plan: Plan, theme: Theme) -> list[str]:
    inks, name = value_inks(plan, theme), plan.settings[coloured_by(plan) or 0]
    return [inks.get(cell[name], theme.accent) for cell in plan.cells for _ in range(plan.repeats)]


@np.errstate(all="ignore")
def predictions(runs: Runs, which: Sequence[int], x: Array) -> Array:
    """Runs × outputs × points. Runs of one shape on the same points go through the pass together."""
    alike: dict[object, list[int]] = {}
    networks: list[Network] = [runs.each[k].checkpoint.network for k in which]
    for place, (k, network) in enumerate(zip(which, networks, strict=True)):
        key = id(runs.members[k][0]), network.sizes, network.activations, network.off
        alike.setdefault(key, []).append(place)
    y = np.empty((len(networks), runs.data.outputs, len(x)))
    for group in alike.values():
        first = networks[group[0]]
        features, most = first.scaled_features(x).T, max(_PASS_NUMBERS // (len(x) * sum(first.sizes)), 1)
        for start in range(0, len(group), most):
            some = group[start : start + most]
            flats = np.array([networks[place].flat() for place in some])
            done = Buffers(flats, first.sizes, first.activations, len(x), first.off)
            done.x[:] = features
            forward(done)
            y[some] = first.output_scaling.restore(done.z[done.L].mT).mT
    return y


def merged(marks: list[Mark]) -> list[Mark]:
    """Strokes of one look as one mark, since the window's time goes by the mark and not by its length."""
    alike: dict[object, list[Any]] = {}
    for mark in marks:
        strokes = mark if isinstance(mark, Segments) or (isinstance(mark, Line) and mark.jagged) else None
        key = (type(mark), strokes.colour, strokes.width, strokes.alpha) if strokes else mark
        alike.setdefault(key, []).append(mark)
    found = []
    for first, *others in alike.values():
        if others and isinstance(first, Line):
            x, y = np.hstack([np.c_[[each.x, each.y], [np.nan] * 2] for each in (first, *others)])
            first = replace(first, x=x, y=y)
        elif others:
            first = replace(first, ends=np.vstack([each.ends for each in (first, *others)]))
        found.append(first)
    return found


def _sampled(runs: Runs, which: Sequence[int], frame: Frame, side: int, work: float) -> Array:
    """Runs × groups × places along a curve, or runs × rows × columns on a map. Classes are a second axis."""
    data = runs.data
    points = int(1 / sum(1 / max(affordable(runs.each[k].checkpoint.network, work), 1) for k in which))
    count = max(min(side, int(points**0.5)), 12) if frame.is_map(data) else max(min(side, points), 24)
    across, levels = frame.along(count), shown_levels(data, frame)
    curves = (frame.inputs_at(data, across, level=level) for level in levels)
    x = frame.grid(data, count) if frame.is_map(data) else np.vstack([*curves])
    y = predictions(runs, which, x).reshape(len(which), data.outputs, -1, count)
    for k, level in enumerate(levels):
        if level is not None:
            # Beyond its own points, a group's curve would be taken for a fit to another's.
            low, high = across.searchsorted(fitted_span(data, frame, level))
            y[:, :, k, : max(low - 1, 0)] = y[:, :, k, high + 1 :] = np.nan
    return y if data.classes else y[:, frame.target]


def fits(runs: Runs, frame: Frame, theme: Theme, width: int, hard: bool, fine: bool) -> Fits:
    """For tiles that are `width` pixels wide."""
    if raster := runs.data.raster:
        return Fits(
            runs, frame, np.array([mosaic(each.checkpoint.network, raster, theme) for each in runs.each])
        )
    is_map = frame.is_map(runs.data)
    side = min(width // (2 if fine else 4), 400 if fine else 40 if is_map else 90)
    y = _sampled(runs, range(len(runs.each)), frame, side, 2e8 if fine else 1.2e7)
    if runs.data.classes:
        y = shading.regions(y.swapaxes(0, 1), theme, hard)
    elif is_map:
        y = shading.diverging(frame.levels(y), theme, 0.8)
    return Fits(runs, frame, y[:, ::-1] if is_map else y)


@np.errstate(all="ignore")
def overlaid(runs: Runs, frame: Frame, theme: Theme, pointed: int | None, fine: bool) -> list[Mark]:
    """Every fit that has not diverged, over a shade that is deeper where they disagree."""
    which = [k for k in range(len(runs.each)) if not runs.failed(k)]
    if not which:
        return []
    data, inks, is_map = runs.data, run_inks(runs.plan, theme), frame.is_map(runs.data)
    side = (90 if fine else 36) if is_map else 240 if fine else min(4000 // len(which), 120)
    y = _sampled(runs, which, frame, side, 2e8 if fine else 1.2e7)
    alpha = min(max(3 / len(which) ** 0.5, 0.3), 0.9) * (1 if pointed is None else 0.4)
    width = 1.8 if len(which) <= 16 else 1.0
    marks: list[Mark] = []
    if is_map:
        if data.classes:
            votes = (y.argmax(axis=1)[:, None] == np.arange(data.outputs)[:, None, None]).mean(axis=0)
            discord = 2 * (1 - votes.max(axis=0))
        else:
            discord = 2 * frame.levels(y).std(axis=0)
        pixels = shading.tinted(np.zeros(discord.shape, np.intp), discord, (theme.muted,), theme, 0.35)
        marks.append(Picture(pixels, frame.x, frame.y))
    else:
        x = frame.along(y.shape[-1])
        edges = zip(np.fmin.reduce(y), np.fmax.reduce(y), strict=True)
        marks += [Band(x, low, high, theme.muted, 0.1) for low, high in edges]
    for k, own in sorted(zip(which, y, strict=True), key=lambda pair: pair[0] == pointed):
        look = (inks[k], 3.0, 1.0) if k == pointed else (inks[k], width, alpha)
        if is_map:
            ends = borders(own, frame) if data.classes else contour(frame.levels(own), frame.x, frame.y)
            marks.append(Segments(ends, *look))
        else:
            marks += [Line(x, each, *look, jagged=not fine) for each in own]
    return merged(marks)
