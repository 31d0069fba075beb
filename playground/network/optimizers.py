"""Rules that turn a batch's mean gradient g into a change of the weights w.

m and v are running sums of g and g², which start at 0. Textbooks keep running means; their factors
1 − β are folded into the rate and into ε here, which saves a multiplication for each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from playground.data.dataset import Array

EPSILON = 1e-8


@dataclass(frozen=True)
class Optimizer:
    title: str
    # (w, g, rate, *sums). Levenberg–Marquardt has none: it solves for its step.
    update: Callable[..., None] | None
    # A rate that suits it.
    rate: float = 0.01
    sums: int = 0
    # A factor on the rate, by the number of the update.
    correction: Callable[[Any], Any] | None = None
    # For one that divides by the gradient's size, so that its rate is a distance: the distance that suits it,
    # in steps of plain descent. Adagrad's steps shrink from the first, and RMSProp's never do.
    stride: float | None = None


def sgd(w: Array, g: Array, rate: Array) -> None:
    w -= rate * g


def momentum(w: Array, g: Array, rate: Array, m: Array) -> None:
    m[:] = 0.9 * m + g
    w -= rate * m


def nesterov(w: Array, g: Array, rate: Array, m: Array) -> None:
    m[:] = 0.9 * m + g
    w -= rate * (0.9 * m + g)


def adagrad(w: Array, g: Array, rate: Array, v: Array) -> None:
    v += np.square(g)
    w -= rate * g / (np.sqrt(v) + EPSILON)


def rmsprop(w: Array, g: Array, rate: Array, v: Array) -> None:
    v[:] = 0.9 * v + np.square(g)
    w -= g / (np.sqrt(v) + EPSILON / sqrt(1 - 0.9)) * rate


def adam(w: Array, g: Array, rate: Array, m: Array, v: Array) -> None:
    m[:] = 0.9 * m + g
    v[:] = 0.999 * v + np.square(g)
    w -= m / (np.sqrt(v) + EPSILON / sqrt(1 - 0.999)) * rate


def adam_correction(t: Array) -> Array:
    """The sums start at 0, so early on they stand for more than their size."""
    return (1 - 0.9) / (1 - 0.9**t) * np.sqrt((1 - 0.999**t) / (1 - 0.999))


OPTIMIZERS = {
    "sgd": Optimizer("SGD", sgd, rate=0.05),
    "momentum": Optimizer("Momentum", momentum, rate=0.02, sums=1),
    "nesterov": Optimizer("Nesterov", nesterov, rate=0.02, sums=1),
    "adagrad": Optimizer("Adagrad", adagrad, rate=0.1, sums=1, stride=2),
    "rmsprop": Optimizer(
        "RMSProp", rmsprop, rate=0.003, sums=1, correction=lambda t: 1 / sqrt(1 - 0.9), stride=0.1
    ),
    "adam": Optimizer("Adam", adam, rate=0.01, sums=2, correction=adam_correction, stride=0.5),
    "lm": Optimizer("Levenberg–Marquardt", None),
}
