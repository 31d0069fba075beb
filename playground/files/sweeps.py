"""What a sweep can be exported as."""

from collections.abc import Iterator

import numpy as np

from playground.data.dataset import Array
from playground.files.exports import Export
from playground.files.spreadsheets import Column, csv_file
from playground.network.training.scores import scores
from playground.session.sweeps import SEED, Runs
from playground.session.validator import Ranking
from playground.session.variation import SETTINGS


def _varied(runs: Runs) -> list[Column]:
    """A row for each run, with what sets it apart."""
    plan = runs.plan
    columns: list[Column] = []
    for name in plan.settings:
        if name != SEED:
            values = np.array([cell[name] for cell in plan.cells], object if SETTINGS[name].titles else None)
            columns.append((SETTINGS[name].title.lower(), values.repeat(plan.repeats)))
    if plan.own_rates:
        rates = (np.nan if each.optimizer == "lm" else each.learning_rate for _, each in runs.members)
        columns.append(("rate", np.fromiter(rates, float)))
    return [*columns, ("seed", np.array([settings.seed for _, settings in runs.members]))]


def _results(runs: Runs, ranking: Ranking | None) -> Iterator[bytes]:
    nows, score = [each.checkpoint for each in runs.each], "accuracy" if runs.data.classes else "R²"
    found = [
        scores(now.network, data, len(data)).score for now, (data, _) in zip(nows, runs.members, strict=True)
    ]
    figures: Array = np.array(
        [(now.train_loss, now.test_loss, *own) for now, own in zip(nows, found, strict=True)], float
    )
    figures[[*map(runs.failed, range(len(nows)))]] = np.nan
    columns = [
        *_varied(runs),
        ("parameters", np.array([now.network.parameters for now in nows])),
        ("epochs", np.array([now.epoch for now in nows])),
        ("status", np.array([each.status for each in runs.each], object)),
        *zip(("train loss", "test loss", f"train {score}", f"test {score}"), figures.T, strict=True),
    ]
    if ranking:
        columns.append((f"validation {score}", np.array([each.score for each in ranking.each], float)))
    return csv_file(columns)


def _losses(runs: Runs) -> Iterator[bytes]:
    curves = [each.curve() for each in runs.each]
    epochs, train, test = np.vstack(curves).T
    varied = [(name, values.repeat([*map(len, curves)])) for name, values in _varied(runs)]
    return csv_file([*varied, ("epoch", epochs.astype(int)), ("train loss", train), ("test loss", test)])


def sweep_exports(runs: Runs, ranking: Ranking | None) -> list[Export]:
    return [
        Export("Runs as CSV", "runs", ".csv", lambda _: _results(runs, ranking)),
        Export("Loss history as CSV", "losses", ".csv", lambda _: _losses(runs)),
    ]
