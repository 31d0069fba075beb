"""What is typed, but is not yet part of the document."""

import pytest

from playground.data.listing import whole
from playground.files import project
from tests.ui.tables.test_points import keys


@pytest.fixture
def ui(start):
    ui = start()
    ui.press("Ctrl+T")
    return ui


def gaps(ui):
    return int(ui.data.table.aside.sum())


def test_save_takes_in_the_cell_that_is_being_typed(ui, tmp_path):
    ui.save(path := tmp_path / "work.playground")
    ui.find("Table of points").setFocus()
    keys(ui, "7\t8")
    ui.save()
    assert project.load(path).data.y[80:].tolist() == [[8]] and "*" not in ui.title


def test_save_takes_in_the_setting_that_is_being_typed(ui, tmp_path):
    ui.press("Ctrl+1")
    (entry := ui.find("Degree value")).setFocus()
    entry.selectAll()
    keys(ui, "4")
    ui.save(path := tmp_path / "work.playground")
    assert project.load(path).sheet.regression.degree == 4


def test_a_new_theme_takes_in_the_cell_that_is_being_typed(ui):
    keys(ui, "7\t8")
    ui.press("Ctrl+D")
    assert ui.data.y[80:].tolist() == [[8]]


@pytest.mark.parametrize("shortcut", ["Ctrl+Q", "Ctrl+N"])
@pytest.mark.parametrize("text", ["7\t8", "7"])
def test_typing_is_asked_about(ui, shortcut, text):
    keys(ui, text)
    ui.press(shortcut)
    assert "Save the changes" in ui.question
    ui.answer("Cancel")
    assert ui.find("Table of points").rows.value(80, 0) == 7 and "*" in ui.title


@pytest.mark.parametrize("shortcut", ["Ctrl+Q", "Ctrl+S"])
def test_a_cell_that_is_no_number_stays_to_be_mended(ui, shortcut):
    keys(ui, "12o")
    ui.press(shortcut)
    assert "First mend" in ui.status and ui.find("Cell").text() == "12o"


def test_rows_with_gaps_are_saved(ui, tmp_path):
    keys(ui, "7↓8↓")
    ui.save(path := tmp_path / "work.playground")
    table = whole(project.load(path).data)
    assert table.named["x"].values[table.aside].tolist() == [7, 8] and "*" not in ui.title


@pytest.mark.parametrize("way", ["new", "open"])
def test_rows_with_gaps_do_not_pass_into_other_work(ui, tmp_path, way):
    ui.save(path := tmp_path / "work.playground")
    ui.find("Table of points").setFocus()
    keys(ui, "7↓")
    ui.press("Ctrl+N") if way == "new" else ui.files.open(path)
    ui.finish()
    ui.answer("Discard")
    assert gaps(ui) == 0 and "*" not in ui.title


@pytest.mark.parametrize("change", ["Bump", "Wave", "clear"])
def test_rows_with_gaps_stay_with_their_points(ui, change):
    keys(ui, "7↓")
    ui.press("Ctrl+T")
    ui.draw((0, 3))
    ui.press("Right", ui.find("Layers"))
    ui.window.menus.trigger("clear") if change == "clear" else ui.click(change)
    ui.press("Ctrl+T")
    assert gaps(ui) == 0
    ui.press("Ctrl+Z")
    assert (len(ui.data), gaps(ui)) == (81, 1)
