"""Measures of a network, its run, and the point in the step-through."""

import re
from collections.abc import Callable
from math import ceil

import numpy as np
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.core.notation import Latex
from playground.data import metrics, presets
from playground.data.dataset import Array, Dataset
from playground.data.images.hand import Hand
from playground.labs.images.held import first_picture, held, push
from playground.labs.network.portraits import ailments
from playground.lessons.measures.state import Measure, State
from playground.lessons.measures.sweeps import SWEEPS, runs_of
from playground.network.model import gradient_sizes

FRESH_POINTS = 2_000


def _gradient_ratio(state: State) -> float | None:
    sizes = gradient_sizes(state.network, state.data)
    return float(sizes[0] / sizes[-1]) if sizes[-1] else None


def _activation(state: State) -> str:
    return "/".join(dict.fromkeys(layer.activation for layer in state.settings.layers))


def _best_test_loss(state: State) -> float | None:
    best = state.progress.history.best
    return best.test_loss if best else None


def _loss(title: str, place: int) -> Measure:
    def get(state: State) -> float | None:
        now = state.progress.checkpoint
        return (state.scores.losses if state.progress.sampled else (now.train_loss, now.test_loss))[place]

    return Measure(f"{title} loss", get)


def _score(title: str, place: int) -> Measure:
    return Measure(
        lambda s: f"{title} {'accuracy' if s.data.classes else 'R²'}",
        lambda s: s.scores.score[place],
        lambda s: bool(s.data.classes),
    )


def _best_pin_loss(state: State) -> float | None:
    losses = (pin.progress.checkpoint.train_loss for pin in state.document.sheet.pins)
    return min((loss for loss in losses if loss is not None), default=None)


def _epoch(state: State) -> int:
    if state.document.sheet.sweep:
        return runs.epoch if (runs := runs_of(state)) else 0
    return state.progress.checkpoint.epoch


def _updates(state: State) -> int:
    settings = state.settings
    return 1 if settings.optimizer == "lm" else ceil(state.data.training_count / settings.batch_size)


def _ailing(title: str, kind: str) -> Measure:
    def count(state: State) -> int:
        us, _ = state.network.layer_outputs(state.data.training.thinned(20_000).x)
        layers = zip(us, state.network.activations, strict=True)
        return sum(int((ailments(u, name) == kind).sum()) for u, name in layers)

    return Measure(title, count)


def fresh_points(state: State) -> Dataset:
    """Made as the open ones were. They are nowhere on screen, so nothing can have been chosen by them."""
    recipe = state.data.recipe
    if recipe is None or (recipe.preset in presets.PRESETS and presets.PRESETS[recipe.preset].fixed):
        raise InputError("Only generated points can be made afresh.")
    return presets.generate(replace(recipe, count=FRESH_POINTS, seed=recipe.seed ^ 2**30))


def _fresh_loss(state: State) -> float | None:
    points = fresh_points(state)
    return metrics.loss(points.d, state.network.predict(points.x), bool(points.classes))


def _fresh_score(state: State) -> float | None:
    points = fresh_points(state)
    return metrics.score(points.d, state.network.predict(points.x), bool(points.classes))


def _noise_loss(state: State) -> float | None:
    points = fresh_points(state)
    truth = presets.truth(points.recipe) if points.recipe else None
    return metrics.loss(points.d, truth(points.x)[:, None], False) if truth else None


def _moved_score(state: State) -> float | None:
    """On training pictures, each moved two pixels in each of the four directions."""
    if (raster := state.data.raster) is None:
        return None
    some = state.data.training.thinned(400)
    pictures = some.x.reshape(-1, *raster.shape)
    padded = np.pad(pictures, ((0, 0), (2, 2), (2, 2)), constant_values=raster.paper)
    height, width = raster.shape
    moved = [padded[:, i : i + height, j : j + width] for i, j in ((0, 2), (4, 2), (2, 0), (2, 4))]
    x = np.concatenate(moved).reshape(-1, some.inputs)
    return metrics.accuracy(np.tile(some.labels, 4), state.network.predict(x))


def _off_centre(state: State) -> int | None:
    """Drawings whose ink is centred more than a seventh of the picture from its middle."""
    if (raster := state.data.raster) is None:
        return None
    places = np.indices(raster.shape).reshape(2, -1).T / raster.shape - 0.5
    inks = (raster.levels(x).ravel() for x in state.data.x[state.data.drawn])
    return sum(bool(np.linalg.norm(ink @ places) > ink.sum() / 7) for ink in inks)


def _class_named(data: Dataset, label: int) -> int | str:
    """As a student would type it: among threes and eights, the second class is 8."""
    return int(data.classes[label]) if all(map(str.isdecimal, data.classes)) else data.classes[label]


def _pad_class(state: State) -> int | str | None:
    data = state.data
    if data.raster is None or (picture := held(state.document.view.hand, data)) is None:
        return None
    return _class_named(data, int(state.network.predict(data.raster.inputs(picture.levels)[None]).argmax()))


def _pushed_class(state: State) -> int | str | None:
    """What Fool it first reads in place of the picture in hand or, with none, of the one that it takes."""
    data, document = state.data, state.document
    if data.raster is None:
        return None
    picture = held(document.view.hand, data) or held(Hand(picture=first_picture(data)), data)
    if picture is None:
        return None
    readings = push(state.network, data, picture, document.walk.towards).chances.argmax(axis=1).tolist()
    return next((_class_named(data, each) for each in readings if each != readings[0]), None)


def _matrix(title: str, get: Callable[[State], Array]) -> Measure:
    def latex(state: State) -> str | None:
        values = get(state)
        if max(values.shape) > 8:
            return None
        cells = [[*map(Latex(3).number, row)] for row in values.tolist()]
        if len(cells) == 1:
            return "(" + r",\, ".join(re.sub("^-", "{-}", cell) for cell in cells[0]) + ")"
        # Without the gap, a negative entry reads as a subtraction.
        rows = r" \\ ".join(r" & \;\; ".join(row) for row in cells)
        return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"

    return Measure(title, latex, quoted=True)


def _leaving(state: State) -> Array:
    if not state.settings.layers:
        raise InputError("There is no hidden unit.")
    return state.network.weights[1][:, :1].T


def _second(values: Array) -> float | None:
    return float(values[1]) if len(values) > 1 else None


NETWORK = SWEEPS | {
    "train_loss": _loss("Training", 0),
    "test_loss": _loss("Test", 1),
    "train_score": _score("Training", 0),
    "test_score": _score("Test", 1),
    # The held-out points again, by the name that they earn once something is chosen by them.
    "validation_loss": _loss("Validation", 1),
    "validation_score": _score("Validation", 1),
    "fresh_loss": Measure("Loss on fresh points", _fresh_loss),
    "fresh_score": Measure("Score on fresh points", _fresh_score, lambda s: bool(s.data.classes)),
    "noise_loss": Measure("The true function's loss on fresh points", _noise_loss),
    "epoch": Measure("Epoch", _epoch),
    "moved_score": Measure("Accuracy on moved pictures", _moved_score, lambda _: True),
    "off_centre": Measure("Off-centre drawings added", _off_centre),
    "pad_class": Measure("Class that the pad reads", _pad_class),
    "pushed_class": Measure("Class that Fool it leads to", _pushed_class),
    "updates": Measure("Updates in an epoch", _updates),
    "restrained": Measure("Restrain by validation", lambda s: s.document.sheet.is_restrained),
    "racing": Measure("Race started", lambda s: s.document.walk.launch is not None),
    "dead_units": _ailing("Dead units", "dead"),
    "saturated_units": _ailing("Saturated units", "saturated"),
    "gradient_size": Measure(
        "Size of the gradient", lambda s: float(gradient_sizes(s.network, s.data).max())
    ),
    "depth": Measure("Hidden layers", lambda s: len(s.settings.layers)),
    "units": Measure("Hidden units", lambda s: sum(layer.units for layer in s.settings.layers)),
    "activation": Measure("Activation", _activation),
    "features": Measure("Features", lambda s: len(s.network.features)),
    "parameters": Measure("Parameters", lambda s: s.network.parameters),
    "status": Measure("State of the run", lambda s: s.progress.status),
    "best_test_loss": Measure("Lowest test loss", _best_test_loss),
    "best_pin_loss": Measure("Lowest pinned loss", _best_pin_loss),
    "gradient_ratio": Measure("First layer's gradient over the last's", _gradient_ratio),
    "first_weight": Measure("First weight", lambda s: float(s.network.weights[0][0, 0])),
    "first_bias": Measure("First bias", lambda s: float(s.network.biases[0][0])),
    "first_threshold": Measure("First threshold θ", lambda s: -float(s.network.biases[0][0])),
    "first_weights": _matrix("The first layer's weights", lambda s: s.network.weights[0]),
    "first_biases": _matrix("The first layer's biases", lambda s: s.network.biases[0][:, None]),
    "leaving_weights": _matrix("The weights that leave the first unit", _leaving),
    "point_slope": Measure("The first unit's f′", lambda s: float(s.traced.slope(1)[0])),
    "point_sum": Measure("The first unit's u", lambda s: float(s.traced.u(1)[0])),
    "point_second_sum": Measure("The second unit's u", lambda s: _second(s.traced.u(1))),
    "point_hidden_delta": Measure("The first unit's δ", lambda s: float(s.traced.delta(1)[0])),
    "point_loss": Measure("The point's loss", lambda s: s.traced.trace.loss),
    "point_output": Measure("The point's first output", lambda s: float(s.traced.trace.z[-1][0])),
    "point_delta": Measure("The first output's δ", lambda s: float(s.traced.trace.deltas[-1][0])),
}
