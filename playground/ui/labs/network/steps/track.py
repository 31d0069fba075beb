"""A strip with a segment for each step, to see where one is and to jump."""

from collections.abc import Callable, Sequence
from itertools import groupby

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.network.explain.order import PassStep
from playground.scene.theme import Theme
from playground.ui.style import colour, font

_PHASES = {"loss": "loss", "delta": "backward", "gradient": "gradients", "update": "update"}
_MARGIN = 8


class Track(QWidget):
    def __init__(self, theme: Theme, go_to: Callable[[int], None]) -> None:
        super().__init__()
        self.index = 0
        self._theme, self._go_to = theme, go_to
        self._phases: list[str] = []
        self._titles: Sequence[str] = ()
        self.setAccessibleName("Steps of the pass")
        self.setFixedHeight(theme.px(24))
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def put(self, steps: Sequence[PassStep], titles: Sequence[str], index: int) -> None:
        self._phases = [_PHASES.get(step.stage, "forward") for step in steps]
        self._titles, self.index = titles, index
        self.update()

    def segments(self) -> list[QRectF]:
        """The loss and the update keep room for their names, however many steps there are."""
        shares = [max(len(self._phases) / 9, 1.3) if p in ("loss", "update") else 1 for p in self._phases]
        left, boxes = float(_MARGIN), []
        for share in shares:
            boxes.append(QRectF(left, 0, (self.width() - 2 * _MARGIN) * share / sum(shares), self.height()))
            left = boxes[-1].right()
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, boxes = self._theme, self.segments()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, box in enumerate(boxes):
                done = colour(theme.accent, 1 if index == self.index else 0.35)
                painter.setBrush(done if index <= self.index else QColor(theme.line))
                painter.drawRoundedRect(QRectF(box.left(), 2, box.width() - 2, theme.px(5)), 2, 2)
            painter.setFont(font(theme, 11.5, steady=False))
            for phase, members in groupby(range(len(boxes)), self._phases.__getitem__):
                indices = list(members)
                painter.setPen(QColor(theme.accent if self.index in indices else theme.muted))
                box = boxes[indices[0]].united(boxes[indices[-1]]).adjusted(0, theme.px(8), 0, 0)
                painter.drawText(box, Qt.AlignmentFlag.AlignLeft, phase)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        for index, box in enumerate(self.segments()):
            if box.left() <= event.position().x() < box.right():
                self.setToolTip(self._titles[index])
                if event.buttons() & Qt.MouseButton.LeftButton and index != self.index:
                    self._go_to(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
