"""Small pictures of point sets, for presets and lessons."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap

from playground.data.dataset import Dataset
from playground.data.frame import Frame
from playground.scene.mapping import Axis
from playground.scene.marks import Dots, Mark
from playground.scene.pictures import point_marks
from playground.scene.theme import Theme
from playground.ui.plot.painting import Painter


def thumbnail(
    data: Dataset, theme: Theme, width: int, height: int, under: list[Mark] | None = None
) -> QPixmap:
    """Drawn at twice the size, so that it is sharp on any screen."""
    frame, data = Frame.of(data), data.thinned(260)
    data = replace(data, test=data.test & False)
    size = (width / 14 if len(data) < 30 else width / (11 if data.kind == "surface" else 20)) / theme.zoom
    dots = [
        replace(m, size=size, rim=m.colour) for m in point_marks(data, frame, theme) if isinstance(m, Dots)
    ]
    picture = QPixmap(2 * width, 2 * height)
    picture.setDevicePixelRatio(2)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        Painter(painter, theme, Axis(frame.x, 0, width), Axis(frame.y, height, 0)).draw(
            [*(under or []), *dots]
        )
    return picture
