"""A slider beside a typed number, for a value whose range depends on the fit."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from playground.core.numbers import short
from playground.ui.context import Context
from playground.ui.widgets.basics import Readout, row, tip
from playground.ui.widgets.inputs import Entry, Slider


class NumberSlider(QWidget):
    def __init__(
        self, ctx: Context, hint: str, slide: Callable[[float], object], enter: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._values: Sequence[float] = ()
        self.title = Readout()
        self.title.setFixedWidth(ctx.theme.px(34))
        self.slider = Slider("", 1, lambda position: slide(self._values[position]), lambda: None)
        self.entry = Entry(ctx, "", enter)
        self.entry.setProperty("role", "value")
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.entry.setFixedWidth(ctx.theme.px(72))
        row(self.title, (self.slider, 1), self.entry, on=self, gap=4)
        tip(self, hint)

    def put(self, name: str, values: Sequence[float], value: float) -> None:
        self._values = values
        self.title.put(name)
        tip(self.title, name if len(name) > 4 else "")
        self.slider.setAccessibleName(name)
        self.entry.setAccessibleName(f"{name} value")
        self.slider.blockSignals(True)
        self.slider.setMaximum(len(values) - 1)
        self.slider.setPageStep(len(values) // 10)
        self.slider.blockSignals(False)
        self.slider.put(min(range(len(values)), key=lambda position: abs(values[position] - value)))
        self.entry.put(short(value))
