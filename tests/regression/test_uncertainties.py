import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

from playground import fit
from playground.core.numbers import plus_minus
from playground.data.arrays import from_arrays
from playground.regression.explain.derivation import normal_equations
from playground.regression.explain.resampling import errors_by_degree

EIGHT = np.arange(1, 9.0), np.array([1, 3, 2, 3, 4, 3, 5, 6.0])
X = np.linspace(1, 5, 20)
SIGMA = 0.03 + 0.1 * np.random.default_rng(0).random(20)
Y = 6 / (1 + np.exp(3 - 1.2 * X)) + SIGMA * np.random.default_rng(1).normal(size=20)


@pytest.mark.parametrize(
    ("options", "curve"),
    [
        ({}, lambda x, a, b: a + b * x),
        ({"model": "multilinear", "intercept": False}, lambda x, b: b * x),
        ({"degree": 2}, lambda x, a, b, c: a + b * x + c * x * x),
        ({"model": "power", "direct": True}, lambda x, a, b: a * x**b),
        ({"model": "logistic"}, lambda x, a, b, top: top / (1 + np.exp(a + b * x))),
        ({"formula": "a*tanh(x/b) + c"}, lambda x, a, b, c: a * np.tanh(x / b) + c),
    ],
)
def test_weighted_fits_agree_with_scipy(options, curve):
    found = fit(X, Y, sigma=SIGMA, **options)
    start, size = np.array([*found.values.values()]), len(found.coefficients)
    values, covariance = curve_fit(curve, X, Y, 1.05 * start, SIGMA, True, xtol=1e-13, ftol=1e-13)
    assert start == approx(values, rel=1e-5) and found.degrees_of_freedom == 20 - len(values)
    assert found.covariance == approx(covariance[:size, :size], rel=1e-3)
    assert found.chi_squared == approx(np.sum(((curve(X, *values) - Y) / SIGMA) ** 2))
    assert found.intervals[0][1] - start[0] == approx(1.959964 * np.sqrt(covariance[0, 0]), rel=1e-3)


def test_a_transformed_fit_carries_sigma_through_the_logarithm():
    found = fit(X, Y, model="exponential", sigma=SIGMA)
    (b, a), covariance = np.polyfit(X, np.log(Y), 1, w=Y / SIGMA, cov="unscaled")
    assert found.coefficients == approx((np.exp(a), b)) and found.covariance[1, 1] == approx(covariance[0, 0])


@pytest.mark.parametrize("options", [{"degree": 2, "ridge": 0.5}, {"model": "power"}])
def test_the_weighted_normal_equations_give_the_fit(options):
    system = normal_equations(fit(X, Y, sigma=SIGMA, struck=[3], **options), from_arrays(X, Y)[0])
    assert (np.array(system.matrix) + np.diag(system.penalty)) @ system.solution == approx(system.right)


def test_validation_by_degree_is_weighted():
    data, w = from_arrays(*EIGHT)[0], 1 / EIGHT[1]
    misses = [
        np.polyval(np.polyfit(*np.delete(EIGHT, k, 1), 1, w=np.delete(w, k)), k + 1) - EIGHT[1][k]
        for k in range(8)
    ]
    found = errors_by_degree(data, fit(*EIGHT, sigma="10%").settings, 2)
    assert found.validation[1] == approx(np.sqrt(np.average(np.square(misses), weights=w**2)))


@pytest.mark.parametrize(("text", "sigma"), [("5%", 0.05 * Y), ("sqrt(y)", Y**0.5), (0.2, 0.2 + 0 * Y)])
def test_ways_to_give_sigma(text, sigma):
    assert fit(X, Y, sigma=text).covariance == approx(fit(X, Y, sigma=sigma).covariance)


def test_struck_points_and_a_range():
    found, kept = fit(X, Y, struck=[5], x_range=(1.5, 9)), [3, 4, *range(6, 20)]
    assert found.coefficients == fit(X[kept], Y[kept]).coefficients and found.rows_skipped == 4
    assert found.at([1.2])[0].extrapolated


@pytest.mark.parametrize("options", [{}, {"formula": "a + b*x"}])
def test_the_worked_line(options):
    found, oracle = fit(*EIGHT, at=[10], derive={"q": "a + 10b"}, **options), stats.linregress(*EIGHT)
    (there,), (back,) = found.predictions, found.x_for(79 / 12)
    assert found.residual_sd**2 == approx(43 / 72) and found.p_values[1] == approx(oracle.pvalue)
    assert found.adjusted_r_squared == approx(1 - (1 - 0.7995337995) * 7 / 6) and found.chi_squared is None
    assert there.extrapolated and there.prediction == approx((79 / 12 - 2.5687, 79 / 12 + 2.5687), abs=1e-4)
    assert found.significance(*found.derived["q"]).interval == approx(there.confidence)
    assert (back.x, back.standard_error) == approx((10, np.sqrt(43 / 72 * (9 / 8 + 5.5**2 / 42)) * 12 / 7))


def test_sentences_tell_a_wrong_model_from_a_right_one():
    wrong, right = fit(X, Y, sigma=SIGMA), fit(X, Y, sigma=SIGMA, model="logistic")
    assert "pattern" in wrong.pattern_note and "too large for chance" in wrong.chi_squared_note
    assert not right.pattern_note and "too small for chance" in fit(X, Y, sigma=9).chi_squared_note


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (9.78713, 0.0234, "9.787 ± 0.023"),
        (1.23456, 0.0996, "1.23 ± 0.10"),
        (-15312, 456, "−15310 ± 460"),
        (1.6021e-19, 1.5e-21, "(1.602 ± 0.015)e−19"),
        (-1e-4, 0.3, "0.00 ± 0.30"),
    ],
)
def test_results_are_rounded_to_their_errors(value, error, text):
    assert plus_minus(value, error) == text
