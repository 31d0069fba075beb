"""A column of controls, each tied to a value in the document."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from playground.core import numbers
from playground.core.errors import InputError
from playground.session.document import Document
from playground.session.variation import SETTINGS
from playground.ui.context import Context
from playground.ui.style import icon
from playground.ui.widgets.basics import Item, Term, button, column, label, row, tip
from playground.ui.widgets.inputs import Choice, Entry, Options, Slider, Switch, typed_number
from playground.ui.widgets.vary import VaryButton

_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.]\d{3})+")
W = TypeVar("W", bound=QWidget)
_LOCKED = "This is locked in this step of the lesson."
_VARIED = "This setting is being varied. Its values are above the runs."


@dataclass(frozen=True)
class Control:
    """`name` is what a lesson calls it and, unless `get` and `set` are given, its path in the document."""

    name: str
    text: str = ""
    hint: str = ""
    get: Callable[[Document], Any] | None = None
    set: Callable[[Document, Any], Document] | None = None
    shown: Callable[[Document], object] | None = None
    # Gives the reason why the control is disabled, or nothing.
    barred: Callable[[Document], str | None] | None = None
    # Kept in presentation mode.
    essential: bool = False

    def value(self, document: Document) -> Any:
        return self.get(document) if self.get else document.get(self.name)

    def changed(self, document: Document, value: Any) -> Document:
        return self.set(document, value) if self.set else document.set(self.name, value)


class Form(QWidget):
    def __init__(
        self, ctx: Context, margins: tuple[int, ...] = (0,), label_width: int = 76, always: bool = False
    ) -> None:
        """With `always`, lessons and presentations do not hide its controls."""
        super().__init__()
        self.ctx, self._always = ctx, always
        self._label_width = ctx.theme.px(label_width)
        self._rows: list[tuple[Control, QWidget, Callable[[Document], object] | None]] = []
        self._sections: list[tuple[QWidget, Form, str]] = []
        self._column = column(on=self, gap=ctx.theme.px(5), margins=margins)
        self._nested = False
        # Whether any control is on show.
        self.filled = False
        ctx.bind(lambda: None if self._nested else self._refresh())

    def add(self, control: Control, widget: W, refresh: Callable[[Document], object] | None = None) -> W:
        """Any widget, shown, disabled and refreshed as the control says."""
        widget.setObjectName(widget.objectName() or control.name)
        self._rows.append((control, widget, refresh))
        self._column.addWidget(widget)
        return widget

    def line(
        self, control: Control, *items: Item, refresh: Callable[[Document], object] | None = None
    ) -> QWidget:
        """Widgets side by side, after the control's text if it has any."""
        holder = QWidget()
        layout = row(*items, on=holder, gap=4)
        if control.text:
            title = Term(control.text)
            title.setFixedWidth(self._label_width)
            layout.insertWidget(0, title)
            if control.name in SETTINGS:
                VaryButton(self.ctx, control.name, holder, title)
        return self.add(control, holder, refresh)

    def section(self, title: str, folded: bool = False) -> "Form":
        """A titled group, which goes away when none of its controls is on show."""
        inner = Form(self.ctx)
        inner._nested, inner._label_width = True, self._label_width
        head: QWidget = label(title, "heading")
        if folded:
            pointer = self.ctx.pointer
            head = button(
                self.ctx, title, "", lambda: self.ctx.point(folds=pointer.folds ^ {title}), "right", "fold"
            )
            # Folds stand close together, and apart from the section above them.
            first = not any(fold for *_, fold in self._sections)
            head.setStyleSheet(f"padding: 0; min-height: 0; margin-top: {self.ctx.theme.px(8 * first)}px")
        else:
            head.setContentsMargins(0, self.ctx.theme.px(8 if self._column.count() else 2), 0, 0)
        self._sections.append((head, inner, title if folded else ""))
        self._column.addWidget(head)
        self._column.addWidget(inner)
        return inner

    def choice(
        self, control: Control, options: Options | Callable[[Document], Options], otherwise: str = ""
    ) -> Choice:
        box = Choice(control.text, lambda value: self._send(control, value))

        def refresh(document: Document) -> None:
            box.put(options(document) if callable(options) else options, control.value(document), otherwise)

        self.line(control, (box, 1), refresh=refresh)
        return box

    def slider(
        self,
        control: Control,
        values: Sequence[float],
        percent: bool = False,
        written: Callable[[Document], str] | None = None,
    ) -> Slider:
        """A slider over round values, beside a number that takes any value typed."""
        whole = all(isinstance(value, int) for value in values)
        slider = Slider(
            control.text,
            len(values),
            lambda position: self._send(control, values[position], gesture=control.name),
            self.ctx.session.end_gesture,
        )
        entry = Entry(
            self.ctx, f"{control.text} value", lambda text: self._send(control, _read(text, whole, percent))
        )
        entry.setProperty("role", "value")
        entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        entry.setFixedWidth(self.ctx.theme.px(50))

        def refresh(document: Document) -> None:
            value = control.value(document)
            slider.put(min(range(len(values)), key=lambda position: abs(values[position] - value)))
            text = numbers.percent(value, 0) if percent else str(value) if whole else numbers.short(value, 3)
            if written:
                text, px = written(document), self.ctx.theme.px
                entry.setFixedWidth(max(px(50), entry.fontMetrics().horizontalAdvance(text) + px(14)))
            entry.put(text)

        self.line(control, (slider, 1), entry, refresh=refresh)
        return slider

    def number(self, control: Control, *extras: QWidget, whole: bool = False, blank: str = "") -> Entry:
        """A typed number. With `blank`, it may be left empty, which means None."""
        entry = Entry(
            self.ctx,
            control.text,
            lambda text: self._send(control, None if blank and not text else _read(text, whole)),
        )
        entry.setPlaceholderText(blank)

        def refresh(document: Document) -> None:
            value = control.value(document)
            entry.put("" if value is None else str(value) if whole else numbers.short(value, 8))

        self.line(control, (entry, 1), *extras, refresh=refresh)
        return entry

    def switch(self, control: Control) -> Switch:
        switch = Switch(self.ctx, control.text, lambda on: self._send(control, on))
        return self.add(control, switch, lambda document: switch.setChecked(bool(control.value(document))))

    def button(
        self, control: Control, action: Callable[[], object], glyph: str = "", role: str = ""
    ) -> QPushButton:
        return self.add(control, button(self.ctx, control.text, control.hint, action, glyph, role))

    def note(self, control: Control, text: str | Callable[[Document], str]) -> QLabel:
        note = label("", "note", wrap=True)
        return self.add(
            control, note, lambda document: note.setText(text(document) if callable(text) else text)
        )

    def _send(self, control: Control, value: Any, gesture: Hashable = None) -> None:
        self.ctx.edit(control.text.lower(), control.changed, value, gesture=gesture)

    def _refresh(self) -> None:
        ctx, document, anything = self.ctx, self.ctx.document, False
        for control, widget, refresh in self._rows:
            offered = self._always or ctx.lists(control.name, control.essential)
            shown = offered and bool(not control.shown or control.shown(document))
            widget.setVisible(shown)
            if shown:
                anything = True
                locked = _LOCKED * (control.name in ctx.locked)
                reason = locked or (control.barred and control.barred(document))
                widget.setEnabled(not reason)
                plan = document.sheet.sweep
                varied = plan and control.name in plan.settings and document.lab == "network"
                tip(widget, reason or (_VARIED if varied else control.hint))
                if refresh:
                    refresh(document)
        for head, inner, fold in self._sections:
            inner._refresh()
            filled = inner.filled
            # A lesson or a presentation has already chosen what to show.
            folding = bool(fold) and ctx.allowed is None and not ctx.pared
            opened = not folding or fold in ctx.pointer.folds
            head.setVisible(filled and (folding or not fold))
            inner.setVisible(filled and opened)
            if isinstance(head, QPushButton):
                head.setIcon(icon("down" if opened else "right", ctx.theme.muted))
            anything |= filled
        self.filled = anything


def _read(text: str, whole: bool, percent: bool = False) -> float:
    text = text.removesuffix("%") if percent else text
    # Where only whole numbers will do, 1,000 can mean just one thing.
    value = typed_number(re.sub("[,.]", "", text) if whole and _THOUSANDS.fullmatch(text) else text)
    if whole and value != int(value):
        raise InputError(f"A whole number is needed here, not {text}.")
    if whole and abs(value) > 2**53:
        raise InputError(f"{text} is too large here.")
    return int(value) if whole else value / 100 if percent else value
