"""Activations side by side, and their slopes. No Qt here."""

from typing import NamedTuple

import numpy as np

from playground.core.numbers import short
from playground.data.frame import Span
from playground.network.activations import ACTIVATIONS, value_and_slope
from playground.network.settings import NetworkSettings
from playground.scene.marks import Dots, Label, Line, Mark, horizontal, vertical
from playground.scene.theme import Theme

U: Span = (-4.0, 4.0)
_CLASSICS = ("logistic", "tanh", "relu")


class Chart(NamedTuple):
    marks: list[Mark]
    y: Span
    legend: list[tuple[str, str]]


def chart(settings: NetworkSettings, slopes: bool, at: float | None, theme: Theme) -> Chart:
    """Of f or of f′, with the values at `at`. The network's own activations join the classics, in bold."""
    own = [layer.activation for layer in settings.layers]
    # 0 is taken from both sides with a gap between, so that a jump is not drawn as a wall.
    u = np.r_[np.linspace(U[0], -1e-9, 120), np.nan, np.linspace(0, U[1], 120)]
    marks: list[Mark] = [horizontal(0, theme.faint), vertical(0, theme.faint)]
    legend, lowest, readings = [], 0.0, []
    for name, ink in zip(dict.fromkeys([*_CLASSICS, *own]), theme.classes, strict=False):
        title, y = ACTIVATIONS[name].title, value_and_slope(name, u)[slopes]
        marks.append(Line(u, y, ink, 3.6 if name in own else 2))
        legend.append((title, ink))
        lowest = min(lowest, np.nanmin(y))
        if at is not None:
            value = float(value_and_slope(name, np.array(at))[slopes])
            marks.append(Dots(at, value, ink, 9))
            readings.append(f"{title} {short(value, 3)}")
    if at is not None:
        text = "\n".join([f"u = {short(at)}", *readings])
        marks += [vertical(at, theme.muted), Label(-np.inf, np.inf, text, theme.ink, (1, -1), boxed=True)]
    return Chart(marks, (lowest - 0.1, 1.15) if slopes else (-1.25, 2.25), legend)
