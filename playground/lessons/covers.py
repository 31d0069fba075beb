"""A lesson's picture: one of its steps, solved. No Qt here: the worker calls this."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from playground.data.frame import Frame, span_of
from playground.lessons.library import shipped
from playground.lessons.measures.state import State
from playground.lessons.playing import opening, solved
from playground.scene.marks import Dots, Line, Mark
from playground.scene.pictures import Model, model_marks, point_marks
from playground.scene.theme import Theme


@lru_cache(maxsize=64)
def cover(name: str, theme: Theme) -> tuple[str, Frame, list[Mark]]:
    lesson = shipped()[name]
    place = min(lesson.cover, len(lesson.step)) - 1
    opened = opening(lesson, place)
    start = opened.document
    if start.lab == "approximation":
        # Unsolved, since many pieces would look like the target itself.
        built = State(start).built
        x = np.linspace(*built.target.span, 300)
        y = built.target.function(x)
        lines: list[Mark] = [Line(x, y, theme.point, 1.4), Line(x, built.predict(x)[:, 0], theme.accent, 2)]
        return name, Frame(x=span_of(x), y=span_of(y, 0.15)), lines
    state = State(solved(opened))
    data, frame = state.data, state.document.sheet.frame
    model: Model = state.fit if state.document.lab == "regression" else state.network
    under, over = model_marks(model, data, frame, theme, frozenset(), fine=False)
    marks = [replace(mark, width=2) if isinstance(mark, Line) else mark for mark in under + over]
    points = data.training.thinned(200 if frame.is_map(data) else 30)
    size, dots = 6.5 if len(points) < 25 else 4.2, point_marks(points, frame, theme)
    return name, frame, marks + [replace(mark, size=size) for mark in dots if isinstance(mark, Dots)]
