import pickle

import numpy as np
import pytest
from msgspec.structs import replace

from playground.data.arrays import from_arrays
from playground.data.dataset import Recipe
from playground.data.features import Feature
from playground.data.metrics import r_squared
from playground.data.presets import PRESETS, generate
from playground.network.model import Network
from playground.network.optimizers import OPTIMIZERS
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.run import Progress, Run

WAVE = generate(Recipe("wave", count=50))
MOONS = generate(Recipe("moons", count=50, classes=3))


def ended(run, batches=None):
    run.advance(np.inf, batches)
    return run.progress()


def weights(progress):
    return progress.checkpoint.network.flat().tolist()


@pytest.mark.parametrize(("data", "width"), [(WAVE, 5), (MOONS, 32)])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_neither_pace_nor_resuming_changes_the_result(optimizer, data, width):
    layers = (Layer(width), Layer(width, "relu"))
    settings = NetworkSettings(
        layers=layers, optimizer=optimizer, batch_size=7, dropout=0.1, l2=1e-3, epochs=12
    )
    whole = ended(Run(data, settings))
    sliced = Run(data, settings)
    while sliced.status == "ready":
        sliced.advance(0, 2)
        sliced.progress()
    resumed = Run(data, settings).progress()
    while resumed.status == "ready":
        copy = pickle.loads(pickle.dumps(resumed))
        resumed = ended(Run(copy.data, settings, copy), 5)
    for other in (sliced.progress(), resumed):
        assert weights(other) == weights(whole)
        assert other.history.test.tolist() == whole.history.test.tolist()
        assert other.history.best.epoch == whole.history.best.epoch
    assert weights(ended(Run(data, replace(settings, seed=1)))) != weights(whole)


def test_an_epoch_visits_every_training_point_once():
    run = Run(WAVE, NetworkSettings(batch_size=16))
    assert run.batches_per_epoch == run.batches_left == 3
    batches = [ended(run, 1).batch.tolist() for _ in range(4)]
    assert [len(batch) for batch in batches] == [16, 16, 6, 16]
    assert sorted(np.concatenate(batches[:3])) == np.flatnonzero(~WAVE.test).tolist()
    assert batches[3] != batches[0]
    assert (run.progress().checkpoint.epoch, run.batches_left) == (1, 2)


@pytest.mark.parametrize(("count", "width"), [(50, 4), (20_000, 40)])
def test_final_losses_are_exact_and_in_the_users_units(count, width):
    data = generate(Recipe("wave", count=count))
    end = ended(Run(data, NetworkSettings(layers=(Layer(width),) * 2, batch_size=500, epochs=2))).checkpoint
    for loss, points in [(end.train_loss, data.training), (end.test_loss, data.held_out)]:
        assert loss == pytest.approx(np.mean((end.network.predict(points.x) - points.y) ** 2) / 2, rel=1e-6)


@pytest.mark.parametrize(("rate", "status"), [(0.076, "finished"), (0.0761, "diverged"), (1e6, "diverged")])
def test_one_neuron_reaches_the_line_below_the_critical_rate(rate, status):
    settings = NetworkSettings(layers=(), scaling=False, optimizer="sgd", learning_rate=rate, epochs=20_000)
    end = ended(Run(generate(PRESETS["eight_points"].recipe), settings))
    assert end.status == status
    if status == "finished":
        assert weights(end) == pytest.approx([7 / 12, 3 / 4], abs=1e-8)
    else:
        assert "learning rate" in end.message


@pytest.mark.parametrize("width", [4, 40])
@pytest.mark.parametrize("batches", [None, 1])
def test_divergence_keeps_a_finite_state_from_which_training_goes_on(batches, width):
    settings = NetworkSettings(layers=(Layer(width, "identity"),) * 3, optimizer="sgd", batch_size=2)
    run = Run(WAVE, settings)
    ended(run, 100)
    run.update(WAVE, replace(settings, learning_rate=50))
    while run.status == "ready":
        end = ended(run, batches)
        assert np.isfinite(weights(end)).all()
    assert end.status == "diverged"
    assert np.isfinite([end.checkpoint.train_loss, *end.history.train]).all()
    run.update(WAVE, settings)
    assert ended(run, 100).checkpoint.train_loss < 3


def test_a_logistic_neuron_ends_on_the_direct_fit():
    settings = NetworkSettings(layers=(), output="logistic", output_factor=6, scaling=False, optimizer="lm")
    end = ended(Run(generate(PRESETS["five_points"].recipe), settings))
    assert weights(end) == pytest.approx([1.521954812, -4.565864437], abs=1e-6)


def test_stop_rules():
    run = Run(WAVE, NetworkSettings(target_loss=0.5))
    end = ended(run)
    assert end.status == "reached_target"
    assert end.checkpoint.train_loss <= 0.5 < end.history.train[:-1].min()
    run.resume()
    assert run.status == "reached_target"
    run.update(WAVE, NetworkSettings(stop_on_convergence=True))
    end = ended(run)
    assert (end.status, end.history.epochs[-1]) == ("converged", end.checkpoint.epoch)
    assert end.checkpoint.train_loss < 0.1
    run.resume()
    assert run.advance(np.inf, 30) == 30


def test_editing_points_keeps_the_function_and_marks_the_history():
    settings = NetworkSettings()
    run = Run(WAVE, settings)
    before = ended(run, 100).checkpoint
    run.update(WAVE.moved(1, 20, 20), replace(settings, optimizer="momentum", batch_size=5), "points")
    after = run.progress()
    np.testing.assert_allclose(after.checkpoint.network.predict(WAVE.x), before.network.predict(WAVE.x))
    assert after.history.marks == ((before.epoch, "points"),)
    assert (after.history.best is None) == WAVE.test[1]


@pytest.mark.parametrize("held_out", [False, True])
def test_the_lowest_test_loss_is_forgotten_only_when_a_test_point_changes(held_out):
    run = Run(WAVE, NetworkSettings())
    best = ended(run, 100).history.best
    run.update(WAVE.moved(int(np.flatnonzero(WAVE.test == held_out)[0]), 20, 20), run.settings)
    assert best and run.progress().history.best is (None if held_out else best)


def test_before_training_an_edit_gives_the_run_that_a_fresh_start_would():
    other, settings = WAVE.moved(1, 20, 20), NetworkSettings(epochs=3)
    run = Run(WAVE, settings)
    run.update(other, settings, "points")
    edited, fresh = ended(run), ended(Run(other, settings))
    assert weights(edited) == weights(fresh)
    assert edited.history.train.tolist() == fresh.history.train.tolist()


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "lm"])
def test_a_curve_drawn_from_nothing_during_training_is_learnt(optimizer):
    settings = NetworkSettings(optimizer=optimizer, learning_rate=0.03, l2=1e-5)
    run = Run(WAVE, settings)
    ended(run, 200)
    x = np.linspace(-5, 5, 80)
    stroke, _ = from_arrays(x, 2 * np.cos(x / 1.5))
    for count in range(81):
        run.update(stroke.rows(slice(count)), settings)
        assert run.status == ("ready" if count else "empty")
        ended(run, 5 if optimizer == "lm" else 50)
    assert r_squared(stroke.y, ended(run, 2000).checkpoint.network.predict(x)) > 0.98


def test_rewinding_keeps_the_future_until_training_replays_it():
    run = Run(WAVE, NetworkSettings(epochs=40))
    end = ended(run)
    assert end.history.best.test_loss == end.history.test.min()
    moment = end.history.moments[10]
    run.rewind(moment)
    assert run.progress().checkpoint.train_loss == moment.train_loss
    assert run.progress().history.epochs[-1] == 40
    assert ended(run, 1).history.epochs[-1] == moment.epoch
    assert weights(ended(run)) == weights(end)


def test_a_constructed_start_is_used_as_it_is():
    data, _ = from_arrays([-1, 0, 1, np.e], [5, 5, 0, 4])
    start = Network.from_weights([[[2]]], [[0]], ["identity"], features=[Feature("ln")])
    progress = Run(data, NetworkSettings(), Progress.of(start)).progress()
    assert progress.checkpoint.train_loss == pytest.approx(1)
    assert "undefined there: 2" in progress.message
    steps = Progress.of(Network.from_weights([[[2]]], [[0]], ["step"]))
    assert "cannot be trained" in ended(Run(data, NetworkSettings(), steps)).message


@pytest.mark.parametrize("scaling", [True, False])
@pytest.mark.parametrize("optimizer", ["sgd", "adam", "lm"])
@pytest.mark.parametrize(
    ("x", "y", "classify"),
    [
        ([], [], False),
        ([1], [2], False),
        ([3, 3, 3], [1, 2, 3], False),
        ([1, 2, 3], [7, 7, 7], False),
        ([-1e300, 0, 1e300], [1e300, 0, -1e300], False),
        ([1e-300, 2e-300, 4e-300], [1e-300, 0, 3e-300], False),
        ([1, 2], ["a", "a"], True),
        ([-1e300, 1e300], ["a", "b"], True),
    ],
)
def test_degenerate_points_end_quietly(x, y, classify, optimizer, scaling):
    data, _ = from_arrays(x, y, classify)
    end = ended(Run(data, NetworkSettings(optimizer=optimizer, scaling=scaling, epochs=20)))
    assert np.isfinite(weights(end)).all()
    if scaling:
        assert end.status in (("finished", "converged") if x else ("empty",))
    assert end.status != "ready"


@pytest.mark.parametrize(("activation", "weight"), [("step", 0.1), ("tanh", 1e300)])
def test_a_large_start_that_float32_would_spoil_is_kept_exactly(activation, weight):
    sizes = [(400, 1), (1, 400)]
    start = Network.from_weights([np.full(s, weight) for s in sizes], [np.zeros(400), [0]], [activation] * 2)
    assert weights(Run(WAVE, NetworkSettings(), Progress.of(start)).progress()) == start.flat().tolist()


def test_a_lower_rate_does_not_mend_weights_that_have_run_away():
    settings = NetworkSettings(optimizer="sgd", learning_rate=3)
    run = Run(WAVE, settings)
    assert ended(run, 10_000).status == "diverged"
    run.update(WAVE, gentle := replace(settings, learning_rate=0.01))
    assert run.status == Run(WAVE, gentle, run.progress()).status == "diverged"
    run.resume()
    assert run.advance(np.inf, 1) == 1
