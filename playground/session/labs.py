"""The labs, and which kinds of data each takes."""

from collections.abc import Callable
from typing import NamedTuple

from playground.session.document import Document


class Limit(NamedTuple):
    """The only kinds of data that a lab takes, and what it says and offers when it meets another."""

    kinds: tuple[str, ...]
    reason: str
    offer: str
    way_on: Callable[[Document], Document]


class Lab(NamedTuple):
    title: str
    hint: str
    limit: Limit | None = None
    # Whether it shows a run, which can be played.
    trains: bool = False

    def refusal(self, kind: str) -> Limit | None:
        return self.limit if self.limit and kind not in self.limit.kinds else None


LABS = {
    "regression": Lab(
        "Regression",
        "Fit lines, polynomials and planes by least squares.",
        Limit(
            ("curve", "surface"),
            "A regression predicts a number, and these points have classes. Its counterpart for classes "
            "is a network with no hidden layer, which draws straight borders.",
            "Use that network",
            lambda document: document.set("network.layers", ()).set("lab", "network"),
        ),
    ),
    "network": Lab("Network", "Train a neural network by backpropagation.", trains=True),
    "approximation": Lab(
        "Approximation",
        "Build a network that follows a function, with no training.",
        Limit(
            ("curve",),
            "These networks are built from the pieces of a curve with one input.",
            "Go to the curve",
            lambda document: document.set("kind", "curve"),
        ),
    ),
}
