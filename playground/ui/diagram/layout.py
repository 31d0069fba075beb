"""Where each unit and weight of a network goes in the diagram, and what lies under the cursor."""

from functools import cached_property
from itertools import pairwise, product
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from playground.data.dataset import Array
from playground.labs.network.portraits import ALWAYS_TILES
from playground.labs.network.unit_names import Unit, Weight

# The room for a written weight and bias, and the least gap and tile that go with them.
_WEIGHT, _BIAS, _LINE = 50, 74, 15
_LEAST_GAP, _LEAST_TILE = 72, 26
# Widths that edges leave free for numbers: before the first hidden layer, and after the last.
Lanes = tuple[int, int]


class Column(NamedTuple):
    """A layer: separate tiles, or, if it is wide, a mosaic that is `across` cells wide."""

    box: QRectF
    units: int
    across: int
    side: float
    pitch: float
    wide: bool

    def tile(self, j: int) -> QRectF:
        down, right = divmod(j, self.across)
        return QRectF(
            self.box.left() + right * self.side, self.box.top() + down * self.pitch, self.side, self.side
        )


class Layout:
    def __init__(self, sizes: tuple[int, ...], area: QRectF, zoom: float, lanes: Lanes = (0, 0)) -> None:
        self.area, self.zoom = area, zoom
        narrow = [units <= max(area.height() / (17 * zoom), ALWAYS_TILES) and units <= 16 for units in sizes]
        legible = [
            fits and area.height() / units >= 14 * zoom for units, fits in zip(sizes, narrow, strict=True)
        ]
        self.lanes = lanes[0] * legible[1], lanes[1] * legible[-2]
        if (width := area.width() - sum(self.lanes)) < 24 * len(sizes):
            width, self.lanes = area.width(), (0, 0)
        largest = min(width / (2.1 * len(sizes) - 1.1), (40 + area.height() / 28) * zoom)
        tiny = max(sizes) <= 3 and all(a * b <= 6 for a, b in pairwise(sizes))
        spare = (area.width() - _LEAST_GAP * zoom * (len(sizes) - 1)) / len(sizes)
        # A tiny network spreads out, to have every weight and bias written on it.
        tiny &= not any(lanes)
        self.numbered = tiny and min(spare, area.height() / max(sizes) - 24 * zoom) >= _LEAST_TILE * zoom
        if self.numbered:
            tall = area.height() / max(sizes) - 24 * zoom
            largest = min(largest, tall, spare, max(spare - 25 * zoom, 36 * zoom))
        tallest = max((units for units, fits in zip(sizes, narrow, strict=True) if fits), default=1)
        side = max(int(min(largest, area.height() / tallest * 0.84)), 2)
        # From the middle of one layer to that of the next.
        self.pitch = (width - largest) / (len(sizes) - 1)
        # How much larger than usual the numbers are.
        room = min((self.pitch - side) / 120, (area.height() / tallest - side) / 24) / zoom
        self.growth = min(max(int(room * 10) / 10, 1), 1.4) if side > 44 * zoom else 1
        self.columns: list[Column] = []
        for layer, units in enumerate(sizes):
            if narrow[layer]:
                widest = max(side * 1.6, (42 if layer == len(sizes) - 1 else 32) * zoom)
                widest = max(side * 2.6, 104 * zoom) if self.numbered or any(self.lanes) else widest
                across, cell, pitch = 1, float(side), min(area.height() / units, widest)
            else:
                across = max(round(sqrt(units * largest / area.height())), 1)
                cell = pitch = min(largest / across, area.height() / ceil(units / across))
            box = QRectF(0, 0, across * cell, (ceil(units / across) - 1) * pitch + cell)
            centre = area.left() + largest / 2 + self.pitch * layer
            centre += self.lanes[0] * (layer > 0) + self.lanes[1] * (layer == len(sizes) - 1)
            box.moveCenter(QPointF(centre, area.center().y()))
            box.moveTo(round(box.left()), round(box.top()))
            pitch = int(pitch) if narrow[layer] else pitch
            self.columns.append(Column(box, units, across, cell, pitch, not narrow[layer]))

    @cached_property
    def tiles(self) -> list[list[QRectF]]:
        """Of each layer that is not a mosaic."""
        return [[] if c.wide else [c.tile(j) for j in range(c.units)] for c in self.columns]

    @cached_property
    def slots(self) -> dict[Weight, QRectF]:
        """Where each weight and bias is written: all of them, apart from each other, or else none."""
        if not self.numbered:
            return {}
        scale, slots = self.zoom * self.growth, {}
        for layer, tiles in enumerate(self.tiles[1:]):
            for j, tile in enumerate(tiles):
                width = min(_BIAS * scale, self.pitch - 12 * scale)
                box = QRectF(tile.center().x() - width / 2, tile.bottom() + 3, width, _LINE * scale)
                slots[Weight(layer, j, None)] = box
        for layer, (before, after) in enumerate(pairwise(self.tiles)):
            edges = [Weight(layer, j, i) for j, i in product(range(len(after)), range(len(before)))]
            # A level edge has the fewest places to choose from, so it chooses first.
            for edge in sorted(edges, key=lambda each: abs(after[each.j].y() - before[each.i or 0].y())):
                taken = [*before, *after, *slots.values()]
                if (free := self._slot(edge, [each for each in edges if each != edge], taken)) is None:
                    return {}
                slots[edge] = free
        return slots

    def _slot(self, edge: Weight, others: list[Weight], taken: list[QRectF]) -> QRectF | None:
        """The free place on an edge that is farthest from the other edges."""
        half = np.array([_WEIGHT, _LINE + 1]) * self.zoom * self.growth / 2
        t = np.linspace(0.1, 0.9, 41)
        places = self._along(edge, t)
        rest = np.vstack([[1e9, 1e9], *(self._along(each, np.linspace(0, 1, 80)) for each in others)])
        clear = (abs(places[:, None] - rest) / half).max(axis=2).min(axis=1)
        for x, y in places[np.argsort(abs(t - 0.5) - 4 * np.minimum(clear, 1.5), kind="stable")]:
            box = QRectF(x - half[0], y - half[1], *2 * half)
            if not any(map(box.intersects, taken)):
                return box
        return None

    def _shape(self, t: Array) -> tuple[Array, Array]:
        """An edge's shares of the way across and down: a Bézier curve with both controls half-way across.

        Such curves bunch in the middle, so edges that carry numbers are straight.
        """
        return (t, t) if self.numbered else (1.5 * t * (1 - t) + t**3, t * t * (3 - 2 * t))

    def _along(self, edge: Weight, t: Array) -> Array:
        start, end = (np.array([each.x(), each.y()]) for each in self.ends(edge))
        return start + np.column_stack(self._shape(t)) * (end - start)

    def tile(self, unit: Unit) -> QRectF:
        return self.columns[unit.layer].tile(unit.j)

    def gap(self, layer: int) -> QRectF:
        """The room for the weights of a computing layer."""
        left = self.columns[layer].box.right() + self.lanes[1] * (layer == len(self.columns) - 2)
        right = self.columns[layer + 1].box.left() - self.lanes[0] * (layer == 0)
        return QRectF(left, self.area.top(), max(right - left, 1), self.area.height())

    def matrix(self, layer: int) -> QRectF | None:
        """Where the weights are a picture, with the biases as its last column; None where they are edges."""
        before, after = self.columns[layer : layer + 2]
        if not before.wide and not after.wide:
            return None
        gap = self.gap(layer)
        cell = 14 * self.zoom
        width = min(gap.width() * 0.72, (before.units + 1) * cell)
        # About the shape of the matrix: a picture as tall as the layers could not be told from them.
        height = min(width * after.units / (before.units + 1), 2.5 * width, after.box.height())
        box = QRectF(0, 0, width, max(height, 0.7 * cell))
        box.moveCenter(gap.center())
        return box

    def overhang(self, layer: int, width: float) -> float:
        """How far boxes this wide reach outwards from the first or last layer, to keep off a matrix."""
        column = self.columns[layer]
        beside = not column.wide and self.matrix(max(layer - 1, 0))
        return max(width - column.side, 0) if beside else 0

    def bias(self, unit: Unit) -> QRectF:
        """A small square on the tile's lower left corner."""
        tile = self.tile(unit)
        side = min(max(tile.width() * 0.26, 4), 10 * self.zoom)
        return QRectF(tile.left() - side * 0.55, tile.bottom() - side * 0.8, side, side)

    def ends(self, weight: Weight) -> tuple[QPointF, QPointF]:
        start, end = self.tile(Unit(weight.layer, weight.i or 0)), self.tile(Unit(weight.layer + 1, weight.j))
        gap = self.gap(weight.layer)
        return QPointF(gap.left(), start.center().y()), QPointF(gap.right(), end.center().y())

    def path(self, weight: Weight) -> QPainterPath:
        start, end = self.ends(weight)
        middle = (start.x() + end.x()) / 2
        path = QPainterPath(start)
        if self.numbered:
            path.lineTo(end)
        else:
            path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
        return path

    def place(self, target: Unit | Weight) -> QPointF:
        if isinstance(target, Unit):
            return self.tile(target).center()
        if box := self.matrix(target.layer):
            columns, rows = self.columns[target.layer].units + 1, self.columns[target.layer + 1].units
            i = columns - 1 if target.i is None else target.i
            return box.topLeft() + QPointF(
                (i + 0.5) / columns * box.width(), (target.j + 0.5) / rows * box.height()
            )
        if target.i is None:
            return self.bias(Unit(target.layer + 1, target.j)).center()
        if target in self.slots:
            return self.slots[target].center()
        # Off the middle, where many edges cross.
        return QPointF(*self._along(target, np.array([0.63]))[0])

    def target_at(self, at: QPointF) -> Unit | Weight | None:
        for layer, column in enumerate(self.columns):
            if column.box.adjusted(-8 * self.zoom, 0, 0, 4).contains(at):
                for j in range(column.units):
                    bias = self.bias(Unit(layer, j)).adjusted(-1, -1, 1, 1)
                    if layer and not column.wide and bias.contains(at):
                        return Weight(layer - 1, j, None)
                    if column.tile(j).contains(at):
                        return Unit(layer, j)
        for weight, slot in self.slots.items():
            if slot.contains(at):
                return weight
        for layer in range(len(self.columns) - 1):
            if self.gap(layer).contains(at):
                return self._weight_at(layer, at)
        return None

    def _weight_at(self, layer: int, at: QPointF) -> Weight | None:
        before, after = self.columns[layer : layer + 2]
        if box := self.matrix(layer):
            if not box.contains(at):
                return None
            i = int((at.x() - box.left()) / box.width() * (before.units + 1))
            j = min(int((at.y() - box.top()) / box.height() * after.units), after.units - 1)
            return Weight(layer, j, i if i < before.units else None)
        gap, (across, down) = self.gap(layer), self._shape(np.linspace(0, 1, 200))
        starts, ends = (np.array([c.tile(k).center().y() for k in range(c.units)]) for c in (before, after))
        y = starts[None, :, None] + (ends[:, None] - starts)[..., None] * down
        distances = np.hypot(gap.left() + gap.width() * across - at.x(), y - at.y()).min(axis=-1)
        row, column = np.unravel_index(distances.argmin(), distances.shape)
        return Weight(layer, int(row), int(column)) if distances.min() < 6 * self.zoom else None
