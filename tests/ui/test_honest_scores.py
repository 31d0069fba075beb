import numpy as np
from pytest import approx
from sklearn.datasets import load_diabetes

from playground.data.arrays import from_arrays
from playground.network.model import Network
from playground.network.settings import NetworkSettings
from playground.network.training.run import Progress
from playground.scene.marks import Label
from playground.session import edits


def figures(ui):
    return {row[0]: [text.replace("−", "-") for text in row[1:]] for row in ui.lab.figures.rows}


def test_a_table_is_restrained_scored_on_new_rows_and_overfitted_on_request(launch):
    ui = launch(edits.with_data(edits.first_document(), from_arrays(*load_diabetes(return_X_y=True))[0]))
    assert "Chosen on validation rows" in ui.status
    ui.train(10**6)
    assert figures(ui)["Result"] == ["train", "validation"]
    assert list(figures(ui)) == ["Result", "Loss", "R²", "Linear", "RMSE"]
    assert 0.44 < float(figures(ui)["R²"][1]) < 0.52 and 0.44 < float(figures(ui)["Linear"][1]) < 0.52

    ui.click("Restrain by validation")
    ui.train(1500)
    own, new = map(float, figures(ui)["R²"])
    assert new < 0.3 and own > 0.8 and "overfits" in ui.status

    ui.click("Compare")
    ui.click("Pin this result")
    assert float(ui.lab.inspector.pages["compare"]._figures[1][1].value.replace("−", "-")) == approx(
        new, abs=0.01
    )
    # The weights were not trained with this penalty, so its validation score is not theirs.
    ui.press("End", ui.find("L2 penalty"))
    assert figures(ui)["R²"][1] == "–" and "changed on its way" in ui.status

    epoch = ui.now.epoch
    ui.press("Right", ui.find("Test"))
    assert ui.now.epoch == 0 and "starts again" in ui.status
    ui.press("Ctrl+Z", ui.window)
    assert ui.now.epoch == epoch and not ui.data.test_count


def test_a_pin_has_no_test_score_on_rows_that_it_was_fitted_to(launch):
    ui = launch(edits.with_test_share(edits.first_document(), 0))
    ui.train(5)
    ui.click("Compare")
    ui.click("Pin this result")
    ui.press("Right", ui.find("Test"))
    assert ui.lab.inspector.pages["compare"]._figures[1][1].value == "seen"


def test_predictions_off_the_scale_are_marked(launch):
    x = np.arange(10.0)
    document = edits.with_data(edits.first_document(), from_arrays(np.c_[x, x % 3], x)[0])
    steep = Progress.of(Network.from_weights([[[2, 0]]], [[0]], ["identity"]))
    ui = launch(document.restarted(steep, network=NetworkSettings(layers=(), scaling=False)))
    marks = ui.lab.inspector.pages["score"].plot.layers["points"][1]
    assert [mark.text for mark in marks if isinstance(mark, Label)] == ["◆ 5 predictions off the scale"]
    assert list(marks[3].x) == [5, 6, 7, 8, 9] and max(marks[3].y) < 9.9


def test_an_untrained_network_is_not_said_to_overfit(launch):
    ui = launch(edits.with_kind(edits.first_document(), "surface"))
    train, test = ui.lab._report.figures[2][1:]
    assert float(train) - float(test.replace("−", "-")) > 0.15
    assert ui.status.startswith("Press Play")
