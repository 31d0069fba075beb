"""A seeded monkey at the real window: random clicks, drags, keys, loads and saves while training runs."""

import random
from math import inf
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QToolButton,
    QWidget,
)

from playground.data.arrays import from_arrays
from playground.files import project
from playground.files.replacing import ProjectFile
from playground.lessons.actions import perform
from playground.lessons.library import shipped
from playground.scene.pictures import MOST_MARKERS, fitted_span, line_levels
from playground.session import edits, variation
from playground.ui.canvas.board import Board
from playground.ui.diagram.diagram import Diagram
from playground.ui.plot.plot import Plot
from playground.ui.widgets.vary import vary
from tests.ui.driver import LEFT, NONE

TEXTS = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "16",
    "-1",
    "0.5",
    "0,25",
    "1e300",
    "-1e300",
    "1e-300",
    "1e999",
    "nan",
    "",
    "abc",
    "<b>&x",
    "=1+1",
    "x^2",
    "1/x",
    "ln(x)",
    "sin(1/x)",
    "x*y",
    "9^9^9",
    "(",
]
KEYS = [
    "Space",
    "Space",
    "Space",
    "S",
    "Shift+S",
    "R",
    "N",
    "H",
    "F",
    "T",
    "G",
    "P",
    "B",
    "C",
    "V",
    "E",
    "M",
    "1",
    "2",
    "3",
    ".",
    "A",
    "Ctrl+Up",
    "Ctrl+Down",
    "Esc",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
    "Ctrl+1",
    "Ctrl+2",
    "Ctrl+2",
    "Ctrl+3",
    "Ctrl+T",
    "PgDown",
    "PgUp",
    "Left",
    "Right",
    "Right",
    "Up",
    "Down",
    "Delete",
    "Return",
    "[",
    "]",
    "Tab",
]
RARE_KEYS = [
    "Ctrl+L",
    "Ctrl+D",
    "F5",
    "Ctrl+0",
    "Ctrl+-",
    "Ctrl+=",
    "F1",
    "Ctrl+N",
    "Ctrl+S",
    "Ctrl+O",
    "Ctrl+V",
]
MODES = [
    *({"lab": "network", "view.mode": mode} for mode in ("steps", "collapse", "landscape", "activations")),
    {"lab": "network", "kind": "images"},
    {"lab": "network", "dataset": "penguins"},
    {"lab": "regression", "dataset": "penguins"},
    {
        "lab": "regression",
        "kind": "curve",
        "regression": {"model": "formula", "formula": "A*exp(-x/tau) + B"},
    },
]
TABLES = [
    "x,y\n1,2\n2,4\n3,5\n",
    "a;b;k\n1,5;2;u\n2,5;1;v\n3;3;u\n",
    "1,234\t5\n2,345\t6\n",
    "",
    "no table here",
    "y\tsite\n1\tnorth\n\tsouth\n3\t\n",
]


def _has_menu(widget):
    return isinstance(widget, QPushButton | QToolButton) and widget.menu() is not None


class Monkey:
    def __init__(self, ui, seed, folder: Path):
        self.ui, self.random, self.folder = ui, random.Random(seed), folder
        self.log, self.checks_at_rest = [], 0
        self._actions = {
            self.use_a_control: 40,
            self.use_the_mouse: 24,
            self.press_a_key: 24,
            self.press_a_rare_key: 2,
            self.use_a_menu: 3,
            self.load_awkward_points: 3,
            self.save_or_load: 1.5,
            self.open_or_leave_a_lesson: 1.5,
            self.keep_training: 9,
            self.vary_a_setting: 2,
            self.enter_a_mode: 2,
            self.use_the_table: 2,
            self.write_or_mark_a_lesson: 0.4,
            self.export: 0.1,
        }

    def act(self):
        (action,) = self.random.choices(list(self._actions), list(self._actions.values()))
        self.log = [*self.log[-30:], (action.__name__, action())]
        if action not in (self.use_a_control, self.use_the_mouse, self.press_a_key):
            self.ui.settle()
        self._answer_dialogs()
        self.check()

    def _on_show(self, root=None):
        # Not from the window, which would keep a Python wrapper of every widget ever found.
        return [
            w for w in (root or self.ui.window.page).findChildren(QWidget) if w.isVisible() and w.isEnabled()
        ]

    def _place(self, widget):
        return QPointF(self.random.uniform(0, widget.width()), self.random.uniform(0, widget.height()))

    def use_a_control(self, root=None):
        kinds = (QAbstractButton, QComboBox, QSlider, QLineEdit, QPlainTextEdit)
        controls = [w for w in self._on_show(root) if isinstance(w, kinds) and w.accessibleName()]
        # A button with a menu would wait for it to close.
        controls = [w for w in controls if not _has_menu(w)]
        if not controls:
            return None
        control = self.random.choice(controls)
        name = control.accessibleName()
        if isinstance(control, QAbstractButton):
            self.ui.click(control)
        elif isinstance(control, QComboBox):
            self.ui.press(self.random.choice(["Up", "Down", "Home", "End"]), control)
        elif isinstance(control, QSlider):
            self.ui.drag(control, self._place(control), self._place(control))
        else:
            self.ui.type(control, text := self.random.choice(TEXTS))
            return name, text
        return name

    def use_the_mouse(self):
        shown = self._on_show()
        pictures = [
            w for w in shown if isinstance(w, Plot | Diagram | QAbstractItemView) or w.hasMouseTracking()
        ]
        target = self.random.choice(pictures + [w for w in pictures if isinstance(w, Board)] * 8 + shown[:1])
        if self.random.random() < 0.1:
            target = self.random.choice(shown)
        if _has_menu(target):
            return None
        gesture = self.random.choice(["hover", "wheel", "click", "drag", "drag", "pan", "interrupted"])
        places = [self._place(target) for _ in range(4)]
        name = type(target).__name__, target.accessibleName(), gesture
        if gesture == "hover":
            self.ui.hover(target, places[0])
        elif gesture == "wheel":
            self.ui.wheel(target, places[0], self.random.choice([-30, -2, 1, 3, 30]))
        elif gesture == "interrupted" and isinstance(target, Plot):
            self.ui.send(target, QEvent.Type.MouseButtonPress, places[0], LEFT, LEFT)
            name += (self.press_a_key(),)
            if target in self._on_show():
                self.ui.send(target, QEvent.Type.MouseMove, places[1], NONE, LEFT)
                self.ui.send(target, QEvent.Type.MouseButtonRelease, places[1], LEFT)
        else:
            button = Qt.MouseButton.MiddleButton if gesture == "pan" else LEFT
            self.ui.drag(target, *places[: 1 if gesture == "click" else 4], button=button)
        return name

    def press_a_key(self, keys=KEYS):
        self.ui.window.activateWindow()
        self.ui.press(key := self.random.choice(keys))
        return key

    def press_a_rare_key(self):
        QApplication.clipboard().setText(self.random.choice(TABLES))
        if self.random.random() < 0.1:
            return self.ui.pick(self.ui.window.menus.menus["Edit"], "C&lear points")
        return self.press_a_key(RARE_KEYS)

    def use_a_menu(self):
        canvas = getattr(self.ui.lab, "canvas", None)
        menu = getattr(canvas, self.random.choice(["show_menu", "show_menu", "axes_menu"]), None)
        if menu is None or not canvas.isVisible():
            return None
        if menu is canvas.show_menu:
            self.ui.pick(
                menu, text := self.random.choice([a.text() for a in menu.actions() if a.isVisible()])
            )
            return text
        menu.popup(self.ui.window.pos())
        self.ui.settle()
        used = self.use_a_control(menu)
        # With no display, a menu that closes leaves the focus in its field.
        if field := menu.focusWidget():
            field.clearFocus()
            QApplication.sendEvent(field, QFocusEvent(QEvent.Type.FocusOut))
        menu.hide()
        return used

    def use_the_table(self):
        self.ui.ctx.point(table_open=True)
        self.ui.settle()
        done = []
        # Esc may end a presentation, and so bring a new page.
        while len(done) < 3 and (table := self.ui.window.page.panels.get("table")) and table.isVisible():
            table.grid.setFocus()
            self.ui.click(table.grid, self._place(table.grid.viewport()))
            QApplication.clipboard().setText(pasted := self.random.choice(TABLES + TEXTS))
            done.append((key := self.random.choice(["Ctrl+V", "Ctrl+V", "Delete", "7", "A"]), pasted))
            for each in (key, "Return", "Esc"):
                self.ui.press(each)
        return done

    def load_awkward_points(self):
        choose, numbers = self.random.choice, np.random.default_rng(self.random.getrandbits(32))
        count, inputs, classes = (
            choose([1, 1, 2, 7, 60, 500]),
            choose([1, 1, 1, 2, 2, 5]),
            choose([0, 0, 0, 1, 3, 10]),
        )

        def column():
            size = choose([1, 1, 1, 1e300, 1e-300, 1e9, 0])
            return size * numbers.normal(size=count) + choose([0, 0, 5 * size, 2020])

        x = np.column_stack([column() for _ in range(inputs)])
        y = (
            numbers.integers(classes, size=count)
            if classes
            else np.column_stack([column() for _ in range(choose([1, 1, 3]))])
        )
        self.ui.ctx.edit("open", edits.with_data, from_arrays(x, y, classify=bool(classes))[0])
        return count, inputs, classes

    def save_or_load(self):
        path, projects = self.folder / f"{self.random.randrange(3)}.playground", self.ui.window.files.projects
        self.ui.window.setFocus()
        if not projects.finish_typing():
            return None
        # An earlier save that is rightly refused must not be taken for this one's failure.
        self.ui.until(lambda: not projects.jobs.busy)
        self.ui.ctx.say("")
        if projects.workspaces.shown.binder and not (path.exists() and self.random.random() < 0.5):
            return self._save_or_load_answers()
        if path.exists() and (self.random.random() < 0.6 or projects.workspaces.shown.binder):
            projects.open(path)
            self.ui.until(lambda: not self.ui.ctx.message.startswith("Opening"))
        else:
            projects.begin_with(path)
            projects.save()
            self.ui.until(lambda: not self.ui.ctx.message.startswith("Saving"))
            # A question may have kept it from being written, but what is there must open.
            path.exists() and project.load(path)
        assert not self.ui.ctx.message_is_error, self.ui.ctx.message
        return path.name

    def _save_or_load_answers(self):
        lessons, jobs, path = (
            self.ui.window.lessons,
            self.ui.window.files.projects.jobs,
            self.folder / "my.answers",
        )
        if lessons.study not in lessons.studies:
            return None
        lessons.study._write(ProjectFile(path), lambda: None)
        self.ui.until(lambda: not jobs.busy)
        if self.random.random() < 0.5:
            lessons.open(path)
            self.ui.until(lambda: not jobs.busy)
        assert not self.ui.ctx.message_is_error, self.ui.ctx.message
        return path.name

    def enter_a_mode(self):
        self.ui.ctx.edit("mode", perform, mode := self.random.choice(MODES))
        return mode

    def write_or_mark_a_lesson(self):
        self.ui.window.menus.trigger(name := self.random.choice(["author", "author", "author", "mark"]))
        return name

    def export(self):
        self.ui.window.files.exporting.fill(menu := self.ui.window.files.export_menu)
        action = self.random.choice([a for a in menu.actions() if a.text()])
        action = self.random.choice(action.menu().actions() or [action]) if action.menu() else action
        name = action.text()
        action.trigger()
        return name

    def open_or_leave_a_lesson(self):
        lessons = self.ui.window.lessons
        if lessons.lesson is not None:
            return self.random.choice([lessons.leave, lessons.keep])()
        name = self.random.choice(list(shipped()))
        lessons.open(name, self.random.randrange(len(shipped()[name].step)))
        return name

    def keep_training(self):
        ctx = self.ui.ctx
        ctx.point(panel="")
        ctx.set("lab", "network")
        ctx.command(ctx.session.play)

    def vary_a_setting(self):
        self.ui.ctx.set("lab", "network")
        vary(self.ui.ctx, name := self.random.choice(list(variation.SETTINGS)))
        return name

    def _answer_dialogs(self):
        for _ in range(50):
            dialogs = [w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()]
            if not dialogs:
                break
            dialog = QApplication.activeModalWidget() or dialogs[0]
            if isinstance(dialog, QMessageBox):
                self.ui.click(self.random.choice(dialog.buttons()))
            elif isinstance(dialog, QFileDialog) or self.random.random() < 0.3:
                dialog.reject()
            elif self.random.random() < 0.5:
                self.use_a_control(dialog)
            else:
                QTest.keyClick(dialog, QKeySequence("Return")[0].key())
                dialog.isVisible() and dialog.reject()
            self.ui.settle()
        if popup := QApplication.activePopupWidget():
            popup.hide()

    def check(self):
        """Canvas, table, document and fit agree."""
        ui = self.ui
        if ui.patience == inf:
            ui.until(lambda: ui.session.run.playing or ui.ctx.resting)
        elif not ui.ctx.resting:
            ui.ctx.frame()
        self.checks_at_rest += ui.ctx.resting
        document, lab = ui.document, ui.lab
        data, frame = document.data, document.sheet.frame
        assert np.isfinite(data.x).all() and np.isfinite(data.y).all()
        self._check_table(data)
        if lab is None or not lab.isVisible() or document.lab == "approximation":
            return
        if document.lab == "network" and ui.session.run.progress:
            network = ui.now.network
            assert network.sizes[1:] == (
                *(layer.units for layer in document.sheet.network.layers),
                data.outputs,
            )
            assert np.isfinite(network.flat()).all()
        if document.lab == "network" and document.sheet.sweep and ui.ctx.resting:
            runs, wall = ui.session.runs, lab.sweep.wall
            if wall.isVisible() and not wall.notice:
                assert (wall.fits.runs, len(wall.boxes)) == (runs, len(runs.each))
        if data.raster or not lab.canvas.isVisible() or not ui.ctx.resting:
            return
        assert (ui.board.x_axis.span, ui.board.y_axis.span) == (frame.x, frame.y)
        if len(data) <= MOST_MARKERS:
            # A point that was added to a table has a ring too, and one on a surface has a clearing.
            marks = ui.board.layers.get("points", (0, []))[1]
            dots = [m for m in marks if m.look != "ring" and (m.rim or m.colour != ui.ctx.theme.card)]
            np.testing.assert_array_equal(
                np.sort(np.concatenate([[], *(d.x for d in dots)])), np.sort(data.x[:, frame.across])
            )
        # While the cursor is on the landscape, the canvas shows the network at that place.
        model = lab._network(ui.session.run.progress) if document.lab == "network" else lab.fit
        marks = [mark for name in ("fit", "extrapolation") for mark in ui.board.layers.get(name, (0, []))[1]]
        lines = [mark for mark in marks if hasattr(mark, "jagged")]
        if model is not None and lines and not frame.is_map(data):
            self._check_curve(lines, model, data, frame)

    def _check_curve(self, lines, model, data, frame):
        """Every sample is the model's. The curve's two parts meet between samples, at the data's ends."""
        levels = line_levels(model, data, frame)
        for line in lines:
            (level,) = [k for k in levels if k is None or self.ui.ctx.theme.classes[k] == line.colour]
            x = np.asarray(line.x)
            own = ~np.isin(x, fitted_span(data, frame, level))
            if line.alpha < 1:
                low, high = fitted_span(data, frame, level)
                own &= (x < low) | (high < x)
            if own.any():
                with np.errstate(all="ignore"):
                    y = model.predict(frame.inputs_at(data, x, level=level)).reshape(len(x), -1)
                    y = y[:, min(frame.target, y.shape[1] - 1)]
                    drawn = np.asarray(line.y)
                    # At a pole the line is broken by an extra sample with no value.
                    own &= ~(np.isnan(drawn) & (x == np.roll(x, -1)))
                    np.testing.assert_allclose(drawn[own], y[own], rtol=1e-9)

    def _check_table(self, data):
        table = self.ui.window.page.panels.get("table")
        if table is not None and table.isVisible() and self.ui.ctx.resting:
            assert table.grid.model().points is data
