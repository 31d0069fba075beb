"""The fitted equation, as large as its strip allows."""

import re
from collections.abc import Callable, Sequence
from operator import attrgetter

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from playground.labs.regression.answers import report
from playground.labs.regression.headline import Headline
from playground.labs.regression.stated import latex_with_errors
from playground.regression.fit import Fit
from playground.ui.context import Context
from playground.ui.style import font
from playground.ui.widgets.basics import button, row
from playground.ui.widgets.typeset import typeset

_SIZES = (36, 30, 26, 22, 19, 17, 15, 13, 12, 10.5)
_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
# Text can wrap, and so takes over sooner from a formula that is too wide than from one that is too tall.
_SMALLEST_TYPESET, _SMALLEST_TALL = 14, 9
# What can be copied, and what writes it.
FORMS: dict[str, Callable[[Fit], str]] = {
    "as text": attrgetter("equation"),
    "as LaTeX": attrgetter("latex"),
    "as Python": attrgetter("python"),
    "with errors, as text": report,
    "with errors, as LaTeX": latex_with_errors,
}


def _unbroken(text: str) -> str:
    """A line breaks before a sign, but never after one, nor within a name or a short bracket."""
    text = re.sub(r"(?<! ) (?![+−] | )", "\u00a0", text)
    return re.sub(r"\([^()]{,40}\)", lambda found: found[0].replace(" ", "\u00a0"), text)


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
        box = QRectF(0, 0, self.width(), 0)
        shares = [2.3 if r"\frac" in line.latex else 1.6 if "^" in line.latex else 1 for line in self.lines]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, line in enumerate(self.lines):
                box.setHeight(self.height() * shares[place] / sum(shares))
                if not self._typeset(painter, line, box, place):
                    text = line.text if self._prose else _unbroken(line.text)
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
        across = (box.width() - 2) / formula.width
        # It keeps a margin for as long as the type is of a good size.
        em = min(
            self._largest * zoom, across, max(0.88 * across, 16 * zoom), 0.92 * box.height() / formula.height
        )
        if self._ctx.pointer.dragging:
            em = min(em, self._ems.get(place, em))
        self._ems[place] = em
        if across < _SMALLEST_TYPESET * zoom or em < _SMALLEST_TALL * zoom:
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
            taken = metrics.boundingRect(box, _FLAGS, text) if possible else None
            if taken is not None and taken.height() <= box.height() and taken.width() <= box.width():
                return face, text
        return face, metrics.elidedText(text, Qt.TextElideMode.ElideRight, 0.85 * room)


class EquationStrip(QFrame):
    def __init__(self, ctx: Context, copy: Callable[[str], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.equation = Equation(ctx)
        self.copy = button(
            ctx,
            "Copy",
            "Copy the equation with all its digits, or with its errors for a report.",
            None,
            role="quiet",
        )
        self.menu = QMenu(self.copy)
        for form in FORMS:
            self.menu.addAction(f"Copy {form}").triggered.connect(lambda _=False, form=form: copy(form))
        self.menu.insertSeparator(self.menu.actions()[3])
        self.copy.setMenu(self.menu)
        row((self.equation, 1), self.copy, on=self, margins=(12, 1, 6, 1))
        ctx.bind(lambda: self.copy.setVisible(ctx.offers("copy")))
