import json
import subprocess
import sys

import pytest
from pytest import approx

from playground.cli import main

LINE = "x,y\n1,1\n2,3\n3,2\n4,3\n5,4\n6,3\n7,5\n8,6\n9,NA\n"


@pytest.fixture
def fit(tmp_path, capsys):
    def run(text, *options):
        (tmp_path / "points.csv").write_text(text)
        status = main(["fit", str(tmp_path / "points.csv"), *options])
        return status, *capsys.readouterr()

    return run


def test_json(fit):
    status, out, _ = fit(LINE, "--json")
    result = json.loads(out)
    assert status == 0 and result["equation"] == "y = 3/4 + 7/12·x"
    assert (result["coefficients"], result["sse"]) == ([3 / 4, 7 / 12], 43 / 12)
    assert (result["unique"], result["rows_used"], result["rows_skipped"]) == (True, 8, 1)


def test_the_report(fit):
    lines = [" ".join(line.split()) for line in fit(LINE, "--no-intercept")[1].splitlines()]
    assert "y = 73/102·x" in lines and "rows left out 1" in lines
    assert any(line.startswith("R² (uncentred) 0.9") for line in lines)


def test_a_direct_logistic_fit(fit):
    table = "x,y\n1,.4\n2,1\n3,3\n4,5\n5,5.6\n"
    result = json.loads(fit(table, "--model", "logistic", "--ceiling", "6", "--direct", "--json")[1])
    assert result["coefficients"] == approx([4.565864437, -1.521954812]) and result["ceiling"] == 6


def test_dependent_columns_are_named(fit):
    table = "celsius,fahrenheit,sales\n10,50,1\n15,59,4\n21,69.8,5\n30,86,9\n"
    status, out, _ = fit(table, "--model", "multilinear", "--y", "sales", "--json")
    assert status == 0 and not json.loads(out)["unique"] and "fahrenheit depends on celsius" in out


def test_values_beyond_floats_are_null(fit):
    out = fit("x,y\n1e-300,1e300\n2e-300,3e300\n3e-300,2e300\n", "--json")[1]
    result = json.loads(out, parse_constant=pytest.fail)
    assert result["sse"] is None and result["coefficients"] == [1e300, None] and result["r_squared"] == 0.25


def test_contradictory_options(fit):
    status, out, error = fit(LINE, "--model", "power", "--degree", "2")
    assert (status, out) == (2, "") and "'degree' does not apply" in error


def test_starting_loads_nothing_heavy():
    code = "import sys, playground.cli.fit; print({'PySide6', 'scipy', 'ziamath'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_project_is_never_saved_over_another_table(tmp_path, capsys):
    for name in ("one.csv", "other.csv"):
        (tmp_path / name).write_text("x,y\n1,2\n2,3\n")
    assert main(["fit", str(tmp_path / "one.csv"), "--save", str(tmp_path / "other.csv")]) == 2
    assert (
        "other.playground" in capsys.readouterr().err
        and (tmp_path / "other.csv").read_text(encoding="utf-8")[0] == "x"
    )


def test_a_logistic_curve_with_no_ceiling_reports_y_with_its_error(fit):
    table = "x,y\n1,0.4\n2,1\n3,3\n4,5\n5,5.6\n"
    result = json.loads(fit(table, "--model", "logistic", "--json")[1])
    assert result == json.loads(fit(table, "--model", "logistic", "--direct", "--json")[1])
    row = next(line for line in fit(table, "--model", "logistic")[1].splitlines() if line.startswith("Y  "))
    assert [float(cell) for cell in row.split()[1:]] == approx([result["ceiling"], result["ceiling_error"]])


def test_the_table_is_in_the_powers_of_the_equation(fit):
    table = "t,y\n" + "".join(f"{k / 5},{k * k % 7}\n" for k in range(51))
    _, equation, _, _, *rows = fit(table, "--degree", "20")[1].splitlines()
    for row in rows[1:21]:
        *label, value, _ = row.split()
        assert " ".join(label).startswith("(t − 5)")
        written = equation.partition("·" + " ".join(label))[0].split()[-1]
        assert abs(float(value)) == approx(float(written), rel=1e-8)


def test_a_formula_finds_its_columns_and_answers_questions(fit):
    table = "T (s),err,L (m)\n1,0.01,0.25\n2,0.02,1\n3,0.03,2.25\n"
    options = "--formula", "2*pi*sqrt(L/g)", "--sigma", "err", "--derive", "root=sqrt(g)", "--at", "4"
    result = json.loads(fit(table, *options, "--json")[1])
    assert result["parameters"] == ["g"] and result["coefficients"] == approx([9.869604401])
    assert result["derived"]["root"] == approx({"value": 3.14159265, "standard_error": 0.0314159265 / 3**0.5})
    assert result["predictions"][0]["y"] == approx(4) and result["predictions"][0]["extrapolated"]
    assert "g = 9.87 ± 0.11" in fit(table, *options)[1]


def test_a_prediction_names_a_category_by_its_level(fit):
    table = "x,kind,y\n1,oak,2\n2,oak,4\n1,elm,7\n3,elm,11\n"
    result = json.loads(fit(table, "--x", "x", "kind", "--y", "y", "--at", "-5,oak", "5,elm", "--json")[1])
    assert [each["y"] for each in result["predictions"]] == approx([-10, 15])


def test_an_unreachable_y_leaves_the_report_whole(fit):
    status, out, _ = fit(LINE, "--formula", "a*x^2", "--x-for", "-5", "4a")
    assert status == 0 and "RMSE" in out and "no one x at which the curve is −5" in out and ": x = 2" in out


def test_a_column_hidden_in_a_parameter_is_questioned_before_the_inputs_are_chosen(fit):
    status, _, err = fit("T,V,P\n1,2,3\n2,3,4\n3,5,4\n", "--formula", "P = nRT/V")
    assert status and "n*R*T" in err
