"""The steps of the backward pass, written out. `j` is the unit to show, or None for the matrix form."""

import numpy as np
from numpy.typing import ArrayLike

from playground.core.working import Algebra, Formatter, Line, Words, cancelled, equation
from playground.network.activations import ACTIVATIONS
from playground.network.explain.forward import at, switched_off, whole_layer
from playground.network.explain.traced import TracedPoint

DELTA = r"\delta"


def partial_by(symbol: str) -> str:
    return rf"\partial E_n/\partial {symbol}"


def weight_symbol(layer: int, j: int, i: int | None) -> str:
    if i is None:
        return at("b", layer, j)
    return at("w", layer, f"{j + 1}{',' * (max(i, j) > 8)}{i + 1}")


def _slope(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> Line:
    name, slope = traced.activation(layer), traced.slope(layer)
    if j in traced.off(layer):
        return [Algebra(f"f'({at('u', layer, j)})"), fmt.equals(0)]
    head = Algebra(f"f'({at('u', layer, j)}) = {ACTIVATIONS[name].latex[1]}")
    if j is None:
        return [head, "=", fmt.row(slope)]
    u, z = traced.u(layer)[j], traced.z(layer)[j]
    fine = fmt.finer(max(cancelled(z, slope[j]), cancelled(u, 1)))
    gate = fmt.factor(z / u if u else 0.5)
    filled = ACTIVATIONS[name].filled[1]
    text = filled.format(u=fine.factor(u), v=fine.number(u), z=fine.factor(z), s=gate)
    note: Line = [Words("with $s = z/u$")] if "{s}" in filled else []
    return [head, *(["=", text] if text else []), fmt.equals(slope[j]), *note]


def _output_delta(traced: TracedPoint, j: int | None, fmt: Formatter) -> list[Line]:
    layer = traced.last
    y, d, delta = traced.z(layer), traced.trace.target, traced.delta(layer)
    curved = traced.activation(layer) not in ("identity", "softmax")
    slope: list[Line] = [_slope(traced, layer, j, fmt)] if curved else []
    if j is None:
        fine = fmt.finer(cancelled(y, abs(y - d).max()))
        formula = r"\mathbf{y} - \mathbf{d}"
        numbers: Line = [fine.column(y), "−", fine.column(d)]
        if curved:
            formula = rf"({formula}) \odot f'({at('u', layer)})"
            numbers = ["(", *numbers, ")", "⊙", fmt.column(traced.slope(layer))]
        return [[Algebra(f"{at(DELTA, layer)} = {formula}")], ["=", *numbers, "=", fmt.column(delta)], *slope]
    fine = fmt.finer(cancelled(y[j], y[j] - d[j]))
    formula, text = "y_j - d_j", f"{fine.number(y[j])} − {fine.factor(d[j])}"
    if curved:
        formula = rf"({formula})\,f'({at('u', layer, 'j')})"
        text = f"({text})·{fmt.factor(traced.slope(layer)[j])}"
    return [
        [Algebra(f"{at(DELTA, layer, 'j')} = {formula}")],
        [Algebra(at(DELTA, layer, j)), "=", text, fmt.equals(delta[j])],
        *slope,
        *whole_layer(at(DELTA, layer), delta, j, fmt),
    ]


def delta(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> list[Line]:
    if layer == traced.last:
        return _output_delta(traced, j, fmt)
    w, later, own = traced.network.weights[layer], traced.delta(layer + 1), traced.delta(layer)
    slope, sums = traced.slope(layer), w.T @ later
    off = [switched_off(traced, layer)] if traced.off(layer) else []
    if j is None:
        back = rf"({at('W', layer + 1)})^{{\top}}{at(DELTA, layer + 1)}"
        return [
            [Algebra(rf"{at(DELTA, layer)} = f'({at('u', layer)}) \odot {back}")],
            ["=", fmt.column(slope), "⊙", fmt.matrix(w.T), fmt.column(later), "=", fmt.column(own)],
            _slope(traced, layer, None, fmt),
            *off,
        ]
    back = rf"\sum_k {at('w', layer + 1, 'kj')}{at(DELTA, layer + 1, 'k')}"
    terms = fmt.finer(cancelled(w[:, j] * later, sums[j])).products(w[:, j], later)
    terms[0] = f"{fmt.factor(slope[j])}·({terms[0]}"
    terms[-1] += ")"
    lines = [equation(at(DELTA, layer, j), terms, fmt.equals(own[j])), _slope(traced, layer, j, fmt)]
    return [
        [Algebra(f"{at(DELTA, layer, 'j')} = f'({at('u', layer, 'j')}){back}")],
        *(lines[::-1] if len(terms) > 17 else lines),
        *whole_layer(at(DELTA, layer), own, j, fmt),
        *off,
    ]


def gradient(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> list[Line]:
    z, own, gradients = traced.z(layer - 1), traced.delta(layer), traced.trace.weight_gradients[layer - 1]
    if j is None:
        outer = rf"{at(DELTA, layer)}({at('z', layer - 1)})^{{\top}}"
        return [
            [
                Algebra(f"{partial_by(at('W', layer))} = {outer},"),
                Algebra(rf"\quad {partial_by(at('b', layer))} = {at(DELTA, layer)}"),
            ],
            ["=", fmt.column(own), fmt.row(z), "=", fmt.matrix(gradients)],
        ]
    weights = f"{partial_by(at('w', layer, 'ji'))} = {at(DELTA, layer, 'j')}{at('z', layer - 1, 'i')},"
    terms = zip(fmt.products(np.full(len(z), own[j]), z), gradients[j], strict=True)
    lines: list[Line] = [[_source(i, j), text, fmt.equals(value)] for i, (text, value) in enumerate(terms)]
    return [
        [Algebra(weights), Algebra(rf"\quad {partial_by(at('b', layer, 'j'))} = {at(DELTA, layer, 'j')}")],
        *lines,
        [_source(None, j), fmt.equals(own[j])],
    ]


def _source(i: int | None, j: int) -> Words:
    return Words(f"Bias of unit {j + 1}:" if i is None else f"From unit {i + 1} to {j + 1}:")


def _for_change(fmt: Formatter, before: ArrayLike, after: ArrayLike) -> Formatter:
    """With enough digits for a change to show."""
    change = np.abs(np.subtract(after, before)).max()
    return fmt.finer(max(cancelled(before, change) - fmt.digits + 2, 0))


def weight_changes(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> list[Line]:
    k, rate = layer - 1, f"− {fmt.factor(traced.rate)} ·"
    old, new = (np.c_[each.weights[k], each.biases[k]] for each in (traced.network, traced.updated))
    slopes = np.c_[traced.trace.weight_gradients[k], traced.trace.bias_gradients[k]]
    lines: list[Line] = []
    if j is None:
        for letter, part in (("W", np.s_[:, :-1]), ("b", np.s_[:, -1:])):
            fine = _for_change(fmt, old[part], new[part])
            numbers: Line = [
                fine.matrix(old[part]),
                rate,
                fmt.matrix(slopes[part]),
                "=",
                fine.matrix(new[part]),
            ]
            lines.append([Algebra(at(letter, layer)), "←", *numbers])
        return lines
    sources = [*range(old.shape[1] - 1), None]
    for i, before, slope, after in zip(sources, old[j], slopes[j], new[j], strict=True):
        fine = _for_change(fmt.finer(cancelled(before, after)), before, after)
        lines.append(
            [_source(i, j), f"{fine.number(before)} {rate} {fine.factor(slope)}", fine.equals(after)]
        )
    return lines


def outcome(traced: TracedPoint, fmt: Formatter) -> list[Line]:
    before, after = traced.trace.loss, traced.loss_after
    fine = _for_change(fmt, before, after)
    line: Line = [
        Words("With every layer updated, $E_n$ goes from"),
        fine.number(before),
        Words("to"),
        fine.number(after),
    ]
    return [line if after <= before else [*line, Words("so this rate overshoots.")]]


UPDATE_RULE: list[Line] = [
    [Algebra(rf"w \leftarrow w - \eta\,{partial_by('w')}"), Words("for every weight and bias")],
    [Words("One plain SGD step on this point alone, in scaled units, with no dropout or penalty.")],
]


def update(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> list[Line]:
    return [*UPDATE_RULE, *outcome(traced, fmt), *weight_changes(traced, layer, j, fmt)]
