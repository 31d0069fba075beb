"""The steps of the backward pass, written out. `j` is the unit to show, or None for the matrix form."""

import numpy as np
from numpy.typing import ArrayLike

from playground.experiment.inside.forward import at, switched_off, whole_layer
from playground.experiment.inside.tour import Tour
from playground.experiment.inside.working import Formula, Line, Pen, Words, cancelled, equation
from playground.network.activations import ACTIVATIONS

DELTA = r"\delta"
# Each derivative, ready for u and z = f(u); {v} is u with no brackets.
_FILLED = {
    "logistic": "{z}·(1 − {z})",
    "tanh": "1 − {z}²",
    "relu": "[{v} ≥ 0]",
    "leaky_relu": "0.1 + 0.9·[{v} ≥ 0]",
    "softplus": "1/(1 + exp(−{u}))",
    "gelu": "{s} + 1.5958·{u}·{s}·(1 − {s})·(1 + 0.134145·{u}²)",
    "sine": "cos({v})",
}


def partial_by(symbol: str) -> str:
    return rf"\partial E_n/\partial {symbol}"


def weight_symbol(layer: int, j: int, i: int | None) -> str:
    if i is None:
        return at("b", layer, j)
    return at("w", layer, f"{j + 1}{',' * (max(i, j) > 8)}{i + 1}")


def _slope(tour: Tour, layer: int, j: int | None, pen: Pen) -> Line:
    name, slope = tour.activation(layer), tour.slope(layer)
    if j in tour.off(layer):
        return [Formula(f"f'({at('u', layer, j)})"), pen.equals(0)]
    head = Formula(f"f'({at('u', layer, j)}) = {ACTIVATIONS[name].derivative}")
    if j is None:
        return [head, "=", pen.row(slope)]
    u, z = tour.u(layer)[j], tour.z(layer)[j]
    fine = pen.finer(max(cancelled(z, slope[j]), cancelled(u, 1)))
    gate = pen.factor(z / u if u else 0.5)
    text = _FILLED.get(name, "").format(u=fine.factor(u), v=fine.number(u), z=fine.factor(z), s=gate)
    note: Line = [Words("with $s = z/u$")] if name == "gelu" else []
    return [head, *(["=", text] if text else []), pen.equals(slope[j]), *note]


def _output_delta(tour: Tour, j: int | None, pen: Pen) -> list[Line]:
    layer = tour.last
    y, d, delta = tour.z(layer), tour.trace.target, tour.delta(layer)
    curved = tour.activation(layer) not in ("identity", "softmax")
    slope: list[Line] = [_slope(tour, layer, j, pen)] if curved else []
    if j is None:
        fine = pen.finer(cancelled(y, abs(y - d).max()))
        formula = r"\mathbf{y} - \mathbf{d}"
        numbers: Line = [fine.column(y), "−", fine.column(d)]
        if curved:
            formula = rf"({formula}) \odot f'({at('u', layer)})"
            numbers = ["(", *numbers, ")", "⊙", pen.column(tour.slope(layer))]
        return [[Formula(f"{at(DELTA, layer)} = {formula}")], ["=", *numbers, "=", pen.column(delta)], *slope]
    fine = pen.finer(cancelled(y[j], y[j] - d[j]))
    formula, text = "y_j - d_j", f"{fine.number(y[j])} − {fine.factor(d[j])}"
    if curved:
        formula = rf"({formula})\,f'({at('u', layer, 'j')})"
        text = f"({text})·{pen.factor(tour.slope(layer)[j])}"
    return [
        [Formula(f"{at(DELTA, layer, 'j')} = {formula}")],
        [Formula(at(DELTA, layer, j)), "=", text, pen.equals(delta[j])],
        *slope,
        *whole_layer(at(DELTA, layer), delta, j, pen),
    ]


def delta(tour: Tour, layer: int, j: int | None, pen: Pen) -> list[Line]:
    if layer == tour.last:
        return _output_delta(tour, j, pen)
    w, later, own = tour.network.weights[layer], tour.delta(layer + 1), tour.delta(layer)
    slope, sums = tour.slope(layer), w.T @ later
    off = [switched_off(tour, layer)] if tour.off(layer) else []
    if j is None:
        back = rf"({at('W', layer + 1)})^{{\top}}{at(DELTA, layer + 1)}"
        return [
            [Formula(rf"{at(DELTA, layer)} = f'({at('u', layer)}) \odot {back}")],
            ["=", pen.column(slope), "⊙", pen.matrix(w.T), pen.column(later), "=", pen.column(own)],
            _slope(tour, layer, None, pen),
            *off,
        ]
    back = rf"\sum_k {at('w', layer + 1, 'kj')}{at(DELTA, layer + 1, 'k')}"
    terms = pen.finer(cancelled(w[:, j] * later, sums[j])).products(w[:, j], later)
    terms[0] = f"{pen.factor(slope[j])}·({terms[0]}"
    terms[-1] += ")"
    lines = [equation(at(DELTA, layer, j), terms, pen.equals(own[j])), _slope(tour, layer, j, pen)]
    return [
        [Formula(f"{at(DELTA, layer, 'j')} = f'({at('u', layer, 'j')}){back}")],
        *(lines[::-1] if len(terms) > 17 else lines),
        *whole_layer(at(DELTA, layer), own, j, pen),
        *off,
    ]


def gradient(tour: Tour, layer: int, j: int | None, pen: Pen) -> list[Line]:
    z, own, gradients = tour.z(layer - 1), tour.delta(layer), tour.trace.weight_gradients[layer - 1]
    if j is None:
        outer = rf"{at(DELTA, layer)}({at('z', layer - 1)})^{{\top}}"
        return [
            [
                Formula(f"{partial_by(at('W', layer))} = {outer},"),
                Formula(rf"\quad {partial_by(at('b', layer))} = {at(DELTA, layer)}"),
            ],
            ["=", pen.column(own), pen.row(z), "=", pen.matrix(gradients)],
        ]
    weights = f"{partial_by(at('w', layer, 'ji'))} = {at(DELTA, layer, 'j')}{at('z', layer - 1, 'i')},"
    terms = zip(pen.products(np.full(len(z), own[j]), z), gradients[j], strict=True)
    lines: list[Line] = [[_source(i, j), text, pen.equals(value)] for i, (text, value) in enumerate(terms)]
    return [
        [Formula(weights), Formula(rf"\quad {partial_by(at('b', layer, 'j'))} = {at(DELTA, layer, 'j')}")],
        *lines,
        [_source(None, j), pen.equals(own[j])],
    ]


def _source(i: int | None, j: int) -> Words:
    return Words(f"Bias of unit {j + 1}:" if i is None else f"From unit {i + 1} to {j + 1}:")


def _for_change(pen: Pen, before: ArrayLike, after: ArrayLike) -> Pen:
    """With enough digits for a change to show."""
    change = np.abs(np.subtract(after, before)).max()
    return pen.finer(max(cancelled(before, change) - pen.digits + 2, 0))


def weight_changes(tour: Tour, layer: int, j: int | None, pen: Pen) -> list[Line]:
    k, rate = layer - 1, f"− {pen.factor(tour.rate)} ·"
    old, new = (np.c_[each.weights[k], each.biases[k]] for each in (tour.network, tour.updated))
    slopes = np.c_[tour.trace.weight_gradients[k], tour.trace.bias_gradients[k]]
    lines: list[Line] = []
    if j is None:
        for letter, part in (("W", np.s_[:, :-1]), ("b", np.s_[:, -1:])):
            fine = _for_change(pen, old[part], new[part])
            numbers: Line = [
                fine.matrix(old[part]),
                rate,
                pen.matrix(slopes[part]),
                "=",
                fine.matrix(new[part]),
            ]
            lines.append([Formula(at(letter, layer)), "←", *numbers])
        return lines
    sources = [*range(old.shape[1] - 1), None]
    for i, before, slope, after in zip(sources, old[j], slopes[j], new[j], strict=True):
        fine = _for_change(pen.finer(cancelled(before, after)), before, after)
        lines.append(
            [_source(i, j), f"{fine.number(before)} {rate} {fine.factor(slope)}", fine.equals(after)]
        )
    return lines


def outcome(tour: Tour, pen: Pen) -> list[Line]:
    before, after = tour.trace.loss, tour.loss_after
    fine = _for_change(pen, before, after)
    line: Line = [
        Words("With every layer updated, $E_n$ goes from"),
        fine.number(before),
        Words("to"),
        fine.number(after),
    ]
    return [line if after <= before else [*line, Words("so this rate overshoots.")]]


UPDATE_RULE: list[Line] = [
    [Formula(rf"w \leftarrow w - \eta\,{partial_by('w')}"), Words("for every weight and bias")],
    [Words("One plain SGD step on this point alone, in scaled units, with no dropout or penalty.")],
]


def update(tour: Tour, layer: int, j: int | None, pen: Pen) -> list[Line]:
    return [*UPDATE_RULE, *outcome(tour, pen), *weight_changes(tour, layer, j, pen)]
