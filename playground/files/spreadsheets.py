"""Points, predictions and other columns as CSV, at full precision."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

import numpy as np

from playground.data.dataset import Array, Dataset
from playground.data.origins import date_origins, written
from playground.files.model import Model

# A heading, and either numbers or an array of text.
Column = tuple[str, Array]
LIKE_A_FORMULA = r"(?![+-]\d+(?:\.\d+)?\Z)(?=\s*[=+\-@])"
# Few enough cells at once for the window to stay smooth beside an export.
CELLS = 10_000


def point_columns(data: Dataset) -> list[Column]:
    targets = _numbered(data, data.y_names, data.y)
    if data.classes:
        targets = [(data.y_names[0], _texts(data.classes)[data.labels])]
    sets = _texts(("train", "test"))[data.test.astype(np.intp)]
    return [*input_columns(data, data.x), *targets, ("set", sets)]


def input_columns(data: Dataset, x: Array) -> list[Column]:
    return _numbered(data, data.x_names, x)


def prediction_columns(model: Model, x: Array) -> list[Column]:
    """For classes, each one's probability and then the likeliest. A row with a gap gets no prediction."""
    y, classes = model.predict(x), model.data.classes
    y[np.isnan(x).any(axis=1)] = np.nan
    if not classes:
        return [(f"predicted {name}", values) for name, values in _numbered(model.data, model.targets, y)]
    likeliest = np.where(np.isnan(y).any(axis=1), len(classes), y.argmax(axis=1))
    chances = [(f"P({name})", values) for name, values in zip(classes, y.T, strict=True)]
    return [*chances, (f"predicted {model.targets[0]}", _texts((*classes, ""))[likeliest])]


def csv_text(columns: Sequence[Column]) -> Iterator[str]:
    """The header, then some rows at a time. A value that is missing is an empty cell."""
    yield _lines([_texts([name for name, _ in columns]).tolist()])
    step = CELLS // len(columns)
    for start in range(0, len(columns[0][1]), step):
        parts = (values[start : start + step] for _, values in columns)
        yield _lines(
            list(zip(*(np.where(part == part, part, np.array(None)) for part in parts), strict=True))
        )


def csv_file(columns: Sequence[Column]) -> Iterator[bytes]:
    words = [name for name, _ in columns]
    words += [word for _, values in columns if values.dtype == object for word in set(values)]
    if not "".join(words).isascii():
        # Without this mark, Excel takes UTF-8 for a legacy code page.
        yield "\N{BYTE ORDER MARK}".encode()
    for text in csv_text(columns):
        yield text.encode()


def _lines(rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _numbered(data: Dataset, names: Sequence[str], values: Array) -> list[Column]:
    since = {name: f"{name} (days since {written(day)})" for name, day in date_origins(data).items()}
    return [(since.get(name, name), column) for name, column in zip(names, values.T, strict=True)]


def _texts(words: Sequence[str]) -> Array:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    words = [word.replace("\r", "\n") for word in words]
    return np.array([f"'{word}" if re.match(LIKE_A_FORMULA, word) else word for word in words], object)
