"""What the network lab draws over the canvas. No Qt here: the worker calls these."""

import numpy as np

from playground.data.dataset import Dataset
from playground.data.numbers import percent, short
from playground.experiment.frame import Frame
from playground.network.model import Network
from playground.ui.plot.marks import Dots, Label, Line, Mark
from playground.ui.theme import Theme

_MOST_PARTS = 24


def probe(
    network: Network, data: Dataset, frame: Frame, theme: Theme, place: tuple[float, float]
) -> list[Mark]:
    """The network's answer under the cursor."""
    y = network.predict(frame.inputs_at(data, *np.array(place)[:, None]))[0]
    if data.classes:
        text = "\n".join(
            f"{percent(p).rjust(6, ' ')}  {name[:24]}" for name, p in zip(data.classes, y, strict=True)
        )
        return [Label(*place, text, theme.ink, (1, -1), boxed=True)]
    value = y[frame.target]
    text = f"y = {short(value, steady=True)}"
    if frame.is_map(data):
        return [Label(*place, text, theme.ink, (1, -1), boxed=True)]
    return [Dots(place[0], value, theme.accent), Label(place[0], value, text, theme.accent, (0, 1))]


def contributions(network: Network, data: Dataset, frame: Frame, theme: Theme) -> list[Mark]:
    """Each term w·z of the output's sum, in the user's units, drawn from the target's mean."""
    x = np.linspace(*frame.x, 120)
    z = network.layer_outputs(frame.inputs_at(data, x))[1][-2]
    w = network.weights[-1][frame.target]
    terms = w[:, None] * z * network.output_scaling.scale[frame.target]
    largest = np.argsort(-np.nan_to_num(np.ptp(terms, axis=1)))[:_MOST_PARTS]
    shift = network.output_scaling.shift[frame.target]
    return [
        Line(x, shift + terms[j], theme.positive if w[j] > 0 else theme.negative, 1.3, 0.75) for j in largest
    ]
