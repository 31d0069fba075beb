"""The window holds: on any screen, with damaged settings, after a fault, and in the middle of a drag."""

import os
import random
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from playground.session.edits import first_document
from playground.ui.app import errors_shown
from playground.ui.widgets.form import Form
from playground.ui.window import Window
from tests.ui.driver import LEFT
from tests.ui.test_layout import ROOMS


def ini(path):
    return QSettings(str(path), QSettings.Format.IniFormat)


@pytest.mark.parametrize("room", [*ROOMS, QSize(640, 480)], ids=lambda room: str(room.toTuple()))
@pytest.mark.parametrize("remembered", [False, True])
def test_a_window_too_large_for_its_screen_starts_maximised(launch, tmp_path, room, remembered):
    settings = ini(tmp_path / "settings.ini")
    if remembered:
        launch(settings=settings, size=(2500, 1400)).window.shut_down(keep=False)
    window = Window(first_document(), settings, room=room)
    try:
        assert window.isMaximized() or remembered
        for size in (window.size(), window.minimumSize()):
            assert size.width() <= room.width() and size.height() + 30 <= room.height()
    finally:
        window.shut_down(keep=False)
        window.deleteLater()


def test_text_size_steps_from_what_is_normal_on_this_screen(launch, tmp_path):
    settings = ini(tmp_path / "settings.ini")
    large = launch(settings=settings, room=QSize(1920, 1080))
    large.press("Ctrl+=")
    large.press("Ctrl+0")
    large.window.shut_down(keep=False)
    small = launch(settings=settings, room=QSize(910, 512))
    assert small.ctx.theme.zoom == 0.72
    small.press("Ctrl+=")
    assert small.ctx.theme.zoom == 0.85


@pytest.mark.qt_log_ignore("QVariant::load", extend=True)
def test_a_damaged_settings_file_does_not_stop_the_launch(launch, tmp_path):
    first = launch(settings=ini(tmp_path / "whole.ini"))
    first.press("Ctrl+D")
    first.window.shut_down(keep=False)
    first.window.settings.sync()
    whole, chance = (tmp_path / "whole.ini").read_bytes(), random.Random(0)
    damaged = [whole[: whole.index(b"@ByteArray") + cut] for cut in (0, 5, 40)] + [chance.randbytes(300)]
    for value in (
        b"a, b",
        b"@Invalid()",
        b"@Size(1 2)",
        b"@ByteArray(\\x1\\xd9)",
        b"@Variant(\\0\\0\\0\\x7f\\0)",
    ):
        names = (b"geometry", b"theme", b"zoom", b"folds", b"table", b"folder", b"recent\\0")
        damaged.append(b"[General]\n" + b"".join(name + b"=" + value + b"\n" for name in names))
    for number, content in enumerate(damaged):
        (path := tmp_path / f"{number}.ini").write_bytes(content)
        ui = launch(settings=ini(path))
        assert ui.board.layers["points"][1] and ui.window.files.projects.recent() == []
        ui.press("Ctrl+=")
        ui.window.shut_down(keep=False)
        ui.window.settings.sync()
        assert b"zoom=1.15" in path.read_bytes()


@pytest.mark.parametrize("kind", ["binding", "view", "answer", "question"])
def test_a_failing_view_does_not_freeze_the_later_ones(ui, kind):
    ctx, seen = ui.ctx, {}

    def fail(*_):
        raise ZeroDivisionError

    broken, sound = ctx.query(fail), ctx.query(lambda count: seen.update(answer=count))
    if kind == "binding":
        ctx.bind(fail)
    elif kind == "view":
        ctx.watch(ui.window, fail)
    else:
        ctx.watch(ui.window, lambda: broken.ask(len if kind == "answer" else fail, ui.data))
    ctx.bind(lambda: seen.update(binding=len(ui.data)))
    ctx.watch(ui.window, lambda: (seen.update(view=len(ui.data)), sound.ask(len, ui.data)))
    with errors_shown(ui.window):
        ui.draw((0, -3))
        assert seen == dict.fromkeys(("binding", "view", "answer"), 81) and "went wrong" in ui.status
        ctx.forget_widgets()


@pytest.mark.parametrize(
    ("part", "path", "value"),
    [
        ("playground.ui.widgets.lab.Lab.arrange", "lab", "regression"),
        ("playground.ui.widgets.compare.scrolling", "view.tab", "compare"),
    ],
)
def test_a_view_that_cannot_be_built_fails_once(ui, monkeypatch, caplog, part, path, value):
    def fail(*_, **__):
        Form(ui.ctx)
        raise ZeroDivisionError

    ui.ctx.set("kind", "curve")
    ui.settle()
    with errors_shown(ui.window), monkeypatch.context() as patch:
        patch.setattr(part, fail)
        ui.ctx.set(path, value)
        for _ in range(5):
            ui.ctx.frame()
        assert len(caplog.records) == 1 and "went wrong" in ui.status
        ui.settle()


@pytest.mark.parametrize("key", ["F5", "Ctrl+D", "Ctrl+=", "Ctrl+1", "Ctrl+L"])
def test_a_drag_ends_when_its_canvas_goes(ui, key):
    ui.send(ui.board, QEvent.Type.MouseButtonPress, ui.board.pixel(0, -3), LEFT, LEFT)
    assert ui.ctx.pointer.dragging
    ui.press(key)
    assert not ui.ctx.pointer.dragging and len(ui.data) == 81


def test_no_editing_key_in_a_text_field_runs_a_command(ui):
    ran = []
    for action in ui.window.actions():
        action.triggered.connect(lambda _=False, action=action: ran.append(action.text()))
    entry, page = ui.find("Generate points from"), QPlainTextEdit(ui.window)
    page.show()
    kinds = ("Delete", "Backspace", "MoveTo", "Select", "Cut", "Copy", "Paste", "Undo", "Redo")
    keys = [key for key in QKeySequence.StandardKey if key.name.startswith(kinds)]
    for field in (entry, page):
        field.setFocus()
        for binding in (binding for key in keys for binding in QKeySequence.keyBindings(key)):
            if binding[0].key() <= Qt.Key.Key_F35:
                QTest.keyClick(field, binding[0].key(), binding[0].keyboardModifiers())
        entry.clear()
    entry.setFocus()
    QTest.keyClicks(entry, "x + sin")
    ui.press("Ctrl+Backspace")
    assert (ran, entry.text(), len(ui.data)) == ([], "x + ", 80)


def pause(ui):
    """Let the wait that ends a gesture run out."""
    assert ui.ctx.gesture_timer.isActive()
    ui.ctx.gesture_timer.timeout.emit()


def test_a_pause_ends_a_gesture_of_keys(ui):
    ui.ctx.gesture_timer.setInterval(10**7)
    slider, counts = ui.find("Points"), []
    for _ in range(2):
        counts.append(len(ui.data))
        ui.press("Right", slider)
        ui.press("Right", slider)
        pause(ui)
    for count in reversed(counts):
        ui.press("Ctrl+Z")
        assert len(ui.data) == count


def test_undo_after_a_key_gesture_gives_back_the_trained_network(ui):
    ui.press("Right", ui.find("Units"))
    ui.train(5)
    trained = ui.now
    ui.press("Right", ui.find("Units"))
    ui.press("Ctrl+Z")
    assert ui.now.epoch == trained.epoch and (ui.now.network.flat() == trained.network.flat()).all()


def test_a_pause_does_not_end_a_gesture_that_the_mouse_holds(ui):
    slider = ui.find("Points")
    left, right = (slider.mapTo(ui.window, slider.rect().center()) for _ in range(2))
    left.setX(left.x() - 20)
    right.setX(right.x() + 20)
    QTest.mousePress(ui.window.windowHandle(), LEFT, pos=left)
    few = len(ui.data)
    pause(ui)
    QTest.mouseMove(ui.window.windowHandle(), right)
    QTest.mouseRelease(ui.window.windowHandle(), LEFT, pos=right)
    assert few < 80 < len(ui.data)
    ui.press("Ctrl+Z")
    assert len(ui.data) == 80


def test_the_consequence_of_an_edit_is_told_until_its_gesture_ends(ui):
    ui.ctx.gesture_timer.setInterval(10**7)
    ui.train(2)
    ui.press("Right", ui.find("Test"))
    told = ui.ctx.message
    ui.press("Right", ui.find("Test"))
    assert told and ui.status == told
    ui.click("Line")
    assert ui.status != told


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("display", [{}, {"DISPLAY": "/no/such/socket"}, {"QT_QPA_PLATFORM": "none"}])
def test_show_refuses_when_there_is_no_display(display):
    code = """
import playground
for _ in range(2):
    try:
        playground.show([1, 2], [1, 2])
    except playground.InputError as error:
        print(error)
"""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden} | display
    result = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout.count("no display"), result.stderr) == (0, 2, "")


FAULTY = """
from playground.session.edits import first_document
from playground.ui.app import application
from playground.ui.window import Window

application()
window = Window(first_document())
window.show()
window.ctx.point(table_open=True)
window.ctx.frame()
rows = window.page.panels["table"].grid.rows
rows.value = lambda row, column: ()[row]
try:
    rows.index(0, 0).data()
except IndexError:
    print("caught")
del rows.value
window.shut_down(keep=False)
"""


def test_an_error_of_the_interpreter_in_an_override_is_no_crash():
    done = subprocess.run([sys.executable, "-c", FAULTY], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[:1]) == (0, ["caught"]), done.stderr[-2000:]
