"""The side panel of the approximation lab."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from playground.core.numbers import short
from playground.labs.approximation import edits as approximating
from playground.labs.approximation.edits import COUNTS, EXAMPLES
from playground.labs.approximation.trainable import made_trainable
from playground.session.document import Document
from playground.ui.widgets.basics import button, label
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import Entry, Segments, typed_number

_TARGETS = (
    ("formula", "Formula", "A function that you type."),
    ("drawn", "Drawn", "A curve that you draw on the canvas."),
    ("points", "Points", "The training points, joined by straight lines."),
)
_METHODS = (
    ("staircase", "Staircase"),
    ("increments", "Increments"),
    ("ramps", "Ramps"),
)


def fill(form: Form, problem: Callable[[], str]) -> None:
    """`problem` tells why there is no network, if there is none."""
    _target(form.section("Target"))
    _construction(form.section("Construction"), problem)


def _target(form: Form) -> None:
    ctx = form.ctx
    kinds = Segments(ctx, _TARGETS, lambda kind: ctx.set("approximation.target", kind, "target"))
    form.add(
        Control("approximation.target", essential=True), kinds, lambda d: kinds.put(d.approximation.target)
    )
    formula = Entry(ctx, "Target formula", lambda text: ctx.edit("formula", approximating.with_formula, text))
    formula.keeps_focus = True
    form.line(
        Control(
            "approximation.formula",
            "",
            "Any formula in x, such as 2x, x^2, abs(x), floor(4x) or sin(pi x).",
            shown=lambda d: d.approximation.target == "formula",
            essential=True,
        ),
        label("f(x) ="),
        (formula, 1),
        refresh=lambda d: formula.put(d.approximation.formula),
    )

    def move_end(end: int, text: str) -> None:
        ctx.edit("range", approximating.with_end, end, typed_number(text))

    def show_ends(document: Document) -> None:
        for entry, x in zip(ends, document.approximation.span, strict=True):
            entry.put(short(x, 12))

    ends = [Entry(ctx, name, partial(move_end, end)) for end, name in enumerate(("From x", "To x"))]
    form.line(
        Control(
            "approximation.span",
            hint="The range of x that is cut into pieces.",
            shown=lambda d: d.approximation.target != "points",
        ),
        label("x from"),
        (ends[0], 1),
        label("to"),
        (ends[1], 1),
        refresh=show_ends,
    )
    _examples(form)


def _examples(form: Form) -> None:
    ctx, holder = form.ctx, QWidget()
    grid = QGridLayout(holder)
    grid.setContentsMargins(0, 2, 0, 0)
    grid.setSpacing(4)
    chips = {}
    for place, (name, example) in enumerate(EXAMPLES.items()):
        chips[example.formula] = chip = button(ctx, example.title, example.hint, None, role="chip")
        chip.setCheckable(True)
        chip.clicked.connect(lambda _=False, name=name: choose(name))
        grid.addWidget(chip, *divmod(place, 3))
        grid.setColumnStretch(place % 3, 1)

    def refresh(document: Document) -> None:
        settings = document.approximation
        for formula, chip in chips.items():
            chip.setChecked(settings.target == "formula" and settings.formula == formula)

    def choose(name: str) -> None:
        ctx.edit("example", approximating.with_example, name)
        refresh(ctx.document)

    form.add(Control("approximation.examples", essential=True), holder, refresh)


def _construction(form: Form, problem: Callable[[], str]) -> None:
    ctx = form.ctx

    def carry_over() -> None:
        if ctx.edit("make it trainable", made_trainable):
            # Or the focus would pass to whichever button comes first in the network lab.
            form.window().setFocus()

    form.choice(
        Control(
            "approximation.method",
            "Method",
            "A staircase switches on one unit for each piece. Increments add up to the same steps with a "
            "layer fewer. Ramps bend a straight line at each border.",
            essential=True,
        ),
        _METHODS,
    )
    form.slider(
        Control(
            "approximation.pieces",
            "Pieces",
            "How many pieces the range is cut into. Each needs one more unit in every hidden layer.",
            set=approximating.with_pieces,
            essential=True,
        ),
        COUNTS,
    )
    form.button(
        Control(
            "approximation.borders",
            "Space borders evenly",
            "Give every piece the same width again.",
            barred=lambda d: "They are even. Drag one on the canvas." if d.approximation.even else None,
        ),
        lambda: ctx.set("approximation.borders", (), "even borders"),
    )
    form.button(
        Control(
            "approximation.trainable",
            "Make it trainable",
            "Take this network to the network lab, with logistic units for steps. Samples of a formula or a "
            "drawing replace the points there. Undo brings everything back.",
            barred=lambda _: problem() and f"There is no network to train. {problem()}",
            essential=True,
        ),
        carry_over,
        role="primary",
    )
