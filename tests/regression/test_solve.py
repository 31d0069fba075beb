from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.regression.models import MODELS
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.regression.statistics import t95

both_solvers = pytest.mark.parametrize("quick", [False, True])
decimals = st.integers(-300, 300).map(lambda n: Fraction(n, 100))


@both_solvers
def test_the_worked_line(solved, quick):
    fit, _ = solved(range(1, 9), [1, 3, 2, 3, 4, 3, 5, 6], quick)
    assert fit.coefficients == approx((3 / 4, 7 / 12), rel=1e-14)
    assert (fit.sse, fit.rmse) == approx((43 / 12, (43 / 96) ** 0.5))
    assert fit.r_squared == approx(0.7995337995, abs=1e-10)
    assert fit.unique and not fit.notes and fit.rows_used == 8


@both_solvers
def test_a_cubic_in_years(solved, quick):
    x = np.arange(2015, 2022)
    fit, _ = solved(x, (x - 2018) ** 3, quick, model="polynomial", degree=3)
    assert fit.coefficients == approx((-8217949832, 12216972, -6054, 1), rel=1e-14 * quick, abs=0)
    assert fit.r_squared == 1


@both_solvers
def test_f_never_rises_with_the_degree(solved, quick):
    x, y = np.arange(2000, 2021), np.random.default_rng(0).normal(size=21)
    fits = [solved(x, y, quick, model="polynomial", degree=m)[0] for m in range(1, 11)]
    assert all(low.sse >= high.sse for low, high in pairwise(fits))
    assert [np.sum((fit.predict(x) - y) ** 2) for fit in fits] == approx([fit.sse for fit in fits])


@both_solvers
def test_inputs_of_very_different_sizes(solved, quick):
    x = np.c_[np.arange(1, 6) * 1e7, [0.1, 0.5, 0.2, 0.4, 0.3]]
    fit, _ = solved(x, [3, 8, 6, 9, 9], quick, model="multilinear")
    assert fit.coefficients == approx((1, 1e-7, 10), rel=1e-13, abs=0)
    assert fit.equation == "y = 1 + 1e-7·x₁ + 10·x₂"


@both_solvers
@pytest.mark.parametrize(
    "other",
    [lambda c: 1.8 * c + 32, lambda c: c / 3, lambda c: 2 * c, lambda c: [float(f"{v / 3:.15g}") for v in c]],
)
def test_dependent_inputs_are_named_and_left_out(solved, quick, other):
    c, free, y = np.random.default_rng(1).uniform(10, 30, (3, 12)).round(1)
    fit, _ = solved(np.c_[c, free, other(c)], y, quick, model="multilinear")
    assert not fit.unique
    assert "x₃ depends on x₁." in fit.notes[0] and "leaves out x₃" in fit.notes[0]
    assert fit.coefficients == approx((*solved(np.c_[c, free], y, model="multilinear")[0].coefficients, 0))
    assert fit.standard_errors[3] is None


def test_nearly_dependent_inputs_are_still_unique(solved):
    x, wobble = np.random.default_rng(2).normal(size=(2, 30))
    fit, _ = solved(np.c_[x, x + 1e-9 * wobble], wobble, model="multilinear")
    assert fit.unique and fit.predict(np.c_[x, x + 1e-9 * wobble]) == approx(wobble, abs=1e-5)


@both_solvers
def test_too_few_distinct_x_give_the_lowest_degree(solved, quick):
    level, _ = solved([0.1, 0.1, 0.1], [1, 2, 3], quick)
    assert not level.unique and level.coefficients == approx((2, 0))
    line, _ = solved([1, 1, 2, 2], [1, 2, 3, 4], quick, model="polynomial", degree=2)
    assert not line.unique and line.coefficients == approx((-0.5, 2, 0))
    assert "3 distinct values of x" in line.notes[0] and "degree 1" in line.notes[0]


@both_solvers
@pytest.mark.parametrize("count", [3, 30_000])
def test_level_data_has_slope_exactly_zero(solved, quick, count):
    fit, _ = solved(np.arange(count) * 0.7, np.full(count, 0.1), quick)
    assert fit.coefficients == (0.1, 0) and fit.r_squared is None and fit.sse == 0


@both_solvers
def test_no_intercept(solved, quick):
    fit, _ = solved([1, 2, 3], [10, 11, 12], quick, intercept=False)
    assert fit.coefficients == approx((34 / 7,)) and fit.uncentred
    assert fit.r_squared == approx(0.9048923679, abs=1e-10)


@both_solvers
def test_a_far_outlier_at_degree_ten(solved, oracle, quick):
    rng = np.random.default_rng(3)
    x, y = np.r_[rng.random(20), 1000], rng.random(21)
    rows = [[Fraction(repr(value)) ** k for k in range(11)] for value in x.tolist()]
    right = oracle(rows, [repr(value) for value in y.tolist()])
    fit, _ = solved(x, y, quick, model="polynomial", degree=10)
    assert fit.coefficients == approx([float(a) for a in right], rel=1e-9 * quick, abs=0)
    assert fit.predict(x) == approx([float(np.dot(row, right)) for row in rows], abs=1e-11)


@given(st.lists(st.tuples(decimals, decimals), min_size=1, max_size=14), st.integers(1, 5), st.booleans())
def test_polynomials_against_fractions(solved, oracle, points, degree, intercept):
    x, y = zip(*points, strict=True)
    rows = [[value**k for k in range(not intercept, degree + 1)] for value in x]
    right = oracle(rows, y)
    exact, quick = (
        solved(x, y, quick, model="polynomial", degree=degree, intercept=intercept)[0]
        for quick in (False, True)
    )
    assert exact.unique == quick.unique == (right is not None)
    assert quick.sse == approx(exact.sse, abs=1e-11)
    if right:
        fitted = np.dot(rows, right)
        assert exact.coefficients == tuple(map(float, right))
        assert exact.sse == float(sum((fitted - y) ** 2))
        assert quick.predict(x) == approx(fitted.astype(float), abs=1e-11)


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 4), min_size=1, max_size=9), st.booleans())
def test_several_inputs_against_fractions(solved, oracle, points, intercept):
    x, y = [point[:3] for point in points], [point[3] for point in points]
    right = oracle([[1] * intercept + list(row) for row in x], y)
    exact, quick = (
        solved(x, y, quick, model="multilinear", intercept=intercept)[0] for quick in (False, True)
    )
    assert exact.unique == (right is not None)
    assert quick.coefficients == approx(exact.coefficients, abs=1e-10)
    if right:
        assert exact.coefficients == tuple(map(float, right))


@both_solvers
@pytest.mark.parametrize("ridge", [1e-6, 0.5, 300])
@pytest.mark.parametrize("model", ["polynomial", "multilinear"])
def test_ridge_against_scikit_learn(solved, quick, ridge, model):
    x, other, y = np.random.default_rng(4).uniform(1, 5, (3, 25)).round(3)
    terms = np.c_[x, x**2, x**3] if model == "polynomial" else np.c_[x, other, 2 * x, 0 * x + 4]
    scaler = StandardScaler().fit(terms)
    peer = Ridge(ridge, solver="svd").fit(scaler.transform(terms), y)
    fit, _ = solved(x if model == "polynomial" else terms, y, quick, model=model, ridge=ridge)
    assert fit.unique and fit.coefficients[1:] == approx(peer.coef_ / scaler.scale_, abs=1e-8)
    fitted = peer.predict(scaler.transform(terms))
    assert fit.predict(x if model == "polynomial" else terms) == approx(fitted)
    assert fit.sse == approx(np.sum((fitted - y) ** 2))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("x", [[1, 1, 2, 2, 2], [-0.3, 0.3, 0.3, -0.3, 0.3], [2000, 2003, 2004, 2007, 2009]])
def test_the_solvers_agree_on_ridge_with_too_few_points(solved, x, intercept):
    options = {"model": "polynomial", "degree": 6, "ridge": 0.01, "intercept": intercept}
    exact, quick = (solved(x, [1, 4, 2, 8, 5], quick, **options)[0] for quick in (False, True))
    assert exact.exact and quick.coefficients == approx(exact.coefficients, rel=1e-7)


def test_standard_errors_and_band(solved):
    rng = np.random.default_rng(5)
    x, y, grid = rng.uniform(0, 4, 15), rng.normal(size=15), np.linspace(-1, 5, 7)
    fit, _ = solved(x, y, model="polynomial", degree=2)
    coefficients, covariance = np.polyfit(x, y, 2, cov=True)
    assert fit.standard_errors == approx(np.sqrt(covariance.diagonal())[::-1])
    rows = np.vander(grid, 3)
    reach = stats.t.ppf(0.975, 12) * np.sqrt(np.sum(rows @ covariance * rows, axis=1))
    assert np.array(fit.band(grid)) == approx(rows @ coefficients + np.array([-reach, reach]))


def test_no_points_to_spare_leave_errors_undefined(solved):
    fit, _ = solved([1, 2], [3, 5])
    assert fit.standard_errors == (None, None) and np.isnan(fit.band([1.5])).all()


@pytest.mark.parametrize("freedom", [1, 1.3, 2, 7, 30.5, 999_998])
def test_students_t(freedom):
    assert t95(freedom) == approx(stats.t.ppf(0.975, freedom), rel=1e-7)


@pytest.mark.parametrize(("degree", "slope"), [(1, 1), (1, 1000), (4, 1)])
def test_many_points_match_numpy(solved, degree, slope):
    rng = np.random.default_rng(6)
    x, y = rng.uniform(-1, 1, 70_001), rng.normal(size=70_001)
    y += 5 + slope * x
    fit, _ = solved(x, y, model="polynomial", degree=degree)
    coefficients, (sse,), *_ = np.polyfit(x, y, degree, full=True)
    assert fit.sse == approx(sse, rel=1e-12)
    assert fit.exact is None and fit.coefficients == approx(coefficients[::-1], rel=1e-10)
    assert fit.r_squared == approx(1 - sse / (len(y) * y.var()), rel=1e-8)


def test_one_unusual_row_among_many_is_not_missed(solved):
    rng = np.random.default_rng(7)
    x, y = rng.random(20_000), rng.normal(size=20_000)
    rare = np.arange(len(x)) == 1
    fit, _ = solved(np.c_[x, rare], y, model="multilinear")
    assert fit.unique and fit.predict([x[1], 1]) == approx([y[1]])
    x[1] = 1e6
    fit, _ = solved(x, y, model="polynomial", degree=8)
    assert fit.predict([1e6]) == approx([y[1]])
    assert fit.sse == approx(np.sum((fit.predict(x) - y) ** 2))


def test_an_exact_job_past_the_budget_goes_to_the_float_solver(solved):
    x = np.r_[1e-300, np.linspace(0.1, 1, 40)]
    fit, _ = solved(x, x**2, model="polynomial", degree=20)
    assert fit.exact is None and fit.predict(x) == approx(x**2)


@pytest.mark.parametrize("model", [name for name in MODELS if name != "formula"])
@pytest.mark.parametrize("x_unit", [1e-300, 1e300])
@pytest.mark.parametrize("y_unit", [1e-300, 1e300])
@pytest.mark.parametrize("more", [{}, {"direct": True, "ridge": 0.5}])
def test_units_do_not_matter(solved, model, x_unit, y_unit, more):
    x, y = np.arange(1.0, 7), np.array([0.4, 1, 3, 5, 5.6, 5.7])
    plain, far = solved(x, y, model=model, **more)[0], solved(x * x_unit, y * y_unit, model=model, **more)[0]
    assert far.predict(x * x_unit) / y_unit == approx(plain.predict(x))
    assert (far.r_squared, far.rmse / y_unit) == approx((plain.r_squared, plain.rmse))
    assert np.array(far.band(x * x_unit)) / y_unit == approx(np.array(plain.band(x)))


@pytest.mark.parametrize("model", [name for name in MODELS if name != "formula"])
@pytest.mark.parametrize("direct", [False, True])
def test_one_point(solved, model, direct):
    fit, _ = solved([2], [3], model=model, direct=direct)
    assert not fit.unique and fit.predict([2]) == approx([3]) and fit.r_squared is None


def test_only_training_points_and_the_chosen_target_are_fitted():
    data = from_arrays([1, 2], [[0, 2], [0, 4]])[0].added(np.array([[3.0]]), np.array([[0, 99.0]]), test=True)
    assert solve(data, RegressionSettings(), target=1).equation == "y₂ = 2·x"


def test_settings_of_other_models_are_ignored(solved):
    fit, _ = solved([1, 2], [2, 4], model="power", ridge=5.0, intercept=False, ceiling=1.0)
    assert fit.coefficients == approx((2, 1)) and fit.ceiling is None


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        (from_arrays([], []), {}, "no points"),
        (from_arrays([[1, 2]], [1]), {}, "multilinear"),
        (from_arrays([1, 2], ["a", "b"], classify=True), {}, "classes"),
        (from_arrays([1, 2], [-1, 0]), {"model": "exponential"}, "y is not above 0"),
        (from_arrays([1, 2], [-1, 0]), {"model": "logistic"}, "y is not above 0"),
        (from_arrays([1], [1]), {"model": "polynomial", "degree": 0, "intercept": False}, "nothing to fit"),
    ],
)
def test_refusals(data, settings, cause):
    with pytest.raises(InputError, match=cause):
        solve(data[0], RegressionSettings(**settings))


@pytest.mark.parametrize("seed", range(5))
def test_many_nearly_equal_inputs_are_told_apart(seed):
    rng = np.random.default_rng(seed)
    x = 100 + rng.normal(size=(40, 1)) + 1e-8 * rng.normal(size=(40, 10))
    y = x.sum(axis=1) + rng.normal(size=40)
    settings = RegressionSettings(model="multilinear", intercept=False)
    fit = solve(from_arrays(x, y)[0], settings, quick=True)
    assert fit.unique and fit.coefficients == approx(np.linalg.lstsq(x, y)[0], rel=1e-2)
