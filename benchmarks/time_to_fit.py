"""Time to a good fit on every preset, beside scikit-learn's best solver for the same network."""

import warnings
from collections.abc import Iterator
from statistics import median

import numpy as np
from msgspec.structs import replace
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from threadpoolctl import threadpool_limits

from benchmarks.report import Row, best_seconds, report
from benchmarks.training import mean_loss
from playground.data.arrays import from_arrays
from playground.data.dataset import Dataset
from playground.data.presets import PRESETS, generate, truth
from playground.data.scaling import Scaling
from playground.network.settings import NetworkSettings
from playground.network.training.defaults import for_preset
from playground.network.training.run import Run

SEEDS = range(5)
# Each solver with its rate and the most iterations that it is given.
SOLVERS = (("lbfgs", 0.01, 2048), ("adam", 0.01, 512), ("adam", 0.03, 512), ("sgd", 0.03, 512))


def task(name: str) -> tuple[Dataset, float]:
    """Standardised training points, and the loss that counts as a good fit."""
    recipe = PRESETS[name].recipe
    data, function = generate(recipe).training, truth(recipe)
    x = Scaling.standard(data.x).apply(data.x)
    if data.classes:
        return from_arrays(x, data.labels, classify=True)[0], 0.02
    scaling = Scaling.standard(data.y)
    scaled = from_arrays(x, scaling.apply(data.y))[0]
    # Half as much again as the noise; a worked example has to beat its straight line.
    if function is None:
        return scaled, 0.8 * mean_loss(scaled, x * np.mean(x * scaled.y))
    return scaled, 1.5 * mean_loss(scaled, scaling.apply(function(data.x)[:, None]))


def our_seconds(data: Dataset, settings: NetworkSettings) -> float:
    def fit() -> bool:
        run = Run(data, settings)
        run.advance(np.inf)
        return run.progress().status == "reached_target"

    return best_seconds(fit) if fit() else np.inf


def peer_seconds(
    data: Dataset, settings: NetworkSettings, solver: tuple[str, float, int], limit: float
) -> float:
    """The time of a fit told in advance how many iterations it needs. Past `limit`, it cannot be the best."""
    name, rate, most = solver
    y = data.labels if data.classes else data.y.ravel()
    model = (MLPClassifier if data.classes else MLPRegressor)(
        hidden_layer_sizes=[layer.units for layer in settings.layers],
        activation="tanh",
        solver=name,
        learning_rate_init=rate,
        batch_size=min(32, len(data)),
        alpha=0.0,
        tol=0.0,
        n_iter_no_change=most,
        random_state=settings.seed,
    )

    def attempt(iterations: int, repeats: int = 1) -> tuple[bool, float]:
        seconds = best_seconds(lambda: model.set_params(max_iter=iterations).fit(data.x, y), repeats)
        predicted = model.predict_proba(data.x) if data.classes else model.predict(data.x)
        return mean_loss(data, predicted) <= settings.target_loss, seconds

    low, high = 0, 1
    while not (result := attempt(high))[0]:
        if high >= most or result[1] > limit:
            return np.inf
        low, high = high, 2 * high
    while high - low > max(1, high // 32):
        middle = (low + high) // 2
        low, high = (low, middle) if attempt(middle)[0] else (middle, high)
    return attempt(high, 3)[1]


def compare(name: str) -> Row:
    data, target = task(name)
    # With no penalty, as `train` has it when given a target, and as the peer has it.
    base = replace(for_preset(PRESETS[name].recipe), optimizer="lm", target_loss=target, epochs=2000)
    seeded = [replace(base, seed=seed) for seed in SEEDS]
    own = median(our_seconds(data, settings) for settings in seeded)
    best, winner = np.inf, "no solver"
    for solver in SOLVERS:
        seconds = median(peer_seconds(data, settings, solver, best) for settings in seeded)
        if seconds < best:
            best, winner = seconds, solver[0]
    detail = f"{name}: lm {1000 * own:.2f} ms, {winner} {1000 * best:.1f} ms"
    return Row("Time to a good fit", detail, best / own, 3)


def measure() -> Iterator[Row]:
    ratios = []
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for name in PRESETS:
            yield (row := compare(name))
            ratios.append(row.figure)
    yield Row("Time to a good fit", "median of the presets", median(ratios), 5)


if __name__ == "__main__":
    report(measure())
