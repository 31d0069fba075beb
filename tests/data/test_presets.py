import numpy as np
import pytest
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data.dataset import Recipe
from playground.data.presets import PRESETS, generate, truth


@pytest.mark.parametrize("preset", [p for p in PRESETS.values() if not p.fixed], ids=lambda p: p.name)
def test_a_recipe_is_followed(preset):
    recipe = replace(preset.recipe, count=60, test_share=0.2, classes=10, noise=1.0)
    data = generate(recipe)
    assert (len(data), data.test.sum(), data.kind, data.recipe) == (60, 12, preset.kind, recipe)
    assert np.array_equal(data.x, generate(recipe).x)
    assert not np.array_equal(data.x, generate(replace(recipe, seed=1)).x)
    assert len(generate(replace(recipe, count=1)).training) == 1
    if preset.has_classes:
        assert np.bincount(data.labels).tolist() == [6] * 10
    else:
        clean = generate(replace(recipe, noise=0.0))
        assert np.array_equal(clean.x, data.x)
        assert clean.y.ravel() == pytest.approx(truth(recipe)(clean.x))


@pytest.mark.parametrize(("name", "ceiling"), [("power", np.inf), ("growth", np.inf), ("s_curve", 6)])
def test_noise_keeps_points_where_the_transformed_fit_is_defined(name, ceiling):
    y = generate(Recipe(name, count=2000, noise=1.0)).y
    assert 0 < y.min() < y.max() < ceiling


def test_worked_examples_ignore_count_and_noise():
    data = generate(replace(PRESETS["five_points"].recipe, count=50, noise=0.5))
    assert np.hstack([data.x, data.y]).T.tolist() == [[1, 2, 3, 4, 5], [0.4, 1, 3, 5, 5.6]]


def test_a_formula_is_sampled_where_it_is_defined():
    data = generate(Recipe("formula", count=40, noise=0.0, formula="sqrt(x)", span=(-4.0, 4.0)))
    assert len(data) == 20
    np.testing.assert_allclose(data.y**2, data.x)
    with pytest.raises(InputError, match="no value"):
        generate(Recipe("formula", formula="sqrt(x)", span=(-4.0, -1.0)))
