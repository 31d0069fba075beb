"""`playground.train`: a whole run in one call."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from time import perf_counter
from typing import Any, get_args

import numpy as np
from msgspec.structs import asdict, replace
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from playground.core import limits
from playground.core.errors import InputError
from playground.core.validation import validated
from playground.data.arrays import from_arrays, inputs_like
from playground.data.choosing import latest_first
from playground.data.dataset import Array, Dataset
from playground.data.images.sets import usual_test_share
from playground.data.metrics import score
from playground.network.model import Network, usable
from playground.network.settings import Hidden, NetworkSettings, OptimizerName, Output
from playground.network.training import defaults, restraint
from playground.network.training.restraint import Validation
from playground.network.training.run import Progress, Run

CHOICES = {"activation": get_args(Hidden), "output": get_args(Output), "optimizer": get_args(OptimizerName)}

# Naming one of the first leaves nothing to validation, and one of the second only the penalty and the stop.
_RESTRAINTS = {"epochs", "target_loss", "stop_on_convergence", "l1", "l2", "dropout"}
_SHAPES = {"hidden", "activation", "init", "init_scale", "optimizer", "learning_rate"}
UNTESTED = "The score is on the rows that were fitted. To score new rows, hold some out with a test share."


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
    # Set if the penalty and the last epoch were chosen on validation rows.
    validation: Validation | None = None

    @property
    def validation_score(self) -> float | None:
        return self.validation.score if self.validation else None

    @property
    def linear_score(self) -> float | None:
        """What a linear model scores on the same validation rows."""
        return self.validation.linear.validation if self.validation else None

    @property
    def notes(self) -> list[str]:
        unseen = self.validation_score if self.test_score is None else self.test_score
        epoch = self.progress.checkpoint.epoch
        choice = self.validation and restraint.choice_sentence(self.settings)
        notes = (
            choice,
            UNTESTED if unseen is None else restraint.verdict(self.train_score, unseen, self.data, epoch),
            self.progress.message,
        )
        return [note for note in notes if note]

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

    def predict(self, x: Any) -> Array:
        """A value per point; for several targets, or the probabilities of `classes`, a row per point."""
        if self.data.raster:
            from playground.data.images.reading import pictures_like

            return self.network.predict(pictures_like(self.data, self.data.raster, x))
        y = self.network.predict(inputs_like(self.data, x))
        return y[:, 0] if y.shape[1] == 1 and not self.classes else y

    def __repr__(self) -> str:
        return f"Training(status={self.status!r}, epochs={self.epochs}, train_loss={self.train_loss})"


def train(x: Any = None, y: ArrayLike | None = None, *, classify: bool = False, **options: Any) -> Training:
    """Train a network on one row of x per point.

    The options are `hidden` (units per layer), `activation` (one name, or one per layer), `test_share`,
    `test_last`, and any field of NetworkSettings, such as `optimizer`, `learning_rate`, `epochs` or `seed`.
    For pictures, x is a folder, a stack of them, or rows of pixels with `image="28x28"`; or name a `dataset`.
    """
    data, skipped = points_given(x, y, classify, options)
    return train_on(data, options, skipped)


def points_given(x: Any, y: Any, classify: bool, options: dict[str, Any]) -> tuple[Dataset, int]:
    """A caller's points, and how many were left out. The options that describe them are taken out."""
    dataset, image = options.pop("dataset", None), options.pop("image", None)
    stack = classify and getattr(x, "ndim", 0) == 3
    if y is not None and dataset is None and image is None and not stack:
        return from_arrays(x, y, classify)
    # Imported here, as Pillow would slow every other run.
    from playground.data.images.reading import given

    found = given(x, y, dataset, image)
    for note in found.notes:
        warnings.warn(note, stacklevel=3)
    return found.data, found.rows_skipped


def set_up(
    data: Dataset, test_share: float | None = None, test_last: bool = False, **options: Any
) -> tuple[Dataset, NetworkSettings]:
    """The points with their test share held out, and the defaults for them overridden by the options."""
    settings = settings_for(data, options)
    if test_share is None:
        test_share = usual_test_share(data)
    if not isinstance(test_share, int | float | np.number):
        raise InputError(f"The test share must be a number, not {test_share!r}.")
    return data.split(test_share, settings.seed, latest_first(data) if test_last else None), settings


def settings_for(data: Dataset, options: dict[str, Any]) -> NetworkSettings:
    options = {name: value for name, value in options.items() if value is not None}
    known = ("hidden", "activation", "test_share", "test_last", *NetworkSettings.__struct_fields__)
    if unknown := [name for name in options if name not in known]:
        raise InputError(f"There is no option '{unknown[0]}'. The options are {', '.join(known)}.")
    for name in CHOICES.keys() & options.keys():
        names = [_spelt(value) for value in _listed(options[name])]
        options[name] = names if name == "activation" or len(names) != 1 else names[0]
    for name, choices in CHOICES.items():
        for value in _listed(options.get(name, ())):
            if value not in choices:
                raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")
    if data.classes and options.get("output", "identity") != "identity":
        raise InputError("Classes always have a softmax output, so the output cannot be chosen.")
    if options.get("shift") and not data.raster:
        raise InputError("Only pictures can be shifted.")
    if data.raster and options.get("features"):
        raise InputError("A network is fed a picture's pixels as they are, so features cannot be chosen.")

    base = defaults.for_data(data)
    hidden = options.pop("hidden", [layer.units for layer in base.layers])
    layers = _layers(_listed(hidden), _listed(options.pop("activation", base.layers[0].activation)))
    settings = validated(NetworkSettings, {**asdict(base), "layers": layers, **options})
    if "learning_rate" not in options:
        settings = replace(settings, learning_rate=defaults.rate_for(settings.optimizer, data))
    if settings.epochs is None:
        # A few seconds' worth, or a minute's to reach a target.
        epochs = min(max(5_000_000 // max(len(data), 1), 10), 1000)
        if data.raster:
            epochs = min(max(500_000 // max(len(data), 1), 10), 200)
        settings = replace(settings, epochs=epochs if settings.target_loss is None else 20 * epochs)
    return settings


def _spelt(name: Any) -> Any:
    return (
        name.strip().lower().replace("-", "_").replace("sigmoid", "logistic")
        if isinstance(name, str)
        else name
    )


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


def validated_choice(data: Dataset, settings: NetworkSettings, options: dict[str, Any]) -> Validation | None:
    named = {name for name, value in options.items() if value is not None and value is not False}
    if named & _RESTRAINTS or data.raster or data.training_count < restraint.LEAST_ROWS:
        return None
    candidates = [settings] if named & _SHAPES else defaults.candidates(data, settings)
    with threads_for(data, settings):
        return restraint.finished(restraint.chosen(data, candidates))


def threads_for(data: Dataset, *members: NetworkSettings) -> AbstractContextManager[object]:
    """Small products gain nothing from threads, and are 30 times slower on them if a core is busy."""
    # Pictures make one wide layer of a small network.
    small = data.raster or max(each.parameters(data) for each in members) < 20_000
    return _thread_pools().limit(limits=1 if small else None, user_api="blas")


def train_on(
    data: Dataset,
    options: dict[str, Any],
    rows_skipped: int = 0,
    watch: Callable[[NetworkSettings, Progress], None] = lambda settings, progress: None,
) -> Training:
    """Train until a stop rule holds. Ctrl+C gives the result so far."""
    started = perf_counter()
    data, settings = set_up(data, **options)
    if validation := validated_choice(data, settings, options):
        settings = validation.settings
    run = Run(data, settings)
    progress = run.progress()
    if run.status == "empty":
        raise InputError(progress.message)
    try:
        with threads_for(data, settings):
            while progress.status == "ready":
                run.advance(0.1)
                progress = run.progress()
                watch(settings, progress)
        status: str = progress.status
    except KeyboardInterrupt:
        # The interrupted run may be in the middle of a step, so end at the last snapshot.
        run = Run(data, replace(settings, epochs=progress.checkpoint.epoch), progress)
        run.advance(np.inf)
        progress, status, validation = run.progress(), "interrupted", None
    return result_of(data, settings, progress, status, perf_counter() - started, rows_skipped, validation)


def result_of(
    data: Dataset,
    settings: NetworkSettings,
    progress: Progress,
    status: str,
    seconds: float,
    rows_skipped: int,
    validation: Validation | None = None,
) -> Training:
    network = progress.checkpoint.network
    used = data.rows(usable(network.features, data))
    scores = _score(network, used.training), _score(network, used.held_out)
    skipped = rows_skipped + len(data) - len(used)
    return Training(data, settings, progress, status, seconds, *scores, len(used), skipped, validation)


def _score(network: Network, points: Dataset) -> float | None:
    return score(points.d, network.predict(points.x), bool(points.classes))
