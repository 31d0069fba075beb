import numpy as np
import pytest

import playground
from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.data.features import Feature
from playground.data.scaling import Scaling
from playground.network.activations import ACTIVATIONS
from playground.network.model import Network, gradient_sizes


def random_network(sizes, activations, seed=0, **options):
    rng = np.random.default_rng(seed)
    weights = [rng.normal(0, 0.7, shape) for shape in zip(sizes[1:], sizes[:-1], strict=True)]
    return Network.from_weights(weights, [rng.normal(size=n) for n in sizes[1:]], activations, **options)


def test_worked_pass():
    weights = [[[0.5, -0.25], [1, 0.5]], [[1, -1], [-0.5, 0.5], [0.25, 0.75]]]
    net = playground.Network.from_weights(weights, [[0, -1], [0, 0.5, -0.5]], activations=["tanh", "softmax"])
    step = net.trace([1, 2], [1, 0, 0])
    for found, expected in [
        (step.u[0], [0, 1]),
        (step.z[0], [0, 0.7615941560]),
        (step.u[1], [-0.7615941560, 0.8807970780, 0.0711956170]),
        (step.z[1], [0.1181022807, 0.6102948913, 0.2716028279]),
        (net.predict([1, 2])[0], [0.1181022807, 0.6102948913, 0.2716028279]),
        (step.loss, 2.1362042441),
        (net.trace([1, 2], 0).loss, 2.1362042441),
        (step.deltas[1], [-0.8818977193, 0.6102948913, 0.2716028279]),
        (step.deltas[0], [-1.1191444580, 0.5840781757]),
        (step.weight_gradients[0], [[-1.1191444580, -2.2382889159], [0.5840781757, 1.1681563515]]),
    ]:
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-10)


def test_a_tanh_output_has_its_slope_in_its_delta():
    step = Network.from_weights([[[1]]], [[0]], ["tanh"]).trace(1, 0.5)
    assert step.deltas[0] == pytest.approx([0.1098628334], abs=1e-10)


@pytest.mark.parametrize(("u", "loss"), [([1000, 1001, 1002], 2.407605964), ([0, 5000, 0], 5000)])
def test_cross_entropy_of_large_values(u, loss):
    assert Network.from_weights([np.zeros((3, 1))], [u], ["softmax"]).trace(0, 0).loss == pytest.approx(loss)


@pytest.mark.parametrize("output", ["identity", "tanh", "logistic", "exp", "softmax"])
@pytest.mark.parametrize("hidden", [name for name, f in ACTIVATIONS.items() if f.hidden])
def test_gradients_match_finite_differences(hidden, output):
    off = [(1, 0)] if output in ("tanh", "softmax") else []
    net = random_network((2, 3, 2, 2, 3), [hidden, hidden, "tanh", output], off=off)
    x, d = [0.3, -0.8], [0, 1, 0]
    step = net.trace(x, d)
    found = np.concatenate(
        [
            np.column_stack(pair).ravel()
            for pair in zip(step.weight_gradients, step.bias_gradients, strict=True)
        ]
    )
    losses = [
        [net.with_flat(net.flat() + sign * h).trace(x, d).loss for h in 1e-6 * np.eye(net.parameters)]
        for sign in (1, -1)
    ]
    assert found == pytest.approx(np.subtract(*losses) / 2e-6, abs=1e-6, rel=1e-6)


def test_predict_applies_features_scalings_and_switches_over_many_chunks():
    net = random_network(
        (2, 4, 1),
        ["tanh", "identity"],
        features=[Feature(power=2), Feature("product", 0, 1)],
        input_scaling=Scaling(np.array([1.0, 2.0]), np.array([3.0, 4.0])),
        output_scaling=Scaling(np.array([5.0]), np.array([6.0])),
        off=[(0, 2)],
    )
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    features = (np.column_stack([x[:, 0] ** 2, x.prod(axis=1)]) - [1, 2]) / [3, 4]
    z = np.tanh(features @ net.weights[0].T + net.biases[0]) * [1, 1, 0, 1]
    np.testing.assert_allclose(net.predict(x), 5 + 6 * (z @ net.weights[1].T + net.biases[1]), atol=1e-13)
    _, zs = net.layer_outputs(x)
    np.testing.assert_allclose(zs[0], features.T)
    np.testing.assert_allclose(zs[1], z.T, atol=1e-14)
    assert net.predict([]).shape == (0, 1)


@pytest.mark.parametrize("seed", range(20))
def test_collapse_keeps_the_function(seed):
    rng = np.random.default_rng(seed)
    hidden = rng.choice(["identity", "identity", "relu"], 4).tolist()
    output = ["identity", "softmax"][seed % 2]
    net = random_network((2, 3, 4, 2, 3, 2), [*hidden, output], seed, off=[(seed % 4, 1)])
    x = rng.normal(size=(20, 2))
    assert net.collapse().activations == (*["relu"] * hidden.count("relu"), output)
    np.testing.assert_allclose(net.collapse().predict(x), net.predict(x), atol=1e-12)


def test_with_weight_leaves_the_original():
    net = Network.from_weights([[[2.0]]], [[1.0]], ["identity"])
    edited = net.with_weight(0, 0, 0, 3).with_weight(0, 0, None, -1)
    assert (net.predict([2]).item(), edited.predict([2]).item()) == (5, 5)
    assert (net.predict([0]).item(), edited.predict([0]).item()) == (1, -1)


def test_gradient_sizes_are_those_of_the_mean_gradient():
    net = Network.from_weights([[[1.0]]], [[0.0]], ["identity"])
    # Errors 1 and 3 at x = 1 and 3: the mean gradients are 5 and 2.
    assert gradient_sizes(net, from_arrays([1, 3], [0, 0])[0]) == pytest.approx([5])


@pytest.mark.parametrize(
    ("weights", "biases", "activations", "cause"),
    [
        ([], [], [], "each layer"),
        ([[[1, 2], [3]]], [[0, 0]], ["tanh"], "numbers"),
        ([[[1]]], [[0, 0]], ["tanh"], "one row"),
        ([[[1]], [[1, 2]]], [[0], [0]], ["tanh", "tanh"], "one column"),
        ([[[np.nan]]], [[0]], ["tanh"], "finite"),
        ([[[1]], [[1]]], [[0], [0]], ["softmax", "tanh"], "not 'softmax'"),
    ],
)
def test_bad_weights_are_refused(weights, biases, activations, cause):
    with pytest.raises(InputError, match=cause):
        Network.from_weights(weights, biases, activations)


def test_points_of_the_wrong_width_are_refused():
    with pytest.raises(InputError, match="2 columns"):
        random_network((2, 1), ["tanh"]).predict([1, 2, 3])
