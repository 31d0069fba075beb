"""Homework is marked by what it means, by whatever route it was done."""

from itertools import permutations

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx
from scipy.optimize import curve_fit
from sklearn.linear_model import LinearRegression

from playground.core.numbers import plus_minus
from playground.files.tables import read_text, select
from playground.labs.regression.edits import with_fit_pinned, with_fixed, with_formula, with_sigma
from playground.lessons import answers, checking
from playground.lessons.actions import perform
from playground.lessons.answers import Answers, Attempt
from playground.lessons.authoring import review, saving, vocabulary
from playground.lessons.authoring.draft import Draft
from playground.lessons.conditions import gauge
from playground.lessons.library import Question, read
from playground.lessons.locks import broken
from playground.lessons.marking import Marker
from playground.lessons.measures import measured
from playground.lessons.measures.state import State
from playground.lessons.playing import opening, solved
from playground.lessons.questions import accepted, objection
from playground.lessons.standing import answered, standing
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


def homework(ask=ASK):
    draft = Draft.new(typed("A*exp(-x/tau)"))
    key = draft.keys[0]
    draft = draft.edited(key, goal=("chi_ratio < 2",), ask=ask, success="<<parameter.tau>>")
    return draft.solved(key, draft.start(key), typed("A*exp(-x/tau) + B"), None).lesson()


def mark(tmp_path, end, answer, ask=ASK):
    return marked(tmp_path, homework(ask), Attempt(end, end, end, answer))


def marked(tmp_path, lesson, attempt):
    work = Answers(lesson, (attempt,))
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


def test_an_answer_counts_only_on_a_fit_that_meets_the_goal(tmp_path):
    good = typed("A*exp(-x/tau) + B")
    held, lesson = with_fixed(good, "tau", 100), homework()
    attempt, objected = answered(opening(lesson, 0), Attempt(held, good), held, "100")
    assert "no longer met" in objected and attempt.answered is None
    assert marked(tmp_path, lesson, Attempt(held, good, held, "100")) == "wrong: 100"


def test_an_error_is_right_as_the_screen_rounds_it():
    state, ask = State(typed("A*exp(-x/tau) + B")), Question("", "error.tau", within=1e-6)
    shown = plus_minus(BEST[1], COVARIANCE[1, 1] ** 0.5).split(" ± ")
    assert not objection(ask, shown[1], state) and objection(ask, f"{float(shown[1]) + 0.001:.3f}", state)
    assert not objection(replace(ask, number="parameter.tau"), shown[0], state)
    assert f"{shown[1].rstrip('0')} as it is shown" in accepted(ask, state)


def test_the_solutions_value_is_right_by_any_route_and_a_misused_name_is_not(tmp_path):
    ask, right = replace(ASK, of_solution=True), f"{BEST[1]:.3f}"
    rate, misnamed = typed("B + A*exp(-k*x)"), typed("B + A*exp(-tau*x)")
    assert mark(tmp_path, rate, right, ask) == f"done: {right}"
    assert mark(tmp_path, misnamed, f"{1 / BEST[1]:.4f}", ask).startswith("wrong")
    opened = opening(homework(ask), 0)
    attempt, objected = answered(opened, Attempt(rate, rate), rate, right)
    assert not objected and standing(opened, attempt, rate, rate).success == right
    assert not [*checking.faults(homework(ask))]


def test_an_answer_that_a_wrong_key_refused_took_one_try(tmp_path):
    end, right = typed("A*exp(-x/tau) + B"), f"{BEST[1]:.3f}"
    attempt, _ = answered(opening(homework(Question("", "7")), 0), Attempt(end, end), end, right)
    assert attempt.misses == 1 and marked(tmp_path, homework(), attempt) == f"done: {right}"


@pytest.mark.parametrize("inputs", [*permutations(["area (m2)", "age", "side"])])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_coefficient_is_found_in_whatever_order_inputs_are_ticked(inputs, intercept):
    random = np.random.default_rng(1)
    x, south = random.uniform(10, 90, (30, 2)), np.arange(30) % 2
    y = x @ [9, -3] + 50 * south + random.normal(0, 20, 30)
    rows = (f"{a},{b},{['north', 'south'][k]},{c}" for (a, b), k, c in zip(x, south, y, strict=True))
    data = select(read_text("\n".join(["area (m2),age,side,rent", *rows])), inputs, ["rent"], False).data
    document = with_data(first_document(), data).set("lab", "regression")
    state = State(document.set("regression.intercept", intercept))
    wanted = LinearRegression(fit_intercept=intercept).fit(np.c_[x, south], y).coef_
    offered = vocabulary.offered(state)["Coefficients"]
    assert offered["coefficient.area_m2"] == "Coefficient of area (m2)" and len(offered) == 3
    assert [measured(name, state) for name in sorted(offered)] == approx(wanted[[1, 0, 2]])


def test_a_recorded_answer_follows_a_revised_start(tmp_path):
    draft = Draft.new(start := typed("A*exp(-x/tau)"))
    key, end = draft.keys[0], start.set("regression.at", ((5.0,),)).set("view.tab", "ask")
    draft = draft.edited(key, ask=Question("At 5?", "predicted", of_solution=True))
    saving.save(
        draft.solved(key, start, end, review.fitting_route(start, end)).lesson(), path := tmp_path / "a.toml"
    )
    draft = Draft.of(read(path))
    revised = opening(draft.started(draft.keys[0], typed("A*exp(-x/tau) + B")).lesson(), 0)
    wanted = BEST[0] * np.exp(-5 / BEST[1]) + BEST[2]
    assert measured("predicted", State(solved(revised))) == approx(wanted, 1e-5)
    assert solved(revised).view.tab == "ask"


def test_a_solution_that_actions_cannot_say_is_kept_whole():
    start = typed("A*exp(-x/tau)")
    pinned = with_fit_pinned(start, State(start).fit)
    moved = start.set("data", start.data.moved(0, [0.1], 5))
    assert [review.fitting_route(start, end) for end in (pinned, moved)] == [None, None]
    assert review.fitting_route(pinned, with_fit_pinned(pinned, State(moved).fit)) is None


def test_a_value_may_be_given_with_its_error():
    state = State(typed("A*exp(-x/tau) + B"))
    assert not objection(ASK, plus_minus(BEST[1], COVARIANCE[1, 1] ** 0.5) + " s", state)
    assert objection(ASK, f"7 ± {BEST[1]}", state)


def test_an_input_with_a_gap_may_be_ticked_while_the_uncertainties_are_held():
    text = "x,z,y,err\n1,4,2,0.1\n2,,3,0.2\n3,1,5,0.1\n4,2,6,0.3\n5,7,8,0.2"
    start = with_sigma(with_data(first_document(), select(read_text(text), ["x"], ["y"], False).data), "err")
    end = perform(start, {"inputs": ["x", "z"]})
    assert len(end.data) == 4 and not broken(["table", "uncertainties"], start, end)
