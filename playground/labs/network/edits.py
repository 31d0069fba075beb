"""Edits for looking inside the network. Each takes a document and returns a new one."""

import numpy as np
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data.dataset import Dataset, input_names
from playground.data.features import raw_features
from playground.data.frame import Frame
from playground.network.explain import affine
from playground.network.explain.affine import Factor
from playground.network.explain.order import PassPosition
from playground.network.explain.traced import TracedPoint
from playground.network.model import Network
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.history import ONE_POINT
from playground.network.training.run import Progress
from playground.regression.models import models_for
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.session import edits
from playground.session.document import Document


def worked_example(document: Document) -> Document:
    """One point, three classes and a 2-2-3 network with round weights: small enough to do on paper."""
    x, y = np.array([[1.0, 2.0]]), np.zeros((1, 1))
    data = Dataset(x, y, np.zeros(1, bool), input_names(2), ("class",), ("A", "B", "C"))
    network = Network.from_weights(
        [[[0.5, -0.25], [1.0, 0.5]], [[1.0, -1.0], [-0.5, 0.5], [0.25, 0.75]]],
        [[0, -1], [0, 0.5, -0.5]],
        ["tanh", "softmax"],
    )
    settings = NetworkSettings(
        layers=(Layer(2),), scaling=False, optimizer="sgd", learning_rate=0.1, batch_size=1
    )
    frame = Frame(up=1, x=(-4.0, 4.0), y=(-4.0, 4.0))
    document = edits.with_data(document, data).restarted(Progress.of(network), network=settings, frame=frame)
    return replace(document, walk=PassPosition()).set("view.mode", "steps")


def with_update(document: Document, progress: Progress) -> Document:
    """After one plain SGD step on the walk's point."""
    traced = TracedPoint.of(progress.checkpoint.network, document.data, document.walk)
    if traced.refusal:
        raise InputError(traced.refusal)
    return edits.with_weights(document, progress, traced.updated, ONE_POINT)


def explored(network: Network, walk: PassPosition) -> Network:
    """With the walk's factors, while the general form is open."""
    return affine.with_factors(network, walk.factors if walk.general else ())


def with_factor(document: Document, factor: Factor) -> Document:
    others = (old for old in document.walk.factors if replace(old, value=factor.value) != factor)
    return document.set("walk.factors", (*others, factor))


def collapsed(document: Document, progress: Progress) -> Document:
    """A new run from the equal network that has no linear hidden layer."""
    smaller = affine.collapsed(explored(progress.checkpoint.network, document.walk))
    settings = document.sheet.network
    layers = tuple(layer for layer in settings.layers if layer.activation != "identity")
    document = document.restarted(
        Progress.of(smaller), network=replace(settings, layers=layers, off=smaller.off)
    )
    return document.set("walk.factors", ())


def why_no_line(document: Document) -> str | None:
    """Why the least-squares line is not where this network would end if its hidden layers were linear."""
    data, settings = document.data, document.sheet.network
    if data.classes:
        return "Classes have no regression line. A linear network ends on straight borders between them."
    if settings.output != "identity" or set(settings.features) not in (set(), set(raw_features(data.inputs))):
        return "With other input features or a curved output, a linear network is not a straight line."
    return None if data.training_count else "There are no training points to fit."


def regression_line(data: Dataset, target: int) -> tuple[RegressionSettings, Progress]:
    settings = RegressionSettings(model=models_for(data.inputs)[0])
    return settings, Progress.of(solve(data, settings, target).to_network())


def with_regression_line(
    document: Document, line: tuple[RegressionSettings, Progress] | None = None
) -> Document:
    """The least-squares line or plane as a pinned ghost, in place of an earlier one."""
    settings, progress = line or regression_line(document.data, document.sheet.frame.target)
    others = (pin for pin in document.sheet.pins if pin.inputs or pin.settings != settings)
    document = document.set("pins", tuple(others))
    return edits.with_overlay(edits.pinned(document, settings, progress), "pins", True)
