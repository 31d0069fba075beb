import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest
from pytest import approx

from playground.data.arrays import from_arrays
from playground.files import datasets, project
from playground.files.tables import read_text, select
from playground.session import edits
from playground.ui.diagram.diagram import Diagram
from playground.ui.widgets.inputs import Switch


def with_table(text, x, y):
    return edits.with_data(edits.first_document(), select(read_text(text), x, y).data)


def tick(ui, name):
    inputs = ui.find("Inputs")
    index = inputs.rows.index(inputs.rows.names.index(name), 1)
    inputs.scrollTo(index)
    QTest.mouseClick(inputs.viewport(), Qt.MouseButton.LeftButton, pos=inputs.visualRect(index).center())
    ui.settle()


def test_simpsons_paradox_takes_three_clicks(ui):
    ui.choose("Real", "Penguins' bills")
    assert ui.lab.fit.coefficients[1] == approx(-0.085, abs=5e-4)
    tick(ui, "species")
    a, slope, *shifts = ui.lab.fit.coefficients
    assert slope == approx(0.2, abs=5e-4)
    picture = ui.board.viewport().grab().toImage()
    for level, (x, shift) in enumerate(zip((45.5, 56.5, 57.5), (0, *shifts), strict=True)):
        at = ui.board.pixel(x, a + shift + slope * x).toPoint()
        assert picture.pixelColor(at).getRgb() == approx(QColor(ui.ctx.theme.classes[level]).getRgb(), abs=40)
    ui.press("Ctrl+Z")
    assert ui.data.x_names == ("bill length (mm)",)


def test_a_category_colours_the_points_without_being_an_input(launch):
    ui = launch(datasets.opened(edits.first_document(), "penguin-bills"))
    ui.choose("Colour", "sex")
    assert [entry.text for entry in ui.lab.canvas.legend.entries][:3] == ["female", "male", "not given"]
    assert len(ui.data) == 342 and ui.data.inputs == 1


def test_the_diagram_is_labelled_with_the_columns(launch):
    ui = launch(datasets.opened(edits.first_document(), "penguins"))
    tick(ui, "sex")
    diagram = next(each for each in ui.lab.findChildren(Diagram) if each.isVisible())
    ui.until(lambda: len(diagram.names.inputs) == 4)
    starts = ("bill length", "bill depth", "female", "male")
    assert all(lines[0].startswith(name) for lines, name in zip(diagram.names.inputs, starts, strict=True))
    assert [lines[-1] for lines in diagram.names.outputs] == ["Adelie", "Chinstrap", "Gentoo"]


def test_a_calculated_target_follows_a_dragged_point(launch):
    ui = launch(with_table("T,L\n1,1\n2,4\n3,9\n", ["T"], ["L"]).set("lab", "regression"))
    ui.type("New column", "half = t/")
    assert ui.find("New column").parent().mistake.isVisible()
    ui.type("New column", "S = T^2")
    ui.choose("Target", "S")
    ui.draw((2, 4), (2.3, 4), (2.5, 4))
    assert ui.data.x[1, 0] == approx(2.5, abs=0.02) and ui.data.y[1, 0] == ui.data.x[1, 0] ** 2


def test_an_uncertainty_column_weights_the_fit(launch):
    ui = launch(with_table("x,y,e\n1,1,1\n2,4,2\n3,3,4\n4,9,1\n", ["x"], ["y"]).set("lab", "regression"))
    ui.choose("Uncertainty column", "e")
    expected = np.polyfit([1, 2, 3, 4], [1, 4, 3, 9], 1, w=[1, 0.5, 0.25, 1])
    assert ui.lab.fit.coefficients == approx(expected[::-1])


def test_a_thousand_inputs_train_and_their_products_are_barred(launch):
    x = np.random.default_rng(0).normal(size=(25, 1024))
    ui = launch(edits.with_data(edits.first_document(), from_arrays(x, x[:, 0])[0]))
    ui.click("Inputs and output")
    assert not ui.find("x₁x₂").isEnabled() and "limit" in ui.find("x₁x₂").toolTip()
    ui.click("x²")
    ui.train(2)
    assert ui.now.network.sizes[0] == 2048
    ui.click("Tick all")
    assert ui.data.inputs == 1
    ui.click("Tick all")
    assert np.array_equal(ui.data.x, x)


def test_the_last_points_can_be_the_test_points(launch):
    ui = launch(datasets.opened(edits.first_document(), "mauna-loa"))
    ui.click("Test on the last points")
    assert ui.data.test_count and ui.data.held_out.x.min() > ui.data.training.x.max()
    ui.click("Test on the last points")
    assert ui.data.held_out.x.min() < 1960


@pytest.fixture
def german(monkeypatch):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("de_DE"))


def test_cells_are_copied_and_pasted_with_decimal_commas(launch, german):
    ui = launch(with_table("x,y,g\n1.234,2.125,a.b\n3.5,4.375,c\n", ["x"], ["y"]))
    ui.click("Table")
    ui.click("Copy")
    assert QGuiApplication.clipboard().text() == "1,234\t2,125\ta.b\n3,5\t4,375\tc\n"
    QGuiApplication.clipboard().setText("1,234\t2,125\tc\n")
    ui.click("Paste")
    assert (ui.data.x[2, 0], ui.data.y[2, 0], ui.data.values("g")[2]) == (1.234, 2.125, 1)


CODED = "x,y,temp\n1,2,20\n2,4,21\n3,5,-999\n4,9,23\n5,10,-999\n6,13,25\n"


def test_a_column_chosen_later_has_its_missing_code_pointed_out(launch):
    ui = launch(with_table(CODED, ["x"], ["y"]).set("lab", "regression"))
    ui.choose("Target", "temp")
    assert "'temp', -999 lies far" in ui.ctx.message
    ui.press("Ctrl+Z")
    tick(ui, "temp")
    assert "'temp', -999 lies far" in ui.ctx.message


def test_a_table_that_changes_sheet_leaves_no_copy_and_tells_what_it_replaces(launch):
    document = with_table("a,b,c\n1,2,3\n2,1,5\n4,4,4\n", ["a", "b"], ["c"])
    ui = launch(edits.with_data(document, with_table(CODED, ["x"], ["y"]).data))
    tick(ui, "temp")
    assert "moved to Surface in place of the work" in ui.ctx.message
    assert not ui.ctx.document.sheets["curve"].data.is_table
    tick(ui, "temp")
    assert ui.ctx.message == "The table has moved to Curve."
    assert not ui.ctx.document.sheets["surface"].data.is_table
    ui.press("Ctrl+Z")
    ui.press("Ctrl+Z")
    assert ui.ctx.document.sheets["surface"].data.x_names == ("a", "b") and ui.data.x_names == ("x",)


@pytest.mark.parametrize(("kinds", "offered"), [(30, False), (3, True)])
def test_a_reopened_project_offers_classes_and_colours_only_for_few_values(launch, kinds, offered):
    text = "x,y,g\n" + "".join(f"{i},{i % kinds},{i % 2}\n" for i in range(30))
    document = with_table(text, ["x"], ["y"]).set("lab", "regression")
    ui = launch(project.decode(project.encode(document)))
    assert any(s.isVisible() for s in ui.window.findChildren(Switch) if s.text() == "As classes") == offered
    colour = ui.find("Colour")
    assert [colour.itemText(i) for i in range(colour.count())] == ["None", "g"]
