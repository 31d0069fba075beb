"""The order of the steps, and moving among them."""

from typing import NamedTuple

from msgspec.structs import replace

from playground.network.explain.position import PassPosition, Stage
from playground.network.model import Network


class PassStep(NamedTuple):
    stage: Stage
    layer: int

    @property
    def backward(self) -> bool:
        return self.stage in ("delta", "gradient", "update")


def steps(network: Network) -> list[PassStep]:
    layers = range(1, len(network.sizes))
    return [
        PassStep("scale", 0),
        *(step for layer in layers for step in (PassStep("sum", layer), PassStep("activate", layer))),
        PassStep("loss", layers[-1]),
        *(PassStep("delta", layer) for layer in reversed(layers)),
        *(PassStep("gradient", layer) for layer in reversed(layers)),
        PassStep("update", 1),
    ]


def settled(walk: PassPosition, network: Network) -> PassPosition:
    """The nearest place that this network has."""
    sizes = network.sizes
    last = len(sizes) - 1
    layer = {"scale": 0, "loss": last}.get(walk.stage, min(max(walk.layer, 1), last))
    source = None if walk.source is None else min(walk.source, sizes[max(layer - 1, 0)] - 1)
    return replace(walk, layer=layer, unit=min(walk.unit, sizes[layer] - 1), source=source)


def position(walk: PassPosition, network: Network) -> int:
    """The index among `steps`. The update is one step, whichever layer it shows."""
    layer = 1 if walk.stage == "update" else settled(walk, network).layer
    return steps(network).index(PassStep(walk.stage, layer))


def at_position(walk: PassPosition, network: Network, index: int) -> PassPosition:
    every = steps(network)
    stage, layer = every[min(max(index, 0), len(every) - 1)]
    return replace(walk, stage=stage, layer=layer)


def at_unit(walk: PassPosition, layer: int, unit: int) -> PassPosition:
    """Turn to a unit, staying with the same kind of step if its layer has one."""
    stage = walk.stage
    if layer == 0:
        stage = "scale"
    elif stage == "scale":
        stage = "sum"
    elif stage == "loss":
        stage = "activate"
    return replace(walk, stage=stage, layer=layer, unit=unit)


def title(step: PassStep, network: Network) -> str:
    last, number = step.layer == len(network.weights), step.layer + 1
    output = "Softmax and the target" if network.activations[-1] == "softmax" else "The output"
    return {
        "scale": "Inputs and scaling",
        "sum": f"Weighted sums of layer {number}",
        "activate": output if last else f"Activations of layer {number}",
        "loss": "The loss",
        "delta": "The output delta" if last else f"Deltas of layer {number}",
        "gradient": f"Gradients of layer {number}",
        "update": "The update",
    }[step.stage]
