"""The collapse's two cards: the matrices, and the smaller network that they give."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from playground.core.numbers import counted, short
from playground.core.working import Words
from playground.labs.network import edits
from playground.labs.network.collapse import Collapse, collapse
from playground.network.explain.affine import Factor, FactorName, has_linear_layer, linear_layers
from playground.network.training.run import Progress
from playground.regression.settings import RegressionSettings
from playground.scene.pictures import ghost_marks
from playground.session import edits as common_edits
from playground.session.document import Document
from playground.session.runs import RunHandle
from playground.ui.canvas.card import Canvas
from playground.ui.context import Context
from playground.ui.diagram.diagram import Diagram
from playground.ui.plot.plot import Layer
from playground.ui.widgets.basics import button, column, label, row, tip, tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Choice, Entry, Segments, typed_number
from playground.ui.widgets.maths import Worked

_FORMS = (
    (False, "Matrices", "The matrices of two neighbouring layers, and the one that replaces them."),
    (True, "General form", "Linear units with factors, thresholds and offsets. They collapse all the same."),
)
_FACTORS: dict[FactorName, tuple[str, str]] = {
    "act": ("D act", "The factor of the unit's activation function on its weighted sum."),
    "theta": ("θ", "The threshold, taken from that product. It starts as minus the bias."),
    "out": ("D out", "The factor of the unit's output function on its activation."),
    "xi": ("ξ", "The offset, taken from the output."),
}


class MatricesCard(Card):
    def __init__(self, ctx: Context) -> None:
        self.shown: Collapse | None = None
        self.working = Worked(ctx.theme, "Collapse working")
        self.forms = Segments(ctx, _FORMS, partial(ctx.set, "walk.general"), role="tab")
        self.merges = Choice("Layer to remove", partial(ctx.set, "walk.merge"))
        self.layers = Choice("Layer with factors", partial(ctx.set, "walk.layer"))
        self.units = Choice("Unit with factors", partial(ctx.set, "walk.unit"))
        for choice, width, hint in (
            (self.merges, 146, "Linear layers go one at a time, each merging into the next."),
            (self.layers, 86, "The linear layer whose factors you edit."),
            (self.units, 86, "The unit whose factors you edit."),
        ):
            choice.setMinimumWidth(ctx.theme.px(width))
            tip(choice, hint)
        self._editors = QWidget()
        editors = row(on=self._editors, gap=4, margins=(8, 2, 2, 2))
        self.factors: dict[FactorName, Entry] = {}
        for name, (text, hint) in _FACTORS.items():
            self.factors[name] = entry = Entry(ctx, text, partial(self._set_factor, name))
            tip(entry, hint)
            editors.addWidget(label(text, "muted"))
            editors.addWidget(entry, 1)
        reset = partial(ctx.set, "walk.factors", ())
        editors.addWidget(tool(ctx, "reset", "Reset factors", "Back to the network as it is.", reset, 14))
        self.make_linear = button(
            ctx,
            "Make the hidden layers linear",
            "Start again with the identity as every hidden activation.",
            lambda: ctx.edit("activation", _linear),
        )
        body = QWidget()
        column(self._editors, (self.working, 1), row(self.make_linear, None, margins=(4,)), on=body, gap=0)
        header = self.forms, None, self.merges, self.layers, self.units
        super().__init__(ctx, "Collapse", body, *header, titled=False)
        ctx.bind(lambda: self.forms.put(ctx.document.walk.general))
        self.refuse("")

    def put(self, shown: Collapse) -> None:
        self.shown = shown
        self.working.put(shown.lines)
        self.merges.put(
            [(k, f"Remove layer {layer + 1}") for k, layer in enumerate(shown.middles)], shown.merge
        )
        self.layers.put(
            [(layer, f"Layer {layer + 1}") for layer in linear_layers(shown.network)], shown.layer
        )
        self.units.put([(j, f"Unit {j + 1}") for j in range(shown.network.sizes[shown.layer])], shown.unit)
        for name, value in shown.factors.items():
            self.factors[name].put(short(value))
        self._show_controls()

    def refuse(self, reason: str) -> None:
        self.shown = None
        self.working.put([[Words(reason)]])
        self._show_controls()

    def _show_controls(self) -> None:
        document = self.ctx.document
        general, linear = document.walk.general, has_linear_layer(document.sheet.network)
        self.merges.setVisible(bool(self.shown and len(self.shown.middles) > 1 and not general))
        for each in (self.layers, self.units, self._editors):
            each.setVisible(general and linear)
        self.make_linear.setVisible(not linear)

    def _set_factor(self, name: FactorName, text: str) -> None:
        if shown := self.shown:
            self.ctx.edit("", edits.with_factor, Factor(shown.layer, shown.unit, name, typed_number(text)))


def _linear(document: Document) -> Document:
    deep = common_edits.with_depth(document, len(document.sheet.network.layers) or 2)
    return common_edits.with_every_layer(deep, activation="identity")


class SmallerCard(Card):
    """It also keeps the matrices, and a ghost on the canvas, in step with the run."""

    def __init__(
        self, ctx: Context, run: RunHandle, lab: QWidget, canvas: Canvas, matrices: MatricesCard
    ) -> None:
        self._run, self._matrices = run, matrices
        self.diagram = Diagram(ctx, shares_unit=False)
        self.diagram.setAccessibleName("Smaller network diagram")
        self.summary = label("", "note", wrap=True)
        self.use = button(
            ctx,
            "Collapse",
            "Go on with the smaller network. Undo brings this one back.",
            self._use,
            role="primary",
        )
        self.line = button(ctx, "Regression line", "", self._ask_for_line)
        body = QWidget()
        self._buttons = row(self.use, self.line, gap=4)
        footer = column(self.summary, self._buttons, margins=(6, 0, 2, 2))
        column((self.diagram, 1), footer, on=body, gap=2)
        back = partial(ctx.set, "view.mode", "")
        leave = tool(ctx, "close", "Leave the collapse", "Leave (Esc)", back, 14)
        super().__init__(ctx, "Smaller network", body, None, leave)
        self._collapse = ctx.query(self._show, self._refuse)
        self._ghost = Layer(canvas.board, "collapsed")
        self._line = ctx.query(self._pin_line, partial(ctx.say, error=True))
        ctx.watch(lab, self._refresh)

    def _refresh(self) -> None:
        document, progress = self.ctx.document, self._run.progress
        if document.view.mode != "collapse":
            for query in (self._collapse, self._ghost):
                query.cancel()
        elif progress is not None:
            most = max(self._matrices.working.columns - 2, 6)
            view = document.data, document.sheet.frame, document.walk, most
            self._collapse.ask(collapse, progress.checkpoint.network, *view)
            reason = edits.why_no_line(document)
            ways, narrow = QBoxLayout.Direction, self.width() < self.ctx.theme.px(230)
            self._buttons.setDirection(ways.TopToBottom if narrow else ways.LeftToRight)
            self.line.setEnabled(not reason)
            tip(
                self.line,
                reason or "Pin the least-squares fit as a ghost. Training a linear network ends on it.",
            )
            self._show_network()

    def _show(self, shown: Collapse) -> None:
        self._matrices.put(shown)
        self.summary.setText(
            f"{counted(shown.smaller.parameters, 'parameter')} in place of {shown.network.parameters:,}.\n"
            f"Largest difference on the canvas: {short(shown.difference, 2)}"
        )
        self._show_network()

    def _refuse(self, reason: str) -> None:
        self._matrices.refuse(reason)
        self.summary.setText("")
        self._show_network()

    def _show_network(self) -> None:
        shown, document = self._matrices.shown, self.ctx.document
        data, frame = document.data, document.sheet.frame
        self.diagram.setVisible(shown is not None)
        self.use.setEnabled(shown is not None)
        if shown and shown.data is data:
            self.diagram.present(shown.smaller, data, frame)
        if shown and shown.data is data and document.walk.general and document.walk.factors:
            self._ghost.ask(
                ghost_marks, [("with these factors", shown.smaller, self.ctx.theme.success)], data, frame
            )
        else:
            self._ghost.cancel()

    def _use(self) -> None:
        if (progress := self._run.progress) and self.ctx.edit("collapse", edits.collapsed, progress):
            self.ctx.set("view.mode", "")
            self.ctx.say(
                "Collapsed. The smaller network computes the same function; Undo brings the layers back."
            )

    def _ask_for_line(self) -> None:
        self._line.cancel()
        self._line.ask(edits.regression_line, self.ctx.document.data, self.ctx.document.sheet.frame.target)
        self.ctx.wake()

    def _pin_line(self, line: tuple[RegressionSettings, Progress]) -> None:
        self.ctx.edit("pin", edits.with_regression_line, line)
