"""The scores of pinned results, of a sweep's runs and of the present fit, all on the same points."""

import numpy as np

from playground.core.notation import isolated
from playground.core.numbers import counted, fixed, listed, percent, short
from playground.data.dataset import Array, Dataset
from playground.network.training.run import Progress
from playground.network.training.scores import scores
from playground.regression.fit import Fit
from playground.regression.points import used_rows
from playground.regression.settings import RegressionSettings, model_of
from playground.scene.pictures import Model, affordable
from playground.session.document import Pin
from playground.session.sweeps import COUNT, Runs
from playground.session.validator import Ranking, fit_validation, pin_validation, why_unranked

# A pin's row goes by its number, run k's by −k, and the present fit's by None.
Figures = dict[int | None, list[str]]


def score_names(data: Dataset, runs: Runs | None) -> list[str]:
    validated = (runs and not why_unranked(runs)) or (data.is_table and not data.test_count)
    return ["train"] + ["validation"] * bool(validated) + ["test"] * bool(data.test_count)


def inputs_apart(pin: Pin, data: Dataset) -> str:
    """How its inputs differ from the present ones, to follow its name."""
    if not pin.inputs:
        return ""
    own, now = pin.inputs.columns, data.input_columns
    more, fewer = [n for n in own if n not in now], [n for n in now if n not in own]
    ways = [("with", more), ("without", fewer)] if 0 < len(more + fewer) <= len(own) else [("on", [*own])]
    return "".join(
        f", {word} {listed([*map(isolated, names)]) if len(names) < 5 else counted(len(names), 'column')}"
        for word, names in ways
        if names
    )


def _figure(score: float | None, classes: bool) -> str:
    if classes:
        return percent(score)
    return fixed(score, 3) if score is not None and abs(score) < 0.1 else short(score, 3, steady=True)


def _texts(
    model: Model, progress: Progress | None, points: Dataset, target: int, validation: float | None
) -> dict[str, str]:
    train, test = scores(model, points, len(points), target).score
    values = {"train": train, "test": test, "validation": validation}
    texts = {name: _figure(v, bool(points.classes)) for name, v in values.items()}
    return texts | {"test": "seen"} if progress and progress.has_seen(points.held_out) else texts


def _shared(pins: tuple[Pin, ...], data: Dataset, fit: Fit | None, most: int) -> tuple[Array, Dataset, str]:
    """The rows that the present result takes, the points on which all are scored, and those in words."""
    rows = used_rows(data, fit.settings) if fit else np.ones(len(data), bool)
    if fit:
        rows[~data.test] &= ~fit.left_out
    aside = len(data) - int(rows.sum())
    for pin in pins:
        rows &= ~np.isnan(pin.points(data).x).any(axis=1) if pin.inputs else True
    sample = points = data.rows(rows).thinned(most)
    for pin in () if data.classes else pins:
        points = points.rows(~np.isnan(np.c_[pin.model.predict(pin.points(points).x)]).any(axis=1))
    gaps, undefined = len(data) - aside - int(rows.sum()), len(sample) - len(points)
    without = [f"the {aside:,} that the present fit leaves out"] * bool(aside)
    without += [f"{gaps:,} with a gap in a pin's inputs"] * bool(gaps)
    without += [f"{undefined:,} where a pin is undefined"] * bool(undefined)
    words = "a sample of " * (len(sample) < int(rows.sum())) or "the same "
    words += counted(len(points), "point") + (f", without {listed(without)}" if without else "")
    return rows, points, words


def scored(
    pins: tuple[Pin, ...],
    runs: Runs | None,
    ranking: Ranking | None,
    data: Dataset,
    shown: int,
    trains: bool,
    fit: Fit | None,
) -> tuple[Figures, str]:
    """Every row on the same points, and a sentence that says which."""
    if not (pins or runs):
        return {}, ""
    most = [affordable(pin.model, 2e8) for pin in pins]
    most += [affordable(each.checkpoint.network, 2e8 / len(runs.each)) for each in runs.each] if runs else []
    sample = max(min(most, default=0), 500)
    rows, points, words = _shared(pins, data, fit, sample)
    compared = [pin.settings for pin in pins] + ([fit.settings] if fit else [])
    found: dict[int | None, dict[str, str]] = {}
    quick = all(isinstance(each, RegressionSettings) and model_of(each).leaves_one_out for each in compared)
    headings, splits = score_names(data, runs), trains or not quick
    validations = [pin_validation(pin, data, splits, rows) for pin in pins]
    for pin, validation in zip(pins, validations, strict=True):
        target = shown if pin.target is None else pin.target
        found[pin.number] = _texts(pin.model, pin.progress, pin.points(points), target, validation)
    if fit:
        beside = not splits or any(each is not None for each in validations)
        validation = fit_validation(fit.settings, data.rows(rows), fit.target, splits) if beside else None
        found[None] = _texts(fit, None, points, fit.target, validation)
    counts = bool(runs and COUNT in runs.plan.settings)
    for k, each in enumerate(runs.each if runs else ()):
        if runs and not runs.failed(k):
            own = runs.members[k][0].thinned(sample) if counts else points
            validation = ranking.each[k].score if ranking else None
            found[-k] = _texts(each.checkpoint.network, each, own, shown, validation)
        else:
            found[-k] = {"train": "diverged" * (each.status == "diverged")}
    score = "accuracy" if data.classes else "R²"
    note = f"Scores are {score} on {words}."
    if "validation" in headings and not trains:
        note += (
            " Validation is on the splits that networks use, not by leaving one out as under Result." * splits
        )
    if counts:
        note = (
            f"Scores are {score}: a run's training score is on its own points"
            + f", and a pin's scores are on {words}" * bool(pins)
            + "."
        )
    return {key: [texts.get(name, "") for name in headings] for key, texts in found.items()}, note
