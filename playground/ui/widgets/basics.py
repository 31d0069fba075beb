"""Labels, buttons and layouts with the product's manners: plain text, tooltips and accessible names."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QToolTip,
    QWidget,
)

from playground.core.glossary import explained
from playground.core.keys import own_keys
from playground.ui.context import Context
from playground.ui.style import icon


class View(QWidget):
    """A widget that redraws from the document and the run. While it is hidden, it is left alone."""

    def __init__(self, ctx: Context, minor: bool = False) -> None:
        super().__init__()
        self.ctx, self.theme = ctx, ctx.theme
        ctx.watch(self, self.refresh, minor)

    def refresh(self) -> None:
        """Called in each frame in which anything changed, so skip unchanged work with a Memo."""

    def showEvent(self, event: QShowEvent) -> None:
        self.ctx.wake()


class Readout(QLabel):
    """One line that changes often. It takes the room it is given, so a change never moves the layout."""

    def __init__(self, role: str = "", align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self.value = ""
        self.setProperty("role", role)
        self.setAlignment(align | Qt.AlignmentFlag.AlignVCenter)

    def put(self, value: str) -> None:
        if value != self.value:
            self.value = value
            self.setAccessibleDescription(value)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.value, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def tooltip(text: str | None) -> str:
    """One that wraps, and in which a user's text stays text."""
    return f"<qt>{escape(text)}</qt>" if text else ""


def tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(tooltip(own_keys(text or "")))


def turned(event: QWheelEvent) -> tuple[float, float]:
    """Notches sideways and upwards. Fingers never go straight, so only the larger of the two counts."""
    x, y = event.angleDelta().x() / 120, event.angleDelta().y() / 120
    return (x, 0) if abs(x) > abs(y) else (0, y)


def plain(text: str) -> str:
    """Text for a button or menu, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text.upper() if role == "heading" else text)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    if wrap:
        # A long word must not widen the panel.
        result.setMinimumWidth(1)
    return result


class Term(QLabel):
    """A label that explains its words on hover. If it has no term, the tooltip behind it shows."""

    def __init__(self, text: str, role: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (words := explained(self.text())):
            QToolTip.showText(event.globalPos(), tooltip(words), self)
            return True
        return super().event(event)


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(
    ctx: Context, text: str, hint: str, action: Callable[[], object] | None, glyph: str = "", role: str = ""
) -> QPushButton:
    result = QPushButton(plain(text))
    result.setProperty("role", role)
    result.setAutoDefault(False)
    if glyph:
        theme = ctx.theme
        result.setIcon(icon(glyph, theme.on_accent if role == "primary" else theme.muted, theme.accent))
        result.setIconSize(QSize(theme.px(16), theme.px(16)))
    _finish(result, text, hint, action)
    return result


def tool(
    ctx: Context, glyph: str, name: str, hint: str, action: Callable[[], object] | None, size: int = 18
) -> QToolButton:
    """A button that shows only an icon."""
    result = QToolButton()
    if glyph:
        result.setIcon(icon(glyph, ctx.theme.muted, ctx.theme.accent))
    result.setIconSize(QSize(ctx.theme.px(size), ctx.theme.px(size)))
    _finish(result, name, hint or name, action)
    return result


def _finish(
    widget: QPushButton | QToolButton, name: str, hint: str, action: Callable[[], object] | None
) -> None:
    widget.setAccessibleName(name)
    # A click leaves the focus alone, so that Space stays Play.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    tip(widget, hint)
    if action is not None:
        widget.clicked.connect(lambda: action())


Item = QWidget | QLayout | None | tuple[QWidget | QLayout, int]


def row(*items: Item, on: QWidget | None = None, gap: int = 6, margins: tuple[int, ...] = (0,)) -> QBoxLayout:
    """Items side by side. None is a stretch, and (item, n) stretches the item."""
    return _box(QBoxLayout.Direction.LeftToRight, items, on, gap, margins)


def column(
    *items: Item, on: QWidget | None = None, gap: int = 6, margins: tuple[int, ...] = (0,)
) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, on, gap, margins)


def _box(
    direction: QBoxLayout.Direction,
    items: tuple[Item, ...],
    on: QWidget | None,
    gap: int,
    margins: tuple[int, ...],
) -> QBoxLayout:
    box = QBoxLayout(direction, on)
    box.setSpacing(gap)
    box.setContentsMargins(*(margins * 4)[:4])
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box


class _Scrolling(QScrollArea):
    """It asks for the height that its content has now, where Qt's keeps to the first."""

    def sizeHint(self) -> QSize:
        content = self.widget()
        return QSize(super().sizeHint().width(), content.sizeHint().height() if content else 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(super().minimumSizeHint().width(), min(self.sizeHint().height(), 60))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


def scrolling(content: QWidget, sideways: bool = False) -> QScrollArea:
    area = _Scrolling()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area
