import csv
import io
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.data.features import Feature
from playground.files.exports import EXPORTS
from playground.files.model import open_model
from playground.network.settings import Hidden, Layer, Output
from playground.regression.settings import RegressionSettings
from playground.session import edits
from tests.files.work import small, trained

FEATURES = (Feature(power=2, centre=-1.5), Feature("product", 0, 1), Feature("sin", 1), Feature("cos"))


def exported(document, name):
    return b"".join(EXPORTS[name].content(document))


def table(document, name):
    return list(csv.reader(io.StringIO(exported(document, name).decode("utf-8-sig"), newline="")))


def on(x, y, **options):
    return edits.with_data(edits.first_document(), from_arrays(x, y, **options)[0])


def regression(document, **settings):
    return document.set("regression", RegressionSettings(**settings)).set("lab", "regression")


@pytest.fixture(params=["numpy", "pytorch"])
def matches(request):
    """Runs a document's script, and compares its predictions with the product's."""
    if request.param == "pytorch":
        pytest.importorskip("torch")

    def check(document, x=None):
        model, script = open_model(document), {}
        x = model.data.x if x is None else x
        exec(exported(document, request.param), script)
        expected = model.predict(x)
        given = x[:, 0].tolist() if x.shape[1] == 1 else x.copy()
        found = np.asarray(script["predict"](given))
        assert found.shape == expected.shape
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9 * np.ptp(expected))
        return script

    return check


@pytest.mark.parametrize("activation", get_args(Hidden))
def test_scripts_match_for_every_hidden_activation(matches, activation):
    layers, off = (Layer(4, activation), Layer(3)), ((0, 1), (1, 2))
    for preset in ("hills", "blobs"):
        document = trained(small(preset), 9, layers=layers, features=FEATURES, off=off)
        matches(document, np.r_[document.data.x, 30 * document.data.x])


@pytest.mark.parametrize("output", get_args(Output))
@pytest.mark.parametrize("scaling", [True, False])
def test_scripts_match_for_every_output(matches, output, scaling):
    matches(trained(small("power"), 9, output=output, scaling=scaling, features=(Feature("ln"),)))


def test_scripts_match_for_several_targets_and_before_training(matches):
    x = np.random.default_rng(0).normal(size=(9, 3))
    matches(on(x, x[:, :2] * 1000 + 5))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"intercept": False},
        {"model": "polynomial", "degree": 0},
        {"model": "polynomial", "degree": 9, "ridge": 0.1},
        {"model": "polynomial", "degree": 20},
        {"model": "power"},
        {"model": "exponential", "direct": True},
        {"model": "logistic", "ceiling": 7.0},
    ],
    ids=str,
)
@pytest.mark.parametrize("first", [1, 1990])
def test_scripts_match_regressions(matches, settings, first):
    t = np.linspace(0, 30, 60)
    y = 6 / (1 + np.exp(3 - t / 5)) + np.random.default_rng(0).uniform(0, 0.1, 60)
    matches(regression(on(first + t, y), **settings))


def test_scripts_match_a_plane_of_the_target_on_show(matches):
    x = np.random.default_rng(0).normal(size=(9, 3))
    document = edits.with_axes(regression(on(x, x[:, :2] + 5), model="multilinear"), "target", 1)
    script = matches(document)
    assert np.asarray(script["predict"]([[0, 2, 0]])).item() == pytest.approx(7)


@pytest.mark.parametrize("method", ["staircase", "increments", "ramps"])
def test_scripts_match_constructions_on_their_borders(matches, method):
    document = edits.first_document().set("lab", "approximation").set("approximation.method", method)
    matches(document, np.linspace(0, 1, 9)[:, None])
    assert table(document, "csv")[0] == ["x", "predicted y"]


def test_names_stay_text_in_scripts(matches):
    name = '"""\nraise SystemExit # \\N é'
    document = small("line")
    document = document.set("data", replace(document.data, x_names=(name,), y_names=(name,), source=name))
    for each in (document, regression(document)):
        assert matches(each)["INPUTS"] == [name]


def test_the_pytorch_module_can_be_trained_further():
    torch = pytest.importorskip("torch")
    document, script = small("moons", 40), {}
    exec(exported(document, "pytorch"), script)
    x, labels = torch.tensor(document.data.x), torch.tensor(document.data.labels)
    model, losses = script["model"], []
    for _ in range(9):
        model.zero_grad()
        losses.append(torch.nn.functional.cross_entropy(model(x), labels))
        losses[-1].backward()
        for parameter in model.parameters():
            parameter.data -= 0.1 * parameter.grad
    assert losses[-1] < losses[0]


def test_points_and_predictions_keep_every_digit():
    document = trained(small("wave", 9000), 3)
    head, *rows = table(document, "csv")
    assert head == ["x", "y", "set", "predicted y"]
    data = document.data
    expected = np.c_[data.x, data.y, document.sheet.start.checkpoint.network.predict(data.x)]
    assert [[float(row[k]) for k in (0, 1, 3)] for row in rows] == expected.tolist()
    assert [row[2] == "test" for row in rows] == data.test.tolist()


def test_labels_stay_text_in_spreadsheets():
    labels = ["=1+1", "-1", "@a", " +b", 'c,"d"\r=2', "é"]
    document = on(np.arange(6), labels, classify=True)
    document = document.set("data", replace(document.data, x_names=("=A1",)))
    head, *rows = table(document, "points")
    assert head == ["'=A1", "class", "set"]
    assert [row[1] for row in rows] == ["'=1+1", "-1", "'@a", "' +b", 'c,"d"\n=2', "é"]
    assert {row[-1] for row in table(document, "csv")[1:]} <= {row[1] for row in rows}
    assert exported(document, "points").startswith(b"\xef\xbb\xbf")


def test_the_loss_history_runs_to_the_present_epoch():
    document = trained(on([1, 2], [3, 5]), 101)
    head, *rows = table(document, "losses")
    assert head == ["epoch", "train loss", "test loss"]
    assert rows[-1] == ["101", repr(document.sheet.start.checkpoint.train_loss), ""]
    assert [float(row[1]) for row in rows[:-1]] == document.sheet.start.history.train.tolist()
    with pytest.raises(InputError, match="no loss history"):
        exported(small("line"), "losses")


def test_no_points_give_a_header_alone():
    assert table(edits.cleared(small("blobs")), "csv")[0][-2:] == ["P(C)", "predicted class"]


def test_exports_tell_which_points_a_regression_left_out():
    document = regression(on([1, 2, 3, 4, 9], [2, 4, 50, 8, 0]), model="linear", struck=(2,), x_range=(0, 5))
    for kind in ("points", "csv"):
        assert exported(document, kind).count(b"left out") == 2
    assert "y = 2·x" in exported(document, "results").decode()
