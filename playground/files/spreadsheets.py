"""Points, predictions and other columns as CSV, at full precision."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import replace

import numpy as np

from playground.data import columns as kept
from playground.data.choosing import encoded_like
from playground.data.dataset import Array, Dataset
from playground.data.listing import whole
from playground.data.origins import date_origins, heading
from playground.files.model import Model

# A heading, and either numbers or an array of text.
Column = tuple[str, Array]
LIKE_A_FORMULA = r"(?![+-]\d+(?:\.\d+)?\Z)(?=\s*[=+\-@])"
# Few enough cells at once for the window to stay smooth beside an export.
CELLS = 10_000
# Whether the spreadsheet that will open a file writes 1,5. The window sets it round an export.
DECIMAL_COMMA = ContextVar("decimal_comma", default=False)


def point_columns(
    data: Dataset, model: Model | None = None, left_out: Sequence[int] | Array = ()
) -> list[Column]:
    """Inputs, targets, other columns, each row's set and any predictions. A row with a gap is in no set."""
    table = whole(data)
    kinds = np.select([table.aside, np.isin(table.ids, left_out)], [2, 3], table.test)
    sets = _texts(("train", "test", "", "left out"))[kinds]
    names = (*data.input_columns, *data.y_names, *(name for name in data.other_names if name != "set"))
    own = [table.named[name].labelled() if data.levels(name) else table.named[name] for name in names]
    columns = [*_written(data, own), ("set", sets)]
    if model:
        columns += prediction_columns(model, encoded_like(data, own[: len(data.input_columns)], []))
    return columns


def input_columns(data: Dataset, x: Array) -> list[Column]:
    return _written(data, [*map(replace(data, x=x.view()).column, data.input_columns)])


def _written(data: Dataset, columns: Sequence[kept.Column]) -> list[Column]:
    return [
        (name, each.looked_up(_texts(each.levels).tolist(), "") if each.levels else each.values)
        for name, each in zip(_headings(data, [each.name for each in columns]), columns, strict=True)
    ]


def prediction_columns(model: Model, x: Array) -> list[Column]:
    """For classes, each one's probability and then the likeliest. A row with a gap gets no prediction."""
    y, classes = model.predict(x), model.data.classes
    y[np.isnan(x).any(axis=1)] = np.nan
    if not classes:
        return [(f"predicted {n}", v) for n, v in zip(_headings(model.data, model.targets), y.T, strict=True)]
    likeliest = np.where(np.isnan(y).any(axis=1), len(classes), y.argmax(axis=1))
    chances = [(f"P({name})", values) for name, values in zip(classes, y.T, strict=True)]
    return [*chances, (f"predicted {model.targets[0]}", _texts((*classes, ""))[likeliest])]


def text_column(heading: str, words: Sequence[str]) -> Column:
    return heading, _texts([word.encode(errors="replace").decode() for word in words])


def csv_text(columns: Sequence[Column]) -> Iterator[str]:
    """The header, then some rows at a time. A value that is missing is an empty cell."""
    yield _lines([_texts([name for name, _ in columns]).tolist()])
    step = CELLS // len(columns)
    for start in range(0, len(columns[0][1]), step):
        parts = (values[start : start + step] for _, values in columns)
        yield _lines(list(zip(*map(_cells, parts), strict=True)))


def _cells(values: Array) -> Array:
    known = values == values
    if DECIMAL_COMMA.get() and values.dtype.kind == "f":
        values = np.array([repr(value).replace(".", ",") for value in values.tolist()], object)
    return np.where(known, values, np.array(None))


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
    csv.writer(text, delimiter=";" if DECIMAL_COMMA.get() else ",", lineterminator="\n").writerows(rows)
    return text.getvalue()


def _headings(data: Dataset, names: Sequence[str]) -> list[str]:
    since = {name: heading(name, day) for name, day in date_origins(data, names).items()}
    return [since.get(name, name) for name in names]


def _texts(words: Sequence[str]) -> Array:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    words = [word.replace("\r", "\n") for word in words]
    return np.array([f"'{word}" if re.match(LIKE_A_FORMULA, word) else word for word in words], object)
