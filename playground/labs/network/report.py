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
from playground.scene.mapping import round_up
from playground.scene.marks import Dots, Label, Line, Mark, horizontal
from playground.scene.pictures import affordable, marker_size
from playground.scene.shading import paled
from playground.scene.theme import Theme
from playground.session.document import Document

_MOST_DOTS, _FEW_RINGS, _MOST_RINGS = 1500, 15, 600
_steady = partial(short, digits=3, steady=True)


class Report(NamedTuple):
    figures: list[tuple[str, ...]]
    # A sentence, if it overfits.
    verdict: str
    # For classes: confusion matrices by their titles, and rings for the canvas.
    tables: dict[str, list[list[int]]]
    mistakes: list[Mark]
    # Otherwise: a curve's residuals, or predicted against observed, with its axes.
    scatter: list[Mark]
    spans: tuple[Span, Span] = (0.0, 1.0), (0.0, 1.0)
    names: tuple[str, str] = "", ""
    classes: tuple[str, ...] = ()


def held_out_name(document: Document) -> str:
    """Points by which a setting is chosen are no longer a test, and a lesson can say so."""
    return "validation" if "validation" in document.view.overlays else "test"


def _share(r_squared: float | None) -> str:
    return _steady(r_squared) if r_squared is None or r_squared < -9 else fixed(r_squared, 3)


@np.errstate(all="ignore")
def report(
    now: Checkpoint,
    data: Dataset,
    axes: Frame,
    theme: Theme,
    fine: bool,
    validation: Validation | None,
    held: str = "test",
    sampled: bool = False,
) -> Report:
    """Of `axes`, only the choice of columns matters. `sampled` tells that the run's own losses are rough."""
    result = scores(now.network, data, max(affordable(now.network, 1e8 if fine else 1e7), 400), axes.target)
    points, predicted, (train, test) = result.data, result.predicted, result.score
    several = len(data.y_names) > 1
    name, text = ("Accuracy", percent) if data.classes else ("Mean R²" if several else "R²", _share)
    losses = result.losses if sampled and not result.sampled else (now.train_loss, now.test_loss)
    loss = ("Loss", *map(_steady, losses))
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
            # Validation estimates the score alone.
            figures = [(*row[:2], "") for row in figures]
            figures[0], figures[2] = (title, "train", "validation"), (name, text(train), text(test))
        new = linear.test if data.test_count else linear.validation
        figures.insert(3, ("Linear", text(linear.train), text(new)))
    elif not data.test_count:
        figures = [row[:2] for row in figures]
    words = verdict(train, test, data, now.epoch)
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
        # A few mistakes should catch the eye, and many should not be all that it sees.
        ink = paled(theme.danger, max(min(1, (_FEW_RINGS / max(len(wrong), 1)) ** 0.6), 0.35), theme)
        rings = Dots(x[wrong], y[wrong], ink, marker_size(len(data)) + 8, look="ring")
        return Report(figures, words, tables, [rings], [], classes=data.classes)
    observed, guessed, target = points.y[:, axes.target], predicted[:, axes.target], data.y_names[axes.target]
    if data.inputs == 1:
        # The canvas already sets the prediction against the points. What is left over is too small to see.
        x, y = points.x[:, 0], observed - guessed
        reach = 1.1 * round_up(float(abs(y[np.isfinite(y)]).max(initial=0)) or 1.0)
        spans, names = (span_of(x, 0.05), (-reach, reach)), (data.x_names[0], f"residual in {target}")
        guide: Mark = horizontal(0, theme.accent, 1.5)
        misses = abs(y)
    else:
        x, y, span = observed, guessed, span_of(observed, 0.1)
        spans, names = (span, span), (f"observed {target}", "predicted")
        guide = Line(np.array(span), np.array(span), theme.faint, 1)
        misses = abs(guessed - observed)
    marks = [guide, *_scatter(x, y, misses, points.test, spans[1], theme)]
    return Report(figures, words, {}, [], marks, spans, names)


def _scatter(x: Array, y: Array, misses: Array, test: Array, span: Span, theme: Theme) -> list[Mark]:
    """A prediction off the scale is marked at the edge that it passes."""
    low, high = span
    size, edge = 7 if len(x) < 300 else 4.5, 0.03 * (high - low)
    beyond = (y < low) | (y > high)
    # In a crowd only some are drawn, but always the worst.
    drawn = np.arange(len(x)) % (len(x) // _MOST_DOTS + 1) == 0
    drawn[np.argsort(-misses)[: _MOST_DOTS // 10]] = True
    train, test, out = drawn & ~beyond & ~test, drawn & ~beyond & test, drawn & beyond
    marks: list[Mark] = [
        Dots(x[train], y[train], theme.point, size),
        Dots(x[test], y[test], theme.point, size, look="hollow"),
        Dots(x[out], np.clip(y[out], low + edge, high - edge), theme.danger, 8, "diamond"),
    ]
    if beyond.any():
        text = f"◆ {counted(int(beyond.sum()), 'prediction')} off the scale"
        marks.append(Label(-np.inf, high - 2 * edge, text, theme.danger, (1, -1)))
    return marks
