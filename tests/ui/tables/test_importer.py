import threading

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.core.resources import resource
from playground.files.tables import Roles
from playground.files.tables import draft as reading
from playground.ui.tables.importer import Importer


@pytest.fixture
def importer(ui):
    importer = Importer(ui.ctx, ui.window)
    yield importer
    importer.shut_down()


@pytest.fixture
def ready(ui, importer):
    def wait():
        ui.until(lambda: not importer.busy)
        ui.settle()
        return importer.preview

    return wait


@pytest.fixture
def preview(importer, ready, tmp_path):
    def opened(content):
        (tmp_path / "table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        importer.open(tmp_path / "table.csv")
        return ready()

    return opened


def tick(ui, dialog, row, role):
    index = dialog.roles.index(row, ["Input", "Target", "Class"].index(role) + 1)
    ui.click(dialog.role_grid, dialog.role_grid.visualRect(index).center())


def test_enter_takes_the_penguins_and_a_network_learns_them(ui, importer, ready):
    before = ui.data
    importer.open(resource("datasets", "penguins.csv"))
    dialog = ready()
    assert dialog.isVisible() and dialog.windowModality() == Qt.WindowModality.WindowModal
    assert ui.data is before and len(dialog.plot.layers["points"][1]) == 3
    ui.press("Return", dialog.role_grid)
    assert importer.preview is None and "342 rows used, 2 left out" in ui.status
    assert ui.data.classes == ("Adelie", "Chinstrap", "Gentoo") and len(ui.session.done) == 1
    ui.window.activateWindow()
    ui.train(60)
    assert (ui.now.network.predict(ui.data.x).argmax(axis=1) == ui.data.labels).mean() >= 0.94
    ui.press("Ctrl+Z")
    assert ui.data is before


def test_the_regression_lab_is_offered_a_number_to_predict(ui, preview):
    ui.press("Ctrl+1")
    dialog = preview("dose,rate,drug\n1,2,none\n2,4,none\n1,1,some\n2,3,some\n")
    ui.click(dialog.use)
    assert (ui.document.lab, ui.data.x_names, ui.data.y_names) == ("regression", ("dose",), ("rate",))


def test_ticks_choose_the_columns(ui, preview, ready):
    dialog = preview("a,b,c\n1,2,3\n4,5,NA\n7,8,10\n")
    tick(ui, dialog, 1, "Target")
    assert "Tick a target" in ready().verdict.text() and not dialog.use.isEnabled()
    tick(ui, dialog, 1, "Input")
    tick(ui, dialog, 2, "Target")
    assert ready().verdict.text() == "2 rows used, 1 left out." and "row 3" in dialog.notes.text()
    ui.click(dialog.use)
    assert ui.data.x.tolist() == [[1, 2], [7, 8]] and ui.data.y_names == ("c",)


def test_a_class_column_is_the_only_target():
    roles = reading.toggled(Roles((1, 2), (3, 4), False), 2, "Class")
    assert roles == Roles((1,), (2,), True)
    assert reading.toggled(roles, 3, "Target") == Roles((1,), (3,), False)


@pytest.mark.parametrize(
    ("text", "answer", "x"),
    [
        ("x;y\n1,234;1\n2,345;2\n", "1,234 is 1234", [1234, 2345]),
        ("x;y\n1,234;1\n2,345;2\n", "1,234 is 1.234", [1.234, 2.345]),
        ("x,y\n03/04/2020,1\n03/05/2020,2\n", "Day first", [0, 30]),
        ("x,y\n03/04/2020,1\n03/05/2020,2\n", "Month first", [0, 1]),
        ("x,y\nJan-20,1\nJan-21,2\n", "Month and day", [0, 1]),
        ("x,y\nJan-20,1\nJan-21,2\n", "Month and year", [0, 366]),
        ("400,500\n1,2\n2,4\n3,5\n", "Row 1 names the columns", [1, 2, 3]),
        ("400,500\n1,2\n2,4\n3,5\n", "Row 1 is a point", [400, 1, 2, 3]),
    ],
)
def test_an_ambiguity_is_asked_about(ui, importer, preview, ready, text, answer, x):
    dialog = preview(text)
    ui.press("Return", dialog.role_grid)
    assert importer.preview is dialog and "could be" in dialog.verdict.text()
    ui.find(answer, dialog).setFocus()
    ui.press("Return", dialog.focusWidget())
    ui.press("Return", ready())
    assert ui.data.x[:, 0].tolist() == x


def test_an_override_that_spoils_the_table_can_be_taken_back(ui, preview, ready):
    dialog = preview("цена,y\n1,2\n3,4\n".encode("cp1251"))
    ui.choose(ui.find("Encoding", dialog), "UTF-8")
    assert ready().verdict.text() == "table.csv: This is not utf-8 text. Choose its encoding."
    ui.choose(ui.find("Encoding", dialog), "Cyrillic")
    ui.click(ready().use)
    assert ui.data.x_names == ("цена",)


def test_a_suspect_code_can_be_read_as_missing_and_taken_back(ui, preview, ready):
    dialog = preview("x,y\n1,2\n2,-200\n3,4\n4,-200\n5,7\n")
    assert "-200 lies far" in dialog.notes.text() and "--" not in dialog.notes.text()
    ui.click(ui.find("Read -200 as missing", dialog))
    assert ready().verdict.text() == "3 rows used, 2 left out."
    ui.choose(ui.find("Missing values", dialog), "Automatic")
    assert ready().verdict.text() == "5 rows used, none left out."


def test_a_table_can_be_turned(ui, preview, ready):
    ui.choose(ui.find("Table runs", preview("t,1,2,3\nv,4,5,7\n")), "across")
    ui.click(ready().use)
    assert ui.data.y[:, 0].tolist() == [4, 5, 7]


def test_tick_all(ui, preview, ready):
    dialog = preview("a,b,c,d,e,name\n1,2,3,4,5,u\n2,3,4,5,7,v\n")
    ui.click(dialog.tick_all)
    assert ready().roles.draft.roles == Roles((1, 3, 4, 5), (2,), False)
    ui.click(dialog.tick_all)
    assert "at least one input" in ready().verdict.text()


def test_another_sheet(ui, importer, ready, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, [[1, 2], [3, 4]]), (book.create_sheet("Later"), [[5, 6], [7, 9]])):
        for row in (["x", "y"], *rows):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    importer.open(tmp_path / "book.xlsx")
    ui.choose(ui.find("Sheet", ready()), "Later")
    ui.click(ready().use)
    assert ui.data.y[:, 0].tolist() == [6, 9]


def test_a_paste_keeps_markup_as_text(ui, importer, ready):
    importer.paste("<b>t</b>\ty\n1\t2\n3\t5\n")
    assert "&lt;b&gt;" in ready().roles.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    ui.press("Return", importer.preview)
    assert ui.data.x_names == ("<b>t</b>",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"PK\x03\x04junk", "damaged"), (np.random.default_rng(0).bytes(999), "not a table")],
    ids=["empty", "workbook", "noise"],
)
def test_an_unreadable_file_loses_nothing(ui, preview, content, cause):
    before = ui.document
    assert preview(content) is None
    assert cause in ui.status and ui.document is before


def test_cancel_stops_a_read_that_is_off_the_window_thread(ui, importer, ready, monkeypatch):
    before, threads = ui.document, set()

    def endless(path, options, progress):
        threads.add(threading.current_thread())
        while True:
            progress(0.4)
            threading.Event().wait(0.005)

    monkeypatch.setattr(reading, "read_table", endless)
    importer.open("large.csv")
    ui.until(lambda: importer.preview.isVisible() and importer.preview.progress.value() == 400)
    QTest.keyClick(importer.preview, Qt.Key.Key_Escape)
    assert ready() is None and ui.document is before
    assert len(threads) == 1 and threading.main_thread() not in threads
