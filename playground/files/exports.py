"""What a document can be exported as, apart from pictures."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.files import scripts
from playground.files.model import open_model
from playground.files.spreadsheets import csv_file, input_columns, point_columns, prediction_columns
from playground.session.document import Document


class Export(NamedTuple):
    title: str
    # The file's name and ending, as they are first offered.
    stem: str
    suffix: str
    content: Callable[[Document], Iterator[bytes]]
    needs_run: bool = False


def _points(document: Document) -> Iterator[bytes]:
    return csv_file(point_columns(document.data))


def _predictions(document: Document) -> Iterator[bytes]:
    model = open_model(document)
    if model.span:
        x = np.linspace(*model.span, 201)[:, None]
        return csv_file([*input_columns(model.data, x), *prediction_columns(model, x)])
    return csv_file(point_columns(model.data, model))


def _losses(document: Document) -> Iterator[bytes]:
    if document.sheet.start is None:
        raise InputError("No network has been trained on these points, so there is no loss history.")
    epochs, train, test = document.sheet.start.curve().T
    return csv_file([("epoch", epochs.astype(int)), ("train loss", train), ("test loss", test)])


def _numpy(document: Document) -> Iterator[bytes]:
    return iter([scripts.numpy_script(open_model(document)).encode()])


def _pytorch(document: Document) -> Iterator[bytes]:
    return iter([scripts.pytorch_script(open_model(document)).encode()])


EXPORTS = {
    "points": Export("Points as CSV", "points", ".csv", _points),
    "csv": Export("Points and predictions as CSV", "predictions", ".csv", _predictions),
    "losses": Export("Loss history as CSV", "losses", ".csv", _losses, needs_run=True),
    "numpy": Export("Model as a NumPy script", "model", ".py", _numpy),
    "pytorch": Export("Model as a PyTorch module", "module", ".py", _pytorch),
}
