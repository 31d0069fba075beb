import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

import playground
from playground import InputError, approximate
from playground.approximation.api import ApproximationSettings, built, formula_target
from playground.approximation.constructions import softened
from playground.approximation.targets import joined

METHODS = ("staircase", "increments", "ramps")


@pytest.mark.parametrize(
    ("method", "area", "largest", "sizes"),
    [
        ("staircase", 1 / 16, 15 / 64, (1, 5, 4, 1)),
        ("increments", 1 / 16, 15 / 64, (1, 4, 1)),
        ("ramps", 1 / 96, 1 / 64, (1, 4, 1)),
    ],
)
def test_worked_values(method, area, largest, sizes):
    result = playground.approximate("x^2", (0, 1), pieces=4, method=method)
    assert (result.area_error, result.max_error) == pytest.approx((area, largest), rel=1e-13)
    assert result.network.sizes == sizes


@pytest.mark.parametrize("n", [1, 3, 7, 100, 255])
def test_the_square_at_any_number_of_pieces(n):
    steps, ramps = (approximate("x^2", (0, 1), n, method) for method in ("staircase", "ramps"))
    assert (steps.area_error, steps.max_error) == pytest.approx(
        (1 / (4 * n), 1 / n - 1 / (4 * n * n)), rel=1e-10
    )
    assert (ramps.area_error, ramps.max_error) == pytest.approx((1 / (6 * n * n), 1 / (4 * n * n)), rel=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_networks_equal_the_pieces_that_they_stand_for(seed):
    rng = np.random.default_rng(seed)
    n, low = int(rng.choice([1, 2, 9, 255])), rng.normal(0, 5)
    span = low, low + rng.uniform(0.1, 9)
    shares = tuple(np.sort(rng.uniform(0, 1, n - 1)))
    target = formula_target("sin(3x) + x", span)
    for method in METHODS:
        result = built(target, ApproximationSettings(method=method, pieces=n, borders=shares))
        borders = result.borders
        x = np.r_[rng.uniform(*span, 200), borders, np.nextafter(borders[1:], -np.inf)]
        if method == "ramps":
            expected = np.interp(x, borders, np.sin(3 * borders) + borders)
        else:
            middles = (borders[:-1] + borders[1:]) / 2
            expected = (np.sin(3 * middles) + middles)[np.minimum((x[:, None] >= borders).sum(axis=1), n) - 1]
        assert result.network.predict(x)[:, 0] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("span", [(0, 1), (-1, 0), (1e9, 1e9 + 1), (0, 1e-300)])
def test_the_right_end_belongs_to_the_last_piece(span):
    assert approximate("7", span, 3).predict(span).tolist() == [[7], [7]]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("formula", ["sin(7x) + x", "exp(-30(x-0.37)^2)", "abs(x - 0.3)", "sqrt(x)"])
def test_errors_agree_with_the_network_on_a_fine_grid(formula, method):
    result, count = approximate(formula, (0, 1), 5, method), 400_000
    x = (np.arange(count) + 0.5) / count
    gap = abs(result.target.function(x) - result.predict(x)[:, 0])
    assert result.area_error == pytest.approx(gap.mean(), rel=2e-8)
    assert gap.max() - 1e-9 <= result.max_error < gap.max() + (2e-3 if formula == "sqrt(x)" else 1e-4)


@pytest.mark.parametrize("n", [4, 50, 255])
def test_at_a_jump_the_area_vanishes_and_the_maximum_stays(n):
    jump = 1 / math.sqrt(2)
    result = approximate("step(x - 1/sqrt(2))", (0, 1), n)
    assert result.area_error == pytest.approx(abs(jump - round(jump * n) / n), abs=1e-13)
    assert result.max_error == 1


def test_jumps_on_the_borders_leave_no_error():
    result = approximate("min(floor(10x), 9)", (0, 1), 10)
    assert (result.area_error, result.max_error) == (0, 0)


def test_endless_swings():
    result = approximate("sin(1/x)", (0, 1), 1)
    # With t = 1/x the swings are even; beyond the last one, the mean of |sin t − h| is known.
    height, step, last = math.sin(2), 1e-3, 1 + 600 * math.pi
    t = np.arange(1 + step / 2, last, step)
    mean = 2 / math.pi * (math.sqrt(1 - height**2) + height * math.asin(height))
    assert result.area_error == pytest.approx(
        (abs(np.sin(t) - height) / t**2).sum() * step + mean / last, abs=3e-6
    )
    assert result.max_error == pytest.approx(1 + height, abs=1e-7)
    assert result.target.holes == (0,)


def test_joined_points_against_fractions():
    rng = np.random.default_rng(0)
    x, y = np.arange(13), rng.integers(-9, 9, 13)
    result = built(joined(x[::-1] * 1.0, y[::-1] * 1.0), ApproximationSettings(pieces=3))
    gaps = [[Fraction(int(y[i + k] - y[i // 4 * 4 + 2])) for k in (0, 1)] for i in range(12)]
    area = sum(abs(a + b) / 2 if a * b >= 0 else (a * a + b * b) / (2 * abs(a - b)) for a, b in gaps)
    assert result.area_error == pytest.approx(float(area), rel=1e-13)
    assert result.max_error == pytest.approx(float(max(abs(d) for pair in gaps for d in pair)), rel=1e-13)


def test_points_that_share_an_x_count_as_their_mean():
    assert joined(np.array([0.0, 0, 1]), np.array([1.0, 3, 5]))(np.array([0, 0.5])).tolist() == [2, 3.5]


@pytest.mark.parametrize("function", [np.sin, math.sin, lambda x: math.sin(x) if x > -1 else 0])
def test_python_functions(function):
    assert approximate(function, (0, 3), 5).area_error == pytest.approx(
        approximate("sin x", (0, 3), 5).area_error
    )


def test_a_single_undefined_point_takes_the_value_beside_it():
    assert approximate("sin(x)/x", (-2, 2), 2, "ramps").predict([0])[0, 0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("sqrt(x)", (-1, 2)), "from x = −1 to 0"),
        ((math.sqrt, (-1, 2)), "from x = −1 to 0"),
        (("sqrt(1 - x^2)", (-1.0001, 1)), "from x = −1.0001 to −1"),
        (("sqrt(-1)", (0, 1)), "from x = 0 to 1"),
        (("1/x", (-1, 2)), "without bound near x = 0"),
        (("tan x", (0, 3)), "without bound near x = 1.5708"),
        (("1000 + ln|x - 0.3|", (0, 1)), "without bound near x = 0.3"),
        (("sin(1/x)/x", (0, 1)), "without bound near x = 0"),
        (("x^", (0, 1)), "missing"),
        (("__import__('os')", (0, 1)), "not x, pi, e"),
        (("x + y", (0, 1)), "only x"),
        (("x", (1, 1)), "upwards"),
        (("x", (0, math.inf)), "within"),
        (("x", 3), "two numbers"),
        (("x", (0, 1), 256), "limit is 255"),
        (("x", (0, 1), 0), "pieces"),
        (("x", (0, 1), 4, "splines"), "staircase, increments or ramps"),
        ((5, (0, 1)), "formula"),
        ((lambda x: [x, x], (0, 1)), "one number"),
        (("1e300 sin(1e20 x)", (0, 1e-20), 4, "ramps"), "too steep"),
    ],
)
def test_refusals_name_the_cause(arguments, words):
    with pytest.raises(InputError, match=words):
        approximate(*arguments)


@pytest.mark.parametrize(
    "formula", ["1/(x^2 + 1e-6)", "1 - |x|^0.1", "exp(100x)", "x sin(1/x)", "1e300 x", "0"]
)
def test_steep_but_bounded_functions_are_no_poles(formula):
    assert math.isfinite(approximate(formula, (-1, 1), 6).max_error)


@pytest.mark.parametrize("method", METHODS)
def test_softened_networks_stay_near_the_construction(method):
    result = approximate("x^2 + 1", (0, 1), 8, method)
    soft, middles = softened(result.pieces, method), [(a + b) / 2 for a, b in pairwise(result.borders)]
    assert soft.trainable
    assert soft.predict(middles) == pytest.approx(result.predict(middles), abs=0.08)
