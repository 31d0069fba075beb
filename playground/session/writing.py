"""Writing cells into the open table. A row is a point for as long as it has every input and target."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.data.calculating import made_from, recalculated
from playground.data.columns import Column, WholeTable, label_key
from playground.data.dataset import Array, Dataset, drawn_ids
from playground.data.listing import Listing, whole, with_table
from playground.session import edits
from playground.session.columns import with_present_levels
from playground.session.document import Document


def written(
    document: Document, rows: Array, cells: Mapping[str, Column], test: Array | None = None
) -> Document:
    """For rows of the listing, in order. Those past its end are added, and NaN empties a cell."""
    old = document.data
    if len(cells) == 1 and (formula := old.table.formulas.get(name := min(cells))):
        raise InputError(f"'{name}' is calculated as {formula}. Edit those columns.")
    limits.require_at_most(int(rows[-1]) + 1, limits.ROWS, "rows")
    before = whole(old)
    table = _trimmed(recalculated(_with_cells(old, before, rows, cells, test)))
    if _are_equal(before, table):
        return document
    data = with_table(old, table)
    if data.is_table and not len(old):
        document = document.with_sheet(automatic="network")
        if document.sheet.regression == edits.first_sheet(document.kind).regression:
            # Nobody chose the first screen's model, so these points get the one that a file would.
            document = document.set("regression", edits.sheet_for(data).regression)
    if len(data.classes) != len(old.classes):
        document = document.restarted(data=data, pins=())
    document = document.set("data", data)
    if table.filled([*old.input_columns, *old.y_names]).sum() > len(data):
        return with_present_levels(document)
    if any(len(each.in_use(data.x)) < len(each.in_use(old.x)) for each in old.categories):
        # A misspelt label has been put right, and must not stay in the model.
        with suppress(InputError):
            return with_present_levels(document)
    moved = data.x is not old.x or data.y is not old.y
    return _in_view(document, old, data.rows(Listing(data).points_among(rows))) if moved else document


def _with_cells(
    data: Dataset, table: WholeTable, rows: Array, cells: Mapping[str, Column], test: Array | None
) -> WholeTable:
    ids = drawn_ids(max(int(rows[-1]) + 1 - len(table.ids), 0))
    # A table that is typed from nothing is measurements, as a file is. Other points are joined by hand.
    measured = not (data.source or data.recipe) and (data.is_table or not len(data))
    table = table.with_rows(-ids if measured else ids)
    for name in table.formulas:
        # Else a drawn point would keep what had been calculated from a cell that is now empty.
        for source in set(made_from(data, name)) & set(cells) if name not in cells else ():
            emptied = rows[np.isnan(cells[source].values)]
            table = table.with_column(_filled(table.named[name], emptied, Column(name, np.full(1, np.nan))))
    for name, new in cells.items():
        table = table.with_column(_filled(table.named[name], rows, new))
    if test is None:
        return table
    marks = table.test.copy()
    marks[rows] = test == 1
    return replace(table, test=marks)


def _filled(column: Column, rows: Array, new: Column) -> Column:
    """A label is taken for a level that differs only in case or spacing, as it is in a file."""
    # As classes can be, and as an empty column is.
    were_numbers = bool(new.levels) and not column.levels
    column = column.labelled() if were_numbers else column
    places = {level: k for k, level in enumerate(column.levels)}
    alike = {label_key(level): level for level in column.levels}
    spelt = [label if label in places else alike.setdefault(label_key(label), label) for label in new.levels]
    codes = [places.setdefault(level, len(places)) for level in spelt]
    values = column.values.astype(float)
    values[rows] = new.looked_up(codes) if codes else new.values
    column = replace(column, values=values, levels=tuple(places))
    return column.numbered() if were_numbers else column


def _trimmed(table: WholeTable) -> WholeTable:
    """Without the empty rows at its end."""
    typed = [column.values for column in table.columns if not column.formula]
    if len(table.ids) and not table.test[-1] and all(np.isnan(values[-1]) for values in typed):
        used = np.flatnonzero(table.test | ~np.isnan(typed).all(axis=0))
        return table.first(used[-1] + 1 if len(used) else 0)
    return table


def _are_equal(one: WholeTable, other: WholeTable) -> bool:
    return np.array_equal(one.test, other.test) and all(
        a is b or (a.levels == b.levels and np.array_equal(a.values, b.values, equal_nan=True))
        for a, b in zip(one.columns, other.columns, strict=True)
    )


def _in_view(document: Document, old: Dataset, points: Dataset) -> Document:
    """A view that fitted the points goes on fitting them; any other moves only to show these."""
    data, frame = document.data, document.sheet.frame
    if not len(points):
        return document
    shown = [*zip(frame.places(points), (frame.x, frame.y), strict=True)]
    if frame.up is not None and not data.classes:
        shown.append((points.y[:, frame.target], frame.colours))
    outside = any(places.min() < low or places.max() > high for places, (low, high) in shown)
    follows = outside or not len(old) or frame == frame.around(old)
    return document.set("frame", frame.around(data)) if follows else document
