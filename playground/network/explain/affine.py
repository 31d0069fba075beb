"""Linear layers as affine maps: their general form, and how two become one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

import numpy as np
from msgspec import Struct

from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.network.model import Network
from playground.network.settings import NetworkSettings

FactorName = Literal["act", "out", "theta", "xi"]


class Factor(Struct, frozen=True, forbid_unknown_fields=True):
    """One unit's entry of D_act, D_out, θ or ξ. Layer 0 is the inputs."""

    layer: int
    unit: int
    name: FactorName
    value: float


class Affine(NamedTuple):
    a: Array
    b: Array


class Merge(NamedTuple):
    """The map from layer `start` to a linear layer, the map on from it, and the two as one."""

    start: int
    first: Affine
    second: Affine
    merged: Affine


def has_linear_layer(settings: NetworkSettings) -> bool:
    return any(layer.activation == "identity" for layer in settings.layers)


def linear_layers(network: Network) -> list[int]:
    return [layer for layer, name in enumerate(network.activations, 1) if name == "identity"]


def factors_of(network: Network, layer: int, factors: Sequence[Factor]) -> dict[FactorName, Array]:
    """A layer's four vectors. Where no factor is given they describe the layer as it is."""
    b = network.biases[layer - 1]
    plain = np.ones(len(b)), np.ones(len(b)), -b, np.zeros(len(b))
    vectors = dict(zip(get_args(FactorName), plain, strict=True))
    for factor in factors:
        if factor.layer == layer and 0 <= factor.unit < len(b):
            vectors[factor.name][factor.unit] = factor.value
    return vectors


@np.errstate(all="ignore")
def with_factors(network: Network, factors: Sequence[Factor]) -> Network:
    """Each linear layer as A = D_out·D_act·W and b = −D_out·θ − ξ."""
    if not factors:
        return network
    weights, biases = list(network.weights), list(network.biases)
    for layer in linear_layers(network):
        v = factors_of(network, layer, factors)
        weights[layer - 1] = (v["out"] * v["act"])[:, None] * weights[layer - 1]
        biases[layer - 1] = -v["out"] * v["theta"] - v["xi"]
    return replace(network, weights=tuple(weights), biases=tuple(biases))


def collapsed(network: Network) -> Network:
    if "identity" not in network.activations[:-1]:
        raise InputError("No hidden layer is linear, so there is nothing to collapse.")
    smaller = network.collapse()
    if not np.isfinite(smaller.flat()).all():
        raise InputError("The products of these weights are too large to compute.")
    return smaller


@np.errstate(all="ignore")
def unscaled(network: Network) -> Affine:
    """A network of one layer with its scaling multiplied in: features to y or, if its output bends, to u."""
    inputs, outputs = network.input_scaling, network.output_scaling
    a = network.weights[0] / inputs.scale
    b = network.biases[0] - a @ inputs.shift
    if network.activations[0] != "identity":
        return Affine(a, b)
    return Affine(outputs.scale[:, None] * a, outputs.restore(b))


def start_of(network: Network, middle: int) -> int:
    """The nearest layer before a linear one that the collapse keeps."""
    return max(set(range(middle)) - set(linear_layers(network)))


def merge_at(network: Network, middle: int) -> Merge:
    """The step of the collapse that removes one linear hidden layer, after those before it have gone."""

    def up_to(layer: int) -> Affine:
        part = replace(
            network,
            weights=network.weights[:layer],
            biases=network.biases[:layer],
            activations=network.activations[:layer],
        ).collapse()
        return Affine(part.weights[-1], part.biases[-1])

    start = start_of(network, middle)
    onward = network.weights[middle].copy()
    onward[:, [j for hidden, j in network.off if hidden == middle - 1]] = 0
    return Merge(start, up_to(middle), Affine(onward, network.biases[middle]), up_to(middle + 1))
