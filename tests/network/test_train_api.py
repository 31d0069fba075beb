import numpy as np
import pytest

import playground
from playground.data.arrays import from_arrays
from playground.network.training.api import train_on

X = np.linspace(-3, 3, 40)


def test_lm_fits_a_curve():
    run = playground.train([*X, np.nan], [*np.sin(X), 0], hidden=[16], optimizer="lm", target_loss=1e-6)
    assert (run.status, run.rows_used, run.rows_skipped, run.test_loss) == ("reached_target", 40, 1, None)
    assert run.train_loss == pytest.approx(np.mean((run.predict(X) - np.sin(X)) ** 2) / 2)
    assert run.train_loss <= 1e-6


def test_text_labels_are_classified():
    run = playground.train(
        X + np.sign(X), np.where(X > 0, "up", "down"), classify=True, hidden=0, test_share=0.25
    )
    assert (run.classes, run.network.sizes, run.train_score) == (("down", "up"), (1, 2), 1)
    assert run.predict([3]).argmax() == 1
    assert run.test_score >= 0.9


def test_a_deep_linear_network_ends_on_the_regression_line():
    run = playground.train(
        range(1, 9), [1, 3, 2, 3, 4, 3, 5, 6], hidden=(3, 3), activation="identity", optimizer="lm"
    )
    assert run.network.collapse().predict([0, 12]).ravel() == pytest.approx([0.75, 7.75], abs=1e-6)


def test_an_interrupt_gives_the_result_so_far():
    def interrupt(settings, progress):
        raise KeyboardInterrupt

    run = train_on(from_arrays(X, X)[0], {"epochs": 10**9}, watch=interrupt)
    assert run.status == "interrupted"
    assert run.train_loss == pytest.approx(np.mean((run.predict(X) - X) ** 2) / 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hiden": [3]}, "no option 'hiden'"),
        ({"hidden": [300]}, "limit is 256"),
        ({"hidden": [2] * 13}, "limit is 12"),
        ({"hidden": [4, 0]}, "at least 1"),
        ({"hidden": "8,8"}, "whole number"),
        ({"activation": ["tanh"] * 3}, "one for each"),
        ({"activation": "step"}, "activation must be one of"),
        ({"optimizer": "newton"}, "optimizer must be one of"),
        ({"learning_rate": np.nan}, "learning rate"),
        ({"batch_size": 0}, "batch size"),
        ({"epochs": -1}, "epochs"),
        ({"test_share": 1}, "test share"),
        ({"hidden": [64, 64], "optimizer": "lm"}, "Levenberg"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(playground.InputError, match=cause):
        playground.train(X, X, **options)


def test_the_test_rows_can_be_the_last():
    run = playground.train(range(20), range(20), test_share=0.25, test_last=True, epochs=1)
    assert run.data.held_out.x.ravel().tolist() == [15, 16, 17, 18, 19]
