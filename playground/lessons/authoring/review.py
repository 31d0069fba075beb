"""What is wrong with a step or a recording, in words for its author."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from playground.core.errors import InputError
from playground.lessons.actions import perform
from playground.lessons.authoring.draft import Draft
from playground.lessons.authoring.saving import require_valid
from playground.lessons.authoring.vocabulary import in_words, present
from playground.lessons.checking import step_faults
from playground.lessons.conditions import holds, parts
from playground.lessons.judging import epochs_trained, first_met
from playground.lessons.library import Step
from playground.lessons.locks import LOCKS, broken
from playground.lessons.measures.state import State
from playground.lessons.playing import opening
from playground.session.document import Document

_UNTRUE = re.compile(r"the (claim|goal|outcome) '(.+)' fails, since .*")
_WHEN = {
    "claim": "The start no longer passes the check",
    "goal": "Record your solution again: it misses the goal",
    "outcome": "The solution no longer passes the check",
}
_PLAINER = {
    "the goal is met before anything is done": "The goal is met at the start. Change one or the other",
    "there is no solution to show that the goal can be met": "Record your solution, to prove the goal",
    "the answer is read from a solution that was recorded before the start changed": (
        "Record your solution again: the start has changed, so the right answer may have too"
    ),
    "the solution changes": "your solution changes",
    "the `example` is not accepted": "Give a model answer that has a word for each idea",
    "the question has no right answer": "Give the question a right answer",
    "of `also`": "from the file",
    "Step 1 of the lesson": "This step",
}


def faults(draft: Draft, key: int) -> list[str]:
    try:
        lesson = draft.alone(key)
        require_valid(lesson)
        state = State(draft.starts[key].document if key in draft.starts else draft.start(key))
    except InputError as error:
        return [_plain(str(error), None)]
    return [*_gaps(lesson.step[0]), *(_plain(fault, state) for fault in step_faults(lesson, 0))]


def _gaps(step: Step) -> Iterator[str]:
    if step.goal and not step.challenge.strip():
        yield "Say what students should try."
    if step.ask and not step.ask.question.strip():
        yield "Write the question."
    texts = [choice.text.strip() for choice in step.ask.choice] if step.ask else []
    if len(set(texts) - {""}) < len(texts):
        yield "Give each choice words of its own."


def _plain(fault: str, state: State | None) -> str:
    if state:
        fault = _UNTRUE.sub(lambda found: f"{_WHEN[found[1]]} “{in_words(found[2], state)}”", fault)
    for terse, plain in _PLAINER.items():
        fault = fault.replace(terse, plain)
    return fault[:1].upper() + fault[1:].removesuffix(".") + "."


def shortfall(step: Step, start: Document, state: State) -> str:
    """Why a state is no solution of a step, or nothing."""
    if lock := broken(step.locks, start, state.document):
        if start.data.input_columns != state.data.input_columns and "points" in step.locks:
            return "Inputs are locked. Under Limits, swap Points for Table and target."
        return f"You have changed what is locked: {lock}. The locks are under Limits."
    try:
        missed = next((each for each in step.goal if not holds(each, state)), None)
    except InputError as error:
        return str(error)
    if missed is None:
        return ""
    return f"The goal “{in_words(missed, state)}” is not met yet: it is {present(parts(missed)[0], state)}."


def _changes(start: Document, end: Document, *parts: str) -> dict[str, Any]:
    route: dict[str, Any] = {}
    for part in parts:
        before, after = (msgspec.to_builtins(each.get(part)) for each in (start, end))
        route |= {f"{part}.{name}": value for name, value in after.items() if value != before[name]}
    return route


def fitting_route(start: Document, end: Document) -> dict[str, Any] | None:
    """A solution as actions, if they say all of it. Unlike a saved state, they follow a revised start."""
    if not start.lab == end.lab == "regression" or start.sheet.pins is not end.sheet.pins:
        return None
    inputs = [*end.data.input_columns]
    route: dict[str, Any] = {} if inputs == [*start.data.input_columns] else {"inputs": inputs}
    try:
        route |= _changes(perform(start, route), end, "regression", "explore", "view")
        again = perform(start, route)
    except InputError:
        return None
    paths = "regression", "explore", "view", "frame.target"
    alike = not broken(LOCKS, again, end) and all(again.get(path) == end.get(path) for path in paths)
    return route if alike and None not in route.values() else None


def wrong_route(draft: Draft, key: int, end: Document) -> dict[str, Any]:
    """The settings that were changed and the training that was done, as actions that must miss the goal."""
    opened = opening(draft.alone(key), 0)
    start = opened.document
    route: dict[str, Any] = {"lab": end.lab} if end.lab != start.lab else {}
    route |= _changes(start, end, "network", "regression", "approximation", "explore")
    if broken(["points"], start, end) or None in route.values():
        raise InputError("A wrong route can only set controls to values and train. Leave the points alone.")
    if (epochs := epochs_trained(end) - epochs_trained(perform(start, route))) > 0:
        route["train"] = epochs
    if not route:
        raise InputError("Nothing has been tried yet. Change a setting, or train.")
    if first_met(opened, perform(start, route), start):
        raise InputError("This route meets the goal. Tighten the goal, or lock what it changes.")
    return route
