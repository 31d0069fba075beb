"""One point as a user types it: numbers, a category's level by name, and dates."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import ArrayLike

from playground.core import limits
from playground.core.errors import InputError
from playground.core.notation import isolated
from playground.core.numbers import listed
from playground.data.calculating import dependent_inputs, fill_dependent
from playground.data.choosing import encoded_like
from playground.data.columns import Category, Column
from playground.data.dataset import Dataset
from playground.data.origins import ZERO, Origins, date_origins, days_since, written


def asked_inputs(data: Dataset) -> list[str]:
    """Those that do not follow from the others, as T^2 does from T."""
    dependent = {data.x_names[i] for i in dependent_inputs(data)}
    return [name for name in data.input_columns if name not in dependent]


def for_each_group(data: Dataset, cells: Sequence[str]) -> list[Sequence[str]]:
    """If only a category of a few levels is left out, the cells with each of them."""
    names = asked_inputs(data)
    if (
        len(data.categories) != 1
        or len(cells) != len(names) - 1
        or len(data.categories[0].levels) > limits.CLASSES
    ):
        return [cells]
    place = names.index(data.categories[0].name)
    return [[*cells[:place], level, *cells[place:]] for level in data.categories[0].levels]


def typed_point(
    data: Dataset, cells: Sequence[str], number: Callable[[str, str], float]
) -> tuple[float, ...]:
    """From a cell for each input, or for each that is asked for. `number` gets a name and its cell."""
    names = list(data.input_columns) if len(cells) == len(data.input_columns) else asked_inputs(data)
    if len(cells) != len(names):
        wanted = listed([*map(isolated, names)]) if len(names) <= 12 else "in the table's order"
        raise InputError(f"One value is needed for each input ({wanted}): {len(names)}, not {len(cells)}.")
    typed, origins = dict(zip(names, map(str.strip, cells), strict=True)), date_origins(data)

    def column(name: str) -> Column:
        if data.levels(name):
            return Column(name, np.zeros(1), (typed[name],))
        if (days := days_since(origins.get(name, ZERO), typed.get(name, ""))) is not None:
            return Column(name, np.r_[days])
        return Column(name, np.r_[number(name, typed[name]) if name in typed else np.nan])

    x = encoded_like(data, [*map(column, data.input_columns)])
    fill_dependent(data, x, np.flatnonzero(np.isnan(x[0])).tolist())
    if not np.isfinite(x).all():
        raise InputError("An input that is calculated from the others has no value there.")
    return tuple(x[0].tolist())


def as_typed(
    x: ArrayLike, names: Sequence[str], categories: Sequence[Category], origins: Origins
) -> dict[str, float | str]:
    """The way back from `typed_point`: a cell for each column."""
    row = np.atleast_1d(np.asarray(x, float))
    cells: list[tuple[str, float | str]] = [
        (name, _as_date(value, origins.get(name, ZERO)))
        for name, value in zip(names, row.tolist(), strict=True)
    ]
    for category in sorted(categories, key=lambda each: -each.start):
        code = category.codes(row[None])
        one = (category.indicators(code) == row[category.inputs]).all()
        cells[category.inputs] = [(category.name, category.levels[int(code[0])] if one else "a mixture")]
    return dict(cells)


def _as_date(days: float, origin: datetime) -> float | str:
    """To the second. A duration, or a day beyond the calendar, stays a number."""
    with suppress(OverflowError):
        return days if origin == ZERO else written(origin + timedelta(seconds=round(days * 86_400)))
    return days
