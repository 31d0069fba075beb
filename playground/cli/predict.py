"""`playground predict`: apply a saved project's model to a table."""

import sys
from argparse import ArgumentParser, Namespace

import numpy as np

from playground.cli import pictures, tables
from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.files import project
from playground.files.model import open_model
from playground.files.spreadsheets import csv_text, input_columns, prediction_columns
from playground.files.tables.selection import columns_needed, model_inputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="a saved project; its open lab's model is used")
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a table with a column for each of the model's inputs, or pictures, or folders of them",
    )
    tables.add_reading_arguments(parser)


def run(options: Namespace) -> int:
    model = open_model(project.load(options.project))
    if model.flaw:
        raise InputError(model.flaw)
    if pictures.are_pictures(model, options.files):
        return pictures.predict(model, options.files)
    options.table, *others = options.files
    if others:
        raise InputError(f"'{others[0]}' was not expected. Give one table.")
    with tables.naming_options():
        table = tables.read(options, columns_needed(model.data))
        notes = list(table.notes)
        x = model_inputs(table, model.data, notes)
    predictions = prediction_columns(model, x)
    sys.stdout.writelines(csv_text([*input_columns(model.data, x), *predictions]))
    if len(gaps := np.flatnonzero(np.isnan(predictions[0][1]))):
        notes.append(
            f"No prediction for {counted(len(gaps), 'row')}, where an input is missing or outside the "
            f"model's domain; the first is row {table.lines[gaps[0]]} of {table.title}."
        )
    for note in notes:
        print(f"playground: {note}", file=sys.stderr)
    return 0
