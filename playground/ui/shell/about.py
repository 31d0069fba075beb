"""Help > About: the version, and the notices of others' work."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from playground import __version__
from playground.core.resources import resource
from playground.ui.context import Context
from playground.ui.style import font
from playground.ui.widgets.basics import button, column, label, row


def show_about(window: QWidget, ctx: Context) -> None:
    sheet = QDialog(window)
    sheet.setWindowTitle("About Playground")
    sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    notices = QTextBrowser(openExternalLinks=True)
    notices.setAccessibleName("Notices")
    notices.document().setDocumentMargin(12)
    notices.document().setIndentWidth(ctx.theme.px(18))
    notices.document().setDefaultFont(font(ctx.theme, steady=False))
    notices.setMarkdown(resource("NOTICES.md").read_text(encoding="utf-8"))
    spacing, cursor = QTextBlockFormat(), QTextCursor(notices.document())
    spacing.setBottomMargin(ctx.theme.px(5))
    cursor.select(QTextCursor.SelectionType.Document)
    cursor.mergeBlockFormat(spacing)
    close = row(None, button(ctx, "Close", "", sheet.accept))
    column(label(f"Playground {__version__}", "large"), notices, close, on=sheet, gap=10, margins=(20,))
    sheet.resize(ctx.theme.px(820), min(ctx.theme.px(640), window.height()))
    sheet.show()
