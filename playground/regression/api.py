"""`playground.fit`, and the checks that it shares with the command line."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.core.errors import InputError
from playground.core.validation import validated
from playground.data.arrays import from_arrays, inputs_like, units_of
from playground.data.dataset import Array, Dataset
from playground.regression import notes
from playground.regression.fit import Fit
from playground.regression.models import MODELS
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CallersFit(Fit):
    """Reads new inputs as the fitted ones were read."""

    # The columns of the fitted points, with no rows.
    columns: Dataset

    def _points(self, x: ArrayLike) -> Array:
        return inputs_like(self.columns, x)


def fit(x: ArrayLike, y: ArrayLike, **options: Any) -> Fit:
    """Fit y to x by least squares. The options are model, degree, intercept, ridge, ceiling and direct.

    With no model named, a degree means a polynomial, a ceiling a logistic curve, and several inputs a
    multilinear fit. Rows with a missing value are left out and counted.
    """
    data, skipped = from_arrays(x, y)
    missing = [f"{notes.counted(skipped, 'row')} with a missing value left out."] if skipped else []
    found = fit_table(data, options, skipped, [*missing, *units_of(data)])
    parts = {field.name: getattr(found, field.name) for field in fields(found)}
    return CallersFit(**parts, columns=data.rows(np.empty(0, np.intp)))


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
    implied = "polynomial" if "degree" in options else "logistic" if "ceiling" in options else None
    name = options.setdefault("model", implied or ("multilinear" if inputs > 1 else "linear"))
    if not isinstance(name, str) or name not in MODELS:
        raise InputError(f"There is no model {name!r}. The models are {notes.listed(list(MODELS))}.")
    settings, defaults = validated(RegressionSettings, options), RegressionSettings()
    for option in sorted(options.keys() - {"model", *MODELS[name].options}):
        harmless = 1 if option == "degree" else getattr(defaults, option)
        if getattr(settings, option) != harmless:
            takers = notes.listed([key for key, model in MODELS.items() if option in model.options])
            raise InputError(f"The option '{option}' does not apply to the {name} model, only to {takers}.")
    return settings
