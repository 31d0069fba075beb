"""LaTeX as vector pictures. Layout takes tens of milliseconds, so live numbers do not go through here."""

import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

_SIZE = 24
_SPELLED = {"backslash": "\\", "asciicircum": "^", "asciitilde": "~"}
_ESCAPED = r"\\text(backslash|asciicircum|asciitilde)\{\}|\\(.)"


class Typeset(NamedTuple):
    """Sizes are in ems; `ascent` is the height above the baseline."""

    renderer: QSvgRenderer
    width: float
    height: float
    ascent: float

    def draw(self, painter: QPainter, left: float, baseline: float, em: float) -> None:
        self.renderer.render(
            painter, QRectF(left, baseline - self.ascent * em, self.width * em, self.height * em)
        )


def _digestible(latex: str) -> str:
    """ziamath reads the inside of \\text as XML, and spaces a leading minus as if it subtracted."""

    def entities(text: re.Match[str]) -> str:
        return re.sub(rf"{_ESCAPED}|[<>]", lambda s: f"&#{ord(_SPELLED.get(s[1]) or s[2] or s[0])};", text[0])

    latex = re.sub(rf"(?<=\\text\{{)(?:{_ESCAPED}|[^\\}}])*+", entities, latex)
    return re.sub(r"(\\left\(|= |,\\, )-", r"\1\\text{−}", latex)


@lru_cache(maxsize=512)
def _svg(latex: str, inline: bool) -> str:
    # Imported here because it is slow to load, and the first screen has no formula.
    import ziamath

    ziamath.config.svg2 = False
    drawing = str(ziamath.Latex(_digestible(latex), size=_SIZE, color="#010203", inline=inline).svg())
    # Without an invisible stroke of their own, glyphs get a visible one in SVG and PDF exports.
    return drawing.replace("<svg ", '<svg stroke="#000" stroke-opacity="0" ', 1)


# Each holds about 0.1 MB.
@lru_cache(maxsize=320)
def typeset(latex: str, ink: str, inline: bool = False) -> Typeset:
    renderer = QSvgRenderer(QByteArray(_svg(latex, inline).replace("#010203", ink).encode()))
    box = renderer.viewBoxF()
    return Typeset(renderer, box.width() / _SIZE, box.height() / _SIZE, -box.top() / _SIZE)
