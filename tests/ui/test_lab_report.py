"""A table with units, a category and uncertainties, as a report needs it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.files.tables.draft import Reading
from playground.files.tables.options import ReadOptions
from playground.labs.regression import edits as fitting
from playground.labs.regression import status
from playground.labs.regression.derivation import steps
from playground.scene.marks import Dots
from playground.scene.theme import LIGHT
from playground.session import columns, edits
from playground.ui.labs.regression.plane import plane_marks
from playground.ui.widgets.legend import Legend
from playground.ui.widgets.maths import Maths
from tests.ui.test_formula_lab import replies

C = np.array([54.6, 59.4, 64.9, 69.8, 20.4, 25.0, 30.2, 60.2])
K = np.array([0.002998, 0.005103, 0.01115, 0.01321, 0.0001748, 0.0002938, 0.000398, 0.0061])
GROUP = np.array(["none", "Cu"] * 4)


def kinetics(*inputs):
    data = from_arrays({"C": C, "Catalyst": GROUP}, K)[0]
    document = edits.with_data(edits.first_document(), data).set("lab", "regression")
    return columns.with_inputs(columns.with_column(document, "T = C + 273.15"), inputs)


def test_the_table_shows_measurements_and_their_sums_whole(launch):
    ui = launch(kinetics("T"))
    ui.press("Ctrl+T")
    rows = ui.window.page.panels["table"].grid.model()
    for column, values in enumerate((np.round(C + 273.15, 2), K)):
        assert [rows.index(row, column).data() for row in range(8)] == [f"{each:g}" for each in values]


def test_the_errors_by_degree_say_when_they_are_weighted(launch):
    ui = launch(kinetics("T"))
    ui.click("Errors")
    chart = ui.find("Error by degree")
    assert chart.names[1] == "RMSE"
    ui.type("Uncertainty", "4%")
    assert chart.names[1] == "weighted RMSE"


def test_a_range_is_of_the_first_number_though_a_category_comes_before_it(launch):
    ui = launch(kinetics("Catalyst", "T"))
    ui.click("Fit a range")
    ui.draw((320, 0.005), (335, 0.005), (345, 0.005))
    assert ui.lab.fit.left_out.tolist() == (C < 45).tolist()


def test_a_column_that_is_no_input_is_named_where_a_formula_uses_it():
    fit = fitting.fit_of(fitting.with_formula(kinetics("C"), "a*C + T"))
    assert "T is fitted as a parameter. Its column is not an input." in fit.notes
    with pytest.raises(InputError, match="Catalyst is not a category among the inputs"):
        fitting.with_formula(kinetics("T"), "a*T + d*(Catalyst = none)")


def test_the_network_lab_says_what_it_does_not_take_from_the_regression(launch):
    document = kinetics("T")
    document = fitting.with_struck(document, document.data.ids[:1])
    assert "so it moves away" in status.neuron(fitting.fit_of(document), 1)
    ui = launch(document.set("lab", "network"))
    assert "also learns from the points that the regression leaves out" in ui.lab.run_sentence()


def test_columns_are_typed_one_after_another_and_one_can_be_the_only_input(launch):
    ui = launch(fitting.with_model(kinetics("C"), "exponential"))
    ui.type("New column", "1/T")
    QTest.keyClicks(ui.window.focusWidget(), "T^2")
    ui.press("Return")
    assert ui.document.data.other_names[-2:] == ("1/T", "T^2")
    inputs = ui.find("Inputs")
    at = inputs.visualRect(inputs.rows.index(inputs.rows.names.index("1/T"), 1)).center()
    QApplication.sendEvent(inputs.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    ui.pick(inputs.menu, "Make it the only &input")
    assert (ui.document.data.x_names, ui.document.sheet.regression.model) == (("1/T",), "exponential")


@pytest.mark.parametrize(("first", "roles"), [("Run", ((2,), (3,))), ("Day", ((1,), (2,)))])
def test_a_column_that_numbers_the_rows_is_not_suggested(first, roles):
    text = f"{first},T,k\n1,20,0.1\n2,30,0.3\n3,40,0.7\n"
    assert Reading(text).read(ReadOptions(), None).roles[:2] == roles


@pytest.mark.parametrize("target", ["Catalyst", "C"])
def test_work_that_goes_with_the_old_columns_is_named(launch, target):
    document = kinetics("T")
    ui = launch(fitting.with_fit_pinned(document, fitting.fit_of(document)).set("lab", "network"))
    ui.ctx.command(ui.session.step)
    ui.until(lambda: ui.now.epoch > 0)
    ui.choose("Target", target)
    assert "discarded the pinned results and the trained network. Undo" in ui.status
    ui.press("Ctrl+Z")
    assert len(ui.document.sheet.pins) == 1 and ui.now.epoch > 0


def test_a_date_is_asked_as_a_date_and_a_square_follows_by_itself(launch):
    days = np.array([0, 3, 10, 11, 20, 31, 40, 47])
    x = {"when": np.datetime64("2020-01-01") + days, "C": C}
    document = edits.with_data(edits.first_document(), from_arrays(x, 2 * days + C**2)[0])
    document = columns.with_input_toggled(columns.with_column(document, "C^2"), "C^2")
    ui = launch(document.set("lab", "regression"))
    ui.click("Ask")
    ui.type("Predict at", "2020-02-01")
    assert "(when and C): 2, not 1" in ui.find("Predict at error").text()
    ui.type("Predict at", "2020-02-01 12:00, 30")
    (reply,) = replies(ui, "at")
    assert reply.splitlines()[:2] == ["y = 963.000", "at when = 2020-02-01 12:00:00, C = 30, C^2 = 900"]


def test_undo_brings_back_pins_of_other_columns_while_compare_is_open(launch):
    document = fitting.with_formula(kinetics("T", "Catalyst"), "a*T + b*(Catalyst = none)")
    ui = launch(fitting.with_fit_pinned(document, fitting.fit_of(document)))
    ui.click("Compare")
    ui.ctx.edit("inputs", columns.with_inputs, ["T"])
    ui.settle()
    ui.press("Ctrl+Z")
    scores = [row[0].value for row in ui.lab.inspector.pages["compare"]._figures.values()]
    assert len(scores) == 2 and scores[0] == scores[1] != "–" and not ui.ctx.message_is_error


def test_a_log_axis_outlasts_another_input_and_its_menu_grows(launch):
    document = columns.with_inputs(columns.with_column(kinetics("T"), "D = C - 20.4"), ["D"])
    ui = launch(document)
    menu = ui.lab.canvas.axes_menu
    menu.popup(ui.window.pos())
    ui.settle()
    ui.click(ui.find("Logarithmic x", menu))
    menu.hide()
    ui.ctx.edit("inputs", columns.with_input_toggled, "Catalyst")
    ui.settle()
    assert ui.document.sheet.frame.x_log and ui.board.x_axis.log
    keys = [entry.text for key in ui.lab.canvas.findChildren(Legend) for entry in key.entries]
    assert "1 at 0 or below, off the log axis" in keys
    menu.popup(ui.window.pos())
    ui.settle()
    form = menu.actions()[0].defaultWidget()
    assert form.height() >= form.sizeHint().height()
    menu.hide()


def test_the_preview_names_the_groups_that_colour_its_points(launch):
    ui = launch(edits.first_document())
    QApplication.clipboard().setText("dose,alive,drug\n1,9,a\n2,7,a\n4,3,a\n1,8,b\n2,5,b\n4,1,b\n")
    ui.ctx.set("lab", "regression")
    ui.press("Ctrl+V")
    importer = ui.window.files.importer
    ui.until(lambda: importer.preview and importer.preview.isVisible() and not importer.busy)
    grid = importer.preview.role_grid
    ui.click(grid.viewport(), grid.visualRect(grid.model().index(2, 1)).center())
    ui.until(lambda: not importer.busy)
    assert [entry.text for entry in importer.preview.legend.entries] == ["a", "b"]
    ui.press("Esc", importer.preview)


def test_ridge_with_no_intercept_is_derived_on_untidy_points(launch):
    document = edits.with_data(edits.first_document(), from_arrays(np.sqrt(C), np.log(K))[0])
    document = fitting.with_degree(document, 3).set("regression.ridge", 0.1).set("lab", "regression")
    ui = launch(document.set("regression.intercept", False))
    parts = [part for each in ui.lab.findChildren(Maths) for line in each.lines for part in line]
    (matrix,) = (part for part in parts if getattr(part, "key", None) == ("numbers", "matrix"))
    assert float(matrix.cells[0][0]) == pytest.approx(C.sum() + 0.1 * C.mean(), rel=1e-4)


def test_a_curved_fit_is_drawn_curved_through_its_points():
    x = np.random.default_rng(0).uniform(0, 10, (200, 2))
    data = from_arrays({"u": x[:, 0], "v": x[:, 1]}, x[:, 1] - 2 * (x[:, 0] - 5) ** 2)[0]
    document = columns.with_column(edits.with_data(edits.first_document(), data), "u^2")
    document = columns.with_input_toggled(document, "u^2")
    # Seen along v, each point has to lie among the lines of the net.
    marks = plane_marks(fitting.fit_of(document), "#123456", document.data, document.sheet.frame, LIGHT, 0, 0)
    (net,) = (mark.ends.reshape(-1, 2) for mark in marks if mark.colour == "#123456")
    points = np.vstack([np.c_[mark.x, mark.y] for mark in marks if isinstance(mark, Dots)])
    assert len(points) == 200 and np.linalg.norm(points[:, None] - net, axis=2).min(axis=1).max() < 0.08


def test_no_value_is_made_up_for_a_second_target(launch):
    data = from_arrays(C, np.c_[K, C**2])[0]
    ui = launch(edits.with_data(edits.first_document(), data).set("lab", "regression"))
    at = ui.board.pixel(45, 0.01).toPoint()
    QTest.mouseDClick(ui.board.viewport(), Qt.MouseButton.LeftButton, pos=at)
    ui.settle()
    assert len(ui.data) == 8 and "a value for each target" in ui.status


def test_compare_says_when_it_validates_otherwise_than_result(launch):
    x = np.linspace(0, 3, 40)
    document = edits.with_data(edits.first_document(), from_arrays(x, np.exp(x) + np.sin(9 * x))[0])
    document = fitting.with_formula(document.set("lab", "regression"), "a*exp(b*x)")
    document = fitting.with_degree(fitting.with_fit_pinned(document, fitting.fit_of(document)), 2)
    ui = launch(columns.with_column(document, "x^2"))
    ui.click("Compare")
    page = ui.lab.inspector.pages["compare"]
    assert "not by leaving one out" in page._hint.text()
    assert all(0.9 < float(row[1].value) < 1 for row in page._figures.values())


@pytest.mark.parametrize("sigma", ["1e300", "1e-300"])
def test_ridge_is_derived_with_uncertainties_whose_weights_are_beyond_a_float(sigma):
    document = fitting.with_sigma(kinetics("T"), sigma).set("regression.ridge", 0.1)
    with np.errstate(all="ignore"):
        assert len(steps(fitting.fit_of(document), document.data, 8, True).equations.penalty) == 2
