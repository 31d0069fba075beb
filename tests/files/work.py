"""Documents with something in them."""

from dataclasses import fields, is_dataclass

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from playground.network.training.run import Progress, Run
from playground.regression.solve import solve
from playground.session import edits
from playground.session.document import Sheet


def trained(document, updates, **settings):
    document = document.with_sheet(network=replace(document.sheet.network, **settings))
    run = Run(document.data, document.sheet.network, document.sheet.start)
    run.advance(np.inf, updates)
    return document.with_sheet(start=run.progress())


def small(preset, count=12, document=None):
    return edits.with_recipe(edits.with_preset(document or edits.first_document(), preset), "count", count)


def full_document():
    """Every sheet in use, with both kinds of pin."""
    document = trained(edits.with_depth(small("moons", document=small("plane")), 1), 2, optimizer="lm")
    document = trained(edits.with_depth(small("line", document=document), 1), 5, batch_size=4)
    document = edits.pinned(document, document.sheet.network, document.sheet.start)
    settings = document.sheet.regression
    return edits.pinned(document, settings, Progress.of(solve(document.data, settings).to_network()))


def contents(value):
    """Everything in a value that a project keeps, in a form that == compares bit for bit."""
    if isinstance(value, np.ndarray):
        return (value.shape, value.dtype.name, value.tobytes()) if value.size else None
    if isinstance(value, dict):
        return {key: contents(each) for key, each in value.items()}
    if isinstance(value, Struct):
        names = [
            name
            for name in value.__struct_fields__
            if type(value) is not Sheet or name not in ("run", "opening")
        ]
    elif is_dataclass(value):
        names = [field.name for field in fields(value) if field.name != "batch"]
    else:
        return [contents(each) for each in value] if isinstance(value, tuple | list) else value
    return {name: contents(getattr(value, name)) for name in names}
