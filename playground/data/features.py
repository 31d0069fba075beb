"""Input features: what a model computes from the raw inputs before anything is learnt."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from playground.core import limits
from playground.core.notation import COMPACT, Text
from playground.data.dataset import Array, Dataset

Column = Annotated[int, Meta(ge=0, lt=limits.INPUTS)]


class Feature(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """(xᵢ − centre)ᵖᵒʷᵉʳ, xᵢ·xⱼ, sin xᵢ, cos xᵢ, ln xᵢ, or 1 − xᵢ − … − xⱼ: a category's first level."""

    form: Literal["power", "product", "sin", "cos", "ln", "base"] = "power"
    i: Column = 0
    j: Column = 0
    power: Annotated[int, Meta(ge=1, le=limits.DEGREE)] = 1
    # High powers of years need a centre, or they are all but parallel.
    centre: float = 0.0

    def of(self, x: Array) -> Array:
        column = x[:, self.i]
        if self.form == "power":
            return (column - self.centre) ** self.power
        if self.form == "product":
            return column * x[:, self.j]
        if self.form == "base":
            return 1 - x[:, self.i : self.j + 1].sum(axis=1)
        return {"sin": np.sin, "cos": np.cos, "ln": np.log}[self.form](column)

    def label(self, names: Sequence[str], notation: Text = COMPACT) -> str:
        name = names[self.i]
        if self.form == "power":
            return notation.power(notation.shifted(name, self.centre), self.power)
        if self.form == "product":
            return name + notation.times + names[self.j]
        if self.form == "base":
            return f" {notation.minus} ".join(["1", *names[self.i : self.j + 1]])
        return notation.call(self.form, name)


@lru_cache(16)
def raw_features(inputs: int) -> tuple[Feature, ...]:
    return tuple(Feature(i=i) for i in range(inputs))


def plain_features(data: Dataset) -> tuple[Feature, ...]:
    """What a network is fed: the inputs, with one for every level of a category."""
    features = list(raw_features(data.inputs))
    for category in reversed(data.categories):
        features.insert(category.start, Feature("base", category.start, category.inputs.stop - 1))
    return tuple(features)


def evaluate(features: Sequence[Feature], x: Array) -> Array:
    """One column per feature. Where a feature is undefined the value is not finite."""
    if features == raw_features(x.shape[1]):
        return x
    with np.errstate(all="ignore"):
        return np.column_stack([feature.of(x) for feature in features])
