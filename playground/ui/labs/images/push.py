"""A slider that pushes the picture along its gradient, until the network reads another class."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from playground.core.numbers import percent
from playground.labs.images.held import Push
from playground.labs.images.tiles import inked, signed
from playground.scene import shading
from playground.ui.context import Context
from playground.ui.labs.images.easel import Easel
from playground.ui.widgets.basics import column, label, row, tip
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Choice, Slider

_POSITIONS = 100


class Sum(Easel):
    """The picture, plus the change, is the pushed picture."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, "Pushed picture")
        self.push: Push | None = None

    @property
    def step(self) -> int:
        return (
            round(self.ctx.document.walk.push / _POSITIONS * (len(self.push.pictures) - 1))
            if self.push
            else 0
        )

    def draw(self, painter: QPainter) -> None:
        theme, px, push = self.theme, self.theme.px, self.push
        if push is None:
            return self.notice(painter, "There is no picture to push.")
        first, now = push.pictures[0], push.pictures[self.step]
        change, gap = now - first, px(16)
        side = min((self.width() - 2 * gap - px(8)) / 3, self.height() - px(84))
        left, top = (self.width() - 3 * side - 2 * gap) / 2, (self.height() - side - px(84)) / 2 + px(20)
        # The change is drawn on the scale of the whole push, so that it grows with the slider.
        whole = push.pictures[-1] - first
        scale = np.nan_to_num(np.abs(signed(whole)).max()) / (np.abs(whole).max() or 1)
        parts = inked(first, theme), shading.diverging(change * scale, theme), inked(now, theme)
        for k, (pixels, title) in enumerate(zip(parts, ("picture", "change", "pushed"), strict=True)):
            box = QRectF(left + k * (side + gap), top, side, side)
            self.picture(painter, box, pixels)
            self.write(painter, QRectF(box.left(), top - px(20), side, px(18)), title)
            if k:
                self.write(painter, QRectF(box.left() - gap, top, gap, side), "+="[k - 1], size=15)
            large = QRectF(box.left() - gap / 2, box.bottom() + px(4), side + gap, px(36))
            small = QRectF(large.left(), large.bottom(), large.width(), px(18))
            if k == 1:
                self.write(painter, large, percent(float(np.abs(change).mean())), theme.ink, 15)
                self.write(painter, small, "per pixel")
            elif np.isfinite(chances := push.chances[self.step if k else 0]).all():
                best = int(chances.argmax())
                name = push.classes[best]
                self.write(painter, large, name, theme.classes[best], 32 if len(name) < 4 else 16, bold=True)
                self.write(painter, small, f"{percent(float(chances[best]), 0)} sure")


class PushCard(Card):
    def __init__(self, ctx: Context) -> None:
        self.sum, self.towards = Sum(ctx), Choice("Towards", partial(ctx.set, "walk.towards"))
        self.slider = Slider("Push", _POSITIONS + 1, partial(ctx.set, "walk.push"), lambda: None)
        self.towards.setMinimumWidth(ctx.theme.px(120))
        body = QWidget()
        column((self.sum, 1), row(label("Push"), (self.slider, 1), margins=(8, 0, 8, 8), gap=10), on=body)
        super().__init__(ctx, "Fool it", body, None, self.towards)
        self.picture = self.sum
        self.setAccessibleName("Fool it")
        ctx.bind(self._show_place)

    def _show_place(self) -> None:
        walk, classes = self.ctx.document.walk, self.ctx.document.data.classes
        options = [(None, "to any class"), *((k, f"to {name}") for k, name in enumerate(classes))]
        self.towards.put(options, walk.towards if walk.towards in range(len(classes)) else None)
        self.slider.put(walk.push)
        self.sum.update()

    def put(self, push: Push | None) -> None:
        self.sum.push = push
        movable = push is not None and len(push.pictures) > 1
        self.slider.setEnabled(movable)
        hint = "Move the picture along the gradient, which is worked out anew after each small step."
        tip(self.slider, hint if movable else "There is no gradient to follow.")
        self.sum.update()

    def go_to_end(self, far: bool) -> bool:
        """False if it is there already."""
        before, actions = self.slider.value(), self.slider.SliderAction
        self.slider.triggerAction(actions.SliderToMaximum if far else actions.SliderToMinimum)
        return self.slider.value() != before
