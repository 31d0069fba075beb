"""What can be dragged on the canvas besides points: the curve made by hand, and the line at Y."""

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.numbers import rounded
from playground.labs.regression.fit_marks import knobs
from playground.regression.explain.manual import ManualFit
from playground.ui.canvas.board import Board
from playground.ui.canvas.tools import REACH, within
from playground.ui.labs.regression.results import Results

_KNOB, _LINE = 12, 6


class _HandDrag:
    """Moves one knob up and down or, with no knob, all of them."""

    def __init__(self, board: Board, hand: ManualFit, knob: int | None, at: QPointF) -> None:
        self.board, self.hand, self.start = board, hand, board.place(at)[1]
        self.x, self.y = knobs(hand, board.ctx.document.sheet.frame)
        self.moved = np.ones(len(self.x)) if knob is None else np.eye(len(self.x))[knob]

    def drag(self, at: QPointF) -> None:
        self.hand = self.hand.through(self.x, self.y + self.moved * (self.board.place(at)[1] - self.start))
        self.board.ctx.set("explore.hand", self.hand.coefficients)


class _CeilingDrag:
    def __init__(self, board: Board) -> None:
        self.board = board

    def drag(self, at: QPointF) -> None:
        axis, ctx = self.board.y_axis, self.board.ctx
        step = axis.step(22 if ctx.pointer.snaps else 0.5)
        ceiling = rounded(round(axis.value(at.y()) / step) * step, 15)
        if ceiling > 0:
            ctx.set("regression.ceiling", ceiling, "move Y", gesture=self)


def handle_at(board: Board, results: Results, at: QPointF) -> _HandDrag | _CeilingDrag | None:
    scene, zoom = results.latest, board.theme.zoom
    if not scene or not scene.solved.fit or board.ctx.document.kind != "curve" or scene.frame.up is not None:
        return None
    hand, ceiling = scene.hand, scene.solved.fit.ceiling
    found: _HandDrag | _CeilingDrag | None = None
    if ceiling and abs(board.y_axis.pixels(ceiling) - at.y()) <= _LINE * zoom:
        found = _CeilingDrag(board)
    if hand:
        if len(near := board.near(*knobs(hand, scene.frame), at, _KNOB)):
            return _HandDrag(board, hand, int(near[0]), at)
        height = hand.predict(np.array([board.place(at)[:1]]))[0]
        if abs(board.y_axis.pixels(height) - at.y()) <= _LINE * zoom:
            found = _HandDrag(board, hand, None, at)
    # A point or a drawing tool comes before a line.
    drawing = board.ctx.pointer.tool not in ("point", "move")
    return None if not found or drawing or len(within(board, at, REACH / 2)) else found
