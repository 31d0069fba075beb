import numpy as np
import pytest

from playground.network.activations import ACTIVATIONS, softmax, value_and_slope

DEFINITIONS = {
    "logistic": lambda u: 1 / (1 + np.exp(-u)),
    "tanh": np.tanh,
    "relu": lambda u: u * (u > 0),
    "identity": lambda u: u,
    "leaky_relu": lambda u: np.where(u > 0, u, u / 10),
    "softplus": lambda u: np.logaddexp(0, u),
    "gelu": lambda u: u / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (u + 0.044715 * u**3))),
    "sine": np.sin,
    "step": lambda u: 1.0 * (u >= 0),
    "exp": np.exp,
}


@pytest.mark.parametrize("count", [10, 1000])
@pytest.mark.parametrize("name", sorted(set(ACTIVATIONS) - {"softmax"}))
def test_value_and_slope(name, count):
    u, f = np.linspace(-6, 6, count), DEFINITIONS[name]
    assert value_and_slope(name, u)[0] == pytest.approx(f(u), abs=1e-14, rel=1e-14)
    assert value_and_slope(name, u)[1] == pytest.approx(
        (f(u + 1e-6) - f(u - 1e-6)) / 2e-6, abs=1e-7, rel=1e-7
    )


@pytest.mark.parametrize("name", sorted(set(ACTIVATIONS) - {"exp", "softmax"}))
def test_large_arguments_stay_finite(name):
    u = np.repeat([-1e30, -800.0, 800.0, 1e30], 100)
    assert np.isfinite([*value_and_slope(name, u)]).all()


def test_zero_counts_as_on():
    assert value_and_slope("relu", 0)[1] == value_and_slope("step", 0)[0] == 1


@pytest.mark.parametrize("points", [2, 500])
def test_softmax_of_large_values_ignores_the_rest_of_the_batch(points):
    u = np.zeros((3, points))
    u[:, 0], u[:, 1] = (1000, 1001, 1002), (-1e4, 0, 1e4)
    with np.errstate(over="ignore"):
        y = softmax(u)
    assert y[:, 0] == pytest.approx([0.0900305732, 0.2447284711, 0.6652409558], abs=1e-10)
    assert y[:, 1].tolist() == [0, 0, 1]
