from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import ziamath
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from playground import fit
from playground.data.formula import parse
from playground.regression.solve import solve

YEARS = np.arange(2015, 2022)


def run(code):
    exec(code, space := {})
    return space["predict"]


def assert_gives_the_curve(fit, x):
    curve = fit.predict(x)
    close = approx(curve, rel=0, abs=3e-6 * np.ptp(curve) + 1e-12 * np.abs(curve).max())
    assert parse(fit.equation)(x) == close
    assert run(fit.python)(x) + 0 * x == close


@pytest.mark.parametrize(
    ("x", "y", "settings", "text"),
    [
        (range(1, 9), [1, 3, 2, 3, 4, 3, 5, 6], {}, "y = 3/4 + 7/12·x"),
        ([1e7, 2e7, 3e7], [-2, 0, 2], {}, "y = −4 + 2e-7·x"),
        ([0, 1], [0.5, -0.5], {}, "y = 0.5 − x"),
        ([0, 1], [0, 0], {}, "y = 0"),
        ([1, 2, 3], [10, 11, 12], {"intercept": False}, "y = 34/7·x"),
        (YEARS, (YEARS - 2018) ** 3, {"model": "polynomial"}, "y = −8217949832 + 12216972·x − 6054·x² + x³"),
        (YEARS, (YEARS - 2018) ** 6, {"model": "polynomial", "degree": 6}, "y = (x − 2018)⁶"),
        (YEARS, np.exp(YEARS - 2018), {"model": "exponential"}, "y = exp(x − 2018)"),
        ([1, 2, 4], [8, 4, 2], {"model": "power"}, "y = 8·x^(−1)"),
    ],
)
def test_wording(solved, x, y, settings, text):
    fit, data = solved(x, y, **settings)
    assert fit.equation == text
    assert_gives_the_curve(fit, data.x[:, 0])


@given(
    st.integers(0, 999),
    st.sampled_from(["polynomial", "polynomial", "power", "exponential", "logistic"]),
    st.integers(0, 10),
    st.sampled_from([0, 5, 2000, 1.7e9]),
    st.sampled_from([1e-290, 1e-7, 1, 1e290]),
    st.sampled_from([1e-300, 1, 1e300]),
    st.booleans(),
)
def test_typed_back_in_it_gives_the_curve(solved, seed, model, degree, offset, x_unit, y_unit, quick):
    rng = np.random.default_rng(seed)
    x, y = (offset + rng.uniform(0, 10, 25)) * x_unit, rng.uniform(1, 9, 25) * y_unit
    assert_gives_the_curve(solved(x, y, quick, model=model, degree=degree)[0], x)


def test_beside_a_far_outlier_the_form_is_nested(solved):
    rng = np.random.default_rng(0)
    x = np.r_[rng.random(20), 1000]
    fit, _ = solved(x, rng.random(21), model="polynomial", degree=10)
    assert "(x − 1000)·(" in fit.equation
    assert_gives_the_curve(fit, x)


def test_latex(solved):
    assert solved(range(1, 9), [1, 3, 2, 3, 4, 3, 5, 6])[0].latex == r"y = \frac{3}{4} + \frac{7}{12}\,x"
    assert solved([1e7, 3e7], [-2, 2])[0].latex == r"y = -4 + 2 \times 10^{-7}\,x"


@pytest.mark.parametrize(
    "names",
    [("mass (g)", "mass [g]"), ("np", "lambda"), ("2θ", "\n"), ("a);print(1)#", "}\\x{$%_"), ("x₁", "x1")],
)
def test_names_stay_text(solved, names):
    fit, data = solved([[0, 0], [1, 0], [0, 1]], [1, 3, 4], model="multilinear")
    fit = solve(replace(data, x_names=names, y_names=("cost in $",)), fit.settings)
    assert fit.equation.startswith("cost in $ = 1 + 2·") and names[0] in fit.equation
    assert run(fit.python)(10, 100) == 321
    assert fit.latex.startswith(r"\text{cost in \$} = ")
    bare = fit.latex.replace(r"\{", "").replace(r"\}", "")
    assert bare.count("{") == bare.count("}") and ziamath.Latex(fit.latex).svg()


@pytest.mark.parametrize("degree", [3, 20])
def test_the_terms_are_those_of_the_equation(solved, degree):
    x = np.linspace(0, 10, 60) + 1e5 * (degree == 3)
    y = np.sin(x) + np.random.default_rng(0).normal(0, 0.1, 60)
    fit, _ = solved(x, y, model="polynomial", degree=degree)
    centre = round(x.mean())
    labels, values, errors = zip(*fit.terms, strict=True)
    assert labels[:3] == ("constant", f"(x − {centre})", f"(x − {centre})²") and labels[-1] in fit.equation
    assert np.polyval(values[::-1], x - centre) == pytest.approx(fit.predict(x), abs=1e-6)
    inverse = np.linalg.pinv(np.vander((x - centre) / 5, degree + 1, increasing=True))
    expected = (
        np.linalg.norm(inverse, axis=1) * np.sqrt(fit.sse / (59 - degree)) / 5.0 ** np.arange(degree + 1)
    )
    assert errors == pytest.approx(expected, rel=1e-5)


def test_the_terms_of_a_nested_equation_give_its_curve(solved):
    x = np.r_[np.linspace(0, 1, 20), 1000]
    fit, _ = solved(x, np.sin(3 * x), model="polynomial", degree=10)
    factors = [eval(t.label.removeprefix("…·").replace("−", "-"), {"x": 0.5}) for t in fit.terms[1:]]
    assert np.cumprod([1, *factors]) @ [t.value for t in fit.terms] == pytest.approx(np.sin(1.5), abs=1e-4)


def test_the_terms_of_a_curve_far_from_the_origin(solved):
    x, y = np.arange(-4.0, 5), np.exp(np.arange(-4, 5) + np.random.default_rng(0).normal(0, 0.1, 9))
    near, far = (solved(x + shift, y, model="exponential")[0] for shift in (0, 2000))
    assert "(x − 2000)" in far.equation and far.terms[0].label == "a at x = 2000"
    assert np.array([t[1:] for t in far.terms]) == pytest.approx(np.array([t[1:] for t in near.terms]))


def test_an_indicator_is_one_factor_in_typeset_equations():
    found = fit(pd.DataFrame({"t": [1, 2, 3, 4, 6], "kind": [*"ababb"]}), [1, 5, 2, 7, 8])
    assert all(r"\left(\text{kind = b}\right)" in each for each in (found.latex, found.headline))
