"""A lesson's picture: one of its steps, solved. No Qt here: the worker calls this."""

from dataclasses import replace
from functools import lru_cache

from playground.experiment.frame import Frame
from playground.lessons.actions import perform
from playground.lessons.library import shipped
from playground.lessons.measures import State
from playground.lessons.playing import opening
from playground.ui.canvas.pictures import Model, model_marks, point_marks
from playground.ui.plot.marks import Dots, Line, Mark
from playground.ui.theme import Theme


@lru_cache(maxsize=64)
def cover(name: str, theme: Theme) -> tuple[str, Frame, list[Mark]]:
    lesson = shipped()[name]
    place = min(lesson.cover, len(lesson.step)) - 1
    state = State(perform(opening(lesson, place).document, lesson.step[place].solution))
    data, frame = state.data, state.document.sheet.frame
    model: Model = state.fit if state.document.lab == "regression" else state.network
    under, over = model_marks(model, data, frame, theme, frozenset(), fine=False)
    marks = [replace(mark, width=2) if isinstance(mark, Line) else mark for mark in under + over]
    size = 6.5 if len(data) < 30 else 3.6
    dots = point_marks(data.training.thinned(200), frame, theme)
    return name, frame, marks + [replace(mark, size=size) for mark in dots if isinstance(mark, Dots)]
