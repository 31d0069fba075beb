"""A lesson's picture: one of its steps, solved. No Qt here: the worker calls this."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from playground.data.frame import Frame, span_of
from playground.labs.images.tiles import mosaic
from playground.labs.network.landscape import path_marks
from playground.labs.network.sweep_fits import overlaid
from playground.lessons.library import shipped
from playground.lessons.measures.state import State
from playground.lessons.playing import opening, solved
from playground.network.explain.landscape import Slice
from playground.network.training.restraint import finished
from playground.scene.marks import Dots, Line, Mark, Picture
from playground.scene.pictures import Model, model_marks, point_marks
from playground.scene.terrain import log_terrain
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
    if data.raster:
        pixels, unit = mosaic(state.network, data.raster, theme, 3, 3), (0.0, 1.0)
        return name, Frame(x=unit, y=unit), [Picture(pixels[::-1].copy(), unit, unit)]
    if start.lab == "network" and start.view.mode == "landscape":
        return name, *_landscape(state, theme)
    if runs := state.document.sheet.runs:
        marks = overlaid(runs, frame, theme, None, fine=False)
    else:
        model: Model = state.fit if state.document.lab == "regression" else state.network
        under, over = model_marks(model, data, frame, theme, frozenset(), fine=False)
        marks = [replace(mark, width=2) if isinstance(mark, Line) else mark for mark in under + over]
    points = data.training.thinned(200 if frame.is_map(data) else 30)
    size, dots = 6.5 if len(points) < 25 else 4.2, point_marks(points, frame, theme)
    return name, frame, marks + [replace(mark, size=size) for mark in dots if isinstance(mark, Dots)]


def _landscape(state: State, theme: Theme) -> tuple[Frame, list[Mark]]:
    walk = state.document.walk
    plane = Slice(state.progress, state.data, walk.pair if walk.plane == "weights" else None)
    a, b = plane.window(1.15, 1 / walk.zoom)
    terrain = log_terrain(finished(plane.grid(a, b, 48)), a, b, theme)
    path = [mark for mark in path_marks(plane, theme) if isinstance(mark, Line)]
    return Frame(x=a, y=b), [terrain.picture, *terrain.contours, *path]
