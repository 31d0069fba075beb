"""Pictures in the window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtWidgets import QApplication

from playground.data.images import sets
from playground.files import project
from tests.images.drawing import DIGITS, SHAPES, wobbled
from tests.ui.driver import LEFT


@pytest.fixture
def digits(ui):
    ui.click("Images")
    return ui


def draw(ui, strokes):
    pad = ui.lab.pad_card.pad
    ui.drag(pad, pad.paper.center(), button=Qt.MouseButton.RightButton)
    for stroke in strokes:
        ui.drag(pad, *(pad.paper.topLeft() + QPointF(*place) * pad.paper.width() for place in stroke))
    return pad.accessibleDescription().removeprefix("Reads ")


def test_the_pad_reads_all_ten_digits_but_not_without_centring(digits):
    ui = digits
    ui.train(30)
    assert [draw(ui, strokes) for strokes in DIGITS] == list("0123456789")
    small = [[np.array(stroke) * 0.6 for stroke in strokes] for strokes in DIGITS]
    assert sum(draw(ui, strokes) == str(k) for k, strokes in enumerate(small)) >= 9
    ui.click("Crop and centre")
    assert sum(draw(ui, strokes) == str(k) for k, strokes in enumerate(small)) <= 4


def test_a_stroke_is_read_and_painted_in_the_next_frame(digits):
    ui, pad = digits, digits.lab.pad_card.pad
    ui.click("Play")
    ui.send(pad, QEvent.Type.MouseButtonPress, pad.paper.center(), LEFT, LEFT)
    ui.send(pad, QEvent.Type.MouseMove, pad.paper.center() + QPointF(0, 60), held=LEFT)
    ui.ctx.frame()
    expected = ui.now.network.predict(255 * pad.held.levels.ravel())[0]
    np.testing.assert_allclose(pad.chances, expected, atol=1e-4)
    assert pad.grab().toImage().pixelColor(pad.paper.center().toPoint()).name() == ui.ctx.theme.ink


def test_a_cell_of_the_matrix_shows_its_pictures_and_one_can_be_taken(digits):
    ui, gallery = digits, digits.lab.inspector.pages["score"]
    ui.train(1)
    test = ui.data.held_out
    chances = ui.now.network.predict(test.x)
    own = chances[np.arange(len(test)), test.labels]
    assert gallery.pictures.rows[0] == own.argmin()
    true, read = test.labels[own.argmin()], chances[own.argmin()].argmax()
    ui.click(gallery.matrix, gallery.matrix.cell(true, read).center())
    members = np.flatnonzero((test.labels == true) & (chances.argmax(axis=1) == read))
    assert set(gallery.pictures.rows) <= set(members) and gallery.matrix.counts[true, read] == len(members)
    ui.click(gallery.pictures, gallery.pictures.boxes[0].center())
    assert ui.lab.pad_card.pad.accessibleDescription() == f"Reads {read}"
    ui.click("Remove")
    assert test.ids[own.argmin()] not in ui.data.ids
    ui.press("Ctrl+Z")
    assert len(ui.data) == 10_000


def test_a_few_drawings_of_ones_own_are_enough(digits):
    ui, rng = digits, np.random.default_rng(0)
    ui.choose("Set", "Draw your own")
    assert "Draw a picture" in ui.status and not ui.find("Add as").isEnabled()
    ui.type("Class names", "circle, cross")
    ui.type("Class names", "circle, cross, star")
    for name, strokes in [*SHAPES.items()] * 3:
        draw(ui, wobbled(strokes, rng))
        ui.choose("Label", name)
        ui.click("Add as")
    ui.train(100)
    assert [draw(ui, wobbled(strokes, rng)) for strokes in SHAPES.values()] == list(SHAPES)
    ui.type("Class names", "circle, cross")
    assert "still has pictures" in ui.status
    np.testing.assert_array_equal(project.decode(project.encode(ui.session.recorded())).data.x, ui.data.x)


def test_the_step_through_reaches_the_pixels_and_the_slider_fools_the_network(digits):
    ui = digits
    ui.train(3)
    ui.click("Step through backpropagation")
    ui.press("End", ui.window)
    flow, pushed = ui.lab.steps.flow, ui.lab.push.sum
    assert flow.stages[flow.step].title == "∂E/∂x"
    before = pushed.grab().toImage()
    ui.click(ui.lab.push.slider, QPointF(ui.lab.push.slider.width(), 5))
    first, now = ui.now.network.predict(ui.data.raster.inputs(pushed.push.pictures[[0, pushed.step]]))
    assert first.argmax() != now.argmax() and pushed.grab().toImage() != before


def test_tiles_are_the_weights_and_classes_draw_apart(digits):
    ui = digits
    ui.click("Hidden")

    def spread():
        dots = [mark for mark in ui.find("Hidden space").layers["pictures"][1] if hasattr(mark, "shape")]
        return np.mean([np.hypot(each.x.mean(), each.y.mean()) for each in dots])

    before = spread()
    ui.train(5)
    assert spread() > before + 0.15
    ui.click("Remove the last hidden layer")
    ui.click("Remove the last hidden layer")
    ui.train(2)
    units, weights = ui.lab.units, ui.now.network.weights[0][0]
    assert len(units.boxes) == 10
    assert f"#{units.tiles[0].flat[weights.argmin()] & 0xFFFFFF:06x}" == ui.ctx.theme.negative
    ui.click("Random shifts")
    assert (
        ui.document.sheet.network.shift == 0 and ui.session.run.progress.history.marks[-1][1] == "no shifts"
    )


def test_a_folder_and_a_table_of_pixels_open(ui, tmp_path):
    data = sets.shipped("digits-0-1").rows(slice(40))
    for k, (pixels, label) in enumerate(zip(data.x, data.labels, strict=True)):
        (folder := tmp_path / "pictures" / str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels.reshape(28, 28)).save(folder / f"{k}.png")
    (folder / "notes.txt").write_text("no picture")
    ui.window.files.open(tmp_path / "pictures")
    ui.until(lambda: "notes.txt" in ui.status)
    assert (ui.document.kind, len(ui.data)) == ("images", 40)

    header = ",".join([*(f"p{i}" for i in range(784)), "label"])
    np.savetxt(tmp_path / "t.csv", np.hstack([data.x, data.y]), "%d", ",", header=header, comments="")
    ui.window.files.open(tmp_path / "t.csv")
    importer = ui.window.files.importer
    ui.until(lambda: importer.preview.use.isEnabled())
    ui.click(importer.preview.use)
    ui.choose("Pixels", "28×28 pictures")
    assert (ui.document.kind, ui.data.classes) == ("images", ("0", "1"))
    np.testing.assert_array_equal(ui.data.x, data.x)


def test_a_sweep_shows_each_runs_weights_and_a_run_can_be_filmed(digits):
    from playground.ui.files.recording import Recording

    ui, frames = digits, []
    ui.choose("Set", "500 digits")
    ui.train(2)
    start = ui.session.recorded().sheet.start
    film = Recording(
        ui.window, ui.ctx.theme, ui.session.recorded(), [*start.history.moments[:2]], frames.extend
    )
    ui.until(lambda: not film.running)
    assert len(frames) == 2 and frames[0] != frames[1]
    QApplication.sendEvent(ui.find("Rate").parent(), QEvent(QEvent.Type.Enter))
    ui.click("Vary rate")
    ui.until(lambda: ui.session.runs and ui.session.runs.epoch)
    ui.click("Pause")
    wall = ui.lab.sweep.wall
    assert wall.fits.each.shape == (8, 90, 120)
    ui.click(wall, wall.boxes[2].center())
    assert ui.document.sheet.network.learning_rate == 0.003 and ui.lab.units.isVisible()
