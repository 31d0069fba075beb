"""Work that is done in the steps of a lesson."""

import pytest

from playground.files import project
from playground.lessons import answers
from playground.session import budget
from tests.files.work import contents


@pytest.fixture
def lesson(tmp_path):
    steps = '[[step]]\ntitle = "One"\n[[step]]\ntitle = "Two"\n'
    (path := tmp_path / "own.toml").write_text(f'format = 1\ntitle = "Own"\n{steps}')
    return path


def enter(ui, lesson):
    ui.files.open(lesson)
    ui.settle()


def test_looking_through_a_lesson_leaves_nothing_to_ask_about(ui):
    ui.window.lessons.open("overfitting")
    ui.settle()
    for keys in ("PgDown", "PgUp", "Ctrl+Q"):
        ui.press(keys)
    assert not ui.window.isVisible()


def test_save_writes_the_step_and_never_over_the_work_that_is_aside(ui, lesson, tmp_path):
    ui.save(own := tmp_path / "week 1.2.playground")
    before = own.read_bytes()
    ui.draw((0, 3))
    enter(ui, lesson)
    ui.draw((0, 3))
    ui.draw((-2, 3))
    assert ui.title == "Own* – Playground"
    ui.save(tmp_path / "week 1.2")
    step = tmp_path / "week 1.2.answers"
    assert contents(answers.load(step).attempts[0].state) == contents(ui.session.recorded())
    assert own.read_bytes() == before and ui.title == "week 1.2.answers – Playground"
    ui.click("Leave the lesson")
    assert ui.title == "week 1.2.playground* – Playground"
    ui.save()
    assert [len(project.load(own).data), len(answers.load(step).attempts[0].state.data)] == [81, 82]


@pytest.mark.parametrize("way", ["turn", "leave", "new"])
def test_a_step_keeps_its_weights_and_its_undo(ui, lesson, way):
    enter(ui, lesson)
    ui.draw((0, 3))
    ui.train(5)
    before = contents(ui.session.recorded())
    if way == "leave":
        ui.click("Leave the lesson")
    else:
        ui.press("PgDown" if way == "turn" else "Ctrl+N")
    # One file takes every step of a lesson.
    assert len(ui.data) == 80 and ("*" in ui.title) == (way == "turn")
    ui.press("PgUp") if way == "turn" else enter(ui, lesson)
    assert contents(ui.session.recorded()) == before
    ui.press("Ctrl+Z")
    assert len(ui.data) == 80


def test_steps_that_were_left_long_ago_keep_their_work_and_let_go_of_its_undo(ui, tmp_path, monkeypatch):
    # Room for the undo of a few steps, and not of thirteen.
    monkeypatch.setattr(budget, "SHELF_BYTES", 30_000)
    steps = '[[step]]\ntitle = "One"\n' * 14
    (path := tmp_path / "long.toml").write_text(f'format = 1\ntitle = "Long"\n{steps}')
    enter(ui, path)
    for _ in range(13):
        ui.draw((0, 3))
        ui.press("PgDown")
    ui.window.lessons.open(path, 11)
    ui.settle()
    ui.press("Ctrl+Z")
    assert len(ui.data) == 80
    ui.window.lessons.open(path, 0)
    ui.settle()
    ui.press("Ctrl+Z")
    assert len(ui.data) == 81


def test_restarting_a_step_can_be_undone(ui, lesson):
    enter(ui, lesson)
    ui.draw((0, 3))
    ui.train(5)
    before = ui.now.network.flat().tolist()
    ui.click("Restart the step")
    assert (len(ui.data), ui.now.epoch) == (80, 0) and "*" not in ui.title
    ui.press("Ctrl+Z")
    assert len(ui.data) == 81 and ui.now.network.flat().tolist() == before


def test_quitting_asks_once_about_all_the_steps_of_a_lesson(ui, lesson, tmp_path):
    ui.draw((0, 3))
    enter(ui, lesson)
    for x in (0, -2):
        ui.draw((x, 3))
    ui.press("PgDown")
    ui.press("S")
    ui.click("Leave the lesson")
    ui.press("Ctrl+Q")
    assert ui.question == "Save the changes to Untitled?"
    ui.answer("Discard")
    assert ui.question == "Save the changes to Own?"
    ui.answer("Cancel")
    assert len(ui.data) == 81
    ui.press("Ctrl+Q")
    ui.answer("Discard")
    ui.answer("Save")
    ui.name_file(tmp_path / "first")
    first, second = (attempt.state for attempt in answers.load(tmp_path / "first.answers").attempts)
    assert len(first.data) == 82 and second.sheet.start.checkpoint.epoch == 1
    assert not ui.window.isVisible() and not list(tmp_path.glob("data/unsaved/*"))


def test_steps_are_autosaved_and_wait_in_the_menu(ui, start, lesson):
    enter(ui, lesson)
    ui.draw((0, 3))
    ui.press("PgDown")
    ui.press("S")
    ui.window.leave()
    later = start()
    later.files.projects.restore_latest()
    later.finish()
    assert "unsaved work from before" in later.status and len(later.data) == 80
    later.file_menu("&New")
    entry = next(each.text() for each in later.files.restore_menu.actions() if "step 1" in each.text())
    later.file_menu("Restore &unsaved work", entry)
    later.finish()
    assert len(later.data) == 81
    later.file_menu("Restore &unsaved work", "Discard all…")
    later.answer("Discard")
    later.window.leave()
    assert [step for _, _, step in start().files.projects.left_behind()] == [""]
