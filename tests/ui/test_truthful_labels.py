"""Every view says which points a fit leaves out, and which settings made a network's weights."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QLabel
from pytest import approx

from playground.scene.marks import Boxes, Dots
from playground.ui.files.figures.captions import about, legend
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
    ui.click("Pin this result")
    assert "network 6-4, SGD from epoch 8, rate 0.05, epoch 8" in rows(ui)
    assert "SGD from epoch 8, rate 0.05 · epoch 8" in about(ui.lab.canvas, None)
    assert ui.document.sheet.shown_pins[1].name.startswith("SGD from epoch 8")


def test_a_change_is_still_marked_when_training_goes_on_from_before_it(trained):
    ui = trained
    ui.choose("Optimiser", "SGD")
    ui.click(ui.find("Timeline"), QPointF(float(ui.lab.loss.plot.x_axis.pixels(4)), 5))
    ui.press("S")
    assert (ui.now.epoch, ui.session.run.progress.history.marks) == (5, ((4, "SGD"),))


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
