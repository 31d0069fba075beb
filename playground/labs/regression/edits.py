"""The document's regression: its fit, and the edits that start from it."""

from dataclasses import dataclass

from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data.dataset import Dataset
from playground.network.training.run import Progress
from playground.regression.fit import Fit
from playground.regression.neuron import neuron_settings
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.session import edits
from playground.session.document import Document
from playground.session.queries import Memo


def fit_of(document: Document) -> Fit:
    return solve(document.data, document.sheet.regression, document.sheet.frame.target)


@dataclass(frozen=True, eq=False)
class Solved:
    """A fit with what it was made from, or the reason why there is none."""

    data: Dataset
    settings: RegressionSettings
    target: int
    fit: Fit | None
    refusal: str = ""

    def is_of(self, document: Document) -> bool:
        sheet = document.sheet
        return (self.data, self.settings, self.target) == (sheet.data, sheet.regression, sheet.frame.target)


class FitCache:
    """Keeps its last answer, so that panning or a change of overlay does not solve again."""

    _last: Solved

    def __init__(self) -> None:
        self._asked = Memo()
        self._quick = False

    def solved(self, data: Dataset, settings: RegressionSettings, target: int, quick: bool) -> Solved:
        if self._asked.changed(data, settings, target) or (self._quick and not quick):
            self._quick = quick
            try:
                self._last = Solved(data, settings, target, solve(data, settings, target, quick))
            except InputError as error:
                self._last = Solved(data, settings, target, None, str(error))
        return self._last


def with_model(document: Document, model: str) -> Document:
    return edits.following(document, document.set("regression.model", model))


def with_degree(document: Document, degree: int) -> Document:
    return with_model(document, "polynomial").set("regression.degree", degree)


def with_trying(document: Document, trying: bool) -> Document:
    """A try starts from a level line, and with its errors on show."""
    if trying and document.kind != "curve":
        document = edits.with_overlay(document, "sticks", True)
    elif trying and "sticks" not in document.view.overlays:
        document = edits.with_overlay(document, "squares", True)
    return replace(document, explore=replace(document.explore, trying=trying, hand=()))


def with_fit_pinned(document: Document, fit: Fit) -> Document:
    pinned = edits.pinned(document, fit.settings, Progress.of(fit.to_network()))
    return edits.with_overlay(pinned, "pins", True)


def with_neuron(document: Document, fit: Fit) -> Document:
    """In the network lab, as the one unit that equals the fit, with the fit pinned over it."""
    if document.data.outputs > 1:
        raise InputError("One neuron predicts one target, and these points have several. Open just one.")
    network = fit.to_network()
    curve = network.predict(fit.probes)
    if not any(
        pin.settings == fit.settings and (pin.progress.checkpoint.network.predict(fit.probes) == curve).all()
        for pin in document.sheet.shown_pins
    ):
        document = with_fit_pinned(document, fit)
    document = document.restarted(Progress.of(network), network=neuron_settings(fit, document.data))
    return replace(edits.with_overlay(document, "pins", True), lab="network")
