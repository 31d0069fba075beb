"""`playground.sweep`: `train` for every combination of some settings, all at once."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from math import prod
from time import perf_counter
from typing import Any

from msgspec.structs import replace
from numpy.typing import ArrayLike

from playground.core import limits
from playground.core.errors import InputError
from playground.data.dataset import Dataset
from playground.network.training import restraint
from playground.network.training.api import (
    Training,
    points_given,
    result_of,
    set_up,
    settings_for,
    threads_for,
    validated_choice,
)
from playground.network.training.restraint import Validated
from playground.network.training.sweep import Sweep

# The window's names for options of `train`.
_ALIASES = {
    "rate": "learning_rate",
    "optimiser": "optimizer",
    "batch": "batch_size",
    "l1_penalty": "l1",
    "l2_penalty": "l2",
    "starting_weights": "init",
    "starting_scale": "init_scale",
}


@dataclass(frozen=True, eq=False, repr=False)
class Trainings:
    """A result for each combination in `varied`, where the last setting changes fastest."""

    varied: list[dict[str, Any]]
    runs: list[Training]
    notes: list[str]
    seed: int

    @cached_property
    def _validated(self) -> list[Validated] | None:
        """Found when first asked for, since every run is trained again without the validation rows."""
        data, members = self.runs[0].data, [run.settings for run in self.runs]
        if data.training_count < restraint.LEAST_ROWS:
            return None
        epochs = [None if run.status == "diverged" else run.epochs for run in self.runs]
        with threads_for(data, *members):
            return restraint.finished(restraint.compared(data, members, epochs))

    @property
    def validation_scores(self) -> list[float | None]:
        return [each.score for each in self._validated] if self._validated else [None] * len(self.runs)

    @cached_property
    def leaders(self) -> list[Training]:
        """The runs that tie for the highest validation score, in the order in which they got there."""
        places = restraint.best_of(self._validated or (), [run.progress.curve() for run in self.runs])
        return [self.runs[place] for place in places]

    @property
    def best(self) -> Training | None:
        """The run with the highest validation score. None with too few rows to validate on."""
        return self.leaders[0] if self.leaders else None

    def __repr__(self) -> str:
        return f"Trainings({len(self.runs)}, varying {', '.join(self.varied[0])})"


def sweep(
    x: Any = None,
    y: ArrayLike | None = None,
    *,
    vary: Mapping[str, Iterable[Any]],
    classify: bool = False,
    **options: Any,
) -> Trainings:
    """Train a network for each combination of the values in `vary`, with the options of `train`."""
    data, skipped = points_given(x, y, classify, options)
    return sweep_on(data, vary, options, skipped)


def sweep_on(
    data: Dataset,
    vary: Mapping[str, Iterable[Any]],
    options: dict[str, Any],
    rows_skipped: int = 0,
    watch: Callable[[int, int], None] = lambda epoch, last: None,
) -> Trainings:
    started, varied = perf_counter(), _combinations(vary)
    options = {name: value for name, value in options.items() if value is not None}
    # The split and the restraint follow the seed that is named, however the runs' own seeds vary.
    data, base = set_up(data, **options)
    changes = [_as_options(each, [layer.units for layer in base.layers]) for each in varied]
    seed, notes = options.get("seed", 0), []
    options = {name: value for name, value in options.items() if name not in ("test_share", "test_last")}
    members = [settings_for(data, options | each) for each in changes]
    first: dict[str, Any] = {"hidden": [layer.units for layer in members[0].layers]} | options | changes[0]
    if validation := validated_choice(data, replace(members[0], seed=seed), first):
        chosen = validation.settings
        options |= {"l2": chosen.l2, "epochs": chosen.epochs}
        members = [settings_for(data, options | each) for each in changes]
        notes.append(f"{restraint.choice_sentence(chosen)} Every run has that penalty and stop.")
    together = Sweep([(data, settings) for settings in members], timelines=True)
    with threads_for(data, *members):
        while not together.ended:
            together.advance(0.1)
            watch(together.epoch, max(settings.epochs or 0 for settings in members))
    ends = [together.progress(k, exact=True) for k in range(len(members))]
    if empty := [end.message for end in ends if end.status == "empty"]:
        raise InputError(empty[0])
    seconds = (perf_counter() - started) / len(members)
    runs = [
        result_of(data, settings, end, end.status, seconds, rows_skipped)
        for settings, end in zip(members, ends, strict=True)
    ]
    return Trainings(varied, runs, notes, seed)


def _as_options(varied: dict[str, Any], hidden: list[int]) -> dict[str, Any]:
    """As in the window, `units` is the width of every hidden layer, and `layers` repeats the last or cuts."""
    options = {_ALIASES.get(name, name): value for name, value in varied.items()}
    if len(options) < len(varied):
        raise InputError("A setting is varied twice, under two names. Give all its values under one.")
    # A list of layers is the option of `train`.
    counts = "layers" in options and not isinstance(options["layers"], list | tuple)
    if (counts or "units" in options) and "hidden" in options:
        raise InputError("Vary either hidden, which gives whole shapes, or layers and units.")
    if "units" in options:
        if not (hidden or counts):
            raise InputError("Units cannot be varied with no hidden layer. Give one, or vary layers too.")
        if (units := options.pop("units")) not in range(1, limits.UNITS + 1):
            raise InputError(
                f"Units needs whole numbers, at least 1 and at most {limits.UNITS}, not {units!r}."
            )
        options["hidden"] = hidden = [int(units)] * max(len(hidden), 1)
    if counts:
        if (depth := options.pop("layers")) not in range(limits.HIDDEN_LAYERS + 1):
            raise InputError(f"Layers needs whole numbers from 0 to {limits.HIDDEN_LAYERS}, not {depth!r}.")
        options["hidden"] = (hidden + (hidden[-1:] or [4]) * int(depth))[: int(depth)] or [0]
    return options


def _combinations(vary: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError('Name a setting to vary and its values, such as vary={"seed": range(10)}.')
    if vary.keys() & {"test_share", "test_last"}:
        raise InputError("All runs share one split, so the test share cannot be varied.")
    if "points" in vary:
        raise InputError(
            "All runs share one table. To vary the number of points, use a preset in the window."
        )
    values = {}
    for name, given in vary.items():
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise InputError(f"The values of '{name}' must be a list, not {given!r}.")
        values[name] = list(islice(given, limits.RUNS + 1))
        if not 0 < len(values[name]) <= limits.RUNS:
            raise InputError(f"'{name}' needs from 1 to {limits.RUNS} values, the limit for a sweep.")
    limits.require_at_most(prod(map(len, values.values())), limits.RUNS, "runs")
    return [dict(zip(values, each, strict=True)) for each in product(*values.values())]
