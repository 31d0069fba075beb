from itertools import islice

import numpy as np
import pytest
from pytest import approx

from playground.core.errors import InputError
from playground.regression.explain.landscape import landscape
from playground.regression.models import MODELS

X, Y = np.arange(1.0, 9), np.array([1, 3, 2, 3, 4, 3, 5, 6.0])


def after(land, steps, rate):
    return list(islice(land.descend(0, 0, rate), steps + 1))[-1]


def test_the_grid_holds_f(solved):
    a, b = np.array([-1, 0.5, 2]), np.array([0, 1.5])
    land = landscape(*solved(X, Y))
    assert land.grid(a, b) == approx(np.array([[np.sum((i + j * X - Y) ** 2) for i in a] for j in b]))
    assert all(low < best < high for (low, high), best in zip(land.window(), land.optimum, strict=True))


def test_a_step_follows_the_mean_gradient(solved):
    step = after(landscape(*solved(X, Y)), 1, 0.01)
    assert step[:2] == approx((0.01 * Y.mean(), 0.01 * np.mean(X * Y)))
    assert step.loss == approx(np.mean((step.a + step.b * X - Y) ** 2) / 2)


def test_descent_converges_below_the_critical_rate_and_diverges_above(solved):
    land = landscape(*solved(X, Y))
    assert land.critical_rate == approx(0.07604452, abs=1e-8)
    assert after(land, 15_000, 0.076) == approx((3 / 4, 7 / 12, 43 / 12 / 16))
    assert after(land, 15_000, 0.0761).loss > 1e6
    assert all(np.isfinite(step).all() for step in land.descend(0, 0, 1))


@pytest.mark.parametrize("model", ["linear", "power", "exponential", "logistic"])
def test_centred_descent_reports_the_users_units(solved, model):
    fit, data = solved(X, Y, model=model, ceiling=7)
    land = landscape(fit, data, centred=True)
    a, b, loss = after(land, 300, land.critical_rate / 2)
    assert land.coefficients(a, b) == approx(fit.coefficients) and loss == approx(land.floor)
    assert land.line(a, b, X, fit.ceiling) == approx(fit.predict(X))


def test_more_parameters_have_no_map(solved):
    with pytest.raises(InputError, match="two parameters"):
        landscape(*solved(X, Y, model="polynomial"))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("intercept", [True, False])
def test_the_best_coefficients_by_hand_give_the_fit(solved, model, intercept):
    fit, data = solved(X, Y, model=model, intercept=intercept)
    assert fit.function.evaluate(fit.coefficients, data.x) == approx(fit.predict(X))
