"""Rechecks students' saved work against the lecturer's own copy of the lesson."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from playground.core.errors import InputError
from playground.files.spreadsheets import Column, text_column
from playground.lessons import answers
from playground.lessons.answers import Attempt
from playground.lessons.judging import meets
from playground.lessons.library import Lesson
from playground.lessons.locks import broken
from playground.lessons.measures.state import State
from playground.lessons.playing import Opening, opening
from playground.lessons.questions import objection


class Marks(NamedTuple):
    file: str
    # One for each step. Those that count begin with "done".
    cells: tuple[str, ...]
    # Why the file could not be marked.
    problem: str = ""

    @property
    def done(self) -> int:
        return sum(cell.startswith("done") for cell in self.cells)


class Marker:
    """It trusts nothing in a file but states and answers: goals, locks and questions are the lecturer's."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._openings = [opening(lesson, index) for index in range(len(lesson.step))]

    def marks(self, path: Path) -> Marks:
        try:
            attempts = self._attempts(answers.load(path), path)
            return Marks(str(path), tuple(map(_cell, self._openings, attempts)))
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

    def _attempts(self, work: answers.Answers, path: Path) -> list[Attempt]:
        """Steps are matched by title, since the lesson may have been reordered after it was handed out."""
        left: dict[str, list[Attempt]] = {}
        for step, attempt in zip(work.lesson.step, work.attempts, strict=True):
            left.setdefault(step.title, []).append(attempt)
        if work.lesson.title != self.lesson.title and not any(s.title in left for s in self.lesson.step):
            raise InputError(f"{path.name} is work on another lesson, {work.lesson.title}.")
        return [left[step.title].pop(0) if left.get(step.title) else Attempt() for step in self.lesson.step]


def _cell(opened: Opening, attempt: Attempt) -> str:
    step, states = opened.step, [each for each in (attempt.answered, attempt.met, attempt.state) if each]
    if not step.has_task:
        return ""
    if not states:
        return "not opened"
    kept = [each for each in states if not broken(step.locks, opened.document, each)]
    if not kept:
        return f"changed what is locked: {broken(step.locks, opened.document, states[0])}"
    if not any(meets(opened, each) for each in kept):
        return "goal not met"
    if step.ask and not attempt.answer:
        return "not answered"
    if step.ask and all(objection(step.ask, attempt.answer, State(each)) for each in kept):
        return f"wrong: {attempt.answer}"
    return ("shown" if attempt.shown else "done") + f": {attempt.answer}" * bool(step.ask)
