"""Edits that touch more than one value. Each takes a document and returns a new one."""

from collections.abc import Collection, Sequence
from dataclasses import replace as replace_data
from itertools import count
from string import ascii_uppercase
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from playground.core import limits
from playground.core.errors import InputError
from playground.core.validation import validated
from playground.data import presets
from playground.data.choosing import latest_first, tests_last
from playground.data.columns import WholeTable
from playground.data.dataset import Dataset, Recipe
from playground.data.features import Feature
from playground.data.formula import parse
from playground.data.frame import Frame
from playground.data.images import sets
from playground.data.kinds import KINDS
from playground.network.model import Network
from playground.network.settings import Layer, NetworkSettings
from playground.network.training import defaults
from playground.network.training.run import Progress
from playground.regression.fit import Fit
from playground.regression.models import models_for
from playground.regression.points import uncertainties
from playground.regression.settings import RegressionSettings, applied
from playground.regression.solve import Rebuilt
from playground.session.document import Document, Exploration, Pin, Sheet
from playground.session.labs import LABS
from playground.session.phrases import points_mark

MOST_PINS = 6
# The regression that each preset was made to show.
_MODELS: dict[str, dict[str, Any]] = {
    "line": {"model": "linear"},
    "eight_points": {"model": "linear"},
    "power": {"model": "power"},
    "growth": {"model": "exponential"},
    "s_curve": {"model": "logistic"},
    "five_points": {"model": "logistic", "ceiling": 6.0},
}


def sheet_for(data: Dataset) -> Sheet:
    """A sheet whose models suit the data."""
    if data.raster:
        return Sheet(data, Frame(up=1 if data.inputs > 1 else None), defaults.for_data(data))
    recipe = data.recipe
    network = defaults.for_preset(recipe) if recipe and recipe.preset in presets.PRESETS else None
    regression = RegressionSettings(model=models_for(data.inputs)[0])
    if recipe and data.kind == "curve":
        regression = RegressionSettings(**_MODELS.get(recipe.preset, {"model": "polynomial", "degree": 7}))
    network = network or defaults.for_data(data)
    return Sheet(data, Frame.of(data), network, regression, automatic="network" if data.is_table else "")


def first_sheet(kind: str) -> Sheet:
    if kind == "images":
        return sheet_for(sets.unopened())
    return sheet_for(presets.generate(presets.PRESETS[KINDS[kind].preset].recipe))


def first_document() -> Document:
    return Document({kind: first_sheet(kind) for kind in KINDS})


def with_data(document: Document, data: Dataset) -> Document:
    """New data, on the sheet of its kind, with models that suit it."""
    lab = "network" if LABS[document.lab].refusal(data.kind) else document.lab
    return replace(document.holding(sheet_for(data)), kind=data.kind, lab=lab).following_points()


def with_kind(document: Document, kind: str) -> Document:
    """The digits are loaded when their kind is first chosen."""
    if sets.is_unopened(document.sheets[kind].data):
        document = document.holding(with_data(document, sets.shipped_with_tests(KINDS[kind].preset)).sheet)
    return replace(document, kind=kind)


def with_pictures(document: Document, data: Dataset) -> Document:
    return with_data(document, sets.with_tests(data))


def with_formula(document: Document, text: str) -> Document:
    """Points from a typed formula, over the range that the canvas shows, with the true curve overlaid."""
    span = document.sheet.frame.x
    count = 100 if parse(text).inputs == 1 else 400
    data = presets.generate(Recipe("formula", count, formula=text, span=span))
    return with_overlay(with_data(document, data), "truth", True)


def with_preset(document: Document, name: str) -> Document:
    return with_data(document, presets.generate(presets.PRESETS[name].recipe))


def with_recipe(document: Document, name: str, value: Any) -> Document:
    """The generated points made again with one setting changed."""
    recipe = document.data.recipe
    if recipe is None:
        raise InputError("These points were not generated. Choose a preset first.")
    data = presets.regenerated(document.data, validated(Recipe, asdict(recipe) | {name: value}))
    if (data.inputs, data.outputs) != (document.data.inputs, document.data.outputs):
        return with_data(document, data)
    return document.set("data", data)


def with_test_share(document: Document, share: float, last: bool | None = None) -> Document:
    """Hold out another share of the points as they now are: random or the last, as before unless told."""
    data = document.data
    recipe = data.recipe and replace(data.recipe, test_share=share)
    order = latest_first(data) if (data.is_table and tests_last(data) if last is None else last) else None
    data = data.split(share, recipe.seed if recipe else 0, order)
    return document.set("data", replace_data(data, recipe=recipe))


def with_last_tested(document: Document, last: bool) -> Document:
    return with_test_share(document, document.data.test_count / max(len(document.data), 1) or 0.2, last)


def with_cell(document: Document, name: str, row: int, value: float, fill: float = np.nan) -> Document:
    """One number of any column changed. A column that is not there is made, with `fill` in its other rows."""
    data = document.data
    values = data.values(name).copy() if name in data.names else np.full(len(data), fill)
    values[row] = value
    return document.set("data", data.with_values(name, values))


def cleared(document: Document) -> Document:
    if document.sheet.is_restrained:
        document = with_restraint(document, False)
    empty = replace_data(document.data.rows(slice(0)), recipe=None, source="", table=WholeTable())
    empty = replace_data(empty, raster=empty.raster and replace(empty.raster, shipped=""))
    return without_lost_sigma(without_pins_on(document, document.data.other_names).set("data", empty))


def without_lost_sigma(document: Document) -> Document:
    """For when a column has gone, from which the uncertainties may have come."""
    try:
        uncertainties(
            document.data.rows(slice(0)), document.sheet.regression.sigma, document.sheet.frame.target
        )
    except InputError:
        return document.set("regression.sigma", "")
    return document


def with_new_class(document: Document) -> Document:
    data = document.data
    if len(data.classes) >= limits.CLASSES:
        raise InputError(f"The limit is {limits.CLASSES} classes.")
    name = next(letter for letter in ascii_uppercase if letter not in data.classes)
    return document.restarted(data=replace_data(data, classes=(*data.classes, name)), pins=())


def with_axes(document: Document, name: str, column: int | None) -> Document:
    """Show another column along one axis ("across", "up" or "target")."""
    old = document.sheet.frame
    frame = replace(old, **{name: column})
    if frame.across == frame.up:
        frame = replace(old, across=old.up, up=old.across) if old.up is not None else replace(frame, across=0)
    if frame.across == frame.up:
        frame = replace(frame, across=1)
    if frame.target != old.target and document.sheet.regression.ceiling is not None:
        document = document.set("regression.ceiling", None)
    return document.set("frame", frame.around(document.data))


def with_overlay(document: Document, name: str, shown: bool) -> Document:
    overlays = document.view.overlays
    return document.set("view.overlays", overlays | {name} if shown else overlays - {name})


def with_layers(document: Document, layers: Sequence[Layer]) -> Document:
    limits.require_at_most(len(layers), limits.HIDDEN_LAYERS, "hidden layers")
    if layers and not document.sheet.network.layers and document.data.is_table:
        # A regression's neuron works in the table's own units, in which hidden units would saturate.
        document = document.set("network.output_factor", None).set("network.scaling", True)
    return document.set("network.layers", tuple(layers))


def with_depth(document: Document, depth: int) -> Document:
    if not 0 <= depth <= limits.HIDDEN_LAYERS:
        raise InputError(
            f"A network can have no hidden layer or several; the limit is {limits.HIDDEN_LAYERS}."
        )
    layers = document.sheet.network.layers
    return with_layers(document, (layers + (layers[-1] if layers else Layer(4),) * depth)[:depth])


def with_layer(document: Document, index: int, **changes: Any) -> Document:
    """One hidden layer changed; with no units left, it goes."""
    layers = list(document.sheet.network.layers)
    if index < len(layers):
        layers[index] = replace(layers[index], **changes)
        limits.require_at_most(layers[index].units, limits.UNITS, "units in the layer")
    return with_layers(document, [layer for layer in layers if layer.units > 0])


def with_every_layer(document: Document, **changes: Any) -> Document:
    return with_layers(document, [replace(layer, **changes) for layer in document.sheet.network.layers])


def with_features(document: Document, features: Sequence[Feature], used: bool) -> Document:
    given = set(features)
    kept = tuple(each for each in document.sheet.network.features_for(document.data) if each not in given)
    limits.require_at_most(len(kept) + used * len(features), limits.FEATURES, "features")
    if not kept and not used:
        raise InputError("A network needs at least one input.")
    return document.set("network.features", (*kept, *features) if used else kept)


def with_optimizer(document: Document, name: Any) -> Document:
    """With a rate that suits it. A penalty that the user has set stays as it is."""
    sheet = document.sheet
    own = 0.0 if sheet.lent_l2 else sheet.network.l2
    lent = name == "lm" and not own and not sheet.is_restrained
    rate = sheet.network.learning_rate if name == "lm" else defaults.rate_for(name, sheet.data)
    settings = replace(sheet.network, optimizer=name, learning_rate=rate, l2=defaults.LM_L2 if lent else own)
    return document.set("network", settings).with_sheet(lent_l2=lent)


def with_restraint(document: Document, automatic: bool) -> Document:
    """The run starts again, with what validation chooses or with nothing to hold it back."""
    rules: dict[str, Any] = {"epochs": None, "target_loss": None, "stop_on_convergence": False}
    free = replace(document.sheet.network, l1=0.0, l2=0.0, dropout=0.0, **rules)
    return document.restarted(network=free, lent_l2=False, automatic="restraint" if automatic else "")


def reseeded(document: Document) -> Document:
    return document.set("network.seed", (document.sheet.network.seed + 1) % 2**32)


def with_unit_toggled(document: Document, layer: int, unit: int) -> Document:
    return document.set("network.off", sorted(set(document.sheet.network.off) ^ {(layer, unit)}))


def with_weights(document: Document, progress: Progress, network: Network, mark: str) -> Document:
    """The run as it stands, history and all, but with other weights."""
    checkpoint = replace_data(progress.checkpoint, network=network)
    start = replace_data(_marked(progress, mark), checkpoint=checkpoint, status="ready", message="")
    return document.restarted(start)


def _marked(progress: Progress, mark: str) -> Progress:
    marks, entry = progress.history.marks, (progress.checkpoint.epoch, mark)
    history = replace_data(progress.history, marks=marks if entry in marks else (*marks, entry))
    return replace_data(progress, history=history)


def following(old: Document, new: Document) -> Document:
    """What was tried by hand goes with the points, target or model for which its numbers were chosen."""
    if _subject(old) == _subject(new):
        return new
    fresh = Exploration()
    # A value that comes with the change, as in a lesson's step, was chosen for it.
    opened = new.data.is_table and _subject(old)[0] != _subject(new)[0]
    names = ["hand", "start", "rate"] + ["trying"] * opened
    stale = (name for name in names if getattr(old.explore, name) == getattr(new.explore, name))
    return replace(new, explore=replace(new.explore, **{name: getattr(fresh, name) for name in stale}))


def _subject(document: Document) -> tuple[object, ...]:
    sheet, data = document.sheet, document.data
    settings = applied(sheet.regression)
    points = document.kind, data.x_names, data.y_names, data.source, data.recipe and data.recipe.preset
    return points, sheet.frame.target, settings.model, settings.degree, settings.intercept


def pinned(
    document: Document,
    settings: NetworkSettings | RegressionSettings,
    progress: Progress,
    score: float | None = None,
) -> Document:
    pins = document.sheet.pins
    if len(pins) >= MOST_PINS:
        raise InputError(f"Up to {MOST_PINS} results can be pinned. Remove one in the Compare tab first.")
    number = next(n for n in count(1) if all(pin.number != n for pin in pins))
    target = document.sheet.frame.target if isinstance(settings, RegressionSettings) else None
    automatic = document.sheet.automatic if settings == document.sheet.network else ""
    pin = Pin(number, settings, progress.on(document.data), target, score, automatic=automatic)
    return document.set("pins", (*pins, pin))


def fit_pinned(document: Document, fit: Fit) -> Document:
    """As its neuron where there is one, since a polynomial's plain coefficients can lose digits."""
    try:
        network, curve = fit.to_network(), None
    except InputError:
        if fit.model.degree is not None:
            raise
        network = Network.from_weights([np.zeros((1, len(fit.x_names)))], [[0]], ["identity"])
        curve = Rebuilt(fit.settings, fit.x_names, tuple(map(float, fit.values.values())))
    *others, pin = pinned(document, fit.settings, Progress.of(network)).sheet.pins
    return document.set("pins", (*others, replace(pin, curve=curve)))


def unpinned(document: Document, pin: Pin) -> Document:
    return document.set("pins", tuple(other for other in document.sheet.pins if other is not pin))


def without_pins_on(document: Document, columns: Collection[str]) -> Document:
    """For columns that are about to go or change, while only pins have them as inputs."""
    pins = tuple(pin for pin in document.sheet.pins if not pin.reads(columns))
    return document.set("pins", pins) if len(pins) < len(document.sheet.pins) else document


def restored(document: Document, pin: Pin) -> Document:
    if isinstance(pin.settings, RegressionSettings):
        if pin.target != document.sheet.frame.target:
            document = with_axes(document, "target", pin.target)
        return replace(document.set("regression", pin.settings), lab="regression")
    changed = pin.progress.checkpoint.epoch and not pin.is_of(document.data)
    start = _marked(pin.progress, points_mark(document.data)) if changed else pin.progress
    document = document.restarted(start, network=pin.settings)
    return replace(document.with_sheet(automatic=pin.automatic), lab="network")
