"""The approximation lab without its window: what a document builds, and the edits that change it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from playground.approximation.api import (
    DRAWN_HEIGHTS,
    Approximation,
    ApproximationSettings,
    built,
    cut,
    formula_target,
)
from playground.approximation.constructions import Method
from playground.approximation.errors import differences
from playground.approximation.targets import Span, Target, checked_span, joined
from playground.core import limits
from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.session.document import Document

COUNTS = (*range(1, 17), 20, 24, 32, 40, 48, 64, 80, 100, 128, 180, limits.PIECES)
# As a share of the range, the least width that a dragged border leaves a piece.
THINNEST = 1e-4


class Example(NamedTuple):
    title: str
    formula: str
    span: Span
    hint: str


EXAMPLES = {
    "square": Example("x²", "x^2", (0, 1), "A smooth curve: both errors go to 0."),
    "wave": Example("Wave", "sin(7x)", (0, 1), "Steps are worst where it is steep, ramps where it bends."),
    "root": Example("√x", "sqrt(x)", (0, 1), "Steep at one end. Drag the borders there."),
    "corner": Example("Corner", "abs(x - 0.3)", (0, 1), "With a border on the corner, ramps are exact."),
    "jump": Example(
        "Jump", "x/2 + step(x - 1/sqrt(2))", (0, 1), "The area vanishes, but the largest difference stays."
    ),
    "wild": Example("sin(1/x)", "sin(1/x)", (0, 1), "It swings ever faster towards 0, yet the area shrinks."),
}


class Sweep(NamedTuple):
    """The errors of even pieces, for several numbers of them."""

    pieces: Array
    area: Array
    largest: Array


def target_of(document: Document) -> Target:
    """The same object for as long as the target stays the same."""
    settings = document.approximation
    if settings.target == "formula":
        return _formula(settings.formula, settings.span)
    if settings.target == "drawn":
        return _drawing(settings.drawn, settings.span)
    curve = document.sheets["curve"]
    return _points(curve.data, curve.frame.target)


_formula = lru_cache(maxsize=8)(formula_target)


@lru_cache(maxsize=1)
def _drawing(heights: tuple[float, ...], span: Span) -> Target:
    if len(heights) < 2:
        raise InputError("Drag across the canvas to draw a curve.")
    return joined(np.linspace(*checked_span(span), len(heights)), np.array(heights))


@lru_cache(maxsize=1)
def _points(data: Dataset, column: int) -> Target:
    return joined(data.training.x[:, 0], data.training.y[:, column])


def approximation_of(document: Document) -> Approximation:
    return built(target_of(document), document.approximation)


def sweep(target: Target, method: Method, counts: Sequence[int] = COUNTS) -> Sweep:
    found = [differences(target, cut(target, ApproximationSettings(method=method, pieces=n))) for n in counts]
    return Sweep(np.array(counts), np.array([d.area for d in found]), np.array([d.largest for d in found]))


def _with(document: Document, **changes: Any) -> Document:
    for name, value in changes.items():
        document = document.set(f"approximation.{name}", value)
    return document


def with_formula(document: Document, text: str) -> Document:
    limits.require_at_most(len(text), limits.FORMULA_CHARACTERS, "characters in the formula")
    return _with(document, target="formula", formula=text)


def with_example(document: Document, name: str) -> Document:
    example = EXAMPLES[name]
    return _with(document, target="formula", formula=example.formula, span=example.span, borders=())


def with_end(document: Document, end: int, x: float) -> Document:
    """One end of the range moved: 0 is the left. If it passes the other end, it takes that along."""
    low, high = document.approximation.span
    width = max(high - low, abs(x) * 1e-6)
    span = (x, high if x < high else x + width) if end == 0 else (low if x > low else x - width, x)
    return _with(document, span=checked_span(span))


def with_pieces(document: Document, count: int) -> Document:
    limits.require_at_most(count, limits.PIECES, "pieces")
    if count < 1:
        raise InputError("At least one piece is needed.")
    return document if count == document.approximation.pieces else _with(document, pieces=count, borders=())


def with_border(document: Document, index: int, share: float) -> Document:
    """Inner border x₁, x₂, … moved to a share of the range, but not past its neighbours."""
    shares = np.r_[0, document.approximation.shares, 1]
    if not 0 < index < len(shares) - 1:
        return document
    room = min(THINNEST, (shares[index + 1] - shares[index - 1]) / 2)
    shares[index] = min(max(share, shares[index - 1] + room), shares[index + 1] - room)
    return _with(document, borders=shares[1:-1])


def with_stroke(document: Document, start: tuple[float, float], end: tuple[float, float]) -> Document:
    """A straight stroke from one (x, y) to another, drawn over the target as it is."""
    try:
        target = target_of(document)
    except InputError:
        target = None
    span = target.span if target else checked_span(document.approximation.span)
    x = np.linspace(*span, DRAWN_HEIGHTS)
    heights = np.nan_to_num(target(x)) if target and not target.fault else np.full(len(x), float(start[1]))
    first, last = (abs(x - place[0]).argmin() for place in (start, end))
    way = 1 if last >= first else -1
    ahead = heights[last::way]
    if (ahead == ahead[0]).all():
        # What has not been drawn yet follows the pencil, so that a curve does not end in a cliff.
        ahead[:] = end[1]
    heights[np.arange(last, first - way, -way)] = np.linspace(end[1], start[1], abs(last - first) + 1)
    return _with(document, target="drawn", span=span, drawn=heights)
