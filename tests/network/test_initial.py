import numpy as np
import pytest

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.data.features import Feature
from playground.network.initial import initial_network, rescaled
from playground.network.settings import Layer, NetworkSettings

X = np.linspace(1, 9, 20)
DATA = from_arrays(X, X**2)[0]


@pytest.mark.parametrize(("init", "variance"), [("xavier", 2 / 300), ("he", 2 / 200), ("zeros", 0)])
def test_starting_variances(init, variance):
    settings = NetworkSettings(layers=(Layer(200), Layer(100)), init=init, init_scale=2)
    assert initial_network(settings, DATA).weights[1].var() == pytest.approx(4 * variance, rel=0.05)


def test_scalings_come_from_the_training_points_only():
    network = initial_network(
        NetworkSettings(), DATA.added(np.array([[99.0]]), np.array([[99.0]]), test=True)
    )
    assert network.input_scaling.shift == pytest.approx([5])
    assert network.output_scaling.scale == pytest.approx([np.std(X**2)])


@pytest.mark.parametrize("output", ["identity", "tanh", "logistic", "exp"])
@pytest.mark.parametrize("layers", [(), (Layer(4),)])
def test_a_new_scaling_keeps_the_function(layers, output):
    settings = NetworkSettings(features=(Feature(), Feature(power=2)), layers=layers, output=output)
    network, moved = initial_network(settings, DATA), DATA.moved(0, -20, 300)
    after = rescaled(network, settings, moved)
    assert after.input_scaling.scale[0] == pytest.approx(moved.x.std())
    np.testing.assert_allclose(after.predict(X), network.predict(X), rtol=1e-11)


def test_a_wild_point_that_is_removed_again_leaves_no_trace():
    settings = NetworkSettings()
    network = initial_network(settings, DATA)
    after = rescaled(rescaled(network, settings, DATA.moved(0, 1e300, -1e300)), settings, DATA)
    np.testing.assert_allclose(after.flat(), network.flat())


def test_a_feature_of_a_missing_input_is_refused():
    with pytest.raises(InputError, match="feature"):
        initial_network(NetworkSettings(features=(Feature(i=1),)), DATA)
