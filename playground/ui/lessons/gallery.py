"""The lessons of both courses, each with a picture of where it leads."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from math import ceil

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from playground.data.frame import Frame
from playground.lessons.covers import cover
from playground.lessons.library import Lesson, shipped
from playground.scene.mapping import Axis
from playground.scene.marks import Mark
from playground.scene.theme import Theme
from playground.ui.lessons.controller import Lessons
from playground.ui.lessons.ticks import draw_ticks
from playground.ui.plot.painting import Painter, pen
from playground.ui.style import font, icon
from playground.ui.widgets.basics import View, button, column, label, plain, row, scrolling, tip


class Tile(QAbstractButton):
    def __init__(self, theme: Theme, number: int, lesson: Lesson) -> None:
        super().__init__()
        self.cover: tuple[Frame, list[Mark]] | None = None
        self.done: tuple[bool, ...] = ()
        self._theme, self._number, self._lesson = theme, number, lesson
        self.setAccessibleName(lesson.title)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setFixedHeight(theme.px(80))
        tip(self, f"{len(lesson.step)} steps. Your own work waits until you leave the lesson.")

    def put(self, done: tuple[bool, ...]) -> None:
        self.done = done
        self.setAccessibleDescription(f"{sum(done)} of {len(done)} steps done")
        self.update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, px = self._theme, self._theme.px
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        picture = QRectF(px(7), px(7), (box.height() - px(13)) * 1.15, box.height() - px(13))
        title = f"{self._number}. {self._lesson.title}"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.accent if self.underMouse() or self.hasFocus() else theme.line))
            painter.setBrush(QColor(theme.card))
            painter.drawRoundedRect(box, 10, 10)
            words = box.adjusted(picture.right() + px(12), px(9), -px(8), -px(4))
            for text, face, ink in (
                (title, font(theme, 13.5, True, steady=False), theme.ink),
                (self._lesson.summary, font(theme, 12, steady=False), theme.muted),
            ):
                painter.setFont(face)
                painter.setPen(QColor(ink))
                painter.drawText(words, Qt.TextFlag.TextWordWrap, text)
                words.setTop(painter.boundingRect(words, Qt.TextFlag.TextWordWrap, text).bottom() + px(3))
            if any(self.done):
                bar = QRectF(words.left(), box.bottom() - px(14), words.width() - px(2), px(8))
                draw_ticks(painter, theme, bar.adjusted(0, 0, -px(18), 0), self.done)
                if all(self.done):
                    corner = QRectF(bar.right() - px(16), bar.center().y() - px(9), px(16), px(16))
                    icon("check", theme.success).paint(painter, corner.toRect())
            window = QPainterPath()
            window.addRoundedRect(picture, 6, 6)
            painter.fillPath(window, QColor(theme.well))
            if self.cover:
                frame, marks = self.cover
                painter.setClipPath(window)
                x, y = (
                    Axis(frame.x, picture.left(), picture.right()),
                    Axis(frame.y, picture.bottom(), picture.top()),
                )
                Painter(painter, theme, x, y).draw(marks)


class Gallery(View):
    def __init__(self, lessons: Lessons, trigger: Callable[[str], object]) -> None:
        super().__init__(lessons.ctx)
        ctx, self._lessons = self.ctx, lessons
        self.tiles: dict[str, Tile] = {}
        self._courses: list[tuple[QGridLayout, list[Tile]]] = []
        self._covers = ctx.query(self._take_cover)
        content = QWidget()
        content.setObjectName("page")
        courses = row(on=content, gap=ctx.theme.px(22), margins=(8, 0, 8, 4))
        for course, members in groupby(shipped().items(), lambda item: item[1].course):
            grid, tiles = QGridLayout(), []
            grid.setSpacing(8)
            for number, (name, lesson) in enumerate(members, 1):
                self.tiles[name] = tile = Tile(ctx.theme, number, lesson)
                tile.clicked.connect(partial(lambda name, _=False: lessons.resume(name), name))
                tiles.append(tile)
            self._courses.append((grid, tiles))
            courses.addLayout(column(label(course, "large"), (grid, 100), None, gap=8), 1)
        write = button(
            ctx, "Write your own", "Turn what is on screen into steps.", partial(trigger, "author")
        )
        back = button(
            ctx, "Close", "Close the gallery (Ctrl+L).", partial(lessons.toggle, "gallery"), "close"
        )
        hint = label(
            "Each lesson is a few steps on the live playground. Your own work waits until you leave.",
            "muted",
            True,
        )
        self._resume = button(ctx, "Continue", "Go on where you left off.", self._go_on, "play", "primary")
        self._next = ""
        column(row((hint, 1), self._resume, write, back, margins=(8, 2)), (scrolling(content), 1), on=self)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        for name, tile in self.tiles.items():
            tile.put(self._lessons.ticks.of(shipped()[name]))
        names, latest = [*self.tiles], self._lessons.latest
        onward = names[names.index(latest) :] if latest in names else []
        self._next = next((name for name in onward if not all(self.tiles[name].done)), "")
        self._resume.setVisible(bool(self._next))
        if self._next:
            self._resume.setText(plain(f"Continue: {shipped()[self._next].title}"))

    def _go_on(self) -> None:
        self._lessons.resume(self._next)

    def refresh(self) -> None:
        # One at a time, so that a lesson that is clicked need not wait for them all.
        if name := next((name for name, tile in self.tiles.items() if tile.cover is None), None):
            self._covers.ask(cover, name, self.theme)

    def _take_cover(self, result: tuple[str, Frame, list[Mark]]) -> None:
        name, frame, marks = result
        self.tiles[name].cover = frame, marks
        self.tiles[name].update()
        self.ctx.wake()

    def resizeEvent(self, event: QResizeEvent) -> None:
        px = self.theme.px
        across = 2 if self.width() >= px(1160) else 1
        rows = max(ceil(len(tiles) / across) for _, tiles in self._courses)
        # One height for both courses: all in sight if that leaves room for their words.
        height = min(max((self.height() - px(84)) // rows - 8, px(92 if across > 1 else 80)), px(120))
        for grid, tiles in self._courses:
            for place, tile in enumerate(tiles):
                tile.setFixedHeight(height)
                grid.removeWidget(tile)
                grid.addWidget(tile, *divmod(place, across))
