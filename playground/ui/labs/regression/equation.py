"""The fitted equation, as large as its strip allows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from playground.labs.regression.headline import Headline
from playground.ui.context import Context
from playground.ui.style import font
from playground.ui.widgets.basics import button, row
from playground.ui.widgets.typeset import typeset

_SIZES = (36, 30, 26, 22, 19, 17, 15, 13, 12, 10.5)
_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_SMALLEST_TYPESET = 14
FORMS = {"equation": "as text", "latex": "as LaTeX", "python": "as Python", "report": "all the results"}


class Equation(QWidget):
    def __init__(self, ctx: Context, name: str = "Equation", largest: float = _SIZES[0]) -> None:
        super().__init__()
        self.lines: Sequence[Headline] = ()
        self._ctx, self._prose, self._largest = ctx, False, largest
        self._sizes: dict[int, float] = {}
        self._ems: dict[int, float] = {}
        self.setAccessibleName(name)

    def put(self, lines: Sequence[Headline], prose: bool = False) -> None:
        if lines != self.lines:
            self.lines, self._prose = lines, prose
            self.setAccessibleDescription("\n".join(line.text for line in lines))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(0, 0, self.width(), self.height() / max(len(self.lines), 1))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, line in enumerate(self.lines):
                if not self._typeset(painter, line, box, place):
                    # A line breaks before a sign, never after it.
                    text = line.text.replace("+ ", "+\u00a0").replace("− ", "−\u00a0")
                    face, text = self._fitted(text, box, place)
                    painter.setFont(face)
                    painter.setPen(QColor(line.colour))
                    painter.drawText(box, _FLAGS, text)
                box.translate(0, box.height())

    def _typeset(self, painter: QPainter, line: Headline, box: QRectF, place: int) -> bool:
        """False if it would be too small to read. Text can wrap."""
        if not line.latex:
            return False
        formula, zoom = typeset(line.latex, line.colour), self._ctx.theme.zoom
        em = min(
            self._largest * zoom, (box.width() - 2) / formula.width, 0.92 * box.height() / formula.height
        )
        if self._ctx.pointer.dragging:
            em = min(em, self._ems.get(place, em))
        self._ems[place] = em
        if em < _SMALLEST_TYPESET * zoom:
            return False
        baseline = box.center().y() + (formula.ascent - formula.height / 2) * em
        formula.draw(painter, box.center().x() - formula.width * em / 2, baseline, em)
        return True

    def _fitted(self, text: str, box: QRectF, place: int) -> tuple[QFont, str]:
        """The largest type in which the text fits or, failing that, as much of it as the smallest holds."""
        largest: float = 15 if self._prose or self._largest < _SIZES[0] else _SIZES[0]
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
        self.copy = button(
            ctx, "Copy", "Copy the equation with all its digits, or all the results.", None, role="quiet"
        )
        self.menu = QMenu(self.copy)
        for form, words in FORMS.items():
            self.menu.addAction(f"Copy {words}").triggered.connect(lambda _=False, form=form: copy(form))
        self.copy.setMenu(self.menu)
        row((self.equation, 1), self.copy, on=self, margins=(12, 1, 6, 1))
        ctx.bind(lambda: self.copy.setVisible(ctx.offers("copy")))
