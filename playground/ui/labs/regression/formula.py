"""The card in which a formula is typed, and its parameters are read, moved and locked."""

import math
import re
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from playground.core.errors import InputError
from playground.core.notation import GREEK
from playground.core.numbers import short
from playground.core.working import cancelled
from playground.data.formula.writing import symbol
from playground.data.frame import span_of
from playground.labs.regression import edits as fitting
from playground.labs.regression.answers import result
from playground.labs.regression.headline import Headline, headline
from playground.labs.regression.status import formula_doubt
from playground.regression.explain.manual import spans
from playground.regression.fit import Term
from playground.regression.forms import FORMS, Form
from playground.regression.models.formula import require_target, understood
from playground.regression.settings import RegressionSettings
from playground.scene.mapping import Axis
from playground.scene.marks import Line
from playground.scene.theme import Theme
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.regression.equation import Equation
from playground.ui.labs.regression.field import Field
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.plot.painting import Painter, pen, pixmap
from playground.ui.style import font
from playground.ui.widgets.basics import View, button, column, label, row, scrolling, tip, tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Entry, Slider, typed_number

_STEPS = 500
_UNMENDED = "First mend the formula. The results on show are those of what was typed before its mistake."


def _thumbnail(form: Form, theme: Theme, size: QSize) -> QIcon:
    y = form.thumbnail()
    axes = Axis((-0.06, 1.06), 0, size.width()), Axis(span_of(y, 0.12), size.height(), 0)
    curve = Line(np.linspace(0, 1, len(y)), y, theme.accent, 1.5)
    return QIcon(pixmap(size, 2, lambda painter: Painter(painter, theme, *axes).draw([curve])))


def _padlock(theme: Theme) -> QIcon:
    def paint(shut: bool, painter: QPainter) -> None:
        ink = theme.accent if shut else theme.faint
        painter.setPen(pen(ink, 1.8))
        painter.drawArc(QRectF(8 if shut else 14, 4, 8, 13), 0, 180 * 16)
        painter.setBrush(QColor(ink) if shut else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(QRectF(5.5, 11, 13, 9), 2, 2)

    icon = QIcon()
    for shut, state in ((False, QIcon.State.Off), (True, QIcon.State.On)):
        icon.addPixmap(pixmap(QSize(24, 24), 3, partial(paint, shut)), QIcon.Mode.Normal, state)
    return icon


class _Parameter(QWidget):
    """Locked, its slider moves it and the others are fitted. Free, it moves a curve made by hand."""

    def __init__(self, ctx: Context, results: Results) -> None:
        super().__init__()
        self._ctx, self._results = ctx, results
        self._name, self._value, self._low, self._step = "", 0.0, 0.0, 1.0
        self.title = Equation(ctx, "Parameter", 17)
        self.slider = Slider("", _STEPS + 1, self._slide, ctx.let_go)
        self.slider.sliderPressed.connect(lambda: ctx.point(dragging=True))
        self.entry = Entry(ctx, "", self._enter)
        self.entry.setProperty("role", "value")
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.entry.setFont(font(ctx.theme, 13, bold=True))
        self.lock = tool(ctx, "", "", "Hold it at this value, or set it free.", self._toggle, 16)
        self.lock.setIcon(_padlock(ctx.theme))
        self.lock.setCheckable(True)
        tip(self.entry, "Its value and standard error. Type a value to hold it there.")
        tip(self.slider, "Fit by hand. If it is locked, the other parameters are fitted as it moves.")
        row(self.title, (self.slider, 1), self.entry, self.lock, on=self, gap=4)

    def put(self, term: Term, value: float, text: str, locked: bool, span: tuple[float, float]) -> None:
        name = self._name = term.label
        self._value, ink = value, self._ctx.theme.ink
        self.title.put([headline(name, ink, symbol(name), [name])])
        for widget, words in ((self.slider, "{}"), (self.entry, "{} value"), (self.lock, "Lock {}")):
            widget.setAccessibleName(words.format(name))
        self.lock.setChecked(locked)
        self.entry.put(text)
        if not self.slider.isSliderDown():
            self._low, high = min(span[0], value), max(span[1], value)
            self._step = high / _STEPS - self._low / _STEPS
            self.slider.put(round(min(max((value - self._low) / self._step, 0), _STEPS)))

    def _slide(self, position: int) -> None:
        value = round(self._low + position * self._step, 1 - math.floor(math.log10(self._step)))
        self._move(value, self.lock.isChecked(), self)

    def _enter(self, text: str) -> None:
        if not text:
            self._ctx.edit("unlock", fitting.with_fixed, self._name, None)
        else:
            held = self.lock.isChecked() or not self._ctx.document.explore.trying
            self._move(typed_number(text.partition("±")[0]), held)

    def _move(self, value: float, held: bool, gesture: object = None) -> None:
        solved = self._results.solved
        if held:
            self._ctx.edit("lock", fitting.with_fixed, self._name, value, gesture=gesture)
        elif solved and solved.fit:
            self._ctx.edit("", fitting.with_hand_value, solved.fit, self._name, value)

    def _toggle(self) -> None:
        value = self._value if self.lock.isChecked() else None
        self._ctx.edit("unlock" if value is None else "lock", fitting.with_fixed, self._name, value)


class FormulaView(View):
    def __init__(self, ctx: Context, results: Results) -> None:
        super().__init__(ctx)
        self._results, self._shown, px = results, Memo(), self.theme.px
        # The settings before the typing began, and after its last key.
        self._typing: tuple[RegressionSettings, RegressionSettings] | None = None
        self.field = Field(ctx, "Model formula", self._typed, live=True)
        # The settings when the field was last entered.
        self._begun: RegressionSettings | None = None
        self.field.entry.returnPressed.connect(self._refuse)
        self.field.entry.editingFinished.connect(lambda: setattr(self, "_begun", None))
        ctx.mistakes.append(lambda: _UNMENDED * self.field.error.isVisible())
        self.field.entry.setFont(font(self.theme, 15, steady=False))
        tip(self.field.entry, "Any name that is no input is a parameter. No starting values are needed.")
        self.understood = Equation(ctx, "As understood", 19)
        self.understood.setFixedHeight(px(50))
        self.note = label("", "error", wrap=True)
        self.note.setStyleSheet(self.field.error.styleSheet())
        self.parameters: list[_Parameter] = []
        self._rows, self._forms = column(gap=1), QGridLayout()
        self._forms.setSpacing(3)
        content = QWidget()
        column(self.understood, self.note, self._rows, None, on=content, gap=3)
        column(self.field, (scrolling(content), 1), self._forms, on=self, gap=4, margins=(6, 2, 4, 3))

    def _typed(self, document: Document, text: str) -> Document:
        """A lock outlives the half-typed formulas that lack its parameter."""
        now = document.sheet.regression
        self._begun = self._begun or now
        before = self._typing[0] if self._typing and self._typing[1] == now else now
        document = fitting.with_formula(document.set("regression", before), text)
        self._typing = before, document.sheet.regression
        return document

    def _refuse(self) -> None:
        """Some beginning of a mistaken formula has been fitted on the way, which nobody meant."""
        begun, now = self._begun, self.ctx.document.sheet.regression
        if self.field.error.isVisible() and begun and self._typing and self._typing[1] == now:
            self.field.keep_over(begun.formula)
            self.ctx.set("regression", begun, "model formula", gesture=self.field)

    def _add_forms(self) -> None:
        size = QSize(self.theme.px(36), self.theme.px(22))
        for place, form in enumerate(FORMS):
            hint = f"{form.title}: {form.formula}"
            each = tool(self.ctx, "", f"{form.title} form", hint, partial(self._choose, form))
            each.setProperty("role", "thumb")
            each.setIcon(_thumbnail(form, self.theme, size))
            each.setIconSize(size)
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._forms.addWidget(each, *divmod(place, math.ceil(len(FORMS) / 2)))

    def _choose(self, form: Form) -> None:
        self._typing = None
        self.field.choose(form.written_for(self.ctx.document.data.x_names))
        self._begun = None

    def refresh(self) -> None:
        document, scene, mistaken = self.ctx.document, self._results.scene, self.field.error.isVisible()
        if not self._forms.count():
            self._add_forms()
        text, data = document.sheet.regression.formula, document.data
        self.field.put(text)
        if not self._shown.changed(text, data.x_names, scene, mistaken):
            return
        self.field.entry.setPlaceholderText(f"Type a formula, such as {FORMS[4].written_for(data.x_names)}")
        y_name = data.y_names[document.sheet.frame.target]
        try:
            require_target(text, data.x_names, y_name)
            typed, ink = understood(text, data.x_names), self.theme.faint if mistaken else self.theme.ink
            latex = typed.equation(y_name)
            names = [y_name, *data.x_names, *typed.parameters]
            self.understood.put([headline(f"{y_name} = {typed.text()}", ink, latex, names)])
        except InputError:
            self.understood.put([Headline("", self.theme.faint)])
        solved = scene.solved if scene and scene.solved.settings.model == "formula" else None
        fit = solved and solved.fit
        doubt = formula_doubt(fit) if fit else solved.refusal if solved else ""
        self.note.setText(doubt)
        self.note.setVisible(bool(doubt) and not mistaken)
        self._show_parameters()
        for each in self.parameters:
            each.setEnabled(not mistaken)

    def _show_parameters(self) -> None:
        scene, held = self._results.scene, dict(self.ctx.document.sheet.regression.fix)
        fit = scene.solved.fit if scene and scene.solved.settings.model == "formula" else None
        # With no fit, a lock that is the cause must still be in reach.
        rows = [(Term(name, value, None), value, short(value, 6)) for name, value in held.items()]
        ends = [(-2 * abs(value) or -1, 2 * abs(value) or 1) for value in held.values()]
        if scene and fit:
            rows, ends = [], spans(fit)
            for place, term in enumerate(fit.terms):
                if term.label in held or scene.hand:
                    value = held.get(term.label, scene.hand.coefficients[place] if scene.hand else 0)
                    digits = min(max(6, 4 + cancelled(value, ends[place][1] - ends[place][0])), 15)
                    rows.append((term, value, short(value, digits)))
                elif revealed(self.ctx):
                    rows.append((term, term.value, result(fit, term)))
                else:
                    rows.append((term, sorted([0, *ends[place]])[1], "hidden"))
        while len(self.parameters) < len(rows):
            self.parameters.append(_Parameter(self.ctx, self._results))
            self._rows.addWidget(self.parameters[-1])
        px, measure = self.theme.px, self.fontMetrics().horizontalAdvance
        # A Greek name is set as one letter.
        labels = [re.sub(f"^({'|'.join(GREEK)})(?![a-z])", "w", term.label) for term, _, _ in rows]
        names = min(max(map(measure, labels), default=0) + px(12), px(80))
        values = max([px(120), *(round(1.12 * measure(text)) + px(8) for _, _, text in rows)])
        for place, each in enumerate(self.parameters):
            each.setVisible(place < len(rows))
        for each, (term, value, text), span in zip(self.parameters, rows, ends, strict=False):
            each.put(term, value, text, term.label in held, span)
            if not self.ctx.pointer.dragging:
                each.title.setFixedWidth(names)
                each.entry.setFixedWidth(values)


class FormulaCard(Card):
    def __init__(self, ctx: Context, results: Results) -> None:
        self.view = FormulaView(ctx, results)
        hint = "Put away the curve made by hand."
        back = button(
            ctx, "Back to the fit", hint, partial(ctx.edit, "", fitting.with_trying, False), role="quiet"
        )
        super().__init__(ctx, "Formula", self.view, None, back)
        ctx.bind(lambda: back.setVisible(ctx.document.explore.trying))
