"""Epochs a second beside scikit-learn and PyTorch, with the same data, shape, batch and optimiser."""

import os
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import pairwise
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from threadpoolctl import threadpool_limits

from benchmarks.report import Row, best_seconds, report
from playground.data.arrays import from_arrays
from playground.data.dataset import Array, Dataset
from playground.data.scaling import Scaling
from playground.network.settings import Hidden, Layer, NetworkSettings, OptimizerName
from playground.network.training.run import Run

RATES = {"sgd": 0.03, "momentum": 0.01, "rmsprop": 0.002, "adam": 0.003}


class Workload(NamedTuple):
    name: str
    points: int
    hidden: tuple[int, ...]
    batch: int
    epochs: int
    target: float
    optimizer: OptimizerName = "sgd"
    classes: int = 0
    activation: Hidden = "tanh"
    l2: float = 0.0

    def __str__(self) -> str:
        task = f"{self.classes} classes" if self.classes else "regression"
        shape = f"{self.points:,} points, {'-'.join(map(str, self.hidden))} {self.activation}"
        return f"{shape}, batch {self.batch}, {self.optimizer}, {task}{', L2' if self.l2 else ''}"

    def data(self) -> Dataset:
        """Already standardised, so that every library sees the same numbers."""
        rng = np.random.default_rng(0)
        x = rng.normal(size=(self.points, 2))
        x = Scaling.standard(x).apply(x)
        y = (np.sin(x[:, 0]) + 0.5 * x[:, 1] + rng.normal(0, 0.3, self.points))[:, None]
        if self.classes:
            return from_arrays(x, y.ravel().argsort().argsort() * self.classes // self.points, True)[0]
        return from_arrays(x, Scaling.standard(y).apply(y))[0]


TINY = Workload("tiny", 250, (4, 2), 10, 200, 10)
DEEP = Workload("deep", 250, (8,) * 6, 10, 120, 10)
MEDIUM = Workload("medium", 2_000, (32, 32), 32, 60, 8)
LARGE = Workload("large", 20_000, (128,) * 3, 256, 6, 2.5)
WORKLOADS = [
    *(
        workload._replace(optimizer=optimizer, classes=classes)
        for workload in (TINY, DEEP, MEDIUM, LARGE)
        for optimizer in ("sgd", "adam")
        for classes in (0, 3)
    ),
    Workload("untuned", 333, (7, 5, 6), 24, 200, 10, "momentum", 0, "relu", 1e-3),
    Workload("untuned", 180, (6,), 7, 200, 10, "adam", 2, "logistic", 1e-3),
    Workload("untuned", 600, (8, 8), 50, 200, 10, "adam", 7, "relu"),
    Workload("untuned", 120, (5, 8), 120, 1000, 10, "sgd"),
    Workload("untuned", 1_500, (40, 24), 20, 50, 8, "momentum", 4, "relu"),
]


def ours(work: Workload, data: Dataset) -> Run:
    settings = NetworkSettings(
        layers=tuple(Layer(units, work.activation) for units in work.hidden),
        init="xavier",
        optimizer=work.optimizer,
        learning_rate=RATES[work.optimizer],
        batch_size=work.batch,
        l2=work.l2,
    )
    run = Run(data, settings)
    # In the window's slices, and with the history that it draws.
    left = work.epochs * run.batches_per_epoch
    while left and run.status == "ready":
        left -= run.advance(0.002, left)
    return run


def scikit_learn(work: Workload, data: Dataset, dtype: Any) -> Callable[[Array], Array]:
    model = (MLPClassifier if work.classes else MLPRegressor)(
        hidden_layer_sizes=work.hidden,
        activation=work.activation,
        solver="adam" if work.optimizer == "adam" else "sgd",
        momentum=0.9 if work.optimizer == "momentum" else 0.0,
        nesterovs_momentum=False,
        learning_rate_init=RATES[work.optimizer],
        batch_size=work.batch,
        alpha=work.l2 * work.batch,
        max_iter=work.epochs,
        n_iter_no_change=work.epochs,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(data.x.astype(dtype), data.labels if work.classes else data.y.ravel().astype(dtype))
    return model.predict_proba if work.classes else model.predict


def pytorch(work: Workload, data: Dataset, dtype: Any) -> Callable[[Array], Array]:
    import torch
    from torch import nn

    torch.set_num_threads(1)
    torch.manual_seed(0)
    x = torch.tensor(data.x.astype(dtype))
    d = torch.tensor(data.labels if work.classes else data.y.astype(dtype))
    layers: list[nn.Module] = []
    for before, units in pairwise((2, *work.hidden, data.outputs)):
        layers.append(nn.Linear(before, units, dtype=x.dtype))
        nn.init.xavier_normal_(layers[-1].weight)
        layers.append({"tanh": nn.Tanh, "relu": nn.ReLU, "logistic": nn.Sigmoid}[work.activation]())
    model = nn.Sequential(*layers[:-1])
    # PyTorch's squared loss lacks the ½, which halving a plain rate makes up for.
    half = 1 if work.classes else 2
    rate, decay = RATES[work.optimizer], work.l2 * half
    if work.optimizer == "adam":
        optimizer = torch.optim.Adam(model.parameters(), rate, weight_decay=decay, fused=True)
    else:
        momentum = 0.9 if work.optimizer == "momentum" else 0.0
        optimizer = torch.optim.SGD(model.parameters(), rate / half, momentum, weight_decay=decay, fused=True)
    loss = nn.CrossEntropyLoss() if work.classes else nn.MSELoss()
    for _ in range(work.epochs):
        order = torch.randperm(len(x))
        for inputs, targets in zip(x[order].split(work.batch), d[order].split(work.batch), strict=True):
            optimizer.zero_grad()
            loss(model(inputs), targets).backward()
            optimizer.step()
    return lambda _: (model(x).softmax(1) if work.classes else model(x)).detach().numpy()


def mean_loss(data: Dataset, predicted: Array) -> float:
    if data.classes:
        return float(-np.log(predicted[np.arange(len(data)), data.labels]).mean())
    return float(0.5 * np.mean((predicted.ravel() - data.y.ravel()) ** 2))


def products_alone(work: Workload, outputs: int) -> float:
    """The seconds that a run's float32 matrix products take, with nothing between them."""
    products = []
    for layer, (before, units) in enumerate(pairwise((2, *work.hidden, outputs))):
        w, z, u = (
            np.ones(s, np.float32) for s in ((units, before), (before, work.batch), (units, work.batch))
        )
        products += [(w, z, u.copy()), (u, z.T, w.copy()), *([(w.T, u, z.copy())] if layer else [])]
    seconds = best_seconds(lambda: [a.dot(b, out) for a, b, out in products * 20], 5) / 20
    return seconds * work.epochs * work.points / work.batch


def compare(work: Workload) -> Iterator[Row]:
    data = work.data()
    peers = {"scikit-learn": (scikit_learn, np.float64)}
    if find_spec("torch"):
        peers["PyTorch"] = pytorch, np.float32
    seconds, losses = {}, []
    for name, (peer, default) in peers.items():
        # A short run warms the library up. The large target is set against its default precision.
        peer(work._replace(epochs=1), data, default)
        for dtype in (default,) if work.name == "large" else (np.float32, np.float64):
            start = perf_counter()
            predict = peer(work, data, dtype)
            seconds[f"{name} {dtype.__name__}"] = perf_counter() - start
            losses.append(mean_loss(data, predict(data.x)))
    # The peers run once, so the median is fair where the best would not be.
    own = median(best_seconds(lambda: ours(work, data), 1) for _ in range(3))
    loss = mean_loss(data, ours(work, data).progress().checkpoint.network.predict(data.x))
    fastest = min(seconds, key=seconds.__getitem__)
    detail = f"{work}: {work.epochs / own:,.0f} epochs/s against {fastest}"
    detail += f"; loss {loss:.3f}, peers {min(losses):.3f} to {max(losses):.3f}"
    yield Row(f"Training, {work.name}", detail, seconds[fastest] / own, work.target)
    yield Row("Loss", str(work), loss / max(losses), 1.1, at_most=True)
    if work.name == "large" and not work.classes:
        share = 100 * products_alone(work, data.outputs) / own
        yield Row("Training, large", f"{work}: share of the matrix products' rate", share, 85, "%")


def jax_from_scratch(work: Workload, data: Dataset) -> float:
    """The loss after a regression with tanh and plain SGD, in one newly compiled scan over every update."""
    import jax
    from jax import numpy as jnp

    x, d, rng = jnp.array(data.x), jnp.array(data.y), np.random.default_rng(0)

    def loss(layers: Any, x: Any, d: Any) -> Any:
        for w, b in layers[:-1]:
            x = jnp.tanh(x @ w + b)
        return 0.5 * jnp.mean((x @ layers[-1][0] + layers[-1][1] - d) ** 2)

    def update(layers: Any, rows: Any) -> Any:
        gradient = jax.grad(loss)(layers, x[rows], d[rows])
        return jax.tree.map(lambda w, g: w - RATES["sgd"] * g, layers, gradient), None

    @jax.jit
    def train(layers: Any, batches: Any) -> Any:
        return loss(jax.lax.scan(update, layers, batches)[0], x, d)

    shapes = pairwise((2, *work.hidden, 1))
    layers = [(rng.normal(0, np.sqrt(2 / sum(shape)), shape), np.zeros(shape[1])) for shape in shapes]
    # NumPy shuffles far faster than JAX does on a processor.
    orders = rng.permuted(np.tile(np.arange(len(data)), (work.epochs, 1)), axis=1)
    return float(train(layers, orders.reshape(-1, work.batch)))


def against_jax() -> Iterator[Row]:
    """What a user waits for after adding a unit. JAX is warm, but must compile for the new shape."""
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
    jax_from_scratch(TINY._replace(hidden=(3,), epochs=1), TINY.data())
    for base in (TINY, DEEP, MEDIUM._replace(batch=40), WORKLOADS[-2]):
        data, seconds = base.data(), []
        for more in range(3):
            work = base._replace(epochs=1000, hidden=(base.hidden[0] + more, *base.hidden[1:]))
            start = perf_counter()
            peer = jax_from_scratch(work, data)
            middle = perf_counter()
            own = ours(work, data).progress().checkpoint.train_loss
            seconds.append((middle - start, perf_counter() - middle))
        theirs, mine = np.median(seconds, axis=0)
        detail = f"{base}: {mine:.2f} s against {theirs:.2f} s; loss {own:.3f}, JAX {peer:.3f}"
        yield Row("A new shape to epoch 1,000, against JAX", detail, theirs / mine, 1)


def growth() -> Iterator[Row]:
    short = Workload("growth", 40, (4, 2), 10, 5_000, 0)
    long, data = short._replace(epochs=50_000), short.data()
    times = [best_seconds(lambda work=work: ours(work, data), 2) for work in (short, long)]
    yield Row("Ten times the epochs", "time", times[1] / times[0], 11, at_most=True)
    peaks = []
    for work in (short, long):
        tracemalloc.start()
        ours(work, data)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    yield Row("Ten times the epochs", "peak memory", peaks[1] / peaks[0], 1.5, at_most=True)
    few, many = (MEDIUM._replace(points=points, epochs=2) for points in (100_000, 1_000_000))
    times = [best_seconds(lambda w=work, d=work.data(): ours(w, d), 2) for work in (few, many)]  # noqa: B008
    yield Row("Ten times the points", "training time, to 1,000,000", times[1] / times[0], 12, at_most=True)


def measure() -> Iterator[Row]:
    with threadpool_limits(1):
        losses = []
        for work in WORKLOADS:
            for row in compare(work):
                if row.what == "Loss":
                    losses.append(row)
                else:
                    yield row
        worst = max(losses, key=lambda row: row.figure)
        yield worst._replace(
            what="Loss reached, over the peers' highest", detail=f"worst case: {worst.detail}"
        )
        yield from growth()
        if find_spec("jax"):
            yield from against_jax()


if __name__ == "__main__":
    report(measure())
