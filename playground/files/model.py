"""The model that a document's open lab shows, for use outside the window."""

from dataclasses import dataclass

from playground.data.arrays import from_arrays
from playground.data.dataset import Array, Dataset
from playground.data.frame import Span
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
    # Where to show a model that follows a function, and so has no points of its own.
    span: Span | None = None

    def predict(self, x: Array) -> Array:
        """One row per point."""
        return self.function.predict(x).reshape(len(x), len(self.data.classes or self.targets))


def open_model(document: Document) -> Model:
    return MODELS[document.lab](document)


def _regression(document: Document) -> Model:
    fit = solve(document.data, document.sheet.regression, document.sheet.frame.target)
    return Model(
        fit, document.data, (fit.y_name,), f"A regression: {fit.title}", "" if fit.converged else fit.notes[0]
    )


def _network(document: Document) -> Model:
    sheet, data = document.sheet, document.data
    run = Run(data, sheet.network, sheet.start)
    network, flaw = run.network(), ""
    if "diverged" in (run.status, sheet.start and sheet.start.status):
        flaw = "The training diverged, so the network's answers mean nothing. Train it at a lower rate."
    elif is_initial(network, sheet.network, data):
        flaw = "The network has not been trained: its weights are still the random ones that it began with."
    description = f"A {'-'.join(map(str, network.sizes))} network at epoch {run.epoch:,}"
    return Model(network, data, data.y_names, description, flaw)


def _construction(document: Document) -> Model:
    built, curve = approximation_of(document), document.sheets["curve"]
    description = f"A network built as {built.method}, without training"
    if document.approximation.target == "points":
        return Model(built.network, curve.data, (curve.data.y_names[curve.frame.target],), description)
    return Model(built.network, from_arrays([], [])[0], ("y",), description, span=document.approximation.span)


MODELS = {"regression": _regression, "network": _network, "approximation": _construction}
