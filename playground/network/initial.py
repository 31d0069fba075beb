"""Starting weights, and the scalings that a set of points calls for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import sqrt

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.data.features import Feature, evaluate
from playground.data.scaling import Scaling, magnitude
from playground.network.activations import ACTIVATIONS
from playground.network.model import Network, usable
from playground.network.settings import NetworkSettings


def initial_network(settings: NetworkSettings, data: Dataset) -> Network:
    features = settings.features_for(data)
    if any(max(feature.i, feature.j) >= data.inputs for feature in features):
        raise InputError(f"A feature uses an input that is not there: the points have {data.inputs}.")
    names = _activations(settings, data)
    scalings = _scalings(features, names[-1], settings, data)
    network = Network(*_drawn(settings, data), names, features, data.inputs, *scalings)
    return network.with_off(settings.off)


def initial_weights(settings: NetworkSettings, data: Dataset) -> Array:
    """That network's parameters alone, as `Network.flat` lays them out."""
    return np.concatenate(
        [np.column_stack(pair).ravel() for pair in zip(*_drawn(settings, data), strict=True)]
    )


def _activations(settings: NetworkSettings, data: Dataset) -> tuple[str, ...]:
    return (*(layer.activation for layer in settings.layers), "softmax" if data.classes else settings.output)


def _drawn(settings: NetworkSettings, data: Dataset) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    sizes, names = settings.sizes(data), _activations(settings, data)
    rng = np.random.default_rng([settings.seed, 0])
    factor = 0.0 if settings.init == "zeros" else settings.init_scale
    weights: list[Array] = []
    biases = []
    for (before, units), name in zip(pairwise(sizes), names, strict=True):
        he = settings.init == "he" or (settings.init == "auto" and ACTIVATIONS[name].rectifier)
        variance = 2 / before if he else 2 / (before + units)
        w, b = rng.normal(0, sqrt(variance), (units, before)), np.zeros(units)
        if settings.init == "auto" and not weights and data.raster:
            # Faint noise, so that what a unit learns soon shows in the picture of its weights.
            w *= 0.25
        elif settings.init == "auto" and not weights and settings.layers and name != "identity":
            # Each first-layer unit bends at its own place among the points, and not all at their mean.
            length = 1.0 if he else 1.5
            w *= length / np.sqrt(np.vecdot(w, w))[:, None]
            b = (np.arange(units) - (units - 1) / 2) * (3 * length / (units + 1))
        if factor != 1:
            w, b = (factor * each if factor else np.zeros_like(each) for each in (w, b))
        weights.append(w)
        biases.append(b)
    return tuple(weights), tuple(biases)


def is_initial(network: Network, settings: NetworkSettings, data: Dataset) -> bool:
    """Whether the weights are still the ones that the seed gives. Large networks hold them in float32."""
    alike = (tuple(settings.sizes(data)), _activations(settings, data)) == (
        network.sizes,
        network.activations,
    )
    return alike and np.allclose(initial_weights(settings, data), network.flat(), rtol=1e-7, atol=0)


def same_scaling(one: Network, other: Network) -> bool:
    pairs = (one.input_scaling, other.input_scaling), (one.output_scaling, other.output_scaling)
    return all(np.array_equal([a.shift, a.scale], [b.shift, b.scale]) for a, b in pairs)


def _scalings(
    features: Sequence[Feature], output: str, settings: NetworkSettings, data: Dataset
) -> tuple[Scaling, Scaling]:
    width = len(features)
    if not settings.scaling:
        inputs, targets = Scaling.identity(width), Scaling.identity(data.outputs)
    elif raster := data.raster:
        # All pixels alike: standardising each would blow up those at the edge, which are nearly always paper.
        inputs = Scaling(np.full(width, raster.paper), np.full(width, raster.ink - raster.paper))
        targets = Scaling.identity(data.outputs)
    else:
        x, y = evaluate(features, data.training.x), data.training.y
        if not np.isfinite(x).all():
            rows = usable(features, data.training)
            x, y = x[rows], y[rows]
        # For a few points, one call costs half as much as two.
        both = Scaling.standard(np.concatenate([x.T, y.T]).T if output == "identity" else x)
        inputs = Scaling(both.shift[:width], both.scale[:width])
        low, high = ACTIVATIONS[output].bounds
        if output == "identity":
            targets = Scaling(both.shift[width:], both.scale[width:])
        elif output == "softmax":
            targets = Scaling.identity(data.outputs)
        elif high < np.inf:
            # Targets stay clear of the ends, which a bounded unit only approaches.
            targets = Scaling.onto(y, (9 * low + high) / 10, (low + 9 * high) / 10)
        else:
            targets = Scaling(np.zeros(data.outputs), magnitude(np.abs(y).max(axis=0, initial=0.0)))
    if settings.output_factor and output != "softmax":
        targets = Scaling(np.zeros(data.outputs), np.full(data.outputs, settings.output_factor))
    return inputs, targets


def rescaled(network: Network, settings: NetworkSettings, data: Dataset) -> Network:
    """The same function, written for the scalings of other points."""
    if data.raster:
        return network
    if not (settings.scaling and network.trainable and usable(network.features, data.training).any()):
        return network
    inputs, targets = _scalings(network.features, network.activations[-1], settings, data)
    w, b = list(network.weights), list(network.biases)
    with np.errstate(all="ignore"):
        old = network.input_scaling
        inputs = _steadied(old, inputs, np.abs(w[0]).max(axis=0) * inputs.scale / old.scale < 0.25)
        b[0] = b[0] + w[0] @ old.apply(inputs.shift)
        w[0] = w[0] * (inputs.scale / old.scale)
        old = network.output_scaling
        if network.activations[-1] == "identity":
            targets = _steadied(old, targets, np.abs(w[-1]).max(axis=1) * old.scale / targets.scale > 4)
            b[-1] = b[-1] * (old.scale / targets.scale) + targets.apply(old.shift)
            w[-1] = w[-1] * (old.scale / targets.scale)[:, None]
        else:
            # No change of weights undoes a new map after a curved output.
            targets = old
    if not all(np.isfinite(array).all() for array in (w[0], b[0], w[-1], b[-1])):
        return network
    return replace(network, weights=tuple(w), biases=tuple(b), input_scaling=inputs, output_scaling=targets)


def _steadied(old: Scaling, new: Scaling, weights_would_suffer: Array) -> Scaling:
    """The new scaling, except in columns where following it would spoil what has been learnt."""
    # The first points of a stroke have next to no spread. Weights trained at that scale are
    # far too steep once the stroke has grown. (A scale of 1 stands for no spread at all.)
    huddled = ((new.scale < old.scale / 4) & weights_would_suffer) | (new.scale == 1)
    # Following a wild point would round the biases away, and removing it would not bring them back.
    wild = np.maximum(new.scale, np.abs(new.shift - old.shift)) > 1e6 * old.scale
    return Scaling(np.where(wild, old.shift, new.shift), np.where(huddled | wild, old.scale, new.scale))
