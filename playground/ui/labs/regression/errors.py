"""Judging a fit: its standard errors, its residuals, and the error at every degree."""

import re
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QStyledItemDelegate, QWidget

from playground.core import limits
from playground.core.notation import isolated
from playground.core.numbers import p_text, short
from playground.data.dataset import Array, Dataset
from playground.data.frame import Frame, Span, span_of, usable
from playground.labs.regression import edits as fitting
from playground.labs.regression.answers import result, summary
from playground.regression.explain.resampling import STRETCHES, DegreeErrors, errors_by_degree
from playground.regression.fit import Fit, Term
from playground.regression.points import uncertainties
from playground.regression.questions import interval_text
from playground.regression.settings import RegressionSettings, model_of
from playground.scene.marks import Bars, Boxes, Dots, Label, Line, Mark, horizontal, vertical
from playground.scene.pictures import point_marks
from playground.scene.series import decades
from playground.scene.theme import Theme
from playground.session import edits
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.regression.controls import has
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.labs.regression.table import Symbols, Table
from playground.ui.plot.plot import POINTS, UNDER, Plot
from playground.ui.widgets.basics import View, column, label, row, tip
from playground.ui.widgets.inputs import Switch
from playground.ui.widgets.legend import Legend

_MOST_POINTS = 2000


_BIASED = "Ridge pulls the values towards 0, and these errors and p leave that bias out. "
_DEGREE = "degree (click to choose)"
_TITLES = ("", "value ± error", "t", "p", "95% interval")


class _Diagnostics(NamedTuple):
    coefficients: list[tuple[str, ...]]
    marks: list[Mark]
    x: Span
    y: Span
    x_name: str
    y_name: str = "residual"
    summary: str = ""
    pattern: str = ""
    # Whether the rows are a formula's parameters, and not named after the user's columns.
    lettered: bool = False
    x_log: bool = False


_NOTHING = _Diagnostics([], [], (0, 1), (-1, 1), "")


def _row(fit: Fit, term: Term) -> tuple[str, ...]:
    if test := fit.significance(term.value, term.error):
        p = p_text(test.p).removeprefix("p ").removeprefix("= ")
        return term.label, str(term), short(test.t, 3), p, interval_text(test.interval)
    return term.label, result(fit, term), "–", "–", "locked" if term.label in dict(fit.settings.fix) else "–"


def _diagnostics(fit: Fit, data: Dataset, theme: Theme, normalised: bool, x_log: bool) -> _Diagnostics:
    shown = data
    if fit.rows_skipped:
        shown = data.rows(~np.isin(data.ids, data.training.ids[fit.left_out]))
    few = shown.thinned(_MOST_POINTS)
    fitted, sigma = fit.predict(few.x), uncertainties(few, fit.settings.sigma, fit.target)
    x_name, y_name = isolated(fit.x_names[0]), isolated(fit.y_name)
    x, name = (few.x[:, 0], x_name) if data.inputs == 1 else (fitted, f"fitted {y_name}")
    residuals = few.y[:, fit.target] - fitted
    # An exact fit leaves only rounding, which should not be magnified into a pattern.
    least, up = 1e-9 * float(abs(few.y[:, fit.target]).max()), "residual"
    marks: list[Mark] = [horizontal(0, theme.accent, 1.5)]
    if normalised:
        unit = max(fit.residual_sd or np.nan, least) if sigma is None else sigma
        residuals, least, up = residuals / unit, 2.5, "residual / " + ("σ" if fit.weighted else "SD")
        marks.insert(0, Boxes([[-np.inf, -2, np.inf, 2]], theme.accent, 0.07))
    elif sigma is not None and len(few) <= 150:
        marks.append(Bars(x, residuals, sigma, theme.faint, 0))
        least = float(np.nan_to_num(abs(residuals) + sigma, posinf=0).max()) * 1.05
    reach = max(1.15 * float(abs(residuals[np.isfinite(residuals)]).max(initial=0)), least) or 1.0
    marks += point_marks(few, Frame(), theme, (x, residuals))
    name += f" ({len(few):,} of the points)" if len(few) < len(shown) else ""
    rows = [_row(fit, term) for term in fit.terms]
    words = name, up, summary(fit), (_BIASED * bool(fit.settings.ridge) + fit.pattern_note).strip()
    x_log = x_log and data.inputs == 1 and bool((x > 0).any())
    across = Frame(x_log=True).around(few).x if x_log else span_of(x)
    return _Diagnostics(rows, marks, across, usable(-reach, reach), *words, bool(fit.function.names()), x_log)


def _with_normalised(document: Document, shown: bool) -> Document:
    return edits.with_overlay(document, "normalised", shown)


class Errors(View):
    def __init__(self, ctx: Context, results: Results, header: QBoxLayout) -> None:
        super().__init__(ctx)
        self._results, self._sized = results, Memo()
        self._judged = _NOTHING
        self.errors: DegreeErrors | None = None
        self.table = Table(self.theme, "Coefficients")
        self._names = QStyledItemDelegate(self.table), Symbols(self.table)
        hint = "An error is how far a value would typically move with fresh noise. t is the value in errors, "
        tip(self.table, hint + "and p the chance of so large a t if the true value were 0.")
        self.summary, self.pattern = label("", "note", wrap=True), label("", "note", wrap=True)
        tip(
            self.summary, "ν is the number of points less that of free parameters. The residual SD is √(F/ν)."
        )
        self.pattern.setStyleSheet(f"color: {self.theme.negative}")
        self.residuals = Plot(ctx, "Residual plot", "x", "residual")
        tip(self.residuals, "Observed minus fitted. A pattern here is something that the model has missed.")
        self._normalised = Switch(ctx, "Normalised residuals", partial(ctx.edit, "", _with_normalised))
        tip(self._normalised, "In units of σ or of the residual SD. About 95% should lie in the shaded band.")
        header.insertWidget(header.count() - 1, self._normalised)
        self.degrees = Plot(ctx, "Error by degree", _DEGREE, "RMSE")
        self._legend = Legend(self.theme)
        hint = "Validation predicts training points from the others. The best degree is the lowest whose "
        tip(self.degrees, hint + "error is within one standard error of the least: in the shaded band.")
        self.degrees.dragged.connect(self._choose)
        self.degrees.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._chart, numbers = QWidget(), QWidget()
        column(self._legend, (self.degrees, 1), on=self._chart, gap=0)
        column((self.table, 1), self.summary, self.pattern, on=numbers, gap=2, margins=(4, 0, 0, 0))
        self._plots = row((self.residuals, 34), (self._chart, 36))
        self._row = row((numbers, 30), (self._plots, 70), on=self)
        self._judging = ctx.query(self._show_fit)
        self._sweep = ctx.query(self._show_degrees, lambda _: self._show_degrees(None))

    def hideEvent(self, event: QHideEvent) -> None:
        self._normalised.hide()

    def refresh(self) -> None:
        solved, document = self._results.solved, self.ctx.document
        normalised = "normalised" in document.view.overlays
        self._normalised.setChecked(normalised)
        self._normalised.show()
        if solved and solved.fit and revealed(self.ctx):
            x_log = self.ctx.document.sheet.frame.x_log
            self._judging.ask(_diagnostics, solved.fit, solved.data, self.theme, normalised, x_log)
        else:
            self._judging.cancel()
            self._show_fit(_NOTHING)
            self.residuals.notice("The fit is hidden." if solved and solved.fit else "There is no fit yet.")
        self._chart.setVisible(document.kind == "curve" and has("ridge")(document))
        self._row.setStretch(1, 34 if self._chart.isHidden() else 70)
        tall = self.height() > 0.4 * self.width()
        self._plots.setDirection(
            QBoxLayout.Direction.TopToBottom if tall else QBoxLayout.Direction.LeftToRight
        )
        if (
            self._sized.changed(self.width(), self._columns(), self.ctx.pointer.dragging)
            and self._judged.marks
        ):
            self._show_fit(self._judged)
        if solved and self._chart.isVisible():
            settings = solved.settings
            degree = model_of(settings).degree
            highest = 15 if degree is None or degree <= 15 else limits.DEGREE
            names = "intercept", "ridge", "sigma", "struck", "x_range"
            shared = RegressionSettings(**{name: getattr(settings, name) for name in names})
            self._sweep.ask(errors_by_degree, solved.data, shared, highest, solved.target)
            at = 1 if degree is None else degree
            chosen = Boxes([[at - 0.5, -np.inf, at + 0.5, np.inf]], self.theme.accent, 0.1)
            self.degrees.draw("chosen", [chosen], UNDER)

    def _columns(self) -> tuple[int, ...]:
        """Beside two charts in a small window, the table keeps to its essentials."""
        if self._chart.isHidden() or self.ctx.pointer.maximised or self.width() >= self.theme.px(1250):
            return tuple(range(len(_TITLES)))
        return (0, 1, 3) if self.width() >= self.theme.px(840) else (0, 1)

    def _choose(self, degree: float, _: float) -> None:
        if self.errors:
            nearest = self.errors.degrees[abs(self.errors.degrees - degree).argmin()]
            self.ctx.edit("degree", fitting.with_degree, int(nearest), gesture=self)

    def _show_fit(self, judged: _Diagnostics) -> None:
        self._judged = judged
        columns = self._columns()
        brief = len(columns) < len(_TITLES)
        titles, *rows = (tuple(each[k] for k in columns) for each in (_TITLES, *judged.coefficients))
        self.table.setItemDelegateForColumn(0, self._names[judged.lettered])
        self.table.put(titles, len(rows), rows.__getitem__)
        if not self.ctx.pointer.dragging:
            most = self.width() * (2 if brief else 3) // 5
            self.table.make_room([titles, *rows], self.theme.px(150), most)
        # A line may break only between figures.
        figures = re.sub(r"(?<=[^, ]) ", "\u00a0", judged.summary)
        self.summary.setText(figures + ".  Maximise for the rest." * bool(brief and rows))
        self.pattern.setText(judged.pattern)
        self.pattern.setVisible(bool(judged.pattern))
        self.residuals.notice("")
        self.residuals.frame(judged.x, judged.y, judged.x_log)
        self.residuals.name_axes(judged.x_name, judged.y_name)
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
            self.degrees.name_axes(_DEGREE, "weighted RMSE" if errors.weighted else "RMSE")
            kind = f"{STRETCHES} stretches of x" if errors.serial else "leave-one-out"
            self._legend.put([("training", theme.accent), (f"validation ({kind})", theme.negative)])
            self._legend.setMinimumWidth(self._legend.needed(self._legend.entries))
        self.degrees.draw("errors", marks, POINTS)


def _range(training: Array, validation: Array) -> Span:
    """Without the errors near 0 of a curve through every point, or the vast ones between its points."""
    typical = float(training[0]) or 1.0
    values = np.r_[training, validation]
    return decades(values[(values > typical / 1e4) & (values < typical * 100)])
