import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from playground.files.animation import chosen_moments
from playground.files.tables import read_table, select
from playground.scene.theme import LIGHT
from playground.session import edits
from playground.ui.files.figures.captions import legend
from playground.ui.files.pictures import drawing
from playground.ui.files.recording import Recording
from playground.ui.plot.plot import Plot
from playground.ui.widgets.cards import Card
from tests.files.work import contents, small, trained


@pytest.fixture
def ui(start):
    return start(trained(small("moons", 40), 12))


def export(ui, path, *entries):
    ui.file_menu("&Export", *entries)
    if "GIF" in entries[0]:
        ui.click("Record…")
    ui.name_file(path)


def test_a_plot_within_a_card_takes_its_clipping_along_in_an_svg(ui):
    body = QWidget()
    plot = Plot(ui.ctx, "Inner")
    plot.setParent(body)
    plot.setGeometry(100, 50, 200, 150)
    card = Card(ui.ctx, "Outer", body)
    card.setParent(ui.window)
    card.resize(400, 300)
    card.show()
    ui.settle()
    clips = ElementTree.fromstring(drawing(body, "white", ".svg", 4, "")).findall(".//{*}clipPath/{*}path")
    corner = f"M{100 + plot.area.left():g},{50 + plot.area.top():g} "
    assert any(clip.get("d").startswith(corner) for clip in clips)


def test_a_script_has_the_weights_on_screen(ui, tmp_path):
    ui.press("S")
    export(ui, tmp_path / "net", "Model as a NumPy script…")
    predict = runpy.run_path(str(tmp_path / "net.py"))["predict"]
    np.testing.assert_allclose(predict(ui.data.x), ui.now.network.predict(ui.data.x), rtol=1e-12)


def test_an_export_that_cannot_be_made_says_why(ui, tmp_path):
    ui.press("Ctrl+1")
    export(ui, tmp_path / "line", "Model as a NumPy script…")
    assert "have classes" in ui.status and not list(tmp_path.glob("*line*"))


def test_a_gif_replays_the_run_and_leaves_it_alone(ui, tmp_path):
    before = contents(ui.session.recorded())
    export(ui, tmp_path / "run", "Run as animated GIF…")
    ui.until(lambda: not ui.files.exporting.recording.running)
    ui.finish()
    with Image.open(tmp_path / "run.gif") as film:
        frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)]
    assert len(frames) == len(chosen_moments(ui.session.run.progress)) == 7
    assert frames[0][0, 0].tolist() == [255] * 3 and (frames[0] != frames[-1]).mean() > 0.1
    assert contents(ui.session.recorded()) == before and "*" not in ui.title


def test_a_cancelled_gif_writes_nothing(start, tmp_path):
    ui = start(trained(small("wave"), 3000))
    export(ui, tmp_path / "run", "Run as animated GIF…")
    recording = ui.files.exporting.recording
    assert any("GIF" in stake[0] for each in ui.files.projects.at_stake if (stake := each()))
    ui.click(recording.findChild(QPushButton))
    ui.finish()
    assert not (recording.running or recording.isVisible() or list(tmp_path.glob("*run*")))


def test_a_gif_shows_the_chosen_panels(ui, tmp_path):
    ui.file_menu("&Export", "Run as animated GIF…")
    dialog = ui.dialog(QDialog)
    for name in ("Network", "Canvas", "Loss"):
        ui.click(ui.find(name, dialog))
    assert not ui.find("Record…").isEnabled() and "at least one" in ui.find("Record…").toolTip()
    ui.click(ui.find("Canvas", dialog))
    ui.click("Record…")
    ui.name_file(tmp_path / "run")
    ui.until((tmp_path / "run.gif").exists)
    with Image.open(tmp_path / "run.gif") as film:
        film.seek(film.n_frames - 1)
        pixels = np.asarray(film.convert("RGB"))

    # Only the canvas has the classes' own colours, and only the loss has the accent.
    def columns_with(ink):
        return np.flatnonzero((abs(pixels - np.array(ImageColor.getrgb(ink))) < 12).all(axis=2).any(axis=0))

    assert columns_with(LIGHT.classes[1]).size > 100 and not columns_with(LIGHT.accent).size


def test_a_dot_in_a_name_is_no_suffix(ui, tmp_path):
    export(ui, tmp_path / "Lecture 3.1", "Points as CSV…")
    assert [path.name for path in tmp_path.glob("Lecture*")] == ["Lecture 3.1.csv"]


def test_the_table_that_the_points_came_from_is_not_replaced(start, tmp_path):
    (path := tmp_path / "week 3.1.csv").write_text(text := "x,y,note\n1,2,a\n2,,b\n3,5,c\n")
    ui = start(edits.with_data(edits.first_document(), select(read_table(path)).data))
    export(ui, tmp_path / "week 3.1", "Points as CSV…")
    ui.answer("Yes")
    assert "points came from" in ui.status and path.read_text(encoding="utf-8") == text


def test_csv_follows_the_systems_decimal_comma(start, tmp_path, monkeypatch):
    monkeypatch.setattr("PySide6.QtCore.QLocale.system", lambda: QLocale("de_DE"))
    (path := tmp_path / "in.csv").write_text("x,y,note\n1.234,2e-7,v1.5\n3,-5.5,a;b\n")
    ui = start(edits.with_data(edits.first_document(), select(read_table(path)).data))
    export(ui, tmp_path / "out", "Points as CSV…")
    expected = 'x;y;note;set\n1,234;2e-07;v1.5;train\n3,0;-5,5;"a;b";train\n'
    assert (tmp_path / "out.csv").read_text(encoding="utf-8") == expected


def test_a_gif_of_the_landscape_runs_no_race_and_keeps_its_key(start):
    document = trained(small("wave", 20), 6).set("view.mode", "landscape").set("walk.launch", (0.0, 0.0))
    ui, seen = start(document), []

    class Watched(Recording):
        def _frame(self, words):
            landscape = self._studio.lab.landscape
            seen.append((landscape.view.trails, [entry.text for entry in legend(landscape.race_card)]))
            return super()._frame(words)

    moments = list(document.sheet.start.history.moments[-2:])
    recording = Watched(ui.window, LIGHT, document, moments, lambda frames: None)
    ui.until(lambda: not recording.running)
    assert seen == [({}, ["on the map, under the path", "the run itself"])] * 2


def test_a_gif_has_each_unit_as_it_was_at_that_moment(start):
    ui, seen = start(trained(small("wave", 20), 3)), []
    ui.ctx.edit("", edits.with_unit_toggled, 0, 1)
    ui.press("S")

    class Watched(Recording):
        def _frame(self, words):
            seen.append(self._studio.ctx.session.run.progress.checkpoint)
            return super()._frame(words)

    moments = chosen_moments(ui.session.run.progress)
    recording = Watched(ui.window, LIGHT, ui.session.recorded(), moments, lambda frames: None)
    ui.until(lambda: not recording.running)
    assert [bool(each.network.off) for each in seen] == [False] * 4 + [True]
    assert [each.train_loss for each in seen] == pytest.approx([each.train_loss for each in moments])
