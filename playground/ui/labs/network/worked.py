"""Shows worked mathematics: formulas, arithmetic, matrices and prose."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QWidget

from playground.core import working
from playground.scene.theme import Theme
from playground.ui.widgets.basics import column, scrolling
from playground.ui.widgets.maths import Maths, Matrix, Part, Tex, Text


class Worked(QWidget):
    def __init__(self, theme: Theme, name: str, em: float = 17) -> None:
        super().__init__()
        self._theme = theme
        self.maths = Maths(theme, name, em)
        self.area = scrolling(self.maths, sideways=True)
        column(self.area, on=self)

    @property
    def columns(self) -> int:
        """How many columns of a matrix there is room for."""
        return min(max(self.width() // self._theme.px(68), 6), 16)

    def put(self, lines: Sequence[working.Line]) -> None:
        self.maths.put([[shown for part in line for shown in self._parts(part)] for line in lines])

    def _parts(self, part: working.Part) -> Iterator[Part]:
        theme = self._theme
        match part:
            case working.Formula(latex):
                # A sum's limits go beside it, which saves a third of the line's height.
                yield Tex(latex.replace(r"\sum_", r"{\textstyle\sum}_"))
            case working.Result(text):
                yield Text(text, theme.accent, bold=True)
            case working.Name(text):
                yield Text(" ".join(text.split()))
            case working.Grid(cells, lit):
                yield Matrix(cells, lit=lit)
            case working.Words(text):
                for index, piece in enumerate(text.split("$")):
                    if index % 2:
                        yield Tex(piece, theme.muted)
                    else:
                        yield from (Text(word, theme.muted, size=13) for word in piece.split())
            case _:
                yield part
