"""The model that a document's open lab shows, for use outside the window."""

from dataclasses import dataclass

from playground.data.arrays import from_arrays
from playground.data.dataset import Array, Dataset
from playground.labs.approximation.edits import approximation_of
from playground.network.initial import is_initial
from playground.network.model import Network
from playground.network.training.run import Run
from playground.regression.fit import Fit
from playground.regression.solve import solve
from playground.session.document import Document


@dataclass(frozen=True, eq=False)
class Model:
    function: Network | Fit
    # The points that it belongs to, which name its inputs and classes.
    data: Dataset
    targets: tuple[str, ...]
    description: str
    # Why its predictions are worthless, if they are.
    flaw: str = ""

    def predict(self, x: Array) -> Array:
        """One row per point."""
        return self.function.predict(x).reshape(len(x), len(self.data.classes or self.targets))


def open_model(document: Document) -> Model:
    sheet, data = document.sheet, document.data
    if document.lab == "regression":
        fit = solve(data, sheet.regression, sheet.frame.target)
        return Model(fit, data, (fit.y_name,), f"A regression: {fit.title}")
    if document.lab == "approximation":
        return _construction(document)
    run = Run(data, sheet.network, sheet.start)
    network, flaw = run.network(), ""
    if sheet.start and sheet.start.status == "diverged":
        flaw = "The training diverged, so the network's answers mean nothing. Train it at a lower rate."
    elif is_initial(network, sheet.network, data):
        flaw = "The network has not been trained: its weights are still the random ones that it began with."
    description = f"A {'-'.join(map(str, network.sizes))} network at epoch {run.epoch:,}"
    return Model(network, data, data.y_names, description, flaw)


def _construction(document: Document) -> Model:
    built, data = approximation_of(document), document.curve.data
    targets = (data.y_names[document.curve.frame.target],)
    if document.approximation.target != "points":
        data, targets = from_arrays([], [])[0], ("y",)
    return Model(built.network, data, targets, f"A network built as {built.method}, without training")
