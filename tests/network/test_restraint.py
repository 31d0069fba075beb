import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, make_friedman1
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict, train_test_split

import playground
from playground.cli import main
from playground.data.arrays import from_arrays
from playground.files import project
from playground.network.training.restraint import verdict
from playground.regression.solve import solve
from playground.session import edits
from playground.session.session import Session
from playground.session.validator import fit_validation
from tests.session.waiting import rest

RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=(60, 6)), RNG.normal(size=60)


def test_diabetes_scores_as_a_linear_model_does_and_says_so():
    x, x_new, y, y_new = train_test_split(*load_diabetes(return_X_y=True), random_state=1)
    run = playground.train(x, y)
    assert r2_score(y_new, run.predict(x_new)) > LinearRegression().fit(x, y).score(x_new, y_new) - 0.03
    linear = r2_score(y, cross_val_predict(LinearRegression(), x, y, cv=KFold(5)))
    assert run.linear_score == pytest.approx(linear, abs=0.05)
    assert run.validation_score == pytest.approx(linear, abs=0.06)
    assert run.train_score < 0.65 and "Chosen on validation rows" in run.notes[0]


def test_a_curved_table_beats_the_linear_model():
    x, y = make_friedman1(1300, noise=1, random_state=3)
    run = playground.train(x[:300], y[:300])
    unseen = r2_score(y[300:], run.predict(x[300:]))
    assert unseen > 0.88 and run.validation_score == pytest.approx(unseen, abs=0.04)


def test_a_damped_sine_of_eight_periods_is_not_underfitted():
    x, dense = np.linspace(0, 8, 200), np.linspace(0, 8, 999)
    wave = lambda x: np.exp(-x / 4) * np.sin(2 * np.pi * x)  # noqa: E731
    assert r2_score(wave(dense), playground.train(x, wave(x)).predict(dense)) > 0.98


def test_noise_is_not_learnt_unless_that_is_asked_for():
    run = playground.train(*NOISE)
    assert run.validation_score < 0.1 and run.train_score < 0.3
    free = playground.train(*NOISE, l2=0, test_share=0.25)
    assert free.validation_score is None and free.train_score > 0.95 and "overfits" in free.notes[0]


@pytest.mark.parametrize("named", [{"epochs": 9}, {"l1": 0.1}, {"dropout": 0.1}, {"target_loss": 9}])
def test_a_named_stop_or_penalty_leaves_nothing_to_choose(named):
    run = playground.train(*NOISE, **named)
    assert run.validation_score is None and run.settings.l2 == 0


def test_test_rows_take_no_part_in_the_choice_and_a_named_shape_stays():
    x, y = NOISE
    first = playground.train(x, y, test_share=0.25, hidden=[3], activation="Sigmoid")
    second = playground.train(
        x, np.where(first.data.test, 1e3, y), test_share=0.25, hidden=[3], activation="logistic"
    )
    assert first.network.sizes == (6, 3, 1)
    assert (first.settings, first.validation_score) == (second.settings, second.validation_score)


def test_the_session_the_command_and_python_agree(tmp_path, capsys):
    x, y = NOISE[0], NOISE[0][:, 0] ** 2 + NOISE[1] / 4
    run = playground.train(x, y)
    np.savetxt(tmp_path / "t.csv", np.c_[x, y], "%.17g", ",", header="a,b,c,d,e,f,y", comments="")
    assert main(["train", str(tmp_path / "t.csv"), "--y", "y", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["validation_score"] == pytest.approx(run.validation_score)

    session = Session(edits.with_data(edits.first_document(), from_arrays(x, y)[0]).set("view.pace", 9))
    try:
        session.play()
        np.testing.assert_array_equal(rest(session).network.flat(), run.network.flat())
        assert session.validation.score == run.validation_score and not session.done
        session.open(project.decode(project.encode(session.recorded())))
        rest(session)
        assert session.validation.score == pytest.approx(run.validation_score)
    finally:
        session.close()


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--epochs", "0"], "not been trained"), (["--optimizer", "sgd", "--learning-rate", "1e4"], "diverged")],
)
def test_predict_refuses_a_network_that_has_learnt_nothing(tmp_path, capsys, options, cause):
    table, saved = str(tmp_path / "t.csv"), str(tmp_path / "t.playground")
    np.savetxt(table, np.c_[NOISE[0][:, 0], NOISE[1]], "%g", ",", header="x,y", comments="")
    main(["train", table, "--save", saved, *options])
    capsys.readouterr()
    assert main(["predict", saved, table]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err and not printed.out


def test_copies_of_a_row_do_not_flatter_the_validation():
    assert playground.train(*(np.repeat(each, 3, axis=0) for each in NOISE)).validation_score < 0.15


def test_no_verdict_rests_on_a_few_test_rows_and_a_score_on_fitted_rows_says_so():
    assert not playground.train(*NOISE, epochs=300, test_share=0.05).notes
    assert "rows that were fitted" in playground.train(*NOISE, epochs=1).notes[0]


def test_a_pinned_regression_is_validated_on_the_networks_splits():
    x, y = NOISE[0], NOISE[0][:, 0] + NOISE[1]
    document = edits.with_data(edits.first_document(), from_arrays(x, y)[0])
    (pin,) = edits.fit_pinned(document, solve(document.data, document.sheet.regression)).sheet.pins
    assert fit_validation(pin.settings, document.data, 0, splits=True) == pytest.approx(
        playground.train(x, y, hidden=[2]).linear_score
    )


@pytest.mark.parametrize(("miss", "overfits"), [(10, False), (200, True)])
def test_a_flat_tail_with_small_errors_is_not_called_overfitting(miss, overfits):
    t = np.arange(80.0)
    data = from_arrays(t, y := 1000 * np.exp(-t / 15))[0]
    data = replace(data, test=t >= 60)
    predicted = y + np.where(data.test, miss, 15) * (-1) ** t
    train, test = (r2_score(y[rows], predicted[rows]) for rows in (~data.test, data.test))
    assert train - test > 0.5 and bool(verdict(train, test, data, 100)) == overfits
