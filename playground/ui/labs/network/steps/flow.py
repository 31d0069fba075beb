"""One step drawn over the diagram: the values so far, and the edges along which the next ones travel."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from playground.core.numbers import fixed, short
from playground.data.dataset import Array
from playground.labs.network.closeups import inspected_weight
from playground.labs.network.portraits import matrix_picture
from playground.labs.network.step import WorkedStep
from playground.labs.network.unit_names import Unit, Weight, layer_mark
from playground.scene import shading
from playground.scene.theme import Theme
from playground.ui.diagram.diagram import Diagram
from playground.ui.diagram.layout import Layout
from playground.ui.diagram.tags import draw_values
from playground.ui.diagram.tiles import draw_biases, draw_gutters, mosaic
from playground.ui.plot.painting import image, pen
from playground.ui.style import colour, font

# A computing layer, and rows and columns of its weights; None is all of them.
Lit = tuple[int, list[int] | None, list[int] | None]


def known_values(worked: WorkedStep) -> dict[int, tuple[str, Array]]:
    """For each layer that the pass has reached, the letter and values of what it now holds."""
    traced, (stage, now) = worked.traced, worked.step
    reached = traced.last if worked.step.backward else now
    values = {layer: ("y" if layer == traced.last else "z", traced.z(layer)) for layer in range(reached + 1)}
    if stage == "sum":
        values[now] = "u", traced.u(now)
    if worked.step.backward:
        values |= {layer: ("δ", traced.delta(layer)) for layer in range(now, traced.last + 1)}
    return values


def gradient_layers(worked: WorkedStep) -> range:
    """The computing layers whose edges stand for gradients, and no longer for weights."""
    return range(worked.step.layer - 1, worked.traced.last) if worked.step.stage == "gradient" else range(0)


def lit_weights(worked: WorkedStep) -> Lit | None:
    """The weights that this step uses."""
    (stage, layer), one = worked.step, None if worked.unit is None else [worked.unit]
    if stage in ("sum", "gradient", "update"):
        return layer - 1, one, None
    return (layer, None, one) if stage == "delta" and layer < worked.traced.last else None


def draw_flow(painter: QPainter, diagram: Diagram, worked: WorkedStep, travelled: float) -> None:
    """`travelled` is how far along their edges the values are, from 0 to 1."""
    plan, theme = diagram.plan, diagram.theme
    assert plan is not None
    values, lit, now = known_values(worked), lit_weights(worked), worked.step.layer
    veil = plan.area.adjusted(0, -5, 0, 3)
    veil.setLeft(plan.columns[0].box.left() - 1)
    veil.setRight(plan.columns[-1].box.right() + 2)
    gradients = gradient_layers(worked)
    for layer in gradients:
        painter.fillRect(plan.gap(layer), QColor(theme.card))
        _draw_weights(painter, theme, plan, worked, (layer, None, None), None)
    painter.fillRect(veil, colour(theme.card, 0.4 if plan.numbered else 0.62))
    if lit:
        _draw_weights(painter, theme, plan, worked, lit, travelled)
    if worked.walk.inspect == "weight":
        diagram.outline(painter, plan, inspected_weight(worked.walk), theme.success)
    painter.setFont(font(theme, 11, steady=False))
    roomy = plan.pitch > painter.fontMetrics().horizontalAdvance("−0.000") + theme.px(10)
    # The layer in hand comes last, so that its numbers lie on top.
    for layer in sorted(values, key=lambda each: each == now):
        letter, numbers = values[layer]
        _draw_units(
            painter, theme, plan, layer, numbers, roomy or layer == now, worked.unit if layer == now else -1
        )
        if roomy or layer == now:
            painter.setFont(font(theme, 12.5, bold=layer == now, steady=False))
            painter.setPen(QColor(theme.accent if layer == now else theme.muted))
            box = QRectF(
                plan.columns[layer].box.center().x() - 40, plan.area.top() - theme.px(28), 80, theme.px(26)
            )
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letter + layer_mark(layer) * (letter != "y"))
    for layer in gradients:
        deltas = worked.traced.delta(layer + 1)
        draw_biases(plan, layer + 1, _levels(deltas), theme, painter)
        if plan.pitch > theme.px(72) or layer == now - 1:
            painter.setFont(font(theme, 11.5, steady=False))
            painter.setPen(QColor(theme.accent))
            box = QRectF(0, 0, 80, theme.px(26))
            box.moveCenter(QPointF(plan.gap(layer).center().x(), plan.area.top() - theme.px(15)))
            # In a crowd it goes under the layers' letters.
            box.translate(0, theme.px(16) * (plan.pitch <= theme.px(72)))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "∂Eₙ/∂w")
    if gradients:
        draw_values(worked.traced.gradients, gradients, plan, theme, painter, gradients=True)
    else:
        draw_values(worked.traced.network, range(worked.traced.last), plan, theme, painter)


def _levels(values: Array) -> Array:
    """On the colour scale, against the largest of them."""
    return values / np.abs(values[np.isfinite(values)]).max(initial=1e-300)


def _draw_weights(
    painter: QPainter, theme: Theme, plan: Layout, worked: WorkedStep, lit: Lit, travelled: float | None
) -> None:
    """With no `travelled`, the edges alone."""
    layer, rows, columns = lit
    of_gradients = layer in gradient_layers(worked)
    network = worked.traced.gradients if of_gradients else worked.traced.network
    w = network.weights[layer]
    if box := plan.matrix(layer):
        room = int(box.width()), int(box.height())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(box, image(matrix_picture(w, network.biases[layer], theme, room)))
        if travelled is None:
            return
        if rows:
            box = QRectF(box.left(), plan.place(Weight(layer, rows[0], 0)).y() - 2, box.width(), 4)
        elif columns:
            box = QRectF(plan.place(Weight(layer, 0, columns[0])).x() - 2, box.top(), 4, box.height())
        painter.setPen(pen(theme.accent, 1.6 * theme.zoom))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        return
    edges = [Weight(layer, j, i) for j in rows or range(len(w)) for i in columns or range(w.shape[1])]
    paths = [plan.path(edge) for edge in edges]
    levels = np.nan_to_num(_levels(w) if of_gradients else np.tanh(w / 2))
    for edge, path in zip(edges, paths, strict=True):
        level = float(levels[edge.j, edge.i])
        width = 1.0 if len(edges) > 40 else 1.3 + 2.2 * abs(level)
        ink = theme.positive if level > 0 else theme.negative if level < 0 else theme.faint
        painter.strokePath(path, pen(ink, width * theme.zoom, 0.9))
    if travelled is None:
        return
    share = 0.08 + 0.62 * travelled
    painter.setPen(pen(theme.card, 1))
    painter.setBrush(QColor(theme.accent))
    size = 4.5 * theme.zoom
    # In a thicket of edges, a few arrows show the direction better than all would.
    for path in [] if worked.step.stage == "update" else paths[:: 1 if len(paths) <= 16 else w.shape[1] + 1]:
        # With one unit the edges meet at one end, so the arrows rest nearer the other.
        along = share if worked.unit is None else share * 0.6
        along = 1 - along if worked.step.stage == "delta" else along
        painter.save()
        painter.translate(path.pointAtPercent(along))
        painter.rotate(180 * (worked.step.stage == "delta") - path.angleAtPercent(along))
        painter.drawPolygon([QPointF(size * 1.3, 0), QPointF(-size, size), QPointF(-size, -size)])
        painter.restore()


def _brief(value: float) -> str:
    return fixed(value, 2) if 0.095 <= abs(value) < 10 else short(value, 2 if 0.01 <= abs(value) < 1e3 else 1)


def _draw_units(
    painter: QPainter,
    theme: Theme,
    plan: Layout,
    layer: int,
    values: Array,
    numbered: bool,
    chosen: int | None,
) -> None:
    """`chosen` is the unit to ring: None for every one, −1 for none."""
    column = plan.columns[layer]
    pixels = shading.diverging(_levels(values), theme, 0.9 if column.wide or not numbered else 0.45)
    ring = pen(theme.accent, 2.2 * theme.zoom)
    if column.wide:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(column.box, mosaic(pixels[:, None, None], column.across))
        draw_gutters(column, theme, painter)
        painter.setPen(ring)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if chosen != -1:
            painter.drawRect(
                column.box if chosen is None else plan.tile(Unit(layer, chosen)).adjusted(-1, -1, 1, 1)
            )
        return
    painter.setFont(font(theme, min(max(int(0.28 * column.side / theme.zoom), 11), 17), steady=False))
    texts = [_brief(value) if numbered else "" for value in values.tolist()]
    spare = max(max(map(painter.fontMetrics().horizontalAdvance, texts)) + 4 - column.side, 0) / 2
    # The outer layers grow inwards, away from their names, unless a matrix lies there.
    shift = spare * ((layer == 0) - (layer == len(plan.columns) - 1))
    shift *= -1 if shift and plan.matrix(max(layer - 1, 0)) else 1
    for j, text in enumerate(texts):
        tile = column.tile(j).adjusted(shift - spare - 0.5, -0.5, shift + spare + 0.5, 0.5)
        painter.setPen(ring if chosen in (j, None) else pen(theme.faint))
        painter.setBrush(QColor.fromRgb(int(pixels[j])))
        painter.drawRoundedRect(tile, 3, 3)
        painter.setPen(QColor(theme.ink))
        painter.drawText(tile, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
