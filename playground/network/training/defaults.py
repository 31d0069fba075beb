"""Network settings that work without tuning."""

from msgspec.structs import replace

from playground.data.dataset import Dataset, Recipe
from playground.network.optimizers import OPTIMIZERS
from playground.network.settings import Layer, NetworkSettings

# The window's penalty for Levenberg–Marquardt: a point dragged close to another should not throw the curve.
LM_L2 = 3e-4
# Adam's. With hundreds of inputs, the usual rate would silence many ReLU units for good.
PICTURE_RATE = 0.007

_WIDTHS = {
    "line": (3,),
    "wave": (6, 4),
    "step": (4, 3),
    "bump": (4, 3),
    "chirp": (8, 8),
    "power": (4,),
    "growth": (4,),
    "s_curve": (3,),
    "eight_points": (4, 3),
    "five_points": (3,),
    "blobs": (4,),
    "circles": (5, 3),
    "xor": (5, 3),
    "moons": (5, 3),
    "spirals": (8, 8),
    "plane": (3,),
    "saddle": (6, 4),
    "hills": (8, 4),
}


def _tanh(*widths: int) -> tuple[Layer, ...]:
    return tuple(Layer(units) for units in widths)


def for_preset(recipe: Recipe) -> NetworkSettings:
    widths = _WIDTHS.get(recipe.preset, (8, 8))
    if recipe.classes > 2 and recipe.preset in ("circles", "xor", "moons", "spirals"):
        widths = (8, 8, 8) if recipe.preset == "spirals" or recipe.classes > 5 else (8, 8)
    return NetworkSettings(layers=_tanh(*widths), batch_size=_batch_size(recipe.count))


def for_data(data: Dataset) -> NetworkSettings:
    if data.raster:
        return NetworkSettings(
            layers=(Layer(128, "relu"), Layer(64, "relu")),
            learning_rate=PICTURE_RATE,
            # An epoch of few pictures is only a few updates, so the rate must fall more slowly.
            decay=0.3 if len(data) > 4_000 else 0.2 if len(data) > 1_000 else 0.05,
            batch_size=128 if len(data) > 4_000 else 32,
            # It clears the weights of pixels that say nothing, so that the tiles show what does.
            l2=1e-4,
            shift=data.raster.usual_shift,
        )
    width = 8 if max(data.inputs, data.outputs) <= 8 else 16
    return NetworkSettings(layers=_tanh(width, width), batch_size=_batch_size(len(data)))


def rate_for(optimizer: str, data: Dataset) -> float:
    return PICTURE_RATE if data.raster and optimizer == "adam" else OPTIMIZERS[optimizer].rate


def candidates(data: Dataset, settings: NetworkSettings) -> list[NetworkSettings]:
    """The networks among which validation chooses for a table, the smallest first."""
    # The last weights are the answer, so the steps are short.
    rate = 0.003 if data.training_count < 5_000 else 0.001
    small = replace(settings, layers=for_data(data).layers, learning_rate=rate, init_scale=1.0)
    wide = replace(small, layers=(Layer(32, "gelu"),) * 2)
    # Smooth units take very long to learn a curve with many turns.
    wavy = replace(wide, layers=(Layer(24, "sine"), Layer(8)), init_scale=3.0)
    return [small, wide, wavy] if data.inputs <= 2 else [small, wide]


def _batch_size(points: int) -> int:
    """More points take larger batches, which are both quicker and steadier."""
    return min(max(1 << (points // 25).bit_length(), 16), 256)
