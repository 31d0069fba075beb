"""Hands the fit to the views round the canvas, no more often than a drag can afford."""

from functools import partial

from PySide6.QtWidgets import QWidget

from playground.labs.regression.edits import Solved
from playground.labs.regression.fit_marks import Scene
from playground.ui.context import Context

# In points times coefficients: up to the first, views follow every move; past the second, only the release.
_LIGHT, _HEAVY = 400, 200_000


def revealed(ctx: Context) -> bool:
    """False while a class is guessing, when no view may give the fit away."""
    return "fit" in ctx.document.view.overlays


class Results:
    def __init__(self, ctx: Context, lab: QWidget) -> None:
        self._ctx = ctx
        # What the canvas shows, and what the other views are to show.
        self.latest: Scene | None = None
        self.scene: Scene | None = None
        ctx.watch(lab, partial(self._publish, _HEAVY), minor=True)

    @property
    def solved(self) -> Solved | None:
        return self.scene.solved if self.scene else None

    def put(self, scene: Scene) -> None:
        self.latest = scene
        self._publish(_LIGHT)
        self._ctx.wake()

    def _publish(self, most: int) -> None:
        solved = self.latest.solved if self.latest else None
        work = len(solved.data) * len(solved.fit.labels) if solved and solved.fit else 0
        if work <= most or not self._ctx.pointer.dragging:
            self.scene = self.latest
