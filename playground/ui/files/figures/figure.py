"""Draws one of a document's panels again in a studio, and takes it out of its card on to a sheet."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from playground.core.errors import InputError
from playground.core.numbers import listed
from playground.regression.fit import Fit
from playground.scene.pictures import MOST_MARKERS
from playground.scene.theme import LIGHT, Theme
from playground.session.document import Document
from playground.session.labs import LABS
from playground.ui.canvas.card import Canvas
from playground.ui.diagram.diagram import Diagram
from playground.ui.files import pictures
from playground.ui.files.figures.captions import Captions, about, captions
from playground.ui.files.figures.residuals import Residuals, finer, residuals
from playground.ui.files.figures.sheet import MEDIA, Sheet
from playground.ui.files.figures.tile_axes import TileAxes
from playground.ui.files.studio import Studio, tidy, visible
from playground.ui.labs.images.gallery import Matrix
from playground.ui.labs.network.sweep.wall import Wall
from playground.ui.labs.regression.lab import RegressionLab
from playground.ui.plot.plot import POINTS, Plot
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Choice, Segments, Slider

# The share of the panel's height that the residuals take.
_STRIP = 0.3
# How many times its usual size a figure may become, to hold a panel that would scroll.
_MOST_GROWTH = {"page": 8, "slide": 2}


class Options(NamedTuple):
    medium: str = "page"
    # None is the panel's own.
    title: str | None = None
    equation: bool = True
    legend: bool = True
    residuals: bool = True


class Figure:
    """`done` is called each time that it is drawn. `original` is the panel's card in the window, if any."""

    def __init__(
        self,
        document: Document,
        panel: str,
        theme: Theme,
        options: Options,
        done: Callable[["Figure"], object],
        original: Card | None = None,
    ) -> None:
        if limit := LABS[document.lab].refusal(document.kind):
            raise InputError(limit.reason)
        self.options, self._done = options, done
        self.studio = studio = Studio(LIGHT if options.medium == "page" else theme, document)
        self.sheet = Sheet(studio, studio.theme)
        self.captions = Captions("", "", [])
        self.residuals: Residuals | None = None
        self.axes: TileAxes | None = None
        self.strip = Plot(studio.ctx, "Residuals")
        self.strip.setParent(self.sheet)
        studio.ctx.refusal = lambda _: "A figure changes nothing."
        if original:
            ctx, session = studio.ctx, original.ctx.session
            ctx.hold(original.ctx.hand)
            ctx.session.validator.latest = session.validator.latest
            ctx.session.ranker.latest = session.ranking
        studio.resize(1100, 700)
        studio.show()
        studio.ctx.frame()
        cards = {card.name.lower(): card for card in visible(studio, Card)}
        if panel.lower() not in cards:
            studio.stop()
            raise InputError(f"There is no panel '{panel}' on show. There are {listed(list(cards))}.")
        self.card = cards[panel.lower()]
        self.picture = self.card.picture
        if pictures.shown_name(self.card) == "Compare":
            studio.session.score()
        # Hidden panels compute nothing, but those of a mode draw on each other.
        studio.ctx.point(maximised="" if document.view.mode else self.card.name)
        chosen = _chosen(original) if original else []
        self._choices = [(type(each), each.accessibleName(), value) for each, value in chosen]
        self._placed = False
        studio.direct(self._drawing())

    def change(self, options: Options) -> None:
        """Of all but the medium, which has its own theme."""
        self.options = options
        if self._placed:
            self.studio.direct(self._arranging())

    def image(self) -> QImage:
        scale = MEDIA[self.options.medium].pixels / self.sheet.width()
        image = pictures.pixels(self.sheet, self.studio.theme.card, scale)
        per_metre = round(image.width() / MEDIA[self.options.medium].inches / 0.0254)
        image.setDotsPerMeterX(per_metre)
        image.setDotsPerMeterY(per_metre)
        return image

    def file(self, suffix: str) -> bytes:
        if suffix == ".png":
            return pictures.png(self.image())
        inches = MEDIA[self.options.medium].inches
        return pictures.drawing(self.sheet, self.studio.theme.card, suffix, inches, self._said().title)

    @property
    def _fit(self) -> Fit | None:
        return self.studio.lab.fit if isinstance(self.studio.lab, RegressionLab) else None

    def _drawing(self) -> Iterator[None]:
        ctx, card = self.studio.ctx, self.card
        for choice in self._choices:
            if _choose(card, *choice):
                ctx.wake()
                yield
        fit = self._fit
        self.captions = captions(card, fit)
        document, progress = ctx.document, ctx.session.run.progress
        data, frame = document.data, document.sheet.frame
        model = fit or (progress.checkpoint.network if progress and document.lab == "network" else None)
        if isinstance(card, Canvas) and card.board.marks("fit") and model and not frame.is_map(data):
            query = ctx.query(lambda found: setattr(self, "residuals", found))
            query.ask(residuals, model, data, frame, ctx.theme)
            ctx.wake()
            yield
        if isinstance(card, Canvas):
            card.board.draw("points", finer(card.board.marks("points")), POINTS)
        if len(plots := visible(self.picture, Plot)) == 1 and visible(self.picture, Choice):
            # Its axes say what was chosen.
            self.picture = plots[0]
        tidy(self.picture, ctx.theme)
        self.picture.setParent(self.sheet)
        self.picture.show()
        if isinstance(self.picture, Wall) and not data.raster:
            self.axes = TileAxes(self.picture, self.sheet)
            self.axes.show()
        self._placed = True
        yield from self._arranging()

    def _said(self) -> Captions:
        said, options = self.captions, self.options
        if options.residuals and self.residuals and self.residuals.sampled:
            said = said._replace(about=f"{said.about} · residuals of a sample of {MOST_MARKERS:,}")
        if options.title is not None:
            # A figure with no title has a caption in its document.
            said = said._replace(title=options.title, about=said.about * bool(options.title.strip()))
        said = said if options.equation else said._replace(equation=None, numbers=())
        return said if options.legend else said._replace(legend=[])

    def _arranging(self) -> Iterator[None]:
        name, picture = self.options.medium, self.picture
        medium, plots = MEDIA[name], len(visible(picture, Plot)) + isinstance(picture, Plot)
        stretches = plots or isinstance(picture, Diagram) or visible(picture, Diagram)
        size = QSize(medium.width, medium.height)
        if plots > 1:
            size = size * 1.35 if name == "slide" else QSize(round(1.65 * medium.width), medium.height)
        for attempt in range(5):
            place = self.sheet.arrange(self._said(), medium, size)
            self._place(place)
            # Twice, as laying out what the first answers bring asks for more.
            for _ in range(2):
                self.studio.ctx.wake()
                yield
            wider, taller = _lacking(picture)
            if name == "slide":
                grown = size * max(1 + wider / place.width(), 1 + taller / place.height())
            elif wider or taller or stretches or attempt:
                grown = size + QSize(wider, taller * (not wider))
            else:
                grown = size - QSize(0, _blank(pictures.pixels(picture, self.studio.theme.card, 1)))
            grown = grown.boundedTo(QSize(2 * medium.width, _MOST_GROWTH[name] * medium.height))
            # A card's note tells what there was room for.
            said = self.captions._replace(about=about(self.card, self._fit))
            if (grown, said) == (size, self.captions):
                break
            size, self.captions = grown, said
        self._done(self)

    def _place(self, place: QRect) -> None:
        picture, strip = self.picture, self.strip
        if self.axes:
            self.axes.setGeometry(place)
            place = place.marginsRemoved(self.axes.margins)
        found = self.residuals if self.options.residuals else None
        height = max(round(_STRIP * place.height()), 84) if found else 0
        picture.setGeometry(place.adjusted(0, 0, 0, -height))
        strip.setGeometry(place.adjusted(0, place.height() - height, 0, 0))
        strip.setVisible(bool(found))
        if isinstance(picture, Plot) and self.residuals:
            frame, reach = self.studio.ctx.document.sheet.frame, self.residuals.reach
            strip.y_ticks = self.residuals.ticks
            strip.frame(frame.x, (-reach, reach), frame.x_log)
            strip.name_axes(picture.names[0], "residual")
            strip.draw("residuals", self.residuals.marks)
            picture.stand_on(strip if found else None)


def _chosen(card: Card) -> list[tuple[QWidget, Any]]:
    """The controls within a card, and their values, of which some are no part of the document."""
    return [
        *(
            (each, next((key for key, one in each.buttons.items() if one.isChecked()), None))
            for each in visible(card, Segments)
        ),
        *((each, each.currentIndex()) for each in visible(card, Choice)),
        *((each, each.value()) for each in visible(card, Slider)),
        *((each, each.chosen) for each in visible(card, Matrix)),
    ]


def _choose(card: Card, kind: type[QWidget], name: str, value: Any) -> bool:
    """Sets the control of that name as the user would. Returns whether there was anything to change."""
    for each, own in _chosen(card):
        if (type(each), each.accessibleName()) != (kind, name) or own == value:
            continue
        if isinstance(each, Segments) and value in each.buttons:
            each.buttons[value].click()
        elif isinstance(each, Choice) and 0 <= value < each.count():
            each.activated.emit(value)
        elif isinstance(each, Slider):
            each.setValue(value)
        elif isinstance(each, Matrix):
            each.chosen = value
        else:
            continue
        return True
    return False


def _lacking(picture: QWidget) -> tuple[int, int]:
    """How much more width and height it would take to show everything."""
    wider = taller = 0
    for area in visible(picture, QAbstractScrollArea):
        across, down, seen = area.horizontalScrollBar(), area.verticalScrollBar(), area.viewport()
        # A table scrolls by rows, and not by pixels.
        if across.isVisible():
            wider = max(wider, ceil(across.maximum() * seen.width() / max(across.pageStep(), 1)))
        if down.isVisible():
            taller = max(taller, ceil(down.maximum() * seen.height() / max(down.pageStep(), 1)))
    return wider, taller


def _blank(image: QImage) -> int:
    """How many of its rows lie in wide empty stretches, which a page can do without."""
    rows = np.array(image.constBits()).reshape(image.height(), -1)
    inked = np.flatnonzero((rows != 255).any(axis=1))
    gaps = np.diff(np.r_[-1, inked, len(rows)]) - 1
    return int((gaps[gaps > 40] - 16).sum()) if len(inked) else 0
