"""Edits of a table's columns: their roles, and new ones from formulas."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace as replace_data
from itertools import count

import numpy as np
from msgspec.structs import replace

from playground.core import limits
from playground.core.errors import InputError
from playground.data.asking import as_typed, typed_point
from playground.data.calculating import definition, made_from, recalculated, with_calculated
from playground.data.choosing import Inputs, chosen, latest_first, tests_last
from playground.data.columns import WholeTable, is_identifier
from playground.data.dataset import Dataset
from playground.data.listing import whole
from playground.regression.models import models_for
from playground.regression.settings import RegressionSettings
from playground.session import edits
from playground.session.document import Document, Pin

_NUMBERED = re.compile(r"(?<![^\W\d])a(\d+)\b")


def with_roles(
    document: Document,
    inputs: Sequence[str],
    targets: Sequence[str],
    classify: bool,
    table: WholeTable | None = None,
) -> Document:
    """Other points from the same table. The settings that still apply are kept."""
    old = document.sheet
    if not inputs:
        raise InputError("At least one input is needed. Tick another first.")
    data = chosen(table or recalculated(whole(old.data)), inputs, targets, classify, old.data.source)
    document = edits.with_data(document, data := _still_testing_last(old.data, data))
    sheet, regression = document.sheet, old.regression
    if old.automatic != "network":
        network = replace(old.network, features=(), off=(), output_factor=None, scaling=True)
        sheet = replace(sheet, network=network, automatic=old.automatic, lent_l2=old.lent_l2)
    if regression.model not in models_for(data.inputs) or regression.model == models_for(old.data.inputs)[0]:
        regression = replace(regression, model=sheet.regression.model)
    if data.y_names != old.data.y_names:
        # These were in the old target's units.
        regression = replace(regression, ceiling=None, sigma="", x_for=())
    if data.x_names != old.data.x_names:
        same = data.x_names[data.first_number] == old.data.x_names[old.data.first_number]
        regression = replace(regression, at=(), x_for=(), x_range=regression.x_range if same else None)
        if "multilinear" in (regression.model, old.regression.model):
            regression = replace(regression, derive=_renumbered(old.regression, old.data, data))
    frame = sheet.frame
    if not frame.colour and old.frame.colour in data.other_names:
        frame = replace(frame, colour=old.frame.colour)
    # An axis that still shows the same column stays logarithmic.
    same_x, same_y = (a == b for a, b in zip(frame.names(data), old.frame.names(old.data), strict=True))
    x_log, y_log = old.frame.x_log and same_x, old.frame.y_log and same_y
    if x_log or y_log:
        frame = replace(frame, x_log=x_log, y_log=y_log).around(data)
    comparable = table is None and (data.y_names, data.classes) == (old.data.y_names, old.data.classes)
    pins = tuple(_carried(pin, old.data, data) for pin in old.pins) if comparable else ()
    return document.holding(
        replace(sheet, regression=regression, frame=frame, pins=pins, opening=old.opening)
    )


def _renumbered(settings: RegressionSettings, old: Dataset, new: Dataset) -> tuple[str, ...]:
    """In a quantity, a3 is the third input's coefficient. It follows that input, or the quantity goes."""
    if settings.model == "formula":
        return settings.derive
    # A level's coefficient is measured from the first level.
    rebased = {
        name for each in old.categories if new.levels(each.name)[:1] != each.levels[:1] for name in each.names
    }
    inputs = old.x_names if settings.model in ("linear", "multilinear") else ()
    numbers = {"0": 0} | {
        str(k): new.x_names.index(name) + 1
        for k, name in enumerate(inputs, 1)
        if name in new.x_names and name not in rebased
    }
    return tuple(
        _NUMBERED.sub(lambda found: f"a{numbers[found[1]]}", line)
        for line in settings.derive
        if set(_NUMBERED.findall(line)) <= numbers.keys()
    )


def _still_testing_last(old: Dataset, new: Dataset) -> Dataset:
    """Rows that had a gap come back. Those among the last must not be learnt from."""
    if not (new.test_count and tests_last(old)):
        return new
    order = latest_first(new)
    late = order[: np.flatnonzero(new.test[order])[-1] + 1]
    test = new.test.copy()
    test[late] = True
    return new if old.training.includes(new.ids[late]) else replace_data(new, test=test)


def _carried(pin: Pin, old: Dataset, new: Dataset) -> Pin:
    """It keeps its own inputs, so that a fit can be compared with and without a column."""
    inputs = pin.inputs or Inputs.of(old)
    return replace(pin.following(old, new), inputs=None if inputs == Inputs.of(new) else inputs)


def restored(document: Document, pin: Pin) -> Document:
    """With its own inputs."""
    if pin.inputs:
        document = with_inputs(document, pin.inputs.columns)
        same = [each for each in document.sheet.pins if each.number == pin.number and not each.inputs]
        if not same and isinstance(pin.settings, RegressionSettings):
            # Its settings are all that comes back, and they suit any levels.
            same = [pin]
        if not same:
            raise InputError(f"Pin {pin.number} was fitted to categories or classes that have changed since.")
        (pin,) = same
    return edits.restored(document, pin)


def with_inputs(document: Document, inputs: Sequence[str]) -> Document:
    return with_roles(document, inputs, document.data.y_names, bool(document.data.classes))


def with_present_levels(document: Document) -> Document:
    """The same inputs, each category with the levels that whole rows have. Questions about those stay."""
    old, settings = document.data, document.sheet.regression
    document, at = with_inputs(document, list(old.input_columns)), []
    for x in settings.at:
        with suppress(InputError):
            cells = as_typed(x, old.x_names, old.categories, {}).values()
            at.append(typed_point(document.data, [*map(str, cells)], lambda _, cell: float(cell)))
    return document.set("regression.at", tuple(at)).set("regression.x_for", settings.x_for)


def with_input_toggled(document: Document, name: str) -> Document:
    used = document.data.input_columns
    return with_inputs(
        document, [other for other in used if other != name] if name in used else [*used, name]
    )


def number_columns(data: Dataset) -> list[str]:
    """All that could be inputs without being categories."""
    doubted = {column.name for column in data.table.columns if column.doubt}
    return [n for n in data.names if not (data.levels(n) or n in data.y_names or n in doubted)]


def measurements(data: Dataset) -> list[str]:
    """The columns of numbers that are no identifiers."""
    identifiers = {each.name for each in data.table.columns if is_identifier(each.name, each.values)}
    return [name for name in number_columns(data) if name not in identifiers]


def with_every_number(document: Document) -> Document:
    """Every column of numbers as an input or, if they all are, only the first."""
    data = document.data
    more = [name for name in measurements(data) if name not in data.input_columns]
    return with_inputs(document, [*data.input_columns, *more] if more else list(data.input_columns)[:1])


def with_target(document: Document, name: str) -> Document:
    """Text gives classes. The only input changes places with the old target."""
    data = document.data
    if data.y_names == (name,):
        return document
    inputs = [other for other in data.input_columns if other != name] or data.y_names[:1]
    return with_roles(document, inputs, [name], bool(data.levels(name)))


def with_classes(document: Document, classify: bool) -> Document:
    data = document.data
    table = whole(data)
    if table.named[data.y_names[0]].levels and not classify:
        raise InputError(f"'{data.y_names[0]}' holds text, so it can only be classes.")
    return with_roles(document, list(data.input_columns), data.y_names[:1], classify, table)


def with_column(document: Document, text: str) -> Document:
    """A calculated column, from "NAME = FORMULA" or a formula alone."""
    data = document.data
    table = with_calculated(whole(data), text)
    if definition(text)[0] in data.table.formulas:
        return _after_change(edits.without_pins_on(document, data.table.formulas), table)
    return document.set("data", replace_data(data, table=table))


def with_empty_column(document: Document, name: str = "") -> Document:
    data = document.data
    limits.require_at_most(len(data.names) + 1, limits.COLUMNS, "columns")
    name = name or next(each for k in count(len(data.names) + 1) if (each := f"column {k}") not in data.names)
    return document.set("data", data.with_values(name, np.full(len(data), np.nan)))


def _after_change(document: Document, table: WholeTable) -> Document:
    data = document.data
    if set(table.formulas) <= set(data.other_names):
        return document.set("data", replace_data(data, table=table))
    return with_roles(document, list(data.input_columns), data.y_names, bool(data.classes), table)


def without_column(document: Document, name: str) -> Document:
    data = document.data
    if name not in data.other_names:
        raise InputError(f"'{name}' is in use. Choose another input or target first.")
    if users := [other for other in data.table.formulas if name in made_from(data, other)]:
        raise InputError(f"'{users[0]}' is calculated from '{name}'. Remove that first.")
    document = edits.without_pins_on(document, [name])
    columns = tuple(column for column in data.table.columns if column.name != name)
    data = replace_data(data, table=replace_data(data.table, columns=columns))
    return edits.without_lost_sigma(document.set("data", data))
