"""Hands the fit to the views round the canvas, no more often than a drag can afford."""

from PySide6.QtCore import QObject, QTimer

from playground.labs.regression.edits import Solved
from playground.labs.regression.fit_marks import Scene
from playground.ui.context import Context

# In points times coefficients: up to the first, views follow every move; past the second, only the release.
_LIGHT, _HEAVY = 400, 200_000
_PAUSE_MS = 150


def revealed(ctx: Context) -> bool:
    """False while a class is guessing, when no view may give the fit away."""
    return "fit" in ctx.document.view.overlays


class Feed(QObject):
    def __init__(self, ctx: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._ctx = ctx
        # What the canvas shows, and what the other views are to show.
        self.latest: Scene | None = None
        self.scene: Scene | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._publish)

    @property
    def solved(self) -> Solved | None:
        return self.scene.solved if self.scene else None

    def put(self, scene: Scene) -> None:
        self.latest, fit = scene, scene.solved.fit
        work = len(scene.solved.data) * len(fit.labels) if fit else 0
        if work <= _LIGHT or not self._ctx.pointer.dragging:
            self._publish()
        elif work <= _HEAVY and not self._timer.isActive():
            self._timer.start()

    def _publish(self) -> None:
        self._timer.stop()
        self.scene = self.latest
        self._ctx.wake()
