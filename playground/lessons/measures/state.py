"""What a measure is, and the state that it is taken from."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from playground.approximation.api import Approximation
from playground.labs.approximation.edits import approximation_of
from playground.labs.regression.edits import fit_of
from playground.lessons.actions.network import progress_of
from playground.network.explain.traced import TracedPoint
from playground.network.model import Network
from playground.network.training.run import Progress
from playground.network.training.scores import Scores, scores
from playground.regression.explain.landscape import Landscape, landscape
from playground.regression.fit import Fit
from playground.scene.pictures import affordable
from playground.session.document import Document


class State:
    """A document, and whatever has had to be worked out from it."""

    def __init__(self, document: Document) -> None:
        self.document, self.data, self.settings = document, document.data, document.sheet.network
        # The measures that have been taken, by name.
        self.known: dict[str, Any] = {}

    @cached_property
    def fit(self) -> Fit:
        return fit_of(self.document)

    @cached_property
    def progress(self) -> Progress:
        return progress_of(self.document)

    @property
    def network(self) -> Network:
        return self.progress.checkpoint.network

    @cached_property
    def scores(self) -> Scores:
        return scores(self.network, self.data, max(affordable(self.network, 1e8), 20_000))

    @cached_property
    def landscape(self) -> Landscape:
        return landscape(self.fit, self.data, self.document.explore.centred)

    @cached_property
    def built(self) -> Approximation:
        return approximation_of(self.document)

    @cached_property
    def traced(self) -> TracedPoint:
        return TracedPoint.of(self.network, self.data, self.document.walk)


class Measure(NamedTuple):
    """`title` is in the screen's words. It heads the distance to a goal, and authors pick goals by it."""

    title: str | Callable[[State], str]
    get: Callable[[State], Any]
    # Whether it is shown as a percentage.
    share: Callable[[State], bool] = lambda _: False
    # Whether it is LaTeX or a sentence, and so can be quoted but is no goal.
    quoted: bool = False
    # The standard error that sets how many of its digits are shown.
    error: Callable[[State], float | None] | None = None

    def name(self, state: State) -> str:
        return self.title(state) if callable(self.title) else self.title
