"""The first course's measures against independent oracles, and the numbers that its texts spell out."""

import re

import numpy as np
import pytest
from scipy import optimize, stats

from playground.core.errors import InputError
from playground.lessons.actions import perform
from playground.lessons.conditions import gauge
from playground.lessons.library import shipped
from playground.lessons.measures import measured
from playground.lessons.measures.state import State
from playground.lessons.playing import opening, solved
from playground.lessons.questions import objection
from playground.session.edits import first_document

COURSE = [name for name, lesson in shipped().items() if lesson.course == "Regression and approximation"]
EIGHT = {"preset": "eight_points", "lab": "regression"}


def state(*tables):
    document = first_document()
    for table in tables:
        document = perform(document, table)
    return State(document)


def opened(name, title):
    lesson = shipped()[name]
    return opening(lesson, [step.title for step in lesson.step].index(title))


def test_the_normal_equations_hold_the_points_sums():
    assert r"8\,a + 36\,b = 27 \\ 36\,a + 204\,b = 146" in measured("normal_equations", state(EIGHT))
    points = {"points": [[-2, 1], [0, 1], [1, 3]], "lab": "regression"}
    assert r"3\,a − 1\,b = 5 \\ −1\,a + 5\,b = 1" in measured("normal_equations", state(points))
    parabola = state(points, {"regression": {"model": "polynomial", "degree": 2}})
    assert r"5\,a_0 − 7\,a_1 + 17\,a_2 = 7" in measured("normal_equations", parabola)
    direct = state(EIGHT, {"regression": {"model": "power", "direct": True}})
    assert measured("normal_equations", direct) is None


def test_validation_predicts_each_training_row_from_the_others():
    found = State(opened("real-table", "Test once").document)
    train = found.data.training
    x, y = np.c_[np.ones(len(train)), train.x], train.y[:, 0]
    misses = [y[i] - x[i] @ np.linalg.lstsq(np.delete(x, i, 0), np.delete(y, i))[0] for i in range(len(y))]
    assert measured("validation_rmse", found) == pytest.approx(np.sqrt(np.mean(np.square(misses))))
    # Without its lone point, this set has no slope.
    assert measured("validation_rmse", state({"dataset": "anscombe-4"})) is None


def test_the_inputs_are_chosen_without_the_rows_that_then_test_them():
    chosen = solved(opened("real-table", "Choose the inputs")).data
    tested = opened("real-table", "Test once").document.data
    assert not chosen.test_count and tested.test_count > 80
    np.testing.assert_array_equal(chosen.ids, tested.training.ids)


def test_a_typed_models_errors_are_those_of_scipy():
    def decay(x, a, tau, b):
        return a * np.exp(-x / tau) + b

    questions = {"regression": {"at": [[5], [20]], "derive": ["k = 1/tau", "T = tau*ln(2)"]}}
    found = state(shipped()["own-formula"].setup, questions)
    x, y = found.data.x[:, 0], found.data.y[:, 0]
    best, covariance = optimize.curve_fit(decay, x, y, (800, 12, 40), np.sqrt(y), absolute_sigma=True)
    (a, tau, _), at, k = best, decay(20, *best), stats.norm.ppf(0.975)
    slopes = np.array([np.exp(-20 / tau), a * 20 / tau**2 * np.exp(-20 / tau), 1])
    variance, error = slopes @ covariance @ slopes, np.sqrt(covariance[1, 1])
    wanted = {
        "b_error": error,
        "chi_ratio": np.sum((decay(x, *best) - y) ** 2 / y) / (len(y) - 3),
        "least_sigma": np.sqrt(y.min()),
        "largest_sigma": np.sqrt(y.max()),
        "predicted_at": 20,
        "predicted": at,
        "curve_high": at + k * np.sqrt(variance),
        "new_point_high": at + k * np.sqrt(variance + at),
        "derived": tau * np.log(2),
        "derived_error": error * np.log(2),
    }
    assert {name: measured(name, found) for name in wanted} == pytest.approx(wanted, rel=1e-4)
    assert {measured(name, state(EIGHT)) for name in wanted.keys() - {"b_error"}} == {None}


@pytest.mark.parametrize("centred", [False, True])
def test_f_at_the_start_of_a_descent_is_that_of_its_line(centred):
    found = state(EIGHT, {"explore": {"start": [4, -0.2], "centred": centred}})
    assert measured("start_F", found) == pytest.approx(np.sum((4 - 0.2 * found.data.x - found.data.y) ** 2))


def test_the_straight_r_squared_is_that_of_the_logarithms():
    found = State(solved(opened("power-laws", "Straighten it")))
    line = stats.linregress(np.log(found.data.x[:, 0]), np.log(found.data.y[:, 0]))
    assert measured("straight_r_squared", found) == pytest.approx(line.rvalue**2)


def test_a_goal_calls_a_typed_parameter_by_its_name():
    assert gauge("parameter.B ~ 40", state(shipped()["own-formula"].setup)).title == "Parameter B"
    assert gauge("b < 0", state(EIGHT)).title == "Slope b"


def test_the_last_points_can_be_held_out():
    data = state({"dataset": "mauna-loa", "test_last": 0.3}).data
    assert 1989 < data.training.x.max() < data.held_out.x.min() < 1990


@pytest.mark.parametrize(
    "table",
    [
        {"inputs": ["wings"]},
        {"inputs": []},
        {"inputs": ["sex", "sex"]},
        {"inputs": ["bill depth (mm)"]},
        {"target": "wings"},
        {"colour": "wings"},
        {"strike": [0]},
        {"strike": [343]},
        {"test_last": 1},
    ],
)
def test_an_action_refuses_what_the_table_lacks(table):
    with pytest.raises(InputError):
        state({"dataset": "penguin-bills"}, table)


@pytest.mark.parametrize(
    ("name", "title", "answer"),
    [
        ("power-laws", "Straighten it", lambda s: s.fit.predict([6])[0] / s.fit.predict([3])[0]),
        ("logit", "A curve with a ceiling", lambda s: np.log(s.fit.ceiling / s.data.y[1, 0] - 1)),
        (
            "neuron",
            "Net, threshold, factor",
            lambda s: optimize.brentq(lambda x: s.network.predict(np.array([[x]]))[0, 0] - 3, 1, 5),
        ),
        (
            "non-linearity",
            "Layers as matrices",
            lambda s: layers(s.network, 1.0, lambda u: u)[1][1],
        ),
        (
            "staircases",
            "One step at a time",
            lambda s: sum(map(np.sum, layers(s.built.network, 0.6, lambda u: 1.0 * (u >= 0))[:2])),
        ),
        ("staircases", "More pieces", lambda s: s.built.area_error * len(s.built.pieces) / 0.001),
    ],
)
def test_an_answer_that_is_given_as_a_number_is_true_of_the_screen(name, title, answer):
    step = opened(name, title)
    found = State(solved(step))
    assert float(step.step.ask.number) == pytest.approx(answer(found), rel=1e-3)
    assert not objection(step.step.ask, f"{answer(found):.3g}", found)


def layers(network, x, f):
    values = [np.array([x])]
    for weights, biases in zip(network.weights, network.biases, strict=True):
        values.append(f(weights @ values[-1] + biases))
    return values[1:]


def test_training_moves_the_ramps_bends_towards_the_steep_end():
    step = opened("area-and-maximum", "Built is not best")
    before, after = (
        np.sort(-each.biases[0] / each.weights[0][:, 0])[1:]
        for each in (State(step.document).network, State(solved(step)).network)
    )
    assert (after < before - 0.3).all()


@pytest.mark.parametrize("name", COURSE)
def test_every_step_has_its_help_and_a_way_to_go_wrong(name):
    lesson = shipped()[name]
    assert lesson.ending and any(step.ask for step in lesson.step)
    for step in lesson.step:
        assert step.hint and step.success and 1 <= len(step.panels) <= 2
        assert bool(step.goal) == bool(step.challenge) == bool(step.wrong)
        assert not step.ask or step.ask.wrong or all(each.right or each.reply for each in step.ask.choice)


@pytest.mark.parametrize(
    "term",
    [
        "residual",
        "R²",
        "RMSE",
        "gradient",
        "degree",
        "test",
        "validation",
        "standard error",
        "loss",
        "epoch",
        "layer",
        "activation",
        "weight",
        "bias",
        "threshold",
        "logit",
        "category",
        "outlier",
    ],
)
def test_a_term_is_explained_in_the_step_that_first_uses_it(term):
    texts = (
        " ".join([step.text, step.challenge, step.hint, step.success, step.ask.question if step.ask else ""])
        for name in COURSE
        for step in shipped()[name].step
    )
    first = next(text for text in texts if re.search(rf"\b{term}", text, re.IGNORECASE))
    assert f"**{term.lower()}**" in first.lower()
