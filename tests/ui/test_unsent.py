"""A value that is typed without Enter takes effect where it was typed, or not at all."""

from math import pi

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from playground.core.errors import InputError
from playground.files import datasets, project
from playground.session import columns, edits
from playground.ui.widgets.inputs import typed_number


def begin(ui, name, text):
    entry = next(e for e in ui.window.findChildren(QLineEdit) if e.isVisible() and name in e.accessibleName())
    ui.window.activateWindow()
    entry.setFocus()
    entry.selectAll()
    QTest.keyClicks(entry, text)
    return entry


def click(ui, name):
    """Through the window, as a mouse does."""
    widget = ui.find(name)
    at = widget.mapTo(ui.window, widget.rect().center())
    QTest.mouseClick(ui.window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)
    ui.settle()


def test_a_button_acts_after_the_value_is_entered(launch):
    ui = launch(edits.first_document())
    begin(ui, "Rate", "0.123")
    click(ui, "Play")
    assert ui.document.sheet.network.learning_rate == 0.123 and ui.session.run.playing
    ui.press("Space")
    assert not ui.session.run.playing


def test_it_stays_with_the_sheet_on_which_it_was_typed(launch):
    ui = launch(before := edits.first_document())
    begin(ui, "Units", "11")
    click(ui, "Surface")
    assert ui.document.kind == "surface" and ui.document.sheet.network == before.sheets["surface"].network
    assert {layer.units for layer in ui.document.sheets[before.kind].network.layers} == {11}


def test_it_does_not_pass_to_pictures_that_arrive_meanwhile(launch):
    ui = launch(datasets.opened(edits.first_document(), "penguin-bills"))
    begin(ui, "New column", "1")
    ui.ctx.edit("open", edits.with_kind, "images")
    ui.settle()
    assert not ui.ctx.message_is_error and len(project.decode(project.encode(ui.document)).data)
    with pytest.raises(InputError, match="only pixels"):
        columns.with_column(ui.document, "1")


def test_a_shortcut_that_builds_the_page_again_loses_nothing(launch):
    ui = launch(edits.first_document())
    begin(ui, "Seed", "77")
    ui.press("Ctrl+=")
    assert ui.document.sheet.network.seed == 77


@pytest.mark.parametrize(("lab", "name"), [("network", "Units"), ("regression", "Uncertainty")])
def test_escape_takes_it_back(launch, lab, name):
    ui = launch(edits.first_document().set("lab", lab))
    entry = begin(ui, name, "")
    before, shown = ui.document.sheet, entry.text()
    QTest.keyClicks(entry, "9")
    ui.press("Esc")
    assert (ui.document.sheet.network, ui.document.sheet.regression) == (before.network, before.regression)
    assert entry.text() == shown and not entry.hasFocus()


def test_escape_closes_the_gallery(launch):
    ui = launch(edits.first_document())
    ui.press("Ctrl+L")
    ui.press("Esc")
    assert ui.lab.isVisible() and not ui.window.page.panels["gallery"].isVisible()


def test_a_number_may_be_a_formula_with_no_unknowns():
    typed = "2pi", "-π/2", "1/312.5", "10^-3", "ln(2)", "0,5", "5%"
    assert [*map(typed_number, typed)] == pytest.approx(
        [2 * pi, -pi / 2, 0.0032, 1e-3, 0.69314718, 0.5, 0.05]
    )
    for text in ("1/0", "2*x", "sqrt(-1)", "1/2pi", "1,234", "9^9^9"):
        with pytest.raises(InputError):
            typed_number(text)
