"""The same model fitted to fresh samples: their spread is its variance, and their mean shows its bias."""

from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data import presets
from playground.data.dataset import Recipe
from playground.regression.fit import Fit
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve

SAMPLES = 20
# With more points, the fits differ by less than a pixel.
MOST_POINTS = 20_000


def can_resample(recipe: Recipe | None) -> bool:
    return recipe is not None and recipe.count <= MOST_POINTS and presets.truth(recipe) is not None


@lru_cache(maxsize=1)
def fresh_fits(recipe: Recipe, settings: RegressionSettings) -> tuple[Fit, ...]:
    """One for each of the seeds that follow the recipe's, unless the model cannot take that sample."""
    fits = []
    for later in range(1, SAMPLES + 1):
        with suppress(InputError):
            sample = presets.generate(replace(recipe, seed=(recipe.seed + later) % 2**32))
            fits.append(solve(sample, settings, quick=True))
    return tuple(fits)
