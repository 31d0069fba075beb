import numpy as np
import pytest

from playground.data.arrays import from_arrays
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.levenberg import NormalEquations, lm_refusal, minimise


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e-9, 1e200), (1e12, 1e-200)])
def test_the_direct_logistic_fit_in_any_units(x_unit, y_unit):
    x, y = np.arange(1, 6) * x_unit, np.array([0.4, 1, 3, 5, 5.6]) * y_unit

    def share(p):
        return 1 / (1 + np.exp(p[0] + p[1] * x))

    def jacobian(p):
        return (-6 * y_unit * share(p) * (1 - share(p)))[:, None] * np.column_stack([np.ones(5), x])

    p = minimise(lambda p: 6 * y_unit * share(p) - y, jacobian, np.array([1, -0.2 / x_unit]))
    assert p * [1, x_unit] == pytest.approx([4.565864437, -1.521954812], abs=1e-9)


def test_a_curved_valley_is_followed_to_the_last_digit():
    p = minimise(
        lambda p: np.array([10 * (p[1] - p[0] ** 2), 1 - p[0]]),
        lambda p: np.array([[-20 * p[0], 10], [-1, 0]]),
        np.array([-1.2, 1]),
    )
    assert p == pytest.approx([1, 1], abs=1e-14)


@pytest.mark.parametrize("rows", [3, 30])
def test_both_forms_solve_the_same_equations(rows):
    rng = np.random.default_rng(0)
    j, g, ridge = rng.normal(size=(rows, 10)), rng.normal(size=10), rng.random(10)
    caution = rng.uniform(0.1, 1, 10)
    h = NormalEquations(j, g, ridge, caution).solve(0.1)
    assert (j.T @ j + np.diag(ridge + 0.1 * caution)) @ h == pytest.approx(-g)


def test_refusals_name_the_cause():
    few, many = (from_arrays(np.zeros(n), np.zeros(n))[0] for n in (100, 100_000))
    assert lm_refusal(NetworkSettings(), few) is None
    assert "100,000" in lm_refusal(NetworkSettings(), many)
    assert "fewer units" in lm_refusal(NetworkSettings(layers=(Layer(64), Layer(64))), few)
