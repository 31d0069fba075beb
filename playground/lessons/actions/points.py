"""What a lesson can do to the points, and to the view of them."""

from dataclasses import replace as replace_data
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.data.dataset import Array, Dataset
from playground.data.frame import Span, usable
from playground.data.images.preparing import drawn, prepared
from playground.data.kinds import KINDS
from playground.data.presets import PRESETS
from playground.files import datasets
from playground.labs.images.edits import with_picture
from playground.lessons.actions.action import Action
from playground.session import columns, edits
from playground.session.document import Document
from playground.session.labs import LABS

Share = Annotated[float, Meta(ge=0, le=1)]


def _preset(document: Document, name: str) -> Document:
    if name not in PRESETS:
        raise InputError(f"The presets are {', '.join(PRESETS)}.")
    return edits.with_preset(document, name)


def _table(rows: list[list[float]]) -> Array:
    if len({*map(len, rows)}) != 1 or len(rows[0]) < 2 or not np.isfinite(rows).all():
        raise InputError("Every point needs its inputs and then its target, as finite numbers.")
    return np.array(rows)


def _points(document: Document, rows: list[list[float]], classify: bool = False) -> Document:
    table = _table(rows)
    return edits.with_data(document, _as_drawn(from_arrays(table[:, :-1], table[:, -1], classify)[0]))


def _as_drawn(data: Dataset) -> Dataset:
    """Points to be played with, and not measurements to be validated."""
    return replace_data(data, ids=-1 - np.arange(len(data)))


def _add(document: Document, rows: list[list[float]]) -> Document:
    data, new = document.data, _table(rows)
    labels = new[:, -1]
    if new.shape[1] != data.inputs + data.y.shape[1] or (
        data.classes and not np.isin(labels, range(data.outputs)).all()
    ):
        raise InputError("These points do not match the open ones.")
    return document.set("data", data.added(new[:, : data.inputs], new[:, data.inputs :]))


def _move(document: Document, moves: list[tuple[int, list[float]]]) -> Document:
    data = document.data
    for number, values in moves:
        if not 1 <= number <= len(data) or len(values) != data.inputs + 1 or data.classes:
            raise InputError(f"Point {number} cannot be moved to {values}.")
        data = data.moved(number - 1, _table([values])[0, :-1], values[-1])
    return document.set("data", data)


def _draw(document: Document, drawing: tuple[int, list[list[tuple[Share, Share]]], bool]) -> Document:
    (label, strokes, centred), data = drawing, document.data
    if data.raster is None or label not in range(data.outputs) or not (strokes and all(strokes)):
        raise InputError("A drawing needs open pictures, one of their classes, and strokes.")
    return with_picture(document, prepared(drawn(strokes), data.raster, centred), label)


def _range(document: Document, spans: tuple[Span, Span]) -> Document:
    if not np.isfinite(spans).all():
        raise InputError("A range needs finite ends.")
    return document.set("frame", replace(document.sheet.frame, x=usable(*spans[0]), y=usable(*spans[1])))


def _known(document: Document, names: list[str]) -> list[str]:
    if not set(names) <= set(document.data.names):
        raise InputError(f"The columns are {', '.join(document.data.names)}.")
    return names


def _inputs(document: Document, names: list[str]) -> Document:
    if set(names) & set(document.data.y_names) or len(set(names)) < len(names):
        raise InputError("A column can be an input only once, and not while it is the target.")
    return columns.with_inputs(document, _known(document, names))


def _overlays(document: Document, names: list[str], shown: bool) -> Document:
    for name in names:
        document = edits.with_overlay(document, name, shown)
    return document


ACTIONS: dict[str, Action] = {
    "lab": Action(Literal[tuple(LABS)], lambda document, lab: replace(document, lab=lab)),
    "kind": Action(Literal[tuple(KINDS)], edits.with_kind),
    "preset": Action(str, _preset),
    "dataset": Action(str, datasets.opened),
    "points": Action(list[list[float]], _points),
    "class_points": Action(list[list[float]], lambda document, rows: _points(document, rows, classify=True)),
    "test_share": Action(float, edits.with_test_share),
    "test_last": Action(float, lambda document, share: edits.with_test_share(document, share, last=True)),
    # So that nothing can be chosen by them.
    "drop_test": Action(bool, lambda document, _: document.set("data", document.data.training)),
    "as_drawn": Action(bool, lambda document, _: document.set("data", _as_drawn(document.data))),
    "target": Action(str, lambda document, name: columns.with_target(document, *_known(document, [name]))),
    "inputs": Action(list[str], _inputs),
    "colour": Action(str, lambda document, name: document.set("frame.colour", *_known(document, [name]))),
    "add": Action(list[list[float]], _add),
    "move": Action(list[tuple[int, list[float]]], _move),
    "draw": Action(tuple[int, list[list[tuple[Share, Share]]], bool], _draw),
    "range": Action(tuple[Span, Span], _range),
    "show": Action(list[str], lambda document, names: _overlays(document, names, True)),
    "hide": Action(list[str], lambda document, names: _overlays(document, names, False)),
}
