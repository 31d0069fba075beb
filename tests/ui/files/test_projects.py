import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from playground.data.images import sets
from playground.files import datasets, project
from playground.files.tables import read_text, select
from playground.session import columns, edits
from tests.files.work import contents, full_document
from tests.ui.driver import LEFT, PLAIN

# What Qt would take for a shortcut, and for its mark of changes. Windows allows no * in a name.
NAME = "R&D" if sys.platform == "win32" else "R&D [*]"


@pytest.fixture
def saved(tmp_path):
    project.save(full_document(), path := tmp_path / f"{NAME}.playground")
    return path


def drop(ui, *paths):
    offered = QMimeData()
    offered.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(700, 300), actions, offered, LEFT, PLAIN)
        QApplication.sendEvent(ui.window, event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction
    ui.finish()


def test_looking_is_no_change_and_the_window_closes_at_once(ui):
    ui.wheel(ui.board, ui.board.rect().center(), 2)
    for keys in ("Ctrl+D", "H", ".", "Ctrl+1", "Ctrl+2"):
        ui.press(keys)
    ui.click("Classes")
    assert ui.title == "Untitled – Playground"
    ui.press("Ctrl+Q")
    assert not ui.window.isVisible()


def test_edits_and_training_are_changes_and_undo_takes_them_back(ui):
    ui.draw((0, 3))
    assert ui.title == "Untitled* – Playground"
    ui.press("Ctrl+Z")
    assert "*" not in ui.title
    ui.press("Shift+S")
    assert "*" in ui.title


def test_saved_work_reopens_as_it_was_and_trains_on_alike(ui, start, tmp_path):
    ui.train(20)
    ui.press("Shift+S")
    ui.press("Ctrl+S")
    ui.name_file(tmp_path / "wave")
    assert ui.title == "wave.playground – Playground"
    other = start()
    other.file_menu("Open &recent", f"wave.playground  ({tmp_path})")
    other.finish()
    assert other.title == ui.title
    for each in (ui, other):
        each.click("Step")
        each.click("Step")
    assert contents(other.session.recorded()) == contents(ui.session.recorded())
    assert other.board.grab().toImage() == ui.board.grab().toImage()
    other.press("Ctrl+S")
    other.finish()
    assert project.load(tmp_path / "wave.playground").sheet.start.checkpoint.epoch == other.now.epoch


def test_the_prompt_cancels_discards_or_saves(ui, tmp_path):
    count = len(ui.data)
    ui.draw((0, 3))
    ui.press("Ctrl+Q")
    ui.answer("Cancel")
    assert ui.window.isVisible() and len(ui.data) == count + 1
    ui.press("Ctrl+N")
    ui.answer("Discard")
    assert len(ui.data) == count and "*" not in ui.title
    ui.draw((0, 3))
    ui.press("Ctrl+Q")
    ui.answer("Save")
    ui.dialog(QFileDialog).reject()
    ui.finish()
    assert ui.window.isVisible()
    ui.press("Space")
    ui.press("Ctrl+Q")
    ui.answer("Save")
    ui.name_file(tmp_path / "kept")
    assert not ui.window.isVisible()
    assert len(project.load(tmp_path / "kept.playground").data) == count + 1


def test_a_failed_save_keeps_the_window_and_the_mark(ui, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    ui.press("Ctrl+S")
    ui.name_file(folder / "work")
    folder.rename(tmp_path / "unplugged")
    ui.draw((0, 3))
    ui.press("Ctrl+Q")
    ui.answer("Save")
    assert "could not be written" in ui.dialog(QMessageBox).informativeText()
    assert ui.window.isVisible() and "*" in ui.title


def test_a_damaged_file_leaves_the_work_alone(ui, saved):
    saved.write_bytes(saved.read_bytes()[:900])
    ui.draw((0, 3))
    before = ui.document
    ui.click("Open…")
    ui.name_file(saved)
    assert "is damaged" in ui.status and ui.document is before and not ui.dialog(QMessageBox)


def test_a_dropped_project_opens_after_the_prompt(ui, saved):
    drop(ui, saved, saved)
    assert "one file at a time" in ui.status
    ui.draw((0, 3))
    drop(ui, saved)
    ui.answer("Discard")
    assert len(ui.document.sheet.pins) == 2 and not ui.files.projects.modified
    assert ui.window.windowHandle().title() == f"{NAME}.playground – Playground"


def test_reopening_the_open_file_shows_what_the_prompt_saved(ui, saved):
    drop(ui, saved)
    ui.draw((0, 2))
    drop(ui, saved)
    ui.answer("Save")
    assert len(ui.data) == len(project.load(saved).data) == 13


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_a_table_goes_through_the_preview(ui, tmp_path, way):
    (path := tmp_path / "t.csv").write_text(text := "time,height\n1,2\n2,5\n3,7\n")
    if way == "drop":
        drop(ui, path)
    else:
        QApplication.clipboard().setText(text)
        ui.press("Ctrl+V")
    ui.until(lambda: not ui.files.importer.busy)
    ui.click(ui.files.importer.preview.use)
    assert ui.data.y_names == ("height",) and "*" in ui.title


def test_a_save_never_replaces_what_another_window_saved(ui, start, saved):
    other = start()
    for each in (ui, other):
        drop(each, saved)
    other.draw((0, 2))
    other.save()
    theirs = saved.read_bytes()
    ui.finish()
    ui.draw((0, 2))
    ui.draw((1, 2))
    ui.save()
    assert "has changed on disk" in ui.question
    ui.answer("Cancel")
    assert "Not saved" in ui.status and ui.files.projects.modified
    ui.press("Ctrl+Q")
    ui.answer("Save")
    ui.answer("Save")
    assert not ui.window.isVisible() and saved.read_bytes() == theirs
    assert len(project.load(saved.with_name(f"{NAME} (2).playground")).data) == 14


def test_neither_a_touched_file_nor_ones_own_saves_are_a_change_on_disk(ui, saved):
    drop(ui, saved)
    saved.write_bytes(saved.read_bytes())
    for x in (0, 1):
        ui.draw((x, 2))
        ui.press("Ctrl+S")
    ui.finish()
    assert not ui.question and len(project.load(saved).data) == 14


def test_a_dot_in_a_name_is_no_suffix_and_the_full_name_is_not_replaced_unasked(ui, start, tmp_path):
    ui.save(tmp_path / "Lecture 3.1")
    before = (path := tmp_path / "Lecture 3.1.playground").read_bytes()
    assert ui.title == "Lecture 3.1.playground – Playground"
    other = start()
    other.draw((0, 3))
    other.save(tmp_path / "Lecture 3.1")
    other.answer("Cancel")
    assert path.read_bytes() == before
    other.save(tmp_path / "Lecture 3.1")
    other.answer("Yes")
    assert len(project.load(path).data) == 81


def test_an_unexpected_error_in_a_save_is_told(ui, saved, monkeypatch):
    drop(ui, saved)
    ui.draw((0, 2))
    monkeypatch.setattr(project, "save", lambda *_: 1 / 0)
    ui.save()
    assert ui.question == "The work is not saved." and ui.files.projects.modified


@pytest.mark.parametrize("drawn", [True, False])
def test_own_pictures_do_not_go_unannounced(ui, tmp_path, drawn):
    few = sets.shipped("digits-0-1").rows(slice(9))
    own = sets.blank().added(few.x, few.y) if drawn else sets.of_bytes(few.x, few.labels, ("a", "b"), "Mine.")
    ui.ctx.edit("open", edits.with_pictures, own)
    ui.save(path := tmp_path / "own.playground")
    ui.ctx.set("data", ui.data.rows(slice(8)))
    ui.save()
    assert not ui.question and len(project.load(path).data) == 8
    ui.choose("Set", "500 digits")
    assert "8 pictures of your own. Undo" in ui.status
    ui.save()
    assert "pictures that are no longer open" in ui.question
    ui.answer("Cancel")
    ui.press("Ctrl+Z")
    assert len(ui.data) == len(project.load(path).data) == 8


def test_another_table_does_not_silently_replace_the_saved_one(ui, tmp_path):
    ui.ctx.edit("open", datasets.opened, "engel")
    ui.save(path := tmp_path / "engel.playground")
    ui.ctx.edit("open", datasets.opened, "anscombe-1")
    ui.save()
    assert "no longer open" in ui.question and len(project.load(path).data) == 235
    ui.answer("Save")
    ui.name_file(other := tmp_path / "anscombe.playground")
    assert [len(project.load(each).data) for each in (path, other)] == [235, 11]


@pytest.mark.parametrize(
    ("then", "asks"),
    [("t,n\n1,7\n2,9\n3,8\n4,1", True), ("t,n\n1,20\n2,30\n3,44\n4,57", True), ("n^2", False)],
)
def test_save_asks_after_any_new_opening_but_not_after_an_edit(ui, tmp_path, then, asks):
    def paste(text):
        data = select(read_text(text), ["t"], ["n"]).data
        ui.ctx.edit("open", edits.with_data, replace(data, source="From the clipboard."))

    paste("t,n\n1,20\n2,30\n3,44\n4,57")
    ui.ctx.edit("", columns.with_column, "t^2")
    ui.save(path := tmp_path / "one.playground")
    if asks:
        paste(then)
    else:
        ui.ctx.edit("", columns.with_column, then)
        ui.ctx.edit("", columns.with_inputs, ui.data.other_names)
    ui.save()
    assert ("no longer open" in ui.question) == asks
    assert len(project.load(path).data.names) == (3 if asks else 4)
