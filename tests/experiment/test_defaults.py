import numpy as np
import pytest
from msgspec.structs import replace

from playground.data.metrics import accuracy, r_squared
from playground.data.presets import PRESETS, generate
from playground.experiment.defaults import for_preset, with_optimizer
from playground.experiment.run import Run
from playground.network.settings import NetworkSettings


def score(recipe, settings, epochs):
    data = generate(recipe).training
    run = Run(generate(recipe), replace(settings, epochs=epochs, target_loss=0.02 if data.classes else None))
    run.advance(np.inf)
    predicted = run.progress().checkpoint.network.predict(data.x)
    return accuracy(data.labels, predicted) if data.classes else r_squared(data.y, predicted)


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_is_learnt(name):
    for seed in range(3):
        recipe = replace(PRESETS[name].recipe, seed=seed)
        # The eight points scatter about their line, whose own R² is 0.8.
        assert score(recipe, replace(for_preset(recipe), seed=seed), 500) > (
            0.8 if name == "eight_points" else 0.96
        )


@pytest.mark.parametrize("classes", [4, 10])
@pytest.mark.parametrize("name", [name for name, preset in PRESETS.items() if preset.has_classes])
def test_many_classes_are_learnt(name, classes):
    for seed in range(2):
        recipe = replace(PRESETS[name].recipe, classes=classes, seed=seed)
        assert score(recipe, replace(for_preset(recipe), seed=seed), 1000) > 0.95


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "rmsprop", "lm"])
@pytest.mark.parametrize("name", ["wave", "hills", "spirals"])
def test_every_optimiser_has_a_working_rate(name, optimizer):
    recipe = PRESETS[name].recipe
    assert score(recipe, with_optimizer(for_preset(recipe), optimizer), 800) > 0.96


def test_only_the_penalty_added_for_lm_is_taken_away():
    lm = with_optimizer(NetworkSettings(), "lm")
    assert lm.l2 > 0
    assert with_optimizer(lm, "adam") == NetworkSettings()
    assert with_optimizer(with_optimizer(NetworkSettings(l2=0.3), "lm"), "sgd").l2 == 0.3
