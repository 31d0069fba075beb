import json

import numpy as np
import pytest
from msgspec.structs import replace

import playground
from playground.cli import main
from playground.data.presets import PRESETS, generate
from playground.files import project
from playground.network.explain.landscape import Slice
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.restraint import Validated, best_of
from playground.network.training.run import Run
from playground.network.training.sweep import Sweep
from playground.session import edits

X = np.random.default_rng(0).uniform(-3, 3, (70, 2))
Y = np.sin(X[:, 0]) * X[:, 1]


def assert_alike(one, other):
    assert (one.status, one.epochs) == (other.status, other.epochs)
    np.testing.assert_allclose(one.network.flat(), other.network.flat(), rtol=1e-4, atol=1e-7)
    assert one.train_loss == pytest.approx(other.train_loss, rel=1e-5)


@pytest.mark.parametrize(
    ("vary", "options"),
    [
        ({"learning_rate": [0.001, 0.03], "seed": range(3)}, {}),
        ({"optimizer": ["sgd", "nesterov", "rmsprop", "lm"], "l2": [0, 0.01]}, {"hidden": [3]}),
        ({"dropout": [0, 0.1, 0.4], "l1": [0, 0.01]}, {"activation": "relu", "output": "tanh"}),
        ({"hidden": [[0], [4], [32, 32]], "init_scale": [0.5, 2]}, {}),
        ({"batch_size": [1, 9, 100], "seed": [4, 5]}, {"classify": True}),
        ({"learning_rate": [0.01, 0.9, 3, 1e4]}, {"optimizer": "sgd"}),
        ({"seed": [0, 1]}, {"target_loss": 0.9}),
        ({"epochs": [0, 3], "seed": [0, 1]}, {}),
    ],
)
def test_each_run_equals_the_same_run_alone(vary, options):
    y, options = (Y > 0 if options.get("classify") else Y), {"epochs": 25} | options
    found = playground.sweep(X, y, vary=vary, **options)
    assert len(found.runs) == np.prod([*map(len, vary.values())])
    assert [each[[*vary][-1]] for each in found.varied[:2]] == [*[*vary.values()][-1]][:2]
    for varied, run in zip(found.varied, found.runs, strict=True):
        assert_alike(run, playground.train(X, y, **options | varied))


def test_a_batch_summed_in_pieces_and_sampled_losses_agree_too():
    x = np.random.default_rng(1).normal(size=20_000)
    options = {"hidden": [2], "batch_size": 20_000, "epochs": 3}
    found = playground.sweep(x, x**2, vary={"seed": [0, 1]}, **options)
    assert_alike(found.runs[1], playground.train(x, x**2, seed=1, **options))


def test_runs_share_one_split_and_test_rows_do_not_choose_the_best():
    options = {"vary": {"seed": [1, 2], "learning_rate": [1e-5, 0.02]}, "epochs": 60, "test_share": 0.3}
    found = playground.sweep(X, Y, **options)
    test = found.runs[0].data.test
    assert all((run.data.test == test).all() for run in found.runs) and test.sum() == 21
    assert found.best.settings.learning_rate == 0.02
    spoilt = playground.sweep(X, np.where(test, 0, Y), **options)
    assert spoilt.validation_scores == found.validation_scores
    assert playground.sweep(X[:20], Y[:20], **options).best is None


def test_with_nothing_named_the_runs_are_restrained_as_train_is():
    found = playground.sweep(X, Y, vary={"seed": [0, 1]}, hidden=[4])
    assert_alike(found.runs[0], playground.train(X, Y, hidden=[4]))


def test_slices_and_saving_change_nothing():
    data, base = generate(PRESETS["moons"].recipe), NetworkSettings(layers=(Layer(3),), dropout=0.1, epochs=9)
    members = [(data, replace(base, seed=k, optimizer="lm" if k == 3 else "adam")) for k in range(4)]
    sweep, document = Sweep(members), edits.with_data(edits.first_document(), data)
    while not sweep.ended:
        sweep.advance(0)
        saved = [document.restarted(sweep.progress(k), network=members[k][1]) for k in range(4)]
        sweep = Sweep(members, [project.decode(project.encode(each)).sheet.start for each in saved])
    for k, member in enumerate(members[:3]):
        (alone := Run(*member)).advance(np.inf)
        np.testing.assert_allclose(sweep.network(k).flat(), alone.network().flat(), atol=1e-9)


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ({}, "Name a setting"),
        ({"seed": range(10**12)}, "256"),
        ({"seed": range(20), "l2": [0] * 20}, "400 runs"),
        ({"seed": 3}, "must be a list"),
        ({"speed": [1]}, "no option 'speed'"),
        ({"rate": [1], "learning_rate": [1]}, "varied twice"),
        ({"layers": [1.5]}, "whole numbers from 0 to 12"),
        ({"units": [0]}, "at least 1"),
        ({"units": [2], "hidden": [[2]]}, "either hidden"),
        ({"points": [8]}, "in the window"),
        ({"test_share": [0.1]}, "one split"),
        ({"hidden": [[256] * 12] * 10}, "weights in all the runs"),
    ],
)
def test_what_cannot_be_swept_is_refused(vary, cause):
    with pytest.raises(playground.InputError, match=cause):
        playground.sweep(X, Y, vary=vary, epochs=1)


def test_the_command_gives_pythons_runs_and_saves_the_best(tmp_path, capsys):
    np.savetxt(tmp_path / "t.csv", np.c_[X, Y], "%.17g", ",", header="a,b,y", comments="")
    words = f"sweep {tmp_path}/t.csv --y y --epochs 30 --vary hidden=2,6-4 --vary seed=0..1".split()
    assert main([*words, "--json", "--save", f"{tmp_path}/best.playground"]) == 0
    printed = json.loads(capsys.readouterr().out)
    found = playground.sweep(X, Y, vary={"hidden": [[2], [6, 4]], "seed": range(2)}, epochs=30)
    assert [run["train_loss"] for run in printed["runs"]] == pytest.approx([r.train_loss for r in found.runs])
    assert found.runs[printed["best"]] is found.best
    assert project.load(tmp_path / "best.playground").sheet.network.seed == found.best.settings.seed
    assert main(words) == 0
    assert capsys.readouterr().out.splitlines()[1 + printed["best"]].endswith("best")


@pytest.mark.parametrize("units", [(3, 3), (2, 3)], ids=["stacked", "alone"])
def test_each_run_has_the_timeline_that_it_has_alone(units):
    data = playground.train(X, Y, epochs=0, test_share=0.3).data
    members = [(data, NetworkSettings(layers=(Layer(n),), seed=k, epochs=128)) for k, n in enumerate(units)]
    first = Sweep(members, timelines=True)
    first.advance(np.inf, 50)
    sweep, run = Sweep(members, [first.progress(k) for k in (0, 1)], timelines=True), Run(*members[1])
    for each in (sweep, run):
        each.advance(np.inf)
    past, alone = sweep.progress(1).history, run.progress()
    assert [each.epoch for each in past.moments] == [each.epoch for each in alone.history.moments]
    assert past.best.test_loss == past.test.min()
    run.rewind(past.moments[20])
    run.advance(np.inf)
    np.testing.assert_allclose(run.network().flat(), alone.checkpoint.network.flat(), 1e-6)


@pytest.mark.parametrize(("room", "least", "most"), [(16, 12, 16), (2, 0, 1)])
def test_the_runs_share_the_room_for_their_timelines(monkeypatch, room, least, most):
    data = generate(PRESETS["wave"].recipe)
    members = [(data, NetworkSettings(layers=(Layer(units),), epochs=500)) for units in (3, 3, 2)]
    # Adam keeps two sums for each of the 10 + 10 + 7 parameters.
    monkeypatch.setattr("playground.network.training.sweep.MOST_MOMENT_BYTES", room * 27 * 3 * 8)
    sweep = Sweep(members, timelines=True)
    sweep.advance(np.inf)
    for each in map(sweep.progress, range(3)):
        assert least <= len(each.history.moments) <= most
        assert not least or Slice(each, data).known.all()


def test_the_windows_names_are_understood(tmp_path, capsys):
    found = playground.sweep(X, Y, vary={"layers": [0, 1, 3], "rate": [0.2]}, hidden=[6, 4], epochs=1)
    shapes = [(run.settings.shape, run.settings.learning_rate) for run in found.runs]
    assert shapes == [("no hidden layer", 0.2), ("6", 0.2), ("6-4-4", 0.2)]
    np.savetxt(tmp_path / "t.csv", np.c_[X, Y], "%.17g", ",", header="a,b,y", comments="")
    words = f"sweep {tmp_path}/t.csv --y y --epochs 1 --vary layers=3 --vary units=5 --vary optimiser=sgd"
    assert main([*words.split(), "--save", f"{tmp_path}/best.playground"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:4] == ["3", "5", "sgd", "0.05"]
    assert project.load(tmp_path / "best.playground").sheet.network.shape == "5-5-5"


def test_of_runs_that_tie_as_shown_the_first_there_is_best():
    epochs = np.arange(100.0)
    curves = [np.c_[epochs, 0.01 + np.exp(-rate * epochs)] for rate in (0.05, 0.5, 2, 0.2)]
    runs = [Validated(1 - score, score) for score in (0.9814, 0.9808, 0.9794, 0.9811)]
    assert best_of(runs, curves) == [1, 3, 0]
    assert best_of([Validated(np.inf, None)], curves) == []
