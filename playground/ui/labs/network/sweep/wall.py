"""The wall: a small live fit for each run, labelled by what sets it apart."""

from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from playground.core.numbers import short
from playground.data.dataset import Dataset
from playground.labs.network.sweep_fits import Fits, coloured_by, fits, run_inks
from playground.labs.network.sweep_losses import cell_losses
from playground.scene.mapping import axis_of
from playground.scene.marks import Dots
from playground.scene.pictures import point_marks
from playground.session.phrases import shape_words
from playground.session.queries import Memo
from playground.session.sweeps import COUNT, Runs
from playground.session.variation import SETTINGS, run_name, size_note, value_name
from playground.ui.context import Context
from playground.ui.labs.network.sweep.picker import CENTRE, LEFT, RIGHT, Picker, pointed, shows_test
from playground.ui.plot.painting import (
    CachedPicture,
    Painter,
    density,
    draw_segments,
    draws_pixels,
    fitted,
    image,
    pen,
    pixmap,
)
from playground.ui.style import colour, icon

# The shape that a tile would like, as its width over its height.
_ASPECT = 1.35


def _grid(box: QRectF, columns: int, rows: int, gap: float) -> list[QRectF]:
    """Boxes of one size on whole pixels, row after row."""
    width, height = (box.width() + gap) // columns, (box.height() + gap) // rows
    return [
        QRectF(
            int(box.left() + column * width),
            int(box.top() + line * height),
            max(width - gap, 1),
            max(height - gap, 1),
        )
        for line in range(rows)
        for column in range(columns)
    ]


def _flow(box: QRectF, count: int, gap: float, head: float = 0, within: int = 1) -> list[QRectF]:
    """In as many columns as make the largest tiles, if each box has a `head` and then `within` of them."""

    def size(width: float, height: float, count: int, within: int) -> tuple[float, int]:
        found = []
        for columns in range(1, count + 1):
            rows = ceil(count / columns)
            room = width / columns, height / rows
            side = (
                size(room[0] - gap, room[1] - gap - head, within, 0)[0]
                if within
                else min(room[0] / _ASPECT, room[1])
            )
            # A full last row is worth a little size.
            found.append((side * (count / (rows * columns)) ** 0.5, columns))
        return max(found)

    columns = size(box.width(), box.height(), count, within)[1]
    return _grid(box, columns, ceil(count / columns), gap)[:count]


def _points(runs: Runs, k: int) -> Dataset:
    """The many test points that runs share would hide how few each learns from."""
    data = runs.members[k][0]
    return data.training if COUNT in runs.plan.settings else data


class Wall(Picker):
    # It shows a later moment.
    moved = Signal()

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, "Wall of runs")
        self.fits: Fits | None = None
        self.notice = ""
        # (box, text, colour, alignment) for each heading, and the room for each combination's loss.
        self.headings: list[tuple[QRectF, str, str, Qt.AlignmentFlag]] = []
        self.figures: list[QRectF] = []
        self._inks: list[str] = []
        self._query = ctx.query(self._take)
        self._laid_out, self._marked = Memo(), Memo()
        self._ground = CachedPicture()

    def refresh(self) -> None:
        ctx, runs, view = self.ctx, self.ctx.session.runs, self.ctx.document.view
        if runs is None:
            return
        self.notice = runs.refusal or "Place some points, or choose a preset." * (not len(runs.data))
        if self.notice:
            self._query.cancel()
            self.fits, self.boxes, self.figures, self._laid_out = None, [], [], Memo()
        else:
            width = int((self.width() * self.height() * _ASPECT / len(runs.each)) ** 0.5)
            fine = not (ctx.session.run.playing or ctx.pointer.dragging)
            self._query.ask(
                fits, runs, ctx.document.sheet.frame, self.theme, width, "hard" in view.overlays, fine
            )
            self._lay_out()
        if self._marked.changed(ctx.pointer.run, ctx.session.ranking, self.notice, view):
            self.update()

    @property
    def _most_points(self) -> int:
        # A surface's points have its own colours, and many would hide what the network has made of it.
        surface = self.fits and self.fits.frame.is_map(data := self.fits.runs.data) and not data.classes
        room = (240 if surface else 25) * self.theme.zoom**2
        return min(int(self.boxes[0].width() * self.boxes[0].height() / room) + 1, 600)

    @property
    def thinned(self) -> bool:
        """Whether the tiles have no room for all their points."""
        if self.fits is None or (runs := self.fits.runs).data.raster:
            return False
        return max(len(_points(runs, k)) for k in range(len(runs.each))) > self._most_points

    @property
    def quoted(self) -> Runs | None:
        """The moment whose losses are written over the tiles, if any are."""
        return self.fits.runs if self.fits and self.figures and self.isVisible() else None

    def _take(self, found: Fits) -> None:
        self.fits = found
        self._lay_out()
        self.update()
        self.moved.emit()

    def _lay_out(self) -> None:
        if self.fits is None or not self._laid_out.changed(
            self.fits.runs.members, self.fits.runs.plan, self.size()
        ):
            return
        runs, px = self.fits.runs, self.theme.px
        self._inks, self.headings, self.figures = run_inks(runs.plan, self.theme), [], []
        room = QRectF(self.rect()).adjusted(px(5), 2, -px(4), -px(3))
        cells = self._in_rows(runs, room) if len(runs.plan.varied) == 1 else self._in_table(runs, room)
        tiles = _flow(QRectF(0, 0, cells[0].width(), cells[0].height()), runs.plan.repeats, 2, within=0)
        self.boxes = [tile.translated(cell.topLeft()) for cell in cells for tile in tiles]
        # The card's header tells what there was room for.
        self.ctx.wake()
        self.update()

    def _in_rows(self, runs: Runs, room: QRectF) -> list[QRectF]:
        plan, px = runs.plan, self.theme.px
        count = len(plan.cells)
        head = px(20 if count <= 32 else 14)
        cells = _flow(room, count, px(10 if count <= 32 else 3), head, plan.repeats)
        (varied,) = plan.varied
        firsts = range(0, len(runs.each), plan.repeats)
        wordings = [
            [run_name(runs, k, seed=False) for k in firsts],
            [*map(SETTINGS[varied.setting].text, varied.values)],
        ]
        if plan.equal_size:
            shapes = [shape_words(runs.members[k][1]) for k in firsts]
            brief = [shape.removesuffix(" units") for shape in shapes]
            wordings = [[size_note(runs, k) for k in firsts], shapes, brief, *wordings]
        names = next((each for each in wordings if self.width_of(each, 12) <= cells[0].width()), wordings[-1])
        for k, (cell, name) in enumerate(zip(cells, names, strict=True)):
            self.headings.append(
                (
                    QRectF(cell.left(), cell.top(), cell.width(), head),
                    name,
                    self._inks[k * plan.repeats],
                    LEFT,
                )
            )
        if self.width_of(names, 12) + px(62) < cells[0].width():
            self.figures = [box for box, *_ in self.headings]
        return [cell.adjusted(0, head, 0, 0) for cell in cells]

    def _in_table(self, runs: Runs, room: QRectF) -> list[QRectF]:
        """The first setting runs across, and the second down."""
        px, plan = self.theme.px, runs.plan
        across, down = ([value_name(runs, each.setting, v) for v in each.values] for each in plan.varied)
        left, head, gap = self.width_of(down, 12) + px(8), px(20), px(3 if plan.repeats == 1 else 6)
        width = _grid(room.adjusted(left, 0, 0, 0), len(across), 1, gap)[0].width()
        if self.width_of(across, 12) > width:
            across = [*map(SETTINGS[plan.settings[0]].text, plan.varied[0].values)]
        downwards, step = coloured_by(plan) == 1, ceil(self.width_of(across, 12) / (width + 2))
        # With too little room, a number can stand for its neighbours. Names take turns on several lines.
        lines = step if SETTINGS[plan.settings[0]].titles else 1
        grid = _grid(room.adjusted(left, head + px(15) * (lines - 1), 0, 0), len(across), len(down), gap)
        for k in range(0, len(across), step // lines):
            ink = self.theme.muted if downwards else self._inks[k * len(down) * plan.repeats]
            box = QRectF(grid[k].left(), room.top() + px(15) * (k % lines), width * step + 2, head)
            box.translate(-width * (lines - 1) / 2, 0)
            self.headings.append((box, across[k], ink, CENTRE if step == lines else LEFT))
        for k in range(0, len(down), ceil(px(13) / (grid[0].height() + 2))):
            box = QRectF(room.left(), grid[k * len(across)].center().y() - head / 2, left - px(6), head)
            self.headings.append(
                (box, down[k], self._inks[k * plan.repeats] if downwards else self.theme.muted, RIGHT)
            )
        return [
            grid[line * len(across) + column] for column in range(len(across)) for line in range(len(down))
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, found = self.theme, self.fits
        with QPainter(self) as painter:
            if found is None:
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    self.rect().adjusted(24, 0, -24, 0), CENTRE | Qt.TextFlag.TextWordWrap, self.notice
                )
                return
            runs, is_map = found.runs, found.frame.is_map(found.runs.data)
            shown = "fit" in self.ctx.document.view.overlays or bool(runs.data.raster)
            if is_map and shown:
                self._draw_maps(painter, found)
            self._ground.draw(painter, self.size(), self._draw_ground, self.boxes, runs.members, found.frame)
            if shown and not is_map:
                self._draw_curves(painter, found)
            self._draw_figures(painter, runs)
            for k in filter(runs.failed, range(len(runs.each))):
                box, word = self.boxes[k], "diverged" if runs.each[k].status == "diverged" else "cannot train"
                painter.fillRect(box, colour(theme.card, 0.7))
                painter.fillRect(box, colour(theme.danger, 0.12))
                self.write(
                    painter,
                    box,
                    word if self.width_of([word], 12) < box.width() else "×",
                    theme.danger,
                    12,
                    CENTRE,
                    True,
                )
            if (ranking := self.ctx.session.ranking) and ranking.runs is runs and ranking.best is not None:
                self._flag(painter, self.boxes[ranking.best])
            if (chosen := pointed(self.ctx, runs)) is not None:
                self.outline(painter, self.boxes[chosen], theme.ink)

    def _flag(self, painter: QPainter, box: QRectF) -> None:
        """Marks the best run."""
        theme = self.theme
        self.outline(painter, box, theme.success)
        side = min(theme.px(20), box.height() * 0.6)
        badge = QRectF(box.right() - side, box.top(), side, side)
        painter.setBrush(QColor(theme.success))
        painter.drawRoundedRect(badge, 3, 3)
        icon("best", theme.card).paint(painter, badge.adjusted(1, 1, -1, -1).toRect())

    def _draw_ground(self, painter: QPainter) -> None:
        """What does not change in training: headings, frames and points."""
        assert self.fits is not None
        theme, runs, size = self.theme, self.fits.runs, self.boxes[0].size().toSize()
        for box, text, ink, flags in self.headings:
            self.write(painter, box, text, ink, 12 if box.height() > theme.px(15) else 10, flags, True)
        stamps = {}
        for k, box in enumerate(self.boxes):
            data = _points(runs, k)
            painter.save()
            painter.translate(box.topLeft())
            if draws_pixels(painter):
                if data not in stamps:
                    stamps[data] = pixmap(size, density(painter), partial(self._draw_points, data=data))
                painter.drawPixmap(0, 0, stamps[data])
            else:
                self._draw_points(painter, data)
            painter.restore()

    def _draw_points(self, painter: QPainter, data: Dataset) -> None:
        assert self.fits is not None
        theme, frame, (width, height) = (
            self.theme,
            self.fits.frame,
            (self.boxes[0].width(), self.boxes[0].height()),
        )
        box, is_map = QRectF(0, 0, width, height), frame.is_map(data)
        painter.setClipRect(
            box, Qt.ClipOperation.IntersectClip if painter.hasClipping() else Qt.ClipOperation.ReplaceClip
        )
        painter.setPen(pen(theme.line))
        painter.setBrush(Qt.BrushStyle.NoBrush if is_map else colour(theme.well, 0.55))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
        if data.raster:
            return
        few = data.thinned(self._most_points)
        size = min(max((width * height / max(len(few), 20)) ** 0.5 / 4.5, 2.2), 8)
        # Classes are told by shape and colour, against a ground of the same colours.
        size = max(size, min(height / (20 * theme.zoom), 7)) if is_map and data.classes else size
        marks = [
            replace(mark, size=size)
            for mark in point_marks(few, frame, theme)
            if isinstance(mark, Dots) and mark.look != "ring"
        ]
        painter.setOpacity(0.9 if is_map else 0.6)
        Painter(painter, theme, axis_of(frame, "x", 0, width), axis_of(frame, "y", height, 0)).draw(marks)

    def _draw_maps(self, painter: QPainter, found: Fits) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for box, pixels in zip(self.boxes, found.each, strict=True):
            if found.runs.data.raster:
                painter.drawImage(fitted(box, pixels.shape), image(pixels))
                continue
            # The centres of the outer pixels lie on the tile's edges.
            painter.drawImage(box, image(pixels), QRectF(0.5, 0.5, len(pixels) - 1, len(pixels) - 1))

    def _draw_curves(self, painter: QPainter, found: Fits) -> None:
        """All in one array, and in one call for each colour, since the wall may have hundreds."""
        width, height = self.boxes[0].width(), self.boxes[0].height()
        shares, x = (
            axis_of(found.frame, "y", 0, 1).share(found.each),
            np.linspace(1, width - 1, found.each.shape[-1]),
        )
        before, after = shares[..., :-1], shares[..., 1:]
        ends = np.empty((*before.shape, 4))
        with np.errstate(all="ignore"):
            for place, (own, other, at) in enumerate(((before, after, x[:-1]), (after, before, x[1:]))):
                # An end beyond the tile is drawn back along its stroke, to the edge.
                inside = own.clip(0, 1)
                back = np.where(own == inside, 0, (inside - own) / (other - own))
                ends[..., 2 * place] = np.where(
                    (back < 0) | (back > 1), np.nan, at + back * (x[1] - x[0]) * (1 - 2 * place)
                )
                ends[..., 2 * place + 1] = height * (1 - inside)
        ends += np.array([(box.left(), box.top()) * 2 for box in self.boxes])[:, None, None]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        inks = np.array(self._inks)
        for ink in set(self._inks):
            painter.setPen(pen(ink, min(max(min(width, height) / 30, 1.4), 2.4 * self.theme.zoom)))
            draw_segments(painter, ends[inks == ink].reshape(-1, 4))

    def _draw_figures(self, painter: QPainter, runs: Runs) -> None:
        if self.figures:
            losses = cell_losses(runs, shows_test(self.ctx))
            for box, loss in zip(self.figures, losses.tolist(), strict=True):
                self.write(painter, box, short(loss, 2, steady=True), self.theme.muted, 11.5, RIGHT)
