"""The scores of pinned results, of a sweep's runs and of the present fit, all on the same points."""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil, log10

import numpy as np

from playground.core.errors import InputError
from playground.core.notation import isolated
from playground.core.numbers import counted, fixed, listed, percent, short
from playground.data.choosing import Inputs
from playground.data.dataset import Array, Dataset
from playground.network.settings import NetworkSettings
from playground.network.training.restraint import LEAST_ROWS, Job, estimated
from playground.network.training.run import Progress
from playground.network.training.scores import scores
from playground.regression.fit import Fit
from playground.regression.points import used_rows
from playground.regression.settings import RegressionSettings, model_of
from playground.regression.solve import solve
from playground.scene.pictures import Model, affordable
from playground.session.document import Pin, pin_numbers
from playground.session.sweeps import COUNT, Runs
from playground.session.validator import Ranking, fit_validation, why_unranked

# A pin's row goes by its number, run k's by −k, and the present fit's by None.
Figures = dict[int | None, list[str]]
Settings = NetworkSettings | RegressionSettings
CHI = "χ²/ν"


def score_names(data: Dataset, runs: Runs | None, compared: list[Settings], trains: bool) -> list[str]:
    validated = (runs and not why_unranked(runs)) or (data.is_table and not data.test_count)
    weighted = not trains and any(isinstance(each, RegressionSettings) and each.sigma for each in compared)
    return ["train"] + ["validation"] * bool(validated) + ["test"] * bool(data.test_count) + [CHI] * weighted


def _used(inputs: Inputs, settings: Settings | None) -> tuple[str, ...]:
    """A formula may pass over some of the columns that are ticked."""
    if isinstance(settings, RegressionSettings):
        with suppress(InputError):
            return inputs.columns_of(model_of(settings).inputs_used(inputs.x_names))
    return inputs.columns


def input_words(pins: tuple[Pin, ...], data: Dataset, now: Settings | None) -> tuple[list[str], str]:
    """If their inputs differ: what each pin and the present result has beyond those of all, and those."""
    ticked = Inputs.of(data)
    every = [*(_used(pin.inputs or ticked, pin.settings) for pin in pins), _used(ticked, now)]
    common = [name for name in every[-1] if all(name in own for own in every)]
    more = [[name for name in own if name not in common] for own in every]
    shared = f" All have {_columns(common)}." if common and any(more) else ""
    return [f", with {_columns(names)}" if names else "" for names in more], shared


def _columns(names: list[str]) -> str:
    shown = [*map(isolated, names if len(names) < 6 else names[:4])]
    return listed(shown + [f"{len(names) - 4} more"] * (len(names) >= 6))


def _figure(score: float | None, classes: bool) -> str:
    if classes:
        return percent(score)
    if score is not None and score < -999:
        return "< −999"
    if score is not None and 0.999 <= score < 1 - 1e-7:
        # Good fits differ only after their nines.
        return fixed(score, min(1 + ceil(-log10(1 - score)), 7))
    return fixed(score, 3) if score is not None and abs(score) < 0.1 else short(score, 3, steady=True)


def _texts(
    model: Model, progress: Progress | None, points: Dataset, target: int, validation: float | None = None
) -> dict[str, str]:
    train, test = scores(model, points, len(points), target).score
    values = {"train": train, "test": test, "validation": validation}
    texts = {name: _figure(v, bool(points.classes)) for name, v in values.items()}
    return texts | {"test": "seen"} if progress and progress.has_seen(points.held_out) else texts


def _complete(pin: Pin, data: Dataset) -> Array:
    """Which rows have a value in each of its inputs."""
    return np.isnan(pin.points(data).x).sum(axis=1) == 0 if pin.inputs else np.ones(len(data), bool)


def _shared(pins: tuple[Pin, ...], data: Dataset, fit: Fit | None, most: int) -> tuple[Array, Dataset, str]:
    """The rows that the present result takes, the points on which all are scored, and those in words."""
    rows = used_rows(data, fit.settings) if fit else np.ones(len(data), bool)
    if fit:
        rows[~data.test] &= ~fit.left_out
    aside = len(data) - int(rows.sum())
    for pin in pins:
        rows &= _complete(pin, data)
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


class Repeats:
    """Validates pinned networks on other rows than their own, by training them again. For the worker."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Pin, Dataset, float | None]] = {}

    def score(self, pin: Pin, points: Dataset) -> Job[float | None]:
        assert isinstance(pin.settings, NetworkSettings)
        if (known := self._known.get(pin.number)) and known[0].progress is pin.progress:
            pairs = (known[1].x, points.x), (known[1].y, points.y), (known[1].test, points.test)
            if all(np.array_equal(*pair) for pair in pairs):
                return known[2]
        found = yield from estimated(points, pin.settings, pin.progress.checkpoint.epoch)
        score = found.score if found else None
        self._known[pin.number] = pin, points, score
        return score


def _validation(
    pin: Pin, data: Dataset, rows: Array, splits: bool, repeats: Repeats, is_open: bool
) -> Job[float | None]:
    """Its settings, fitted again to these rows as they now are."""
    points = pin.points(data).rows(rows)
    if isinstance(pin.settings, RegressionSettings):
        if not used_rows(points, pin.settings).all():
            return None
        return fit_validation(pin.settings, points, pin.target or 0, splits)
    known = pin.validation is not None
    if known and pin.is_of(data) and np.array_equal(pin.progress.fitted, points.training.ids):
        return pin.validation
    # The session is still validating the open network, or has found that it cannot.
    repeatable = known or (not is_open and data.is_table and pin.progress.follows_from(pin.settings, points))
    if not repeatable or points.training_count < LEAST_ROWS:
        return None
    return (yield from repeats.score(pin, points))


def _chi_ratio(pin: Pin, data: Dataset) -> float | None:
    """Of its settings, fitted again to the points as they now are."""
    if isinstance(pin.settings, RegressionSettings) and pin.settings.sigma:
        with suppress(InputError):
            return solve(pin.points(data).rows(_complete(pin, data)), pin.settings, pin.target or 0).chi_ratio
    return None


def scored(
    pins: tuple[Pin, ...],
    runs: Runs | None,
    ranking: Ranking | None,
    data: Dataset,
    shown: int,
    trains: bool,
    now: Fit | Pin | None,
    repeats: Repeats,
) -> Iterator[tuple[Figures, str] | None]:
    """Every row on the same points, and a sentence that says which. Slow validations follow."""
    if not (pins or runs):
        yield {}, ""
        return
    # The runs are ranked on all their rows, so a pin that lacks some cannot stand beside them.
    apart = [pin for pin in pins if runs and not _complete(pin, data).all()]
    shared = input_words(pins, data, now.settings if now else None)[1]
    pins = tuple(pin for pin in pins if pin.number not in {each.number for each in apart})
    fit = now if isinstance(now, Fit) else None
    every: dict[int | None, Pin] = {pin.number: pin for pin in pins}
    every |= {None: now} if isinstance(now, Pin) else {}
    most = [affordable(pin.model, 2e8) for pin in every.values()]
    most += [affordable(each.checkpoint.network, 2e8 / len(runs.each)) for each in runs.each] if runs else []
    sample = max(min(most, default=0), 500)
    rows, points, words = _shared(pins, data, fit, sample)
    compared = [pin.settings for pin in pins] + ([fit.settings] if fit else [])
    quick = all(isinstance(each, RegressionSettings) and model_of(each).leaves_one_out for each in compared)
    headings, splits = score_names(data, runs, compared, trains), trains or not quick
    found = _runs_scored(runs, ranking, points, shown, sample) if runs else {}
    for key, pin in every.items():
        target = shown if pin.target is None else pin.target
        found[key] = _texts(pin.model, pin.progress, pin.points(points), target)
    if fit:
        found[None] = _texts(fit, None, points, fit.target)
    note = _note(pins, runs, data, words) + shared
    if apart:
        note += f" Some have a gap in the inputs of {pin_numbers(apart)}: see Compare with nothing varied."
    if "validation" in headings and points.training_count < LEAST_ROWS:
        note += f" Validation needs {LEAST_ROWS} training points."
    elif "validation" in headings and splits and fit:
        unlike = ", not by leaving one out as under Result" * fit.model.leaves_one_out
        note += f" Validation is on the splits that networks use{unlike}."
    if "validation" in headings and pins and fit and fit.rows_skipped and points.training_count >= LEAST_ROWS:
        note += " For it, each pin is fitted again without what is left out."
    if CHI in headings:
        note += f" For {CHI}, each pin is fitted again to all its own points."
        for key, texts in found.items():
            texts[CHI] = "…" if key else short(fit.chi_ratio if fit else None, steady=True)

    def table() -> tuple[Figures, str]:
        return {key: [texts.get(name, "") for name in headings] for key, texts in found.items()}, note

    if "validation" in headings:
        if fit:
            score = fit_validation(fit.settings, data.rows(rows), fit.target, splits)
            found[None]["validation"] = _figure(score, False)
        for key in every:
            found[key]["validation"] = "…"
        for key, pin in sorted(every.items(), key=lambda each: isinstance(each[1].settings, NetworkSettings)):
            yield table()
            score = yield from _validation(pin, data, rows, splits, repeats, key is None)
            found[key]["validation"] = _figure(score, bool(data.classes))
    for key, pin in every.items() if CHI in headings else ():
        yield table()
        found[key][CHI] = short(_chi_ratio(pin, data), steady=True)
    yield table()


def _runs_scored(
    runs: Runs, ranking: Ranking | None, points: Dataset, shown: int, sample: int
) -> dict[int | None, dict[str, str]]:
    found: dict[int | None, dict[str, str]] = {}
    for k, each in enumerate(runs.each):
        if runs.failed(k):
            found[-k] = {"train": "diverged" * (each.status == "diverged")}
            continue
        own = runs.members[k][0].thinned(sample) if COUNT in runs.plan.settings else points
        validation = ranking.each[k].score if ranking else None
        found[-k] = _texts(each.checkpoint.network, each, own, shown, validation)
    return found


def _note(pins: tuple[Pin, ...], runs: Runs | None, data: Dataset, words: str) -> str:
    score = "accuracy" if data.classes else "R²"
    note = f"Scores are {score} on {words}."
    if runs and COUNT in runs.plan.settings:
        theirs = f", and a pin's scores are on {words}" * bool(pins)
        note = f"Scores are {score}: a run's training score is on its own points{theirs}."
    if older := [pin for pin in pins if not pin.is_of(data)]:
        note += f" The points have changed since {pin_numbers(older)}."
    return note
