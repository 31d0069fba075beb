"""Draws marks with a QPainter."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from pyqtgraph import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen, QPixmap

from playground.data.dataset import Array
from playground.scene.mapping import Axis
from playground.scene.marks import Band, Bars, Boxes, Dots, Label, Line, Mark, Picture, Segments
from playground.scene.theme import Theme
from playground.session.queries import Memo
from playground.ui.plot.shapes import draw_marker
from playground.ui.style import colour, font


def pen(name: str, width: float = 1.0, alpha: float = 1.0, dashed: bool = False) -> QPen:
    result = QPen(colour(name, alpha), width)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    result.setCapStyle(Qt.PenCapStyle.FlatCap if dashed else Qt.PenCapStyle.RoundCap)
    if dashed:
        result.setDashPattern([3.5, 2.5])
    return result


def image(pixels: Array) -> QImage:
    """32-bit pixels, top row first."""
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied).copy()


def fitted(box: QRectF, shape: tuple[int, ...]) -> QRectF:
    """The largest box of that height and width in the middle of this one."""
    scale = max(min(box.height() / shape[0], box.width() / shape[1]), 0)
    result = QRectF(0, 0, shape[1] * scale, shape[0] * scale)
    result.moveCenter(box.center())
    return result


def draws_pixels(painter: QPainter) -> bool:
    """False while exporting to SVG or PDF, where cached pictures would lose the vectors."""
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def density(painter: QPainter) -> float:
    return abs(painter.deviceTransform().m11())


def pixmap(size: QSize, scale: float, paint: Callable[[QPainter], object]) -> QPixmap:
    """A drawing on a clear ground, with `scale` pixels to each unit of `size`."""
    result = QPixmap(size * scale)
    result.setDevicePixelRatio(scale)
    result.fill(Qt.GlobalColor.transparent)
    with QPainter(result) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
    return result


class CachedPicture:
    """A drawing that is kept as a picture for as long as it stays the same."""

    def __init__(self) -> None:
        self._picture, self._drawn = QPixmap(), Memo()

    def draw(
        self, painter: QPainter, size: QSize, paint: Callable[[QPainter], None], *inputs: object
    ) -> None:
        """`paint` is called again only when `inputs` change, or for an export as vectors."""
        if not draws_pixels(painter):
            paint(painter)
            return
        if self._drawn.changed(size, density(painter), *inputs):
            self._picture = pixmap(size, density(painter), paint)
        painter.drawPixmap(0, 0, self._picture)


def draw_segments(painter: QPainter, ends: Array) -> None:
    ends = ends[np.isfinite(ends).all(axis=1)]
    if len(ends):
        if painter.pen().capStyle() == Qt.PenCapStyle.RoundCap and painter.pen().widthF() < 2.5:
            # Round ends cost three times as much, and do not show on thin strokes.
            stroke = painter.pen()
            stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
            painter.setPen(stroke)
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(ends))
        lines.ndarray()[:] = ends
        painter.drawLines(*lines.drawargs())


def draw_label(
    painter: QPainter, theme: Theme, label: Label, at: QPointF, within: QRectF, taken: Iterable[QRectF] = ()
) -> QRectF:
    """Returns the room that it took. Unless it is boxed, it keeps clear of the room `taken` by others."""
    for points in (12, 11, 10, 9):
        painter.setFont(font(theme, points, bold=not label.boxed and points > 10))
        size = QFontMetricsF(painter.font()).size(0, label.text)
        if size.width() < within.width() - 8:
            break
    pad, gap = (theme.px(7), theme.px(12)) if label.boxed else (theme.px(3), theme.px(3))
    flags, room = Qt.AlignmentFlag.AlignVCenter.value, QRectF(0, 0, within.width() - pad - 2, 0)
    for wrap in (Qt.TextFlag.TextWordWrap, Qt.TextFlag.TextWrapAnywhere):
        if size.width() > room.width():
            flags |= wrap
            size = painter.boundingRect(room, flags, label.text).size()
    box = QRectF(0, 0, size.width() + 2 * pad, size.height() + pad)
    right, up = label.side
    # A label that would run off the plot goes on the other side of its place.
    if label.boxed and at.x() + gap + box.width() > within.right():
        right = -1
    box.moveCenter(at + QPointF(right * (box.width() / 2 + gap), -up * (box.height() / 2 + gap)))
    box.moveLeft(max(min(box.left(), within.right() - box.width() - 1), within.left() + 1))
    box.moveTop(max(min(box.top(), within.bottom() - box.height() - 1), within.top() + 1))
    way = 1 if box.center().y() < within.center().y() else -1
    for other in sorted(taken, key=lambda each: way * each.center().y()):
        if not label.boxed and box.intersects(other.adjusted(pad, pad, -pad, -pad)):
            box.moveTop(other.bottom() if way > 0 else other.top() - box.height())
    painter.setPen(pen(theme.edge) if label.boxed else Qt.PenStyle.NoPen)
    painter.setBrush(colour(theme.card, 0.95 if label.boxed else 0.8))
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QColor(label.colour))
    painter.drawText(box.adjusted(pad, 0, 1 - pad, 0), flags | Qt.TextFlag.TextDontClip, label.text)
    return box


@lru_cache(maxsize=512)
def _sprite(theme: Theme, fill: str, size: float, shape: str, look: str, rim: str, scale: float) -> QPixmap:
    side = ceil((size * 1.4 + 3) * scale)

    def paint(painter: QPainter) -> None:
        painter.translate(side / 2, side / 2)
        painter.scale(scale, scale)
        draw_marker(painter, theme, QPointF(), fill, size, shape, look, rim)

    return pixmap(QSize(side, side), 1, paint)


class Painter:
    def __init__(self, painter: QPainter, theme: Theme, x: Axis, y: Axis) -> None:
        self.qt, self.theme, self.x, self.y = painter, theme, x, y
        self.area = QRectF(x.start, y.end, x.length, y.length)
        self._labels: list[QRectF] = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            _DRAW[type(mark)](self, mark)

    def _corners(self, rows: object) -> Array:
        values = np.asarray(rows, float).reshape(-1, 4)
        pixels = np.empty_like(values)
        pixels[:, 0::2], pixels[:, 1::2] = self.x.pixels(values[:, 0::2]), self.y.pixels(values[:, 1::2])
        return pixels

    def _stroke(self, mark: Line | Segments) -> None:
        self.qt.setPen(pen(mark.colour, mark.width * self.theme.zoom, mark.alpha, mark.dashed))
        self.qt.setBrush(Qt.BrushStyle.NoBrush)

    def _line(self, mark: Line) -> None:
        x, y = self.x.pixels(mark.x), self.y.pixels(mark.y)
        self._stroke(mark)
        if mark.jagged:
            draw_segments(self.qt, np.column_stack([x[:-1], y[:-1], x[1:], y[1:]]))
        elif np.isfinite(x + y).sum() > 1:
            self.qt.drawPath(arrayToQPath(x, y, connect="finite"))

    def _segments(self, mark: Segments) -> None:
        self._stroke(mark)
        draw_segments(self.qt, self._corners(mark.ends))

    def _bars(self, mark: Bars) -> None:
        x, cap = self.x.pixels(mark.x), mark.cap * self.theme.zoom
        low, high = (self.y.pixels(way(mark.y, mark.reach)) for way in (np.subtract, np.add))
        strokes = [(x, low, x, high), *((x - cap, end, x + cap, end) for end in (low, high) if cap)]
        self.qt.setPen(pen(mark.colour, 1.2 * self.theme.zoom, mark.alpha))
        draw_segments(self.qt, np.vstack([np.column_stack(each) for each in strokes]))

    def _band(self, mark: Band) -> None:
        x, low, high = np.broadcast_arrays(self.x.pixels(mark.x), *map(self.y.pixels, (mark.low, mark.high)))
        known = np.isfinite(x + low + high)
        if known.sum() > 1:
            outline = np.r_[x[known], x[known][::-1]], np.r_[low[known], high[known][::-1]]
            self.qt.fillPath(arrayToQPath(*outline), colour(mark.colour, mark.alpha))

    def _boxes(self, mark: Boxes) -> None:
        self.qt.setPen(pen(mark.colour, 1, min(3 * mark.alpha, 1)))
        self.qt.setBrush(colour(mark.colour, mark.alpha))
        corners = self._corners(mark.corners)
        for left, top, right, bottom in corners[np.isfinite(corners).all(axis=1)].tolist():
            self.qt.drawRect(QRectF(left, top, right - left, bottom - top).normalized())

    def _picture(self, mark: Picture) -> None:
        (left, right), (bottom, top) = self.x.pixels(mark.x), self.y.pixels(mark.y)
        pixels = mark.pixels
        if self.x.log and mark.linear:
            x, last = self.x.values(np.linspace(left, right, 512)), pixels.shape[1] - 1
            pixels = pixels[:, np.interp(x, mark.x, (0, last)).round().astype(np.intp)]
        rows, columns = pixels.shape
        half_x, half_y = (right - left) / max(columns - 1, 1) / 2, (bottom - top) / max(rows - 1, 1) / 2
        place = QRectF(QPointF(left - half_x, top - half_y), QPointF(right + half_x, bottom + half_y))
        self.qt.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
        self.qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.qt.drawImage(place, image(pixels[::-1]))
        self.qt.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _dots(self, mark: Dots) -> None:
        x, y = np.atleast_1d(self.x.pixels(mark.x), self.y.pixels(mark.y))
        size, area = mark.size * self.theme.zoom, self.area
        seen = (abs(x - area.center().x()) < area.width() / 2 + size) & (
            abs(y - area.center().y()) < area.height() / 2 + size
        )
        x, y = x[seen], y[seen]
        look = (mark.colour, size, mark.shape, mark.look, mark.rim)
        if len(x) < 4 or not draws_pixels(self.qt):
            for at in zip(x.tolist(), y.tolist(), strict=True):
                draw_marker(self.qt, self.theme, QPointF(*at), *look)
            return
        scale = density(self.qt)
        sprite = _sprite(self.theme, *look, scale)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(x))
        table = fragments.ndarray()
        table[:] = 0, 0, 0, 0, sprite.width(), sprite.height(), 1 / scale, 1 / scale, 0, 1
        table[:, 0], table[:, 1] = x, y
        self.qt.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.qt.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]

    def _label(self, mark: Label) -> None:
        x, y = float(self.x.pixels(mark.x)), float(self.y.pixels(mark.y))
        if np.isfinite(x + y):
            box = draw_label(self.qt, self.theme, mark, QPointF(x, y), self.area, self._labels)
            # A boxed label follows the cursor, and must not push the others about.
            self._labels += [] if mark.boxed else [box]


_DRAW: dict[type, Callable[[Painter, Any], None]] = {
    Line: Painter._line,
    Segments: Painter._segments,
    Bars: Painter._bars,
    Band: Painter._band,
    Boxes: Painter._boxes,
    Picture: Painter._picture,
    Dots: Painter._dots,
    Label: Painter._label,
}
