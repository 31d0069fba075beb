"""Shows a figure as it will be saved, beside the few choices that it has."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from playground.scene.theme import Theme
from playground.ui.files import pictures
from playground.ui.files.figures.figure import Figure, Options
from playground.ui.plot.painting import fitted, pen
from playground.ui.widgets.basics import button, column, label, row, tip
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Segments, Switch

_MEDIA = (
    ("page", "Page", "16 cm wide, on white, for a report."),
    ("slide", "Slide", "16:9 with large type, in the window's theme."),
)
# Each part's name, and why a figure may lack it.
_PARTS = {
    "equation": ("Equation", "Only the canvas or the plane of a regression has an equation."),
    "legend": ("Legend", "Nothing in this panel needs a legend."),
    "residuals": ("Residuals", "Only a fitted curve on the canvas has a strip of residuals."),
}


class _Proof(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.image, self._theme = QImage(), theme
        self.setAccessibleName("Preview")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image.isNull():
                painter.setPen(QColor(self._theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            box = fitted(
                QRectF(self.rect().adjusted(1, 1, -1, -1)), (self.image.height(), self.image.width())
            )
            size = (box.size() * self.devicePixelRatio()).toSize()
            painter.drawImage(box, self.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
            painter.setPen(pen(self._theme.edge))
            painter.drawRect(box)


class FigurePreview(QDialog):
    """`keep` is given the figure and a file's suffix, or "" for the clipboard."""

    def __init__(
        self, window: QWidget, card: Card, options: Options, keep: Callable[[Figure, str], object]
    ) -> None:
        super().__init__(window)
        ctx, px = card.ctx, card.ctx.theme.px
        self.options, self._keep = options, keep
        self.figure: Figure
        self._card, self._document = card, ctx.session.recorded()
        self.setWindowTitle("Export figure")
        self.proof, self.title = _Proof(ctx.theme), QLineEdit(maxLength=200, placeholderText="No title")
        self.title.setAccessibleName("Title")
        self.title.textEdited.connect(lambda text: self._change("title", text))
        self.media = Segments(ctx, _MEDIA, partial(self._change, "medium"))
        self.parts = {
            name: Switch(ctx, text, partial(self._change, name)) for name, (text, _) in _PARTS.items()
        }
        self._ways = [
            button(ctx, text, hint, partial(self._hand_over, suffix), role=role)
            for suffix, text, hint, role in (
                ("", "Copy", "Put the figure on the clipboard.", ""),
                *(
                    (
                        suffix,
                        f"Save {suffix[1:].upper()}…",
                        f"Save as a {kind}.",
                        "primary" * (suffix == ".png"),
                    )
                    for suffix, kind in reversed(pictures.KINDS.items())
                ),
            )
        ]
        self._ways[-1].setDefault(True)
        column(
            row(self.media, label("Title", "muted"), (self.title, 1), gap=10),
            (self.proof, 1),
            row(*self.parts.values(), None, *self._ways, button(ctx, "Close", "", self.reject), gap=8),
            on=self,
            gap=12,
            margins=(14,),
        )
        self.resize(min(px(900), window.width()), min(px(660), window.height() - 40))
        self.finished.connect(lambda: self.figure.studio.stop())
        self._draw()

    def _hand_over(self, suffix: str) -> None:
        self._keep(self.figure, suffix)

    def _change(self, name: str, value: Any) -> None:
        before, self.options = self.options, self.options._replace(**{name: value})
        if self.options.medium == before.medium:
            self.figure.change(self.options)
        else:
            self.figure.studio.stop()
            self._draw()

    def _draw(self) -> None:
        card = self._card
        self.media.put(self.options.medium)
        for way in self._ways:
            way.setEnabled(False)
        self.figure = Figure(self._document, card.name, card.ctx.theme, self.options, self._show, card)

    def _show(self, figure: Figure) -> None:
        self.proof.image = figure.image()
        self.proof.update()
        if self.options.title is None:
            self.title.setText(figure.captions.title)
        has = {
            "equation": figure.captions.equation,
            "legend": figure.captions.legend,
            "residuals": figure.residuals,
        }
        for name, switch in self.parts.items():
            switch.setEnabled(bool(has[name]))
            switch.setChecked(bool(has[name]) and getattr(self.options, name))
            tip(switch, "" if has[name] else _PARTS[name][1])
        for way in self._ways:
            way.setEnabled(True)
