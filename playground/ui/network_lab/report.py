"""How the network does, ready to be drawn. No Qt here: the worker calls this."""

from functools import partial
from typing import NamedTuple

import numpy as np

from playground.data import metrics
from playground.data.dataset import Dataset
from playground.data.numbers import percent, short
from playground.experiment.frame import Frame, Span, span_of
from playground.experiment.history import Checkpoint
from playground.experiment.scores import scores
from playground.ui.canvas.pictures import affordable, marker_size
from playground.ui.plot.marks import Dots, Line, Mark
from playground.ui.theme import Theme

_MOST_DOTS, _MOST_RINGS = 1500, 600
_steady = partial(short, digits=3, steady=True)


class Report(NamedTuple):
    figures: list[tuple[str, ...]]
    # For classes: confusion matrices by their titles, and rings for the canvas.
    tables: dict[str, list[list[int]]]
    mistakes: list[Mark]
    # Otherwise: predicted against observed.
    scatter: list[Mark]
    span: Span = (0.0, 1.0)
    target: str = ""
    classes: tuple[str, ...] = ()


def _share(r_squared: float | None) -> str:
    return (
        _steady(r_squared) if r_squared is None or r_squared < -9 else f"{r_squared:z.3f}".replace("-", "−")
    )


def report(now: Checkpoint, data: Dataset, axes: Frame, theme: Theme, fine: bool) -> Report:
    """Of `axes`, only the choice of columns matters."""
    result = scores(now.network, data, max(affordable(now.network, 1e8 if fine else 1e7), 400))
    points, predicted = result.data, result.predicted
    figures: list[tuple[str, ...]] = [
        ("Result ≈" if result.sampled else "Result", "train", "test"),
        ("Loss", _steady(now.train_loss), _steady(now.test_loss)),
    ]
    if data.classes:
        tables = {
            title: metrics.confusion(points.labels[rows], predicted[rows], data.outputs).tolist()
            for title, rows in (("Training points", ~points.test), ("Test points", points.test))
            if rows.any()
        }
        wrong = np.flatnonzero(predicted.argmax(axis=1) != points.labels)
        # Before any training, or in a crowd, rings would only hide the points.
        wrong = wrong if now.epoch and len(wrong) <= _MOST_RINGS and not result.sampled else wrong[:0]
        x, y = axes.places(points)
        rings = Dots(x[wrong], y[wrong], theme.danger, marker_size(len(data)) + 8, look="ring")
        return Report(
            [*figures, ("Accuracy", *map(percent, result.score))], tables, [rings], [], classes=data.classes
        )
    figures.append(("R²", *map(_share, result.score)))
    figures.append(("RMSE", *map(_steady, result.rmse)))
    some = slice(None, None, len(points) // _MOST_DOTS + 1)
    observed, guessed, test = points.y[some, axes.target], predicted[some, axes.target], points.test[some]
    span, size = span_of(observed, 0.1), 7 if len(observed) < 300 else 4.5
    scatter: list[Mark] = [
        Line(np.array(span), np.array(span), theme.faint, 1),
        Dots(observed[~test], guessed[~test], theme.point, size),
        Dots(observed[test], guessed[test], theme.point, size, look="hollow"),
    ]
    return Report(figures, {}, [], scatter, span, data.y_names[axes.target])
