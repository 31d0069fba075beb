"""The functions that a formula may use, each with its derivative and its spelling in code."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.data.dataset import Array


class Function(NamedTuple):
    apply: Callable[..., Array]
    # Its derivative by each argument, as a formula of u and v.
    slopes: tuple[str, ...]
    # With @ for NumPy or PyTorch. Left out, both have it under its own name.
    code: str = ""


def _divide(a: Array, b: Array) -> Array:
    # An infinity would let atan(1/x) pass for defined at 0.
    return np.divide(a, np.where(b == 0, np.nan, b))


_SLOPES = {
    "sin": "cos(u)",
    "cos": "-sin(u)",
    "tan": "1/cos(u)^2",
    "sinh": "cosh(u)",
    "cosh": "sinh(u)",
    "tanh": "1 - tanh(u)^2",
    "arcsin": "1/sqrt(1 - u^2)",
    "arccos": "-1/sqrt(1 - u^2)",
    "arctan": "1/(1 + u^2)",
    "arcsinh": "1/sqrt(u^2 + 1)",
    "arccosh": "1/sqrt(u^2 - 1)",
    "arctanh": "1/(1 - u^2)",
    "exp": "exp(u)",
    "sqrt": "1/(2 sqrt(u))",
    "log2": "1/(u ln(2))",
    "log10": "1/(u ln(10))",
    "abs": "sign(u)",
    **dict.fromkeys(("floor", "ceil", "sign"), "0"),
}
FUNCTIONS = {name: Function(getattr(np, name), (slope,)) for name, slope in _SLOPES.items()} | {
    "ln": Function(np.log, ("1/u",), "@.log({0})"),
    "cbrt": Function(np.cbrt, ("1/(3 cbrt(u)^2)",), "(@.sign({0}) * abs({0}) ** (1 / 3))"),
    "cot": Function(lambda u: _divide(np.cos(u), np.sin(u)), ("-1/sin(u)^2",), "(1 / @.tan({0}))"),
    "sec": Function(lambda u: 1 / np.cos(u), ("sec(u) tan(u)",), "(1 / @.cos({0}))"),
    "csc": Function(lambda u: _divide(np.ones(()), np.sin(u)), ("-csc(u) cot(u)",), "(1 / @.sin({0}))"),
    "round": Function(
        lambda u: np.copysign(np.floor(np.abs(u) + 0.5), u), ("0",), "(@.sign({0}) * @.floor(abs({0}) + 0.5))"
    ),
    "step": Function(lambda u: np.heaviside(u, 1), ("0",), "@.sign(@.sign({0}) + 1)"),
    "relu": Function(lambda u: np.maximum(u, 0), ("step(u)",), "@.clip({0}, 0, None)"),
    "logistic": Function(
        lambda u: 1 / (1 + np.exp(-u)), ("logistic(u) logistic(-u)",), "(1 / (1 + @.exp(-({0}))))"
    ),
}
PAIRED = {
    "min": Function(np.minimum, ("step(v - u)", "1 - step(v - u)"), "@.minimum({0}, {1})"),
    "max": Function(np.maximum, ("step(u - v)", "1 - step(u - v)"), "@.maximum({0}, {1})"),
    "mod": Function(np.mod, ("1", "-floor(u/v)"), "@.remainder({0}, {1})"),
}
OPERATIONS = {
    "+": Function(np.add, ("1", "1")),
    "-": Function(np.subtract, ("1", "-1")),
    "*": Function(np.multiply, ("v", "u")),
    "/": Function(_divide, ("1/v", "-u/v^2")),
    "^": Function(np.power, ("v u^(v - 1)", "u^v ln(u)")),
    "negative": Function(np.negative, ("-1",)),
    **FUNCTIONS,
    **PAIRED,
}
SYNONYMS = {"log": "ln", "sgn": "sign", "sigmoid": "logistic", "pow": "^"} | {
    "a" + name[3:]: name for name in FUNCTIONS if name.startswith("arc")
}
CONSTANTS = {"pi": math.pi, "e": math.e}
