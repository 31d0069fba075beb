"""What a lesson can do to a network and its run."""

from dataclasses import replace as replace_data
from time import monotonic
from typing import Annotated

import numpy as np
from msgspec import Meta

from playground.core.errors import InputError
from playground.labs.network import edits as inside
from playground.lessons.actions.action import Action
from playground.network.settings import Hidden, Layer, OptimizerName
from playground.network.training import restraint
from playground.network.training.run import Progress, Run
from playground.session import columns, edits, variation
from playground.session.document import Document
from playground.session.fan import Fan
from playground.session.sweeps import Plan, Varied

# Opening a step holds up the worker.
MOST_SECONDS = 20


def progress_of(document: Document) -> Progress:
    """The run as it starts, with its losses measured."""
    return Run(document.data, document.sheet.network, document.sheet.start).progress()


def _train(document: Document, epochs: int) -> Document:
    sheet = document.sheet
    if sheet.sweep:
        fan = Fan(sheet, sheet.sweep, sheet.current(sheet.runs))
        _advance(fan, epochs)
        return document.restarted(sheet.start).with_sheet(runs=fan.runs())
    run = Run(sheet.data, sheet.network, sheet.start)
    # As after any change in the window, so that the history tells where these settings began.
    run.update(sheet.data, sheet.network)
    _advance(run, epochs)
    return document.restarted(replace_data(run.progress(), batch=None))


def _advance(run: Run | Fan, epochs: int) -> None:
    goal, deadline = run.epoch + epochs, monotonic() + MOST_SECONDS
    while run.status == "ready" and run.epoch < goal:
        if monotonic() > deadline:
            raise InputError(f"A step may train for {MOST_SECONDS} seconds at most.")
        run.advance(0.1, (goal - run.epoch - 1) * run.batches_per_epoch + run.batches_left)


def _vary(document: Document, settings: list[tuple[str, list[int | float | str]]]) -> Document:
    """A setting with no values takes those that its fan gives."""
    if not set(names := [name for name, _ in settings]) <= set(variation.SETTINGS) or len(names) > 2:
        raise InputError(f"One or two of these can be varied: {', '.join(variation.SETTINGS)}.")
    varied = tuple(Varied(name, tuple(own or variation.SETTINGS[name].values)) for name, own in settings)
    return variation.with_plan(document, Plan(varied) if varied else None)


def _restraint(document: Document, on: bool) -> Document:
    """The window chooses as the run begins. Here there is none, so it is done at once."""
    document = edits.with_restraint(document, on)
    sheet = document.sheet
    if on and not sheet.can_validate:
        raise InputError(f"Validation needs a table with {restraint.LEAST_ROWS} training rows.")
    found = restraint.finished(restraint.chosen(sheet.data, [sheet.network])) if on else None
    return document.with_sheet(network=found.settings) if found else document


def _targets(document: Document, names: list[str]) -> Document:
    data = document.data
    if not (data.is_table and names and set(names) <= set(data.names)):
        raise InputError("Targets are one or more columns of the open table.")
    return columns.with_roles(document, [n for n in data.input_columns if n not in names], names, False)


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


ACTIONS: dict[str, Action] = {
    "layers": Action(list[int], lambda document, widths: edits.with_layers(document, [*map(Layer, widths)])),
    "depth": Action(int, edits.with_depth),
    "units": Action(
        Annotated[int, Meta(ge=1)], lambda document, n: edits.with_every_layer(document, units=n)
    ),
    "activation": Action(Hidden, lambda document, name: edits.with_every_layer(document, activation=name)),
    "optimizer": Action(OptimizerName, edits.with_optimizer),
    "train": Action(int, _train),
    "vary": Action(list[tuple[str, list[int | float | str]]], _vary),
    "seeds": Action(
        Annotated[int, Meta(ge=1)], lambda document, n: variation.with_options(document, repeats=n)
    ),
    "restraint": Action(bool, _restraint),
    "targets": Action(list[str], _targets),
    "best": Action(bool, _best),
    "weights": Action(list[list[list[float]]], _weights),
    "regression_line": Action(bool, lambda document, _: inside.with_regression_line(document)),
    "collapse": Action(bool, lambda document, _: inside.collapsed(document, progress_of(document))),
    "worked_example": Action(bool, lambda document, _: inside.worked_example(document)),
    "update": Action(bool, lambda document, _: inside.with_update(document, progress_of(document))),
    "reset": Action(bool, lambda document, _: document.restarted()),
}
