"""What a lesson's `setup` and `solution` tables can do. Each key is an action, or a path to a setting."""

from collections.abc import Callable, Iterator
from dataclasses import replace as replace_data
from time import monotonic
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.data.dataset import Array
from playground.data.frame import Span, usable
from playground.data.kinds import KINDS
from playground.data.presets import PRESETS
from playground.files import datasets
from playground.labs.approximation import edits as approximating
from playground.labs.approximation.trainable import made_trainable
from playground.labs.network import edits as inside
from playground.labs.regression import edits as fitting
from playground.network.settings import Hidden, Layer, OptimizerName
from playground.network.training.run import Progress, Run
from playground.session import edits
from playground.session.document import Document
from playground.session.labs import LABS

# Opening a step holds up the worker.
MOST_SECONDS = 20
SETTINGS = ("network", "regression", "approximation", "view", "explore", "walk")


class Action(NamedTuple):
    argument: Any
    apply: Callable[[Document, Any], Document]


def progress_of(document: Document) -> Progress:
    """The run as it starts, with its losses measured."""
    return Run(document.data, document.sheet.network, document.sheet.start).progress()


def _train(document: Document, epochs: int) -> Document:
    sheet = document.sheet
    run = Run(sheet.data, sheet.network, sheet.start)
    goal, deadline = run.epoch + epochs, monotonic() + MOST_SECONDS
    while run.status == "ready" and run.epoch < goal:
        if monotonic() > deadline:
            raise InputError(f"A step may train for {MOST_SECONDS} seconds at most.")
        run.advance(0.1, (goal - run.epoch - 1) * run.batches_per_epoch + run.batches_left)
    return document.restarted(replace_data(run.progress(), batch=None))


def _preset(document: Document, name: str) -> Document:
    if name not in PRESETS:
        raise InputError(f"The presets are {', '.join(PRESETS)}.")
    return edits.with_preset(document, name)


def _table(rows: list[list[float]]) -> Array:
    if len({*map(len, rows)}) != 1 or len(rows[0]) < 2 or not np.isfinite(rows).all():
        raise InputError("Every point needs its inputs and then its target, as finite numbers.")
    return np.array(rows)


def _points(document: Document, rows: list[list[float]], classify: bool = False) -> Document:
    table = _table(rows)
    data, _ = from_arrays(table[:, :-1], table[:, -1], classify)
    # They are there to be played with, as drawn points are.
    return edits.with_data(document, replace_data(data, ids=-1 - data.ids))


def _add(document: Document, rows: list[list[float]]) -> Document:
    data, new = document.data, _table(rows)
    labels = new[:, -1]
    if new.shape[1] != data.inputs + data.y.shape[1] or (
        data.classes and not np.isin(labels, range(data.outputs)).all()
    ):
        raise InputError("These points do not match the open ones.")
    return document.set("data", data.added(new[:, : data.inputs], new[:, data.inputs :]))


def _move(document: Document, moves: list[tuple[int, list[float]]]) -> Document:
    data = document.data
    for number, values in moves:
        if not 1 <= number <= len(data) or len(values) != data.inputs + 1 or data.classes:
            raise InputError(f"Point {number} cannot be moved to {values}.")
        data = data.moved(number - 1, _table([values])[0, :-1], values[-1])
    return document.set("data", data)


def _pin(document: Document, _: bool) -> Document:
    sheet = document.sheet
    if document.lab == "regression":
        return fitting.with_fit_pinned(document, fitting.fit_of(document))
    return edits.pinned(document, sheet.network, progress_of(document))


def _best(document: Document, _: bool) -> Document:
    progress = progress_of(document)
    if progress.history.best is None:
        raise InputError("There is no held-out loss to go back to.")
    return document.restarted(replace_data(progress, checkpoint=progress.history.best))


def _weights(document: Document, layers: list[list[list[float]]]) -> Document:
    """A matrix for each layer, whose rows end with the bias."""
    progress = progress_of(document)
    network = progress.checkpoint.network
    shapes = [[w.shape[1] + 1] * len(w) for w in network.weights]
    flat = np.array([value for layer in layers for row in layer for value in row])
    if [[*map(len, layer)] for layer in layers] != shapes or not np.isfinite(flat).all():
        raise InputError(f"This network needs finite numbers in rows of these lengths: {shapes}.")
    return document.restarted(Progress.of(network.with_flat(flat)))


def _range(document: Document, spans: tuple[Span, Span]) -> Document:
    if not np.isfinite(spans).all():
        raise InputError("A range needs finite ends.")
    return document.set("frame", replace(document.sheet.frame, x=usable(*spans[0]), y=usable(*spans[1])))


def _example(document: Document, name: str) -> Document:
    if name not in approximating.EXAMPLES:
        raise InputError(f"The examples are {', '.join(approximating.EXAMPLES)}.")
    return approximating.with_example(document, name)


def _overlays(document: Document, names: list[str], shown: bool) -> Document:
    for name in names:
        document = edits.with_overlay(document, name, shown)
    return document


ACTIONS: dict[str, Action] = {
    "lab": Action(Literal[tuple(LABS)], lambda document, lab: replace(document, lab=lab)),
    "kind": Action(Literal[tuple(KINDS)], edits.with_kind),
    "preset": Action(str, _preset),
    "dataset": Action(str, datasets.opened),
    "points": Action(list[list[float]], _points),
    "class_points": Action(list[list[float]], lambda document, rows: _points(document, rows, classify=True)),
    "test_share": Action(float, edits.with_test_share),
    "add": Action(list[list[float]], _add),
    "move": Action(list[tuple[int, list[float]]], _move),
    "layers": Action(list[int], lambda document, widths: edits.with_layers(document, [*map(Layer, widths)])),
    "activation": Action(Hidden, lambda document, name: edits.with_every_layer(document, activation=name)),
    "optimizer": Action(OptimizerName, edits.with_optimizer),
    "range": Action(tuple[Span, Span], _range),
    "show": Action(list[str], lambda document, names: _overlays(document, names, True)),
    "hide": Action(list[str], lambda document, names: _overlays(document, names, False)),
    "train": Action(int, _train),
    "best": Action(bool, _best),
    "pin": Action(bool, _pin),
    "weights": Action(list[list[list[float]]], _weights),
    "example": Action(str, _example),
    "trainable": Action(bool, lambda document, _: made_trainable(document)),
    "neuron": Action(bool, lambda document, _: fitting.with_neuron(document, fitting.fit_of(document))),
    "regression_line": Action(bool, lambda document, _: inside.with_regression_line(document)),
    "collapse": Action(bool, lambda document, _: inside.collapsed(document, progress_of(document))),
    "worked_example": Action(bool, lambda document, _: inside.worked_example(document)),
    "update": Action(bool, lambda document, _: inside.with_update(document, progress_of(document))),
    "reset": Action(bool, lambda document, _: document.restarted()),
}


def _flattened(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads `network.l2 = 1` as a table within a table."""
    for key, value in table.items():
        if isinstance(value, dict) and key != "then":
            yield from ((f"{key}.{name}", inner) for name, inner in value.items())
        else:
            yield key, value


def perform(document: Document, table: dict[str, Any]) -> Document:
    """The keys in order. `then` holds a further table, for a key that is needed twice."""
    for key, value in _flattened(table):
        part, _, name = key.partition(".")
        try:
            if key == "then":
                document = perform(document, msgspec.convert(value, dict[str, Any]))
            elif key in ACTIONS:
                document = ACTIONS[key].apply(document, msgspec.convert(value, ACTIONS[key].argument))
            elif part == "recipe":
                document = edits.with_recipe(document, name, value)
                document = document.set("frame", document.sheet.frame.around(document.data))
            elif part in SETTINGS and name:
                document = document.set(key, value)
            else:
                raise InputError("There is no such action or setting.")
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"'{key}': {error}") from None
    return document
