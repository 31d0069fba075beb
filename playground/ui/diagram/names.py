"""The writing on the diagram: inputs and outputs with their scaling, and activations."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from playground.labs.network import unit_names
from playground.labs.network.portraits import ALWAYS_TILES, Portraits
from playground.network.model import Network
from playground.scene.theme import Theme
from playground.ui.diagram.layout import Layout
from playground.ui.plot.painting import pen
from playground.ui.style import font

_LINE = 13


class Names(NamedTuple):
    """The lines of text beside each input and output, and the margins that they need."""

    inputs: list[tuple[str, ...]]
    outputs: list[tuple[str, ...]]
    left: int
    right: int
    # False if a scaling had no room, and shows only under the cursor.
    complete: bool
    # The width of boxes that stand in for the tiles, which the names keep clear of.
    boxes: int = 0


def names_for(shown: Portraits, theme: Theme, size: QSize, taken: int = 0, scaling: bool = True) -> Names:
    """With the scaling where it fits: a fraction before each input, and a sum after each output.

    `taken` is the width that something else needs of the margins.
    """
    network, labels = shown.network, unit_names.labels(shown.network, shown.data)
    inputs: list[tuple[str, ...]] = [(name,) for name in labels[0]]
    outputs: list[tuple[str, ...]] = [(name,) for name in labels[1]]
    scaled = network.input_scaling.changes_values, network.output_scaling.changes_values
    scaling &= any(scaled) and max(len(inputs), len(outputs)) <= ALWAYS_TILES
    if scaling and scaled[0]:
        inputs = [unit_names.scaled_input(network, j, name) for j, (name,) in enumerate(inputs)]
    if scaling and scaled[1]:
        outputs = [
            (*unit_names.restored_output(network, j), f"= {name}") for j, (name,) in enumerate(outputs)
        ]
    px, metrics = theme.px, QFontMetrics(_font(theme, small=scaling))
    # In coarse steps, so that the layers do not shift with every new digit.
    left, right = (
        px(8) * (max(metrics.horizontalAdvance(line) for name in side for line in name) // px(8) + 2)
        for side in (inputs, outputs)
    )
    if not scaling:
        most = max(px(56), size.width() // 4)
        return Names(
            inputs,
            outputs,
            min(left, most if network.sizes[0] <= 16 else px(32)),
            min(right, most),
            not any(scaled),
        )
    tallest = max(len(side) * (_LINE * max(map(len, side)) + 3) for side in (inputs, outputs))
    # Long names with their scaling would leave the units no room.
    crowding = left + right + taken > max(px(190), 0.45 * size.width())
    if (
        crowding
        or px(tallest + 44) > size.height()
        or left + right + px(30) * len(network.sizes) > size.width()
    ):
        return names_for(shown, theme, size, scaling=False)
    return Names(inputs, outputs, left, right, True)


def _font(theme: Theme, small: bool) -> QFont:
    return font(theme, 11 if small else 12.5, steady=False)


def draw_names(
    network: Network, names: Names, plan: Layout, theme: Theme, size: QSize, painter: QPainter
) -> None:
    before, after = (theme.px(5) + plan.overhang(k, names.boxes) for k in (0, len(plan.columns) - 1))
    for lines, tile in zip(names.inputs, plan.tiles[0], strict=False):
        painter.setFont(_font(theme, small=len(lines) > 1))
        right = tile.left() - before
        width = min(max(map(painter.fontMetrics().horizontalAdvance, lines)) + 2, right)
        box = QRectF(right - width, tile.top(), width, tile.height())
        _write(lines, box, Qt.AlignmentFlag.AlignHCenter, theme, painter)
        if len(lines) > 1:
            painter.setPen(pen(theme.muted))
            painter.drawLine(
                QLineF(box.left(), int(box.center().y()) + 0.5, right, int(box.center().y()) + 0.5)
            )
    for lines, tile in zip(names.outputs, plan.tiles[-1], strict=False):
        painter.setFont(_font(theme, small=len(lines) > 1))
        box = QRectF(tile.right() + after, tile.top(), size.width() - tile.right() - after, tile.height())
        _write(lines, box, Qt.AlignmentFlag.AlignLeft, theme, painter)
    hidden = network.input_scaling.changes_values and not names.complete
    titles = ["Scaled" if hidden else "Input", *map(unit_names.activation_title, network.activations)]
    _draw_activations(titles, plan, theme, size, painter)


def _write(
    lines: Sequence[str], box: QRectF, align: Qt.AlignmentFlag, theme: Theme, painter: QPainter
) -> None:
    painter.setPen(QColor(theme.ink))
    for place, line in enumerate(lines):
        text = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(box.width()))
        down = theme.px(_LINE + (len(lines) == 2)) * (place - (len(lines) - 1) / 2)
        flags = align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
        painter.drawText(box.translated(0, down), flags, text)


def _draw_activations(titles: list[str], plan: Layout, theme: Theme, size: QSize, painter: QPainter) -> None:
    """Each layer's activation. In a crowd, neighbours with the same one share a name under a rule."""
    px = theme.px
    painter.setFont(font(theme, 11.5, steady=False))
    metrics = painter.fontMetrics()
    crowded = max(map(metrics.horizontalAdvance, titles[1:-1]), default=0) + px(8) > plan.pitch
    last = len(titles) - 1
    # The first and last names have the margins to spread into.
    right, end = 0.0, size.width() - metrics.horizontalAdvance(titles[-1]) - 1.0
    groups = groupby(range(last + 1), lambda k: titles[k] if crowded and 0 < k < last else k)
    for layers in (list(members) for _, members in groups):
        span = plan.columns[layers[0]].box.united(plan.columns[layers[-1]].box)
        title, count = titles[layers[0]], len(layers)
        if 0 < layers[0] < last:
            room = int(count * plan.pitch) - px(3)
            title = metrics.elidedText(
                f"{count} × {title}" if count > 1 else title, Qt.TextElideMode.ElideRight, room
            )
        if count > 1:
            painter.setPen(pen(theme.edge))
            painter.drawLine(
                QLineF(span.left(), size.height() - px(19), span.right(), size.height() - px(19))
            )
        width = metrics.horizontalAdvance(title)
        left = span.center().x() - width / 2
        if layers[0] == 0:
            left = max(min(left, span.center().x() + plan.pitch / 2 - width - px(2)), 0)
        elif layers[0] == last:
            left = min(max(left, right), end)
        elif left + width > end - px(2):
            continue
        painter.setPen(QColor(theme.muted))
        painter.drawText(QPointF(left, size.height() - px(5)), title)
        right = left + width + px(4)
