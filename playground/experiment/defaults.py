"""Network settings that work without tuning."""

from msgspec.structs import replace

from playground.data.dataset import Dataset, Recipe
from playground.network.settings import Layer, NetworkSettings, Optimizer

RATES = {"sgd": 0.05, "momentum": 0.02, "rmsprop": 0.003, "adam": 0.01}
# Enough to keep the curve smooth between a few points, and too little to hold back the fit.
LM_PENALTY = 1e-5
# A dragged point may land close to another, and should not throw the curve about.
LM_DRAWING_PENALTY = 3e-4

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


def _batch_size(points: int) -> int:
    """More points take larger batches, which are both quicker and steadier."""
    return min(max(1 << (points // 25).bit_length(), 16), 256)


def with_optimizer(
    settings: NetworkSettings, name: Optimizer, penalty: float = LM_PENALTY
) -> NetworkSettings:
    """The settings with another optimiser, and the rate and penalty that suit it."""
    if name == "lm":
        return replace(settings, optimizer=name, l2=settings.l2 or penalty)
    added = settings.optimizer == "lm" and settings.l2 in (LM_PENALTY, LM_DRAWING_PENALTY)
    return replace(settings, optimizer=name, learning_rate=RATES[name], l2=0.0 if added else settings.l2)
