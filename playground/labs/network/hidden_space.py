"""The points, and a grid of inputs, as two hidden units see them. No Qt here: the worker calls this."""

from typing import NamedTuple

import numpy as np

from playground.data.dataset import Dataset
from playground.data.frame import Frame, Span
from playground.network.model import Network
from playground.scene.mapping import round_up
from playground.scene.marks import Line, Mark
from playground.scene.pictures import affordable, point_marks, shown_levels
from playground.scene.theme import Theme

_LINES, _ALONG = 9, 24


class Warp(NamedTuple):
    marks: list[Mark]
    x: Span
    y: Span


def _steady_span(values: np.ndarray) -> Span:
    """Round ends, so that the axes do not move in every frame."""
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (-1.0, 1.0)
    step = round_up(min(max(high - low, 1e-3), 1e300) / 4)
    return (np.floor(low / step + 1e-6) - 0.2) * step, (np.ceil(high / step - 1e-6) + 0.2) * step


def heard_units(network: Network, layer: int) -> list[int]:
    """The first two that the next layer listens to. A penalty can silence most of a wide layer."""
    loudness = np.abs(network.weights[layer]).max(axis=0)
    return [*np.argsort(loudness < loudness.max() / 20, kind="stable").tolist(), 0][:2]


def warp(
    network: Network, data: Dataset, frame: Frame, theme: Theme, layer: int, units: tuple[int, int]
) -> Warp:
    """`layer` counts from 1, the first hidden one."""
    if frame.up is None:
        lines = np.array(
            [frame.inputs_at(data, frame.along(120), level=k) for k in shown_levels(data, frame)]
        )
    else:
        across, up = np.meshgrid(np.linspace(*frame.x, _ALONG), np.linspace(*frame.y, _LINES))
        up_too, across_too = np.meshgrid(np.linspace(*frame.y, _ALONG), np.linspace(*frame.x, _LINES))
        places = np.r_[across, across_too].ravel(), np.r_[up, up_too].ravel()
        lines = frame.inputs_at(data, *places).reshape(2 * _LINES, _ALONG, -1)
    points = data.thinned(min(max(affordable(network, 1e7), 200), 1000))
    grid = lines.reshape(-1, data.inputs)
    z = network.layer_outputs(np.concatenate([grid, points.x]))[1][layer][list(units)]
    # A gap after each line lifts the pen.
    x, y = np.pad(
        z[:, : len(grid)].reshape(2, len(lines), -1), ((0, 0), (0, 0), (0, 1)), constant_values=np.nan
    )
    dots = point_marks(points, frame, theme, (z[0, len(grid) :], z[1, len(grid) :]))
    marks = [Line(x.ravel(), y.ravel(), theme.faint, 1 / theme.zoom), *dots]
    return Warp(marks, _steady_span(z[0]), _steady_span(z[1]))
