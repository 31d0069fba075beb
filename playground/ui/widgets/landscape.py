"""A loss over two parameters, as contours or a surface, with a race across it. Two labs show one."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QElapsedTimer, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetrics, QHideEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame

from playground.core.numbers import rounded, short
from playground.network.explain.race import Raced, Trails
from playground.network.optimizers import OPTIMIZERS
from playground.scene.marks import Mark
from playground.scene.relief import Relief
from playground.scene.terrain import Terrain, racer_look, shade, trail_marks
from playground.scene.theme import Theme
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.plot.plot import CACHED, FRONT, POINTS, TOP, UNDER, Drag, Plot, arrow
from playground.ui.style import font
from playground.ui.widgets.basics import View, row
from playground.ui.widgets.inputs import Segments
from playground.ui.widgets.legend import LegendEntry

_FRAME_MS = 25
_WHOLE = 10**9


def look_switch(ctx: Context) -> Segments:
    options = [
        (False, "Contours", "The loss from above."),
        (True, "Surface", "The loss as height. Drag it, or use the arrow keys, to turn it."),
    ]
    switch = Segments(ctx, options, lambda surface: ctx.set("walk.surface", surface))
    ctx.bind(lambda: switch.put(ctx.document.walk.surface))
    return switch


def racer_key(trails: Trails, theme: Theme) -> list[LegendEntry]:
    """Each racer with its rate."""
    key = []
    for name, rate in trails.rates.items() if isinstance(trails, Raced) else ():
        ink, shape = racer_look(name, theme)
        key.append(LegendEntry(f"{OPTIMIZERS[name].title} {short(rounded(rate, 2), 2)}", ink, "solid", shape))
    return key


class _Turn:
    """A press on the surface: a drag turns it, and a click picks a place."""

    def __init__(self, plot: "_Map", at: QPointF) -> None:
        self._plot, self.last, self.turned = plot, at, False

    def drag(self, at: QPointF) -> None:
        way = at - self.last
        if self.turned or way.manhattanLength() > 4:
            self.last, self.turned = at, True
            self._plot.turn(way.x() / 2, way.y() / 2)


class _Map(Plot):
    relief: Relief | None = None

    def turn(self, right: float, down: float) -> None:
        walk = self.ctx.document.walk
        self.ctx.set("walk.bearing", (walk.bearing + right) % 360)
        self.ctx.set("walk.pitch", min(max(walk.pitch + down, 10), 90))

    def take_hold(self, at: QPointF, event: QMouseEvent) -> Drag | None:
        turns = self.relief and event.button() == Qt.MouseButton.LeftButton
        return _Turn(self, at) if turns else super().take_hold(at, event)

    def hover(self, at: QPointF) -> None:
        place = self.relief.place(*self.place(at)) if self.relief else self.place(at)
        self.hovered.emit(*place) if place else self.left.emit()

    def drag_to(self, stroke: Drag, at: QPointF) -> None:
        stroke.drag(at if self.relief else self.inside(at))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke = self.stroke
        super().mouseReleaseEvent(event)
        clicked = isinstance(stroke, _Turn) and not stroke.turned
        if clicked and self.relief and (place := self.relief.place(*self.place(event.position()))):
            self.pressed.emit(*place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        right, down = arrow(event)
        if self.relief and (right or down):
            self.turn(10 * right, 10 * down)
        else:
            event.ignore()


class _Scale(pg.GraphicsView):
    """The colour bar, with a tick at the contours that there is room to name."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(background=theme.card)
        stops = np.linspace(0, 1, 32)
        colours = pg.ColorMap(stops, [QColor(int(pixel)) for pixel in shade(stops, theme)])
        self._bar = bar = pg.ColorBarItem((0, 1), theme.px(10), colours, interactive=False)
        self._theme, self.name = theme, name
        for side in ("left", "right", "top", "bottom"):
            bar.getAxis(side).setPen(theme.edge)
        bar.axis.setTextPen(theme.muted)
        bar.axis.setStyle(tickFont=font(theme, 11.5), tickLength=3, hideOverlappingLabels=False)
        bar.layout.setContentsMargins(0, theme.px(8), 0, theme.px(35))
        self.setCentralItem(bar)
        self.setFixedWidth(theme.px(66))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Scale of the loss")

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.setFont(font(self._theme, 12, steady=False))
        painter.setPen(QColor(self._theme.muted))
        painter.drawText(QPointF(2, self.height() - self._theme.px(18)), self.name)

    def put(self, levels: list[tuple[float, str]]) -> None:
        px, advance = self._theme.px, QFontMetrics(font(self._theme, 11.5)).horizontalAdvance
        # The axis leaves out a number that is too wide. It only grows, since a new width brings a new map.
        width = max([self.width() - px(14), *(advance(text) + px(10) for _, text in levels)])
        self._bar.axis.setWidth(width)
        self.setFixedWidth(width + px(14))
        ticks: list[tuple[float, str]] = []
        for height, text in levels:
            if not ticks or (height - ticks[-1][0]) * (self.height() - px(43)) > px(18):
                ticks.append((height, text))
        self._bar.axis.setTicks([ticks])
        self._bar.setVisible(bool(ticks))


class LandscapeView(View):
    """Its owner sets `terrain`, `names`, `marks`, `cursor_marks` and `trails`, all on the flat map's axes."""

    # The owner's cue to stop work on it.
    hidden = Signal()
    # The race has moved on, and `shown` with it.
    moved = Signal()

    def __init__(self, ctx: Context, loss_name: str, start_at: Callable[[float, float], object]) -> None:
        super().__init__(ctx)
        self.terrain: Terrain | None = None
        self.names = ("", "")
        self.marks: list[Mark] = []
        self.cursor_marks: list[Mark] = []
        self.trails: Trails = {}
        self.step = _WHOLE
        # Where the cursor is on the map.
        self.place: tuple[float, float] | None = None
        self.map, self.scale = _Map(ctx, "Contour map"), _Scale(ctx.theme, loss_name)
        self.map.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.map.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self._start_at = start_at
        for signal in (self.map.hovered, self.map.left):
            signal.connect(self._hover)
        self.map.pressed.connect(self._press)
        self.map.dragged.connect(self._drag)
        row((self.map, 1), self.scale, on=self, gap=0)
        self._relief = ctx.query(self._take_relief)
        self._ground, self._marked, self._raced, self._scaled = Memo(), Memo(), Memo(), Memo()
        self._pressed = (0.0, 0.0)
        self._clock, self._timer = QElapsedTimer(), QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._play)

    @property
    def aspect(self) -> float:
        """In coarse steps, since the map's own labels change its width."""
        margin = self.theme.px(48)
        return min(max(round((self.map.width() - margin) / max(self.map.height() - margin, 1), 1), 0.3), 5)

    @property
    def shown(self) -> Trails:
        so_far = {name: trail[: self.step + 1] for name, trail in self.trails.items()}
        return Raced(so_far, self.trails.rates) if isinstance(self.trails, Raced) else so_far

    def set_off(self) -> None:
        """Play the race from its start."""
        self.step = 0
        self._clock.start()
        self._timer.start()

    def finish(self) -> None:
        self.step = _WHOLE
        self._timer.stop()

    def hideEvent(self, event: QHideEvent) -> None:
        self.finish()
        self.place = None
        self.hidden.emit()

    def refresh(self) -> None:
        plot, terrain, walk = self.map, self.terrain, self.ctx.document.walk
        if terrain and walk.surface:
            size = plot.width(), plot.height()
            self._relief.ask(Relief, terrain, self.names, self.theme, walk.bearing, walk.pitch, size)
        else:
            self._relief.cancel()
            plot.relief = None
        if self._scaled.changed(terrain and terrain.levels, self.height()):
            self.scale.put(terrain.levels if terrain else [])
        self._draw()

    def _take_relief(self, relief: Relief) -> None:
        self.map.relief = relief
        self._draw()

    def _draw(self) -> None:
        plot, terrain, relief = self.map, self.terrain, self.map.relief
        if self._ground.changed(relief or terrain, self.names):
            plot.bare = bool(relief) or not terrain
            plot.name_axes(*(("", "") if plot.bare else self.names))
            if relief:
                plot.frame(relief.x, relief.y)
            elif terrain:
                plot.frame(terrain.a, terrain.b)
            plot.draw("ground", [terrain.picture] if terrain and not relief else [], UNDER)
            plot.draw("contours", relief.marks if relief else terrain.contours if terrain else [], CACHED)
        lay = relief.draped if relief else list
        if self._marked.changed(relief, self.marks):
            plot.draw("marks", lay(self.marks), POINTS)
        plot.draw("cursor", lay(self.cursor_marks), TOP)
        if self._raced.changed(relief, [*self.trails.values()], self.step, terrain):
            size = np.ptp([terrain.a, terrain.b], axis=1) if terrain else np.ones(2)
            plot.draw("trails", lay(trail_marks(self.shown, self.theme, size)), FRONT)

    def _hover(self, *place: float) -> None:
        self.place = (place[0], place[1]) if place else None
        self.ctx.wake()

    def _press(self, a: float, b: float) -> None:
        self._pressed, self.place = (a, b), None
        self._start_at(a, b)
        self.set_off()

    def _drag(self, a: float, b: float) -> None:
        """A start that is dragged about carries whole trails with it."""
        if (a, b) != self._pressed:
            self._start_at(a, b)
            self.finish()

    def _play(self) -> None:
        # Single steps at first, then ever faster, since the floor of a valley takes thousands.
        self.step = int(4 * 2.3 ** min(self._clock.elapsed() / 1000, 20)) - 4
        # The trails may still be on their way.
        if self.step >= max([4, *map(len, self.trails.values())]) and not self.ctx.session.worker.busy:
            self.finish()
        self.moved.emit()
