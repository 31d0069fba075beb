"""Typed formulas, uncertainties, questions and log axes in the window, against SciPy and NumPy."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

from playground.core.numbers import plus_minus
from playground.core.working import Algebra, Matrix, Name, Result
from playground.data.arrays import from_arrays
from playground.files import datasets, project
from playground.lessons.actions import perform
from playground.lessons.library import VERSION, Lesson, Step
from playground.regression.explain.landscape import landscape
from playground.regression.forms import FORMS
from playground.regression.models.formula import understood
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.scene.theme import LIGHT
from playground.session import columns, edits
from playground.ui.labs.regression.equation import _unbroken
from playground.ui.labs.regression.formula import FormulaView
from tests.ui.driver import LEFT
from tests.ui.pixels import Shot
from tests.ui.test_regression_lab import cells, equation, figures, marks, parts, show

T = np.arange(0, 901, 50.0)
COUNTS = np.random.default_rng(3).poisson(400 * 2 ** (-T / 153) + 25).astype(float)
DECAY = "A*exp(-t/tau) + B"


def decay_of(t, a, tau, b):
    return a * np.exp(-t / tau) + b


def oracle(rows=slice(None), sigma=None):
    sigma = None if sigma is None else sigma[rows]
    return curve_fit(decay_of, T[rows], COUNTS[rows], (400, 200, 20), sigma, sigma is not None, ftol=1e-14)


def opened(launch, x, y, x_names=("t (s)",), y_name="counts", **options):
    data = replace(from_arrays(x, y)[0], x_names=x_names, y_names=(y_name,))
    return launch(edits.with_data(edits.first_document(), data).set("lab", "regression"), **options)


def typed(ui, formula):
    ui.choose("Model", "Formula")
    ui.type("Model formula", formula)
    return ui


@pytest.fixture
def decay(launch):
    return typed(opened(launch, T, COUNTS), DECAY)


def test_degrees_under_a_cosine_are_noted_beside_the_formula(launch):
    angles = np.arange(0, 181, 10.0)
    ui = typed(opened(launch, angles, 3 * np.cos(np.radians(angles)), ("u (°)",)), "a*cos(u)")
    note = ui.window.findChild(FormulaView).note
    assert note.isVisible() and note.text() == "cos takes radians, but u is in degrees. Type cos(u*pi/180)."
    assert "radians" not in ui.lab.notes.text()
    ui.type("Model formula", "a*cos(u*pi/180)")
    assert not note.isVisible()


def replies(ui, question):
    found = ui.lab.inspector.pages["ask"].columns[question].replies
    return [f"{each.text.text()}\n{each.detail.text()}" for each in found if each.isVisible()]


def switch_log(ui, axis):
    menu = ui.lab.canvas.axes_menu
    menu.popup(ui.window.pos())
    ui.settle()
    ui.click(ui.find(f"Logarithmic {axis}", menu))
    menu.hide()
    ui.window.activateWindow()
    ui.settle()


def test_a_formula_is_fitted_as_it_is_typed_and_undone_in_one_step(launch):
    ui = opened(launch, T, COUNTS)
    ui.choose("Model", "Formula")
    entry = ui.find("Model formula")
    assert ui.window.focusWidget() is entry
    QTest.keyClicks(entry, DECAY)
    ui.settle()
    (a, tau, b), covariance = oracle()
    assert ui.lab.fit.coefficients == approx((a, tau, b), rel=1e-6)
    assert ui.find("B value").text() == f"{b:.1f} ± {covariance[2, 2] ** 0.5:.1f}"
    assert r"\tau" in ui.find("As understood").lines[0].latex
    assert f"{tau:.4g}" in equation(ui) and repr(round(tau, 3)) not in equation(ui)
    ui.pick(ui.lab.strip.menu, "Copy as text")
    assert QApplication.clipboard().text() == ui.lab.fit.equation != equation(ui)
    ui.press("Return", entry)
    ui.press("Ctrl+Z")
    assert (ui.document.sheet.regression.formula, entry.text()) == ("", "")


def test_a_mistake_is_explained_beside_the_field_and_loses_nothing(decay):
    entry, before = decay.find("Model formula"), decay.lab.fit.coefficients
    decay.click("Lock B")
    entry.setFocus()
    entry.end(False)
    QTest.keyClicks(entry, " + 0*t + epx(")
    decay.settle()
    assert entry.text() == DECAY + " + 0*t + epx(" and decay.find("Model formula error").text()
    assert not decay.find("tau value").isEnabled() and decay.find("Equation").lines[0].colour == LIGHT.faint
    decay.type(entry, DECAY)
    assert dict(decay.document.sheet.regression.fix) == {"B": before[2]}
    assert not decay.lab.formula.view.field.error.isVisible()


def test_parameters_that_cannot_be_told_apart_get_no_number(decay):
    decay.type("Model formula", "a*b*t + c")
    assert "cannot be told apart" in decay.lab.formula.view.note.text()
    assert decay.find("a value").text() == "not settled" and "±" in decay.find("c value").text()
    assert decay.find("Equation").lines[0].colour == LIGHT.faint


def test_a_locked_slider_refits_the_rest_and_a_free_one_moves_a_curve_by_hand(decay):
    decay.type("B value", "0")
    assert decay.lab.fit.coefficients[:2] == approx(
        curve_fit(lambda t, a, tau: decay_of(t, a, tau, 0), T, COUNTS, (400, 200))[0], rel=1e-4
    )
    decay.click("Lock B")
    decay.click("Lock B")
    slider, before = decay.find("B"), decay.document.sheet.regression
    decay.drag(slider, QPointF(20, 8), QPointF(30, 8), QPointF(slider.width() - 7, 8))
    held = decay.lab.fit.values["B"]
    assert held > 1.5 * before.fix[0][1] and not decay.ctx.pointer.dragging
    decay.press("Ctrl+Z")
    assert decay.document.sheet.regression == before
    decay.click(decay.find("tau"), QPointF(20, 8))
    hand = decay.document.explore.hand
    assert hand[0] == decay.lab.fit.values["A"] and hand[1] < 100
    assert float(figures(decay)["Your F"]) == approx(np.sum((decay_of(T, *hand) - COUNTS) ** 2), rel=1e-3)
    decay.click("Back to the fit")
    assert not marks(decay.board, "hand")


def test_hiding_the_fit_hides_its_parameters_and_answers(decay):
    decay.click("Ask")
    decay.type("Predict at", "100")
    decay.press("Return")
    decay.press("H")
    assert decay.find("tau value").text() == "hidden"
    assert not replies(decay, "at") and not marks(decay.board, "answers")


def test_a_thumbnail_is_written_in_the_inputs_name(decay):
    decay.click("Charging form")
    assert decay.find("Model formula").text() == "A*(1 - exp(-t/tau))"
    assert decay.lab.fit.parameters == ("A", "tau")


@pytest.mark.parametrize("names", [("T (K)",), ("A",), ("w", "b"), ("body mass",), ("exp",), ("x0",)])
def test_no_form_loses_a_parameter_to_an_input_of_its_name(names):
    for form in FORMS:
        found = understood(form.written_for(names), names)
        assert len(found.parameters) == len(form.example) and "#0" in found.tree.names


def test_uncertainties_weight_the_fit_and_are_drawn(decay):
    decay.type("Uncertainty", "sqrt(count)")
    assert "cannot be read" in decay.find("Uncertainty error").text()
    decay.type("Uncertainty", "sqrt(y)")
    best, _ = oracle(sigma=np.sqrt(COUNTS))
    normalised = (COUNTS - decay_of(T, *best)) / np.sqrt(COUNTS)
    assert float(figures(decay)["χ²/ν"]) == approx(normalised @ normalised / 16, rel=1e-3)
    assert "χ²/ν" in decay.lab.notes.text()
    frame = decay.document.sheet.frame
    assert Shot(decay.board, frame.x, frame.y).inked((0, COUNTS[0] + COUNTS[0] ** 0.5), LIGHT.muted)
    decay.click("Errors")
    decay.click("Normalised residuals")
    assert marks(decay.find("Residual plot"), "points")[-1].y == approx(normalised, abs=1e-4)


def test_dragging_an_error_bar_changes_that_point_alone(decay):
    decay.type("Uncertainty", "30")
    decay.draw((100, COUNTS[2] + 30), (100, COUNTS[2] + 50), (100, COUNTS[2] + 90))
    sigma = np.where(T == 100, 90.0, 30)
    assert decay.data.values("σ") == approx(sigma) and (decay.data.y[:, 0] == COUNTS).all()
    assert decay.lab.fit.coefficients == approx(oracle(sigma=sigma)[0], rel=1e-5)
    decay.press("Ctrl+Z")
    assert decay.find("Uncertainty").text() == "30" and "σ" not in decay.data.names


def test_points_are_struck_out_and_a_range_is_dragged(decay):
    decay.click("Strike out")
    decay.draw((200, COUNTS[4]))
    assert marks(decay.board, "left out")[0].x.tolist() == [200] and len(decay.data) == len(T)
    decay.draw((280, 300), (330, 100), (370, 0))
    decay.draw((350, COUNTS[7]))
    decay.click("Fit a range")
    decay.draw((75, 350), (400, 350), (725, 350))
    decay.draw((725, 350), (760, 350), (825, 350))
    rows = (T > 75) & (T < 825) & (T != 200) & (T != 300)
    assert decay.lab.fit.coefficients == approx(oracle(rows)[0], rel=1e-5)
    decay.press("Ctrl+Z")
    assert decay.document.sheet.regression.x_range == approx((75, 725), abs=2)
    decay.click("Use every point")
    assert decay.lab.fit.rows_used == len(T)


def test_another_lab_has_no_use_for_the_strike_tool(decay):
    decay.click("Strike out")
    decay.click("Network")
    decay.draw((200, COUNTS[4]), (200, 350))
    assert decay.data.y[4, 0] == approx(350, abs=2) and not decay.document.sheet.regression.struck


def test_the_questions_of_the_worked_line(launch):
    ui = launch(edits.with_preset(edits.first_document(), "eight_points").set("lab", "regression"))
    ui.hover(ui.board, ui.board.pixel(1.5, 5))
    assert not marks(ui.board, "hover")
    ui.hover(ui.board, ui.board.pixel(6.5, 0.75 + 6.5 * 7 / 12))
    assert marks(ui.board, "hover")[-1].text.startswith("y = 4.54 at x = 6.5\n95% for the curve")
    ui.click("Ask")
    ui.type("Predict at", "10")
    (reply,) = replies(ui, "at")
    assert reply.startswith("y = 6.58") and "new point: 4.01 to 9.15" in reply and "Extrapolated" in reply
    ui.type("Find x for", "3.375")
    error = np.sqrt(43 / 72 * (1 + 1 / 8)) / (7 / 12)
    assert replies(ui, "x_for")[0].startswith(f"x = 4.5 ± {error:.1f}")
    ui.type("Derived quantity", "q = 2*c")
    assert "cannot be worked out" in ui.find("Derived quantity error").text()
    for line in ("q = 3*b", "q = 12*b"):
        ui.type("Derived quantity", line)
    assert [each.splitlines()[0] for each in replies(ui, "derive")] == ["q = 7.0 ± 1.4"]
    ui.pick(ui.lab.strip.menu, "Copy with errors, as text")
    assert "q = 7.0 ± 1.4" in QApplication.clipboard().text()
    ui.click("Remove q = 7.0 ± 1.4")
    assert not replies(ui, "derive")
    ui.press("Ctrl+Z")
    assert replies(ui, "derive")
    ui.click("Errors")
    assert cells(ui.find("Coefficients"))[1] == ["b", "0.58 ± 0.12", "0.0027"]
    ui.click("Maximise Inspector")
    line = stats.linregress(ui.data.x[:, 0], ui.data.y[:, 0])
    t = f"{line.slope / line.stderr:.3g}"
    assert cells(ui.find("Coefficients"))[1] == [
        "b",
        "0.58 ± 0.12",
        t,
        f"{line.pvalue:.2g}",
        "0.292 to 0.875",
    ]


def test_several_inputs(launch):
    x = np.random.default_rng(0).uniform(1, 3, (40, 2))
    ui = typed(opened(launch, x, 2 * x[:, 0] ** 1.5 / x[:, 1], ("m", "r"), "F"), "G*m^n/r")
    ui.click("Ask")
    ui.type("Predict at", "4")
    assert "2, not 1" in ui.find("Predict at error").text()
    ui.type("Predict at", "4, 2")
    assert replies(ui, "at")[0].startswith("F = 8.00")
    ui.hover(ui.board, ui.board.pixel(2, 2))
    assert marks(ui.board, "hover")[0].text.startswith("F = 2.828")


def test_a_missed_season_shows_as_a_pattern(launch):
    ui = launch(datasets.opened(edits.first_document(), "mauna-loa").set("lab", "regression"))
    ui.click("Errors")
    assert "pattern" in ui.lab.inspector.pages["errors"].pattern.text()


def test_the_degrees_are_judged_on_the_chosen_points(launch):
    ui = opened(launch, T, COUNTS)
    ui.click("Errors")
    ui.click("Fit a range")
    ui.draw((275, 350), (925, 350))
    rows = T > 275
    misses = np.polyval(np.polyfit(T[rows], COUNTS[rows], 1), T[rows]) - COUNTS[rows]
    assert ui.lab.inspector.pages["errors"].errors.training[1] == approx(np.sqrt(np.mean(misses**2)))


@pytest.mark.parametrize(
    ("model", "direct"), [("linear", False), ("exponential", False), ("exponential", True)]
)
def test_the_map_is_of_chi_squared(model, direct):
    data = from_arrays(T, COUNTS)[0]
    land = landscape(
        solve(data, RegressionSettings(model, direct=direct, sigma="sqrt(y)", struck=(3,))), data
    )
    u, sigma = (COUNTS, COUNTS**0.5) if model == "linear" else (np.log(COUNTS), COUNTS**-0.5)
    for a, b in ((5, -0.004), land.optimum):
        assert land.sse(a, b) == approx(np.sum(np.delete((a + b * T - u) / sigma, 3) ** 2))


def test_log_axes_straighten_a_power_law_and_keep_every_gesture(launch):
    x = np.geomspace(0.01, 100, 9)
    ui = opened(launch, x, 3 * x**2)
    ui.choose("Model", "Power")
    switch_log(ui, "x")
    switch_log(ui, "y")
    area, curve = ui.board.area, marks(ui.board, "fit")[0]
    assert Shot(ui.board).has(
        area.center() + QPointF(area.width() / 18.56, -area.height() / 19.84), LIGHT.accent
    )
    assert np.ptp(np.diff(np.log(curve.x))[1:-1]) < 1e-9
    ui.draw((x[1], 3 * x[1] ** 2), (x[1], 0.0004))
    assert ui.data.y[1, 0] == approx(0.0004, rel=0.02) and ui.data.x[1, 0] == x[1]
    at = ui.board.pixel(0.1, 10)
    ui.wheel(ui.board, at, 3)
    assert ui.board.place(at) == approx((0.1, 10))
    before = ui.document.sheet.frame
    ui.press("Right", ui.board)
    after = ui.document.sheet.frame
    assert after.x[1] / after.x[0] == approx(before.x[1] / before.x[0]) and after.x[0] > before.x[0]
    ui.click("Network")
    assert ui.board.x_axis.log and ui.board.x_axis.span == after.x


def test_everything_is_pinned_and_saved(decay, launch, tmp_path):
    decay.type("Uncertainty", "5%")
    decay.type("B value", "25")
    decay.click("Strike out")
    decay.draw((200, COUNTS[4]))
    decay.click("Ask")
    decay.type("Derived quantity", "half = tau*ln(2)")
    switch_log(decay, "y")
    show(decay, "95% band for new points")
    decay.click("Pin this fit")
    project.save(decay.session.recorded(), tmp_path / "decay.playground")
    again = launch(project.load(tmp_path / "decay.playground"))
    assert again.document.sheet.regression == decay.document.sheet.regression and again.board.y_axis.log
    assert replies(again, "derive") == replies(decay, "derive") != [] and marks(again.board, "band")
    ghost = marks(again.board, "ghosts")[1]
    assert ghost.y[1:-1] == approx(decay.lab.fit.predict(ghost.x[1:-1]))


def test_the_curve_follows_a_dragged_point(decay):
    board = decay.board
    decay.send(board, QEvent.Type.MouseButtonPress, board.pixel(200, COUNTS[4]), LEFT, LEFT)
    decay.send(board, QEvent.Type.MouseMove, board.pixel(200, 300), held=LEFT)
    decay.settle()
    best = curve_fit(decay_of, T, decay.data.y[:, 0], (400, 200, 20))[0]
    curve = marks(board, "fit")[0]
    assert curve.y == approx(decay_of(curve.x, *best), rel=1e-4) and f"{best[1]:.4g}" in equation(decay)


@pytest.mark.parametrize("name", ["a<b & c", "x_{1}\\^~#$%", "温度"])
def test_any_name_is_shown(launch, name):
    ui = typed(opened(launch, T, COUNTS, (name,), name + "!"), "A*exp(-x/tau)")
    ui.window.repaint()
    assert name in equation(ui) and name in ui.find("As understood").accessibleDescription()


def test_no_stroke_is_drawn_across_a_pole(launch):
    x = np.r_[-3:0, 1:4] + 0.1
    curve = marks(typed(opened(launch, x, 1 / x), "a/(t - b)").board, "fit")[0]
    assert curve.x[np.isnan(curve.y)] == approx([0], abs=0.02)


def test_a_new_sample_keeps_an_uncertainty_after_a_bar_was_dragged(launch):
    ui = launch(edits.with_preset(edits.first_document(), "line").set("lab", "regression"))
    ui.type("Uncertainty", "2")
    x, y = ui.data.x[3, 0], ui.data.y[3, 0]
    ui.draw((x, y + 2), (x, y + 1))
    assert ui.find("Uncertainty").text() == "σ"
    ui.click("New sample")
    assert ui.lab.fit.points.sigma.tolist() == [2] * ui.data.training_count


def test_a_pendulums_g_is_not_the_name_of_the_curve_too(launch):
    length = np.linspace(0.2, 1.2, 6)
    ui = typed(opened(launch, length, 2 * np.pi * np.sqrt(length / 9.81), ("L (m)",), "T"), "2*pi*sqrt(L/g)")
    assert ui.lab.fit.values["g"] == approx(9.81)
    assert any(r"\partial f_i}{\partial g}" in part.latex for part in parts(ui, Algebra))


def test_a_left_side_that_is_not_the_target_is_refused_beside_the_field(decay):
    decay.type("Model formula", "ln(counts) = a t + b")
    assert "must be the target, counts" in decay.find("Model formula error").text()


def test_find_x_takes_a_formula_and_forgets_a_mistake_with_its_table(decay):
    decay.click("Ask")
    decay.type("Find x for", "A/2 + B")
    (_, tau, _), covariance = oracle()
    half, error = np.log(2) * tau, np.log(2) * covariance[1, 1] ** 0.5
    assert replies(decay, "x_for")[0].startswith(f"t (s) = {plus_minus(half, error)}")
    assert marks(decay.board, "answers")[-1].x == approx(half, rel=1e-5)
    for name in ("Find x for", "Uncertainty"):
        decay.type(name, "nonsense")
        assert decay.find(f"{name} error").text()
    decay.ctx.edit("open", edits.with_data, from_arrays(T, T)[0])
    decay.settle()
    assert decay.find("Find x for").text() == decay.find("Uncertainty").text() == ""


def test_a_peaks_slider_stays_among_the_points(launch):
    x = np.linspace(655e-9, 657.6e-9, 60)
    ui = typed(opened(launch, x, np.exp(-(((x - 656.28e-9) / 0.2e-9) ** 2))), "A exp(-((t - mu)/w)^2)")
    ui.click(ui.find("mu"), QPointF(ui.find("mu").width() * 0.8, 8))
    assert 656.4e-9 < ui.document.explore.hand[1] < 657.6e-9


def test_too_many_inputs_cannot_be_tried_by_hand(launch):
    x = np.random.default_rng(0).normal(size=(60, 40))
    document = edits.with_data(edits.first_document(), from_arrays(x, x[:, 0])[0])
    ui = launch(document.set("lab", "regression").set("explore.trying", True))
    switch = ui.find("Try it yourself")
    assert not switch.isEnabled() and not switch.isChecked() and "40 inputs" in switch.toolTip()
    assert ui.lab.results.latest.hand is None


def test_an_equation_breaks_only_before_a_sign_between_its_terms():
    pieces = _unbroken("y = 2 + 3·(group = control) − 4·(x − 2000)").split(" ")
    assert [" ".join(each.split()) for each in pieces] == ["y = 2", "+ 3·(group = control)", "− 4·(x − 2000)"]


def test_a_try_by_hand_ends_with_its_table(decay):
    decay.click(decay.find("tau"), QPointF(20, 8))
    assert marks(decay.board, "hand")
    decay.ctx.edit("open", edits.with_data, from_arrays(T, T)[0])
    decay.settle()
    assert not decay.find("Try it yourself").isChecked() and not marks(decay.board, "hand")


def test_results_from_before_a_typing_mistake_are_neither_copied_nor_exported(decay):
    QApplication.clipboard().setText("before")
    decay.type("Model formula", "A*exp(-t/tau))+B")
    decay.pick(decay.lab.strip.menu, "Copy as text")
    assert QApplication.clipboard().text() == "before" and "mend the formula" in decay.status
    exporting = decay.window.files.exporting
    exporting.fill(menu := decay.window.files.export_menu)
    decay.pick(menu, "Canvas as a figure…")
    assert exporting.preview is None


@pytest.mark.parametrize("formula", ["a + b*x1", ""])
def test_a_formula_that_ignores_the_groups_is_one_curve_for_all(launch, formula):
    setup = {"dataset": "penguin-bills", "lab": "regression", "colour": "species"}
    setup |= {"inputs": ["bill length (mm)", "species"]}
    setup |= {"regression": {"model": "formula", "formula": formula}} if formula else {}
    ui = launch(perform(edits.first_document(), setup))
    inks = {mark.colour for mark in ui.board.marks("fit")}
    assert inks == ({LIGHT.accent} if formula else set(LIGHT.classes[:3]))
    assert ("own line" in ui.status) == (not formula)


def test_a_parameter_is_a_symbol_in_the_derivation_and_in_answers(launch):
    ui = typed(opened(launch, T, COUNTS), "I_0*exp(-t/tau) + B")
    ui.click("Maximise Inspector")
    cells = [cell for part in parts(ui, Matrix) for row in part.cells for cell in row]
    assert Algebra(r"\Delta I_{\mathrm{0}}") in cells
    said = [*parts(ui, Result), *parts(ui, Name)]
    assert not re.search(
        "_|tau", " ".join([*(each.text for each in said), *(c for c in cells if isinstance(c, str))])
    )
    (tau,) = (each.text for each in parts(ui, Result) if each.latex == r"{\tau}")
    assert float(tau.removeprefix("=")) == approx(oracle()[0][1], rel=1e-4)
    ui.click("Ask")
    ui.type("Derived quantity", "t_half = tau*ln(2)")
    assert replies(ui, "derive")[0].startswith("t<sub>half</sub> = ")


def test_latex_with_errors_has_each_parameter_on_a_row(decay):
    decay.pick(decay.lab.strip.menu, "Copy with errors, as LaTeX")
    rows, (values, covariance) = QApplication.clipboard().text().splitlines(), oracle()
    assert rows[1] == r"&\text{counts} = A\,\mathrm{exp}\left(-\frac{t}{{\tau}}\right) + B \\"
    for row, name, *pair in zip(
        rows[2:5], ("A", r"{\tau}", "B"), values, np.diag(covariance) ** 0.5, strict=True
    ):
        assert row == rf"&{name} = {plus_minus(*pair)} \\".replace("±", r"\pm")


def test_copying_says_when_names_are_numbered(launch):
    ui = opened(launch, T, COUNTS, ("время",), "温度")
    for form in ("Copy as LaTeX", "Copy with errors, as LaTeX"):
        ui.pick(ui.lab.strip.menu, form)
        text = QApplication.clipboard().text()
        assert text.startswith("% name 1: 温度\n% name 2: время\n") and r"\text{name 1} = " in text
        assert "numbered" in ui.status


def test_a_name_that_cannot_be_typeset_has_a_letter_in_the_derivation(launch):
    ui = opened(launch, T, COUNTS, ("时间 (s)",))
    ui = launch(ui.document.set("regression.model", "formula").set("regression.formula", "p1*exp(-x/寿命)"))
    assert all(part.latex.isascii() for kind in (Algebra, Result, Name) for part in parts(ui, kind))
    assert parts(ui, Name)[:2] == [Name("is 时间.", "x"), Name("is 寿命.", r"p_{\mathrm{3}}")]


def test_groups_are_asked_and_read_off_one_by_one(launch):
    document = datasets.opened(edits.first_document(), "penguin-bills").set("lab", "regression")
    ui = launch(columns.with_input_toggled(document, "species"))
    a, b, chinstrap, gentoo = ui.lab.fit.coefficients
    ui.click("Ask")
    ui.type("Find x for", "17")
    ui.type("Predict at", "50, Gentoo")
    assert [each.splitlines()[0].rpartition(" ")[2] for each in replies(ui, "x_for")] == [
        "(Adelie)",
        "(Chinstrap)",
        "(Gentoo)",
    ]
    diamonds = [(float(m.x), float(m.y)) for m in marks(ui.board, "answers") if hasattr(m, "shape")]
    crossings = [((17 - a - shift) / b, 17) for shift in (0, chinstrap, gentoo)]
    assert np.array(diamonds) == approx(np.array([(50, a + 50 * b + gentoo), *crossings]))
    ui.type("Predict at", "40")
    assert [each.splitlines()[1].rpartition(" ")[2] for each in replies(ui, "at")[:3]] == [
        "Adelie",
        "Chinstrap",
        "Gentoo",
    ]
    show(ui, "95% confidence band")
    for band, ink, shift in zip(marks(ui.board, "band"), LIGHT.classes, (0, chinstrap, gentoo), strict=False):
        assert band.colour == ink and (band.low + band.high) / 2 == approx(a + b * band.x + shift)
    assert len(marks(ui.board, "band")) == 3
    ui.hover(ui.board, ui.board.pixel(45, 14))
    assert "species = Gentoo" in marks(ui.board, "hover")[-1].text


def test_groups_give_up_their_colours_to_overlaid_runs(launch):
    document = columns.with_input_toggled(datasets.opened(edits.first_document(), "penguin-bills"), "species")
    ui = launch(
        perform(
            document.with_sheet(automatic=""), {"lab": "network", "vary": [["activation", ["tanh", "relu"]]]}
        )
    )
    ui.click("Overlay")
    dots = marks(ui.lab.sweep.canvas.board, "points")
    assert {each.colour for each in dots} == {LIGHT.point} and len({each.shape for each in dots}) == 3


def test_the_residuals_share_a_logarithmic_axis(launch):
    x = np.geomspace(10, 1e5, 9)
    ui = opened(launch, x, np.log(x))
    ui.ctx.set("frame.x_log", True)
    ui.click("Errors")
    assert np.diff(ui.lab.inspector.pages["errors"].residuals.x_axis.share(x)) == approx(1 / 8 / 1.16)


def test_a_task_holds_the_uncertainties_and_does_not_suggest_a_drag(ui):
    setup = {"preset": "eight_points", "lab": "regression", "regression.sigma": "0.3"}
    steps = Step("Free", setup=setup), Step("Held", setup=setup, goal=("chi_ratio < 0.001",))
    ui.window.lessons.play(Lesson(format=VERSION, title="Bars", step=steps), 0)
    ui.settle()
    assert ui.find("Uncertainty").isEnabled() and "Drag" in ui.status
    ui.press("PgDown")
    assert not ui.find("Uncertainty").isEnabled() and ui.status.endswith("points.")


@pytest.mark.parametrize("size", [1e-300, 1e-20])
def test_a_parameter_held_far_beyond_the_size_of_the_data_still_has_a_slider(launch, size):
    data = from_arrays([1.0, 2.0, 3.0], size * np.array([1.0, 3.0, 2.0]), False)[0]
    document = edits.with_data(edits.first_document(), data).set("lab", "regression")
    ui = launch(document.set("regression", RegressionSettings("formula", formula="a + b*x")))
    ui.type("a value", "3")
    slider = ui.find("a")
    assert slider.value() == slider.maximum() // 2
    ui.press("End", slider)
    assert ui.lab.fit.values["a"] > 3
