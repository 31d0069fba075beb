import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from playground.files.animation import chosen_moments
from playground.files.tables import read_table, select
from playground.session import edits
from playground.ui.files.pictures import card_file
from playground.ui.plot.plot import Plot
from playground.ui.widgets.cards import Card
from tests.files.work import contents, small, trained


@pytest.fixture
def ui(start):
    return start(trained(small("moons", 40), 12))


def reduced(image, size):
    """Small enough that the way in which edges are smoothed does not count."""
    smooth = Qt.TransformationMode.SmoothTransformation
    image = image.scaled(size / 4, mode=smooth).convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits(), float)


def export(ui, path, *entries):
    ui.file_menu("&Export", *entries)
    ui.name_file(path)


@pytest.mark.parametrize("name", ["Canvas", "Network", "Loss", "Inspector"])
def test_pictures_match_the_screen(ui, tmp_path, name):
    picture = next(card for card in ui.files.exporting.cards() if card.name == name).picture
    size, screen = picture.size(), picture.grab().toImage()
    for kind in ("PNG", "SVG", "PDF"):
        export(ui, tmp_path / "out", name, f"Save as {kind}…")
    drawn = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "out.svg")).render(painter)
    png = QImage(str(tmp_path / "out.png"))
    assert png.size() == size * 2
    blank = QImage(size, QImage.Format.Format_RGB32)
    blank.fill("white")
    miss = lambda image: np.abs(reduced(image, size) - reduced(screen, size)).mean()  # noqa: E731
    assert max(miss(png), miss(drawn)) < miss(blank) / 2.5
    assert len(ElementTree.parse(tmp_path / "out.svg").findall(".//{*}text")) > 3
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")
    assert picture.grab().toImage() == screen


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
    clips = ElementTree.fromstring(card_file(card, ".svg")).findall(".//{*}clipPath/{*}path")
    corner = f"M{100 + plot.area.left():g},{50 + plot.area.top():g} "
    assert any(clip.get("d").startswith(corner) for clip in clips)


def test_a_cards_header_offers_its_picture(ui):
    card = ui.lab.loss
    for at, opens in ((card.rect().center(), False), (QPoint(40, 14), True)):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, card.mapToGlobal(at))
        QApplication.sendEvent(card, event)
        assert bool(QApplication.activePopupWidget()) == opens
    ui.pick(QApplication.activePopupWidget(), "Copy picture")
    assert QApplication.clipboard().image().size() == card.picture.size() * 2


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


@pytest.mark.parametrize(
    ("entries", "suffix"), [(["Points as CSV…"], ".csv"), (["Canvas", "Save as SVG…"], ".svg")]
)
def test_a_dot_in_a_name_is_no_suffix(ui, tmp_path, entries, suffix):
    export(ui, tmp_path / "Lecture 3.1", *entries)
    assert [path.name for path in tmp_path.glob("Lecture*")] == [f"Lecture 3.1{suffix}"]


def test_the_table_that_the_points_came_from_is_not_replaced(start, tmp_path):
    (path := tmp_path / "week 3.1.csv").write_text(text := "x,y,note\n1,2,a\n2,,b\n3,5,c\n")
    ui = start(edits.with_data(edits.first_document(), select(read_table(path)).data))
    export(ui, tmp_path / "week 3.1", "Points as CSV…")
    ui.answer("Yes")
    assert "points came from" in ui.status and path.read_text() == text


def test_csv_follows_the_systems_decimal_comma(start, tmp_path, monkeypatch):
    monkeypatch.setattr("PySide6.QtCore.QLocale.system", lambda: QLocale("de_DE"))
    (path := tmp_path / "in.csv").write_text("x,y,note\n1.234,2e-7,v1.5\n3,-5.5,a;b\n")
    ui = start(edits.with_data(edits.first_document(), select(read_table(path)).data))
    export(ui, tmp_path / "out", "Points as CSV…")
    expected = 'x;y;note;set\n1,234;2e-07;v1.5;train\n3,0;-5,5;"a;b";train\n'
    assert (tmp_path / "out.csv").read_text() == expected
