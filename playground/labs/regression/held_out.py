"""A fit's scores on the test points, for Result and for lessons."""

from typing import NamedTuple

import numpy as np

from playground.data import metrics
from playground.data.dataset import Dataset
from playground.regression.fit import Fit
from playground.regression.points import used_rows


class HeldOutScores(NamedTuple):
    sse: float | None
    r_squared: float | None
    rmse: float | None


def on_test_points(fit: Fit, data: Dataset) -> HeldOutScores:
    """As in the fit, no point counts that is struck out or out of range, or where the curve is undefined."""
    test = data.held_out
    observed, predicted = test.y[:, fit.target], fit.predict(test.x)
    counts = used_rows(test, fit.settings) & ~np.isnan(predicted)
    observed, predicted = observed[counts], predicted[counts]
    rmse = metrics.rmse(observed, predicted)
    sse = None if rmse is None else rmse * rmse * len(observed)
    return HeldOutScores(sse, metrics.r_squared(observed, predicted), rmse)
