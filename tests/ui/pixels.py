"""Reads what a widget really paints."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter
from scipy.signal import fftconvolve

from playground.scene.theme import LIGHT
from playground.ui.style import font


def rgb(name, alpha=1.0, under=LIGHT.card):
    ink, paper = (np.array(QColor(each).getRgb()[:3], float) for each in (name, under))
    return paper + alpha * (ink - paper)


def _array(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), float).reshape(image.height(), image.width(), 4)[..., :3]


class Shot:
    """A picture of a widget. For a plot, give the ranges that its axes should have."""

    def __init__(self, widget, x=None, y=None):
        self.pixels = _array(widget.grab().toImage())
        self._area, self._x, self._y = getattr(widget, "area", None), x, y

    def place(self, x, y):
        area, (left, right), (low, high) = self._area, self._x, self._y
        return QPointF(
            area.left() + (x - left) / (right - left) * area.width(),
            area.bottom() - (y - low) / (high - low) * area.height(),
        )

    def around(self, at, reach=1):
        at = at if isinstance(at, QPointF) else self.place(*at)
        x, y = int(at.x()), int(at.y())
        return self.pixels[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1].reshape(
            -1, 3
        )

    def has(self, at, name, alpha=1.0, reach=1, within=14):
        """Whether a pixel within `reach` of a place has this colour."""
        return bool((abs(self.around(at, reach) - rgb(name, alpha)).max(axis=1) <= within).any())

    def inked(self, at, name, reach=1, least=0.4):
        """The same for any clear tint of the colour, as a thin or see-through stroke gives."""
        return any(self.has(at, name, alpha, reach, 10) for alpha in np.linspace(least, 1, 25))

    def find(self, text, size, bold=False, steady=True):
        """The middle of where this text is written, or None."""
        face = font(LIGHT, size, bold, steady)
        metrics = QFontMetrics(face)

        def write(painter, shift):
            painter.setFont(face)
            painter.drawText(QPointF(1 + shift, metrics.ascent()), text)

        return self.match(write, metrics.horizontalAdvance(text) + 3, metrics.height(), 0.96)

    def match(self, paint, width, height, least):
        """The middle of the place that correlates best with a drawing, if it does so by `least`."""
        seen, best = self.pixels.sum(axis=2), (0, None)
        # Each letter snaps to a quarter of a pixel by itself, so a near miss is tried in finer steps.
        for tried, shift in enumerate(sorted(np.arange(16) / 16, key=lambda shift: shift % 0.25)):
            if tried >= 4 and not 0.9 < best[0] <= least:
                break
            image = QImage(int(width), int(height), QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(Qt.GlobalColor.white)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint(painter, shift)
            sought = _array(image).sum(axis=2)
            rows = np.flatnonzero(np.ptp(sought, axis=1))
            sought = sought[rows[0] : rows[-1] + 1]
            sought -= sought.mean()
            total, squares = (fftconvolve(each, np.ones_like(sought), "valid") for each in (seen, seen**2))
            spread = np.sqrt(np.maximum(squares - total**2 / sought.size, 1e3) * (sought**2).sum())
            scores = fftconvolve(seen, sought[::-1, ::-1], "valid") / spread
            top, left = np.unravel_index(scores.argmax(), scores.shape)
            if scores.max() > best[0]:
                best = scores.max(), QPointF(left + sought.shape[1] / 2, top + len(sought) / 2)
        return best[1] if best[0] > least else None


def near(found, at, pixels):
    return found is not None and np.hypot(found.x() - at.x(), found.y() - at.y()) <= pixels
