"""The inspector's pages: how the chosen construction works, and its numbers."""

from playground.approximation.api import Approximation
from playground.approximation.constructions import Method
from playground.core.numbers import short, signed
from playground.core.working import Algebra, Line, Matrix, Result, Words, cancelled, room_for
from playground.labs.approximation.construction import Probe, without_rounding

# The terms of a sum, and the pieces of the table, that are shown at once.
TERMS, COLUMNS = 4, 6

_HEIGHTS = "h_i", "is the target's value in the middle of piece i."
# For each method, its layers in words and as formulas, and then what a letter stands for.
_LAYERS: dict[Method, tuple[list[tuple[str, str]], tuple[str, str]]] = {
    "staircase": (
        [
            ("A unit switches on at each border:", r"s_i=\operatorname{step}(x-x_i)"),
            ("Another fires between two borders:", r"p_i=\operatorname{step}(s_{i-1}-s_i-0.5)"),
            ("The output gives each piece its height:", r"y=h_1p_1+\dots+h_np_n"),
        ],
        _HEIGHTS,
    ),
    "increments": (
        [
            ("A unit switches on at each left border:", r"s_i=\operatorname{step}(x-x_{i-1})"),
            ("It stays on, so it adds only the change:", r"\Delta h_i=h_i-h_{i-1},\quad h_0=0"),
            ("The changes add up to the staircase:", r"y=\Delta h_1s_1+\dots+\Delta h_ns_n"),
        ],
        _HEIGHTS,
    ),
    "ramps": (
        [
            ("A ramp starts at each left border:", r"r_i=\max(x-x_{i-1},\,0)"),
            ("It bends the line to the next slope:", r"\Delta m_i=m_i-m_{i-1},\quad m_0=0"),
            ("The bends add up:", r"y=f(x_0)+\Delta m_1r_1+\dots+\Delta m_nr_n"),
        ],
        ("m_i", "is the slope of the target's chord across piece i."),
    ),
}


def how_it_works(method: Method, built: Approximation | None, probe: Probe | None) -> list[Line]:
    layers, (letter, meaning) = _LAYERS[method]
    lines: list[Line] = [[Words(words), Algebra(formula)] for words, formula in layers]
    lines.append([Algebra(letter), Words(meaning)])
    if built is None or probe is None:
        return [*lines, [Words("Move along the canvas to see the sum.")]]
    return [*lines, _sum_at(built, probe)]


def _sum_at(built: Approximation, probe: Probe) -> Line:
    """The output unit's sum, over the units that fire."""
    network = built.network
    weights = without_rounding(network.weights[-1][0])
    z = probe.hidden[-1]
    # Enough for the printed terms to add up to the printed sum.
    digits = 3 + min(cancelled(weights * z, probe.output), 2) + (built.method == "ramps")
    terms = [short(network.biases[-1][0], digits)] if built.method == "ramps" else []
    terms += [f"{short(w, digits)}·{short(on, digits)}" for w, on in zip(weights, z, strict=True) if on]
    return [
        Words(f"At x = {short(probe.x, 3)}:"),
        signed("y = " + " + ".join("…" if i is None else terms[i] for i in room_for(len(terms), TERMS))),
        Result(f"= {short(probe.output, 3)}"),
    ]


def numbers(built: Approximation | None, piece: int | None) -> list[Line]:
    """A column for each piece; of many, those around `piece`."""
    if built is None:
        return [[Words("There is no network yet.")]]
    pieces = built.pieces
    first = max(min((piece or 0) - COLUMNS // 2, len(pieces) - COLUMNS), 0)
    shown = range(first, min(first + COLUMNS, len(pieces)))
    weights = built.network.weights[-1][0]
    rows = {
        "staircase": {
            "left border θ": pieces.borders,
            "right border θ": pieces.borders[1:],
            "weight h": weights,
        },
        "increments": {"threshold θ": pieces.borders, "height h": pieces.left, "weight Δh": weights},
        "ramps": {"threshold θ": pieces.borders, "slope m": pieces.slopes, "weight Δm": weights},
    }[built.method]
    cells = [["piece", *(str(i + 1) for i in shown)]]
    cells += [[name, *map(short, without_rounding(values)[shown])] for name, values in rows.items()]
    lit = (
        frozenset((row, piece - first + 1) for row in range(len(cells))) if piece is not None else frozenset()
    )
    lines: list[Line] = [[Matrix(cells, lit=lit, brackets=False)]]
    if len(shown) < len(pieces):
        lines.append([Words("Move along the canvas for the others.")])
    return lines
