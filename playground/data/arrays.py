"""A Python caller's lists, arrays and frames as points."""

import numpy as np
from numpy.typing import ArrayLike

from playground.data import limits
from playground.data.dataset import Array, Dataset, input_names, subscript
from playground.data.errors import InputError


def as_columns(values: ArrayLike, name: str) -> Array:
    """A view of a caller's numbers with one row per point; a flat list is one column."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold numbers, with the same count in every row.") from None
    if array.ndim > 2:
        raise InputError(f"{name} must have one row per point, but it has {array.ndim} dimensions.")
    return array.view() if array.ndim == 2 else array.reshape(-1, 1)


def from_arrays(x: ArrayLike, y: ArrayLike, classify: bool = False) -> tuple[Dataset, int]:
    """The points that a caller passed, and how many rows were left out for a missing value."""
    inputs = as_columns(x, "x")
    classes: tuple[str, ...] = ()
    if classify:
        classes, targets = _numbered(y)
    else:
        targets = as_columns(y, "y")
    if len(inputs) != len(targets):
        raise InputError(f"x has {len(inputs):,} rows but y has {len(targets):,}.")
    if not inputs.shape[1] or not targets.shape[1]:
        raise InputError("x and y each need at least one column.")
    limits.require_at_most(len(inputs), limits.ROWS, "rows")
    limits.require_at_most(inputs.shape[1], limits.INPUTS, "inputs")
    limits.require_at_most(targets.shape[1], limits.TARGETS, "targets")
    count = targets.shape[1]
    y_names = ("y",) if count == 1 else tuple(f"y{subscript(k + 1)}" for k in range(count))
    data = Dataset(
        inputs,
        targets,
        np.zeros(len(inputs), bool),
        input_names(inputs.shape[1]),
        ("class",) if classify else y_names,
        classes,
    )
    if np.isfinite(inputs).all() and np.isfinite(targets).all():
        return data, 0
    whole = np.flatnonzero(np.isfinite(inputs).all(axis=1) & np.isfinite(targets).all(axis=1))
    return data.rows(whole), len(data) - len(whole)


def _numbered(labels: ArrayLike) -> tuple[tuple[str, ...], Array]:
    """Class names in sorted order, and each label's index among them (NaN where it is missing)."""
    values = np.asarray(labels)
    if values.ndim > 1 and values.size != len(values):
        raise InputError("To classify, y must be one label per point.")
    values = values.ravel()
    text = values.astype(str)
    known = ~np.isin(text, ("nan", "None", "<NA>", ""))
    numeric = values.dtype.kind in "iuf"
    names, indices = np.unique((values if numeric else text)[known], return_inverse=True)
    limits.require_at_most(len(names), limits.CLASSES, "classes")
    numbers = np.full((len(values), 1), np.nan)
    numbers[known, 0] = indices
    return tuple(str(name).removesuffix(".0") if numeric else str(name) for name in names), numbers
