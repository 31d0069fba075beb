import numpy as np
import pytest

from playground.network.explain import order
from playground.network.explain.traced import finite_difference, safe_rate, sgd_step
from playground.network.model import Network

X, D = np.array([0.7, -1.2]), np.array([0.3, -0.4])


def network_of(hidden, output):
    rng = np.random.default_rng(1)
    weights = [rng.normal(size=(3, 2)), rng.normal(size=(2, 3))]
    return Network.from_weights(weights, [rng.normal(size=3), rng.normal(size=2)], [hidden, output])


@pytest.mark.parametrize("hidden", ["tanh", "relu", "gelu"])
def test_the_estimate_agrees_with_backpropagation(hidden):
    network = network_of(hidden, "tanh")
    trace = network.trace(X, D)
    for layer, gradients in enumerate(trace.weight_gradients):
        for (j, i), gradient in np.ndenumerate(gradients):
            check = finite_difference(network, X, D, layer, j, i)
            assert check.estimate == pytest.approx(gradient, abs=1e-8)
            assert not check.kink
        bias = finite_difference(network, X, D, layer, 0, None)
        assert bias.estimate == pytest.approx(trace.bias_gradients[layer][0], abs=1e-8)


def test_a_large_unscaled_input_gets_a_smaller_nudge():
    network = Network.from_weights([[[1e-7]]], [[0]], ["tanh"])
    x, d = np.array([1e7]), np.array([0.5])
    assert finite_difference(network, x, d, 0, 0, 0).estimate == pytest.approx(0.1098628334e7, rel=1e-6)


def test_a_kink_is_flagged_where_the_estimate_is_half_the_gradient():
    network = Network.from_weights([[[1]], [[1]]], [[-1], [0]], ["relu", "identity"])
    x, d = np.array([1.0]), np.array([2.0])
    check = finite_difference(network, x, d, 0, 0, 0)
    assert check.kink
    assert (network.trace(x, d).weight_gradients[0][0, 0], check.estimate) == pytest.approx(
        (-2, -1), abs=1e-4
    )
    assert not finite_difference(network, x, d, 1, 0, 0).kink


def test_a_step_by_hand_and_a_rate_that_does_not_overshoot():
    network = Network.from_weights([[[1]]], [[0]], ["identity"])
    x, d = np.array([100.0]), np.array([98.0])
    after = sgd_step(network, network.trace(x, d), 0.5)
    assert (after.weights[0].item(), after.biases[0].item()) == (-99, -1)
    # Descent on one point diverges above 2/(x² + 1).
    assert safe_rate(network, x, d) == 1e-4


def test_a_walk_enters_a_layer_at_a_unit_that_is_not_silenced():
    weights = [np.array([[1e-5], [1e-6], [0.8], [0.5]]), np.array([[1e-5, 0.0, 1.0, -1.0]])]
    network = Network.from_weights(weights, [np.zeros(4), np.zeros(1)], ["tanh", "identity"])
    assert order.at_position(order.PassPosition(), network, 1).unit == 2
    assert order.at_position(order.PassPosition(unit=3), network, 1).unit == 3
    assert order.at_position(order.PassPosition(stage="sum", layer=1), network, 2).unit == 0
