"""The points after the transform that makes their model a straight line, linked to the canvas."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, Qt
from PySide6.QtWidgets import QStackedLayout, QWidget

from playground.core.notation import TEXT, bracketed
from playground.core.numbers import as_measured, counted, rounded
from playground.data.dataset import Array, Dataset
from playground.data.frame import Frame, Span, span_of
from playground.labs.regression.fit_marks import crosses, left_out_rows
from playground.labs.regression.uncertainty import veil
from playground.regression.fit import Fit
from playground.regression.models.curves import Curve
from playground.regression.transforms import Straightened, Transform, straighten
from playground.scene.marks import Boxes, Dots, Label, Line, Mark
from playground.scene.pictures import extrapolated, marker_size, point_marks
from playground.scene.series import FLOOR
from playground.scene.theme import Theme
from playground.session.queries import Memo
from playground.ui.canvas.card import Canvas
from playground.ui.canvas.tools import REACH, Grip, within
from playground.ui.context import Context
from playground.ui.labs.regression.handles import Range, Strike
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.labs.regression.table import Table
from playground.ui.plot.plot import FRONT, POINTS, TOP, Drag, Plot
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Segments

_MOST_POINTS = 3000


class _Straight(NamedTuple):
    fit: Fit
    data: Dataset
    transform: Transform
    # Every point, test points too, so that rows are those of the canvas.
    points: Straightened
    x: Span
    y: Span
    dots: list[Mark]
    line: list[Mark]
    left_out: Array
    crosses: list[Mark]
    veil: list[Mark]


def _straight(fit: Fit, curve: Curve, data: Dataset, theme: Theme) -> _Straight:
    def of(points: Dataset) -> Straightened:
        return straighten(
            curve.transform, points.x[:, 0], points.y[:, fit.target], (*fit.x_names, fit.y_name), fit.ceiling
        )

    points, few = of(data), data.thinned(_MOST_POINTS)
    seen = points if few is data else of(few)
    x, y = span_of(seen.x[~seen.outside]), span_of(seen.y[~seen.outside], 0.16)
    a, b = (rounded(float(value), 5) for value in curve.line.expanded(np.zeros(1)))
    probes = curve.transform.t(fit.probes)
    fitted = float(probes.min()), float(probes.max())
    across = np.linspace(2 * x[0] - x[1], 2 * x[1] - x[0], 4)
    t = points.x_label if curve.transform.log_x else bracketed(points.x_label)
    text = f"{points.y_label} = {TEXT.sum([(a, ''), (b, t)])}"
    line: list[Mark] = [
        *extrapolated(Line(across, curve.line.predict(across[:, None]), theme.accent, 2.6), fitted),
        Label(np.inf if b < 0 else -np.inf, np.inf, text, theme.accent, (1, -1)),
    ]
    dots = point_marks(few, Frame(), theme, (seen.x, np.where(seen.outside, np.nan, seen.y)))
    out, edges = left_out_rows(fit, data), np.sort(fit.settings.x_range or (-np.inf, np.inf))
    inside = ~points.outside & (data.x[:, 0].clip(*edges) == data.x[:, 0])
    struck = np.flatnonzero(out & inside)[:_MOST_POINTS]
    low, high = curve.transform.t(edges.clip(FLOOR) if curve.transform.log_x else edges)
    veiled = veil(low, high, theme) if fit.settings.x_range else []
    crossed = crosses(points.x[struck], points.y[struck], marker_size(len(few)), theme)
    if missing := int((points.outside & ~data.test).sum()):
        text = f"{counted(missing, 'training point' if data.test.any() else 'point')} cannot be straightened"
        dots.append(Label(-np.inf if b < 0 else np.inf, -np.inf, text, theme.danger))
    return _Straight(
        fit, data, curve.transform, points, x, y, dots, line if curve.factor > 0 else [], out, crossed, veiled
    )


class _PointDrag:
    """It keeps the Y of the press, since a fitted Y moves with the point."""

    def __init__(self, plot: Plot, at: QPointF, shown: _Straight, row: int) -> None:
        self.plot, self.shown, self.row = plot, shown, row
        self.grip = Grip(at, plot.pixel(shown.points.x[row], shown.points.y[row]))

    def drag(self, at: QPointF) -> None:
        plot, shown, row, data = self.plot, self.shown, self.row, self.plot.ctx.document.data
        if len(data) != len(shown.data):
            return
        pixel, (sideways, upwards) = self.grip.follow(at)
        t, u = plot.x_axis.value(pixel[0]), plot.y_axis.value(pixel[1])
        x, y = shown.data.x[row].copy(), shown.data.y[row].copy()
        with np.errstate(all="ignore"):
            if sideways:
                x[0] = np.exp(t) if shown.transform.log_x else t
            if upwards:
                y[shown.fit.target] = shown.transform.y(np.array(u), shown.fit.ceiling or 1.0)
        if np.isfinite([*x, *y]).all() and ((x != data.x[row]).any() or (y != data.y[row]).any()):
            plot.ctx.set("data", data.moved(row, x, y), "move point", gesture=self)


class _Strike(Strike):
    def __init__(self, plot: Plot, at: QPointF, shown: _Straight) -> None:
        self.shown = shown
        super().__init__(plot, at)

    def _places(self) -> tuple[Array, Array]:
        # An undo in mid-drag may have taken points away.
        points, count = self.shown.points, len(self.ctx.document.data)
        return points.x[:count], points.y[:count]


class _Range:
    """The canvas's own tool, at the x that each place here stands for."""

    def __init__(self, plot: Plot, at: QPointF, board: Plot, log: bool) -> None:
        self.plot, self.board, self.log = plot, board, log
        self.tool = Range(board, self._there(at))

    def drag(self, at: QPointF) -> None:
        self.tool.drag(self._there(at))

    def _there(self, at: QPointF) -> QPointF:
        t = self.plot.x_axis.value(self.plot.inside(at).x())
        return QPointF(float(self.board.x_axis.pixels(np.exp(min(t, 700)) if self.log else t)), 0)


class StraightenedCard(Card):
    """A point that is hovered, selected or dragged here is so on the canvas too."""

    def __init__(self, ctx: Context, results: Results, canvas: Canvas) -> None:
        self.plot, self.table = Plot(ctx, "Straightened plot"), Table(ctx.theme, "Transformed values")
        options = [(False, "Plot", "The straightened points."), (True, "Values", "Their values, as a table.")]
        self._views = Segments(ctx, options, lambda table: ctx.set("explore.table", table), role="tab")
        body = QWidget()
        self._stack = QStackedLayout(body)
        self._stack.addWidget(self.plot)
        self._stack.addWidget(self.table)
        super().__init__(ctx, "Straightened", body, None, self._views)
        self._results, self._canvas = results, canvas
        self._shown: _Straight | None = None
        self._hovered = np.empty(0, np.intp)
        self._query = ctx.query(self._take)
        self._drawn, self._ringed, self._boxed = Memo(), Memo(), Memo()
        self.plot.hovered.connect(lambda x, y: self._hover(self._near(self.plot.pixel(x, y))))
        self.plot.left.connect(lambda: self._hover(self._hovered[:0]))
        self.plot.handles.append(self._take_hold)
        self.table.clicked.connect(self._select)
        ctx.watch(self, self._refresh)

    def _refresh(self) -> None:
        solved, table = self._results.solved, self.ctx.document.explore.table
        self._views.put(table)
        self._stack.setCurrentIndex(table)
        if solved and solved.fit and isinstance(solved.fit.function, Curve):
            self._query.ask(_straight, solved.fit, solved.fit.function, solved.data, self.ctx.theme)
        else:
            self._query.cancel()
            self._shown = None
        self._draw()

    def _take(self, shown: _Straight) -> None:
        self._shown = shown
        self._draw()

    def _draw(self) -> None:
        shown, plot, held = self._shown, self.plot, isinstance(self.plot.stroke, _PointDrag)
        if self._drawn.changed(shown, revealed(self.ctx), held):
            plot.notice("" if shown else "There are no points to straighten.")
            plot.draw("points", shown.dots if shown else [], POINTS)
            plot.draw("range", shown.veil if shown else [], FRONT)
            plot.draw("left out", shown.crosses if shown else [], FRONT)
            plot.draw("line", shown.line if shown and revealed(self.ctx) else [])
            if shown and not held:
                plot.frame(shown.x, shown.y)
                plot.name_axes(shown.points.x_label, shown.points.y_label)
            self._fill_table()
        box = plot.stroke.box if isinstance(plot.stroke, _Strike) else None
        if self._boxed.changed(box):
            plot.draw("cursor", [Boxes([box], self.ctx.theme.accent, 0.1)] if box else [], TOP)
        self._ring()

    def _fill_table(self) -> None:
        shown = self._shown
        if shown is None:
            self.table.put((), 0, lambda _: ())
            return
        points, data = shown.points, shown.data
        columns = [(data.x_names[0], data.x[:, 0]), (shown.fit.y_name, data.y[:, shown.fit.target])]
        columns += [(points.x_label, points.x)] * shown.transform.log_x + [(points.y_label, points.y)]
        marked = bool(shown.left_out.any())

        def cells(row: int) -> list[str]:
            texts = [as_measured(v[row]) if np.isfinite(v[row]) else "undefined" for _, v in columns]
            return texts + ["left out" * bool(shown.left_out[row])] * marked

        self.table.put([name for name, _ in columns] + [""] * marked, len(data), cells)

    def _ring(self) -> None:
        ctx, shown, board, place = self.ctx, self._shown, self._canvas.board, self.ctx.pointer.place
        if not self._ringed.changed(shown, place, self._hovered, ctx.pointer.selection):
            return
        under = within(board, board.pixel(*place), REACH)[:1] if shown and place else self._hovered
        self._canvas.ring("linked", under if shown else under[:0], ctx.theme.accent)
        rows, marks = np.r_[under, ctx.selected()[:2000]], []
        if shown and len(rows := rows[rows < len(shown.data)]):
            size = marker_size(len(shown.data)) + 11
            marks = [Dots(shown.points.x[rows], shown.points.y[rows], ctx.theme.accent, size, look="ring")]
        self.plot.draw("rings", marks, TOP)

    def _near(self, at: QPointF) -> Array:
        if self._shown is None or len(self._shown.data) > _MOST_POINTS:
            return self._hovered[:0]
        return self.plot.near(self._shown.points.x, self._shown.points.y, at, REACH)[:1]

    def _hover(self, rows: Array) -> None:
        if rows.tolist() != self._hovered.tolist():
            self._hovered = rows
            grabs = len(rows) and self.ctx.pointer.tool not in self._canvas.board.own_tools
            self.plot.viewport().setCursor(
                Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.ArrowCursor
            )
            self._ring()

    def _select(self, index: QModelIndex) -> None:
        self.ctx.point(selection=np.array([index.row()]))

    def _take_hold(self, at: QPointF) -> Drag | None:
        if self._shown and self.ctx.pointer.tool == "strike":
            return _Strike(self.plot, at, self._shown)
        if self._shown and self.ctx.pointer.tool == "range":
            return _Range(self.plot, at, self._canvas.board, self._shown.transform.log_x)
        rows = self._near(at)
        self.ctx.point(selection=rows)
        return _PointDrag(self.plot, at, self._shown, int(rows[0])) if self._shown and len(rows) else None
