import numpy as np
import pytest
from pytest import approx

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.labs.regression.edits import fit_of, with_neuron
from playground.network.initial import initial_network
from playground.network.training.run import Progress, Run
from playground.regression.api import fit as regress
from playground.regression.models import MODELS
from playground.regression.neuron import neuron_settings
from playground.session import edits

X, Y = np.arange(1.0, 6), np.array([0.4, 1, 3, 5, 5.6])


@pytest.mark.parametrize("model", [name for name in MODELS if name != "formula"])
@pytest.mark.parametrize("offset", [0, 2000])
@pytest.mark.parametrize("more", [{}, {"degree": 0}, {"direct": True, "intercept": False, "degree": 4}])
def test_the_neuron_equals_the_fit(solved, model, offset, more):
    x = np.c_[X + offset, Y**2] if model == "multilinear" else X + offset
    fit, data = solved(x, Y, model=model, **more)
    network = fit.to_network()
    assert network.sizes[1:] == (1,) and network.predict(x)[:, 0] == approx(fit.predict(x), rel=1e-7)
    fresh = initial_network(neuron_settings([fit], data), data)
    assert (fresh.features, fresh.activations) == (network.features, network.activations)
    assert fresh.output_scaling.scale == network.output_scaling.scale


def test_the_worked_logistic_neuron(solved):
    fit, data = solved(X, Y, model="logistic", ceiling=6)
    network, settings = fit.to_network(), neuron_settings([fit], data)
    w, theta = network.weights[0][0, 0], -network.biases[0][0]
    assert (w, theta) == approx((1.377510514, 4.132531543), abs=1e-9)
    assert (settings.optimizer, settings.output_factor, settings.batch_size) == ("sgd", 6, 5)


@pytest.mark.parametrize("model", ["linear", "polynomial", "power", "exponential", "logistic"])
@pytest.mark.parametrize("x", [X, X + 30, X + 2000, X * 1000, X / 1000])
def test_training_the_neuron_ends_on_the_direct_fit(solved, model, x):
    fit, data = solved(x, Y, model=model, ceiling=6)
    run = Run(data, neuron_settings([fit], data), Progress.of(fit.to_network()))
    run.advance(60, 8000)
    direct, _ = solved(x, Y, model=model, ceiling=6, direct=True)
    trained = run.progress().checkpoint.network
    assert trained.predict(x)[:, 0] == approx(direct.predict(x), abs=1e-4)


def test_a_fit_that_no_neuron_can_hold_is_refused(solved):
    rng = np.random.default_rng(0)
    fit, _ = solved(np.r_[rng.random(20), 1000], rng.random(21), model="polynomial", degree=10)
    with pytest.raises(InputError, match="more digits"):
        fit.to_network()


@pytest.mark.parametrize("model", [name for name in MODELS if name != "formula"])
@pytest.mark.parametrize("offset", [0, 2000])
def test_each_of_several_targets_gets_the_unit_that_equals_its_own_fit(model, offset):
    x, targets = X + offset, np.c_[Y, 40 * Y[::-1] + X]
    document = edits.with_data(edits.first_document(), from_arrays(x, targets)[0])
    document = edits.with_axes(
        document.set("regression.model", model).set("regression.degree", 3), "target", 1
    )
    sheet = with_neuron(document, fit_of(document)).sheet
    network = Run(sheet.data, sheet.network, sheet.start).progress().checkpoint.network
    options = {"degree": 3} if model == "polynomial" else {}
    own = [regress(x, y, model=model, **options).predict(x) for y in targets.T]
    assert network.sizes[1:] == (2,) and network.predict(x) == approx(np.transpose(own), rel=1e-6)
