"""Training on pictures, looking inside, saving and exporting."""

import csv
import json
import runpy

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

import playground
from playground.cli import main
from playground.data.arrays import from_arrays
from playground.data.images import sets
from playground.files import project
from playground.labs.images import edits as picture_edits
from playground.labs.images.survey import hidden_space
from playground.network.buffers import Buffers
from playground.network.explain.pixels import pixel_gradient, pushed
from playground.network.initial import initial_network
from playground.network.settings import NetworkSettings
from playground.network.training.api import set_up
from playground.network.training.run import Run
from playground.network.training.shifts import Shifts
from playground.scene.theme import LIGHT
from playground.session import edits

FEW = {"dataset": "digits-few", "hidden": [8], "epochs": 3}


def test_the_default_run_reads_97_in_100(trained):
    assert trained.data.test_count == 2000 and trained.test_score >= 0.97


def test_a_batch_holds_its_pictures_moved_by_every_shift_up_to_the_limit():
    data, settings = set_up(sets.shipped("digits-few"), test_share=0)
    network = initial_network(settings, data)
    net = Buffers(network.flat(), network.sizes, network.activations, len(data))
    shifts, moves = Shifts(data, network, [settings]), set()
    shifts.begin(0)
    list(shifts.feeding(net)(np.arange(len(data)), 1))
    for own, got in zip(data.x, net.z_and_1[1][:-1].T, strict=True):
        padded, got = np.pad(own.reshape(28, 28) / 255, 3), got.reshape(28, 28)
        (move,) = (m for m in np.ndindex(7, 7) if abs(padded[m[0] :, m[1] :][:28, :28] - got).max() < 1e-12)
        moves.add(move)
    assert moves == {(1 + down, 1 + across) for down, across in np.ndindex(5, 5)}
    np.testing.assert_array_equal(net.d.T, data.d)


@pytest.mark.parametrize("size", [(5, 3), (6, 1)])
def test_batches_hold_pictures_of_any_shape_and_units(size):
    x = np.asfortranarray(np.random.default_rng(0).uniform(-3, 9, (8, size[0] * size[1])))
    data = sets.of_table(from_arrays(x, np.arange(8) % 2, True)[0], size)
    network = initial_network(settings := NetworkSettings(), data)
    net, order = Buffers(network.flat(), network.sizes, network.activations, 3), np.array([7, 0, 2, 5, 4, 1])
    shifts = Shifts(data, network, [settings])
    shifts.begin(0)
    for _, rows in zip(shifts.feeding(net)(order, 2), order.reshape(2, 3), strict=True):
        np.testing.assert_allclose(net.z_and_1[1][:-1].T, network.scaled_features(x[rows]), atol=1e-12)
        np.testing.assert_array_equal(net.d.T, data.d[rows])


def test_shifts_do_not_depend_on_slices_or_on_resuming():
    data, settings = set_up(sets.shipped("digits-few"), hidden=[8], epochs=3)
    whole, sliced = Run(data, settings), Run(data, settings)
    whole.advance(np.inf)
    while sliced.advance(np.inf, 5):
        sliced = Run(data, settings, sliced.progress())
    np.testing.assert_array_equal(whole.network().flat(), sliced.network().flat())
    still = Run(data, replace(settings, shift=0))
    still.advance(np.inf)
    assert abs(still.network().flat() - whole.network().flat()).max() > 0.01


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_a_stack_equals_its_runs_alone(optimizer):
    found = playground.sweep(**FEW, optimizer=optimizer, vary={"shift": [0, 2], "decay": [0.0, 1.0]})
    for varied, run in zip(found.varied, found.runs, strict=True):
        alone = playground.train(**FEW, optimizer=optimizer, **varied)
        np.testing.assert_allclose(run.network.flat(), alone.network.flat(), atol=2e-4)


def test_decay_divides_the_rate():
    x, y = np.array([-1.0, 1.0]), np.array([-2.0, 2.0])
    options = {"hidden": [0], "init": "zeros", "scaling": False, "optimizer": "sgd", "learning_rate": 0.1}
    w = 0.0
    for epoch in range(4):
        w -= 0.1 / (1 + 0.5 * epoch) * (w - 2)
    result = playground.train(x, y, **options, decay=0.5, epochs=4)
    assert result.network.weights[0].item() == pytest.approx(w)


def test_the_pixel_gradient_is_the_slope_of_the_loss_and_a_push_changes_the_reading(trained):
    network, data = trained.network, trained.data
    raster, levels = data.raster, data.raster.levels(data.x[0])
    gradient = pixel_gradient(network, raster, network.trace(data.x[0], 3))
    nudges = 1e-6 * np.eye(784).reshape(-1, 28, 28)
    up, down = (-np.log(network.predict(raster.inputs(levels + each))[:, 3]) for each in (nudges, -nudges))
    np.testing.assert_allclose(gradient.ravel(), (up - down) / 2e-6, atol=1e-6)
    for target in (None, 4):
        pictures, _ = pushed(network, raster, levels, target)
        first, last = network.predict(raster.inputs(pictures[[0, -1]])).argmax(axis=1)
        assert first == 7 != last and target in (None, last)
        assert pictures.min() >= 0 and pictures.max() <= 1 and abs(pictures[-1] - levels).mean() < 0.08


def test_a_project_names_shipped_pictures_and_holds_drawn_ones():
    document = edits.first_document()
    assert not len(document.sheets["images"].data)
    document = picture_edits.with_picture(edits.with_kind(document, "images"), np.eye(28), 1)
    document = picture_edits.without_picture(document, 5)
    saved = project.encode(document)
    assert len(json.loads(saved)["images"]["points"]["x"]) == 784 and len(saved) < 300_000
    again = project.decode(saved).data
    for name in ("x", "y", "test", "ids", "raster"):
        np.testing.assert_array_equal(getattr(again, name), getattr(document.data, name))
    with pytest.raises(playground.InputError, match="not among the shipped"):
        project.decode(saved.replace(b'"shipped":"digits"', b'"shipped":"letters"'))


def test_the_commands_train_save_predict_and_export(tmp_path, capsys):
    saved = str(tmp_path / "digits.playground")
    assert (
        main(
            ["train", "--dataset", "digits-0-1", "--hidden", "8", "--epochs", "5", "--json", "--save", saved]
        )
        == 0
    )
    result = playground.train(dataset="digits-0-1", hidden=[8], epochs=5)
    assert json.loads(capsys.readouterr().out)["test_loss"] == result.test_loss
    pictures = result.data.x[:2].reshape(2, 28, 28).copy()
    names = [str(tmp_path / name) for name in ("a.png", "b.jpg", "absent.png")]
    for pixels, name in zip(pictures, names, strict=False):
        Image.fromarray(255 - pixels).save(name)
    assert main(["predict", saved, *names]) == 0
    out, err = capsys.readouterr()
    assert [row[-1] for row in csv.reader(out.splitlines())] == ["predicted class", "1", "0", ""]
    assert "absent.png" in err
    assert main(["predict", saved, str(tmp_path)]) == 0
    assert capsys.readouterr().out.splitlines()[:3] == out.splitlines()[:3]
    (empty := tmp_path / "empty").mkdir()
    assert main(["predict", saved, str(empty)]) != 0 and "holds no pictures" in capsys.readouterr().err
    script = str(tmp_path / "model.py")
    assert main(["export", saved, "--to", "numpy", "-o", script]) == 0
    np.testing.assert_allclose(runpy.run_path(script)["predict"](pictures), result.predict(pictures))
    pytest.importorskip("torch")
    script = str(tmp_path / "module.py")
    assert main(["export", saved, "--to", "pytorch", "-o", script]) == 0
    np.testing.assert_allclose(runpy.run_path(script)["predict"](pictures), result.predict(pictures))


def test_a_table_of_pixels_trains_and_is_saved_whole(tmp_path, capsys):
    data, table, saved = sets.shipped("digits-few"), tmp_path / "pixels.csv", str(tmp_path / "p.playground")
    header = ",".join(["label", *(f"p{i}" for i in range(784))])
    np.savetxt(table, np.hstack([data.y, data.x]), "%d", ",", header=header, comments="")
    options = ["--y", "label", "--classify", "--image", "28x28", "--hidden", "8", "--epochs", "3"]
    assert main(["train", str(table), *options, "--json", "--save", saved]) == 0
    assert json.loads(capsys.readouterr().out)["test_loss"] == playground.train(**FEW).test_loss
    np.testing.assert_array_equal(project.load(saved).data.x, data.x)
    assert main(["predict", saved, str(table)]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 501


def test_the_hidden_view_draws_the_classes_apart(trained):
    def sorted_share(layer):
        """Of the dots, those that are nearer to their own name than to any other."""
        marks, _ = hidden_space(trained.network, trained.data, layer, LIGHT)
        dots, names = marks[:10], np.array([(mark.x, mark.y) for mark in marks[10:]])
        gaps = [np.hypot(own.x[:, None] - names[:, 0], own.y[:, None] - names[:, 1]) for own in dots]
        return np.concatenate(
            [(own.argmin(axis=1) == k) & (own[:, k] < 0.5) for k, own in enumerate(gaps)]
        ).mean()

    assert sorted_share(0) + 0.2 < sorted_share(2) > 0.85


@pytest.mark.parametrize("seed", range(5))
def test_each_class_of_a_few_pictures_gives_its_share_of_the_test(seed):
    labels = np.repeat([0, 1, 3], [25, 25, 10])
    data = sets.of_bytes(np.zeros((60, 784), np.uint8), labels, tuple("abcd")).split(0.2, seed)
    assert np.bincount(data.held_out.labels).tolist() == [5, 5, 0, 2]
