"""64 runs at once, beside the same runs one by one, scikit-learn's grid search and, if installed, JAX."""

import os
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from time import perf_counter
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import playground
from benchmarks.report import Row, best_seconds, report
from benchmarks.training import DEEP, TINY, Workload
from playground.data.dataset import Dataset
from playground.network.initial import initial_network
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.run import Run
from playground.network.training.sweep import Member, Sweep
from playground.session.edits import first_document

EPOCHS, SEEDS, RATES = 200, range(8), np.geomspace(3e-4, 3e-2, 8).tolist()


def fanned(data: Dataset, settings: NetworkSettings) -> list[Member]:
    return [(data, replace(settings, learning_rate=r, seed=k, epochs=EPOCHS)) for r in RATES for k in SEEDS]


def members_of(work: Workload) -> list[Member]:
    return fanned(work.data(), NetworkSettings(layers=tuple(map(Layer, work.hidden)), batch_size=work.batch))


def together(members: list[Member]) -> object:
    sweep = Sweep(members)
    sweep.advance(np.inf)
    return [sweep.progress(k, exact=True) for k in range(len(members))]


def against_single_runs() -> Iterator[Row]:
    first = first_document().sheet
    cases = ("tiny", members_of(TINY), 8), ("first screen", fanned(first.data, first.network), 8)
    for name, members, target in (*cases, ("deep", members_of(DEEP), 4)):
        own = best_seconds(lambda members=members: together(members))
        alone = best_seconds(lambda members=members: [Run(*each).advance(np.inf) for each in members], 1)
        yield Row(
            "Sweep against single runs", f"{name}: {own:.2f} s against {alone:.2f} s", alone / own, target
        )


def against_grid_search() -> Row:
    """Both score every combination on five folds. We then fit all of them again, and it only the best."""
    data = TINY.data()
    model = MLPRegressor(hidden_layer_sizes=TINY.hidden, activation="tanh", batch_size=TINY.batch)
    model.set_params(max_iter=EPOCHS, n_iter_no_change=EPOCHS)
    grid = {"learning_rate_init": RATES, "random_state": SEEDS}
    search = GridSearchCV(model, grid, cv=5)
    peer = best_seconds(lambda: search.fit(data.x, data.y.ravel()), 1)
    options = {"hidden": TINY.hidden, "batch_size": TINY.batch, "epochs": EPOCHS}
    vary = {"learning_rate": RATES, "seed": SEEDS}
    own = best_seconds(lambda: playground.sweep(data.x, data.y, vary=vary, **options).best)
    return Row(
        "Sweep against scikit-learn",
        f"tiny, five folds, to the best run: {own:.2f} s against {peer:.1f} s",
        peer / own,
        100,
    )


def against_jax() -> Iterator[Row]:
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
    import jax
    from jax import numpy as jnp

    jax.config.update("jax_enable_x64", True)
    members = members_of(TINY)
    x, d = jnp.array(members[0][0].x), jnp.array(members[0][0].y)

    def loss(layers: Any, rows: Any) -> Any:
        z = x[rows]
        for w, b in layers[:-1]:
            z = jnp.tanh(z @ w.T + b)
        return 0.5 * jnp.mean((z @ layers[-1][0].T + layers[-1][1] - d[rows]) ** 2)

    def train(layers: Any, rate: Any, orders: Any) -> Any:
        def update(state: Any, rows: Any) -> Any:
            layers, m, v, t = state
            g = jax.grad(loss)(layers, rows)
            m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, m, g)
            v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, v, g)
            step = rate * jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
            return (
                jax.tree.map(lambda w, m, v: w - step * m / (jnp.sqrt(v) + 1e-8), layers, m, v),
                m,
                v,
                t + 1,
            ), None

        zeros = jax.tree.map(jnp.zeros_like, layers)
        return jax.lax.scan(update, (layers, zeros, zeros, 1.0), orders)[0][0]

    networks = [initial_network(settings, data) for data, settings in members]
    starts = jax.tree.map(
        lambda *each: jnp.array(each), *([*zip(n.weights, n.biases, strict=True)] for n in networks)
    )
    rates, compiled = jnp.array([settings.learning_rate for _, settings in members]), jax.jit(jax.vmap(train))

    def run() -> None:
        # NumPy shuffles far faster than JAX does on a processor, so JAX is given its shuffles.
        shuffles = [
            np.random.default_rng(k).permuted(np.tile(np.arange(len(x)), (EPOCHS, 1)), axis=1) for k in SEEDS
        ]
        orders = np.array(shuffles * len(RATES)).reshape(len(members), -1, TINY.batch)
        jax.block_until_ready(compiled(starts, rates, orders))

    started = perf_counter()
    run()
    cold, warm, own = perf_counter() - started, best_seconds(run), best_seconds(lambda: together(members))
    yield Row(
        "Sweep against JAX", f"tiny, float64, compiled: {own:.2f} s against {warm:.2f} s", warm / own, 1
    )
    yield Row("Sweep against JAX", f"the same, with its compilation: {cold:.2f} s", cold / own, 2)


def measure() -> Iterator[Row]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        yield from against_single_runs()
        yield against_grid_search()
        if find_spec("jax"):
            yield from against_jax()


if __name__ == "__main__":
    report(measure())
