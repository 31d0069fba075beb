"""Whether a step's goal is met, and in which epoch it first was."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import NamedTuple

from playground.lessons.conditions import Gauge, gauge, holds
from playground.lessons.locks import broken
from playground.lessons.measures.state import State
from playground.lessons.playing import Opening
from playground.network.training.run import Progress, Run
from playground.session.document import Document

# A stretch of training is searched in this many parts, and then the part that holds the moment.
_PARTS = 16


class Verdict(NamedTuple):
    document: Document
    gauges: tuple[Gauge, ...]
    # The title of a lock that does not hold.
    breach: str
    # The state that met the goal, which training may have left behind already.
    met: Document | None


def meets(opened: Opening, document: Document) -> bool:
    state = State(document)
    kept = not broken(opened.step.locks, opened.document, document)
    return kept and all(holds(condition, state) for condition in opened.step.goal)


def verdict(opened: Opening, document: Document, before: Document | None = None) -> Verdict:
    """`before` was judged last, in vain. The epochs since then were too quick for the screen to show."""
    state = State(document)
    gauges = tuple(gauge(condition, state) for condition in opened.step.goal)
    breach = broken(opened.step.locks, opened.document, document)
    if breach or not all(each.met for each in gauges):
        return Verdict(document, gauges, breach, None)
    return Verdict(document, gauges, "", (before and first_met(opened, document, before)) or document)


def first_met(opened: Opening, document: Document, before: Document) -> Document | None:
    """The earliest state to meet the goal, on the way that training took from `before`."""
    now, then = document.sheet.start, before.sheet.start
    if now is None or document.sheet.sweep or document.lab != "network" or not opened.step.goal:
        return document if meets(opened, document) else None

    def at(progress: Progress) -> Document:
        return document.with_sheet(start=progress)

    floor, way = now.history.since, []
    if then and then.history.moments[:1] == now.history.moments[:1] and then.checkpoint.epoch >= floor:
        floor, way = then.checkpoint.epoch + 1, [then.checkpoint]
    way += [moment for moment in now.history.moments if moment.epoch >= floor]
    low = None
    for high in (*(replace(now, checkpoint=c) for c in way if c.epoch < now.checkpoint.epoch), now):
        if meets(opened, at(high)):
            return at(_narrowed(document, low, high, lambda each: meets(opened, at(each))) if low else high)
        low = high
    return None


def _narrowed(document: Document, low: Progress, high: Progress, met: Callable[[Progress], bool]) -> Progress:
    """Train again from `low`, which fails, towards `high`. A run repeats exactly."""
    while (gap := high.checkpoint.epoch - low.checkpoint.epoch) > 1:
        run, stride = Run(document.data, document.sheet.network, low), max(gap // _PARTS, 1)
        while run.epoch + stride < high.checkpoint.epoch:
            if not run.advance(inf, (stride - 1) * run.batches_per_epoch + run.batches_left):
                return high
            if met(reached := run.progress()):
                high = reached
                break
            low = reached
    return high
