import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication

from playground.cli import main
from playground.data.dataset import Dataset
from playground.files import project
from playground.files.sweeps import sweep_exports
from playground.network.settings import Layer
from playground.scene.marks import Dots, Label
from playground.scene.theme import DARK, LIGHT
from playground.session import edits
from playground.session.sweeps import OPTIMIZER, Plan, Varied
from playground.ui import style
from playground.ui.files.figures.figure import Figure, Options
from playground.ui.files.studio import visible
from playground.ui.widgets.basics import Readout
from playground.ui.widgets.cards import Inspector
from playground.ui.widgets.inputs import Segments
from tests.files.work import small, trained

X = np.arange(12.0)
Y = 2 + 0.5 * X + np.random.default_rng(0).normal(0, 0.3, 12)


def line(x=X[:, None], names=("t (s)",), target="CO₂ (ppm)"):
    data = Dataset(x, Y[:, None], np.zeros(12, bool), names, (target,))
    return edits.with_data(edits.first_document(), data).set("lab", "regression")


def drawn(ui):
    preview = ui.files.exporting.preview
    ui.until(lambda: not preview.figure.studio.busy)
    return preview.figure


def preview(ui, name):
    if name == "Inspector":
        (name,) = (each.text() for each in ui.lab.inspector.tabs.buttons.values() if each.isChecked())
    ui.file_menu("&Export", f"{name} as a figure…")
    return drawn(ui)


def words(figure):
    return [text for text, _ in figure.sheet.words]


def assert_tidy(figure):
    """No words lie on the panel, on each other or off the sheet."""
    boxes = [box.adjusted(1, 1, -1, -1) for _, box in figure.sheet.words]
    boxes += [QRectF(each.geometry()) for each in (figure.picture, figure.strip) if each.isVisible()]
    for k, box in enumerate(boxes):
        assert QRectF(figure.sheet.rect()).contains(box) and not any(map(box.intersects, boxes[:k]))


def test_a_regression_has_its_equation_errors_and_residuals(start):
    figure = preview(start(line()), "Canvas")
    (b, a), covariance = np.polyfit(X, Y, 1, cov=True)
    assert words(figure)[0] == "CO₂ against t" and {"data", "fit"} <= set(words(figure))
    assert any(text.startswith(r"\text{CO₂} = a + b") for text in words(figure))
    assert f"a = {a:.2f} ± {covariance[1, 1] ** 0.5:.2f}" in words(figure)
    assert f"b = {b:.3f} ± {covariance[0, 0] ** 0.5:.3f}" in words(figure)
    (dots,) = (mark for mark in figure.strip.marks("residuals") if isinstance(mark, Dots))
    np.testing.assert_allclose(dots.y, Y - a - b * X, atol=1e-12)
    np.testing.assert_array_equal(figure.strip.x_axis.pixels(X), figure.picture.x_axis.pixels(X))
    at = (figure.strip.pixel(X[3], dots.y[3]) + figure.strip.pos()) * (1890 / figure.sheet.width())
    assert figure.image().pixelColor(at.toPoint()).name() == figure.studio.theme.point
    assert_tidy(figure)


@pytest.mark.parametrize(("intercept", "first"), [(True, "a_{0} + a_{1}"), (False, "a_{1}")])
def test_a_polynomials_letters_are_those_of_its_numbers(start, intercept, first):
    document = line(target="y").set("regression.model", "polynomial").set("regression.degree", 2)
    said = words(preview(start(document.set("regression.intercept", intercept)), "Canvas"))
    assert rf"y = {first}\,t + a_{{2}}\,t^{{2}}" in said
    assert [text[:2] for text in said if "±" in text] == ["a₀", "a₁", "a₂"][not intercept :]


def test_a_networks_residuals_tell_test_points_apart(start):
    ui = start(trained(small("wave", 40), 12))
    marks = [mark for mark in preview(ui, "Canvas").strip.marks("residuals") if isinstance(mark, Dots)]
    misses = (ui.data.y - ui.now.network.predict(ui.data.x))[:, 0]
    for mark, look, rows in zip(marks, ("solid", "hollow"), (~ui.data.test, ui.data.test), strict=True):
        assert mark.look == look
        np.testing.assert_allclose(mark.y, misses[rows])


def test_the_choices_change_the_file_and_a_title_stays_text(start, tmp_path):
    ui = start(line())
    preview(ui, "Canvas")
    dialog, title = ui.files.exporting.preview, '<b>$x$ & "y"</b>'
    dialog.title.selectAll()
    QTest.keyClicks(dialog.title, title)
    for name in ("Slide", "Equation", "Residuals"):
        ui.click(ui.find(name, dialog))
        drawn(ui)
    ui.click("Save SVG…")
    ui.name_file(tmp_path / "Lecture 3.1")
    svg = ElementTree.parse(tmp_path / "Lecture 3.1.svg")
    text = "".join(each.get("aria-label", "") for each in svg.iter())
    assert title in text and "fit" in text and "±" not in text and "residual" not in text
    assert svg.getroot().get("viewBox") == "0 0 720 405" and ui.files.exporting.preview is None
    again = preview(ui, "Canvas")
    assert again.options == Options("slide", None, False, True, False)


def test_adam_against_sgd_is_named_so(start):
    document = trained(small("wave", 40).set("network.optimizer", "sgd"), 12)
    document = edits.pinned(document, document.sheet.network, document.sheet.start, None)
    ui = start(trained(document.set("network.optimizer", "adam").restarted(), 12))
    figure = preview(ui, "Loss")
    assert {"Adam: train", "Adam: test", "SGD: train"} <= set(words(figure))
    assert b"1: SGD" not in figure.file(".svg")
    ui.click("Close")
    assert {"Adam", "SGD", "training points", "test points"} <= set(words(preview(ui, "Canvas")))


def test_a_sweeps_curves_are_named(start):
    ui = start(small("wave", 40).with_sheet(sweep=Plan((Varied(OPTIMIZER, ("sgd", "adam")),))))
    said = words(preview(ui, "Losses"))
    assert said[0] == "Loss in training, by optimiser"
    assert [text.split(",")[0] for text in said[-2:]] == ["SGD", "Adam"]


def test_test_losses_are_titled_so(start):
    document = small("wave", 40).with_sheet(sweep=Plan((Varied("network.l2", (0.0, 0.1)),)))
    ui = start(edits.with_overlay(document, "test losses", True))
    assert words(preview(ui, "Losses"))[0] == "Loss on test points, by L2 penalty"


def test_an_approximation_names_its_function_and_pieces(start):
    ui = start(edits.first_document().set("lab", "approximation"))
    assert "f(x) = x^2 · staircase, 4 pieces" in " ".join(words(preview(ui, "Canvas")))


def test_what_is_chosen_within_a_panel_is_kept(start):
    ui = start(trained(small("wave", 40), 3).set("view.tab", "hidden"))
    ui.choose("Layer", "hidden 1")
    ui.choose("Across", "unit 5")
    assert preview(ui, "Inspector").picture.names == ui.lab.inspector.pages["hidden"].plot.names


def test_a_panel_loses_its_buttons_and_keeps_its_picture(start):
    document = edits.with_layers(small("wave", 20), [Layer(3, "identity")] * 2)
    figure = preview(start(document.set("view.mode", "collapse")), "Smaller network")
    assert figure.card.diagram.height() > 80 and b"Regression line" not in figure.file(".svg")


def test_a_step_of_the_pass_is_named_and_has_no_controls(start):
    figure = preview(start(trained(small("wave", 20), 3).set("view.mode", "steps")), "Steps")
    assert words(figure)[0] == f"Inputs and scaling, for point {figure.card.point.text()}"
    assert not figure.card.point.isVisible()


def reduced(image):
    """Small enough that the way in which edges are smoothed does not count."""
    image = image.scaled(90, 70, mode=Qt.TransformationMode.SmoothTransformation)
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits(), float)


STAGES = {
    "network": lambda: trained(small("moons", 40), 12),
    **{
        mode: lambda mode=mode: trained(small("wave", 20), 3).set("view.mode", mode)
        for mode in ("steps", "collapse", "landscape", "activations")
    },
    "regression": lambda: line().set("regression.model", "exponential"),
    "plane": lambda: edits.with_kind(edits.first_document(), "surface").set("lab", "regression"),
    "approximation": lambda: edits.first_document().set("lab", "approximation"),
}


@pytest.mark.parametrize("stage", STAGES)
def test_every_panel_makes_a_page_and_a_slide(start, stage):
    ui = start(STAGES[stage]())
    cards = ui.files.exporting.cards()
    for card in cards[-2:] if ui.document.view.mode else cards:
        for medium, points, ground in (("page", 454, "#ffffff"), ("slide", 960, DARK.card)):
            figure = Figure(ui.session.recorded(), card.name, DARK, Options(medium), lambda _: None, card)
            ui.until(lambda figure=figure: not figure.studio.busy)
            image, vectors = figure.image(), figure.image()
            assert_tidy(figure)
            assert image.pixelColor(1, 1).name() == ground
            assert medium == "page" or abs(image.height() - 1080) <= 2
            box = re.search(rb"MediaBox \[0 0 (\d+)", figure.file(".pdf"))
            assert abs(int(box[1]) - points) <= 1
            with QPainter(vectors) as painter:
                QSvgRenderer(figure.file(".svg")).render(painter)
            blank = QImage(image)
            blank.fill(ground)
            misses = [abs(reduced(each) - reduced(image)).mean() for each in (vectors, blank)]
            assert misses[0] < misses[1] / 2, card.name
            areas = figure.picture.findChildren(QAbstractScrollArea)
            assert medium == "slide" or not any(area.verticalScrollBar().isVisible() for area in areas)
            figure.studio.stop()


@pytest.mark.parametrize("medium", ["Page", "Slide"])
def test_many_long_names_leave_room_for_the_plot(start, medium):
    names = tuple(f"温度 {k} " + "long " * 9 for k in range(9))
    document = line(np.random.default_rng(1).normal(size=(12, 9)), names, "W" * 150)
    ui = start(document.set("regression.model", "multilinear"))
    preview(ui, "Canvas")
    ui.click(medium)
    figure = drawn(ui)
    assert_tidy(figure)
    assert figure.picture.height() > 110


def test_a_cards_header_offers_its_figure(start):
    ui = start(trained(small("moons", 40), 12))
    card = ui.lab.loss
    for at, opens in ((card.rect().center(), False), (QPoint(40, 14), True)):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, card.mapToGlobal(at))
        QApplication.sendEvent(card, event)
        assert bool(QApplication.activePopupWidget()) == opens
    ui.pick(QApplication.activePopupWidget(), "Copy figure")
    ui.until(lambda: not ui.files.exporting.copying)
    ui.settle()
    assert QApplication.clipboard().image().width() == 1890 and "clipboard" in ui.status


def test_the_command_line_gives_the_windows_figure(start, tmp_path, capsys):
    ui, saved = start(line()), tmp_path / "line.playground"
    saved.write_bytes(project.encode(line()))
    preview(ui, "Canvas")
    ui.click("Save PNG…")
    ui.name_file(tmp_path / "window")
    assert main(["render", str(saved), "--panel", "canvas", "-o", str(tmp_path / "command.png")]) == 0
    with Image.open(tmp_path / "window.png") as one, Image.open(tmp_path / "command.png") as other:
        assert one.tobytes() == other.tobytes() and round(one.info["dpi"][0]) == 300
    assert main(["render", str(saved), "--panel", "loss", "-o", str(tmp_path / "none.pdf")]) != 0
    assert "canvas and inspector" in capsys.readouterr().err


def test_the_landscape_names_the_run_and_every_racers_rate(start):
    ui = start(trained(small("wave", 20), 12, learning_rate=0.003).set("view.mode", "landscape"))
    run = "the run: Adam, rate 0.003"
    assert [entry.text for entry in preview(ui, "Landscape").captions.legend] == [run]
    ui.click("Close")
    ui.click("Race")
    figure = preview(ui, "Landscape")
    assert {run, "SGD 0.1", "Momentum 0.1", "Nesterov 0.1", "Adam 0.05"} <= set(words(figure))
    assert_tidy(figure)


def formula(text):
    return line().set("regression.model", "formula").set("regression.formula", text)


def lettering(figure):
    """Each piece of text in the file, with the box that its ink fills."""
    found = []
    for each in ElementTree.fromstring(figure.file(".svg")).findall(".//*[@aria-label]"):
        points = np.reshape(re.findall(r"-?[\d.]+", each.get("d")) or [0, 0], (-1, 2)).astype(float)
        found.append((each.get("aria-label"), QRectF(*points.min(axis=0), *np.ptp(points, axis=0))))
    return found


def test_an_svg_needs_no_font_and_has_the_letters_of_the_png(start):
    figure = preview(start(line()), "Canvas")
    content, image, vectors = figure.file(".svg"), figure.image(), figure.image()
    assert not ElementTree.fromstring(content).findall(".//{*}text")
    with QPainter(vectors) as painter:
        QSvgRenderer(content).render(painter)
    for text, box in figure.sheet.words:
        place = QTransform.fromScale(*[1890 / figure.sheet.width()] * 2).mapRect(box).toRect()
        inked = [
            np.array(each.constBits()).reshape(each.height(), -1, 4)[..., 1] < 170
            for each in (image, vectors)
        ]
        one, other = (
            np.argwhere(each[place.top() : place.bottom(), place.left() : place.right()]) for each in inked
        )
        assert abs(one.min(axis=0) - other.min(axis=0)).max() <= 4, text
        assert abs(one.max(axis=0) - other.max(axis=0)).max() <= 4, text


@pytest.mark.parametrize(("preset", "repeats"), [("wave", 1), ("moons", 6)])
def test_a_wall_of_runs_has_axes_and_a_key(start, preset, repeats):
    plan = Plan((Varied(OPTIMIZER, ("sgd", "adam", "momentum", "nesterov", "rmsprop")),), repeats=repeats)
    ui = start(small(preset, 40).with_sheet(sweep=plan))
    figure, frame = preview(ui, "Runs"), ui.document.sheet.frame
    found, wall = lettering(figure), figure.picture
    assert {*frame.names(ui.data), *ui.data.classes, "test points"} <= {text for text, _ in found}
    assert ("loss at the right" in figure.captions.about) == bool(wall.figures)
    tiles = [box.translated(figure.axes.margins.left(), 0) for box in wall.boxes]
    numbers = [(float(text.replace("−", "-")), box) for text, box in found if re.fullmatch(r"−?\d", text)]
    tile = max((each for each in tiles if each.left() == tiles[0].left()), key=QRectF.top)
    below = [
        (v, box.center().x())
        for v, box in numbers
        if box.top() > tile.bottom() and tile.left() <= box.center().x() <= tile.right()
    ]
    beside = [
        (v, box.center().y())
        for v, box in numbers
        if box.right() < tile.left() and box.center().y() <= tiles[0].bottom()
    ]
    for ticks, span, ends in (
        (below, frame.x, (tile.left(), tile.right())),
        (beside, frame.y, (tiles[0].bottom(), tiles[0].top())),
    ):
        values, pixels = np.transpose(ticks)
        assert len(values) > 1
        np.testing.assert_allclose(pixels, np.interp(values, span, ends), atol=1.5)


@pytest.mark.parametrize("panel", ["Canvas", "Inspector"])
def test_parameters_keep_their_subscripts(start, panel):
    figure = preview(start(formula("R0 + V_max*t + tau_1*t^2").set("view.tab", "errors")), panel)
    texts, boxes = zip(*lettering(figure), strict=True)
    for letter, index in (("R", "0"), ("V", "max"), ("τ", "1")):
        at = texts.index(letter)
        assert texts[at + 1] == index and boxes[at + 1].bottom() > boxes[at].bottom() + 1.5
    assert not re.search("R0|_", " ".join(texts))
    assert_tidy(figure)


def test_no_figure_of_the_summary_is_parted_from_its_name(start):
    figure = preview(start(formula("a + b*t").set("view.tab", "errors")), "Inspector")
    pieces = figure.card.pages["errors"].summary.text().split(" ")
    assert [piece.count("=") for piece in pieces if piece] == [1, 1, 1]


def test_the_answers_on_the_canvas_are_in_the_legend(start):
    figure = preview(start(line().set("regression.at", ((3.0,), (11.3,)))), "Canvas")
    diamonds = {entry.colour: entry.text for entry in figure.captions.legend if entry.shape == "diamond"}
    drawn = [mark.colour for mark in figure.picture.marks("answers") if isinstance(mark, Dots)]
    assert [diamonds[ink] for ink in drawn] == ["reading, 95% interval", "extrapolated reading, 95% interval"]


def test_a_legend_has_nothing_that_lies_beyond_the_plot(start):
    document = line().set("regression.model", "logistic").set("regression.ceiling", 50.0)
    figure = preview(start(document.set("regression.at", ((40.0,),))), "Canvas")
    assert [entry.text for entry in figure.captions.legend] == ["data", "fit", "extrapolated"]


def test_a_gallery_names_its_pictures_and_has_no_buttons(start):
    ui = start(edits.first_document().set("lab", "network"))
    ui.click("Images")
    figure = preview(ui, "Inspector")
    texts = [text for text, _ in lettering(figure)]
    assert "Test" in texts and "Training" not in texts
    sets, image = figure.picture.findChild(Segments), figure.image()
    at = sets.mapTo(figure.sheet, QPoint(sets.width() // 2, 1)) * (image.width() / figure.sheet.width())
    assert image.pixelColor(at).name() == "#ffffff"


def test_a_line_through_the_origin_shows_the_letter_of_its_slope(start):
    said = words(preview(start(line(target="y").set("regression.intercept", False)), "Canvas"))
    assert r"y = b\,{t}" in said and [text[0] for text in said if "±" in text] == ["b"]


@pytest.mark.parametrize("tab", ["errors", "ask"])
def test_a_page_is_the_same_from_a_dark_window(start, tab):
    ui, pages = start(line().set("view.tab", tab)), []
    usual = QApplication.palette()
    for theme in (DARK, LIGHT):
        QApplication.setPalette(style.palette(theme))
        pages.append(preview(ui, "Inspector").image())
        ui.click("Close")
    QApplication.setPalette(usual)
    assert pages[0] == pages[1]


def test_a_plane_has_its_equation_and_a_key_to_its_colours(start):
    said = words(preview(start(STAGES["plane"]()), "Plane"))
    assert {"above the plane", "below the plane"} <= set(said) and sum("±" in text for text in said) == 3


def test_a_figure_states_the_rate_of_descent_and_invites_no_drag(start):
    ui = start(line().set("view.tab", "descent").set("explore.rate", 0.004))
    assert preview(ui, "Inspector").captions.about.endswith("rate 0.004")
    ui = start(line().set("regression.model", "logistic").set("regression.ceiling", 9.0))
    assert not any("↕" in text for text, _ in lettering(preview(ui, "Canvas")))


@pytest.mark.parametrize("in_window", [True, False])
def test_a_sweeps_figure_has_its_validation_and_its_winner(start, in_window):
    plan = Plan((Varied(OPTIMIZER, ("sgd", "adam")),))
    ui = start(small("wave", 60).with_sheet(sweep=plan).set("view.tab", "compare"))
    for _ in range(3):
        ui.press("S")
    ui.until(lambda: ui.session.ranking)
    ui.settle()

    def scores(card):
        return [each.value for each in visible(card, Readout)]

    (card,) = visible(ui.window, Inspector)
    figure = Figure(
        ui.session.recorded(), card.name, LIGHT, Options(), lambda _: None, card if in_window else None
    )
    ui.until(lambda: not figure.studio.busy)
    assert scores(figure.picture) == scores(card.picture) and "(best)" in "".join(scores(card.picture))
    figure.studio.stop()


def test_a_second_setting_is_written_on_its_curves_and_the_rates_are_exported(start):
    plan = Plan((Varied(OPTIMIZER, ("sgd", "adam")), Varied("units", (2, 4))))
    ui = start(small("wave", 40).with_sheet(sweep=plan))
    ui.press("S")
    names = [mark.text for mark in preview(ui, "Losses").picture.marks("curves") if isinstance(mark, Label)]
    assert names == ["2 units", "4 units"] * 2
    rows = b"".join(sweep_exports(ui.session.runs, None)[0].content(ui.document)).decode().splitlines()
    assert [row.split(",")[2] for row in rows] == ["rate", "0.05", "0.05", "0.01", "0.01"]
