"""The shipped digits, the smaller sets that are made from them, and other pixels as points."""

import re
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.core.resources import resource
from playground.data.columns import WholeTable
from playground.data.dataset import Array, Dataset, input_names
from playground.data.raster import Raster

CREDIT = "From MNIST, by Yann LeCun and Corinna Cortes, after NIST. Licence: CC BY-SA 3.0."
TEST_SHARE = 0.2
# With fewer, every picture is needed for training.
LEAST_TO_SPLIT = 50


class Digits(NamedTuple):
    title: str
    classes: str = "0123456789"
    most: int | None = None


SETS = {
    "digits": Digits("All ten digits"),
    "digits-few": Digits("500 digits", most=500),
    "digits-0-1": Digits("0 and 1", "01"),
    "digits-3-8": Digits("3 and 8", "38"),
    "digits-4-9": Digits("4 and 9", "49"),
}


@cache
def digits() -> tuple[Array, Array]:
    """A row of pixels for each picture, and its digit."""
    with np.load(resource("digits", "digits.npz")) as file:
        return file["pixels"], file["labels"]


@cache
def shipped(name: str) -> Dataset:
    if name not in SETS:
        raise InputError(f"There are no pictures called {name!r}. The sets are {', '.join(SETS)}.")
    (pixels, labels), chosen = digits(), SETS[name]
    wanted = [*map(int, chosen.classes)]
    ids = np.flatnonzero(np.isin(labels, wanted))[: chosen.most]
    data = of_bytes(pixels[ids], np.searchsorted(wanted, labels[ids]), tuple(chosen.classes), CREDIT)
    return replace(data, ids=ids, raster=Raster(shipped=name))


def of_bytes(pixels: Array, labels: Array, classes: tuple[str, ...], source: str = "") -> Dataset:
    """Rows of 28×28 bytes."""
    y, test = labels.astype(float)[:, None], np.zeros(len(pixels), bool)
    return Dataset(
        pixels, y, test, _names(pixels.shape[1]), ("class",), classes, None, source, raster=Raster()
    )


_names = cache(input_names)


def blank(classes: tuple[str, ...] = ("circle", "cross", "star")) -> Dataset:
    """No pictures yet, for drawing one's own."""
    return of_bytes(np.zeros((0, 28 * 28), np.uint8), np.zeros(0), classes)


def unopened() -> Dataset:
    """Stands for the digits until they are chosen, so that no other work waits for them."""
    return replace(blank(tuple(SETS["digits"].classes)), raster=Raster(shipped="digits"))


def is_unopened(data: Dataset) -> bool:
    return bool(data.raster and data.raster.shipped and not len(data))


def own_gone(old: Dataset, new: Dataset) -> int:
    """How many of a user's drawings and files went with their set. Removing some of them is no such loss."""
    if old.raster is None or new is old:
        return 0
    drawn = old.ids[old.drawn]
    files_stay = old.raster.shipped or (len(new) and new.source == old.source and not new.drawn.all())
    return len(drawn) * (not new.includes(drawn)) + (0 if files_stay else len(old) - len(drawn))


def with_tests(data: Dataset) -> Dataset:
    return data.split(usual_test_share(data), 0)


@cache
def shipped_with_tests(name: str) -> Dataset:
    """Shared, or each step of a lesson would keep its own copies of the training and test pictures."""
    return with_tests(shipped(name))


def usual_test_share(data: Dataset) -> float:
    return TEST_SHARE if data.raster and len(data) >= LEAST_TO_SPLIT else 0.0


def size_of(size: Any) -> tuple[int, int]:
    """The width and height, from "28x28" or a pair."""
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    if not (found := re.fullmatch(r"\s*([1-9]\d{0,5})\s*[x×]\s*([1-9]\d{0,5})\s*", text.lower())):
        raise InputError(f"Give the pictures' width and height, such as 28x28, not {size!r}.")
    return int(found[1]), int(found[2])


def of_table(data: Dataset, size: Any) -> Dataset:
    """Points whose inputs are pixels, in their own units. New pictures are made to look like them."""
    width, height = size_of(size)
    limits.require_at_most(width * height, limits.INPUTS, "pixels in a picture")
    limits.require_at_most(len(data), limits.PICTURES, "pictures")
    if not data.classes:
        raise InputError("Pictures need classes: name the column of their labels, and classify.")
    if data.categories:
        raise InputError(f"Pixels are numbers, but '{data.categories[0].name}' holds text.")
    if data.inputs != width * height:
        raise InputError(
            f"A picture of {width}×{height} has {width * height:,} pixels, but there are "
            f"{data.inputs:,} inputs."
        )
    if not len(data) or (low := float(data.x.min())) == (high := float(data.x.max())):
        raise InputError("The pictures are blank: every pixel has the same value.")
    sample = data.thinned(500).x.reshape(-1, height, width)
    light = np.median(sample[:, [0, -1]][..., [0, -1]]) > low / 2 + high / 2
    paper, ink = (high, low) if light else (low, high)
    inked = (sample - paper) / (ink - paper) > 0.2
    box = np.median(np.maximum(inked.any(axis=1).sum(axis=1), inked.any(axis=2).sum(axis=1)))
    return replace(data, raster=Raster(width, height, paper, ink, max(round(box), 1)), table=WholeTable())
