import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QScrollArea, QWidget

from playground.lessons.formulas import TexSpan, paragraphs
from playground.lessons.library import shipped
from playground.lessons.playing import opening
from playground.ui.lessons.prose import Prose
from playground.ui.widgets.cards import Card

# What these offer is no widget of that name.
UNSEEN = {"tools", "approximation.borders", "regression.formula", "vary"}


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


@pytest.mark.parametrize("name", shipped())
def test_each_step_shows_its_controls_and_panels_and_can_be_finished_with_show_me(ui, name):
    lessons, lesson = ui.window.lessons, shipped()[name]
    lessons.open(name)
    ui.settle()
    for place, step in enumerate(lesson.step):
        # Nested layouts each take a turn of the event loop.
        ui.settle()
        ui.settle()
        assert lessons.index == place and not ui.ctx.message_is_error
        visible = [each for each in ui.window.findChildren(QWidget) if each.isVisible()]
        assert set(step.controls) - UNSEEN <= {each.objectName() for each in visible}, step.title
        staged = {each.name for each in visible if isinstance(each, Card)}
        assert staged and staged <= set(step.panels), step.title
        assert guide(ui).findChild(QScrollArea).verticalScrollBar().maximum() == 0, step.title
        for turn in range(bool(step.goal) + bool(step.ask)):
            if not turn or step.ask.hint:
                ui.click("Hint")
            assert lessons.success is None, step.title
            ui.click("Show me")
        staged |= {each.name for each in ui.window.findChildren(Card) if each.isVisible()}
        assert staged >= set(step.panels), step.title
        assert guide(ui).done.isVisible() and not ui.ctx.message_is_error, step.title
        for prose in guide(ui).findChildren(Prose):
            formulas = [
                part for parts in paragraphs(prose.text) for part in parts if isinstance(part, TexSpan)
            ]
            shown = prose.findChild(QTextDocument).toPlainText()
            assert shown.count("\N{OBJECT REPLACEMENT CHARACTER}") == len(formulas) and "$" not in shown
        ui.click("Next")
    assert guide(ui).text.text == lesson.ending and all(guide(ui).ticks.done)
    after = lessons.neighbour(1)
    ui.press("PgDown")
    assert lessons.lesson is after if after else ui.ctx.pointer.panel == "gallery"


def test_the_digits_lesson_needs_a_drawing_in_a_corner_and_a_push(ui):
    lessons = ui.window.lessons
    lessons.open("digits", 2)
    ui.settle()
    pad = ui.find("Drawing pad")
    seven = [
        pad.paper.topLeft() + QPointF(*at) * pad.paper.width() for at in ((0.1, 0.1), (0.3, 0.1), (0.2, 0.4))
    ]
    for _ in range(2):
        assert not guide(ui).asking.isVisible()
        ui.drag(pad, *seven)
        ui.click("Add as")
        ui.click("Crop and centre")
    assert guide(ui).asking.isVisible() and 0 < np.argwhere(pad.held.levels).max() < 14
    lessons.go_to(4)
    ui.settle()
    pushed = ui.find("Pushed picture")
    first = pushed.push.chances[0].argmax()
    while (reading := pushed.push.chances[pushed.step].argmax()) == first:
        ui.press("Right", ui.find("Push"))
    ui.type("Your answer", str(first))
    assert lessons.success is None
    ui.type("Your answer", str(reading))
    assert lessons.success


def test_a_clicker_pushes_the_picture_before_it_gives_the_new_reading(ui):
    lessons = ui.window.lessons
    lessons.open("digits", 4)
    ui.settle()
    ui.press("F5")
    ui.press("PgDown")
    pushed = ui.find("Pushed picture")
    first, now = pushed.push.chances[[0, pushed.step]].argmax(axis=1)
    assert first != now and lessons.success is None
    ui.press("PgDown")
    assert guide(ui).asking.entry.text() == str(now)
    ui.press("PgDown")
    assert lessons.ended


def test_the_network_course_shows_no_classes_and_no_validation_before_it_explains_them():
    names = [*shipped()]
    for name in names[names.index("one-unit") : names.index("overfitting")]:
        for place in range(len(shipped()[name].step)):
            sheet = opening(shipped()[name], place).document.sheet
            assert not (sheet.can_validate or sheet.data.test_count), (name, place)
            assert name != "one-unit" or not sheet.data.classes


def test_a_presented_step_with_every_control_has_room_for_its_task(launch, tmp_path):
    step = 'title = "Train"\ntext = "One line.\\n\\nAnother."\nchallenge = "Play."\ngoal = ["epoch > 9"]'
    (tmp_path / "own.toml").write_text(f'format = 2\ntitle = "Own"\n[[step]]\n{step}', encoding="utf-8")
    ui = launch(size=(1366, 768))
    ui.window.lessons.open(tmp_path / "own.toml")
    ui.until(lambda: ui.window.lessons.visit)
    ui.press("F5")
    panel = guide(ui)
    assert panel.gauges.visibleRegion().boundingRect() == panel.gauges.rect()
    assert panel.text.findChild(QTextDocument).defaultFont().pixelSize() >= ui.ctx.theme.px(16)


def test_a_presented_step_keeps_its_large_type_when_it_is_done(launch):
    ui = launch(size=(1366, 768))
    ui.window.lessons.open("batches", 1)
    ui.settle()
    ui.press("F5")
    ui.click("Hint")
    ui.click("Show me")
    ui.settle()
    panel = guide(ui)
    size = panel.success.findChild(QTextDocument).defaultFont().pixelSize()
    assert panel.done.isVisible() and size >= ui.ctx.theme.px(16)
    assert panel.findChild(QScrollArea).verticalScrollBar().maximum() == 0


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
    assert shown == f"Loop {endless}, deep {deep}, fine \N{OBJECT REPLACEMENT CHARACTER}\N{WORD JOINER}."


def test_the_first_lessons_sliders_are_in_sight_on_a_small_screen(launch):
    ui = launch(size=(1366, 749))
    ui.click("Lessons")
    ui.click("Least squares")
    assert ui.lab.side.findChild(QScrollArea).verticalScrollBar().maximum() == 0


@pytest.mark.parametrize("name", ["backpropagation", "landscape"])
def test_what_a_clicker_did_is_no_work_to_save(ui, name):
    lessons, workspaces = ui.window.lessons, ui.window.files.projects.workspaces
    lessons.open(name)
    ui.settle()
    ui.press("F5")
    while not lessons.ended:
        ui.press("PgDown")
    assert any(visit.clicked for visit in lessons.study.visits.values()) and not workspaces.unsaved()
    ui.press("PgUp")
    ui.ctx.edit("seed", lambda document: document.set("network.l2", 0.02))
    assert [*workspaces.unsaved()] == [lessons.visit.workspace]


def test_a_clicker_leaves_a_typed_answer_as_work_to_save(ui):
    lessons = ui.window.lessons
    lessons.open("backpropagation", 2)
    ui.settle()
    ui.type(guide(ui).asking.entry, "7")
    ui.press("F5")
    ui.press("PgDown")
    assert lessons.visit.clicked and ui.window.files.projects.modified
