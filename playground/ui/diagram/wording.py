"""The names of units and weights, in the lectures' notation: layer 1 is the input."""

from playground.data.dataset import input_names, subscript
from playground.data.features import superscript
from playground.data.numbers import short
from playground.network.activations import ACTIVATIONS
from playground.network.model import Network
from playground.network.one_point import parameter
from playground.ui.diagram.layout import Unit, Weight
from playground.ui.diagram.portraits import Portraits

_AILMENTS = {
    "dead": "Dead: it outputs 0 at every point, so it cannot learn.",
    "saturated": "Saturated: it is flat at almost every point, so it learns slowly.",
}


def input_labels(network: Network) -> list[str]:
    return [feature.label(input_names(network.inputs)) for feature in network.features]


def output_labels(network: Network) -> list[str]:
    outputs = network.sizes[-1]
    return ["y"] if outputs == 1 else [f"y{subscript(k + 1)}" for k in range(outputs)]


def activation_title(name: str) -> str:
    return ACTIVATIONS[name].title if name in ACTIVATIONS else name.title()


def layer_mark(layer: int) -> str:
    return f"⁽{superscript(layer + 1)}⁾"


def weight_name(weight: Weight) -> str:
    j = subscript(weight.j + 1)
    if weight.i is None:
        return f"b{j}{layer_mark(weight.layer + 1)}"
    return f"w{j}{',' * (max(weight.i, weight.j) > 8)}{subscript(weight.i + 1)}{layer_mark(weight.layer + 1)}"


def weight_value(network: Network, weight: Weight) -> float:
    return parameter(network, *weight)


def describe(target: Unit | Weight, shown: Portraits) -> str:
    network, data = shown.network, shown.data
    if isinstance(target, Weight):
        return f"{weight_name(target)} = {short(weight_value(network, target), 4, steady=True)}"
    layer, j = target
    if layer == 0:
        return f"Input: {network.features[j].label(data.x_names)}"[:60]
    bias = Weight(layer - 1, j, None)
    name = f"{activation_title(network.activations[layer - 1])} unit z{subscript(j + 1)}{layer_mark(layer)}"
    if layer == len(network.weights):
        name = f"Output: {(data.classes or data.y_names)[j][:30]}"
    lines = [f"{name},  {weight_name(bias)} = {short(weight_value(network, bias), 4, steady=True)}"]
    if layer == len(network.weights) and network.output_scaling.changes_values:
        shift, scale = network.output_scaling.shift[j], network.output_scaling.scale[j]
        lines.append(
            f"In your units: {short(scale)}·f(u)" + f" + {short(shift)}".replace("+ −", "− ") * bool(shift)
        )
    if ailment := shown.ailments[layer][j]:
        lines.append(_AILMENTS[ailment])
    return "\n".join(lines)
