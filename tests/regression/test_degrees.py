import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import scale

from playground.data.arrays import from_arrays
from playground.regression.degrees import errors_by_degree
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve

RNG = np.random.default_rng(0)
X = RNG.uniform(-2, 2, 14)
Y = X**3 - X + RNG.normal(0, 0.2, 14)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("x", [X, np.r_[X[1:], 500]])
def test_leave_one_out_equals_refitting(solved, x, intercept):
    errors = errors_by_degree(from_arrays(x, Y)[0], RegressionSettings(intercept=intercept), 9)
    assert errors.degrees.tolist() == list(range(not intercept, 10)) and not errors.held_out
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


def test_test_points_are_used_where_there_are_any():
    data = from_arrays(X, Y)[0].split(0.3, 0)
    errors = errors_by_degree(data, RegressionSettings(), 5)
    misses = solve(data, RegressionSettings("polynomial", 4)).predict(data.held_out.x) - data.held_out.y[:, 0]
    assert errors.held_out and errors.validation[4] == approx(np.sqrt(np.mean(misses**2)))


def test_degrees_stop_where_the_points_run_out():
    errors = errors_by_degree(from_arrays([1, 2, 3, 4], [2, 4, 6, 8])[0], RegressionSettings())
    assert np.isnan(errors.validation).tolist() == [False, False, False, True] and errors.best == 1
    assert errors_by_degree(from_arrays([1], [2])[0], RegressionSettings()).best is None
