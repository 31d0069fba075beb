"""A copy of the open lab, off the screen, where panels can take any size, theme and moment."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QLayout, QLineEdit, QPushButton, QToolButton, QWidget

from playground.data.images.hand import Hand
from playground.labs.images.held import first_picture
from playground.scene.theme import Theme
from playground.session.document import Document
from playground.session.session import Session
from playground.session.validator import Ranking
from playground.ui import style
from playground.ui.context import Context
from playground.ui.plot.plot import Plot
from playground.ui.shell.labs import build, stage_of
from playground.ui.widgets.basics import column
from playground.ui.widgets.inputs import Segments
from playground.ui.widgets.legend import Legend

_Widget = TypeVar("_Widget", bound=QWidget)


def visible(within: QWidget, kind: type[_Widget]) -> list[_Widget]:
    return [each for each in within.findChildren(kind) if each.isVisibleTo(within)]


def tidy(picture: QWidget, theme: Theme) -> None:
    """Buttons and hints mean nothing on paper, and the legend goes outside."""
    for each in picture.findChildren(QWidget):
        chosen = isinstance(each.parent(), Segments) and each.property("checked")
        if (isinstance(each, QToolButton | QPushButton | Legend) or each.property("controls")) and not chosen:
            # Its view would show it again if it were only hidden.
            each.setFixedHeight(0)
            # A legend's entries are still read, to be written outside.
            each.setHidden(each.isHidden() or not isinstance(each, Legend))
    for entry in picture.findChildren(QLineEdit):
        if not entry.text():
            entry.hide()
    # What was chosen stays, as a plain heading.
    plain = f"background: transparent; border: none; padding: 0; color: {theme.ink}"
    for choice in picture.findChildren(Segments):
        choice.setStyleSheet(f"#segments, QPushButton {{ {plain} }}")
    for box in picture.findChildren(QComboBox):
        box.setStyleSheet(f"QComboBox {{ {plain} }} QComboBox::down-arrow {{ image: none; }}")
    for plot in picture.findChildren(Plot):
        plot.name_axes(plot.names[0].removesuffix(" (click to choose)"), plot.names[1])


class _Session(Session):
    _scores = False

    def score(self) -> None:
        """For a picture of the scores themselves."""
        self._scores = self.ranker.latest is None
        self._validate()

    @property
    def ranking(self) -> Ranking | None:
        """The window's is of the same runs, which have been loaded again here."""
        if (latest := self.ranker.latest) and self.runs and latest.runs is not self.runs:
            self.ranker.latest = latest._replace(runs=self.runs)
        return super().ranking

    def _validate(self) -> bool:
        """A picture must not wait for scores that it does not show, nor have its network chosen anew."""
        trained = self.runs.epoch if self.runs else self._now and self._now.checkpoint.epoch
        return bool(self._scores and trained) and super()._validate()


class Studio(QWidget):
    def __init__(self, theme: Theme, document: Document) -> None:
        super().__init__()
        self.theme = theme = replace(theme, zoom=1.0)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        # Under a style sheet, widgets take the application's font and colours, which are the window's.
        face = f"font-family: '{style.font(theme).family()}'; font-size: 13px"
        self.setStyleSheet(
            f"QWidget {{ color: {theme.ink} }} QLabel, QAbstractButton, QComboBox, QLineEdit {{ {face} }}"
            + style.style_sheet(theme)
        )
        self.setPalette(style.palette(theme))
        self.setFont(style.font(theme, steady=False))
        self.session = _Session(document)
        self.ctx = Context(self.session, theme, self)
        # No controls are offered, which leaves the pictures all the room.
        self.ctx.allowed = frozenset({"regression.formula"})
        if document.data.raster and self.ctx.hand.is_empty:
            self.ctx.hold(Hand(picture=first_picture(document.data)))
        self.lab = build(stage_of(document), self.ctx)
        self.lab.side.setParent(self)
        self.lab.side.hide()
        column(self.lab, on=self).setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._script: Iterator[None] = iter(())
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._advance)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def direct(self, script: Iterator[None]) -> None:
        """Run the script, which yields to wait until everything is drawn."""
        self._script = script
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self.ctx.stop()
        self.hide()
        self.deleteLater()

    def _advance(self) -> None:
        # After an error the script is over too, so the timer cannot raise it again and again.
        if self.ctx.resting and next(self._script, self) is self:
            self._timer.stop()
