"""Pinned results side by side, scored on the points as they are now."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from playground.core.numbers import percent, short
from playground.data.dataset import Dataset
from playground.network.settings import NetworkSettings
from playground.network.training.scores import scores
from playground.regression.settings import RegressionSettings
from playground.scene.pictures import affordable, pin_colour
from playground.session import edits
from playground.session.document import Pin
from playground.session.phrases import differences
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.widgets.basics import Readout, View, button, column, label, row, scrolling, tip, tool
from playground.ui.widgets.cards import Tab


def _headings(data: Dataset) -> tuple[str, str]:
    """As under Result: on a table, the score on new rows comes first."""
    return ("test" if data.test_count else "validation", "train") if data.is_table else ("train", "test")


def _scored(pins: tuple[Pin, ...], data: Dataset, shown: int) -> dict[int, list[str]]:
    figures = {}
    for pin in pins:
        network, target = pin.progress.checkpoint.network, shown if pin.target is None else pin.target
        train, new = scores(network, data, max(affordable(network, 2e8), 500), target).score
        if not data.test_count and pin.progress.data is data:
            new = pin.validation
        texts = [percent(value) if data.classes else short(value, 3, steady=True) for value in (train, new)]
        texts[1] = "seen" if pin.progress.has_seen(data.held_out) else texts[1]
        figures[pin.number] = texts[::-1] if data.is_table else texts
    return figures


class Compare(View):
    def __init__(self, ctx: Context, pin_result: Callable[[], object]) -> None:
        super().__init__(ctx, minor=True)
        self._pins = Memo()
        self._figures: dict[int, list[Readout]] = {}
        self._note = ""
        self._query = ctx.query(self._show_scores)
        self._area = scrolling(QWidget())
        self.pin = button(ctx, "Pin this result", "Keep it as a ghost to compare with.", pin_result, "pin")
        self._hint = label("", "note", wrap=True)
        column((self._area, 1), row(self.pin, (self._hint, 1), gap=10), on=self, margins=(6, 2, 6, 4))

    def refresh(self) -> None:
        sheet = self.ctx.document.sheet
        now = sheet.regression if self.ctx.document.lab == "regression" else sheet.network
        if self._pins.changed(sheet.pins, _headings(sheet.data), sheet.pins and now):
            self._build(sheet.pins, now, "accuracy" if sheet.data.classes else "R²")
        self._query.ask(_scored, sheet.pins, sheet.data, sheet.frame.target)

    def _build(self, pins: tuple[Pin, ...], now: NetworkSettings | RegressionSettings, score: str) -> None:
        ctx, table = self.ctx, QWidget()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(len(pins) + 2, 1)
        self._figures = {}
        *described, present = differences([*(pin.settings for pin in pins), now])
        if pins:
            for place, text in enumerate(_headings(ctx.document.data), 2):
                grid.addWidget(label(text, "note"), 0, place, Qt.AlignmentFlag.AlignRight)
                grid.setColumnMinimumWidth(place, ctx.theme.px(52))
            grid.addWidget(label("now", "note"), len(pins) + 1, 0)
            grid.addWidget(
                label(f"{present} (scored under Result)", "muted", wrap=True), len(pins) + 1, 1, 1, 5
            )
        else:
            text = "Pin a result, change something, and see both: the pinned one stays as a dashed ghost."
            grid.addWidget(label(text, "muted", wrap=True), 0, 1)
        self._note = f"Scores are {score} on the points as they are now." if pins else ""
        self._hint.setText(self._note)
        for line, (pin, text) in enumerate(zip(pins, described, strict=True), 1):
            number = label(str(pin.number), "title")
            number.setStyleSheet(f"color: {pin_colour(pin, ctx.theme)}")
            if isinstance(pin.settings, NetworkSettings):
                text += f", epoch {pin.progress.checkpoint.epoch:,}"
            elif len(ctx.document.data.y_names) > 1:
                text += f", of {ctx.document.data.y_names[pin.target or 0]}"
            name = label(text, wrap=True)
            tip(name, text)
            self._figures[pin.number] = [Readout(align=Qt.AlignmentFlag.AlignRight) for _ in range(2)]
            for figure in self._figures[pin.number]:
                figure.setFixedWidth(ctx.theme.px(52))
            restore = tool(
                ctx, "undo", f"Restore {pin.label}", "", partial(ctx.edit, "restore", edits.restored, pin), 14
            )
            remove = tool(
                ctx, "close", f"Remove {pin.label}", "", partial(ctx.edit, "unpin", edits.unpinned, pin), 14
            )
            for place, widget in enumerate((number, name, *self._figures[pin.number], restore, remove)):
                grid.addWidget(widget, line, place)
        self._area.takeWidget().deleteLater()
        self._area.setWidget(table)
        self._query.cancel()

    def _show_scores(self, figures: dict[int, list[str]]) -> None:
        seen = any("seen" in texts for texts in figures.values())
        self._hint.setText(self._note + " “Seen”: it was fitted to some of the test points." * seen)
        for name, texts in figures.items():
            for readout, text in zip(self._figures.get(name, ()), texts, strict=False):
                readout.put(text)


def compare_tab(ctx: Context, pin_result: Callable[[], object]) -> Tab:
    return Tab(
        "compare", "Compare", "Pin results and set them side by side.", partial(Compare, ctx, pin_result)
    )
