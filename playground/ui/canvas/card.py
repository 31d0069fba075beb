"""The canvas: tools, points, and whatever model a lab puts on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction, QActionEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from playground.core.numbers import short
from playground.data import presets
from playground.data.dataset import Array, Dataset, Recipe
from playground.data.frame import Frame
from playground.data.origins import titled
from playground.labs.network.report import held_out_name
from playground.scene import pictures
from playground.scene.marks import Dots, Label, Line, Mark
from playground.scene.theme import CLASS_SHAPES, Theme
from playground.session import edits
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.canvas.axes import fill_axes_menu
from playground.ui.canvas.board import Board
from playground.ui.canvas.palette import ClassPalette, ColourBar
from playground.ui.canvas.tools import TOOLS
from playground.ui.context import Context
from playground.ui.plot.plot import CACHED, FRONT, MIDDLE, POINTS, UNDER
from playground.ui.widgets.basics import button, column, row, tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.legend import Legend, LegendEntry


class Overlay(NamedTuple):
    """An entry of the Show menu. It is on while its name is in `view.overlays`."""

    name: str
    text: str
    applies: Callable[[Document], object] = lambda _: True


# A share of the width. Every view has a margin round its points, and dashes there need no word.
_MARGIN = 0.12
_CROWD = 100
_FIT = Overlay("fit", "The fit")
_COMMON = (
    Overlay("pins", "Pinned results", lambda d: d.sheet.shown_pins),
    Overlay(
        "truth", "The function behind the points", lambda d: d.data.recipe and presets.truth(d.data.recipe)
    ),
)


@dataclass(frozen=True)
class _Truth:
    recipe: Recipe

    def predict(self, x: Array) -> Array:
        function = presets.truth(self.recipe)
        assert function is not None
        return function(x)


def _looks(document: Document, notes: list[LegendEntry], theme: Theme) -> list[LegendEntry]:
    data, frame, held = document.data, document.sheet.frame, held_out_name(document)
    if groups := frame.groups(data):
        looks = zip(groups.levels, theme.classes, CLASS_SHAPES, strict=False)
        return [
            *(LegendEntry(level, ink, "solid", shape) for level, ink, shape in looks),
            *[LegendEntry("not given", theme.point, "solid")] * bool(np.isnan(groups.values).any()),
            *[LegendEntry(held, theme.point, "hollow")] * bool(data.test_count),
        ]
    if not data.test_count:
        return [] if notes else [LegendEntry("training points", theme.point, "solid")]
    return [LegendEntry("training", theme.point, "solid"), LegendEntry(held, theme.point, "hollow")]


def _notes(data: Dataset, frame: Frame, curves: bool, theme: Theme) -> list[LegendEntry]:
    """What on the canvas is not what it might be taken for, and what is missing from it."""
    added = len(pictures.added_rows(data))
    notes = [LegendEntry("added by hand", theme.success, "ring", "square")] * bool(added)
    low, high = frame.shares("x", np.array(pictures.fitted_span(data, frame)))
    if curves and not frame.is_map(data) and max(low, 1 - high) > _MARGIN:
        notes.append(
            LegendEntry("extrapolated", theme.muted if frame.lines(data) else theme.accent, "dashes")
        )
    x, y = frame.places(data)
    unseen = np.count_nonzero((x < frame.x[0]) | (x > frame.x[1]) | (y < frame.y[0]) | (y > frame.y[1]))
    barred = np.count_nonzero(((x <= 0) & frame.x_log) | ((y <= 0) & frame.y_log))
    notes += [LegendEntry(f"{barred:,} at 0 or below, off the log axis")] * bool(barred)
    return notes + [LegendEntry(f"{unseen - barred:,} out of view")] * bool(unseen - barred)


def fit_to_data(ctx: Context) -> None:
    ctx.set("frame", ctx.document.sheet.frame.around(ctx.document.data))


# The buttons under the tools.
_ACTIONS: dict[str, tuple[str, str, Callable[[Context], object]]] = {
    "test": (
        "Draw test points",
        "Draw test points (T). They are hollow, and judge the fit without taking part in it.",
        lambda ctx: ctx.point(draws_test=not ctx.pointer.draws_test),
    ),
    "snap": (
        "Snap to grid",
        "Snap to grid (G), for round numbers.",
        lambda ctx: ctx.point(snaps=not ctx.pointer.snaps),
    ),
    "fit": ("Fit view to data", "Fit the view to the data (F).", fit_to_data),
    "clear": (
        "Clear points",
        "Remove every point, off-screen ones too.",
        lambda ctx: ctx.edit("clear", edits.cleared),
    ),
}


class Canvas(Card):
    """A lab calls `show_model` in its refresh, and draws layers of its own on `board`."""

    def __init__(self, ctx: Context, overlays: Sequence[Overlay] = ()) -> None:
        self.board = Board(ctx)
        self.legend = Legend(ctx.theme)
        self.classes, self.value = ClassPalette(ctx), ColourBar(ctx)
        self.show_menu, self.axes_menu = QMenu(), QMenu()
        show = button(ctx, "Show", "Choose what is drawn over the points.", None, role="quiet")
        axes = button(ctx, "Axes", "Choose the columns and ranges on the axes.", None, role="quiet")
        for opener, menu in ((show, self.show_menu), (axes, self.axes_menu)):
            menu.setParent(opener, menu.windowFlags())
            opener.setMenu(menu)
        self.tools: dict[str, QToolButton] = {}
        self._strip = self._tool_strip(ctx)
        body = QWidget()
        row(self._strip, (self.board, 1), on=body, gap=0)
        header = ((self.classes, 1), (self.value, 1), (self.legend, 1), show, axes)
        super().__init__(ctx, "Canvas", body, *header, titled=False)
        self.picture = self.board
        self.overlays: dict[Overlay, QAction] = {}
        for overlay in (_FIT, *overlays, *_COMMON):
            self.overlays[overlay] = action = self.show_menu.addAction(overlay.text)
            action.setCheckable(True)
            action.triggered.connect(lambda on, name=overlay.name: ctx.edit("", edits.with_overlay, name, on))
        self.axes_menu.aboutToShow.connect(self._fill_axes_menu)
        self._model = ctx.query(self._draw_model)
        self._ghosts = ctx.query(self._draw_ghosts)
        self._crowd = ctx.query(lambda marks: self.board.draw("points", marks, POINTS))
        self._points, self._selection, self._kind, self._ghosted = Memo(), Memo(), Memo(), Memo()
        self._keyed = Memo()
        ctx.bind(self._show_controls)
        ctx.watch(self, self._refresh)

    def shows(self, name: str) -> bool:
        """Whether an overlay is switched on and applies."""
        document = self.ctx.document
        return name in document.view.overlays and any(
            o.name == name and o.applies(document) for o in self.overlays
        )

    def show_model(self, model: pictures.Model | None, fine: bool = True) -> None:
        """The model must be of the open data. While it changes in every frame, pass `fine=False`."""
        document = self.ctx.document
        if model is None or not self.shows("fit"):
            self._model.cancel()
            self._draw_model(([], []))
        elif self.isVisible():
            view = (document.data, document.sheet.frame, self.ctx.theme, document.view.overlays)
            self._model.ask(pictures.model_marks, model, *view, fine and not self.ctx.pointer.dragging)

    def _draw_model(self, marks: tuple[list[Mark], list[Mark]]) -> None:
        self.board.draw("field", marks[0], UNDER)
        depth = FRONT if len(self.ctx.document.data) > _CROWD else MIDDLE
        faint = [mark for mark in marks[1][1:] if isinstance(mark, Line) and mark.alpha < 1]
        self.board.draw("fit", [mark for mark in marks[1] if mark not in faint], depth)
        self.board.draw("extrapolation", faint, depth)

    def _draw_ghosts(self, marks: list[Mark]) -> None:
        self.board.draw("ghosts", [mark for mark in marks if not isinstance(mark, Label)], CACHED)
        # In a crowd there may be no free place for a name, and then the points lie over it.
        depth = CACHED if len(self.ctx.document.data) > _CROWD else MIDDLE
        self.board.draw("ghost labels", [mark for mark in marks if isinstance(mark, Label)], depth)

    def _fill_axes_menu(self) -> None:
        if self.axes_menu.isEmpty():
            fill_axes_menu(self.ctx, self.axes_menu)
            self.ctx.frame()
        # A menu measures its entries again only when one has changed, and the rows vary with the points.
        (action,) = self.axes_menu.actions()
        QApplication.sendEvent(self.axes_menu, QActionEvent(QEvent.Type.ActionChanged, action))

    def _tool_strip(self, ctx: Context) -> QWidget:
        for name, (_, title, key, hint) in TOOLS.items():
            self.tools[name] = tool(
                ctx, name, title, f"{title} ({key}). {hint}", partial(ctx.point, tool=name)
            )
        for name, (title, hint, action) in _ACTIONS.items():
            self.tools[name] = tool(ctx, name, title, hint, partial(action, ctx))
        strip = QWidget()
        layout = column(*self.tools.values(), None, on=strip, gap=1, margins=(0, 4, 2, 0))
        for place in (len(TOOLS) + 2, len(TOOLS)):
            layout.insertSpacing(place, ctx.theme.px(8))
        for name, each in self.tools.items():
            each.setCheckable(name not in ("fit", "clear"))
            each.setMinimumHeight(14)
        return strip

    def _show_controls(self) -> None:
        document, pointer = self.ctx.document, self.ctx.pointer
        data, frame = document.data, document.sheet.frame
        if self._kind.changed(document.kind, frame.across, frame.up, frame.target):
            # Pictures on their way are of other axes.
            for query in (self._model, self._ghosts, self._crowd):
                query.cancel()
            self._draw_model(([], []))
        self._strip.setVisible(self.ctx.offers("tools", essential=True))
        for name, each in self.tools.items():
            each.setChecked(
                {"test": pointer.draws_test, "snap": pointer.snaps}.get(name, name == self.board.tool)
            )
        for overlay, action in self.overlays.items():
            action.setVisible(bool(overlay.applies(document)))
            action.setChecked(overlay.name in document.view.overlays)
        self.classes.setVisible(bool(data.classes))
        self.classes.put(data.classes)
        self.value.setVisible(not data.classes and frame.up is not None)
        curves = self.shows("fit") or self.shows("pins")
        theme = pictures.point_theme(document, self.ctx.theme)
        if self._keyed.changed(data, frame, curves, held_out_name(document), theme):
            notes = _notes(data, frame, curves, theme)
            self.legend.put(([] if frame.is_map(data) else _looks(document, notes, theme)) + notes)
            self.legend.setVisible(bool(self.legend.entries))

    def _refresh(self) -> None:
        ctx, board, document = self.ctx, self.board, self.ctx.document
        data, frame = document.data, document.sheet.frame
        board.frame(frame.x, frame.y, frame.x_log, frame.y_log)
        x_name, y_name = (titled(data, name) for name in frame.names(data))
        if held := frame.held_inputs(data):
            means = ", ".join(f"{data.x_names[i]} = {short(data.x_means[i], 3)}" for i in held[:4])
            few = len(held) <= 4 and not any(i in held for i in (each.start for each in data.categories))
            x_name += f"  (other inputs at their means{f': {means}' * few})"
        board.name_axes(x_name, y_name)
        board.notice("" if len(data) else "Click to place points, or choose a preset.")
        theme = pictures.point_theme(document, ctx.theme)
        look = frame.across, frame.up, frame.target, frame.colours, frame.colour, theme
        if len(data) > pictures.MOST_MARKERS:
            size = max(int(board.area.width() / 2), 2), max(int(board.area.height() / 2), 2)
            self._crowd.ask(pictures.crowd_marks, data, frame, theme, *size)
            self._points = Memo()
        elif self._points.changed(data, look):
            self._crowd.cancel()
            board.draw("points", pictures.point_marks(data, frame, theme), POINTS)
        if self._selection.changed(data, frame, ctx.pointer.selection):
            self.ring("selection", ctx.selected(), ctx.theme.accent)
        self._ask_for_ghosts(document)

    def ring(self, layer: str, rows: Array, colour: str) -> None:
        """Circle some of the points."""
        data = self.ctx.document.data
        rows = rows[rows < len(data)][:2000]
        x, y = self.ctx.document.sheet.frame.places(data)
        size = pictures.marker_size(len(data)) + 13
        self.board.draw(
            layer, [Dots(x[rows], y[rows], colour, size, look="ring")] if len(rows) else [], MIDDLE
        )

    def _ask_for_ghosts(self, document: Document) -> None:
        theme, data = self.ctx.theme, document.data
        ghosts: list[tuple[str, pictures.Model, str]] = []
        if self.shows("pins"):
            pins = document.sheet.shown_pins
            numbered = pictures.are_numbered(pins)
            for pin in pins:
                name = f"pin {pin.number}" if numbered else pin.label
                ghosts.append((name, pin.model, pictures.pin_colour(pin, document, theme)))
        if data.recipe and self.shows("truth"):
            ghosts.append(("true function", _Truth(data.recipe), theme.muted))
        # Until a drag ends and the names make way, the points matter only through their range and means.
        frame = document.sheet.frame
        ranged = self.ctx.pointer.dragging and not frame.hidden_inputs(data)
        points = ghosts and (pictures.fitted_span(data, frame) if ranged else data)
        if self._ghosted.changed(ghosts, document.kind, frame, points):
            self._ghosts.ask(pictures.ghost_marks, ghosts, data, frame)
