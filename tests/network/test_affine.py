import numpy as np
import pytest

from playground.core.errors import InputError
from playground.network.explain import affine
from playground.network.explain.affine import Factor
from playground.network.model import Network


def random_network(rng):
    sizes = rng.integers(1, 5, rng.integers(3, 7))
    names = ["identity", *rng.choice(["identity", "identity", "tanh"], len(sizes) - 2)]
    weights = [rng.normal(size=shape) for shape in zip(sizes[1:], sizes, strict=False)]
    return Network.from_weights(weights, [rng.normal(size=n) for n in sizes[1:]], names).with_off(
        [(rng.integers(3), rng.integers(3))]
    )


@pytest.mark.parametrize("seed", range(20))
def test_each_merge_maps_its_first_layer_to_the_sums_of_its_last(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    us, zs = network.layer_outputs(rng.normal(size=(5, network.inputs)))
    for middle in set(affine.linear_layers(network)) - {len(network.weights)}:
        start, first, second, merged = affine.merge_at(network, middle)
        np.testing.assert_allclose(merged.a @ zs[start] + merged.b[:, None], us[middle], atol=1e-10)
        np.testing.assert_allclose(second.a @ first.a, merged.a, atol=1e-12)
        np.testing.assert_allclose(second.a @ first.b + second.b, merged.b, atol=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_the_collapsed_general_form_equals_its_units_worked_one_by_one(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    x = z = rng.normal(size=network.inputs)
    factors = []
    for layer, (w, b) in enumerate(zip(network.weights, network.biases, strict=True), 1):
        outputs = []
        for j in range(len(b)):
            v = {name: rng.normal() for name in ("act", "out", "theta", "xi")}
            factors += [Factor(layer, j, name, value) for name, value in v.items()]
            linear = v["out"] * (v["act"] * (w[j] @ z) - v["theta"]) - v["xi"]
            value = linear if network.activations[layer - 1] == "identity" else np.tanh(w[j] @ z + b[j])
            outputs.append(0 if (layer - 1, j) in network.off else value)
        z = np.array(outputs)
    smaller = affine.collapsed(affine.with_factors(network, factors))
    assert "identity" not in smaller.activations[:-1]
    np.testing.assert_allclose(smaller.predict(x[None])[0], z, atol=1e-10)


def test_products_that_overflow_are_refused():
    network = Network.from_weights([[[1e200]], [[1e200]]], [[0], [0]], ["identity"] * 2)
    with pytest.raises(InputError, match="too large"):
        affine.collapsed(network)
