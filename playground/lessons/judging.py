"""Whether a step's goal is met, and in which epoch it first was."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from playground.lessons.conditions import holds, parts
from playground.lessons.locks import broken
from playground.lessons.measures.state import State
from playground.lessons.playing import Opening
from playground.network.training.run import Progress, Run
from playground.session.document import Document

# A stretch of training is searched in this many parts, and then the part that holds the moment.
_PARTS = 16
_DEADLINES = (("epoch", "<"), ("epoch", "<="))


def epochs_trained(document: Document) -> int:
    sheet = document.sheet
    if sheet.sweep:
        return sheet.runs.epoch if sheet.runs else 0
    return sheet.start.checkpoint.epoch if sheet.start and document.lab == "network" else 0


def meets(opened: Opening, state: State, in_time: bool = True) -> bool:
    """Without `in_time`, any last epoch is waived, since training may have run past it unseen."""
    goal = (each for each in opened.step.goal if in_time or parts(each)[:2] not in _DEADLINES)
    kept = not broken(opened.step.locks, opened.document, state.document)
    return kept and all(holds(condition, state) for condition in goal)


def first_met(opened: Opening, document: Document, before: Document) -> Document | None:
    """The earliest state to meet the goal, on the way that training took from `before`."""
    now, then = document.sheet.start, before.sheet.start
    trained = now and not document.sheet.sweep and document.lab == "network" and opened.step.goal
    # A run that has been rewound came here by the timeline.
    if now is None or not trained or now.checkpoint.epoch < now.history.epochs.max(initial=0):
        return document if meets(opened, State(document)) else None

    def at(progress: Progress) -> Document:
        return document.with_sheet(start=progress)

    def met(progress: Progress) -> bool:
        return meets(opened, State(at(progress)), in_time=False)

    floor, way = now.history.since, []
    if then and before.sheet.run == document.sheet.run and then.checkpoint.epoch >= floor:
        floor, way = then.checkpoint.epoch + 1, [then.checkpoint]
    way += [moment for moment in now.history.moments if moment.epoch >= floor]
    low = None
    for high in (*(replace(now, checkpoint=c) for c in way if c.epoch < now.checkpoint.epoch), now):
        if met(high):
            first = at(_narrowed(document, low, high, met) if low else high)
            return first if meets(opened, State(first)) else None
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
