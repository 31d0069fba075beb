"""From points and settings to a fit, and from a fit's numbers back to its curve."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.notation import isolated
from playground.data.dataset import Array, Dataset
from playground.data.formula.names import without_unit
from playground.data.origins import date_origins
from playground.regression.fit import Fit
from playground.regression.points import chosen_points
from playground.regression.settings import RegressionSettings, applied, model_of


def solve(
    data: Dataset,
    settings: RegressionSettings,
    target: int = 0,
    quick: bool = False,
    last: Mapping[str, float] = {},
    extra: Mapping[str, Array] = {},
) -> Fit:
    """Fit the training points. `quick` leaves out the exact solver and the search, too slow for a drag.

    A formula keeps to its `last` parameters among equally good ones. σ may name `extra` columns.
    """
    model = model_of(settings)
    with np.errstate(all="ignore"):
        points, aside, remarks = chosen_points(data, settings, model, target, extra)
        found = model.fit(points._replace(last=last), quick)
    if parameters := found.function.names():
        twins = (isolated(name) for name in map(without_unit, data.other_names) if name in parameters)
        remarks += [f"{name} is fitted as a parameter. Its column is not an input." for name in twins]
    left_out = aside.copy()
    left_out[~aside] = found.left_out
    return Fit(
        **vars(replace(found, left_out=left_out, remarks=(*found.remarks, *remarks))),
        settings=applied(settings),
        x_names=data.x_names,
        y_name=data.y_names[target],
        target=target,
        categories=data.categories,
        origins=date_origins(data),
        points=points.rows(~found.left_out),
        rows_skipped=int(left_out.sum()),
    )


@dataclass(frozen=True)
class Rebuilt:
    """A fit's curve without its points, from its `settings`, `x_names` and the numbers in its `values`."""

    settings: RegressionSettings
    x_names: tuple[str, ...]
    values: Sequence[float]

    def predict(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            points = np.reshape(x, (-1, len(self.x_names)))
            return model_of(self.settings).evaluate(self.values, points, self.x_names)
