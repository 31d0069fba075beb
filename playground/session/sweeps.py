"""What is varied, and the runs that it gives, as the document holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from playground.core import limits
from playground.data.dataset import Dataset
from playground.network.settings import NetworkSettings
from playground.network.training.run import Progress, Status
from playground.network.training.sweep import Member

SEED, COUNT, OPTIMIZER, RATE = "network.seed", "recipe.count", "network.optimizer", "network.learning_rate"


class Varied(Struct, frozen=True, forbid_unknown_fields=True):
    # The name of its control.
    setting: str
    values: Annotated[tuple[int | float | str, ...], Meta(min_length=1, max_length=limits.RUNS)]


class Plan(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    varied: Annotated[tuple[Varied, ...], Meta(min_length=1, max_length=2)]
    # Each combination is run from this many seeds, counted from the network's own.
    repeats: Annotated[int, Meta(ge=1, le=limits.RUNS)] = 1
    # Whether every depth gets the width that keeps the number of parameters.
    equal_size: bool = False

    @property
    def settings(self) -> list[str]:
        return [each.setting for each in self.varied]

    @property
    def own_rates(self) -> bool:
        """Whether each optimiser runs at a rate that suits it."""
        return OPTIMIZER in self.settings and RATE not in self.settings

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        """The combinations, with the last setting changing fastest. Run k is in cell k // repeats."""
        combinations = product(*(each.values for each in self.varied))
        return [dict(zip(self.settings, each, strict=True)) for each in combinations]


@dataclass(frozen=True, eq=False)
class Runs:
    """A sweep at one moment, with the plan, points and settings that it was fanned out from."""

    plan: Plan
    data: Dataset
    settings: NetworkSettings
    members: tuple[Member, ...] = ()
    each: tuple[Progress, ...] = ()
    epoch: int = 0
    status: Status = "ready"
    # Why there are no runs.
    refusal: str = ""

    def is_of(self, plan: Plan | None, data: Dataset, settings: NetworkSettings) -> bool:
        """Runs compare fairly only from their start, so any change but the last epoch begins them again."""
        same = replace(settings, epochs=self.settings.epochs) == self.settings
        return same and data is self.data and plan == self.plan

    def failed(self, k: int) -> bool:
        return self.each[k].status in ("diverged", "empty")


def epoch_of(each: Sequence[Progress]) -> int:
    """That which all the runs have completed, but for those that ended sooner."""
    going = [own.checkpoint.epoch for own in each if own.status == "ready"]
    return min(going, default=max((own.checkpoint.epoch for own in each), default=0))
