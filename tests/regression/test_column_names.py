"""A name that is a formula stays whole, and is bracketed where an equation needs it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import playground
from playground.cli import main
from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.data.calculating import definition
from playground.data.formula import calculated
from playground.data.formula.names import split_unit, without_unit
from playground.labs.regression.stated import latex_with_errors
from playground.regression.models.formula import understood
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.regression.transforms import Transform

X = np.arange(1.0, 9)


def fitted(x_name, y_name, **settings):
    data = replace(from_arrays(X, 2 + 3 * X + np.sin(X))[0], x_names=(x_name,), y_names=(y_name,))
    return solve(data, RegressionSettings(**settings))


@pytest.mark.parametrize(
    "name",
    [
        *(
            "1/Rate",
            "1/[S]",
            "Rate/[S]",
            "1/T",
            "1/s",
            "V/I",
            "V / I",
            "m/V",
            "F/A",
            "d[S]/dt",
            "a/time",
        ),
        *("ln(Rate)", "ln (Rate)", "Log10(x)", "ln[S]", "exp(x)", "1/(T + 273)", "a*(b + c)", "a + (b)"),
        *("[S]", "x^(1/2)", "Inhibitor = malonate (5%)", "speed = m/s"),
    ],
)
def test_a_formula_has_no_unit(name):
    assert split_unit(name) == (name, "")


@pytest.mark.parametrize(
    ("name", "parts"),
    {
        "t/s": ("t", "s"),
        "V/V": ("V", "V"),
        "Time / min": ("Time", "min"),
        "v/m s^-1": ("v", "m s^-1"),
        "v/(m/s)": ("v", "m/s"),
        "Rate (µM/min)": ("Rate", "µM/min"),
        "[S] (µM)": ("[S]", "µM"),
        "1/T (1/K)": ("1/T", "1/K"),
        "1/T / K⁻¹": ("1/T", "K⁻¹"),
        "ln(Rate) [1]": ("ln(Rate)", "1"),
        "Na+ (mM)": ("Na+", "mM"),
        "max (°C)": ("max", "°C"),
        "Basin(km)": ("Basin", "km"),
        "c (J/(kg K))": ("c", "J/(kg K)"),
    }.items(),
)
def test_a_unit_is_found(name, parts):
    assert split_unit(name) == parts


@pytest.mark.parametrize("formula", ["I/A", "mass/L", "Rate(1 + S)", "1/Time (ms)", "Rate [S]"])
def test_no_part_of_a_calculated_column_passes_for_a_unit(formula):
    assert without_unit(definition(formula)[0]) == f"({formula})"


def test_calculated_columns_do_not_change_what_later_formulas_mean():
    r, s = X + 3, X**2
    columns = {"Rate (µM/min)": r, "[S] (µM)": s, "1/Rate": 1 / r, "Rate/[S]": r / s, "Rate-S": r - s}
    columns |= {"ln(Rate)": np.log(r), "Rate^2": r**2, "-Rate": -r}
    for text, value in {
        "ln(Rate)": np.log(r),
        "Rate/[S]^2": r / s**2,
        "1/Rate/[S]": 1 / r / s,
        "2*Rate-S": 2 * r - s,
        "S -Rate": s - r,
        "Rate^2.5": r**2.5,
        "2^-1/Rate": 0.5 / r,
        "S*1/Rate^2": s / r**2,
    }.items():
        assert calculated(text, columns) == approx(value), text


@pytest.mark.parametrize("name", ["1/T (1/K)", "V/I", "ln(Rate)", "1/[S]"])
def test_an_input_that_is_a_formula_is_typed_as_it_is_shown(name):
    typed = understood(f"a + b*({without_unit(name)})^2", (name,))
    assert typed.parameters == ("a", "b") and typed.evaluate((2, 3), X[:, None]) == approx(2 + 3 * X**2)
    assert understood(typed.text(), (name,)).parameters == ("a", "b")


def test_equations_bracket_a_formula_on_the_right_alone():
    found = fitted("1/[S]", "1/Rate", derive=("Vmax = 1/a",))
    a, b = np.polyfit(X, 2 + 3 * X + np.sin(X), 1)[::-1]
    assert found.headline_text == f"1/Rate = {a:.4g} + {b:.4g}·(1/[S])"
    assert found.headline == rf"\text{{1/Rate}} = {a:.4g} + {b:.4g}\,\left(\text{{1/[S]}}\right)"
    report = latex_with_errors(found)
    assert r"\text{1/Rate} = a + b\,{\left(\text{1/[S]}\right)}" in report
    assert rf"\text{{Vmax}} = {1 / a:.2f} \pm" in report
    assert r"\text{T (K)} = a + b\,{\text{T (C)}}" in latex_with_errors(fitted("T (C)", "T (K)"))


def test_a_logarithm_takes_the_whole_of_a_formula():
    assert Transform(log_x=True).labels("1/T", "Rate (µM/min)") == ("ln (1/T)", "ln Rate (µM/min)")
    assert Transform().labels("T", "Rate/[S]") == ("T", "ln (Rate/[S])")


def test_the_command_line_finds_calculated_columns(tmp_path, capsys):
    path = tmp_path / "ohm.csv"
    path.write_text("I,A,t/s\n" + "".join(f"{v * v},{v},{2 * v + 1}\n" for v in X))
    main(["fit", str(path), "--column", "I/A", "--column", "ln(I)", "--x", "I/A", "--y", "t", "--json"])
    assert json.loads(capsys.readouterr().out)["equation"] == "t/s = 1 + 2·(I/A)"


def enzyme(formula):
    s, group = np.tile(X, 2), np.repeat(["malonate", "none"], 8)
    y = 12.54837 * s / (43.49735 + 87.64663 * (group != "none") + s)
    data = replace(from_arrays({"[S] (µM)": s, "Inhibitor": group}, y)[0], y_names=("V_C (µmol/min)",))
    return solve(data, RegressionSettings(model="formula", formula=formula))


def test_a_level_keeps_its_brackets_and_a_fraction_stays_whole():
    found = enzyme("Vmax*[S]/(Km+D*(1-(Inhibitor=none))+[S])")
    assert r"D\,\left(1 - \left(\text{Inhibitor = none}\right)\right)" in latex_with_errors(found)
    assert r"V_{\mathrm{C}}\," in found.latex and r"\frac{12.5" in found.latex
    assert found.place([100, 0]) == {"[S] (µM)": 100, "Inhibitor": "malonate"}
    assert found.place([100, 1])["Inhibitor"] == "none" and found.place([1, 0.5])["Inhibitor"] == "a mixture"


@pytest.mark.parametrize("term", ["Inhibitor", "(Inhibitor = malonate)"])
def test_a_category_is_no_parameter(term):
    with pytest.raises(InputError, match=r"Inhibitor is a category. Write \(Inhibitor = none\)"):
        enzyme(f"Vmax*[S]/(Km+D*{term}+[S])")


def test_an_exact_fit_has_no_error_and_a_near_one_keeps_its_own():
    assert playground.fit(X, 3 * X**1.5, model="power").sse == 0
    assert playground.fit(X, 3 * X**1.5 + 1e-10 * (-1) ** X, model="power").sse > 1e-20
    assert playground.fit([0, 1, 2, 4], [0, 3, 12, 48], model="power").sse == 0
