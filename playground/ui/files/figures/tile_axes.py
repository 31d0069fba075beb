"""The axes that a wall's tiles share, along its outer edges. In the window, the canvas has them."""

from functools import reduce
from math import ceil

from PySide6.QtCore import QLineF, QMargins, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.core.notation import isolated
from playground.scene.mapping import Axis, axis_of
from playground.ui.labs.network.sweep.picker import CENTRE
from playground.ui.labs.network.sweep.wall import Wall
from playground.ui.plot.painting import pen
from playground.ui.style import font

_LINE = 15


def _ticks(axis: Axis, gap: float) -> list[tuple[float, str]]:
    """Pixels and numbers, about `gap` apart. It takes two to give a scale."""
    ticks = axis.ticks(min(gap, axis.length / 5))
    step = max(min(ceil(gap * len(ticks) / axis.length - 0.3), len(ticks) - 1), 1)
    # Counted from 0, if that is among them.
    first = next(
        (k % step for k, (value, _) in enumerate(ticks) if not value and k % step + step < len(ticks)), 0
    )
    return [(float(axis.pixels(value)), text) for value, text in ticks[first::step]]


class TileAxes(QWidget):
    """It lies over the wall, and is larger by its `margins`."""

    def __init__(self, wall: Wall, sheet: QWidget) -> None:
        super().__init__(sheet)
        shown = wall.ctx.document.sheet
        self._wall, self._frame = wall, shown.frame
        self._names = [*map(isolated, self._frame.names(shown.data))]
        # With two settings, the rows' headings are on the left.
        self._right = bool(shown.sweep and len(shown.sweep.varied) == 2)
        self.setFont(font(wall.theme, 11, steady=False))
        texts = [text for _, text in _ticks(axis_of(self._frame, "y", 300, 0), 30)]
        side = max(map(self.fontMetrics().horizontalAdvance, texts)) + _LINE + 8
        self.margins = QMargins(side * (not self._right), 0, side * self._right, 2 * _LINE)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, right = self._wall.theme, self._right
        if not (tiles := [box.translated(self.margins.left(), 0) for box in self._wall.boxes]):
            return
        edge = max(tile.right() for tile in tiles) if right else tiles[0].left()
        lowest = {tile.left(): tile for tile in sorted(tiles, key=QRectF.top)}
        metrics, taken = QFontMetricsF(self.font()), list[QRectF]()
        with QPainter(self) as painter:

            def write(box: QRectF, text: str) -> None:
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    box,
                    CENTRE | Qt.TextFlag.TextDontClip,
                    metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width()),
                )

            def number(ticks: list[tuple[QLineF, QRectF, str]]) -> None:
                """A tile's numbers are left out if they would run into another's."""
                if not any(box.intersects(other) for _, box, _ in ticks for other in taken):
                    for line, box, text in ticks:
                        taken.append(box)
                        painter.setPen(pen(theme.faint))
                        painter.drawLine(line)
                        write(box, text)

            def room(text: str) -> float:
                return metrics.horizontalAdvance(text) + 6

            for _, tile in sorted(lowest.items()):
                axis, y = axis_of(self._frame, "x", tile.left(), tile.right()), tile.bottom()
                gap = max(room(text) for _, text in _ticks(axis, axis.length)) + 14
                number(
                    [
                        (QLineF(x, y, x, y - 3), QRectF(x - room(text) / 2, y + 1, room(text), _LINE), text)
                        for x, text in _ticks(axis, gap)
                    ]
                )
            for tile in (each for each in tiles if edge in (each.left(), each.right())):
                inner = edge + (-3 if right else 3)
                number(
                    [
                        (
                            QLineF(edge, y, inner, y),
                            QRectF(edge - room(text) * (not right), y - 6, room(text), 12),
                            text,
                        )
                        for y, text in _ticks(axis_of(self._frame, "y", tile.bottom(), tile.top()), 26)
                    ]
                )
            area = reduce(QRectF.united, tiles)
            write(QRectF(area.left(), self.height() - _LINE, area.width(), _LINE), self._names[0])
            painter.translate(self.width() - _LINE if right else 0, area.bottom())
            painter.rotate(-90)
            write(QRectF(0, 0, area.height(), _LINE), self._names[1])
