"""Goals, locks, questions and the check that plays them."""

from pathlib import Path

import msgspec
import numpy as np
import pytest

from playground.cli import main
from playground.lessons.actions import perform
from playground.lessons.answers import Attempt
from playground.lessons.checking import faults
from playground.lessons.conditions import Gauge, gauge
from playground.lessons.library import Lesson, Question, read
from playground.lessons.measures import MEASURES, measured
from playground.lessons.measures.state import Measure, State
from playground.lessons.playing import opening
from playground.lessons.questions import model_answer, objection
from playground.lessons.standing import answered, standing
from playground.network.training.run import Run
from playground.session.edits import first_document

UNIT = {
    "preset": "eight_points",
    "layers": [],
    "optimizer": "sgd",
    "network": {"scaling": False, "batch_size": 8, "init": "zeros", "learning_rate": 0.05},
}


def lesson(version=2, **step):
    fields = {"format": version, "title": "Mine", "setup": UNIT, "step": [{"title": "One", **step}]}
    return msgspec.convert(fields, Lesson)


def first_epoch_below(loss, rate=0.05):
    """Full-batch descent on the eight points, written out."""
    x, y = np.arange(1.0, 9), np.array([1, 3, 2, 3, 4, 3, 5, 6])
    w = b = 0.0
    for epoch in range(100_000):
        error = w * x + b - y
        if np.mean(error**2) / 2 < loss:
            return epoch
        w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)


@pytest.mark.parametrize("rate", [0.05, 0.001])
@pytest.mark.parametrize("loss", [1, 0.27, 0.23, 0.2241])
@pytest.mark.parametrize("late", [0, 1, 1721])
def test_done_names_the_first_epoch_however_late_it_is_noticed(loss, rate, late):
    opened = opening(lesson(goal=[f"train_loss < {loss}"], success="<<epoch>>"), 0)
    first = first_epoch_below(loss, rate)
    now = perform(opened.document, {"network.learning_rate": rate, "train": first + late})
    found = standing(opened, Attempt(), now, opened.document)
    assert (found.epoch, found.success) == (first, f"{first:,}")


@pytest.mark.parametrize("spare", [-1, 0, 1])
@pytest.mark.parametrize("late", [2, 5000])
def test_a_goal_with_a_last_epoch_is_met_although_training_ran_past_that(spare, late):
    first = first_epoch_below(0.23)
    opened = opening(lesson(goal=["train_loss < 0.23", f"epoch <= {first + spare}"]), 0)
    found = standing(opened, Attempt(), perform(opened.document, {"train": first + late}), opened.document)
    assert (found.epoch, found.success) == ((first, "") if spare >= 0 else (0, None))


def test_a_goal_that_a_run_passes_on_its_way_to_diverging_is_taken_back():
    opened = opening(lesson(goal=["train_loss < 7", "epoch > 0"]), 0)
    start = opened.document.set("network.learning_rate", 0.0761)
    run = Run(start.data, start.sheet.network)
    run.advance(1, 1)
    first = standing(opened, Attempt(), start.with_sheet(start=run.progress()), start)
    while run.status == "ready":
        run.advance(1)
    last = standing(opened, first.attempt, start.with_sheet(start=run.progress()), first.document)
    assert (first.success, run.status, last.success, last.attempt.met) == ("", "diverged", None, None)


def test_the_distance_to_a_goal_is_in_the_screens_words():
    opened = opening(lesson(goal=["train_loss < 2 * regression_loss", "depth == 0", "epoch >= 1000"]), 0)
    assert standing(opened, Attempt(), opened.document, opened.document).gauges == (
        Gauge("Training loss", "6.812", "below 0.4479", False),
        Gauge("Hidden layers", "0", "0", True),
        Gauge("Epoch", "0", "at least 1,000", False),
    )


@pytest.mark.parametrize(
    ("condition", "line"),
    [
        ("walk.inspect == 'weight'", ("The close-up is of a weight", "", "", False)),
        ("walk.stage != 'scale'", ("The pass is not at the inputs", "", "", False)),
        ("network.optimizer != 'sgd'", ("Optimiser is not SGD", "", "", False)),
        ("activation == 'relu'", ("Activation is ReLU", "", "", False)),
        ("lab == 'network'", ("The Network lab is open", "", "", True)),
        ("network.scaling == 1", ("Standardise is on", "", "", False)),
        ("network.scaling != 1", ("Standardise is off", "", "", True)),
        ("unique == 0", ("The fit is not unique", "", "", False)),
        ("b < -2", ("Slope b", "0.5833", "below −2", False)),
        ("train_loss > 1000", ("Training loss", "6.812", "above 1,000", False)),
        ("points == best_degree", ("Training points", "8", "the best degree", False)),
    ],
)
def test_a_goal_reads_as_a_statement_or_a_distance_and_gives_no_answer_away(condition, line):
    assert gauge(condition, State(opening(lesson(), 0).document)) == line


def test_an_unmet_goal_is_measured_once(monkeypatch):
    opened, calls = opening(lesson(goal=["depth > 0"]), 0), []
    monkeypatch.setitem(MEASURES, "depth", Measure("Depth", lambda state: calls.append(state) or 0))
    assert standing(opened, Attempt(), opened.document, opened.document).gauges[0].now == "0"
    assert len(calls) == 1


def test_a_line_with_no_intercept_has_a_slope():
    state = State(perform(opening(lesson(), 0).document, {"regression.intercept": False}))
    x, y = state.data.x[:, 0], state.data.y[:, 0]
    b = x @ y / (x @ x)
    error = np.sqrt(((y - b * x) ** 2).sum() / 7 / (x @ x))
    assert [measured(name, state) for name in ("a", "b", "b_error")] == pytest.approx([b, b, error])
    assert measured("c", state) is None and r"204\,b = 146" in measured("normal_equations", state)


def test_the_letters_count_the_coefficients_that_a_polynomial_has():
    changes = {"regression": {"model": "polynomial", "degree": 2, "intercept": False}}
    state = State(perform(opening(lesson(), 0).document, changes))
    x, y = state.data.x[:, 0], state.data.y[:, 0]
    assert [measured(name, state) for name in "ab"] == pytest.approx(np.linalg.lstsq(np.c_[x, x * x], y)[0])


def test_a_wild_rate_that_is_tried_after_the_goal_does_not_take_it_back():
    opened = opening(lesson(goal=["train_loss < 1"]), 0)
    good = perform(opened.document, {"train": 5})
    first = standing(opened, Attempt(), good, opened.document)
    wild = good.with_sheet(start=perform(good, {"network.learning_rate": 5, "train": 999}).sheet.start)
    last = standing(opened, first.attempt, wild.set("network.learning_rate", 5), good)
    assert (wild.sheet.start.status, last.success) == ("diverged", "")


def test_an_easier_preset_does_not_meet_a_goal():
    task = {"goal": ["train_loss < 1"], "solution": {"train": 5}, "wrong": [{"points": [[0, 0], [1, 0]]}]}
    assert list(faults(lesson(**task))) == []
    assert list(faults(lesson(**task, locked=[]))) == ["step 1: wrong route 1 meets the goal"]
    opened = opening(lesson(**task), 0)
    now = perform(opened.document, task["wrong"][0])
    assert standing(opened, Attempt(), now, opened.document)[3:6] == ("Points", (), None)


@pytest.mark.parametrize("route", [{"strike": [2, 3, 6]}, {"regression.x_range": [3.5, 5.5]}])
def test_leaving_points_out_of_a_fit_is_changing_them(route):
    task = {"setup": {"lab": "regression"}, "goal": ["rmse < 0.4"], "wrong": [route]}
    assert "wrong route" in " ".join(faults(lesson(**task, locked=[])))
    assert "wrong route" not in " ".join(faults(lesson(**task)))


def test_a_wrong_route_fails_the_check_even_if_it_meets_the_goal_only_on_its_way():
    goal = ["train_loss < 0.27", "train_loss > 0.24"]
    found = faults(lesson(goal=goal, solution={"train": 10}, wrong=[{"train": 3000}]))
    assert list(found) == [f"step 1: wrong route 1 meets the goal, at epoch {first_epoch_below(0.27)}"]


def test_an_outcome_must_hold_where_the_student_reads_it():
    task = {"goal": ["train_loss < 1"], "solution": {"train": 500}, "outcome": ["train_loss < 0.23"]}
    assert "the outcome 'train_loss < 0.23' fails" in next(faults(lesson(**task)))
    assert list(faults(lesson(1, **task, locked=[]))) == []


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"goal": ["depth == 1"], "solution": {"layers": [2]}, "locked": ["layers"]}, "what is locked"),
        ({"goal": ["depth == 1"], "solution": {"layers": [2]}, "also": [{"layers": [2, 2]}]}, "`also`"),
        ({"ask": {"question": "?", "number": "b", "wrong": ["0.583"]}}, "'0.583' is accepted"),
        ({"ask": {"question": "?", "number": "test_loss"}}, "no right answer"),
        ({"ask": {"question": "?", "number": "activation"}}, "not a number"),
        ({"ask": {"question": "?", "choice": [{"text": "a", "when": ["depth > 0"]}]}}, "no right answer"),
        ({"ask": {"question": "?", "choice": [{"text": "a", "right": True}]}}, "every choice"),
        ({"ask": {"question": "?", "words": [["slope"]], "example": "It is steep"}}, "`example`"),
    ],
)
def test_the_check_finds_a_task_that_cannot_be_done_or_failed(step, words):
    assert words in " ".join(faults(lesson(**step)))


@pytest.fixture(scope="module")
def worked():
    return State(perform(first_document(), {"worked_example": True}))


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("-0.8819", ""),
        ("−0,88", ""),
        ("δ₁ = -0.882", ""),
        ("0.1181 - 1", ""),
        ("-88%", ""),
        ("-0.88 units", ""),
        ("± -0.88", ""),
        ("-0.86", "common slip"),
        ("0.88", "sign"),
        ("-0.9", "more digits"),
        ("0.118", "not it"),
        ("small", "Type a number"),
        ("1/0", "Type a number"),
        ("9^9^9^9", "Type a number"),
    ],
)
def test_a_number_is_checked_against_the_network(worked, answer, reply):
    said = objection(Question("What is δ₁?", "point_delta", wrong=("-0.86",)), answer, worked)
    assert reply in said and bool(said) == bool(reply)


def test_a_count_is_exact_and_may_be_typed_with_a_separator():
    state, ask = State(perform(first_document(), {"layers": [111, 8]})), Question("?", "parameters")
    assert state.network.parameters == 2 * 111 + 112 * 8 + 9 == 1127
    assert [objection(ask, text, state) for text in ("1127", "1,127", "1 127")] == [""] * 3
    assert not objection(Question("?", "depth"), "Two", state)
    assert objection(Question("?", "45"), "44", state) == "That is not it. Try again."
    assert objection(ask, "1126", state) and model_answer(ask, state) == "1127"


def test_a_sentence_needs_each_idea_and_may_need_what_is_on_screen(worked):
    ask = Question("Why?", words=(("<<activation>>",), ("slope", "deriv")))
    assert not objection(ask, "The derivative of TANH is small", worked)
    assert "part of it" in objection(ask, "The slope is small", worked)
    assert "whole sentence" in objection(ask, "tanh slope", worked)


def test_a_question_waits_for_the_goal_and_follows_the_students_own_network():
    opened = opening(lesson(goal=["depth > 0"], ask={"question": "<<units>>?", "number": "parameters"}), 0)
    assert standing(opened, Attempt(), opened.document, opened.document).asked == ()
    now = perform(opened.document, {"layers": [5]})
    found = standing(opened, Attempt(), now, opened.document)
    assert found.asked == ("5?",) and found.success is None
    assert answered(opened, found.attempt, now, "2")[0].answered is None
    attempt, said = answered(opened, found.attempt, now, "16")
    assert not said and standing(opened, attempt, now, now).success == ""


def test_a_question_stays_about_the_steps_points_when_others_are_brought_in():
    opened = opening(lesson(ask={"question": "?", "number": "b"}), 0)
    first = standing(opened, Attempt(), opened.document, opened.document).attempt
    other = perform(opened.document, {"points": [[0, 0], [1, 5]]})
    attempt = standing(opened, first, other, opened.document).attempt
    assert answered(opened, attempt, other, "5")[1] and not answered(opened, attempt, other, "7/12")[1]
    assert "Restart" in answered(opened, Attempt(met=other), other, "5")[1]


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parent / "version-1").iterdir()), ids=lambda p: p.stem
)
def test_a_lesson_of_version_1_still_plays_and_locks_nothing(path, capsys):
    assert main(["lessons", "--check", str(path)]) == 0, capsys.readouterr().out
    assert read(path).format == 1 and not any(step.locks for step in read(path).step)


def test_a_lesson_that_version_1_wrote_in_the_window_opens_with_its_weights():
    opened = opening(read(Path(__file__).with_name("version-1-from-the-window.toml")), 0)
    assert (opened.text, opened.document.data.recipe.preset) == ("7", "xor")
    trained = perform(opened.document, {"train": 20})
    assert standing(opened, Attempt(), trained, opened.document).epoch == 10
