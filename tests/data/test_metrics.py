import numpy as np
import pytest
from sklearn import metrics as oracle

from playground.data.metrics import accuracy, confusion, r_squared, rmse


@pytest.mark.parametrize("unit", [1, 1e300, 1e-300])
def test_regression_scores_at_any_size(unit):
    y, g = np.random.default_rng(0).normal(size=(2, 30, 2))
    assert r_squared(y * unit, g * unit) == pytest.approx(oracle.r2_score(y, g))
    assert rmse(y * unit, g * unit) / unit == pytest.approx(np.sqrt(oracle.mean_squared_error(y, g)))


def test_class_scores():
    rng = np.random.default_rng(0)
    labels, probabilities = rng.integers(0, 3, 40), rng.random((40, 3))
    chosen = probabilities.argmax(axis=1)
    assert (
        accuracy(labels, probabilities) == accuracy(labels, chosen) == oracle.accuracy_score(labels, chosen)
    )
    assert (confusion(labels, probabilities, 3) == oracle.confusion_matrix(labels, chosen)).all()


def test_undefined_scores():
    nothing = np.zeros(0)
    assert r_squared(np.full(3, 0.1), np.zeros(3)) is None
    assert r_squared(nothing, nothing) is rmse(nothing, nothing) is accuracy(nothing, nothing) is None
