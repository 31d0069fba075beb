"""Formulas that could be misread, and questions whose answers are not a simple ±."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import brentq, curve_fit

from playground import InputError, fit
from playground.core.notation import LATEX, TEXT
from playground.data.arrays import from_arrays
from playground.data.formula import parse
from playground.data.formula.writing import write
from playground.regression.explain.manual import ManualFit, spans
from playground.regression.models.formula import understood
from playground.regression.points import used_rows
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve

RNG = np.random.default_rng(5)
TV = np.c_[RNG.uniform(280, 370, 30), RNG.uniform(2, 6, 30)]
GAS = replace(from_arrays(TV, 8 * TV[:, 0] / TV[:, 1])[0], x_names=("T (K)", "V (m^3)"), y_names=("P (Pa)",))
T = np.linspace(0, 2.4e-3, 25)
V = 4.8 * (1 - np.exp(-T / 4.7e-4)) + RNG.normal(0, 0.04, 25)
CHARGING = "V0(1 - exp(-x/tau))"
WAVELENGTHS = np.linspace(655e-9, 657.6e-9, 60)
COUNTS = 300 * np.exp(-(((WAVELENGTHS - 656.28e-9) / 0.12e-9) ** 2) / 2) + RNG.normal(0, 3, 60)
PEAK = "A exp(-(x - mu)^2/(2 s^2)) + B"


def gas(formula):
    return solve(GAS, RegressionSettings("formula", formula=formula))


@pytest.mark.parametrize("left", ["ln(P)", "PV", "P V", "V", "1/P", "P^2", "log P", "P(1 + b)", "V(T)", "Q"])
def test_anything_but_the_target_on_the_left_is_refused(left):
    with pytest.raises(InputError, match=r"must be the target, P, and not .* Write the formula as P = "):
        gas(f"{left} = k T")


@pytest.mark.parametrize("left", ["P", "P (Pa)", "y", "f(x)", "P(T, V)", "f(x1, x2)"])
def test_the_target_may_stand_on_the_left(left):
    assert gas(f"{left} = k T/V").values == approx({"k": 8})


def test_an_equals_sign_in_an_inputs_name_makes_no_left_side():
    for text in ("a + b*sex = male", 'y = a + b*"sex = male"'):
        assert understood(text, ("sex = male",)).parameters == ("a", "b")


@pytest.mark.parametrize(
    ("text", "inputs", "product"),
    [
        ("nRT/V", "T V", "n*R*T"),
        ("a T + nRT/V", "T V", "n*R*T"),
        ("nTR/V", "T V", "n*T*R"),
        ("exp(-E/k_BT)", "T", "k_B*T"),
        ("mgh + c h", "h", "m*g*h"),
        ("rhogh + b z", "h z", "rho*g*h"),
        ("xa + b", "x", "x*a"),
    ],
)
def test_letters_that_may_hide_an_input_are_questioned(text, inputs, product):
    with pytest.raises(InputError) as error:
        understood(text, tuple(inputs.split()))
    assert f"Write {product} for the product" in str(error.value)


@pytest.mark.parametrize("name", ["Vmax", "Tc", "T0", "V_T", "offset", "tau1", "RC", "E_act", '"nRT"'])
def test_ordinary_names_stay_whole(name):
    assert understood(f"{name}*T/V + x", ("T", "V", "x")).parameters == (name.strip('"'),)


def test_an_unused_input_is_named():
    assert gas("k/V").notes == ("The formula does not use T.",) and not gas("k T/V").notes


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("exp(-(x-m)^2/2s^2)", "-(x-m)^2/(2s^2) or (-(x-m)^2/2)*s^2."),
        ("b + a/kx", "a/(kx) or (a/k)*x."),
        ("1/2x", "1/(2x) or (1/2)*x."),
        ("x^2/2 a b + c", "x^2/(2 a b) or (x^2/2)*a b."),
        ("a/2/3 x", "a/2/(3 x) or (a/2/3)*x."),
    ],
)
def test_a_product_after_a_division_is_offered_both_ways(text, ways):
    with pytest.raises(InputError) as error:
        understood(text, ("x",))
    assert str(error.value).endswith(f"Write {ways}")


def test_plain_fractions_stay_and_so_do_generated_points():
    assert fit(T, 3 - 4.9 * T**2, formula="h - 1/2 g x^2").values == approx({"h": 3, "g": 9.8})
    assert fit(T, -4.9 * T**2, formula="-1/2 g x^2").values == approx({"g": 9.8})
    assert parse("1/2x")([3]) == 1.5
    found = fit(T, V, formula=CHARGING)
    with pytest.raises(InputError, match=r"1/\(2pi tau\) or \(1/2\)\*pi tau"):
        found.derive("f=1/2pi tau")
    assert found.derive("f=1/(2pi tau)")["f"].value == approx(1 / (2 * math.pi * found.values["tau"]))


@pytest.mark.parametrize("options", [{}, {"formula": "a + b*x"}])
def test_the_interval_of_a_lines_x_is_fiellers(options):
    x, y = np.arange(1.0, 9), np.array([1, 3, 2, 3, 4, 3, 5, 6.0])
    b, k2, rise = 7 / 12, stats.t.ppf(0.975, 6) ** 2 * 43 / 72, 6 - y.mean()
    ends = 4.5 + np.sort(np.roots([b * b - k2 / 42, -2 * b * rise, rise**2 - k2 * 9 / 8]))
    assert fit(x, y, **options).x_for(6)[0].interval == approx(ends, rel=1e-9)


def test_the_interval_is_open_towards_a_plateau():
    (top, tau), covariance = curve_fit(
        lambda t, a, b: a * (1 - np.exp(-t / b)), T, V, (5, 5e-4), T * 0 + 0.04, True
    )

    def gap(t):
        slopes = np.array([1 - np.exp(-t / tau), -top * t / tau**2 * np.exp(-t / tau)])
        return top * slopes[0] + 1.959964 * np.sqrt(slopes @ covariance @ slopes + 0.04**2) - 4.77

    (found,) = fit(T, V, formula=CHARGING, sigma=0.04).x_for(4.77)
    assert found.interval == approx((brentq(gap, 0, 1), math.inf), rel=1e-5)
    assert found.standard_error is None and found.text == f"about {-tau * np.log(1 - 4.77 / top):.2g}"


@pytest.mark.parametrize(
    ("options", "level", "place"),
    [
        ({"formula": CHARGING}, "V0/2", "tau*ln(2)"),
        ({"model": "logistic"}, "Y/2", "-a/b"),
        ({}, "a + 0.001*b", "0.001"),
    ],
)
def test_a_level_made_of_parameters_carries_their_errors_alone(options, level, place):
    found = fit(T, V, **options)
    (answer,), expected = found.x_for(level), found.derive(place)[place]
    assert (answer.x, answer.standard_error) == approx((expected.value, expected.standard_error), rel=1e-4)


def test_a_level_that_is_never_reached_holds_up_nothing():
    found = fit(T, V, formula=CHARGING, x_for=[5, 2])
    assert [each.y for each in found.calibrations] == [2]
    assert found.notes == ("There is no one x at which the curve is 5.",)


def test_used_rows_cover_test_rows_too():
    data = from_arrays(np.arange(8.0), np.arange(8.0))[0].split(0.5, 0)
    assert used_rows(data, RegressionSettings()).tolist() == [True] * 8
    used = used_rows(data, RegressionSettings(struck=(3,), x_range=(6, 1)))
    assert np.flatnonzero(used).tolist() == [1, 2, 4, 5, 6]


@pytest.mark.parametrize("fix", [{}, {"mu": 656.28e-9}])
def test_each_slider_moves_the_curve_visibly_and_in_small_steps(fix):
    found = fit(WAVELENGTHS, COUNTS, formula=PEAK, fix=fix)
    for k, (low, high) in enumerate(spans(found)):
        values = np.tile(found.coefficients, (101, 1))
        values[:, k] = np.linspace(low, high, 101)
        curves = np.array([found.function.evaluate(each, found.points.x) for each in values[1:]])
        assert low < found.coefficients[k] < high and low < ManualFit.of(found, ()).coefficients[k] < high
        assert np.ptp(curves, axis=0).max() > 150 > abs(np.diff(curves, axis=0)).max()


def test_equations_stay_low_and_their_numbers_readable():
    assert understood("a/(1 + (x/b - b/x)^2)", ("x",)).latex().count(r"\frac") == 1
    assert write(parse("2^((x/3)*x)").tree, LATEX) == r"2^{\left(x/3\right)\,x}"
    assert write(parse("2*1.2e-10^2").tree, TEXT) == "2·(1.2e-10)^2"
    assert fit(T, 8.961e9 * T, formula="m x").headline == r"y = 8.961 \times 10^{9}\,x"


@pytest.mark.parametrize("order", [("dose", "sex"), ("sex", "dose")])
def test_each_group_has_its_own_x_for_a_y(order):
    rng = np.random.default_rng(1)
    dose, male = np.r_[np.linspace(0, 10, 12), np.linspace(0, 3, 8)], np.arange(20) >= 12
    y = 1 + 2 * dose + 3 * male + rng.normal(0, 0.3, 20)
    columns = {"dose": dose, "sex": np.where(male, "m", "f")}
    found = fit({name: columns[name] for name in order}, y)
    design = np.c_[np.ones(20), dose, male]
    (a, b, c), (sse,), *_ = np.linalg.lstsq(design, y)
    answers = found.x_for(15)
    assert [(each.group, each.extrapolated) for each in answers] == [("f", False), ("m", True)]
    for is_male, each in enumerate(answers):
        at = np.array([1, (15 - a - c * is_male) / b, is_male])
        error = np.sqrt(sse / 17 * (1 + at @ np.linalg.inv(design.T @ design) @ at)) / b
        assert (each.x, each.standard_error) == approx((at[1], error))
    assert [each.extrapolated for each in found.at({"dose": [5, 5], "sex": ["f", "m"]})] == [False, True]


def test_a_group_that_never_reaches_a_level_is_named():
    dose, weak = np.tile([1.0, 2, 4, 8, 16, 32], 2), np.arange(12) >= 6
    y = (100 - 50 * weak) * dose / (3 + dose) + RNG.normal(0, 0.1, 12)
    x, formula = (
        {"dose": dose, "drug": np.where(weak, "weak", "full")},
        "(A + B*(drug = weak))*abs(dose)/(K + abs(dose))",
    )
    found = fit(x, y, formula=formula, x_for=80)
    assert [each.group for each in found.calibrations] == ["full"]
    assert "There is no one dose at which the curve for weak is 80." in found.notes
