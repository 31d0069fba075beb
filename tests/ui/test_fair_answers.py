"""Scores side by side are on the same points, and a category is asked and answered by name."""

from dataclasses import replace

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx
from sklearn.metrics import r2_score

from playground.data.arrays import from_arrays
from playground.labs.regression import edits as fitting
from playground.lessons.measures import measured
from playground.lessons.measures.state import State
from playground.session import edits
from tests.ui.test_formula_lab import replies

T = np.arange(0.0, 24)
V = 5 * np.exp(-T / 5) + 0.06 + 0.02 * np.sin(T * T) + 0.9 * (T == 9)


def regression(x, y):
    return edits.with_data(edits.first_document(), from_arrays(x, y)[0]).set("lab", "regression")


def pinned(document):
    return fitting.with_fit_pinned(document, fitting.fit_of(document))


def compared(ui):
    ui.click("Compare")
    page = ui.lab.inspector.pages["compare"]
    return {
        key: float(row[0].value.replace("−", "-")) for key, row in page._figures.items()
    }, page._hint.text()


def test_compare_scores_every_row_on_the_points_of_the_present_result(launch):
    document = pinned(fitting.with_model(regression(T, V), "exponential"))
    document = pinned(fitting.with_formula(fitting.with_struck(document, [9]), "A*exp(-x/tau) + B"))
    ui = launch(fitting.with_degree(document, 3))
    first, second = (pin.model.predict(T[:, None]).ravel() for pin in document.sheet.pins)
    kept = T != 9
    curves = {1: first, 2: second, None: np.polyval(np.polyfit(T[kept], V[kept], 3), T)}
    found, note = compared(ui)
    assert found == approx({key: r2_score(V[kept], y[kept]) for key, y in curves.items()}, abs=6e-4)
    assert "the same 23 points, without the 1 that the present fit leaves out" in note
    ui.click("Network")
    found, note = compared(ui)
    curves = {1: first, 2: second, None: ui.now.network.predict(T[:, None])}
    assert found == approx({key: r2_score(V, y) for key, y in curves.items()}, abs=6e-4)
    assert note == "Scores are R² on the same 24 points. Validation needs 30 training points."


def test_a_point_at_which_one_pin_is_undefined_counts_for_none(launch):
    ui = launch(fitting.with_model(pinned(fitting.with_formula(regression(T, V), "a + b*ln(x)")), "linear"))
    found, note = compared(ui)
    assert found[None] == approx(r2_score(V[1:], np.polyval(np.polyfit(T, V, 1), T[1:])), abs=6e-4)
    assert "23 points, without 1 where a pin is undefined" in note


def test_levels_are_typed_and_read_by_name_one_question_after_another(launch):
    group = np.where(T % 2, "none", "5% malonate")
    ui = launch(regression({"S": T, "Inhibitor": group}, 2 * T + 7 * (group == "none")))
    ui.click("Ask")
    ui.type("Predict at", "10, 0")
    assert "5% malonate, none" in ui.find("Predict at error").text()
    ui.type("Predict at", "10, None")
    entry = ui.window.focusWidget()
    assert entry is ui.find("Predict at")
    QTest.keyClicks(entry, "10, 5% malonate")
    ui.press("Return", entry)
    assert sorted(each.splitlines()[:2] for each in replies(ui, "at")) == [
        ["y = 20.0000", "at S = 10, Inhibitor = 5% malonate"],
        ["y = 27.0000", "at S = 10, Inhibitor = none"],
    ]
    ui.press("Ctrl+Z", entry)
    assert len(replies(ui, "at")) == 1


def test_the_coefficients_are_copied_whole(launch):
    ui = launch(edits.with_preset(edits.first_document(), "eight_points").set("lab", "regression"))
    ui.click("Errors")
    for keys in ("Ctrl+A", "Ctrl+C"):
        ui.press(keys, ui.find("Coefficients"))
    rows = [line.split("\t")[:2] for line in QApplication.clipboard().text().splitlines()]
    assert rows == [["", "value ± error"], ["a", "0.75 ± 0.60"], ["b", "0.58 ± 0.12"]]


def test_a_long_note_does_not_squash_the_controls_of_the_map(launch):
    ui = launch(fitting.with_sigma(fitting.with_model(regression(T, V), "exponential"), "0.02"))
    ui.window.resize(1366, 700)
    ui.click("Map of F")
    assert ui.find("Scale of the loss").name == "χ²"
    for name in ("Contours", "Descend"):
        assert ui.find(name).height() >= ui.find(name).minimumSizeHint().height()


def test_result_and_lessons_have_the_loss_on_every_row_of_a_long_table(launch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=30_000)
    data = from_arrays(x, x + rng.standard_t(3, len(x)))[0]
    ui = launch(edits.with_data(edits.first_document(), data).with_sheet(automatic=""))
    ui.train(1)
    exact = np.square(ui.now.network.predict(ui.data.training.x) - ui.data.training.y).mean() / 2
    assert ui.now.train_loss != approx(exact, 0.01)
    assert float(ui.lab.figures.rows[1][1]) == approx(exact, 4e-3)
    assert measured("train_loss", State(ui.session.recorded())) == approx(exact)


def test_result_compare_and_lessons_score_the_test_points_within_the_range(launch):
    # A spring that yields beyond x = 16. Row 4 was struck out before it became a test point.
    y = np.where(T < 16, 2 * T + np.sin(T * T), 32) + 30 * (T == 4)
    data = replace(from_arrays(T, y)[0], test=T % 4 == 0)
    document = edits.with_data(edits.first_document(), data).set("lab", "regression")
    document = document.set("regression.model", "linear").set("regression.x_range", (-1.0, 15.5))
    ui = launch(pinned(fitting.with_struck(document, data.ids[[4]])))
    observed, predicted = y[[0, 8, 12]], ui.lab.fit.predict(T[[0, 8, 12]])
    result = {row[0]: row[-1] for row in ui.lab.figures.rows}
    assert float(result["R²"]) == approx(r2_score(observed, predicted), abs=1e-4)
    ui.click("Compare")
    shown = ui.lab.inspector.pages["compare"]._figures[None][-1].value
    assert float(shown) == approx(float(result["R²"]), abs=1e-3)
    rmse = np.sqrt(np.mean((observed - predicted) ** 2))
    assert measured("test_rmse", State(ui.document)) == approx(rmse)
    assert float(result["RMSE"]) == approx(rmse, 1e-3)
