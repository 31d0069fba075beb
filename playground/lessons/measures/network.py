"""Measures of a network, its run, and the point in the step-through."""

from playground.lessons.measures.state import Measure, State
from playground.network.model import gradient_sizes


def _gradient_ratio(state: State) -> float | None:
    sizes = gradient_sizes(state.network, state.data)
    return float(sizes[0] / sizes[-1]) if sizes[-1] else None


def _activation(state: State) -> str:
    return "/".join(dict.fromkeys(layer.activation for layer in state.settings.layers))


def _best_test_loss(state: State) -> float | None:
    best = state.progress.history.best
    return best.test_loss if best else None


def _score(title: str, place: int) -> Measure:
    return Measure(
        lambda s: f"{title} {'accuracy' if s.data.classes else 'R²'}",
        lambda s: s.scores.score[place],
        lambda s: bool(s.data.classes),
    )


def _best_pin_loss(state: State) -> float | None:
    losses = (pin.progress.checkpoint.train_loss for pin in state.document.sheet.pins)
    return min((loss for loss in losses if loss is not None), default=None)


NETWORK = {
    "train_loss": Measure("Training loss", lambda s: s.progress.checkpoint.train_loss),
    "test_loss": Measure("Test loss", lambda s: s.progress.checkpoint.test_loss),
    "train_score": _score("Training", 0),
    "test_score": _score("Test", 1),
    "epoch": Measure("Epoch", lambda s: s.progress.checkpoint.epoch),
    "depth": Measure("Hidden layers", lambda s: len(s.settings.layers)),
    "units": Measure("Hidden units", lambda s: sum(layer.units for layer in s.settings.layers)),
    "activation": Measure("Activation", _activation),
    "features": Measure("Features", lambda s: len(s.network.features)),
    "parameters": Measure("Parameters", lambda s: s.network.parameters),
    "status": Measure("State of the run", lambda s: s.progress.status),
    "best_test_loss": Measure("Lowest test loss", _best_test_loss),
    "best_pin_loss": Measure("Lowest pinned loss", _best_pin_loss),
    "gradient_ratio": Measure("First layer's gradient over the last's", _gradient_ratio),
    "first_weight": Measure("First weight", lambda s: float(s.network.weights[0][0, 0])),
    "first_threshold": Measure("First threshold θ", lambda s: -float(s.network.biases[0][0])),
    "point_loss": Measure("The point's loss", lambda s: s.traced.trace.loss),
    "point_output": Measure("The point's first output", lambda s: float(s.traced.trace.z[-1][0])),
    "point_delta": Measure("The first output's δ", lambda s: float(s.traced.trace.deltas[-1][0])),
}
