"""Edits of pictures and their classes. Each takes a document and returns a new one."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.data.choosing import chosen
from playground.data.dataset import Array, Dataset
from playground.data.images import sets
from playground.data.listing import whole
from playground.session import columns, edits
from playground.session.document import Document

OWN = "own"


def with_set(document: Document, name: str) -> Document:
    if name == OWN and document.data.raster and len(document.data) and document.data.drawn.all():
        return document
    return edits.with_data(document, sets.blank() if name == OWN else sets.shipped_with_tests(name))


def with_picture(document: Document, levels: Array, label: int) -> Document:
    data = document.data
    assert data.raster is not None
    limits.require_at_most(len(data) + 1, limits.PICTURES, "pictures")
    x = data.raster.inputs(levels)[None]
    x = x.round().astype(np.uint8) if data.x.dtype == np.uint8 else x
    return document.set("data", data.added(x, np.array([[float(label)]])))


def without_picture(document: Document, picture: int) -> Document:
    kept = document.data.ids != picture
    return document.set("data", document.data.rows(kept)) if kept.any() else edits.cleared(document)


def with_class_names(document: Document, text: str) -> Document:
    """Names that stay keep their pictures. A new name in an old one's place renames it."""
    data, names = document.data, tuple(filter(None, map(str.strip, text.split(","))))
    limits.require_at_most(len(names), limits.CLASSES, "classes")
    if len(set(names)) < max(len(names), 2):
        raise InputError("Give at least two different names, with commas between them.")
    places = np.zeros(data.outputs)
    for k, old in enumerate(data.classes):
        if old in names or (k < len(names) and names[k] not in data.classes):
            places[k] = names.index(old) if old in names else k
        elif k in data.labels:
            raise InputError(f"The class '{old}' still has pictures. Remove them first.")
    renamed = replace(data, classes=names, y=places[data.labels, None])
    if len(names) == data.outputs and np.array_equal(places, range(len(names))):
        return document.set("data", renamed)
    return document.restarted(data=renamed, pins=())


def picture_sizes(data: Dataset) -> list[tuple[int, int]]:
    """The widths and heights that a table's columns of numbers could make, the squarest first."""
    count = len(columns.number_columns(data)) if data.is_table and len(data.names) > 24 else 0
    sizes = [(w, count // w) for w in range(5, count // 5 + 1) if not count % w and count <= limits.INPUTS]
    return sorted((size for size in sizes if max(size) <= 2 * min(size)), key=max)


def with_table(document: Document, data: Dataset) -> Document:
    """A table as points or, if its columns are those of exported pictures, as pictures again."""
    like = sets.blank()
    if set(data.names) - {"set"} == set(like.names):
        # What makes no pictures, such as blank ones, is still a table.
        with suppress(InputError):
            pixels = chosen(whole(data), like.x_names, like.y_names, True, data.source)
            if "test" in (parts := pixels.levels("set") if "set" in pixels.names else ()):
                pixels = replace(pixels, test=pixels.values("set") == parts.index("test"))
            data = sets.of_table(pixels, (28, 28))
    return edits.with_data(document, data)


def as_pictures(document: Document, size: tuple[int, int]) -> Document:
    """The open table's numbers as pixels, and its target as their class. The table stays on its sheet."""
    data = document.data
    table = columns.with_roles(document, columns.number_columns(data), data.y_names[:1], True).data
    return edits.with_pictures(document, sets.of_table(table, size))
