"""Takes a caller's list, array or frame apart into columns. Frames are known by their manners alone."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array

KINDS = {"f": "numbers", "M": "dates", "m": "durations"}


def column_labels(values: Any) -> list[Any] | None:
    """Of a frame, a dictionary or a structured array."""
    if isinstance(values, Mapping):
        return list(values)
    if isinstance(values, np.ndarray):
        return list(values.dtype.names or ()) or None
    return next(
        (list(getattr(values, a)) for a in ("column_names", "columns") if hasattr(type(values), a)), None
    )


def split(values: Any, name: str, labels: list[Any] | None = None) -> list[Array]:
    """Flat arrays of one length. `labels` chooses among the columns of a frame."""
    if (own := column_labels(values)) is None:
        return list(_matrix(values, name).T)
    parts = [_matrix(values[label], f"The column {label!r}") for label in labels or own]
    if any(part.shape != (len(parts[0]), 1) for part in parts):
        raise InputError(f"The columns of {name} need different names, and one value in each row.")
    return [part[:, 0] for part in parts]


def _matrix(values: Any, name: str) -> Array:
    try:
        listed = isinstance(values, list | tuple)
        if listed and any(map(_has_mask, set(map(type, values)))):
            array = _as_objects(values)
        else:
            array = np.asarray(values)
            if listed and array.dtype.kind not in "biufc":
                # NumPy would make a list all one type: NaN into "nan", or 3 into three days.
                array = _as_objects(values)
        if _has_mask(type(values)):
            array = array.astype(array.dtype if array.dtype.kind in "fcMm" else object)
            array[np.ma.getmaskarray(values)] = None
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"{name} must hold numbers, with the same count in every row.") from None
    if array.ndim > 2:
        raise InputError(f"{name} must have one row per point, but it has {array.ndim} dimensions.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def _has_mask(kind: type) -> bool:
    return hasattr(kind, "recordmask")


def _as_objects(rows: Any) -> Array:
    return np.array([list(row) if getattr(row, "ndim", 0) else row for row in rows], object)


def is_missing(value: Any) -> bool:
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return isinstance(value, float | np.generic) and bool(value != value)


def typed(column: Array, name: str) -> Array:
    """One of the KINDS, with NaN or NaT for what is missing."""
    try:
        if column.dtype == object:
            column = _of_one_type(column)
        if column.dtype.kind == "c":
            raise InputError(f"{name} holds complex numbers. Pass their real part or their size.")
        if column.dtype.kind == "m" and np.datetime_data(column.dtype)[0] in ("Y", "M"):
            raise InputError(f"{name} holds months or years, which are no fixed number of days.")
        return column if column.dtype.kind in "Mm" else column.astype(float, copy=False)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"{name} must hold numbers, dates or durations: one kind in a column, "
            "and the same count in every row."
        ) from None


def _of_one_type(column: Array) -> Array:
    known = ~np.fromiter(map(is_missing, column), bool, len(column))
    values = [_plain(value) for value in column[known]]
    if len(set(map(type, values))) > 1:
        raise TypeError
    present = np.array(values)
    result = np.full(len(column), None, present.dtype)
    result[known] = present
    return result


def _plain(value: Any) -> Any:
    if isinstance(value, np.datetime64 | np.timedelta64):
        return value
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    if isinstance(value, date):
        return np.datetime64(value)
    if isinstance(value, timedelta):
        return np.timedelta64(value)
    if isinstance(value, complex | np.complexfloating):
        raise TypeError
    return float(value)


def in_days(column: Array, origin: datetime | None) -> Array:
    """Dates since `origin`, and durations, whatever unit they are stored in. Numbers stay as they are."""
    if column.dtype.kind == "f":
        return column
    whole = column.astype(f"{column.dtype.kind}8[us]")
    tick = np.timedelta64(1, "us")
    # Subtracting in nanoseconds could overflow, so their remainder is added afterwards.
    rest = 0 if np.can_cast(column.dtype, whole.dtype) else (column - whole) / tick
    return ((whole if origin is None else whole - np.datetime64(origin)) / tick + rest) / 86_400e6


def earliest(column: Array, name: str) -> datetime:
    known = column[~np.isnat(column)]
    first = known.min().astype("M8[us]").item() if len(known) else datetime(1970, 1, 1)
    if not isinstance(first, datetime):
        raise InputError(f"{name} holds a date outside the years 1 to 9999.")
    return first
