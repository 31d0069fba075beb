import numpy as np
import pytest
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QFileDialog, QLineEdit, QScrollArea, QWidget

from playground.lessons.library import shipped
from playground.ui.widgets.typeset import typeset


def guide(ui):
    return ui.window.page.panels["guide"]


def test_a_lesson_notices_its_goal_and_gives_the_users_work_back(ui):
    ui.draw((0, 3))
    ui.train(10)
    data, weights = ui.data, ui.now.network.flat()
    ui.click("Lessons")
    ui.click("Least squares")
    assert len(ui.data) == 8 and not ui.window.page.data_panel.isVisible()
    ui.draw((5, 1.2))
    assert len(ui.data) == 8
    ui.press("PgDown")
    assert "3/4 + 7/12" in guide(ui).text.text and ui.window.lessons.success is None
    ui.draw((1, 1), (1, 6.4))
    ui.draw((8, 6), (8, 0.6))
    assert "b = −" in guide(ui).success.text
    ui.press("PgUp")
    assert ui.window.lessons.index == 0
    ui.click("Leave the lesson")
    assert ui.data is data and ui.window.page.data_panel.isVisible()
    np.testing.assert_array_equal(ui.now.network.flat(), weights)
    ui.press("Ctrl+Z")
    assert len(ui.data) == len(data) - 1


def test_a_goal_is_noticed_during_training(ui):
    ui.window.lessons.open("softmax")
    ui.settle()
    ui.press("Space")
    ui.until(lambda: ui.window.lessons.success is not None)
    assert "are right" in ui.window.lessons.success


@pytest.mark.parametrize("name", shipped())
def test_each_step_shows_its_controls_and_typesets_its_formulas(ui, name):
    ui.window.lessons.open(name)
    ui.settle()
    for place, step in enumerate(shipped()[name].step):
        assert ui.window.lessons.index == place and not ui.ctx.message_is_error
        on_show = {each.objectName() for each in ui.window.findChildren(QWidget) if each.isVisible()}
        assert set(step.controls) - {"tools", "approximation.borders"} <= on_show
        for latex in filter(str.strip, step.text.replace("$$", "$").split("$")[1::2]):
            assert typeset(latex, "#000000").renderer.isValid()
        ui.press("PgDown")
    last = name in ("area-and-maximum", "spirals")
    assert (
        ui.ctx.pointer.panel == "gallery"
        if last
        else ui.window.lessons.lesson.number == shipped()[name].number + 1
    )


def test_a_lecturer_writes_a_lesson_and_a_student_plays_it(ui, launch, tmp_path):
    ui.click("Bump")
    ui.train(5)
    epoch, path = ui.now.epoch, tmp_path / "week 1.toml"
    ui.window.menus.trigger("author")
    ui.settle()
    ui.type("Title", "<b>A bump</b>")
    ui.type("Something to try", "Add a layer")
    ui.type("Done when", "depth > 2")
    ui.click("Add this state")
    dialog = ui.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    ui.until(path.exists)

    student = launch()
    student.window.files.open(path)
    student.settle()
    assert student.data.recipe.preset == "bump" and student.now.epoch == epoch
    student.click("Add a hidden layer")
    assert student.window.lessons.success is not None


def test_a_broken_lesson_is_a_sentence_and_changes_nothing(ui, tmp_path):
    (path := tmp_path / "broken.toml").write_text(
        "format = 1\ntitle = 'x'\n[[step]]\ntitle = 'y'\nsetup.preset = 'no'"
    )
    before = ui.document
    ui.window.files.open(path)
    ui.settle()
    assert ui.document is before and "presets are" in ui.status


def test_a_formula_past_the_limits_is_shown_as_source_beside_typeset_ones(ui, tmp_path):
    endless, deep = r"\def\a{\a\a}\a", r"\frac{1}{1+" * 30 + "x" + "}" * 30
    text = rf"Loop ${endless}$, deep ${deep}$, fine $\newcommand{{\R}}{{\mathbb{{R}}}} x \in \R$."
    (path := tmp_path / "old.toml").write_text(
        f"format = 1\ntitle = 'x'\n[[step]]\ntitle = 'y'\ntext = '{text}'"
    )
    ui.window.files.open(path)
    ui.settle()
    shown = guide(ui).text.findChild(QTextDocument).toPlainText()
    assert shown == f"Loop {endless}, deep {deep}, fine \N{OBJECT REPLACEMENT CHARACTER}."


def test_the_first_lessons_sliders_are_in_sight_on_a_small_screen(launch):
    ui = launch(size=(1366, 749))
    ui.click("Lessons")
    ui.click("Least squares")
    assert ui.lab.side.findChild(QScrollArea).verticalScrollBar().maximum() == 0
