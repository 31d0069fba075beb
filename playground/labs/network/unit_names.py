"""Units and weights, and their names in the lectures' notation: layer 1 is the input."""

from collections.abc import Sequence
from dataclasses import replace
from math import floor, inf, log10
from typing import NamedTuple

from playground.core.notation import COMPACT, TEXT
from playground.core.numbers import short, subscript, superscript
from playground.core.working import shortened
from playground.data.dataset import Dataset, input_names
from playground.data.features import Feature
from playground.data.formula.names import without_unit
from playground.labs.network.portraits import Portraits
from playground.network.activations import ACTIVATIONS
from playground.network.explain.traced import parameter
from playground.network.model import Network

_AILMENTS = {
    "dead": "Dead: it outputs 0 at every point, so it cannot learn.",
    "saturated": "Saturated: it is flat at almost every point, so it learns slowly.",
}


class Unit(NamedTuple):
    """Layer 0 is the inputs."""

    layer: int
    j: int


class Weight(NamedTuple):
    """`network.weights[layer][j, i]`, or the bias if `i` is None. It leads into Unit(layer + 1, j)."""

    layer: int
    j: int
    i: int | None


def feature_labels(features: Sequence[Feature], data: Dataset, brief: bool = False) -> list[str]:
    """By the columns' names. `brief` leaves out units, and a category's name before its level."""
    names, bases = [*map(without_unit, data.x_names)] if brief else list(data.x_names), {}
    for category in data.categories:
        bases[category.start], *names[category.inputs] = category.levels if brief else category.names

    def label(feature: Feature) -> str:
        if feature.form == "base" and feature.i in bases:
            return shortened(bases[feature.i])
        if feature == Feature(i=feature.i):
            return shortened(names[feature.i])
        return feature.label(factors, COMPACT if data.x_names == input_names(data.inputs) else TEXT)

    factors = TEXT.names([*map(shortened, names), ""]) if data.x_names != input_names(data.inputs) else names
    return [*map(label, features)]


def labels(network: Network, data: Dataset) -> tuple[list[str], list[str]]:
    """Of the inputs and the outputs. A wider layer than 16 is a mosaic, which has none."""
    named = data.inputs == network.inputs
    data = data if named else replace(data, x_names=input_names(network.inputs), categories=())
    outputs = [shortened(name) for name in data.classes or map(without_unit, data.y_names)]
    own = data.is_table and len(outputs) == network.sizes[-1]
    return feature_labels(network.features[:16], data, True), outputs if own else output_labels(network)


def output_labels(network: Network, letter: str = "y") -> list[str]:
    outputs = network.sizes[-1]
    return [letter] if outputs == 1 else [letter + subscript(k + 1) for k in range(outputs)]


def _plus(shift: float, scale: float) -> str:
    """A shift as a term, to the last digit that its scale is shown with, and so nothing if it is tiny."""
    size = abs(shift)
    digits = floor(log10(size)) - floor(log10(abs(scale) or size)) + 3 if 0 < size < inf else 0
    return f" {'+' if shift > 0 else '−'} {short(size, min(digits, 16))}" if digits > 0 else ""


def scaled_input(network: Network, j: int, name: str) -> tuple[str, str]:
    """What an input unit holds, as the top and bottom of a fraction."""
    shift, scale = network.input_scaling.shift[j], network.input_scaling.scale[j]
    return name + _plus(-shift, scale), short(scale, 3)


def restored_output(network: Network, j: int) -> list[str]:
    """What is done to an output unit's value, in order, to bring it to the user's units."""
    shift, scale = network.output_scaling.shift[j], network.output_scaling.scale[j]
    return [f"× {short(scale, 3)}", *filter(None, [_plus(shift, scale).strip()])]


def activation_title(name: str) -> str:
    return ACTIVATIONS[name].title


def layer_mark(layer: int) -> str:
    return f"⁽{superscript(layer + 1)}⁾"


def weight_name(weight: Weight) -> str:
    j = subscript(weight.j + 1)
    if weight.i is None:
        return f"b{j}{layer_mark(weight.layer + 1)}"
    return f"w{j}{',' * (max(weight.i, weight.j) > 8)}{subscript(weight.i + 1)}{layer_mark(weight.layer + 1)}"


def describe(target: Unit | Weight, shown: Portraits) -> str:
    network, data = shown.network, shown.data
    if isinstance(target, Weight):
        return f"{weight_name(target)} = {short(parameter(network, *target), 4, steady=True)}"
    layer, j = target
    if layer == 0:
        name = feature_labels([network.features[j]], data)[0]
        scaled = network.input_scaling.changes_values
        return "Input: " + ("({}) / {}".format(*scaled_input(network, j, name)) if scaled else name)
    bias = Weight(layer - 1, j, None)
    name = f"{activation_title(network.activations[layer - 1])} unit z{subscript(j + 1)}{layer_mark(layer)}"
    if layer == len(network.weights):
        name = f"Output: {shortened((data.classes or data.y_names)[j])}"
    lines = [f"{name},  {weight_name(bias)} = {short(parameter(network, *bias), 4, steady=True)}"]
    if layer == len(network.weights) and network.output_scaling.changes_values:
        lines.append(f"In your units: f(u) {' '.join(restored_output(network, j))}")
    if ailment := shown.ailments[layer][j]:
        lines.append(_AILMENTS[ailment])
    return "\n".join(lines)
