"""From any picture or drawing to the few grey pixels that a network receives."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from playground.data.dataset import Array
from playground.data.raster import Raster

# Places on the pad, from (0, 0) at its top left to (1, 1).
Stroke = Sequence[tuple[float, float]]
# The pen's width, as a share of the pad.
PEN = 0.07
# Thinner lines, as a share of the figure's size, are widened to this: the digits' own are about as thick.
_LINE = 0.115
# Lines are widened at this many times the final size.
_FINE = 4


def ink_of(picture: Image.Image) -> Array:
    """How far each pixel is from the paper, from 0 to 1. The paper is the colour round the edge."""
    if picture.mode in ("1", "L", "I", "F") or picture.mode.startswith("I;"):
        colours = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)[..., None]
    else:
        colours = _flattened(np.asarray(picture.convert("RGBA"), np.float32))
    distance = np.abs(colours - np.median(_edge(colours), axis=0)).sum(axis=2)
    most = float(distance.max())
    # Grain and shadow show at the edge too.
    grain = min(2.5 * float(np.quantile(_edge(distance), 0.75)), 0.45 * most)
    return np.clip((distance - grain) / (most - grain or 1), 0, 1)


def _edge(pixels: Array) -> Array:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _flattened(rgba: Array) -> Array:
    """What is transparent is paper, whatever colour it hides."""
    rgb, alpha = rgba[..., :3], rgba[..., 3:] / 255
    solid = alpha[..., 0] > 0.9
    if solid.all():
        return rgb
    if solid.any() and solid[_bounds(solid)].mean() > 0.7 and np.ptp(rgb[solid], axis=0).max() > 80:
        # A card with the figure on it, and not the figure alone.
        return alpha * rgb + (1 - alpha) * np.median(rgb[solid], axis=0)
    return alpha


def _bounds(inked: Array) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def drawn(strokes: Sequence[Stroke], side: int = 168) -> Array:
    """The ink on the pad."""
    picture, radius = Image.new("L", (side, side)), PEN * side / 2
    pen = ImageDraw.Draw(picture)
    for stroke in strokes:
        places = [(x * side, y * side) for x, y in stroke]
        pen.line(places, 255, round(2 * radius))
        for x, y in places:
            pen.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), 255)
    return np.asarray(picture, np.float32) / 255


def prepared(ink: Array, raster: Raster, centred: bool = True) -> Array:
    """Cropped, fitted into the raster's box and centred by its mass, as the digits were; or only shrunk."""
    if not centred or not (ink > 0.2).any():
        return _resized(ink, raster.shape)
    figure = ink[_bounds(ink > 0.2)]
    if max(figure.shape) > raster.box:
        figure = _widened(_fitted(figure, _FINE * raster.box, raster.shape, _FINE))
    figure = _fitted(figure, raster.box, raster.shape)
    result, corner = np.zeros(raster.shape), []
    for axis, room in enumerate(raster.shape):
        mass = figure.sum(axis=1 - axis)
        middle = mass @ np.arange(len(mass)) / mass.sum()
        corner.append(min(max(round(room / 2 - middle), 0), room - len(mass)))
    result[corner[0] :, corner[1] :][: len(figure), : figure.shape[1]] = figure / figure.max()
    return result


def _fitted(figure: Array, box: int, room: tuple[int, int], fine: int = 1) -> Array:
    height, width = figure.shape
    factor = min(box / max(height, width), fine * room[0] / height, fine * room[1] / width)
    return _resized(figure, (max(round(height * factor), 1), max(round(width * factor), 1)))


def _resized(ink: Array, shape: tuple[int, int]) -> Array:
    way = Image.Resampling.BOX if shape[0] <= len(ink) else Image.Resampling.BICUBIC
    return np.asarray(Image.fromarray(ink.astype(np.float32)).resize(shape[::-1], way), float).clip(0, 1)


def _widened(figure: Array) -> Array:
    """A fine pen's line would fade away when the picture shrinks."""
    figure = np.minimum(figure / np.quantile(figure[figure > 0.2 * figure.max()], 0.6), 1)
    # A line's width is twice its area over its outline.
    width = 2 * figure.sum() / np.hypot(*np.gradient(np.pad(figure, 2))).sum()
    for step in range(round((_LINE * max(figure.shape) - width) / 2)):
        wide = np.pad(figure, 2)
        across = np.maximum.reduce([wide[:, :-2], wide[:, 1:-1], wide[:, 2:]])
        # A cross and a square in turn make a round pen.
        beside = across if step % 2 else wide[:, 1:-1]
        figure = np.maximum.reduce([across[1:-1], beside[:-2], beside[2:]])
    return figure
