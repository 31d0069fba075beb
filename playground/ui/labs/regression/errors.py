"""Judging a fit: its standard errors, its residuals, and the error at every degree."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QWidget

from playground.core import limits
from playground.core.notation import isolated
from playground.core.numbers import short
from playground.data.dataset import Array, Dataset
from playground.data.frame import Frame, Span, span_of, usable
from playground.labs.regression import edits as fitting
from playground.regression.explain.resampling import STRETCHES, DegreeErrors, errors_by_degree
from playground.regression.fit import Fit
from playground.regression.settings import RegressionSettings, model_of
from playground.scene.marks import Boxes, Dots, Label, Line, Mark, horizontal, vertical
from playground.scene.pictures import point_marks
from playground.scene.series import decades
from playground.scene.theme import Theme
from playground.ui.context import Context
from playground.ui.labs.regression.controls import has
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.labs.regression.table import Table
from playground.ui.plot.plot import POINTS, UNDER, Plot
from playground.ui.widgets.basics import View, column, row, tip
from playground.ui.widgets.legend import Legend

_MOST_POINTS = 2000


class _Diagnostics(NamedTuple):
    coefficients: list[tuple[str, str, str]]
    marks: list[Mark]
    x: Span
    y: Span
    x_name: str


def _diagnostics(fit: Fit, data: Dataset, theme: Theme) -> _Diagnostics:
    rows = [(name, short(value, fit.written.digits), short(error, 3)) for name, value, error in fit.terms]
    few = data.thinned(_MOST_POINTS)
    fitted = fit.predict(few.x)
    x_name, y_name = isolated(fit.x_names[0]), isolated(fit.y_name)
    x, name = (few.x[:, 0], x_name) if data.inputs == 1 else (fitted, f"fitted {y_name}")
    residuals = few.y[:, fit.target] - fitted
    # An exact fit leaves only rounding, which should not be magnified into a pattern.
    least = 1e-9 * float(abs(few.y[:, fit.target]).max())
    reach = max(1.15 * float(abs(residuals[np.isfinite(residuals)]).max(initial=0)), least) or 1.0
    marks = [horizontal(0, theme.accent, 1.5), *point_marks(few, Frame(), theme, (x, residuals))]
    name += f" ({len(few):,} of the points)" if len(few) < len(data) else ""
    return _Diagnostics(rows, marks, span_of(x), usable(-reach, reach), name)


class Errors(View):
    def __init__(self, ctx: Context, results: Results) -> None:
        super().__init__(ctx)
        self._results = results
        self.errors: DegreeErrors | None = None
        self.table = Table(self.theme, "Coefficients")
        tip(self.table, "A standard error is how far a coefficient would typically move with fresh noise.")
        self.residuals = Plot(ctx, "Residual plot", "x", "residual")
        tip(self.residuals, "Observed minus fitted. A pattern here is something that the model has missed.")
        self.degrees = Plot(ctx, "Error by degree", "degree (click to choose)", "RMSE")
        self._legend = Legend(self.theme)
        hint = "Validation predicts training points from the others. The best degree is the lowest whose "
        tip(self.degrees, hint + "error is within one standard error of the least: in the shaded band.")
        self.degrees.dragged.connect(self._choose)
        self.degrees.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._chart = QWidget()
        column(self._legend, (self.degrees, 1), on=self._chart, gap=0)
        row((self.table, 28), (self.residuals, 33), (self._chart, 39), on=self)
        self._judging = ctx.query(self._show_fit)
        self._sweep = ctx.query(self._show_degrees, lambda _: self._show_degrees(None))

    def refresh(self) -> None:
        solved, document = self._results.solved, self.ctx.document
        if solved and solved.fit and revealed(self.ctx):
            self._judging.ask(_diagnostics, solved.fit, solved.data, self.theme)
        else:
            self._judging.cancel()
            self._show_fit(_Diagnostics([], [], (0, 1), (-1, 1), ""))
            self.residuals.notice("The fit is hidden." if solved and solved.fit else "There is no fit yet.")
        self._chart.setVisible(document.kind == "curve" and has("ridge")(document))
        if solved and self._chart.isVisible():
            settings = solved.settings
            degree = model_of(settings).degree
            highest = 15 if degree is None or degree <= 15 else limits.DEGREE
            shared = RegressionSettings(intercept=settings.intercept, ridge=settings.ridge)
            self._sweep.ask(errors_by_degree, solved.data, shared, highest, solved.target)
            at = 1 if degree is None else degree
            chosen = Boxes([[at - 0.5, -np.inf, at + 0.5, np.inf]], self.theme.accent, 0.1)
            self.degrees.draw("chosen", [chosen], UNDER)

    def _choose(self, degree: float, _: float) -> None:
        if self.errors:
            nearest = self.errors.degrees[abs(self.errors.degrees - degree).argmin()]
            self.ctx.edit("degree", fitting.with_degree, int(nearest), gesture=self)

    def _show_fit(self, judged: _Diagnostics) -> None:
        self.table.put(("", "value", "std. error"), len(judged.coefficients), judged.coefficients.__getitem__)
        metrics, px = self.table.fontMetrics(), self.theme.px
        names, values = (
            px(14) + max((metrics.horizontalAdvance(row[k]) for row in judged.coefficients), default=0)
            for k in range(2)
        )
        names = min(names, px(150))
        for place, width in ((0, names), (2, px(78))):
            self.table.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            self.table.setColumnWidth(place, width)
        # Every digit of a value has room, beside a scroll bar.
        self.table.setMinimumWidth(max(px(224), names + values + px(78 + 16)))
        self.residuals.notice("")
        self.residuals.frame(judged.x, judged.y)
        self.residuals.name_axes(judged.x_name, "residual")
        self.residuals.draw("points", judged.marks, POINTS)

    def _show_degrees(self, errors: DegreeErrors | None) -> None:
        errors = self.errors = errors if errors and len(errors.degrees) else None
        theme = self.theme
        self.degrees.notice("" if errors else "There is no fit yet.")
        marks: list[Mark] = []
        if errors:
            low, high = _range(errors.training, errors.validation)
            self.degrees.frame((-0.5, errors.degrees[-1] + 0.5), (low, high), y_log=True, whole_x=True)
            for values, ink, look in (
                (errors.training, theme.accent, "solid"),
                (errors.validation, theme.negative, "hollow"),
            ):
                marks += [
                    Line(errors.degrees, values, ink),
                    Dots(errors.degrees, values.clip(low, high), ink, 6.5, look=look),
                ]
            if (best := errors.best) is not None and (limit := errors.limit) is not None:
                least = np.nanmin(errors.validation)
                marks += [
                    Boxes([[-np.inf, least, np.inf, limit]], theme.negative, 0.15),
                    vertical(best, theme.negative, dashed=True),
                    Label(best, np.inf, f"best: {best}", theme.negative, (0, -1)),
                ]
            kind = f"{STRETCHES} stretches of x" if errors.serial else "leave-one-out"
            self._legend.put([("training", theme.accent), (f"validation ({kind})", theme.negative)])
        self.degrees.draw("errors", marks, POINTS)


def _range(training: Array, validation: Array) -> Span:
    """Without the errors near 0 of a curve through every point, or the vast ones between its points."""
    typical = float(training[0]) or 1.0
    values = np.r_[training, validation]
    return decades(values[(values > typical / 1e4) & (values < typical * 100)])
