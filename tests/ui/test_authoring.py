import csv
from collections import deque

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.files.tables import read_text, select
from playground.lessons import answers, checking
from playground.lessons.actions import perform
from playground.lessons.answers import Answers, Attempt
from playground.lessons.library import Choice, Question, read, shipped
from playground.lessons.marking import Marker
from playground.lessons.playing import opening, solved
from playground.session import edits
from playground.session.document import substance
from playground.session.edits import first_document
from playground.ui.lessons.authoring.marks import MarkSheet
from tests.ui.driver import LEFT
from tests.ui.test_pins_across_inputs import tick

Button = QMessageBox.StandardButton
BY_HAND = """format = 1
title = "By hand"  # for week 3
[[step]]
title = "Fit"
controls = ["regression.degree"]
claim = ["r_squared < 0.5"]
challenge = "Raise the degree."
goal = ["r_squared > 0.95"]
setup = { lab = "regression", regression.degree = 1 }
solution = { regression.degree = 7 }
[[step]]
title = "Read"
"""


def line():
    return perform(first_document(), {"lab": "regression", "regression.degree": 1})


def write(ui):
    ui.pick(ui.window.menus.menus["Lessons"], "&Write your own lesson")
    return ui


@pytest.fixture
def ui(launch):
    return write(launch(line()))


def editor(ui):
    return ui.window.authoring.editor


def wait(ui):
    files = ui.window.files
    ui.until(lambda: not files.projects.jobs.busy and not files.exporting.jobs.busy)
    ui.settle()


def press(ui, name):
    """A button of the author's, which may share its name with one on the stage."""
    panels = ui.window.page.panels
    for panel in (panels["author"], panels["strip"]):
        if any(
            each.accessibleName() == name and each.isVisible()
            for each in panel.findChildren(object)
            if each.isWidgetType()
        ):
            ui.click(ui.find(name, panel))
            return wait(ui)
    raise AssertionError(name)


def fill(ui, name, text):
    field = ui.find(name)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    ui.settle()


def pick(ui, opener, *path):
    ui.click(opener)
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    for text in path:
        action = next(each for each in menu.actions() if each.text().startswith(text))
        menu.setActiveAction(action)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        if text != path[-1]:
            ui.until(lambda menu=menu: QApplication.activePopupWidget() is not menu)
            menu = QApplication.activePopupWidget()
    ui.window.activateWindow()
    wait(ui)


def name_file(ui, path):
    dialog = next(each for each in ui.window.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()
    ui.window.activateWindow()
    wait(ui)


def answer(ui, button):
    box = next(each for each in ui.window.findChildren(QMessageBox) if each.isVisible())
    text = box.text()
    QTest.mouseClick(box.button(button), LEFT)
    return text


def faults(ui):
    ui.until(lambda: editor(ui).faults.is_current(editor(ui).draft, editor(ui).key))
    ui.settle()
    return ui.find("Faults").text()


def titles(ui):
    return [chip.text() for chip in ui.window.page.panels["strip"].chips]


def degree(ui):
    return ui.document.sheet.regression.degree


def set_goal(ui):
    press(ui, "Goal")
    fill(ui, "Try it", "Fit the wave.")
    press(ui, "Add a goal")
    pick(ui, "Measure 1", "R²")


def three_steps(ui):
    for title, start in (("A", "1"), ("B", "2"), ("C", "3")):
        if title != "A":
            press(ui, "Add step")
        fill(ui, "Step title", title)
        ui.type("Degree value", start)


def test_an_exercise_is_written_with_the_mouse_and_passes_its_checks(ui, tmp_path):
    fill(ui, "Lesson title", "Waves & lines")
    fill(ui, "Explanation", "It explains ")
    pick(ui, "Insert a number into Explanation", "R²")
    assert ui.find("Explanation as read").text == "It explains 0.05166"
    set_goal(ui)
    assert ui.find("Present value 1").value.strip() == "now 0.05166"
    ui.choose("Sign 1", "is at least")
    fill(ui, "Value 1", "0.9")
    assert "Record your solution" in faults(ui)
    press(ui, "Record my solution")
    ui.type("Degree value", "7")
    press(ui, "Keep")
    assert (degree(ui), faults(ui)) == (1, "✓ This step works.")
    press(ui, "Record a wrong route")
    ui.type("Degree value", "2")
    press(ui, "Keep")
    press(ui, "Limits")
    assert ui.find("Points", ui.window.page.panels["author"]).isChecked()
    press(ui, "Lab")
    press(ui, "Canvas")

    press(ui, "Add step")
    press(ui, "Question")
    press(ui, "Number")
    fill(ui, "The question", "Which?")
    pick(ui, "Right answer", "Data", "Training points")
    fill(ui, "Tolerance", "5%")
    press(ui, "Add step")
    press(ui, "Question")
    press(ui, "Choice")
    for name, text in (("The question", "Why?"), ("Choice 1", "Noise"), ("Choice 2", "Bends")):
        fill(ui, name, text)
    press(ui, "Choice 2 is right")
    press(ui, "Choice 1 is right")
    fill(ui, "Reply 1", "There is little.")
    press(ui, "Add step")
    press(ui, "Question")
    press(ui, "Sentence")
    for name, text in (
        ("The question", "How?"),
        ("It must mention", "bend, curv"),
        ("A model answer", "Let it bend."),
    ):
        fill(ui, name, text)
    press(ui, "Ending")
    fill(ui, "Last words", "Done.")
    press(ui, "Students get Show me")
    ui.press("Ctrl+S")
    name_file(ui, tmp_path / "waves.toml")

    lesson = read(tmp_path / "waves.toml")
    first, *others = lesson.step
    assert (lesson.format, lesson.title, lesson.ending, lesson.reveals) == (
        2,
        "Waves & lines",
        "Done.",
        True,
    )
    assert (first.goal, first.locks, first.panels) == (
        ("r_squared >= 0.9",),
        ("points", "uncertainties", "lab"),
        ("Canvas",),
    )
    assert first.wrong == ({"regression.degree": 2},)
    assert [step.ask for step in others] == [
        Question("Which?", "points", 0.05, of_solution=True),
        Question("Why?", choice=(Choice("Noise", reply="There is little."), Choice("Bends", True))),
        Question("How?", words=(("bend", "curv"),), example="Let it bend."),
    ]
    assert not [*checking.faults(lesson)]
    assert "*" not in ui.window.windowTitle()


def test_a_recording_that_misses_the_goal_or_breaks_a_lock_is_refused(ui):
    set_goal(ui)
    press(ui, "Record my solution")
    press(ui, "Keep")
    assert ui.find("Recording").value == "The goal “R² is above 0.95” is not met yet: it is 0.05166."
    assert ui.find("Recording").property("role") == "error"
    ui.type("Degree value", "7")
    assert "is met" in ui.find("Recording").value
    ui.draw((0, 2))
    press(ui, "Keep")
    assert (
        ui.find("Recording").value == "You have changed what is locked: Points. The locks are under Limits."
    )
    press(ui, "Cancel")
    assert (degree(ui), len(ui.data), editor(ui).slot.is_solved) == (1, len(line().data), False)


def test_words_are_picked_and_a_bad_number_is_told_beside_its_field(ui):
    set_goal(ui)
    fill(ui, "Value 1", "much")
    notes = ui.find("Value 1").parent().findChildren(type(ui.find("Faults")))
    assert any("much" in each.text() and each.isVisible() for each in notes)
    assert editor(ui).slot.step.goal == ("r_squared > 0.95",)
    pick(ui, "Measure 1", "Settings", "Intercept")
    assert ui.find("Value 1").currentText() == "No"
    pick(ui, "Measure 1", "Settings", "Model")
    ui.choose("Value 1", "Exponential")
    assert editor(ui).slot.step.goal == ("regression.model == 'exponential'",)


def test_steps_are_reordered_and_deleted_with_their_starts_and_each_change_can_be_undone(ui):
    three_steps(ui)
    last, first = ui.find("Step 3"), ui.find("Step 1")
    way = [
        last.mapFromGlobal(each.mapToGlobal(each.rect().center()))
        for each in (last, ui.find("Step 2"), first)
    ]
    ui.drag(last, *way)
    assert (titles(ui), degree(ui)) == (["C", "A", "B"], 3)
    press(ui, "Move the step later")
    press(ui, "Delete the step")
    assert (titles(ui), degree(ui)) == (["A", "B"], 2)
    ui.window.setFocus()
    for expected in (["A", "C", "B"], ["C", "A", "B"], ["A", "B", "C"]):
        ui.press("Ctrl+Z")
        assert (titles(ui), degree(ui)) == (expected, 3)
    ui.press("Ctrl+Y")
    assert titles(ui) == ["C", "A", "B"]
    ui.press("Ctrl+Z")
    # The playground's edit came between the moves and the title.
    ui.press("Ctrl+Z")
    assert (titles(ui), degree(ui)) == (["A", "B", "C"], 2)
    ui.press("Ctrl+Z")
    assert (titles(ui), degree(ui)) == (["A", "B", ""], 2)


def test_the_lesson_and_the_users_own_work_both_outlast_everything_else(launch):
    ui = launch(line())
    ui.draw((0, 2))
    own, steps = substance(ui.session.recorded()), len(ui.session.done)
    three_steps(write(ui))
    fill(ui, "Hint", "Half typed")
    ui.press("Ctrl+D")
    assert ui.find("Hint").toPlainText() == "Half typed"
    for way_out in (lambda: press(ui, "Back to writing"), lambda: ui.click("Leave the lesson")):
        press(ui, "Preview")
        assert (ui.window.lessons.index, degree(ui)) == (2, 3)
        ui.type("Degree value", "9")
        way_out()
        assert (ui.window.lessons.lesson, degree(ui), ui.find("Step title").text()) == (None, 3, "C")
    for way_out in (lambda: press(ui, "Stop writing"), lambda: ui.press("Ctrl+L")):
        way_out()
        assert (substance(ui.session.recorded()), len(ui.session.done)) == (own, steps)
        write(ui)
    press(ui, "Step 2")
    assert (titles(ui), degree(ui), len(ui.data)) == (["A", "B", "C"], 2, len(line().data) + 1)


def test_a_lesson_holds_none_of_the_users_other_sheets(launch):
    private = perform(first_document(), {"class_points": [[1, 2, 0], [3, 4, 1]], "kind": "curve"})
    ui = write(launch(private))
    start = opening(editor(ui).draft.lesson(), 0).document
    assert len(start.sheets["classes"].data) == len(first_document().sheets["classes"].data) != 2


def test_quitting_offers_to_save_a_lesson_that_is_off_the_screen(ui, tmp_path):
    fill(ui, "Step title", "Mine")
    press(ui, "Stop writing")
    ui.press("Ctrl+Q")
    assert answer(ui, Button.Save) == "Save the changes to My lesson?"
    name_file(ui, tmp_path / "mine.toml")
    assert read(tmp_path / "mine.toml").step[0].title == "Mine"
    assert not ui.window.isVisible()


def test_an_unsaved_lesson_outlasts_a_crash_but_not_a_discard(launch, tmp_path):
    def start():
        return write(launch(line(), settings=QSettings(str(tmp_path / "ini"), QSettings.Format.IniFormat)))

    ui = start()
    fill(ui, "Step title", "Precious")
    ui.until(editor(ui).spare.path.exists)
    ui.window.leave()
    ui = start()
    assert "unsaved lesson" in ui.status
    pick(ui, "Open", "An unsaved lesson", "From")
    assert titles(ui) == ["Precious"]
    ui.press("Ctrl+Q")
    answer(ui, Button.Discard)
    assert not [*editor(ui).spare.path.parent.iterdir()]


def test_a_file_written_by_hand_keeps_its_comments_and_all_that_the_panel_cannot_edit(ui, tmp_path):
    (path := tmp_path / "hand.toml").write_text(BY_HAND)
    before = read(path)
    fill(ui, "Step title", "Unsaved")
    pick(ui, "Open", "One of your")
    name_file(ui, path)
    answer(ui, Button.Discard)
    ui.window.activateWindow()
    wait(ui)
    assert (titles(ui), degree(ui), faults(ui)) == (["Fit", "Read"], 1, "✓ This step works.")
    fill(ui, "Hint", "Try 7.")
    press(ui, "Step 2")
    press(ui, "Save")
    assert read(path) == replace(
        before, format=2, step=(replace(before.step[0], hint="Try 7."), before.step[1])
    )
    assert (tmp_path / "hand (original).toml").read_text(encoding="utf-8") == BY_HAND
    assert "hand (original).toml" in ui.status


def test_looking_through_a_copy_of_a_shipped_lesson_changes_nothing(ui):
    lesson = shipped()["least-squares"]
    pick(ui, "Open", f"A copy from {lesson.course}", lesson.title)
    for place in range(len(lesson.step)):
        press(ui, f"Step {place + 1}")
        for tab in ("Start", "Text", "Goal", "Question", "Limits"):
            press(ui, tab)
    assert editor(ui).draft.lesson().step == lesson.step
    assert not editor(ui).modified and ui.window.minimumSizeHint().width() <= 1024


def test_saved_work_is_marked_in_a_table_and_exported(launch, tmp_path):
    (path := tmp_path / "hand.toml").write_text(BY_HAND)
    lesson, folder = read(path), tmp_path / "in"
    for name, tried in (("a", 7), ("b", 2)):
        state = opening(lesson, 0).document.set("regression.degree", tried)
        (folder / name).mkdir(parents=True)
        (folder / name / "w.answers").write_bytes(
            answers.encode(Answers(lesson, (Attempt(state), Attempt())))
        )
    (folder / "junk.answers").write_text("junk")
    ui = launch()
    ui.pick(ui.window.menus.menus["Lessons"], "&Mark saved work…")
    assert not ui.find("Export CSV…").isEnabled()
    for name, chosen in (
        ("Add files…", folder / "a" / "w.answers"),
        ("Add a folder…", folder),
        ("Lesson file…", path),
    ):
        ui.click(name)
        name_file(ui, chosen)
    rows = ui.window.findChild(MarkSheet).table.model()
    assert [[rows.index(r, c).data().replace("\\", "/") for c in range(3)] for r in range(3)] == [
        ["a/w", "1 of 1", "done"],
        ["b/w", "0 of 1", "goal not met"],
        ["junk", "junk.answers is not work saved in a lesson.", "–"],
    ]
    assert (
        ui.find("Marking status").value
        == "2 files marked; 1 could not be. Double-click a mark to see that work, and return by "
        "Lessons > Mark saved work."
    )
    ui.click("Export CSV…")
    name_file(ui, tmp_path / "marks.csv")
    table = csv.DictReader((tmp_path / "marks.csv").read_text(encoding="utf-8").splitlines())
    assert [each["1. Fit"] for each in table] == ["done", "goal not met", ""]


def test_a_mark_opens_its_step_in_the_student_s_copy_and_the_sheet_comes_back(launch, tmp_path):
    (path := tmp_path / "hand.toml").write_text(BY_HAND)
    lesson, work = read(path), tmp_path / "w.answers"
    state = opening(lesson, 0).document.set("regression.degree", 7)
    reordered = replace(lesson, step=lesson.step[::-1])
    work.write_bytes(answers.encode(Answers(reordered, (Attempt(), Attempt(state)))))
    ui = launch()

    def sheet():
        ui.pick(ui.window.menus.menus["Lessons"], "&Mark saved work…")
        return next(each for each in ui.window.findChildren(MarkSheet) if each.isVisible())

    table = sheet().table
    for name, chosen in (("Add files…", work), ("Lesson file…", path)):
        ui.click(name)
        name_file(ui, chosen)
    at = table.visualRect(table.model().index(0, 2)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    QTest.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    ui.until(lambda: ui.window.lessons.visit)
    assert ui.window.lessons.index == 1 and ui.ctx.document.sheet.regression.degree == 7
    again = sheet()
    ui.until(lambda: again.rows.rows)
    assert [each.cells[0] for each in again.rows.rows] == ["done"]
    ui.click("Close")
    assert not sheet().table.isVisible()


def test_a_table_opened_while_writing_goes_into_the_step(launch, tmp_path):
    ui = launch()
    own = ui.data
    (path := tmp_path / "mine.csv").write_text("x,y\n1,2\n2,4\n3,5\n", encoding="utf-8")
    write(ui).window.files.open(path)
    importer = ui.window.files.importer
    ui.until(lambda: not importer.busy)
    if importer.preview:
        ui.press("Return", importer.preview.role_grid)
    assert len(ui.data) == 3 and ui.window.authoring.editor.is_open and ui.session.own_work().data is own


def test_the_checks_let_go_of_a_deleted_step(ui):
    editor = ui.window.authoring.editor
    ui.until(lambda: editor.faults.of(editor.key) is not None)
    key = editor.key
    press(ui, "Add step")
    ui.click("Step 1")
    press(ui, "Delete the step")
    assert editor.key != key and editor.faults.of(key) is None


def test_a_deleted_steps_points_are_let_go_once_undo_cannot_bring_it_back(ui):
    editor = ui.window.authoring.editor
    editor.history._done = deque(maxlen=3)
    press(ui, "Add step")
    ui.ctx.edit("open", edits.with_data, from_arrays(np.arange(9.0), np.arange(9.0))[0])
    ui.settle()
    key = editor.key
    press(ui, "Delete the step")
    assert key not in editor.draft.starts and key in {take.key for take in editor._works}
    for k in range(3):
        fill(ui, "Step title" if k % 2 else "Lesson title", f"Take {k}")
    assert key not in {take.key for take in (*editor._works, *editor.history._marks)}


def test_a_tolerance_with_no_percent_sign_is_a_distance(ui):
    press(ui, "Question")
    press(ui, "Number")
    fill(ui, "Tolerance", "0.2")
    assert ui.window.authoring.editor.slot.step.ask.within == 0.01
    fill(ui, "Fixed value", "14.6")
    ui.type("Tolerance", "0.2")
    assert ui.window.authoring.editor.slot.step.ask.within == pytest.approx(0.2 / 14.6)
    assert ui.find("Accepted answers").text() == "Accepts 14.4 to 14.8."
    assert ui.find("Tolerance").text() == "1.36986%"


def test_undo_lets_go_of_old_drafts_that_hold_too_many_points(ui, monkeypatch):
    monkeypatch.setattr("playground.ui.lessons.authoring.history._BYTES", 3 * 16_000)
    editor = ui.window.authoring.editor
    for k in range(8):
        ui.ctx.edit("open", edits.with_data, from_arrays(np.arange(1000.0), np.arange(1000.0) * k)[0])
        ui.settle()
        fill(ui, "Step title" if k % 2 else "Lesson title", f"Take {k}")
    assert 2 <= len(editor.history._done) <= 4
    ui.window.setFocus()
    ui.press("Ctrl+Z")
    assert editor.slot.step.title == "Take 5"


def test_no_step_is_added_or_deleted_while_a_mistake_is_being_typed(ui):
    three_steps(ui)
    for action in ("Delete the step", "Add step"):
        ui.type("Degree value", "=1+1")
        press(ui, action)
        assert titles(ui) == ["A", "B", "C"] and "First mend what you are typing" in ui.status
    ui.press("Esc")
    press(ui, "Delete the step")
    assert titles(ui) == ["A", "B"]


def test_earlier_starts_do_not_keep_their_encoded_projects(ui):
    starts = []
    for degree in range(2, 6):
        ui.ctx.set("regression.degree", degree)
        ui.settle()
        editor(ui).edit("title", title=f"Degree {degree}")
        editor(ui).draft.lesson()
        starts += editor(ui).draft.snapshots
    assert ["project" in vars(each) for each in starts] == [False, False, False, True]


def test_students_choose_inputs_and_are_marked_by_the_recorded_solution(launch):
    random = np.random.default_rng(0)
    x = random.uniform(0, 9, (20, 2))
    rows = (f"{a},{b},{2 * a - 3 * b}" for a, b in x)
    data = select(read_text("\n".join(["area,age,rent", *rows])), ["area"], ["rent"], False).data
    ui = write(launch(edits.with_data(first_document(), data).set("lab", "regression"), size=(1920, 1080)))
    for name in ("Limits", "Points", "Table and target", "Question", "Number"):
        press(ui, name)
    fill(ui, "The question", "What does a year cost?")
    pick(ui, "Right answer", "R²")
    assert "at the start" in ui.find("Accepted answers").text()
    press(ui, "Record my solution")
    press(ui, "Start")
    tick(ui, "age")
    press(ui, "Keep")
    press(ui, "Question")
    pick(ui, "Right answer", "Coefficients", "Coefficient of age")
    assert ui.find("Accepted answers").text() == "Accepts −3.03 to −2.97."
    assert editor(ui).slot.step.solution == {"inputs": ["area", "age"]}
    press(ui, "Preview")
    tick(ui, "age")
    assert ui.data.x_names == ("area", "age")


@pytest.mark.parametrize("reopened", [False, True])
def test_an_answer_from_a_whole_recording_is_not_trusted_once_the_start_changes(ui, tmp_path, reopened):
    press(ui, "Question")
    press(ui, "Number")
    fill(ui, "The question", "How good is it?")
    pick(ui, "Right answer", "R²")
    press(ui, "Record my solution")
    ui.click("Pin this fit")
    press(ui, "Keep")
    assert faults(ui) == "✓ This step works."
    if reopened:
        editor(ui)._write(tmp_path / "a.toml", lambda: None)
        wait(ui)
        editor(ui).load(tmp_path / "a.toml")
        wait(ui)
        wait(ui)
    ui.type("Degree value", "3")
    assert faults(ui).startswith("• Record your solution again: the start has changed")
    assert ui.find("Accepted answers").text() == "The start has changed. Record your solution again."
    editor(ui)._write(tmp_path / "b.toml", lambda: None)
    wait(ui)
    assert ui.ctx.message == "Saved b.toml. Step 1 has a fault to mend."
    with pytest.raises(InputError, match="Step 1 has changed since its solution was recorded"):
        Marker(read(tmp_path / "b.toml"))
    ui.type("Degree value", "1")
    assert faults(ui) == "✓ This step works."
    ui.type("Degree value", "3")
    press(ui, "Record my solution again")
    ui.click("Pin this fit")
    press(ui, "Keep")
    assert faults(ui) == "✓ This step works."
    assert solved(opening(editor(ui).draft.lesson(), 0)).sheet.regression.degree == 3
