"""The one quantile of Student's t that a confidence band needs."""

import math
from functools import lru_cache

import numpy as np


@lru_cache(maxsize=64)
def t95(freedom: float) -> float:
    """The t with 95% of the distribution between −t and t."""
    # With t = √ν·tan θ, the density is proportional to cos^(ν−1) θ.
    height = 2 / math.sqrt(math.pi) * math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    nodes, weights = np.polynomial.legendre.leggauss(32)
    angle = math.atan(1.9 / math.sqrt(freedom))
    for _ in range(12):
        inside = height * angle / 2 * weights @ np.cos(angle / 2 * (nodes + 1)) ** (freedom - 1)
        angle += (0.95 - inside) / (height * math.cos(angle) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(angle)
