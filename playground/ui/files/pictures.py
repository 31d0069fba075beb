"""A widget as pixels or vectors, drawn by the code that draws the screen."""

import html
import re
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPicture,
    QRegion,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from playground.ui.widgets.cards import Card, Inspector

KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}


def shown_name(card: Card) -> str:
    """What the user reads at the top of it."""
    if isinstance(card, Inspector):
        return next(each.text() for each in card.tabs.buttons.values() if each.isChecked())
    return card.name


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
    text = bytes(buffer.data().data()).decode()
    return re.sub(r"<text ([^>]*)>([^<]*)</text>", partial(_outlined, widget.font()), text).encode()


def _outlined(usual: QFont, text: re.Match[str]) -> str:
    """Letters as shapes, since few programs but browsers would use a font that an SVG carried."""
    said, face, path = dict(re.findall(r'([\w-]+)="([^"]*)"', text[1])), QFont(usual), QPainterPath()
    face.setFamily(said["font-family"])
    face.setPixelSize(round(float(said["font-size"])))
    face.setWeight(QFont.Weight(int(said["font-weight"])))
    face.setItalic(said["font-style"] == "italic")
    path.addText(float(said["x"]), float(said["y"]), face, html.unescape(text[2]))
    steps = map(path.elementAt, range(path.elementCount()))
    # The types are a move, a line, a curve and the rest of that curve.
    shape = "".join(f"{'MLC '[step.type.value]}{step.x:.2f},{step.y:.2f}" for step in steps)
    ink = f'fill="{said["fill"]}" fill-opacity="{said["fill-opacity"]}" fill-rule="nonzero" stroke="none"'
    return f'<path aria-label="{text[2]}" {ink} d="{shape}"/>'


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
