"""The window fits its screen, no label is cut, and nothing squeezes the canvas."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QPushButton, QToolButton, QWidget

from playground.data.arrays import from_arrays
from playground.session import edits
from playground.ui.widgets.basics import Readout
from playground.ui.widgets.legend import Legend

LABS = ["Regression", "Network", "Approximation"]
# Less a task bar of 40 pixels.
ROOMS = [QSize(w, h - 40) / scale for w, h in ((1366, 768), (1920, 1080)) for scale in (1, 1.25, 1.5)]
TITLE_BAR = 24


def is_cut(widget):
    width = widget.fontMetrics().horizontalAdvance
    if isinstance(widget, Legend):
        return widget.needed(widget.entries) > widget.width()
    if isinstance(widget, Readout):
        return width(widget.value) > widget.width()
    if isinstance(widget, QComboBox):
        return width(widget.currentText()) > widget.width() - 26
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    if isinstance(widget, QToolButton):
        return any(line and width(line) + 4 > widget.width() for line in widget.text().split("\n"))
    if isinstance(widget, QPushButton):
        icon = 0 if widget.icon().isNull() else widget.iconSize().width() + 4
        return width(widget.text().replace("&&", "&")) + icon + 4 > widget.width()
    return isinstance(widget, QLabel | QAbstractButton) and widget.sizeHint().width() > widget.width()


def cut_labels(ui):
    found = []
    for widget in ui.window.page.findChildren(QWidget):
        if widget.isVisible() and isinstance(widget, QLabel | QAbstractButton | QComboBox | Legend):
            seen = widget.visibleRegion().boundingRect()
            if is_cut(widget) or 0 < seen.width() < widget.width():
                text = getattr(widget, "value", "") or getattr(widget, "text", str)()
                found.append(text or widget.accessibleName() or type(widget).__name__)
    return found


@pytest.mark.parametrize("room", ROOMS, ids=lambda room: f"{room.width()}x{room.height()}")
def test_every_lab_fits_the_screen_with_no_label_cut(launch, room):
    size = room - QSize(0, TITLE_BAR)
    ui = launch(room=room, size=size.toTuple())
    cut = {}
    for kind, labs in (("Curve", LABS), ("Surface", LABS[:2]), ("Classes", LABS[1:2])):
        ui.click(kind)
        for lab in labs:
            ui.click(lab)
            for tab in ui.lab.inspector.tabs.buttons.values():
                ui.click(tab)
                status = ui.window.page.status
                assert QRect(QPoint(), size).contains(
                    status.rect().translated(status.mapTo(ui.window, QPoint()))
                )
                cut |= dict.fromkeys(cut_labels(ui), (kind, lab, tab.text()))
    assert cut == {}


@pytest.mark.parametrize("height, last", [(748, "Start and stop"), (704, "Loss landscape")])
def test_a_tables_controls_fit_a_small_laptop(launch, height, last):
    data = from_arrays(np.arange(40.0), np.arange(40.0) % 7)[0]
    ui = launch(edits.with_data(edits.first_document(), data), (1366, height))
    assert len(ui.lab.figures.rows) == 5
    for button in map(ui.find, ("Step through backpropagation", "Loss landscape", last)):
        assert button.visibleRegion().boundingRect() == button.rect()


def test_a_narrow_window_gives_up_a_column_and_not_the_canvas(launch):
    ui = launch(size=(960, 600))
    assert cut_labels(ui) == [] and ui.board.width() > 300
    assert ui.window.page.data_panel.height() > 140 and ui.lab.side.height() > 280


@pytest.mark.parametrize("lab", LABS[:2])
def test_pins_leave_the_canvas_its_size(ui, lab):
    ui.click(lab)
    ui.click("Compare")
    size = ui.board.size()
    for count in range(1, 7):
        ui.type("Degree value" if lab == "Regression" else "Units value", str(count))
        ui.click("Pin this result")
        assert len(ui.document.sheet.pins) == count and ui.board.size() == size


@pytest.mark.parametrize(("lab", "classify"), [("Regression", False), ("Network", False), ("Network", True)])
def test_long_names_leave_the_canvas_its_size_under_every_tab(ui, lab, classify):
    ui.click(lab)
    sizes = set()
    for name in ("n", "a very long name " * 20):
        x = {f"{name}{k}": [(row * (k + 2)) % 13 for row in range(40)] for k in range(8)}
        y = [f"{name}{row % 10}" if classify else row for row in range(40)]
        ui.ctx.edit("open", edits.with_data, from_arrays(x, y, classify)[0])
        ui.settle()
        for tab in ui.lab.inspector.tabs.buttons.values():
            ui.click(tab)
            sizes.add(ui.board.size().toTuple())
    assert len(sizes) == 1
