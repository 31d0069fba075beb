"""A drawing that is kept as a picture for as long as it stays the same."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPixmap

from playground.session.queries import Memo
from playground.ui.plot.painting import density, draws_pixels


class CachedPicture:
    def __init__(self) -> None:
        self._picture, self._drawn = QPixmap(), Memo()

    def draw(
        self, painter: QPainter, size: QSize, paint: Callable[[QPainter], None], *inputs: object
    ) -> None:
        """`paint` is called again only when `inputs` change, or for an export as vectors."""
        if not draws_pixels(painter):
            paint(painter)
            return
        scale = density(painter)
        if self._drawn.changed(size, scale, *inputs):
            self._picture = QPixmap(size * scale)
            self._picture.setDevicePixelRatio(scale)
            self._picture.fill(Qt.GlobalColor.transparent)
            with QPainter(self._picture) as inner:
                inner.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint(inner)
        painter.drawPixmap(0, 0, self._picture)
