"""The collapse of linear layers, written out."""

from collections.abc import Sequence

import numpy as np

from playground.core.working import Algebra, Formatter, Line, Matrix, Part, Words, cancelled
from playground.data.dataset import Array
from playground.data.features import raw_features
from playground.network.explain.affine import Factor, factors_of, merge_at, start_of, unscaled, with_factors
from playground.network.model import Network


def _between(start: int, end: int) -> str:
    """The lectures' subscript for a map from one layer to another."""
    return f"_{{{start + 1}{',' * (end > 8)}{end + 1}}}"


def _equation(formula: str, *numbers: Part) -> list[Line]:
    """Wide numbers go under their formula, so that no product is broken in two."""
    columns = (
        cells for part in numbers if isinstance(part, Matrix) for cells in zip(*part.cells, strict=True)
    )
    wide = sum(max(len(str(cell)) for cell in cells) + 2 for cells in columns) > 50
    return [[Algebra(formula)], [*numbers]] if wide else [[Algebra(formula), *numbers]]


@np.errstate(all="ignore")
def merge_working(network: Network, middle: int, fmt: Formatter) -> list[Line]:
    start, first, second, merged = merge_at(network, middle)
    one, two, both = _between(start, middle), _between(middle, middle + 1), _between(start, middle + 1)
    fine = fmt.finer(cancelled(abs(second.a) @ abs(first.a), abs(merged.a).max()))
    onward = fine.matrix(second.a)
    return [
        *_equation(f"A{both} = A{two}A{one}", "=", onward, fine.matrix(first.a), "=", fmt.matrix(merged.a)),
        *_equation(
            f"b{both} = A{two}b{one} + b{two}",
            *("=", onward, fine.column(first.b), "+", fine.column(second.b), "=", fmt.column(merged.b)),
        ),
    ]


def in_user_units(smaller: Network, fmt: Formatter) -> list[Line]:
    """How the matrices, which work on scaled values, give what the canvas shows."""
    if not (smaller.input_scaling.changes_values or smaller.output_scaling.changes_values):
        return []
    scaled = "These act on scaled values, as the diagram shows."
    if len(smaller.weights) > 1:
        return [[Words(scaled)]]
    a, b = unscaled(smaller)
    # Far from the origin, most of the two terms cancels.
    fine = fmt.finer(cancelled(a * smaller.input_scaling.shift, abs(a * smaller.input_scaling.scale).max()))
    result = Algebra("y =" if smaller.activations[0] == "identity" else "u =")
    inputs = Algebra("x" if smaller.features == raw_features(smaller.inputs) else r"\phi")
    return [
        [Words(scaled)],
        [Words("In your units, the smaller network is"), result, fine.matrix(a), inputs, "+", fine.column(b)],
    ]


def merge_reason(network: Network, middle: int) -> list[Line]:
    start = start_of(network, middle)
    one, two, both = _between(start, middle), _between(middle, middle + 1), _between(start, middle + 1)
    lines: list[Line] = [
        [
            Words(f"Layer {middle + 1} is linear, so layer {middle + 2} gets"),
            Algebra(f"A{two}(A{one}z + b{one}) + b{two} = A{both}z + b{both}"),
        ]
    ]
    if any(hidden == middle - 1 for hidden, _ in network.off):
        lines.append([Words(f"A unit that is switched off gives nothing, so its column of $A{two}$ is 0.")])
    return lines


@np.errstate(all="ignore")
def general_working(
    network: Network, layer: int, unit: int, factors: Sequence[Factor], fmt: Formatter
) -> list[Line]:
    """One linear layer with its factors, and one unit's row lit."""
    v, explored = factors_of(network, layer, factors), with_factors(network, factors)
    name, w = _between(layer - 1, layer), network.weights[layer - 1]
    out, act = fmt.matrix(np.diag(v["out"]), unit), fmt.matrix(np.diag(v["act"]), unit)
    return [
        *_equation(
            rf"A{name} = D_{{\text{{out}}}}D_{{\text{{act}}}}W",
            *("=", out, act, fmt.matrix(w, unit), "=", fmt.matrix(explored.weights[layer - 1], unit)),
        ),
        *_equation(
            rf"b{name} = {{-}}D_{{\text{{out}}}}\theta - \xi",
            *("= −", out, fmt.column(v["theta"], unit), "−", fmt.column(v["xi"], unit)),
            *("=", fmt.column(explored.biases[layer - 1], unit)),
        ),
    ]


@np.errstate(all="ignore")
def largest_difference(one: Network, other: Network, x: Array) -> float:
    """In the user's units, wherever the features are defined."""
    return float(np.fmax.reduce(abs(one.predict(x) - other.predict(x)), axis=None))
