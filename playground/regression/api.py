"""`playground.fit`, and the checks that it shares with the command line."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.core.errors import InputError
from playground.core.numbers import counted, listed
from playground.core.validation import validated
from playground.data.arrays import as_columns, from_arrays, inputs_like, units_of
from playground.data.dataset import Array, Dataset
from playground.regression.fit import Fit
from playground.regression.models import MODELS, models_for
from playground.regression.questions import UnreachedError
from playground.regression.settings import SHARED, RegressionSettings
from playground.regression.solve import solve

_GIVEN = "the given sigma"


def fit(x: ArrayLike, y: ArrayLike, **options: Any) -> Fit:
    """Fit y to x by least squares. The options are the fields of `RegressionSettings`.

    With no model named, a formula means itself, a degree a polynomial, a ceiling a logistic curve, and
    several inputs a multilinear fit. Rows with a missing value are left out and counted.
    """
    data, skipped = from_arrays(x, y)
    missing = [f"{counted(skipped, 'row')} with a missing value left out."] if skipped else []
    extra, sigma, at = {}, options.get("sigma"), options.get("at")
    if sigma is not None and np.ndim(sigma):
        column = as_columns(sigma, "sigma")
        if column.shape != (len(data) + skipped, 1):
            raise InputError(f"sigma needs one value for each of the {len(data) + skipped:,} rows.")
        extra, options["sigma"] = {_GIVEN: column[data.ids, 0]}, _GIVEN
    if at is not None:
        options["at"] = inputs_like(data, at if np.ndim(at) or isinstance(at, Mapping) else [at])
    found = fit_table(data, options, skipped, [*missing, *units_of(data)], extra)
    return replace(found, columns=data.rows(np.empty(0, np.intp)))


def fit_table(
    data: Dataset, options: dict[str, Any], skipped: int, remarks: list[str], extra: Mapping[str, Array] = {}
) -> Fit:
    """Fit rows that were read from somewhere, adding what their reader had to say."""
    if len(data.y_names) > 1:
        raise InputError(f"A regression fits one target, and there are {len(data.y_names)}.")
    if skipped and not len(data):
        raise InputError("There are no points to fit: every row is missing a value.")
    found = solve(data, chosen_settings(options, data.inputs), extra=extra)
    # A question that cannot be understood is refused now.
    _ = found.derived, found.predictions
    for y in found.settings.x_for:
        try:
            remarks = [*remarks, *filter(None, [found.unreached(y, found.x_for(y))])]
        except UnreachedError as error:
            remarks = [*remarks, str(error)]
    return replace(found, rows_skipped=found.rows_skipped + skipped, remarks=(*found.remarks, *remarks))


def chosen_settings(options: dict[str, Any], inputs: int) -> RegressionSettings:
    """Unlike the window, a caller who names an option that the model would ignore is told so."""
    options = {name: _as_setting(name, value) for name, value in options.items() if value is not None}
    if not str(options.get("formula", "x")).strip():
        raise InputError("The formula is empty. Try a + b*x.")
    takers = {option: [name for name in MODELS if option in MODELS[name].options()] for option in options}
    # An option that only one model takes implies that model.
    implied = [name for name in MODELS if [name] in takers.values()]
    settings = validated(RegressionSettings, {"model": (implied or models_for(inputs))[0]} | options)
    name = settings.model
    for option in sorted(options.keys() - {"model", *SHARED, *MODELS[name].options()}):
        if getattr(settings, option) != getattr(RegressionSettings(degree=1), option):
            others = listed(takers[option])
            raise InputError(f"The option '{option}' does not apply to the {name} model, only to {others}.")
    return settings


def _as_setting(name: str, value: Any) -> Any:
    """Settings hold tuples and text, where a caller may pass a dict or one value."""
    if isinstance(value, Mapping):
        return [f"{key} = {text}" for key, text in value.items()] if name == "derive" else list(value.items())
    if name in ("derive", "x_for") and np.isscalar(value):
        return [value]
    return str(value) if name == "sigma" else value
