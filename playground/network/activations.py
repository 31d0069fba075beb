"""Activation functions, each beside its derivative."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from playground.data.dataset import Array
from playground.network.training.recording import Calls, call, constant, run

LEAK = 0.1
GELU_SCALE, GELU_CUBIC = float(np.sqrt(2 / np.pi)), 0.044715


@dataclass(frozen=True)
class Activation:
    title: str
    formula: str
    derivative: str
    # (u, z): z = f(u).
    forward: Callable[[Array, Array], Calls]
    # (u, z, slope): slope = f′(u), given z = f(u).
    derive: Callable[[Array, Array, Array], Calls]
    trainable: bool = True

    def f(self, u: ArrayLike) -> Array:
        u = np.asarray(u, float)
        z = np.empty_like(u)
        with np.errstate(all="ignore"):
            run(self.forward(u, z))
        return z

    def slope(self, u: ArrayLike) -> Array:
        u = np.asarray(u, float)
        slope = np.empty_like(u)
        with np.errstate(all="ignore"):
            run(self.derive(u, self.f(u), slope))
        return slope


def _logistic(u: Array, z: Array) -> Calls:
    one = constant(1, u)
    return [call(np.negative, u, z), call(np.exp, z, z), call(np.add, z, one, z), call(np.divide, one, z, z)]


def _logistic_slope(u: Array, z: Array, slope: Array) -> Calls:
    return [call(np.square, z, slope), call(np.subtract, z, slope, slope)]


def _tanh(u: Array, z: Array) -> Calls:
    if u.size < (256 if u.dtype == float else 3000):
        return [call(np.tanh, u, z)]
    # 1 − 2/(1 + e²ᵘ), since NumPy's exp takes under half the time of its tanh.
    one = constant(1, u)
    return [
        call(np.add, u, u, z),
        call(np.exp, z, z),
        call(np.add, z, one, z),
        call(np.divide, constant(2, u), z, z),
        call(np.subtract, one, z, z),
    ]


def _tanh_slope(u: Array, z: Array, slope: Array) -> Calls:
    return [call(np.square, z, slope), call(np.subtract, constant(1, u), slope, slope)]


def _relu(u: Array, z: Array) -> Calls:
    # NumPy vectorises the maximum of two arrays, but not that of an array and a number.
    return [call(np.maximum, u, np.zeros_like(u), out=z)]


def _step(u: Array, z: Array) -> Calls:
    on = np.empty(u.shape, bool)
    return [call(np.greater_equal, u, constant(0, u), on), call(z.__setitem__, ..., on)]


def _leaky(u: Array, z: Array) -> Calls:
    return [call(np.multiply, u, constant(LEAK, u), z), call(np.maximum, u, z, out=z)]


def _leaky_slope(u: Array, z: Array, slope: Array) -> Calls:
    return [*_step(u, slope), call(np.maximum, slope, np.full_like(u, LEAK), out=slope)]


def _softplus(u: Array, z: Array) -> Calls:
    # Past 40, ln(1 + eᵘ) is u to the last digit, and eᵘ would soon overflow.
    return [
        call(np.minimum, u, np.full_like(u, 40), out=z),
        call(np.exp, z, z),
        call(np.log1p, z, z),
        call(np.maximum, u, z, out=z),
    ]


def _gelu_gate(u: Array, gate: Array) -> Calls:
    """½(1 + tanh a) = 1/(1 + e⁻²ᵃ), with a = √(2/π)·(u + 0.044715u³)."""
    one = constant(1, u)
    return [
        call(np.square, u, gate),
        call(np.multiply, gate, constant(-2 * GELU_SCALE * GELU_CUBIC, u), gate),
        call(np.subtract, gate, constant(2 * GELU_SCALE, u), gate),
        call(np.multiply, gate, u, gate),
        call(np.exp, gate, gate),
        call(np.add, gate, one, gate),
        call(np.divide, one, gate, gate),
    ]


def _gelu_slope(u: Array, z: Array, slope: Array) -> Calls:
    gate, rest = np.empty_like(u), np.empty_like(u)
    return [
        *_gelu_gate(u, gate),
        call(np.square, u, slope),
        call(np.multiply, slope, constant(6 * GELU_SCALE * GELU_CUBIC, u), slope),
        call(np.add, slope, constant(2 * GELU_SCALE, u), slope),
        call(np.subtract, constant(1, u), gate, rest),
        call(np.multiply, rest, z, rest),
        call(np.multiply, slope, rest, slope),
        call(np.add, slope, gate, slope),
    ]


@cache
def _differences(classes: int, dtype: np.dtype) -> Array:
    unit = np.eye(classes, dtype=dtype)
    return (unit[:, None] - unit).reshape(-1, classes)


def softmax(u: Array, y: Array) -> Calls:
    """yₖ = exp uₖ / Σ exp uᵢ down each column, safe from overflow."""
    classes, points = u.shape
    if classes * u.size <= 700:
        # As yₖ = 1 / Σ exp(uᵢ − uₖ), which has more arithmetic but needs no slow reduction.
        terms = np.empty((classes**2, points), u.dtype)
        return [
            call(_differences(classes, u.dtype).dot, u, terms),
            call(np.exp, terms, terms),
            call(np.ones(classes, u.dtype).dot, terms.reshape(classes, -1), y.reshape(-1)),
            call(np.reciprocal, y, y),
        ]
    largest, total = np.empty(points, u.dtype), np.empty_like(u)
    return [
        call(np.maximum.reduce, u, 0, None, largest),
        call(np.subtract, u, largest, y),
        call(np.exp, y, y),
        call(np.ones((classes, classes), u.dtype).dot, y, total),
        call(np.divide, y, total, y),
    ]


ACTIVATIONS = {
    "logistic": Activation("Logistic", r"\frac{1}{1+e^{-u}}", r"f(u)\,(1-f(u))", _logistic, _logistic_slope),
    "tanh": Activation("Tanh", r"\tanh u", r"1-f(u)^2", _tanh, _tanh_slope),
    "relu": Activation("ReLU", r"\max(u,0)", r"[u\ge 0]", _relu, lambda u, z, slope: _step(u, slope)),
    "identity": Activation(
        "Identity",
        "u",
        "1",
        lambda u, z: [call(z.__setitem__, ..., u)],
        lambda u, z, slope: [call(slope.fill, 1)],
    ),
    "leaky_relu": Activation("Leaky ReLU", r"\max(u,0.1u)", r"0.1+0.9\,[u\ge 0]", _leaky, _leaky_slope),
    "softplus": Activation(
        "Softplus", r"\ln(1+e^u)", r"\frac{1}{1+e^{-u}}", _softplus, lambda u, z, slope: _logistic(u, slope)
    ),
    "gelu": Activation(
        "GELU",
        r"u\,s,\quad s=\frac{1}{1+e^{-1.5958\,(u+0.044715u^3)}}",
        r"s+1.5958\,u\,s\,(1-s)(1+0.134145u^2)",
        lambda u, z: [*_gelu_gate(u, z), call(np.multiply, z, u, z)],
        _gelu_slope,
    ),
    "sine": Activation(
        "Sine",
        r"\sin u",
        r"\cos u",
        lambda u, z: [call(np.sin, u, z)],
        lambda u, z, slope: [call(np.cos, u, slope)],
    ),
    "step": Activation("Step", r"[u\ge 0]", "0", _step, lambda u, z, slope: [call(slope.fill, 0)], False),
    "exp": Activation(
        "Exponential",
        "e^u",
        "f(u)",
        lambda u, z: [call(np.exp, u, z)],
        lambda u, z, slope: [call(slope.__setitem__, ..., z)],
    ),
}
