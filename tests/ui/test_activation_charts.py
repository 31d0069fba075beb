"""The charts that compare activations, and the name of points that are chosen by."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from playground.lessons.actions import perform
from playground.scene.marks import Label
from playground.session.edits import first_document

AT_MINUS_ONE = {
    "Logistic": (0.2689414, 0.1966119),
    "Tanh": (-0.7615942, 0.4199743),
    "ReLU": (0, 0),
    "Sine": (-0.8414710, 0.5403023),
}


@pytest.fixture
def compared(launch):
    user = launch(perform(first_document(), {"activation": "sine"}))
    with pytest.raises(AssertionError):
        user.find("Compare activations")
    user.click("Each layer")
    user.click("Compare activations")
    return user


def test_each_curve_is_painted_through_its_value(compared):
    for column, card in enumerate(compared.lab.activations.cards):
        image = card.plot.viewport().grab().toImage()
        inks = {entry.text: entry.colour for entry in card.legend.entries}
        assert list(inks) == list(AT_MINUS_ONE)
        for title, values in AT_MINUS_ONE.items():
            at = card.plot.pixel(-1, values[column]).toPoint()
            near = [image.pixelColor(at.x(), at.y() + dy).getRgb() for dy in (-1, 0, 1)]
            assert np.abs(np.subtract(near, QColor(inks[title]).getRgb())).max(axis=1).min() < 40, title


def test_one_cursor_reads_both_charts_and_escape_leaves(compared):
    cards = compared.lab.activations.cards
    compared.hover(cards[0].plot, cards[0].plot.pixel(0, 0.5))
    texts = [mark.text for card in cards for mark in card.plot.layers["curves"][1] if isinstance(mark, Label)]
    assert texts == [
        "u = 0\nLogistic 0.5\nTanh 0\nReLU 0\nSine 0",
        "u = 0\nLogistic 0.25\nTanh 1\nReLU 1\nSine 1",
    ]
    compared.press("Escape")
    assert not cards[0].isVisible()
    assert compared.lab.loss.isVisible()


def test_held_out_points_can_be_named_as_validation(launch):
    user = launch(perform(first_document(), {"show": ["validation"]}))
    assert user.lab.figures.rows[0] == ("Result", "train", "validation")
    assert [name for name, _ in user.lab.loss.key] == ["train", "validation"]
    user.ctx.edit("show", perform, {"hide": ["validation"]})
    user.settle()
    assert [name for name, _ in user.lab.loss.key] == ["train", "test"]
