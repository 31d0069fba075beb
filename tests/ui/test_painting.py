"""Each kind of mark, looked for in the window's pixels at a place that is worked out here."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from playground.data.arrays import from_arrays
from playground.data.scaling import Scaling
from playground.labs.network.unit_names import Unit
from playground.lessons.actions import perform
from playground.network.model import Network
from playground.network.training.run import Progress
from playground.scene.marks import Label
from playground.scene.theme import LIGHT as INK
from playground.session import edits
from playground.ui.widgets.typeset import typeset
from tests.ui.pixels import Shot, near, rgb

# The eight points have the least-squares line 3/4 + 7/12·x, with F = 43/12.
X, Y = np.arange(1.0, 9), np.array([1.0, 3, 2, 3, 4, 3, 5, 6])
VIEW = (-2, 11), (-1, 8)
EIGHT = {"preset": "eight_points", "range": VIEW}
# y = 1 + 2·max(x − 3, 0) − 1.5·max(x − 4, 0)
BENDS = {**EIGHT, "layers": [2], "activation": "relu", "network.scaling": False}
BENDS |= {"weights": [[[1, -3], [1, -4]], [[2, -1.5, 1]]]}
# The second class wins where x₁ > 1, which puts the last point on the wrong side.
SQUARE = (-4, 4), (-4, 4)
CLASSES = {"class_points": [[-2, 1, 0], [-1, -2, 0], [0.3, 2.5, 0], [3, 1, 1], [-3, -3, 1]], "test_share": 0}
CLASSES |= {"range": SQUARE, "layers": [], "network.scaling": False, "weights": [[[0, 0, 0], [5, 0, -5]]]}


def line(x):
    return 3 / 4 + 7 / 12 * x


def bends(x):
    return 1 + 2 * max(x - 3, 0) - 1.5 * max(x - 4, 0)


@pytest.fixture
def show(launch):
    def shown(*tables, **more):
        document = edits.first_document()
        for table in (*tables, more):
            document = perform(document, table)
        return launch(document, theme="light")

    return shown


def middle(ui, layer, j):
    return ui.lab.diagram.plan.tile(Unit(layer, j)).center()


def on_edge(ui, layer, i, j):
    """An edge is symmetric about the place half-way between its two tiles."""
    return (middle(ui, layer, i) + middle(ui, layer + 1, j)) / 2


def is_dashed(shot, curve, xs, ink, least=0.3):
    inked = [shot.inked((x, curve(x)), ink, reach=0, least=least) for x in xs]
    return 0.25 < np.mean(inked) < 0.85


@pytest.mark.parametrize(("setup", "curve"), [({**EIGHT, "lab": "regression"}, line), (BENDS, bends)])
def test_a_curve_is_solid_among_its_points_and_faint_dashes_beyond(show, setup, curve):
    ui = show(setup)
    shot = Shot(ui.board, *VIEW)
    for x in (1.5, 2.5, 3.5, 6.4, 7.5):
        assert shot.has((x, curve(x)), INK.accent) and not shot.inked((x, curve(x) + 0.5), INK.accent)
    for beyond in (np.linspace(-1.8, 0.6, 60), np.linspace(8.4, 10.5, 60)):
        assert is_dashed(shot, curve, beyond, INK.accent)
        assert not any(shot.has((x, curve(x)), INK.accent) for x in beyond)
    assert Shot(ui.lab.canvas.legend).find("extrapolated", 11.5, steady=False)


@pytest.mark.parametrize("lab", ["network", "regression"])
def test_training_points_are_solid_and_test_points_hollow(show, lab):
    ui = show(EIGHT, lab=lab, test_share=0.25, hide=["fit"])
    shot = Shot(ui.board, *VIEW)
    assert ui.data.test.sum() == 2
    for x, y, test in zip(X, Y, ui.data.test, strict=True):
        assert shot.has((x, y), INK.card if test else INK.point, reach=0)
        assert shot.inked(shot.place(x, y) + QPointF(4, 0), INK.point)
        assert not shot.inked((x, y + 0.6), INK.point)
    legend = Shot(ui.lab.canvas.legend)
    at = legend.find("training", 11.5, steady=False)
    assert legend.has(QPointF(10, at.y()), INK.point) and legend.find("test", 11.5, steady=False)


def test_a_selected_point_has_a_ring(show):
    ui = show(EIGHT, hide=["fit"])
    ui.draw((2, 3))
    shot = Shot(ui.board, *VIEW)
    for way in (QPointF(9, 0), QPointF(0, -9), QPointF(-9, 0)):
        assert shot.inked(shot.place(2, 3) + way, INK.accent)
        assert not shot.inked(shot.place(5, 4) + way, INK.accent)


def test_a_point_added_to_a_table_has_a_frame_and_a_legend_entry(launch):
    document = edits.with_data(edits.first_document(), from_arrays(X, Y)[0])
    ui = launch(perform(document, {"range": VIEW, "add": [[3, 6]], "hide": ["fit"]}), theme="light")
    shot = Shot(ui.board, *VIEW)
    assert shot.inked(shot.place(3, 6) + QPointF(8, 8), INK.success)
    assert not shot.inked(shot.place(2, 3) + QPointF(8, 8), INK.success)
    assert Shot(ui.lab.canvas.legend).find("added by hand", 11.5, steady=False)


def test_points_out_of_view_are_counted(show):
    ui = show(EIGHT, range=((0, 5.5), (0, 7)), hide=["fit"])
    legend = Shot(ui.lab.canvas.legend)
    assert legend.find("3 out of view", 11.5, steady=False)


def test_a_crowd_of_points_is_a_picture(launch):
    x = np.random.default_rng(0).uniform(0, 1, (20_000, 2))
    document = edits.with_data(edits.first_document(), from_arrays(x[:, 0], x[:, 1])[0])
    ui = launch(perform(document, {"range": ((-2, 2), (-2, 2)), "hide": ["fit"]}), theme="light")
    shot = Shot(ui.board, (-2, 2), (-2, 2))
    assert shot.inked((0.4, 0.6), INK.point) and not shot.inked((-0.4, 0.6), INK.point)
    assert not shot.inked((0.4, -0.6), INK.point)


def test_a_pin_is_a_named_ghost_that_fades_beyond_the_points(show):
    ui = show(BENDS, regression_line=True, hide=["fit"])
    shot, ink = Shot(ui.board, *VIEW), INK.classes[2]
    assert is_dashed(shot, line, np.linspace(2.3, 3.5, 60), ink, least=0.6)
    assert is_dashed(shot, line, np.linspace(-1.8, 0.5, 60), ink, least=0.25)
    assert not any(shot.inked((x, line(x)), ink, least=0.6) for x in np.linspace(-1.8, 0.5, 30))
    ui.pick(ui.lab.canvas.show_menu, "Pinned results")
    assert not Shot(ui.board, *VIEW).inked((3, line(3)), ink, reach=4)


def test_axes_have_ticks_and_names_and_the_cursor_has_a_label(show):
    ui = show(BENDS)
    ui.hover(ui.board, ui.board.pixel(2, 6))
    shot = Shot(ui.board, *VIEW)
    assert near(shot.find("y = 1.000", 12, bold=True), shot.place(2, 1) - QPointF(0, 12), 6)
    assert near(shot.find("10", 11.5), shot.place(10, -1) + QPointF(0, 12), 6)
    assert near(shot.find("x", 12, steady=False), shot.place(4.5, -1) + QPointF(0, 27), 6)


def test_a_long_axis_name_keeps_its_start_and_ends_in_dots(launch):
    data = replace(from_arrays(X, Y)[0], x_names=("ln Length (m) " + "of the pendulum " * 20,))
    shot = Shot(launch(edits.with_data(edits.first_document(), data), theme="light").board)
    assert shot.find("ln Length (m) of", 12, steady=False).x() < 130
    assert shot.find("…", 12, steady=False).x() > shot.pixels.shape[1] - 40


def test_classes_have_regions_a_border_shapes_and_rings_on_mistakes(show):
    ui = show(CLASSES, network={"learning_rate": 1e-6}, train=1)
    shot = Shot(ui.board, *SQUARE)
    assert shot.has((-3, 3), INK.classes[0], 0.42) and shot.has((3.5, -3), INK.classes[1], 0.42)
    assert shot.inked((1, -1), INK.muted, least=0.5) and not shot.inked((1.5, -1), INK.muted, least=0.5)
    assert shot.has((-2, 1), INK.classes[0]) and shot.has((3, 1), INK.classes[1])
    assert shot.has(shot.place(-3, -3) + QPointF(0, -8), INK.danger, within=45)
    assert not shot.has(shot.place(-2, 1) + QPointF(0, -8), INK.danger, within=45)


def test_the_confusion_matrix_has_a_cell_for_each_pair(show):
    shot = Shot(show(CLASSES).find("Confusion matrix"))
    three, none = shot.find("3", 14), shot.find("0", 14)
    assert none.x() > three.x() and none.y() == pytest.approx(three.y(), abs=1)
    beside = QPointF(14, 0)
    assert shot.has(three + beside, INK.classes[0], 0.42) and shot.has(none + beside, INK.well, within=2)
    below = QPointF(0, 0.6 * (none.x() - three.x()))
    assert shot.has(three + below + beside, INK.danger, 0.27)
    assert shot.has(none + below + beside, INK.classes[1], 0.27)


def test_a_surface_is_coloured_by_the_scale_above_it(show):
    corners = [[-3, -3, -4], [3, 3, 4], [3, -3, 0]]
    ui = show(
        {"points": corners, "range": SQUARE, "layers": [], "network.scaling": False}, weights=[[[0, 1, 0]]]
    )
    shot, scale = Shot(ui.board, *SQUARE), Shot(ui.find("Value to paint"))
    assert shot.has((1, 3), INK.positive, 0.8 * 3 / 6) and shot.has((1, -1), INK.negative, 0.8 / 6)
    assert scale.has(scale.find("−6", 11.5) + QPointF(19, 0), INK.negative, reach=3)


def test_the_diagram_has_signed_edges_tiles_biases_and_their_numbers(show):
    ui = show(BENDS)
    shot, plan = Shot(ui.lab.diagram), ui.lab.diagram.plan
    for i, ink in enumerate((INK.positive, INK.negative)):
        start, end = middle(ui, 1, i) + QPointF(20, 0), middle(ui, 2, 0) - QPointF(20, 0)
        assert shot.inked(0.85 * start + 0.15 * end, ink, reach=2)
    assert not shot.inked(on_edge(ui, 1, 0, 0) - QPointF(0, 30), INK.positive)
    tile = plan.tile(Unit(1, 0))
    # This ReLU is 0 over the first 5/13 of the view, and largest at its right end.
    assert shot.has(tile.topLeft() + QPointF(6, 6), INK.card, within=3)
    assert shot.has(tile.bottomRight() - QPointF(2, 6), INK.positive, 0.36)
    assert shot.inked(QPointF(tile.left() + 10, tile.center().y() + 0.38 * tile.width()), INK.ink)
    assert shot.inked(QPointF(tile.center().x(), tile.top() - 1), INK.faint)
    assert shot.has(plan.bias(Unit(1, 0)).center(), INK.negative)
    assert near(shot.find("−1.5", 11), on_edge(ui, 1, 1, 0), 20)
    assert near(shot.find("b −4", 11), middle(ui, 1, 1) + QPointF(0, tile.width() / 2 + 9), 6)
    assert shot.find("ReLU", 11.5, steady=False).x() == pytest.approx(tile.center().x(), abs=3)


def test_wide_layers_are_joined_by_a_picture_of_their_weights(show):
    ui = show(EIGHT, layers=[20], weights=[[[1, 1]] * 10 + [[-1, -1]] * 10, [[0] * 21]])
    shot, box = Shot(ui.lab.diagram), ui.lab.diagram.plan.matrix(0)
    assert shot.has(box.center() - QPointF(0, box.height() / 4), INK.positive)
    assert shot.has(box.center() + QPointF(0, box.height() / 4), INK.negative)


def test_the_diagrams_scaling_and_weights_put_the_kink_where_it_is_drawn(launch):
    inputs, outputs = Scaling(np.array([4.5]), np.array([2.29])), Scaling(np.array([3.38]), np.array([1.49]))
    network = Network.from_weights(
        [[[1.25]], [[0.8]]],
        [[0.5], [-1.5]],
        ["relu", "identity"],
        input_scaling=inputs,
        output_scaling=outputs,
    )
    document = perform(edits.first_document(), {**EIGHT, "layers": [1], "activation": "relu"})
    ui = launch(document.restarted(Progress.of(network)), theme="light")
    diagram, canvas = Shot(ui.lab.diagram), Shot(ui.board, *VIEW)
    places = [diagram.find(text, 11, steady=False) for text in ("x − 4.5", "2.29", "× 1.49", "+ 3.38")]
    assert places[0].y() < places[1].y() and places[1].x() < middle(ui, 0, 0).x()
    assert places[2].y() < places[3].y() and places[2].x() > middle(ui, 2, 0).x()
    assert all(diagram.find(text, 11) for text in ("1.25", "b 0.5", "0.8", "b −1.5"))
    for x in (1.5, 4.5 - 2.29 * 0.5 / 1.25, 5.5, 7.5):
        y = (0.8 * max(1.25 * (x - 4.5) / 2.29 + 0.5, 0) - 1.5) * 1.49 + 3.38
        assert canvas.has((x, y), INK.accent)


def test_contributions_and_the_constant_are_drawn_at_their_own_heights(show):
    shot = Shot(show(BENDS, show=["contributions"]).board, *VIEW)
    assert shot.inked((6.5, 2 * 3.5), INK.positive) and shot.inked((4.4, -1.5 * 0.4), INK.negative)
    assert shot.inked((7, 1), INK.muted) and shot.find("constant 1", 12, bold=True)


def test_backward_steps_show_deltas_and_gradients_under_their_own_names(show):
    setup = {"points": [[-1, 0.5]], "layers": [], "network.scaling": False, "weights": [[[-2, -3]]]}
    ui = show(setup, view={"mode": "steps"}, walk={"stage": "delta", "layer": 1})
    # y = 2 − 3, so δ = −1.5 and ∂E/∂w = δ·x = 1.5, while w is negative.
    shot, output, beside = Shot(ui.lab.diagram), middle(ui, 1, 0), on_edge(ui, 0, 0, 0) - QPointF(40, 0)
    assert near(shot.find("−1.50", 13, steady=False), output, 3)
    assert near(shot.find("δ", 12.5, steady=False), output + QPointF(34, 0), 8)
    assert not shot.find("y", 12.5, steady=False) and shot.find("−2", 15.4)
    ui.press("Right")
    shot = Shot(ui.lab.diagram)
    assert shot.inked(beside, INK.positive) and not shot.inked(beside, INK.negative)
    assert shot.find("1.5", 15.4) and shot.find("∂/∂b −1.5", 15.4) and not shot.find("−2", 15.4)
    assert shot.find("∂Eₙ/∂w", 11.5, steady=False)
    assert Shot(ui.lab.steps.card).find("gradients", 11.5, steady=False)


def test_a_gradient_of_exactly_zero_lies_on_a_row_named_zero(show):
    setup = {**BENDS, "weights": [[[1, -30], [1, -40]], [[2, -1.5, 1]]], "train": 10, "view.tab": "gradients"}
    ui = show(setup)
    page = ui.lab.inspector.pages["gradients"]
    shot, area = Shot(page.plot), page.plot.area
    rows = [
        y
        for y in range(int(area.top()), int(area.bottom()))
        if shot.has(QPointF(200, y), INK.accent, reach=0, within=40)
    ]
    assert rows and np.ptp(rows) < 3
    shot.pixels = shot.pixels[int(rows[0]) - 7 : int(rows[0]) + 8, : int(area.left())]
    assert shot.find("0", 11.5)
    assert Shot(page).find("weights only, no biases", 11.5, steady=False)


def test_the_loss_has_a_curve_a_timeline_and_read_outs(show):
    ui = show(BENDS, network={"learning_rate": 1e-6}, train=10)
    loss = np.mean((np.vectorize(bends)(X) - Y) ** 2) / 2
    plot = ui.lab.loss.plot
    shot = Shot(plot, plot.x_axis.span, np.log10(plot.y_axis.span))
    assert shot.has((5, np.log10(loss)), INK.accent, within=40)
    assert not shot.inked((5, np.log10(loss) + 0.3), INK.accent)
    assert Shot(ui.lab.loss.timeline).has(QPointF(shot.place(5, 0).x(), 9), INK.accent)
    assert Shot(ui.lab.figures).find(f"{np.sqrt(2 * loss):#.3g}", 13, bold=True)
    assert Shot(ui.window.page.status).pixels.min() < 150


def test_the_regression_has_sticks_squares_and_a_band(show):
    ui = show(EIGHT, lab="regression", show=["sticks"], hide=["band", "squares"])
    shot = Shot(ui.board, *VIEW)
    assert shot.inked((2, 2.45), INK.accent) and not shot.inked((2.2, 2.5), INK.accent, least=0.1)
    ui.pick(ui.lab.canvas.show_menu, "Squares of the residuals")
    shot = Shot(ui.board, *VIEW)
    assert shot.has((2.2, 2.6), INK.accent, 0.14, within=4) and shot.has((1.7, 2.6), INK.card, within=4)
    ui.pick(ui.lab.canvas.show_menu, "95% confidence band")
    shot = Shot(ui.board, *VIEW)
    # t(0.975, 6) = 2.447
    half = 2.447 * np.sqrt(43 / 12 / 6 * (1 / 8 + (9.3 - 4.5) ** 2 / 42))
    assert shot.has((9.3, line(9.3) - 0.88 * half), INK.accent, 0.16, within=4)
    assert shot.has((9.3, line(9.3) - 1.12 * half), INK.card, within=4)


def test_the_regression_writes_its_equation_and_results(show):
    ui = show(EIGHT, lab="regression")
    assert Shot(ui.lab.figures).find("0.7995", 13, bold=True)
    assert not Shot(ui.lab.figures).find("0.1234", 13, bold=True)
    strip = ui.find("Equation")

    def shows(slope):
        formula = typeset(rf"y = \frac{{3}}{{4}} + {slope}\,x", "#000000")
        em = 0.92 * strip.height() / formula.height
        top = 0.04 * strip.height() + formula.ascent * em
        size = formula.width * em + 2, strip.height()
        return Shot(strip).match(lambda painter, shift: formula.draw(painter, shift, top, em), *size, 0.96)

    assert shows(r"\frac{7}{12}") and not shows(r"\frac{5}{38}")


def test_the_plane_is_drawn_among_its_points(show):
    plane = show({"preset": "hills", "lab": "regression"}).lab.plane
    pixels = Shot(plane).pixels[40:-10, 10:-10]
    assert 0.05 < (abs(pixels - rgb(INK.card)).max(axis=2) > 8).mean() < 0.9


def test_a_staircase_has_its_target_steps_area_borders_and_largest_gap(show):
    ui = show({"lab": "approximation"})
    shot, heights = Shot(ui.board, ui.board.x_axis.span, ui.board.y_axis.span), np.arange(1, 8, 2) / 8
    # Four steps under x², each as high as the curve is at its middle.
    for x in heights:
        assert shot.has((x + 0.08, x**2), INK.accent) and shot.inked((x - 0.1, (x - 0.1) ** 2), INK.point)
    assert shot.has((0.95, 0.82), INK.accent, 0.2, within=4) and shot.has((0.9, 0.7), INK.card, within=4)
    assert shot.inked((0.25, 0.7), INK.accent, least=0.12)
    assert shot.has(QPointF(shot.place(0.5, 0).x(), ui.board.area.bottom() - 9), INK.accent)
    assert shot.has((1, 0.85), INK.danger)
    assert near(shot.find("0.234", 12, bold=True), shot.place(1, 0.883) - QPointF(24, 0), 8)
    legend = Shot(ui.lab.canvas.legend)
    at = legend.find("target", 11.5, steady=False)
    assert legend.has(QPointF(13, at.y()), INK.point)
    assert Shot(ui.lab.figures).find("0.234375", 13, bold=True)
    assert Shot(ui.lab.caption).pixels.min() < 150


def test_the_construction_writes_its_thresholds_and_lights_the_units_that_fire(show):
    ui = show({"lab": "approximation", "approximation.method": "increments"})
    assert near(Shot(ui.lab.diagram).find("θ=0.25", 11, steady=False), middle(ui, 1, 1), 60)
    ui.hover(ui.board, ui.board.pixel(0.4, 0.8))
    shot, tiles = Shot(ui.lab.diagram), ui.lab.diagram.plan.tiles[1]
    lit = [shot.has(QPointF(tile.center().x(), tile.top() - 1.5), INK.accent) for tile in tiles]
    assert lit == [True, True, False, False]


@pytest.mark.parametrize(("size", "growth"), [((1366, 768), 1.15), ((1920, 1080), 2)])
def test_mathematics_is_typeset_beside_its_numbers_as_large_as_its_card_allows(show, size, growth):
    weights = [[[1, 1], [2, 0]], [[3, -1, 0.25]]]
    ui = show(BENDS, activation="identity", weights=weights, view={"mode": "collapse"})
    ui.window.resize(*size)
    ui.settle()
    em, area = 17 * growth, ui.lab.matrices.working.area
    assert not area.verticalScrollBar().maximum() and not area.horizontalScrollBar().maximum()
    shot, formula = Shot(ui.lab.matrices.working.maths), typeset("A_{13} = A_{23}A_{12}", INK.ink)

    def paint(painter, shift):
        formula.draw(painter, shift, formula.ascent * em + shift, em)

    product = shot.match(paint, formula.width * em, formula.height * em + 1, 0.8)
    assert product and shot.find("3.25", 13 * growth).y() > product.y()
    assert shot.find("linear,", 13 * growth).y() < product.y()


def test_a_label_wider_than_its_plot_is_wrapped_whole(show):
    ui = show(EIGHT, hide=["fit"])
    ui.board.draw("test", [Label(4, 7, "ln Length " + "and so on " * 14 + "to the end", INK.ink)])
    shot = Shot(ui.board)
    assert shot.find("ln Length", 9).y() < shot.find("the end", 9).y()


def test_a_pins_label_keeps_clear_of_a_hovered_units_caption(show):
    # The pinned curve is in view only in the top left corner, where the caption is.
    ui = show(BENDS, {"weights": [[[1, 0], [1, 0]], [[50, 0, 7.9]]], "pin": True}, weights=BENDS["weights"])
    ui.hover(ui.lab.diagram, ui.lab.diagram.plan.place(Unit(1, 0)))
    shot = Shot(ui.board)
    caption = shot.find("This unit's output, from 0 to 8", 12, bold=True)
    pin = shot.find(ui.document.sheet.shown_pins[0].label, 12, bold=True)
    assert caption and pin and abs(pin.y() - caption.y()) > 12


def test_a_middling_surface_point_shows_in_the_dark(launch):
    setup = {"points": [[-3, -3, -4], [3, 3, 4], [1.5, -1.5, 0]], "range": SQUARE, "hide": ["fit"]}
    ui = launch(perform(edits.first_document(), setup), theme="dark")
    rim = Shot(ui.board, *SQUARE).around((1.5, -1.5), 8).mean(axis=1)
    assert rim.max() > rgb(ui.ctx.theme.faint).mean() + 10
