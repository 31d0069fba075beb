"""Curves that a logarithm turns into the straight line u = a + b·t."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.notation import bracketed, isolated
from playground.core.numbers import short
from playground.data.dataset import Array


@dataclass(frozen=True)
class Transform:
    """y = factor·eᵘ or, if bounded, y = factor/(1 + eᵘ); t is ln x or x."""

    log_x: bool = False
    bounded: bool = False

    def t(self, x: Array) -> Array:
        return np.log(x) if self.log_x else x

    def u(self, y: Array, factor: float) -> Array:
        """Only a bounded curve is straightened with a factor other than 1."""
        return np.log(factor - y) - np.log(y) if self.bounded else np.log(y)

    def y(self, u: Array, factor: float) -> Array:
        return factor / (1 + np.exp(u)) if self.bounded else factor * np.exp(u)

    def slope(self, y: Array, factor: float) -> Array:
        """dy/du, from y."""
        return y * (y / factor - 1) if self.bounded else y

    def sigma(self, sigma: Array | None, y: Array, factor: float) -> Array | None:
        """The uncertainty of u, from that of y."""
        return None if sigma is None else sigma / abs(self.slope(y, factor))

    def curve(self, coefficients: Sequence[float], ceiling: float, x: Array) -> Array:
        (a, b), t = coefficients, self.t(x[:, 0])
        return self.y(a + b * t, ceiling) if self.bounded else self.y(b * t, a)

    def labels(self, x: str, y: str) -> tuple[str, str]:
        y = bracketed(y)
        return f"ln {bracketed(x)}" if self.log_x else x, f"ln((Y − {y})/{y})" if self.bounded else f"ln {y}"


@dataclass(frozen=True, eq=False)
class Straightened:
    """Every point after the transform; the values of a point outside its domain are not finite."""

    x: Array
    y: Array
    x_label: str
    y_label: str
    outside: Array


def excluded(
    transform: Transform, x: Array, y: Array | None, names: tuple[str, ...], ceiling: float | None
) -> tuple[Array, dict[str, Array]]:
    """The points outside the domain, and for each reason those that it is the first to exclude."""
    reasons = {f"{names[0]} is not above 0": x <= 0} if transform.log_x else {}
    if y is not None:
        reasons[f"{names[1]} is not above 0"] = y <= 0
        if ceiling:
            reasons[f"{names[1]} is not below Y = {short(ceiling, 6)}"] = y >= ceiling
    outside = np.zeros(len(x), bool)
    for mask in reasons.values():
        mask &= ~outside
        outside |= mask
    return outside, {reason: mask for reason, mask in reasons.items() if mask.any()}


def straighten(
    transform: Transform, x: Array, y: Array, names: tuple[str, ...], ceiling: float | None
) -> Straightened:
    names = tuple(map(isolated, names))
    with np.errstate(all="ignore"):
        t, u = transform.t(x), transform.u(y, ceiling or 1.0)
    return Straightened(t, u, *transform.labels(*names), excluded(transform, x, y, names, ceiling)[0])
