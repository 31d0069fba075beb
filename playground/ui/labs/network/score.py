"""The Score tab: a confusion matrix for classes, residuals for a curve, or predicted against observed."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.labs.network.report import Report
from playground.scene.theme import CLASS_SHAPES, Theme
from playground.ui.context import Context
from playground.ui.plot.plot import Plot
from playground.ui.plot.shapes import draw_marker
from playground.ui.style import colour, font
from playground.ui.widgets.basics import View, row

_CENTRE = Qt.AlignmentFlag.AlignCenter


class Confusion(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.tables: dict[str, list[list[int]]] = {}
        self._names: tuple[str, ...] = ()
        self._theme = theme
        self.setAccessibleName("Confusion matrix")

    def put(self, tables: dict[str, list[list[int]]], names: tuple[str, ...]) -> None:
        self.tables, self._names = tables, names
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            line = self._theme.px(18)
            painter.setFont(font(self._theme, 11.5, steady=False))
            painter.setPen(QColor(self._theme.muted))
            key = "Rows: the true class. Columns: the prediction."
            painter.drawText(QRectF(0, self.height() - line, self.width(), line), _CENTRE, key)
            for place, (title, counts) in enumerate(self.tables.items()):
                width = self.width() / len(self.tables)
                self._draw_table(
                    painter, QRectF(place * width, 0, width, self.height() - line - 4), title, counts
                )

    def _draw_table(self, painter: QPainter, box: QRectF, title: str, counts: list[list[int]]) -> None:
        theme, classes, edge = self._theme, len(counts), self._theme.px(16)
        height = min((box.height() - 2 * edge - 4) / classes, theme.px(64))
        width = min((box.width() - 2 * edge) / classes, height * 1.7)
        left = box.center().x() - width * classes / 2 + edge / 2
        top = box.center().y() - height * classes / 2 + edge + 2
        painter.setFont(font(theme, 12, bold=True))
        painter.setPen(QColor(theme.muted))
        painter.drawText(QRectF(left - 20, top - 2 * edge - 2, width * classes + 40, edge), _CENTRE, title)
        digits = len(str(max(map(max, counts))))
        counting = font(theme, max(min(14, int(min(height * 0.8, 1.5 * width / digits) / theme.zoom)), 6))
        metrics = QFontMetrics(font(theme, 11, steady=False))
        for true, cells in enumerate(counts):
            # A column's head has its class's name too, where there is room.
            name = metrics.elidedText(self._names[true], Qt.TextElideMode.ElideRight, int(width) - edge)
            spread = metrics.horizontalAdvance(name) + edge - 4 if width > 2.2 * edge else 0
            middle = left + (true + 0.5) * width
            if spread:
                painter.setFont(font(theme, 11, steady=False))
                painter.setPen(QColor(theme.muted))
                painter.drawText(QPointF(middle - spread / 2 + edge - 4, top - theme.px(4)), name)
            painter.setFont(counting)
            across = middle - max(spread / 2 - 4, 0), top - edge / 2
            for at in (across, (left - edge / 2, top + (true + 0.5) * height)):
                size = min(theme.px(10), height * 0.8)
                draw_marker(
                    painter, theme, QPointF(*at), theme.classes[true], size, CLASS_SHAPES[true], "solid"
                )
            for guess, count in enumerate(cells):
                cell = QRectF(left + guess * width, top + true * height, width - 1.5, height - 1.5)
                ink = theme.classes[true] if guess == true else theme.danger
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(
                    colour(ink, 0.12 + 0.3 * count / sum(cells)) if count else QColor(theme.well)
                )
                painter.drawRoundedRect(cell, 3, 3)
                painter.setPen(QColor(theme.ink if count else theme.faint))
                painter.drawText(cell, _CENTRE | Qt.TextFlag.TextDontClip, str(count))


class ScoreView(View):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.confusion = Confusion(ctx.theme)
        self.plot = Plot(ctx, "Score chart", "observed", "predicted")
        self.confusion.hide()
        row(self.confusion, self.plot, on=self)

    def put(self, report: Report) -> None:
        self.confusion.setVisible(not report.scatter)
        self.plot.setVisible(bool(report.scatter))
        self.confusion.put(report.tables, report.classes)
        self.plot.frame(*report.spans)
        self.plot.name_axes(*report.names)
        self.plot.draw("points", report.scatter)
