"""The document's regression: its fit, and the edits that start from it."""

import dataclasses
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import numpy as np
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data.dataset import Dataset
from playground.network.training.run import Progress
from playground.regression.explain.manual import ManualFit
from playground.regression.fit import Fit
from playground.regression.models.formula import require_target, understood
from playground.regression.neuron import neuron_settings, neurons
from playground.regression.points import uncertainties
from playground.regression.settings import QUESTIONS, RegressionSettings, applied
from playground.regression.solve import solve
from playground.session import edits
from playground.session.document import Document

# Each gets a slider.
_MOST_TRIED_INPUTS = 36


def fit_of(document: Document) -> Fit:
    return solve(document.data, document.sheet.regression, document.sheet.frame.target)


@dataclass(frozen=True, eq=False)
class Solved:
    """A fit with what it was made from, or the reason why there is none."""

    data: Dataset
    settings: RegressionSettings
    target: int
    fit: Fit | None
    refusal: str = ""

    def is_of(self, document: Document) -> bool:
        sheet = document.sheet
        return (self.data, self.settings, self.target) == (sheet.data, sheet.regression, sheet.frame.target)


class FitCache:
    """Keeps its last answer, so that panning or a change of overlay does not solve again."""

    def __init__(self) -> None:
        self._last: Solved | None = None
        self._quick = False

    def solved(self, data: Dataset, settings: RegressionSettings, target: int, quick: bool) -> Solved:
        last, parameters = self._last, {}
        if last and last.data is data and last.target == target and (quick or not self._quick):
            if last.settings == settings:
                return last
            if (
                last.fit
                and replace(last.settings, **{k: getattr(settings, k) for k in QUESTIONS}) == settings
            ):
                # A new question needs no new fit.
                asked = dataclasses.replace(last.fit, settings=applied(settings))
                self._last = Solved(data, settings, target, asked)
                return self._last
        if last and last.fit and last.fit.function.names() and last.settings.formula == settings.formula:
            # Through a drag and at its end, a formula keeps to its last answer among equal ones.
            parameters = last.fit.values if quick or self._quick else {}
        self._quick = quick
        try:
            self._last = Solved(data, settings, target, solve(data, settings, target, quick, parameters))
        except InputError as error:
            self._last = Solved(data, settings, target, None, str(error))
        return self._last


def with_model(document: Document, model: str) -> Document:
    return edits.following(document, document.set("regression.model", model))


def parameters_of(document: Document) -> tuple[str, ...]:
    """Those of the typed formula, if that is the model."""
    if (settings := document.sheet.regression).model == "formula":
        with suppress(InputError):
            return understood(settings.formula, document.data.x_names).parameters
    return ()


def with_formula(document: Document, text: str) -> Document:
    """Refuses one that cannot be read. Locks and hints stay on the parameters that it still has."""
    require_target(text, document.data.x_names, document.data.y_names[document.sheet.frame.target])
    settings, names = document.sheet.regression, understood(text, document.data.x_names).parameters
    fix, start = (
        tuple(pair for pair in pairs if pair[0] in names) for pairs in (settings.fix, settings.start)
    )
    settings = replace(settings, model="formula", formula=text, fix=fix, start=start)
    return edits.following(document, document.set("regression", settings)).set("explore.hand", ())


def with_fixed(document: Document, name: str, value: float | None) -> Document:
    """A parameter locked at a value or, with None, set free."""
    others = tuple(pair for pair in document.sheet.regression.fix if pair[0] != name)
    return document.set("regression.fix", others if value is None else (*others, (name, float(value))))


def with_sigma(document: Document, text: str) -> Document:
    """Refuses an uncertainty that cannot be read."""
    uncertainties(document.data, text, document.sheet.frame.target)
    return document.set("regression.sigma", text.strip())


def with_struck(document: Document, ids: Iterable[int]) -> Document:
    """These points struck out or, if they were, put back."""
    struck = set(document.sheet.regression.struck) ^ set(map(int, ids))
    return document.set("regression.struck", tuple(sorted(struck)))


def with_bar(document: Document, row: int, size: float) -> Document:
    """One point's σ changed. Unless σ is a plain column already, it becomes one."""
    data, name = document.data, document.sheet.regression.sigma
    if name not in data.other_names or name in data.table.formulas:
        sigma = uncertainties(data, name, document.sheet.frame.target)
        name = next(each for k in count(1) if (each := "σ" if k == 1 else f"σ{k}") not in data.names)
        values = np.full(len(data), size) if sigma is None else np.where(np.isfinite(sigma), sigma, np.nan)
        document = document.set("data", data.with_values(name, values)).set("regression.sigma", name)
    return edits.with_cell(document, name, row, size)


def with_every_point(document: Document) -> Document:
    return document.set("regression.struck", ()).set("regression.x_range", None)


def with_question(document: Document, question: str, value: object) -> Document:
    others = (each for each in getattr(document.sheet.regression, question) if each != value)
    return document.set(f"regression.{question}", (*others, value))


def without_question(document: Document, question: str, place: int) -> Document:
    asked = getattr(document.sheet.regression, question)
    return document.set(f"regression.{question}", asked[:place] + asked[place + 1 :])


def with_derived(document: Document, fit: Fit, line: str) -> Document:
    """Refuses one that cannot be worked out. It takes the place of any that has its name."""
    lines = {each.partition("=")[0].strip(): each for each in (*document.sheet.regression.derive, line)}
    sound: list[str] = []
    for each in list(lines.values())[: list(lines.values()).index(line)]:
        # An earlier one may be of another model's parameters.
        with suppress(InputError):
            fit.derive(*sound, each)
            sound.append(each)
    fit.derive(*sound, line)
    return document.set("regression.derive", tuple(lines.values()))


def with_hand_value(document: Document, fit: Fit, name: str, value: float) -> Document:
    """One parameter of the curve made by hand. If there is none yet, it starts from the fit."""
    explore = document.explore
    values = ManualFit.of(fit, explore.hand).coefficients if explore.trying else fit.coefficients
    hand = dict(zip(fit.parameters, values, strict=True)) | {name: value}
    return document.set("explore.trying", True).set("explore.hand", tuple(hand.values()))


def with_degree(document: Document, degree: int) -> Document:
    return with_model(document, "polynomial").set("regression.degree", degree)


def why_no_trying(document: Document) -> str | None:
    inputs = document.data.inputs
    if inputs <= _MOST_TRIED_INPUTS or document.sheet.regression.model == "formula":
        return None
    return f"{inputs:,} inputs are too many to fit by hand. Tick {_MOST_TRIED_INPUTS} or fewer."


def is_trying(document: Document) -> bool:
    return document.explore.trying and not why_no_trying(document)


def with_trying(document: Document, trying: bool) -> Document:
    """A try starts from a level line, and with its errors on show."""
    if trying and document.kind != "curve":
        document = edits.with_overlay(document, "sticks", True)
    elif trying and "sticks" not in document.view.overlays:
        document = edits.with_overlay(document, "squares", True)
    return replace(document, explore=replace(document.explore, trying=trying, hand=()))


def with_fit_pinned(document: Document, fit: Fit) -> Document:
    return edits.with_overlay(edits.fit_pinned(document, fit), "pins", True)


def with_neuron(document: Document, fit: Fit) -> Document:
    """In the network lab, as one unit for each target that equals its fit, with this fit pinned over it."""
    data = document.data
    fits = [fit if k == fit.target else solve(data, fit.settings, k) for k in range(data.outputs)]
    network, curve = neurons(fits), fit.to_network().predict(fit.probes)
    if not any(
        pin.settings == fit.settings and (pin.progress.checkpoint.network.predict(fit.probes) == curve).all()
        for pin in document.sheet.shown_pins
    ):
        document = with_fit_pinned(document, fit)
    document = document.restarted(Progress.of(network), network=neuron_settings(fits, data))
    return replace(edits.with_overlay(document, "pins", True), lab="network")
