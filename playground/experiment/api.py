"""`playground.train`: a whole run in one call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from time import perf_counter
from typing import Any, get_args

import numpy as np
from msgspec.structs import asdict, replace
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from playground.data import limits
from playground.data.arrays import from_arrays
from playground.data.dataset import Array, Dataset
from playground.data.errors import InputError
from playground.data.metrics import accuracy, r_squared
from playground.data.validation import validated
from playground.experiment import defaults
from playground.experiment.run import Progress, Run
from playground.network.model import Network, usable
from playground.network.settings import Hidden, NetworkSettings, Optimizer, Output

CHOICES = {"activation": get_args(Hidden), "output": get_args(Output), "optimizer": get_args(Optimizer)}


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """A finished run. Losses are E/N in the user's units; scores are accuracy or R²."""

    data: Dataset
    settings: NetworkSettings
    progress: Progress
    # The run's status, or "interrupted".
    status: str
    seconds: float
    train_score: float | None
    test_score: float | None
    rows_used: int
    rows_skipped: int

    @property
    def network(self) -> Network:
        return self.progress.checkpoint.network

    @property
    def epochs(self) -> int:
        return self.progress.checkpoint.epoch

    @property
    def train_loss(self) -> float | None:
        return self.progress.checkpoint.train_loss

    @property
    def test_loss(self) -> float | None:
        return self.progress.checkpoint.test_loss

    @property
    def classes(self) -> tuple[str, ...]:
        return self.data.classes

    def predict(self, x: ArrayLike) -> Array:
        """A value per point; for several targets, or the probabilities of `classes`, a row per point."""
        y = self.network.predict(x)
        return y[:, 0] if y.shape[1] == 1 and not self.classes else y

    def __repr__(self) -> str:
        return f"Training(status={self.status!r}, epochs={self.epochs}, train_loss={self.train_loss})"


def train(x: ArrayLike, y: ArrayLike, *, classify: bool = False, **options: Any) -> Training:
    """Train a network on one row of x per point.

    The options are `hidden` (units per layer), `activation` (one name, or one per layer), `test_share`,
    and any field of NetworkSettings, such as `optimizer`, `learning_rate`, `epochs` or `seed`.
    """
    data, skipped = from_arrays(x, y, classify)
    return train_on(*prepared(data, **options), skipped)


def prepared(data: Dataset, test_share: float = 0.0, **options: Any) -> tuple[Dataset, NetworkSettings]:
    """The points with their test share held out, and the defaults for them overridden by the options."""
    options = {name: value for name, value in options.items() if value is not None}
    known = ("hidden", "activation", "test_share", *NetworkSettings.__struct_fields__)
    if unknown := [name for name in options if name not in known]:
        raise InputError(f"There is no option '{unknown[0]}'. The options are {', '.join(known)}.")
    for name, choices in CHOICES.items():
        for value in _listed(options.get(name, ())):
            if value not in choices:
                raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")
    if data.classes and options.get("output", "identity") != "identity":
        raise InputError("Classes always have a softmax output, so the output cannot be chosen.")
    if not isinstance(test_share, int | float | np.number):
        raise InputError(f"The test share must be a number, not {test_share!r}.")

    base = defaults.for_data(data)
    hidden = options.pop("hidden", [layer.units for layer in base.layers])
    layers = _layers(_listed(hidden), _listed(options.pop("activation", "tanh")))
    settings = validated(NetworkSettings, {**asdict(base), "layers": layers, **options})
    if "learning_rate" not in options:
        settings = replace(settings, learning_rate=defaults.RATES.get(settings.optimizer, base.learning_rate))
    if settings.epochs is None:
        # A few seconds' worth, or a minute's to reach a target.
        epochs = min(max(5_000_000 // max(len(data), 1), 10), 1000)
        settings = replace(settings, epochs=epochs if settings.target_loss is None else 20 * epochs)
    return data.split(test_share, settings.seed), settings


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) or np.ndim(value) else [value]


def _layers(hidden: Sequence[Any], activations: Sequence[str]) -> list[dict[str, Any]]:
    if hidden == [0]:
        return []
    limits.require_at_most(len(hidden), limits.HIDDEN_LAYERS, "hidden layers")
    for units in hidden:
        if not isinstance(units, int | np.integer) or units < 1:
            raise InputError(f"Each hidden layer needs a whole number of units, at least 1, not {units!r}.")
        limits.require_at_most(int(units), limits.UNITS, "units in a hidden layer")
    if len(activations) not in (1, len(hidden)):
        raise InputError(
            f"Give one activation, or one for each hidden layer ({len(hidden)}), not {len(activations)}."
        )
    return [
        {"units": units, "activation": activations[k % len(activations)]} for k, units in enumerate(hidden)
    ]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def train_on(
    data: Dataset,
    settings: NetworkSettings,
    rows_skipped: int = 0,
    watch: Callable[[Progress], None] = lambda progress: None,
) -> Training:
    """Train until a stop rule holds. Ctrl+C gives the result so far."""
    started = perf_counter()
    run = Run(data, settings)
    progress = run.progress()
    if run.status == "empty":
        raise InputError(progress.message)
    try:
        # Small products gain nothing from threads, and are 30 times slower on them if a core is busy.
        small = progress.checkpoint.network.parameters < 20_000
        with _thread_pools().limit(limits=1 if small else None, user_api="blas"):
            while progress.status == "ready":
                run.advance(0.1)
                progress = run.progress()
                watch(progress)
        status: str = progress.status
    except KeyboardInterrupt:
        # The interrupted run may be in the middle of a step, so end at the last snapshot.
        run = Run(data, replace(settings, epochs=progress.checkpoint.epoch), progress)
        run.advance(np.inf)
        progress, status = run.progress(), "interrupted"
    seconds = perf_counter() - started
    network = progress.checkpoint.network
    used = data.rows(usable(network.features, data))
    scores = _score(network, used.training), _score(network, used.held_out)
    skipped = rows_skipped + len(data) - len(used)
    return Training(data, settings, progress, status, seconds, *scores, len(used), skipped)


def _score(network: Network, points: Dataset) -> float | None:
    predicted = network.predict(points.x)
    return accuracy(points.labels, predicted) if points.classes else r_squared(points.y, predicted)
