"""A function to approximate, surveyed once: where it jumps, wiggles, is undefined or has a pole."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from playground.core.errors import InputError
from playground.core.numbers import short
from playground.data.dataset import Array
from playground.data.frame import Span

Function = Callable[[Array], Array]

FIRST_CELLS, MOST_CELLS = 512, 12_000
# A cell is smooth once the sixth differences of nine values in it are this small beside the function.
ROUGHNESS = 1e-5
# As shares of the range: the narrowest cell, and how far beside an undefined point its stand-in is taken.
NARROWEST, BESIDE = 1e-14, 1e-6
_EIGHTHS = np.linspace(0, 1, 9)
# A wave in step with the eighths looks flat, so one place between them is checked against their polynomial.
_BETWEEN = 0.5 + (np.sqrt(5) - 1) / 16
_PREDICTION = np.linalg.solve(np.vander(_EIGHTHS[1:-1] - _BETWEEN).T, np.eye(7)[-1])


@dataclass(frozen=True, eq=False)
class Target:
    function: Function
    # From one end of the range to the other. Between neighbours the function is smooth, or even `straight`.
    mesh: Array
    straight: bool = False
    # The left ends of the cells in which it swings too fast to follow.
    blurred: Array = field(default_factory=lambda: np.empty(0))
    # Single points with no value, such as 0 in sin(x)/x.
    holes: tuple[float, ...] = ()
    # Why it cannot be approximated, and where; a pole is a stretch of no width.
    fault: str = ""
    faulty: tuple[Span, ...] = ()

    @property
    def span(self) -> Span:
        return float(self.mesh[0]), float(self.mesh[-1])

    def __call__(self, x: Array) -> Array:
        """The values at an array of any shape. A hole takes the value just beside it."""
        y = _values(self.function, x)
        if (missing := np.isnan(y)).any():
            low, high = self.span
            beside, step = x[missing], (high - low) * BESIDE
            y[missing] = _values(self.function, beside + np.where(beside + step > high, -step, step))
        return y


def _values(function: Function, x: Array) -> Array:
    return function(x.ravel()).reshape(x.shape)


def checked_span(span: Span) -> Span:
    try:
        low, high = map(float, span)
    except (TypeError, ValueError):
        raise InputError("The range of x must be two numbers, such as (0, 1).") from None
    if not low < high:
        raise InputError(f"The range of x must run upwards, not from {_word(low)} to {_word(high)}.")
    size = max(abs(low), abs(high))
    if size > 1e305:
        raise InputError("The range of x must lie within ±1e305.")
    if high - low < max(size * 1e-11, 1e-303):
        raise InputError("The range of x is too narrow to cut into pieces.")
    return low, high


def joined(x: Array, y: Array) -> Target:
    """Points joined by straight lines. Those that share an x count as their mean."""
    knots, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    if len(knots) < 2:
        raise InputError("A curve needs points at two different x at least.")
    checked_span((knots[0], knots[-1]))
    means = np.bincount(place, y / counts[place])
    return Target(lambda x: np.interp(x, knots, means), knots, straight=True)


@np.errstate(all="ignore")
def surveyed(function: Function, span: Span) -> Target:
    """`function` takes a flat array, and gives NaN where it is undefined."""
    span = low, high = checked_span(span)
    mesh, blurred = _refined(function, span)
    missing, middles = np.isnan(function(mesh)), np.isnan(function(mesh[:-1] / 2 + mesh[1:] / 2))
    ends = mesh[np.flatnonzero(np.diff(middles, prepend=False, append=False))].reshape(-1, 2)
    stretches = tuple((a, b) for a, b in ends.tolist() if b - a > (high - low) * 1e-9)
    if stretches:
        start, end = (_word(tidy(end, span)) for end in stretches[0])
        others = ", and elsewhere too" if len(stretches) > 1 else ""
        fault = f"The function is undefined, or too large to compute, from x = {start} to {end}{others}."
        return Target(function, mesh, fault=fault, faulty=stretches)
    if poles := _poles(function, mesh):
        fault = f"The function grows without bound near x = {_word(poles[0])}."
        return Target(function, mesh, fault=fault, faulty=tuple((x, x) for x in poles))
    holes = tuple(dict.fromkeys(tidy(x, span) for x in mesh[missing].tolist()))
    return Target(function, mesh, blurred=blurred, holes=holes)


def tidy(x: float, span: Span) -> float:
    """Rounded to about nine digits of the range's width."""
    return round(float(x), 9 - int(np.floor(np.log10(span[1] - span[0])))) + 0.0


def _word(x: float) -> str:
    return short(x, 6)


def _bulk(function: Function, span: Span) -> tuple[float, float]:
    """The function's median, and how far from it most values stay. A pole sways neither."""
    values = function(np.linspace(*span, FIRST_CELLS + 1))
    values = np.sort(values[np.isfinite(values)])
    if not len(values):
        return 0.0, 0.0
    middle = values[len(values) // 2]
    return middle, np.sort(abs(values - middle))[len(values) * 9 // 10]


def _refined(function: Function, span: Span) -> tuple[Array, Array]:
    """Quarter rough cells until they are smooth or pin a jump down. Those that matter most go first."""
    low, high = span
    mesh = np.union1d(np.linspace(low, high, FIRST_CELLS + 1), [0.0] if low < 0 < high else [])
    middle, spread = _bulk(function, span)
    narrowest = max((high - low) * NARROWEST, 8 * np.spacing(max(abs(low), abs(high))))
    nodes, room = [mesh], MOST_CELLS
    fresh, rough = np.column_stack([mesh[:-1], mesh[1:]]), np.empty((0, 3))
    while len(fresh):
        start, width = fresh[:, :1], fresh[:, 1:] - fresh[:, :1]
        y = _values(function, start + width * _EIGHTHS)
        bend = np.fmax.reduce(abs(np.diff(y, 6)), axis=1)
        surprise = (
            function((start + width * _BETWEEN)[:, 0]) - y[:, 4] - (y[:, 1:-1] - y[:, 4:5]) @ _PREDICTION
        )
        bend = np.fmax(bend, 20 * abs(surprise))
        # The second term allows for rounding in a function that is far from 0.
        allowed = ROUGHNESS * np.fmax(spread, abs(y[:, 4] - middle)) + 1e-13 * abs(y[:, 4])
        undefined = np.isnan(y)
        edge = np.array(undefined[:, 1:-1].any(axis=1) & ~undefined.all(axis=1))
        # The rim of an undefined stretch may lie just inside a cell's end.
        for end, way in ((0, 1), (-1, -1)):
            rows = np.flatnonzero(undefined[:, end] & ~edge & ~undefined[:, 4])
            edge[rows] = np.isnan(function(fresh[rows, end] + way * (high - low) * 1e-10))
        weight = np.where(edge, np.inf, bend * (width[:, 0] / (high - low)))
        chosen = (edge | (bend > allowed)) & (width[:, 0] > narrowest)
        rough = np.concatenate([rough, np.column_stack([fresh, weight])[chosen]])
        rough = rough[np.argsort(-rough[:, 2], kind="stable")]
        # A tenth of the room a round leaves enough to follow a jump all the way down.
        count = room // 30
        now, rough = rough[:count], rough[count:]
        cuts = np.linspace(now[:, 0], now[:, 1], 5, axis=1)
        nodes.append(cuts[:, 1:-1].ravel())
        room -= 3 * len(now)
        fresh = np.column_stack([cuts[:, :-1].ravel(), cuts[:, 1:].ravel()])
    blurred = rough[:, 2] > 0.1 * spread * ((rough[:, 1] - rough[:, 0]) / (high - low))
    return np.unique(np.concatenate(nodes)), np.sort(rough[blurred, 0])


def _poles(function: Function, mesh: Array) -> list[float]:
    """Places where the function's size keeps on growing, by no smaller steps, as they are approached."""
    span = low, high = float(mesh[0]), float(mesh[-1])
    middle, spread = _bulk(function, span)

    def distance(x: Array) -> Array:
        return abs(_values(function, x) - middle)

    size = np.nan_to_num(distance(mesh), nan=np.inf)
    padded = np.pad(size, 1)
    peaks = np.flatnonzero((size >= padded[:-2]) & (size >= padded[2:]))
    peaks = peaks[np.argsort(-size[peaks], kind="stable")[:64]]
    around = mesh[np.maximum(peaks - 1, 0)], mesh[np.minimum(peaks + 1, len(mesh) - 1)]
    places, _ = summit(lambda x: np.nan_to_num(distance(x), nan=np.inf), *around, rounds=14)
    nearest = max((high - low) * 1e-11, 1000 * np.spacing(max(abs(low), abs(high))))
    farthest = (high - low) * 1e-5
    if nearest * 10 > farthest:
        nearest, farthest = nearest / 100, (high - low) * 1e-2
    offsets = np.outer(np.geomspace(farthest, nearest, 4), np.outer([-1, 1], np.linspace(1, 3, 12)))
    x = places[:, None, None] + offsets
    heights = np.fmax.reduce(np.where((x >= low) & (x <= high), distance(x), np.nan), axis=2)
    rises = np.diff(heights)
    least = 0.1 * spread + 1e-12 * abs(middle)
    grows = (rises[:, 1:] > 0.97 * rises[:, :-1]).all(axis=1) & (rises > least).all(axis=1)
    return sorted({tidy(x, span) for x in places[grows].tolist()})


def summit(height: Function, start: Array, end: Array, rounds: int) -> tuple[Array, Array]:
    """The place and height of the top between each start and end. A round narrows it down eight times."""
    rows = np.arange(len(start))
    for _ in range(rounds):
        x = np.linspace(start, end, 17, axis=1)
        y = height(x)
        best = y.argmax(axis=1)
        start, end = x[rows, np.maximum(best - 1, 0)], x[rows, np.minimum(best + 1, 16)]
    return x[rows, best], y[rows, best]
