from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from playground.data.arrays import from_arrays
from playground.data.origins import date_origins
from playground.files import cells
from playground.files.tables import read_text, select
from playground.labs.regression.edits import with_struck
from playground.lessons.actions import perform
from playground.session import columns, edits
from playground.ui.tables.points_model import PointsModel
from tests.ui.driver import LEFT


@pytest.fixture
def table(launch):
    def opened(x=(1, 2, 3), y=(2, 4, 5), classify=False, lab="network"):
        ui = launch(edits.with_data(edits.first_document(), from_arrays(x, y, classify)[0]).set("lab", lab))
        ui.press("Ctrl+T")
        return ui, ui.find("Table of points")

    return opened


def keys(ui, text):
    for letter in text:
        special = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return, "↓": Qt.Key.Key_Down}
        QTest.keyClick(QApplication.focusWidget(), special.get(letter, letter))
    ui.settle()


def click(ui, grid, row, column):
    grid.setFocus()
    ui.click(grid, grid.visualRect(grid.rows.index(row, column)).center())


def select_row(ui, grid, row):
    grid.setFocus()
    at = QPoint(5, grid.rowViewportPosition(row) + 5)
    # A header asks the application for the modifiers, which only QTest's clicks set.
    QTest.mouseClick(grid.verticalHeader().viewport(), LEFT, pos=at)
    ui.settle()


def paste(ui, text):
    QApplication.clipboard().setText(text)
    ui.press("Ctrl+V")


def points(ui):
    return np.column_stack([ui.data.x, ui.data.y]).tolist()


@pytest.mark.parametrize("text", ["40\t1,5\t-7\t9\t", "40\n1.5\n-7\n9\n", "40\t1.5\n-7\t9\n"])
def test_typed_rows_become_points_in_view(table, text):
    ui, grid = table()
    keys(ui, text)
    assert points(ui)[3:] == [[40, 1.5], [-7, 9]] and grid.rows.rowCount() == 6
    frame = ui.document.sheet.frame
    assert frame.x[0] < -7 and frame.x[1] > 40 and frame.y[1] > 9
    ui.press("Ctrl+Z")
    assert len(ui.data) == 4


def test_half_typed_rows_outlive_a_new_theme(table):
    ui, _ = table()
    keys(ui, "7↓8↓")
    assert len(ui.data) == 3
    ui.press("Ctrl+D")
    click(ui, ui.find("Table of points"), 3, 1)
    keys(ui, "70\n80\n")
    assert points(ui)[3:] == [[7, 70], [8, 80]]


def test_undo_takes_back_a_half_typed_row_first(table):
    ui, grid = table()
    keys(ui, "4\t4\n5\t")
    ui.press("Ctrl+Z")
    assert len(ui.data) == 4 and grid.rows.rowCount() == 5


@pytest.mark.parametrize(
    ("text", "cause"), [("rsn", "not a number"), ("1,234", "could be"), ("1e999", "large")]
)
def test_a_bad_number_stays_in_its_editor_and_sets_off_no_shortcut(table, text, cause):
    ui, _ = table()
    before = ui.document
    keys(ui, text + "\n")
    assert cause in ui.status and ui.find("Cell").text() == text
    ui.press("Esc")
    keys(ui, " ")
    assert ui.document.sheet == before.sheet and ui.ctx.pointer.label == 0 and not ui.session.run.playing


def test_correcting_a_slip_brings_the_view_back(table):
    ui, grid = table()
    before = ui.document.sheet.frame
    for text in ("5000\n", "5\n"):
        click(ui, grid, 2, 1)
        keys(ui, text)
    assert ui.document.sheet.frame == before and len(ui.session.done) == 2


def test_tick_delete_and_rename_are_a_step_each(table):
    ui, grid = table()
    click(ui, grid, 1, 2)
    assert ui.data.test.tolist() == [False, True, False]
    select_row(ui, grid, 0)
    ui.press("Delete")
    assert points(ui) == [[2, 4], [3, 5]] and grid.rows.rowCount() == 3
    for name in ("<i>t", "Y"):
        ui.send(grid.horizontalHeader(), QEvent.Type.MouseButtonDblClick, QPoint(20, 8), LEFT, LEFT)
        keys(ui, name + "\n")
    assert ui.data.x_names == ("<i>t",) and "Another column" in ui.status and len(ui.session.done) == 3
    assert QApplication.focusWidget() is grid


def test_classes_are_typed_or_chosen(table):
    ui, grid = table([[0, 0], [1, 1]], ["cat", "dog"], classify=True)
    keys(ui, "2\t2\tDOG\n3\t3\t=fox\n4\t4\t")
    ui.press("F2")
    ui.press("Alt+Down")
    ui.pick(ui.find("Cell").findChild(QMenu), "cat")
    assert ui.data.classes == ("cat", "dog", "=fox") and ui.data.labels.tolist() == [0, 1, 1, 2, 0]
    assert ui.now.network.predict(ui.data.x).shape == (5, 3)
    grid.setFocus()
    ui.press("Ctrl+A")
    ui.press("Ctrl+C")
    assert "3\t3\t'=fox\n" in QApplication.clipboard().text()
    before = points(ui)
    click(ui, grid, 5, 0)
    ui.press("Ctrl+V")
    assert points(ui) == before * 2


def test_new_names_replace_classes_that_have_no_points(table):
    ui, _ = table([[0, 0], [1, 1]], ["A", "B"], classify=True)
    ui.click("Clear")
    paste(ui, "mass\twing\tbird\n1\t2\towl\n3\t4\ttit\n")
    assert ui.data.classes == ("owl", "tit") and cells.names(ui.data) == ("mass", "wing", "bird")


def test_the_menu_marks_several_rows(table):
    ui, grid = table()
    ui.ctx.point(selection=np.array([2, 0]))
    ui.settle()
    QApplication.sendEvent(grid, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    ui.pick(grid.menu, "Make &test points")
    assert ui.data.test.tolist() == [True, False, True]


def test_a_pasted_block_overwrites_and_extends_in_one_step(table):
    ui, grid = table()
    click(ui, grid, 2, 0)
    paste(ui, "0,5\t6\r\n7\t8,25\r\n")
    assert points(ui) == [[1, 2], [2, 4], [0.5, 6], [7, 8.25]] and len(ui.session.done) == 1


def test_columns_pasted_one_by_one_line_up_across_a_gap(table):
    ui, grid = table([], [])
    paste(ui, "1\n\n3\n")
    click(ui, grid, 0, 1)
    paste(ui, "1,5\n2,5\n3,5\n")
    assert points(ui) == [[1, 1.5], [3, 3.5]] and grid.rows.value(1, 1) == 2.5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\t2\t3\n4\t5\t6", "room for 2"),
        ("1,234\t1\n2,345\t2", "could be"),
        ("", "no text"),
        ("hi", "no rows"),
    ],
)
def test_a_bad_paste_changes_nothing(table, text, cause):
    ui, _ = table()
    paste(ui, text)
    assert cause in ui.status and not ui.session.done


def test_cells_that_do_not_fit_an_empty_table_open_in_the_preview(table):
    ui, grid = table()
    grid.rows.clear()
    paste(ui, "L\tt\tu\n0.2\t9.1\t0.1\n0.4\t12.7\t0.2\n")
    ui.until(QApplication.activeModalWidget)
    QTest.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Return)
    ui.until(lambda: len(ui.data))
    assert ui.data.names == ("L", "t", "u")


def test_a_calculated_column_is_as_wide_as_the_others_and_tab_passes_over_it(table):
    ui, grid = table()
    for text in ("u = x^2", "v = x^3"):
        ui.ctx.edit("column", columns.with_column, text)
        ui.settle()
    assert len({grid.columnWidth(k) for k in range(4)}) == 1
    click(ui, grid, 3, 0)
    keys(ui, "4\t7\t5\t9\n")
    assert ui.data.values("v").tolist() == [1, 8, 27, 64, 125]


def test_copy_and_paste_keep_every_digit(table):
    ui, _ = table(*np.random.default_rng(0).normal(size=(2, 5)) * [[1e-300], [1e5]])
    before = points(ui)
    ui.press("Ctrl+C")
    ui.press("Ctrl+V")
    assert points(ui) == before * 2


def test_the_selection_goes_both_ways_and_a_drag_shows_live(table):
    ui, grid = table()
    click(ui, grid, 1, 0)
    assert ui.ctx.selected().tolist() == [1]
    ui.click(ui.lab.canvas.tools["move"])
    ui.send(ui.board, QEvent.Type.MouseButtonPress, ui.board.pixel(3, 5), LEFT, LEFT)
    ui.send(ui.board, QEvent.Type.MouseMove, ui.board.pixel(2.5, 3), held=LEFT)
    ui.settle()
    assert grid.chosen()[0].tolist() == [2]
    assert float(grid.rows.index(2, 1).data()) == pytest.approx(3, abs=0.02)
    ui.click("Close the table")
    assert not ui.ctx.pointer.table_open


def test_selecting_many_rows_asks_about_few(table, monkeypatch):
    asked, flags = [], PointsModel.flags
    monkeypatch.setattr(PointsModel, "flags", lambda self, index: asked.append(1) or flags(self, index))
    # The network lab would first spend many seconds on validation.
    ui, grid = table(np.arange(50_000), np.arange(50_000), lab="regression")
    ui.press("Ctrl+A")
    grid.grab()
    assert len(ui.ctx.selected()) == 50_000 and 0 < len(asked) < 5000


def test_a_renamed_date_column_keeps_its_origin():
    data = select(read_text("day,y\n2020-01-05,1\n2020-02-01,2\n")).data
    document = cells.renamed(edits.with_data(edits.first_document(), data), 0, "when")
    assert date_origins(document.data) == {"when": date_origins(data)["day"]}


def test_clicking_away_keeps_what_was_typed(table):
    ui, grid = table()
    keys(ui, "7\t8")
    click(ui, grid, 0, 0)
    assert points(ui)[3:] == [[7, 8]]


@pytest.mark.parametrize("classify", [False, True])
def test_any_keys_leave_whole_points(table, classify):
    ui, grid = table([[0, 0], [1, 1]] if classify else [0, 1], [0, 1], classify)
    rng = np.random.default_rng(0)
    pool = "1 2 3 4 a Tab Tab Tab Return Return Up Down Left Right"
    pool += " Shift+Up Shift+Backtab F2 Space Delete Ctrl+Z Ctrl+Y Ctrl+C Ctrl+V"
    for key in rng.choice(pool.split(), 150):
        ui.press(str(key))
        assert np.isfinite(points(ui)).all() and grid.rows.rowCount() > len(ui.data)
        assert not classify or (ui.data.labels < len(ui.data.classes)).all()


def test_typed_and_pasted_points_are_marked_as_drawn_and_corrected_ones_are_not(table):
    ui, grid = table()
    ui.ctx.set("data", replace(ui.data, source="From lab.csv."))
    ui.settle()
    keys(ui, "4\t4\n")
    click(ui, grid, 2, 0)
    paste(ui, "5\t6\n7\t8\n9\t10\n")
    assert ui.data.drawn.tolist() == [False, False, False, True, True]
    click(ui, grid, 0, 0)
    ui.press("Delete")
    assert ui.data.drawn.tolist() == [False, False, True, True]


def test_a_cleared_table_with_other_columns_can_be_filled_and_copied(launch):
    ui = launch(perform(edits.first_document(), {"dataset": "penguin-bills", "lab": "regression"}))
    ui.press("Ctrl+T")
    panel = ui.window.page.panels["table"]
    ui.click(ui.find("Clear", panel))
    click(ui, ui.find("Table of points"), 0, 0)
    keys(ui, "3\t4\n")
    ui.click(ui.find("Copy", panel))
    assert (ui.data.x.tolist(), ui.data.y.tolist()) == ([[3]], [[4]])
    assert QApplication.clipboard().text() == "3\t4\n"


GROWTH = "Date,Group,Height\n" + "".join(
    f"2026-03-0{row}\n" for row in ("2,sun,1", "3,shade,2", "4,sun,", "5,shdae,4", "6,sun,5")
)


@pytest.fixture
def growth(launch):
    data = select(read_text(GROWTH), ["Date", "Group"], ["Height"], False).data
    ui = launch(edits.with_data(edits.first_document(), data).set("lab", "regression"))
    ui.press("Ctrl+T")
    return ui, ui.find("Table of points")


def test_a_date_column_takes_dates(growth):
    ui, grid = growth
    click(ui, grid, 5, 0)
    keys(ui, "2026-03-26\tsun\t7\n")
    click(ui, grid, 6, 0)
    paste(ui, "2026-04-01\tsun\t8\n2026-04-03\tshade\t9\n")
    assert ui.data.values("Date").tolist() == [0, 1, 3, 4, 24, 30, 32]
    assert ui.board.names[0] == "Date (days since 2026-03-02)"
    assert [grid.rows.index(row, 0).data() for row in (0, 5)] == ["2026-03-02", "2026-03-26"]
    click(ui, grid, 0, 0)
    paste(ui, "2026-03-01")
    assert ui.data.values("Date")[0] == -1
    ui.press("Ctrl+A")
    ui.press("Ctrl+C")
    assert (
        QApplication.clipboard()
        .text()
        .startswith("2026-03-01\tsun\t1\n2026-03-03\tshade\t2\n2026-03-04\tsun\t\n")
    )


@pytest.mark.parametrize("count", [4, 5])
def test_a_pasted_column_lines_up_with_the_rows_of_the_file(growth, count):
    ui, grid = growth
    click(ui, grid, 0, 2)
    paste(ui, "".join(f"{k}0\n" for k in range(1, count + 1)))
    assert ui.data.values("Date").tolist() == [0, 1, 2, 3, 4]
    assert ui.data.y[:, 0].tolist() == [10, 20, 30, 40, 50 if count == 5 else 5]


def test_a_gap_is_shown_found_and_filled_in_its_place(growth):
    ui, grid = growth
    numbers = [grid.rows.headerData(row, Qt.Orientation.Vertical) for row in range(6)]
    assert numbers == ["1", "2", "–", "3", "4", "+"]
    middle = grid.visualRect(grid.rows.index(2, 2)).center()
    tint = grid.viewport().grab().toImage().pixelColor(middle)
    assert tint.red() > tint.blue() + 10 and "1 row with a gap" in ui.find("Points panel").note.text()
    ui.click("Next gap")
    keys(ui, "3\n")
    assert ui.data.y[:, 0].tolist() == [1, 2, 3, 4, 5] and not ui.data.drawn.any()
    assert (grid.currentIndex().row(), grid.currentIndex().column()) == (3, 2)
    ui.press("Ctrl+Z")
    assert len(ui.data) == 4 and grid.rows.rowCount() == 6


def test_an_emptied_cell_sets_its_row_aside(growth):
    ui, grid = growth
    click(ui, grid, 0, 2)
    ui.press("Delete")
    assert ui.data.y[:, 0].tolist() == [2, 4, 5] and grid.rows.index(0, 1).data() == "sun"


def test_the_selection_and_delete_count_the_rows_with_a_gap(growth):
    ui, grid = growth
    click(ui, grid, 4, 0)
    assert ui.ctx.selected().tolist() == [3]
    ui.ctx.point(selection=np.array([2]))
    ui.settle()
    assert grid.chosen()[0].tolist() == [3]
    select_row(ui, grid, 2)
    assert not len(ui.ctx.selected())
    ui.press("Delete")
    assert len(ui.data) == 4 and grid.rows.rowCount() == 5


def test_a_new_group_joins_the_model(growth):
    ui, grid = growth
    click(ui, grid, 5, 0)
    keys(ui, "2026-03-09\tdark\t7\n")
    assert "New group: Group = dark" in ui.status and ui.data.levels("Group")[0] == "dark"
    assert ui.data.y[:, 0].tolist() == [1, 2, 4, 5, 7]


def test_pasted_rows_follow_their_headings(growth):
    ui, grid = growth
    click(ui, grid, 5, 0)
    paste(ui, "height\tDate\tGroup\n8\t2026-03-10\tSun\n9\t2026-03-11\tshade\n")
    assert points(ui)[4:] == [[8, 0, 1, 8], [9, 0, 0, 9]]


def test_a_point_that_is_struck_out_is_crossed_out(growth):
    ui, grid = growth
    before = [grid.viewport().grab(grid.visualRect(grid.rows.index(row, 0))).toImage() for row in (1, 3)]
    ui.ctx.edit("strike", with_struck, ui.data.ids[[2]])
    ui.settle()
    after = [grid.viewport().grab(grid.visualRect(grid.rows.index(row, 0))).toImage() for row in (1, 3)]
    assert after[0] == before[0] and after[1] != before[1]


def test_a_misspelt_group_leaves_the_model_when_it_is_put_right(growth):
    ui, grid = growth
    ui.ctx.set("regression.at", ((2.5, 0, 1), (2.5, 1, 0)))
    click(ui, grid, 3, 1)
    keys(ui, "shade\n")
    assert ui.document.sheet.regression.at == ((2.5, 1),) and "network starts again" in ui.status
    assert ui.data.levels("Group") == ("shade", "sun") and ui.lab.fit.unique


def test_answers_about_a_date_are_dates(growth):
    ui, _ = growth
    ui.ctx.edit("inputs", columns.with_inputs, ["Date"])
    ui.settle()
    assert ui.lab.fit.calibration_text(*ui.lab.fit.x_for(3.5)).endswith(" (2026-03-04 12:00)")


def test_a_column_is_added_named_and_typed_and_can_be_an_input(table):
    ui, _ = table(lab="regression")
    ui.click("Add a column")
    ui.until(lambda: QApplication.focusWidget().accessibleName() == "Column name")
    keys(ui, "site\n")
    keys(ui, "north\nsouth\nNorth\n")
    ui.ctx.edit("inputs", columns.with_input_toggled, "site")
    assert ui.data.x_names == ("x", "site = south") and ui.data.x[:, 1].tolist() == [0, 1, 0]


def test_the_view_fits_points_that_are_typed_into_a_cleared_table(table):
    ui, grid = table([-50, 50], [-50, 50])
    ui.click("Clear")
    click(ui, grid, 0, 0)
    keys(ui, "0.1\t1\n0.8\t2\n")
    assert 0 < ui.board.x_axis.span[0] < 0.1 and 0.8 < ui.board.x_axis.span[1] < 1


def test_a_table_that_is_typed_from_nothing_is_measurements_but_a_sketch_stays_one(table):
    ui, grid = table()
    ui.click("Clear")
    click(ui, grid, 0, 0)
    keys(ui, "1\t2\n3\t5\n")
    assert ui.data.is_table and not ui.data.drawn.any() and ui.document.sheet.automatic == "network"
    ui.click("Clear")
    ui.draw((2, 3))
    click(ui, grid, 1, 0)
    keys(ui, "3\t5\n")
    assert ui.data.drawn.tolist() == [True, True]


def test_one_cell_fills_a_range_and_cut_empties_it(table):
    ui, grid = table()
    click(ui, grid, 0, 1)
    ui.press("Shift+Down")
    paste(ui, "9\n")
    assert ui.data.y[:, 0].tolist() == [9, 9, 5]
    ui.press("Ctrl+X")
    assert ui.data.y[:, 0].tolist() == [5] and QApplication.clipboard().text() == "9\n9\n"


def test_enter_stays_in_its_column_through_a_row_with_a_gap(growth):
    ui, grid = growth
    click(ui, grid, 0, 1)
    keys(ui, "shade\nsun\nshade\nsun\nshade\n")
    assert [grid.rows.index(row, 1).data() for row in range(5)] == ["shade", "sun"] * 2 + ["shade"]
    assert ui.data.y[:, 0].tolist() == [1, 2, 4, 5]


def test_a_cell_that_is_being_typed_does_not_pass_to_other_data(table):
    ui, _ = table()
    keys(ui, "7")
    ui.ctx.edit("open", edits.with_kind, "images")
    ui.settle()
    assert len(ui.session.done) == 1 and not ui.data.table.columns


def test_other_data_says_that_it_has_closed_typed_points(table):
    ui, _ = table()
    ui.ctx.edit("preset", edits.with_preset, "line")
    assert "closed your own 3 points" in ui.ctx.message
    ui.ctx.edit("preset", edits.with_preset, "power")
    assert not ui.ctx.message


def test_a_headings_editor_goes_with_its_column_though_it_has_no_focus(table):
    ui, grid = table([[0, 0], [1, 1]], [0, 1])
    dialog = QLineEdit()
    dialog.show()
    dialog.activateWindow()
    ui.until(dialog.isActiveWindow)
    grid.rename(2)
    name = ui.find("Column name")
    ui.ctx.edit("open", edits.with_data, from_arrays([1, 2], [3, 4], False)[0])
    ui.settle()
    assert not name.isVisible()
    dialog.close()
