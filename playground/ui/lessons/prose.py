"""A lesson's sentences, with $formulas$ typeset in the line and **bold** words. All else stays plain text."""

import re
from html import escape
from math import ceil

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QTextDocument
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.lessons.formulas import TexSpan, paragraphs
from playground.scene.theme import Theme
from playground.ui.style import font
from playground.ui.widgets.typeset import typeset

_SHARPNESS = 3


class Prose(QWidget):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.text = ""
        self._theme, self._em = theme, 0
        self._document = QTextDocument(self)
        self._document.setDocumentMargin(0)
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.resize_text(13)

    def resize_text(self, size: float) -> None:
        if (em := self._theme.px(size * 1.15)) != self._em:
            self._em = em
            self._document.setDefaultFont(font(self._theme, size, steady=False))
            self._set(self.text)

    def put(self, text: str) -> None:
        if text != self.text:
            self._set(text)

    def _set(self, text: str) -> None:
        self.text = text
        self._document.clear()
        self._document.setHtml(
            "".join(self._paragraph(each, first=not k) for k, each in enumerate(paragraphs(text)))
        )
        self.setAccessibleDescription(text)
        self.updateGeometry()
        self.update()

    def _paragraph(self, parts: list[str | TexSpan], first: bool) -> str:
        html = "".join(escape(part) if isinstance(part, str) else self._formula(part) for part in parts)
        html = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html, flags=re.DOTALL)
        html = html.replace(" = ", "&nbsp;=&nbsp;")
        style = f"color: {self._theme.ink}; margin: {0 if first else self._theme.px(6)}px 0 0 0"
        opening = next(filter(None, parts), "")
        align = "center" if isinstance(opening, TexSpan) and not opening.inline else "left"
        return f'<p align="{align}" style="{style}; line-height: 104%">{html}</p>'

    def _formula(self, written: TexSpan) -> str:
        if written.fault:
            return escape(written.source)
        try:
            formula = typeset(written.latex, self._theme.ink, written.inline)
        except Exception:
            # The typesetter has no error class of its own, and an author should see the source of a slip.
            return escape(written.source)
        em = min(self._em, self._theme.px(250) / max(formula.width, 1))
        # Qt can only centre a picture on the line, so pad it evenly about the middle of an x.
        middle = 0.2 * em
        half = max(formula.ascent * em - middle, (formula.height - formula.ascent) * em + middle, 1)
        width, height = max(ceil(formula.width * em), 1), 2 * ceil(half)
        picture = QImage(QSize(width, height) * _SHARPNESS, QImage.Format.Format_ARGB32_Premultiplied)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.scale(_SHARPNESS, _SHARPNESS)
            formula.draw(painter, 0, height / 2 + middle, em)
        ratio = self.devicePixelRatioF()
        picture = picture.scaled(
            QSize(width, height) * ratio, mode=Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        name = f"formula{picture.cacheKey()}"
        self._document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        return f'<img src="{name}" width="{width}" height="{height}" style="vertical-align: middle">'

    def heightForWidth(self, width: int) -> int:
        self._document.setTextWidth(width)
        return ceil(self._document.size().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        self._document.setTextWidth(self.width())
        with QPainter(self) as painter:
            self._document.drawContents(painter)
