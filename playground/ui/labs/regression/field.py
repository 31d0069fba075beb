"""A line of text whose mistakes are explained beneath it, and stay there to be mended."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from playground.core.errors import InputError
from playground.session.document import Document
from playground.ui.context import Context
from playground.ui.widgets.basics import Item, column, label, row
from playground.ui.widgets.unsent import Line


class Field(QWidget):
    def __init__(
        self,
        ctx: Context,
        name: str,
        change: Callable[[Document, str], Document],
        *items: Item,
        title: QWidget | None = None,
        live: bool = False,
        adds: bool = False,
    ) -> None:
        """A `live` one takes effect at every key. One that `adds` to a list is then ready for the next."""
        super().__init__()
        self._ctx, self._change, self._adds, self._shown = ctx, change, adds, ""
        self.entry, self.error = Line(), label("", "error", wrap=True)
        self.entry.setAccessibleName(name)
        self.entry.setAcceptDrops(False)
        self.error.setAccessibleName(f"{name} error")
        self.error.setStyleSheet(f"font-size: {ctx.theme.px(11.5)}px; font-weight: 400")
        self.error.hide()
        line = row(*[title] * bool(title), (self.entry, 1), *items, gap=4)
        column(line, self.error, on=self, gap=3)
        self._mistaken_on: object = None
        ctx.bind(self._drop_stale_mistake)
        self.entry.returnPressed.connect(self._enter)
        self.entry.escaped.connect(self._take_back)
        if live:
            self.entry.textEdited.connect(self._send)
        elif not adds:
            self.entry.editingFinished.connect(lambda: self._send() if self.entry.isModified() else None)

    def put(self, text: str) -> None:
        """What is being typed stays, unless the document's text changes in some other way."""
        if text != self._shown:
            self._shown = text
            if text.strip() != self.entry.text().strip():
                self.entry.setText(text)
                self.entry.setCursorPosition(0)
            self._explain("")

    def keep_over(self, text: str) -> None:
        """The document is about to hold this text, and the mistake is to stay."""
        self._shown = text

    def choose(self, text: str) -> None:
        """As if it had been typed."""
        self._ctx.session.end_gesture()
        self.entry.setText(text)
        self._enter()

    def _subject(self) -> object:
        """A question goes with its points. A setting waits, since a choice of columns may mend it."""
        sheet = self._ctx.document.sheet
        data = sheet.data
        return sheet.run if self._adds else (data.source, set(data.names) - set(data.table.formulas))

    def _drop_stale_mistake(self) -> None:
        if self.error.text() and self._mistaken_on != self._subject():
            self._take_back()

    def _take_back(self) -> None:
        self.entry.setText("" if self._adds else self._shown)
        self._explain("")

    def _explain(self, mistake: str) -> None:
        self._mistaken_on = mistake and self._subject()
        self.error.setText(mistake)
        self.error.setVisible(bool(mistake))
        self._ctx.wake()

    def _send(self) -> bool:
        try:
            document = self._change(self._ctx.document, self.entry.text().strip())
        except InputError as error:
            self._explain(str(error))
            return False
        self._explain("")
        self.entry.setModified(False)
        # More keys may come before the next frame puts this text back.
        self._shown = self.entry.text().strip()
        return self._ctx.edit(self.entry.accessibleName().lower(), lambda _: document, gesture=self)

    def _enter(self) -> None:
        if self._adds and not self.entry.text().strip():
            self.entry.clearFocus()
        elif self._send():
            self._ctx.session.end_gesture()
            if self._adds:
                self.entry.setText("")
            else:
                self.entry.clearFocus()
