"""What a step can hold fixed, so that its goal is met by the means that it teaches."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from playground.data.listing import Listing
from playground.regression.points import sigma_columns
from playground.session.document import Document


class Lock(NamedTuple):
    title: str
    # The controls that it disables.
    controls: tuple[str, ...]
    held: Callable[[Document], tuple[object, ...]]


def _settings(title: str, *paths: str, controls: tuple[str, ...] = ()) -> Lock:
    return Lock(title, (*paths, *controls), lambda document: tuple(map(document.get, paths)))


def _source(document: Document) -> tuple[object, ...]:
    data = document.data
    return document.kind, data.recipe and data.recipe.preset, data.source, document.approximation.formula


def _points(document: Document) -> tuple[object, ...]:
    target = attrgetter("target", "formula", "span", "drawn")(document.approximation)
    # To leave points out of a fit is to change them.
    used = document.sheet.regression.struck, document.sheet.regression.x_range
    return document.kind, document.data.x, document.data.y, document.data.test, *used, *target


def _uncertainties(document: Document) -> tuple[object, ...]:
    data, text = document.data, document.sheet.regression.sigma
    # Of every row, since an input with a gap sets some aside.
    return text, *(Listing(data).column(name).values for name in sigma_columns(data, text))


_SOURCES = (
    "kind",
    "presets",
    "datasets",
    "files",
    "formula",
    "approximation.examples",
    "approximation.formula",
)
_POINTS = (
    "tools",
    "regression.struck",
    "test_share",
    "test_last",
    "target",
    "inputs",
    "column",
    "classes",
    "pixels",
)
_RECIPE = ("recipe.count", "recipe.noise", "recipe.seed", "recipe.classes")
LOCKS = {
    "points": Lock(
        "Points", (*_SOURCES, *_POINTS, *_RECIPE, "approximation.target", "approximation.span"), _points
    ),
    # Large enough ones would make any model fit.
    "uncertainties": Lock("Uncertainties", ("regression.sigma",), _uncertainties),
    # Its points may be edited, but not swapped for others.
    "source": Lock("Choice of data", _SOURCES, _source),
    # Its inputs may be chosen.
    "table": Lock(
        "Table and target",
        (*_SOURCES, "target", "tools", "regression.struck", "test_share", "test_last"),
        attrgetter(
            "data.source",
            "data.y_names",
            "data.classes",
            "sheet.regression.struck",
            "sheet.regression.x_range",
        ),
    ),
    "lab": _settings("Lab", "lab", controls=("neuron", "approximation.trainable")),
    "model": _settings(
        "Model",
        "regression.model",
        "regression.degree",
        "regression.formula",
        "regression.intercept",
        "approximation.method",
    ),
    "layers": Lock(
        "Layers and units",
        ("depth", "units", "layers"),
        lambda document: tuple(layer.units for layer in document.sheet.network.layers),
    ),
    "activation": Lock(
        "Activations",
        ("activation", "network.output"),
        lambda document: (
            {layer.activation for layer in document.sheet.network.layers},
            document.sheet.network.output,
        ),
    ),
    "features": _settings("Features and scaling", "network.features", "network.scaling"),
    "optimizer": _settings("Optimiser", "network.optimizer"),
    "rate": _settings("Rate and batch", "network.learning_rate", "network.decay", "network.batch_size"),
    "penalties": _settings("Penalties", "network.l1", "network.l2", "network.dropout", "regression.ridge"),
    "start": _settings("Seed and starting weights", "network.seed", "network.init", "network.init_scale"),
}
# What a step with a task holds, unless it says otherwise.
DEFAULT_LOCKS = ("points", "uncertainties")


def broken(locks: Iterable[str], start: Document, now: Document) -> str:
    """The title of the first of these locks that does not hold, or nothing."""
    for lock in map(LOCKS.__getitem__, locks):
        before, after = lock.held(start), lock.held(now)
        if len(before) != len(after) or not all(map(_same, before, after)):
            return lock.title
    return ""


def _same(old: object, new: object) -> bool:
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        return old is new or np.array_equal(old, new, equal_nan=True)
    return old == new
