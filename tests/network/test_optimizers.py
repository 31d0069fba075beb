import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from playground.data.arrays import from_arrays
from playground.network.model import Network
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.run import Progress, Run


def trained(data, settings, start=None):
    run = Run(data, settings, start and Progress.of(start))
    run.advance(np.inf)
    return run.progress().checkpoint.network


# 20,000 points in one batch are summed in pieces.
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("points", "classify"), [(30, False), (30, True), (20_000, False)])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov", "adam"])
def test_steps_equal_scikit_learns(optimizer, points, classify):
    x = np.random.default_rng(0).normal(size=(points, 2))
    y = np.arange(points) % 3 if classify else x[:, 0] * x[:, 1]

    def peer(epochs, rate):
        return (MLPClassifier if classify else MLPRegressor)(
            hidden_layer_sizes=(4, 3),
            activation="tanh",
            solver="adam" if optimizer == "adam" else "sgd",
            momentum=0.9 * (optimizer in ("momentum", "nesterov")),
            nesterovs_momentum=optimizer == "nesterov",
            learning_rate_init=rate,
            batch_size=points,
            alpha=0.01 * points,
            max_iter=epochs,
            random_state=0,
        ).fit(x, y)

    first, last = peer(1, 1e-300), peer(8, 0.05)
    names = ["tanh", "tanh", "softmax" if classify else "identity"]
    start = Network.from_weights([w.T for w in first.coefs_], first.intercepts_, names)
    settings = NetworkSettings(optimizer=optimizer, learning_rate=0.05, batch_size=10**6, l2=0.01, epochs=8)
    network = trained(from_arrays(x, y, classify)[0], settings, start)
    for ours, theirs in zip(network.weights + network.biases, last.coefs_ + last.intercepts_, strict=True):
        np.testing.assert_allclose(ours, theirs.T, atol=1e-10)


@pytest.mark.parametrize(("optimizer", "kept", "new"), [("rmsprop", 0.9, 0.1), ("adagrad", 1, 1)])
def test_adaptive_steps_with_l1_by_hand(optimizer, kept, new):
    p, v = np.array([2.0, 1.0]), 0
    start = Network.from_weights([[p[:1]]], [p[1:]], ["identity"])
    for _ in range(3):
        g = (3 * p[0] + p[1] - 1) * np.array([3, 1]) + [0.5, 0]
        v = kept * v + new * g**2
        p = p - 0.1 * g / (np.sqrt(v) + 1e-8)
    settings = NetworkSettings(optimizer=optimizer, learning_rate=0.1, l1=0.5, epochs=3)
    assert trained(from_arrays([3], [1])[0], settings, start).flat() == pytest.approx(p, abs=1e-13)


@pytest.mark.parametrize("pause", [100, 256, 601])
def test_adam_with_decay_by_hand_over_many_updates_and_a_pause(pause):
    p, m, v = np.array([2.0, 1.0]), 0, 0
    start = Progress.of(Network.from_weights([[p[:1]]], [p[1:]], ["identity"]))
    for t in range(1, 701):
        g = (3 * p[0] + p[1] - 1) * np.array([3, 1])
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        rate = 0.002 / (1 + 0.1 * ((t - 1) // 70))
        p = p - rate * np.sqrt(1 - 0.999**t) / (1 - 0.9**t) * m / (np.sqrt(v) + 1e-8)
    data = from_arrays([3] * 70, [1] * 70)[0]
    settings = NetworkSettings(learning_rate=0.002, decay=0.1, batch_size=1, epochs=10)
    first = Run(data, settings, start)
    assert first.advance(np.inf, pause) == pause
    second = Run(data, settings, first.progress())
    second.advance(np.inf)
    assert second.network().flat() == pytest.approx(p, abs=1e-12)


def test_dropout_silences_its_share_of_units_and_enlarges_the_rest():
    weights = [np.ones((200, 1)), np.zeros((1, 200))]
    start = Network.from_weights(weights, [np.zeros(200), [0]], ["relu", "identity"])
    settings = NetworkSettings(optimizer="sgd", learning_rate=1, dropout=0.25, epochs=1)
    changes = trained(from_arrays([1], [1])[0], settings, start).weights[1]
    assert np.unique(changes) == pytest.approx([0, 4 / 3])
    assert np.mean(changes == 0) == pytest.approx(0.25, abs=0.08)


@pytest.mark.parametrize("optimizer", ["adam", "lm"])
def test_a_unit_that_is_off_keeps_its_weights(optimizer):
    data, _ = from_arrays(np.arange(9), np.arange(9) ** 2)
    options = {"layers": (Layer(3),), "optimizer": optimizer, "l2": 0.01, "dropout": 0.2, "off": ((0, 1),)}
    before, after = (trained(data, NetworkSettings(epochs=epochs, **options)) for epochs in (0, 20))
    assert (after.weights[0] == before.weights[0]).ravel().tolist() == [False, True, False]
    assert (after.weights[1] == before.weights[1]).ravel().tolist() == [False, True, False]
