"""What is varied, over which values, and from how many seeds."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QSizePolicy

from playground.session import edits, variation
from playground.session.document import Document
from playground.session.sweeps import SEED
from playground.session.variation import SETTINGS
from playground.ui.context import Context
from playground.ui.widgets.basics import button, column, label, row, tip, tool
from playground.ui.widgets.inputs import Choice, Entry

_REPEATS = (1, 3, 5, 10, 20)
_VALUES = "The values to try, with commas between them. 0..9 stands for the whole numbers from 0 to 9."


class PlanBar(QFrame):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx, px = ctx, ctx.theme.px
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        names = "First", "Second"
        self.settings = [
            Choice(f"{name} setting", partial(self._edit, variation.with_varied, k))
            for k, name in enumerate(names)
        ]
        self.values = [
            Entry(ctx, f"{name} values", partial(self._edit, variation.with_values, k))
            for k, name in enumerate(names)
        ]
        self.repeats = Choice(
            "Seeds", lambda count: self._edit(partial(variation.with_options, repeats=count))
        )
        self.equal = button(
            ctx,
            "Equal size",
            "Give each depth the width that comes nearest to this network's number of parameters.",
            lambda: self._edit(partial(variation.with_options, equal_size=self.equal.isChecked())),
            role="quiet",
        )
        self.overlay = button(
            ctx,
            "Overlay",
            "Draw all the fits on the canvas, to see where they disagree.",
            lambda: ctx.edit("", edits.with_overlay, "runs", self.overlay.isChecked()),
            role="quiet",
        )
        leave = tool(
            ctx,
            "close",
            "Stop varying",
            "Go back to the one run.",
            partial(self._edit, variation.with_plan, None),
            14,
        )
        self.error = label("", "error", wrap=True)
        self.error.hide()
        for choice, entry in zip(self.settings, self.values, strict=True):
            choice.setFixedWidth(px(104))
            entry.setMinimumWidth(px(50))
            tip(entry, _VALUES)
        tip(self.settings[1], "A second setting gives every combination of the two, and a heat map.")
        self.repeats.setFixedWidth(px(94))
        self.equal.setCheckable(True)
        self.overlay.setCheckable(True)
        first, second = (
            (choice, (entry, 1)) for choice, entry in zip(self.settings, self.values, strict=True)
        )
        parts = (
            label("Vary", "title"),
            *first,
            label("and", "muted"),
            *second,
            self.repeats,
            self.equal,
            self.overlay,
        )
        column(row(*parts, leave, gap=5), self.error, on=self, gap=3, margins=(11, 5, 5, 5))
        ctx.bind(self._refresh)

    def _edit(self, change: Callable[..., Document], *arguments: Any) -> None:
        if not self.ctx.edit("vary", change, *arguments):
            self.error.setText(self.ctx.message)
        self.ctx.rebind()

    def _refresh(self) -> None:
        ctx, sheet = self.ctx, self.ctx.document.sheet
        self.error.setVisible(ctx.message_is_error and ctx.message == self.error.text())
        if (plan := sheet.sweep) is None:
            return
        for place, (choice, entry) in enumerate(zip(self.settings, self.values, strict=True)):
            own = plan.varied[place] if place < len(plan.varied) else None
            name = own.setting if own else None
            offered = [
                (key, each.title)
                for key, each in SETTINGS.items()
                if key == name or not (key in plan.settings or each.barred(sheet))
            ]
            choice.put([(None, "nothing")] * place + offered, name)
            entry.setVisible(own is not None)
            entry.put(variation.values_text(own) if own else "")
        counts = sorted({*_REPEATS, plan.repeats})
        self.repeats.put([(count, f"{count} seed{'s' * (count > 1)}") for count in counts], plan.repeats)
        self.repeats.setVisible(SEED not in plan.settings)
        tip(self.repeats, "Repeat each run from other starting weights, for a median and a band.")
        self.equal.setVisible("depth" in plan.settings)
        self.equal.setChecked(plan.equal_size)
        self.overlay.setVisible(not sheet.data.raster)
        self.overlay.setChecked("runs" in ctx.document.view.overlays)
