"""The derivation, in as large a type as its panel allows, and in two columns where there is room."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from playground.core.working import Cell, Heading, Line, Words
from playground.labs.regression.derivation import Steps, steps, terms
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.widgets.basics import View, row, scrolling
from playground.ui.widgets.maths import Maths

# The width and height that two columns need, for a small system and for a large one.
_SMALL, _LARGE = (640, 195), (780, 195)
_FORMULA_HEIGHT = 250
_TWO_COLUMNS = 540
_CELL_WIDTH = 88


class Derivation(View):
    def __init__(self, ctx: Context, results: Results, header: QBoxLayout) -> None:
        """A hovered sum is written out in `header`, so that the steps have all the height."""
        super().__init__(ctx)
        self.columns: list[Maths] = []
        self._results = results
        self._steps = Steps([])
        self._cell: Cell | None = None
        self._areas = [scrolling(QWidget(), sideways=True) for _ in range(2)]
        row((self._areas[0], 47), (self._areas[1], 53), on=self, gap=0)
        self.terms = Maths(self.theme, "Terms of the sum", 13)
        self._written = scrolling(self.terms)
        self._written.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._written.setFixedHeight(self.theme.px(28))
        header.insertWidget(1, self._written, 100)
        self._query, self._terms = ctx.query(self._take), ctx.query(self._show_terms)
        self._sized = Memo()

    def refresh(self) -> None:
        solved, theme = self._results.solved, self.theme
        maximised = self.ctx.pointer.maximised == "Inspector"
        width, height = _SMALL if self._steps.small else _LARGE
        if solved and solved.settings.model == "formula":
            height = _FORMULA_HEIGHT
        if maximised:
            size = len(solved.fit.labels) if solved and solved.fit else 0
            width, height = max(_CELL_WIDTH * (size + 1), 420), 320 + 38 * size
        spare = min(self.width() / theme.px(width), self.height() / theme.px(height))
        zoom = theme.zoom * min(max(int(spare * 20) / 20, 1), 1.6)
        count = 1 if maximised or self.width() < theme.px(_TWO_COLUMNS if self._steps.small else width) else 2
        if self._sized.changed(zoom, count):
            self._build(zoom, count)
        self._written.show()
        if solved and solved.fit:
            most = min(max(int(self.width() / zoom / _CELL_WIDTH), 6), 12) if maximised else 4
            self._query.ask(steps, solved.fit, solved.data, most, revealed(self.ctx))
        else:
            self._query.cancel()
            self._take(Steps([]))
        self._ask_for_terms()

    def hideEvent(self, event: QHideEvent) -> None:
        self._written.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.ctx.wake()

    def _build(self, zoom: float, count: int) -> None:
        self.columns = [Maths(replace(self.theme, zoom=zoom), "Steps", 14.5) for _ in range(count)]
        self._areas[1].setVisible(count == 2)
        for area, maths in zip(self._areas, self.columns, strict=False):
            maths.hovered.connect(self._hover)
            area.takeWidget().deleteLater()
            area.setWidget(maths)
        self._cell = None
        self._take(self._steps)

    def _take(self, derived: Steps) -> None:
        if derived.small != self._steps.small:
            self.ctx.wake()
        self._steps = derived
        blocks: list[list[Line]] = [
            [[Heading(place, title)], *lines] for place, (title, lines) in enumerate(derived.steps, 1)
        ] or [[[Words("Once there is a fit, it is worked out here.")]]]
        split = len(blocks) if len(self.columns) == 1 else 2 if len(derived.shown) <= 2 else 3
        for maths, part in zip(self.columns, (blocks[:split], blocks[split:]), strict=False):
            maths.put([line for block in part for line in block])
        self._ask_for_terms()

    def _hover(self, cell: Cell | None) -> None:
        self._cell = cell
        self.ctx.wake()

    def _ask_for_terms(self) -> None:
        if self._cell and self._steps.equations:
            self._terms.ask(terms, self._steps, self._cell, self._written.width() / self.theme.px(7.6) - 12)
        else:
            self._terms.cancel()
            self._show_terms([])

    def _show_terms(self, line: Line) -> None:
        hint = "Hover over a sum to see its terms." if self._steps.equations else ""
        self.terms.put([line or [Words(hint)]])
