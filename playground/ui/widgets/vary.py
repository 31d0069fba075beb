"""The ways into a sweep and out of it, and its runs as the slower views see them."""

from time import monotonic
from typing import cast

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolButton, QWidget

from playground.session import variation
from playground.session.sweeps import Runs
from playground.ui.context import Context
from playground.ui.style import icon
from playground.ui.widgets.basics import tip

_EVENTS = QEvent.Type


def vary(ctx: Context, name: str) -> None:
    """Fan the run out over a setting and set the runs going, or stop varying it."""
    first = ctx.document.sheet.sweep is None
    if ctx.edit("vary", variation.toggled, name) and first:
        ctx.command(ctx.session.play)


def go_on_with(ctx: Context, k: int | None) -> None:
    runs = ctx.session.runs
    if (
        runs
        and k is not None
        and k < len(runs.each)
        and ctx.edit("choice of run", variation.gone_on_with, runs, k)
    ):
        ctx.point(run=None, maximised="")
        ctx.say(f"This is the run with {variation.run_name(runs, k)}. Undo brings back the others.")
        _catch_second_click(cast(QWidget, ctx.parent()))


def _catch_second_click(window: QWidget) -> None:
    """The second half of a double click on a run would else put a point on the canvas that replaces it."""
    shield = QWidget(window)
    shield.setGeometry(QRect(window.mapFromGlobal(QCursor.pos()), QSize(1, 1)).adjusted(-8, -8, 8, 8))
    shield.show()
    QTimer.singleShot(QApplication.doubleClickInterval(), shield, shield.deleteLater)


class Steadied:
    """The runs for a view that need not follow every frame, which leaves the time to the wall."""

    def __init__(self, ctx: Context, per_second: float) -> None:
        self._ctx, self._interval = ctx, 1 / per_second
        self._runs: Runs | None = None
        self._due = 0.0

    def runs(self) -> Runs | None:
        session, old = self._ctx.session, self._runs
        new = session.runs
        if not (
            session.run.playing and old and new and old.members is new.members and monotonic() < self._due
        ):
            self._runs, self._due = new, monotonic() + self._interval * (new is not old)
        return self._runs


class VaryButton(QToolButton):
    """It shows on a setting's row while that is pointed at, focused or varied."""

    def __init__(self, ctx: Context, name: str, row: QWidget, title: QLabel) -> None:
        self._inputs = [each for each in row.children() if isinstance(each, QWidget) and each is not title]
        super().__init__(row)
        self._ctx, self._name, self._row, self._title = ctx, name, row, title
        self._pointed, self._title_width = False, title.maximumWidth()
        self.setAccessibleName(f"Vary {variation.SETTINGS[name].title.lower()}")
        self.setProperty("role", "vary")
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedSize(ctx.theme.px(17), ctx.theme.px(20))
        self.setIconSize(QSize(ctx.theme.px(13), ctx.theme.px(13)))
        self.hide()
        self.clicked.connect(self._toggle)
        for each in (row, self, *self._inputs):
            each.installEventFilter(self)
        ctx.bind(self._refresh)

    def _toggle(self) -> None:
        vary(self._ctx, self._name)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Space is Play, wherever the focus is.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is self._row and kind in (_EVENTS.Enter, _EVENTS.Leave, _EVENTS.Hide):
            self._pointed = kind == _EVENTS.Enter
        if kind in (_EVENTS.Enter, _EVENTS.Leave, _EVENTS.FocusIn, _EVENTS.FocusOut, _EVENTS.Resize):
            self._refresh()
        return False

    def _refresh(self) -> None:
        ctx, row = self._ctx, self._row
        plan, here = ctx.document.sheet.sweep, ctx.document.lab == "network"
        varied = here and plan is not None and self._name in plan.settings
        focus = QApplication.focusWidget()
        near = self._pointed or (focus is not None and focus.parent() is row)
        self.setChecked(varied)
        for each in self._inputs:
            each.setEnabled(not varied)
        shown = varied or (near and here and row.isEnabled() and ctx.offers("vary", essential=True))
        # After a long name, it takes a little room from the input.
        needed = self._title.fontMetrics().horizontalAdvance(self._title.text()) + self.width() - 1
        self._title.setFixedWidth(max(self._title_width, needed * shown))
        if shown:
            self.setIcon(icon("vary", ctx.theme.accent, ctx.theme.on_accent))
            tip(self, "Stop varying this." if varied else "Vary: train with several values of this at once.")
            self.move(self._title.width() + 3 - self.width(), (row.height() - self.height()) // 2)
        self.setVisible(shown)
