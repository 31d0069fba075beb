"""The Gradients tab: how large each layer's gradient is, over time."""

from functools import partial

import numpy as np

from playground.data.dataset import Dataset
from playground.labs.network.unit_names import layer_mark
from playground.network.training.history import Checkpoint
from playground.network.training.problem import Evaluator, Problem, gains_from_float32
from playground.scene import shading
from playground.scene.marks import Dots, Mark, vertical
from playground.scene.series import decades, growing, trace
from playground.session.queries import Memo
from playground.session.runs import RunHandle
from playground.ui.context import Context
from playground.ui.plot.plot import Plot
from playground.ui.widgets.basics import View, column, tip
from playground.ui.widgets.cards import Tab
from playground.ui.widgets.legend import Legend


@np.errstate(all="ignore")
def _measured(now: Checkpoint, data: Dataset) -> tuple[Checkpoint, list[float]]:
    network = now.network
    problem = Problem(network, data, gains_from_float32(network))
    if not problem.train.size:
        return now, [np.nan] * len(network.weights)
    return now, Evaluator(problem, network.flat(problem.dtype), problem.train).gradient_sizes()


class GradientsView(View):
    def __init__(self, ctx: Context, run: RunHandle) -> None:
        super().__init__(ctx, minor=True)
        self._run = run
        self.plot = Plot(ctx, "Gradient size by layer", "epoch", "RMS of ∂(E/N)/∂w")
        tip(self.plot, "The root mean square of ∂(E/N)/∂w over each layer's weights, without biases.")
        self._legend = Legend(ctx.theme)
        self._drawn = Memo()
        # The history has only some epochs, so the sizes at a pause are measured here.
        self._present: tuple[Checkpoint, list[float]] | None = None
        self._query = ctx.query(self._take)
        column((self.plot, 1), self._legend, on=self, gap=0)

    def _take(self, present: tuple[Checkpoint, list[float]]) -> None:
        self._present = present
        self.refresh()

    def refresh(self) -> None:
        progress, theme = self._run.progress, self.theme
        if progress is None:
            return
        history, now = progress.history, progress.checkpoint.epoch
        epochs, sizes = history.gradient_epochs, history.gradients
        resting = not (self._run.playing or self.ctx.pointer.dragging)
        if resting and len(epochs) and now > epochs[-1] and progress.data is not None:
            self._query.ask(_measured, progress.checkpoint, progress.data)
            if self._present and self._present[0] is progress.checkpoint:
                epochs, sizes = np.r_[epochs, now], np.vstack([sizes, self._present[1]])
        rewound = now if now < epochs.max(initial=0) else None
        if not self._drawn.changed(epochs.tolist(), sizes[-1:].tolist(), rewound):
            return
        layers = sizes.shape[1]
        # The layers are in order, so their colours are too.
        shares = np.linspace(0, 1, layers)[:, None] if layers > 1 else np.ones((layers, 1))
        start, end = shading.rgb(theme.classes[2]), shading.rgb(theme.accent)
        inks = ["#" + bytes(mix.astype(np.uint8)).hex() for mix in start + (end - start) * shares]
        # However small a gradient gets, it stays on the chart.
        x, y = growing(epochs.max(initial=0)), decades(sizes.ravel(), 600)
        self.plot.frame(x, y, y_log=True, whole_x=True, y_zero=bool((sizes == 0).any()))
        marks: list[Mark] = [] if rewound is None else [vertical(rewound, theme.muted)]
        for layer, ink in enumerate(inks):
            marks += [
                trace(epochs, sizes[:, layer], ink, 1.8, 400),
                Dots(epochs[-1:], sizes[-1:, layer], ink, 7),
            ]
        self.plot.draw("gradients", marks)
        names = [f"W{layer_mark(layer + 1)}" for layer in range(layers)]
        entries = list(zip(names, inks, strict=True))
        if layers > 1:
            entries[0], entries[-1] = (f"{names[0]} first", inks[0]), (f"{names[-1]} output", inks[-1])
        entries = entries if layers <= 4 else [entries[0], ("…", ""), entries[-1]]
        self._legend.put([*entries, ("weights only, no biases", "")])


def gradients_tab(ctx: Context, run: RunHandle) -> Tab:
    return Tab(
        "gradients", "Gradients", "The size of each layer's gradient.", partial(GradientsView, ctx, run)
    )
