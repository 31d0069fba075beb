"""What the pages of the author's panel share. One is built from the draft, and afresh when that changes."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from playground.core.errors import InputError
from playground.lessons.authoring import vocabulary
from playground.lessons.library import Step
from playground.lessons.measures.state import State
from playground.session.document import Document
from playground.ui.lessons.authoring.editor import Editor
from playground.ui.lessons.authoring.fields import MARKUP, Text
from playground.ui.lessons.prose import Prose
from playground.ui.widgets.basics import Item, Readout, button, column, label, plain, row, tool
from playground.ui.widgets.inputs import Choice

Groups = dict[str, dict[str, str]]
Reading = Callable[[Any, State], str]


def _read(asked: list[tuple[Reading, object]], document: Document) -> list[str]:
    state = State(document)
    return [reading(subject, state) for reading, subject in asked]


def _offer(groups: Groups, choose: Callable[[str], object], under: QWidget) -> None:
    menu = QMenu(under)
    menu.aboutToHide.connect(menu.deleteLater)
    for group, titles in groups.items():
        home = menu.addMenu(group) if group else menu
        for name, title in titles.items():
            home.addAction(plain(title), partial(choose, name))
        if not group:
            menu.addSeparator()
    menu.popup(under.mapToGlobal(under.rect().bottomLeft()))


class _MeasureBox(Choice):
    """There are too many measures for one list, so it opens a menu of groups."""

    def __init__(self, name: str, groups: Groups, choose: Callable[[str], object]) -> None:
        super().__init__(name, choose)
        self._groups, self._choose = groups, choose

    def showPopup(self) -> None:
        _offer(self._groups, self._choose, self)


class Page(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor, self.ctx, self.theme = editor, editor.ctx, editor.ctx.theme
        # For titles alone. Values are worked out on the worker.
        self.state = State(self.ctx.document)
        self._column = column(on=self, gap=self.theme.px(5))
        self._live: list[tuple[Reading, Callable[[], object], Callable[[str], object]]] = []
        self._reading = self.ctx.query(self._take_readings, lambda _: None)

    @property
    def step(self) -> Step:
        return self.editor.slot.step

    def offered(self, quoted: bool = False) -> Groups:
        return vocabulary.offered(self.state, quoted, self._fitted)

    @cached_property
    def _fitted(self) -> Document | None:
        """A recorded solution, whose fit may have terms that the start lacks. Nothing is trained for it."""
        slot = self.editor.slot
        if self.ctx.document.lab == "regression" and slot.is_solved and "train" not in slot.step.solution:
            with suppress(InputError):
                return self.editor.draft.end(slot.key)
        return None

    def refresh(self) -> None:
        if self._live:
            asked = [(reading, subject()) for reading, subject, _ in self._live]
            self._reading.ask(_read, asked, self.ctx.session.recorded())

    def retire(self) -> None:
        self._reading.cancel()
        self.hide()
        self.deleteLater()

    def add(self, *items: Item) -> None:
        """One line of the page."""
        self._column.addLayout(row(*items, gap=4))

    def heading(self, text: str, *extras: QWidget) -> None:
        self._column.addSpacing(self.theme.px(7) * bool(self._column.count()))
        self.add(label(text, "heading"), None, *extras)

    def note(self, text: str) -> None:
        self.add(label(text, "note", wrap=True))

    def remover(self, name: str, remove: Callable[[], object]) -> QToolButton:
        return tool(self.ctx, "close", f"Remove {name}", "", remove, 12)

    def solution_button(self, text: str, role: str = "") -> QPushButton:
        hint = "Solve the step on the playground. The start is kept as it is."
        return button(self.ctx, text, hint, partial(self.editor.record, "solution"), role=role)

    def prose(
        self,
        name: str,
        text: str,
        example: str,
        typed: Callable[[str], object],
        lines: int = 2,
        live: bool = True,
    ) -> None:
        """Words that may hold formulas and, if `live`, the playground's numbers."""
        field, result = (
            Text(self.theme, name, text, example, lines, typed),
            Prose(self.theme, f"{name} as read"),
        )
        hint = "Insert a number that is read from the playground."
        insert = button(
            self.ctx, "Insert number", hint, lambda: self._offer_numbers(field, insert), role="link"
        )
        insert.setAccessibleName(f"Insert a number into {name}")
        self.heading(name, *[insert] * live)
        caption = label("Students read:", "note")
        for each in (field, caption, result):
            self.add(each)

        def show(read: str) -> None:
            result.put(read)
            for each in (caption, result):
                each.setHidden(not read)

        def marked() -> str:
            return field.toPlainText() if MARKUP.search(field.toPlainText()) else ""

        caption.hide()
        result.hide()
        self._live.append((vocabulary.as_read, marked, show))

    def step_prose(self, name: str, field: str, example: str, lines: int = 2) -> None:
        def typed(text: str) -> None:
            self.editor.edit("typing", field, **{field: text})

        self.prose(name, getattr(self.step, field), example, typed, lines)

    def picker(
        self, name: str, options: dict[str, str], value: str, choose: Callable[[Any], object]
    ) -> Choice:
        box = Choice(name, choose)
        box.put([*options.items()], value, value.strip("'"))
        return box

    def measure_picker(
        self, name: str, measure: str, choose: Callable[[str], object], groups: Groups | None = None
    ) -> Choice:
        groups = groups or self.offered()
        box = _MeasureBox(name, groups, choose)
        box.put([(measure, groups[""].get(measure) or vocabulary.title(measure, self.state))], measure)
        return box

    def present(self, name: str, measure: str) -> Readout:
        now = Readout("note")
        now.setAccessibleName(name)
        self._live.append((vocabulary.present, lambda: measure, lambda value: now.put(f" now {value}")))
        return now

    def _take_readings(self, readings: list[str]) -> None:
        for (_, _, show), reading in zip(self._live, readings, strict=True):
            show(reading)

    def _offer_numbers(self, field: Text, under: QWidget) -> None:
        def insert(name: str) -> None:
            field.insertPlainText(f"<<{name}{'%' * vocabulary.is_share(name, self.state)}>>")
            field.setFocus()

        _offer(self.offered(quoted=True), insert, under)
