"""Calculated columns, and keeping them true as the points are edited."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.data.columns import Column, WholeTable
from playground.data.dataset import Array, Dataset
from playground.data.formula import calculated, of_columns
from playground.data.formula.names import split_unit


def definition(text: str) -> tuple[str, str]:
    """The name and formula of "NAME=FORMULA". A formula alone is its own name."""
    name, _, formula = (" ".join(part.split()) for part in text.rpartition("="))
    if not formula:
        raise InputError("A calculated column needs a formula, such as T^2 or net = counts - 40.")
    # In brackets, no part of it can be taken for a unit.
    return name or (f"({formula})" if split_unit(formula)[1] else formula), formula


def sources(formula: str, names: Iterable[str]) -> tuple[str, ...]:
    """Which of these columns a formula uses."""
    return of_columns(formula, list(names)).names


def with_calculated(table: WholeTable, text: str) -> WholeTable:
    """A calculated column's name gives it a new formula, and those after it follow."""
    name, formula = definition(text)
    if name in table.named and name not in table.formulas:
        raise InputError(f"There is a column called '{name}' already. Write NAME = FORMULA with a new name.")
    table = table.with_column(Column(name, np.empty(0), formula=formula))
    limits.require_at_most(len(table.columns), limits.COLUMNS, "columns")
    table = recalculated(table)
    if len(table.ids) and np.isnan(table.named[name].values).all():
        raise InputError(f"{formula} has no value in any row.")
    return table


def recalculated(table: WholeTable) -> WholeTable:
    numbers: dict[str, Array] = {}
    for column in table.columns:
        if column.formula:
            values = _values(column.formula, numbers, column.values, table.ids < 0)
            table = table.with_column(column := replace(column, values=values))
        if not column.levels and not column.doubt:
            numbers[column.name] = column.values
    return table


def _values(formula: str, numbers: dict[str, Array], old: Array, drawn: Array) -> Array:
    """A point drawn on a calculated axis has nothing to calculate from, and stays where it was put."""
    new = np.broadcast_to(calculated(formula, numbers), len(drawn))
    new = np.where(np.isfinite(new), new, np.nan)
    if len(old) and drawn.any():
        for name in sources(formula, numbers):
            np.copyto(new, old, where=drawn & np.isnan(numbers[name]))
    return new


def settled(data: Dataset) -> Dataset:
    """After an edit: each point in exactly one level of a category, and every formula holding."""
    if data.raster and data.table.columns:
        raise InputError("Pictures have only pixels, and take no other column.")
    for category in data.categories:
        codes = category.codes(data.x)
        if not np.array_equal(category.indicators(codes), data.x[:, category.inputs]):
            data = data.with_values(category.name, codes)
    for name, formula in data.table.formulas.items():
        old = data.values(name)
        new = _values(formula, _before(data, name), old, data.drawn)
        if name not in data.other_names and np.isnan(new).any():
            raise InputError(f"{formula} would have no value there.")
        if name in data.y_names and data.classes:
            continue
        if not np.array_equal(old, new, equal_nan=True):
            data = data.with_values(name, new)
    return data


def _before(data: Dataset, name: str) -> dict[str, Array]:
    """The numbers that a calculated column is made from. Classes that were numbers count as those."""
    columns = (data.column(other).numbered() for other in made_from(data, name))
    return {column.name: column.values for column in columns if not column.levels}


def made_from(data: Dataset, name: str) -> tuple[str, ...]:
    earlier = data.table.columns[: data.names.index(name)]
    return sources(data.table.formulas[name], (each.name for each in earlier if not each.levels))


def dependent_inputs(data: Dataset) -> dict[int, tuple[str, ...]]:
    """The inputs that are calculated from other inputs alone, as T^2 is beside T, with those inputs."""
    found = {name: made_from(data, name) for name in data.table.formulas if name in data.x_names}
    return {data.x_names.index(n): used for n, used in found.items() if set(used) <= set(data.x_names)}


def fill_dependent(data: Dataset, x: Array, among: Iterable[int]) -> None:
    """Those of these columns of `x` that follow from its others."""
    for i, used in dependent_inputs(data).items():
        if i in among:
            numbers = {name: x[:, data.x_names.index(name)] for name in used}
            x[:, i] = calculated(data.table.formulas[data.x_names[i]], numbers)
