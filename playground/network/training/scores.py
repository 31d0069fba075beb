"""How well a network does on the points."""

from typing import NamedTuple, Protocol

import numpy as np

from playground.data import metrics
from playground.data.dataset import Array, Dataset


class Scores(NamedTuple):
    """Pairs are (training points, test points). `score` is accuracy for classes and R² otherwise."""

    data: Dataset
    predicted: Array
    score: tuple[float | None, float | None]
    rmse: tuple[float | None, float | None]
    sampled: bool

    @property
    def losses(self) -> list[float | None]:
        """A network's E/N. On many points, a run measures its own on a smaller sample."""
        data, known = self.data, ~np.isnan(self.predicted).any(axis=1)
        parts = known & ~data.test, known & data.test
        return [metrics.loss(data.d[rows], self.predicted[rows], bool(data.classes)) for rows in parts]


class Predictor(Protocol):
    def predict(self, x: Array) -> Array: ...


def scores(model: Predictor, data: Dataset, most: int, target: int = 0) -> Scores:
    """Judged on at most `most` points. A model with one output is taken to predict `target`."""
    points = data.thinned(most)
    predicted = model.predict(points.x)
    predicted = predicted if predicted.ndim == 2 else predicted[:, None]
    observed = points.y if predicted.shape[1] == points.y.shape[1] else points.y[:, target : target + 1]
    # A feature such as ln x leaves some points without a prediction.
    known = ~np.isnan(predicted).any(axis=1)
    train, test = known & ~points.test, known & points.test

    def score(rows: Array) -> float | None:
        if data.classes:
            return metrics.accuracy(points.labels[rows], predicted[rows])
        return metrics.r_squared(observed[rows], predicted[rows])

    def rmse(rows: Array) -> float | None:
        # Of the one target, since others may have other units.
        column = min(target, predicted.shape[1] - 1)
        return None if data.classes else metrics.rmse(observed[rows, column], predicted[rows, column])

    return Scores(
        points, predicted, (score(train), score(test)), (rmse(train), rmse(test)), len(points) < len(data)
    )
