"""A document as the JSON of a project file."""

from base64 import b64encode
from collections.abc import Iterator
from math import isfinite
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec.structs import asdict

from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.data.images.sets import is_unopened
from playground.data.listing import whole
from playground.files import schema
from playground.network.settings import NetworkSettings
from playground.network.training.history import Checkpoint
from playground.network.training.run import Progress
from playground.session.document import Document, Pin, Sheet

# Up to this many numbers are written out for people to read.
MOST_READABLE = 4_000
# Encoding holds up the window, so it goes in chunks. Three bytes make four letters, with no padding.
CHUNK = 3 * 2**17
# Stands for a packed array until its turn comes. JSON never holds this byte.
GAP = b"\0"
_SPARSE = {0, *(4**power for power in range(12))}

R = TypeVar("R", bound=schema.Record)


def chunks(document: Document) -> Iterator[bytes]:
    """The file, a little at a time."""
    parts = asdict(document)
    parts |= {
        kind: _sheet(sheet) for kind, sheet in parts.pop("sheets").items() if not is_unopened(sheet.data)
    }
    project = schema.Project(format=schema.FORMAT, version=schema.VERSION, **parts)
    waiting: list[Array] = []

    def postponed(value: Array | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        waiting.append(value)
        return msgspec.Raw(GAP)

    first, *rest = msgspec.json.encode(project, enc_hook=postponed, order="deterministic").split(GAP)
    _require_readable(b"[]".join([first, *rest]))
    yield first
    for array, text in zip(waiting, rest, strict=True):
        yield from _packed(array)
        yield text
    yield b"\n"


def _require_readable(outline: bytes) -> None:
    """A file that would not open again must not take the place of one that does."""
    try:
        msgspec.json.decode(outline, type=schema.Project)
    except msgspec.ValidationError as error:
        raise InputError(f"This work has a value that a project cannot hold: {error}.") from None


def _packed(array: Array) -> Iterator[bytes]:
    data = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).ravel().view(np.uint8)
    yield b'{"type":"%s","base64":"' % array.dtype.name.encode()
    for start in range(0, len(data), CHUNK):
        yield b64encode(data[start : start + CHUNK].data)
    yield b'"}'


def _numbers(array: Array, readable: bool = True) -> Any:
    """A list, or else the array itself, to be packed."""
    array = array.astype(np.uint8) if array.dtype in (bool, np.uint8) else np.asarray(array, float)
    if readable and array.size <= MOST_READABLE and np.isfinite(array).all():
        return array.ravel().tolist()
    return array


def _record(kind: type[R], original: object, **given: object) -> R:
    """The fields that are not given are the original's of the same names."""
    own = {name: getattr(original, name) for name in kind.__struct_fields__ if name not in given}
    arrays = {name: _numbers(value) for name, value in own.items() if isinstance(value, np.ndarray)}
    return kind(**own | arrays | given)


def _sheet(sheet: Sheet) -> schema.Sheet:
    data = sheet.data
    # It quotes a file's name, which may not be Unicode.
    source = data.source.encode(errors="replace").decode()
    ids = None if np.array_equal(data.ids, np.arange(len(data))) else _numbers(data.ids)
    x = data.x[data.drawn] if data.raster and data.raster.shipped else data.x
    points = _record(schema.Points, data, x=_numbers(x), source=source, ids=ids, table=_table(data))
    run = _run(sheet.start, data) if sheet.start else None
    pins, sweep = [_pin(pin, data) for pin in sheet.pins], sheet.current(sheet.runs)
    runs = (
        [_run(each, own) for each, (own, _) in zip(sweep.each, sweep.members, strict=True)] if sweep else []
    )
    return _record(schema.Sheet, sheet, points=points, run=run, pins=pins, runs=runs)


def _table(data: Dataset) -> schema.Table | None:
    """What the points do not hold themselves."""
    if not data.table.columns:
        return None
    table, others = whole(data), set(data.other_names)
    columns = [_record(schema.Column, c if c.name in others else c.rows(table.aside)) for c in table.columns]
    ids, test = (_numbers(each[table.aside]) for each in (table.ids, table.test))
    return _record(schema.Table, table, columns=columns, ids=ids, test=test)


def _pin(pin: Pin, data: Dataset) -> schema.Pin:
    stored = schema.Pin(number=pin.number, inputs=pin.inputs, run=_run(pin.progress, data))
    stored.run.outdated = not pin.is_of(data)
    if isinstance(pin.settings, NetworkSettings):
        stored.network, stored.validation, stored.automatic = pin.settings, pin.validation, pin.automatic
    else:
        stored.regression, stored.target = pin.settings, pin.target
    if pin.curve:
        stored.x_names, stored.values = pin.curve.x_names, _numbers(np.array(pin.curve.values))
    return stored


def _run(progress: Progress, data: Dataset) -> schema.Run:
    progress = progress.on(data)
    past = progress.history
    # Each moment of a network for pictures is megabytes, so only epochs 0, 1, 4, 16 and so on are kept.
    moments = [each for each in past.moments if not data.raster or each.epoch in _SPARSE]
    return schema.Run(
        fitted=None if np.array_equal(progress.fitted, data.training.ids) else _numbers(progress.fitted),
        outdated=progress.data is not data,
        status=progress.status,
        message=progress.message,
        checkpoint=_checkpoint(progress.checkpoint, readable=True),
        history=_record(
            schema.History,
            past,
            gradients=_numbers(past.gradients, readable=False),
            moments=[_checkpoint(moment) for moment in moments],
            best=_checkpoint(past.best) if past.best else None,
        ),
    )


def _checkpoint(checkpoint: Checkpoint, readable: bool = False) -> schema.Checkpoint:
    network, state = checkpoint.network, checkpoint.optimizer
    parameters = _numbers(network.flat(), readable)
    if isinstance(parameters, np.ndarray):
        # Large networks train in float32, so the other half of each number is zeros.
        with np.errstate(all="ignore"):
            narrow = parameters.astype(np.float32)
        parameters = narrow if np.array_equal(narrow, parameters) else parameters
    return _record(
        schema.Checkpoint,
        checkpoint,
        train_loss=_loss(checkpoint.train_loss),
        test_loss=_loss(checkpoint.test_loss),
        network=_record(
            schema.Network,
            network,
            units=network.sizes[1:],
            input_scaling=_record(schema.Scaling, network.input_scaling),
            output_scaling=_record(schema.Scaling, network.output_scaling),
            parameters=parameters,
        ),
        optimizer=_record(schema.Optimizer, state, memory=state.memory),
    )


def _loss(loss: float | None) -> schema.Loss:
    return loss if loss is None or isfinite(loss) else "infinite"
