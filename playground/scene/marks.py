"""What can be drawn on a plot, in the data's units. Plain values, so the worker can make them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from playground.data.dataset import Array
from playground.data.frame import Span


@dataclass(frozen=True, eq=False)
class Line:
    """Points joined in order, broken where one is not finite."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    width: float = 2.0
    alpha: float = 1.0
    dashed: bool = False
    # Stroking a jagged line as one path is ten times slower than piece by piece.
    jagged: bool = False


@dataclass(frozen=True, eq=False)
class Segments:
    """Separate strokes, one for each row (x₁, y₁, x₂, y₂). An infinite end runs off the plot."""

    ends: ArrayLike
    colour: str
    width: float = 1.0
    alpha: float = 1.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    """Error bars from y − reach to y + reach, whose caps stand out by `cap` pixels."""

    x: ArrayLike
    y: ArrayLike
    reach: ArrayLike
    colour: str
    cap: float = 3.5
    alpha: float = 1.0


@dataclass(frozen=True, eq=False)
class Band:
    """The area between two curves."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    colour: str
    alpha: float = 0.15


@dataclass(frozen=True, eq=False)
class Boxes:
    """Filled rectangles, one for each row (x₁, y₁, x₂, y₂)."""

    corners: ArrayLike
    colour: str
    alpha: float = 0.15


@dataclass(frozen=True, eq=False)
class Picture:
    """32-bit pixels, bottom row first, with the centres of the outer ones on the ends of the spans."""

    pixels: Array
    x: Span
    y: Span
    smooth: bool = True
    # Whether its columns are evenly spaced in x, and not on the screen. They differ on a log axis.
    linear: bool = True


@dataclass(frozen=True, eq=False)
class Dots:
    x: ArrayLike
    y: ArrayLike
    colour: str
    size: float = 8.0
    shape: str = "circle"
    # "solid", "hollow" (a test point) or "ring" (see-through, to mark a point).
    look: str = "solid"
    rim: str = ""


@dataclass(frozen=True, eq=False)
class Label:
    """Plain text beside a place. `side` is its direction from there, such as (1, 1) for up and right."""

    x: float
    y: float
    text: str
    colour: str
    side: tuple[int, int] = (1, 1)
    boxed: bool = False


Mark = Line | Segments | Bars | Band | Boxes | Picture | Dots | Label


def vertical(x: float, colour: str, width: float = 1.0, dashed: bool = False) -> Segments:
    return Segments([[x, -np.inf, x, np.inf]], colour, width, dashed=dashed)


def horizontal(y: float, colour: str, width: float = 1.0, dashed: bool = False) -> Segments:
    return Segments([[-np.inf, y, np.inf, y]], colour, width, dashed=dashed)


def contour(field: Array, x: Span, y: Span) -> Array:
    """Segments along which a grid of values, bottom row first, crosses zero (marching squares)."""
    above = field > 0
    count = above[:-1, :-1].astype(np.int8) + above[:-1, 1:] + above[1:, 1:] + above[1:, :-1]
    row, column = np.nonzero(count & 3)
    # Each cell's corners in turn round it, and back to the first.
    rows, columns = row[:, None] + np.array([0, 0, 1, 1, 0]), column[:, None] + np.array([0, 1, 1, 0, 0])
    values, signs = field[rows, columns], above[rows, columns]
    cell, side = np.nonzero(signs[:, :-1] != signs[:, 1:])
    share = values[cell, side] / (values[cell, side] - values[cell, side + 1])

    def along(corners: Array, span: Span, size: int) -> Array:
        index = corners[cell, side] + share * (corners[cell, side + 1] - corners[cell, side])
        return span[0] + index / (size - 1) * (span[1] - span[0])

    return np.column_stack([along(columns, x, field.shape[1]), along(rows, y, field.shape[0])]).reshape(-1, 4)
