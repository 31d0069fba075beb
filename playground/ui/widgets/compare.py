"""Results side by side, named by what differs: those that are pinned, and the runs of a sweep."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from playground.core.numbers import fixed, percent, short
from playground.data.dataset import Dataset
from playground.labs.network.report import held_out_name
from playground.labs.network.sweep_fits import run_inks
from playground.network.settings import NetworkSettings
from playground.network.training.run import Progress
from playground.network.training.scores import scores
from playground.regression.points import used_rows
from playground.regression.settings import RegressionSettings
from playground.scene.pictures import Model, affordable, pin_colour
from playground.session import edits, variation
from playground.session.document import Pin
from playground.session.labs import LABS
from playground.session.phrases import differences
from playground.session.queries import Memo
from playground.session.sweeps import Runs
from playground.session.validator import Ranking, pin_validation, why_unranked
from playground.ui.context import Context
from playground.ui.widgets.basics import Readout, View, button, column, label, row, scrolling, tip, tool
from playground.ui.widgets.cards import Tab
from playground.ui.widgets.inputs import Choice
from playground.ui.widgets.vary import Steadied, go_on_with, vary

# A pin's row goes by its number, and run k's by −k.
Figures = dict[int, list[str]]


def _headings(data: Dataset, runs: Runs | None) -> list[str]:
    validated = (runs and not why_unranked(runs)) or (data.is_table and not data.test_count)
    return ["train"] + ["validation"] * bool(validated) + ["test"] * bool(data.test_count)


def _figure(score: float | None, classes: bool) -> str:
    if classes:
        return percent(score)
    return fixed(score, 3) if score is not None and abs(score) < 0.1 else short(score, 3, steady=True)


def _texts(
    model: Model, progress: Progress, data: Dataset, target: int, work: float, validation: float | None
) -> dict[str, str]:
    train, test = scores(model, data, max(affordable(model, work), 500), target).score
    values = {"train": train, "test": test, "validation": validation}
    texts = {name: _figure(v, bool(data.classes)) for name, v in values.items()}
    return texts | {"test": "seen"} if progress.has_seen(data.held_out) else texts


def _scored(
    pins: tuple[Pin, ...], runs: Runs | None, ranking: Ranking | None, data: Dataset, shown: int, trains: bool
) -> Figures:
    found, networks = {}, trains or any(isinstance(pin.settings, NetworkSettings) for pin in pins)
    for pin in pins:
        validation = pin_validation(pin, data, networks)
        own = (
            data.rows(used_rows(data, pin.settings)) if isinstance(pin.settings, RegressionSettings) else data
        )
        target = shown if pin.target is None else pin.target
        found[pin.number] = _texts(pin.model, pin.progress, own, target, 2e8, validation)
    for k, each in enumerate(runs.each if runs else ()):
        if runs and not runs.failed(k):
            validation = ranking.each[k].score if ranking else None
            found[-k] = _texts(
                each.checkpoint.network, each, runs.members[k][0], shown, 2e8 / len(runs.each), validation
            )
        else:
            found[-k] = {"train": "diverged" * (each.status == "diverged")}
    return {key: [texts.get(name, "") for name in _headings(data, runs)] for key, texts in found.items()}


class Compare(View):
    def __init__(self, ctx: Context, pin_result: Callable[[], object] | None) -> None:
        """With nothing to pin as a whole, it lists the runs of the sweep, each of which can be pinned."""
        super().__init__(ctx, minor=True)
        self._built, self._lists_runs = Memo(), pin_result is None
        self._figures: dict[int, list[Readout]] = {}
        self._names: dict[int, Readout] = {}
        self._note, self._steadied = "", Steadied(ctx, 2)
        self._query, self._named = ctx.query(self._show_scores), Memo()
        self._area = scrolling(QWidget())
        self.pin = button(ctx, "Pin this result", "Keep it as a ghost to compare with.", pin_result, "pin")
        self.vary = Choice("Vary", partial(vary, ctx))
        self.vary.setFixedWidth(ctx.theme.px(76))
        tip(self.vary, "Train with several values of one setting at once.")
        self._hint = label("", "note", wrap=True)
        column(
            (self._area, 1), row(self.pin, self.vary, (self._hint, 1), gap=8), on=self, margins=(6, 2, 6, 4)
        )
        self.pin.setVisible(not self._lists_runs)

    def refresh(self) -> None:
        ctx, sheet = self.ctx, self.ctx.document.sheet
        runs = self._steadied.runs() if self._lists_runs else None
        if self._lists_runs and runs is None:
            return
        self.vary.setVisible(
            ctx.document.lab == "network" and not self._lists_runs and ctx.offers("vary", True)
        )
        self.vary.put(
            [(name, each.title) for name, each in variation.SETTINGS.items() if not each.barred(sheet)],
            None,
            "Vary",
        )
        now = sheet.regression if ctx.document.lab == "regression" else sheet.network
        rows = runs and (runs.plan, runs.settings.seed, len(runs.each))
        titles = _headings(sheet.data, runs), held_out_name(ctx.document)
        if self._built.changed(sheet.pins, titles, sheet.pins and now, rows):
            others = [settings for _, settings in runs.members] if runs and sheet.pins else []
            self._build(sheet.pins, differences([*(pin.settings for pin in sheet.pins), *others, now]), runs)
        ranking = ctx.session.ranking if runs else None
        if runs and self._named.changed(self._names, ranking):
            for k, name in self._names.items():
                name.put(variation.run_name(runs, k) + "  (best)" * bool(ranking and ranking.best == k))
        trains = LABS[ctx.document.lab].trains
        self._query.ask(_scored, sheet.pins, runs, ranking, sheet.data, sheet.frame.target, trains)

    def _build(self, pins: tuple[Pin, ...], described: list[str], runs: Runs | None) -> None:
        ctx, table, data = self.ctx, QWidget(), self.ctx.document.data
        self._grid = grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(1, 1)
        self._figures, self._names, headings = {}, {}, _headings(data, runs)
        if pins or runs:
            # Two columns cannot both be called validation.
            held = "held out" if "validation" in headings else "validation"
            held = "test" if held_out_name(ctx.document) == "test" else held
            for place, heading in enumerate(headings, 2):
                text = held if heading == "test" else heading
                grid.addWidget(label(text, "note"), 0, place, Qt.AlignmentFlag.AlignRight)
        else:
            text = "Pin a result, change something, and see both: the pinned one stays as a dashed ghost."
            grid.addWidget(label(text, "muted", wrap=True), 0, 1)
        score = "accuracy" if data.classes else "R²"
        self._note = f"Scores are {score} on the points as they are now." if pins or runs else ""
        self._hint.setText(self._note)
        for pin, text in zip(pins, described, strict=False):
            if isinstance(pin.settings, NetworkSettings):
                text += f", epoch {pin.progress.checkpoint.epoch:,}"
            elif len(data.y_names) > 1:
                text += f", of {data.y_names[pin.target or 0]}"
            name = label(text, wrap=True)
            tip(name, text)
            restore = tool(
                ctx, "undo", f"Restore {pin.label}", "", partial(ctx.edit, "restore", edits.restored, pin), 14
            )
            remove = tool(
                ctx, "close", f"Remove {pin.label}", "", partial(ctx.edit, "unpin", edits.unpinned, pin), 14
            )
            self._add(
                pin.number,
                str(pin.number),
                pin_colour(pin, ctx.document, ctx.theme),
                name,
                len(headings),
                restore,
                remove,
            )
        if runs:
            for k, ink in enumerate(run_inks(runs.plan, ctx.theme)[: len(runs.each)]):
                self._names[k], text = Readout(), variation.run_name(runs, k)
                go = tool(ctx, "right", f"Go on with {text}", "", partial(go_on_with, ctx, k), 14)
                keep = tool(ctx, "pin", f"Pin {text}", "", partial(self._pin_run, k), 14)
                self._add(-k, "●", ink, self._names[k], len(headings), go, keep)
        elif pins:
            grid.addWidget(label("now", "note"), len(pins) + 1, 0)
            grid.addWidget(
                label(f"{described[-1]} (scored under Result)", "muted", wrap=True), len(pins) + 1, 1, 1, 5
            )
        grid.setRowStretch(grid.rowCount(), 1)
        self._area.takeWidget().deleteLater()
        self._area.setWidget(table)
        self._query.cancel()

    def _add(self, key: int, sign: str, ink: str, name: QWidget, columns: int, *actions: QWidget) -> None:
        mark = label(sign, "title")
        mark.setStyleSheet(f"color: {ink}")
        self._figures[key] = [Readout(align=Qt.AlignmentFlag.AlignRight) for _ in range(columns)]
        for figure in self._figures[key]:
            figure.setFixedWidth(self.ctx.theme.px(56))
        for place, widget in enumerate((mark, name, *self._figures[key], *actions)):
            self._grid.addWidget(widget, len(self._figures), place)

    def _pin_run(self, k: int) -> None:
        runs, ranking = self.ctx.session.runs, self.ctx.session.ranking
        if runs and k < len(runs.each):
            self.ctx.edit(
                "pin", variation.with_run_pinned, runs, k, ranking.each[k].score if ranking else None
            )

    def _show_scores(self, figures: Figures) -> None:
        seen = any("seen" in texts for texts in figures.values())
        self._hint.setText(self._note + " “Seen”: it was fitted to some of the held-out points." * seen)
        for key, texts in figures.items():
            for readout, text in zip(self._figures.get(key, ()), texts, strict=False):
                readout.put(text)


def compare_tab(ctx: Context, pin_result: Callable[[], object] | None) -> Tab:
    return Tab("compare", "Compare", "Set results side by side.", partial(Compare, ctx, pin_result))
