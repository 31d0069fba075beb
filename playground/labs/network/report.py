"""How the network does, ready to be drawn. No Qt here: the worker calls this."""

from functools import partial
from typing import NamedTuple

import numpy as np

from playground.core.numbers import counted, fixed, percent, short, subscript
from playground.data import metrics
from playground.data.dataset import Array, Dataset
from playground.data.frame import Frame, Span, span_of
from playground.network.training.history import Checkpoint
from playground.network.training.restraint import LEAST_ROWS, Baseline, Validation, verdict
from playground.network.training.scores import scores
from playground.scene.marks import Dots, Label, Line, Mark
from playground.scene.pictures import affordable, marker_size
from playground.scene.theme import Theme
from playground.session.document import Document

_MOST_DOTS, _MOST_RINGS = 1500, 600
_steady = partial(short, digits=3, steady=True)


class Report(NamedTuple):
    figures: list[tuple[str, ...]]
    # A sentence, if it overfits.
    verdict: str
    # For classes: confusion matrices by their titles, and rings for the canvas.
    tables: dict[str, list[list[int]]]
    mistakes: list[Mark]
    # Otherwise: predicted against observed.
    scatter: list[Mark]
    span: Span = (0.0, 1.0)
    target: str = ""
    classes: tuple[str, ...] = ()


def held_out_name(document: Document) -> str:
    """Points by which a setting is chosen are no longer a test, and a lesson can say so."""
    return "validation" if "validation" in document.view.overlays else "test"


def _share(r_squared: float | None) -> str:
    return _steady(r_squared) if r_squared is None or r_squared < -9 else fixed(r_squared, 3)


def report(
    now: Checkpoint,
    data: Dataset,
    axes: Frame,
    theme: Theme,
    fine: bool,
    validation: Validation | None,
    held: str = "test",
) -> Report:
    """Of `axes`, only the choice of columns matters."""
    result = scores(now.network, data, max(affordable(now.network, 1e8 if fine else 1e7), 400), axes.target)
    points, predicted, (train, test) = result.data, result.predicted, result.score
    several = len(data.y_names) > 1
    name, text = ("Accuracy", percent) if data.classes else ("Mean R²" if several else "R²", _share)
    loss = ("Loss", _steady(now.train_loss), _steady(now.test_loss))
    rmse = (
        []
        if data.classes
        else [(f"RMSE y{subscript(axes.target + 1)}" if several else "RMSE", *map(_steady, result.rmse))]
    )
    title = "Result ≈" if result.sampled else "Result"
    figures: list[tuple[str, ...]] = [(title, "train", held), loss, (name, text(train), text(test)), *rmse]
    if data.is_table and (data.test_count or data.training_count >= LEAST_ROWS):
        # On measurements, what counts is the score on new rows, and whether it beats a linear model.
        linear = validation.linear if validation else Baseline(None, None, None)
        if not data.test_count:
            test = validation.score if validation and validation.epochs == now.epoch else None
        figures = [
            (title, held if data.test_count else "validation", "train"),
            (name, text(test), text(train)),
            ("Linear", text(linear.test if data.test_count else linear.validation), text(linear.train)),
            *((row[0], row[2], row[1]) for row in (loss, *rmse)),
        ]
    words = verdict(train, test, data)
    if data.classes:
        tables = {
            title: metrics.confusion(points.labels[rows], predicted[rows], data.outputs).tolist()
            for title, rows in (
                ("Training points", ~points.test),
                (f"{held.capitalize()} points", points.test),
            )
            if rows.any()
        }
        wrong = np.flatnonzero(predicted.argmax(axis=1) != points.labels)
        # Before any training, or in a crowd, rings would only hide the points.
        wrong = wrong if now.epoch and len(wrong) <= _MOST_RINGS and not result.sampled else wrong[:0]
        x, y = axes.places(points)
        rings = Dots(x[wrong], y[wrong], theme.danger, marker_size(len(data)) + 8, look="ring")
        return Report(figures, words, tables, [rings], [], classes=data.classes)
    scatter, span = _scatter(points.y[:, axes.target], predicted[:, axes.target], points.test, theme)
    return Report(figures, words, {}, [], scatter, span, data.y_names[axes.target])


def _scatter(observed: Array, guessed: Array, test: Array, theme: Theme) -> tuple[list[Mark], Span]:
    """Predicted against observed. A prediction off the scale is marked at the edge that it passes."""
    low, high = span = span_of(observed, 0.1)
    size, edge = 7 if len(observed) < 300 else 4.5, 0.03 * (high - low)
    beyond = (guessed < low) | (guessed > high)
    # In a crowd only some are drawn, but always the worst.
    drawn = np.arange(len(observed)) % (len(observed) // _MOST_DOTS + 1) == 0
    with np.errstate(all="ignore"):
        drawn[np.argsort(-np.abs(guessed - observed))[: _MOST_DOTS // 10]] = True
    train, test, out = drawn & ~beyond & ~test, drawn & ~beyond & test, drawn & beyond
    marks: list[Mark] = [
        Line(np.array(span), np.array(span), theme.faint, 1),
        Dots(observed[train], guessed[train], theme.point, size),
        Dots(observed[test], guessed[test], theme.point, size, look="hollow"),
        Dots(observed[out], np.clip(guessed[out], low + edge, high - edge), theme.danger, 8, "diamond"),
    ]
    if beyond.any():
        text = f"◆ {counted(int(beyond.sum()), 'prediction')} off the scale"
        marks.append(Label(-np.inf, high - 2 * edge, text, theme.danger, (1, -1)))
    return marks, span
