"""Numbers as colours. Plain NumPy, so that the worker can do it."""

from functools import cache

import numpy as np

from playground.data.dataset import Array
from playground.scene.theme import Theme


def rgb(name: str) -> Array:
    return np.array(list(bytes.fromhex(name[1:])), np.float32)


def _packed(colours: Array) -> Array:
    """Rows of red, green and blue as the 32-bit pixels of an image."""
    red, green, blue = np.moveaxis(colours.round().astype(np.uint32), -1, 0)
    return np.uint32(0xFF000000) | red << 16 | green << 8 | blue


@cache
def _scale(theme: Theme, strength: float) -> Array:
    level = np.linspace(-1, 1, 255)[:, None]
    card, ends = rgb(theme.card), np.where(level < 0, rgb(theme.negative), rgb(theme.positive))
    return _packed(card + (ends - card) * strength * abs(level))


def diverging(levels: Array, theme: Theme, strength: float = 1.0) -> Array:
    """Pixels for levels from −1 to 1; zero, and anything undefined, fades into the card."""
    steps = np.minimum(np.maximum(levels, -1), 1) * 127 + 127.5
    steps[np.isnan(steps)] = 127
    return _scale(theme, strength).take(steps.astype(np.intp))


def shade(level: float, theme: Theme) -> str:
    """One colour of the diverging scale."""
    return f"#{diverging(np.array([level], float), theme)[0] & 0xFFFFFF:06x}"


def paled(colour: str, strength: float, theme: Theme) -> str:
    """Between the card's colour at 0 and this one at 1."""
    card = rgb(theme.card)
    return f"#{_packed(card + (rgb(colour) - card) * strength) & 0xFFFFFF:06x}"


@cache
def _tints(colours: tuple[str, ...], theme: Theme, strength: float) -> Array:
    card = rgb(theme.card)
    ends = np.array([rgb(name) for name in colours])[:, None]
    return _packed(card + (ends - card) * strength * np.linspace(0, 1, 128)[:, None])


def tinted(which: Array, amount: Array, colours: tuple[str, ...], theme: Theme, strength: float) -> Array:
    """Pixels in one of several colours each, from the card's colour at 0 to `strength` of it at 1."""
    steps = (np.fmin(np.fmax(amount, 0), 1) * 127).astype(np.intp)
    return _tints(colours, theme, strength).take(which * 128 + steps)


def regions(probabilities: Array, theme: Theme, hard: bool = False) -> Array:
    """Each place in the colour of its likeliest class (the first axis), paler where that is in doubt."""
    classes = len(probabilities)
    best = probabilities.max(axis=0)
    sureness = np.full_like(best, 0.8) if hard else (best * classes - 1) / max(classes - 1, 1)
    return tinted(probabilities.argmax(axis=0), sureness, theme.classes, theme, 0.42)


def lit(pixels: Array, light: Array, cover: Array, theme: Theme) -> Array:
    """Pixels of a surface under `light` from 0 to 1, which hide `cover` of what is behind them."""
    # Shadows lean to the accent. Dark ground cannot be darkened much, so there the light adds a sheen.
    shadow, sheen = 0.3 + 0.5 * rgb(theme.accent) / 255, (rgb(theme.accent) - rgb(theme.card)).clip(0) * 0.3
    result = (255 * cover).astype(np.uint32) << 24
    for shift, least, extra in zip((16, 8, 0), shadow, sheen, strict=True):
        channel = (pixels >> shift & 255).astype(np.float32) * (least + (1 - least) * light) + extra * light
        result |= (np.minimum(channel, 255) * cover).astype(np.uint32) << shift
    return result
