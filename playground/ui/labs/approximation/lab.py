"""The approximation lab: puts its cards together and keeps them in step with the document."""

from functools import partial

from PySide6.QtWidgets import QWidget

from playground.approximation.api import Approximation
from playground.core.numbers import counted, short
from playground.labs.approximation import explanation
from playground.labs.approximation.construction import ConstructionScene, Probe, probe_at, scene_of
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.labs.approximation import controls
from playground.ui.labs.approximation.board import TargetCanvas
from playground.ui.labs.approximation.chart import ErrorChart
from playground.ui.labs.approximation.diagram import ConstructionDiagram
from playground.ui.widgets.basics import Readout, scrolling
from playground.ui.widgets.cards import Card, Inspector, Tab
from playground.ui.widgets.figures import Figures
from playground.ui.widgets.lab import Lab
from playground.ui.widgets.maths import Maths

_HINTS = {
    "formula": "Move along x to see which units fire, drag a border, or draw over the curve.",
    "drawn": "Draw over any stretch of the curve to change it. The triangles move the borders.",
    "points": "Double-click to add a point, or drag one. The triangles move the borders.",
}


class ApproximationLab(Lab):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.scene: ConstructionScene | None = None
        self.canvas, self.diagram, self.chart = TargetCanvas(ctx), ConstructionDiagram(ctx), ErrorChart(ctx)
        self.caption = Readout("note")
        self.maths: dict[str, Maths] = {}
        tabs = (
            ("construction", "How it works", "The construction as formulas."),
            ("weights", "Weights", "Each piece's threshold and weight."),
        )
        self.inspector = Inspector(ctx, [Tab(*tab, partial(self._page, *tab[:2])) for tab in tabs])
        self.figures = Figures(ctx.theme)
        controls.fill(self.form, self._problem)
        self.arrange(
            [(Card(ctx, "Network", self.diagram, (self.caption, 1)), 44), (self.canvas, 56)],
            [(self.chart, 44), (self.inspector, 56)],
            self.figures,
        )
        self._query = ctx.query(self._take)
        self._asked, self._probed, self._explained = Memo(), Memo(), Memo()
        self._probe: Probe | None = None

    def _page(self, name: str, title: str) -> QWidget:
        self.maths[name] = Maths(self.theme, title, em=16, grows=True)
        return scrolling(self.maths[name], sideways=True)

    def refresh(self) -> None:
        document = self.ctx.document
        points = document.data, document.sheet.frame.target
        if self._asked.changed(document.approximation, document.approximation.target == "points" and points):
            self._query.ask(scene_of, document, self.theme)
        self._show()

    def _problem(self) -> str:
        return self.scene.problem if self.scene else ""

    def _take(self, scene: ConstructionScene) -> None:
        if scene.problem != self._problem():
            self.ctx.rebind()
        self.scene = scene
        self._show()

    def _show(self) -> None:
        if (scene := self.scene) is None:
            return
        built, pointer = scene.built, self.ctx.pointer
        if self._probed.changed(built, pointer.place):
            self._probe = probe_at(built, pointer.place)
        self.canvas.present(scene, self._probe)
        self.diagram.show_construction(built, self._probe)
        self.chart.present(built)
        self._show_figures(scene)
        name = next((name for name, page in self.maths.items() if page.isVisible()), None)
        if name and self._explained.changed(name, scene, pointer.place, pointer.unit):
            if name == "construction":
                lines = explanation.how_it_works(scene.settings.method, built, self._probe)
            else:
                lines = explanation.numbers(built, self._piece(built) if built else None)
            self.maths[name].put(lines)

    def _piece(self, built: Approximation) -> int | None:
        """The piece that is pointed at, on the canvas or in the diagram."""
        if self._probe:
            return int(built.pieces.containing(self._probe.x))
        layer, j = self.ctx.pointer.unit or (0, 0)
        return min(j, len(built.pieces) - 1) if 0 < layer < len(built.network.weights) else None

    def _show_figures(self, scene: ConstructionScene) -> None:
        built = scene.built
        area, largest, x, _ = built.differences if built else (None,) * 4
        self.figures.put(
            [
                ("Result",),
                ("Area between", short(area, 4 if built and len(built.target.blurred) else 6)),
                ("Largest difference", short(largest, 6)),
                ("at x", short(x if largest else None)),
            ]
        )
        sizes = built.network.sizes if built else ()
        # The theorems count the input and the output, which the network lab's Layers does not.
        depth = f"  {len(sizes)} layers ({len(sizes) - 2} hidden)"
        self.caption.put(f"{depth}, {counted(sum(sizes[1:-1]), 'hidden unit')}" if built else "")

    def sentence(self) -> tuple[str, bool]:
        scene = self.scene
        if scene is None:
            return "Building the network…", False
        if scene.built is None:
            # An empty canvas is a beginning, and no mistake.
            return scene.problem, scene.settings.target == "formula" or scene.target is not None
        if holes := scene.built.target.holes:
            place = short(holes[0]) + (" and at other single points" if len(holes) > 1 else "")
            return f"The function is undefined at x = {place}, so the value just beside it stands in.", False
        return _HINTS[scene.settings.target], False
