"""Replays a run in a studio, and keeps a picture of the chosen panels at each moment."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from PIL import Image
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QDialog, QProgressDialog, QWidget

from playground.core.numbers import short
from playground.labs.network.report import held_out_name
from playground.scene.theme import Theme
from playground.session.document import Document
from playground.session.pace import FULL_PACE
from playground.ui import style
from playground.ui.files.figures.captions import legend
from playground.ui.files.pictures import pixels
from playground.ui.files.studio import Studio, tidy, visible
from playground.ui.widgets.basics import button, column, label, row, tip
from playground.ui.widgets.cards import Card, Inspector
from playground.ui.widgets.inputs import Switch
from playground.ui.widgets.legend import Legend

# The lab's size for one panel and for several, and the GIF's width.
ALONE, TOGETHER, WIDTH = QSize(720, 480), QSize(928, 620), 1160
# The heights of the line that tells the epoch, and of a panel's legend.
_BAND, _KEY = 30, 30


def _usual(cards: Sequence[Card]) -> tuple[str, ...]:
    return tuple(card.name for card in cards if len(cards) == 1 or not isinstance(card, Inspector))


def choose_panels(
    window: QWidget, cards: Sequence[Card], chosen: Callable[[tuple[str, ...]], object]
) -> QDialog:
    def ticked() -> tuple[str, ...]:
        return tuple(name for name, switch in switches.items() if switch.isChecked())

    def check(_: bool) -> None:
        record.setEnabled(bool(ticked()))
        tip(record, "" if ticked() else "Choose at least one panel.")

    dialog, ctx = QDialog(window), cards[0].ctx
    dialog.setWindowTitle("Animated GIF")
    switches = {card.name: Switch(ctx, card.known_as, check) for card in cards}
    for name, switch in switches.items():
        switch.setChecked(name in _usual(cards))
    record = button(ctx, "Record…", "", dialog.accept, role="primary")
    record.setDefault(True)
    ends = row(None, button(ctx, "Cancel", "", dialog.reject), record)
    column(label("Panels to show", "heading"), *switches.values(), ends, on=dialog, gap=10, margins=(16,))
    dialog.setMinimumWidth(ctx.theme.px(280))
    dialog.accepted.connect(lambda: chosen(ticked()))
    return dialog


class Recording(QProgressDialog):
    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        document: Document,
        moments: list[Any],
        done: Callable[[list[Image.Image]], object],
        panels: tuple[str, ...] = (),
    ) -> None:
        super().__init__("Recording the run…", "Cancel", 0, len(moments), parent)
        self.setWindowTitle("Animated GIF")
        self.running = True
        # A race belongs to the map of one moment. On those of the others it would be a new race.
        self._studio = Studio(theme, document.set("walk.launch", None))
        self._studio.setFixedSize(ALONE if len(panels) == 1 else TOGETHER)
        self._studio.show()
        self._studio.direct(self._filming(moments, panels, done))
        self.canceled.connect(self.stop)
        self.rejected.connect(self.stop)
        self.show()

    def stop(self) -> None:
        if self.running:
            self.running = False
            self._studio.stop()
            self.reset()

    def _filming(
        self, moments: list[Any], panels: tuple[str, ...], done: Callable[[list[Image.Image]], object]
    ) -> Iterator[None]:
        frames: list[Image.Image] = []
        try:
            self._studio.ctx.point(staged=panels or _usual(visible(self._studio, Card)))
            yield
            for card in visible(self._studio, Card):
                tidy(card.picture, self._studio.theme)
            for moment in moments:
                self._go_to(moment, first=not frames)
                yield
                frames.append(self._frame(self._words(moment)))
                self.setValue(len(frames) - 1)
        finally:
            self.stop()
        done(frames)

    def _go_to(self, moment: Any, first: bool) -> None:
        ctx, off = self._studio.ctx, sorted(moment.network.off)
        if off != sorted(ctx.document.sheet.network.off):
            # Going back alone would keep the switches as they are now.
            ctx.session.open(ctx.document.set("network.off", off))
        ctx.command(ctx.session.run.rewind, moment)

    def _words(self, moment: Any) -> tuple[str, str]:
        losses = {"train": moment.train_loss, held_out_name(self._studio.ctx.document): moment.test_loss}
        known = (
            f"{name} loss {short(loss, 3, steady=True)}" for name, loss in losses.items() if loss is not None
        )
        now = self._studio.ctx.session.run.progress
        sampled = bool(now and now.sampled and now.status == "ready")
        return f"Epoch {moment.epoch:,}", "     ".join([*known, *["(on a sample)"] * sampled])

    def _frame(self, words: tuple[str, str]) -> Image.Image:
        """Each panel stands where it does in the lab, with its legend in the place of its header."""
        studio, theme, scale = self._studio, self._studio.theme, WIDTH / self._studio.width()
        cards = visible(studio, Card)
        top = min(card.mapTo(studio, QPoint()).y() for card in cards) - _BAND
        image = QImage(QSize(studio.width(), studio.height() - top) * scale, QImage.Format.Format_RGBX8888)
        image.fill(QColor(theme.card))
        with QPainter(image) as painter:
            for card in cards:
                corner, key = card.picture.mapTo(studio, QPoint(0, -top)), Legend(theme, most_lines=2)
                key.put(legend(card))
                # One that two lines cannot hold is set in smaller type.
                for size in (1, 0.9, 0.8, 0.7):
                    key.resize(QSize(card.picture.width(), _KEY) / size)
                    if key.lines()[-1][-1:] == key.entries[-1:]:
                        break
                above = corner - QPoint(0, _KEY)
                painter.drawImage(above * scale, pixels(key, theme.card, scale * size))
                painter.drawImage(corner * scale, pixels(card.picture, theme.card, scale))
            painter.scale(scale, scale)
            for text, left, size, ink in zip(
                words, (14, 170), (15, 13), (theme.ink, theme.muted), strict=True
            ):
                painter.setPen(QColor(ink))
                painter.setFont(style.font(theme, size, bold=size > 13))
                painter.drawText(QRect(left, 6, studio.width(), 24), Qt.AlignmentFlag.AlignVCenter, text)
        return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "RGBX")


class SweepRecording(Recording):
    """A sweep cannot be rewound, so its runs are trained again, with a stop at each epoch to show."""

    @staticmethod
    def epochs(last: int) -> list[int]:
        return sorted({0, *(round(last ** (k / 48)) for k in range(49))})

    def _go_to(self, moment: int, first: bool) -> None:
        ctx, session = self._studio.ctx, self._studio.ctx.session
        if first:
            session.open(session.document.restarted(automatic="").set("view.pace", FULL_PACE))
        session.edit(session.document.set("network.epochs", moment), "", self)
        ctx.command(session.run.play)

    def _words(self, moment: int) -> tuple[str, str]:
        return f"Epoch {moment:,}", ""
