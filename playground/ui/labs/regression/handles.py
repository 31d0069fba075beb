"""What can be dragged on the canvas besides points: the curve made by hand, lines and error bars."""

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.numbers import rounded
from playground.data.dataset import Array
from playground.labs.regression import edits as fitting
from playground.labs.regression.fit_marks import Scene, knobs
from playground.regression.explain.manual import ManualFit
from playground.ui.canvas.board import Board
from playground.ui.canvas.tools import REACH, SLIP, Stroke, within
from playground.ui.labs.regression.results import Results
from playground.ui.plot.plot import Drag, Plot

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
        ctx = self.board.ctx
        ceiling = self.board.y_axis.tidy(at.y(), ctx.pointer.snaps)
        if ceiling > 0:
            ctx.set("regression.ceiling", ceiling, "move Y", gesture=self)


class _BarDrag:
    def __init__(self, board: Board, point: int, y: float) -> None:
        self.board, self.point, self.y = board, point, y

    def drag(self, at: QPointF) -> None:
        ctx, size = self.board.ctx, rounded(abs(self.board.place(at)[1] - self.y), 3)
        # An undo in mid-drag may have taken the point away.
        rows = np.flatnonzero(ctx.document.data.ids == self.point)
        if size and len(rows):
            ctx.edit("move error bar", fitting.with_bar, int(rows[0]), size, gesture=self)


class _EdgeDrag:
    """One end of the range that is fitted."""

    def __init__(self, plot: Plot, other: float) -> None:
        self.plot, self.other = plot, other

    def drag(self, at: QPointF) -> None:
        ctx, axis = self.plot.ctx, self.plot.x_axis
        if abs(at.x() - axis.pixels(self.other)) > SLIP:
            ends = sorted((self.other, axis.tidy(at.x(), ctx.pointer.snaps)))
            ctx.set("regression.x_range", tuple(ends), "fitted range", gesture=self)


class Range(Stroke):
    """Once there is a range, its edges are handles, so the tool is put down."""

    def begin(self, at: QPointF) -> None:
        self.edge = _EdgeDrag(self.plot, self.plot.x_axis.tidy(at.x(), self.ctx.pointer.snaps))

    def drag(self, at: QPointF) -> None:
        if self.ctx.document.sheet.frame.can_show_range(self.ctx.document.data):
            self.edge.drag(at)
        self.ctx.point(tool="point")


class Strike(Stroke):
    """Strikes out the point that is clicked or those in a box, or puts them back."""

    def begin(self, at: QPointF) -> None:
        self.before = self.ctx.document.sheet.regression.struck
        self._strike(self.plot.near(*self._places(), at, REACH)[:1])

    def drag(self, at: QPointF) -> None:
        if self.box or (at - self.start).manhattanLength() > 2 * SLIP:
            self._strike(self._boxed(at))

    def _strike(self, rows: Array) -> None:
        data = self.ctx.document.data
        document = self.ctx.document.set("regression.struck", self.before)
        document = fitting.with_struck(document, data.ids[rows[~data.test[rows]]])
        self.ctx.set("regression", document.sheet.regression, "strike out", gesture=self)
        if len(rows) and data.test[rows].all():
            self.ctx.say("A test point takes no part in the fit, so it needs no striking out.")


def _bar_at(board: Board, scene: Scene, at: QPointF) -> Drag | None:
    """An end that is nearer than any point."""
    if not (bars := scene.bars) or not board.ctx.offers("regression.sigma", essential=True):
        return None
    x, ends = np.tile(bars.x, 2), np.r_[bars.y + bars.sigma, bars.y - bars.sigma]
    for end in board.near(x, ends, at, _LINE)[:1]:
        way, row = board.pixel(x[end], ends[end]) - at, end % len(bars.x)
        if not len(within(board, at, max(np.hypot(way.x(), way.y()) / board.theme.zoom, REACH / 2))):
            return _BarDrag(board, int(bars.ids[row]), float(bars.y[row]))
    return None


def _edge_at(board: Board, scene: Scene, at: QPointF) -> Drag | None:
    ends = scene.solved.settings.x_range if scene.frame.can_show_range(scene.solved.data) else None
    for edge, other in (ends, ends[::-1]) if ends else ():
        if abs(board.x_axis.pixels(edge) - at.x()) <= _LINE * board.theme.zoom:
            return None if len(within(board, at, REACH / 2)) else _EdgeDrag(board, other)
    return None


def handle_at(board: Board, results: Results, at: QPointF) -> Drag | None:
    scene = results.latest
    if not scene or board.tool in board.own_tools:
        return None
    found = _curve_at(board, scene, at)
    if found or board.tool not in ("point", "move"):
        return found
    return _bar_at(board, scene, at) or _edge_at(board, scene, at)


def _curve_at(board: Board, scene: Scene, at: QPointF) -> Drag | None:
    zoom = board.theme.zoom
    if not scene.solved.fit or board.ctx.document.kind != "curve" or scene.frame.up is not None:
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
