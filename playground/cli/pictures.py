"""Pictures on the command line: what `train` and `sweep` learn from, and what `predict` reads."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from playground.cli import tables
from playground.core.errors import InputError
from playground.data.images import sets
from playground.files.tables import Selection

if TYPE_CHECKING:
    from playground.files.model import Model


def load(options: Namespace) -> Selection | None:
    """None if the options name no pictures."""
    if options.table is None and options.dataset in sets.SETS:
        _require_no_columns(options)
        data, skipped, notes = sets.shipped(options.dataset), 0, tuple[str, ...]()
    elif options.table is not None and options.dataset is None and Path(options.table).is_dir():
        # Imported here, as Pillow would slow every other run.
        from playground.data.images.reading import read_folder

        _require_no_columns(options)
        data, skipped, notes = read_folder(options.table)
    elif options.image is not None:
        sets.size_of(options.image)
        table = tables.load(options, classify=True, every_input=True)
        return replace(table, data=sets.of_table(table.data, options.image))
    else:
        return None
    return Selection(data, skipped, notes, np.ones(len(data), bool))


def _require_no_columns(options: Namespace) -> None:
    for name in ("x", "y", "column", "image"):
        if getattr(options, name):
            raise InputError(f"--{name} is for a table. These pictures have their own size and classes.")


def are_pictures(model: "Model", files: list[str]) -> bool:
    from playground.data.images.reading import SUFFIXES

    named = Path(files[0]).suffix.lower() in SUFFIXES or Path(files[0]).is_dir()
    if named and not model.data.raster:
        raise InputError(
            "This project's open model was not trained on pictures. Give a table, or save it with "
            "Images open."
        )
    return named or (bool(model.data.raster) and len(files) > 1)


def predict(model: "Model", files: list[str]) -> int:
    """A picture that cannot be read keeps its row, with no prediction."""
    from playground.data.images.reading import files_in, read_pictures, unread
    from playground.files.spreadsheets import csv_text, prediction_columns, text_column

    assert model.data.raster is not None
    files = files_in(files)
    x, faults = read_pictures(files, model.data.raster)
    if len(faults) == len(files):
        raise InputError(unread(files, faults))
    sys.stdout.writelines(csv_text([text_column("picture", files), *prediction_columns(model, x)]))
    if faults:
        print(f"playground: {unread(files, faults)}", file=sys.stderr)
    return 0
