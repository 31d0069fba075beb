"""The regression lab's side panel."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from playground.core import limits
from playground.core.numbers import rounded
from playground.labs.regression import edits as fitting
from playground.regression.explain.manual import ManualFit
from playground.regression.models import MODELS, models_for
from playground.regression.settings import applied, fits_ceiling
from playground.scene.mapping import round_up
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.regression.field import Field
from playground.ui.labs.regression.number_slider import NumberSlider
from playground.ui.labs.regression.results import Results
from playground.ui.widgets.basics import View, button, column, label, plain, tip, tool
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import Choice, Options, typed_number

_RIDGES = [0.0] + [float(f"{step}e{power}") for power in range(-6, 4) for step in (1, 3)] + [1e4]

TOOLS = {
    "strike": ("Strike out", "Click a point to leave it out of the fit or put it back, or drag a box."),
    "range": ("Fit a range", "Drag across the canvas to fit only that stretch."),
}


def has(option: str) -> Callable[[Document], bool]:
    return lambda document: option in MODELS[document.sheet.regression.model].options()


def _models(document: Document) -> Options:
    return [(name, MODELS[name].title) for name in models_for(document.data.inputs)]


def _always_direct(document: Document) -> str | None:
    reason = "Only a direct fit can find Y. Give Y, or drag its line, to fit the straightened points."
    return reason if fits_ceiling(document.sheet.regression) else None


def _no_neuron(document: Document) -> str | None:
    return (
        "One neuron cannot compute a typed formula. Choose another model."
        if has("formula")(document)
        else None
    )


def fill(form: Form, results: Results, pin: Callable[[], object], to_neuron: Callable[[], object]) -> Choice:
    """Returns the choice of model."""
    models = _model(form.section("Model"))
    _points(form.section("Points"))
    trial = form.section("Least squares")
    trial.switch(
        Control(
            "explore.trying",
            "Try it yourself",
            "Drag a curve of your own, or move its coefficients, and see how near the least F you can get.",
            fitting.is_trying,
            set=fitting.with_trying,
            barred=fitting.why_no_trying,
            essential=True,
        )
    )
    # A formula has its sliders in its own card.
    sliders = Control(
        "explore.hand", shown=lambda d: fitting.is_trying(d) and not has("formula")(d), essential=True
    )
    trial.add(sliders, Sliders(form.ctx, results))
    onward = form.section("Go further")
    hint = "Keep this fit as a dashed ghost, to compare with the next."
    onward.button(Control("pin", "Pin this fit", hint), pin, "pin")
    hint = "A regression is a network of one unit. Open that unit in the network lab, and train it."
    onward.button(Control("neuron", "Turn into a neuron", hint, barred=_no_neuron, essential=True), to_neuron)
    return models


def _model(form: Form) -> Choice:
    hint = "The family of curves from which least squares picks one. With Formula, you type your own."
    models = form.choice(
        Control("regression.model", "Model", hint, set=fitting.with_model, essential=True), _models
    )
    hint = "The highest power of x. More follows the points more closely, and in the end their noise too."
    form.slider(
        Control("regression.degree", "Degree", hint, shown=has("degree"), essential=True),
        range(limits.DEGREE + 1),
    )
    hint = "The level that the curve approaches. Drag its dashed line, or leave this empty to have it fitted."
    form.number(
        Control("regression.ceiling", "Ceiling Y", hint, shown=has("ceiling"), essential=True), blank="fitted"
    )
    hint = "Minimise the error in y itself. Off, it is the error of the straightened values that is least."
    form.switch(
        Control(
            "regression.direct",
            "Direct fit",
            hint,
            lambda document: applied(document.sheet.regression).direct,
            shown=has("direct"),
            barred=_always_direct,
            essential=True,
        )
    )
    hint = "Adds λ times the squares of the standardised coefficients to F, which calms a wild curve."
    form.slider(Control("regression.ridge", "Ridge λ", hint, shown=has("ridge")), _RIDGES)
    hint = "Without a constant term, the fit has to pass through the origin."
    form.switch(Control("regression.intercept", "Intercept", hint, shown=has("intercept")))
    return models


def _points(form: Form) -> None:
    ctx, title = form.ctx, label("Uncertainty")
    title.setMinimumWidth(max(ctx.theme.px(76), title.sizeHint().width()))
    opener = tool(ctx, "down", "Common uncertainties", "", None, 13)
    sigma, menu = Field(ctx, "Uncertainty", fitting.with_sigma, opener, title=title), QMenu(opener)
    sigma.entry.setPlaceholderText("none")
    opener.setMenu(menu)
    opener.setPopupMode(opener.ToolButtonPopupMode.InstantPopup)

    def offer() -> None:
        menu.clear()
        for text, words in _uncertainties(ctx.document):
            menu.addAction(plain(words)).triggered.connect(lambda _=False, text=text: sigma.choose(text))

    menu.aboutToShow.connect(offer)
    hint = (
        "The σ of y: a column, a constant, 5% or a formula such as sqrt(y). Surer points then count for more."
    )
    control = Control("regression.sigma", hint=hint, essential=True)
    form.add(control, sigma, lambda document: sigma.put(document.sheet.regression.sigma))

    def take_up(name: str) -> None:
        ctx.point(tool="point" if ctx.pointer.tool == name else name)
        ctx.say("")

    tools = {name: button(ctx, text, hint, partial(take_up, name)) for name, (text, hint) in TOOLS.items()}

    def show_tools(document: Document) -> None:
        for name, each in tools.items():
            each.setCheckable(True)
            each.setChecked(ctx.pointer.tool == name)
        first = document.sheet.frame.can_show_range(document.data)
        tools["range"].setEnabled(first)
        tip(tools["range"], TOOLS["range"][1] if first else "Put the first input across, under Axes.")

    form.line(Control("regression.struck"), *tools.values(), refresh=show_tools)
    control = Control(
        "regression.struck",
        "Use every point",
        "Put back the points that are struck out or beyond the range.",
        shown=lambda d: d.sheet.regression.struck or d.sheet.regression.x_range,
    )
    form.button(control, partial(ctx.edit, "use every point", fitting.with_every_point), "reset")


def _uncertainties(document: Document) -> list[tuple[str, str]]:
    """Each with the words that offer it."""
    data = document.data
    y = data.thinned(1000).y[:, document.sheet.frame.target]
    constant = f"{rounded(float(np.ptp(y / 20)) if len(y) else 0, 1) or 1:g}"
    columns = [name for name in data.other_names if not data.levels(name)][:20]
    return [
        ("", "None"),
        *((name, f"Column {name}") for name in columns),
        (constant, f"A constant, such as {constant}"),
        ("5%", "A percentage, such as 5%"),
        ("sqrt(y)" if (y > 0).all() else "sqrt(max(y, 1))", "√y, for counts"),
    ]


class Sliders(View):
    """One for each coefficient of the curve made by hand."""

    def __init__(self, ctx: Context, results: Results) -> None:
        super().__init__(ctx)
        self._results, self._shown = results, Memo()
        self._hand: ManualFit | None = None
        self._sliders: list[NumberSlider] = []
        self._column = column(on=self, gap=0)

    def refresh(self) -> None:
        scene = self._results.scene
        hand = self._hand = scene.hand if scene else None
        if not self._shown.changed(hand):
            return
        rows = list(zip(hand.fit.labels, hand.reaches(), hand.coefficients, strict=True)) if hand else []
        for index in range(len(self._sliders), len(rows)):
            move = partial(self._move, index)
            hint = "A coefficient of your own curve."
            self._sliders.append(NumberSlider(self.ctx, hint, move, partial(self._enter, index)))
            self._column.addWidget(self._sliders[-1])
        for index, slider in enumerate(self._sliders):
            slider.setVisible(index < len(rows))
        for slider, (name, reach, value) in zip(self._sliders, rows, strict=False):
            step = round_up(reach) / 100
            slider.title.setFixedWidth(self.theme.px(24 if max(len(row[0]) for row in rows) < 4 else 62))
            slider.put(name, [rounded(k * step, 4) for k in range(-100, 101)], value)

    def _enter(self, index: int, text: str) -> None:
        self._move(index, typed_number(text))

    def _move(self, index: int, value: float) -> None:
        if self._hand:
            values = ManualFit.of(self._hand.fit, self.ctx.document.explore.hand).coefficients
            self.ctx.set("explore.hand", (*values[:index], value, *values[index + 1 :]))
