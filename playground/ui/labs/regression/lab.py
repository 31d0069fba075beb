"""The regression lab: puts its cards together and keeps the canvas in step with the fit."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from playground.labs.network.report import held_out_name
from playground.labs.regression import edits as fitting
from playground.labs.regression import status
from playground.labs.regression.answers import answer_marks, hover_marks
from playground.labs.regression.edits import FitCache
from playground.labs.regression.fit_marks import Scene, SceneOptions, sample_marks, scene
from playground.labs.regression.headline import Headline
from playground.regression.explain.resampling import SAMPLES, can_resample
from playground.regression.fit import Fit
from playground.scene.marks import Line
from playground.session.document import Document
from playground.ui.canvas.card import Canvas, Overlay
from playground.ui.canvas.tools import REACH, within
from playground.ui.context import Context
from playground.ui.labs.regression import controls
from playground.ui.labs.regression.ask import Ask
from playground.ui.labs.regression.derivation import Derivation
from playground.ui.labs.regression.descent import Descent
from playground.ui.labs.regression.equation import FORMS, EquationStrip
from playground.ui.labs.regression.errors import Errors
from playground.ui.labs.regression.formula import FormulaCard
from playground.ui.labs.regression.handles import Range, Strike, handle_at
from playground.ui.labs.regression.plane import PlaneCard
from playground.ui.labs.regression.results import Results
from playground.ui.labs.regression.straightened import StraightenedCard
from playground.ui.plot.plot import FRONT, MIDDLE, TOP, UNDER, Layer
from playground.ui.widgets.basics import column, label
from playground.ui.widgets.cards import Card, Inspector, Tab
from playground.ui.widgets.compare import compare_tab
from playground.ui.widgets.figures import Figures
from playground.ui.widgets.lab import Lab


def _is_curve(document: Document) -> bool:
    return document.kind == "curve"


def _has_curves(document: Document) -> bool:
    return document.sheet.frame.shows_whole_model(document.data)


OVERLAYS = (
    Overlay("sticks", "Residuals"),
    Overlay("squares", "Squares of the residuals", _is_curve),
    Overlay("band", "95% confidence band", _has_curves),
    Overlay("prediction", "95% band for new points", _has_curves),
    Overlay("direct", "Transformed and direct fits together", controls.has("direct")),
    Overlay(
        "samples", f"Fits to {SAMPLES} fresh samples", lambda d: _is_curve(d) and can_resample(d.data.recipe)
    ),
)
_DEPTHS = {
    "field": UNDER,
    "band": UNDER,
    "residuals": MIDDLE,
    "bars": MIDDLE,
    "ceiling": MIDDLE,
    "range": FRONT,
    "fit": FRONT,
    "direct": FRONT,
    "left out": FRONT,
    "hand": FRONT,
}


class RegressionLab(Lab):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.results = results = Results(ctx, self)
        self.canvas, self.strip = Canvas(ctx, OVERLAYS), EquationStrip(ctx, self._copy)
        board = self.canvas.board
        board.handles.append(partial(handle_at, board, results))
        board.own_tools = {"strike": Strike, "range": Range}
        # The veil beyond a range lies under whatever else is in front of the points.
        board.layers["range"] = FRONT, []
        self.formula = FormulaCard(ctx, results)
        self.straightened, self.plane = StraightenedCard(ctx, results, self.canvas), PlaneCard(ctx, results)
        self.inspector = Inspector(
            ctx,
            [
                Tab("derivation", "Derivation", "From F to the solution.", self._derivation),
                Tab(
                    "descent",
                    "Map of F",
                    "Gradient descent on F(a, b).",
                    partial(Descent, ctx, results, board),
                ),
                Tab(
                    "errors",
                    "Errors",
                    "Standard errors, residuals and degrees.",
                    lambda: Errors(ctx, results, self.inspector.header),
                ),
                Tab(
                    "ask",
                    "Ask",
                    "y for an x, x for a y, and quantities with their errors.",
                    partial(Ask, ctx, results),
                ),
                compare_tab(ctx, self.pin, lambda: results.solved),
            ],
        )
        self.figures, self.notes, result = Figures(ctx.theme), label("", "note", wrap=True), QWidget()
        self.notes.setContentsMargins(12, 4, 12, 6)
        column(self.notes, self.figures, on=result, gap=0)
        controls.fill(self.form, results, self.pin, self._to_neuron).activated.connect(self._start_typing)
        self.stage.addWidget(self.strip)
        self.arrange(
            [(self.canvas, 58), (self.formula, 40), (self.straightened, 42), (self.plane, 42)],
            [(self.inspector, 1)],
            result,
        )
        # The derivation needs a little more height than other labs' bottom rows.
        self.stage.setStretch(1, 59)
        self.stage.setStretch(2, 41)
        self._caches = FitCache(), FitCache()
        self._scene, self._copying = ctx.query(self._show), ctx.query(self._copied)
        self._samples = Layer(board, "samples", UNDER)
        self._answers, self._hover = Layer(board, "answers", FRONT), Layer(board, "hover", TOP)
        ctx.watch(self, self._show_equation, minor=True)

    @property
    def fit(self) -> Fit | None:
        """The fit on the canvas, unless the document has moved on."""
        latest = self.results.latest
        return latest.solved.fit if latest and latest.solved.is_of(self.ctx.document) else None

    def refresh(self) -> None:
        document, canvas = self.ctx.document, self.canvas
        sheet, explore, area = document.sheet, document.explore, canvas.board.area
        look = SceneOptions(
            sheet.frame,
            self.theme,
            frozenset(filter(canvas.shows, document.view.overlays)),
            explore.hand if fitting.is_trying(document) else None,
            area.height() / area.width(),
            self.ctx.pointer.dragging,
            held_out_name(document),
        )
        self._scene.ask(scene, self._caches, sheet.data, sheet.regression, look)
        if {"samples", "fit"} <= look.overlays and canvas.isVisible():
            self._samples.ask(sample_marks, sheet.data.recipe, sheet.regression, sheet.frame, self.theme)
        else:
            self._samples.cancel()
        self._ask_the_fit()

    def _ask_the_fit(self) -> None:
        latest, pointer, board = self.results.latest, self.ctx.pointer, self.canvas.board
        fit = latest.solved.fit if latest and "fit" in latest.layers and board.isVisible() else None
        if latest and fit and (fit.settings.at or fit.settings.x_for):
            self._answers.ask(answer_marks, fit, latest.solved.data, latest.frame, self.theme)
        else:
            self._answers.cancel()
        if latest and fit and pointer.place and self._reads_off(latest, at := board.pixel(*pointer.place)):
            place = board.x_axis.tidy(at.x(), pointer.snaps), board.y_axis.tidy(at.y())
            self._hover.ask(hover_marks, fit, latest.solved.data, latest.frame, self.theme, *place)
        else:
            self._hover.cancel()

    def _reads_off(self, shown: Scene, at: QPointF) -> bool:
        """Anywhere while Ask is open. Else on the curve alone, so as not to get in the way of drawing."""
        board = self.canvas.board
        if self.ctx.document.view.tab == "ask":
            return True
        if board.tool not in ("point", "move", "pan") or board.handle_at(at) or len(within(board, at, REACH)):
            return False
        curves = (mark for mark in shown.layers["fit"] if isinstance(mark, Line))
        return any(len(board.near(np.asarray(each.x), np.asarray(each.y), at, REACH)) for each in curves)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.strip.setFixedHeight(max(self.theme.px(54), self.height() // 13))

    def wanted(self, card: Card) -> bool:
        document = self.ctx.document
        if card is self.straightened:
            return _is_curve(document) and controls.has("direct")(document)
        typed = controls.has("formula")(document)
        if card is self.formula:
            return typed and self.ctx.lists("regression.formula", essential=True)
        return card is not self.plane or (document.sheet.frame.up is not None and not typed)

    def sentence(self) -> tuple[str, bool]:
        if tool := controls.TOOLS.get(self.ctx.pointer.tool):
            return tool[1], False
        return status.status(self.results.latest, self.ctx.document, self.ctx.locked)

    def pin(self) -> None:
        self._edit_with_fit("pin", fitting.with_fit_pinned)

    def _start_typing(self) -> None:
        """Or the keys of the formula would be taken for shortcuts."""
        if self.wanted(self.formula):
            self.ctx.frame()
            self.formula.view.field.entry.setFocus()

    def _derivation(self) -> Derivation:
        return Derivation(self.ctx, self.results, self.inspector.header)

    def _show(self, shown: Scene) -> None:
        for name, depth in _DEPTHS.items():
            self.canvas.board.draw(name, shown.layers.get(name, []), depth)
        self.strip.copy.setEnabled("fit" in shown.layers)
        self.figures.put(
            shown.figures or [("Result", ""), ("F: sum of squares", "–"), ("R²", "–"), ("RMSE", "–")]
        )
        self.notes.setText("\n\n".join(status.notes(shown, self.ctx.lists("neuron", essential=True))))
        self.notes.setVisible(bool(self.notes.text()))
        self.results.put(shown)
        # Typesetting a long one in every frame would hold up a drag.
        if not self.ctx.pointer.dragging or sum(len(line.latex) for line in shown.equations) <= 40:
            self._show_equation()

    def _show_equation(self) -> None:
        if shown := self.results.latest:
            instead = shown.solved.refusal or "The fit is hidden. Make a guess, then press H."
            lines = shown.equations or [Headline(instead, self.theme.muted)]
            if self.formula.view.field.error.isVisible():
                # It is of the last formula that could be read.
                lines = [line._replace(colour=self.theme.faint) for line in lines]
            self.strip.equation.put(lines, prose=not shown.equations)

    def _copy(self, form: str) -> None:
        if self.fit and self.ctx.is_sound():
            self._copying.cancel()
            self._copying.ask(FORMS[form], self.fit)
            self.ctx.say(f"Copied the equation {form}.")

    def _copied(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        if text.startswith("% name"):
            self.ctx.say(
                "Copied. Names that pdflatex cannot set are numbered, and listed in a comment at the top."
            )

    def _to_neuron(self) -> None:
        fit = self.fit
        if self._edit_with_fit("turn into a neuron", fitting.with_neuron) and fit:
            self.ctx.say(status.neuron(fit, self.ctx.document.data.outputs))

    def _edit_with_fit(self, name: str, change: Callable[[Document, Fit], Document]) -> bool:
        if self.fit:
            return self.ctx.edit(name, change, self.fit)
        refusal = self.results.latest and self.results.latest.solved.refusal
        self.ctx.say(refusal or "The fit is still being worked out. Try again in a moment.", error=True)
        return False
