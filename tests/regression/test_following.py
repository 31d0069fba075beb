import numpy as np
import pytest

from playground.data.arrays import from_arrays
from playground.session import edits
from playground.session.document import Exploration
from playground.session.edits import following

TRIED = Exploration(trying=True, hand=(1.0, 2.0), start=(3.0, 4.0), rate=0.1)
DATA = from_arrays(np.arange(5), np.arange(10).reshape(5, 2))[0]
OLD = edits.with_data(edits.first_document(), DATA).set("explore", TRIED)


@pytest.mark.parametrize(
    "new",
    [
        edits.with_axes(OLD, "target", 1),
        edits.with_preset(OLD, "line"),
        OLD.set("kind", "surface"),
        OLD.set("regression.model", "power"),
        OLD.set("regression.intercept", False),
    ],
)
def test_what_was_tried_goes_with_its_points_target_and_model(new):
    assert following(OLD, new).explore == Exploration(trying=True)


@pytest.mark.parametrize(
    "new", [OLD.set("data", DATA.moved(0, [1], [2, 3])), OLD.set("regression.ridge", 1.0)]
)
def test_it_stays_while_they_are_adjusted(new):
    assert following(OLD, new).explore == TRIED


def test_values_that_come_with_the_change_stay():
    new = edits.with_preset(OLD, "line").set("explore.hand", (5.0, 6.0))
    assert following(OLD, new).explore == Exploration(trying=True, hand=(5.0, 6.0))
