"""The fitted equation, as large as its strip allows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from playground.ui.context import Context
from playground.ui.style import font
from playground.ui.theme import Theme
from playground.ui.widgets.basics import button, row

_SIZES = (30, 26, 22, 19, 17, 15, 13, 12, 10.5)
_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
FORMS = {"equation": "as text", "latex": "as LaTeX", "python": "as Python"}


class Equation(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.lines: Sequence[tuple[str, str]] = ()
        self._theme, self._prose = theme, False
        self.setAccessibleName("Equation")

    def put(self, lines: Sequence[tuple[str, str]], prose: bool = False) -> None:
        """Each line is (text, colour)."""
        if lines != self.lines:
            self.lines, self._prose = lines, prose
            self.setAccessibleDescription("\n".join(text for text, _ in lines))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(0, 0, self.width(), self.height() / max(len(self.lines), 1))
        # A line breaks before a sign, never after it.
        texts = [text.replace("+ ", "+\u00a0").replace("− ", "−\u00a0") for text, _ in self.lines]
        for size in _SIZES[5 * self._prose :]:
            face = font(self._theme, size, bold=not self._prose and size > 13)
            metrics = QFontMetricsF(face)
            # The count of letters rules out most sizes without laying the text out.
            room = box.width() * int(box.height() / metrics.height())
            if all(
                len(text) * metrics.height() * 0.36 <= room
                and metrics.boundingRect(box, _FLAGS, text).height() <= box.height()
                for text in texts
            ):
                break
        with QPainter(self) as painter:
            painter.setFont(face)
            for text, (_, ink) in zip(texts, self.lines, strict=True):
                painter.setPen(QColor(ink))
                painter.drawText(box, _FLAGS, text)
                box.translate(0, box.height())


class EquationStrip(QFrame):
    def __init__(self, ctx: Context, copy: Callable[[str], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedHeight(ctx.theme.px(54))
        self.equation = Equation(ctx.theme)
        self.copy = button(ctx, "Copy", "Copy the equation as text, LaTeX or Python.", None, role="quiet")
        self.menu = QMenu(self.copy)
        for form, words in FORMS.items():
            self.menu.addAction(f"Copy {words}").triggered.connect(lambda _=False, form=form: copy(form))
        self.copy.setMenu(self.menu)
        row((self.equation, 1), self.copy, on=self, margins=(12, 1, 6, 1))
        ctx.bind(lambda: self.copy.setVisible(ctx.offers("copy")))
