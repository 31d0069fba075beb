import numpy as np
import pytest
from pytest import approx
from scipy.signal import lfilter
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import scale

from playground.data.arrays import from_arrays
from playground.files.datasets import load
from playground.regression.explain.resampling import errors_by_degree
from playground.regression.settings import RegressionSettings

RNG = np.random.default_rng(0)
X = RNG.uniform(-2, 2, 14)
Y = X**3 - X + RNG.normal(0, 0.2, 14)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("x", [X, np.r_[X[1:], 500]])
def test_leave_one_out_equals_refitting(solved, x, intercept):
    errors = errors_by_degree(from_arrays(x, Y)[0], RegressionSettings(intercept=intercept), 9)
    assert errors.degrees.tolist() == list(range(not intercept, 10)) and not errors.serial
    for degree, training, validation in zip(
        errors.degrees.tolist(), errors.training, errors.validation, strict=True
    ):
        options = {"quick": True, "model": "polynomial", "degree": degree, "intercept": intercept}
        fits = [solved(np.delete(x, i), np.delete(Y, i), **options)[0] for i in range(len(x))]
        misses = [fit.predict([x[i]])[0] - Y[i] for i, fit in enumerate(fits)]
        assert validation == approx(np.sqrt(np.mean(np.square(misses))), rel=1e-6)
        assert training == approx(solved(x, Y, **options)[0].rmse)


def test_leave_one_out_with_ridge_against_scikit_learn():
    errors = errors_by_degree(from_arrays(X, Y)[0], RegressionSettings(ridge=0.2), 6)
    peers = [RidgeCV([0.2]).fit(scale(np.vander(X, m + 1)[:, :-1]), Y) for m in range(1, 7)]
    assert errors.validation[1:] ** 2 == approx([-peer.best_score_ for peer in peers])


def test_test_points_take_no_part():
    data = from_arrays(X, Y)[0].split(0.3, 0)
    alone = from_arrays(data.training.x, data.training.y)[0]
    with_test, without = (errors_by_degree(each, RegressionSettings(), 5) for each in (data, alone))
    assert with_test.validation.tolist() == without.validation.tolist()


def test_a_straight_line_with_one_test_point_is_of_degree_one():
    x = np.arange(11.0)
    # The test point is the middle one, which the mean predicts perfectly.
    y = 2 * x + np.random.default_rng(1).normal(0, 0.3, 11) * (x != 5)
    data = from_arrays(np.delete(x, 5), np.delete(y, 5))[0].added([[5]], [[np.delete(y, 5).mean()]], True)
    assert errors_by_degree(data, RegressionSettings()).best == 1


def test_the_best_degree_is_the_lowest_within_one_standard_error():
    x = np.linspace(-1, 1, 30)
    y = np.exp(1.5 * x) + np.random.default_rng(2).normal(0, 0.2, 30)
    fits = [[np.polyfit(np.delete(x, i), np.delete(y, i), m) for i in range(30)] for m in range(9)]
    squares = np.array([[(np.polyval(p, x[i]) - y[i]) ** 2 for i, p in enumerate(row)] for row in fits])
    means = squares.mean(axis=1)
    limit = means.min() + squares[means.argmin()].std(ddof=1) / np.sqrt(30)
    errors = errors_by_degree(from_arrays(x, y)[0], RegressionSettings(), 8)
    assert errors.limit**2 == approx(limit)
    assert errors.best == np.argmax(means <= limit) < means.argmin()


def test_a_series_is_validated_on_stretches_of_x():
    data = load("mauna-loa")
    x, y = (data.x[:, 0] - 1980) / 22, data.y[:, 0]
    errors = errors_by_degree(data.rows(np.random.default_rng(0).permutation(len(x))), RegressionSettings())
    for degree in (2, 5):
        squares = [
            np.mean((np.polyval(np.polyfit(np.delete(x, r), np.delete(y, r), degree), x[r]) - y[r]) ** 2)
            for r in np.array_split(np.arange(len(x)), 10)
        ]
        assert errors.validation[degree] ** 2 == approx(np.mean(squares))
    assert errors.serial and errors.best <= 3


@pytest.mark.parametrize("memory", [0, 0.9])
def test_wandering_noise_on_a_line_is_not_taken_for_bends(memory):
    x, rng = np.arange(300.0), np.random.default_rng(0)
    lines = (0.05 * x + lfilter([1], [1, -memory], rng.normal(size=300)) for _ in range(30))
    found = [errors_by_degree(from_arrays(x, y)[0], RegressionSettings()) for y in lines]
    assert {errors.serial for errors in found} == {bool(memory)}
    assert np.mean([errors.best == 1 for errors in found]) > 0.8


def test_degrees_stop_where_the_points_run_out():
    errors = errors_by_degree(from_arrays([1, 2, 3, 4], [2, 4, 6, 8])[0], RegressionSettings())
    assert np.isnan(errors.validation).tolist() == [False, False, False, True] and errors.best == 1
    assert errors_by_degree(from_arrays([1], [2])[0], RegressionSettings()).best is None
