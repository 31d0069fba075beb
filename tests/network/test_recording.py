import numpy as np
import pytest

from playground.network import backprop
from playground.network.activations import ACTIVATIONS
from playground.network.buffers import Buffers
from playground.network.optimizers import OPTIMIZERS
from playground.network.training.recording import record, replay

SIZES = 2, 4, 3, 3


def filled(parameters, names, points, off):
    net = Buffers(parameters, SIZES, names, points, off)
    rng = np.random.default_rng(1)
    net.x[:], net.d[:] = rng.normal(size=(2, points)), np.eye(3)[:, rng.integers(3, size=points)]
    return net


def both_ways(net):
    backprop.forward(net)
    backprop.backward(net)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("output", ["identity", "tanh", "exp", "softmax"])
@pytest.mark.parametrize("hidden", sorted(set(ACTIVATIONS) - {"softmax", "exp"}))
def test_recorded_and_plain_passes_agree_bit_for_bit(hidden, output, dtype):
    for points, off in ((5, ()), (200, ((0, 1),))):
        parameters = np.zeros(39, dtype)
        plain, recorded = (filled(parameters, [hidden, "tanh", output], points, off) for _ in range(2))
        calls = record(both_ways, recorded)
        for seed in range(2):
            parameters[:] = np.random.default_rng(seed).normal(size=39)
            both_ways(plain)
            replay(calls)
            np.testing.assert_array_equal(recorded.gradient, plain.gradient)
            np.testing.assert_array_equal(backprop.errors(recorded), backprop.errors(plain))


@pytest.mark.parametrize("name", [name for name, optimizer in OPTIMIZERS.items() if optimizer.update])
def test_recorded_and_plain_updates_agree_bit_for_bit(name):
    optimizer, rate = OPTIMIZERS[name], np.array(0.1)
    plain, recorded = np.ones((2, 1 + optimizer.sums, 7))
    g = np.zeros(7)
    calls = record(optimizer.update, recorded[0], g, rate, *recorded[1:])
    for seed in range(3):
        g[:] = np.random.default_rng(seed).normal(size=7)
        optimizer.update(plain[0], g, rate, *plain[1:])
        replay(calls)
    np.testing.assert_array_equal(recorded, plain)


@pytest.mark.parametrize("output", ["identity", "logistic", "softmax"])
@pytest.mark.parametrize("points", [1, 6, 90])
def test_a_stack_equals_its_networks_one_by_one(output, points):
    stack, names = np.random.default_rng(0).normal(size=(5, 39)), ["gelu", "relu", output]
    together = filled(stack, names, points, ((1, 0),))
    replay(record(both_ways, together))
    for k, parameters in enumerate(stack):
        both_ways(alone := filled(parameters, names, points, ((1, 0),)))
        np.testing.assert_allclose(together.gradient[k], alone.gradient, atol=1e-12)
        np.testing.assert_allclose(backprop.errors(together)[k], backprop.errors(alone), atol=1e-12)


def decayed(a, b):
    a[:] = 0.9 * a + b


def read_again(a, b):
    a[:] = 0.9 * a + a


def read_in_between(a, b):
    a[:] = 0.9 * b + np.square(a) * a


def written_in_between(a, b):
    t = 2 * b
    a += 1
    b[:] = a
    a[:] = t - b


def used_twice(a, b):
    t = 2 * a
    b[:] = t + 1
    a[:] = t * t


def overlapping(a, b):
    a[1:] = 2 * b[1:] + a[:-1]


def seen_through_a_view(a, b):
    t = 2 * b
    a[:] = t + t[::-1]


def broadcast(a, b):
    a[:] = np.square(b) - (2 * a)[:1]


@pytest.mark.parametrize("size", [3, 60])
@pytest.mark.parametrize(
    "formula",
    [
        *(decayed, read_again, read_in_between, written_in_between),
        *(used_twice, overlapping, seen_through_a_view, broadcast),
    ],
)
def test_working_in_place_never_overwrites_what_is_still_needed(formula, size):
    plain = np.random.default_rng(0).normal(size=(2, size, size))
    recorded = plain.copy()
    calls = record(formula, *recorded)
    for _ in range(2):
        formula(*plain)
        replay(calls)
    np.testing.assert_array_equal(recorded, plain)


def test_a_running_sum_is_updated_without_a_temporary():
    m, g = np.ones((2, 5))
    assert [arguments[-1] is m for _, arguments in record(decayed, m, g)] == [True, True]


def test_any_numpy_function_is_replayed_and_what_cannot_be_is_refused():
    def elu(u, z):
        z[:] = np.where(u >= 0, u, np.expm1(u))

    u, z = np.zeros((2, 2))
    calls = record(elu, u, z)
    u[:] = -1, 2
    replay(calls)
    assert z.tolist() == [np.expm1(-1), 2]
    for formula in (lambda u: u.sum(), lambda u: 1 if u[0] else 0, np.asarray):
        with pytest.raises(TypeError, match="recorded cannot"):
            record(formula, u)
