"""What a document can be exported as, apart from pictures."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.files import scripts
from playground.files.model import open_model
from playground.files.spreadsheets import csv_file, input_columns, point_columns, prediction_columns
from playground.labs.regression.answers import report
from playground.labs.regression.edits import fit_of
from playground.regression.points import used_rows
from playground.session.document import Document


class Export(NamedTuple):
    title: str
    # The file's name and ending, as they are first offered.
    stem: str
    suffix: str
    content: Callable[[Document], Iterator[bytes]]
    needs_run: bool = False
    # The only lab that has it, if it is not for all.
    lab: str | None = None


def _left_out(document: Document) -> Array:
    """The ids of the points that the open regression is told to leave out."""
    data = document.data
    return data.ids[~used_rows(data, document.sheet.regression) if document.lab == "regression" else []]


def _points(document: Document) -> Iterator[bytes]:
    return csv_file(point_columns(document.data, left_out=_left_out(document)))


def _results(document: Document) -> Iterator[bytes]:
    if document.lab != "regression":
        raise InputError("Results are those of a regression, and another lab is open.")
    return iter([f"{report(fit_of(document))}\n".encode()])


def _predictions(document: Document) -> Iterator[bytes]:
    model = open_model(document)
    if model.span:
        x = np.linspace(*model.span, 201)[:, None]
        return csv_file([*input_columns(model.data, x), *prediction_columns(model, x)])
    return csv_file(point_columns(model.data, model, _left_out(document)))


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
    "results": Export("Results as text", "results", ".txt", _results, lab="regression"),
    "numpy": Export("Model as a NumPy script", "model", ".py", _numpy),
    "pytorch": Export("Model as a PyTorch module", "module", ".py", _pytorch),
}
