"""Pictures and weights as pixels to paint."""

import numpy as np

from playground.data.dataset import Array
from playground.data.raster import Raster
from playground.network.model import Network
from playground.scene import shading
from playground.scene.theme import Theme


def inked(levels: Array, theme: Theme) -> Array:
    """Ink on the card's colour."""
    return shading.tinted(np.zeros(levels.shape, np.intp), levels, (theme.ink,), theme, 1.0)


def signed(values: Array) -> Array:
    """Each picture of a stack from −1 to 1, by its own spread. The few largest values are cut off."""
    with np.errstate(all="ignore"):
        values = values / np.abs(values).max(axis=(-2, -1), keepdims=True)
        return values / np.minimum(3 * np.sqrt(np.square(values).mean(axis=(-2, -1), keepdims=True)), 1)


def weight_levels(network: Network, raster: Raster, most: int | None = None) -> Array:
    """Each first-layer unit's weights as a picture. Where it is positive, ink excites the unit."""
    with np.errstate(all="ignore"):
        weights = network.weights[0][:most] * ((raster.ink - raster.paper) / network.input_scaling.scale)
        # One scale for all, and not too small a one: a unit that has learnt nothing stays pale.
        levels = weights / max(2.5 * np.sqrt(np.square(weights).mean()), 0.08)
        return levels.astype(np.float32).reshape(-1, *raster.shape)


def mosaic(network: Network, raster: Raster, theme: Theme, columns: int = 4, rows: int = 3) -> Array:
    """The first units' weights side by side, in one picture."""
    levels = weight_levels(network, raster, columns * rows)
    levels = np.pad(levels, ((0, columns * rows - len(levels)), (1, 1), (1, 1)))
    lines = levels.reshape(rows, columns, *levels.shape[1:]).swapaxes(1, 2)
    return shading.diverging(lines.reshape(rows * levels.shape[1], -1), theme)
