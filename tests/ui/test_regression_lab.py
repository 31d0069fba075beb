import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import QApplication
from pytest import approx

from playground.core.working import Heading, Matrix, Name, Result, Words
from playground.data.arrays import from_arrays
from playground.files import datasets
from playground.labs.regression.derivation import steps
from playground.regression.models import MODELS
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.scene.marks import Line
from playground.session import edits
from tests.ui.driver import LEFT

TABS = ("Derivation", "Map of F", "Errors", "Compare")


@pytest.fixture
def ui(launch):
    ui = launch()
    ui.click("Regression")
    return ui


@pytest.fixture
def line(ui):
    ui.click("Eight points")
    return ui


@pytest.fixture
def logistic(ui):
    ui.click("Five points")
    return ui


def with_points(launch, x, y):
    return launch(edits.with_data(edits.first_document(), from_arrays(x, y)[0]).set("lab", "regression"))


def equation(ui):
    return ui.find("Equation").accessibleDescription()


def figures(ui):
    return {name.partition(":")[0]: values[0] for name, *values in ui.lab.figures.rows}


def marks(plot, layer):
    return plot.layers.get(layer, (0, []))[1]


def show(ui, text):
    ui.pick(ui.lab.canvas.show_menu, text)


def parts(ui, kind):
    columns = ui.lab.inspector.pages["derivation"].columns
    return [part for maths in columns for line in maths.lines for part in line if isinstance(part, kind)]


def numbers(ui):
    return [matrix.cells for matrix in parts(ui, Matrix) if matrix.key and matrix.key[0] == "numbers"]


def written(ui):
    return [part.text.strip() for part in parts(ui, Result | Heading | Words | Name)]


def cells(table):
    return [list(table.cells.row(row)) for row in range(table.cells.count)]


def descend(ui, a, b):
    page = ui.lab.inspector.pages["descent"]
    ui.click(page.map, page.map.pixel(a, b))
    return page


def test_the_worked_line(line):
    assert equation(line) == "y = 3/4 + 7/12·x"
    assert (figures(line)["F"], figures(line)["R²"]) == ("3.583", "0.7995")
    assert numbers(line) == [[["8", "36"], ["36", "204"]], [["27"], ["146"]]]
    assert written(line)[-2:] == ["a = 3/4", "b = 7/12"]


def test_hovering_a_sum_writes_out_its_terms(line):
    page = line.lab.inspector.pages["derivation"]
    maths = page.columns[1]
    maths.repaint()
    line.hover(maths, maths.cells[("numbers", "right"), 1, 0].center())
    assert page.terms.lines[0][1:] == ["= 1 + 6 + 6 + 12 + 20 + 18 + 35 + 48 =", Result("146")]


def test_everything_follows_a_point_before_it_is_released(line):
    board, seen = line.board, []
    line.send(board, QEvent.Type.MouseButtonPress, board.pixel(8, 6), LEFT, LEFT)
    for y in (4, 2):
        line.send(board, QEvent.Type.MouseMove, board.pixel(8, y), held=LEFT)
        line.settle()
        x, y = line.data.x[:, 0], line.data.y[:, 0]
        curve = marks(board, "fit")[0]
        assert curve.y == approx(np.polyval(np.polyfit(x, y, 1), curve.x))
        assert float(numbers(line)[1][0][0]) == approx(y.sum(), abs=1e-3)
        assert line.lab.fit.exact is None
        seen.append((equation(line), figures(line)["F"]))
    line.send(board, QEvent.Type.MouseButtonRelease, board.pixel(8, 2), LEFT)
    line.settle()
    assert line.lab.fit.exact and len({*seen[0], *seen[1]}) == 4


def test_a_large_system_is_shortened_until_it_is_maximised(ui):
    ui.type("Degree value", "5")
    assert len(numbers(ui)[0]) == 4 and numbers(ui)[0][2][2] == "⋱"
    ui.click("Maximise Inspector")
    assert len(numbers(ui)[0]) == 6 and numbers(ui)[0][0][0] == "60"


def test_hiding_the_fit_gives_nothing_away(logistic):
    ui = logistic
    show(ui, "Residuals")
    ui.press("H")
    assert "hidden" in equation(ui) and not any("4.13" in text for text in written(ui))
    assert not marks(ui.board, "fit") and not marks(ui.board, "residuals")
    assert not marks(ui.lab.straightened.plot, "line")
    ui.click("Errors")
    assert cells(ui.find("Coefficients")) == []
    ui.press("H")
    assert "4.1325" in equation(ui) and cells(ui.find("Coefficients"))[0][1] == "4.13 ± 0.22"


def test_squares_are_square_and_sticks_reach_the_fit(line):
    show(line, "Residuals")
    show(line, "Squares of the residuals")
    squares, sticks = marks(line.board, "residuals")
    assert ((sticks.ends[:, 1] - sticks.ends[:, 3]) ** 2).sum() == approx(43 / 12)
    for corners in squares.corners:
        size = line.board.pixel(*corners[2:]) - line.board.pixel(*corners[:2])
        assert abs(size.x()) == approx(abs(size.y()))


def test_a_line_by_hand_is_dragged_typed_and_scored(line):
    line.click("Try it yourself")
    before = line.data
    for knob in range(2):
        dots = marks(line.board, "hand")[1]
        x = dots.x[knob]
        line.draw((x, dots.y[knob]), (x, 1 + x / 2))
    assert line.document.explore.hand == approx((1, 0.5)) and line.data is before
    line.draw((4.5, 3.25), (4.5, 4.25))
    assert line.document.explore.hand == approx((2, 0.5))
    line.type("a value", "0")
    line.type("b value", "1")
    assert figures(line)["Your F"] == "21.00" and "least F = 3.583" in equation(line)
    line.press("Left", line.find("b"))
    assert line.document.explore.hand[1] < 1


def test_descent_reaches_the_line_below_the_critical_rate_and_diverges_above(line):
    line.click("Map of F")
    line.type("Rate value", "0.076")
    page = descend(line, 4, 1)
    assert page.valley.path[0, :2] == approx((4, 1))
    line.until(lambda: page.step >= 2)
    assert marks(line.board, "descent")[0].y[0] == approx(
        page.valley.path[page.step, :2] @ (1, line.document.sheet.frame.x[0])
    )
    assert page.valley.path[-1, 2] < page.valley.path[0, 2] and "overshoots" not in page.note.text()
    line.type("Rate value", "0.077")
    assert page.valley.path[-1, 2] > 1e6 and "above 0.07604 diverge" in page.note.text()
    line.click("Centre x")
    line.type("Rate value", "0.3")
    line.until(lambda: page.step >= len(page.valley.path))
    assert "a = 0.75" in page.note.text() and "b = 0.583" in page.note.text()
    assert page.valley.path[-1, 2] == approx(43 / 12 / 16, rel=1e-5)
    line.click("Derivation")
    assert not marks(line.board, "descent")


def test_the_map_offers_a_model_that_has_one(ui):
    ui.click("Map of F")
    ui.click("Fit a straight line")
    ui.click("Descend")
    assert len(ui.lab.inspector.pages["descent"].valley.path) > 5


def test_the_worked_logistic_curve_both_ways(logistic):
    ui = logistic
    assert ui.lab.fit.coefficients == approx((4.132531543, -1.377510514)) and ui.lab.figures.rows[1] == (
        "F: squares, in y",
        "0.09030",
    )
    ui.click("Values")
    assert [row[2] for row in cells(ui.find("Transformed values"))] == [
        "2.639",
        "1.609",
        "0",
        "−1.609",
        "−2.639",
    ]
    show(ui, "Transformed and direct fits together")
    transformed, direct = equation(ui).splitlines()
    assert transformed.startswith("transformed") and direct.startswith("direct") and "F = 0.04358" in direct
    ui.click("Direct fit")
    assert ui.lab.fit.coefficients == approx((4.565864437, -1.521954812))
    assert any("Levenberg" in text for text in written(ui))


def test_dragging_y_below_a_point_leaves_it_out_and_says_why(logistic):
    ui = logistic
    ui.draw((2.5, 6), (2.5, 5.8), (2.5, 5.3))
    assert ui.document.sheet.regression.ceiling == approx(5.3, abs=0.02) and len(ui.data) == 5
    assert "1 point is left out: y is not below Y" in ui.status
    assert marks(ui.board, "left out")[0].y.tolist() == [5.6]
    ui.press("Ctrl+Z")
    assert ui.document.sheet.regression.ceiling == 6


def test_the_two_plots_are_linked(logistic):
    ui, plot = logistic, logistic.lab.straightened.plot
    ui.hover(ui.board, ui.board.pixel(2, 1))
    assert marks(plot, "rings")[0].y == approx([np.log(5)])
    ui.drag(plot, plot.pixel(3, 0), plot.pixel(3, 1))
    assert ui.data.y[2, 0] == approx(6 / (1 + np.e))


def test_a_click_on_the_chart_picks_the_degree(ui):
    ui.click("Errors")
    chart = ui.find("Error by degree")
    ui.click(chart, chart.pixel(3.2, 1))
    assert ui.document.sheet.regression.degree == 3 and len(cells(ui.find("Coefficients"))) == 4


def test_fresh_samples_spread_more_at_a_higher_degree(ui):
    show(ui, "Fits to 20 fresh samples")
    spreads = []
    for degree in ("7", "16"):
        ui.type("Degree value", degree)
        curves = [mark.y for mark in marks(ui.board, "samples") if isinstance(mark, Line) and not mark.dashed]
        assert len(curves) == 20
        spreads.append(np.median(np.std(curves, axis=0)))
    assert spreads[1] > 1.2 * spreads[0]


def test_ridge_and_no_intercept(launch):
    ui = with_points(launch, [1, 2, 3], [10, 11, 12])
    ui.click("Intercept")
    assert equation(ui) == "y = 34/7·x" and figures(ui)["R², uncentred"] == "0.9049"
    ui.type("Ridge λ value", "3")
    assert numbers(ui)[0] == [["14 + 14"]] and equation(ui) == "y = 17/7·x"


def test_the_plane_turns_with_mouse_and_keys(ui):
    ui.click("Surface")
    plane = ui.find("Plane in three dimensions")
    before = plane.marks[0].ends
    ui.drag(plane, QPointF(100, 100), QPointF(160, 120))
    ui.press("Right", plane)
    assert (ui.document.explore.turn, ui.document.explore.tilt) == (70, 30)
    assert not np.allclose(plane.marks[0].ends, before) and not ui.lab.straightened.isVisible()


def test_the_equation_is_copied_three_ways(line):
    copied = []
    for form in ("text", "LaTeX", "Python"):
        line.pick(line.lab.strip.menu, f"Copy as {form}")
        copied.append(QApplication.clipboard().text())
    assert copied[0] == "y = 3/4 + 7/12·x" and r"\frac{7}{12}" in copied[1] and "def predict" in copied[2]


def test_a_pinned_fit_is_restored(ui):
    ui.click("Pin this fit")
    ui.type("Degree value", "2")
    assert marks(ui.board, "ghosts")
    ui.click("Compare")
    ui.click("Restore 1: degree 7")
    assert ui.document.sheet.regression.degree == 7


def test_the_logistic_fit_becomes_a_neuron_that_trains_to_the_direct_fit(logistic):
    ui, before, fit = logistic, logistic.document, logistic.lab.fit
    ui.click("Turn into a neuron")
    assert ui.document.lab == "network" and "w = 1.37751, θ = 4.13253 and output factor Y = 6" in ui.status
    for layer in ("fit", "ghosts"):
        curve = marks(ui.board, layer)[0]
        # The two ends, where the dashes begin, are interpolated.
        among = (curve.x > 1) & (curve.x < 5)
    assert among.sum() > 300 and curve.y[among] == approx(fit.predict(curve.x[among]))
    ui.train(8000)
    network = ui.now.network
    assert (network.weights[0][0, 0], -network.biases[0][0]) == approx((1.521954812, 4.565864437), abs=1e-3)
    ui.press("Ctrl+Z")
    assert (ui.document.lab, ui.document.sheet.pins) == ("regression", ())
    assert ui.document.sheet.network == before.sheet.network


def test_no_points_one_point_and_identical_x(line):
    line.click("Clear points")
    assert equation(line) == line.status == "There are no points to fit."
    line.click("Turn into a neuron")
    assert line.document.lab == "regression"
    line.press("G")
    for y in (2, 4):
        line.draw((3, y))
        assert "not unique" in line.status and "One of many solutions" in written(line)
    assert equation(line) == "y = 3"


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (np.empty(0), np.empty(0)),
        ([2], [3]),
        ([0.1, 0.1, 0.1], [1, 2, 3]),
        ([1, 2, 3], [0, 0, 0]),
        ([1e300, 2e300, 4e300], [1e300, 3e300, 4e300]),
        ([1e-300, 2e-300, 4e-300], [1e-300, 3e-300, 4e-300]),
        ([1e-300, 2e-300, 4e-300], [1e300, 3e300, 4e300]),
        ([[1, 2, 5], [2, 4, 1], [3, 6, 2], [4, 8, 0]], [1e300, -3e300, 4e300, 0]),
        ([[1, 2]], [1]),
    ],
)
def test_every_view_copes_with_awkward_points(launch, x, y):
    ui = with_points(launch, x, y)
    for overlay, action in ui.lab.canvas.overlays.items():
        if action.isVisible() and not action.isChecked():
            show(ui, overlay.text)
    ui.click("Try it yourself")
    for name, model in MODELS.items():
        if model.many_inputs or ui.data.inputs == 1:
            ui.choose("Model", model.title)
            for tab in TABS[:3]:
                ui.click(tab)
                if tab == "Map of F" and ui.lab.inspector.pages["descent"].valley:
                    ui.click("Descend")
                ui.window.repaint()
            assert ui.lab.results.solved.settings.model == name
            assert "nan" not in equation(ui) + ui.status + " ".join(written(ui))


def test_with_y_empty_the_fit_is_direct_and_y_has_an_error(logistic):
    ui = logistic
    ui.type("Ceiling Y", "")
    switch = ui.find("Direct fit")
    assert switch.isChecked() and not switch.isEnabled() and "direct fit" in ui.status
    assert written(ui)[-1] == "Y = 5.8572"
    ui.click("Errors")
    assert [row[0] for row in cells(ui.find("Coefficients"))] == ["a", "b", "Y"]
    show(ui, "Transformed and direct fits together")
    assert [text.partition(":")[0] for text in equation(ui).splitlines()] == ["direct", "transformed"]
    ui.type("Ceiling Y", "6")
    assert switch.isEnabled() and not switch.isChecked()


def test_the_curve_is_dashed_beyond_its_points(launch):
    ui = launch(datasets.opened(edits.first_document(), "mauna-loa").set("lab", "regression"))
    ui.wheel(ui.board, ui.board.pixel(1980, 340), -6)
    solid, dashed = (mark for mark in marks(ui.board, "fit") if isinstance(mark, Line))
    assert (solid.x[0], solid.x[-1]) == (ui.data.x.min(), ui.data.x.max()) and not solid.dashed
    assert dashed.dashed and dashed.x[-1] > 2010 and np.isnan(np.interp(1980, dashed.x, dashed.y))
    assert any("extrapol" in entry.text for entry in ui.find("Legend", ui.lab.canvas).entries)


@pytest.mark.parametrize("start", [0, 7, 2000, 1.7e9])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"model": "polynomial", "degree": 2},
        {"model": "polynomial", "degree": 3},
        {"model": "multilinear"},
        {"ridge": 0.12345},
        {"intercept": False},
    ],
)
@pytest.mark.parametrize("decimals", [1, 3, 9])
def test_the_system_shown_solves_to_the_answer_shown(start, settings, decimals):
    rng = np.random.default_rng(decimals)
    x = (start + rng.uniform(0, 3, (9, 1 + (settings.get("model") == "multilinear")))).round(decimals)
    data = from_arrays(x, rng.normal(2, 1, 9).round(decimals))[0]
    *_, (_, [(matrix, _, _, right)]), (_, [answer]) = steps(
        solve(data, RegressionSettings(**settings)), data, 4, True
    ).steps

    def read(text):
        return sum(map(Fraction, text.replace("−", "-").split(" + ")))

    rows = np.array(
        [[read(cell) for cell in (*a, *b)] for a, b in zip(matrix.cells, right.cells, strict=True)]
    )
    for k in range(len(rows)):
        pivot = rows[k] / rows[k, k]
        rows -= np.outer(rows[:, k], pivot)
        rows[k] = pivot
    shown = [float(read(part.text.partition("= ")[2])) for part in answer[: len(rows)]]
    assert rows[:, -1].astype(float) == approx(shown, rel=5.1e-5)


def test_a_sum_is_not_rounded_to_a_whole_number_that_it_is_not(launch):
    ui = with_points(launch, [2.9991, 3.0003, 2.9982, 3.0012, 2.9979, 3.0003], [1, 3, 2, 4, 1, 3])
    (matrix, right), answer = numbers(ui), written(ui)
    read = np.vectorize(lambda text: float(text.replace("−", "-")))
    shown = read([text[4:] for text in answer if text[:4] in ("a = ", "b = ")])
    assert np.linalg.solve(read(matrix), read(right))[:, 0] == approx(shown, rel=1e-4)


def test_the_derivation_and_the_table_are_centred_where_the_equation_is(launch):
    x = np.linspace(0, 10, 60)
    ui = with_points(launch, x, np.sin(x) + np.cos(40 * x) / 9)
    ui.choose("Model", "Polynomial")
    ui.type("Degree value", "20")
    assert "(x − 5)²⁰" in equation(ui) and "with x measured from 5" in written(ui)
    assert f"a₀ = {ui.lab.fit.predict([5])[0]:.4g}".replace("-", "−") in written(ui)
    ui.click("Errors")
    shown = dict(re.findall(r"([^ ]+)·(\(x − 5\)[^ ]*)", equation(ui)))
    sizes = {name: float(size) for size, name in shown.items()}
    rows = cells(ui.find("Coefficients"))[1:]
    assert [row[0] for row in rows] == list(sizes)
    for name, text, *_ in rows:
        pair, _, power = text.replace("−", "-").partition("e")
        value, error = (float(f"{each}e{power or 0}") for each in pair.strip("()").split(" ± "))
        # Half of the last place, which is that of the error's second digit.
        assert abs(value) == approx(sizes[name], abs=0.051 * error)


def test_right_to_left_names_leave_the_equation_in_order(launch):
    data = replace(from_arrays([1, 2, 3, 4], [9, 28, 59, 102])[0], x_names=("זמן",), y_names=("الطول",))
    ui = launch(edits.with_data(edits.first_document(), data).set("lab", "regression"))
    ui.choose("Model", "Polynomial")
    ui.type("Degree value", "2")
    text = equation(ui)
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    places = [line.cursorToX(at)[0] for at, sign in enumerate(text) if sign in "=2+6·"]
    assert len(places) == 6 and places == sorted(places)


def test_a_vertical_drag_of_a_straightened_point_keeps_its_x(ui):
    ui.click("Power law")
    plot, before = ui.lab.straightened.plot, ui.data
    row = int(before.x.argmin())
    at = plot.pixel(np.log(before.x[row, 0]), np.log(before.y[row, 0])) + QPointF(2, 1)
    ui.drag(plot, at, at + QPointF(1, -15), at + QPointF(-1, -30))
    assert (ui.data.x == before.x).all() and ui.data.y[row, 0] > 1.1 * before.y[row, 0]
