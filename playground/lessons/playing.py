"""Opening a step, filling in its numbers, and judging its goal."""

import operator
import re
from collections.abc import Iterable, Iterator
from math import isclose
from typing import Any, NamedTuple

from playground.core.errors import InputError
from playground.core.numbers import percent, short
from playground.files.project import decode
from playground.lessons.actions import perform
from playground.lessons.formulas import formula_faults
from playground.lessons.library import Lesson, Step
from playground.lessons.measures import State
from playground.session.document import Document
from playground.session.edits import first_document

_NUMBER = r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?"
_CONDITION = re.compile(
    rf"\s*(?P<name>[\w.]+)\s*(?P<sign><=|>=|==|!=|<|>|~)\s*"
    rf"(?:'(?P<word>[^']*)'|(?P<number>{_NUMBER})|(?:(?P<factor>{_NUMBER})\s*\*\s*)?(?P<other>[\w.]+))\s*"
)
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "~": lambda found, wanted: isclose(found, wanted, rel_tol=1e-3),
}
_SLOT = re.compile(r"<<([\w.]+)(%?)>>")


class Opening(NamedTuple):
    lesson: Lesson
    place: int
    document: Document
    text: str
    challenge: str


def opening(lesson: Lesson, index: int) -> Opening:
    """Every step starts afresh, so it is the same however it was reached."""
    step = lesson.step[index]
    try:
        document = decode(step.project.encode()) if step.project else perform(first_document(), lesson.setup)
        state = State(perform(document, step.setup))
        verdict(step, state.document)
        return Opening(lesson, index, state.document, filled(step.text, state), filled(step.challenge, state))
    except InputError as error:
        raise InputError(f"Step {index + 1} of the lesson cannot be opened. {error}") from None


def filled(text: str, state: State) -> str:
    """With each <<measure>> replaced by its value, and each <<measure%>> by a percentage."""

    def value(slot: re.Match[str]) -> str:
        found = state.measure(slot[1])
        if isinstance(found, float):
            return percent(found, 0) if slot[2] else short(found, 4 if 0.01 < abs(found) < 1e4 else 2)
        return "–" if found is None else f"{found:,}" if isinstance(found, int) else str(found)

    return _SLOT.sub(value, text)


def holds(condition: str, state: State) -> bool:
    """A condition compares a measure with a number, a 'word', or a multiple of another measure."""
    parts = _CONDITION.fullmatch(condition)
    if parts is None:
        raise InputError(f"'{condition}' is not a condition. One looks like this: train_loss < 0.01")
    found: Any = state.measure(parts["name"])
    wanted: Any = parts["word"] if parts["number"] is None else float(parts["number"])
    try:
        if parts["other"]:
            wanted = state.measure(parts["other"])
            if parts["factor"] and wanted is not None:
                wanted = float(parts["factor"]) * wanted
        return found is not None and wanted is not None and bool(_SIGNS[parts["sign"]](found, wanted))
    except TypeError:
        raise InputError(f"'{condition}' compares things of different kinds.") from None


def verdict(step: Step, document: Document) -> str | None:
    """What to say if the step's goal is met; None if it is not."""
    state = State(document)
    met = [holds(condition, state) for condition in step.goal]
    return filled(step.success, state) if met and all(met) else None


def faults(lesson: Lesson) -> Iterator[str]:
    """Play every step without a window, and say what does not hold."""
    for index, step in enumerate(lesson.step):
        try:
            yield from (f"step {index + 1}: {fault}" for fault in _step_faults(step, opening(lesson, index)))
        except InputError as error:
            yield f"step {index + 1}: {error}"


def _step_faults(step: Step, opened: Opening) -> Iterator[str]:
    yield from _untrue("claim", step.claim, State(opened.document))
    success = step.success
    if step.goal and verdict(step, opened.document) is not None:
        yield "the goal is met before anything is done"
    if step.solution:
        solved = State(perform(opened.document, step.solution))
        success = filled(success, solved)
        yield from _untrue("goal", step.goal, solved)
        yield from _untrue("outcome", step.outcome, solved)
    elif step.goal:
        yield "there is no solution to show that the goal can be met"
    for text in (opened.text, opened.challenge, success):
        yield from formula_faults(text)


def _untrue(what: str, conditions: Iterable[str], state: State) -> Iterator[str]:
    for condition in conditions:
        if not holds(condition, state):
            name = re.split(r"[^\w.]", condition.strip())[0]
            yield f"the {what} '{condition}' fails, since {name} is {state.measure(name)}"
