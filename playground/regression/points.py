"""Which points a regression takes, and how uncertain each is."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from playground.core.errors import InputError
from playground.core.notation import isolated
from playground.core.numbers import counted, short
from playground.data.dataset import Array, Dataset
from playground.data.formula.names import spellings, without_units
from playground.data.formula.reader import among, read
from playground.data.formula.tree import Node, named, number
from playground.regression.models.base import Model, Points
from playground.regression.models.formula import input_spellings
from playground.regression.settings import RegressionSettings

_PERCENT = re.compile(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*%\s*")


def sigma_formula(text: str, x_names: Sequence[str], y_name: str, columns: Sequence[str]) -> Node:
    if text.strip() in columns and not re.fullmatch(r"[\d.]+", text.strip()):
        return named(text.strip())
    if share := _PERCENT.fullmatch(text):
        return Node("*", (number(float(share[1]) / 100), named(y_name)))
    known = input_spellings(x_names) | {"y": y_name} | spellings(columns)
    try:
        return read(text, known, what=among("numeric column", without_units(columns)))
    except InputError as error:
        raise InputError(f"The uncertainty cannot be read. {error}") from None


def uncertainties(data: Dataset, text: str, target: int = 0) -> Array | None:
    """σ for each row, from a column, a constant, a percentage or a formula. NaN where there is none."""
    return _uncertainties(data, text, target, {})[0]


def sigma_columns(data: Dataset, text: str) -> list[str]:
    """Those that σ is taken from, other than the inputs and targets."""
    with suppress(InputError):
        if rule := _uncertainties(data.rows(slice(0)), text, 0, {})[1]:
            return [name for name in data.other_names if name in rule.names]
    return []


def _uncertainties(
    data: Dataset, text: str, target: int, extra: Mapping[str, Array]
) -> tuple[Array, Node] | tuple[None, None]:
    if not text.strip():
        return None, None
    columns, y_name = {**data.numbers(), **extra}, data.y_names[target]
    columns |= dict(zip((*data.x_names, y_name), (*data.x.T, data.y[:, target]), strict=True))
    tree = sigma_formula(text, data.x_names, y_name, list(columns))
    sigma = np.full(len(data), tree(columns), float)
    # A share of a negative y is still a size.
    return abs(sigma) if y_name in tree.names else sigma, tree


def used_rows(data: Dataset, settings: RegressionSettings) -> Array:
    """Which of all the rows, test rows too, are neither struck out nor out of range. Targets share them."""
    return ~np.any([np.zeros(len(data), bool), *_excluded(data, settings).values()], axis=0)


def _excluded(data: Dataset, settings: RegressionSettings) -> dict[str, Array]:
    reasons = {}
    if settings.struck:
        reasons["struck out"] = np.isin(data.ids, settings.struck)
    if settings.x_range:
        (low, high), x = sorted(settings.x_range), data.x[:, data.first_number]
        reasons[f"outside the range {short(low, 6)} to {short(high, 6)}"] = (x < low) | (x > high)
    return reasons


def chosen_points(
    data: Dataset, settings: RegressionSettings, model: Model, target: int, extra: Mapping[str, Array] = {}
) -> tuple[Points, Array, list[str]]:
    """The points to fit, which of the training points are set aside, and why."""
    _require_fit(data, model)
    training, (sigma, rule) = data.training, _uncertainties(data, settings.sigma, target, extra)
    sigma = None if sigma is None else sigma[~data.test]
    reasons = _excluded(training, settings)
    if sigma is not None:
        reasons["without an uncertainty"] = np.isnan(sigma)
    aside, causes = np.zeros(len(training), bool), []
    for reason, mask in reasons.items():
        if count := int((mask & ~aside).sum()):
            causes.append(f"{counted(count, 'point')} {'is' if count == 1 else 'are'} {reason}")
        aside |= mask
    if aside.all():
        raise InputError(f"No point is left to fit: {'; '.join(causes)}.")
    names = tuple(map(isolated, (*data.x_names, data.y_names[target])))
    y, y_name = training.y[:, target], data.y_names[target]
    points = Points(training.x, y, names, sigma, data.x_names, {}, rule, y_name).rows(~aside)
    if points.sigma is not None and len(bad := np.flatnonzero(points.sigma <= 0)):
        hint = " For counts, use sqrt(max(y, 1))." * bool(points.y[bad[0]] == 0)
        raise InputError(
            f"An uncertainty must be above 0, and {settings.sigma.strip()} is {short(points.sigma[bad[0]])} "
            f"where {names[0]} = {short(points.x[bad[0], 0], 6)}.{hint}"
        )
    return points, aside, [f"{cause}, and so left out of the fit." for cause in causes]


def _require_fit(data: Dataset, model: Model) -> None:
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
