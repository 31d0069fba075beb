"""The recipe for a new model: one file, and one line in MODELS."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
from pytest import approx

import playground
from playground.cli import main
from playground.core.errors import InputError
from playground.core.working import Result
from playground.data.arrays import from_arrays
from playground.files import project
from playground.regression.equation import Equation
from playground.regression.models import MODELS
from playground.regression.models.base import Estimate, Function, Model, probes_of, scores
from playground.session import edits


@dataclass
class Hyperbola(Function):
    a: float
    b: float

    def coefficients(self):
        return self.a, self.b

    def standard_errors(self):
        return None, None

    def evaluate(self, coefficients, x):
        return coefficients[0] + coefficients[1] / x[:, 0]

    def predict(self, x):
        return self.evaluate(self.coefficients(), x)

    def band(self, x):
        return self.predict(x) - 1, self.predict(x) + 1

    def written(self, probes):
        a, b = round(self.a, 5), round(self.b, 5)
        return Equation(lambda notation, names: notation.sum([(a, ""), (b, notation.over("1", names[0]))]), 5)


class Reciprocal(Model):
    title, form, letters = "Reciprocal", r"y = a + \frac{b}{x}", ("a", "b")

    def fit(self, points, quick):
        x, y = points.x, points.y
        function = Hyperbola(*np.polyfit(1 / x[:, 0], y, 1)[::-1].tolist())
        nothing = np.zeros(len(y), bool)
        return Estimate(
            function=function, probes=probes_of(x), left_out=nothing, **scores(y, function.predict(x))
        )


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(MODELS, "reciprocal", Reciprocal)


def test_a_new_model_is_fitted_and_written():
    fit = playground.fit([1, 2, 4], [7, 5, 4], model="reciprocal")
    assert (fit.equation, fit.latex) == ("y = 3 + 4·1/x", r"y = 3 + 4\,\frac{1}{x}")
    assert (*fit.coefficients, fit.r_squared, *fit.predict([8])) == approx((3, 4, 1, 3.5))
    with pytest.raises(InputError, match="cannot compute the reciprocal model"):
        fit.to_network()
    with pytest.raises(InputError, match="'ridge' does not apply to the reciprocal model"):
        playground.fit([1, 2, 4], [7, 5, 4], model="reciprocal", ridge=1)


def test_a_new_model_works_on_the_command_line_and_is_saved(tmp_path, capsys):
    table, saved = tmp_path / "points.csv", tmp_path / "fit.playground"
    table.write_text("x,y\n1,7\n2,5\n4,4\n")
    assert main(["fit", str(table), "--model", "reciprocal", "--json", "--save", str(saved)]) == 0
    assert json.loads(capsys.readouterr().out)["coefficients"] == approx([3, 4])
    assert project.load(saved).sheet.regression.model == "reciprocal"
    del MODELS["reciprocal"]
    with pytest.raises(InputError, match="There is no model 'reciprocal'"):
        project.load(saved)


def test_a_new_model_is_shown_on_every_tab(launch):
    points = from_arrays([1, 2, 4], [7, 5, 4])[0]
    ui = launch(edits.with_data(edits.first_document(), points).set("lab", "regression"))
    ui.choose("Model", "Reciprocal")
    pages = ui.lab.inspector.pages
    assert ui.find("Equation").accessibleDescription() == "y = 3 + 4·1/x"
    assert ui.status.startswith("Reciprocal: least squares on 3 points.")
    curve = ui.board.layers["fit"][1][0]
    assert curve.y == approx(3 + 4 / curve.x, nan_ok=True)
    ui.click("Derivation")
    parts = [part for maths in pages["derivation"].columns for line in maths.lines for part in line]
    assert [part.text.strip() for part in parts if isinstance(part, Result)] == ["a = 3", "b = 4"]
    ui.click("Map of F")
    assert "an intercept and a slope" in pages["descent"].note.text()
    ui.click("Errors")
    assert [pages["errors"].table.cells.row(k)[:2] for k in range(2)] == [("a", "3"), ("b", "4")]
    ui.click("Try it yourself")
    assert ui.lab.results.scene.hand.predict(points.x) == approx([5.3] * 3, abs=0.2)
