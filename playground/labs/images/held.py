"""What a network makes of the picture in hand."""

from typing import NamedTuple

import numpy as np

from playground.data.dataset import Array, Dataset
from playground.data.images.hand import Hand
from playground.data.images.preparing import drawn, prepared
from playground.network.explain.pixels import pixel_gradient, pushed
from playground.network.model import Network, Trace


class Held(NamedTuple):
    # What the network receives, from 0 for paper to 1 for ink.
    levels: Array
    # Its class, unless it is a drawing.
    label: int | None


def held(hand: Hand, data: Dataset) -> Held | None:
    assert data.raster is not None
    if hand.strokes:
        return Held(prepared(drawn(hand.strokes), data.raster, hand.centred), None)
    if hand.picture is None or not len(rows := np.flatnonzero(data.ids == hand.picture)):
        return None
    return Held(data.raster.levels(data.x[rows[0]]).clip(0, 1), int(data.labels[rows[0]]))


def first_picture(data: Dataset) -> int | None:
    ids = (data.held_out if data.test_count else data).ids
    return int(ids[0]) if len(ids) else None


class Passes(NamedTuple):
    """One picture's way forwards and backwards. A drawing's class is taken to be its reading."""

    network: Network
    data: Dataset
    picture: Held
    label: int
    trace: Trace
    gradient: Array


def passes(network: Network, data: Dataset, picture: Held) -> Passes:
    assert data.raster is not None
    x = data.raster.inputs(picture.levels)
    label = int(network.predict(x[None]).argmax()) if picture.label is None else picture.label
    trace = network.trace(x, label)
    with np.errstate(all="ignore"):
        return Passes(network, data, picture, label, trace, pixel_gradient(network, data.raster, trace))


class Push(NamedTuple):
    classes: tuple[str, ...]
    pictures: Array
    chances: Array


@np.errstate(all="ignore")
def push(network: Network, data: Dataset, picture: Held, target: int | None) -> Push:
    """Towards any class, if the target is none of these."""
    assert data.raster is not None
    target = target if target in range(data.outputs) else None
    return Push(data.classes, *pushed(network, data.raster, picture.levels, target))
