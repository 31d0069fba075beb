import math
import random

import numpy as np
import pytest

from playground.core.errors import InputError
from playground.core.notation import PYTHON, TEXT
from playground.data.formula import calculated, parse
from playground.data.formula.calculus import derivative
from playground.data.formula.functions import FUNCTIONS, PAIRED
from playground.data.formula.writing import write

X = 0.7


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "3x+1": 3 * X + 1,
        "y = −x² + 2·x×3": -(X**2) + 6 * X,
        "f(x) = 2sin(x)": 2 * math.sin(X),
        "2^3^2": 512,
        "2**-x": 2**-X,
        "x⁻¹": 1 / X,
        "1/2x": X / 2,
        "sin 2x cos x": math.sin(2 * X) * math.cos(X),
        "sin x^2 + 1": math.sin(X**2) + 1,
        "sin(x)^2 + cos²x + sin^2(x)": 1 + math.sin(X) ** 2,
        "(x+1)(x-1)": X**2 - 1,
        "2|x-1||x|": 2 * (1 - X) * X,
        "||x-3|-5|": 2 + X,
        "1e-3x + 2e-x": 1e-3 * X + 2 * math.e - X,
        "xe^{-x} + πX + pi": X * math.exp(-X) + math.pi * (X + 1),
        "√x + ln x + log10(100)": math.sqrt(X) + math.log(X) + 2,
        "max(x, 0, 2) + min(x, 1) + floor(-x) + round(2.5)": 4 + X,
        "1/(1+exp(2000x))": 0,
    }.items(),
)
def test_reads_as_people_write(text, value):
    formula = parse(text)
    assert formula.inputs == 1
    assert formula([X, X]) == pytest.approx([value, value])


@pytest.mark.parametrize("text", ["x1 - 2x2", "x₁ − 2x₂", "z = x - 2y", "f(x, y) = x_1 - 2 x_2"])
def test_two_inputs(text):
    assert parse(text).inputs == 2
    assert parse(text)([[5, 1], [0, 2]]).tolist() == [3, -4]


@pytest.mark.parametrize("text", ["1/x", "ln x", "sqrt(x-1)", "atan(1/x)", "9**9**9"])
def test_undefined_is_nan(text):
    assert np.isnan(parse(text)([0.0])).all()


@pytest.mark.parametrize(
    ("text", "message"),
    {
        "": "empty",
        "2 + speed": "'speed' is not .* character 5",
        "2(x+1": "never closed at character 2",
        "x +": "missing at the end",
        "x3": "missing before 3",
        "0,5x": "decimals take a point",
        "x)": "character 2",
        "y = x + y": "both sides",
        "sin^-1(x)": "asin",
        "max(x)": "two values",
        "__import__('os')": "'__import__' is not",
        "x.real": "character 2",
        "(" * 240 + "x" + ")" * 240: "nested",
        "x+" * 250 + "x": "limit is 500",
    }.items(),
)
def test_points_at_the_mistake(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_fuzzing_gives_only_values_or_messages():
    rng = random.Random(0)
    pieces = [*"xxxy120.e+-*/^()()||, =²⁻π√_'[ſİ٣\0", "sin", "max(", "ln", "1e308", "x2", "cot", "round"]
    read = 0
    for _ in range(6000):
        try:
            formula = parse("".join(rng.choices(pieces, k=rng.randint(1, 7))))
        except InputError:
            continue
        values = formula([[0, 0], [-1e300, 2], [1e300, -1]])
        assert values.shape == (3,) and not np.isinf(values).any()
        read += 1
    assert read > 200


@pytest.mark.parametrize("name", [*FUNCTIONS, *PAIRED, "pow"])
def test_derivatives_and_code_agree_with_the_values(name):
    inner = "x^2/2 + 1" if name == "arccosh" else "x^2/2" if name in FUNCTIONS else "3x, x^2"
    tree, x = parse(f"-{name}({inner})/(1 - x)").tree, np.array([0.4, 0.7])
    slope = (tree({"x": x + 1e-6}) - tree({"x": x - 1e-6})) / 2e-6
    assert derivative(tree, "x")({"x": x}) == pytest.approx(slope, rel=1e-6)
    assert eval(write(tree, PYTHON), {"np": np, "x": x}) == pytest.approx(tree({"x": x}))
    assert parse(write(tree, TEXT))(x) == pytest.approx(tree({"x": x}))


def test_columns_are_named_without_their_units():
    columns = {"Time (s)": np.array([1.0, 2]), "body mass / g": np.array([3.0, 4])}
    assert calculated("2 body mass + Time^2", columns).tolist() == [7, 12]
    with pytest.raises(InputError, match=r"'speed' is not .* Time and body mass"):
        calculated("speed", columns)
