"""`playground.fit`, and the checks that it shares with the command line."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.core.errors import InputError
from playground.core.numbers import counted, listed
from playground.core.validation import validated
from playground.data.arrays import from_arrays, units_of
from playground.data.dataset import Dataset
from playground.regression.fit import Fit
from playground.regression.models import MODELS, models_for
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve


def fit(x: ArrayLike, y: ArrayLike, **options: Any) -> Fit:
    """Fit y to x by least squares. The options are model, degree, intercept, ridge, ceiling and direct.

    With no model named, a degree means a polynomial, a ceiling a logistic curve, and several inputs a
    multilinear fit. Rows with a missing value are left out and counted.
    """
    data, skipped = from_arrays(x, y)
    missing = [f"{counted(skipped, 'row')} with a missing value left out."] if skipped else []
    found = fit_table(data, options, skipped, [*missing, *units_of(data)])
    return replace(found, columns=data.rows(np.empty(0, np.intp)))


def fit_table(data: Dataset, options: dict[str, Any], skipped: int, remarks: list[str]) -> Fit:
    """Fit rows that were read from somewhere, adding what their reader had to say."""
    if len(data.y_names) > 1:
        raise InputError(f"A regression fits one target, and there are {len(data.y_names)}.")
    if skipped and not len(data):
        raise InputError("There are no points to fit: every row is missing a value.")
    found = solve(data, chosen_settings(options, data.inputs))
    return replace(found, rows_skipped=found.rows_skipped + skipped, remarks=(*found.remarks, *remarks))


def chosen_settings(options: dict[str, Any], inputs: int) -> RegressionSettings:
    """Unlike the window, a caller who names an option that the model would ignore is told so."""
    options = {name: value for name, value in options.items() if value is not None}
    takers = {option: [name for name in MODELS if option in MODELS[name].options()] for option in options}
    # An option that only one model takes implies that model.
    implied = [name for name in MODELS if [name] in takers.values()]
    settings = validated(RegressionSettings, {"model": (implied or models_for(inputs))[0]} | options)
    name = settings.model
    for option in sorted(options.keys() - {"model", *MODELS[name].options()}):
        if getattr(settings, option) != getattr(RegressionSettings(degree=1), option):
            others = listed(takers[option])
            raise InputError(f"The option '{option}' does not apply to the {name} model, only to {others}.")
    return settings
