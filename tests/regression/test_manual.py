import numpy as np
import pytest
from pytest import approx

from playground.data.presets import PRESETS
from playground.regression.explain.landscape import landscape
from playground.regression.explain.manual import ManualFit
from playground.regression.explain.resampling import fresh_fits
from playground.regression.settings import RegressionSettings

X, Y = np.arange(1.0, 6), np.array([0.4, 1, 3, 5, 5.6])
CURVES = ["linear", "polynomial", "power", "exponential", "logistic"]


@pytest.mark.parametrize("model", CURVES)
@pytest.mark.parametrize("intercept", [True, False])
def test_a_hand_curve_passes_through_its_knots(solved, model, intercept):
    fit, data = solved(X, Y, model=model, ceiling=6, intercept=intercept)
    level = ManualFit.of(fit, ())
    assert np.ptp(level.predict(X[:, None])) == 0
    x = level.knots(-1, 6)
    y = np.random.default_rng(0).uniform(1, 5, len(x))
    assert level.through(x, y).predict(x[:, None]) == approx(y)
    assert ManualFit.of(fit, fit.coefficients).sse(data) == approx(fit.sse)
    assert (np.abs(fit.coefficients) < level.reaches()).all()


def test_a_knot_outside_the_domain_leaves_the_curve_alone(solved):
    level = ManualFit.of(solved(X, Y, model="exponential")[0], ())
    assert level.through(np.array([1.0, 2]), np.array([1.0, -1])) is level


@pytest.mark.parametrize("model", ["linear", "power", "logistic"])
def test_the_fit_lies_at_the_bottom_of_the_map(solved, model):
    fit, data = solved(X, Y, model=model, ceiling=6)
    land = landscape(fit, data, centred=True)
    assert land.place(*fit.coefficients) == approx(land.optimum, abs=1e-12)


def test_fresh_fits_scatter_about_the_true_line_by_their_standard_error():
    fits = fresh_fits(PRESETS["line"].recipe, RegressionSettings())
    slopes, error = [fit.coefficients[1] for fit in fits], fits[0].standard_errors[1]
    assert len(set(slopes)) == 20
    assert np.mean(slopes) == approx(0.7, abs=error) and np.std(slopes) == approx(error, rel=0.5)
