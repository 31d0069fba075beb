"""Pictures in the window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication
from sklearn.metrics import log_loss

from playground.data.images import sets
from playground.files import project
from playground.files.exports import EXPORTS
from playground.lessons.library import VERSION, Lesson, Question, Step
from playground.lessons.measures import measured
from playground.lessons.measures.state import State
from playground.scene.marks import Dots, Label
from playground.session import edits
from playground.ui.labs.images import easel
from playground.ui.plot import painting
from playground.ui.widgets.legend import Legend
from tests.images.drawing import DIGITS, SHAPES, wobbled
from tests.ui.driver import LEFT
from tests.ui.pixels import Shot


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


def test_a_stroke_paints_nothing_twice(digits, monkeypatch):
    ui, pad, painted = digits, digits.lab.pad_card.pad, []
    start, end = pad.paper.center(), pad.paper.center() + QPointF(0, 60)
    ui.drag(pad, start, end)
    write, line = easel.Easel.write, QPainter.drawLine
    monkeypatch.setattr(easel.Easel, "write", lambda *a, **k: (painted.append(a[0]), write(*a, **k)))
    monkeypatch.setattr(QPainter, "drawLine", lambda *a: (painted.append("line"), line(*a)))
    ui.click(pad, start + QPointF(60, 0))
    assert set(painted) == {pad, ui.lab.units, "line"} and painted.count("line") == 1
    assert all(Shot(pad).has(at, ui.ctx.theme.ink) for at in (start, end, start + QPointF(60, 0)))
    draw(ui, [[(0.2, 0.2), (0.3, 0.2)]])
    assert Shot(pad).has(end, ui.ctx.theme.well)


def test_in_training_no_frame_waits_for_the_gallery(digits, monkeypatch):
    ui, asked = digits, []
    ui.click("Play")
    ui.until(lambda: ui.now.epoch and ui.session.run.progress.status == "ready")
    monkeypatch.setattr(ui.lab._surveying, "ask", lambda *question: asked.append(question))
    ui.ctx.wake()
    ui.ctx.frame()
    assert not asked
    ui.until(lambda: asked)


def test_result_has_train_before_test(digits):
    digits.train(1)
    (_, *heading), (loss, *_), (_, train, test) = digits.lab.figures.rows
    assert (heading, loss) == (["train", "test"], "Loss")
    for text, data in ((train, digits.data.training), (test, digits.data.held_out)):
        right = digits.now.network.predict(data.x).argmax(axis=1) == data.labels
        assert float(text.rstrip("%")) == pytest.approx(100 * right.mean(), abs=0.1)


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


def test_a_class_with_no_test_picture_is_said_to_be_missing_from_the_score(digits):
    ui = digits
    ui.choose("Set", "Draw your own")
    ui.type("Class names", "circle, cross, star")
    for name in ("circle", "circle", "star"):
        if name == "star":
            ui.ctx.edit("test", edits.with_test_share, 0.5)
        draw(ui, SHAPES[name])
        ui.choose("Label", name)
        ui.click("Add as")
        assert ("The test score leaves out 'star'" in ui.status) == (name == "star")


def test_the_step_through_reaches_the_pixels_and_the_slider_fools_the_network(digits):
    ui = digits
    ui.train(3)
    ui.click("Step through, and fool it")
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
    ui.press("Left", ui.find("Layers"))
    ui.press("Left", ui.find("Layers"))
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


@pytest.fixture
def shapes(ui):
    few = sets.shipped("digits-few").rows(slice(30))
    ui.ctx.edit("open", edits.with_pictures, sets.blank().added(few.x, few.y % 3))
    ui.settle()
    return ui


def test_drawings_stay_when_their_set_is_chosen_again_and_a_folder_tells_of_them(shapes, tmp_path):
    ui = shapes
    ui.choose("Set", "Draw your own")
    assert len(ui.data) == 30
    for name in "ab":
        (tmp_path / name).mkdir()
        Image.fromarray(ui.data.x[0].reshape(28, 28)).save(tmp_path / name / "1.png")
    ui.window.files.open(tmp_path)
    ui.until(lambda: "2 pictures opened" in ui.status)
    assert "30 pictures of your own" in ui.status


def test_the_label_follows_its_name(shapes):
    ui = shapes
    ui.choose("Label", "star")
    ui.type("Class names", "square, circle, cross, star")
    assert ui.find("Label").currentText() == "star"
    draw(ui, SHAPES["star"])
    ui.click("Add as")
    assert ui.data.classes[ui.data.labels[-1]] == "star"
    ui.type("Class names", "star, square, circle, cross")
    ui.press("Ctrl+Z")
    assert ui.find("Label").currentText() == "star"


def test_undo_brings_back_a_wiped_pad_in_its_turn(shapes):
    ui = shapes
    draw(ui, SHAPES["cross"])
    strokes = ui.ctx.hand.strokes
    ui.click("Wipe")
    ui.type("Class names", "ring, cross, star")
    ui.press("Ctrl+Z")
    assert ui.data.classes[0] == "circle" and ui.lab.pad_card.pad.held is None
    ui.press("Ctrl+Z")
    assert ui.ctx.hand.strokes == strokes and ui.lab.pad_card.pad.held and len(ui.data) == 30


def test_the_loss_chart_says_when_it_is_of_a_sample(digits):
    ui = digits
    ui.train(1)
    assert ui.lab.loss.plot.names[1] == "E/N on a sample"
    QApplication.sendEvent(ui.find("Rate").parent(), QEvent(QEvent.Type.Enter))
    ui.click("Vary rate")
    ui.until(lambda: ui.find("Losses against epoch").names[1] == "train E/N on a sample")
    ui.click("Pause")
    ui.choose("Set", "500 digits")
    ui.train(1)
    assert ui.lab.loss.plot.names[1] == "E/N"


def test_class_names_are_painted_whole(shapes, monkeypatch):
    ui, written = shapes, []

    class Noting(easel.QPainter):
        def drawText(self, *arguments):
            written.append(arguments[-1])

    monkeypatch.setattr(easel, "QPainter", Noting)
    ui.lab.units.grab()
    assert set(SHAPES) <= set(written)
    written.clear()
    pictures = ui.find("Pictures")
    pictures.grab()
    reading = ui.data.classes[pictures.read.chances[pictures.rows[0]].argmax()]
    assert written[1] == f"→ {reading}" and "…" not in "".join(written)
    field = ui.find("Class names")
    assert field.fontMetrics().horizontalAdvance(", ".join("0123456789")) < field.width() - 16


def test_an_empty_cell_says_so_in_words(shapes):
    ui, gallery = shapes, shapes.lab.inspector.pages["score"]
    ui.train(100)
    ui.click(gallery.matrix, gallery.matrix.cell(2, 0).center())
    assert gallery.caption.value == "No pictures"
    assert gallery.pictures.empty == "No picture is labelled star and read as circle."


def test_names_in_the_hidden_space_leave_a_few_dots_in_sight(shapes, monkeypatch):
    ui, boxes, draw_label = shapes, [], painting.draw_label
    ui.train(100)
    ui.click("Hidden")
    monkeypatch.setattr(painting, "draw_label", lambda *each: boxes.append(draw_label(*each)) or boxes[-1])
    plot = ui.find("Hidden space")
    plot.grab()
    marks = plot.layers["pictures"][1]
    assert len(boxes) == sum(isinstance(mark, Label) for mark in marks) == 3
    dots = [plot.pixel(*at) for m in marks if isinstance(m, Dots) for at in zip(m.x, m.y, strict=True)]
    assert not any(box.contains(dot) for box in boxes for dot in dots)


@pytest.mark.parametrize("name", ["Draw your own", "500 digits"])
def test_exported_pictures_open_as_pictures(shapes, tmp_path, name):
    ui = shapes
    ui.choose("Set", name)
    before = ui.data
    (path := tmp_path / "points.csv").write_bytes(b"".join(EXPORTS["points"].content(ui.document)))
    ui.window.files.open(path)
    importer = ui.window.files.importer
    ui.until(lambda: importer.preview.use.isEnabled())
    ui.click(importer.preview.use)
    assert ui.data is not before and ui.data.raster.shape == (28, 28)
    np.testing.assert_array_equal(ui.data.x, before.x)
    np.testing.assert_array_equal(ui.data.test, before.test)
    np.testing.assert_array_equal(
        np.take(ui.data.classes, ui.data.labels), np.take(before.classes, before.labels)
    )


def test_undo_takes_back_strokes_and_then_leaves_the_tab_with_its_trained_network(launch):
    ui = launch()
    ui.click("Images")
    ui.train(1)
    weights = ui.now.network.flat()
    draw(ui, SHAPES["cross"])
    for left in (1, 0):
        ui.press("Ctrl+Z", ui.window)
        assert (len(ui.ctx.hand.strokes), ui.document.kind) == (left, "images")
    while ui.session.done:
        ui.press("Ctrl+Z", ui.window)
    assert ui.document.kind == "curve"
    ui.click("Images")
    np.testing.assert_array_equal(ui.now.network.flat(), weights)


def test_the_drawing_is_saved_and_goes_into_a_lesson_step(digits):
    draw(digits, DIGITS[7])
    strokes = digits.ctx.hand.strokes
    assert strokes and project.decode(project.encode(digits.document)).view.hand.strokes == strokes
    digits.pick(digits.window.menus.menus["Lessons"], "&Write your own lesson")
    digits.window.authoring.editor.preview()
    digits.until(lambda: digits.window.lessons.lesson is not None)
    digits.settle()
    assert digits.ctx.hand.strokes == strokes and digits.lab.pad_card.pad.held is not None


def test_meeting_a_goal_leaves_the_students_drawing_on_the_pad(shapes):
    ask = Question("Why?")
    step = Step("Train", goal=("epoch >= 1",), ask=ask, project=project.encode(shapes.document).decode())
    shapes.window.lessons.play(Lesson(VERSION, "Shapes", (step,)), 0)
    shapes.until(lambda: shapes.window.lessons.visit is not None)
    shapes.settle()
    draw(shapes, DIGITS[1])
    strokes = shapes.ctx.hand.strokes
    shapes.ctx.command(shapes.session.play)
    shapes.until(lambda: shapes.window.lessons.visit.attempt.met)
    assert strokes and shapes.ctx.hand.strokes == strokes


def test_a_lesson_s_losses_are_those_under_result(digits):
    ui = digits
    ui.train(3)
    ui.until(lambda: ui.lab.survey.figures[0][0] == "Result")
    state = State(ui.session.recorded())
    shown = [float(text) for text in ui.lab.survey.figures[1][1:]]
    assert [measured(name, state) for name in ("train_loss", "test_loss")] == pytest.approx(shown, 4e-3)
    training = ui.data.training
    assert shown[0] == pytest.approx(log_loss(training.labels, ui.now.network.predict(training.x)), 4e-3)


@pytest.mark.parametrize(("name", "digit", "aim"), [("All ten digits", 4, "2"), ("3 and 8", 8, "3")])
def test_a_lesson_reads_the_pad_and_the_push_that_are_on_screen(digits, name, digit, aim):
    ui = digits
    ui.choose("Set", name)
    ui.train(10)
    assert measured("pad_class", State(ui.session.recorded())) is None
    assert draw(ui, DIGITS[digit]) == str(digit)
    assert measured("pad_class", State(ui.session.recorded())) == digit
    ui.click("Step through, and fool it")
    for towards in ("to any class", f"to {aim}"):
        ui.choose("Towards", towards)
        push = ui.lab.push.sum.push
        first, *later = (push.classes[k] for k in push.chances.argmax(axis=1))
        shown = next(each for each in later if each != first)
        assert (first, measured("pushed_class", State(ui.session.recorded()))) == (str(digit), int(shown))


def test_the_place_in_a_picture_s_step_through_is_saved(digits, launch):
    ui = digits
    ui.train(2)
    ui.click("Step through, and fool it")
    ui.press("End", ui.window)
    ui.choose("Towards", "to 5")
    ui.click(ui.lab.push.slider, QPointF(ui.lab.push.slider.width() / 2, 5))
    again = launch(project.decode(project.encode(ui.session.recorded())))
    assert again.lab.steps.flow.step == 7 and again.find("Towards").currentText() == "to 5"
    assert again.lab.push.slider.value() == 50 and again.lab.push.sum.step == ui.lab.push.sum.step > 0


def test_a_step_that_locks_the_pictures_offers_no_way_to_add_one_and_names_its_curves(ui):
    step = Step("One", setup={"dataset": "digits-few", "train": 2}, locked=("points",))
    ui.window.lessons.play(Lesson(format=VERSION, title="Locked", step=(step,)), 0)
    ui.settle()
    draw(ui, DIGITS[7])
    assert not ui.lab.pad_card.add.isVisible()
    legends = [each for each in ui.lab.loss.findChildren(Legend) if each.isVisible()]
    assert [entry.text for each in legends for line in each.lines() for entry in line] == ["train", "test"]
