"""Weights, pins and scores belong to the points that they were made from."""

import numpy as np
import pytest
from msgspec.structs import replace

from playground.data.arrays import from_arrays
from playground.data.metrics import r_squared
from playground.files import project
from playground.labs.regression import edits as fitting
from playground.regression.settings import RegressionSettings
from playground.session import edits
from playground.session.session import Session
from tests.session.waiting import rest, train

YEARS = np.arange(1990.0, 2021)[:, None]


@pytest.fixture
def work():
    session = Session(edits.with_test_share(edits.first_document(), 0))
    yield session
    session.close()


def edit(session, change, *arguments):
    return session.edit(change(session.document, *arguments), "edit")


def setting(session, path, value):
    return session.edit(session.document.set(path, value), "edit")


def test_holding_out_fitted_rows_starts_again_and_undo_brings_the_weights_back(work):
    weights = train(work, 5).network.flat()
    assert "starts again" in edit(work, edits.with_test_share, 0.25)
    assert rest(work).epoch == 0
    work.undo()
    np.testing.assert_array_equal(rest(work).network.flat(), weights)


def test_undo_does_not_hold_out_rows_that_have_been_fitted_since(work):
    edit(work, edits.with_test_share, 0.25)
    weights = train(work, 3).network.flat()
    assert not edit(work, edits.with_test_share, 0)
    assert train(work, 4).epoch == 7
    work.undo()
    np.testing.assert_array_equal(rest(work).network.flat(), weights)
    work.redo()
    assert rest(work).epoch == 7


def test_a_new_test_point_or_more_noise_does_not_stop_the_run(work):
    train(work, 3)
    setting(work, "data", work.document.data.added(np.ones((1, 1)), np.ones((1, 1)), test=True))
    edit(work, edits.with_recipe, "noise", 0.3)
    assert rest(work).epoch == 3


@pytest.mark.parametrize("trained", [0, 20])
@pytest.mark.parametrize("detour", ["none", "surface", "reopen"])
def test_points_pasted_in_another_lab_get_their_own_scaling(work, trained, detour):
    train(work, trained)
    setting(work, "lab", "regression")
    edit(work, edits.cleared)
    setting(work, "data", work.document.data.added(YEARS, 3 * YEARS - 100))
    if detour == "surface":
        setting(work, "kind", "surface")
        setting(work, "kind", "curve")
    elif detour == "reopen":
        work.open(project.decode(project.encode(work.recorded())))
    setting(work, "lab", "network")
    assert r_squared(3 * YEARS - 100, train(work, 200).network.predict(YEARS)) > 0.99


def test_a_pin_keeps_its_target():
    x = np.arange(9.0)
    document = edits.with_data(edits.first_document(), from_arrays(x, np.c_[2 * x, 50 - x])[0])
    document = fitting.with_fit_pinned(replace(document, lab="regression"), fitting.fit_of(document))
    document = project.decode(project.encode(edits.with_axes(document, "target", 1)))
    assert not document.sheet.shown_pins
    restored = edits.restored(document, document.sheet.pins[0])
    assert fitting.fit_of(restored).coefficients == pytest.approx([0, 2])


@pytest.mark.parametrize("go_on", ["step", "play"])
def test_training_on_from_an_earlier_moment_can_be_undone(work, go_on):
    latest = train(work, 37).network.flat()
    work.run.rewind(work.run.progress.history.moments[3])
    getattr(work, go_on)()
    work.pause()
    rest(work)
    work.undo()
    assert rest(work).epoch == 3
    work.run.rewind(work.run.progress.history.moments[-1])
    np.testing.assert_array_equal(rest(work).network.flat(), latest)


@pytest.mark.parametrize(("name", "value"), [("noise", 0.4), ("count", 40), ("seed", 5)])
def test_generating_again_keeps_added_and_moved_points(name, value):
    document = edits.first_document()
    data = document.data.added(np.array([[9.0]]), np.array([[-9.0]])).moved(3, 8, -8)
    new = edits.with_recipe(document.set("data", data.rows(slice(1, None))), name, value).data
    assert sorted(new.y[new.x[:, 0] >= 8, 0]) == [-9, -8]
    assert len(new) == {"noise": 80, "count": 42, "seed": 82}[name]
    assert not np.isin(new.y[new.x[:, 0] < 8], data.y).any()


def test_a_pinned_formula_keeps_its_curve_when_the_points_move_and_in_a_file():
    x = np.arange(1.0, 9)
    document = edits.with_data(edits.first_document(), from_arrays(x, 6 * x / (2 + x))[0])
    document = document.set("regression", RegressionSettings(model="formula", formula="V*x/(K+x)"))
    document = fitting.with_fit_pinned(document, fitting.fit_of(document))
    document = project.decode(project.encode(document.set("data", document.data.moved(0, 1, 50))))
    assert document.sheet.pins[0].model.predict(np.array([[2.0], [10.0]])) == pytest.approx([3, 5])


def test_undoing_an_edit_with_no_training_since_leaves_the_run_as_it_was(work):
    before = train(work, 3).network.flat()
    work.edit(work.document.set("data", work.document.data.rows(slice(1, None))), "delete")
    rest(work)
    assert not work.repeatable
    work.undo()
    np.testing.assert_array_equal(rest(work).network.flat(), before)
    assert work.repeatable
    work.redo()
    train(work, 1)
    work.undo()
    assert rest(work).epoch == 4 and not work.repeatable
