"""The panel that chooses and generates points."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolButton, QWidget

from playground.core import limits
from playground.core.numbers import counted
from playground.data.choosing import tests_last
from playground.data.dataset import Dataset, Recipe
from playground.data.frame import Frame
from playground.data.kinds import KINDS
from playground.data.presets import PRESETS, generate
from playground.files import datasets
from playground.scene.mapping import Axis
from playground.scene.marks import Dots
from playground.scene.pictures import point_marks
from playground.scene.theme import Theme
from playground.session import edits
from playground.session.document import Document
from playground.ui.context import Context
from playground.ui.plot.painting import Painter
from playground.ui.shell import columns, pictures
from playground.ui.style import font
from playground.ui.widgets.basics import button, column, scrolling, tool
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import Entry, Segments


def _regenerated(document: Document, name: str, value: Any) -> Document:
    """Error bars that were dragged go with their points, and the new ones get the usual size."""
    data, sigma = document.data, document.sheet.regression.sigma
    if sigma in data.other_names and sigma not in data.table.formulas:
        sizes = data.values(sigma)
        if len(sizes := sizes[sizes > 0]):
            document = document.set("regression.sigma", f"{np.median(sizes):.3g}")
    return edits.with_recipe(document, name, value)


def _of_recipe(name: str, text: str, hint: str, shown: Callable[[Recipe], bool] = lambda _: True) -> Control:
    def applies(document: Document) -> bool:
        recipe = document.data.recipe
        return bool(
            recipe and not (recipe.preset in PRESETS and PRESETS[recipe.preset].fixed) and shown(recipe)
        )

    def changed(document: Document, value: Any) -> Document:
        return _regenerated(document, name, value)

    return Control(f"recipe.{name}", text, hint, lambda d: getattr(d.data.recipe, name), changed, applies)


def _reseeded(document: Document) -> Document:
    recipe = document.data.recipe
    return _regenerated(document, "seed", (recipe.seed + 1) % 2**32 if recipe else 0)


def _summary(document: Document) -> str:
    data = document.data
    held = f", {data.test_count:,} of them held out" if data.test_count else ""
    gaps = int(data.table.aside.sum())
    aside = f" Left out: {counted(gaps, 'row')} with a gap." if gaps else ""
    return f"{counted(len(data), 'picture' if data.raster else 'point')}{held}.{aside} {data.source}".strip()


def _thumbnail(data: Dataset, theme: Theme, width: int, height: int) -> QPixmap:
    """Drawn at twice the size, so that it is sharp on any screen."""
    frame, data = Frame.of(data), data.thinned(260)
    data = replace(data, test=data.test & False)
    size = (width / 14 if len(data) < 30 else width / (11 if data.kind == "surface" else 20)) / theme.zoom
    dots = [
        replace(m, size=size, rim=m.colour) for m in point_marks(data, frame, theme) if isinstance(m, Dots)
    ]
    picture = QPixmap(2 * width, 2 * height)
    picture.setDevicePixelRatio(2)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        Painter(painter, theme, Axis(frame.x, 0, width), Axis(frame.y, height, 0)).draw(dots)
    return picture


class Presets(QWidget):
    """Thumbnails of the open kind's presets, made when that kind is first shown."""

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.ctx = ctx
        self.buttons: dict[str, QToolButton] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 2, 0, 2)
        self._grid.setSpacing(4)

    def put(self, document: Document) -> None:
        ctx, recipe = self.ctx, document.data.recipe
        size = QSize(ctx.theme.px(48), ctx.theme.px(KINDS[document.kind].thumbnail_height))
        for place, preset in enumerate(each for each in PRESETS.values() if each.kind == document.kind):
            if preset.name not in self.buttons:
                choose = partial(ctx.edit, "preset", edits.with_preset, preset.name)
                self.buttons[preset.name] = each = tool(ctx, "", preset.title, "", choose)
                each.setProperty("role", "thumb")
                each.setCheckable(True)
                # A third of the panel, less margins and a scroll bar that do not follow the zoom.
                room = ctx.theme.px(75) - 19
                wide = QFontMetrics(font(ctx.theme, 10.5)).horizontalAdvance(preset.title) > room
                each.setText(preset.title.replace(" ", "\n") if wide else preset.title)
                each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
                each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
                each.setIconSize(size)
                each.setIcon(_thumbnail(generate(preset.recipe), ctx.theme, size.width(), size.height()))
                self._grid.addWidget(each, *divmod(place, 3))
        for name, each in self.buttons.items():
            each.setVisible(PRESETS[name].kind == document.kind)
            each.setChecked(recipe is not None and recipe.preset == name)


class DataPanel(QFrame):
    def __init__(self, ctx: Context, trigger: Callable[[str], object]) -> None:
        super().__init__()
        self.setObjectName("side")
        self.form = Form(ctx, margins=(10, 8, 10, 8), label_width=62)
        form = self.form.section("Data")
        kinds = [(name, kind.title, kind.hint) for name, kind in KINDS.items()]
        self.kinds = Segments(ctx, kinds, lambda kind: ctx.edit("kind of data", edits.with_kind, kind))
        self.kinds.setProperty("tight", True)
        form.add(Control("kind"), self.kinds, lambda document: self.kinds.put(document.kind))
        self.presets = Presets(ctx)
        # The choice among a table's columns takes the room of the pictures.
        form.add(
            Control("presets", shown=lambda d: not (columns.has_choice(d) or pictures.are_open(d))),
            self.presets,
            self.presets.put,
        )
        form.choice(
            Control(
                "presets",
                "Preset",
                "Generated points.",
                lambda _: None,
                edits.with_preset,
                columns.has_choice,
            ),
            lambda d: [(each.name, each.title) for each in PRESETS.values() if each.kind == d.kind],
            otherwise="Presets",
        )
        columns.fill(form)
        pictures.fill(form, trigger)
        self._recipe_controls(form)
        form.note(Control("summary"), _summary)
        self._own_data(self.form.section("Other data"), trigger)
        content = QWidget()
        column(self.form, None, on=content)
        column(scrolling(content), on=self, margins=(1, 5, 1, 5))

    def _recipe_controls(self, form: Form) -> None:
        ctx = form.ctx
        counts = (5, 8, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 600, 1000, 2000, 5000)
        form.slider(_of_recipe("count", "Points", "How many points to generate."), counts)
        noises = [0.0, 0.02, *(step / 20 for step in range(1, 21))]
        form.slider(_of_recipe("noise", "Noise", "How far points stray from the pattern."), noises)
        control = _of_recipe(
            "classes",
            "Classes",
            "How many classes.",
            lambda r: r.preset in PRESETS and PRESETS[r.preset].has_classes,
        )
        form.slider(control, range(2, limits.CLASSES + 1))
        form.slider(
            Control(
                "test_share",
                "Test",
                "The share of points held out. They judge the fit without taking part in it.",
                lambda d: d.data.test_count / max(len(d.data), 1),
                edits.with_test_share,
                barred=lambda d: None if len(d.data) > 1 else "At least two points are needed.",
            ),
            [step / 20 for step in range(19)],
            percent=True,
        )
        form.switch(
            Control(
                "test_last",
                "Test on the last points",
                "For a time series: hold out the latest points, so that the test is a forecast.",
                lambda d: tests_last(d.data),
                edits.with_last_tested,
                lambda d: d.data.is_table and len(d.data) > 2,
            )
        )
        dice = tool(
            ctx, "dice", "New sample", "Generate a fresh sample.", lambda: ctx.edit("sample", _reseeded)
        )
        hint = "Which random sample this is. The same number gives the same points."
        form.number(_of_recipe("seed", "Sample", hint), dice, whole=True)

    def _own_data(self, form: Form, trigger: Callable[[str], object]) -> None:
        ctx = form.ctx
        hint = "Open a table or a saved project. You can also drop or paste one."
        opener = button(ctx, "Open…", hint, partial(trigger, "open"), "open")
        hint = "Show the points as a table, and type in your own."
        table = button(ctx, "Table", hint, partial(trigger, "table"), "table")
        table.setCheckable(True)

        def show_table(document: Document) -> None:
            table.setChecked(ctx.pointer.table_open)
            table.setVisible(not pictures.are_open(document))

        form.line(Control("files"), opener, table, refresh=show_table)
        form.choice(
            Control(
                "datasets",
                "Real",
                "Measured data that comes with the playground.",
                lambda _: None,
                datasets.opened,
            ),
            [(entry.name, entry.title) for entry in datasets.catalogue()],
            otherwise="Datasets",
        )
        self.formula = Entry(
            ctx, "Generate points from", lambda text: text and ctx.edit("formula", edits.with_formula, text)
        )
        self.formula.setPlaceholderText("points on x^2")
        form.line(
            Control(
                "formula",
                "Generate",
                "Make new points from a function of x, or of x1 and x2. To fit one, choose Model > Formula.",
            ),
            self.formula,
            refresh=lambda document: self.formula.put(
                document.data.recipe.formula if document.data.recipe else ""
            ),
        )
