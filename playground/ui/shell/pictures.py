"""The data panel's controls for pictures."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from playground.data.images import sets
from playground.labs.images import edits
from playground.session.document import Document
from playground.ui.widgets.basics import button, column, label
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import Entry


def are_open(document: Document) -> bool:
    return document.data.raster is not None


def _open_set(document: Document) -> str | None:
    data = document.data
    return (data.raster and data.raster.shipped) or (edits.OWN if data.drawn.all() else None)


def fill(form: Form, trigger: Callable[[str], object]) -> None:
    ctx = form.ctx
    hint = "Handwritten digits, or an empty set to fill from the pad."
    form.choice(
        Control("presets", "Set", hint, _open_set, edits.with_set, are_open),
        [*((name, each.title) for name, each in sets.SETS.items()), (edits.OWN, "Draw your own")],
        otherwise="Your pictures",
    )
    hint = "Open a folder that has a subfolder of pictures for each class. You can also drop one."
    form.add(
        Control("files", hint=hint, shown=are_open),
        button(ctx, "Open a folder…", hint, partial(trigger, "folder"), "open"),
    )
    names = Entry(ctx, "Class names", lambda text: ctx.edit("classes", edits.with_class_names, text))
    hint = "The names of the classes, with commas between them. Add one to draw a new class."
    # Under its title, the field has the panel's whole width.
    titled = QWidget()
    column(label("Classes"), names, on=titled, gap=3)
    form.add(
        Control("classes", "Classes", hint, shown=are_open),
        titled,
        refresh=lambda document: names.put(", ".join(document.data.classes)),
    )
    hint = "Take every column of numbers as a pixel, row after row, and the target as the picture's class."
    form.choice(
        Control(
            "pixels", "Pixels", hint, lambda _: None, edits.as_pictures, lambda d: edits.picture_sizes(d.data)
        ),
        lambda d: [(size, "{}×{} pictures".format(*size)) for size in edits.picture_sizes(d.data)],
        otherwise="As pictures",
    )
