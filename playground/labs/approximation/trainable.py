"""Carries a construction to the network lab, where training can improve on it."""

from dataclasses import replace as replace_data

import numpy as np
from msgspec.structs import replace

from playground.approximation.api import cut
from playground.approximation.constructions import Pieces, softened
from playground.approximation.targets import Target
from playground.core.numbers import rounded
from playground.data.arrays import from_arrays
from playground.data.dataset import Dataset
from playground.labs.approximation.edits import target_of
from playground.network.initial import initial_network
from playground.network.settings import Layer, NetworkSettings
from playground.network.training import defaults
from playground.network.training.levenberg import lm_refusal
from playground.network.training.run import Progress
from playground.session import edits
from playground.session.document import Document

LEAST_SAMPLES, SAMPLES_A_PIECE = 120, 8
LARGEST_BATCH = 4096


def made_trainable(document: Document) -> Document:
    """The network lab, with the target as points and the construction as the starting weights."""
    chosen, target = document.approximation, target_of(document)
    pieces, document = cut(target, chosen), replace(document, kind="curve", lab="network")
    if chosen.target != "points":
        name = chosen.formula if chosen.target == "formula" else "the drawn curve"
        document = edits.with_data(document, _sampled(target, pieces, name))
    data, column = document.data, document.sheet.frame.target

    shape = softened(pieces, chosen.method)
    hidden = zip(shape.sizes[1:-1], shape.activations[:-1], strict=True)
    settings = _trainer(data, tuple(Layer(units, name) for units, name in hidden))
    # The same construction, in the scaled units that training works in.
    blank = initial_network(settings, data)
    heights = (blank.output_scaling.apply(y[:, None])[:, column] for y in (pieces.left, pieces.right))
    soft = softened(Pieces(blank.input_scaling.apply(pieces.borders), *heights), chosen.method)
    # Any other target column starts at its mean.
    only = np.eye(data.outputs)[column]
    weights = (*soft.weights[:-1], np.outer(only, soft.weights[-1]))
    network = replace_data(blank, weights=weights, biases=(*soft.biases[:-1], only * soft.biases[-1]))
    return document.set("view.mode", "").restarted(Progress.of(network), network=settings)


def _sampled(target: Target, pieces: Pieces, name: str) -> Dataset:
    """Evenly spread, with more in any piece that would else be short of points."""
    shares = np.diff(pieces.borders) / (pieces.borders[-1] - pieces.borders[0])
    counts = np.maximum(np.round(shares * LEAST_SAMPLES), SAMPLES_A_PIECE).astype(int)
    places = np.concatenate([i + (np.arange(count) + 0.5) / count for i, count in enumerate(counts)])
    x = np.interp(places, np.arange(len(pieces) + 1), pieces.borders)
    data, _ = from_arrays(x, target(x))
    # As drawn points: they are no measurements to validate on.
    return replace_data(data, ids=-1 - data.ids, source=f"Sampled from {name}.")


def _trainer(data: Dataset, layers: tuple[Layer, ...]) -> NetworkSettings:
    """A good start is easily spoilt. Levenberg–Marquardt takes no step that raises the loss."""
    settings = replace(defaults.for_data(data), layers=layers, optimizer="lm")
    if not lm_refusal(settings, data):
        return settings
    # The errors are already small, so the steps must be small and free of a batch's noise.
    rate = rounded(min(0.1 / layers[0].units, 0.003), 1)
    return replace(settings, optimizer="adam", learning_rate=rate, batch_size=min(len(data), LARGEST_BATCH))
