"""The fitted equation, as large as its strip allows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from playground.ui.context import Context
from playground.ui.style import font
from playground.ui.widgets.basics import button, row

_SIZES = (36, 30, 26, 22, 19, 17, 15, 13, 12, 10.5)
_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
FORMS = {"equation": "as text", "latex": "as LaTeX", "python": "as Python"}


class Equation(QWidget):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.lines: Sequence[tuple[str, str]] = ()
        self._ctx, self._prose = ctx, False
        self._sizes: dict[int, float] = {}
        self.setAccessibleName("Equation")

    def put(self, lines: Sequence[tuple[str, str]], prose: bool = False) -> None:
        """Each line is (text, colour)."""
        if lines != self.lines:
            self.lines, self._prose = lines, prose
            self.setAccessibleDescription("\n".join(text for text, _ in lines))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(0, 0, self.width(), self.height() / max(len(self.lines), 1))
        with QPainter(self) as painter:
            for place, (line, ink) in enumerate(self.lines):
                # A line breaks before a sign, never after it.
                face, text = self._fitted(line.replace("+ ", "+\u00a0").replace("− ", "−\u00a0"), box, place)
                painter.setFont(face)
                painter.setPen(QColor(ink))
                painter.drawText(box, _FLAGS, text)
                box.translate(0, box.height())

    def _fitted(self, text: str, box: QRectF, place: int) -> tuple[QFont, str]:
        """The largest type in which the text fits or, failing that, as much of it as the smallest holds."""
        largest: float = 15 if self._prose else _SIZES[0]
        if self._ctx.pointer.dragging:
            # Digits come and go as a point moves, and the type must not flicker with them.
            largest = min(largest, self._sizes.get(place, largest))
        for size in _SIZES[_SIZES.index(largest) :]:
            self._sizes[place] = size
            face = font(self._ctx.theme, size, bold=not self._prose and size > 13)
            metrics = QFontMetricsF(face)
            room = box.width() * int(box.height() / metrics.height())
            # The count of letters rules out most sizes without laying the text out.
            possible = len(text) * metrics.height() * 0.36 <= room
            if possible and metrics.boundingRect(box, _FLAGS, text).height() <= box.height():
                return face, text
        return face, metrics.elidedText(text, Qt.TextElideMode.ElideRight, 0.85 * room)


class EquationStrip(QFrame):
    def __init__(self, ctx: Context, copy: Callable[[str], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.equation = Equation(ctx)
        self.copy = button(ctx, "Copy", "Copy the equation as text, LaTeX or Python.", None, role="quiet")
        self.menu = QMenu(self.copy)
        for form, words in FORMS.items():
            self.menu.addAction(f"Copy {words}").triggered.connect(lambda _=False, form=form: copy(form))
        self.copy.setMenu(self.menu)
        row((self.equation, 1), self.copy, on=self, margins=(12, 1, 6, 1))
        ctx.bind(lambda: self.copy.setVisible(ctx.offers("copy")))
