"""A lesson's sentences, with $formulas$ typeset in the line and **bold** words. All else stays plain text."""

import re
from html import escape
from math import ceil

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QUrl
from PySide6.QtGui import QHelpEvent, QImage, QPainter, QPaintEvent, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from playground.core.glossary import meaning, terms_in
from playground.core.keys import own_keys
from playground.lessons.formulas import TexSpan, paragraphs
from playground.scene.theme import Theme
from playground.ui.style import font
from playground.ui.widgets.basics import tooltip
from playground.ui.widgets.typeset import typeset

_SHARPNESS = 3


class Prose(QWidget):
    def __init__(self, theme: Theme, name: str, ink: str = "", marks: bool = False) -> None:
        super().__init__()
        self.text = ""
        self._theme, self._ink, self._em = theme, ink or theme.ink, 0
        self._marks = marks
        # The meanings of the terms that are marked already, and the width that formulas were fitted to.
        self._marked: set[str] = set()
        self._room = theme.px(250)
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
        self._marked.clear()
        self._document.setHtml(
            "".join(self._paragraph(each, first=not k) for k, each in enumerate(paragraphs(text)))
        )
        self.setAccessibleDescription(text)
        self.updateGeometry()
        self.update()

    def _paragraph(self, parts: list[str | TexSpan], first: bool) -> str:
        html = "".join(self._words(part) if isinstance(part, str) else self._formula(part) for part in parts)
        html = re.sub(r"\*\*(.+?)\*\*", r'<span style="font-weight: 600">\1</span>', html, flags=re.DOTALL)
        # Punctuation stays on the line of the formula before it.
        html = re.sub(r'(?<=middle">)(?=[.,;:?!)])', "\N{WORD JOINER}", html)
        html = re.sub(" ([=±]) ", r"&nbsp;\1&nbsp;", html).replace("E/N", "E/\N{WORD JOINER}N")
        style = f"color: {self._ink}; margin: {0 if first else self._theme.px(6)}px 0 0 0"
        opening = next(filter(None, parts), "")
        align = "center" if isinstance(opening, TexSpan) and not opening.inline else "left"
        return f'<p align="{align}" style="{style}; line-height: 104%">{html}</p>'

    def _words(self, text: str) -> str:
        """Every term explains itself. With `marks`, its first use is underlined to say so."""
        text, html, end = own_keys(text), "", 0
        for term in terms_in(text):
            line = "underline" if self._marks and meaning(term[0]) not in self._marked else "none"
            self._marked.add(meaning(term[0]))
            mark = f"text-decoration: {line}; text-decoration-color: {self._theme.edge}; color: {self._ink}"
            name = escape(term[0])
            html += f'{escape(text[end : term.start()])}<a href="{name}" style="{mark}">{name}</a>'
            end = term.end()
        return html + escape(text[end:])

    def meaning_at(self, at: QPoint) -> str:
        # A layout may have tried another width since the last paint.
        self._document.setTextWidth(self.width())
        return meaning(self._document.documentLayout().anchorAt(at))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.meaning_at(event.pos())), self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() != self._room and "$" in self.text:
            self._room = self.width()
            self._set(self.text)
        self._room = self.width()

    def _formula(self, written: TexSpan) -> str:
        if written.fault:
            return escape(written.source)
        try:
            formula = typeset(written.latex, self._ink, written.inline)
        except Exception:
            # The typesetter has no error class of its own, and an author should see the source of a slip.
            return escape(written.source)
        em = min(self._em, (self._room - 2) / max(formula.width, 1))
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
        return ceil(self._document.size().height()) if self.text else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        self._document.setTextWidth(self.width())
        with QPainter(self) as painter:
            self._document.drawContents(painter)
