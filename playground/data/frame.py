"""The part of the data that the canvas shows: which columns, and over what ranges."""

from math import isnan, log10
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike

from playground.core import limits
from playground.data.calculating import dependent_inputs, fill_dependent
from playground.data.columns import Category, Column, in_order
from playground.data.dataset import Array, Dataset

Span = tuple[float, float]
Index = Annotated[int, Meta(ge=0)]
# Sums and differences of two ends must stay finite.
FARTHEST = 4e307


def usable(low: float, high: float) -> Span:
    """The nearest range that has distinct, finite ends."""
    if isnan(low) or isnan(high):
        return -1.0, 1.0
    low, high = (min(max(float(end), -FARTHEST), FARTHEST) for end in (low, high))
    least = max(abs(low), abs(high), 1e-295) * 1e-12
    return (low, high) if high - low >= least else (low - least, low + least)


def positive(span: Span) -> Span:
    """The nearest range that a log axis can show."""
    low, high = (min(end, 1e306) if end > 1e-306 else 1e-306 for end in span)
    return low, max(high, 1.001 * low)


def span_of(values: Array, margin: float = 0.08) -> Span:
    values = values[np.isfinite(values)]
    if not len(values):
        return -5.0, 5.0
    low, high = float(values.min()), float(values.max())
    pad = high * margin - low * margin or abs(low) / 2 or 1.0
    return usable(low - pad, high + pad)


class Frame(Struct, frozen=True, forbid_unknown_fields=True):
    """Input `across` runs left to right. Upwards runs input `up` or, if that is None, the target."""

    across: Index = 0
    up: Index | None = None
    target: Index = 0
    x: Span = (-5.0, 5.0)
    y: Span = (-5.0, 5.0)
    # The target's values at the two ends of a map's colour scale.
    colours: Span = (-1.0, 1.0)
    # The column whose values colour the points about a curve.
    colour: str = ""
    # Logarithmic axes, which only a curve can have.
    x_log: bool = False
    y_log: bool = False

    @staticmethod
    def of(data: Dataset) -> "Frame":
        """Categories, and inputs that follow from others, get an axis only if they must."""
        dependent = dependent_inputs(data)
        free = [i for i in data.input_columns.values() if isinstance(i, int) and i not in dependent]
        if data.classes or not free:
            free += [i for i in range(data.inputs) if i not in free]
        few = (each.name for each in data.categories if len(each.levels) <= limits.CLASSES)
        return Frame(free[0], free[1] if len(free) > 1 else None, colour=next(few, "")).around(data)

    def groups(self, data: Dataset) -> Column | None:
        """The column that colours the points, as text, unless colour stands for the target."""
        if self.is_map(data) or self.colour not in data.names:
            return None
        column = data.column(self.colour)
        if 0 < len(column.levels) <= limits.CLASSES:
            return column.among(in_order(column.levels))
        return column.labelled() if column.is_few else None

    def lines(self, data: Dataset) -> Category | None:
        """The category for each level of which a model has a curve."""
        category = data.input_columns.get(self.colour)
        if not isinstance(category, Category) or self.is_map(data) or len(category.levels) > limits.CLASSES:
            return None
        return None if self.across in range(data.inputs)[category.inputs] else category

    def can_show_range(self, data: Dataset) -> bool:
        """Whether the input to which a fitted range applies runs across."""
        return self.across == data.first_number

    def around(self, data: Dataset) -> "Frame":
        across, up = self.places(data)
        low, high = span_of(data.y[:, self.target], 0)
        if low < 0 < high:
            low, high = min(low, -high), max(high, -low)
        frame = replace(self, colours=(low, high))
        for axis, values, margin in (("x", across, 0.08), ("y", up, 0.12 if self.up is None else 0.08)):
            if self._is_log(axis) and not self.is_map(data) and (values > 0).any():
                frame = frame._spanning(axis, *span_of(np.log10(values[values > 0]), margin))
            else:
                frame = replace(frame, **{axis: span_of(values, margin), f"{axis}_log": False})
        return frame

    def reaching(self, x: float, y: float) -> "Frame":
        """Widened to show a place, unless that would leave the points less than a quarter of an axis."""
        frame = self
        for axis, value in (("x", x), ("y", y)):
            share, (low, high) = float(self.shares(axis, value)), self._ends(axis)
            if not -2.8 < share < 3.8:
                return self
            if not 0 <= share <= 1:
                ends = low + (high - low) * np.array([min(share - 0.1, 0), max(share + 0.1, 1)])
                frame = frame._spanning(axis, *ends.tolist())
        return frame

    def _is_log(self, axis: str) -> bool:
        return self.x_log if axis == "x" else self.y_log

    def _ends(self, axis: str) -> Array:
        """In the units that are evenly spaced on the screen."""
        span = getattr(self, axis)
        return np.log10(positive(span)) if self._is_log(axis) else np.array(span)

    def _spanning(self, axis: str, low: float, high: float) -> "Frame":
        if not self._is_log(axis):
            return replace(self, **{axis: usable(low, high)})
        low, high = (10.0 ** np.clip([low, high], -306, 306)).tolist()
        return replace(self, **{axis: positive((low, high))})

    @np.errstate(all="ignore")
    def shares(self, axis: str, values: ArrayLike) -> Array:
        """How far along the axis "x" or "y" these values lie: 0 at its start, and 1 at its end."""
        low, high = self._ends(axis)
        even = np.log10(np.maximum(values, 1e-308)) if self._is_log(axis) else np.asarray(values)
        return (even - low) / (high - low)

    @np.errstate(all="ignore")
    def x_at(self, shares: Array) -> Array:
        low, high = self._ends("x")
        even = low + shares * (high - low)
        return 10.0**even if self.x_log else even

    def along(self, count: int) -> Array:
        """Values of x from edge to edge, evenly spaced on the screen."""
        return np.geomspace(*positive(self.x), count) if self.x_log else np.linspace(*self.x, count)

    def levels(self, values: Array) -> Array:
        """Values of the target as places on the colour scale, from −1 to 1."""
        low, high = self.colours
        with np.errstate(all="ignore"):
            return (values - (low + high) / 2) / ((high - low) / 2)

    def value_at(self, level: float) -> float:
        low, high = self.colours
        return (low + high) / 2 + level * (high - low) / 2

    def places(self, data: Dataset) -> tuple[Array, Array]:
        return data.x[:, self.across], data.y[:, self.target] if self.up is None else data.x[:, self.up]

    def names(self, data: Dataset) -> tuple[str, str]:
        upwards = data.y_names[self.target] if self.up is None else data.x_names[self.up]
        return data.x_names[self.across], upwards

    def is_map(self, data: Dataset) -> bool:
        """Whether a model shows as colours over the canvas, and not as a curve."""
        return self.up is not None or bool(data.classes)

    def hidden_inputs(self, data: Dataset) -> list[int]:
        return [i for i in range(data.inputs) if i not in (self.across, self.up)]

    def held_inputs(self, data: Dataset) -> list[int]:
        """The hidden ones that stay at their means."""
        category = self.lines(data)
        varying = {*dependent_inputs(data), *(range(data.inputs)[category.inputs] if category else ())}
        return [i for i in self.hidden_inputs(data) if i not in varying]

    def shows_whole_model(self, data: Dataset) -> bool:
        """Whether a model is nothing but its curves on the canvas."""
        return not (self.is_map(data) or self.held_inputs(data))

    def inputs_at(
        self, data: Dataset, across: Array, up: Array | None = None, level: int | None = None
    ) -> Array:
        """The inputs at places on the canvas, in one group or none. The others are held at their means."""
        x = np.empty((len(across), data.inputs))
        if hidden := self.hidden_inputs(data):
            x[:] = data.x_means
        x[:, self.across] = across
        if self.up is not None and up is not None:
            x[:, self.up] = up
        if level is not None and (category := self.lines(data)):
            x[:, category.inputs] = category.indicators(np.array([level]))
        fill_dependent(data, x, hidden)
        return x

    def grid(self, data: Dataset, count: int) -> Array:
        """Inputs from edge to edge: `count` along a curve, or `count` squared, bottom row first, on a map."""
        across = self.along(count)
        if not self.is_map(data):
            return self.inputs_at(data, across)
        return self.inputs_at(data, np.tile(across, count), np.repeat(np.linspace(*self.y, count), count))

    def zoomed(self, factor: float, x: float, y: float) -> "Frame":
        frame = self
        for axis, place in (("x", x), ("y", y)):
            about = log10(place) if self._is_log(axis) else place
            ends = (about + (end - about) * factor for end in self._ends(axis).tolist())
            frame = frame._spanning(axis, *ends)
        return frame

    def panned(self, right: float, up: float) -> "Frame":
        """Moved by shares of its own width and height."""
        frame = self
        for axis, share in (("x", right), ("y", up)):
            low, high = self._ends(axis).tolist()
            frame = frame._spanning(axis, low + (high - low) * share, high + (high - low) * share)
        return frame
