"""One unit or one weight from close by. No Qt here: the worker calls this."""

from typing import NamedTuple

import numpy as np

from playground.core.working import Algebra, Formatter, Line, Words, cancelled
from playground.data.dataset import Array, Dataset
from playground.data.frame import Span, span_of
from playground.labs.network.unit_names import Weight, weight_name
from playground.network.activations import value_and_slope
from playground.network.explain import order
from playground.network.explain.backward import partial_by, weight_symbol
from playground.network.explain.forward import at
from playground.network.explain.order import PassPosition
from playground.network.explain.traced import TracedPoint, finite_difference, parameter
from playground.network.model import Network
from playground.scene import marks
from playground.scene.pictures import affordable
from playground.scene.theme import Theme


class Closeup(NamedTuple):
    lines: list[Line]
    marks: list[marks.Mark]
    x: Span
    y: Span
    legend: list[tuple[str, str]]


def inspected_weight(walk: PassPosition) -> Weight:
    """The inputs have no weights of their own, so at their step it is one that leaves them."""
    return Weight(walk.layer - 1, walk.unit, walk.source) if walk.layer else Weight(0, 0, walk.unit)


@np.errstate(all="ignore")
def closeup(network: Network, data: Dataset, walk: PassPosition, theme: Theme) -> Closeup:
    traced, walk = TracedPoint.of(network, data, walk), order.settled(walk, network)
    if walk.inspect == "weight":
        return _weight(traced, inspected_weight(walk), Formatter.fitting(walk.digits), theme)
    return _unit(traced, walk.layer, walk.unit, Formatter.fitting(walk.digits), theme)


def _curves(traced: TracedPoint, layer: int, j: int, u: Array) -> tuple[Array, Array]:
    """f and f′; under softmax, with the other units' sums held where they are."""
    name = traced.activation(layer)
    if name == "softmax":
        name, u = "logistic", u - np.logaddexp.reduce(np.delete(traced.u(layer), j), initial=-np.inf)
    return value_and_slope(name, u)


def _histogram(traced: TracedPoint, layer: int, j: int) -> tuple[Array, Array, str]:
    """The counts and edges for a unit's u over the training points, and their name."""
    points = traced.data.training.thinned(min(max(affordable(traced.network, 1e8), 100), 5000))
    us, zs = traced.network.layer_outputs(points.x)
    values = [zs[0], *us][layer][j].astype(float)
    values = values[np.isfinite(values)]
    x = span_of(np.r_[values, traced.u(layer)[j], -3, 3], 0.04)
    counts, edges = np.histogram(values.clip(*x), np.linspace(*x, 33))
    which = "a sample of points" if len(points) < traced.data.training_count else "training points"
    return counts, edges, f"{'u' if layer else 'z'} of {which}"


def _unit(traced: TracedPoint, layer: int, j: int, fmt: Formatter, theme: Theme) -> Closeup:
    here, (counts, edges, name) = traced.u(layer)[j], _histogram(traced, layer, j)
    x, y, tops = (edges[0], edges[-1]), (0.0, 1.1 * max(counts.max(), 1)), counts
    lines: list[Line] = [[Algebra(at("u" if layer else "z", layer, j)), fmt.equals(here)]]
    drawn: list[marks.Mark] = [marks.vertical(here, theme.ink, dashed=True)]
    legend = [(name, theme.faint)]
    if layer:
        u = np.linspace(*x, 240)
        curves, values = _curves(traced, layer, j, u), _curves(traced, layer, j, np.array(here))
        y = span_of(np.append(curves, 0))
        tops = y[0] + counts / max(counts.max(), 1) * 0.45 * (y[1] - y[0])
        for curve, value, ink in zip(curves, values, (theme.accent, theme.success), strict=True):
            drawn += [marks.Line(u, curve, ink), marks.Dots(here, value, ink, 9)]
        f, slope = (fmt.number(float(value)) for value in values)
        lines.append([f"f = {f},", f"f′ = {slope}"])
        legend = [("f", theme.accent), ("f′", theme.success), *legend]
    if j in traced.off(layer):
        lines.append([Words("It is switched off, so both count as 0.")])
    elif traced.activation(layer) == "softmax":
        lines.append([Words("Softmax, with other sums fixed.")])
    bars = np.column_stack([edges[:-1], np.full(len(tops), y[0]), edges[1:], tops])[counts > 0]
    return Closeup(lines, [marks.Boxes(bars, theme.faint, 0.2), *drawn], x, y, legend)


def _weight(traced: TracedPoint, weight: Weight, fmt: Formatter, theme: Theme) -> Closeup:
    network, trace, (k, j, i) = traced.network, traced.trace, weight
    w, z = parameter(network, *weight), 1.0 if i is None else traced.z(k)[i]
    gradient = trace.bias_gradients[k][j] if i is None else trace.weight_gradients[k][j, i]
    check = finite_difference(network, traced.x, traced.d, *weight)
    fmt = Formatter(max(fmt.digits, 6))
    fine = fmt.finer(cancelled(check.above, check.above - check.below))
    lines: list[Line] = [
        [Algebra(partial_by(weight_symbol(k + 1, j, i)) + r" = \delta z"), fmt.equals(gradient)],
        [Words("Finite difference"), fmt.equals(check.estimate)],
    ]
    if check.kink:
        lines.append([Words("A ReLU's kink lies within $h$ of this weight, so the two may differ.")])
    lines += [
        [Algebra(r"\delta z"), f"= {fmt.factor(traced.delta(k + 1)[j])}·{fmt.factor(z)}"],
        [Algebra(r"(E_n(w+h) - E_n(w-h))\,/\,2h")],
        [f"= ({fine.number(check.above)}", f"− {fine.number(check.below)})", f"/ {fmt.factor(2 * check.h)}"],
    ]
    reach = max(1 / max(abs(z), 1), abs(w) * 1e-9)
    ws = w + reach * np.linspace(-1, 1, min(max(affordable(network, 4e6), 7), 41) | 1)
    losses = np.array([network.with_weight(*weight, each).trace(traced.x, traced.d).loss for each in ws])
    drawn: list[marks.Mark] = [
        marks.Line(ws, losses, theme.accent),
        marks.Line(ws, trace.loss + gradient * (ws - w), theme.success, 1.6, dashed=True),
        marks.Dots(w, trace.loss, theme.accent, 9),
    ]
    legend = [(f"Eₙ against {weight_name(weight)}", theme.accent), ("slope δz", theme.success)]
    return Closeup(lines, drawn, span_of(ws, 0.01), span_of(losses, 0.15), legend)
