"""How far straight pieces are from a target: the area between them, and the largest difference."""

from typing import NamedTuple

import numpy as np

from playground.approximation.constructions import Pieces
from playground.approximation.targets import Target, summit
from playground.data.dataset import Array

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)
# Where a cell is sampled, and what each sample weighs. Gauss's rule ignores the ends; the maximum needs them.
_GAUSS = np.r_[0, (_NODES + 1) / 2, 1][:, None], np.r_[0, _WEIGHTS / 2, 0]
_TRAPEZIUM = np.array([[0.0], [1.0]]), np.array([0.5, 0.5])
MOST_SUMMITS = 512
# As shares of the whole area. A target with a blur is known less well to begin with.
NEGLIGIBLE, NEGLIGIBLE_IN_A_BLUR = 1e-13, 1e-8


class Differences(NamedTuple):
    area: float
    largest: float
    # Where the difference is largest, and the pieces' value there.
    x: float
    y: float


@np.errstate(all="ignore")
def differences(target: Target, pieces: Pieces) -> Differences:
    borders = pieces.borders
    shares, weights = _TRAPEZIUM if target.straight else _GAUSS
    nodes = np.insert(target.mesh, np.searchsorted(target.mesh, borders), borders)
    cells = np.flatnonzero(np.diff(nodes))
    start, end = nodes[cells], nodes[cells + 1]
    piece = pieces.containing(start)
    # A piece stops a hair short of its right border, so that a jump there belongs to the next piece.
    stops = np.append(borders[1:-1] - 4 * np.spacing(abs(borders).max()), borders[-1])
    stops = np.maximum(stops, borders[:-1])

    def gap(piece: Array, x: Array) -> Array:
        d = target(np.minimum(x, stops[piece])) - pieces.value(piece, x)
        d[np.isnan(d)] = 0
        return d

    negligible = NEGLIGIBLE_IN_A_BLUR if len(target.blurred) else NEGLIGIBLE
    area, rounds = 0.0, 2 if target.straight else 5
    for turn in range(rounds):
        x = start + (end - start) * shares
        x[-1] = end
        d = gap(piece, x)
        above, below = d.max(axis=0), -d.min(axis=0)
        if not turn:
            tops = np.maximum(above, below)
            high = np.flatnonzero(tops >= 0.9 * tops.max())
            high = high[np.argsort(-tops[high], kind="stable")[:MOST_SUMMITS]]
            best, owners = abs(d[:, high]).argmax(axis=0), piece[high]
            around = x[np.maximum(best - 1, 0), high], x[np.minimum(best + 1, len(x) - 1), high]
            sampled = x[best[0], high[0]], tops[high[0]], owners[0]
        areas = weights @ abs(d) * (end - start)
        # |d| has a corner where the curves cross. Unless next to nothing lies beyond it,
        # such a cell is cut there and summed in the next round.
        beyond = np.minimum(above, below).clip(0)
        crossed = beyond / (above + below) * beyond * (end - start) > negligible * (area + areas.sum())
        crossed &= turn < rounds - 1
        if not turn and len(target.blurred):
            # Samples of a blur are right on average, but not if those that cross are singled out.
            crossed[np.searchsorted(start, target.blurred)] = False
        area += float(areas[~crossed].sum())
        if not len(cut := np.flatnonzero(crossed)):
            break
        k = (np.diff(d[:, cut] > 0, axis=0)).argmax(axis=0)
        root = x[k, cut] + (x[k + 1, cut] - x[k, cut]) * (d[k, cut] / (d[k, cut] - d[k + 1, cut]))
        start, end, piece = np.r_[start[cut], root], np.r_[root, end[cut]], np.tile(piece[cut], 2)

    places, heights = summit(lambda x: abs(gap(owners[:, None], x)), *around, rounds=3)
    top = heights.argmax()
    place, largest, owner = (places[top], heights[top], owners[top]) if heights[top] > sampled[1] else sampled
    if largest <= 1e-14 * abs(np.r_[pieces.left, pieces.right]).max():
        # Only rounding is left: the pieces are the function.
        area = largest = 0.0
    return Differences(area, float(largest), float(place), float(pieces.value(owner, place)))
