"""How few digits each coefficient of a headline can do with."""

from collections.abc import Sequence

import numpy as np

from playground.core.numbers import rounded
from playground.data.dataset import Array
from playground.regression.models.base import Function

# Of the curve's rise and fall: about a pixel, within the width of its line.
TOLERANCE = 0.004


@np.errstate(all="ignore")
def fewest_digits(
    function: Function, values: Sequence[float], probes: Array, most: int
) -> dict[float, float]:
    """For the size of each coefficient of a linear model, a rounder one. Together they keep to the curve."""
    terms = np.array([function.evaluate(unit, probes) for unit in np.eye(len(values)).tolist()])
    curve, signs = function.predict(probes), np.sign(values)
    tolerance = TOLERANCE * np.ptp(curve)
    sizes = {abs(value): rounded(abs(value), most) for value in values}
    for digits in range(most - 1, 1, -1):
        for size in sizes:
            tried = sizes | {size: rounded(size, digits)}
            if abs((signs * [tried[abs(value)] for value in values]) @ terms - curve).max() <= tolerance:
                sizes[size] = tried[size]
    return sizes
