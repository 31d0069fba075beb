"""What a lesson's `setup` and `solution` tables can do. Each key is an action, or a path to a setting."""

from collections.abc import Callable, Iterator
from dataclasses import replace as replace_data
from time import monotonic
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from playground.data.dataset import Kind, from_arrays
from playground.data.errors import InputError
from playground.data.presets import PRESETS
from playground.experiment import edits
from playground.experiment.document import Document, Lab
from playground.experiment.run import Progress, Run
from playground.files import datasets
from playground.network.settings import Hidden, Layer, Optimizer
from playground.regression.solve import solve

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


def _points(document: Document, rows: list[list[float]], classify: bool = False) -> Document:
    if not rows or len({*map(len, rows)}) > 1:
        raise InputError("Every point needs the same number of values.")
    table = np.array(rows)
    return edits.with_data(document, from_arrays(table[:, :-1], table[:, -1], classify)[0])


def _move(document: Document, moves: list[tuple[int, list[float]]]) -> Document:
    data = document.data
    for number, values in moves:
        if not 1 <= number <= len(data) or len(values) != data.inputs + 1 or data.classes:
            raise InputError(f"Point {number} cannot be moved to {values}.")
        data = data.moved(number - 1, values[:-1], values[-1])
    return document.set("data", data)


def _pin(document: Document, _: bool) -> Document:
    sheet = document.sheet
    if document.lab == "regression":
        network = solve(sheet.data, sheet.regression).to_network()
        return edits.pinned(document, sheet.regression, Progress.of(network))
    return edits.pinned(document, sheet.network, progress_of(document))


def _best(document: Document, _: bool) -> Document:
    progress = progress_of(document)
    if progress.history.best is None:
        raise InputError("There is no held-out loss to go back to.")
    return document.restarted(replace_data(progress, checkpoint=progress.history.best))


def _overlays(document: Document, names: list[str], shown: bool) -> Document:
    for name in names:
        document = edits.with_overlay(document, name, shown)
    return document


ACTIONS: dict[str, Action] = {
    "lab": Action(Lab, lambda document, lab: replace(document, lab=lab)),
    "kind": Action(Kind, lambda document, kind: replace(document, kind=kind)),
    "preset": Action(str, _preset),
    "dataset": Action(str, lambda document, name: edits.with_data(document, datasets.load(name))),
    "points": Action(list[list[float]], _points),
    "class_points": Action(list[list[float]], lambda document, rows: _points(document, rows, classify=True)),
    "test_share": Action(float, edits.with_test_share),
    "move": Action(list[tuple[int, list[float]]], _move),
    "layers": Action(list[int], lambda document, widths: edits.with_layers(document, [*map(Layer, widths)])),
    "activation": Action(Hidden, lambda document, name: edits.with_every_layer(document, activation=name)),
    "optimizer": Action(Optimizer, edits.with_optimizer),
    "show": Action(list[str], lambda document, names: _overlays(document, names, True)),
    "hide": Action(list[str], lambda document, names: _overlays(document, names, False)),
    "train": Action(int, _train),
    "best": Action(bool, _best),
    "pin": Action(bool, _pin),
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
