import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

X, Y = [1, 2, 3, 4, 5], [0.4, 1, 3, 5, 5.6]
CURVES = {
    "power": (lambda x, a, b: a * x**b, (2, 1.5)),
    "exponential": (lambda x, a, b: a * np.exp(b * x), (3, -0.4)),
    "logistic": (lambda x, a, b, top: top / (1 + np.exp(a + b * x)), (4, -1.2, 9)),
}


def test_the_worked_logistic_curve(solved):
    fit, _ = solved(X, Y, model="logistic", ceiling=6)
    assert fit.coefficients == approx((4.132531543, -1.377510514), abs=1e-9)
    assert fit.sse == approx(0.0902979546, abs=1e-10)
    assert fit.predict([1]) == approx([0.3588222], abs=1e-7)
    assert (fit.ceiling, fit.ceiling_source, fit.title) == (6, "given", "Logistic curve, transformed fit")
    assert fit.r_squared == approx(1 - fit.sse / (5 * np.var(Y)))
    assert fit.transformed_r_squared == approx(np.corrcoef(X, np.log(6 / np.array(Y) - 1))[0, 1] ** 2)


def test_the_worked_direct_fit(solved):
    fit, _ = solved(X, Y, model="logistic", ceiling=6, direct=True)
    assert fit.coefficients == approx((4.565864437, -1.521954812), abs=1e-9)
    assert fit.sse == approx(0.043578, abs=1e-6) and fit.transformed_r_squared is None


def test_a_power_law_leaves_out_the_origin(solved):
    fit, _ = solved([0, 1, 2, 4], [0, 3, 12, 48], model="power")
    assert fit.coefficients == approx((3, 2)) and fit.equation == "y = 3·x^2"
    assert fit.left_out.tolist() == [True, False, False, False]
    assert (fit.rows_used, fit.rows_skipped) == (3, 1) and "x is not above 0" in fit.notes[0]


def test_each_reason_for_leaving_out_is_counted(solved):
    fit, _ = solved([0, *X, 6], [0, *Y, 7], model="logistic", ceiling=5.5)
    assert "1 point is left out: y is not above 0" in fit.notes[0]
    assert "2 points are left out: y is not below Y = 5.5" in fit.notes[1]


def test_with_no_ceiling_the_curve_is_fitted_directly_with_it(solved):
    x, y = np.arange(7), [0.4, 1, 3, 5, 6.5, 5.5, 5.6]
    fit, _ = solved(x, y, model="logistic")
    best, covariance = curve_fit(CURVES["logistic"][0], x, y, (3, -1, 6), xtol=1e-14, ftol=1e-14)
    assert (fit.title, fit.ceiling_source, fit.rows_used) == ("Logistic curve, direct fit", "fitted", 7)
    labels, values, errors = zip(*fit.terms, strict=True)
    assert labels == ("a", "b", "Y") and values == approx(best, rel=1e-6)
    assert errors == approx(np.sqrt(covariance.diagonal()), rel=1e-4)


def test_95_percent_intervals_cover_the_truth_with_no_ceiling_given(solved):
    x, rng, truth = np.linspace(0, 10, 15), np.random.default_rng(0), (4, -0.9, 100)
    curve, k, covered = CURVES["logistic"][0](x, *truth), stats.t.ppf(0.975, 12), []
    for _ in range(600):
        fit, _ = solved(x, curve + rng.normal(0, 2, 15), model="logistic")
        low, high = fit.band(x[7:8])
        hits = [abs(term.value - true) < k * term.error for term, true in zip(fit.terms, truth, strict=True)]
        covered.append([*hits, low[0] < curve[7] < high[0]])
    assert np.mean(covered, axis=0) == approx([0.95] * 4, abs=0.025)


def test_points_that_never_level_off_are_said_not_to(solved):
    fit, _ = solved(X, np.exp(np.array(X) ** 1.2), model="logistic")
    assert "do not level off" in fit.notes[1] and not fit.unique and fit.r_squared > 0.99
    assert [term.error for term in fit.terms] == [None] * 3 and np.isnan(fit.band([3])).all()


@pytest.mark.parametrize("count", [30, 40_000])
@pytest.mark.parametrize("model", CURVES)
def test_direct_fits_against_scipy(solved, model, count):
    (curve, truth), rng = CURVES[model], np.random.default_rng(0)
    x = rng.uniform(0.2, 8, count)
    y = curve(x, *truth) + rng.normal(0, 0.3, count)
    fit, _ = solved(x, y, model=model, direct=True)
    best, covariance = curve_fit(curve, x, y, truth, xtol=1e-14, ftol=1e-14)
    assert fit.rows_used == count
    assert (*fit.coefficients, fit.ceiling)[: len(best)] == approx(best, rel=1e-6)
    assert fit.standard_errors == approx(np.sqrt(covariance.diagonal()[:2]), rel=1e-4)
    slopes = np.array(
        [(curve(3.0, *(best + h)) - curve(3.0, *best)) / 1e-7 for h in 1e-7 * np.eye(len(best))]
    )
    reach = stats.t.ppf(0.975, count - len(best)) * np.sqrt(slopes @ covariance @ slopes)
    assert np.ptp(fit.band([3])) == approx(2 * reach, rel=1e-2)


def test_a_direct_fit_below_the_axis(solved):
    fit, _ = solved(X, -2 * np.exp(0.3 * np.array(X)), model="exponential", direct=True)
    assert fit.coefficients == approx((-2, 0.3))
