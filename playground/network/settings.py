"""Everything a user can choose about a network and its training."""

from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from playground.core import limits
from playground.data.dataset import Dataset, Seed
from playground.data.features import Feature, plain_features, raw_features
from playground.network.activations import ACTIVATIONS
from playground.network.optimizers import OPTIMIZERS

if TYPE_CHECKING:
    Hidden = str
    Output = str
    OptimizerName = str
else:
    # msgspec checks a name against these, in settings, lessons and saved files alike.
    Hidden = Literal[*(name for name, f in ACTIVATIONS.items() if f.hidden)]
    Output = Literal[*(name for name, f in ACTIVATIONS.items() if f.output)]
    OptimizerName = Literal[*OPTIMIZERS]
Penalty = Annotated[float, Meta(ge=0, le=1000)]


class Layer(Struct, frozen=True, forbid_unknown_fields=True):
    units: Annotated[int, Meta(ge=1, le=limits.UNITS)]
    activation: Hidden = "tanh"


class NetworkSettings(Struct, frozen=True, forbid_unknown_fields=True):
    # No features means the inputs as they are.
    features: Annotated[tuple[Feature, ...], Meta(max_length=limits.FEATURES)] = ()
    layers: Annotated[tuple[Layer, ...], Meta(max_length=limits.HIDDEN_LAYERS)] = (Layer(8), Layer(8))
    # Classes always get softmax.
    output: Output = "identity"
    # A fixed factor on the output in place of target scaling: the Y of a logistic curve.
    output_factor: float | None = None
    scaling: bool = True
    init: Literal["auto", "xavier", "he", "zeros"] = "auto"
    init_scale: Annotated[float, Meta(gt=0, le=100)] = 1.0
    seed: Seed = 0

    optimizer: OptimizerName = "adam"
    learning_rate: Annotated[float, Meta(gt=0, le=1e6)] = 0.01
    batch_size: Annotated[int, Meta(ge=1)] = 16
    l1: Penalty = 0.0
    l2: Penalty = 0.0
    dropout: Annotated[float, Meta(ge=0, le=0.9)] = 0.0
    # In each epoch the rate is learning_rate / (1 + decay·epoch).
    decay: Annotated[float, Meta(ge=0, le=1000)] = 0.0
    # Each training picture is moved by up to this many pixels each way, anew in every epoch.
    shift: Annotated[int, Meta(ge=0, le=limits.SHIFT)] = 0
    # (hidden layer, unit) pairs, counted from 0, whose output is held at 0.
    off: tuple[tuple[int, int], ...] = ()

    epochs: Annotated[int, Meta(ge=0)] | None = None
    target_loss: Annotated[float, Meta(ge=0)] | None = None
    stop_on_convergence: bool = False

    def features_for(self, data: Dataset) -> tuple[Feature, ...]:
        if data.raster:
            return raw_features(data.inputs)
        # A lone unit in the table's own units is a regression, where a category's first level is the bias.
        is_regression = not (self.layers or self.scaling or data.classes)
        return self.features or (raw_features(data.inputs) if is_regression else plain_features(data))

    def sizes(self, data: Dataset) -> list[int]:
        return [len(self.features_for(data)), *(layer.units for layer in self.layers), data.outputs]

    def parameters(self, data: Dataset) -> int:
        return sum((before + 1) * units for before, units in pairwise(self.sizes(data)))

    @property
    def shape(self) -> str:
        units = [layer.units for layer in self.layers]
        if len(units) > 3 and len(set(units)) == 1:
            return f"{len(units)}×{units[0]}"
        return "-".join(map(str, units)) or "no hidden layer"

    @property
    def activation_titles(self) -> str:
        return "/".join(dict.fromkeys(ACTIVATIONS[layer.activation].title for layer in self.layers))

    @property
    def blueprint(self) -> tuple[object, ...]:
        """What the starting weights depend on. A change to any of it starts the run again."""
        return (
            self.features,
            self.layers,
            self.output,
            self.output_factor,
            self.scaling,
            self.init,
            self.init_scale,
            self.seed,
        )
