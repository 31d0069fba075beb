"""Input features: what a model computes from the raw inputs before anything is learnt."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from playground.core import limits
from playground.core.notation import COMPACT, Text
from playground.data.dataset import Array

Column = Annotated[int, Meta(ge=0, lt=limits.INPUTS)]


class Feature(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """(xᵢ − centre)ᵖᵒʷᵉʳ, xᵢ·xⱼ, sin xᵢ, cos xᵢ or ln xᵢ."""

    form: Literal["power", "product", "sin", "cos", "ln"] = "power"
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
        return {"sin": np.sin, "cos": np.cos, "ln": np.log}[self.form](column)

    def label(self, names: Sequence[str], notation: Text = COMPACT) -> str:
        name = names[self.i]
        if self.form == "power":
            return notation.power(notation.shifted(name, self.centre), self.power)
        if self.form == "product":
            return name + notation.times + names[self.j]
        return notation.call(self.form, name)


def raw_features(inputs: int) -> tuple[Feature, ...]:
    return tuple(Feature(i=i) for i in range(inputs))


def evaluate(features: Sequence[Feature], x: Array) -> Array:
    """One column per feature. Where a feature is undefined the value is not finite."""
    with np.errstate(all="ignore"):
        return np.column_stack([feature.of(x) for feature in features])
