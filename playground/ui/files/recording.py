"""Replays a run in a lab of its own, off the screen, and keeps a picture of each moment."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PIL import Image
from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QProgressDialog, QWidget

from playground.core.numbers import short
from playground.labs.images.hand import Hand
from playground.labs.images.held import first_picture
from playground.scene.theme import Theme
from playground.session.document import Document
from playground.session.pace import FULL_PACE
from playground.session.session import Session
from playground.ui import style
from playground.ui.context import Context
from playground.ui.files.pictures import card_pixels, pixels
from playground.ui.labs.images.lab import ImagesLab
from playground.ui.labs.network.lab import NetworkLab
from playground.ui.widgets.basics import column

# The lab's size, and how much its pictures are enlarged.
SIZE, SCALE = QSize(928, 640), 1.25


class Recording(QProgressDialog):
    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        document: Document,
        moments: list[Any],
        done: Callable[[list[Image.Image]], object],
    ) -> None:
        super().__init__("Recording the run…", "Cancel", 0, len(moments), parent)
        self.setWindowTitle("Animated GIF")
        self._moments, self._done = moments, done
        self._frames: list[Image.Image] = []
        theme = replace(theme, zoom=1.0)
        self._studio = QWidget()
        self._studio.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._studio.setStyleSheet(style.style_sheet(theme))
        self._studio.setFont(style.font(theme, steady=False))
        self._ctx = Context(Session(document.set("view.mode", "")), theme, self._studio)
        # No controls are offered, which leaves the pictures all the room.
        self._ctx.allowed = frozenset()
        self._ctx.pointer.hand = Hand(picture=first_picture(document.data))
        self._lab = ImagesLab(self._ctx) if document.data.raster else NetworkLab(self._ctx)
        self._lab.filming = True
        self._lab.side.setParent(self._studio)
        self._lab.side.hide()
        column(self._lab, on=self._studio)
        self._studio.setFixedSize(SIZE)
        self._studio.show()
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._advance)
        self._timer.start()
        self.canceled.connect(self.stop)
        self.rejected.connect(self.stop)
        self._ask()
        self.show()

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def stop(self) -> None:
        if self.running:
            self._timer.stop()
            self._frames = []
            self._ctx.stop()
            self._studio.deleteLater()
            self.reset()

    def _ask(self) -> None:
        self._ctx.command(self._ctx.session.run.rewind, self._moments[len(self._frames)])

    def _advance(self) -> None:
        if not self._ctx.resting:
            return
        try:
            frames = self._frames = [*self._frames, self._frame()]
        except Exception:
            # The timer would raise it again and again.
            self.stop()
            raise
        if len(frames) < len(self._moments):
            self.setValue(len(frames))
            self._ask()
        else:
            self.stop()
            self._done(frames)

    def _frame(self) -> Image.Image:
        lab, theme, now = self._lab, self._ctx.theme, self._moments[len(self._frames)]
        cards = lab.film
        corner = cards[1].mapTo(lab, cards[1].rect().topRight())
        image = QImage(QSize(corner.x(), lab.height()) * SCALE, QImage.Format.Format_RGBX8888)
        image.fill(QColor(theme.card))
        with QPainter(image) as painter:
            for card in cards:
                painter.drawImage(card.picture.mapTo(lab, QPoint()) * SCALE, card_pixels(card, SCALE))
            painter.scale(SCALE, SCALE)
            painter.setPen(QColor(theme.ink))
            painter.setFont(style.font(theme, 15, bold=True))
            painter.drawText(QRect(14, 6, 400, 24), Qt.AlignmentFlag.AlignVCenter, f"Epoch {now.epoch:,}")
            painter.setFont(style.font(theme, 13))
            left, top = 14, lab.loss.mapTo(lab, QPoint()).y() + 4
            for name, loss, ink in (
                ("train", now.train_loss, theme.accent),
                ("test", now.test_loss, theme.muted),
            ):
                if loss is not None:
                    painter.setPen(QColor(ink))
                    words = f"{name} loss {short(loss, 3, steady=True)}"
                    painter.drawText(QRect(left, top, 170, 24), Qt.AlignmentFlag.AlignVCenter, words)
                    left += 170
        return _converted(image)


class SweepRecording(Recording):
    """A sweep keeps no timeline, so its runs are trained again, with a stop at each epoch to show."""

    @staticmethod
    def epochs(last: int) -> list[int]:
        return sorted({0, *(round(last ** (k / 48)) for k in range(49))})

    def _ask(self) -> None:
        session = self._ctx.session
        if not self._frames:
            session.ranks = False
            session.open(session.document.restarted(automatic="").set("view.pace", FULL_PACE))
        session.edit(session.document.set("network.epochs", self._moments[len(self._frames)]), "", self)
        self._ctx.command(session.run.play)

    def _frame(self) -> Image.Image:
        theme, stage = self._ctx.theme, self._lab.sweep
        assert stage is not None
        image = QImage(SIZE * SCALE, QImage.Format.Format_RGBX8888)
        with QPainter(image) as painter:
            painter.drawImage(0, 0, pixels(self._studio, theme.page, SCALE))
            painter.scale(SCALE, SCALE)
            painter.fillRect(stage.bar.geometry(), QColor(theme.page))
            painter.setPen(QColor(theme.ink))
            painter.setFont(style.font(theme, 15, bold=True))
            words = f"  Epoch {self._moments[len(self._frames)]:,}"
            painter.drawText(stage.bar.geometry(), Qt.AlignmentFlag.AlignVCenter, words)
        return _converted(image)


def _converted(image: QImage) -> Image.Image:
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "RGBX")
