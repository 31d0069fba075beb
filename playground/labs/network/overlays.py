"""What the network lab draws over the canvas. No Qt here: the worker calls these."""

import numpy as np

from playground.core.numbers import counted, percent, short
from playground.core.working import shortened
from playground.data.dataset import Dataset
from playground.data.frame import Frame
from playground.labs.network.portraits import levels
from playground.labs.network.unit_names import activation_title
from playground.network.model import Network
from playground.scene import shading
from playground.scene.mapping import round_up
from playground.scene.marks import Dots, Label, Line, Mark, Picture, horizontal
from playground.scene.pictures import resolution
from playground.scene.theme import Theme

_MOST_PARTS = 24


def probe(
    network: Network, data: Dataset, frame: Frame, theme: Theme, place: tuple[float, float]
) -> list[Mark]:
    """The network's answer under the cursor."""
    y = network.predict(frame.inputs_at(data, *np.array(place)[:, None]))[0]
    if data.classes:
        text = "\n".join(
            f"{percent(p).rjust(6, ' ')}  {shortened(name, 24)}"
            for name, p in zip(data.classes, y, strict=True)
        )
        return [Label(*place, text, theme.ink, (1, -1), boxed=True)]
    value = y[frame.target]
    text = f"y = {short(value, steady=True)}"
    if frame.is_map(data):
        return [Label(*place, text, theme.ink, (1, -1), boxed=True)]
    return [Dots(place[0], value, theme.accent), Label(place[0], value, text, theme.accent, (0, 1))]


@np.errstate(all="ignore")
def contributions(network: Network, data: Dataset, frame: Frame, theme: Theme) -> list[Mark]:
    """The terms of the output's sum in the user's units. Their heights over the base add up to the sum's."""
    x, k, scaling = frame.along(240), frame.target, network.output_scaling
    w, shift, scale = network.weights[-1][k], scaling.shift[k], scaling.scale[k]
    terms = w[:, None] * network.layer_outputs(frame.inputs_at(data, x))[1][-2] * scale
    constant = shift + scale * network.biases[-1][k]
    # Drawn from 0, the terms of a target such as 400 ± 20 would all be off the canvas.
    low, high = frame.y
    step = round_up((high - low) / 10)
    base = 0.0 if low <= 0 <= high else round((low + high) / 2 / step) * step
    order = np.argsort(-np.nan_to_num(np.ptp(terms, axis=1)))
    largest, others = order[:_MOST_PARTS], order[_MOST_PARTS:]
    parts = [
        Line(x, base + terms[j], theme.positive if w[j] > 0 else theme.negative, 1.3, 0.75) for j in largest
    ]
    parts.append(Line(x, np.full_like(x, constant), theme.muted, 1.3))
    notes: list[Mark] = [Label(x[0], constant, f"constant {short(constant, 3)}", theme.muted)]
    if len(others):
        parts.append(Line(x, rest := base + terms[others].sum(axis=0), theme.success, 1.3))
        notes.append(Label(x[60], rest[60], counted(len(others), "other unit"), theme.success))
    if base:
        notes.append(horizontal(base, theme.muted, dashed=True))
        notes.append(Label(x[-1], base, f"parts from {short(base, 12)}", theme.muted, (-1, -1)))
    if (name := network.activations[-1]) != "identity":
        total = constant + terms.sum(axis=0)
        notes.append(Line(x, total, theme.ink, 1.6, dashed=True))
        notes.append(Label(x[120], total[120], f"their sum, before {activation_title(name)}", theme.ink))
    unseen = sum(not np.any(np.clip(part.y, low, high) == part.y) for part in parts)
    if unseen:
        notes.append(Label(x[-1], low, f"{counted(unseen, 'part')} out of view", theme.muted, (-1, 1)))
    return [*parts, *notes]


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
    text += ", for a mixture of the groups" * bool(frame.lines(data))
    caption = Label(frame.x[0], frame.y[1], text, theme.ink, (1, -1))
    if frame.is_map(data):
        return [
            Picture(shading.diverging(level, theme, 0.8).reshape(count, count), frame.x, frame.y),
            caption,
        ]
    # The unit has its own scale: −1 to 1 spans most of the canvas.
    low, high = np.log10(frame.y) if frame.y_log else frame.y
    heights = (low + high) / 2 + (high - low) * 0.42 * np.r_[0, level]
    middle, *heights = 10**heights if frame.y_log else heights
    return [
        Picture(shading.diverging(level, theme, 0.3)[None].repeat(2, 0), frame.x, frame.y, linear=False),
        horizontal(middle, theme.muted, dashed=True),
        Line(frame.grid(data, count)[:, frame.across], heights, theme.ink, 2.5),
        caption,
    ]
