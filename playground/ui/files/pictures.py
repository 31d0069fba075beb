"""A widget as pixels or vectors, drawn by the code that draws the screen."""

import re

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}


def pixels(widget: QWidget, background: str, scale: float) -> QImage:
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    _paint(widget, background, image, scale)
    return image


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def drawing(widget: QWidget, background: str, suffix: str, inches: float, title: str) -> bytes:
    """An SVG or a PDF that is so many inches wide."""
    buffer, size = QBuffer(), QSizeF(widget.size()) * (inches / widget.width())
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QSvgGenerator | QPdfWriter
    if suffix == ".svg":
        # Version 1.1 has clipping.
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        device.setOutputDevice(buffer)
        device.setSize((size * widget.logicalDpiX()).toSize())
        device.setViewBox(QRect(QPoint(), widget.size()))
        device.setDescription("Exported from Playground")
    else:
        device = QPdfWriter(buffer)
        device.setPageSize(QPageSize(size, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        device.setPageMargins(QMarginsF())
    device.setTitle("".join(filter(str.isprintable, title)))
    # At any other resolution, text and axes come out in the wrong places.
    device.setResolution(widget.logicalDpiX())
    if suffix == ".pdf":
        _paint(widget, background, device, inches * widget.logicalDpiX() / widget.width())
        return bytes(buffer.data().data())
    with QPainter(device) as painter:
        painter.fillRect(widget.rect(), QColor(background))
        _play(widget, painter)
    # A viewer that lacks the font would fall back on one with serifs, or one too wide for the layout.
    return re.sub(rb'(<[^<>]*font-family="[^"]*)', rb"\1, Helvetica, Arial, sans-serif", buffer.data().data())


def _paint(widget: QWidget, background: str, device: QPaintDevice, scale: float) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(widget.rect().adjusted(0, 0, 1, 1), QColor(background))
        # A plot has a `render` of its own, with other arguments.
        QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)


def _play(widget: QWidget, painter: QPainter) -> None:
    """Drawn straight into an SVG, child widgets are not clipped, and their own clips are misplaced."""
    recording = QPicture()
    with QPainter(recording) as recorder:
        QWidget.render(widget, recorder, QPoint(), QRegion(), QWidget.RenderFlag(0))
    painter.setClipRect(widget.rect(), Qt.ClipOperation.IntersectClip)
    painter.drawPicture(0, 0, recording)
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and child.height() and not child.isWindow():
            painter.save()
            painter.translate(child.pos())
            _play(child, painter)
            painter.restore()
