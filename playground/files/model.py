"""The model that a document's open lab shows, for use outside the window."""

from dataclasses import dataclass

from playground.data.arrays import from_arrays
from playground.data.dataset import Array, Dataset
from playground.experiment.approximating import approximation_of
from playground.experiment.document import Document
from playground.network.initial import initial_network
from playground.network.model import Network
from playground.regression.fit import Fit
from playground.regression.solve import solve


@dataclass(frozen=True, eq=False)
class Model:
    function: Network | Fit
    # The points that it belongs to, which name its inputs and classes.
    data: Dataset
    targets: tuple[str, ...]
    description: str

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
    if sheet.start is None:
        network, epochs = initial_network(sheet.network, data), 0
    else:
        network, epochs = sheet.start.checkpoint.network, sheet.start.checkpoint.epoch
    description = f"A {'-'.join(map(str, network.sizes))} network at epoch {epochs:,}"
    return Model(network.with_off(sheet.network.off), data, data.y_names, description)


def _construction(document: Document) -> Model:
    built, data = approximation_of(document), document.curve.data
    targets = (data.y_names[document.curve.frame.target],)
    if document.approximation.target != "points":
        data, targets = from_arrays([], [])[0], ("y",)
    return Model(built.network, data, targets, f"A network built as {built.method}, without training")
