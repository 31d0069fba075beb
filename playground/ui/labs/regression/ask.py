"""Questions to the fit: y for an x, x for a y, and quantities made from its parameters."""

import html
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from playground.core.errors import InputError
from playground.core.notation import isolated
from playground.core.numbers import listed
from playground.core.working import shortened
from playground.data.asking import asked_inputs, for_each_group, typed_point
from playground.data.dataset import Dataset
from playground.data.formula.writing import letter_and_index
from playground.data.origins import ZERO, date_origins
from playground.labs.regression import edits as fitting
from playground.labs.regression.answers import Answer, answers
from playground.regression.fit import Fit
from playground.session.document import Document
from playground.ui.context import Context
from playground.ui.labs.regression.field import Field
from playground.ui.labs.regression.results import Results, revealed
from playground.ui.style import font
from playground.ui.widgets.basics import Readout, View, column, label, row, scrolling, tool
from playground.ui.widgets.inputs import typed_number


class _Reply(QWidget):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self._ctx, self._question = ctx, ("", 0)
        self.text, self.detail = label(wrap=True), label("", "note", wrap=True)
        self.text.setFont(font(ctx.theme, 15, bold=True))
        for each in (self.text, self.detail):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remove = tool(ctx, "close", "", "Remove this question.", self._remove, 13)
        column(row((self.text, 1), self.remove), self.detail, on=self, gap=0, margins=(2, 0, 0, 0))

    def put(self, answer: Answer) -> None:
        self._question, theme = (answer.question, answer.place), self._ctx.theme
        name, equals, value = answer.text.partition(" = ")
        letter, index = letter_and_index(name)
        self.text.setTextFormat(Qt.TextFormat.RichText if index else Qt.TextFormat.PlainText)
        rest = equals + value
        self.text.setText(f"{letter}<sub>{index}</sub>{html.escape(rest)}" if index else letter + rest)
        if (style := f"color: {theme.negative if answer.doubtful else theme.ink}") != self.text.styleSheet():
            self.text.setStyleSheet(style)
        self.detail.setText(answer.detail)
        self.remove.setAccessibleName(f"Remove {answer.text}")

    def _remove(self) -> None:
        self._ctx.edit("remove question", fitting.without_question, *self._question)


class _Questions(QWidget):
    def __init__(self, ctx: Context, name: str, change: Callable[[Document, str], Document]) -> None:
        super().__init__()
        self._ctx, self.replies = ctx, list[_Reply]()
        self.title, self.field = Readout("title"), Field(ctx, name, change, adds=True)
        self.hint, content = label("", "note", wrap=True), QWidget()
        self._list = column(gap=6)
        column(self._list, self.hint, None, on=content)
        column(self.title, self.field, (scrolling(content), 1), on=self, gap=4)

    def describe(self, title: str, example: str, hint: str) -> None:
        self.title.put(title)
        self.field.entry.setPlaceholderText(example)
        self.hint.setText(hint)

    def put(self, found: list[Answer]) -> None:
        """The latest comes first, beside the field."""
        while len(self.replies) < len(found):
            self.replies.append(_Reply(self._ctx))
            self._list.addWidget(self.replies[-1])
        for place, reply in enumerate(self.replies):
            reply.setVisible(place < len(found))
        for reply, answer in zip(self.replies, sorted(found, key=lambda each: -each.place), strict=False):
            reply.put(answer)
        self.hint.setVisible(not found)


def _value(data: Dataset, name: str, text: str) -> float:
    """As the table of points would take it in this column."""
    # The table reader is slow to load.
    from playground.files.cells import measured
    from playground.files.tables.numbers import is_number

    return measured(data, name, text) if is_number(text) else typed_number(text)


def _with_point(document: Document, text: str) -> Document:
    data = document.data
    # A level or a date may have spaces in it.
    words = data.categories or date_origins(data)
    between = ";" if ";" in text else "," if words and "," in text else r"[,\s]+"
    parts = re.split(between, text) if len(asked_inputs(data)) > 1 else [text]
    for cells in reversed(for_each_group(data, parts)):
        document = fitting.with_question(document, "at", typed_point(data, cells, partial(_value, data)))
    return document


class Ask(View):
    def __init__(self, ctx: Context, results: Results) -> None:
        super().__init__(ctx, minor=True)
        self._results = results
        self.columns = {
            "at": _Questions(ctx, "Predict at", self._with_x),
            "x_for": _Questions(ctx, "Find x for", self._with_y),
            "derive": _Questions(ctx, "Derived quantity", self._with_quantity),
        }
        row(*((each, 1) for each in self.columns.values()), on=self, gap=16, margins=(8, 6, 6, 0))
        self._query = ctx.query(self._take)

    def _with_x(self, document: Document, text: str) -> Document:
        """The canvas reaches out to a forecast."""
        document, frame = _with_point(document, text), document.sheet.frame
        if revealed(self.ctx) and frame.shows_whole_model(document.data) and not frame.is_map(document.data):
            with suppress(InputError):
                (found,) = self._fit().at([x := document.sheet.regression.at[-1]])
                return document.set("frame", frame.reaching(x[frame.across], found.y))
        return document

    def _with_y(self, document: Document, text: str) -> Document:
        data = document.data
        try:
            y = _value(data, data.y_names[document.sheet.frame.target], text)
        except InputError:
            if not any(map(str.isalpha, text)):
                raise
            self._fit().level(text)
            return fitting.with_question(document, "x_for", text)
        return fitting.with_question(document, "x_for", y)

    def _with_quantity(self, document: Document, text: str) -> Document:
        return fitting.with_derived(document, self._fit(), text)

    def _fit(self) -> Fit:
        solved = self._results.solved
        if not (solved and solved.fit):
            raise InputError("There is no fit yet, and so no parameters to make it from.")
        return solved.fit

    def refresh(self) -> None:
        solved, document = self._results.solved, self.ctx.document
        fit, data = solved and solved.fit, document.data
        inputs = ", ".join(map(isolated, asked_inputs(data)))
        x = shortened(inputs, 40)
        y = shortened(isolated(data.y_names[document.sheet.frame.target]))
        names = fit.handles if fit else []
        why = "" if fit and revealed(self.ctx) else "The fit is hidden." if fit else "There is no fit yet."
        at, x_for, derive = self.columns.values()
        hint = "Type a value and press Enter, or hover over the canvas."
        if x != inputs:
            hint = f"Type {shortened(inputs, 300)}, in that order, and press Enter."
        if any(origin != ZERO for origin in date_origins(data, data.x_names).values()):
            hint += " A date is typed as 2030-12-31."
        for each in data.categories[:3]:
            hint += f" {isolated(each.name)} is {shortened(' or '.join(map(isolated, each.levels)), 60)}."
        at.describe(f"Predict {y}", f"at {x} = …", why or hint)
        hint = "A measured value, as in a calibration, or a formula of the parameters."
        along = shortened(isolated(data.x_names[data.first_number]), 40)
        x_for.describe(f"Find {along}", f"for {y} = …", why or hint)
        x_for.setVisible(len(data.input_columns) - len(data.categories) == 1 and len(data.categories) <= 1)
        known = shortened(listed(names or ["the parameters"]), 60)
        hint = f"Any formula of {known}. Its error is propagated, with their correlations."
        example = f"twice = 2*{shortened(names[-1] if names else 'b')}"
        derive.describe("Work out a quantity", f"such as {example}", why or hint)
        if why:
            self._query.cancel()
            self._take([])
        else:
            self._query.ask(answers, fit)

    def _take(self, found: list[Answer]) -> None:
        for question, each in self.columns.items():
            each.put([answer for answer in found if answer.question == question])
