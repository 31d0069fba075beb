"""Network settings that work without tuning."""

from msgspec.structs import replace

from playground.data.dataset import Dataset, Recipe
from playground.network.settings import Layer, NetworkSettings

# The window's penalty for Levenberg–Marquardt: a point dragged close to another should not throw the curve.
LM_L2 = 3e-4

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
    width = 8 if max(data.inputs, data.outputs) <= 8 else 16
    return NetworkSettings(layers=_tanh(width, width), batch_size=_batch_size(len(data)))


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
