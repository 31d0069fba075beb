import msgspec
import numpy as np
import pytest

from playground.core.errors import InputError
from playground.files import project
from playground.labs.network import sweep_fits, sweep_losses
from playground.network.training.run import Run
from playground.scene.terrain import racer_look
from playground.scene.theme import LIGHT
from playground.session import edits, variation
from playground.session.fan import Fan
from playground.session.sweeps import COUNT, OPTIMIZER, RATE, SEED
from tests.files.work import trained


def varied(document=None, **texts):
    document = document or edits.first_document()
    for place, (name, text) in enumerate(texts.items()):
        document = variation.toggled(document, name)
        document = variation.with_values(document, place, text) if text else document
    return document


def advanced(document, epochs):
    sheet = document.sheet
    fan = Fan(sheet, sheet.sweep, sheet.current(sheet.runs))
    fan.advance(np.inf, epochs)
    return document.with_sheet(runs=fan.runs())


def weights(document):
    return np.concatenate([each.checkpoint.network.flat() for each in document.sheet.runs.each])


@pytest.mark.parametrize("name", variation.SETTINGS)
def test_each_run_is_the_run_that_its_control_gives_alone(name):
    first, setting = edits.first_document(), variation.SETTINGS[name]
    runs = advanced(varied(first, **{name: ""}), 2).sheet.runs
    assert len({variation.run_name(runs, k) for k in range(len(runs.each))}) == len(setting.values) > 2
    for value, each in zip(setting.values, runs.each, strict=True):
        alone = setting.edit(first, value) if setting.edit else first.set(name, value)
        run = Run(alone.data, alone.sheet.network)
        run.advance(np.inf, 2 * run.batches_per_epoch)
        np.testing.assert_allclose(each.checkpoint.network.flat(), run.network().flat(), 1e-6, 1e-9)


def test_a_varied_rate_outranks_the_optimisers_own():
    sheet = varied(**{RATE: "0.5", "network.optimizer": "sgd, Adam"}).sheet
    found = [(each.optimizer, each.learning_rate) for _, each in variation.members(sheet, sheet.sweep)]
    assert found == [("sgd", 0.5), ("adam", 0.5)]


def test_equal_size_takes_the_nearest_width():
    sheet = variation.with_options(varied(depth="1, 2, 3"), equal_size=True).sheet
    # 6-4 has 45 parameters; 3w + 1, w² + 4w + 1 and 2w² + 5w + 1 come nearest at 15, 5 and 4.
    assert [each.shape for _, each in variation.members(sheet, sheet.sweep)] == ["15", "5-5", "4-4-4"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (RATE, "0.1, fast", "'fast' is not a number"),
        (RATE, "0", "learning rate"),
        (RATE, "nan", "learning rate"),
        (RATE, " , ", "Type the values"),
        ("units", "2.5", "whole numbers"),
        ("units", "inf", "whole numbers"),
        ("units", "0", "at least one"),
        ("units", "1e300", "limit is 256"),
        ("depth", "13", "limit is 12"),
        (SEED, "0..256", "257 runs"),
        (SEED, "0..999999999999", "limit is 256"),
        (SEED, "-1", "seed"),
        ("activation", "tanh, bent", "'bent' is none of"),
        ("recipe.count", "900000, 800000", "points in all the runs"),
    ],
)
def test_bad_values_are_refused_with_the_cause(name, text, cause):
    with pytest.raises(InputError, match=cause):
        varied(**{name: text})


def test_too_many_weights_are_refused():
    large = edits.with_every_layer(edits.with_depth(edits.first_document(), 12), units=256)
    with pytest.raises(InputError, match="weights in all the runs"):
        varied(large, **{SEED: ""})


@pytest.mark.parametrize("texts", [{RATE: "0.01, 0.03, 100"}, {"recipe.count": "10, 30", SEED: "0..2"}])
def test_a_saved_sweep_goes_on_as_if_it_had_never_stopped(texts):
    document = varied(edits.with_optimizer(edits.first_document(), "sgd"), **texts)
    whole, half = advanced(document, 20), advanced(document, 10)
    opened = project.decode(project.encode(half))
    assert opened.sheet.runs.epoch == advanced(opened, 0).sheet.runs.epoch == 10
    resumed = advanced(opened, 10)
    np.testing.assert_allclose(weights(resumed), weights(whole), 1e-9)
    statuses = [each.status for each in resumed.sheet.runs.each]
    assert statuses == [each.status for each in whole.sheet.runs.each]
    assert ("diverged" in statuses) == (RATE in texts)


@pytest.mark.parametrize(
    "damage",
    [
        lambda sheet: sheet["runs"].pop(),
        lambda sheet: sheet["sweep"]["varied"][0].update(setting="colour"),
        lambda sheet: sheet["sweep"]["varied"][0].update(values=["a", "b"]),
        lambda sheet: sheet["runs"][0]["checkpoint"].update(position=9999),
    ],
)
def test_a_damaged_sweep_is_refused(damage):
    stored = msgspec.json.decode(project.encode(advanced(varied(**{SEED: "0, 1"}), 1)))
    damage(stored["curve"])
    with pytest.raises(InputError, match="damaged"):
        project.decode(msgspec.json.encode(stored))


@pytest.mark.parametrize("preset", ["wave", "moons", "saddle"])
def test_stacked_predictions_are_each_networks_own(preset):
    runs = advanced(
        varied(edits.with_preset(edits.first_document(), preset), units="2, 3", **{SEED: "0..2"}), 2
    ).sheet.runs
    found = sweep_fits.predictions(runs, range(6), runs.data.x)
    for y, each in zip(found, runs.each, strict=True):
        np.testing.assert_allclose(y.T, each.checkpoint.network.predict(runs.data.x), 1e-10, 1e-12)


def test_quartiles_match_numpy_and_count_a_diverged_run_as_the_worst():
    losses = np.random.default_rng(0).random((6, 4))
    np.testing.assert_allclose(sweep_losses.quartiles(losses), np.quantile(losses, [0.25, 0.5, 0.75], axis=0))
    assert sweep_losses.quartiles(np.array([1.0, np.inf, 3.0])).tolist() == [2, 3, np.inf]


@pytest.mark.parametrize("texts", [{SEED: "0..2", RATE: "0.1, 0.2"}, {RATE: "0.1, 0.2", SEED: "0..2"}])
def test_seeds_are_grouped_whichever_setting_they_are(texts):
    runs = advanced(varied(**texts), 0).sheet.runs
    groups = [
        [(runs.members[k][1].learning_rate, runs.members[k][1].seed) for k in row]
        for row in sweep_losses.seed_groups(runs)
    ]
    assert groups == [[(rate, seed) for seed in range(3)] for rate in (0.1, 0.2)]


def test_pins_are_named_by_what_differs():
    document = trained(edits.first_document(), 1)
    document = edits.pinned(document, document.sheet.network, document.sheet.start)
    assert [pin.label for pin in document.sheet.shown_pins] == ["1: network 6-4"]
    document = trained(document, 1, learning_rate=0.1)
    document = edits.pinned(document, document.sheet.network, document.sheet.start)
    assert [pin.label for pin in document.sheet.shown_pins] == ["1: rate 0.01", "2: rate 0.1"]


@pytest.mark.parametrize("preset", ["wave", "moons", "saddle"])
def test_every_number_of_points_is_tested_on_the_same_new_points(preset):
    document = advanced(
        varied(edits.with_preset(edits.first_document(), preset), **{COUNT: "8, 240, 500"}), 1
    )
    runs = document.sheet.runs
    shared = runs.members[0][0].held_out
    assert len(shared) == 500 and "test losses" in document.view.overlays
    for data, _ in runs.members:
        assert np.array_equal(data.held_out.x, shared.x) and np.array_equal(data.held_out.y, shared.y)
        assert not np.isin(data.training.x, shared.x).any() and not shared.includes(data.training.ids)
    alone = variation.gone_on_with(document, runs, 0).data
    assert len(alone) == 8 and np.array_equal(alone.training.x, runs.members[0][0].training.x)


def test_more_points_do_better_on_the_shared_test_points():
    few, many = advanced(varied(**{COUNT: "8, 240"}), 300).sheet.runs.each
    assert many.checkpoint.test_loss < few.checkpoint.test_loss / 2


@pytest.mark.parametrize(("name", "off"), [("depth", ()), ("activation", ()), (SEED, ()), (RATE, ((0, 1),))])
def test_a_unit_is_off_in_every_run_or_in_none(name, off):
    sheet = varied(edits.with_unit_toggled(edits.first_document(), 0, 1), **{name: ""}).sheet
    assert {each.off for _, each in variation.members(sheet, sheet.sweep)} == {off}


def test_an_optimiser_has_its_colour_of_the_race_and_is_named_with_its_rate():
    runs = advanced(varied(**{OPTIMIZER: "Adam, SGD, LM"}), 0).sheet.runs
    inks = sweep_fits.run_inks(runs.plan, LIGHT)
    assert inks == [racer_look(name, LIGHT)[0] for name in ("adam", "sgd", "lm")] and len(set(inks)) == 3
    assert [variation.run_name(runs, k) for k in range(3)] == ["Adam, rate 0.01", "SGD, rate 0.05", "LM"]


def test_an_added_class_and_its_points_stay_when_the_number_of_points_changes_or_is_varied():
    document = edits.with_new_class(edits.with_preset(edits.first_document(), "circles"))
    document = document.set("data", document.data.added(np.array([[1.0, 2.0]]), np.array([[2.0]])))
    more = edits.with_recipe(document, "count", 333).data
    assert more.classes == ("A", "B", "C") and more.x[more.labels == 2].tolist() == [[1, 2]]
    sheet = variation.toggled(document, "recipe.count").sheet
    assert {data.classes for data, _ in variation.members(sheet, sheet.sweep)} == {more.classes}
