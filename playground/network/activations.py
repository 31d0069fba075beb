"""Activation functions, each beside its derivative. Menus, exports and pictures all read these records."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import inf, pi, sqrt
from typing import Any

import numpy as np

from playground.data.dataset import Array


@dataclass(frozen=True)
class Activation:
    title: str
    f: Callable[[Array], Array]
    # f′(u), given u and z = f(u).
    slope: Callable[[Array, Array], Any]
    # f and f′ in LaTeX, and then ready for numbers: {u}, {z} = f(u), {s} = z/u, and {v} for u unbracketed.
    latex: tuple[str, str]
    filled: tuple[str, str]
    # f as exported: NumPy on u; then a PyTorch layer, or PyTorch on u where it has no such layer.
    numpy: str
    torch: str
    # Where a user may choose it.
    hidden: bool = True
    output: bool = False
    bounds: tuple[float, float] = (-inf, inf)
    # About half of such units are off, so they start from He's weights.
    rectifier: bool = False
    # Whether f or f′ jumps at 0.
    kinked: bool = False
    # Outside this range of u, the slope is under a hundredth of its greatest.
    live: tuple[float, float] = (-inf, inf)
    trainable: bool = True
    # Whether every decimal of u matters, however large u is.
    sensitive: bool = False


def logistic(u: Array) -> Array:
    return 1 / (1 + np.exp(-u))


def softplus(u: Array) -> Array:
    # Past 40, ln(1 + eᵘ) is u to the last digit, and eᵘ would soon overflow.
    return np.maximum(u, np.log1p(np.exp(np.minimum(u, 40))))


_A, _B = 2 * sqrt(2 / pi), 2 * sqrt(2 / pi) * 0.044715


def _gate(u: Array) -> Array:
    """GELU's s: the logistic function of Au + Bu³, which is close to the normal distribution function."""
    return 1 / (1 + np.exp((np.square(u) * -_B - _A) * u))


def _gelu_slope(u: Array, z: Array) -> Array:
    s = _gate(u)
    return s + (1 - s) * z * (_A + 3 * _B * np.square(u))


def softmax(u: Array) -> Array:
    """yₖ = exp uₖ / Σ exp uᵢ down each column, safe from overflow."""
    classes = u.shape[-2]
    differences, ones = _softmax_matrices(classes, u.dtype)
    if u.ndim == 2 and classes * u.size <= 700:
        # As yₖ = 1 / Σ exp(uᵢ − uₖ), which has more arithmetic but needs no slow reduction.
        return np.reciprocal((ones[0] @ np.exp(differences @ u).reshape(classes, -1)).reshape(u.shape))
    powers = np.exp(u - np.maximum.reduce(u, axis=-2)[..., None, :])
    return powers / (ones @ powers)


@cache
def _softmax_matrices(classes: int, dtype: np.dtype) -> tuple[Array, Array]:
    unit = np.eye(classes, dtype=dtype)
    return (unit[:, None] - unit).reshape(-1, classes), np.ones_like(unit)


ACTIVATIONS = {
    "logistic": Activation(
        "Logistic",
        logistic,
        lambda u, z: z - np.square(z),
        latex=(r"\frac{1}{1+e^{-u}}", r"f(u)\,(1-f(u))"),
        filled=("1/(1 + exp(−{u}))", "{z}·(1 − {z})"),
        numpy="np.exp(-np.logaddexp(0, -u))",
        torch="nn.Sigmoid()",
        output=True,
        bounds=(0, 1),
        live=(-6, 6),
    ),
    "tanh": Activation(
        "Tanh",
        np.tanh,
        lambda u, z: 1 - np.square(z),
        latex=(r"\tanh u", r"1-f(u)^2"),
        filled=("tanh({v})", "1 − {z}²"),
        numpy="np.tanh(u)",
        torch="nn.Tanh()",
        output=True,
        bounds=(-1, 1),
        live=(-3, 3),
    ),
    "relu": Activation(
        "ReLU",
        lambda u: np.maximum(u, 0),
        lambda u, z: u >= 0,
        latex=(r"\max(u,0)", r"[u\ge 0]"),
        filled=("max({v}, 0)", "[{v} ≥ 0]"),
        numpy="np.maximum(u, 0)",
        torch="nn.ReLU()",
        bounds=(0, inf),
        rectifier=True,
        kinked=True,
        live=(0, inf),
    ),
    "identity": Activation(
        "Identity", lambda u: u, lambda u, z: 1, ("u", "1"), ("", ""), "", "", output=True
    ),
    "leaky_relu": Activation(
        "Leaky ReLU",
        lambda u: np.maximum(u, 0.1 * u),
        lambda u, z: np.maximum(np.heaviside(u, 1), 0.1),
        latex=(r"\max(u,0.1u)", r"0.1+0.9\,[u\ge 0]"),
        filled=("max({v}, 0.1·{u})", "0.1 + 0.9·[{v} ≥ 0]"),
        numpy="np.maximum(u, 0.1 * u)",
        torch="nn.LeakyReLU(0.1)",
        rectifier=True,
        kinked=True,
    ),
    "softplus": Activation(
        "Softplus",
        softplus,
        lambda u, z: logistic(u),
        latex=(r"\ln(1+e^u)", r"\frac{1}{1+e^{-u}}"),
        filled=("ln(1 + exp({v}))", "1/(1 + exp(−{u}))"),
        numpy="np.logaddexp(0, u)",
        torch="nn.Softplus(threshold=40)",
        bounds=(0, inf),
        rectifier=True,
    ),
    "gelu": Activation(
        "GELU",
        lambda u: u * _gate(u),
        _gelu_slope,
        latex=(
            r"u\,s,\quad s=\frac{1}{1+e^{-1.5958\,(u+0.044715u^3)}}",
            r"s+1.5958\,u\,s\,(1-s)(1+0.134145u^2)",
        ),
        filled=(
            "{u}/(1 + exp(−1.5958·({u} + 0.044715·{u}³)))",
            "{s} + 1.5958·{u}·{s}·(1 − {s})·(1 + 0.134145·{u}²)",
        ),
        numpy="u / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (u + 0.044715 * u**3)))",
        torch='nn.GELU(approximate="tanh")',
        rectifier=True,
    ),
    "sine": Activation(
        "Sine",
        np.sin,
        lambda u, z: np.cos(u),
        latex=(r"\sin u", r"\cos u"),
        filled=("sin({v})", "cos({v})"),
        numpy="np.sin(u)",
        torch="torch.sin(u)",
        bounds=(-1, 1),
        sensitive=True,
    ),
    "step": Activation(
        "Step",
        lambda u: u >= 0,
        lambda u, z: 0,
        latex=(r"[u\ge 0]", "0"),
        filled=("[{v} ≥ 0]", ""),
        numpy="np.heaviside(u, 1)",
        torch="(u >= 0).to(u.dtype)",
        hidden=False,
        bounds=(0, 1),
        kinked=True,
        trainable=False,
    ),
    "exp": Activation(
        "Exponential",
        np.exp,
        lambda u, z: z,
        latex=("e^u", "f(u)"),
        filled=("exp({v})", ""),
        numpy="np.exp(u)",
        torch="torch.exp(u)",
        hidden=False,
        output=True,
        bounds=(0, inf),
        sensitive=True,
    ),
    # Only as the output for classes. Its slope and the cross-entropy's cancel, leaving δ = y − d.
    "softmax": Activation(
        "Softmax",
        softmax,
        lambda u, z: z - np.square(z),
        latex=("", ""),
        filled=("", ""),
        numpy="np.exp(u - np.logaddexp.reduce(u, axis=1, keepdims=True))",
        torch="",
        hidden=False,
        bounds=(0, 1),
    ),
}


def value_and_slope(name: str, u: Array) -> tuple[Array, Array]:
    """f(u) and f′(u) as floats, for pictures and worked examples."""
    activation, z, slope = ACTIVATIONS[name], np.empty(np.shape(u)), np.empty(np.shape(u))
    with np.errstate(all="ignore"):
        z[...] = activation.f(np.asarray(u, float))
        slope[...] = activation.slope(np.asarray(u, float), z)
    return z, slope
