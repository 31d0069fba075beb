"""From points and settings to a fit."""

import numpy as np

from playground.core.errors import InputError
from playground.core.notation import isolated
from playground.data.dataset import Dataset
from playground.regression.fit import Fit
from playground.regression.models.base import Model, Points
from playground.regression.settings import RegressionSettings, applied, model_of


def solve(data: Dataset, settings: RegressionSettings, target: int = 0, quick: bool = False) -> Fit:
    """Fit the training points. `quick` leaves out the exact solver, which a drag cannot wait for."""
    model = model_of(settings)
    with np.errstate(all="ignore"):
        found = model.fit(training_points(data, model, target), quick)
    return Fit(
        **vars(found),
        settings=applied(settings),
        x_names=data.x_names,
        y_name=data.y_names[target],
        target=target,
        rows_skipped=int(found.left_out.sum()),
    )


def training_points(data: Dataset, model: Model, target: int) -> Points:
    """The points to fit, or the reason why this model cannot take them."""
    if data.classes:
        raise InputError("Regression needs numbers to fit, and these points have classes. Use a network.")
    if not len(data):
        raise InputError("There are no points to fit.")
    if not data.training_count:
        raise InputError("Every point is a test point, so there are none to fit.")
    if data.inputs > 1 and not model.many_inputs:
        raise InputError(
            f"The {model.title.lower()} model takes one input, and these points have {data.inputs}. "
            "Use the multilinear model."
        )
    names = tuple(map(isolated, (*data.x_names, data.y_names[target])))
    return Points(data.training.x, data.training.y[:, target], names)
