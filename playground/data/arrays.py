"""A Python caller's lists, arrays and frames as points. Frames are known by their manners alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.core import limits
from playground.core.errors import InputError
from playground.data.choosing import encoded, encoded_like
from playground.data.columns import Category, Column
from playground.data.dataset import Array, Dataset, input_names
from playground.data.origins import counting, date_origins

_SOURCE, _IN_DAYS = "From Python. ", "is in days."
KINDS = {"f": "numbers", "M": "dates", "m": "durations"}


def as_columns(values: ArrayLike, name: str) -> Array:
    """A caller's numbers with one row per point; a flat list is one column. Floats are not copied."""
    if _is_plain(values):
        array = np.asarray(values, float)
        return array.view() if array.ndim == 2 else array.reshape(-1, 1)
    columns = [typed(column, name) for column in split(values, name)]
    for column in columns:
        _require_kind(column, "f", name)
    return _stacked(columns)


def from_arrays(x: ArrayLike, y: ArrayLike, classify: bool = False) -> tuple[Dataset, int]:
    """The points that a caller passed, and how many rows were left out for a missing value."""
    _require_one_index(x, y)
    inputs, targets = split(x, "x"), split(y, "y")
    if not inputs or not targets:
        raise InputError("x and y each need at least one column.")
    if classify and len(targets) > 1:
        raise InputError("To classify, y must be one label per point.")
    if len(inputs[0]) != len(targets[0]):
        raise InputError(f"x has {len(inputs[0]):,} rows but y has {len(targets[0]):,}.")
    limits.require_at_most(len(inputs[0]), limits.ROWS, "rows")
    limits.require_at_most(len(inputs), limits.INPUTS, "inputs")
    limits.require_at_most(len(targets), limits.TARGETS, "targets")
    x_names = _names(column_labels(x)) or input_names(len(inputs))
    y_names = _target_names(y, len(targets), classify, x_names)
    labels = column_labels(x)
    texts = (
        {}
        if _is_plain(x)
        else {
            name: _as_text(name, column)
            for name, column, label in zip(x_names, inputs, labels or x_names, strict=True)
            if _is_text(column) or _is_categorical(x[label] if labels else x)  # type: ignore[index]
        }
    )
    inputs = [texts[n].values if n in texts else column for n, column in zip(x_names, inputs, strict=True)]
    named = zip((*x_names, *y_names), inputs if classify else inputs + targets, strict=False)
    columns = {name: typed(column, name) for name, column in named}
    origins = {name: earliest(column, name) for name, column in columns.items() if column.dtype.kind == "M"}
    units = [f"{name} {_IN_DAYS}" for name, column in columns.items() if column.dtype.kind == "m"]
    units = counting(origins) + units
    numbers = [in_days(column, origins.get(name)) for name, column in columns.items()]
    points = as_columns(x, "x") if _is_plain(x) else _stacked(numbers[: len(inputs)])
    numbers = numbers[len(inputs) :]
    finite = np.isfinite(points)
    # Looking along each short row is slow, and seldom needed.
    whole: Any = np.ones(len(points), bool) if finite.all() else finite.all(axis=1)
    whole &= np.isfinite(numbers).all(axis=0)
    classes: tuple[str, ...] = ()
    if classify:
        classes, indices = _numbered(targets[0], whole)
        limits.require_at_most(len(classes), limits.CLASSES, "classes")
        whole &= np.isfinite(indices)
        numbers.append(indices)
    data = Dataset(
        points,
        _stacked(numbers),
        np.zeros(len(whole), bool),
        x_names,
        y_names,
        classes,
        source=_SOURCE + " ".join(units) if units else "",
    )
    data = data if whole.all() else data.rows(whole)
    if texts and len(data):
        points, x_names, categories = encoded(
            [Column(n, data.values(n), texts[n].levels if n in texts else ()) for n in x_names]
        )
        data = replace(data, x=points, x_names=x_names, categories=categories)
    return data, len(whole) - len(data)


def _is_categorical(values: Any) -> bool:
    kind = getattr(values, "dtype", None) or getattr(values, "type", "")
    return str(kind).lower().startswith(("categor", "enum", "dictionary"))


def _is_text(column: Array) -> bool:
    """Words alone. Among numbers, a word is more likely a slip than a category."""
    if column.dtype.kind not in "OUT":
        return False
    if not isinstance(next((value for value in column if not is_missing(value)), None), str):
        return False
    words = {value if isinstance(value, str) else 0 for value in column if not is_missing(value)}
    return not any(map(_is_number, words))


def _is_number(value: Any) -> bool:
    try:
        return float(value) == float(value)
    except ValueError:
        return False


def _as_text(name: str, column: Array) -> Column:
    levels, codes = _numbered(column, np.ones(len(column), bool))
    return Column(name, codes, levels)


def inputs_like(data: Dataset, x: Any) -> Array:
    """A caller's x as the inputs of `data`: a frame's columns by name, and dates from the same origins."""
    names = tuple(data.input_columns)
    if len(names) > 1 and column_labels(x) is None and np.shape(_index(x)) == (len(names),):
        # One row of a frame, if it is labelled with names and not with row numbers.
        x = dict(x.items()) if all(isinstance(label, str) for label in x.index) else x
    _require_one_index(x)
    labels = column_labels(x)
    columns = split(x, "x", labels and _matching(labels, names))
    if labels is None and len(names) > 1 and np.ndim(x) == 1:
        # One point, or none.
        columns = list(columns[0][:, None]) or columns * len(names)
    if len(columns) != len(names):
        raise InputError(f"Each point needs one value per input: {len(names)}, not {len(columns)}.")
    origins, found = date_origins(data), []
    for name, values in zip(names, columns, strict=True):
        if isinstance(data.input_columns[name], Category):
            found.append(_as_text(name, values))
            continue
        column = typed(values, name)
        _require_kind(
            column, "M" if name in origins else "m" if f". {name} {_IN_DAYS}" in data.source else "f", name
        )
        found.append(Column(name, in_days(column, origins.get(name))))
    return encoded_like(data, found)


def units_of(data: Dataset) -> list[str]:
    """What `from_arrays` made of dates and durations, as a note if there is anything to say."""
    return [data.source.removeprefix(_SOURCE)] if data.source else []


def _is_plain(values: Any) -> bool:
    return type(values) is np.ndarray and values.dtype.kind in "biuf" and values.ndim <= 2


def _stacked(columns: list[Array]) -> Array:
    return np.column_stack(columns) if columns else np.empty((0, 0))


def _require_kind(column: Array, kind: str, name: str) -> None:
    # Nothing but gaps reads as numbers, whatever it stands for.
    if column.dtype.kind != kind and not (column.dtype.kind == "f" and np.isnan(column).all()):
        raise InputError(f"{name} holds {KINDS[column.dtype.kind]}, but the model takes {KINDS[kind]}.")


def _index(values: Any) -> Any:
    index = getattr(values, "index", None)
    return index if hasattr(index, "equals") else None


def _require_one_index(*arguments: Any) -> None:
    parts = [part for each in arguments for part in (each.values() if isinstance(each, Mapping) else [each])]
    indexes = [index for index in map(_index, parts) if index is not None]
    if any(len(index) == len(indexes[0]) and not index.equals(indexes[0]) for index in indexes):
        raise InputError(
            "The columns have different indexes, so their rows may not belong together. "
            "Align them, or pass .to_numpy() to pair them in order."
        )


def _names(labels: Sequence[Any] | None) -> tuple[str, ...]:
    """Columns that are only numbered from 0 are called what an array's would be."""
    labels = labels or ()
    if set(labels) == set(range(len(labels))):
        return tuple(input_names(len(labels))[int(label)] for label in labels)
    names = tuple(" ".join(str(label).split()) for label in labels)
    if len(set(names)) < len(names):
        raise InputError("The columns need different names.")
    return names


def _target_names(y: Any, count: int, classify: bool, taken: tuple[str, ...]) -> tuple[str, ...]:
    """Its own, where the inputs have theirs."""
    plain = ["class"] if classify else [name.replace("x", "y") for name in input_names(count)]
    own = column_labels(y) or [getattr(y, "name", None)]
    named = (
        taken != input_names(len(taken)) and len(own) == count and all(n and isinstance(n, str) for n in own)
    )
    names: list[str] = []
    for name in _names(own) if named else plain:
        while name in (*taken, *names):
            name += "′"
        names.append(name)
    return tuple(names)


def _matching(labels: list[Any], wanted: tuple[str, ...]) -> list[Any]:
    found = dict(zip(_names(labels), labels, strict=True))
    missing = [name for name in wanted if name not in found]
    if not missing:
        return [found[name] for name in wanted]
    # With no names on one side, there is only the order to go by.
    if wanted == input_names(len(wanted)) or labels == list(range(len(labels))):
        return labels
    raise InputError(f"x has no column '{missing[0]}'. The model's inputs are {', '.join(wanted)}.")


def _numbered(labels: Array, usable: Array) -> tuple[tuple[str, ...], Array]:
    """Class names in sorted order, and each label's index among them (NaN where it is missing)."""
    known = usable & (
        ~np.fromiter(map(is_missing, labels), bool) if labels.dtype == object else labels == labels
    )
    values = labels[known]
    if values.dtype == object:
        if any(isinstance(value, list | tuple | set | dict) for value in values):
            raise InputError("To classify, y must be one label per point.")
        # Numbers stay numbers, so that 2 comes before 10.
        values = np.array(values.tolist())
    numeric = values.dtype.kind in "iuf"
    if not numeric:
        values = values.astype(str)
        known[known] = values != ""
        values = values[values != ""]
    names, indices = np.unique(values, return_inverse=True)
    numbers = np.full(len(labels), np.nan)
    numbers[known] = indices
    return tuple(str(name).removesuffix(".0") if numeric else str(name) for name in names), numbers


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
