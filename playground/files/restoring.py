"""A project file's contents as a document, with every check that their types cannot make."""

from dataclasses import replace
from itertools import pairwise
from math import inf

import numpy as np
from msgspec import structs

from playground.core import limits
from playground.core.errors import InputError
from playground.data import presets
from playground.data.calculating import made_from
from playground.data.choosing import Inputs, with_other_inputs
from playground.data.columns import Column, WholeTable
from playground.data.dataset import Array, Dataset
from playground.data.frame import FARTHEST, Frame, usable
from playground.data.images.sets import SETS, digits
from playground.data.raster import Raster
from playground.data.scaling import Scaling
from playground.files import schema
from playground.network.buffers import matrices
from playground.network.model import Network
from playground.network.settings import NetworkSettings
from playground.network.training.history import MOST_SAMPLES, Checkpoint, History, OptimizerState
from playground.network.training.run import Progress
from playground.regression.solve import Rebuilt
from playground.session.document import Document, Pin, Sheet
from playground.session.labs import LABS
from playground.session.sweeps import Runs, epoch_of
from playground.session.variation import SETTINGS, members


def document_from(project: schema.Contents) -> Document:
    """With only the sheets that the file has."""
    sheets = {kind: _sheet(stored) for kind, stored in project.sheets.items()}
    for kind, sheet in sheets.items():
        _require(sheet.data.kind == kind, f"The points under '{kind}' are of another kind")
    _require(project.kind in sheets, f"There is no sheet for the open kind of data, '{project.kind}'")
    _require(project.lab in LABS, f"There is no lab '{project.lab}'")
    parts = {name: getattr(project, name) for name in Document.__struct_fields__ if name != "sheets"}
    return Document(sheets, **parts)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"{fault}.")


def _stored(numbers: schema.Numbers | list[float | None]) -> Array:
    if isinstance(numbers, list):
        return np.array(numbers, float)
    dtype = np.dtype(numbers.type).newbyteorder("<")
    _require(len(numbers.base64) % dtype.itemsize == 0, "A list of numbers is cut short")
    return np.frombuffer(numbers.base64, dtype)


def _array(numbers: schema.Numbers, what: str, *shape: int, finite: bool = True) -> Array:
    with np.errstate(invalid="ignore"):
        values = np.asarray(_stored(numbers), float)
    if shape:
        count = int(np.prod(shape))
        _require(len(values) == count, f"There are {len(values):,} {what} where {count:,} belong")
    _require(not finite or np.isfinite(values).all(), f"Some {what} are not finite")
    return values.reshape(shape or -1)


def _sheet(stored: schema.Sheet) -> Sheet:
    data = _points(stored.points)
    _check_frame(stored.frame, data)
    _check_settings(stored.network, data)
    start = _progress(stored.run, data, stored.network) if stored.run else None
    pins = tuple(_pin(pin, data) for pin in stored.pins)
    sheet = Sheet(
        data, stored.frame, stored.network, stored.regression, pins, start, stored.lent_l2, stored.automatic
    )
    return structs.replace(sheet, sweep=stored.sweep, runs=_runs(stored, sheet))


def _runs(stored: schema.Sheet, sheet: Sheet) -> Runs | None:
    plan = stored.sweep
    _require(plan is None or set(plan.settings) <= set(SETTINGS), "A setting that is varied is not known")
    if plan is None or not stored.runs:
        return None
    found = members(sheet, plan)
    _require(len(found) == len(stored.runs), "The runs are not those of the settings that are varied")
    each = tuple(_progress(run, *member) for run, member in zip(stored.runs, found, strict=True))
    for own, (data, _) in zip(each, found, strict=True):
        _require(own.checkpoint.position < max(data.training_count, 1), "A run is past the end of its epoch")
    return Runs(plan, sheet.data, sheet.network, found, each, epoch_of(each))


def _points(stored: schema.Points) -> Dataset:
    test = _array(stored.test, "test marks")
    limits.require_at_most(len(test), limits.ROWS, "points")
    _require(np.isin(test, (0, 1)).all(), "A test mark is neither 0 nor 1")
    ids = np.arange(len(test)) if stored.ids is None else _ids(stored.ids, len(test))
    if stored.raster:
        x = _pixels(stored, stored.raster, ids)
    else:
        x = _array(stored.x, "inputs", len(test), len(stored.x_names))
    y = _array(stored.y, "targets", len(test), len(stored.y_names))
    if stored.classes:
        known = y.shape[1] == 1 and np.isin(y, range(len(stored.classes))).all()
        _require(known, "A point belongs to a class that is not listed")
    names = stored.x_names, stored.y_names, stored.classes
    data = Dataset(x, y, test.astype(bool), *names, stored.recipe, stored.source, ids, stored.categories)
    data = replace(data, raster=stored.raster)
    _check_categories(Inputs.of(data))
    if stored.table:
        data = replace(data, table=_table(stored.table, data))
        for name in data.table.formulas:
            made_from(data, name)
    if data.recipe and (truth := presets.truth(data.recipe)):
        try:
            with np.errstate(all="ignore"):
                truth(np.ones((1, data.inputs)))
        except (IndexError, ValueError):
            raise InputError("The points' formula needs other inputs than they have.") from None
    return data


def _pixels(stored: schema.Points, raster: Raster, ids: Array) -> Array:
    width = len(stored.x_names)
    _require(raster.width * raster.height == width, "The pictures' size does not match the inputs")
    _require(
        stored.classes and raster.paper != raster.ink, "Pictures need classes, and ink that is not paper"
    )
    _require(not (stored.recipe or stored.table or stored.categories), "Pictures have only pixels")
    shipped = (ids >= 0) & bool(raster.shipped)
    own = _array(stored.x, "pixels", int((~shipped).sum()), width)
    if np.array_equal(own, own.clip(0, 255).round()) and (raster.paper, raster.ink) == (0, 255):
        own = own.astype(np.uint8)
    if not raster.shipped:
        return own
    known = digits()[0]
    there = raster.shipped in SETS and width == known.shape[1] and (ids < len(known)).all()
    _require(there, "A picture is not among the shipped ones")
    x = known[ids.clip(0)].astype(own.dtype, copy=False)
    x[~shipped] = own
    return x


def _table(stored: schema.Table, data: Dataset) -> WholeTable:
    aside = _array(stored.aside, "marks of rows") != 0
    count = int(aside.sum())
    _require(len(aside) - count == len(data), "The table's rows are not those of the points")
    ids, test = np.empty(len(aside), np.int64), np.zeros(len(aside), bool)
    ids[~aside], ids[aside] = data.ids, _ids(stored.ids, count)
    test[aside] = _array(stored.test, "test marks", count)
    columns = []
    for each in stored.columns:
        values = np.full(len(aside), np.nan)
        rows = aside if each.name in data.input_columns or each.name in data.y_names else slice(None)
        values[rows] = _array(each.values, "cells", len(values[rows]), finite=False)
        known = np.isin(values, range(len(each.levels))) if each.levels else np.isfinite(values)
        _require((known | np.isnan(values)).all(), f"A cell of '{each.name}' has no meaning")
        columns.append(Column(each.name, values, each.levels, each.formula, each.note, each.doubt))
    table = WholeTable(tuple(columns), ids, test, aside)
    _require(len(table.named) == len(columns), "Two columns have the same name")
    return table


def _ids(numbers: schema.Numbers, *count: int) -> Array:
    ids = _array(numbers, "point numbers", *count)
    _require((np.abs(ids) <= 2**53).all(), "A point's number is too large")
    return ids.astype(np.int64)


def _check_categories(inputs: Inputs) -> None:
    for category in inputs.categories:
        named = len(category.levels) > 1 and inputs.x_names[category.inputs] == tuple(category.names[1:])
        _require(named and category.start >= 0, f"The category '{category.name}' does not match the inputs")


def _check_frame(frame: Frame, data: Dataset) -> None:
    there = max(frame.across, frame.up or 0) < data.inputs and frame.target < len(data.y_names)
    _require(there and frame.across != frame.up, "The canvas shows a column that is not there")
    for low, high in (frame.x, frame.y, frame.colours):
        # `usable` may widen a range a little past its own bounds.
        least, most = usable(low, high)
        within = max(abs(low), abs(high)) < 1.1 * FARTHEST and high - low > (most - least) / 10
        _require(within, "A range of the canvas is not usable")


def _check_settings(settings: NetworkSettings, data: Dataset) -> None:
    there = all(max(feature.i, feature.j) < data.inputs for feature in settings.features)
    _require(there, "A feature uses an input that is not there")


def _pin(stored: schema.Pin, points: Dataset) -> Pin:
    data = points
    if inputs := stored.inputs:
        _check_categories(inputs)
        texts = {each.name for each in inputs.categories}
        there = all(n in data.names and (n in texts or not data.levels(n)) for n in inputs.columns)
        _require(there and inputs.x_names and not data.raster, "A pin reads a column that is not there")
        data = with_other_inputs(points, inputs)
    settings = stored.network or stored.regression
    if settings is None or (stored.network and stored.regression):
        raise InputError("A pinned result needs either network or regression settings.")
    if stored.network:
        _check_settings(stored.network, data)
    target = None if stored.network else stored.target or 0
    curve = None
    if stored.regression and stored.x_names:
        curve = Rebuilt(stored.regression, stored.x_names, tuple(_stored(stored.values).tolist()))
        try:
            curve.predict(np.zeros((1, data.inputs))).item()
        except (ValueError, IndexError, KeyError):
            raise InputError("A pinned formula does not match its values or the inputs.") from None
    progress = _progress(stored.run, data, stored.network)
    progress = progress if stored.run.outdated else replace(progress, data=points)
    return Pin(stored.number, settings, progress, target, stored.validation, curve, inputs, stored.automatic)


def _progress(stored: schema.Run, data: Dataset, settings: NetworkSettings | None) -> Progress:
    """With no settings, it is a regression's neuron."""
    checkpoint = _checkpoint(stored.checkpoint, data)
    network = checkpoint.network
    if settings is None:
        suits = network.sizes[1:] == (1,) and not data.classes
    else:
        suits = network.sizes == tuple(settings.sizes(data))
    _require(suits, "The weights are for another network than the settings describe")
    history = _history(stored.history, data, len(network.weights))
    for moment in filter(None, (*history.moments, history.best)):
        _require(moment.network.sizes == network.sizes, "The history is that of another network")
    fitted = data.training.ids if stored.fitted is None else _ids(stored.fitted)
    made_on = data.rows(slice(0)) if stored.outdated else data
    return Progress(checkpoint, history, stored.status, stored.message, data=made_on, fitted=fitted)


def _history(stored: schema.History, data: Dataset, layers: int) -> History:
    epochs, gradient_epochs = _epochs(stored.epochs), _epochs(stored.gradient_epochs)
    train, test = (_array(each, "losses", len(epochs), finite=False) for each in (stored.train, stored.test))
    gradients = _array(stored.gradients, "gradient sizes", len(gradient_epochs), layers, finite=False)
    _require(not any((each < 0).any() for each in (train, test, gradients)), "A loss or a size is negative")
    moments = tuple(_checkpoint(moment, data) for moment in stored.moments)
    _require(all(a.epoch < b.epoch for a, b in pairwise(moments)), "The history is out of order")
    best = _checkpoint(stored.best, data) if stored.best else None
    series = epochs, train, test, gradient_epochs, gradients
    return History(*series, stored.marks, moments, best, stored.since, stored.replaced)


def _epochs(numbers: schema.Numbers) -> Array:
    epochs = _array(numbers, "epochs")
    limits.require_at_most(len(epochs), MOST_SAMPLES, "entries in a history")
    counted = ((epochs >= 0) & (epochs <= 2**53) & (epochs == epochs.round())).all()
    _require(counted and (np.diff(epochs) > 0).all(), "The history's epochs are not whole numbers in order")
    return epochs


def _checkpoint(stored: schema.Checkpoint, data: Dataset) -> Checkpoint:
    state = OptimizerState(stored.optimizer.name, stored.optimizer.updates, _stored(stored.optimizer.memory))
    damped = state.name != "lm" or (state.memory > 0).all()
    _require(damped, "The damping of Levenberg–Marquardt is not positive")
    train, test = (inf if isinstance(loss, str) else loss for loss in (stored.train_loss, stored.test_loss))
    return Checkpoint(_network(stored.network, data), stored.epoch, stored.position, state, train, test)


def _network(stored: schema.Network, data: Dataset) -> Network:
    sizes = (len(stored.features), *stored.units)
    count = sum((before + 1) * units for before, units in pairwise(sizes))
    layers = matrices(_array(stored.parameters, "weights", count), sizes)
    network = Network.from_weights(
        [matrix[:, :-1] for matrix in layers],
        [matrix[:, -1] for matrix in layers],
        stored.activations,
        features=stored.features,
        inputs=data.inputs,
        input_scaling=_scaling(stored.input_scaling, sizes[0]),
        output_scaling=_scaling(stored.output_scaling, sizes[-1]),
        off=stored.off,
    )
    _require((network.activations[-1] == "softmax") == bool(data.classes), "Only classes go with softmax")
    return network


def _scaling(stored: schema.Scaling, columns: int) -> Scaling:
    # Targets that span nearly all floats have an infinite scale.
    shift, scale = (_array(each, "scalings", columns, finite=False) for each in (stored.shift, stored.scale))
    _require(scale.all(), "A scale is 0")
    return Scaling(shift, scale)
