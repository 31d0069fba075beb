"""The regression lab: puts its cards together and keeps the canvas in step with the fit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from playground.labs.regression import edits as fitting
from playground.labs.regression import status
from playground.labs.regression.edits import FitCache
from playground.labs.regression.fit_marks import Scene, SceneOptions, sample_marks, scene
from playground.regression.explain.resampling import SAMPLES, can_resample
from playground.regression.fit import Fit
from playground.session.document import Document
from playground.ui.canvas.card import Canvas, Overlay
from playground.ui.context import Context
from playground.ui.labs.regression import controls
from playground.ui.labs.regression.derivation import Derivation
from playground.ui.labs.regression.descent import Descent
from playground.ui.labs.regression.equation import FORMS, EquationStrip
from playground.ui.labs.regression.errors import Errors
from playground.ui.labs.regression.handles import handle_at
from playground.ui.labs.regression.plane import PlaneCard
from playground.ui.labs.regression.results import Results
from playground.ui.labs.regression.straightened import StraightenedCard
from playground.ui.plot.plot import FRONT, MIDDLE, UNDER, Layer
from playground.ui.widgets.basics import column, label
from playground.ui.widgets.cards import Card, Inspector, Tab
from playground.ui.widgets.compare import compare_tab
from playground.ui.widgets.figures import Figures
from playground.ui.widgets.lab import Lab


def _is_curve(document: Document) -> bool:
    return document.kind == "curve"


OVERLAYS = (
    Overlay("sticks", "Residuals"),
    Overlay("squares", "Squares of the residuals", _is_curve),
    Overlay("band", "95% confidence band", _is_curve),
    Overlay("direct", "Transformed and direct fits together", controls.has("direct")),
    Overlay(
        "samples", f"Fits to {SAMPLES} fresh samples", lambda d: _is_curve(d) and can_resample(d.data.recipe)
    ),
)
_DEPTHS = {
    "field": UNDER,
    "band": UNDER,
    "residuals": MIDDLE,
    "ceiling": MIDDLE,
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
                    partial(Errors, ctx, results),
                ),
                compare_tab(ctx, self.pin),
            ],
        )
        self.figures, self.notes, result = Figures(ctx.theme), label("", "note", wrap=True), QWidget()
        self.notes.setContentsMargins(12, 4, 12, 6)
        column(self.notes, self.figures, on=result, gap=0)
        controls.fill(self.form, results, self.pin, self._to_neuron)
        self.stage.addWidget(self.strip)
        self.arrange(
            [(self.canvas, 58), (self.straightened, 42), (self.plane, 42)], [(self.inspector, 1)], result
        )
        # The derivation needs a little more height than other labs' bottom rows.
        self.stage.setStretch(1, 59)
        self.stage.setStretch(2, 41)
        self._caches = FitCache(), FitCache()
        self._scene = ctx.query(self._show)
        self._samples = Layer(board, "samples", UNDER)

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
            explore.hand if explore.trying else None,
            area.height() / area.width(),
            self.ctx.pointer.dragging,
        )
        self._scene.ask(scene, self._caches, sheet.data, sheet.regression, look)
        if {"samples", "fit"} <= look.overlays and canvas.isVisible():
            self._samples.ask(sample_marks, sheet.data.recipe, sheet.regression, sheet.frame, self.theme)
        else:
            self._samples.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.strip.setFixedHeight(max(self.theme.px(54), self.height() // 13))

    def wanted(self, card: Card) -> bool:
        document = self.ctx.document
        if card is self.straightened:
            return _is_curve(document) and controls.has("direct")(document)
        return card is not self.plane or document.sheet.frame.up is not None

    def sentence(self) -> tuple[str, bool]:
        return status.status(self.results.latest, self.ctx.document)

    def pin(self) -> None:
        self._edit_with_fit("pin", fitting.with_fit_pinned)

    def _derivation(self) -> Derivation:
        return Derivation(self.ctx, self.results, self.inspector.header)

    def _show(self, shown: Scene) -> None:
        solved = shown.solved
        for name, depth in _DEPTHS.items():
            self.canvas.board.draw(name, shown.layers.get(name, []), depth)
        instead = solved.refusal or "The fit is hidden. Make a guess, then press H."
        self.strip.equation.put(shown.equations or [(instead, self.theme.muted)], prose=not shown.equations)
        self.strip.copy.setEnabled("fit" in shown.layers)
        self.figures.put(shown.figures or [("Result", ""), ("F", "–"), ("R²", "–"), ("RMSE", "–")])
        self.notes.setText("\n\n".join(status.notes(solved.fit, "fit" in shown.layers) if solved.fit else ()))
        self.notes.setVisible(bool(self.notes.text()))
        self.results.put(shown)

    def _copy(self, form: str) -> None:
        if self.fit:
            QApplication.clipboard().setText(getattr(self.fit, form))
            self.ctx.say(f"Copied the equation {FORMS[form]}.")

    def _to_neuron(self) -> None:
        fit = self.fit
        if self._edit_with_fit("turn into a neuron", fitting.with_neuron) and fit:
            self.ctx.say(status.neuron(fit))

    def _edit_with_fit(self, name: str, change: Callable[[Document, Fit], Document]) -> bool:
        if self.fit:
            return self.ctx.edit(name, change, self.fit)
        refusal = self.results.latest and self.results.latest.solved.refusal
        self.ctx.say(refusal or "The fit is still being worked out. Try again in a moment.", error=True)
        return False
