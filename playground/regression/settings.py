"""Everything a user can choose about a regression."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from playground.core import limits

ModelName = Literal["linear", "polynomial", "multilinear", "power", "exponential", "logistic"]


class RegressionSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """A model ignores the settings that `MODELS[model].options` does not name."""

    model: ModelName = "linear"
    degree: Annotated[int, Meta(ge=0, le=limits.DEGREE)] = 3
    intercept: bool = True
    # The λ of F + λ‖a‖², on standardised columns and with the intercept free.
    ridge: Annotated[float, Meta(ge=0, le=1e12)] = 0.0
    # The Y of a logistic curve; None fits it too, and so directly.
    ceiling: Annotated[float, Meta(gt=0, le=1e308)] | None = None
    # Minimise the error in y itself, not in the straightened values.
    direct: bool = False
