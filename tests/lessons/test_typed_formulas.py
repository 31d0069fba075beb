"""Homework on a typed formula is marked by what it means, however it is typed."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit

from playground.files.tables import read_text, select
from playground.labs.regression.edits import with_formula, with_sigma
from playground.lessons import answers
from playground.lessons.answers import Answers, Attempt
from playground.lessons.authoring import vocabulary
from playground.lessons.authoring.draft import Draft
from playground.lessons.conditions import gauge
from playground.lessons.library import Question
from playground.lessons.marking import Marker
from playground.lessons.measures import measured
from playground.lessons.measures.state import State
from playground.lessons.questions import objection
from playground.session.edits import first_document, with_data

X = np.linspace(0, 12, 24)
SIGMA = 0.03 + 0.004 * X
Y = 4.8 * np.exp(-X / 3.1) + 0.35 + np.random.default_rng(3).normal(0, SIGMA)
BEST, COVARIANCE = curve_fit(lambda x, a, tau, b: a * np.exp(-x / tau) + b, X, Y, (5, 3, 0), SIGMA, True)
ASK = Question("What is τ?", "parameter.tau")


def typed(formula):
    text = "x,y,err\n" + "\n".join(",".join(map(str, row)) for row in zip(X, Y, SIGMA, strict=True))
    data = select(read_text(text), ["x"], ["y"], False).data
    document = with_data(first_document(), data).set("lab", "regression")
    return with_sigma(with_formula(document, formula), "err")


def mark(tmp_path, end, answer):
    draft = Draft.new(typed("A*exp(-x/tau)"))
    lesson = draft.edited(draft.keys[0], goal=("chi_ratio < 2",), ask=ASK).lesson()
    work = Answers(lesson, (Attempt(end, end, end, answer),))
    (path := tmp_path / "work.answers").write_bytes(answers.encode(work))
    return Marker(lesson).marks(path).cells[0]


@pytest.mark.parametrize("formula", ["A*exp(-x/tau) + B", "B + A*exp(-x/tau)", "exp(-x/τ)*V + c"])
def test_a_parameter_is_found_wherever_it_is_typed(tmp_path, formula):
    state = State(end := typed(formula))
    assert measured("parameter.tau", state) == approx(BEST[1], 1e-5)
    assert measured("error.tau", state) == approx(COVARIANCE[1, 1] ** 0.5, 1e-3)
    assert mark(tmp_path, end, f"{BEST[1]:.3f}").startswith("done")
    assert mark(tmp_path, end, f"{BEST[0]:.3f}").startswith("wrong")


def test_a_student_is_told_the_name_that_is_missing():
    assert "called tau" in objection(ASK, "3.1", State(typed("A*exp(-x/T) + B")))


def test_a_goal_does_not_give_away_the_parameter_that_is_to_be_found():
    assert gauge("derived == parameter.tau", State(typed("A*exp(-x/tau)"))).wanted == "the parameter tau"


def test_authors_are_offered_the_names_of_the_start_and_of_the_solution():
    groups = vocabulary.offered(State(typed("A*exp(-x/tau)")), solved=typed("B + A*exp(-x/tau)"))
    offered = {name: title for group in groups.values() for name, title in group.items()}
    assert next(iter(offered)) == "chi_ratio" and not offered.keys() & {"a", "b", "c", "d", "b_error"}
    assert (offered["parameter.B"], offered["error.tau"]) == ("Parameter B", "Standard error of tau")


def test_wider_error_bars_do_not_pass_a_wrong_model(tmp_path):
    start = typed("A*exp(-x/tau)")
    edited = start.set("data", start.data.with_values("err", SIGMA * 20))
    for end in (with_sigma(start, "0.5"), edited):
        state = State(end)
        assert measured("chi_ratio", state) < 2
        answer = f"{measured('parameter.tau', state):.3f}"
        assert mark(tmp_path, end, answer) == "changed what is locked: Uncertainties"
