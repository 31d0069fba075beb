"""What a lesson can do to a network and its run."""

from dataclasses import replace as replace_data
from time import monotonic

import numpy as np

from playground.core.errors import InputError
from playground.labs.network import edits as inside
from playground.lessons.actions.action import Action
from playground.network.settings import Hidden, Layer, OptimizerName
from playground.network.training.run import Progress, Run
from playground.session import edits
from playground.session.document import Document

# Opening a step holds up the worker.
MOST_SECONDS = 20


def progress_of(document: Document) -> Progress:
    """The run as it starts, with its losses measured."""
    return Run(document.data, document.sheet.network, document.sheet.start).progress()


def _train(document: Document, epochs: int) -> Document:
    sheet = document.sheet
    run = Run(sheet.data, sheet.network, sheet.start)
    # As after any change in the window, so that the history tells where these settings began.
    run.update(sheet.data, sheet.network)
    goal, deadline = run.epoch + epochs, monotonic() + MOST_SECONDS
    while run.status == "ready" and run.epoch < goal:
        if monotonic() > deadline:
            raise InputError(f"A step may train for {MOST_SECONDS} seconds at most.")
        run.advance(0.1, (goal - run.epoch - 1) * run.batches_per_epoch + run.batches_left)
    return document.restarted(replace_data(run.progress(), batch=None))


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
    "activation": Action(Hidden, lambda document, name: edits.with_every_layer(document, activation=name)),
    "optimizer": Action(OptimizerName, edits.with_optimizer),
    "train": Action(int, _train),
    "best": Action(bool, _best),
    "weights": Action(list[list[list[float]]], _weights),
    "regression_line": Action(bool, lambda document, _: inside.with_regression_line(document)),
    "collapse": Action(bool, lambda document, _: inside.collapsed(document, progress_of(document))),
    "worked_example": Action(bool, lambda document, _: inside.worked_example(document)),
    "update": Action(bool, lambda document, _: inside.with_update(document, progress_of(document))),
    "reset": Action(bool, lambda document, _: document.restarted()),
}
