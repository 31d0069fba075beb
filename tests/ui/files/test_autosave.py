import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer

from playground.files import project
from tests.files.work import contents, full_document

# The application, with this many points drawn and its data in this folder.
WINDOW = """
import sys
from pathlib import Path
import numpy as np
from playground.session.edits import first_document
from playground.ui import app
from playground.ui.files import autosave, drafts

drafts.data_folder, autosave.DELAY = lambda: Path(sys.argv[1]), float(sys.argv[3])

def begin(window):
    points = np.ones((int(sys.argv[2]), 1))
    window.ctx.set("data", window.ctx.document.data.added(points, points))
    print("open", flush=True)

sys.exit(app.run_window(first_document(), begin))
"""


@pytest.fixture
def process(start, tmp_path):
    started = []

    def opened(points, delay):
        command = [sys.executable, "-c", WINDOW, tmp_path / "data", str(points), str(delay)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        assert started[-1].stdout.readline().strip() == b"open", started[-1].stderr.read().decode()
        return started[-1]

    yield opened
    for each in started:
        each.kill()
        each.communicate()


@pytest.fixture
def drafts(tmp_path):
    return lambda: list(tmp_path.glob("data/unsaved/*.playground"))


def restoring(ui):
    ui.files.projects.restore_latest()
    ui.finish()
    return ui


def autosaved(ui):
    ui.until(lambda: ui.files.projects.autosave.resting)
    ui.finish()


def test_two_killed_windows_each_get_their_work_back(process, start, drafts):
    ui, running = start(), [process(1, 0), process(2, 0)]
    ui.until(lambda: len(drafts()) == 2)
    assert len(restoring(ui).data) == 80
    for each in running:
        each.kill()
        each.wait()
    assert "There is more" in restoring(ui).status and "*" in ui.title
    assert {len(ui.data), len(restoring(start()).data)} == {81, 82}
    assert len(restoring(start()).data) == 80


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_leaves_without_a_word_and_keeps_the_work(process, start):
    running = process(3, 600)
    running.send_signal(signal.SIGINT)
    assert (running.wait(30), running.stderr.read()) == (0, b"")
    assert len(restoring(start()).data) == 83


def test_the_copy_follows_the_work_and_then_rests(ui, drafts, tmp_path):
    assert not drafts()
    ui.train(5)
    autosaved(ui)
    (draft,) = drafts()
    assert contents(project.load(draft)) == contents(ui.session.recorded())
    assert not any(timer.isActive() for timer in ui.window.findChildren(QTimer))
    ui.press("Ctrl+S")
    ui.name_file(tmp_path / "work")
    assert not list(draft.parent.iterdir())


def test_restored_work_belongs_to_its_file_and_stays_until_it_is_discarded(ui, start, drafts, tmp_path):
    ui.press("Ctrl+S")
    ui.name_file(tmp_path / "work")
    ui.draw((0, 3))
    ui.window.leave()
    restoring(start()).window.leave()
    last = start()
    last.file_menu("Open &recent", f"work.playground  ({tmp_path})")
    last.finish()
    last.pick(last.files.restore_menu, last.files.restore_menu.actions()[0].text())
    last.finish()
    assert (last.title, len(last.data)) == ("work.playground* – Playground", 81)
    last.press("Ctrl+Q")
    last.answer("Discard")
    assert not drafts() and len(project.load(tmp_path / "work.playground").data) == 80


def test_a_damaged_copy_is_reported_once_and_kept(ui, start, drafts, tmp_path):
    ui.draw((0, 3))
    ui.window.leave()
    drafts()[0].write_bytes(b"{")
    assert "could not be restored" in restoring(start()).status
    assert not drafts() and len(list(tmp_path.glob("data/unsaved/*.unread"))) == 1


@pytest.mark.parametrize("fault", ["folder", "unexpected"])
def test_a_failing_autosave_says_so_until_it_works_again(start, drafts, tmp_path, monkeypatch, fault):
    with monkeypatch.context() as patch:
        if fault == "folder":
            (tmp_path / "data").write_text("a file in the way")
        else:
            patch.setattr(project, "save", lambda *_: 1 / 0)
        ui = start()
        ui.draw((0, 3))
        ui.until(lambda: ui.files.projects.warning)
        warning = ui.files.projects.warning
        ui.settle()
        ui.draw((-2, 3))
        ui.press("Ctrl+D")
        assert warning.isVisible() and "Autosave is not working" in warning.value
    if fault == "folder":
        (tmp_path / "data").unlink()
    autosaved(ui)
    assert not warning.isVisible() and len(project.load(*drafts()).data) == 82
    assert not start().files.projects.left_behind()


@pytest.mark.parametrize("released", [False, True])
def test_an_old_draft_is_not_saved_over_a_newer_file(ui, start, drafts, tmp_path, released):
    ui.save(path := tmp_path / "work.playground")
    ui.draw((0, 3))
    ui.window.leave()
    if released:
        drafts()[0].with_suffix(".origin").write_bytes(os.fsencode(path))
    project.save(full_document(), path)
    newer, later = path.read_bytes(), restoring(start())
    later.save()
    later.answer("Save")
    assert path.read_bytes() == newer and later.title == "work (2).playground – Playground"
    assert len(project.load(tmp_path / "work (2).playground").data) == 81


def test_a_draft_is_saved_to_its_unchanged_file_unasked(ui, start, tmp_path):
    ui.save(path := tmp_path / "work.playground")
    ui.draw((0, 3))
    ui.window.leave()
    restoring(start()).save()
    assert len(project.load(path).data) == 81


def test_a_window_without_settings_keeps_nothing(start, launch, tmp_path):
    ui = launch()
    ui.draw((0, 3))
    ui.window.leave()
    assert not (tmp_path / "data").exists()
