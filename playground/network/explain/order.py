"""The order of the steps, the user's place among them, and moving about."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from playground.data.dataset import Array
from playground.data.frame import Index
from playground.network.explain.affine import Factor
from playground.network.model import Network

Stage = Literal["scale", "sum", "activate", "loss", "delta", "gradient", "update"]
_Coordinate = Annotated[float, Meta(ge=-1e308, le=1e308)]


class PassPosition(Struct, frozen=True, forbid_unknown_fields=True):
    """Places that the network or the data do not have stand for the nearest that they do."""

    # A row of the data; None is the first training point.
    point: Index | None = None
    stage: Stage = "scale"
    # As in the diagram, layer 0 is the inputs; the lectures call it layer 1.
    layer: Index = 0
    unit: Index = 0
    # The unit whose weight into `unit` is inspected; None is the bias.
    source: Index | None = 0
    inspect: Literal["unit", "weight"] = "unit"
    form: Literal["unit", "matrix"] = "unit"
    why: bool = False
    # Significant digits; None is 4, or 3 in the matrices of wide layers.
    digits: Annotated[int, Meta(ge=2, le=15)] | None = None
    # The rate of the single update; None is the largest power of ten, up to 0.1, that lowers the loss.
    rate: Annotated[float, Meta(gt=0, le=1e6)] | None = None

    # For a picture: its step, the percentage of the whole push that Fool it shows, and the class aimed at.
    picture_step: Index = 0
    push: Annotated[int, Meta(ge=0, le=100)] = 0
    towards: Index | None = None

    # Which linear hidden layer's merge is shown, counted from 0.
    merge: Index = 0
    # Whether the general form is open. Only then do `factors` count; `layer` and `unit` are being edited.
    general: bool = False
    factors: tuple[Factor, ...] = ()

    # What the landscape lies over, and the (layer, j, i) of the weights picked for it.
    plane: Literal["run", "weights"] = "run"
    pair: Annotated[tuple[tuple[Index, Index, Index | None], ...], Meta(max_length=2)] = ()
    zoom: Annotated[float, Meta(ge=1 / 64, le=64)] = 1.0
    # Where on it the race starts.
    launch: tuple[_Coordinate, _Coordinate] | None = None
    race_rate: Annotated[float, Meta(gt=0, le=1e6)] = 0.1
    # Whether it, and the map of F, is a surface, and from where that is seen, in degrees.
    surface: bool = False
    bearing: Annotated[float, Meta(ge=-360, le=360)] = 20.0
    pitch: Annotated[float, Meta(ge=10, le=90)] = 50.0
    # Whether the other optimisers join gradient descent on the map of F.
    racing: bool = False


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
    unit = walk.unit
    if layer != walk.layer and 0 < layer < len(network.weights):
        # A unit that a penalty has silenced has only zeros to show.
        heard = _heard(network, layer)
        unit = unit if heard[min(unit, len(heard) - 1)] else int(heard.argmax())
    return replace(walk, stage=stage, layer=layer, unit=unit)


def _heard(network: Network, layer: int) -> Array:
    """Whether each hidden unit has a weight, in or out, that counts beside the largest."""
    into, out = abs(network.weights[layer - 1]).max(axis=1), abs(network.weights[layer]).max(axis=0)
    return (into >= into.max() / 50) | (out >= out.max() / 50)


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
