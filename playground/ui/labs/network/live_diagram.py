"""The diagram of the network in training: its shape, units and weights can be edited in place."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QLabel, QToolButton

from playground.core import limits
from playground.core.numbers import counted, short
from playground.labs.network.portraits import Portraits
from playground.labs.network.unit_names import Unit, Weight, output_labels, weight_name
from playground.network.explain.landscape import chosen_pair
from playground.network.explain.traced import parameter
from playground.network.model import Network
from playground.network.training.run import Progress
from playground.scene.marks import Label
from playground.session import edits
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.diagram.diagram import Diagram
from playground.ui.diagram.layout import Layout
from playground.ui.diagram.names import Names
from playground.ui.plot.painting import draw_label
from playground.ui.widgets.basics import label, tool, turned
from playground.ui.widgets.inputs import Entry, typed_number

# The heights of a layer's minus, count and plus: in a row and, with no room for that, stacked.
_ROW, _STACK = 24, 44


def _resized(document: Document, index: int, change: int) -> Document:
    layers = document.sheet.network.layers
    if index >= len(layers):
        return document
    return edits.with_layer(document, index, units=layers[index].units + change)


class Borrower(Protocol):
    """A mode that draws over the diagram and takes its clicks, in place of editing."""

    def inspect(self, target: Unit | Weight) -> None: ...

    def draw(self, painter: QPainter) -> None: ...

    def output_letter(self) -> str:
        """What the output tiles hold, if it is not the prediction."""

    def note(self, weight: Weight) -> str:
        """A line to add to a weight's description."""


class LiveDiagram(Diagram):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        # For each hidden layer: minus, the count, plus.
        self.steppers: list[tuple[QToolButton, QLabel, QToolButton]] = []
        self.editor = Entry(ctx, "Weight", lambda text: self._set_weight(self._edited, typed_number(text)))
        self.editor.setParent(self)
        self.editor.hide()
        self.editor.left.connect(self.editor.hide)
        self._edited, self._placed = Weight(0, 0, None), Memo()
        self._borrower: Borrower | None = None
        # The layer that the cursor is over. Its minus and plus are the only ones on show.
        self._pointed: int | None = None
        # While the landscape is open, a click on a weight picks it as an axis.
        self._pick: Callable[[Weight], object] | None = None
        self._picked: dict[Weight, str] = {}
        self.activated.connect(self._activate)
        self.arranged.connect(self._place_steppers)
        ctx.bind(self._place_steppers)

    def head_room(self, layer_width: float) -> int:
        return _ROW if layer_width > self.theme.px(58) else _STACK

    def box_width(self) -> int:
        return self.theme.px(42) if self._borrower else 0

    def lend(self, borrower: Borrower | None) -> None:
        self._borrower = borrower
        self._plan()
        self._place_steppers()
        self.update()

    def offer_picks(self, pick: Callable[[Weight], object] | None, picked: dict[Weight, str]) -> None:
        """`picked` are outlined, each with its text."""
        if (pick, picked) != (self._pick, self._picked):
            self._pick, self._picked = pick, picked
            self.update()

    def draw_numbers(self, painter: QPainter, network: Network, plan: Layout) -> None:
        if self._borrower:
            self._borrower.draw(painter)
        else:
            super().draw_numbers(painter, network, plan)
        # The picture lags a moment behind a new shape.
        if self._picked and chosen_pair(network, [*self._picked]) == (*self._picked,):
            for weight in self._picked:
                self.outline(painter, plan, weight, self.theme.accent)
            taken: list[QRectF] = []
            for weight, text in self._picked.items():
                name = Label(0, 0, text, self.theme.accent, (0, 1))
                taken.append(
                    draw_label(painter, self.theme, name, plan.place(weight), QRectF(self.rect()), taken)
                )

    def written_names(self) -> Names:
        data = self.shown and self.shown.data
        if data and data.is_table and any(len(name) > 1 for name in data.classes):
            # Nothing else would tell which output stands for which class. A, B and C need no telling.
            return self.names
        if self._borrower and self.shown and (letter := self._borrower.output_letter()):
            return self.names._replace(
                outputs=[(name,) for name in output_labels(self.shown.network, letter)]
            )
        return self.names

    def describe(self, target: Unit | Weight, shown: Portraits) -> str:
        text = super().describe(target, shown)
        if self._borrower:
            note = self._borrower.note(target) if isinstance(target, Weight) else ""
            return "\n".join(filter(None, (text, note, "Click to inspect it")))
        if isinstance(target, Weight):
            action = (
                "Click to make it an axis of the landscape" if self._pick else "Click or scroll to change it"
            )
            return f"{text}\n{action}"
        if 0 < target.layer < len(shown.network.weights):
            off = (target.layer - 1, target.j) in shown.network.off
            return f"{text}\nClick to switch it {'on' if off else 'off'}"
        return text

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if plan := self.plan:
            self._pointed = round((event.position().x() - plan.columns[0].box.center().x()) / plan.pitch)
            self._place_steppers()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._pointed = None
        self._place_steppers()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        change, unit = {"+": 1, "-": -1}.get(event.text()), self.target
        if change and isinstance(unit, Unit) and unit.layer and self._resizes:
            self.ctx.edit("units", _resized, unit.layer - 1, change)
        else:
            super().keyPressEvent(event)

    @property
    def _resizes(self) -> bool:
        return not self._borrower and self.ctx.offers("units", essential=True)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.mouseMoveEvent(event)  # type: ignore[arg-type]
        _, notches = turned(event)
        if (
            notches
            and isinstance(self.target, Weight)
            and not self._borrower
            and (progress := self._current())
        ):
            value = parameter(progress.checkpoint.network, *self.target)
            step = notches * max(0.1, abs(value) / 20)
            self._set_weight(self.target, value + step, gesture=self.target)

    def _current(self) -> Progress | None:
        """The run, if the picture has its network's shape; it lags a moment behind a new one."""
        progress, shown = self.ctx.session.recorded().sheet.start, self.shown
        return (
            progress
            if progress and shown and progress.checkpoint.network.sizes == shown.network.sizes
            else None
        )

    def _activate(self, target: Unit | Weight) -> None:
        if self.shown is None or self.plan is None or not self._current():
            return
        if self._borrower:
            self._borrower.inspect(target)
        elif isinstance(target, Weight) and self._pick:
            self._pick(target)
        elif isinstance(target, Weight):
            self._edited = target
            box = QRect(0, 0, self.theme.px(86), self.editor.sizeHint().height())
            box.moveCenter(self.plan.place(target).toPoint())
            box.moveLeft(min(max(box.left(), 0), self.width() - box.width()))
            self.editor.setGeometry(box)
            self.editor.setAccessibleName(weight_name(target))
            self.editor.put(short(parameter(self.shown.network, *target), 6))
            self.editor.show()
            self.editor.setFocus()
            self.editor.selectAll()
        elif 0 < target.layer < len(self.shown.network.weights):
            self.ctx.edit("switch unit", edits.with_unit_toggled, target.layer - 1, target.j)

    def _set_weight(self, weight: Weight, value: float, gesture: object = None) -> None:
        if progress := self._current():
            network = progress.checkpoint.network.with_weight(*weight, value)
            self.ctx.edit("edit weight", edits.with_weights, progress, network, "weight", gesture=gesture)

    def _place_steppers(self) -> None:
        state = self.plan, self._resizes, bool(self._borrower), self._pointed
        if self.plan is None or not self._placed.changed(*state):
            return
        ctx, px, columns = self.ctx, self.theme.px, self.plan.columns
        if self.sender() is self:
            self.editor.setModified(False)
            self.editor.hide()
        for index in range(len(self.steppers), len(columns) - 2):
            less, more = (
                tool(
                    ctx,
                    glyph,
                    f"{verb} hidden layer {index + 1}",
                    "",
                    partial(ctx.edit, "units", _resized, index, by),
                    12,
                )
                for glyph, verb, by in (("minus", "Remove a unit from", -1), ("plus", "Add a unit to", 1))
            )
            self.steppers.append((less, label("", "note"), more))
            self.steppers[-1][1].setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            for part in self.steppers[-1]:
                part.setParent(self)
                part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                part.setStyleSheet("padding: 0")
        stacked = self.plan.area.top() > px(_STACK)
        for index, (less, count, more) in enumerate(self.steppers):
            shown = index < len(columns) - 2 and not self._borrower
            for part in (less, more):
                part.setVisible(shown and self._resizes and self._pointed == index + 1)
            count.setVisible(shown)
            if not shown:
                continue
            column = columns[index + 1]
            count.setText(counted(column.units, "unit") if self.plan.pitch > px(74) else str(column.units))
            count.setStyleSheet(f"font-size: {px(10)}px" if self.plan.pitch < px(28) else "")
            count.adjustSize()
            more.setEnabled(column.units < limits.UNITS)
            centre, side, half = round(column.box.center().x()), px(20), count.width() // 2
            if not stacked:
                count.move(centre - half, (side - count.height()) // 2 + px(2))
                less.setGeometry(centre - half - side - 1, px(2), side, side)
                more.setGeometry(centre + half + 2, px(2), side, side)
            else:
                more.setGeometry(centre - side // 2, 0, side, px(16))
                count.move(centre - half, px(23) - count.height() // 2)
                less.setGeometry(centre - side // 2, px(30), side, px(16))
