"""Opening a step, filling in its numbers, and playing its solution."""

import re
from dataclasses import dataclass
from functools import cached_property

from playground.core.errors import InputError
from playground.core.numbers import percent
from playground.files.project import decode
from playground.lessons.actions import perform
from playground.lessons.conditions import holds
from playground.lessons.library import Lesson, Step
from playground.lessons.measures import measured
from playground.lessons.measures.settings import written
from playground.lessons.measures.state import State
from playground.session.document import Document
from playground.session.edits import first_document

SLOT = re.compile(r"<<([\w.]+)(%?)>>")


@dataclass(frozen=True)
class Opening:
    lesson: Lesson
    place: int
    document: Document
    text: str
    challenge: str
    hint: str

    @property
    def step(self) -> Step:
        return self.lesson.step[self.place]

    @cached_property
    def solution(self) -> State:
        """Kept, since every answer to the step may be read from it."""
        return State(solved(self))


def opening(lesson: Lesson, index: int) -> Opening:
    """Every step starts afresh, so it is the same however it was reached."""
    step = lesson.step[index]
    try:
        document = decode(step.project.encode()) if step.project else perform(first_document(), lesson.setup)
        # A lesson's words are about the settings that it gives, so none are chosen afterwards.
        state = State(perform(document, step.setup).with_sheet(automatic=""))
        # A mistake in a goal should show now, and not in front of a class.
        for condition in step.goal:
            holds(condition, state)
        texts = (filled(text, state) for text in (step.text, step.challenge, step.hint))
        return Opening(lesson, index, state.document, *texts)
    except InputError as error:
        raise InputError(f"Step {index + 1} of the lesson cannot be opened. {error}") from None


def solved(opened: Opening, train: bool = True) -> Document:
    """Where the step's own solution leads or, without `train`, where its training begins."""
    return solved_from(opened.document, opened.step, train)


def solved_from(start: Document, step: Step, train: bool = True) -> Document:
    actions = {key: value for key, value in step.solution.items() if train or key != "train"}
    return perform(decode(step.solved.encode()) if step.solved else start, actions)


def taken_up(now: Document, state: Document) -> Document:
    """That state as an edit of the present one: with its own weights, and at the present pace."""
    sheet, hand = state.sheet, now.view.hand if state.view.hand.is_empty else state.view.hand
    state = state.set("view.pace", now.view.pace).set("view.hand", hand)
    return state.restarted(sheet.start).with_sheet(runs=sheet.runs)


def filled(text: str, state: State) -> str:
    """With each <<measure>> replaced by its value, and each <<measure%>> by a percentage."""

    def value(slot: re.Match[str]) -> str:
        found = measured(slot[1], state)
        return percent(found, 0) if slot[2] and isinstance(found, float) else written(found)

    return SLOT.sub(value, text)
