"""The pop-up that chooses the canvas's columns and ranges."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidgetAction

from playground.core.errors import InputError
from playground.core.numbers import rounded
from playground.data.frame import positive, usable
from playground.session import edits
from playground.session.document import Document
from playground.ui.context import Context
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import Options


def _inputs(document: Document) -> Options:
    return list(enumerate(document.data.x_names))


def _upwards(document: Document) -> Options:
    target = document.data.y_names[document.sheet.frame.target]
    return [*_inputs(document), (None, f"{target} (the target)")]


def _with_end(axis: str, end: int, document: Document, value: float) -> Document:
    frame = document.sheet.frame
    low, high = getattr(frame, axis)
    # An end typed past the other takes the range with it, so the two can be typed in either order.
    span = (value, high if value < high else value + (high - low))
    if end:
        span = (low if value > low else value - (high - low), value)
    if abs(value) > 1e307:
        raise InputError("An axis can reach 1e307 at most.")
    if getattr(frame, f"{axis}_log", False):
        if value <= 0:
            raise InputError("A logarithmic axis has only values above 0.")
        span = positive(span if span[0] > 0 else (value * (low / high), value))
    return document.set("frame", replace(frame, **{axis: usable(*span)}))


def _with_log(axis: str, document: Document, log: bool) -> Document:
    name, frame = f"{axis}_log", document.sheet.frame
    fitted = replace(frame, **{name: log}).around(document.data)
    return document.set("frame", replace(frame, **{key: getattr(fitted, key) for key in (axis, name)}))


def _why_not_log(axis: str, document: Document) -> str | None:
    frame = document.sheet.frame
    possible = getattr(frame, f"{axis}_log") or (frame.places(document.data)[axis == "y"] > 0).any()
    return None if possible else "A logarithmic axis needs a point above 0."


def _end(axis: str, end: int, document: Document) -> float:
    return rounded(getattr(document.sheet.frame, axis)[end], 6)


def fill_axes_menu(ctx: Context, menu: QMenu) -> None:
    form = Form(ctx, margins=(8,), label_width=92, always=True)
    form.setFixedWidth(ctx.theme.px(270))
    for name, text, options, shown in (
        ("across", "Across", _inputs, lambda d: d.data.inputs > 1),
        ("up", "Upwards", _upwards, lambda d: d.data.inputs > 1),
        ("target", "Target", lambda d: list(enumerate(d.data.y_names)), lambda d: len(d.data.y_names) > 1),
    ):
        choose = partial(lambda name, document, column: edits.with_axes(document, name, column), name)
        form.choice(Control(f"frame.{name}", text, set=choose, shown=shown), options)
    for axis, texts in (
        ("x", ("Left", "Right")),
        ("y", ("Bottom", "Top")),
        ("colours", ("Orange at", "Blue at")),
    ):
        for end, text in enumerate(texts):
            control = Control(
                f"frame.{axis}.{end}",
                text,
                get=partial(_end, axis, end),
                set=partial(_with_end, axis, end),
                shown=(lambda d: d.kind == "surface" and d.sheet.frame.up is not None)
                if axis == "colours"
                else None,
            )
            form.number(control)
        if axis != "colours":
            control = Control(
                f"frame.{axis}_log",
                f"Logarithmic {axis}",
                "Equal steps are equal ratios. It changes the view, and not the fit.",
                set=partial(_with_log, axis),
                shown=lambda d: not d.sheet.frame.is_map(d.data),
                barred=partial(_why_not_log, axis),
            )
            form.switch(control)
    action = QWidgetAction(menu)
    action.setDefaultWidget(form)
    menu.addAction(action)
