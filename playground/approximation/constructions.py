"""Three ways to wire a network by hand so that it follows a function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.network.model import Network

Method = Literal["staircase", "increments", "ramps"]
# How much u grows across one piece in a logistic unit that stands in for a step.
STEEPNESS = 7.0


@dataclass(frozen=True, eq=False)
class Pieces:
    """Straight pieces: number i runs from `left[i]` at `borders[i]` to `right[i]` at the next border."""

    borders: Array
    left: Array
    right: Array

    @classmethod
    def of(cls, function: Callable[[Array], Array], borders: Array, method: Method) -> "Pieces":
        if method == "ramps":
            values = function(borders)
            return cls(borders, values[:-1], values[1:])
        heights = function(borders[:-1] / 2 + borders[1:] / 2)
        return cls(borders, heights, heights)

    def __len__(self) -> int:
        return len(self.left)

    @cached_property
    def slopes(self) -> Array:
        with np.errstate(all="ignore"):
            return (self.right - self.left) / np.diff(self.borders)

    def containing(self, x: Array | float) -> Array:
        """A border belongs to the piece on its right, but the last one to the last piece."""
        return np.searchsorted(self.borders[1:-1], x, side="right")

    def value(self, piece: Array, x: Array) -> Array:
        return self.left[piece] + self.slopes[piece] * (x - self.borders[piece])


def construct(pieces: Pieces, method: Method) -> Network:
    """The network whose output is these pieces. A unit's threshold is θ = −b."""
    borders, n = pieces.borders, len(pieces)
    if method == "staircase":
        # Just above the right end, so that the last piece is still on there.
        thresholds = np.append(borders[:-1], borders[-1] + np.spacing(abs(borders).max()))
        left_but_not_right = np.eye(n, n + 1) - np.eye(n, n + 1, 1)
        return Network.from_weights(
            [np.ones((n + 1, 1)), left_but_not_right, [pieces.left]],
            [-thresholds, np.full(n, -0.5), [0.0]],
            ["step", "step", "identity"],
        )
    ramps = method == "ramps"
    with np.errstate(all="ignore"):
        changes = np.diff(pieces.slopes if ramps else pieces.left, prepend=0)
    if not np.isfinite(changes).all():
        raise InputError("The function is too steep: the weights would be too large to compute.")
    return Network.from_weights(
        [np.ones((n, 1)), [changes]],
        [-borders[:-1], [pieces.left[0] if ramps else 0.0]],
        ["relu" if ramps else "step", "identity"],
    )


def softened(pieces: Pieces, method: Method) -> Network:
    """The construction with logistic units for steps, so that it has slopes to train on."""
    network = construct(pieces, method)
    if method == "ramps":
        return network
    weights, biases = list(network.weights), list(network.biases)
    widths, units = np.diff(pieces.borders), len(biases[0])
    # A unit rises within the narrower of the two pieces at its border.
    steepness = STEEPNESS / np.minimum(np.r_[widths[0], widths], np.r_[widths, widths[-1]])[:units]
    # A logistic unit is only half on at its threshold, so the outer ones move out of the range.
    thresholds = pieces.borders + np.r_[-widths[0], np.zeros(len(widths) - 1), widths[-1]] / 2
    weights[0], biases[0] = steepness[:, None], -steepness * thresholds[:units]
    if method == "staircase":
        # The more units are off, the further off each must be.
        gain = 6 + 2 * np.log(len(pieces))
        weights[1], biases[1] = gain * weights[1], gain * biases[1]
    return Network.from_weights(weights, biases, [*["logistic"] * (len(weights) - 1), "identity"])
