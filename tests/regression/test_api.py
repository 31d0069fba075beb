import numpy as np
import pytest
from pytest import approx

import playground


def test_missing_rows_are_counted():
    fit = playground.fit([0, 1, 2, np.nan, 4], [0, 3, 12, 5, 48], model="power")
    assert (fit.rows_used, fit.rows_skipped) == (3, 2) and "missing value" in fit.notes[-1]


def test_options_imply_the_model():
    assert playground.fit([0, 1, 2], [0, 1, 4], degree=np.int64(2)).equation == "y = x²"
    assert playground.fit([1, 2], [1, 2], ceiling=3).settings.model == "logistic"
    assert playground.fit([[0, 0], [1, 0], [0, 1]], [1, 3, 4]).predict([1, 1]) == approx([6])


def test_a_fit_does_not_change_with_the_callers_arrays():
    x, y = np.arange(5.0), np.arange(5.0) * 2
    fit = playground.fit(x, y)
    x[:], y[:] = 7, 1
    assert fit.equation == "y = 2·x" and fit.predict([3]) == approx([6])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "linear", "degree": 3}, "only to polynomial"),
        ({"model": "power", "intercept": False}, "'intercept' does not apply"),
        ({"model": "exponential", "ceiling": 5}, "only to logistic"),
        ({"model": "logistic", "ridge": 1}, "'ridge' does not apply"),
        ({"direct": True}, "'direct' does not apply"),
        ({"model": "cubic"}, "The models are"),
        ({"degree": 21}, "20"),
        ({"ridge": float("nan")}, "ridge"),
        ({"ceiling": float("inf")}, "ceiling"),
        ({"order": 2}, "order"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(playground.InputError, match=cause):
        playground.fit([1, 2, 3], [1, 2, 4], **options)
