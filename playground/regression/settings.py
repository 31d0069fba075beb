"""Everything a user can choose about a regression."""

from typing import Annotated

from msgspec import Meta, Struct

from playground.core import limits
from playground.regression.models import MODELS, model_named
from playground.regression.models.base import Model

# JSON has no other numbers, so a project could not keep them.
Finite = Annotated[float, Meta(ge=-1e308, le=1e308)]

QUESTIONS = ("derive", "at", "x_for")
SHARED = ("sigma", "struck", "x_range", *QUESTIONS)


class RegressionSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """A model ignores the settings that are not among its fields."""

    model: str = "linear"
    degree: Annotated[int, Meta(ge=0, le=limits.DEGREE)] = 3
    intercept: bool = True
    # The λ of F + λ‖a‖², on standardised columns and with the intercept free.
    ridge: Annotated[float, Meta(ge=0, le=1e12)] = 0.0
    # The Y of a logistic curve; None fits it too, and so directly.
    ceiling: Annotated[float, Meta(gt=0, le=1e308)] | None = None
    # Minimise the error in y itself, not in the straightened values.
    direct: bool = False
    # Empty for a line or a plane.
    formula: str = ""
    # Names and values: parameters that are held, and hints for the search.
    fix: tuple[tuple[str, Finite], ...] = ()
    start: tuple[tuple[str, Finite], ...] = ()

    # The rest apply to every model.
    # The uncertainty of y: a column, a constant, a percentage or a formula of columns.
    sigma: str = ""
    # The ids of points that take no part, and the range of the first numeric input that does.
    struck: tuple[int, ...] = ()
    x_range: tuple[Finite, Finite] | None = None
    # Questions: NAME = FORMULA of the parameters, points at which to predict, and values of y to find x for,
    # each measured or a formula of the parameters.
    derive: tuple[str, ...] = ()
    at: tuple[tuple[Finite, ...], ...] = ()
    x_for: tuple[Finite | str, ...] = ()

    def __post_init__(self) -> None:
        model_named(self.model)


def model_of(settings: RegressionSettings) -> Model:
    kind = MODELS[settings.model]
    return kind(**{name: getattr(settings, name) for name in kind.options()})


def applied(settings: RegressionSettings) -> RegressionSettings:
    """The settings as they take effect, with those that the model ignores at their defaults."""
    shared = {name: getattr(settings, name) for name in SHARED}
    return RegressionSettings(model=settings.model, **vars(model_of(settings)), **shared)


def fits_ceiling(settings: RegressionSettings) -> bool:
    return "ceiling" in MODELS[settings.model].options() and settings.ceiling is None
