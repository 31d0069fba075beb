"""Results side by side, named by what differs: those that are pinned, and the runs of a sweep."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from playground.labs.comparison import Figures, Repeats, Settings, input_words, score_names, scored
from playground.labs.network.report import held_out_name
from playground.labs.network.sweep_fits import run_inks
from playground.labs.regression.edits import Solved
from playground.network.settings import NetworkSettings
from playground.network.training.restraint import LEAST_ROWS
from playground.regression.settings import applied
from playground.scene.pictures import pin_colour
from playground.session import columns, edits, variation
from playground.session.document import Pin
from playground.session.gradual import Gradual
from playground.session.labs import LABS
from playground.session.phrases import differences, phrases, until
from playground.session.queries import Memo
from playground.session.sweeps import Runs
from playground.ui.context import Context
from playground.ui.widgets.basics import Readout, View, button, column, label, row, scrolling, tip, tool
from playground.ui.widgets.cards import Tab
from playground.ui.widgets.column_edits import change_columns
from playground.ui.widgets.inputs import Choice
from playground.ui.widgets.vary import Steadied, go_on_with, vary

Present = Callable[[], Solved | None]
_UNREPEATED = (
    f"Validation fits the same settings again to these points, and needs {LEAST_ROWS} of them. It cannot do "
    "so for a fit that left some out, or for a run that was changed on its way, untrained or very long."
)


class Compare(View):
    def __init__(self, ctx: Context, pin_result: Callable[[], object] | None, present: Present) -> None:
        """With nothing to pin as a whole, it lists the runs of the sweep, each of which can be pinned."""
        super().__init__(ctx, minor=True)
        self._built, self._lists_runs = Memo(), pin_result is None
        self._figures: dict[int | None, list[Readout]] = {}
        self._names: dict[int, Readout] = {}
        # The open result's label, and its text without the epoch.
        self._now: tuple[QLabel, str] | None = None
        self._present, self._steadied = present, Steadied(ctx, 2)
        self._query = Gradual(ctx.session.dispatcher, self._show_scores, partial(ctx.say, error=True))
        self._named, self._repeats = Memo(), Repeats()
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
        now = applied(sheet.regression) if ctx.document.lab == "regression" else sheet.network
        rows = runs and (runs.plan, runs.settings.seed, len(runs.each))
        trains = LABS[ctx.document.lab].trains
        self._headings = score_names(sheet.data, runs, [*(pin.settings for pin in sheet.pins), now], trains)
        titles = self._headings, held_out_name(ctx.document)
        progress = ctx.session.run.progress if trains and not runs else None
        own = sheet.pins and (now, sheet.data.x_names, progress and phrases(now, progress))
        if self._built.changed(sheet.pins, titles, own, rows):
            others = [settings for _, settings in runs.members] if runs and sheet.pins else []
            results = [
                *(pin.result for pin in sheet.pins),
                *((each, None) for each in others),
                (now, progress),
            ]
            self._build(sheet.pins, differences(results), runs, now)
        if self._now and progress:
            own_name, text = self._now
            own_name.setText(text if ctx.session.run.training else until(text, progress))
        ranking = ctx.session.ranking if runs else None
        if runs and self._named.changed(self._names, ranking):
            for k, name in self._names.items():
                name.put(variation.run_name(runs, k) + "  (best)" * bool(ranking and ranking.best == k))
        solved = self._present()
        if solved and (solved.data.x_names, solved.data.y_names) != (sheet.data.x_names, sheet.data.y_names):
            # It is the fit to other columns, on which these pins cannot be scored.
            solved = None
        # A fit goes with the points that it was made from. While it is hidden, so are its scores.
        data, fit = (solved.data, solved.fit) if solved else (sheet.data, None)
        for readout in self._figures.get(None, ()):
            readout.setVisible(trains or "fit" in ctx.document.view.overlays)
        present = self._network() if trains and sheet.pins and not runs else fit
        target = sheet.frame.target
        self._query.ask(scored, sheet.pins, runs, ranking, data, target, trains, present, self._repeats)

    def _network(self) -> Pin | None:
        """The open network, once it is at rest."""
        session = self.ctx.session
        progress, settings = session.run.progress, session.document.sheet.network
        if progress is None or (session.run.playing and progress.status == "ready"):
            return None
        if progress.data is not session.document.data:
            return None
        return Pin(0, settings, progress, validation=session.validation_score)

    def _build(self, pins: tuple[Pin, ...], described: list[str], runs: Runs | None, now: Settings) -> None:
        ctx, table, data = self.ctx, QWidget(), self.ctx.document.data
        self._grid = grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(1, 1)
        self._figures, self._names, self._now = {}, {}, None
        headings = self._headings
        if pins or runs:
            # Two columns cannot both be called validation.
            held = "held out" if "validation" in headings else "validation"
            held = "test" if held_out_name(ctx.document) == "test" else held
            for place, heading in enumerate(headings, 2):
                text = held if heading == "test" else heading
                grid.addWidget(label(text, "note"), 0, place, Qt.AlignmentFlag.AlignRight)
        else:
            ghost = "" if data.raster else ": the pinned one stays as a dashed ghost"
            text = f"Pin a result, change something, and see both{ghost}."
            grid.addWidget(label(text, "muted", wrap=True), 0, 1)
        inputs = input_words(pins, data, now)[0]
        for pin, text, own in zip(pins, described, inputs, strict=False):
            text += own
            if isinstance(pin.settings, NetworkSettings):
                text = until(text, pin.progress)
            elif len(data.y_names) > 1:
                text += f", of {data.y_names[pin.target or 0]}"
            name = label(text, wrap=True)
            tip(name, text)
            restore = tool(ctx, "undo", f"Restore {pin.label}", "", partial(self._restore, pin), 14)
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
            name = label(described[-1] + inputs[-1], wrap=True)
            self._now = name, described[-1] + inputs[-1]
            self._add(None, "now", ctx.theme.accent, name, len(headings))
        grid.setRowStretch(grid.rowCount(), 1)
        self._area.takeWidget().deleteLater()
        self._area.setWidget(table)
        self._query.cancel()

    def _add(
        self, key: int | None, sign: str, ink: str, name: QWidget, figures: int, *actions: QWidget
    ) -> None:
        mark = label(sign, "title")
        # Names of two lines would run into each other.
        name.setContentsMargins(0, 2, 0, 2)
        mark.setStyleSheet(f"color: {ink}")
        self._figures[key] = [Readout(align=Qt.AlignmentFlag.AlignRight) for _ in range(figures)]
        for figure in self._figures[key]:
            figure.setFixedWidth(self.ctx.theme.px(56))
            figure.put("…")
        for place, widget in enumerate((mark, name, *self._figures[key], *actions)):
            self._grid.addWidget(widget, len(self._figures), place)

    def _restore(self, pin: Pin) -> None:
        edit = partial(change_columns, self.ctx) if pin.inputs else self.ctx.edit
        if edit("restore", columns.restored, pin) and pin.inputs:
            self.ctx.say(f"Pin {pin.number} is back, with its inputs. {self.ctx.message}")

    def _pin_run(self, k: int) -> None:
        runs, ranking = self.ctx.session.runs, self.ctx.session.ranking
        if runs and k < len(runs.each):
            self.ctx.edit(
                "pin", variation.with_run_pinned, runs, k, ranking.each[k].score if ranking else None
            )

    def _show_scores(self, found: tuple[Figures, str]) -> None:
        (figures, note), playing = found, self.ctx.session.run.playing
        seen = any("seen" in texts for texts in figures.values())
        self._hint.setText(note + " “Seen”: it was fitted to some of the held-out points." * seen)
        for key, readouts in self._figures.items():
            texts = figures.get(key, ["…" if key is None and playing else "–"] * len(readouts))
            for readout, text, heading in zip(readouts, texts, self._headings, strict=False):
                readout.put(text)
                tip(readout, _UNREPEATED * (heading == "validation" and text == "–"))


def compare_tab(
    ctx: Context, pin_result: Callable[[], object] | None, present: Present = lambda: None
) -> Tab:
    return Tab("compare", "Compare", "Set results side by side.", partial(Compare, ctx, pin_result, present))
