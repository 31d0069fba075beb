"""The inspector's pages: how the chosen construction works, and its numbers."""

from playground.network.approximation import Approximation
from playground.network.constructions import Method
from playground.ui.numbers import short
from playground.ui.theme import Theme
from playground.ui.widgets.maths import Matrix, Part, Tex, Text

Lines = list[list[Part]]
# The terms of a sum, and the pieces of the table, that are shown at once.
TERMS, COLUMNS = 4, 6

_HEIGHTS = "hᵢ is the target's value in the middle of piece i, which runs from xᵢ₋₁ to xᵢ."
# For each method, its layers in words and as formulas, and then what the letters stand for.
_LAYERS: dict[Method, tuple[list[tuple[str, str]], str]] = {
    "staircase": (
        [
            ("One unit switches on at each border:", r"s_i=\operatorname{step}(x-x_i)"),
            ("One fires between two borders:", r"p_i=\operatorname{step}(s_{i-1}-s_i-0.5)"),
            ("The output gives each piece its height:", r"y=h_1p_1+\dots+h_np_n"),
        ],
        _HEIGHTS,
    ),
    "increments": (
        [
            ("One unit switches on where each piece begins:", r"s_i=\operatorname{step}(x-x_{i-1})"),
            ("It stays on, so it adds only the change:", r"\Delta h_i=h_i-h_{i-1},\quad h_0=0"),
            ("The changes add up to the staircase:", r"y=\Delta h_1s_1+\dots+\Delta h_ns_n"),
        ],
        _HEIGHTS,
    ),
    "ramps": (
        [
            ("One unit starts to rise where each piece begins:", r"r_i=\max(x-x_{i-1},\,0)"),
            ("It bends the line to the next slope:", r"\Delta m_i=m_i-m_{i-1},\quad m_0=0"),
            ("The output adds up the bends:", r"y=f(x_0)+\Delta m_1r_1+\dots+\Delta m_nr_n"),
        ],
        "mᵢ is the slope of the straight line through the target at the borders xᵢ₋₁ and xᵢ.",
    ),
}


def how_it_works(method: Method, built: Approximation | None, x: float | None, theme: Theme) -> Lines:
    layers, letters = _LAYERS[method]
    lines: Lines = [[Text(words, size=13), Tex(formula)] for words, formula in layers]
    lines.append([Text(word, theme.muted, size=13) for word in letters.split()])
    if built is None or x is None:
        return [*lines, [Text("Move along the canvas to see the sum with numbers.", theme.muted, size=13)]]
    return [*lines, _sum_at(built, x, theme)]


def _sum_at(built: Approximation, x: float, theme: Theme) -> list[Part]:
    """The output unit's sum, over the units that fire."""
    network = built.network
    *_, z, y = (each[:, 0] for each in network.layer_outputs([x])[1])
    terms = [short(network.biases[-1][0], 3)] if built.method == "ramps" else []
    terms += [f"{short(w, 3)}·{short(on, 3)}" for w, on in zip(network.weights[-1][0], z, strict=True) if on]
    if len(terms) > TERMS:
        terms = [*terms[: TERMS - 2], "…", terms[-1]]
    return [
        Text(f"At x = {short(x, 3)}:", theme.muted, size=13),
        Text("y = " + " + ".join(terms).replace("+ −", "− "), size=13),
        Text(f"= {short(y[0], 3)}", theme.accent, True, 13),
    ]


def numbers(built: Approximation | None, piece: int | None, theme: Theme) -> Lines:
    """A column for each piece; of many, those around `piece`."""
    if built is None:
        return [[Text("There is no network yet.", theme.muted, size=13)]]
    pieces = built.pieces
    first = max(min((piece or 0) - COLUMNS // 2, len(pieces) - COLUMNS), 0)
    shown = range(first, min(first + COLUMNS, len(pieces)))
    rows = {
        "threshold θ": pieces.borders,
        **({"slope m": pieces.slopes} if built.method == "ramps" else {"height h": pieces.left}),
        "output weight": built.network.weights[-1][0],
    }
    cells = [["piece", *(str(i + 1) for i in shown)]]
    cells += [[name, *(short(values[i]) for i in shown)] for name, values in rows.items()]
    lit = (
        frozenset((row, piece - first + 1) for row in range(len(cells))) if piece is not None else frozenset()
    )
    lines: Lines = [[Matrix(cells, lit=lit, brackets=False)]]
    if len(shown) < len(pieces):
        lines.append(
            [Text(f"Move along the canvas to reach all {len(pieces)} pieces.", theme.muted, size=13)]
        )
    return lines
