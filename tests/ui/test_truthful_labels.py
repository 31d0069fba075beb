"""Every view says which points a fit leaves out, and which settings made a network's weights."""

from time import sleep

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QLabel
from pytest import approx

from playground.files import project
from playground.network.training.history import GESTURE
from playground.scene.marks import Boxes, Dots, Label
from playground.session.phrases import phrases
from playground.ui.files.figures.captions import about, legend
from playground.ui.widgets.basics import Readout
from tests.ui.test_regression_lab import cells, with_points


def test_the_straightened_plot_marks_what_the_fit_leaves_out(launch):
    x = np.arange(1.0, 9)
    ui = with_points(launch, x, x**1.5 + 0.1 * np.sin(x))
    ui.choose("Model", "Power")
    ui.ctx.set("regression.x_range", (-1.0, 5.5))
    ui.click("Strike out")
    ui.draw((3, ui.data.y[2, 0]))
    card = ui.lab.straightened
    assert card.plot.marks("left out")[0].x == approx([np.log(3)])
    (veil,) = (mark for mark in card.plot.marks("range") if isinstance(mark, Boxes))
    assert veil.corners[1][0] == approx(np.log(5.5)) and veil.corners[0][2] < card.plot.x_axis.span[0]
    assert {"left out of the fit", "outside the fitted range"} < {each.text for each in legend(card)}
    ui.click("Values")
    left_out = [row[0] for row in cells(ui.find("Transformed values")) if row[-1] == "left out"]
    assert left_out == ["3", "6", "7", "8"]


def test_points_are_struck_out_and_a_range_is_chosen_on_the_straightened_plot(launch):
    x = np.arange(1.0, 9)
    ui = with_points(launch, x, x**1.5)
    ui.choose("Model", "Power")
    plot, data = ui.lab.straightened.plot, ui.data

    def at(x, up=0.0):
        return plot.pixel(np.log(x), 1.5 * np.log(x) + up)

    ui.click("Strike out")
    ui.drag(plot.viewport(), at(3), at(3) + QPointF(4, 0))
    assert ui.document.sheet.regression.struck == (data.ids[2],)
    ui.drag(plot.viewport(), at(5.5), at(7.5))
    assert set(ui.document.sheet.regression.struck) == set(data.ids[[2, 5, 6]])
    ui.click("Fit a range")
    ui.drag(plot.viewport(), at(1.5), at(5.5))
    assert ui.document.sheet.regression.x_range == approx((1.5, 5.5), abs=0.05)
    assert ui.data is data and not plot.marks("cursor")


@pytest.mark.parametrize(
    ("field", "question", "meant"), [("Predict at", "at", (0.035,)), ("Find x for", "x_for", 0.035)]
)
def test_a_percentage_in_a_question_is_read_as_in_the_table(launch, field, question, meant):
    x = np.arange(1.0, 9) / 100
    ui = with_points(launch, x, 2 * x)
    ui.click("Ask")
    ui.type(field, "3,5%")
    assert getattr(ui.document.sheet.regression, question) == (meant,)


def test_a_refused_formula_leaves_no_fit_to_its_beginning(launch):
    x = np.arange(1.0, 9)
    ui = with_points(launch, x, np.exp(-x / 3))
    ui.choose("Model", "Formula")
    ui.type("Model formula", "A*exp(-k*x)")
    ui.type("Model formula", "A0*exp(-kt)+B")
    assert ui.document.sheet.regression.formula == "A*exp(-k*x)"
    assert ui.find("Model formula").text() == "A0*exp(-kt)+B"
    assert "no input" in ui.find("Model formula error").text()


def test_compare_tells_good_fits_apart_and_has_the_present_fits_chi_squared(launch):
    x = np.arange(1.0, 9)
    ui = with_points(launch, x, y := x + 0.01 * x**2)
    ui.ctx.set("regression.model", "linear")
    ui.click("Pin this fit")
    ui.ctx.set("regression.sigma", "0.1")
    ui.click("Compare")
    assert {f"{np.corrcoef(x, y)[0, 1] ** 2:.5f}", "χ²/ν"} < set(rows(ui)) | {
        each.value for each in ui.lab.findChildren(Readout)
    }


def test_the_canvas_reaches_out_to_a_forecast_that_is_not_too_far(launch):
    ui = with_points(launch, x := np.arange(1.0, 9), 2 * x)
    ui.ctx.set("regression.model", "linear")
    ui.click("Ask")
    for at in ("15", "1000"):
        ui.type("Predict at", at)
        frame = ui.document.sheet.frame
        assert frame.x[0] < 1 and 15 < frame.x[1] < 17 and 30 < frame.y[1] < 34


def test_the_plane_shows_only_the_points_that_it_was_fitted_to(launch):
    x = np.random.default_rng(0).normal(size=(12, 2))
    ui = with_points(launch, x, x @ [1, 2] + np.sin(np.arange(12)))
    ui.ctx.set("regression.struck", (0, 1))
    ui.settle()
    dots = [mark for mark in ui.find("Plane in three dimensions").marks if isinstance(mark, Dots)]
    assert sum(len(mark.x) for mark in dots) == 10


@pytest.fixture
def trained(launch):
    ui = launch()
    for _ in range(8):
        ui.press("S")
    ui.click("Compare")
    return ui


def rows(ui):
    return [each.text() for each in ui.lab.findChildren(QLabel) if each.isVisible()]


def test_a_setting_that_came_in_mid_run_is_not_credited_with_the_whole_run(trained):
    ui = trained
    ui.click("Pin this result")
    ui.choose("Optimiser", "SGD")
    assert "Adam, rate 0.01 · epoch 8" in about(ui.lab.canvas, None)
    ui.press("S")
    ui.click("Pin this result")
    assert "network 6-4, Adam → SGD, rate 0.01 → 0.05 at epoch 8, to epoch 9" in rows(ui)
    assert "Adam → SGD, rate 0.01 → 0.05 at epoch 8 · epoch 9" in about(ui.lab.canvas, None)
    assert ui.document.sheet.shown_pins[1].name == "Adam → SGD, rate 0.01 → 0.05 at epoch 8"
    ui.click(ui.find("Timeline"), QPointF(float(ui.lab.loss.plot.x_axis.pixels(4)), 5))
    assert "network 6-4, Adam, rate 0.01, epoch 4" in rows(ui)


def test_earlier_weights_are_named_by_the_settings_that_trained_them(trained, tmp_path):
    ui = trained
    for rate in (0.03, 0.002):
        ui.ctx.set("network.learning_rate", rate)
        ui.settle()
        sleep(GESTURE)
        ui.press("S")
        ui.press("S")
    project.save(ui.session.recorded(), tmp_path / "run.playground")
    sheet = project.load(tmp_path / "run.playground").sheet
    assert phrases(sheet.network, sheet.start)["rate"] == "rate 0.01 → 0.03 → 0.002 by epoch 10"
    for epoch, name in ((9, "rate 0.01 → 0.03 at epoch 8"), (4, "rate 0.01")):
        ui.click(ui.find("Timeline"), QPointF(float(ui.lab.loss.plot.x_axis.pixels(epoch)), 5))
        assert f"Adam, {name} · epoch {epoch}" in about(ui.lab.canvas, None)
    assert "Play trains on from here with rate 0.002," in ui.status
    ui.press("S")
    assert "Adam, rate 0.01 → 0.002 at epoch 4 · epoch 5" in about(ui.lab.canvas, None)


def test_a_pin_is_not_named_by_a_past_that_it_shares_with_the_open_run(trained):
    trained.choose("Optimiser", "SGD")
    trained.press("S")
    trained.click("Pin this result")
    trained.ctx.set("network.l2", 0.01)
    assert trained.document.sheet.shown_pins[0].name == "L2 0"


def test_a_name_too_long_for_the_loss_chart_ends_in_dots(trained):
    trained.click("Pin this result")
    key = trained.lab.loss.pin_key
    key.put([("rate 0.01 → 0.05 at epoch 26, " * 4, "red")])
    ((entry,),) = key.lines()
    assert entry.text.endswith("…") and key.needed([entry]) <= key.width()


def test_changes_at_one_epoch_share_a_label(trained):
    trained.choose("Optimiser", "SGD")
    trained.ctx.set("network.l2", 0.01)
    trained.settle()
    labels = [mark.text for mark in trained.lab.loss.plot.marks("events") if isinstance(mark, Label)]
    assert labels == ["SGD, rate 0.05\nL2 0.01"]


def test_marks_with_no_room_share_a_label_that_gives_their_epochs(trained):
    trained.choose("Optimiser", "SGD")
    trained.press("S")
    trained.ctx.set("network.l2", 0.01)
    trained.settle()
    labels = [mark.text for mark in trained.lab.loss.plot.marks("events") if isinstance(mark, Label)]
    assert labels == ["8: SGD, rate 0.05\n9: L2 0.01"]


def test_going_back_says_that_a_unit_is_still_off(trained):
    ui = trained
    ui.ctx.set("network.off", [(0, 1)])
    ui.click(ui.find("Timeline"), QPointF(float(ui.lab.loss.plot.x_axis.pixels(4)), 5))
    assert "the loss is off the curve" in ui.status and "1 switched off" in about(ui.lab.canvas, None)


def test_many_long_names_of_pins_are_left_to_the_keys(trained):
    for optimizer in ("SGD", "Momentum", "RMSProp"):
        trained.choose("Optimiser", optimizer)
        trained.press("S")
        trained.click("Pin this result")
    labels = [mark.text for mark in trained.board.marks("ghost labels") if isinstance(mark, Label)]
    assert labels == ["pin 1", "pin 2", "pin 3"]
    assert any(each.text.startswith("pin 1: Adam → SGD") for each in legend(trained.lab.canvas))


def test_a_pin_says_that_its_points_were_others_and_so_does_its_run(trained):
    ui = trained
    ui.click("Pin this result")
    assert "other points" not in ui.document.sheet.shown_pins[0].name
    ui.draw((0, -3))
    assert ui.lab.loss.pin_key.entries[-1].text.endswith(", on other points")
    assert any(each.text.endswith(", on other points: train") for each in legend(ui.lab.loss))
    assert any("The points have changed since pin 1" in text for text in rows(ui))
    ui.click(f"Restore {ui.document.sheet.pins[0].label}")
    assert ui.session.run.progress.history.marks == ((8, "points"),)


def test_a_change_is_still_marked_when_training_goes_on_from_before_it(trained):
    ui = trained
    ui.choose("Optimiser", "SGD")
    ui.click(ui.find("Timeline"), QPointF(float(ui.lab.loss.plot.x_axis.pixels(4)), 5))
    ui.press("S")
    assert (ui.now.epoch, ui.session.run.progress.history.marks) == (5, ((4, "SGD, rate 0.05"),))


def test_two_moments_of_one_run_are_told_apart_by_their_epochs(trained):
    trained.click("Pin this result")
    trained.press("S")
    names = {each.text for each in legend(trained.lab.canvas)}
    assert {"network 6-4, epoch 8", "network 6-4, epoch 9"} < names


def test_the_epochs_of_a_long_run_can_be_spread_out(trained):
    ui, loss = trained, trained.lab.loss
    assert not loss.log_epochs.isVisible()
    ui.train(3000)
    ui.click("log epochs")
    zero, one, ten, hundred = loss.plot.x_axis.pixels([0, 1, 10, 100])
    assert loss.plot.area.left() < zero < one and hundred - ten == approx(ten - one)
    assert {*range(10)} < {*loss.plot.marks("curves")[1].x}
    ui.click(loss.timeline, QPointF(ten, 5))
    assert ui.now.epoch == 10
    ui.click(loss.timeline, QPointF(zero, 5))
    assert ui.now.epoch == 0
