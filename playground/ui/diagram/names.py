"""The words round the diagram: inputs, outputs and activations."""

from itertools import groupby

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from playground.network.model import Network
from playground.ui.diagram import wording
from playground.ui.diagram.layout import Layout
from playground.ui.plot.painting import pen
from playground.ui.style import font
from playground.ui.theme import Theme


def draw_names(network: Network, plan: Layout, theme: Theme, size: QSize, painter: QPainter) -> None:
    painter.setFont(font(theme, 12.5, steady=False))
    painter.setPen(QColor(theme.ink))
    middle = Qt.AlignmentFlag.AlignVCenter
    first, last = plan.columns[0], plan.columns[-1]
    for j, name in enumerate(() if first.wide else wording.input_labels(network)):
        tile = first.tile(j)
        box = QRectF(0, tile.top() - 8, tile.left() - theme.px(5), tile.height() + 16)
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, name)
    for j, name in enumerate(() if last.wide else wording.output_labels(network)):
        painter.drawText(last.tile(j).adjusted(last.side + theme.px(4), -8, 60, 8), middle, name)
    _draw_activations(network, plan, theme, size, painter)


def _draw_activations(network: Network, plan: Layout, theme: Theme, size: QSize, painter: QPainter) -> None:
    """Each layer's activation. In a crowd, neighbours with the same one share a name under a rule."""
    px = theme.px
    painter.setFont(font(theme, 11.5, steady=False))
    metrics, titles = (
        painter.fontMetrics(),
        ["Input", *map(wording.activation_title, network.activations)],
    )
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
