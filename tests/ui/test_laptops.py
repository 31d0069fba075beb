"""Trackpads, each system's keys, and the characters and notices that ship."""

import ast
import re
import tomllib
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFont, QNativeGestureEvent, QPointingDevice, QRawFont, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QTextBrowser, QWidget

import playground
from playground.core import keys
from playground.core.resources import resource
from playground.labs.network.unit_names import Weight
from playground.ui.lessons.prose import Prose
from tests.ui.driver import NONE, PLAIN

ROOT = Path(__file__).parents[2]


def scroll(ui, widget, at, x, y, modifier=PLAIN):
    """Through the window, as the system sends it."""
    place = widget.mapTo(ui.window, QPointF(at))
    phase, screen = Qt.ScrollPhase.NoScrollPhase, ui.window.mapToGlobal(place)
    event = QWheelEvent(place, screen, QPoint(), QPoint(x, y), NONE, modifier, phase, False)
    QApplication.sendEvent(ui.window.windowHandle(), event)
    ui.settle()


def pinch(ui, at, amount):
    # Qt looks for the widget on the screen, which here is smaller than the window.
    ui.window.move(ui.window.pos() + QPoint(100, 100) - ui.board.mapToGlobal(at.toPoint()))
    place = ui.board.mapTo(ui.window, QPointF(at))
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(
        kind, device, 2, place, place, ui.window.mapToGlobal(place), amount, QPointF()
    )
    QApplication.sendEvent(ui.window.windowHandle(), event)
    ui.settle()


def test_a_pinch_zooms_about_the_fingers(ui):
    home, at = ui.document.sheet.frame, ui.board.area.center() + QPointF(60, -40)
    under = ui.board.place(at)
    pinch(ui, at, 0.25)
    frame = ui.document.sheet.frame
    assert (np.ptp(home.x) / np.ptp(frame.x), np.ptp(home.y) / np.ptp(frame.y)) == pytest.approx((1.25, 1.25))
    assert ui.board.place(at) == pytest.approx(under)
    pinch(ui, at, -0.2)
    assert np.ptp(ui.document.sheet.frame.x) == pytest.approx(np.ptp(home.x)) and not ui.session.done


@pytest.mark.parametrize("turn", [(-120, 0), (-120, 9), (0, -120, Qt.KeyboardModifier.ShiftModifier)])
def test_scrolling_sideways_pans_and_does_not_zoom(ui, turn):
    home, before = ui.document.sheet.frame, ui.board.pixel(0, 0)
    scroll(ui, ui.board, ui.board.area.center(), *turn)
    assert ui.document.sheet.frame.y == home.y
    assert (ui.board.pixel(0, 0) - before).toTuple() == pytest.approx((-60, 0), abs=0.01)


def test_a_trackpads_small_scrolls_add_up_to_one_page_of_pictures(ui):
    ui.click("Images")
    pictures = ui.find("Pictures")
    first = pictures.rows.tolist()
    for _ in range(3):
        scroll(ui, pictures, pictures.rect().center(), 0, -30)
    assert pictures.rows.tolist() == first
    scroll(ui, pictures, pictures.rect().center(), 0, -30)
    assert pictures.rows.tolist() != first
    ui.click("Previous pictures")
    assert pictures.rows.tolist() == first


def test_a_scroll_of_zero_is_no_edit(ui):
    ui.train(2)
    diagram = ui.lab.diagram
    edge = diagram.plan.place(Weight(0, 0, 0))
    document, steps = ui.document, len(ui.session.done)
    ui.ctx.say("Still here.")
    scroll(ui, ui.board, ui.board.area.center(), 0, 0)
    pinch(ui, ui.board.area.center(), 0)
    scroll(ui, diagram, edge, 0, 0)
    scroll(ui, diagram, edge, 40, 3)
    assert ui.document is document and (len(ui.session.done), ui.status) == (steps, "Still here.")
    scroll(ui, diagram, edge, 0, 120)
    assert len(ui.session.done) == steps + 1


@pytest.mark.parametrize(
    ("text", "on_a_mac"),
    [
        ("Undo (Ctrl+Z) brings it back.", "Undo (⌘Z) brings it back."),
        ("Press Ctrl+Shift+S.", "Press ⇧⌘S."),
        ("Ctrl++ or **Ctrl+Up**, then Alt+Down", "⌘+ or **⌘↑**, then ⌥↓"),
        ("The next step (Page Down).", "The next step (⌘→)."),
        ("Up and Down: 'Ctrl+T' in Ctrl+A.csv is no Ctrl+Treated, nor Alt+B", None),
    ],
)
def test_keys_have_the_names_of_the_system(monkeypatch, text, on_a_mac):
    for system, expected in (("win32", text), ("linux", text), ("darwin", on_a_mac or text)):
        monkeypatch.setattr(keys, "SYSTEM", system)
        assert keys.own_keys(text) == expected


def test_on_a_mac_no_hint_status_or_lesson_names_ctrl(launch, monkeypatch):
    monkeypatch.setattr(keys, "SYSTEM", "darwin")
    ui = launch()
    ui.press("Ctrl+T")
    ui.window.lessons.open("least-squares")
    ui.settle()
    ui.ctx.say("Undo (Ctrl+Z) brings it back.")
    ui.settle()
    assert ui.status == "Undo (⌘Z) brings it back."
    hints = " ".join(each.toolTip() for each in ui.window.findChildren(QWidget))
    assert "⇧⌘P" in hints and "⌘T" in hints and not re.search(r"Ctrl|Page Down|\bF\d", hints)
    prose = ui.window.findChild(Prose)
    prose.put("Ctrl+Z takes a point back.")
    assert prose.findChild(QTextDocument).toPlainText() == "⌘Z takes a point back."


def test_a_lecture_needs_no_function_key(ui):
    ui.window.lessons.open("least-squares")
    ui.settle()
    ui.press("Ctrl+Shift+P")
    assert ui.ctx.presenting
    ui.press("Ctrl+Right")
    assert ui.window.lessons.index == 0 and ui.window.lessons.success
    ui.press("Ctrl+Right")
    assert ui.window.lessons.index == 1
    ui.press("Ctrl+Left")
    assert ui.window.lessons.index == 0
    ui.press("Ctrl+Shift+P")
    assert not ui.ctx.presenting
    ui.press("Ctrl+/")
    texts = [each.text().strip() for each in ui.window.findChild(QDialog).findChildren(QLabel)]
    assert "Presentation mode" in texts and not any(re.fullmatch(r"F\d+|Pg\w+", text) for text in texts)


def test_every_character_is_in_a_font_that_comes_with_the_program(ui):
    texts = [path.read_text(encoding="utf-8") for path in resource().rglob("*.toml")]
    for path in (ROOT / "playground").rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        texts += [
            node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
    # Ideographs are only looked for, in users' tables.
    drawn = {each for each in "".join(texts) if each.isprintable() and "CJK" not in unicodedata.name(each)}
    assert {"ᵀ", "⌘"} < drawn
    family = ui.window.font().family()
    for weight in (QFont.Weight.Normal, QFont.Weight.DemiBold):
        fonts = [QRawFont.fromFont(QFont(name, 12, weight)) for name in (family, *QFont.substitutes(family))]
        assert [font.familyName().lower().split()[0] for font in fonts] == ["inter", "dejavu"]
        assert not {each for each in drawn if not any(font.supportsCharacter(ord(each)) for font in fonts)}


def test_about_names_the_version_and_every_library_font_and_dataset(ui):
    ui.pick(ui.window.menus.menus["Help"], "&About Playground")
    sheet = ui.window.findChild(QDialog)
    assert sheet.findChild(QLabel).text() == f"Playground {playground.__version__}"
    notices = sheet.findChild(QTextBrowser).toPlainText().lower()
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    names = [re.match(r"[\w-]+", need)[0] for need in needs]
    names += [path.stem.split("-")[0] for path in resource("fonts").glob("*.otf")]
    names += [path.stem.split("-")[0] for path in resource("datasets").glob("*.csv")]
    assert not [name for name in (*names, "MNIST") if name.lower() not in notices]
