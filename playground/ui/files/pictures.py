"""A card's picture as pixels or vectors, drawn by the code that draws the screen."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QToolButton, QWidget

from playground.ui.plot.plot import Plot
from playground.ui.widgets.cards import Card

KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
# Pixels for each one on the screen, so that a picture stays sharp when it fills a slide.
SHARPNESS = 2


def pixels(widget: QWidget, background: str, scale: float = SHARPNESS) -> QImage:
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    _paint(widget, background, image, scale)
    return image


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def card_pixels(card: Card, scale: float = SHARPNESS) -> QImage:
    with _for_a_slide(card.picture):
        return pixels(card.picture, card.ctx.theme.card, scale)


def card_file(card: Card, suffix: str) -> bytes:
    if suffix == ".png":
        return png(card_pixels(card))
    widget, buffer = card.picture, QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QSvgGenerator | QPdfWriter
    if suffix == ".svg":
        # Version 1.1 has clipping.
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        device.setOutputDevice(buffer)
        device.setSize(widget.size())
        device.setViewBox(QRect(QPoint(), widget.size()))
        device.setDescription("Exported from Playground")
    else:
        device = QPdfWriter(buffer)
        inches = QSizeF(widget.size()) / widget.logicalDpiX()
        device.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        device.setPageMargins(QMarginsF())
    device.setTitle(card.name)
    # At any other resolution, text and axes come out in the wrong places.
    device.setResolution(widget.logicalDpiX())
    with _for_a_slide(widget):
        if suffix == ".pdf":
            _paint(widget, card.ctx.theme.card, device)
            return bytes(buffer.data().data())
        with QPainter(device) as painter:
            painter.fillRect(widget.rect(), QColor(card.ctx.theme.card))
            _play(widget, painter)
    # A viewer that lacks the font would fall back on one with serifs.
    return re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", buffer.data().data())


def _paint(widget: QWidget, background: str, device: QPaintDevice, scale: float = 1) -> None:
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
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            painter.save()
            painter.translate(child.pos())
            _play(child, painter)
            painter.restore()


@contextmanager
def _for_a_slide(picture: QWidget) -> Iterator[None]:
    """Buttons that float over a picture, like the diagram's plus and minus, mean nothing on a slide."""
    floating = picture.findChildren(QToolButton, options=Qt.FindChildOption.FindDirectChildrenOnly)
    hidden = [each for each in floating if each.isVisible() and picture.layout() is None]
    for each in hidden:
        each.hide()
    if isinstance(picture, Plot):
        picture.exporting = True
    try:
        yield
    finally:
        if isinstance(picture, Plot):
            picture.exporting = False
        for each in hidden:
            each.show()
