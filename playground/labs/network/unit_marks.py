"""One unit's output, drawn large on the canvas. No Qt here: the worker calls this."""

import numpy as np

from playground.core.numbers import short
from playground.data.dataset import Dataset
from playground.data.frame import Frame
from playground.labs.network.portraits import levels
from playground.network.model import Network
from playground.scene import shading
from playground.scene.marks import Label, Line, Mark, Picture, horizontal
from playground.scene.pictures import resolution
from playground.scene.theme import Theme


def unit_marks(
    network: Network, unit: tuple[int, int], data: Dataset, frame: Frame, theme: Theme
) -> list[Mark]:
    layer, j = unit
    if layer >= len(network.sizes) or j >= network.sizes[layer]:
        return []
    count = resolution(network, data, frame, fine=False)
    z = network.layer_outputs(frame.grid(data, count))[1][layer][j]
    level = levels(z, ("identity", *network.activations)[layer])
    text = f"This unit's output, from {short(np.fmin.reduce(z), 3)} to {short(np.fmax.reduce(z), 3)}"
    caption = Label(frame.x[0], frame.y[1], text, theme.ink, (1, -1))
    if frame.is_map(data):
        return [
            Picture(shading.diverging(level, theme, 0.8).reshape(count, count), frame.x, frame.y),
            caption,
        ]
    # The unit has its own scale: −1 to 1 spans most of the canvas.
    middle, half = sum(frame.y) / 2, (frame.y[1] - frame.y[0]) * 0.42
    return [
        Picture(shading.diverging(level, theme, 0.3)[None].repeat(2, 0), frame.x, frame.y),
        horizontal(middle, theme.muted, dashed=True),
        Line(np.linspace(*frame.x, count), middle + half * level, theme.ink, 2.5),
        caption,
    ]
