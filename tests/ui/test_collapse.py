import re

import numpy as np
import pytest

from playground.core.numbers import short
from playground.lessons.actions import perform
from playground.network.model import Network
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.run import Progress
from playground.session import edits
from tests.ui.test_steps import text_of

COLLAPSE = "Collapse linear layers"


@pytest.fixture
def linear(launch):
    network = Network.from_weights([[[1], [2]], [[3, -1]]], [[1, 0], [0.5]], ["identity"] * 2)
    settings = NetworkSettings(layers=(Layer(2, "identity"),), scaling=False)
    ui = launch(edits.first_document().restarted(Progress.of(network), network=settings))
    ui.click(COLLAPSE)
    return ui


def test_the_offer_appears_with_a_linear_layer(ui):
    with pytest.raises(AssertionError):
        ui.find(COLLAPSE)
    ui.choose("Activation", "Identity")
    ui.click(COLLAPSE)
    ui.choose("Layer to remove", "Remove layer 3")
    assert "A_{14} = A_{34}A_{13}" in text_of(ui.lab.matrices.working)
    ui.choose("Activation", "Tanh")
    assert "nothing to collapse" in text_of(ui.lab.matrices.working)
    ui.click("Make the hidden layers linear")
    assert ui.lab.smaller.diagram.shown.network.sizes == (1, 1)


def test_the_real_matrices_are_shown_and_collapsing_can_be_undone(linear):
    ui = linear
    text = text_of(ui.lab.matrices.working)
    assert "A_{13} = A_{23}A_{12} = [3 −1] [1; 2] = [1]" in text
    assert "[3 −1] [1; 0] + [0.5] = [3.5]" in text
    assert float(ui.lab.smaller.summary.text().split()[-1].replace("−", "-")) < 1e-14
    ui.click(ui.lab.smaller.use)
    assert (ui.document.sheet.network.layers, ui.now.network.sizes) == ((), (1, 1))
    assert ui.now.network.predict([2]).item() == 5.5
    ui.press("Ctrl+Z")
    assert ui.now.network.sizes == (1, 2, 1)


def test_factors_change_the_general_form_and_leave_the_network_alone(linear):
    ui = linear
    ui.click("General form")
    ui.choose("Unit with factors", "Unit 2")
    for name, value in (("D act", "2"), ("D out", "3"), ("θ", "1"), ("ξ", "4")):
        ui.type(name, value)
    text = text_of(ui.lab.matrices.working)
    assert "[1 0; 0 3] [1 0; 0 2] [1; 2] = [1; 12]" in text
    assert "[3 −1] [1; −7] + [0.5] = [10.5]" in text
    assert ui.board.layers["collapsed"][1]
    assert ui.now.network.predict([2]).item() == 5.5
    ui.click("Reset factors")
    assert "= [3.5]" in text_of(ui.lab.matrices.working)
    assert not ui.board.layers["collapsed"][1]


def test_training_ends_on_the_pinned_regression_line(ui):
    ui.click("Eight points")
    ui.ctx.edit("", edits.with_layers, [Layer(3, "identity")] * 3)
    ui.choose("Optimiser", "SGD")
    ui.type("Rate value", "0.05")
    ui.click(COLLAPSE)
    ui.click("Regression line")
    assert ui.board.layers["ghosts"][1]
    ui.train(1000)
    x = np.array([0.0, 12.0])
    for network in (ui.now.network, ui.document.sheet.pins[0].progress.checkpoint.network):
        assert network.predict(x)[:, 0] == pytest.approx(3 / 4 + 7 / 12 * x, abs=1e-5)


def test_with_no_points_it_still_collapses_but_offers_no_line(linear):
    linear.click("Clear points")
    assert f"= [{short(linear.now.network.predict([0]).item())}]" in text_of(linear.lab.matrices.working)
    assert linear.lab.smaller.diagram.shown.network.sizes == (1, 1)
    assert not linear.find("Regression line").isEnabled()


def test_with_scaling_the_line_in_the_users_units_is_the_one_on_the_canvas(launch):
    x = np.arange(1990.0, 2021)
    setup = {"points": np.c_[x, 2 * x - 3600].tolist(), "layers": [2], "activation": "identity"}
    ui = launch(perform(edits.first_document(), setup | {"view.mode": "collapse"}))
    found = re.search(
        r"your units, the smaller network is y = \[(\S+)\] x \+ \[(\S+)\]", text_of(ui.lab.matrices.working)
    )
    a, b = (float(number.replace("−", "-")) for number in found.groups())
    curve = ui.board.layers["fit"][1][0]
    np.testing.assert_allclose(a * curve.x + b, curve.y, atol=0.002 * np.ptp(curve.y))
    assert ui.lab.smaller.diagram.names.inputs == [("x − 2005", "8.94")]
