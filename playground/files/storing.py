"""A document as the JSON of a project file."""

from base64 import b64encode
from collections.abc import Iterator
from math import isfinite
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict

from playground.data.dataset import Array, Dataset
from playground.data.scaling import Scaling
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


def chunks(document: Document) -> Iterator[bytes]:
    """The file, a little at a time."""
    parts = asdict(document)
    parts |= {kind: _sheet(sheet) for kind, sheet in parts.pop("sheets").items()}
    project = schema.Project(format=schema.FORMAT, version=schema.VERSION, **parts)
    waiting: list[Array] = []

    def postponed(value: Array | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        waiting.append(value)
        return msgspec.Raw(GAP)

    first, *rest = msgspec.json.encode(project, enc_hook=postponed, order="deterministic").split(GAP)
    yield first
    for array, text in zip(waiting, rest, strict=True):
        yield from _packed(array)
        yield text
    yield b"\n"


def _packed(array: Array) -> Iterator[bytes]:
    data = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).ravel().view(np.uint8)
    yield b'{"type":"%s","base64":"' % array.dtype.name.encode()
    for start in range(0, len(data), CHUNK):
        yield b64encode(data[start : start + CHUNK].data)
    yield b'"}'


def _numbers(array: Array, readable: bool = True) -> Any:
    """A list, or else the array itself, to be packed."""
    array = array.astype(np.uint8) if array.dtype == bool else np.asarray(array, float)
    if readable and array.size <= MOST_READABLE and np.isfinite(array).all():
        return array.ravel().tolist()
    return array


def _sheet(sheet: Sheet) -> schema.Sheet:
    data = sheet.data
    return schema.Sheet(
        points=schema.Points(
            x_names=data.x_names,
            y_names=data.y_names,
            classes=data.classes,
            # It quotes a file's name, which may not be Unicode.
            source=data.source.encode(errors="replace").decode(),
            recipe=data.recipe,
            x=_numbers(data.x),
            y=_numbers(data.y),
            test=_numbers(data.test),
            ids=None if np.array_equal(data.ids, np.arange(len(data))) else _numbers(data.ids),
        ),
        frame=sheet.frame,
        network=sheet.network,
        regression=sheet.regression,
        run=_run(sheet.start, data) if sheet.start else None,
        lent_l2=sheet.lent_l2,
        automatic=sheet.automatic,
        pins=[_pin(pin, data) for pin in sheet.pins],
    )


def _pin(pin: Pin, data: Dataset) -> schema.Pin:
    run = _run(pin.progress, data)
    if isinstance(pin.settings, NetworkSettings):
        return schema.Pin(number=pin.number, network=pin.settings, validation=pin.validation, run=run)
    return schema.Pin(number=pin.number, regression=pin.settings, target=pin.target, run=run)


def _run(progress: Progress, data: Dataset) -> schema.Run:
    progress = progress.on(data)
    past = progress.history
    return schema.Run(
        fitted=None if np.array_equal(progress.fitted, data.training.ids) else _numbers(progress.fitted),
        outdated=progress.data is not data,
        status=progress.status,
        message=progress.message,
        checkpoint=_checkpoint(progress.checkpoint, readable=True),
        history=schema.History(
            since=past.since,
            marks=past.marks,
            epochs=_numbers(past.epochs),
            train=_numbers(past.train),
            test=_numbers(past.test),
            gradient_epochs=_numbers(past.gradient_epochs),
            gradients=_numbers(past.gradients, readable=False),
            moments=[_checkpoint(moment) for moment in past.moments],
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
    memory: Any = state.memory
    return schema.Checkpoint(
        epoch=checkpoint.epoch,
        position=checkpoint.position,
        train_loss=_loss(checkpoint.train_loss),
        test_loss=_loss(checkpoint.test_loss),
        network=schema.Network(
            features=network.features,
            units=network.sizes[1:],
            activations=network.activations,
            off=network.off,
            input_scaling=_scaling(network.input_scaling),
            output_scaling=_scaling(network.output_scaling),
            parameters=parameters,
        ),
        optimizer=schema.Optimizer(name=state.name, updates=state.updates, memory=memory),
    )


def _scaling(scaling: Scaling) -> schema.Scaling:
    return schema.Scaling(shift=_numbers(scaling.shift), scale=_numbers(scaling.scale))


def _loss(loss: float | None) -> schema.Loss:
    return loss if loss is None or isfinite(loss) else "infinite"
