import numpy as np
import pytest
import ziamath
from pytest import approx
from scipy.optimize import curve_fit

from playground import InputError, fit
from playground.core.working import Algebra, Matrix
from playground.data.arrays import from_arrays
from playground.data.formula import calculated
from playground.files import scripts
from playground.files.model import Model
from playground.labs.regression.derivation import steps
from playground.labs.regression.edits import FitCache
from playground.regression.explain.linearised import formula_equations, guess_of
from playground.regression.explain.manual import ManualFit
from playground.regression.forms import FORMS
from playground.regression.models.formula import understood
from playground.regression.settings import RegressionSettings
from playground.regression.solve import Rebuilt

X = np.linspace(0.02, 1, 60)
NOISE = np.random.default_rng(3).normal(0, 0.01, 60)
DECAY, Y = "A*exp(-x/tau) + B", 2 * np.exp(-X / 0.3) + 0.5 + NOISE


@pytest.mark.parametrize(
    ("text", "parameters"),
    {
        "ax^2+bx+c": "a b c",
        "A sin(w t + phi)": "A w phi",
        "N(t) = Ae^(-kt) + offset": "A k offset",
        "Vmax*t/(Km+t)": "Vmax Km",
        "Acos(2pift) + v0t + tau(1-t)": "A f v0 tau",
        "ax⁴ + dx + e": "a d e",
    }.items(),
)
def test_names_are_read_as_people_mean_them(text, parameters):
    assert understood(text, ("t (s)",)).parameters == tuple(parameters.split())


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.title)
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_finds_a_fit_as_good_as_scipy_does_from_the_truth(form, unit):
    typed = understood(form.formula, ("x",))
    y = typed.evaluate(form.example, X[:, None]) + NOISE
    best = curve_fit(lambda x, *p: typed.evaluate(p, x[:, None]), X, y, np.add(form.example, 1e-3))[0]
    found = fit(X * unit, y, formula=form.formula)
    assert found.unique and found.sse <= np.sum((typed.evaluate(best, X[:, None]) - y) ** 2) * (1 + 1e-7)
    assert calculated(found.equation, {"x": X * unit}) == approx(found.predict(X * unit), abs=1e-4)
    assert ziamath.Latex(found.headline).svg() and ziamath.Latex(typed.latex()).svg()


def test_prefers_slow_waves_positive_sizes_and_small_phases():
    found = fit(X, -2 * np.sin(-40 * X + 7), formula="A sin(w x + phi)")
    assert found.coefficients == approx((2, 40, 2 * np.pi - 7))


def test_fix_and_start():
    found = fit(X, Y, formula=DECAY, fix={"B": 0.5}, start={"tau": 1e6})
    values, covariance = curve_fit(lambda x, a, t: a * np.exp(-x / t) + 0.5, X, Y)
    assert found.coefficients == approx((*values, 0.5)) and found.standard_errors[2] is None
    assert found.covariance[:2, :2] == approx(covariance, rel=1e-4) and found.degrees_of_freedom == 58


def test_a_drag_and_its_end_keep_to_one_of_two_equal_answers():
    settings = RegressionSettings("formula", formula="A*exp(-((x-m)/s)^2) + B*exp(-((x-n)/r)^2)")
    cache, bumps = FitCache(), np.exp(-(((X[:, None] - [0.3, 0.7]) / 0.1) ** 2))
    for step, height in enumerate(np.linspace(0.5, 2, 8)):
        data = from_arrays(X, bumps @ [height, 1] + NOISE)[0]
        found = cache.solved(data, settings, 0, 0 < step < 7).fit
        assert found.coefficients == approx((height, 0.3, 0.1, 1, 0.7, 0.1), abs=0.02)


def test_parameters_that_cannot_be_told_apart_have_no_errors_but_their_product_has():
    found, line = fit(X, 3 * X + NOISE, formula="a*b*x + c", derive="ab = a*b"), fit(X, 3 * X + NOISE)
    assert not found.unique and "a and b cannot be told apart" in found.notes[0]
    assert found.standard_errors == approx((None, None, line.standard_errors[0]))
    assert found.derived["ab"] == approx((line.coefficients[1], line.standard_errors[1]))


def test_a_best_fit_at_infinity_gives_no_confident_number():
    found = fit(X, 3 * X, formula="V*x/(K + x)")
    assert not found.unique and found.standard_errors == (None, None) and found.notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formula": "A*epx(-x)"}, "did you mean exp"),
        ({"formula": "a + b*x + c*x^2 + d*x^3"}, "too few points"),
        ({"formula": "a*t + b"}, "Write the input as x"),
        ({"formula": "a*x", "fix": {"b": 1}}, "no parameter b"),
        ({"formula": "a*x", "derive": "q = 2*k"}, "'k' is not a parameter"),
        ({"sigma": "sqrt(y)"}, "above 0"),
        ({"sigma": [1, 2]}, "one value for each"),
        ({"x_range": (8, 9)}, "No point is left"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        fit([1, 2, 3], [0, 2, 5], **options)


def test_points_where_nothing_defines_the_formula_are_left_out():
    found = fit([0, 1, 2, 4], [9, 1, 3, 5], formula="a + b*log2(x)")
    assert found.coefficients == approx((1, 2)) and found.rows_skipped == 1


@pytest.mark.parametrize("sigma", [None, "3%"])
def test_the_step_that_is_shown_solves_its_system_and_nears_the_answer(sigma):
    found = fit(X, Y, formula=DECAY, sigma=sigma)
    system, guess = formula_equations(found, found.function), guess_of(found, found.function)
    assert np.array(system.matrix) @ system.solution == approx(system.right)
    assert np.add(list(guess.values()), system.solution) == approx(found.coefficients, rel=1e-4)
    assert system.terms(0, 1).sum() == approx(system.matrix[0][1])


@pytest.mark.parametrize(
    "options", [{"formula": DECAY}, {"formula": "ax+b"}, {"degree": 3}, {"model": "logistic"}]
)
@pytest.mark.parametrize("most", [4, 8])
def test_a_weighted_derivation_can_be_typeset(options, most):
    derived = steps(fit(X, Y, sigma="2%", **options), from_arrays(X, Y)[0], most, True)
    parts = [part for _, lines in derived.steps for line in lines for part in line]
    parts += [cell for part in parts if isinstance(part, Matrix) for row in part.cells for cell in row]
    latex = [part.latex for part in parts if isinstance(part, Algebra)]
    assert r"\chi^2 = \sum w_i" in latex[0] and all(ziamath.Latex(each).svg() for each in latex)


@pytest.mark.parametrize("script", [scripts.numpy_script, scripts.pytorch_script])
def test_exported_code_gives_the_curve(script):
    if script is scripts.pytorch_script:
        pytest.importorskip("torch")
    found = fit(X, Y, formula="lambda*exp(-x/z) + np*max(x, 0.5)/sqrt(2pi) - c^2", fix={"c": -0.5})
    code = {}
    exec(script(Model(found, from_arrays(X, Y)[0], ("y",), "A fit")), code)
    assert np.asarray(code["predict"](X))[:, 0] == approx(found.predict(X))


@pytest.mark.parametrize("model", ["formula", "polynomial", "power", "logistic"])
def test_a_curve_is_rebuilt_from_its_numbers(model):
    found = fit(X, 3 - Y, model=model)
    assert Rebuilt(found.settings, found.x_names, [*found.values.values()]).predict(X) == approx(
        found.predict(X)
    )


def test_a_curve_made_by_hand_passes_through_its_knobs():
    hand = ManualFit.of(fit(X, Y, formula=DECAY, sigma="2%"), ())
    x = hand.knots(0, 1)
    assert hand.through(x, np.array([3, 1.5, 1])).predict(x[:, None]) == approx([3, 1.5, 1])
