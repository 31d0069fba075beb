import numpy as np
import pytest
from msgspec.structs import replace

from playground.data.metrics import accuracy, r_squared
from playground.data.presets import PRESETS, generate
from playground.network.optimizers import OPTIMIZERS
from playground.network.training.defaults import for_preset
from playground.network.training.run import Run
from playground.session import edits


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


@pytest.mark.parametrize("optimizer", sorted(set(OPTIMIZERS) - {"adam"}))
@pytest.mark.parametrize("name", ["wave", "hills", "spirals"])
def test_every_optimiser_has_a_working_rate(name, optimizer):
    document = edits.with_optimizer(edits.with_preset(edits.first_document(), name), optimizer)
    assert score(PRESETS[name].recipe, document.sheet.network, 800) > 0.96


@pytest.mark.parametrize("own", [0, 1e-5, 3e-4, 0.3])
def test_only_the_penalty_lent_to_lm_is_taken_away(own):
    document = edits.first_document().set("network.l2", own)
    lm = edits.with_optimizer(document, "lm")
    assert lm.sheet.network.l2 == (own or 3e-4)
    assert edits.with_optimizer(lm, "adam").sheet.network == document.sheet.network
    set_again = lm.set("network.l2", 0.1).set("network.l2", 3e-4)
    assert edits.with_optimizer(set_again, "adam").sheet.network.l2 == 3e-4
