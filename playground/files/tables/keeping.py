"""A table that has been read, as the columns that a dataset keeps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.data import columns as kept
from playground.data.calculating import definition, sources, with_calculated
from playground.data.dataset import Array
from playground.data.origins import Origins, written
from playground.files.tables import dates
from playground.files.tables.table import MOST_LABELS, Column, Table


def origins_of(columns: Sequence[Column]) -> Origins:
    return {
        column.name: column.origin or dates.moment(np.nanmin(column.values))
        for column in columns
        if column.kind == "date" and not np.isnan(column.values).all()
    }


def named_apart(table: Table) -> Table:
    """A repeated name is numbered, since columns are known by their names from here on."""
    columns: dict[str, Column] = {}
    for column in table.columns:
        name, count = column.name, 1
        while name in columns or (count > 1 and name in table.names):
            name = f"{column.name} {(count := count + 1)}"
        columns[name] = column if count == 1 else replace(column, name=name)
    return replace(table, columns=tuple(columns.values()))


def kept_column(column: Column, origins: Origins, as_labels: bool = False) -> kept.Column:
    values, labels = column.values, column.labels
    if column.kind == "date" and as_labels:
        found = np.unique(values[values == values])
        labels = tuple(written(dates.moment(float(value))) for value in found[:MOST_LABELS])
        values = np.where(values == values, found.searchsorted(values).clip(max=MOST_LABELS - 1), np.nan)
    elif column.name in origins:
        values = (values - dates.microseconds(origins[column.name])) / dates.DAY
    elif len(labels) == MOST_LABELS:
        values, labels = _every_label(column)
    doubt = f"{column.doubt} Open the file again and tick it, to say which." if column.doubt else ""
    return kept.Column(column.name, values, labels, column.formula, " ".join(column.notes), doubt)


def _every_label(column: Column) -> tuple[Array, tuple[str, ...]]:
    """The reader stops telling labels apart when there are too many to be groups."""
    found = {"": -1}
    codes = np.array([found.setdefault(cell, len(found) - 1) for cell in column.cells()], float)
    return np.where(codes < 0, np.nan, codes), tuple(found)[1:]


def calculating(table: Table, definitions: Sequence[str], origins: Origins) -> Table:
    """With a column for each "NAME=FORMULA"."""
    for text in definitions:
        name, formula = definition(text)
        needed = {name, *sources(formula, (c.name for c in table.columns if c.kind != "text"))}
        used = [column for column in table.columns if column.name in needed]
        for column in used:
            if column.doubt:
                raise column.doubt.with_traceback(None)
        parts = tuple(replace(kept_column(column, origins), formula="") for column in used)
        whole = with_calculated(kept.WholeTable.of(parts, len(table)), text)
        new = Column(name, [], table.lines, kind="number", values=whole.named[name].values, formula=formula)
        table = replace(table, columns=(*table.columns, new))
    return table
