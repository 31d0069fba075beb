"""The Score tab: a confusion matrix for classes, and predicted against observed otherwise."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.data import metrics
from playground.experiment.frame import span_of
from playground.experiment.scores import Scores
from playground.ui.context import Context
from playground.ui.plot.marks import Dots, Line, Mark
from playground.ui.plot.plot import Plot
from playground.ui.plot.shapes import draw_marker
from playground.ui.style import colour, font
from playground.ui.theme import CLASS_SHAPES, Theme
from playground.ui.widgets.basics import View, row

_CENTRE = Qt.AlignmentFlag.AlignCenter


class Confusion(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.tables: dict[str, list[list[int]]] = {}
        self._theme = theme
        self.setAccessibleName("Confusion matrix")

    def put(self, tables: dict[str, list[list[int]]]) -> None:
        if tables != self.tables:
            self.tables = tables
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
        painter.setFont(
            font(theme, max(min(14, int(min(height * 0.8, 1.5 * width / digits) / theme.zoom)), 6))
        )
        for true, cells in enumerate(counts):
            heads = (
                (left + (true + 0.5) * width, top - edge / 2),
                (left - edge / 2, top + (true + 0.5) * height),
            )
            for at in heads:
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
        self.plot = Plot(ctx, "Predicted against observed", "observed", "predicted")
        self.confusion.hide()
        row(self.confusion, self.plot, on=self)

    def put(self, scores: Scores, target: int) -> None:
        data, predicted, theme = scores.data, scores.predicted, self.theme
        self.confusion.setVisible(bool(data.classes))
        self.plot.setVisible(not data.classes)
        if data.classes:
            self.confusion.put(
                {
                    title: metrics.confusion(data.labels[rows], predicted[rows], len(data.classes)).tolist()
                    for title, rows in (("Training points", ~data.test), ("Test points", data.test))
                    if rows.any()
                }
            )
            return
        every, target = len(data) // 1500 + 1, min(target, predicted.shape[1] - 1)
        observed, guessed, test = data.y[::every, target], predicted[::every, target], data.test[::every]
        span, size = span_of(observed, 0.1), 7 if len(observed) < 300 else 4.5
        marks: list[Mark] = [Line(np.array(span), np.array(span), theme.faint, 1)]
        marks += [Dots(observed[~test], guessed[~test], theme.point, size)]
        marks += [Dots(observed[test], guessed[test], theme.point, size, look="hollow")]
        self.plot.frame(span, span)
        self.plot.name_axes(f"observed {data.y_names[target]}", "predicted")
        self.plot.draw("points", marks)
