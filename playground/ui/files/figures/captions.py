"""The words round a panel: its title, its equation, and what each of its marks means."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeGuard

import numpy as np

from playground.core.notation import isolated
from playground.core.numbers import counted, listed, short, superscript
from playground.data.formula.names import without_unit, without_units
from playground.labs.network.report import held_out_name
from playground.labs.network.sweep_fits import coloured_by, value_inks
from playground.labs.regression.answers import reading_ink
from playground.labs.regression.headline import Headline
from playground.labs.regression.stated import lettered, stated
from playground.network.explain import order
from playground.regression.fit import Fit
from playground.scene.marks import Boxes, Dots, Label, Line, Mark
from playground.scene.pictures import among_runs, are_numbered, pin_colour, point_theme
from playground.scene.theme import CLASS_SHAPES, Theme
from playground.session.phrases import THEN, joined, phrases, pin_names
from playground.session.variation import SETTINGS, value_name
from playground.ui.canvas.card import Canvas
from playground.ui.files.pictures import shown_name
from playground.ui.files.studio import visible
from playground.ui.labs.network.loss import LossCard, with_losses
from playground.ui.labs.network.steps.working_cards import StepCard
from playground.ui.labs.network.sweep.losses import LossesCard
from playground.ui.labs.network.sweep.picker import shows_test
from playground.ui.labs.network.sweep.wall import Wall
from playground.ui.labs.regression.descent import Descent
from playground.ui.labs.regression.plane import PlaneCard
from playground.ui.labs.regression.results import revealed
from playground.ui.labs.regression.straightened import StraightenedCard
from playground.ui.plot.plot import Plot
from playground.ui.widgets.basics import Readout
from playground.ui.widgets.cards import Card
from playground.ui.widgets.landscape import LandscapeView, racer_key
from playground.ui.widgets.legend import Legend, LegendEntry

# Those whose own name says too little away from the window.
_RESTRAINTS = ("l1", "l2", "dropout", "decay", "off")
_TITLES = {
    "Loss": "Loss in training",
    "Losses": "Loss in training",
    "Landscape": "The loss landscape",
    "Optimisers": "Optimisers in a race",
    "Score": "Where the network is wrong",
    "Gradients": "Size of the gradient in each layer",
    "Hidden": "The points as a hidden layer sees them",
    "Map of F": "Gradient descent on the sum of squares",
    "Plane": "The least-squares plane",
    "Errors": "Standard errors and residuals",
}


class Captions(NamedTuple):
    title: str
    # Small print under the title.
    about: str
    legend: list[LegendEntry]
    equation: Headline | None = None
    # The equation's parameters with their errors, and then its scores.
    numbers: tuple[str, ...] = ()


def captions(card: Card, fit: Fit | None) -> Captions:
    found = Captions(_title(card), about(card, fit), legend(card))
    if fit and isinstance(card, Canvas | PlaneCard) and revealed(card.ctx):
        return found._replace(equation=lettered(fit, card.ctx.theme.ink), numbers=_numbers(fit))
    return found


def about(card: Card, fit: Fit | None) -> str:
    shown = (each for each in visible(card, Readout) if not card.picture.isAncestorOf(each))
    # The wall's note begins with the count of its runs, and the plane's is for the mouse.
    notes = [
        re.sub(r"^\d+(, |$)|^drag .*", "", each.value.strip())
        for each in shown
        if each.property("role") == "note"
    ]
    return " · ".join(filter(None, [*_model(card, fit), *notes]))


def _title(card: Card) -> str:
    document = card.ctx.document
    data, sheet = document.data, document.sheet
    if isinstance(card, Canvas):
        across, up = map(isolated, without_units(sheet.frame.names(data)))
        if not sheet.frame.is_map(data):
            return f"{up} against {across}"
        target = without_unit(data.y_names[0 if data.classes else sheet.frame.target])
        shown = "Classes" if data.classes and not data.is_table else isolated(target)
        return f"{shown} by {across} and {up}"
    if document.lab == "approximation" and card.name == "Canvas":
        return "A function and its approximation"
    if isinstance(card, StepCard) and card.scene:
        traced = card.scene.traced
        return f"{order.title(card.scene.step, traced.network)}, for point {traced.row + 1:,}"
    name = shown_name(card)
    if name == "Compare":
        return f"Results side by side, for {listed([*map(isolated, data.y_names)])}"
    if sheet.sweep and document.lab == "network":
        titles = (SETTINGS[each].title for each in sheet.sweep.settings)
        varied = " and ".join(title.lower() if title[1].islower() else title for title in titles)
        if shows_test(card.ctx) and (
            name == "Losses" or (name == "Heat map" and len(sheet.sweep.varied) == 2)
        ):
            return f"Loss on {held_out_name(document)} points, by {varied}"
        return f"{'Loss' if name == 'Heat map' else _TITLES.get(name, name)}, by {varied}"
    return _TITLES.get(name, name)


def _model(card: Card, fit: Fit | None) -> list[str]:
    document, session = card.ctx.document, card.ctx.session
    if shown_name(card) == "Compare" and not session.runs:
        # Its rows name their own models.
        return []
    if document.lab == "regression":
        rates = [f"rate {short(each.valley.rate)}" for each in visible(card.picture, Descent) if each.valley]
        kind = "training point" if document.data.test_count else "point"
        return [fit.title, counted(fit.rows_used, kind), *rates] if fit else []
    if document.lab == "approximation":
        made = document.approximation
        target = {"formula": f"f(x) = {isolated(made.formula)}", "drawn": "A drawing", "points": "The points"}
        return [target[made.target], f"{made.method}, {counted(made.pieces, 'piece')}"]
    if document.lab != "network" or not session.run.progress:
        return []
    if session.runs:
        runs, repeats = counted(len(session.runs.each), "run"), session.runs.plan.repeats
        return [runs + f", {repeats} of each kind" * (repeats > 1), f"epoch {session.runs.epoch:,}"]
    said = phrases(document.sheet.network, session.run.progress)
    network = ", ".join(filter(None, [said["shape"], said["activation"]]))
    settings = document.sheet.network
    always = {"optimizer", "rate", *(key for key in _RESTRAINTS if getattr(settings, key))}
    training = joined(text for key, text in said.items() if key in always or THEN in text)
    epoch = f"epoch {session.run.progress.checkpoint.epoch:,}"
    return [network[:1].upper() + network[1:], training, epoch]


def _numbers(fit: Fit) -> tuple[str, ...]:
    def powers(text: str) -> str:
        return re.sub(r"e(−?)(\d+)", lambda e: f" × 10{'⁻' * bool(e[1])}{superscript(int(e[2]))}", text)

    return tuple(f"{name}{sign} {powers(value)}" for name, sign, value in stated(fit))


def legend(card: Card) -> list[LegendEntry]:
    """What the card's own legends say, with the rest that a reader of the window knows from its controls."""
    own = [entry for each in visible(card, Legend) for entry in each.entries]
    if isinstance(card, Canvas):
        own = _on_canvas(card, own)
    elif isinstance(card.picture, Wall) and not card.ctx.document.data.raster:
        own = _points(card)
    elif isinstance(card, PlaneCard) and revealed(card.ctx):
        inks = {"above": card.ctx.theme.positive, "below": card.ctx.theme.negative}
        own = [LegendEntry(f"{side} the plane", ink, "solid") for side, ink in inks.items()]
    elif isinstance(card, StraightenedCard) and card.plot.isVisible():
        theme, line = card.ctx.theme, card.plot.marks("line")
        own = _points(card) + [LegendEntry("fit", theme.accent)] * bool(line)
        own += [LegendEntry("extrapolated", theme.accent, "dashes")] * _is_dashed(line)
        own += [_left_out(theme)] * bool(card.plot.marks("left out")) + _veiled(card.plot)
    elif card.name == "Landscape":
        own = _on_landscape(*visible(card, LandscapeView))
    elif not own and shown_name(card) in ("Score", "Hidden") and visible(card, Plot):
        own = _points(card)
    elif isinstance(card, LossCard):
        own = _of_losses(card)
    elif isinstance(card, LossesCard):
        own = _runs(card) + own
        if any(isinstance(mark, Dots) for mark in card.plot.marks("curves")):
            own.append(LegendEntry("a run diverged", card.ctx.theme.danger, "solid", "cross"))
    return list({entry.text: entry for entry in own}.values())


def _left_out(theme: Theme) -> LegendEntry:
    return LegendEntry("left out of the fit", theme.danger, "solid", "cross")


def _veiled(plot: Plot) -> list[LegendEntry]:
    return [LegendEntry("outside the fitted range", plot.theme.faint, "solid")] * bool(plot.marks("range"))


def _is_in_view(mark: Mark, plot: Plot) -> TypeGuard[Dots]:
    return isinstance(mark, Dots) and plot.area.contains(plot.pixel(*np.r_[mark.x, mark.y]))


def _is_dashed(marks: Iterable[Mark]) -> bool:
    return any(isinstance(mark, Line) and mark.dashed for mark in marks)


def _on_landscape(view: LandscapeView) -> list[LegendEntry]:
    said = phrases(view.ctx.document.sheet.network, view.ctx.session.run.progress)
    training = joined([said["optimizer"], said["rate"]])
    drawn = any(isinstance(mark, Line) for mark in view.marks)
    return [LegendEntry(f"the run: {training}", view.theme.accent)] * drawn + racer_key(
        view.trails, view.theme
    )


def _runs(card: Card) -> list[LegendEntry]:
    if not (runs := card.ctx.session.runs):
        return []
    setting, inks = runs.plan.settings[coloured_by(runs.plan) or 0], value_inks(runs.plan, card.ctx.theme)
    return [LegendEntry(value_name(runs, setting, value), ink) for value, ink in inks.items()]


def _names(card: Card) -> tuple[dict[int, str], str]:
    """The pins by their numbers, and then the open model, each by what tells it from the others."""
    sheet, progress = card.ctx.document.sheet, card.ctx.session.run.progress
    own = (sheet.regression, None) if card.ctx.document.lab == "regression" else (sheet.network, progress)
    pins = sheet.shown_pins
    *names, name = pin_names([*(pin.result for pin in pins), own], sheet.regression, most=70)
    return {pin.number: pin.named(each, sheet.data).name for pin, each in zip(pins, names, strict=True)}, name


def _pins(card: Card, plot: Plot, look: str) -> list[LegendEntry]:
    """Their labels come off the plot, unless no colour tells them apart."""
    document = card.ctx.document
    pins = document.sheet.shown_pins if "pins" in document.view.overlays and not among_runs(document) else ()
    pins = with_losses(pins) if isinstance(card, LossCard) else pins
    plot.keyed |= {pin.label for pin in pins}
    names, own = _names(card)
    numbered = are_numbered(pins) or len({names[pin.number] for pin in pins} | {own}) <= len(pins)
    texts = (f"pin {pin.number}: " * numbered + names[pin.number] for pin in pins)
    return [
        LegendEntry(text, pin_colour(pin, document, plot.theme), look)
        for pin, text in zip(pins, texts, strict=True)
    ]


def _of_losses(card: LossCard) -> list[LegendEntry]:
    document, theme = card.ctx.document, card.ctx.theme
    pins = [each._replace(text=f"{each.text}: train") for each in _pins(card, card.plot, "line")]
    name = f"{_names(card)[1]}: " * bool(pins)
    entries = [LegendEntry(name + text, ink) for text, ink in card.key]
    if any(isinstance(mark, Dots) for mark in card.plot.marks("events")):
        entries.append(
            LegendEntry(f"lowest {held_out_name(document)} loss{card.since}", theme.muted, "hollow")
        )
    return entries + pins


def _points(card: Card) -> list[LegendEntry]:
    """As `point_marks` draws them."""
    document, theme = card.ctx.document, card.ctx.theme
    theme = point_theme(document, theme) if isinstance(card, Canvas) else theme
    data, frame = document.data, document.sheet.frame
    held = [LegendEntry(f"{held_out_name(document)} points", theme.point, "hollow")] * bool(data.test_count)
    if (groups := frame.groups(data)) or data.classes:
        looks = zip(groups.levels if groups else data.classes, theme.classes, CLASS_SHAPES, strict=False)
        return [LegendEntry(name, ink, "solid", shape) for name, ink, shape in looks] + held
    if frame.is_map(data):
        low, high = (short(value, 3) for value in frame.colours)
        scale = LegendEntry(f"{data.y_names[frame.target]} from {low} to {high}", theme.ink, "scale")
        return [scale, *(each._replace(shape="diamond") for each in held)]
    return (
        [LegendEntry("training points" if held else "data", theme.point, "solid"), *held] if len(data) else []
    )


def _on_canvas(card: Canvas, own: list[LegendEntry]) -> list[LegendEntry]:
    document, theme, board = card.ctx.document, card.ctx.theme, card.board
    data, frame, entries = document.data, document.sheet.frame, _points(card)
    own = [each for each in own if each.look not in ("solid", "hollow") or each.text == "not given"]
    pins = _pins(card, board, "dashes")
    name = _names(card)[1] if pins else "fit" if document.lab == "regression" else "network"
    direct = document.sheet.regression.direct
    names = ["transformed fit", "direct fit"] if board.marks("direct") else [name, name]
    fitted = (
        LegendEntry(f"border, {name}" if pins else "border between classes", theme.muted)
        if data.classes
        else LegendEntry(names[direct], theme.accent)
    )
    if frame.lines(data) and all(getattr(mark, "colour", "") != theme.accent for mark in board.marks("fit")):
        fitted = LegendEntry(f"{name}, for each group", theme.muted)
    for layer, entry in (
        ("fit", fitted),
        ("direct", LegendEntry(names[not direct], theme.success)),
        ("ceiling", LegendEntry("ceiling Y", theme.muted, "dashes")),
        ("bars", LegendEntry("uncertainty", theme.point, "bar")),
        ("hand", LegendEntry("made by hand", theme.negative)),
        ("left out", _left_out(theme)),
        ("mistakes", LegendEntry("misclassified", theme.danger, "ring")),
        ("samples", LegendEntry("fits to fresh samples; dashed, their mean", theme.positive)),
    ):
        drawn = (mark for mark in board.marks(layer) if not isinstance(mark, Label))
        if any(not isinstance(mark, Dots) or np.size(mark.x) for mark in drawn):
            entries.append(entry)
    if _is_dashed(board.marks("fit", "extrapolation")):
        entries.append(LegendEntry("extrapolated", fitted.colour, "dashes"))
    squares = {mark.colour for mark in board.marks("residuals") if isinstance(mark, Boxes)}
    entries += [LegendEntry("squared residual", ink, "band") for ink in sorted(squares)]
    asked = {mark.colour for mark in board.marks("answers") if _is_in_view(mark, board)}
    for text, beyond in (("reading", False), ("extrapolated reading", True)):
        ink = reading_ink(beyond, theme)
        entries += [LegendEntry(f"{text}, 95% interval", ink, "solid", "diamond")] * (ink in asked)
    board.keyed |= {
        mark.text for mark in board.marks("direct", "samples", "ceiling") if isinstance(mark, Label)
    }
    for overlay, text, look in (
        ("band", "95% confidence", "band"),
        ("prediction", "95% of new points", "wash"),
    ):
        if board.marks("band") and card.shows(overlay):
            entries.append(LegendEntry(text, fitted.colour, look))
    entries += _veiled(board)
    if card.shows("truth"):
        board.keyed |= {"true function"}
        pins.append(LegendEntry("true function", theme.muted, "dashes"))
    if board.marks("runs"):
        entries += _runs(card)
    if board.marks("discord"):
        entries.append(LegendEntry("where the runs disagree", theme.muted, "wash"))
    return entries + pins + [each for each in own if each not in entries]
