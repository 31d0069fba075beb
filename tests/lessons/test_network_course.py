"""The network course: its measures against independent oracles, and claims that no condition can state."""

import numpy as np
import pytest

from playground.core.errors import InputError
from playground.labs.network.landscape import plane_race
from playground.lessons.actions import perform
from playground.lessons.covers import cover
from playground.lessons.library import shipped
from playground.lessons.measures import measured
from playground.lessons.measures.network import fresh_points
from playground.lessons.measures.state import State
from playground.lessons.playing import opening, solved
from playground.network.explain.landscape import Slice
from playground.network.training import restraint
from playground.scene.marks import Picture
from playground.scene.theme import LIGHT
from playground.session.edits import first_document

COURSE = [name for name, lesson in shipped().items() if lesson.course == "Feedforward networks"]


def made(**actions):
    return perform(first_document(), actions)


def value(name, document):
    return measured(name, State(document))


def step(name, title):
    lesson = shipped()[name]
    return opening(lesson, [each.title for each in lesson.step].index(title))


def validated(document):
    return restraint.finished(
        restraint.estimated(document.data, document.sheet.network, value("epoch", document))
    )


@pytest.mark.parametrize("name", COURSE)
def test_every_step_is_complete_and_none_chooses_by_test_points(name):
    lesson = shipped()[name]
    assert lesson.ending
    assert any(each.ask for each in lesson.step)
    for index, each in enumerate(lesson.step):
        assert each.hint
        assert each.success
        assert len(each.panels) in (1, 2)
        assert each.wrong if each.goal else each.ask.wrong or each.ask.choice
        assert not any(word in condition for condition in each.goal for word in ("test_", "fresh_"))
        if any("validation_" in condition for condition in each.goal):
            assert "validation" in opening(lesson, index).document.view.overlays


@pytest.mark.parametrize("name", ["digits", "landscape"])
def test_a_lesson_with_no_canvas_has_a_picture(name):
    picture = cover(name, LIGHT)[2][0]
    assert isinstance(picture, Picture)
    assert len(np.unique(picture.pixels)) > 20


def test_the_worked_pass_is_quoted_as_on_paper():
    document = made(worked_example=True)
    assert [value(name, document) for name in ("point_sum", "point_second_sum", "point_slope")] == [0, 1, 1]
    assert value("point_hidden_delta", document) == pytest.approx(-1.1191444580)
    assert value("leaving_weights", document) == r"(1,\, {-}0.5,\, 0.25)"
    assert value("first_biases", document) == r"\begin{bmatrix} 0 \\ -1 \end{bmatrix}"
    matrix = value("first_weights", document).replace(r"\;\; ", "")
    assert matrix == r"\begin{bmatrix} 0.5 & -0.25 \\ 1 & 0.5 \end{bmatrix}"


def test_a_measure_that_does_not_apply_has_no_value():
    document = made(preset="eight_points", layers=[])
    for name in ("leaving_weights", "point_second_sum", "fresh_loss", "moved_score", "lowest_loss_at"):
        assert value(name, document) is None
    assert value("first_weights", made(layers=[32])) is None


def test_the_gradient_is_that_of_the_mean_loss():
    # Σxd = 146 over eight points.
    assert value("gradient_size", step("learning-rates", "One step downhill").document) == 146 / 8


def test_fresh_points_are_new_and_are_scored_as_by_hand():
    document = made(
        preset="line", recipe={"noise": 0.5}, layers=[], network={"scaling": False}, weights=[[[1, 2]]]
    )
    points = fresh_points(State(document))
    x, d = points.x[:, 0], points.y[:, 0]
    assert len(x) == 2000
    assert not np.isin(x, document.data.x).any()
    assert value("fresh_loss", document) == pytest.approx(np.mean((x + 2 - d) ** 2) / 2)
    assert value("fresh_score", document) == pytest.approx(1 - np.mean((x + 2 - d) ** 2) / d.var())
    # The noise is half the spread of 0.7x over a range of 10.
    assert value("noise_loss", document) == pytest.approx((0.5 * 7) ** 2 / 12 / 2, rel=0.1)


def test_fresh_classes_are_scored_by_cross_entropy():
    document = made(preset="blobs", layers=[], network={"init": "zeros"})
    assert value("fresh_loss", document) == pytest.approx(np.log(3))
    assert value("noise_loss", document) is None


@pytest.mark.parametrize(("activation", "dead", "saturated"), [("relu", 1, 0), ("tanh", 0, 2)])
def test_ailing_units_are_counted(activation, dead, saturated):
    # On x = 1…8, u is always below −10, changes sign, and is always above 10.
    weights = [[[-1, -10], [1, -4], [1, 10]], [[1, 1, 1, 0]]]
    document = made(
        preset="eight_points", layers=[3], activation=activation, network={"scaling": False}, weights=weights
    )
    assert (value("dead_units", document), value("saturated_units", document)) == (dead, saturated)


@pytest.mark.parametrize(("batch", "updates"), [(1, 8), (3, 3), (100, 1)])
def test_a_last_short_batch_is_an_update(batch, updates):
    assert value("updates", made(preset="eight_points", network={"batch_size": batch})) == updates


def test_moved_pictures_are_scored_as_by_scipy():
    from scipy.ndimage import shift

    state = State(made(dataset="digits-few", layers=[], train=2))
    pictures = state.data.training.x.reshape(-1, 28, 28)
    right = [
        state.network.predict(shift(pictures, (0, *way), order=0).reshape(-1, 784)).argmax(axis=1)
        == state.data.training.labels
        for way in ((2, 0), (-2, 0), (0, 2), (0, -2))
    ]
    assert measured("moved_score", state) == pytest.approx(np.mean(right))


def test_a_sweep_measures_what_its_runs_give_alone():
    start, rates = made(preset="wave", optimizer="sgd"), [0.001, 0.1, 0.01]
    swept = perform(start, {"vary": [["network.learning_rate", rates]], "seeds": 3, "train": 4})
    swept = perform(swept, {"train": 6})
    alone = [
        [
            value("train_loss", perform(start, {"network": {"learning_rate": r, "seed": s}, "train": 10}))
            for s in range(3)
        ]
        for r in rates
    ]
    assert [value(name, swept) for name in ("varied", "seeds", "runs", "epoch")] == ["Rate", 3, 9, 10]
    assert value("lowest_run_loss", swept) == pytest.approx(np.min(alone))
    assert value("highest_run_loss", swept) == pytest.approx(np.max(alone))
    assert value("lowest_loss_at", swept) == rates[np.median(alone, axis=1).argmin()]
    assert value("epoch", perform(swept, {"network": {"l2": 0.1}})) == 0


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ({"vary": [["colour", []]]}, "can be varied"),
        ({"vary": [["units", [1.5]]]}, "whole numbers"),
        ({"restraint": True}, "needs a table"),
        ({"dataset": "iris", "targets": ["weight"]}, "columns of the open table"),
        ({"units": 0}, "units"),
    ],
)
def test_a_mistaken_action_is_explained(actions, words):
    with pytest.raises(InputError, match=words):
        made(**actions)


def test_the_unrestrained_network_loses_to_the_linear_model_only_on_new_rows():
    document = solved(step("weighing-penguins", "Too good to be true"))
    found = validated(document)
    assert value("train_score", document) > found.linear.train + 0.1
    assert found.score < found.linear.validation - 0.05


def test_restraint_brings_validation_close_to_training():
    document = solved(step("weighing-penguins", "Restrain it"))
    assert validated(document).score > value("train_score", document) - 0.06


def test_better_columns_raise_validation_for_both_models():
    opened = step("weighing-penguins", "A better column")
    before, after = validated(opened.document), validated(solved(opened))
    assert after.score > before.score + 0.03
    assert after.linear.validation > before.linear.validation + 0.03


def test_validation_flags_neither_the_wildest_run_nor_the_smoothest():
    runs = solved(step("sweeps", "Let validation choose")).sheet.runs
    members = [settings for _, settings in runs.members]
    found = restraint.finished(restraint.compared(runs.data, members, [runs.epoch] * len(members)))
    scores = [each.score for each in found]
    assert max(scores) > max(scores[0], scores[-1]) + 0.05


def test_only_the_widest_layer_does_well_from_every_seed():
    runs = solved(step("sweeps", "Repeat before you judge")).sheet.runs
    two, three, eight = np.reshape([each.checkpoint.train_loss for each in runs.each], (3, 10))
    assert two.min() > 0.15
    assert np.median(three) < 0.1 < 0.15 < three.max()
    assert eight.max() < 0.03


def test_a_lower_rate_revives_no_dead_unit():
    start = step("vanishing-gradients", "Dead units").document
    later = perform(start, {"network": {"learning_rate": 0.01}, "train": 200})
    assert value("dead_units", later) >= value("dead_units", start)


def test_tuned_sgd_keeps_up_with_adam():
    opened = step("landscape", "Better steps")
    tuned = perform(opened.document, {"network": {"learning_rate": 0.2}, "train": 200})
    assert value("train_loss", tuned) < 0.5 * value("best_pin_loss", tuned)


def test_momentum_wins_the_race_along_the_valley():
    state = State(step("landscape", "A race").document)
    *_, trails = plane_race(Slice(state.progress, state.data, ()), (0, 0), state.document.walk.race_rate)
    bottom = np.polyfit(state.data.x[:, 0], state.data.y[:, 0], 1)
    assert trails["momentum"][-1, :2] == pytest.approx(bottom, abs=0.01)
    assert bottom[1] - trails["sgd"][-1, 1] > 0.5
