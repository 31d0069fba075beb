"""The models, by the names that projects, Python and the command line know them by."""

from playground.core.errors import InputError
from playground.core.numbers import listed
from playground.regression.models.base import Model
from playground.regression.models.curves import Exponential, Logistic, Power
from playground.regression.models.formula import FormulaModel
from playground.regression.models.linear import Line, Multilinear, Polynomial

MODELS: dict[str, type[Model]] = {
    "linear": Line,
    "polynomial": Polynomial,
    "multilinear": Multilinear,
    "power": Power,
    "exponential": Exponential,
    "logistic": Logistic,
    "formula": FormulaModel,
}


def model_named(name: str) -> type[Model]:
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. The models are {listed(list(MODELS))}.")
    return MODELS[name]


def models_for(inputs: int) -> list[str]:
    """Those that take this many inputs. The first is the default."""
    return [name for name, model in MODELS.items() if model.many_inputs or inputs == 1]
