"""Networks that follow a function without training."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from math import isfinite, nan
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import ArrayLike

from playground.approximation.constructions import Method, Pieces, construct
from playground.approximation.errors import Differences, differences
from playground.approximation.targets import Function, Target, checked_span, surveyed
from playground.core import limits
from playground.core.errors import InputError
from playground.core.validation import validated
from playground.data.dataset import Array
from playground.data.formula import parse
from playground.data.frame import Span
from playground.network.model import Network

DRAWN_HEIGHTS = 241
Number = Annotated[float, Meta(ge=-1e305, le=1e305)]
Share = Annotated[float, Meta(gt=0, lt=1)]


class ApproximationSettings(Struct, frozen=True, forbid_unknown_fields=True):
    target: Literal["formula", "drawn", "points"] = "formula"
    # Kept as typed, mistakes and all, so that it can be corrected.
    formula: Annotated[str, Meta(max_length=limits.FORMULA_CHARACTERS)] = "x^2"
    # The range of x for a formula or a drawing. Points have their own.
    span: tuple[Number, Number] = (0.0, 1.0)
    # The drawing's heights, evenly spaced over the span.
    drawn: Annotated[tuple[Number, ...], Meta(max_length=DRAWN_HEIGHTS)] = ()
    method: Method = "staircase"
    pieces: Annotated[int, Meta(ge=1, le=limits.PIECES)] = 4
    # The inner borders, as shares of the range. Unless there are `pieces` − 1 of them, pieces are even.
    borders: Annotated[tuple[Share, ...], Meta(max_length=limits.PIECES - 1)] = ()

    @property
    def even(self) -> bool:
        return not self.borders or len(self.borders) != self.pieces - 1

    @property
    def shares(self) -> Array:
        return np.arange(1, self.pieces) / self.pieces if self.even else np.array(self.borders)


@dataclass(frozen=True, eq=False)
class Approximation:
    method: Method
    differences: Differences
    target: Target = field(repr=False)
    pieces: Pieces = field(repr=False)
    network: Network = field(repr=False)

    @property
    def area_error(self) -> float:
        return self.differences.area

    @property
    def max_error(self) -> float:
        return self.differences.largest

    @property
    def borders(self) -> Array:
        return self.pieces.borders

    def predict(self, x: ArrayLike) -> Array:
        return self.network.predict(x)


def approximate(
    function: str | Callable[[Any], Any], span: Span, pieces: int = 4, method: Method = "staircase"
) -> Approximation:
    """Build a network that follows a formula in x, or a Python function, from `span[0]` to `span[1]`."""
    if isinstance(pieces, int):
        limits.require_at_most(pieces, limits.PIECES, "pieces")
    if method not in ("staircase", "increments", "ramps"):
        raise InputError(f"The method must be staircase, increments or ramps, not {method!r}.")
    settings = validated(ApproximationSettings, {"pieces": pieces, "method": method})
    if isinstance(function, str):
        return built(formula_target(function, span), settings)
    if not callable(function):
        raise InputError("The function must be a formula such as 'x^2', or a Python function of x.")
    return built(surveyed(_on_arrays(function, checked_span(span)), span), settings)


def formula_target(text: str, span: Span) -> Target:
    formula = parse(text)
    if formula.inputs > 1:
        raise InputError("The formula can use only x here, as these networks have one input.")
    return surveyed(formula, span)


def built(target: Target, settings: ApproximationSettings) -> Approximation:
    pieces = cut(target, settings)
    network = construct(pieces, settings.method)
    return Approximation(settings.method, differences(target, pieces), target, pieces, network)


def cut(target: Target, settings: ApproximationSettings) -> Pieces:
    if target.fault:
        raise InputError(target.fault)
    low, high = target.span
    borders = np.r_[low, low + (high - low) * settings.shares, high]
    if (np.diff(borders) <= 0).any():
        raise InputError("Each border must lie to the right of the one before it.")
    pieces = Pieces.of(target, borders, settings.method)
    if not np.isfinite(pieces.slopes).all():
        raise InputError("The function is undefined or too steep at one of the pieces.")
    return pieces


def _on_arrays(function: Callable[[Any], Any], span: Span) -> Function:
    """A caller's function may be written for arrays, like np.sin, or for one number, like math.sin."""
    whole = partial(_all_at_once, function)
    try:
        whole(np.linspace(*span, 5))
    except (TypeError, ValueError, AttributeError):
        return partial(_one_by_one, function)
    return whole


@np.errstate(all="ignore")
def _all_at_once(function: Callable[[Any], Any], x: Array) -> Array:
    y = np.asarray(function(x.copy()), float).reshape(x.shape) if len(x) else x
    return np.where(np.isfinite(y), y, nan)


@np.errstate(all="ignore")
def _one_by_one(function: Callable[[Any], Any], x: Array) -> Array:
    def value(place: float) -> float:
        try:
            y = function(place)
        except (ArithmeticError, ValueError):
            return nan
        if isinstance(y, complex):
            return nan
        if y is None or isinstance(y, str) or np.ndim(y):
            raise InputError(f"The function must give one number for each x, not {y!r}.")
        return y if isfinite(y) else nan

    return np.array([value(place) for place in x.tolist()], float)
