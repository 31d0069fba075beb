"""Plays every step of a lesson without a window, by right routes and wrong ones."""

from collections.abc import Iterable, Iterator

from playground.core.errors import InputError
from playground.lessons.actions import perform
from playground.lessons.conditions import holds, parts
from playground.lessons.formulas import formula_faults
from playground.lessons.judging import epochs_trained, first_met, meets
from playground.lessons.library import Lesson, Question
from playground.lessons.locks import broken
from playground.lessons.measures import measured
from playground.lessons.measures.state import State
from playground.lessons.playing import Opening, filled, opening
from playground.lessons.questions import answer_state, is_right, model_answer, objection
from playground.session.document import Document


def faults(lesson: Lesson) -> Iterator[str]:
    for index in range(len(lesson.step)):
        yield from (f"step {index + 1}: {fault}" for fault in step_faults(lesson, index))
    yield from (f"the ending: {fault}" for fault in formula_faults(lesson.ending))


def step_faults(lesson: Lesson, index: int) -> Iterator[str]:
    try:
        yield from _faults(opening(lesson, index))
    except InputError as error:
        yield str(error)


def _faults(opened: Opening) -> Iterator[str]:
    step, start = opened.step, opened.document
    yield from _untrue("the claim", step.claim, State(start))
    if step.goal and meets(opened, State(start)):
        yield "the goal is met before anything is done"
    if step.answer_is_outdated:
        yield "the answer is read from a solution that was recorded before the start changed"
    elif step.goal and not (step.solution or step.solved):
        yield "there is no solution to show that the goal can be met"
    elif step.has_task or step.solution:
        yield from _right_route(opened, opened.solution.document)
    for number, route in enumerate(step.also, 1):
        yield from (
            f"route {number} of `also`: {fault}" for fault in _right_route(opened, perform(start, route))
        )
    for number, route in enumerate(step.wrong, 1):
        if met := first_met(opened, perform(start, route), start):
            epoch = epochs_trained(met)
            yield f"wrong route {number} meets the goal" + f", at epoch {epoch:,}" * bool(epoch)
    for text in (opened.text, opened.challenge, opened.hint, filled(step.success, State(start))):
        yield from formula_faults(text)


def _right_route(opened: Opening, end: Document) -> Iterator[str]:
    step, state = opened.step, State(end)
    if lock := broken(step.locks, opened.document, end):
        yield f"the solution changes what is locked: {lock}"
    yield from _untrue("the goal", step.goal, state)
    # Students read the success where the goal was first met. Version 1 promised it only at the end.
    met = first_met(opened, end, opened.document) if opened.lesson.format > 1 else None
    yield from _untrue("the outcome", step.outcome, State(met) if met else state)
    if step.ask:
        yield from _question_faults(step.ask, answer_state(opened, state))


def _question_faults(ask: Question, state: State) -> Iterator[str]:
    answer = model_answer(ask, state)
    if (ask.number or ask.choice or ask.words) and (not answer or objection(ask, answer, state)):
        yield "the `example` is not accepted" if ask.words else "the question has no right answer"
    if ask.choice and all(is_right(choice, state) for choice in ask.choice):
        yield "every choice is right"
    yield from (
        f"the wrong answer '{each}' is accepted" for each in ask.wrong if not objection(ask, each, state)
    )
    for text in (
        ask.question,
        ask.hint,
        *(text for choice in ask.choice for text in (choice.text, choice.reply)),
    ):
        yield from formula_faults(filled(text, state))


def _untrue(what: str, conditions: Iterable[str], state: State) -> Iterator[str]:
    for condition in conditions:
        if not holds(condition, state):
            name = parts(condition)[0]
            yield f"{what} '{condition}' fails, since {name} is {measured(name, state)}"
