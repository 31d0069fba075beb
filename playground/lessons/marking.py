"""Rechecks students' saved work against the lecturer's own copy of the lesson."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from playground.core.errors import InputError
from playground.files.spreadsheets import Column, text_column
from playground.lessons import answers
from playground.lessons.answers import Attempt
from playground.lessons.judging import meets
from playground.lessons.library import Lesson, Step
from playground.lessons.locks import broken
from playground.lessons.measures.state import State
from playground.lessons.playing import Opening, opening
from playground.lessons.questions import answer_state, objection


class Marks(NamedTuple):
    file: str
    # One for each step. Those that count begin with "done".
    cells: tuple[str, ...]
    # Why the file could not be marked.
    problem: str = ""
    # Where each step stands in the student's copy, if it is there.
    places: tuple[int | None, ...] = ()

    @property
    def done(self) -> int:
        return sum(cell.startswith("done") for cell in self.cells)


class Marker:
    """It trusts nothing in a file but states and answers: goals, locks and questions are the lecturer's."""

    def __init__(self, lesson: Lesson) -> None:
        for number, step in enumerate(lesson.step, 1):
            if step.answer_is_outdated:
                raise InputError(
                    f"Step {number} has changed since its solution was recorded. Record it again."
                )
        self.lesson = lesson
        self._openings = [opening(lesson, index) for index in range(len(lesson.step))]

    def marks(self, path: Path) -> Marks:
        try:
            work = answers.load(path)
            places, theirs = self._places(work, path), work.lesson.step
            attempts = [
                None if place is None else _in_own_words(work.attempts[place], theirs[place], step)
                for step, place in zip(self.lesson.step, places, strict=True)
            ]
            return Marks(str(path), tuple(map(_cell, self._openings, attempts)), places=places)
        except InputError as error:
            return Marks(str(path), ("",) * len(self._openings), str(error))

    def columns(self, rows: Sequence[Marks]) -> list[Column]:
        steps = [
            text_column(f"{place + 1}. {step.title}", [row.cells[place] for row in rows])
            for place, step in enumerate(self.lesson.step)
        ]
        columns = [text_column("file", [row.file for row in rows]), *steps]
        if any(row.problem for row in rows):
            columns.append(text_column("problem", [row.problem for row in rows]))
        return columns

    def _places(self, work: answers.Answers, path: Path) -> tuple[int | None, ...]:
        """By title or else by place, since the lesson may have been reordered or reworded."""
        own, theirs = self.lesson.step, work.lesson.step
        left = dict(enumerate(theirs))
        places = []
        for step in own:
            places.append(place := next((k for k, each in left.items() if each.title == step.title), -1))
            left.pop(place, None)
        if work.lesson.title != self.lesson.title and len(left) == len(theirs):
            raise InputError(f"{path.name} is work on another lesson, {work.lesson.title}.")
        return tuple(place if place >= 0 else k if k in left else None for k, place in enumerate(places))


def _in_own_words(attempt: Attempt, theirs: Step, own: Step) -> Attempt:
    """A choice that has been reworded is still the one in its place."""
    before, after = ([each.text for each in step.ask.choice] if step.ask else [] for step in (theirs, own))
    if attempt.answer in before and attempt.answer not in after and len(before) == len(after):
        text = after[before.index(attempt.answer)]
        return attempt if text in before else attempt._replace(answer=text)
    return attempt


def _cell(opened: Opening, attempt: Attempt | None) -> str:
    if not (step := opened.step).has_task:
        return ""
    if attempt is None:
        return "not in their copy"
    states = [each for each in (attempt.answered, attempt.met, attempt.state) if each]
    if not states:
        return "not opened"
    kept = [State(each) for each in states if not broken(step.locks, opened.document, each)]
    if not kept:
        return f"changed what is locked: {broken(step.locks, opened.document, states[0])}"
    if not any(meets(opened, each) for each in kept):
        return "goal not met"
    if step.ask and not attempt.answer:
        return "not answered"
    passing = (answer_state(opened, each) for each in kept if meets(opened, each, in_time=False))
    if step.ask and all(objection(step.ask, attempt.answer, state) for state in passing):
        # Key words are too blunt to call a sentence wrong.
        return f"{'wrong' if step.ask.number or step.ask.choice else 'to read'}: {attempt.answer}"
    # If the student's copy refused this answer, it is among the misses already.
    tries = attempt.misses + bool(attempt.answered)
    mark = "shown" if attempt.shown else "done" + f" at try {tries}" * (tries > 1)
    return mark + f": {attempt.answer}" * bool(step.ask)
