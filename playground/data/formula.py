"""Typed formulas, read as people write them and turned into a list of NumPy operations."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from playground.core import limits
from playground.core.errors import InputError
from playground.data.arrays import as_columns
from playground.data.dataset import Array


def _divide(a: Array, b: Array) -> Array:
    # An infinity would let atan(1/x) pass for defined at 0.
    return np.where(b == 0, np.nan, np.divide(a, b))


def _logistic(u: Array) -> Array:
    return 1 / (1 + np.exp(-u))


Operation = Callable[..., Array]
FUNCTIONS: dict[str, Operation] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "sqrt")},
    **{name: getattr(np, name) for name in ("cbrt", "abs", "floor", "ceil", "sign", "log", "log2", "log10")},
    **{a + name: getattr(np, f"arc{name}") for a in ("a", "arc") for name in ("sin", "cos", "tan")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sinh", "cosh", "tanh")},
    "cot": lambda u: _divide(np.cos(u), np.sin(u)),
    "sec": lambda u: 1 / np.cos(u),
    "csc": lambda u: _divide(np.ones(()), np.sin(u)),
    "ln": np.log,
    "sgn": np.sign,
    "round": lambda u: np.copysign(np.floor(np.abs(u) + 0.5), u),
    "step": lambda u: np.heaviside(u, 1),
    "relu": lambda u: np.maximum(u, 0),
    "logistic": _logistic,
    "sigmoid": _logistic,
}
PAIRED: dict[str, Operation] = {"min": np.minimum, "max": np.maximum, "mod": np.mod, "pow": np.power}
CONSTANTS = {"pi": math.pi, "e": math.e}
INPUTS = {"x": 0, "x1": 0, "x_1": 0, "x2": 1, "x_2": 1, "y": 1}

_OPERATORS: dict[str, Operation] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": _divide}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_SPELLINGS = {"**": "^", "π": "pi", "√": "sqrt", "÷": "/"} | dict.fromkeys("·⋅×∙∗", "*")
_PLAIN = str.maketrans("−–₀₁₂₃₄₅₆₇₈₉", "--0123456789")
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_NAMES = "|".join(sorted([*FUNCTIONS, *PAIRED, *CONSTANTS, *INPUTS], key=len, reverse=True))
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    rf"|(?P<name>(?a:{_NAMES})|[π√])|(?P<sign>\*\*|\S)",
    re.IGNORECASE,
)
_LEFT_SIDE = re.compile(r"\s*([a-z])\s*(\([xy12_,\s]*\))?\s*=", re.IGNORECASE)
_DEEPEST = 60

# Postfix order: an int reads that input, a float is a constant, a pair is an operation and its arity.
Step = int | float | tuple[Operation, int]


@dataclass(frozen=True)
class Formula:
    text: str
    inputs: int
    _steps: tuple[Step, ...] = field(repr=False, compare=False)

    def __call__(self, x: ArrayLike) -> Array:
        """One value per row of `x`, and NaN where the formula is undefined."""
        points = as_columns(x, "x")
        if points.shape[1] < self.inputs:
            raise InputError(f"The formula {self.text} has two inputs; here it can use only x.")
        stack: list[Array | float] = []
        with np.errstate(all="ignore"):
            for step in self._steps:
                if isinstance(step, tuple):
                    operation, arity = step
                    stack[-arity:] = [operation(*stack[-arity:])]
                else:
                    stack.append(points[:, step] if isinstance(step, int) else step)
        values = np.broadcast_to(stack[0], len(points))
        return np.where(np.isfinite(values), values, np.nan)


def parse(text: str) -> Formula:
    limits.require_at_most(len(text), limits.FORMULA_CHARACTERS, "characters in the formula")
    reader = _Reader(text)
    if reader.next.kind == "end":
        raise InputError("The formula is empty. Try 3x + 1 or sin(x).")
    reader.sum()
    if reader.next.kind != "end":
        reader.unexpected()
    return Formula(text.strip(), reader.inputs, tuple(reader.steps))


class _Token(NamedTuple):
    kind: str
    word: str
    start: int


class _Reader:
    """Recursive descent, one method per level of precedence. It emits only the operations listed above."""

    def __init__(self, text: str) -> None:
        self.text = text.translate(_PLAIN)
        left = _LEFT_SIDE.match(self.text)
        self.result = left[1].lower() if left else ""
        found = _TOKEN.finditer(self.text, left.end() if left else 0)
        self.tokens = [
            _Token(m.lastgroup or "", _SPELLINGS.get(m[0], m[0].lower()), m.start()) for m in found
        ]
        self.tokens.append(_Token("end", "", len(text)))
        self.position = self.depth = 0
        self.inputs = 1
        self.closer = ""
        self.steps: list[Step] = []

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def sum(self) -> None:
        self.product()
        while self.next.word in ("+", "-"):
            operation = _OPERATORS[self.take().word]
            self.product()
            self.steps.append((operation, 2))

    def product(self) -> None:
        self.signed()
        while self.next.word in ("*", "/") or self.factor_follows():
            operation = _OPERATORS[self.take().word] if self.next.word in ("*", "/") else np.multiply
            self.signed()
            self.steps.append((operation, 2))

    def factor_follows(self) -> bool:
        """Whether a product is written with no sign, as in 2x. Inside bars, the next bar closes them."""
        if self.next.kind == "number":
            return self.tokens[self.position - 1].word in _CLOSERS.values()
        return self.next.kind == "name" or (self.next.word in _CLOSERS and self.next.word != self.closer)

    def signed(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            self.fail(f"The formula is nested more than {_DEEPEST} deep", self.next)
        if self.next.word in ("+", "-"):
            operation = np.negative if self.take().word == "-" else np.positive
            self.signed()
            self.steps.append((operation, 1))
        else:
            self.atom()
            if self.exponent():
                self.steps.append((np.power, 2))
        self.depth -= 1

    def exponent(self) -> bool:
        if self.next.kind == "raised":
            self.steps.append(float(self.take().word.translate(_RAISED)))
        elif self.next.word == "^":
            self.take()
            self.signed()
        else:
            return False
        return True

    def atom(self) -> None:
        token = self.next
        if token.word in _CLOSERS:
            self.bracket()
        elif token.word in FUNCTIONS:
            self.function()
        elif token.word in PAIRED:
            self.take()
            count = self.bracket(commas=True) if self.next.word == "(" else 0
            if count < 2 or (count > 2 and token.word not in ("min", "max")):
                self.fail(f"{token.word} needs two values, as in {token.word}(x, 2),", token)
            self.steps += [(PAIRED[token.word], 2)] * (count - 1)
        elif token.word in INPUTS:
            if token.word == self.result:
                self.fail(f"{token.word} stands on both sides of the equals sign", token)
            self.inputs = max(self.inputs, 1 if token.word == "x" else 2)
            self.steps.append(INPUTS[self.take().word])
        elif token.word in CONSTANTS:
            self.steps.append(CONSTANTS[self.take().word])
        elif token.kind == "number":
            self.steps.append(float(self.take().word))
        else:
            self.unexpected()

    def function(self) -> None:
        name = self.take()
        # In sin² x the power is written first and applied last.
        mark = len(self.steps)
        self.exponent()
        power, self.steps = self.steps[mark:], self.steps[:mark]
        if power in ([-1.0], [1.0, (np.negative, 1)]):
            self.fail(f"{name.word}⁻¹ could mean 1/{name.word} or an inverse such as asin", name)
        if self.next.word in ("(", "[", "{"):
            self.bracket()
        else:
            # sin 2x cos x is sin(2x)·cos(x).
            self.signed()
            while self.next.word in INPUTS or self.next.word in CONSTANTS:
                self.signed()
                self.steps.append((np.multiply, 2))
        self.steps.append((FUNCTIONS[name.word], 1))
        if power:
            self.steps += [*power, (np.power, 2)]

    def bracket(self, commas: bool = False) -> int:
        """Read up to the matching closer, and count the values between."""
        opener = self.take()
        outer, self.closer = self.closer, _CLOSERS[opener.word]
        self.sum()
        count = 1
        while commas and self.next.word == ",":
            self.take()
            self.sum()
            count += 1
        if self.next.kind == "end":
            self.fail(f"'{opener.word}' is never closed", opener)
        if self.next.word != self.closer:
            self.unexpected()
        self.take()
        self.closer = outer
        if opener.word == "|":
            self.steps.append((np.abs, 1))
        return count

    def unexpected(self) -> NoReturn:
        token = self.next
        if token.kind == "end":
            raise InputError(f"Something is missing at the end of the formula, after '{self.text[-12:]}'.")
        if token.word == ",":
            self.fail("A comma is out of place (decimals take a point, as in 0.5)", token)
        if token.kind == "number":
            self.fail(f"A sign such as * or ^ is missing before {token.word}", token)
        for word in re.finditer(r"[^\W\d]+", self.text):
            if token.kind == "sign" and word.start() <= token.start < word.end():
                cause = f"'{word[0]}' is not x, pi, e or a known function"
                self.fail(cause, token._replace(start=word.start()))
        self.fail(f"{self.text[token.start]!r} is out of place", token)

    def fail(self, cause: str, token: _Token) -> NoReturn:
        raise InputError(f"{cause} at character {token.start + 1} of the formula.")
