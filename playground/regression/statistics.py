"""Distributions and tests. SciPy is imported by the first that needs it, since that takes a while."""

import math

import numpy as np

from playground.core.numbers import short
from playground.data.dataset import Array


def t95(freedom: float) -> float:
    """Student's t with 95% of the distribution between −t and t. With infinite freedom it is 1.96."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def p_value(t: float, freedom: float) -> float:
    """The chance of a t at least this far from 0, were the true value 0."""
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(t)))


def chi_squared_verdict(chi_squared: float, freedom: float) -> str:
    """What χ²/ν suggests. Right uncertainties and a right model pass 95 times in 100."""
    from scipy.special import chdtrc

    above, ratio = chdtrc(freedom, chi_squared), f"χ²/ν = {short(chi_squared / freedom, 3)}"
    if above < 0.025:
        cause = "the model misses something, or the uncertainties are too small"
        return f"{ratio} is too large for chance: {cause}."
    if above > 0.975:
        return f"{ratio} is too small for chance: the uncertainties are probably too large."
    return f"{ratio} is consistent with 1: the points scatter about the curve as their uncertainties say."


def is_patterned(residuals: Array, strictness: float = 2.33) -> bool:
    """Whether neighbours are more alike than chance allows, by von Neumann's ratio and so many of its SDs."""
    count, centred = len(residuals), residuals - residuals.mean()
    if count < 6 or not 0 < abs(centred).max() < math.inf:
        return False
    centred /= abs(centred).max()
    alike = 1 - float(np.sum(np.diff(centred) ** 2) / (2 * centred @ centred))
    return alike > max(strictness * math.sqrt((count - 2) / (count * count - 1)), 0.1)
