import numpy as np
import pytest
from msgspec.structs import replace

from playground.data.arrays import from_arrays
from playground.network.initial import initial_network
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.defaults import LM_L2
from playground.network.training.gauss_newton import GaussNewton
from playground.network.training.history import OptimizerState
from playground.network.training.problem import Evaluator, Problem
from playground.network.training.run import Run


@pytest.mark.parametrize("output", ["identity", "tanh", "softmax"])
def test_the_jacobian_gives_the_gauss_newton_matrix(output):
    rng = np.random.default_rng(0)
    x, classify = rng.normal(size=(6, 2)), output == "softmax"
    data, _ = from_arrays(x, [0, 1, 2, 3, 0, 1] if classify else rng.normal(size=(6, 2)), classify)
    settings = NetworkSettings(layers=(Layer(3),), scaling=False, off=((0, 1),))
    network = initial_network(settings if classify else replace(settings, output=output), data)
    problem, p = Problem(network, data, False), network.flat()
    j = GaussNewton(problem, settings, p, OptimizerState(), Evaluator(problem, p, problem.train)).jacobian()

    def y(p):
        return network.with_flat(p).predict(x).ravel()

    dy = np.column_stack([(y(p + h) - y(p - h)) / 2e-6 for h in 1e-6 * np.eye(len(p))])
    # For softmax the matrix is the Fisher information, Σ ∇y∇yᵀ/y.
    np.testing.assert_allclose(j.T @ j, dy.T @ (dy / y(p)[:, None] if classify else dy), atol=1e-7)


def test_l2_gives_ridge_regression_with_a_free_intercept():
    x, y = np.arange(8.0), np.array([1.0, 3, 2, 3, 4, 3, 5, 6])
    run = Run(from_arrays(x, y)[0], NetworkSettings(layers=(), optimizer="lm", l2=0.5))
    run.advance(np.inf)
    assert run.status == "converged"
    slope = np.diff(run.progress().checkpoint.network.predict([0, 1]).ravel()).item()
    assert slope == pytest.approx(7 / 12 / 1.5, rel=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_the_curve_follows_hundreds_of_drags_and_stays_smooth(seed):
    rng = np.random.default_rng(seed)
    x = np.linspace(-4.5, 4.5, 10) + rng.uniform(-0.2, 0.2, 10)
    data, _ = from_arrays(x, 2 * np.sin(x))
    settings = NetworkSettings(layers=(Layer(16),), seed=seed, optimizer="lm", l2=LM_L2)
    run = Run(data, settings)
    for drag in range(300):
        row = drag // 10 % 10
        data = data.moved(row, x[row], np.clip(data.y[row] + rng.normal(0, 0.3), -3, 3))
        run.update(data, settings)
        assert run.status == "ready"
        run.advance(np.inf, 15)
    run.advance(np.inf)
    assert run.status == "converged"
    network, y = run.progress().checkpoint.network, data.y.ravel()
    assert network.predict(x).ravel() == pytest.approx(y, abs=0.15)
    curve = network.predict(np.linspace(x[0], x[-1], 500)).ravel()
    assert np.abs(np.diff(curve)).sum() < 1.3 * np.abs(np.diff(y)).sum()
