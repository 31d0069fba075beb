"""A student alone with a lesson, and a lecturer in front of a class."""

from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from playground.cli import main
from playground.core.glossary import meaning
from playground.lessons import answers
from playground.lessons.library import shipped
from playground.network.explain import order
from playground.ui.widgets.basics import Term
from playground.ui.widgets.cards import Card
from tests.files.work import contents
from tests.lessons.test_judging import first_epoch_below

EXERCISE = Path(__file__).with_name("exercise.toml")


def enter(ui, step=0):
    ui.window.lessons.open(EXERCISE, step)
    ui.settle()
    return ui.window.page.panels["guide"]


def guide(ui):
    return ui.window.page.panels["guide"]


def cards(ui):
    return {card.name for card in ui.window.findChildren(Card) if card.isVisible()}


def shows(ui, name):
    return any(each.accessibleName() == name and each.isVisible() for each in ui.window.findChildren(QWidget))


def test_done_names_the_epoch_that_met_the_goal_and_stays_on_its_own_step(ui):
    panel, first = enter(ui), first_epoch_below(0.23)
    assert panel.gauges.accessibleDescription() == "Training loss 6.812, wanted below 0.23"
    ui.train(3000)
    assert panel.success.text == f"It took {first} epochs." and panel.done.heading.text().endswith(
        f" {first}"
    )
    ui.wheel(ui.board, QPoint(200, 100), 1)
    assert panel.success.text == f"It took {first} epochs."
    ui.click("Restart the step")
    assert not panel.done.isVisible() and ui.now.epoch == 0
    # The page is turned while the verdict is on its way.
    ui.session.play()
    ui.until(lambda: ui.session.run.poll() and ui.now.epoch > first)
    ui.window.lessons.tutor.refresh()
    ui.window.lessons.go_to(2)
    ui.until(lambda: ui.window.lessons.index == 2)
    ui.settle()
    assert not panel.done.isVisible() and not panel.asking.isVisible()


def test_help_comes_as_a_hint_and_then_as_the_solution_which_can_be_undone(ui):
    panel = enter(ui)
    assert not panel.hint.isVisible() and not shows(ui, "Show me")
    ui.click("Hint")
    assert panel.hint.isVisible() and panel.hint.text == "Press Play."
    ui.click("Show me")
    assert ui.now.epoch == 500 and panel.done.heading.text().startswith("✓ SHOWN")
    assert panel.success.text.startswith(f"It took {first_epoch_below(0.23, 0.04)} epochs.")
    assert "Rate → 0.04; trained to 500 epochs" in panel.success.text
    ui.press("Ctrl+Z")
    assert ui.now.epoch == 0 and ui.document.sheet.network.learning_rate == 0.05


def test_a_number_and_a_choice_are_checked_against_the_network_on_screen(ui):
    panel = enter(ui, 1)
    ui.type("Your answer", "0.882")
    assert "sign" in panel.asking.objection.text and not panel.done.isVisible()
    ui.type("Your answer", "-0.882")
    assert panel.done.isVisible() and not panel.asking.objection.isVisible()
    ui.click("Next")
    assert not panel.asking.isVisible()
    ui.press("Right", ui.find("Layers"))
    ui.click("Two")
    assert panel.asking.objection.text == "Count again."
    ui.click("One")
    assert panel.success.text == "Right." and panel.ticks.done == [False, True, True, False]


def test_what_is_locked_cannot_be_changed_by_any_route(ui):
    enter(ui, 2)
    data = ui.data
    assert not ui.find("Optimiser").isEnabled() and not shows(ui, "Bump")
    ui.draw((3, 5))
    ui.window.menus.trigger("clear")
    ui.settle()
    assert ui.data is data and "locked" in ui.status
    ui.click("Leave the lesson")
    ui.window.menus.trigger("clear")
    assert not len(ui.data)


def test_ticks_are_kept_and_their_proof_goes_into_a_later_days_file(ui, start, tmp_path, capsys):
    enter(ui, 1)
    ui.type("Your answer", "-0.882")
    ui.finish()
    ui.window.leave()
    later = start()
    assert enter(later).ticks.done == [False, True, False, False]
    later.train(200)
    later.save(path := tmp_path / "mine.answers")
    assert "2 of 4 tasks" in later.status and "*" not in later.title
    assert main(["lessons", "--mark", str(EXERCISE), str(path)]) == 0
    assert capsys.readouterr().out.splitlines()[1].endswith(",done,done: -0.882,not opened,not opened")
    later.window.menus.trigger("start over")
    later.answer("Yes")
    assert guide(later).ticks.done == [False] * 4 and later.now.epoch == 0
    assert enter(start()).ticks.done == [False] * 4 and not later.files.projects.workspaces.unsaved()


@pytest.mark.parametrize("earned", [False, True])
def test_a_goal_that_is_taken_back_leaves_the_ticks_and_proofs_as_they_were(ui, start, tmp_path, earned):
    text = EXERCISE.read_text(encoding="utf-8").replace(
        '"train_loss < 0.23"', '"train_loss < 7", "epoch > 0"'
    )
    (path := tmp_path / "brief.toml").write_text(text, encoding="utf-8")
    lessons = ui.window.lessons
    lessons.open(path)
    ui.settle()
    if earned:
        ui.press("S")
        ui.click("Restart the step")
    ui.ctx.set("network.learning_rate", 0.0761)
    ui.press("S")
    assert guide(ui).ticks.done[0] and guide(ui).done.isVisible()
    ui.train(10**6)
    ui.finish()
    assert ui.session.run.progress.status == "diverged" and not guide(ui).done.isVisible()
    ticks = start().window.lessons.ticks
    assert guide(ui).ticks.done[0] == ticks.of(lessons.lesson)[0] == earned
    proof = ticks.attempt(lessons.lesson, 0).met
    assert proof.sheet.network.learning_rate == 0.05 if earned else proof is None


def test_saved_work_opens_at_its_step_with_its_answers_and_states(ui, launch, tmp_path):
    enter(ui)
    ui.train(200)
    trained = contents(ui.session.recorded())
    ui.click("Next")
    ui.type("Your answer", "3")
    assert "*" in ui.title
    ui.save(path := tmp_path / "mine.answers")
    other = type(ui)(launch().window)
    other.files.open(path)
    other.finish()
    assert guide(other).asking.entry.text() == "3" and other.title == "mine.answers – Playground"
    other.save()
    assert contents(answers.load(path).attempts[0].state) == trained
    other.press("PgUp")
    assert contents(other.session.recorded()) == trained and guide(other).done.isVisible()
    # The first window's version is no longer the one on disk.
    other.train(1)
    other.save()
    ui.finish()
    ui.save()
    assert ui.question == "The work is not saved."


def test_opening_one_students_work_after_another_keeps_only_what_is_unsaved(ui, tmp_path):
    enter(ui)
    ui.save(first := tmp_path / "0.answers")
    for number in range(1, 5):
        (path := tmp_path / f"{number}.answers").write_bytes(first.read_bytes())
        ui.files.open(path)
        ui.finish()
        if number == 2:
            ui.press("S")
    assert [study.name for study in ui.window.lessons.studies] == ["4.answers", "2.answers", "0.answers"]


def test_the_gallery_resumes_where_the_student_left_off(ui, start):
    name, lesson = next(iter(shipped().items()))
    ui.click("Lessons")
    assert not shows(ui, "Continue")
    ui.click(lesson.title)
    while ui.window.lessons.success is None:
        ui.click("Hint" if shows(ui, "Hint") and not guide(ui).hint.isVisible() else "Show me")
    ui.finish()
    later = start()
    later.click("Lessons")
    assert later.window.page.panels["gallery"].tiles[name].done[:2] == (True, False)
    later.click("Continue")
    assert later.window.lessons.index == 1


def test_a_lesson_ends_with_its_summary_and_what_is_still_open(ui):
    panel = enter(ui, 3)
    ui.click("Show me")
    ui.click("Next")
    assert (
        panel.text.text == "A rate is a compromise."
        and "Still open: step 1, step 2, step 3." in panel.success.text
    )
    ui.click(panel.ticks, QPoint(3, 5))
    assert ui.window.lessons.index == 0 and panel.challenge.isVisible()


def told(widget, at):
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
    return QToolTip.text()


def test_terms_explain_themselves_in_a_text_beside_a_control_and_among_the_results(ui):
    text = enter(ui).text
    found = {text.meaning_at(QPoint(x, 8)) for x in range(text.width())}
    assert found == {"", meaning("epoch"), meaning("loss")}
    rate = next(each for each in ui.window.findChildren(Term) if each.text() == "Rate" and each.isVisible())
    assert "overshoots" in told(rate, QPoint(3, 3))
    assert "variation" in told(ui.lab.figures, QPoint(20, 6 + 2 * 22 + 9))


@pytest.mark.parametrize("typed", ["1,000", "1.000", "1 000"])
def test_a_whole_number_may_be_typed_with_its_thousands_marked(ui, typed):
    enter(ui)
    ui.type("Stop at", typed)
    assert ui.document.sheet.network.epochs == 1000


def test_one_key_brings_in_every_control_and_another_returns_to_the_step(ui):
    panel = enter(ui)
    ui.press("F5")
    ui.press("S")
    before = contents(ui.session.recorded())
    assert cards(ui) == {"Canvas", "Loss"} and not shows(ui, "Optimiser")
    ui.press("A")
    assert len(cards(ui)) == 4 and shows(ui, "Optimiser") and not guide(ui).isVisible()
    ui.press("Space")
    ui.until(lambda: ui.now.epoch > first_epoch_below(0.23))
    ui.click("Bump")
    ui.press("Esc")
    panel = guide(ui)
    assert ui.ctx.presenting and cards(ui) == {"Canvas", "Loss"} and panel.isVisible()
    assert contents(ui.session.recorded()) == before and not panel.done.isVisible()
    ui.press("Ctrl+Z")
    assert ui.data.recipe.preset == "bump" and not panel.done.isVisible()
    ui.click("Restart the step")
    assert len(ui.data) == 8


def test_a_clicker_in_a_presentation_trains_solves_and_answers_before_it_turns_the_page(ui):
    enter(ui)
    ui.press("F5")
    lessons = ui.window.lessons
    ui.press("PgDown")
    assert ui.session.run.playing and ui.document.sheet.network.learning_rate == 0.04
    ui.until(lambda: lessons.success is not None)
    assert lessons.success == f"It took {first_epoch_below(0.23, 0.04)} epochs."
    ui.press("PgDown")
    assert lessons.index == 1 and lessons.success is None
    ui.press("PgDown")
    assert guide(ui).asking.entry.text() == "-0.8819" and lessons.success == "Right."
    lessons.go_to(2)
    ui.settle()
    seen = []
    for _ in range(3):
        ui.press("PgDown")
        seen.append((lessons.index, guide(ui).asking.isVisible(), lessons.success))
    assert seen == [(2, True, None), (2, True, "Right."), (3, False, None)]


def test_a_clicker_trains_but_reveals_nothing_that_is_withheld_and_leaves_a_lecturers_own_try(ui, tmp_path):
    (path := tmp_path / "shut.toml").write_text("reveals = false\n" + EXERCISE.read_text("utf-8"), "utf-8")
    ui.window.lessons.open(path)
    ui.settle()
    ui.press("F5")
    ui.press("PgDown")
    assert ui.session.run.playing and ui.document.sheet.network.learning_rate == 0.05
    ui.press("PgDown")
    ui.press("PgDown")
    assert ui.window.lessons.index == 1 and not guide(ui).asking.entry.text()
    enter(ui)
    ui.click("Restart the step")
    ui.press("S")
    ui.press("PgDown")
    assert ui.window.lessons.index == 1


def test_a_clicker_walks_through_the_pass_before_it_turns_the_page(ui):
    enter(ui, 3)
    stages = []
    while not ui.window.lessons.ended:
        stages.append(ui.document.walk.stage)
        ui.press("PgDown")
    assert stages == ["scale", "sum", "activate", "sum", "activate", "loss"]
    for _ in stages:
        ui.press("PgUp")
    assert ui.window.lessons.index == 3 and ui.document.walk.stage == "scale"
    ui.press("PgUp")
    assert ui.window.lessons.index == 2


def test_a_clicker_shows_every_stage_of_the_lesson_on_backpropagation_and_esc_keeps_it_open(ui):
    ui.window.lessons.open("backpropagation")
    ui.settle()
    seen = set()
    while not ui.window.lessons.ended:
        if ui.document.view.mode == "steps":
            ui.press("Esc")
            assert ui.document.view.mode == "steps"
            seen.add((ui.document.walk.stage, ui.document.walk.layer))
        ui.press("PgDown")
    assert seen >= {("sum", 1), ("activate", 2), ("delta", 2), ("delta", 1), ("gradient", 1), ("update", 1)}


def test_an_answer_that_is_being_typed_outlasts_a_turn_of_the_page_and_a_new_theme(ui):
    enter(ui, 1).asking.entry.setFocus()
    QTest.keyClicks(guide(ui).asking.entry, "0.1181 - ")
    ui.press("PgUp")
    assert ui.window.lessons.index == 0
    ui.press("PgDown")
    ui.press("Ctrl+D")
    assert guide(ui).asking.entry.text() == "0.1181 -" and ui.window.lessons.visit.attempt.misses == 0


def test_a_clicker_walks_a_pass_outside_a_lesson_and_back_into_the_previous_lesson(ui):
    ui.click("Step through backpropagation")
    ui.press("PgDown")
    assert order.position(ui.document.walk, ui.now.network) == 1
    first, second = list(shipped())[:2]
    ui.window.lessons.open(second)
    ui.settle()
    ui.press("PgUp")
    assert (ui.window.lessons.lesson, ui.window.lessons.index + 1) == (
        shipped()[first],
        len(shipped()[first].step),
    )


@pytest.mark.parametrize("key", [".", "B"])
def test_a_clickers_blank_key_blanks_the_screen_and_changes_nothing(ui, key):
    enter(ui)
    ui.press("F5")
    before, tool = ui.document, ui.ctx.pointer.tool

    def black():
        image = ui.window.grab().toImage()
        return {image.pixelColor(x, y).name() for x in (5, 400, image.width() - 1) for y in (5, 300)} == {
            "#000000"
        }

    ui.press(key)
    assert black()
    ui.press("PgDown")
    assert (
        not black() and ui.document is before and (ui.ctx.pointer.tool, ui.window.lessons.index) == (tool, 0)
    )


def test_restarting_a_step_keeps_a_sentence(ui, tmp_path):
    text = 'format = 2\ntitle = "A"\n[[step]]\ntitle = "B"\nask = { question = "Why?" }'
    (path := tmp_path / "why.toml").write_text(text, encoding="utf-8")
    ui.files.open(path)
    ui.settle()
    ui.type("Your answer", "Because it bends")
    ui.click("Restart the step")
    assert guide(ui).asking.entry.text() == "Because it bends" and not guide(ui).done.isVisible()
