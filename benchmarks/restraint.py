"""The default network on rows that it has not seen, beside scikit-learn's default MLP."""

import warnings
from collections.abc import Iterator
from statistics import mean
from time import perf_counter

import numpy as np
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import playground
from benchmarks.report import Row, report
from playground.data.dataset import Array
from playground.data.metrics import accuracy, r_squared

SEEDS = range(10, 15)


def tables(seed: int) -> Iterator[tuple[str, Array, Array, int]]:
    """A name, x, y and the number of rows to train on. Whole-number targets are classes."""
    rng = np.random.default_rng(seed)
    yield "diabetes", *datasets.load_diabetes(return_X_y=True), 330
    yield "pure noise", rng.normal(size=(2150, 10)), rng.normal(size=2150), 150
    yield "Friedman 1", *datasets.make_friedman1(2300, noise=1, random_state=seed), 300
    yield "Friedman 2", *datasets.make_friedman2(2200, noise=100, random_state=seed), 200
    yield "Friedman 1, 20,000 rows", *datasets.make_friedman1(25_000, noise=1, random_state=seed), 20_000
    x = rng.uniform(0, 8, 2200)
    yield "damped sine", x[:, None], np.exp(-x / 4) * np.sin(2 * np.pi * x) + rng.normal(0, 0.02, 2200), 200
    yield "wine", *datasets.load_wine(return_X_y=True), 130
    yield "breast cancer", *datasets.load_breast_cancer(return_X_y=True), 425
    yield "iris", *datasets.load_iris(return_X_y=True), 110


def compare(x: Array, y: Array, rows: int, seed: int) -> tuple[float, float, float]:
    classes = y.dtype.kind == "i"
    x, x_new, y, y_new = train_test_split(x, y, train_size=rows, random_state=seed)
    regressor = TransformedTargetRegressor(MLPRegressor(random_state=seed), transformer=StandardScaler())
    peer = make_pipeline(StandardScaler(), MLPClassifier(random_state=seed) if classes else regressor)
    started = perf_counter()
    predicted = playground.train(x, y, classify=classes, seed=seed).predict(x_new)
    seconds = perf_counter() - started
    own = (accuracy if classes else r_squared)(y_new, predicted) or 0.0
    return own, peer.fit(x, y).score(x_new, y_new), seconds


def measure() -> Iterator[Row]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for same in zip(*map(tables, SEEDS), strict=True):
            results = [compare(*table[1:], seed) for table, seed in zip(same, SEEDS, strict=True)]
            own, peer, seconds = map(mean, zip(*results, strict=True))
            detail = f"{same[0][0]}: {own:.3f} against {peer:.3f}, in {seconds:.1f} s"
            yield Row("Unseen rows: the MLP's error over ours", detail, (1 - peer) / (1 - own), 1)


if __name__ == "__main__":
    report(measure())
