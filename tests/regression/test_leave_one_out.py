import numpy as np
import pytest
from pytest import approx

from playground.regression.api import fit

RANDOM = np.random.default_rng(3)
X = RANDOM.normal(size=(25, 3))
Y, SIGMA = X @ [1, -2, 0.5] + RANDOM.normal(size=25), RANDOM.uniform(0.5, 2, 25)


@pytest.mark.parametrize(
    ("x", "options", "design"),
    [
        (X, {}, np.c_[np.ones(25), X]),
        (X, {"intercept": False}, X),
        (X, {"sigma": SIGMA}, np.c_[np.ones(25), X]),
        (X[:, 0], {"degree": 4}, np.vander(X[:, 0], 5)),
    ],
)
def test_it_equals_fitting_again_without_each_point(x, options, design):
    root, misses = 1 / options.get("sigma", np.ones(25)), []
    for k, others in enumerate(~np.eye(25, dtype=bool)):
        a = np.linalg.lstsq((design * root[:, None])[others], (Y * root)[others])[0]
        misses.append(Y[k] - design[k] @ a)
    sse = np.sum(np.square(misses))
    assert fit(x, Y, **options).leave_one_out == approx((sse, 1 - sse / (25 * Y.var()), np.sqrt(sse / 25)))


def test_there_is_none_where_the_short_cut_does_not_hold():
    assert fit(X, Y, ridge=1).leave_one_out is None
    assert fit([1, 1, 1, 2], [1, 2, 3, 5]).leave_one_out is None
