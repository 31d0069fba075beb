import numpy as np
import pytest
from PySide6.QtCore import QPointF

from playground.data.arrays import from_arrays
from playground.labs.network.unit_names import Unit, Weight
from playground.session.edits import first_document, with_data
from tests.ui.pixels import Shot, near


@pytest.fixture
def ui(launch):
    return launch(first_document().set("lab", "approximation"))


def figures(ui):
    return [row[1] for row in ui.lab.figures.rows[1:3]]


def marks(ui, layer):
    return ui.board.layers.get(layer, (0, []))[1]


def test_the_worked_values_are_on_screen(ui):
    assert figures(ui) == ["0.0625", "0.234375"]
    ui.choose("Method", "Increments")
    assert figures(ui) == ["0.0625", "0.234375"]
    assert ui.lab.diagram.shown.network.sizes == (1, 4, 1)
    ui.choose("Method", "Ramps")
    assert figures(ui) == ["0.0104167", "0.015625"]
    curve = marks(ui, "curves")[-1]
    assert curve.y == pytest.approx(ui.lab.diagram.shown.network.predict(curve.x)[:, 0])
    ui.press("H")
    assert curve not in marks(ui, "curves")
    assert not marks(ui, "largest")


@pytest.mark.parametrize(
    "method, pieces, texts",
    [
        ("staircase", 4, ["θ=0.25", "0.391"]),
        ("increments", 2, ["θ=0.5", "0.0625"]),
        ("ramps", 11, ["θ=0.273", "θ=0.909"]),
    ],
)
def test_no_edge_crosses_a_number_in_the_diagram(launch, method, pieces, texts):
    document = first_document().set("lab", "approximation").set("approximation.method", method)
    diagram = launch(document.set("approximation.pieces", pieces)).lab.diagram
    plan, network, shot = diagram.plan, diagram.shown.network, Shot(diagram)
    tags = diagram.tags(network, plan)
    assert len(tags) == network.sizes[1] + pieces
    for layer, weights in enumerate(network.weights):
        for j, i in np.ndindex(weights.shape):
            edge = plan.path(Weight(layer, j, i))
            along = [edge.pointAtPercent(t) for t in np.linspace(0.01, 0.99, 50)]
            assert not any(box.contains(at) for box, _ in tags for at in along)
    for text in texts:
        box = next(box for box, own in tags if own == text)
        assert near(shot.find(text, 11, steady=False), box.center(), 3)


def test_the_slider_and_the_chart_set_the_pieces(ui):
    ui.click("Jump")
    ui.press("End", ui.find("Pieces"))
    assert ui.lab.diagram.shown.network.sizes == (1, 256, 255, 1)
    sweep, built = ui.lab.chart.sweep, ui.lab.scene.built
    assert (sweep.area[-1], sweep.largest[-1]) == (built.area_error, built.max_error)
    assert built.area_error < 0.003 < 0.99 < built.max_error
    plot = ui.lab.chart.plot
    ui.click(plot, plot.pixel(10, 0.1))
    assert ui.document.approximation.pieces == 10


def test_a_dragged_border_is_one_undo_step(ui):
    ui.draw((0.25, 0.6), (0.28, 0.6), (0.3, 0.6))
    assert ui.document.approximation.borders == (0.3, 0.5, 0.75)
    assert -ui.lab.diagram.shown.network.biases[0][1] == 0.3
    ui.click("Space borders evenly")
    assert ui.document.approximation.even
    ui.press("Ctrl+Z")
    ui.press("Ctrl+Z")
    assert not ui.session.done
    assert figures(ui) == ["0.0625", "0.234375"]


def test_moving_along_x_lights_the_units_that_fire(ui):
    ui.hover(ui.board, ui.board.pixel(0.6, 0.9))
    assert [on.tolist() for on in ui.lab.diagram.firing()] == [[1, 1, 1, 0, 0], [0, 0, 1, 0]]
    assert ui.lab.maths["construction"].lines[-1][-1].text == "= 0.391"
    ui.click("Weights")
    ui.press("Left", ui.board)
    assert ui.lab.diagram.firing()[1].tolist() == [0, 1, 0, 0]
    table = ui.lab.maths["weights"].lines[0][0]
    assert [table.cells[row][column] for row, column in sorted(table.lit)] == ["2", "0.25", "0.5", "0.1406"]
    ui.press("Shift+Right", ui.board)
    assert ui.document.approximation.borders == (0.25, 0.51, 0.75)


def test_hovering_a_unit_shows_its_piece(ui):
    diagram = ui.lab.diagram
    ui.hover(diagram, diagram.plan.place(Unit(2, 2)))
    stretch, *_, line = marks(ui, "piece")
    assert stretch.corners[0][::2] == [0.5, 0.75]
    assert line.y.tolist() == [25 / 64, 25 / 64]
    assert "0.5 ≤ x < 0.75" in diagram.describe(diagram.target, diagram.shown)


@pytest.mark.parametrize(
    ("formula", "words"),
    [("x^^2", "character 3"), ("sqrt(x - 0.5)", "from x = 0 to 0.5"), ("1/(x - 0.4)", "near x = 0.4")],
)
def test_a_faulty_formula_is_pointed_out_and_kept(ui, formula, words):
    ui.type("Target formula", formula)
    assert words in ui.status
    assert ui.find("Target formula").text() == formula
    assert figures(ui) == ["–", "–"]
    ui.click("Make it trainable")
    assert ui.document.lab == "approximation"
    assert not ui.window.grab().isNull()
    ui.type("Target formula", "2x")
    assert figures(ui) == ["0.125", "0.25"]


@pytest.mark.parametrize("formula", ["1e300 x", "1.7e308 sin(9x)", "1e-300 x", "0", "sqrt(-1)", "sin(1/x)"])
def test_extreme_formulas_are_drawn_without_a_warning(ui, formula):
    ui.type("Target formula", formula)
    ui.hover(ui.board, ui.board.area.center() + QPointF(20, 0))
    assert ui.lab.scene.settings.formula == formula
    assert not ui.window.grab().isNull()


def test_a_freehand_target_leaves_the_points_and_their_frame_alone(ui):
    sheet = ui.document.sheet
    ui.click(ui.board, ui.board.pixel(0.1, 0.8))
    assert ui.document.approximation.target == "formula"
    ui.draw((0.1, 0.8), (0.2, 0.7), (0.4, 0.5))
    assert ui.lab.scene.target(np.array([0.3, 0.9])) == pytest.approx([0.6, 0.81], abs=0.01)
    ui.type("To x", "20")
    assert ui.board.x_axis.span[1] > 20
    assert ui.document.sheet is sheet
    assert len(ui.session.done) == 2


def test_points_from_a_logarithmic_canvas_have_room_round_them(launch):
    x = np.arange(10.0)
    document = with_data(first_document(), from_arrays(x, np.exp(-x))[0]).set("frame.y_log", True)
    document = document.set("frame", document.sheet.frame.around(document.data))
    ui = launch(document.set("lab", "approximation"))
    ui.click("Points")
    assert ui.board.area.bottom() - ui.board.pixel(9, np.exp(-9)).y() > 10


def test_drawing_on_an_empty_canvas(ui):
    ui.click("Drawn")
    assert "draw a curve" in ui.status
    ui.draw((0, -0.5), (0.5, 0), (1, 0.5))
    assert ui.lab.scene.built.area_error == pytest.approx(1 / 16, abs=0.002)


def test_a_preset_becomes_the_target_in_one_undo_step(ui):
    before = ui.document
    ui.click("Eight points")
    assert ui.lab.scene.target.span == (1, 8)
    ui.draw((8, 6), (7.8, 3), (7.9, 2))
    assert ui.lab.scene.target.span[1] == pytest.approx(7.9, abs=0.02)
    ui.press("Ctrl+Z")
    ui.press("Ctrl+Z")
    assert (ui.data, ui.document.approximation) == (before.data, before.approximation)
    ui.press("Ctrl+Shift+Z")
    assert ui.lab.scene.target.span == (1, 8)


@pytest.mark.parametrize("method", ["Staircase", "Increments", "Ramps"])
def test_play_improves_on_the_construction_and_undo_brings_it_back(ui, method):
    ui.choose("Method", method)
    before, built = ui.document, ui.lab.scene.built
    ui.click("Make it trainable")
    ui.until(lambda: ui.session.run.progress)
    constructed = np.mean((built.predict(ui.data.x) - ui.data.y) ** 2) / 2
    assert ui.now.train_loss == pytest.approx(constructed, rel=0.8)
    ui.train(30)
    assert ui.now.train_loss < constructed / 4
    ui.press("Ctrl+Z")
    assert (ui.document.lab, ui.data) == ("approximation", before.data)
    assert ui.document.approximation == before.approximation


def test_a_drag_along_a_border_leaves_it_where_it_is(ui):
    ui.ctx.set("approximation.pieces", 3)
    ui.settle()
    before, at = ui.document, ui.board.pixel(1 / 3, 0.6) + QPointF(2, 0)
    ui.drag(ui.board, at, at + QPointF(1, 20), at + QPointF(0, 40))
    assert ui.document is before
